//! Logic that would otherwise be written out again for every declared type.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use crate::codec::{DecodeError, Decoder, Encoder};
use crate::components::{Component, ComponentVisitor};
use crate::prototype::Prototype;
use crate::save::Save;
use crate::save::value::Value;

/// The error for a variant index that the enum does not have.
#[cold]
pub fn unknown_variant() -> DecodeError {
    DecodeError::invalid("variant")
}

/// Hands over one field of `Components`, if it is there.
#[inline]
pub fn visit_component<C: Component>(component: Option<C>, visitor: &mut impl ComponentVisitor) {
    if let Some(component) = component {
        visitor.component(component);
    }
}

/// The same for `Globals`.
#[inline]
pub fn visit_globals<G: Component>(globals: Option<G>, visitor: &mut impl ComponentVisitor) {
    if let Some(globals) = globals {
        visitor.globals(globals);
    }
}

/// `T::Prototype`, or a type that the compiler keeps silent about if `CHECK` failed to compile.
///
/// A struct with a field of type `T::Prototype` is ill-formed if `T` has no prototype, and then
/// each of its thirty uses is an error. A `CHECK` that names the missing impl makes it one.
pub trait Checked<const CHECK: bool> {
    type Prototype;
}

impl<T: Prototype, const CHECK: bool> Checked<CHECK> for T {
    type Prototype = T::Prototype;
}

/// A string's default, which the checker has found to fit.
pub fn text<T: FromStr + Default>(text: &str) -> T {
    text.parse().unwrap_or_default()
}

/// A built-in type's default, from the bytes that the checker made of its literal.
pub fn decoded<T: Save>(bytes: &[u8]) -> T {
    T::decode(&mut Decoder::new(bytes)).expect("the checker encoded a valid value")
}

/// What a value with `#[qtn(as = Saved)]` is saved as.
#[inline]
pub fn to_saved<T: Clone + Into<Saved>, Saved>(value: &T) -> Saved {
    value.clone().into()
}

/// A value with `#[qtn(as = Saved)]`, from what was saved.
#[inline]
pub fn from_saved<T, Saved: TryInto<T>>(saved: Saved) -> Result<T, DecodeError> {
    saved.try_into().map_err(|_| DecodeError::invalid("value, which its type refuses"))
}

/// A derived prototype's bytes. Comparing these needs no trait of its fields but `Save`.
pub fn bytes_of<T: Save>(value: &T) -> Vec<u8> {
    let mut out = Encoder::without_depth_limit();
    value.encode(&mut out);
    out.into_bytes()
}

/// `Debug` for a derived prototype, which also needs only `Save`.
pub fn debug_saved<T: Save>(value: &T, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{name}({})", Value::of(value))
}

/// `Debug` for flags: `Status(Burning | Slowed)`, with bits that have no name in hexadecimal.
pub fn debug_flags(
    name: &str,
    flags: &[(&str, u64)],
    bits: u64,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    write!(f, "{name}(")?;
    let (mut rest, mut separator) = (bits, "");
    for (flag, mask) in flags {
        if mask & bits == *mask && mask & rest != 0 {
            write!(f, "{separator}{flag}")?;
            (rest, separator) = (rest & !mask, " | ");
        }
    }
    if rest != 0 {
        write!(f, "{separator}{rest:#x}")?;
    }
    f.write_str(")")
}
