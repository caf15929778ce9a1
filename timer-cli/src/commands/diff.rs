//! `qtn diff`

use std::cell::Cell;
use std::fmt::{self, Display};
use std::path::PathBuf;

use clap::Args;
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use timer_dsl::Frame;
use timer_dsl::path::Path;
use timer_dsl::save::Encoded;
use timer_dsl::schema::diff::for_each_difference;
use timer_dsl::schema::{Builtin, TypeTable, View, bytes_of};

use crate::output::{GREEN, Output, RED, Status, counted, paint};
use crate::saved::{self, Json, TimerView};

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
        let saves = [saved::open(&self.left, output)?, saved::open(&self.right, output)?];
        let differences = Differences { saves, are_none: Cell::new(true) };
        if output.is_json() {
            output.json(&Summary { differences: &differences, ok: &differences.are_none });
        } else {
            let mut count = 0;
            differences.for_each(|difference| {
                output.line(difference);
                count += 1;
            });
            output.line(counted(count, "difference"));
        }
        if differences.are_none.get() { Ok(()) } else { Err(Status::Failed) }
    }
}

/// The differences of two saves. They are printed as they are found, so there may be any number.
struct Differences {
    saves: [Encoded; 2],
    /// True until one is found.
    are_none: Cell<bool>,
}

/// A value that differs, or that only one side has.
struct Difference<'a> {
    path: &'a Path<'a>,
    sides: [Option<View<'a>>; 2],
    frames: [&'a Frame; 2],
}

impl Differences {
    fn for_each(&self, mut visit: impl FnMut(Difference<'_>)) {
        let [left, right] = &self.saves;
        let frames = [&left.frame, &right.frame];
        // A gameplay type prints on one line. If that would hide the difference, its fields print.
        let differ_as_timers = |left: View<'_>, right: View<'_>| {
            left.bytes() != right.bytes()
                && timers([Some(left), Some(right)], frames).iter().all(Option::is_some)
        };
        let mut compare = |name: &'static str, sides: [View<'_>; 2]| {
            for_each_difference(
                &Path::ROOT.field(name),
                sides,
                &differ_as_timers,
                &mut |path, left, right| {
                    self.are_none.set(false);
                    visit(Difference { path, sides: [left, right], frames });
                },
            );
        };
        let table = TypeTable::of::<(u32, Frame, String)>();
        let headers = [&left, &right]
            .map(|save| bytes_of(&(save.version, save.frame, saved::type_name(save))));
        let [ours, theirs] = headers.each_ref().map(|bytes| View::new(&table, bytes).parts());
        for (name, (ours, theirs)) in ["version", "frame", "type"].into_iter().zip(ours.zip(theirs))
        {
            compare(name, [ours.value, theirs.value]);
        }
        compare("state", [left.view(), right.view()]);
    }
}

/// How each side prints as a timer, unless both print alike.
///
/// On different frames, two timers may have the same time left and different deadlines.
fn timers(sides: [Option<View<'_>>; 2], frames: [&Frame; 2]) -> [Option<String>; 2] {
    let timers = [0, 1].map(|side| Some(TimerView::at(sides[side]?, frames[side])?.to_string()));
    if timers[0] == timers[1] { [None, None] } else { timers }
}

impl Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let timers = timers(self.sides, self.frames);
        let [left, right] = [(0, RED), (1, GREEN)].map(|(side, style)| {
            let text: &dyn Display = match (&timers[side], &self.sides[side]) {
                (Some(timer), _) => timer,
                (_, Some(value)) => value,
                _ => &"absent",
            };
            paint(style, text)
        });
        write!(f, "{}: {left} != {right}", self.path)
    }
}

impl Serialize for Difference<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let [left, right] = [0, 1].map(|side| {
            let frame = self.frames[side];
            self.sides[side].map(|value| Json {
                value,
                frame: Builtin::of(value.ty()).filter(|_| !value.ty().is_leaf()).map(|_| frame),
            })
        });
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("left", &left)?;
        map.serialize_entry("path", &format_args!("{}", self.path))?;
        map.serialize_entry("right", &right)?;
        map.end()
    }
}

impl Serialize for Differences {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut written) = (to.serialize_seq(None)?, Ok(()));
        self.for_each(|difference| {
            if written.is_ok() {
                written = list.serialize_element(&difference);
            }
        });
        written.and_then(|()| list.end())
    }
}

/// The result as JSON. Its `ok` comes last, since it is known only after the differences.
#[derive(Serialize)]
struct Summary<'a> {
    differences: &'a Differences,
    ok: &'a Cell<bool>,
}
