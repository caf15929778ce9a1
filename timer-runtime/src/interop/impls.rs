//! Serde's traits for the runtime's types, and SpacetimeDB's under its feature.

use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::serde::{deserialize, serialize};
use crate::clock::*;
use crate::field::*;
use crate::gameplay::*;
use crate::number::{FP, Scale};
use crate::save::Save;
use crate::scheduler::{ScheduleHandle, Scheduler, Timeline};
use crate::timer::{Frame, FrameAnchor, FrameTimer, GameTimer, Span, TimerPrototype};

/// Stored MessagePack has each type's name, so these names stay.
macro_rules! by_save {
    ([$($generics:tt)*] $name:ident $($arguments:tt)*) => {
        impl<$($generics)*> Serialize for $name $($arguments)* {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                serialize(self, to, stringify!($name), false)
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $name $($arguments)* {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                deserialize(from, stringify!($name))
            }
        }

        #[cfg(feature = "spacetimedb")]
        crate::__spacetimedb_by_save!([$($generics)*] $name $($arguments)*);
    };
    ($($name:ident)+) => {$(by_save!([] $name);)+};
}

by_save!(FP Scale Span Frame FrameTimer GameTimer TimerPrototype);
by_save!(EntityRef PlayerRef AssetRef PrototypeRef Button LayerMask RNGSession ColorRGBA);
by_save!(FPVector2 FPVector3 FPQuaternion IntVector2 IntVector3 FPBounds2 FPBounds3);
by_save!(FPMatrix2x2 FPMatrix3x3 FPMatrix4x4 Transform2D Transform2DVertical Transform3D);
by_save!([const BITS: usize, const BYTES: usize] BitSet<BITS, BYTES>);
by_save!([const N: usize] QString<N>);
by_save!([const N: usize] QStringUtf8<N>);
by_save!(LocalTimer Charges ChargesPrototype Refill Stopwatch StopwatchPrototype SpanRange);
by_save!(TimedEffect TimedEffectPrototype EffectDuration Refresh Expiry Pool PoolPrototype);
by_save!([C: Timeline, T: Save] Scheduler<C, T>);
by_save!(WallClock Reset FrameAnchor FrameDriver);
by_save!(ScheduleHandle Clock Stamp GameClock Ticker ClockUpdate ClockPing ClockPong);
