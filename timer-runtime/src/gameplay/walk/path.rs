//! Where a timer is inside a value.

use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use crate::__private::bytes_of;
use crate::codec::Decoder;
use crate::save::value::Value;
use crate::save::{Save, checksum};
use crate::schema::Schema;

/// Where a timer is inside the value that is being walked. It prints as `buffs[2].timer`.
///
/// It lives on the stack, and a visitor that ignores it pays nothing for it.
///
/// ```
/// use timer_runtime::GameTimer;
/// use timer_runtime::gameplay::{PathStep, for_each_timer};
///
/// let state = (7, vec![GameTimer::UNSET]);
/// for_each_timer(&state, |_, path| {
///     assert_eq!(path.to_string(), "1[0]");
///     assert!(matches!(path.last(), Some(PathStep::Index(0))));
/// });
/// ```
#[derive(Clone, Copy)]
pub struct TimerPath<'a>(
    Option<(&'a TimerPath<'a>, PathStep<'a>)>,
    /// The item or dictionary value that the last step leads to, in the shared walk.
    Option<&'a dyn Erased>,
);

/// One step of a [`TimerPath`]. An `Option` or a `Box` adds none.
///
/// ```
/// use timer_runtime::GameTimer;
/// use timer_runtime::gameplay::{PathStep, for_each_timer};
///
/// for_each_timer(&(Some(GameTimer::UNSET),), |_, path| {
///     assert!(matches!(path.steps().collect::<Vec<_>>()[..], [PathStep::Field("0")]));
/// });
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PathStep<'a> {
    /// A field, by its name in Rust. A tuple's fields are `"0"`, `"1"` and so on.
    Field(&'static str),
    /// A variant of an enum or a member of a union. Its only unnamed field adds no step.
    Variant(&'static str),
    /// A position in a list, array or set.
    Index(usize),
    /// An entry of a dictionary. A timer inside the key itself is under a further field `"key"`.
    Key(PathKey<'a>),
}

/// The key of a dictionary entry in a [`TimerPath`].
///
/// ```
/// use std::collections::BTreeMap;
/// use timer_runtime::GameTimer;
/// use timer_runtime::gameplay::{PathStep, for_each_timer};
///
/// for_each_timer(&BTreeMap::from([(4_u8, GameTimer::UNSET)]), |_, path| {
///     let Some(PathStep::Key(key)) = path.last() else { unreachable!() };
///     assert_eq!((key.get::<u8>(), key.get::<u32>()), (Some(&4), None));
/// });
/// ```
#[derive(Clone, Copy)]
pub struct PathKey<'a>(&'a dyn Erased);

/// A key's bytes, and the function that reads them.
type Detached = (Vec<u8>, fn(&[u8]) -> Value);

/// What a path needs of a key or an item, whatever its type.
trait Erased: Any {
    fn checksum(&self) -> u64;
    fn detach(&self) -> Detached;
}

impl<T: Save> Erased for T {
    fn checksum(&self) -> u64 {
        checksum(self)
    }

    fn detach(&self) -> Detached {
        let read = |bytes: &[u8]| {
            let (schema, input) = (Schema::of::<T>(), &mut Decoder::without_depth_limit(bytes));
            Value::read(&schema, schema.root(), input).expect("the key wrote these bytes")
        };
        (bytes_of(self), read)
    }
}

impl<'a> PathKey<'a> {
    #[inline]
    pub(crate) fn new(key: &'a impl Save) -> Self {
        Self(key)
    }

    /// The key, if it is a `K`.
    pub fn get<K: 'static>(self) -> Option<&'a K> {
        (self.0 as &dyn Any).downcast_ref()
    }

    /// The key as a dynamic value. This allocates.
    pub fn to_value(self) -> Value {
        let (bytes, read) = self.detach();
        read(&bytes)
    }

    /// The key's bytes and their reader, for an event that outlives the walk.
    #[doc(hidden)]
    pub fn detach(self) -> Detached {
        self.0.detach()
    }
}

impl<'a> TimerPath<'a> {
    pub(super) const ROOT: Self = Self(None, None);

    /// The innermost step, or `None` if the walked value is itself the timer.
    #[inline]
    pub fn last(&self) -> Option<PathStep<'a>> {
        self.0.map(|(_, step)| step)
    }

    /// The path without its last step.
    #[inline]
    pub fn parent(&self) -> Option<&'a Self> {
        self.0.map(|(parent, _)| parent)
    }

    /// The steps from the outermost to the innermost.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = PathStep<'a>> {
        let inside_out = || core::iter::successors(self.0, |(parent, _)| parent.0);
        let depths = (0..inside_out().count()).rev();
        depths.filter_map(move |depth| inside_out().nth(depth)).map(|(_, step)| step)
    }

    #[inline(always)]
    pub(crate) fn join(&'a self, step: PathStep<'a>) -> Self {
        Self(Some((self, step)), None)
    }

    #[inline(always)]
    pub(crate) fn join_item(&'a self, step: PathStep<'a>, item: &'a impl Save) -> Self {
        Self(Some((self, step)), Some(item))
    }

    /// A checksum of the innermost item or dictionary entry that holds the timer, which tells equal
    /// timers apart after a list has shifted. It is 0 if there is none, and in the mutable walk.
    #[doc(hidden)]
    pub fn item_checksum(&self) -> u64 {
        match *self {
            Self(Some((_, PathStep::Key(key))), Some(item)) => {
                checksum(&(key.0.checksum(), item.checksum()))
            }
            Self(_, Some(item)) => item.checksum(),
            Self(last, None) => last.map_or(0, |(parent, _)| parent.item_checksum()),
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn field(&'a self, name: &'static str) -> Self {
        self.join(PathStep::Field(name))
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn variant(&'a self, name: &'static str) -> Self {
        self.join(PathStep::Variant(name))
    }
}

impl fmt::Display for TimerPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((parent, step)) = self.0 else { return Ok(()) };
        let dot = if parent.0.is_some() { "." } else { "" };
        match step {
            PathStep::Field(name) | PathStep::Variant(name) => write!(f, "{parent}{dot}{name}"),
            PathStep::Index(index) => write!(f, "{parent}[{index}]"),
            PathStep::Key(key) => write!(f, "{parent}[{key:?}]"),
        }
    }
}

debug_as_display!(TimerPath<'_>);

impl fmt::Debug for PathKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_value(), f)
    }
}
