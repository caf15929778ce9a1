//! The built-in types that have a tag of their own in save format 1. Any newer type is a struct.

use alloc::format;
use alloc::string::ToString;

use super::spelling::parse;
use super::{Arrival, Builtin, Notation, Spelling};
use crate::codec::{DecodeError, Decoder, Encoder};
use crate::field::{AssetRef, EntityRef, PrototypeRef};
use crate::number::{FP, Scale};
use crate::save::Save;
use crate::save::value::Value;
use crate::timer::{FrameTimer, GameTimer, Span, TimerPrototype};

/// Each is named after its Rust type, and its number is its stored tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    FP = 13,
    Scale,
    Span,
    FrameTimer,
    GameTimer,
    TimerPrototype,
    EntityRef,
    AssetRef,
    PrototypeRef,
}

/// All that is known about a [`Scalar`].
pub(crate) struct ScalarType {
    builtin: Builtin,
    /// Its name in messages.
    pub(crate) keyword: &'static str,
    pub(crate) spelling: Spelling,
    pub(crate) stored: Stored,
}

pub(crate) struct Stored {
    /// How many variable-length numbers it is; 0 if it has another form.
    pub(crate) numbers: u8,
    pub(crate) read: fn(&mut Decoder<'_>) -> Result<Value, DecodeError>,
    pub(crate) write_zero: fn(&mut Encoder),
}

const fn stored<T: Save + Default + Into<Value>>(numbers: u8) -> Stored {
    Stored {
        numbers,
        read: |input| T::decode(input).map(T::into),
        write_zero: |out| T::default().encode(out),
    }
}

/// The conversion for a type that takes only its own values.
macro_rules! unconverted {
    ($name:ident) => {
        |value, _, out| if let Value::$name(own) = value { Ok(own.encode(out)) } else { Err(None) }
    };
}

/// Either timer takes the other's time left, and starts from a prototype.
macro_rules! timer {
    ($timer:ident, $other:ident) => {
        ScalarType {
            builtin: Builtin::new::<$timer>(stringify!($timer))
                .with_prototype::<TimerPrototype>("TimerPrototype")
                .converting(|value, arrival, out| {
                    match (value, arrival) {
                        (Value::$timer(timer), _) => timer.encode(out),
                        (Value::$other(timer), Some(Arrival::Saved(frame))) => {
                            let timer: $timer = timer.on_other_clock(frame);
                            timer.encode(out);
                        }
                        (Value::TimerPrototype(start), Some(Arrival::Saved(frame))) => {
                            $timer::from_prototype(*start, frame).encode(out);
                        }
                        (Value::TimerPrototype(start), Some(Arrival::Loaded(frame))) => {
                            $timer::from_prototype(*start, frame).write_pinned(out);
                        }
                        _ => return Err(None),
                    }
                    Ok(())
                }),
            keyword: stringify!($timer),
            spelling: Spelling::new(
                Notation::Started(|state, duration, time| {
                    $timer::from_parts(state, duration, time).map(Value::from)
                }),
                ["", ""],
                "",
                |_, _| Err("a timer that is already running cannot be set by a data file".into()),
            ),
            stored: stored::<$timer>(2),
        }
    };
}

const FIXED_POINT: ScalarType = ScalarType {
    builtin: Builtin::ordered::<FP>("FP").converting(|value, _, out| {
        let too_large = || value.as_int().map(|whole| format!("{whole} does not fit"));
        value.as_fp().map(|number| number.encode(out)).ok_or_else(too_large)
    }),
    keyword: "FP",
    spelling: Spelling::new(
        Notation::Number(|| [FP::MIN.into(), FP::MAX.into()]),
        ["a number", "`1.5`"],
        "<number>",
        parse::<FP>,
    ),
    stored: stored::<FP>(1),
};

const SCALE: ScalarType = ScalarType {
    builtin: Builtin::ordered::<Scale>("Scale").converting(unconverted!(Scale)),
    keyword: "Scale",
    spelling: Spelling::new(
        Notation::Number(|| [0.into(), Scale::MAX.into()]),
        ["a number or a ratio", "`0.5` or `1/3`"],
        r"\+?<decimal>( *%)?|[0-9]+ */ *[0-9]+",
        |text, out| match Scale::parse_unclamped(text).map_err(|error| error.to_string())? {
            Some(scale) => Ok(scale.encode(out)),
            None => Err(format!("expected a scale from 0 to {}", Scale::MAX)),
        },
    ),
    stored: stored::<Scale>(1),
};

const SPAN: ScalarType = ScalarType {
    builtin: Builtin::new::<Span>("Span").converting(unconverted!(Span)),
    keyword: "Span",
    spelling: Spelling::new(
        Notation::Length,
        ["a length of time", "`2s` or `30 ticks`"],
        "<length>",
        parse::<Span>,
    ),
    stored: stored::<Span>(1),
};

const TIMER_PROTOTYPE: ScalarType = ScalarType {
    builtin: Builtin::new::<TimerPrototype>("TimerPrototype")
        .converting(unconverted!(TimerPrototype)),
    keyword: "timer",
    spelling: Spelling::new(
        Notation::Timer,
        ["a length of time", "`2s`, `30 ticks` or `1.5s ready`"],
        "unset|(<length>)( +(ready|running))?",
        parse::<TimerPrototype>,
    ),
    stored: stored::<TimerPrototype>(0),
};

const ENTITY_REF: ScalarType = ScalarType {
    builtin: Builtin::ordered::<EntityRef>("EntityRef").converting(unconverted!(EntityRef)),
    keyword: "entity_ref",
    spelling: Spelling::new(Notation::Entity, ["", ""], "<number>", |text, out| {
        let bits = text.parse().map_err(|_| "expected an entity's bits")?;
        Ok(EntityRef::from_bits(bits).encode(out))
    }),
    stored: stored::<EntityRef>(2),
};

const NAME: [&str; 2] = ["its name as a string", "`\"goblin\"`"];

const ASSET_REF: ScalarType = ScalarType {
    builtin: Builtin::ordered::<AssetRef>("AssetRef").converting(unconverted!(AssetRef)),
    keyword: "asset_ref",
    spelling: Spelling::new(Notation::Asset, NAME, "", |name, out| {
        Ok(AssetRef::named(name).encode(out))
    }),
    stored: stored::<AssetRef>(0),
};

const PROTOTYPE_REF: ScalarType = ScalarType {
    builtin: Builtin::ordered::<PrototypeRef>("PrototypeRef")
        .converting(unconverted!(PrototypeRef)),
    keyword: "prototype_ref",
    spelling: Spelling::new(Notation::PrototypeId, NAME, "", |id, out| {
        Ok(PrototypeRef::new(id).encode(out))
    }),
    stored: stored::<PrototypeRef>(0),
};

impl Scalar {
    /// The scalar that is stored with this tag.
    pub fn from_tag(tag: u8) -> Option<Self> {
        use Scalar::*;
        [FP, Scale, Span, FrameTimer, GameTimer, TimerPrototype, EntityRef, AssetRef, PrototypeRef]
            .into_iter()
            .find(|scalar| *scalar as u8 == tag)
    }

    #[inline]
    pub(crate) const fn description(self) -> &'static ScalarType {
        match self {
            Self::FP => &FIXED_POINT,
            Self::Scale => &SCALE,
            Self::Span => &SPAN,
            Self::FrameTimer => &const { timer!(FrameTimer, GameTimer) },
            Self::GameTimer => &const { timer!(GameTimer, FrameTimer) },
            Self::TimerPrototype => &TIMER_PROTOTYPE,
            Self::EntityRef => &ENTITY_REF,
            Self::AssetRef => &ASSET_REF,
            Self::PrototypeRef => &PROTOTYPE_REF,
        }
    }

    pub const fn builtin(self) -> Builtin {
        self.description().builtin
    }

    #[inline]
    pub const fn spelling(self) -> &'static Spelling {
        &self.description().spelling
    }
}
