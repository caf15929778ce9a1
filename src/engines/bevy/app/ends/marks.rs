//! Which timers of one component are owed an event. It needs nothing of Bevy.
//!
//! A timer shows its end for a whole frame, and has no identity but its value and its place, both
//! of which observers may change. So each look at a component gives a mark to every timer that has
//! something to show, and pairs these with the marks of the last look.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use smallvec::SmallVec;
use timer_runtime::path::{Path, PathStep};

use crate::engines::field_id::name_hash;
use crate::gameplay::{self, TimedEffect, TimerRef};
use crate::{DeadlineTimer, FP, Frame, Save, TimerKind, TimerState, save};

/// Which event.
#[derive(Save, Clone, Copy, Debug, PartialEq, Eq)]
#[qtn(crate = crate)]
pub(crate) enum Kind {
    Ended,
    Charge,
    Pulses,
    Expiry,
    Filled,
    Emptied,
}

impl Kind {
    pub(super) const COUNT: usize = 6;

    /// Whether the value shows it for a whole frame, from whenever in that frame it happens.
    fn may_come_at_any_look(self) -> bool {
        matches!(self, Self::Ended | Self::Filled | Self::Emptied)
    }
}

/// How often something happened and, for pulses, their weight.
#[derive(Save, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[qtn(crate = crate)]
pub(crate) struct Amount {
    pub(super) count: u64,
    pub(super) weight: FP,
}

impl Amount {
    pub(crate) const ONCE: Self = Self::times(1);
    pub(super) const NONE: Self = Self::times(0);

    const fn times(count: u64) -> Self {
        Self { count, weight: FP::ZERO }
    }

    fn untaken(effect: &TimedEffect, frame: &Frame) -> Self {
        let pulses = { *effect }.take_pulses(frame);
        Self { count: pulses.count, weight: pulses.weight }
    }
}

/// The circumstances of a look.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub(super) frame: &'a Frame,
    /// Whether nothing has looked since the frame last moved.
    pub(super) is_first: bool,
    /// By [`Kind`].
    pub(super) observed: [bool; Kind::COUNT],
}

impl Look<'_> {
    #[inline]
    fn wants(&self, kind: Kind) -> bool {
        self.observed[kind as usize]
    }

    /// False if `component` is owed nothing on this frame or on `next`. It runs for every entity,
    /// and takes one comparison for a timer that is running.
    #[inline(always)]
    pub(super) fn may_find<T: Save>(&self, component: &T, next: &Frame) -> bool {
        let (now, mut found) = (self.frame, false);
        gameplay::for_each_timer(
            component,
            #[inline(always)]
            |timer, _| {
                found |= match timer {
                    TimerRef::FrameTimer(timer) => {
                        rarely(!timer.is_running(next))
                            && timer.has_stopped_this_frame(now)
                                | timer.has_stopped_this_frame(next)
                    }
                    TimerRef::GameTimer(timer) => {
                        rarely(!timer.is_running(next))
                            && timer.has_stopped_this_tick(now) | timer.has_stopped_this_tick(next)
                    }
                    TimerRef::LocalTimer(timer) => {
                        rarely(!timer.is_running(next))
                            && timer.has_stopped_this_tick(now) | timer.has_stopped_this_tick(next)
                    }
                    TimerRef::Charges(charges) if self.wants(Kind::Charge) => {
                        charges.regained_this_tick(next) > 0
                            || self.is_first && charges.regained_this_tick(now) > 0
                    }
                    TimerRef::TimedEffect(effect) => {
                        let has_expired = || {
                            effect.has_expired_this_tick(next)
                                || self.is_first && effect.has_expired_this_tick(now)
                        };
                        self.wants(Kind::Pulses) && Amount::untaken(effect, next).count > 0
                            || self.wants(Kind::Expiry) && has_expired()
                    }
                    TimerRef::Pool(pool) => [now, next].into_iter().any(|frame| {
                        self.wants(Kind::Filled) && pool.has_filled_this_tick(frame)
                            || self.wants(Kind::Emptied) && pool.has_emptied_this_tick(frame)
                    }),
                    _ => false,
                }
            },
        );
        found
    }
}

