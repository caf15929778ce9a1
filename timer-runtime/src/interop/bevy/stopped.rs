//! Finding the timers in a value that have stopped on this frame.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use crate::save::Save;
use crate::save::codec::{Level, Sink};
use crate::save::schema::Schema;
use crate::save::value::{Record, Value};
use crate::timer::{Frame, pair_may_have_just_stopped};

/// A timer that has stopped on this frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Stopped {
    /// Where it is in the value, such as `buffs[2].timer`.
    pub path: String,
    /// The timer itself.
    pub timer: Value,
}

/// In the order of the fields. `schema` describes `T`.
///
/// A value with none costs a few comparisons for each timer, and allocates nothing.
#[inline]
pub fn stopped_timers<T: Save>(value: &T, schema: &Schema, frame: &Frame) -> Vec<Stopped> {
    let mut filter = Prefilter { frame, has_candidate: false };
    value.encode(&mut filter);
    if !filter.has_candidate {
        return Vec::new();
    }
    let mut search = Search { frame, path: String::new(), found: Vec::new() };
    search.value(&Value::described_by(schema, value));
    search.found
}

/// Ignores all but the pairs that timers write, so the rest of `encode` compiles to nothing.
struct Prefilter<'a> {
    frame: &'a Frame,
    has_candidate: bool,
}

impl Sink for Prefilter<'_> {
    #[inline]
    fn pair(&mut self, first: u64, second: i64) {
        self.has_candidate |= pair_may_have_just_stopped(first, second, self.frame);
    }

    #[inline]
    fn byte(&mut self, _: u8) {}
    #[inline]
    fn unsigned(&mut self, _: u64) {}
    #[inline]
    fn signed(&mut self, _: i64) {}
    #[inline]
    fn word(&mut self, _: u64) {}
    #[inline]
    fn bytes(&mut self, _: &[u8]) {}
    #[inline]
    fn leave(&mut self, _: Level) {}

    #[inline]
    fn enter(&mut self, _: Level) -> bool {
        true
    }
}

struct Search<'a> {
    frame: &'a Frame,
    path: String,
    found: Vec<Stopped>,
}

impl Search<'_> {
    fn value(&mut self, value: &Value) {
        match value {
            Value::FrameTimer(timer) if timer.has_stopped_this_frame(self.frame) => self.add(value),
            Value::GameTimer(timer) if timer.has_stopped_this_tick(self.frame) => self.add(value),
            Value::Option(Some(item)) => self.value(item),
            Value::Array(items) | Value::List(items) | Value::Set(items) => {
                for (place, item) in items.iter().enumerate() {
                    self.under(format_args!("[{place}]"), |search| search.value(item));
                }
            }
            Value::Map(entries) => {
                for (key, item) in entries {
                    self.under(format_args!("[{key}]"), |search| search.value(item));
                }
            }
            Value::Struct(record) => self.fields(record),
            Value::Variant(variant) => {
                self.member(variant.record().name(), |search| {
                    match variant.record().fields().next() {
                        Some(("0", only)) if variant.record().fields().len() == 1 => {
                            search.value(only)
                        }
                        _ => search.fields(variant.record()),
                    }
                });
            }
            _ => {}
        }
    }

    fn fields(&mut self, record: &Record) {
        for (name, value) in record.fields() {
            self.member(name, |search| search.value(value));
        }
    }

    fn member(&mut self, name: &str, look: impl FnOnce(&mut Self)) {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.under(format_args!("{dot}{name}"), look);
    }

    fn under(&mut self, step: core::fmt::Arguments<'_>, look: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        self.path.write_fmt(step).expect("a string takes any text");
        look(self);
        self.path.truncate(length);
    }

    fn add(&mut self, timer: &Value) {
        self.found.push(Stopped { path: self.path.clone(), timer: timer.clone() });
    }
}
