//! One description of each built-in field type. The checker, the loader, the evolver, serde and the
//! command all read it, so a new type needs its own file and a line in [`BUILTINS`].

#![expect(missing_docs, reason = "hidden from users, and most names say it all")]
#![expect(clippy::unit_arg, reason = "`Ok(value.encode(out))` keeps each description to a line")]

mod scalar;
mod spelling;

use alloc::string::{String, ToString};

pub use scalar::Scalar;
pub use spelling::{Notation, Spelling};
pub(crate) use spelling::{decoded, parse};

use crate::clock::Stamp;
use crate::codec::{Decoder, Encoder};
use crate::field::*;
use crate::gameplay::{Charges, LocalTimer, SpanRange, Stopwatch, TimedEffect};
use crate::prototype::Prototype;
use crate::save::Save;
use crate::save::evolve::Evolver;
use crate::save::value::{Record, Value};
use crate::schema::{Schema, SchemaBuilder, TypeId};
use crate::timer::Frame;

/// Every type of the runtime that the `.qtn` language has a name for.
pub const BUILTINS: &[Builtin] = &[
    Scalar::FP.builtin(),
    Scalar::Scale.builtin(),
    Scalar::Span.builtin(),
    Scalar::FrameTimer.builtin(),
    Scalar::GameTimer.builtin(),
    Builtin::new::<Stamp>("Stamp").with_prototype::<()>("()"),
    Builtin::new::<Frame>("Frame"),
    Scalar::AssetRef.builtin(),
    Scalar::PrototypeRef.builtin(),
    Builtin::vector::<FPVector2>("FPVector2"),
    Builtin::vector::<FPVector3>("FPVector3"),
    Builtin::vector::<FPQuaternion>("FPQuaternion"),
    Builtin::vector::<IntVector2>("IntVector2"),
    Builtin::vector::<IntVector3>("IntVector3"),
    Builtin::vector::<ColorRGBA>("ColorRGBA"),
    Scalar::EntityRef.builtin(),
    Builtin::ordered::<PlayerRef>("PlayerRef"),
    Builtin::ordered::<Button>("Button"),
    Builtin::ordered::<LayerMask>("LayerMask"),
    Builtin::ordered::<RNGSession>("RNGSession"),
    Builtin::ordered::<FPBounds2>("FPBounds2"),
    Builtin::ordered::<FPBounds3>("FPBounds3"),
    Builtin::ordered::<FPMatrix2x2>("FPMatrix2x2"),
    Builtin::ordered::<FPMatrix3x3>("FPMatrix3x3"),
    Builtin::ordered::<FPMatrix4x4>("FPMatrix4x4"),
    Builtin::ordered::<Transform2D>("Transform2D"),
    Builtin::ordered::<Transform2DVertical>("Transform2DVertical"),
    Builtin::ordered::<Transform3D>("Transform3D"),
    LocalTimer::BUILTIN,
    Charges::BUILTIN,
    TimedEffect::BUILTIN,
    Stopwatch::BUILTIN,
    SpanRange::BUILTIN,
];

/// A built-in field type.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// Its path under `timer_dsl`. A struct is stored under this name.
    pub path: &'static str,
    /// The path of its prototype.
    pub prototype: &'static str,
    pub size: usize,
    pub is_copy: bool,
    pub is_ord: bool,
    /// Whether a declaration writes it as its fields in order: `(1, 2)`.
    pub is_vector: bool,
    pub describe: fn(&mut SchemaBuilder) -> TypeId,
    pub describe_prototype: fn(&mut SchemaBuilder) -> TypeId,
    /// What a stored value comes to on its save's frame, as named facts, if its fields do not say.
    pub status: fn(&[u8], &Frame) -> Option<Record>,
    pub(crate) convert: Convert,
}

/// Writes a value from an old save, a migration or a default as this type. The error has a reason
/// if the value is of the right kind and still does not fit.
type Convert = fn(&Value, Option<Arrival<'_>>, &mut Encoder) -> Result<(), Option<String>>;

/// The frame that a converted value belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Arrival<'a> {
    /// The save's frame: `resume` and `catch_up` move the value with the rest of the save.
    Saved(&'a Frame),
    /// The load's frame: the value is a new default, which they must not move.
    Loaded(&'a Frame),
}

impl Arrival<'_> {
    /// Writes a new `T` from its prototype.
    pub(crate) fn start<T: Prototype + Save>(
        self,
        value: &Value,
        out: &mut Encoder,
        write_pinned: fn(T, &mut Encoder),
    ) -> Result<(), Option<String>> {
        let (bytes, _) =
            Evolver::value(&Schema::of::<T::Prototype>(), value, None).or(Err(None))?;
        let prototype = T::Prototype::decode(&mut Decoder::new(&bytes));
        let prototype = prototype.map_err(|why| Some(why.to_string()))?;
        match self {
            Self::Saved(frame) => T::materialize(&prototype, frame).encode(out),
            Self::Loaded(frame) => write_pinned(T::materialize(&prototype, frame), out),
        }
        Ok(())
    }
}

impl Builtin {
    /// A type that is its own prototype, and cannot be a key.
    pub(crate) const fn new<T: Save>(path: &'static str) -> Self {
        Self {
            path,
            prototype: path,
            size: size_of::<T>(),
            is_copy: !core::mem::needs_drop::<T>(),
            is_ord: false,
            is_vector: false,
            describe: T::describe,
            describe_prototype: T::describe,
            status: |_, _| None,
            convert: |_, _, _| Err(None),
        }
    }

    const fn ordered<T: Save + Ord>(path: &'static str) -> Self {
        Self { is_ord: true, ..Self::new::<T>(path) }
    }

    const fn vector<T: Save + Ord>(path: &'static str) -> Self {
        Self { is_vector: true, ..Self::ordered::<T>(path) }
    }

    pub(crate) const fn with_prototype<P: Save>(self, prototype: &'static str) -> Self {
        Self { prototype, describe_prototype: P::describe, ..self }
    }

    pub(crate) const fn converting(self, convert: Convert) -> Self {
        Self { convert, ..self }
    }

    /// The type that is stored as a struct of this name, which no program can declare.
    pub fn stored_as(name: &str) -> Option<&'static Self> {
        name.contains("::").then(|| BUILTINS.iter().find(|builtin| builtin.path == name))?
    }

    /// Its name in the `.qtn` language.
    pub fn name(&self) -> &'static str {
        self.path.rsplit(':').next().unwrap_or(self.path)
    }
}
