//! `Save` for a scheduler. It stores every slot in place, so that handles stay valid.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use super::entries::{Scheduler, firing_order};
use super::slab::{FIRST_GENERATION_LIMIT, ScheduleHandle, Slab, Slot};
use super::timeline::Timeline;
use crate::codec::{DecodeError, Decoder, Level, Sink};
use crate::path::Path;
use crate::save::{Save, Visit, VisitMut};
use crate::schema::{SchemaBuilder, Type, TypeId, VariantType};
use crate::timer::{Axis, Rebase};

const INVALID: DecodeError = DecodeError::invalid("scheduler");

/// No real run has this many insertions, and one that is loaded below it cannot overflow a `u64`.
const MOST_ORDER: u64 = u64::MAX / 2;

impl<P: Save, T: Save> Save for Slot<P, T> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let generation = schema.field::<u32>("generation");
            let waiting = [
                generation.clone(),
                schema.field::<u64>("order"),
                schema.field::<P>("deadline"),
                schema.field::<T>("value"),
            ];
            let variants =
                [VariantType::new("Free", [generation]), VariantType::new("Waiting", waiting)];
            Type::choice("SchedulerSlot", 0, variants)
        })
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        if out.enter(Level::Record) {
            out.unsigned(matches!(self, Self::Waiting { .. }).into());
            self.generation().encode(out);
            if let Self::Waiting { order, deadline, value, .. } = self {
                order.get().encode(out);
                deadline.encode(out);
                value.encode(out);
            }
            out.leave(Level::Record);
        }
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.nested(Level::Record, |input| match (input.unsigned()?, u32::decode(input)?) {
            (0, generation) => Ok(Self::Free { generation }),
            (1, generation @ 1..) => Ok(Self::Waiting {
                generation,
                order: NonZeroU64::new(input.unsigned()?).ok_or(INVALID)?,
                deadline: P::decode(input)?,
                value: T::decode(input)?,
            }),
            _ => Err(INVALID),
        })
    }

    const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        if let Self::Waiting { value, .. } = self {
            value.__walk(&path.variant("Waiting").field("value"), visit);
        }
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        if let Self::Waiting { value, .. } = self {
            value.__walk_mut(&path.variant("Waiting").field("value"), visit);
        }
    }
}

impl<C: Timeline, T: Save> Save for Scheduler<C, T> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let fields = [
                schema.field::<Vec<Slot<C::Point, T>>>("slots"),
                schema.field::<Vec<u32>>("free"),
                schema.field::<u64>("last_order"),
            ];
            Type::record(C::NAME, fields)
        })
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        if out.enter(Level::Record) {
            self.slab.slots.encode(out);
            match self.slab.first_generation {
                0 => self.slab.free.encode(out),
                _ => free_list_after_shrinking(&self.slab).encode(out),
            }
            self.slab.last_order.encode(out);
            out.leave(Level::Record);
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (slots, free, last_order) = Save::decode(input)?;
        let mut slab = checked::<C, T>(slots, free, last_order).ok_or(INVALID)?;
        if let Some(rebase) = input.rebase::<Rebase>() {
            move_deadlines::<C, T>(&mut slab.slots, rebase);
        }
        let mut scheduler = Self { slab, queues: Vec::new() };
        scheduler.rebuild_queues();
        Ok(scheduler)
    }

    const __MAY_HOLD_TIMERS: bool = true;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = true;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        if let Some((deadline, is_on_frames)) = self.first_in_lane(0).zip(C::IS_ON_FRAMES) {
            visit.deadline(C::locate(C::point(deadline)).1, is_on_frames);
        }
        self.slab.slots.__walk(&path.field("slots"), visit);
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        if C::IS_ON_FRAMES == Some(false)
            && let Some((now, delay)) = visit.delay()
        {
            for slot in &mut self.slab.slots {
                if let Slot::Waiting { deadline, .. } = slot
                    && C::locate(*deadline).1 > now
                {
                    *deadline = C::moved(*deadline, |time| time.saturating_add(delay));
                }
            }
            self.rebuild_queues();
        }
        self.slab.slots.__walk_mut(&path.field("slots"), visit);
    }
}

