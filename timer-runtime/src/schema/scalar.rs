//! The types that hold no other values.

use core::fmt;

use crate::codec::{DecodeError, Decoder, Sink};

/// A built-in type with a tag of its own in save format 1. Any newer type is stored as a struct.
///
/// Each is named after its Rust type, and its number is its tag.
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

impl Scalar {
    /// The scalar that is stored with this tag.
    pub fn from_tag(tag: u8) -> Option<Self> {
        use Scalar::*;
        [FP, Scale, Span, FrameTimer, GameTimer, TimerPrototype, EntityRef, AssetRef, PrototypeRef]
            .into_iter()
            .find(|scalar| *scalar as u8 == tag)
    }

    /// Its name in messages.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::FP => "FP",
            Self::Scale => "Scale",
            Self::Span => "Span",
            Self::FrameTimer => "FrameTimer",
            Self::GameTimer => "GameTimer",
            Self::TimerPrototype => "timer",
            Self::EntityRef => "entity_ref",
            Self::AssetRef => "asset_ref",
            Self::PrototypeRef => "prototype_ref",
        }
    }
}

/// An integer type. `usize` and `isize` are the 64-bit ones on every target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntType {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    U128,
    I128,
}

impl IntType {
    /// In the order of their stored numbers.
    pub const ALL: [Self; 10] = {
        use IntType::*;
        [U8, I8, U16, I16, U32, I32, U64, I64, U128, I128]
    };

    /// The name in the `.qtn` language.
    pub const fn name(self) -> &'static str {
        [
            "Byte", "SByte", "UInt16", "Int16", "UInt32", "Int32", "UInt64", "Int64", "UInt128",
            "Int128",
        ][self as usize]
    }

    pub const fn bits(self) -> u32 {
        8 << (self as u32 / 2)
    }

    pub const fn is_signed(self) -> bool {
        self as u32 % 2 == 1
    }

    pub const fn min(self) -> i128 {
        if self.is_signed() { i128::MIN >> (128 - self.bits()) } else { 0 }
    }

    pub const fn max(self) -> u128 {
        u128::MAX >> (128 - self.bits() + self.is_signed() as u32)
    }

    /// Whether `number` is one of its values.
    pub const fn holds(self, number: i128) -> bool {
        number >= self.min() && (number < 0 || number as u128 <= self.max())
    }

    /// Writes a number that it holds. A `u128` comes as its bits.
    #[inline]
    pub fn write(self, number: i128, out: &mut impl Sink) {
        match self.bits() {
            8 => out.byte(number as u8),
            128 => out.bytes(&number.to_le_bytes()),
            _ if self.is_signed() => out.signed(number as i64),
            _ => out.unsigned(number as u64),
        }
    }

    /// Reads what [`write`](Self::write) wrote.
    #[inline]
    pub fn read(self, input: &mut Decoder<'_>) -> Result<i128, DecodeError> {
        let spare = 64_u32.saturating_sub(self.bits());
        let number = match self {
            Self::U8 => Some(input.byte()?.into()),
            Self::I8 => Some((input.byte()? as i8).into()),
            Self::U128 | Self::I128 => {
                Some(i128::from(input.word()?) | i128::from(input.word()?) << 64)
            }
            _ if self.is_signed() => {
                Some(input.signed()?).filter(|it| it << spare >> spare == *it).map(i128::from)
            }
            _ => Some(input.unsigned()?).filter(|it| *it <= u64::MAX >> spare).map(i128::from),
        };
        number.ok_or_else(|| DecodeError::invalid(self.name()))
    }
}

/// A text type, with the size in bytes that its declaration gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextType {
    Unbounded,
    /// `QString<N>`.
    Utf16(u32),
    /// `QStringUtf8<N>`.
    Utf8(u32),
}

impl TextType {
    /// The most UTF-16 units or UTF-8 bytes. Quantum keeps two bytes of the size for the length.
    pub const fn capacity(self) -> Option<usize> {
        match self {
            Self::Unbounded => None,
            Self::Utf16(size) => Some(size.saturating_sub(2) as usize / 2),
            Self::Utf8(size) => Some(size.saturating_sub(2) as usize),
        }
    }

    pub fn holds(self, text: &str) -> bool {
        self.capacity().is_none_or(|most| {
            text.len() <= most
                || (matches!(self, Self::Utf16(_)) && text.encode_utf16().nth(most).is_none())
        })
    }
}

impl fmt::Display for TextType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unbounded => f.write_str("String"),
            Self::Utf16(size) => write!(f, "QString<{size}>"),
            Self::Utf8(size) => write!(f, "QStringUtf8<{size}>"),
        }
    }
}
