//! `qtn export`

use std::collections::BTreeMap;

use clap::Args;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use timer_data::{Explained, Row};
use timer_dsl::schema::Type;
use timer_dsl::{TimerPrototype, TimerStart, Value};
use timer_source::printable;

use crate::data::{Declared, Game, Structured, check_sizes, word};
use crate::output::{Output, Status, json_text};

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn export qtn --data data > units.csv
  qtn export qtn --data data --data mods/hard --format json > hard.json")]
pub(crate) struct Export {
    #[command(flatten)]
    game: Game,
}

impl Export {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        self.game.load(output, |loaded, declared, output| {
            check_sizes(loaded.ids(), loaded, output)?;
            let mut table = Table { loaded, declared, former_ids: BTreeMap::new() };
            for (former, id) in loaded.renames().filter(|(_, id)| loaded.contains(id)) {
                table.former_ids.entry(id).or_default().push(former);
            }
            if let Some(message) = table.obstacle(output.is_json()) {
                return Err(output.refuse(message));
            }
            if output.is_json() {
                output.pretty_json(&table)
            } else {
                table.print_csv(output)
            }
            Ok(())
        })
    }
}

struct Table<'a> {
    loaded: &'a Explained<'a>,
    declared: &'a Declared,
    /// Mods and saves may still use these.
    former_ids: BTreeMap<&'a str, Vec<&'a str>>,
}

/// A value's places in the declarations, by which columns are sorted, and whether it is JSON.
type Column = (Vec<u32>, bool);

impl Table<'_> {
    /// Why the result would not load back equal, if it would not.
    fn obstacle(&self, is_json: bool) -> Option<String> {
        if self.declared.prototypes.types().any(|(_, ty)| matches!(ty, Type::Opaque(_))) {
            return Some(
                "a field's type is imported from Rust, so only the game knows its values".into(),
            );
        }
        let is_unsafe = |id: &&str| id.starts_with(['=', '+', '-', '@']) || printable(id) != *id;
        let id = self.loaded.ids().find(is_unsafe).filter(|_| !is_json)?;
        Some(format!(
            "the id `{id}` would not stay text in a spreadsheet: export with `--format json`"
        ))
    }

    fn has_children(&self, id: &str) -> bool {
        self.loaded.children(id).next().is_some()
    }

    fn values(&self, id: &str) -> impl Iterator<Item = (Row<'_>, Value)> {
        self.loaded.rows(id, false).unwrap_or_default().into_iter().map(|row| {
            let mut value = self.declared.with_names(row.spelled.clone(), self.loaded);
            // A timer that does not say how it starts would start as its declared default does.
            value.for_each(|inner| {
                if matches!(inner, Value::TimerPrototype(timer) if timer.start() == Some(TimerStart::Running)) {
                    *inner = format!("{inner} running").into();
                }
            });
            (row, value)
        })
    }

    fn print_csv(&self, output: &mut Output) {
        let mut headers = BTreeMap::<Column, String>::new();
        let mut has_empty = false;
        for id in self.loaded.ids() {
            let mut values = self.values(id).peekable();
            has_empty |= values.peek().is_none();
            for (row, value) in values {
                let is_json = plain_cell(&row, &value).is_none();
                let unit = if is_json { " (json)" } else { "" };
                headers.entry((row.places, is_json)).or_insert_with(|| row.path.join(".") + unit);
            }
        }
        // Each prototype has its own order of children, which columns could not keep.
        let children = (vec![u32::MAX], true);
        if self.loaded.ids().any(|id| self.has_children(id)) {
            headers.insert(children.clone(), "children (json)".into());
        }
        let formerly = (Vec::new(), true);
        if !self.former_ids.is_empty() {
            headers.insert(formerly.clone(), "formerly (json)".into());
        }
        // A row with only an id would be taken for a heading.
        let [header, cell] = if has_empty { [",abstract", ",FALSE"] } else { [""; 2] };
        // Excel takes a file for UTF-8 only by its byte order mark.
        let rest: String = headers.values().map(|header| format!(",{header}")).collect();
        output.line(format!("\u{feff}id{header}{rest}"));
        for id in self.loaded.ids() {
            let cells = self.values(id).map(|(row, value)| match plain_cell(&row, &value) {
                Some(text) => ((row.places, false), text),
                None => ((row.places, true), json_text(&Structured(&value))),
            });
            let mut cells: BTreeMap<Column, _> = cells.collect();
            if self.has_children(id) {
                cells.insert(children.clone(), json_text(&Part::Children(self, id)));
            }
            cells.extend(self.former_ids.get(id).map(|ids| (formerly.clone(), json_text(ids))));
            let cells = headers.keys().map(|column| cells.get(column).map_or("", |cell| cell));
            let rest: String = cells.map(|cell| format!(",{}", quoted(cell))).collect();
            output.line(format!("{}{cell}{rest}", quoted(id)));
        }
    }
}

