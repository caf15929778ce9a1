//! The state of one rewrite, which the rules in the other files share.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::EvolveError;
use crate::schema::Schema;
use crate::value::Value;
use timer_runtime::codec::{DecodeError, Encoder, Level, Sink};
use timer_runtime::schema::TypeTable;
use timer_runtime::{Frame, PrototypeRef};

/// The most paths that each list of [`Changes`] keeps.
pub(super) const MOST_PATHS: usize = 10_000;
/// The most text that the paths take in all. Deep types with long names reach this first.
const MOST_PATH_BYTES: usize = 16 << 20;

/// The way from a scheduler to its entries, which a report shortens to `[]`.
const SCHEDULER_ENTRIES: &str = ".slots[].Waiting.value";

/// The most losses that [`Changes`] keeps.
const MOST_LOSSES: usize = 1000;

/// The paths that only one side has. `[]` stands for every item of a collection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Stored fields and flags that the program no longer has.
    pub dropped: BTreeSet<String>,
    /// Fields that were not stored, and got their default.
    pub defaulted: BTreeSet<String>,
    /// Values of an imported type, which were passed over.
    pub unchecked: BTreeSet<String>,
    /// What was dropped although no declaration says so, each at its first path.
    pub unknown: Vec<Loss>,
    /// The ids of prototypes that are gone, each at its first path.
    pub unknown_prototypes: Vec<Loss>,
}

/// Something in a save that the game does not know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// Where it is.
    pub path: String,
    /// The line that would declare the loss, or the id of a prototype.
    pub detail: String,
}

/// The id that a saved prototype has now, or `None` if it is gone.
pub type PrototypeIds<'a> = dyn Fn(&str) -> Option<PrototypeRef> + 'a;

/// The schema and the frames of a stored value.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// The schema that it was stored with.
    pub schema: &'a TypeTable,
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
    pub(super) changes: Changes,
    /// The path of the value being written, as [`Changes`] spells it.
    pub(super) path: String,
    /// A default is new at the load.
    pub(super) is_in_default: bool,
    /// Those of the built-in types that were started so far.
    pub(super) prototype_schemas: Vec<(&'static str, Schema)>,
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
            prototype_schemas: Vec::new(),
            path_bytes: 0,
            memory_left,
        }
    }

    /// Encodes a dynamic value. Missing fields get their defaults. Without an origin no timer can
    /// start, which no prototype needs.
    pub fn value(
        schema: &'a Schema,
        value: &Value,
        origin: Option<Origin<'a>>,
    ) -> Result<Vec<u8>, EvolveError> {
        let mut evolver = Self::new(schema, origin, 0, u64::MAX);
        evolver.fit(value, schema.root()).map(|()| evolver.out.into_bytes())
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

    /// Runs `write` a level down.
    pub(super) fn nested(
        &mut self,
        level: Level,
        write: impl FnOnce(&mut Self) -> Written,
    ) -> Written {
        if !self.out.enter(level) {
            self.out.check()?;
        }
        write(self)?;
        self.out.leave(level);
        Ok(())
    }

    /// The path of the value being written, or of its `member`.
    fn path_to(&self, member: &str) -> String {
        let path = self.path.replace(SCHEDULER_ENTRIES, "[]");
        let dot = if member.is_empty() { "" } else { "." };
        let path = format!("{path}{dot}{}", member.escape_debug());
        path.strip_prefix('.').unwrap_or(&path).into()
    }

    pub(super) fn note(&mut self, member: &str, list: fn(&mut Changes) -> &mut BTreeSet<String>) {
        if list(&mut self.changes).len() < MOST_PATHS && self.path_bytes < MOST_PATH_BYTES {
            let path = self.path_to(member);
            let length = path.len();
            self.path_bytes += if list(&mut self.changes).insert(path) { length } else { 0 };
        }
    }

    pub(super) fn note_loss(
        &mut self,
        member: &str,
        detail: String,
        list: fn(&mut Changes) -> &mut Vec<Loss>,
    ) {
        let known = list(&mut self.changes);
        let count = known.len();
        if count < MOST_LOSSES
            && known.iter().all(|loss| loss.detail != detail)
            // A list always takes its first loss, since a load goes by whether it is empty.
            && (count == 0 || self.path_bytes < MOST_PATH_BYTES)
        {
            let path = self.path_to(member);
            self.path_bytes += path.len() + detail.len();
            list(&mut self.changes).push(Loss { path, detail });
        }
    }
}
