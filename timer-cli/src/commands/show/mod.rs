//! `qtn show`

mod timing;

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;
use timer_data::{Explained, Origin, Row, Step};
use timer_dsl::{Frame, Value};
use timer_source::spelling::is_same_name;
use timer_source::{Diagnostic, printable};

use self::timing::{Timing, timings};
use crate::data::{Declared, Game, Structured, check_sizes, origin_json};
use crate::output::{BOLD, FAINT, Output, Status, Streamed, paint};

/// A longer value pushes only its own line's origin to the right.
const WIDEST_COLUMN: usize = 56;

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn show qtn --data data
  qtn show qtn --data data --data mods/hard ogre
  qtn show qtn --data data --field Unit.hp
  qtn show qtn --data data goblin_chief --rate 30")]
pub(crate) struct Show {
    #[command(flatten)]
    game: Game,

    /// The prototype to show; all of them if left out
    id: Option<String>,

    /// Show only this value, such as Unit.hp, with a line for each prototype that has it
    #[arg(long, value_name = "PATH")]
    field: Option<String>,

    /// The game's frames a second
    #[arg(long, default_value = "60", value_parser = frame_at_rate)]
    rate: Frame,
}

fn frame_at_rate(text: &str) -> Result<Frame, String> {
    let rate = text.parse().map_err(|_| "expected a whole number of frames a second")?;
    Frame::try_new(rate).map_err(|error| error.to_string())
}

/// One value, ready to print.
struct Line<'a> {
    path: String,
    value: Value,
    is_unchecked: bool,
    timings: Vec<Timing>,
    /// What made it, the last step last.
    steps: Vec<Step<'a>>,
}

/// The result as JSON.
#[derive(Serialize)]
struct Summary<P> {
    ok: bool,
    rate: u32,
    prototypes: P,
}

impl Show {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        self.game.load(output, |loaded, declared, output| self.print(loaded, declared, output))
    }

    fn print(
        &self,
        loaded: &Explained<'_>,
        declared: &Declared,
        output: &mut Output,
    ) -> Result<(), Status> {
        let ids: Vec<&str> =
            self.id.as_deref().map_or_else(|| loaded.ids().collect(), |id| vec![id]);
        check_sizes(ids.iter().copied(), loaded, output)?;
        let mut fail = |message| output.fail(Status::Failed, &[Diagnostic::error(None, message)]);
        if let Some(id) = &self.id {
            loaded.rows(id, true).map_err(|error| fail(error.to_string()))?;
        }
        let lines_of = |id: &str| {
            let rows = loaded.rows(id, self.field.is_none()).unwrap_or_default();
            let rows =
                rows.iter().filter(|row| self.field.as_ref().is_none_or(|it| is_under(row, it)));
            rows.map(|row| self.line(id, row, loaded, declared)).collect::<Vec<_>>()
        };
        let all = ids.iter().map(|id| (*id, lines_of(id)));
        let mut shown =
            all.filter(|(_, lines)| self.field.is_none() || !lines.is_empty()).peekable();
        if let (Some(field), None) = (&self.field, shown.peek()) {
            return Err(fail(format!(
                "no prototype has a value `{field}`: expected a path such as `Unit.hp`"
            )));
        }
        if output.is_json() {
            let prototypes = Streamed::new(shown.map(|(id, lines)| {
                let values: Vec<_> =
                    lines.iter().map(|line| line.to_json(&self.game.data)).collect();
                json!({ "id": id, "extends": loaded.parents(id), "values": values })
            }));
            output.json(&Summary { ok: true, rate: self.rate.update_rate(), prototypes });
        } else if let Some(field) = &self.field {
            let rows = shown.flat_map(|(id, lines)| {
                lines.into_iter().map(move |line| {
                    let inner = line
                        .path
                        .splitn(field.split('.').count() + 1, '.')
                        .nth(field.split('.').count());
                    let name = inner.map_or(id.into(), |inner| format!("{id} {inner}"));
                    [name, line.value.to_string(), origin_text(id, line.origin())]
                })
            });
            print_columns("", rows.collect(), output);
        } else {
            for (place, (id, lines)) in shown.enumerate() {
                let (gap, parents) = (if place == 0 { "" } else { "\n" }, loaded.parents(id));
                let extends = if parents.is_empty() {
                    String::new()
                } else {
                    format!(" extends {}", parents.join(", "))
                };
                output.line(format!("{gap}{}{}", paint(BOLD, printable(id)), printable(&extends)));
                print_lines(id, &lines, output);
            }
        }
        Ok(())
    }

    fn line<'a>(
        &self,
        id: &str,
        row: &Row<'_>,
        loaded: &'a Explained<'_>,
        declared: &Declared,
    ) -> Line<'a> {
        let mut steps = loaded.steps(id, row);
        for step in &mut steps {
            step.value = step.value.take().map(|value| declared.with_names(value, loaded));
        }
        Line {
            path: row.path.join("."),
            value: declared.readable(row, loaded),
            is_unchecked: declared.is_unchecked(row),
            timings: timings(&declared.state, &row.path, &row.value, &self.rate),
            steps,
        }
    }
}

