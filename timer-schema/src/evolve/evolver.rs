//! The state of one rewrite, which the rules in the other files share.

use alloc::vec::Vec;

use super::error::EvolveError;
use crate::schema::Schema;
use crate::value::Value;
use timer_runtime::codec::{DecodeError, Encoder, Level, Sink};
use timer_runtime::schema::TypeTable;
use timer_runtime::{Frame, PrototypeRef};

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
    /// A default is new at the load.
    pub(super) is_in_default: bool,
    /// Those of the built-in types that were started so far.
    pub(super) prototype_schemas: Vec<(&'static str, Schema)>,
    /// The memory that the output and the plans may still take.
    pub(super) memory_left: u64,
}

pub(super) type Written = Result<(), EvolveError>;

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
            is_in_default: false,
            prototype_schemas: Vec::new(),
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
}
