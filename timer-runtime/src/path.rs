//! Where something is inside a value.

use core::any::Any;
use core::fmt::{self, Display};

use crate::codec::{Checksum, Sink};
use crate::schema::write_escaped;

/// The steps from a value to one of its parts. It prints as `buffs[2].timer`.
///
/// It lives on the stack, and a visitor that ignores it pays nothing for it.
///
/// ```
/// use timer_runtime::GameTimer;
/// use timer_runtime::gameplay::for_each_timer;
/// use timer_runtime::path::PathStep;
///
/// let state = (7, vec![GameTimer::UNSET]);
/// for_each_timer(&state, |_, path| {
///     assert_eq!(path.to_string(), "1[0]");
///     assert!(matches!(path.last(), Some(PathStep::Index(0))));
/// });
/// ```
#[derive(Clone, Copy)]
pub struct Path<'a>(
    Option<(&'a Path<'a>, PathStep<'a>)>,
    /// The item or dictionary value that the last step leads to, where it is only read.
    Option<&'a dyn Erased>,
);

/// One step of a [`Path`]. An `Option` or a `Box` adds none.
///
/// ```
/// use timer_runtime::GameTimer;
/// use timer_runtime::gameplay::for_each_timer;
/// use timer_runtime::path::PathStep;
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
    /// A field or variant whose name was read from a file.
    Name(&'a str),
    /// A position in a list, array or set.
    Index(usize),
    /// An entry of a dictionary. A timer inside the key itself is under a further field `"key"`.
    Key(PathKey<'a>),
}

/// The key of a dictionary entry in a [`Path`].
///
/// ```
/// use std::collections::BTreeMap;
/// use timer_runtime::GameTimer;
/// use timer_runtime::gameplay::for_each_timer;
/// use timer_runtime::path::PathStep;
///
/// for_each_timer(&BTreeMap::from([(4_u8, GameTimer::UNSET)]), |_, path| {
///     let Some(PathStep::Key(key)) = path.last() else { unreachable!() };
///     assert_eq!((key.get::<u8>(), key.get::<u32>()), (Some(&4), None));
/// });
/// ```
#[derive(Clone, Copy)]
pub struct PathKey<'a>(Key<'a>);

