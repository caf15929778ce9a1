//! `qtn inspect`

use std::fmt::{self, Display, Write};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;
use timer_dsl::Frame;
use timer_dsl::schema::View;
use timer_source::printable;

use crate::output::{BOLD, CYAN, Output, Status, paint};
use crate::saved::{self, Json, TimerView};

/// A value with no timer in it stays on one line up to this long.
const LONGEST_LINE: usize = 72;

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn inspect slot1.save
  qtn inspect slot1.save --format json")]
pub(crate) struct Inspect {
    /// A save file
    #[arg(value_name = "SAVE")]
    save: PathBuf,
}

/// The result as JSON.
#[derive(Serialize)]
struct Summary<'a> {
    frame: serde_json::Value,
    ok: bool,
    state: Json<'a>,
    r#type: String,
    version: u32,
}

impl Inspect {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        let state = saved::open(&self.save, output)?;
        let (version, frame, type_name) = (state.version, state.frame, saved::type_name(&state));
        let (number, rate, tick, scale) =
            (frame.number(), frame.update_rate(), frame.game_tick(), frame.game_time_scale());
        if output.is_json() {
            let state = Json { value: state.view(), frame: Some(&frame) };
            let frame = json!({ "number": number, "update_rate": rate, "game_tick": tick, "game_time_scale": scale });
            output.json(&Summary { frame, ok: true, state, r#type: type_name, version });
        } else {
            output.line(format!("version {version}, frame {number} at {rate} Hz, game tick {tick}, time scale {scale}"));
            print_tree(output, &frame, 0, &printable(&type_name), state.view());
        }
        Ok(())
    }
}

fn print_tree(
    output: &mut Output,
    frame: &Frame,
    depth: usize,
    label: &dyn Display,
    value: View<'_>,
) {
    if let Some(item) = value.some() {
        return print_tree(output, frame, depth, label, item);
    }
    let name = paint(BOLD, label);
    let start = format_args!("{:indent$}{name}:", "", indent = 2 * depth);
    if let Some(timer) = TimerView::at(value, frame) {
        return output.line(format_args!("{start} {}", paint(CYAN, timer)));
    }
    let mut room = Room(if depth == 0 { 0 } else { LONGEST_LINE });
    if value.parts().len() == 0 || room.fits(value, frame) {
        return output.line(format_args!("{start} {value}"));
    }
    match value.variant() {
        Some(variant) => output.line(format_args!("{start} {}", variant.label.name)),
        None => output.line(start),
    }
    for part in value.parts() {
        if output.is_open() {
            print_tree(output, frame, depth + 1, &part.step(), part.value);
        }
    }
}

/// The bytes left on a line. Writing to it fails once they are spent, so measuring a large value
/// costs no more than a small one.
struct Room(usize);

impl Room {
    fn fits(&mut self, value: View<'_>, frame: &Frame) -> bool {
        match value.some() {
            _ if TimerView::at(value, frame).is_some() => false,
            Some(item) => self.fits(item, frame),
            _ if value.parts().len() == 0 => write!(self, "{value}").is_ok(),
            _ => value.parts().all(|part| {
                write!(self, "{}: ", part.step()).is_ok() && self.fits(part.value, frame)
            }),
        }
    }
}

impl Write for Room {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}
