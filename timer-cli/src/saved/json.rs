//! A saved value as JSON, written while it is read.

use serde::{Serialize, Serializer};
use timer_dsl::schema::View;
use timer_dsl::{Frame, Value};

use super::TimerView;

#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    pub value: View<'a>,
    /// With a frame, a timer shows its time left there. Without one, it shows what is stored.
    pub frame: Option<&'a Frame>,
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.value.replacing(|value| TimerView::at(value, self.frame?)).serialize(to)
    }
}

impl Serialize for TimerView {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.to_record().fields().map(|(name, fact)| (name, Fact(fact))))
    }
}

/// One thing that a timer says about itself.
struct Fact<'a>(&'a Value);

impl Serialize for Fact<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(flag) => flag.serialize(to),
            Value::Int(whole) => whole.serialize(to),
            Value::FP(number) => number.serialize(to),
            Value::Text(text) => text.serialize(to),
            other => to.collect_str(other),
        }
    }
}
