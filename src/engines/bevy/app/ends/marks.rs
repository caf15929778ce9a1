//! Which timers of one component are owed an event. It needs nothing of Bevy.
//!
//! A timer shows its end for a whole frame, and has no identity but its value and its place, both
//! of which observers may change. So each look at a component gives a mark to every timer that has
//! something to show, and pairs these with the marks of the last look.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use smallvec::SmallVec;
use timer_runtime::path::{Path, PathStep};

use crate::engines::field_id::name_hash;
use crate::gameplay::alarm::{Alarm, Untaken};
use crate::gameplay::{self, Pulses, TimerRef};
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
    pub(crate) const COUNT: usize = 6;
    #[allow(dead_code, reason = "not every build is online")]
    pub(crate) const ALL: [Self; Self::COUNT] =
        [Self::Ended, Self::Charge, Self::Pulses, Self::Expiry, Self::Filled, Self::Emptied];
}

/// A bit for each [`Kind`].
pub(super) type Kinds = u8;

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

    fn of(pulses: Pulses) -> Self {
        Self { count: pulses.count, weight: pulses.weight }
    }

    fn plus(self, other: Self) -> Self {
        Self { count: self.count.saturating_add(other.count), weight: self.weight + other.weight }
    }

    fn beyond(self, other: Self) -> Self {
        match self.count.saturating_sub(other.count) {
            0 => Self::NONE,
            count => Self { count, weight: self.weight - other.weight },
        }
    }

    fn at_most(self, other: Self) -> Self {
        if other.count < self.count { other } else { self }
    }
}

/// The circumstances of a look.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub(super) frame: &'a Frame,
    /// Changes whenever the frame's clocks do.
    pub(super) step: u32,
    /// Whether all that the component shows has had its event, as after a rewind.
    pub(super) is_past: bool,
    pub(super) observed: Kinds,
}

impl Look<'_> {
    #[inline]
    fn wants(&self, kind: Kind) -> bool {
        self.observed >> kind as u8 & 1 == 1
    }

    /// Brings the marks of a component up to date, and says when time alone can next change them.
    #[inline]
    pub(super) fn at<T: Save>(
        self,
        component: &T,
        marks: &mut Option<Box<Marks>>,
        spare: &mut Spare,
    ) -> Alarm {
        let mut new = spare.pop().unwrap_or_default();
        let alarm = new.find(component, self, false);
        let is_needed = match marks {
            None if new.timers <= 1 || new.list.is_empty() => !new.list.is_empty(),
            Some(old) if new.list.is_empty() && !old.are_owed() => false,
            _ => new.complete(component, marks.as_deref(), self),
        };
        let old = if is_needed {
            marks.replace(new)
        } else {
            spare.push(new);
            marks.take()
        };
        old.into_iter().for_each(|old| spare.push(old));
        alarm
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
    /// Whether it was owed an event when its component's turn began.
    pub(super) is_due: bool,
    /// What the value shows.
    shown: Amount,
    /// How many of those came in the frame's last step.
    recent: u64,
    /// The part that has had no event.
    pub(super) owed: Amount,
}

impl Mark {
    /// Whether the next look needs it: without it that would lose an event, or repeat one.
    #[inline]
    fn is_needed(&self) -> bool {
        self.owed.count > 0 || self.recent > 0 || self.kind == Kind::Pulses
    }

    /// Takes over from the same timer's mark of the last look.
    fn follow(&mut self, old: &Self, is_same_step: bool, look: Look<'_>) {
        let new = match self.kind {
            Kind::Pulses => self.shown.beyond(old.shown).at_most(self.owed),
            _ if is_same_step => self.owed.beyond(Amount::times(old.recent)),
            _ => self.owed,
        };
        // A rewind takes back the latest ones.
        let undone = if look.is_past { old.shown.beyond(self.shown) } else { Amount::NONE };
        self.owed = old.owed.beyond(undone).plus(new).at_most(self.shown);
        self.is_due = old.is_due && self.owed.count > 0;
    }
}

pub(super) type Spare = Vec<Box<Marks>>;

/// The marks of one component.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) list: SmallVec<[Mark; 1]>,
    /// How many timers the component has, marked or not.
    timers: u32,
    step: u32,
    /// The frame number from which it has been owed something without a break.
    pub(super) since: u64,
}

impl Marks {
    #[inline]
    pub(super) fn are_owed(&self) -> bool {
        self.list.iter().any(|mark| mark.owed.count > 0)
    }

    /// Whether an event is still owed from an earlier step.
    #[inline]
    pub(super) fn has_backlog(&self, step: u32) -> bool {
        self.list.iter().any(|mark| mark.owed.count > 0 && (mark.recent == 0 || self.step != step))
    }

    /// Pairs what `find` has marked with the last look. False if the next look needs none of it.
    #[inline(never)]
    fn complete<T: Save>(&mut self, value: &T, old: Option<&Self>, look: Look<'_>) -> bool {
        // A timer with no mark could later be taken for an equal one that has a mark.
        if self.timers > 1 || old.is_some_and(|old| old.has_backlog(look.step)) {
            self.find_all(value, look);
        }
        if let Some(old) = old.filter(|_| !self.list.is_empty()) {
            self.follow(old, look);
        }
        self.list.iter().any(Mark::is_needed)
    }

    /// Marks all that the value shows.
    pub(super) fn find_all<T: Save>(&mut self, value: &T, look: Look<'_>) {
        self.find(value, look, true);
    }