#[derive(Clone, Copy)]
enum Key<'a> {
    Typed(&'a dyn Erased),
    Shown(&'a dyn Display),
}

/// What a path needs of a key or an item, whatever its type.
pub(crate) trait Erased: Any {
    fn checksum(&self) -> u64;
    fn print(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

impl<'a> PathKey<'a> {
    #[inline]
    pub(crate) fn new(key: &'a dyn Erased) -> Self {
        Self(Key::Typed(key))
    }

    /// A key that has no Rust type, and can only be printed.
    ///
    /// ```
    /// # use timer_runtime::path::{Path, PathKey, PathStep};
    /// let slot = PathStep::Key(PathKey::shown(&"left hand"));
    /// assert_eq!(Path::ROOT.field("gear").join(slot).to_string(), "gear[left hand]");
    /// ```
    #[inline]
    pub fn shown(key: &'a dyn Display) -> Self {
        Self(Key::Shown(key))
    }

    /// The key, if it is a `K`.
    ///
    /// ```
    /// # use timer_runtime::{GameTimer, gameplay::for_each_timer, path::PathStep};
    /// let cooldowns = std::collections::BTreeMap::from([(42_u32, GameTimer::UNSET)]);
    /// let mut spells = Vec::<u32>::new();
    /// for_each_timer(&cooldowns, |_, path| {
    ///     let Some(PathStep::Key(key)) = path.last() else { return };
    ///     spells.extend(key.get::<u32>());
    /// });
    /// assert_eq!(spells, [42]);
    /// ```
    pub fn get<K: 'static>(self) -> Option<&'a K> {
        let Key::Typed(key) = self.0 else { return None };
        (key as &dyn Any).downcast_ref()
    }
}

impl<'a> Path<'a> {
    /// The value itself.
    pub const ROOT: Self = Self(None, None);

    /// The innermost step, or `None` if this is the root.
    ///
    /// ```
    /// # use timer_runtime::{GameTimer, gameplay::for_each_timer, path::PathStep};
    /// let mut slots = Vec::new();
    /// for_each_timer(&[None, Some(GameTimer::UNSET)], |_, path| {
    ///     let Some(PathStep::Index(slot)) = path.last() else { return };
    ///     slots.push(slot);
    /// });
    /// assert_eq!(slots, [1]);
    /// ```
    #[inline]
    pub fn last(&self) -> Option<PathStep<'a>> {
        self.0.map(|(_, step)| step)
    }

    /// The path without its last step.
    ///
    /// ```
    /// # use timer_runtime::{GameTimer, gameplay::for_each_timer};
    /// let buffs = vec![(7, GameTimer::UNSET)];
    /// let mut owners = Vec::new();
    /// for_each_timer(&buffs, |_, path| owners.push(path.parent().unwrap().to_string()));
    /// assert_eq!(owners, ["[0]"]);
    /// ```
    #[inline]
    pub fn parent(&self) -> Option<&'a Self> {
        self.0.map(|(parent, _)| parent)
    }

    /// The steps from the outermost to the innermost.
    ///
    /// ```
    /// # use timer_runtime::path::{Path, PathStep};
    /// let ability = Path::ROOT.field("dash");
    /// let cooldown = ability.field("cooldown");
    /// assert!(matches!(cooldown.steps().next(), Some(PathStep::Field("dash"))));
    /// ```
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = PathStep<'a>> {
        let inside_out = || core::iter::successors(self.0, |(parent, _)| parent.0);
        let depths = (0..inside_out().count()).rev();
        depths.filter_map(move |depth| inside_out().nth(depth)).map(|(_, step)| step)
    }

    /// This path and one more step.
    ///
    /// ```
    /// # use timer_runtime::path::{Path, PathStep};
    /// let buffs = Path::ROOT.field("buffs");
    /// assert_eq!(buffs.join(PathStep::Index(2)).to_string(), "buffs[2]");
    /// ```
    #[inline(always)]
    pub fn join(&'a self, step: PathStep<'a>) -> Self {
        Self(Some((self, step)), None)
    }

    #[inline(always)]
    pub(crate) fn join_item(&'a self, step: PathStep<'a>, item: &'a dyn Erased) -> Self {
        Self(Some((self, step)), Some(item))
    }

    pub(crate) fn item_checksum(&self) -> u64 {
        match *self {
            Self(Some((_, PathStep::Key(PathKey(Key::Typed(key))))), Some(item)) => {
                let mut sum = Checksum::default();
                sum.word(key.checksum());
                sum.word(item.checksum());
                sum.finish()
            }
            Self(_, Some(item)) => item.checksum(),
            Self(last, None) => last.map_or(0, |(parent, _)| parent.item_checksum()),
        }
    }

    /// The path of one of its fields.
    ///
    /// ```
    /// # use timer_runtime::path::Path;
    /// assert_eq!(Path::ROOT.field("dash").field("cooldown").to_string(), "dash.cooldown");
    /// ```
    #[inline(always)]
    pub fn field(&'a self, name: &'static str) -> Self {
        self.join(PathStep::Field(name))
    }

    /// The path of one of its variants.
    ///
    /// ```
    /// # use timer_runtime::path::Path;
    /// let state = Path::ROOT.field("state");
    /// assert_eq!(state.variant("Stunned").field("timer").to_string(), "state.Stunned.timer");
    /// ```
    #[inline(always)]
    pub fn variant(&'a self, name: &'static str) -> Self {
        self.join(PathStep::Variant(name))
    }
}

impl Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((parent, step)) = self.0 else { return Ok(()) };
        let is_name = !matches!(step, PathStep::Index(_) | PathStep::Key(_));
        write!(f, "{parent}{}{step}", if is_name && parent.0.is_some() { "." } else { "" })
    }
}

impl Display for PathStep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Field(name) | Self::Variant(name) => f.write_str(name),
            Self::Name(name) => write_escaped(name, f),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Key(key) => write!(f, "[{key}]"),
        }
    }
}

impl Display for PathKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Key::Shown(key) => key.fmt(f),
            Key::Typed(key) => key.print(f),
        }
    }
}

debug_as_display!(Path<'_>);
debug_as_display!(PathKey<'_>);
