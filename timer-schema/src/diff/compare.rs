//! Walks two encoded states side by side.

use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::iter::Take;

use timer_runtime::codec::{Checksum, Sink};
use timer_runtime::path::{Path, PathStep};
use timer_runtime::schema::Type;
use timer_runtime::view::{Part, Parts, View};

use super::align::{Edit, align};
use crate::index::{HashIndex, hash};
use crate::value::Value;

/// How many items of each list are aligned at a time.
const WINDOW: usize = 4096;

/// Takes a difference: its path, and each side's value unless that side lacks it.
type Found<'f> = &'f mut dyn FnMut(&Path<'_>, Option<View<'_>>, Option<View<'_>>);

type IsOneValue<'f> = &'f dyn Fn(View<'_>, View<'_>) -> bool;

/// Calls `found` with each difference, and keeps none. The two types may differ. Every path starts
/// with `root`. Two structs for which `is_one_value` is true are one difference, not one a field.
pub fn for_each_difference(
    root: &Path<'_>,
    [left, right]: [View<'_>; 2],
    is_one_value: IsOneValue<'_>,
    found: Found<'_>,
) {
    let is_one_schema = left.table() == right.table();
    Differ { is_one_schema, is_one_value, found }.compare(root, left, right);
}

struct Differ<'f> {
    is_one_schema: bool,
    is_one_value: IsOneValue<'f>,
    found: Found<'f>,
}

impl Differ<'_> {
    fn compare<'a>(&mut self, path: &Path<'_>, left: View<'a>, right: View<'a>) {
        if self.is_one_schema && left.id() == right.id() && left.bytes() == right.bytes() {
            return;
        }
        match (left.ty(), right.ty()) {
            (Type::Struct(a), Type::Struct(b))
                if a.label.name == b.label.name && (self.is_one_value)(left, right) =>
            {
                (self.found)(path, Some(left), Some(right));
            }
            (Type::Struct(a), Type::Struct(b)) if a.label.name == b.label.name => {
                self.fields(path, left, right)
            }
            (Type::Enum(_), Type::Enum(_)) => self.variants(path, left, right),
            (Type::Option(_), Type::Option(_)) => match (left.some(), right.some()) {
                (Some(left), Some(right)) => self.compare(path, left, right),
                (None, None) => {}
                _ => (self.found)(path, Some(left), Some(right)),
            },
            (Type::List(_), Type::List(_)) => self.lists(path, left.parts(), right.parts()),
            (Type::Array(..) | Type::List(_), Type::Array(..) | Type::List(_)) => {
                self.by_position(path, left.parts(), right.parts());
            }
            (Type::Set(_), Type::Set(_)) | (Type::Map(..), Type::Map(..)) => {
                self.keyed(path, left.parts(), right.parts())
            }
            _ if left.ty().is_leaf()
                && right.ty().is_leaf()
                && is_same_leaf(left.into(), right.into()) => {}
            _ => (self.found)(path, Some(left), Some(right)),
        }
    }

    fn variants<'a>(&mut self, path: &Path<'_>, left: View<'a>, right: View<'a>) {
        let [a, b] = [left, right].map(|side| side.variant().map(|variant| &variant.label.name));
        let Some(name) = a.filter(|_| a == b) else {
            return (self.found)(path, Some(left), Some(right));
        };
        let path = &path.join(PathStep::Name(name));
        // What a union holds has no name of its own.
        if left.variant().is_some_and(|it| it.payload().is_some()) && right.fields().len() == 1 {
            left.parts()
                .zip(right.parts())
                .for_each(|(left, right)| self.compare(path, left.value, right.value));
        } else {
            self.fields(path, left, right);
        }
    }

    /// Pairs fields by name: the left's in order, then those only on the right.
    fn fields<'a>(&mut self, path: &Path<'_>, left: View<'a>, right: View<'a>) {
        let names = |side: View<'a>| side.fields().iter().map(|field| &*field.label.name);
        if self.is_one_schema && left.id() == right.id() || names(left).eq(names(right)) {
            return self.by_position(path, left.parts(), right.parts());
        }
        let hashes = names(right).enumerate().map(|(at, name)| (hash(name.as_bytes()), at));
        let index = HashIndex::new(hashes.collect());
        let mut unpaired = Vec::from_iter(right.parts().map(Some));
        for (name, part) in names(left).zip(left.parts()) {
            let mut found = index.get(hash(name.as_bytes())).iter().map(|(_, at)| *at);
            let at = found.find(|at| *right.fields()[*at].label.name == *name);
            self.pair(path, Some(part), at.and_then(|at| unpaired[at].take()));
        }
        unpaired.into_iter().for_each(|part| self.pair(path, None, part));
    }

    fn by_position<'a>(
        &mut self,
        path: &Path<'_>,
        mut left: impl ExactSizeIterator<Item = Part<'a>>,
        mut right: impl ExactSizeIterator<Item = Part<'a>>,
    ) {
        for _ in 0..left.len().max(right.len()) {
            self.pair(path, left.next(), right.next());
        }
    }

    /// Equal bytes only choose which items are paired. Each pair is still compared by its types.
    fn lists<'a>(&mut self, path: &Path<'_>, mut left: Parts<'a>, mut right: Parts<'a>) {
        let prefix = left
            .clone()
            .zip(right.clone())
            .take_while(|(a, b)| a.value.bytes() == b.value.bytes())
            .count();
        self.by_position(path, left.by_ref().take(prefix), right.by_ref().take(prefix));

        let shorter = left.len().min(right.len());
        let tail = |side: &Parts<'a>| side.clone().skip(side.len() - shorter);
        let pairs = tail(&left).zip(tail(&right));
        let suffix = pairs.fold(
            0,
            |equal, (a, b)| if a.value.bytes() == b.value.bytes() { equal + 1 } else { 0 },
        );

        let (left_count, right_count) = (left.len() - suffix, right.len() - suffix);
        self.aligned(path, left.clone().take(left_count), right.clone().take(right_count));
        if suffix > 0 && !self.is_one_schema {
            self.by_position(path, left.skip(left_count), right.skip(right_count));
        }
    }

    fn aligned<'a>(
        &mut self,
        path: &Path<'_>,
        mut left: Take<Parts<'a>>,
        mut right: Take<Parts<'a>>,
    ) {
        while left.len().min(right.len()) > 0 {
            let [a, b] = [&left, &right].map(|side| {
                Vec::from_iter(side.clone().take(WINDOW).map(|item| hash(item.value.bytes())))
            });
            for edit in align(&a, &b, left.len().max(right.len()) <= WINDOW) {
                let a = if edit == Edit::Insert { None } else { left.next() };
                let b = if edit == Edit::Remove { None } else { right.next() };
                self.pair(path, a, b);
            }
        }
        self.by_position(path, left, right);
    }

    /// Pairs entries by key: the left's in order, then those only on the right.
    fn keyed<'a>(&mut self, path: &Path<'_>, mut left: Parts<'a>, mut right: Parts<'a>) {
        // Most keys are in the same order on both sides, and need no index.
        while let (Some(a), Some(b)) =
            (left.clone().next().map(key_of), right.clone().next().map(key_of))
            && self.is_same_key(a, b)
        {
            self.pair(path, left.next().map(keyed_part), right.next().map(keyed_part));
        }

        let mut rest = right.clone();
        let mut index = Vec::with_capacity(rest.len());
        while let (offset, Some(part)) = (rest.offset(), rest.next()) {
            index.push((self.hash_key(key_of(part)), offset));
        }
        let index = HashIndex::new(index);
        let mut is_paired = alloc::vec![false; index.0.len()];
        for part in left {
            let key = key_of(part);
            let at = index.start(self.hash_key(key));
            let other = index.0.get(at).map(|(_, offset)| right.part_at(*offset));
            let other = other.filter(|other| self.is_same_key(key, key_of(*other)));
            if other.is_some() {
                is_paired[at] = true;
            }
            self.pair(path, Some(keyed_part(part)), other.map(keyed_part));
        }
        let unpaired = index.0.into_iter().zip(is_paired).filter(|(_, is_paired)| !is_paired);
        let by_offset = HashIndex::new(unpaired.map(|((_, offset), _)| (0, offset)).collect());
        for (_, offset) in by_offset.0 {
            self.pair(path, None, Some(keyed_part(right.part_at(offset))));
        }
    }

    fn is_same_key(&self, left: View<'_>, right: View<'_>) -> bool {
        if self.is_one_schema {
            left.bytes() == right.bytes()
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
            return hash(key.bytes());
        }
        let mut hasher = Hasher(Checksum::default());
        let _ = write!(hasher, "{key}");
        hasher.0.finish()
    }

    fn pair<'a>(&mut self, path: &Path<'_>, left: Option<Part<'a>>, right: Option<Part<'a>>) {
        let Some(part) = left.or(right) else { return };
        let path = &path.join(part.step());
        match (left.map(|part| part.value), right.map(|part| part.value)) {
            (Some(left), Some(right)) => self.compare(path, left, right),
            (left, right) => (self.found)(path, left, right),
        }
    }
}

/// A set's item is its own key.
fn key_of(part: Part<'_>) -> View<'_> {
    part.key.unwrap_or(part.value)
}

fn keyed_part(part: Part<'_>) -> Part<'_> {
    Part { key: Some(key_of(part)), ..part }
}

fn is_same_leaf(left: Value, right: Value) -> bool {
    match (left, right) {
        (Value::F32(a), Value::F32(b)) => a.to_bits() == b.to_bits(),
        (Value::F64(a), Value::F64(b)) => a.to_bits() == b.to_bits(),
        (left, right) => left == right,
    }
}