starts_as_default!([C: Timeline, T] Scheduler<C, T>);
starts_as_default!([] ScheduleHandle);

/// No slot has this number. In the stored free list it comes before what shrinking leaves, for which
/// a row has no column.
const SHRUNK: u32 = u32::MAX;

/// The free slots, [`SHRUNK`], the first generation, and each moved entry's slot and handle.
fn free_list_after_shrinking<P: Copy, T>(slab: &Slab<P, T>) -> Vec<u32> {
    let moved = slab.moved.iter().filter(|(place, handle)| place.generation > handle.generation);
    let moved = moved.flat_map(|(place, handle)| [place.slot, handle.slot, handle.generation]);
    slab.free.iter().copied().chain([SHRUNK, slab.first_generation]).chain(moved).collect()
}

/// The reverse, for the numbers after [`SHRUNK`].
fn restore_moves<P: Copy, T>(slab: &mut Slab<P, T>, numbers: &[u32]) -> Option<()> {
    let [first @ 1..FIRST_GENERATION_LIMIT, ref rest @ ..] = *numbers else { return None };
    let (moved, []) = rest.as_chunks() else { return None };
    slab.first_generation = first;
    moved.iter().try_for_each(|&[place, slot, generation]| {
        let place = slab.place(Some(place).filter(|at| (*at as usize) < slab.slots.len())?);
        let handle = ScheduleHandle { slot, generation };
        let is_valid = (1..=first).contains(&generation)
            && place.generation > generation
            && slab.get(place).is_some()
            && slab.get(handle).is_none()
            && slab.moved.insert(place, handle).is_none()
            && slab.moved.insert(handle, place).is_none();
        is_valid.then_some(())
    })
}

/// The slab made of these parts, if they are consistent.
fn checked<C: Timeline, T>(
    slots: Vec<Slot<C::Point, T>>,
    mut free: Vec<u32>,
    last_order: u64,
) -> Option<Slab<C::Point, T>> {
    u32::try_from(slots.len()).ok()?;
    let shrunk = free.iter().position(|slot| *slot == SHRUNK).map(|at| free.split_off(at));
    let mut orders = Vec::new();
    for slot in &slots {
        if let Slot::Waiting { order, deadline, .. } = slot {
            let within_reach = C::moved(*deadline, |time| time);
            (within_reach == *deadline).then_some(())?;
            orders.push(order.get());
        }
    }
    orders.sort_unstable();
    let are_orders_sound = orders.is_sorted_by(|a, b| a < b)
        && (orders.last().copied().unwrap_or(0)..=MOST_ORDER).contains(&last_order);

    let mut listed = free.clone();
    listed.sort_unstable();
    let reusable = (0..).zip(&slots).filter(|(_, slot)| slot.is_reusable()).map(|(at, _)| at);
    (are_orders_sound && listed.into_iter().eq(reusable)).then_some(())?;
    let mut slab = Slab::from_parts(slots, free, last_order);
    shrunk.map_or(Some(()), |numbers| restore_moves(&mut slab, &numbers[1..]))?;
    Some(slab)
}

/// At a lower rate two deadlines can become one. Their entries then swap orders, so that the one
/// that was earlier still fires first.
fn move_deadlines<C: Timeline, T>(slots: &mut [Slot<C::Point, T>], rebase: &Rebase) {
    let Some(is_on_frames) = C::IS_ON_FRAMES else { return };
    let axis = if is_on_frames { Axis::Frames } else { Axis::Game };
    let mut places = firing_order::<C, T>(slots);
    for (time, _, at) in &mut places {
        if let Slot::Waiting { deadline, .. } = &mut slots[*at as usize] {
            *deadline = C::moved(*deadline, |time| rebase.deadline(time, axis, axis));
            *time = C::locate(*deadline);
        }
    }
    for together in places.chunk_by(|a, b| a.0 == b.0).filter(|together| !together.is_sorted()) {
        let mut orders: Vec<_> = together.iter().map(|(_, order, _)| *order).collect();
        orders.sort_unstable();
        for ((_, _, at), traded) in together.iter().zip(orders) {
            if let Slot::Waiting { order, .. } = &mut slots[*at as usize] {
                *order = traded;
            }
        }
    }
}
