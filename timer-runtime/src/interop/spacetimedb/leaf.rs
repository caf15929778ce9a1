//! The column type of each number, text and built-in scalar.

use alloc::string::String;

use spacetimedb_lib::sats::SpacetimeType;
use spacetimedb_lib::sats::de::DeserializeOwned;
use spacetimedb_lib::sats::ser::Serialize;

use crate::field::{AssetRef, EntityRef};
use crate::number::{FP, Scale};
use crate::save::Save;
use crate::timer::{FrameTimer, GameTimer, Span, code};

pub(super) trait Leaf: Save {
    type Stored: SpacetimeType + Serialize + DeserializeOwned;

    fn store(self) -> Self::Stored;

    /// `None` if `stored` is not a valid value.
    fn load(stored: Self::Stored) -> Option<Self>;
}

/// Evaluates `$body` with `$leaf` as the [`Leaf`] that has the bytes of the schema's type `$ty`.
macro_rules! with_leaf {
    ($ty:expr, $leaf:ident => $body:expr) => {
        with_leaf!($ty, $leaf => $body;
            Type::Struct(_) => (),
            Type::Bool => bool,
            Type::Int(IntType::U8) => u8,
            Type::Int(IntType::I8) => i8,
            Type::Int(IntType::U16) => u16,
            Type::Int(IntType::I16) => i16,
            Type::Int(IntType::U32) => u32,
            Type::Int(IntType::I32) => i32,
            Type::Int(IntType::U64) | Type::Flags(_) => u64,
            Type::Int(IntType::I64) => i64,
            Type::Int(IntType::U128) => u128,
            Type::Int(IntType::I128) => i128,
            Type::F32 => f32,
            Type::F64 => f64,
            Type::Text(_) | Type::Scalar(Scalar::PrototypeRef) => alloc::string::String,
            Type::Scalar(Scalar::FP) => crate::FP,
            Type::Scalar(Scalar::Scale) => crate::Scale,
            Type::Scalar(Scalar::Span) => crate::Span,
            Type::Scalar(Scalar::FrameTimer) => crate::FrameTimer,
            Type::Scalar(Scalar::GameTimer) => crate::GameTimer,
            Type::Scalar(Scalar::EntityRef) => crate::EntityRef,
            Type::Scalar(Scalar::AssetRef) => crate::AssetRef
        )
    };
    ($ty:expr, $leaf:ident => $body:expr; $($kind:pat => $rust:ty),*) => {
        match $ty {
            $($kind => {
                type $leaf = $rust;
                $body
            })*
            other @ (Type::Scalar(Scalar::TimerPrototype) | Type::BitSet(_) | Type::Option(_)
            | Type::Array(..) | Type::List(_) | Type::Set(_) | Type::Map(..)
            | Type::Enum(_) | Type::Opaque(_)) => unreachable!("{other:?} is no leaf"),
        }
    };
}
pub(super) use with_leaf;

macro_rules! leaf {
    ($target:ty as $stored:ty, |$value:ident| $store:expr, |$column:ident| $load:expr) => {
        impl Leaf for $target {
            type Stored = $stored;

            fn store(self) -> $stored {
                let $value = self;
                $store
            }

            fn load($column: $stored) -> Option<Self> {
                $load
            }
        }
    };
    ($($same:ty)*) => {$(leaf!($same as Self, |value| value, |column| Some(column));)*};
}

leaf!(() bool u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 f32 f64 String);
leaf!(EntityRef as u64, |entity| entity.to_bits(), |bits| Some(Self::from_bits(bits)));
leaf!(AssetRef as u64, |asset| asset.id(), |id| Some(Self::from_id(id)));
leaf!(FP as StoredFP, |number| StoredFP { raw: number.raw() }, |column| {
    Some(Self::from_raw(column.raw))
});
leaf!(Scale as StoredScale, |scale| StoredScale { units: scale.units() }, |column| {
    Some(Self::from_units(column.units.into())).filter(|scale| scale.units() == column.units)
});

#[derive(SpacetimeType)]
#[sats(crate = spacetimedb_lib, name = "FP")]
pub(super) struct StoredFP {
    raw: i64,
}

#[derive(SpacetimeType)]
#[sats(crate = spacetimedb_lib, name = "Scale")]
pub(super) struct StoredScale {
    units: u64,
}

#[derive(SpacetimeType, Clone, Copy, PartialEq)]
#[sats(crate = spacetimedb_lib, name = "Span")]
pub(super) enum StoredSpan {
    RawTicks(u64),
    Nanos(u64),
}

impl Leaf for Span {
    type Stored = StoredSpan;

    fn store(self) -> StoredSpan {
        match self.as_duration() {
            Some(time) => StoredSpan::Nanos(time.as_nanos() as u64),
            None => StoredSpan::RawTicks(self.as_ticks().unwrap_or_default().raw() as u64),
        }
    }

    fn load(stored: StoredSpan) -> Option<Self> {
        let span = match stored {
            StoredSpan::RawTicks(raw) => Self::from_raw_ticks(raw),
            StoredSpan::Nanos(nanos) => Self::from_nanos(nanos),
        };
        (span.store() == stored).then_some(span)
    }
}

#[derive(SpacetimeType, Clone, Copy)]
#[sats(crate = spacetimedb_lib, name = "TimerPhase")]
pub(super) enum Phase {
    Unset,
    Ready,
    Counting,
    Reported,
    Paused,
}

/// Each phase, by a countdown's code.
const PHASES: [Phase; 5] =
    [Phase::Unset, Phase::Ready, Phase::Counting, Phase::Reported, Phase::Paused];

macro_rules! timer {
    ($timer:ident as $stored:ident named $name:tt) => {
        /// In frames or 65536ths of a tick. While paused, `deadline` is the time left. There is no
        /// phase for overdue, so that is counting with the duration complemented.
        #[derive(SpacetimeType)]
        #[sats(crate = spacetimedb_lib, name = $name)]
        pub(super) struct $stored {
            phase: Phase,
            duration: i64,
            deadline: i64,
        }

        impl Leaf for $timer {
            type Stored = $stored;

            fn store(self) -> $stored {
                let stored = self.stored();
                let (phase, duration) = match (stored.code(), stored.duration() as i64) {
                    (code::OVERDUE, duration) => (Phase::Counting, !duration),
                    (code, duration) => (PHASES[code as usize], duration),
                };
                $stored { phase, duration, deadline: stored.deadline }
            }

            fn load($stored { phase, duration, deadline }: $stored) -> Option<Self> {
                match (phase, duration) {
                    (Phase::Counting, ..0) => Self::from_units(code::OVERDUE, !duration, deadline),
                    _ => Self::from_units(phase as u64, duration, deadline),
                }
            }
        }
    };
}

timer!(FrameTimer as StoredFrameTimer named "FrameTimer");
timer!(GameTimer as StoredGameTimer named "GameTimer");
