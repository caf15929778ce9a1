//! The hidden surface, listed by name. It may change in any release.

mod description;
mod support;

// What generated code calls.
pub use alloc::collections::{BTreeMap, BTreeSet};
pub use alloc::string::String;
pub use alloc::vec::Vec;

pub use description::Description;
pub use serde_core as serde;
pub use support::{
    Checked, bytes_of, debug_flags, debug_saved, decoded, from_saved, text, to_saved,
    unknown_variant, visit_component, visit_globals,
};

pub use crate::builtin::Spelling;
pub use crate::codec::{DecodeError, Decoder, Level, Sink};
pub use crate::gameplay::walk::{TimerPath, Visit, VisitMut, walk_as, walk_as_mut};
pub use crate::save::checksum;
pub use crate::save::serde::{deserialize_generated, serialize_generated};
pub use crate::schema::{SchemaBuilder, TypeId};

// What this workspace's other crates call.
pub use crate::number::Decimal;
pub use crate::save::serde::Readable;
pub use crate::timer::Rebase;

pub mod codec {
    pub use crate::codec::{
        Checksum, DecodeError, Decoder, Encoder, Level, MAX_DEPTH, Sink, append,
        default_memory_limit,
    };
    pub use crate::save::value::{Skipper, validate};
}

pub mod evolve {
    pub use crate::save::evolve::{
        Changes, EvolveError, Evolver, Origin, answers_to, meet, variant_place,
    };
}

pub mod schema {
    pub use crate::builtin::{BUILTINS, Builtin, Notation, Scalar, Spelling};
    pub use crate::schema::{
        EnumType, Field, Flag, FlagsType, IntType, Label, Name, Schema, SchemaBuilder, StructType,
        TextType, Type, TypeId, VariantType, is_within,
    };
}

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
pub use crate::interop::bevy;
#[cfg(feature = "spacetimedb")]
pub use crate::interop::spacetimedb;
