//! The walk over the timers inside a value, which comes with `Save`.

mod path;

pub use path::{PathKey, PathStep, TimerPath};

use super::{Charges, LocalTimer, Stopwatch, TimedEffect};
use crate::save::Save;
use crate::timer::{FrameTimer, GameTimer};

/// A timer of any kind, as [`for_each_timer`] finds it.
///
/// ```
/// # use timer_runtime::gameplay::{Charges, TimerRef, for_each_timer};
/// for_each_timer(&Charges::default(), |timer, _| assert!(matches!(timer, TimerRef::Charges(_))));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is named after its type")]
pub enum TimerRef<'a> {
    FrameTimer(&'a FrameTimer),
    GameTimer(&'a GameTimer),
    LocalTimer(&'a LocalTimer),
    Charges(&'a Charges),
    TimedEffect(&'a TimedEffect),
    Stopwatch(&'a Stopwatch),
}

/// A timer of any kind, as [`for_each_timer_mut`] finds it.
///
/// ```
/// # use timer_runtime::gameplay::{Stopwatch, TimerMut, for_each_timer_mut};
/// let mut lap = Stopwatch::default();
/// for_each_timer_mut(&mut lap, |timer, _| assert!(matches!(timer, TimerMut::Stopwatch(_))));
/// ```
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is named after its type")]
pub enum TimerMut<'a> {
    FrameTimer(&'a mut FrameTimer),
    GameTimer(&'a mut GameTimer),
    LocalTimer(&'a mut LocalTimer),
    Charges(&'a mut Charges),
    TimedEffect(&'a mut TimedEffect),
    Stopwatch(&'a mut Stopwatch),
}

/// Visits every timer inside a value, however nested, in the order of the fields.
///
/// The walk is generated for each type, so it compiles to direct access to the timers. It
/// allocates nothing, except to convert a `#[qtn(as = T)]` value whose `T` may hold timers.
///
/// ```
/// use timer_runtime::gameplay::{TimerRef, for_each_timer};
/// use timer_runtime::{Frame, GameTimer};
///
/// let frame = Frame::new(60);
/// let buffs = vec![GameTimer::UNSET, GameTimer::from_seconds(&frame, 2)];
/// let mut running = Vec::new();
/// for_each_timer(&buffs, |timer, path| match timer {
///     TimerRef::GameTimer(timer) if timer.is_running(&frame) => running.push(path.to_string()),
///     _ => {}
/// });
/// assert_eq!(running, ["[1]"]);
/// ```
#[inline]
pub fn for_each_timer<T: Save>(value: &T, mut visit: impl FnMut(TimerRef<'_>, &TimerPath<'_>)) {
    value.__walk(&TimerPath::ROOT, &mut visit);
}

/// Like [`for_each_timer`], but the visitor can change the timers.
///
/// It skips sets and the keys of dictionaries, whose order a change could break. A
/// `#[qtn(as = T)]` value is written back only if a timer changed and the conversion succeeds.
///
/// ```
/// use timer_runtime::gameplay::{TimerMut, for_each_timer_mut};
/// use timer_runtime::{Frame, GameTimer};
///
/// let frame = Frame::new(60);
/// let mut cooldowns = [GameTimer::from_seconds(&frame, 2); 3];
/// for_each_timer_mut(&mut cooldowns, |timer, _| {
///     if let TimerMut::GameTimer(timer) = timer {
///         timer.make_ready();
///     }
/// });
/// assert!(!cooldowns[2].is_running(&frame));
/// ```
#[inline]
pub fn for_each_timer_mut<T: Save>(
    value: &mut T,
    mut visit: impl FnMut(TimerMut<'_>, &TimerPath<'_>),
) {
    value.__walk_mut(&TimerPath::ROOT, &mut visit);
}

/// A short name for the closure of the shared walk.
pub trait Visit: FnMut(TimerRef<'_>, &TimerPath<'_>) {}
impl<F: FnMut(TimerRef<'_>, &TimerPath<'_>)> Visit for F {}

/// A short name for the closure of the mutable walk.
pub trait VisitMut: FnMut(TimerMut<'_>, &TimerPath<'_>) {}
impl<F: FnMut(TimerMut<'_>, &TimerPath<'_>)> VisitMut for F {}

/// Walks a value with `#[qtn(as = Saved)]`.
#[inline]
pub fn walk_as<T: Clone + Into<Saved>, Saved: Save>(
    value: &T,
    path: &TimerPath<'_>,
    visit: &mut impl Visit,
) {
    if Saved::__MAY_HOLD_TIMERS {
        value.clone().into().__walk(path, visit);
    }
}

/// Walks a value with `#[qtn(as = Saved)]` mutably.
#[inline]
pub fn walk_as_mut<T: Clone + Into<Saved>, Saved: Save + TryInto<T>>(
    value: &mut T,
    path: &TimerPath<'_>,
    visit: &mut impl VisitMut,
) {
    if Saved::__MAY_HOLD_TIMERS {
        let mut saved: Saved = value.clone().into();
        if walk_and_compare(&mut saved, path, visit)
            && let Ok(changed) = saved.try_into()
        {
            *value = changed;
        }
    }
}

/// Says whether the visitor changed a timer. The visitor is `dyn` because a recursive type would
/// otherwise wrap it without end.
fn walk_and_compare<T: Save>(
    value: &mut T,
    path: &TimerPath<'_>,
    visit: &mut dyn VisitMut,
) -> bool {
    fn differs<T: Copy + Eq>(timer: &mut T, change: impl FnOnce(&mut T)) -> bool {
        let before = *timer;
        change(timer);
        before != *timer
    }
    let mut has_changed = false;
    value.__walk_mut(path, &mut |timer: TimerMut<'_>, path: &TimerPath<'_>| {
        use TimerMut as M;
        has_changed |= match timer {
            M::FrameTimer(timer) => differs(timer, |timer| visit(M::FrameTimer(timer), path)),
            M::GameTimer(timer) => differs(timer, |timer| visit(M::GameTimer(timer), path)),
            M::LocalTimer(timer) => differs(timer, |timer| visit(M::LocalTimer(timer), path)),
            M::Charges(timer) => differs(timer, |timer| visit(M::Charges(timer), path)),
            M::TimedEffect(timer) => differs(timer, |timer| visit(M::TimedEffect(timer), path)),
            M::Stopwatch(timer) => differs(timer, |timer| visit(M::Stopwatch(timer), path)),
        };
    });
    has_changed
}

/// Walks the items of a list, array or set.
#[inline]
pub(crate) fn walk_items<'a, T: Save>(
    items: impl IntoIterator<Item = &'a T>,
    path: &TimerPath<'_>,
    visit: &mut impl Visit,
) {
    if T::__MAY_HOLD_TIMERS {
        for (index, item) in items.into_iter().enumerate() {
            item.__walk(&path.join_item(PathStep::Index(index), item), visit);
        }
    }
}

/// Walks the items of a list or array mutably.
#[inline]
pub(crate) fn walk_items_mut<'a, T: Save>(
    items: impl IntoIterator<Item = &'a mut T>,
    path: &TimerPath<'_>,
    visit: &mut impl VisitMut,
) {
    if T::__MAY_HOLD_TIMERS {
        for (index, item) in items.into_iter().enumerate() {
            item.__walk_mut(&path.join(PathStep::Index(index)), visit);
        }
    }
}
