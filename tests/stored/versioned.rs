//! Gives any state a version, so that a migration can run on it.

use timer_dsl::codec::{DecodeError, Decoder, Sink};
use timer_dsl::schema::{SchemaBuilder, TypeId};
use timer_dsl::{Frame, Save, save};

/// Saved exactly as `T` is.
#[derive(Debug, PartialEq)]
pub(crate) struct Versioned<T, const VERSION: u32 = 1>(pub(crate) T);

impl<T: Save, const VERSION: u32> Save for Versioned<T, VERSION> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.version(VERSION);
        T::describe(schema)
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        self.0.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        T::decode(input).map(Self)
    }
}

/// Adds a migration to version 1 that builds the whole state, and changes nothing.
pub(crate) fn through_values(options: save::Options) -> save::Options {
    options.migrate_to(1, |state, _| Ok(state.whole().map(drop)?))
}

/// Loads a save by way of dynamic values.
pub(crate) fn load_through_values<T: Save>(bytes: &[u8]) -> Result<(Frame, T), save::Error> {
    let (frame, Versioned::<T>(state)) = through_values(save::Options::new()).from_slice(bytes)?;
    Ok((frame, state))
}
