//! `qtn diff`

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use timer_dsl::__private::schema::Name;
use timer_dsl::__private::serde::{Serialize, Serializer};
use timer_dsl::__private::{Encoded, Step, StepPath, View, for_each_difference};
use timer_dsl::Frame;

use crate::output::{Output, Status, Style, counted};
use crate::saved::{Json, Saved, TimerView};

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn diff host.save guest.save
  qtn diff before.save after.save --format json

Exit status: 0 if the saves are the same, 1 if they differ.")]
pub(crate) struct Diff {
    /// The save whose values are shown first
    #[arg(value_name = "SAVE")]
    left: PathBuf,

    /// The other save
    #[arg(value_name = "OTHER_SAVE")]
    right: PathBuf,
}

impl Diff {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        let (left, right) = (Saved::load(&self.left, output)?, Saved::load(&self.right, output)?);
        let frames = [&left.frame, &right.frame];
        // A gameplay type prints on one line. If that would hide the difference, its fields print.
        let differ_as_timers = |left: View<'_>, right: View<'_>| {
            left.bytes() != right.bytes()
                && timers([Some(left), Some(right)], frames).iter().all(Option::is_some)
        };
        let mut count = 0;
        if output.is_json() {
            output.json_text(r#"{"differences":["#);
        }
        let mut compare = |name: &'static str, left: &Encoded, right: &Encoded| {
            let name = Name::from(name);
            for_each_difference(
                &[Step::Name(&name)],
                [left.view(), right.view()],
                &differ_as_timers,
                &mut |path, left, right| {
                    if output.is_json() {
                        output.json_text(if count == 0 { "" } else { "," });
                        print_json(output, path, [left, right], frames);
                    } else {
                        print_text(output, path, [left, right], frames);
                    }
                    count += 1;
                },
            );
        };
        compare("version", &Encoded::of(&left.version), &Encoded::of(&right.version));
        compare("frame", &Encoded::of(&left.frame), &Encoded::of(&right.frame));
        compare("type", &Encoded::of(&left.type_name), &Encoded::of(&right.type_name));
        compare("state", &left.state, &right.state);
        if output.is_json() {
            output.line(format_args!(r#"],"ok":{}}}"#, count == 0));
        } else {
            output.line(counted(count, "difference"));
        }
        if count == 0 { Ok(()) } else { Err(Status::Failed) }
    }
}

/// How each side prints as a timer, unless both print alike.
///
/// On different frames, two timers may have the same time left and different deadlines.
fn timers(sides: [Option<View<'_>>; 2], frames: [&Frame; 2]) -> [Option<String>; 2] {
    let timers = [0, 1].map(|side| Some(TimerView::at(sides[side]?, frames[side])?.to_string()));
    if timers[0] == timers[1] { [None, None] } else { timers }
}

fn print_text(
    output: &mut Output,
    path: StepPath<'_>,
    sides: [Option<View<'_>>; 2],
    frames: [&Frame; 2],
) {
    let timers = timers(sides, frames);
    let [left, right] = [(0, Style::Red), (1, Style::Green)].map(|(side, style)| {
        let text: &dyn Display = match (&timers[side], &sides[side]) {
            (Some(timer), _) => timer,
            (_, Some(value)) => value,
            _ => &"absent",
        };
        output.painted(style, text)
    });
    output.line(format_args!("{path}: {left} != {right}"));
}

fn print_json(
    output: &mut Output,
    path: StepPath<'_>,
    sides: [Option<View<'_>>; 2],
    frames: [&Frame; 2],
) {
    struct Text<'a>(StepPath<'a>);

    impl Serialize for Text<'_> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.collect_str(&self.0)
        }
    }

    let [left, right] = [0, 1].map(|side| {
        sides[side].map(|value| Json { value, frame: value.builtin().map(|_| frames[side]) })
    });
    output.json_text(r#"{"left":"#);
    output.json(&left);
    output.json_text(r#","path":"#);
    output.json(&Text(path));
    output.json_text(r#","right":"#);
    output.json(&right);
    output.json_text("}");
}
