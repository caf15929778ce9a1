//! One description of each built-in field type. The checker, the loader and the command all read
//! it, so a new type needs its own file in the runtime and an entry in [`BUILTINS`].

use alloc::string::ToString;

use timer_runtime::gameplay::*;
use timer_runtime::save::decoded;
use timer_runtime::schema::{Scalar, SchemaBuilder, Type, TypeId};
use timer_runtime::*;

use crate::value::{Record, Value};

/// How the attribute starts that tells which component the prototype in a field must have.
pub const REFERS_TO: &str = "prototype_ref<";

/// Every type of the runtime that the `.qtn` language has a name for.
// As a `const` its functions would be compiled again in each crate that names it.
pub static BUILTINS: &[Builtin] = &[
    Builtin::ordered::<FP>("FP"),
    Builtin::ordered::<Scale>("Scale"),
    Builtin::new::<Span>("Span"),
    Builtin::started::<FrameTimer>("FrameTimer", "TimerPrototype", no_status),
    Builtin::started::<GameTimer>("GameTimer", "TimerPrototype", no_status),
    Builtin {
        prototype: "()",
        describe_prototype: <()>::describe,
        ..Builtin::new::<Stamp>("Stamp")
    },
    Builtin::new::<Frame>("Frame"),
    Builtin::ordered::<AssetRef>("AssetRef"),
    Builtin::ordered::<PrototypeRef>("PrototypeRef"),
    Builtin::vector::<FPVector2>("FPVector2"),
    Builtin::vector::<FPVector3>("FPVector3"),
    Builtin::vector::<FPQuaternion>("FPQuaternion"),
    Builtin::vector::<IntVector2>("IntVector2"),
    Builtin::vector::<IntVector3>("IntVector3"),
    Builtin::vector::<ColorRGBA>("ColorRGBA"),
    Builtin::ordered::<EntityRef>("EntityRef"),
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
    Builtin::started::<LocalTimer>(Builtin::LOCAL_TIMER, "TimerPrototype", |bytes, frame| {
        let timer = decoded::<LocalTimer>(bytes)?;
        let status = Record::new("LocalTimer")
            .with("state", timer.state(frame).to_string())
            .with("duration", timer.span())
            .with("remaining", timer.remaining(frame));
        Some(with_pace(status, false, timer.speed(), timer.time_scale()))
    }),
    Builtin::started::<Charges>(
        "gameplay::Charges",
        "gameplay::ChargesPrototype",
        |bytes, frame| {
            let charges = decoded::<Charges>(bytes)?;
            let status = Record::new("Charges")
                .with("available", charges.available(frame))
                .with("max", charges.max())
                .with("recharge", charges.recharge())
                .with("next_in", charges.next_in(frame));
            Some(with_pace(status, charges.is_paused(), charges.speed(), charges.time_scale()))
        },
    ),
    Builtin::started::<TimedEffect>(
        "gameplay::TimedEffect",
        "gameplay::TimedEffectPrototype",
        |bytes, frame| {
            let mut effect = decoded::<TimedEffect>(bytes)?;
            let status = Record::new("TimedEffect")
                .with("stacks", effect.stacks(frame))
                .with("max_stacks", effect.max_stacks())
                .with("remaining", effect.remaining(frame).map_or("endless".into(), Value::from))
                .with("pulses_due", effect.take_pulses(frame).count)
                .with("expiry_due", effect.take_expired(frame));
            Some(with_pace(status, effect.is_paused(), effect.speed(), effect.time_scale()))
        },
    ),
    Builtin::started::<Stopwatch>(
        "gameplay::Stopwatch",
        "gameplay::StopwatchPrototype",
        |bytes, frame| {
            let watch = decoded::<Stopwatch>(bytes)?;
            let status = Record::new("Stopwatch")
                .with("state", if watch.is_running() { "running" } else { "stopped" })
                .with("elapsed", watch.elapsed(frame));
            Some(with_pace(status, watch.is_paused(), watch.speed(), watch.time_scale()))
        },
    ),
    Builtin::started::<Pool>("gameplay::Pool", "gameplay::PoolPrototype", |bytes, frame| {
        let pool = decoded::<Pool>(bytes)?;
        let status = Record::new("Pool").with("value", pool.value(frame)).with("max", pool.max());
        Some(with_pace(status, pool.is_paused(), pool.speed(), pool.time_scale()))
    }),
    Builtin::new::<SpanRange>("gameplay::SpanRange"),
    Builtin::started::<WallClock>("gameplay::WallClock", "Span", no_status),
    Builtin::new::<Reset>("gameplay::Reset"),
];

