//! The `Save` trait.

use alloc::vec::Vec;
use core::any::Any;

use crate::codec::{Checksum, DecodeError, Decoder, Encoder, Sink};
use crate::path::Path;
use crate::schema::{SchemaBuilder, TypeId};

/// A type that can be saved, loaded after the game has changed, checksummed and compared.
///
/// Every type declared in `.qtn` has it. So do the runtime's types, integers, `bool`, floats (by
/// their bits), `String`, `Duration`, `Option`, `Box`, `Vec`, `VecDeque`, arrays, tuples of up to
/// twelve, `BTreeMap` and `BTreeSet`. Your own types get it from `#[derive(Save)]`, and a foreign
/// one through `#[qtn(as = T)]`. Its methods are not for implementing or calling by hand.
///
/// ```
/// fn can_be_saved<T: timer_runtime::Save>() {}
/// can_be_saved::<(Vec<timer_runtime::GameTimer>, Option<String>)>();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved",
    label = "this type does not implement `Save`",
    note = "add `#[derive(Save)]` to it or, if it is not yours, `#[qtn(as = T)]` to the field",
    note = "`HashMap` and `HashSet` have no fixed order: use `BTreeMap` and `BTreeSet`"
)]
pub trait Save: Sized + 'static {
    /// Adds the type, and those that it holds, to a schema.
    #[doc(hidden)]
    fn describe(schema: &mut SchemaBuilder) -> TypeId;

    /// Writes the value exactly as its description says, levels included.
    #[doc(hidden)]
    fn encode<S: Sink>(&self, out: &mut S);

    /// Reads what `encode` wrote.
    #[doc(hidden)]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError>;

    // The timer visitor. The defaults suit a type that holds none. The names start with two
    // underscores so that they cannot clash with those of a user's trait.

    /// False only if no value of the type holds a timer.
    #[doc(hidden)]
    const __MAY_HOLD_TIMERS: bool = false;

    /// The same, but true for a struct or enum without looking at its fields. Lists, maps and
    /// boxes ask this of their items, so that a recursive type's constants do not form a cycle.
    #[doc(hidden)]
    const __MAY_HOLD_TIMERS_SHALLOW: bool = false;

    /// Visits each timer inside the value, which is at `path`.
    #[doc(hidden)]
    #[inline]
    fn __walk(&self, _path: &Path<'_>, _visit: &mut impl Visit) {}

    /// The same, mutably.
    #[doc(hidden)]
    #[inline]
    fn __walk_mut(&mut self, _path: &Path<'_>, _visit: &mut impl VisitMut) {}
}

/// A checksum of the state, the same on every target. It allocates nothing.
///
/// It covers values, not names or types, so compare it between equal builds. It finds accidents
/// such as a desync, and is no defence against a cheat.
#[inline]
pub fn checksum<S: Save>(state: &S) -> u64 {
    let mut sum = Checksum::default();
    state.encode(&mut sum);
    sum.finish()
}

/// A value's bytes, for use within this process.
pub fn bytes_of<T: Save>(value: &T) -> Vec<u8> {
    let mut out = Encoder::without_depth_limit();
    value.encode(&mut out);
    out.into_bytes()
}

/// The value that `bytes` start with, which this process wrote or has validated.
pub fn decoded<T: Save>(bytes: &[u8]) -> Option<T> {
    T::decode(&mut Decoder::without_depth_limit(bytes)).ok()
}

/// Takes each timer inside a value. It tells the kinds apart by their types.
pub trait Visit {
    /// Takes one timer.
    fn timer<T: Any>(&mut self, timer: &T, path: &Path<'_>);

    /// Takes a scheduler's first deadline: a frame number, or a game tick in 1/65536.
    #[inline]
    fn deadline(&mut self, _point: i64, _is_on_frames: bool) {}
}

/// Like [`Visit`], and may change the timers.
pub trait VisitMut {
    /// Takes one timer.
    fn timer<T: Any>(&mut self, timer: &mut T, path: &Path<'_>);

    /// A game tick, and how much later each `GameScheduler`'s entries after it are to be, both raw.
    #[inline]
    fn delay(&mut self) -> Option<(i64, i64)> {
        None
    }
}
