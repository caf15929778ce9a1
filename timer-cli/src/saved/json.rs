//! A saved value as JSON, written while it is read.

use serde::{Serialize, Serializer};
use timer_dsl::schema::{Field, Type, View};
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
        self.value.parts().map(move |part| self.of(part.value))
    }

    fn entries(self) -> impl Iterator<Item = (View<'a>, Self)> {
        self.value.parts().filter_map(move |part| Some((part.key?, self.of(part.value))))
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let value = self.value;
        if let Some(timer) = self.frame.and_then(|frame| TimerView::at(value, frame)) {
            let facts = timer.to_value();
            let facts = facts.as_record().into_iter().flat_map(|record| record.fields());
            return to.collect_map(facts.map(|(name, fact)| (name, Fact(fact))));
        }
        if let Some(variant) = value.variant() {
            let name = &*variant.label.name;
            return match self.items().next() {
                None => to.serialize_str(name),
                Some(item) if variant.payload().is_some() => to.collect_map([(name, item)]),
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
            _ => match Value::from(value) {
                Value::F32(float) if float.is_finite() => to.serialize_f64(float.into()),
                _ => value.serialize(to),
            },
        }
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

/// A key as the key of a JSON object, if it can be one.
fn word(key: View<'_>) -> Option<String> {
    match key.ty().is_leaf().then(|| key.into()) {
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
        if Field::are_positional(fields) && !fields.is_empty() {
            to.collect_seq(self.0.items())
        } else {
            to.collect_map(fields.iter().map(|field| &*field.label.name).zip(self.0.items()))
        }
    }
}
