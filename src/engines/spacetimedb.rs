//! Timers, the frame and declared types as columns of SpacetimeDB tables.
//!
//! Under `#pragma spacetimedb` every declared type is a `SpacetimeType`. With the feature on, so
//! are [`Frame`](crate::Frame) and the types that a declared field can have. [`Column`] wraps
//! any other type that is [`Save`]. See [the manual](crate::manual::spacetimedb).

use core::ops::{Deref, DerefMut};

use timer_runtime::codec::{DecodeError, Decoder, Sink};
use timer_runtime::path::Path;
use timer_runtime::save::{Save, Visit, VisitMut};
use timer_runtime::schema::{SchemaBuilder, TypeId};

/// Any type that is [`Save`], as a column or a reducer's argument.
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