/// Whether a row is the value at a written path, or a part of it.
fn is_under(row: &Row<'_>, path: &str) -> bool {
    let mut names = row.path.iter();
    path.split('.').all(|written| names.next().is_some_and(|name| is_same_name(name, written)))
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
            origin_text(id, line.origin()),
        ]);
        rows.extend(line.steps.iter().filter(|_| line.has_edits()).map(|step| {
            let value = step.value.as_ref().map(|value| format!("= {value}")).unwrap_or_default();
            let edit = step.edit.as_deref().unwrap_or(if step.origin.is_some() {
                "set"
            } else {
                "default"
            });
            [format!("  {edit}"), value, origin_text(id, step.origin.as_ref())]
        }));
        rows.extend(inner.iter().map(|timing| {
            [format!("  {}", timing.path), format!("{} ({timing})", timing.span), String::new()]
        }));
    }
    print_columns("  ", rows, output);
}

fn print_columns(indent: &str, rows: Vec<[String; 3]>, output: &mut Output) {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable(&cell))).collect();
    let [paths, values] = [0, 1].map(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0)
    });
    for [path, value, origin] in rows {
        output.line(match &*origin {
            "" => format!("{indent}{path:paths$}  {value}"),
            _ => {
                format!("{indent}{path:paths$}  {value:values$}  {}", paint(FAINT, origin))
            }
        });
    }
}

fn origin_text(shown: &str, origin: Option<&Origin<'_>>) -> String {
    match origin {
        None => "default".into(),
        Some(Origin { id, address, .. }) if *id == shown => address.clone(),
        Some(Origin { id, through: None, address, .. }) => format!("from {id}, {address}"),
        Some(Origin { id, through: Some(parent), address, .. }) => {
            format!("from {id} through {parent}, {address}")
        }
    }
}

impl Line<'_> {
    fn origin(&self) -> Option<&Origin<'_>> {
        self.steps.last()?.origin.as_ref()
    }

    fn has_edits(&self) -> bool {
        self.steps.iter().any(|step| step.edit.is_some())
    }

    fn to_json(&self, layers: &[PathBuf]) -> serde_json::Value {
        let origin = |origin: Option<&Origin<'_>>| origin.map(|origin| origin_json(origin, layers));
        let timers: Vec<_> = self.timings.iter().map(|timing| timing.to_json(&self.path)).collect();
        let mut json = json!({
            "path": self.path,
            "value": Structured(&self.value),
            "origin": origin(self.origin()),
            "timers": timers,
            "unchecked": self.is_unchecked,
        });
        if self.has_edits() {
            let step = |step: &Step<'_>| {
                let value = step.value.as_ref().map(Structured);
                json!({ "edit": step.edit, "value": value, "origin": origin(step.origin.as_ref()) })
            };
            json["steps"] = self.steps.iter().map(step).collect();
        }
        json
    }
}
