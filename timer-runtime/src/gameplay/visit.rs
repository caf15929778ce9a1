//! The timer visitor: every timer inside a value that is `Save`.

use core::any::Any;

use super::{Charges, LocalTimer, Pool, Stopwatch, TimedEffect};
use crate::path::Path;
use crate::save::{Save, Visit, VisitMut};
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
    Pool(&'a Pool),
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
    Pool(&'a mut Pool),
}

/// Visits every timer inside a value, however nested, in the order of the fields.
///
/// The code is generated for each type, so it compiles to direct access to the timers. It
/// allocates nothing, except to convert a `#[qtn(as = T)]` value whose `T` may hold timers.
///
/// It also enters sets and the keys of dictionaries.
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
pub fn for_each_timer<T: Save>(value: &T, visit: impl FnMut(TimerRef<'_>, &Path<'_>)) {
    value.__walk(&Path::ROOT, &mut Visitor(visit));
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
pub fn for_each_timer_mut<T: Save>(value: &mut T, visit: impl FnMut(TimerMut<'_>, &Path<'_>)) {
    value.__walk_mut(&Path::ROOT, &mut Visitor(visit));
}

/// Gives a closure each timer as its variant. The compiler folds the checks of its type away.
pub(super) struct Visitor<F>(pub(super) F);

macro_rules! visitors {
    ($($kind:ident),+) => {
        impl<F: FnMut(TimerRef<'_>, &Path<'_>)> Visit for Visitor<F> {
            #[inline(always)]
            fn timer<T: Any>(&mut self, timer: &T, path: &Path<'_>) {
                $(if let Some(timer) = (timer as &dyn Any).downcast_ref() {
                    self.0(TimerRef::$kind(timer), path);
                })else+
            }
        }

        impl<F: FnMut(TimerMut<'_>, &Path<'_>)> VisitMut for Visitor<F> {
            #[inline(always)]
            fn timer<T: Any>(&mut self, timer: &mut T, path: &Path<'_>) {
                $(if let Some(timer) = (timer as &mut dyn Any).downcast_mut() {
                    self.0(TimerMut::$kind(timer), path);
                })else+
            }
        }
    };
}
visitors!(FrameTimer, GameTimer, LocalTimer, Charges, TimedEffect, Stopwatch, Pool);
