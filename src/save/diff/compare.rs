//! Walks two encoded states side by side.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::iter::Take;

use timer_runtime::__private::codec::{Checksum, Sink};
use timer_runtime::__private::schema::Type;

use super::align::{Edit, align};
use crate::Value;
use crate::save::view::{Parts, Step, StepPath, View};

/// How many items of each list are aligned at a time.
const WINDOW: usize = 4096;

/// Takes a difference: its path, and each side's value unless that side lacks it.
type Found<'f> = &'f mut dyn FnMut(StepPath<'_>, Option<View<'_>>, Option<View<'_>>);

type IsOneValue<'f> = &'f dyn Fn(View<'_>, View<'_>) -> bool;

/// Calls `found` with each difference, and keeps none. The two types may differ. Every path starts
/// with `root`. Two structs for which `is_one_value` is true are one difference, not one a field.
pub fn for_each_difference<'a>(
    root: &[Step<'a>],
    [left, right]: [View<'a>; 2],
    is_one_value: IsOneValue<'_>,
    found: Found<'_>,
) {
    let is_one_schema = left.schema() == right.schema();
    Differ { path: root.to_vec(), is_one_schema, is_one_value, found }.compare(left, right);
}

struct Differ<'a, 'f> {
    path: Vec<Step<'a>>,
    is_one_schema: bool,
    is_one_value: IsOneValue<'f>,
    found: Found<'f>,
}

impl<'a> Differ<'a, '_> {
    fn compare(&mut self, left: View<'a>, right: View<'a>) {
        if self.is_one_schema && left.ty == right.ty && left.bytes == right.bytes {
            return;
        }
        match (left.ty(), right.ty()) {
            (Type::Struct(a), Type::Struct(b))
                if a.label.name == b.label.name && (self.is_one_value)(left, right) =>
            {
                self.note(Some(left), Some(right));
            }
            (Type::Struct(a), Type::Struct(b)) if a.label.name == b.label.name => {
                self.fields(left, right)
            }
            (Type::Enum(_), Type::Enum(_)) => self.variants(left, right),
            (Type::Option(_), Type::Option(_)) => match (left.some(), right.some()) {
                (Some(left), Some(right)) => self.compare(left, right),
                (None, None) => {}
                _ => self.note(Some(left), Some(right)),
            },
            (Type::List(_), Type::List(_)) => self.lists(left.parts(), right.parts()),
            (Type::Array(..) | Type::List(_), Type::Array(..) | Type::List(_)) => {
                self.by_position(left.parts(), right.parts());
            }
            (Type::Set(_), Type::Set(_)) | (Type::Map(..), Type::Map(..)) => {
                self.keyed(left.parts(), right.parts())
            }
            _ if left.to_leaf().zip(right.to_leaf()).is_some_and(is_same_leaf) => {}
            _ => self.note(Some(left), Some(right)),
        }
    }

    fn variants(&mut self, left: View<'a>, right: View<'a>) {
        let [a, b] = [left, right].map(|side| side.variant().map(|variant| &variant.label.name));
        let Some(name) = a.filter(|_| a == b) else { return self.note(Some(left), Some(right)) };
        self.path.push(Step::Name(name));
        // What a union holds has no name of its own.
        if left.is_positional() && left.fields().len() == 1 && right.fields().len() == 1 {
            left.parts()
                .zip(right.parts())
                .for_each(|((_, left), (_, right))| self.compare(left, right));
        } else {
            self.fields(left, right);
        }
        self.path.pop();
    }

    /// Pairs fields by name: the left's in order, then those only on the right.
    fn fields(&mut self, left: View<'a>, right: View<'a>) {
        let names = |side: View<'a>| side.fields().iter().map(|field| &*field.label.name);
        if self.is_one_schema && left.ty == right.ty || names(left).eq(names(right)) {
            return self.by_position(left.parts(), right.parts());
        }
        let mut unpaired: BTreeMap<_, _> = names(right).zip(right.parts()).collect();
        for (name, part) in names(left).zip(left.parts()) {
            self.pair(Some(part), unpaired.remove(name));
        }
        names(right).for_each(|name| self.pair(None, unpaired.remove(name)));
    }

    fn by_position(
        &mut self,
        mut left: impl ExactSizeIterator<Item = (Step<'a>, View<'a>)>,
        mut right: impl ExactSizeIterator<Item = (Step<'a>, View<'a>)>,
    ) {
        for _ in 0..left.len().max(right.len()) {
            self.pair(left.next(), right.next());
        }
    }

    /// Equal bytes only choose which items are paired. Each pair is still compared by its types.
    fn lists(&mut self, mut left: Parts<'a>, mut right: Parts<'a>) {
        let prefix =
            left.clone().zip(right.clone()).take_while(|(a, b)| a.1.bytes == b.1.bytes).count();
        self.by_position(left.by_ref().take(prefix), right.by_ref().take(prefix));

        let shorter = left.len().min(right.len());
        let tail = |side: &Parts<'a>| side.clone().skip(side.len() - shorter);
        let pairs = tail(&left).zip(tail(&right));
        let suffix =
            pairs.fold(0, |equal, (a, b)| if a.1.bytes == b.1.bytes { equal + 1 } else { 0 });

        let (left_count, right_count) = (left.len() - suffix, right.len() - suffix);
        self.aligned(left.clone().take(left_count), right.clone().take(right_count));
        if suffix > 0 && !self.is_one_schema {
            self.by_position(left.skip(left_count), right.skip(right_count));
        }
    }

    fn aligned(&mut self, mut left: Take<Parts<'a>>, mut right: Take<Parts<'a>>) {
        while left.len().min(right.len()) > 0 {
            let [a, b] = [&left, &right].map(|side| {
                Vec::from_iter(side.clone().take(WINDOW).map(|(_, item)| hash(item.bytes)))
            });
            for edit in align(&a, &b, left.len().max(right.len()) <= WINDOW) {
                let a = if edit == Edit::Insert { None } else { left.next() };
                let b = if edit == Edit::Remove { None } else { right.next() };
                self.pair(a, b);
            }
        }
        self.by_position(left, right);
    }

    /// Pairs entries by key: the left's in order, then those only on the right.
    fn keyed(&mut self, mut left: Parts<'a>, mut right: Parts<'a>) {
        // Most keys are in the same order on both sides, and need no index.
        while let (Some(a), Some(b)) =
            (left.clone().next().map(entry), right.clone().next().map(entry))
            && self.is_same_key(a.0, b.0)
        {
            self.pair(left.next().map(keyed_part), right.next().map(keyed_part));
        }

        let mut rest = right.clone();
        let mut index = Vec::with_capacity(rest.len());
        while let (offset, Some(part)) = (rest.offset(), rest.next()) {
            index.push((self.hash_key(entry(part).0), offset));
        }
        index.sort_unstable();
        let mut is_paired = alloc::vec![false; index.len()];
        for part in left {
            let key = entry(part).0;
            let hash = self.hash_key(key);
            let at = index.partition_point(|(other, _)| *other < hash);
            let other = index.get(at).map(|(_, offset)| right.part_at(*offset));
            let other = other.filter(|other| self.is_same_key(key, entry(*other).0));
            if other.is_some() {
                is_paired[at] = true;
            }
            self.pair(Some(keyed_part(part)), other.map(keyed_part));
        }
        let mut is_paired = is_paired.into_iter();
        index.retain(|_| is_paired.next() == Some(false));
        index.sort_unstable_by_key(|(_, offset)| *offset);
        for (_, offset) in index {
            self.pair(None, Some(keyed_part(right.part_at(offset))));
        }
    }

    fn is_same_key(&self, left: View<'_>, right: View<'_>) -> bool {
        if self.is_one_schema {
            left.bytes == right.bytes
        } else {
            self.hash_key(left) == self.hash_key(right)
        }
    }

    /// Between two schemas, keys are the same if they print the same.
    fn hash_key(&self, key: View<'_>) -> u64 {
        struct Hasher(Checksum);

        impl Write for Hasher {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                text.bytes().for_each(|byte| self.0.byte(byte));
                Ok(())
            }
        }

        if self.is_one_schema {
            return hash(key.bytes);
        }
        let mut hasher = Hasher(Checksum::default());
        let _ = write!(hasher, "{key}");
        hasher.0.finish()
    }

    fn pair(&mut self, left: Option<(Step<'a>, View<'a>)>, right: Option<(Step<'a>, View<'a>)>) {
        let Some((step, _)) = left.or(right) else { return };
        self.path.push(step);
        match (left.map(|(_, part)| part), right.map(|(_, part)| part)) {
            (Some(left), Some(right)) => self.compare(left, right),
            (left, right) => self.note(left, right),
        }
        self.path.pop();
    }

    fn note(&mut self, left: Option<View<'_>>, right: Option<View<'_>>) {
        (self.found)(StepPath(&self.path), left, right);
    }
}

/// A part of a dictionary or a set, as its key and its value. A set's item is both.
fn entry<'a>((step, value): (Step<'a>, View<'a>)) -> (View<'a>, View<'a>) {
    (if let Step::Key(key) = step { key } else { value }, value)
}

fn keyed_part<'a>(part: (Step<'a>, View<'a>)) -> (Step<'a>, View<'a>) {
    let (key, value) = entry(part);
    (Step::Key(key), value)
}

fn hash(bytes: &[u8]) -> u64 {
    let mut sum = Checksum::default();
    sum.unsigned(bytes.len() as u64);
    sum.bytes(bytes);
    sum.finish()
}

fn is_same_leaf(leaves: (Value, Value)) -> bool {
    match leaves {
        (Value::F32(a), Value::F32(b)) => a.to_bits() == b.to_bits(),
        (Value::F64(a), Value::F64(b)) => a.to_bits() == b.to_bits(),
        (left, right) => left == right,
    }
}
