//! Timers, the frame and declared types as columns of SpacetimeDB tables.
//!
//! Under `#pragma spacetimedb` every declared type is a `SpacetimeType`. With the feature on, so
//! are [`Frame`](crate::Frame) and the types that a declared field can have. [`Column`] wraps
//! any other type that is [`Save`]. [`Argument`] refuses a client's malformed value, and
//! [`check_columns`] an update that would misread rows. See [the manual](crate::manual::spacetimedb).
//!
//! # Columns
//! None of these can be an index key.
//!
//! | Declared | In the table |
//! |---|---|
//! | struct, component, event | a product |
//! | enum, union | a sum |
//! | flags, `entity_ref`, `asset_ref` | `u64` |
//! | `FP` | `{ raw }`, in 65536ths |
//! | `Scale` | `{ units }`, in 368,640,000ths |
//! | `Span` | `rawTicks(u64)` or `nanos(u64)` |
//! | `FrameTimer`, `GameTimer` | `{ phase, duration, deadline }`, in frames or 65536ths of a tick; while paused, `deadline` is the time left. An ended timer can also be `paused` with a `deadline` of zero or less, `ready` with a negative one, or `counting` with a negative `duration` |
//! | `LocalTimer`, `Charges`, `Pool`, `TimedEffect`, `Stopwatch`, `SpanRange`, `WallClock`, `Reset` | a product of what a save stores, named `GameplayCharges` and so on |
//! | array, list, set; dictionary | an array; of `{ key, value }` |
//! | `QString`, `prototype_ref`; bitset | a string; bytes |
//! | a type that holds itself; an enum with over 255 variants, or with several fields in one; a scheduler's entries | bytes, as in a save |
//!
//! The server respells names: fields in snake case, with a number as a word of its own, and
//! variants in camel case. So `hp2` is `hp_2`, and a JSON argument needs `counting`, not
//! `Counting`.
//!
//! The server cannot build a table on a recursive type, which is why
//! `struct Tree { list<Tree> Children; }` is bytes. It is bytes as a reducer's argument too. For an
//! argument whose fields clients should see, write the type in Rust with SpacetimeDB's own
//! `#[derive(SpacetimeType)]`.
//!
//! The feature links SpacetimeDB's 256-bit integers, which can be compared with `u128` and `i128`.
//! As in any crate that depends on `spacetimedb`, `wide <= narrow.into()` then needs
//! `u128::from(narrow)`.
//!
//! # Type names
//! A module may have only one type of each name. Two `qtn!` calls that both declare a `global`
//! block, or a `Scale` of your own beside the built-in one, fail to publish with "name is used for
//! multiple types". Give one call a prefix:
//!
//! ```
//! mod lobby {
//!     timer_dsl::qtn! {
//!         #pragma spacetimedb
//!         #pragma spacetimedb_prefix Lobby
//!         global { Int32 Seats; }
//!     }
//! }
//! ```
//!
//! The server and its clients then know this type as `LobbyGlobals`. Its name in Rust and in saves
//! stays the same, and adding a prefix needs no migration. A type written in Rust has its Rust name.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::interop::spacetimedb::sats::typespace::TypespaceBuilder;
use timer_runtime::interop::spacetimedb::sats::{AlgebraicType, SpacetimeType, de, ser};
use timer_runtime::interop::spacetimedb::{self as column, describe_row};
use timer_runtime::path::Path;
use timer_runtime::save::{Save, Visit, VisitMut};
use timer_runtime::schema::{SchemaBuilder, TypeId};
use timer_schema::Schema;
use timer_schema::evolve::ColumnUpdate;

use crate::save::stored_schema::{read_schema, write_types};

/// What the columns of a table with this row type mean, as bytes to keep for [`check_columns`].
pub fn describe_columns<Row: SpacetimeType>() -> Vec<u8> {
    let (schema, mut out) = (Schema::new(describe_row::<Row>(), []), Encoder::default());
    write_types(&schema.canonical(schema.root()), &mut out);
    out.into_bytes()
}

/// Checks that this build reads rows as they were meant by the build that [described](describe_columns)
/// them. It sees every column, however deep in your own types or inside a [`Column`], where
/// `qtn check --against` sees only declared types.
///
/// It is for a module that the server has accepted, so it passes over what the server checks itself.
///
/// ```
/// use timer_dsl::engines::spacetimedb::{check_columns, describe_columns};
/// use timer_dsl::prelude::*;
///
/// let stored = describe_columns::<Vec<FrameTimer>>();
/// assert_eq!(check_columns::<Vec<FrameTimer>>(&stored), Ok(()));
/// assert!(check_columns::<Vec<GameTimer>>(&stored).is_err());
/// ```
///
/// # Errors
/// The path of a value that would be misread or fail to decode, and the reason.
pub fn check_columns<Row: SpacetimeType>(stored: &[u8]) -> Result<(), String> {
    let old = Decoder::new(stored).whole(read_schema);
    let old = old.map_err(|error| format!("the description of its columns is damaged: {error}"))?;
    let update = ColumnUpdate { old: &old, new: &Schema::new(describe_row::<Row>(), []) };
    update.first().map_or(Ok(()), |(path, message)| Err(format!("`{path}` {message}")))
}

/// A reducer's argument of any type that is [`Save`], or the reason why it is not a valid one.
///
/// To clients it is just a `T`. The server checks only an argument's shape, and the module panics if
/// a bare `T` then fails to decode. With this the reducer runs, and can return the reason.
///
/// ```
/// use timer_dsl::Scale;
/// use timer_dsl::engines::spacetimedb::Argument;
///
/// fn set_speed(scale: Argument<Scale>) -> Result<(), String> {
///     let scale: Scale = scale.0?;
///     # let _ = scale;
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument<T>(pub Result<T, String>);

impl<T: Save> SpacetimeType for Argument<T> {
    fn make_type<S: TypespaceBuilder>(typespace: &mut S) -> AlgebraicType {
        column::make_type::<T>(typespace)
    }
}

impl<T: Save> ser::Serialize for Argument<T> {
    fn serialize<S: ser::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        column::serialize(self.0.as_ref().map_err(ser::Error::custom)?, to)
    }
}

impl<'de, T: Save> de::Deserialize<'de> for Argument<T> {
    fn deserialize<D: de::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        column::deserialize_any(from).map(Self)
    }
}

/// Any type that is [`Save`], as a column.
///
/// In the table it is just a `T`. A recursive type, or an enum with several fields in a variant,
/// is stored as bytes, so the server cannot tell when an update changes its layout.
///
/// ```
/// use std::collections::BTreeMap;
/// use timer_dsl::engines::spacetimedb::Column;
/// use timer_dsl::prelude::*;
///
/// let mut bans = Column(BTreeMap::<String, FrameTimer>::new());
/// bans.insert("mallory".into(), FrameTimer::from_seconds(&Frame::new(20), 600));
/// assert_eq!(bans["mallory"].duration(), 12_000);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Column<T>(pub T);

impl<T> Deref for Column<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Column<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> From<T> for Column<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T: Save> Save for Column<T> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        T::describe(schema)
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        self.0.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        T::decode(input).map(Self)
    }

    const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        self.0.__walk(path, visit);
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        self.0.__walk_mut(path, visit);
    }
}

timer_runtime::__spacetimedb_by_save!([T: Save] Column<T>);