/// Adds a pause, and the factors that are not 1.
fn with_pace(status: Record, is_paused: bool, speed: Scale, time_scale: Scale) -> Record {
    let status = if is_paused { status.with("paused", true) } else { status };
    let factors = [("speed", speed), ("time_scale", time_scale)];
    let changed = factors.into_iter().filter(|(_, factor)| *factor != Scale::ONE);
    changed.fold(status, |status, (name, factor)| status.with(name, factor))
}

type Status = fn(&[u8], &Frame) -> Option<Record>;

fn no_status(_: &[u8], _: &Frame) -> Option<Record> {
    None
}

/// Writes a new value from its prototype's bytes, on a frame. It is pinned there if asked.
pub(crate) type Start =
    fn(&[u8], &Frame, bool, &mut codec::Encoder) -> Result<(), codec::DecodeError>;

/// A built-in field type.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// Its path under `timer_dsl`. A struct is stored under this name.
    pub path: &'static str,
    /// The path of its prototype.
    pub prototype: &'static str,
    /// Its size in memory.
    pub size: usize,
    /// Whether it is `Copy`.
    pub is_copy: bool,
    /// Whether it can be a key.
    pub is_ord: bool,
    /// Whether a declaration writes it as its fields in order: `(1, 2)`.
    pub is_vector: bool,
    /// Adds it to a schema.
    pub describe: fn(&mut SchemaBuilder) -> TypeId,
    /// Adds its prototype to a schema.
    pub describe_prototype: fn(&mut SchemaBuilder) -> TypeId,
    /// What a stored value comes to on its save's frame, as named facts, if its fields do not say.
    pub status: Status,
    pub(crate) start: Option<Start>,
}

impl Builtin {
    pub(crate) const LOCAL_TIMER: &str = "gameplay::LocalTimer";

    /// A type that is its own prototype, and cannot be a key.
    const fn new<T: Save>(path: &'static str) -> Self {
        Self {
            path,
            prototype: path,
            size: size_of::<T>(),
            is_copy: !core::mem::needs_drop::<T>(),
            is_ord: false,
            is_vector: false,
            describe: T::describe,
            describe_prototype: T::describe,
            status: no_status,
            start: None,
        }
    }

    const fn ordered<T: Save + Ord>(path: &'static str) -> Self {
        Self { is_ord: true, ..Self::new::<T>(path) }
    }

    const fn vector<T: Save + Ord>(path: &'static str) -> Self {
        Self { is_vector: true, ..Self::ordered::<T>(path) }
    }

    /// A type that counts time, and so starts from its prototype on a frame.
    const fn started<T: Save + Prototype>(
        path: &'static str,
        prototype: &'static str,
        status: Status,
    ) -> Self {
        let start: Start = |bytes, frame, is_pinned, out| {
            let value = T::materialize(&Save::decode(&mut codec::Decoder::new(bytes))?, frame);
            if is_pinned {
                value.encode(&mut codec::Pinned(out))
            } else {
                value.encode(out)
            }
            Ok(())
        };
        let describe_prototype = T::Prototype::describe;
        Self { prototype, describe_prototype, status, start: Some(start), ..Self::new::<T>(path) }
    }

    /// The entry for a scalar or a gameplay type. No program can declare a type with such a name.
    pub fn of(ty: &Type) -> Option<&'static Self> {
        let path = match ty {
            Type::Scalar(Scalar::EntityRef) => "EntityRef",
            Type::Scalar(Scalar::AssetRef) => "AssetRef",
            Type::Scalar(Scalar::PrototypeRef) => "PrototypeRef",
            Type::Scalar(scalar) => scalar.keyword(),
            _ => Some(&*ty.label()?.name).filter(|name| name.contains("::"))?,
        };
        BUILTINS.iter().find(|builtin| builtin.path == path)
    }

    /// Its name in the `.qtn` language.
    pub fn name(&self) -> &'static str {
        self.path.rsplit(':').next().unwrap_or(self.path)
    }
}
