//! `qtn show`

use clap::Args;
use serde::Serialize;
use serde_json::json;
use timer_data::{Explained, Row};
use timer_dsl::Frame;
use timer_source::printable;
use timer_source::spelling::is_same_name;

use crate::data::{Declared, Game, check_sizes};
use crate::output::{BOLD, FAINT, Output, Status, Streamed, paint};
use crate::shown::{Line, columns, origin_text, rows_of};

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
        let ids: Vec<_> =
            ids.into_iter().flat_map(|id| [id].into_iter().chain(loaded.descendants(id))).collect();
        check_sizes(ids.iter().copied(), loaded, output)?;
        if let Some(id) = &self.id {
            loaded.rows(id, true).map_err(|error| output.refuse(error.to_string()))?;
        }
        let lines_of = |id: &str| {
            let rows = loaded.rows(id, self.field.is_none()).unwrap_or_default();
            let rows =
                rows.iter().filter(|row| self.field.as_ref().is_none_or(|it| is_under(row, it)));
            rows.map(|row| Line::new(id, row, loaded, declared, &self.rate)).collect::<Vec<_>>()
        };
        let all = ids.iter().map(|id| (*id, lines_of(id)));
        let mut shown =
            all.filter(|(_, lines)| self.field.is_none() || !lines.is_empty()).peekable();
        if let (Some(field), None) = (&self.field, shown.peek()) {
            return Err(output.refuse(format!(
                "no prototype has a value `{field}`: expected a path such as `Unit.hp`, which names no item"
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
                    let depth = field.split('.').count();
                    let inner = line.path.splitn(depth + 1, '.').nth(depth);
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
                print_columns("  ", rows_of(id, &lines), output);
            }
        }
        Ok(())
    }
}

/// Whether a row is the value at a written path, or a part of it.
fn is_under(row: &Row<'_>, path: &str) -> bool {
    let mut names = row.path.iter();
    path.split('.').all(|written| names.next().is_some_and(|name| is_same_name(name, written)))
}

fn print_columns(indent: &str, rows: Vec<[String; 3]>, output: &mut Output) {
    for [values, origin] in columns(rows) {
        match &*origin {
            "" => output.line(format!("{indent}{values}")),
            _ => output.line(format!("{indent}{values}{}", paint(FAINT, origin))),
        }
    }
}