/// A timer that has ended, a charge that is there, pulses not yet taken, an effect that is over, or
/// a pool at a limit.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// Equal for timers that might be the same one: a hash of its kind, its value, and the names
    /// on its path.
    identity: u64,
    /// A checksum of the list item or dictionary entry around it.
    item: u64,
    /// How many timers come before it in the component.
    pub(super) ordinal: u32,
    pub(super) kind: Kind,
    /// Whether it is a timer that stopped, or a pool that reached a limit, on this frame.
    is_recent: bool,
    /// Whether it was owed an event when the present round of events began.
    pub(super) is_due: bool,
    /// What the value shows.
    shown: Amount,
    /// The part of that which has had no event.
    pub(super) owed: Amount,
}

impl Mark {
    /// Takes over from the same timer's mark of the last look.
    fn follow(&mut self, old: &Self, is_first: bool) {
        self.owed = match self.kind {
            _ if old.is_recent && !is_first => old.owed,
            // Fewer than before means that they were taken, and these are new.
            Kind::Pulses if self.shown.count < old.shown.count => self.shown,
            Kind::Pulses => Amount {
                count: (self.shown.count - old.shown.count).saturating_add(old.owed.count),
                weight: self.shown.weight - old.shown.weight + old.owed.weight,
            },
            _ => Amount::times((self.owed.count + old.owed.count).min(self.shown.count)),
        };
        self.is_due = old.is_due && self.owed.count > 0;
    }
}

/// The marks of one component.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) list: SmallVec<[Mark; 1]>,
    /// How many timers the component has, marked or not.
    timers: u32,
}

impl Marks {
    /// Whether the next look needs them: without them it would lose an event, or repeat one.
    #[inline]
    pub(super) fn are_needed(&self) -> bool {
        let is_needed = |mark: &Mark| mark.is_recent || mark.kind == Kind::Pulses;
        self.list.iter().any(|mark| mark.owed.count > 0 || is_needed(mark))
    }

    /// What a look finds if there was none before.
    #[inline]
    pub(super) fn of<T: Save>(component: &T, look: Look<'_>) -> Self {
        let (frame, mut marks) = (look.frame, Self::default());
        gameplay::for_each_timer(component, |timer, path| {
            let ordinal = marks.timers;
            marks.timers += 1;
            let mut add = |kind: Kind, value: u64, shown: Amount, owed: Amount| {
                let identity = (value ^ names_hash(path)).wrapping_add(kind as u64);
                let (item, is_recent) =
                    (path.item_checksum(), kind.may_come_at_any_look() && owed.count > 0);
                let is_due = false;
                marks.list.push(Mark {
                    identity,
                    item,
                    ordinal,
                    kind,
                    is_recent,
                    is_due,
                    shown,
                    owed,
                });
            };
            let once_if = |has_happened: bool| Amount::times(has_happened.into());
            let has_ended = |state| look.wants(Kind::Ended) && state == TimerState::Ended;
            let (value, has_stopped) = match timer {
                TimerRef::FrameTimer(timer) if has_ended(timer.state(frame)) => {
                    (save::checksum(&resumed(*timer, frame)), timer.has_stopped_this_frame(frame))
                }
                TimerRef::GameTimer(timer) if has_ended(timer.state(frame)) => {
                    (save::checksum(&resumed(*timer, frame)), timer.has_stopped_this_tick(frame))
                }
                // Its duration stands for it, since a change of speed alters the rest.
                TimerRef::LocalTimer(timer) if has_ended(timer.state(frame)) => {
                    (save::checksum(&timer.span()), timer.has_stopped_this_tick(frame))
                }
                TimerRef::Charges(charges) if look.wants(Kind::Charge) => {
                    let new = if look.is_first { charges.regained_this_tick(frame) } else { 0 };
                    let shown = Amount::times(charges.available(frame).into());
                    return add(Kind::Charge, 0, shown, Amount::times(new.into()));
                }
                TimerRef::TimedEffect(effect) => {
                    let pulses = Amount::untaken(effect, frame);
                    if look.wants(Kind::Pulses) && pulses.count > 0 {
                        add(Kind::Pulses, 0, pulses, pulses);
                    }
                    if look.wants(Kind::Expiry) && !effect.is_active(frame) {
                        let is_new = look.is_first && effect.has_expired_this_tick(frame);
                        add(Kind::Expiry, 0, Amount::ONCE, once_if(is_new));
                    }
                    return;
                }
                TimerRef::Pool(pool) => {
                    if look.wants(Kind::Filled) && pool.is_full(frame) {
                        add(
                            Kind::Filled,
                            0,
                            Amount::ONCE,
                            once_if(pool.has_filled_this_tick(frame)),
                        );
                    }
                    if look.wants(Kind::Emptied) && pool.is_empty(frame) {
                        add(
                            Kind::Emptied,
                            0,
                            Amount::ONCE,
                            once_if(pool.has_emptied_this_tick(frame)),
                        );
                    }
                    return;
                }
                _ => return,
            };
            add(Kind::Ended, value, Amount::ONCE, once_if(has_stopped));
        });
        marks
    }

