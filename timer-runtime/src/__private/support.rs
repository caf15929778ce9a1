//! Logic that would otherwise be written out again for every declared type.

use core::fmt;
use core::str::FromStr;

use crate::codec::DecodeError;
use crate::components::{Component, ComponentVisitor};
use crate::path::Path;
use crate::prototype::Prototype;
use crate::save::{Save, Visit, VisitMut, bytes_of};
use crate::schema::TypeTable;
use crate::timer::Frame;
use crate::view::View;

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

/// Gives a derive's `default = …` its type: the prototype of `T`, or `T` itself if it has none.
///
/// A call takes these methods where their bound holds, and else those of [`WithoutPrototype`].
#[derive(Debug)]
pub struct DefaultOf<T>(pub [T; 0]);

impl<T: Prototype> DefaultOf<T> {
    pub fn typed(self, default: T::Prototype) -> T::Prototype {
        default
    }

    pub fn start(self, default: T::Prototype, frame: &Frame) -> T {
        T::materialize(&default, frame)
    }
}

pub trait WithoutPrototype<T>: Sized {
    fn typed(self, default: T) -> T {
        default
    }

    fn start(self, default: T, _: &Frame) -> T {
        default
    }
}

impl<T> WithoutPrototype<T> for DefaultOf<T> {}

/// A string's default, which the checker has found to fit.
pub fn text<T: FromStr + Default>(text: &str) -> T {
    text.parse().unwrap_or_default()
}

/// A built-in type's default, from the bytes that the checker made of its literal.
pub fn decoded<T: Save>(bytes: &[u8]) -> T {
    crate::save::decoded(bytes).expect("the checker encoded a valid value")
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

/// Visits the timers in a value with `#[qtn(as = Saved)]`.
#[inline]
pub fn walk_as<T: Clone + Into<Saved>, Saved: Save>(
    value: &T,
    path: &Path<'_>,
    visit: &mut impl Visit,
) {
    if Saved::__MAY_HOLD_TIMERS {
        value.clone().into().__walk(path, visit);
    }
}

/// The same, mutably. The conversion may lose something, so an unchanged value is left alone.
#[inline]
pub fn walk_as_mut<T: Clone + Into<Saved>, Saved: Save + TryInto<T>>(
    value: &mut T,
    path: &Path<'_>,
    visit: &mut impl VisitMut,
) {
    if Saved::__MAY_HOLD_TIMERS {
        let mut saved: Saved = value.clone().into();
        let before = bytes_of(&saved);
        saved.__walk_mut(path, visit);
        if bytes_of(&saved) != before
            && let Ok(changed) = saved.try_into()
        {
            *value = changed;
        }
    }
}

/// `Debug` for a derived prototype, whose fields need only `Save`.
pub fn debug_saved<T: Save>(value: &T, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{name}({})", View::new(&TypeTable::of::<T>(), &bytes_of(value)))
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
