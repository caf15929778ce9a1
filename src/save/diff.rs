//! Where two values differ.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::ops::Deref;

use crate::__private::schema::Name;
use crate::{Record, Save, Value};

/// One field that differs.
#[derive(Clone, PartialEq)]
pub struct Difference {
    path: String,
    left: Option<Value>,
    right: Option<Value>,
}

impl Difference {
    /// The way to the field from the root, such as `monsters[2].character.health`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The first state's value, unless only the second has this item.
    pub fn left(&self) -> Option<&Value> {
        self.left.as_ref()
    }

    /// The second state's value, unless only the first has this item.
    pub fn right(&self) -> Option<&Value> {
        self.right.as_ref()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |value: Option<&Value>| value.map_or("absent".into(), Value::to_string);
        let path = if self.path.is_empty() { "the state" } else { &self.path };
        write!(f, "{path}: {} != {}", side(self.left()), side(self.right()))
    }
}

impl fmt::Debug for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Every field in which two states differ: a slice of [`Difference`]s that prints one a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff(Vec<Difference>);

impl Deref for Diff {
    type Target = [Difference];

    fn deref(&self) -> &[Difference] {
        &self.0
    }
}

impl IntoIterator for Diff {
    type Item = Difference;
    type IntoIter = alloc::vec::IntoIter<Difference>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Diff {
    type Item = &'a Difference;
    type IntoIter = core::slice::Iter<'a, Difference>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|difference| writeln!(f, "{difference}"))
    }
}

/// Each field that differs, with its path and both values: what a desync report needs.
///
/// Lists are compared by place, and maps and sets by key. Floats are compared by their bits.
pub fn diff<S: Save>(left: &S, right: &S) -> Diff {
    diff_values(&Value::of(left), &Value::of(right))
}

/// Like [`diff`], for values whose types may differ.
pub fn diff_values(left: &Value, right: &Value) -> Diff {
    let mut differ = Differ::default();
    differ.compare(left, right);
    Diff(differ.found)
}

#[derive(Default)]
struct Differ {
    path: String,
    found: Vec<Difference>,
}

impl Differ {
    fn compare(&mut self, left: &Value, right: &Value) {
        match (left, right) {
            (Value::Struct(a), Value::Struct(b)) if a.name() == b.name() => self.records(a, b),
            (Value::Variant(a), Value::Variant(b)) if a.record().name() == b.record().name() => {
                let (a, b) = (a.record(), b.record());
                let is_union = a.fields().len() == 1 && b.fields().len() == 1;
                self.under(format_args!(".{}", Name::copied(a.name())), |differ| {
                    match a.get("0") {
                        Some(left) if is_union => differ.sides(Some(left), b.get("0")),
                        _ => differ.records(a, b),
                    }
                });
            }
            (Value::Option(Some(a)), Value::Option(Some(b))) => self.compare(a, b),
            (Value::Array(a) | Value::List(a), Value::Array(b) | Value::List(b)) => {
                for at in 0..a.len().max(b.len()) {
                    self.under(format_args!("[{at}]"), |differ| differ.sides(a.get(at), b.get(at)));
                }
            }
            (Value::Set(a), Value::Set(b)) => {
                self.keyed(
                    [a, b].map(|items| items.iter().map(|item| (format!("[{item}]"), item))),
                );
            }
            (Value::Map(a), Value::Map(b)) => {
                self.keyed(
                    [a, b].map(|map| map.iter().map(|(key, value)| (format!("[{key}]"), value))),
                );
            }
            (Value::F32(a), Value::F32(b)) => self.note_if(a.to_bits() != b.to_bits(), left, right),
            (Value::F64(a), Value::F64(b)) => self.note_if(a.to_bits() != b.to_bits(), left, right),
            _ => self.note_if(left != right, left, right),
        }
    }

    fn records(&mut self, left: &Record, right: &Record) {
        let step = |(name, value)| (format!(".{}", Name::copied(name)), value);
        self.keyed([left, right].map(|record| record.fields().map(step)));
    }

    /// Pairs items by their step of the path: the left's in order, then those only on the right.
    fn keyed<'a>(&mut self, [left, right]: [impl Iterator<Item = (String, &'a Value)>; 2]) {
        let mut right: BTreeMap<_, _> =
            right.enumerate().map(|(at, (step, value))| (step, (at, value))).collect();
        for (step, value) in left {
            let other = right.remove(&step).map(|(_, other)| other);
            self.under(format_args!("{step}"), |differ| differ.sides(Some(value), other));
        }
        let mut rest: Vec<_> = right.into_iter().collect();
        rest.sort_by_key(|(_, (at, _))| *at);
        for (step, (_, value)) in rest {
            self.under(format_args!("{step}"), |differ| differ.sides(None, Some(value)));
        }
    }

    fn under(&mut self, step: fmt::Arguments<'_>, compare: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        let _ = self.path.write_fmt(step);
        compare(self);
        self.path.truncate(length);
    }

    fn sides(&mut self, left: Option<&Value>, right: Option<&Value>) {
        match left.zip(right) {
            Some((left, right)) => self.compare(left, right),
            None => self.note(left, right),
        }
    }

    fn note_if(&mut self, differs: bool, left: &Value, right: &Value) {
        if differs {
            self.note(Some(left), Some(right));
        }
    }

    fn note(&mut self, left: Option<&Value>, right: Option<&Value>) {
        let path = self.path.strip_prefix('.').unwrap_or(&self.path).into();
        self.found.push(Difference { path, left: left.cloned(), right: right.cloned() });
    }
}
