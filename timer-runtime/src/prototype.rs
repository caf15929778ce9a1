//! The `Prototype` trait, which turns data-file values into live components.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use crate::number::{FP, Scale};
use crate::save::Save;
use crate::timer::{DeadlineTimer, Frame, Span, TimerKind, TimerPrototype};

/// A type that data files can describe.
///
/// Its prototype says how it starts and holds no frame numbers: every timer in it is a
/// [`TimerPrototype`]. Types declared in `.qtn` have this trait, and your own get it from
/// `#[derive(Prototype)]`.
///
/// ```
/// # use timer_runtime::{Frame, GameTimer, Prototype, Span};
/// let mut frame = Frame::new(60);
/// frame.advance_by(1000);
/// let waves = Vec::<GameTimer>::materialize(&vec![Span::seconds(2).into()], &frame);
/// assert_eq!(waves[0].remaining(&frame), Span::ticks(120));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no prototype, so data files cannot describe it",
    label = "this type does not implement `Prototype`",
    note = "add `#[derive(Save, Prototype)]` to it, or mark the field `[ExcludeFromPrototype]`"
)]
pub trait Prototype: Sized {
    /// What a data file is read into.
    type Prototype: Save + Clone;

    /// The prototype with each declared default, and zero elsewhere.
    fn default_prototype() -> Self::Prototype;

    /// Turns the prototype's spans into timers at this frame's time and rate.
    fn materialize(prototype: &Self::Prototype, frame: &Frame) -> Self;
}

own_prototype!(bool, u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize, f32, f64);
own_prototype!((), String, Duration, FP, Scale, Span, TimerPrototype);
own_prototype!([K: Save + Clone + Ord] BTreeSet<K>);

prototypes! {
    [K: TimerKind] DeadlineTimer<K> => TimerPrototype, starts TimerPrototype::UNSET,
    |timer, frame| Self::from_prototype(*timer, frame);

    [T: Prototype] Option<T> => Option<T::Prototype>, starts None,
    |item, frame| item.as_ref().map(|item| T::materialize(item, frame));

    [T: Prototype] Box<T> => Box<T::Prototype>, starts Box::new(T::default_prototype()),
    |item, frame| Box::new(T::materialize(item, frame));

    [T: Prototype] Vec<T> => Vec<T::Prototype>, starts Vec::new(),
    |items, frame| items.iter().map(|item| T::materialize(item, frame)).collect();

    [T: Prototype] VecDeque<T> => Vec<T::Prototype>, starts Vec::new(),
    |items, frame| Vec::materialize(items, frame).into();

    [T: Prototype, const N: usize] [T; N] => [T::Prototype; N],
    starts core::array::from_fn(|_| T::default_prototype()),
    |items, frame| core::array::from_fn(|at| T::materialize(&items[at], frame));

    [K: Save + Clone + Ord, V: Prototype] BTreeMap<K, V> => BTreeMap<K, V::Prototype>,
    starts BTreeMap::new(),
    |map, frame| map.iter().map(|(key, value)| (key.clone(), V::materialize(value, frame))).collect();
}

macro_rules! tuple {
    ($($item:ident $place:tt)*) => {
        prototypes! {
            [$($item: Prototype),*] ($($item,)*) => ($($item::Prototype,)*),
            starts ($($item::default_prototype(),)*),
            |items, frame| ($($item::materialize(&items.$place, frame),)*);
        }
    };
}
for_each_tuple!(tuple);
