//! A saved value as JSON, written while it is read.

use serde::{Serialize, Serializer};
use timer_dsl::__private::schema::Type;
use timer_dsl::__private::{Readable, Step, View};
use timer_dsl::{Frame, Value};

use super::TimerView;

#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    pub value: View<'a>,
    /// With a frame, a timer shows its time left there. Without one, it shows what is stored.
    pub frame: Option<&'a Frame>,
}

impl<'a> Json<'a> {
    fn of(self, value: View<'a>) -> Self {
        Self { value, ..self }
    }

    fn items(self) -> impl Iterator<Item = Self> {
        self.value.parts().map(move |(_, item)| self.of(item))
    }

    fn entries(self) -> impl Iterator<Item = (View<'a>, Self)> {
        self.value.parts().filter_map(move |(step, value)| match step {
            Step::Key(key) => Some((key, self.of(value))),
            _ => None,
        })
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let value = self.value;
        if let Some(timer) = self.frame.and_then(|frame| TimerView::at(value, frame)) {
            return Readable(&timer.to_value()).serialize(to);
        }
        if let Some(variant) = value.variant() {
            let name = &*variant.label.name;
            return match self.items().next() {
                None => to.serialize_str(name),
                Some(item) if variant.fields.len() == 1 && value.is_positional() => {
                    to.collect_map([(name, item)])
                }
                Some(_) => to.collect_map([(name, Fields(*self))]),
            };
        }
        match (value.ty(), value.some()) {
            (_, Some(item)) if matches!(item.ty(), Type::Option(_)) => {
                [self.of(item)].serialize(to)
            }
            (_, Some(item)) => self.of(item).serialize(to),
            (Type::Array(..) | Type::List(_) | Type::Set(_), _) => to.collect_seq(self.items()),
            (Type::Map(..), _) if self.entries().all(|(key, _)| word(key).is_some()) => to
                .collect_map(
                    self.entries().map(|(key, item)| (word(key).unwrap_or_default(), item)),
                ),
            (Type::Map(..), _) => {
                to.collect_seq(self.entries().map(|(key, item)| [self.of(key), item]))
            }
            (Type::Struct(_), _) => Fields(*self).serialize(to),
            _ => match value.to_value() {
                Value::F32(float) if float.is_finite() => to.serialize_f64(float.into()),
                leaf => Readable(&leaf).serialize(to),
            },
        }
    }
}

/// A key as the key of a JSON object, if it can be one.
fn word(key: View<'_>) -> Option<String> {
    match key.to_leaf() {
        Some(Value::Text(text)) => Some(text),
        Some(Value::Int(whole)) => Some(whole.to_string()),
        _ => key
            .variant()
            .filter(|variant| variant.fields.is_empty())
            .map(|variant| variant.label.name.to_string()),
    }
}

struct Fields<'a>(Json<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let fields = self.0.value.fields();
        if self.0.value.is_positional() && !fields.is_empty() {
            to.collect_seq(self.0.items())
        } else {
            to.collect_map(fields.iter().map(|field| &*field.label.name).zip(self.0.items()))
        }
    }
}