    /// Looks again.
    #[inline]
    pub(super) fn update<T: Save>(&mut self, component: &T, look: Look<'_>) {
        let mut new = Self::of(component, look);
        let is_same = |(new, old): (&Mark, &Mark)| {
            (new.identity, new.item, new.ordinal) == (old.identity, old.item, old.ordinal)
        };
        if (new.timers, new.list.len()) == (self.timers, self.list.len())
            && new.list.iter().zip(&self.list).all(is_same)
        {
            let pairs = new.list.iter_mut().zip(&self.list);
            pairs.for_each(|(new, old)| new.follow(old, look.is_first));
        } else if !new.list.is_empty() {
            new.pair_with(self, look.is_first);
        }
        *self = new;
    }

    /// Pairs marks by the best evidence first: the same item in the same place, the same item
    /// elsewhere, the same place, and then the same timer alone.
    fn pair_with(&mut self, old: &Self, is_first: bool) {
        // After a removal, another timer may stand in a timer's place.
        let places_hold = self.timers >= old.timers;
        let mut unpaired_new: Vec<&mut Mark> = self.list.iter_mut().collect();
        let mut unpaired_old: Vec<&Mark> = old.list.iter().collect();
        for (by_item, by_place) in [(true, true), (true, false), (false, true), (false, false)] {
            if by_place && !places_hold {
                continue;
            }
            let key = |mark: &Mark| {
                (mark.identity, by_item.then_some(mark.item), by_place.then_some(mark.ordinal))
            };
            let mut groups = BTreeMap::<_, Vec<&Mark>>::new();
            unpaired_old.iter().for_each(|mark| groups.entry(key(mark)).or_default().push(mark));
            // From the back: events go out in order, so of two equal items it is the earlier one
            // that an observer has heard of and removed.
            for at in (0..unpaired_new.len()).rev() {
                if let Some(old) = groups.get_mut(&key(unpaired_new[at])).and_then(Vec::pop) {
                    unpaired_new.swap_remove(at).follow(old, is_first);
                }
            }
            unpaired_new.sort_by_key(|mark| mark.ordinal);
            unpaired_old = groups.into_values().flatten().collect();
            unpaired_old.sort_by_key(|mark| mark.ordinal);
        }
    }
}

/// Pausing an ended timer changes its value, but must not make it look like another timer.
fn resumed<K: TimerKind>(mut timer: DeadlineTimer<K>, frame: &Frame) -> DeadlineTimer<K> {
    timer.resume(frame);
    timer
}

/// Keeps the code for a timer that is not running out of the loop's straight path.
#[inline(always)]
#[clippy::msrv = "1.95"] // Bevy needs that version anyway.
fn rarely(condition: bool) -> bool {
    if condition {
        core::hint::cold_path();
    }
    condition
}

/// Indices and keys are left out, as a timer keeps its identity when they change.
#[inline]
fn names_hash(mut path: &Path<'_>) -> u64 {
    let mut hash = 0_u64;
    while let (Some(parent), Some(step)) = (path.parent(), path.last()) {
        if let PathStep::Field(name) | PathStep::Variant(name) = step {
            hash = hash.rotate_left(17) ^ name_hash(name);
        }
        path = parent;
    }
    hash
}
