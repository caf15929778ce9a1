//! `qtn show`

mod timing;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use timer_dsl::__private::data::{Explained, Origin, Row, explain, printable};
use timer_dsl::__private::schema::{Schema, Type};
use timer_dsl::{AssetRef, Frame, Record, Value, Variant};
use timer_syntax::Model;

use self::timing::{Timing, timings};
use crate::finding::Finding;
use crate::output::{Output, Status, Style};
use crate::project::{Declarations, failure_in};

/// A longer value pushes only its own line's origin to the right.
const WIDEST_COLUMN: usize = 56;

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn show qtn --data data
  qtn show qtn --data data goblin_chief --rate 30")]
pub(crate) struct Show {
    #[command(flatten)]
    declarations: Declarations,

    /// A data file, or a folder of them
    #[arg(long, value_name = "PATH")]
    data: PathBuf,

    /// The prototype to show; all of them if left out
    id: Option<String>,

    /// The game's frames a second
    #[arg(long, default_value = "60", value_parser = frame_at_rate)]
    rate: Frame,
}

fn frame_at_rate(text: &str) -> Result<Frame, String> {
    let rate = text.parse().map_err(|_| "expected a whole number of frames a second")?;
    Frame::try_new(rate).map_err(|error| error.to_string())
}

/// What the declarations add to the data.
struct Declared {
    prototypes: Schema,
    state: Schema,
    /// The texts in defaults, among which are the names of assets that no data file mentions.
    assets: BTreeMap<AssetRef, String>,
}

impl Declared {
    fn new(model: &Model) -> Self {
        let assets =
            model.assets.iter().map(|name| (AssetRef::named(name), name.clone())).collect();
        Self { prototypes: model.prototype_schema(), state: model.state_schema(), assets }
    }
}

/// One value, ready to print.
struct Line<'a> {
    path: String,
    value: Value,
    is_unchecked: bool,
    timings: Vec<Timing>,
    origin: Option<Origin<'a>>,
}

impl Show {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        let model = self.declarations.load(output)?.model;
        let declared = Declared::new(&model);
        explain(&declared.prototypes, &self.data, |loaded| self.print(loaded, &declared, output))
            .map_err(|error| {
                output.fail(failure_in(&self.data), &Finding::of_error(&error).collect::<Vec<_>>())
            })?
    }

    fn print(
        &self,
        loaded: &Explained<'_>,
        declared: &Declared,
        output: &mut Output,
    ) -> Result<(), Status> {
        let ids: Vec<&str> =
            self.id.as_deref().map_or_else(|| loaded.ids().collect(), |id| vec![id]);
        let mut prototypes = Vec::new();
        for (place, id) in ids.into_iter().enumerate() {
            let rows = loaded
                .rows(id)
                .map_err(|error| output.fail(Status::Finding, &[Finding::error(error)]))?;
            let lines: Vec<_> =
                rows.into_iter().map(|row| self.line(row, loaded, declared)).collect();
            let parents = loaded.parents(id);
            if output.is_json() {
                let values: Vec<_> = lines.iter().map(Line::to_json).collect();
                prototypes.push(json!({ "id": id, "extends": parents, "values": values }));
                continue;
            }
            let gap = if place == 0 { "" } else { "\n" };
            let extends = if parents.is_empty() {
                String::new()
            } else {
                format!(" extends {}", parents.join(", "))
            };
            output.line(format!(
                "{gap}{}{}",
                output.paint(Style::Bold, printable(id)),
                printable(&extends)
            ));
            print_lines(id, &lines, output);
        }
        if output.is_json() {
            output.line(
                json!({ "ok": true, "rate": self.rate.update_rate(), "prototypes": prototypes }),
            );
        }
        Ok(())
    }

    fn line<'a>(&self, row: Row<'a>, loaded: &Explained<'_>, declared: &Declared) -> Line<'a> {
        let timings = timings(&declared.state, &row.path, &row.value, &self.rate);
        let mut value = row.value;
        value.for_each(|inner| {
            *inner = match inner {
                Value::AssetRef(asset) if !asset.is_none() => {
                    let in_default = declared.assets.get(asset).map(String::as_str);
                    let Some(name) = loaded.asset_name(*asset).or(in_default) else { return };
                    name.into()
                }
                Value::PrototypeRef(prototype) if !prototype.is_none() => prototype.id().into(),
                _ => return,
            }
        });
        let is_unchecked = matches!(declared.prototypes[row.ty], Type::Opaque(_));
        if let (true, Some(written)) = (is_unchecked, value.as_str()) {
            // As a bare word, since it describes a value rather than being one.
            value = Variant::new(Record::new(format!("{written} (unchecked)").trim_start())).into();
        }
        Line { path: row.path.join("."), value, is_unchecked, timings, origin: row.origin }
    }
}

fn print_lines(id: &str, lines: &[Line<'_>], output: &mut Output) {
    let mut rows = Vec::new();
    for line in lines {
        let (own, inner): (Vec<_>, Vec<_>) =
            line.timings.iter().partition(|timing| timing.path.is_empty());
        let timing = own.first().map(|timing| format!(" ({timing})")).unwrap_or_default();
        rows.push([
            line.path.clone(),
            format!("{}{timing}", line.value),
            origin_text(id, line.origin.as_ref()),
        ]);
        rows.extend(inner.iter().map(|timing| {
            [format!("  {}", timing.path), format!("{} ({timing})", timing.span), String::new()]
        }));
    }
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable(&cell))).collect();
    let [paths, values] = [0, 1].map(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0)
    });
    for [path, value, origin] in rows {
        output.line(match &*origin {
            "" => format!("  {path:paths$}  {value}"),
            _ => {
                format!("  {path:paths$}  {value:values$}  {}", output.paint(Style::Faint, origin))
            }
        });
    }
}

fn origin_text(shown: &str, origin: Option<&Origin<'_>>) -> String {
    match origin {
        None => "default".into(),
        Some(Origin { id, file, line, .. }) if *id == shown => format!("{file}:{line}"),
        Some(Origin { id, through: None, file, line }) => format!("from {id}, {file}:{line}"),
        Some(Origin { id, through: Some(parent), file, line }) => {
            format!("from {id} through {parent}, {file}:{line}")
        }
    }
}

impl Line<'_> {
    fn to_json(&self) -> serde_json::Value {
        let value = match &self.value {
            Value::Bool(flag) => json!(flag),
            Value::Text(text) => json!(text),
            Value::Option(None) => json!(null),
            number @ (Value::Int(_) | Value::FP(_)) => exact_number(number.to_string()),
            other => json!(other.to_string()),
        };
        let origin = self.origin.as_ref().map(|Origin { id, through, file, line }| {
            json!({ "id": id, "through": through, "file": file, "line": line })
        });
        let timers: Vec<_> = self.timings.iter().map(|timing| timing.to_json(&self.path)).collect();
        json!({ "path": self.path, "value": value, "origin": origin, "timers": timers, "unchecked": self.is_unchecked })
    }
}

/// A JSON number if it prints with the same digits, else the digits as text.
fn exact_number(digits: String) -> serde_json::Value {
    let number =
        digits.parse::<serde_json::Number>().ok().filter(|number| number.to_string() == digits);
    number.map_or(digits.into(), Into::into)
}