impl Serialize for Table<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.loaded.ids().map(|id| (id, Part::Prototype(self, id))))
    }
}

/// What an id has. Children are written as they are walked, which keeps their order.
enum Part<'a> {
    Prototype(&'a Table<'a>, &'a str),
    Children(&'a Table<'a>, &'a str),
}

impl Serialize for Part<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (table, id) = match *self {
            Self::Prototype(table, id) => (table, id),
            Self::Children(table, id) => {
                let children = table.loaded.children(id);
                return to
                    .collect_map(children.map(|(name, id)| (name, Self::Prototype(table, id))));
            }
        };
        let (mut components, mut map) = (serde_json::json!({}), to.serialize_map(None)?);
        if let Some(ids) = table.former_ids.get(id) {
            map.serialize_entry("formerly", ids)?;
        }
        for (row, value) in table.values(id) {
            let place = row.path.iter().fold(&mut components, |table, name| &mut table[*name]);
            *place = serde_json::json!(Structured(&value));
        }
        for (name, fields) in components.as_object().into_iter().flatten() {
            map.serialize_entry(name, fields)?;
        }
        if table.has_children(id) {
            map.serialize_entry("children", &Self::Children(table, id))?;
        }
        map.end()
    }
}

/// A value as people type it in a cell. `None` if the loader or a spreadsheet could misread that.
fn plain_cell(row: &Row<'_>, value: &Value) -> Option<String> {
    let listed = |items: Option<Vec<String>>| match &items?[..] {
        [] => Some("[]".into()),
        all if all[0].starts_with('-')
            || all.iter().any(|it| it.contains(['|', ',', ';', '/'])) =>
        {
            None
        }
        all => Some(all.join(" | ")),
    };
    match value {
        Value::Struct(_) if row.path.len() == 1 => Some("TRUE".into()),
        Value::Flags(flags) => listed(Some(flags.names().map(String::from).collect())),
        Value::Array(items) | Value::List(items) | Value::Set(items) => {
            listed(items.iter().map(plain_word).collect())
        }
        _ => plain_word(value),
    }
}

fn plain_word(value: &Value) -> Option<String> {
    let text =
        if let Value::Option(Some(inner)) = value { plain_word(inner)? } else { word(value)? };
    let is_plain = match value {
        Value::Int(_) | Value::FP(_) => text.len() <= 15,
        // A spreadsheet makes a date of `1/3`.
        Value::Scale(_) => !text.contains('/'),
        Value::Option(_) => true,
        _ => {
            let is_length = text.parse::<TimerPrototype>().is_ok();
            let is_word = text.starts_with(char::is_alphabetic) && !text.starts_with("Err:");
            // `1.125 ticks` may be thousands.
            (is_word
                || (is_length
                    && !(text.contains('.') && text.contains("tick"))
                    && !text.contains(':')))
                && text.starts_with(char::is_alphanumeric)
                && text.trim() == text
                && printable(&text) == text
        }
    };
    is_plain.then_some(text)
}

fn quoted(cell: &str) -> String {
    match cell.contains([',', '"', ';', '\t']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.into(),
    }
}
