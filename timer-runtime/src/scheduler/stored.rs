//! `Save` for a scheduler. It stores every slot in place, so that handles stay valid.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use super::entries::{Scheduler, firing_order};
use super::slab::{ScheduleHandle, Slab, Slot};
use super::timeline::Timeline;
use crate::codec::{DecodeError, Decoder, Level, Sink};
use crate::path::Path;
use crate::save::Save;
use crate::save::{Visit, VisitMut};
use crate::schema::{SchemaBuilder, Type, TypeId, VariantType};
use crate::timer::Rebase;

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
            match self.slab.first_generation {
                0 => self.slab.slots.encode(out),
                generation => encode_with_last(&self.slab.slots, &Slot::Free { generation }, out),
            }
            self.slab.free.encode(out);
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

    const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS_SHALLOW;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        self.slab.slots.__walk(&path.field("slots"), visit);
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        self.slab.slots.__walk_mut(&path.field("slots"), visit);
    }
}

starts_as_default!([C: Timeline, T] Scheduler<C, T>);
starts_as_default!([] ScheduleHandle);

/// A scheduler that has shrunk stores its first generation as one more slot, which the free list
/// leaves out.
fn encode_with_last<T: Save>(slots: &[T], last: &T, out: &mut impl Sink) {
    out.unsigned(slots.len() as u64 + 1);
    if out.enter(Level::Collection) {
        slots.iter().chain([last]).for_each(|slot| slot.encode(out));
        out.leave(Level::Collection);
    }
}

/// The slab made of these parts, if they are consistent.
fn checked<C: Timeline, T>(
    mut slots: Vec<Slot<C::Point, T>>,
    free: Vec<u32>,
    last_order: u64,
) -> Option<Slab<C::Point, T>> {
    u32::try_from(slots.len()).ok()?;
    let last = slots.len().saturating_sub(1) as u32;
    let is_marker = |slot: &mut Slot<_, _>| {
        slot.is_reusable() && slot.generation() > 0 && !free.contains(&last)
    };
    let first_generation = slots.pop_if(is_marker).map_or(0, |slot| slot.generation());
    let mut orders = Vec::new();
    for slot in &slots {
        if let Slot::Waiting { order, deadline, .. } = slot {
            C::is_valid(*deadline).then_some(())?;
            orders.push(order.get());
        }
    }
    orders.sort_unstable();
    let are_orders_sound = orders.is_sorted_by(|a, b| a < b)
        && (orders.last().copied().unwrap_or(0)..=MOST_ORDER).contains(&last_order);

    let mut listed = free.clone();
    listed.sort_unstable();
    let reusable = (0..).zip(&slots).filter(|(_, slot)| slot.is_reusable()).map(|(at, _)| at);
    let is_sound = are_orders_sound && listed.into_iter().eq(reusable);
    is_sound.then(|| Slab::from_parts(slots, free, last_order, first_generation))
}

/// At a lower rate two deadlines can become one. Their entries then swap orders, so that the one
/// that was earlier still fires first.
fn move_deadlines<C: Timeline, T>(slots: &mut [Slot<C::Point, T>], rebase: &Rebase) {
    let mut places = firing_order::<C, T>(slots);
    for (time, _, at) in &mut places {
        if let Slot::Waiting { deadline, .. } = &mut slots[*at as usize] {
            *deadline = C::rebased(*deadline, rebase);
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