    /// Marks what the last step has brought, and pulses. With `wants_all`, older things too.
    #[inline(always)]
    fn find<T: Save>(&mut self, value: &T, look: Look<'_>, wants_all: bool) -> Alarm {
        let (frame, mut alarm) = (look.frame, Alarm::NEVER);
        self.list.clear();
        (self.timers, self.step, self.since) = (0, look.step, frame.number());
        gameplay::for_each_timer(
            value,
            #[inline(always)]
            |timer, path| {
                let ordinal = self.timers;
                self.timers += 1;
                let mut add = |kind: Kind, value: u64, shown: Amount, recent: Amount| {
                    // The first case is a constant, which saves about 100 instructions.
                    let (names, item) = match plain_field(path) {
                        Some(name) => (name_hash(name), 0),
                        None => (names_hash(path), gameplay::alarm::item_checksum(path)),
                    };
                    self.list.push(Mark {
                        identity: (value ^ names).wrapping_add(kind as u64),
                        item,
                        ordinal,
                        kind,
                        is_due: false,
                        shown,
                        recent: recent.count,
                        owed: if look.is_past { Amount::NONE } else { recent.at_most(shown) },
                    });
                };
                let mut add_once = |kind, is_recent: bool, value: &dyn Fn() -> Option<u64>| {
                    if look.wants(kind)
                        && (is_recent || wants_all)
                        && let Some(value) = value()
                    {
                        add(kind, value, Amount::ONCE, Amount::times(is_recent.into()));
                    }
                };
                let kinds: &[Kind] = match timer {
                    TimerRef::FrameTimer(it) => {
                        let has_stopped = it.has_stopped_this_frame(frame);
                        add_once(Kind::Ended, has_stopped, &|| ended(it, frame));
                        &[Kind::Ended]
                    }
                    TimerRef::GameTimer(it) => {
                        let has_stopped = it.has_stopped_this_tick(frame);
                        add_once(Kind::Ended, has_stopped, &|| ended(it, frame));
                        &[Kind::Ended]
                    }
                    TimerRef::LocalTimer(it) => {
                        // Its duration stands for it, since a change of speed alters the rest.
                        let has_ended = || it.state(frame) == TimerState::Ended;
                        let value = || has_ended().then(|| save::checksum(&it.span()));
                        add_once(Kind::Ended, it.has_stopped_this_tick(frame), &value);
                        &[Kind::Ended]
                    }
                    TimerRef::Pool(it) => {
                        let is_full = || it.is_full(frame).then_some(0);
                        add_once(Kind::Filled, it.has_filled_this_tick(frame), &is_full);
                        let is_empty = || it.is_empty(frame).then_some(0);
                        add_once(Kind::Emptied, it.has_emptied_this_tick(frame), &is_empty);
                        &[Kind::Filled, Kind::Emptied]
                    }
                    TimerRef::TimedEffect(it) => {
                        let untaken = look.wants(Kind::Pulses).then(|| Untaken::of(it, frame));
                        if let Some(Untaken { all, recent, takes }) = untaken.flatten() {
                            add(Kind::Pulses, takes.into(), Amount::of(all), Amount::of(recent));
                        }
                        let has_expired = it.has_expired_this_tick(frame);
                        if look.wants(Kind::Expiry)
                            && (has_expired || wants_all)
                            && !it.is_active(frame)
                        {
                            add(Kind::Expiry, 0, Amount::ONCE, Amount::times(has_expired.into()));
                        }
                        &[Kind::Pulses, Kind::Expiry]
                    }
                    TimerRef::Charges(it) if look.wants(Kind::Charge) => {
                        let recent = Amount::times(it.regained_this_tick(frame).into());
                        if recent.count > 0 || wants_all {
                            add(Kind::Charge, 0, Amount::times(it.available(frame).into()), recent);
                        }
                        &[Kind::Charge]
                    }
                    _ => &[],
                };
                if kinds.iter().any(|kind| look.wants(*kind)) {
                    alarm = alarm.or(Alarm::of(timer, frame));
                }
            },
        );
        alarm
    }

    fn follow(&mut self, old: &Self, look: Look<'_>) {
        if old.are_owed() {
            self.since = old.since;
        }
        let is_same = |(new, old): (&Mark, &Mark)| {
            (new.identity, new.item, new.ordinal) == (old.identity, old.item, old.ordinal)
        };
        if (self.timers, self.list.len()) == (old.timers, old.list.len())
            && self.list.iter().zip(&old.list).all(is_same)
        {
            let pairs = self.list.iter_mut().zip(&old.list);
            pairs.for_each(|(new, mark)| new.follow(mark, old.step == look.step, look));
        } else {
            self.pair_with(old, look);
        }
    }

    /// Pairs marks by the best evidence first: the same item in the same place, the same item
    /// elsewhere, the same place, and then the same timer alone.
    fn pair_with(&mut self, old: &Self, look: Look<'_>) {
        let is_same_step = old.step == look.step;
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
                    unpaired_new.swap_remove(at).follow(old, is_same_step, look);
                }
            }
            unpaired_new.sort_by_key(|mark| mark.ordinal);
            unpaired_old = groups.into_values().flatten().collect();
            unpaired_old.sort_by_key(|mark| mark.ordinal);
        }
    }
}

/// What stands for a timer that has ended. Pausing it must not make it look like another.
#[inline]
fn ended<K: TimerKind>(timer: &DeadlineTimer<K>, frame: &Frame) -> Option<u64>
where
    DeadlineTimer<K>: Save,
{
    let mut timer = Some(*timer).filter(|it| it.state(frame) == TimerState::Ended)?;
    timer.resume(frame);
    Some(save::checksum(&timer))
}

/// The name of a timer that is itself a field of the component.
#[inline(always)]
pub(super) fn plain_field(path: &Path<'_>) -> Option<&'static str> {
    match (path.parent()?.last(), path.last()?) {
        (None, PathStep::Field(name)) => Some(name),
        _ => None,
    }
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
