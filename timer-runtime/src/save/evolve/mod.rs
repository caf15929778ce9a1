//! Rewriting values for the types that a program has now, with fields meeting by name.
//!
//! `fit` holds the rules, on dynamic values. `stream` applies the common ones to bytes without
//! building values, and hands the rest to `fit`. Both give bytes that generated code decodes.

mod defaults;
mod error;
mod fit;
mod fit_leaf;
mod names;
mod stream;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

pub use error::EvolveError;
pub use names::answers_to;

use crate::save::codec::{Encoder, Level, Sink};
use crate::save::schema::Schema;
use crate::save::value::Value;
use crate::timer::Frame;

/// The most paths that each list of [`Changes`] keeps.
const MOST_PATHS: usize = 10_000;

/// The paths that did not meet one to one. `[]` stands for every item of a collection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Stored fields that the program no longer has.
    pub dropped: BTreeSet<String>,
    /// Fields that were not stored, and got their default.
    pub defaulted: BTreeSet<String>,
    /// Values of an imported type, which were passed over.
    pub unchecked: BTreeSet<String>,
}

/// Where a value comes from, and when it arrives.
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
    schema: &'a Schema,
    origin: Option<Origin<'a>>,
    out: Encoder,
    changes: Changes,
    /// The path of the value being written, as [`Changes`] spells it.
    path: String,
    /// What a default leaves out is no change to the save.
    is_in_default: bool,
}

/// Bytes for [`Decoder::of_evolved`](crate::save::codec::Decoder::of_evolved), and what changed.
type Evolved = Result<(Vec<u8>, Changes), EvolveError>;

impl<'a> Evolver<'a> {
    fn new(schema: &'a Schema, origin: Option<Origin<'a>>, capacity: usize) -> Self {
        Self {
            schema,
            origin,
            out: Encoder::new(Vec::with_capacity(capacity)),
            changes: Changes::default(),
            path: String::new(),
            is_in_default: false,
        }
    }

    /// Encodes a dynamic value. Missing fields get their defaults. Without an origin no timer can
    /// start, which no prototype needs.
    pub fn value(schema: &'a Schema, value: &Value, origin: Option<Origin<'a>>) -> Evolved {
        let mut evolver = Self::new(schema, origin, 0);
        evolver.fit(value, schema.root())?;
        Ok((evolver.out.into_bytes(), evolver.changes))
    }

    /// Whether the value being written comes from a save, where a record with no name is a tuple.
    fn is_stored(&self) -> bool {
        self.origin.is_some() && !self.is_in_default
    }

    /// Runs `write` a level down, with `step` added to the path.
    fn nested(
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

    fn under<T>(&mut self, step: &[&str], write: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        self.path.extend(step.iter().copied());
        let result = write(self);
        self.path.truncate(length);
        result
    }

    fn note(&mut self, step: &[&str], list: fn(&mut Changes) -> &mut BTreeSet<String>) {
        self.under(step, |evolver| {
            let path = evolver.path.strip_prefix('.').unwrap_or(&evolver.path);
            let list = list(&mut evolver.changes);
            if !evolver.is_in_default && list.len() < MOST_PATHS && !list.contains(path) {
                list.insert(path.into());
            }
        });
    }
}
