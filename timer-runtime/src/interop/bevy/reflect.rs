//! `Reflect` for the types that a field can have.
//!
//! Reflection lends out references to fields. A timer packs its state and lengths into two words,
//! so it has none to lend: like each type with private fields it is opaque, and shows its parts
//! through `Debug` and serde.

use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{ReflectDeserialize, ReflectSerialize, impl_reflect, impl_reflect_opaque};

use super::bevy_reflect;
use crate::gameplay::{
    Charges, LocalTimer, Pool, Reset, SpanRange, Stopwatch, TimedEffect, WallClock,
};
use crate::*;

macro_rules! opaque {
    ($module:tt $more:tt: $($name:ident)*) => { $(opaque!($module $more [$name]);)* };
    ($module:tt ($($more:ident)?) [$($target:tt)*]) => {
        impl_reflect_opaque!(
            $module $($target)*(Clone, Debug, PartialEq, Hash, Serialize, Deserialize, $($more)?)
        );
    };
}

opaque!((in timer_dsl) (Default): FP Scale Span FrameTimer GameTimer TimerPrototype Stamp);
opaque!((in timer_dsl) (Default): EntityRef PlayerRef AssetRef PrototypeRef);
opaque!((in timer_dsl) (Default): Button LayerMask RNGSession);
opaque!((in timer_dsl) (): Frame ScheduleHandle);
opaque!((in timer_dsl) (Default) [BitSet<const BITS: usize, const BYTES: usize>]);
opaque!((in timer_dsl) (Default) [QString<const N: usize>]);
opaque!((in timer_dsl) (Default) [QStringUtf8<const N: usize>]);
opaque!((in timer_dsl::gameplay) (Default): LocalTimer Charges Pool TimedEffect Stopwatch SpanRange);
opaque!((in timer_dsl::gameplay) (Default): WallClock Reset);

macro_rules! with_fields {
    ($($name:ident $fields:tt)*) => {$(
        impl_reflect! {
            #[reflect(Clone, Debug, Default, PartialEq, Hash)]
            #[type_path = "timer_dsl"]
            struct $name $fields
        }
    )*};
}

with_fields! {
    FPVector2 { x: FP, y: FP }
    FPVector3 { x: FP, y: FP, z: FP }
    FPQuaternion { x: FP, y: FP, z: FP, w: FP }
    IntVector2 { x: i32, y: i32 }
    IntVector3 { x: i32, y: i32, z: i32 }
    ColorRGBA { r: u8, g: u8, b: u8, a: u8 }
    FPBounds2 { center: FPVector2, extents: FPVector2 }
    FPBounds3 { center: FPVector3, extents: FPVector3 }
    FPMatrix2x2 { rows: [[FP; 2]; 2] }
    FPMatrix3x3 { rows: [[FP; 3]; 3] }
    FPMatrix4x4 { rows: [[FP; 4]; 4] }
    Transform2D { position: FPVector2, rotation: FP }
    Transform2DVertical { position: FP, height: FP }
    Transform3D { position: FPVector3, rotation: FPQuaternion }
}
