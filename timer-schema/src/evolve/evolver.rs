//! The state of one rewrite, which the rules in the other files share.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::EvolveError;
use crate::schema::Schema;
use crate::value::Value;
use timer_runtime::Frame;
use timer_runtime::codec::{DecodeError, Encoder, Level, Sink};
use timer_runtime::schema::Type;

/// The most paths that each list of [`Changes`] keeps.
pub(super) const MOST_PATHS: usize = 10_000;
/// The most text that the paths take in all. Deep types with long names reach this first.
const MOST_PATH_BYTES: usize = 16 << 20;

/// The way from a scheduler to its entries, which a report shortens to `[]`.
const SCHEDULER_ENTRIES: &str = ".slots[].Waiting.value";

/// The paths that only one side has. `[]` stands for every item of a collection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Stored fields that the program no longer has.
    pub dropped: BTreeSet<String>,
    /// Fields that were not stored, and got their default.
    pub defaulted: BTreeSet<String>,
    /// Values of an imported type, which were passed over.
    pub unchecked: BTreeSet<String>,
}

/// The schema and the frames of a stored value.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// The schema that it was stored with.
    pub schema: &'a Schema,
    /// The frame that its timers are on.
    pub saved: &'a Frame,
    /// The frame on which new timers start.
    pub loaded: &'a Frame,
}

/// Writes one value as the root of a schema.
#[derive(Debug)]
pub struct Evolver<'a> {
    pub(super) schema: &'a Schema,
    pub(super) origin: Option<Origin<'a>>,
    pub(super) out: Encoder,
    changes: Changes,
    /// The path of the value being written, as [`Changes`] spells it.
    pub(super) path: String,
    /// The fields that a default leaves out are not reported as changes.
    pub(super) is_in_default: bool,
    path_bytes: usize,
    /// The memory that the output and the plans may still take.
    pub(super) memory_left: u64,
}

pub(super) type Written = Result<(), EvolveError>;

/// Bytes for [`Decoder::of_evolved`](timer_runtime::codec::Decoder::of_evolved), and what changed.
pub(super) type Evolved = Result<(Vec<u8>, Changes), EvolveError>;

impl<'a> Evolver<'a> {
    pub(super) fn new(
        schema: &'a Schema,
        origin: Option<Origin<'a>>,
        capacity: usize,
        memory_left: u64,
    ) -> Self {
        Self {
            schema,
            origin,
            out: Encoder::new(Vec::with_capacity(capacity)),
            changes: Changes::default(),
            path: String::new(),
            is_in_default: false,
            path_bytes: 0,
            memory_left,
        }
    }

    /// Encodes a dynamic value. Missing fields get their defaults. Without an origin no timer can
    /// start, which no prototype needs.
    pub fn value(schema: &'a Schema, value: &Value, origin: Option<Origin<'a>>) -> Evolved {
        Self::value_within(schema, value, origin, u64::MAX)
    }

    /// Like [`value`](Self::value), with a limit on the memory that the bytes take.
    pub fn value_within(
        schema: &'a Schema,
        value: &Value,
        origin: Option<Origin<'a>>,
        memory_limit: u64,
    ) -> Evolved {
        let mut evolver = Self::new(schema, origin, 0, memory_limit);
        evolver.fit(value, schema.root())?;
        Ok(evolver.finish())
    }

    pub(super) fn finish(self) -> (Vec<u8>, Changes) {
        (self.out.into_bytes(), self.changes)
    }

    /// The output counts twice, because its buffer may double as it grows.
    #[inline]
    pub(super) fn check_memory(&self) -> Result<(), DecodeError> {
        let has_room = self.out.written().len() as u64 <= self.memory_left / 2;
        if has_room { Ok(()) } else { Err(DecodeError::TOO_LARGE) }
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), EvolveError> {
        self.memory_left =
            self.memory_left.checked_sub(bytes as u64).ok_or(DecodeError::TOO_LARGE)?;
        Ok(())
    }

    /// Whether the value being written comes from a save, where a record with no name is a tuple.
    pub(super) fn is_stored(&self) -> bool {
        self.origin.is_some() && !self.is_in_default
    }

    /// The types of this name in the save.
    pub(super) fn stored_types(&self, name: &str) -> impl Iterator<Item = &'a Type> {
        let types = self.origin.into_iter().flat_map(|origin| origin.schema.types());
        types
            .map(|(_, ty)| ty)
            .filter(move |ty| ty.label().is_some_and(|label| *label.name == *name))
    }

    /// Runs `write` a level down, with `step` added to the path.
    pub(super) fn nested(
        &mut self,
        level: Level,
        step: &[&str],
        write: impl FnOnce(&mut Self) -> Result<(), EvolveError>,
    ) -> Result<(), EvolveError> {
        if !self.out.enter(level) {
            self.out.check()?;
        }
        self.under(step, write)?;
        self.out.leave(level);
        Ok(())
    }

    pub(super) fn under<T>(&mut self, step: &[&str], write: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        self.path.extend(step.iter().copied());
        let result = write(self);
        self.path.truncate(length);
        result
    }

    pub(super) fn note(&mut self, step: &[&str], list: fn(&mut Changes) -> &mut BTreeSet<String>) {
        let count = list(&mut self.changes).len();
        // A list always takes its first path, since a strict load goes by whether it is empty.
        let is_full = count >= MOST_PATHS || (count > 0 && self.path_bytes >= MOST_PATH_BYTES);
        if self.is_in_default || is_full {
            return;
        }
        let path = self.under(step, |evolver| evolver.path.replace(SCHEDULER_ENTRIES, "[]"));
        let (path, list) = (path.strip_prefix('.').unwrap_or(&path), list(&mut self.changes));
        if !list.contains(path) {
            self.path_bytes += path.len();
            list.insert(path.into());
        }
    }
}
