//! A patch to the data reaching a reflected value that is in play.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bevy_reflect::{PartialReflect, ReflectRef};
use bevy_time::Timer;

use super::super::version::{bevy_reflect, bevy_time};
use super::shapes::{field, field_mut, replace};
use crate::data::origin::retune_value;
use crate::gameplay::{Charges, LocalTimer, Pool, Stopwatch, TimedEffect, WallClock};
use crate::{Frame, FrameTimer, GameTimer};

/// What reflection cannot compare counts as equal, since data cannot have set it.
pub(crate) fn is_equal(left: &dyn PartialReflect, right: &dyn PartialReflect) -> bool {
    left.reflect_partial_eq(right).unwrap_or(true)
        || (has_fields(left) && pairs(left, right).all(|(left, right)| is_equal(left, right)))
}

fn pairs<'a>(
    left: &'a dyn PartialReflect,
    right: &'a dyn PartialReflect,
) -> impl Iterator<Item = (&'a dyn PartialReflect, &'a dyn PartialReflect)> {
    (0..).map_while(|at| field(left, at).zip(field(right, at)))
}

/// A vector, a colour or a name is one value.
fn has_fields(value: &dyn PartialReflect) -> bool {
    let whole = ["glam::", "bevy_color::", "bevy_ecs::name::", "timer_dsl::"];
    matches!(
        value.reflect_ref(),
        ReflectRef::Struct(_) | ReflectRef::TupleStruct(_) | ReflectRef::Tuple(_)
    ) && !whole.iter().any(|start| value.reflect_type_path().starts_with(start))
}

fn copy(target: &mut dyn PartialReflect, source: &dyn PartialReflect) {
    match source.reflect_clone() {
        Ok(clone) => replace(target, clone.into_partial_reflect()),
        Err(_) => _ = target.try_apply(source),
    }
}

/// The rules of `Prototypes::retune`, with each list and map as one value.
pub(crate) fn retune(
    live: &mut dyn PartialReflect,
    old: &dyn PartialReflect,
    new: &dyn PartialReflect,
    frame: &Frame,
) {
    macro_rules! timers {
        ($($timer:ty),*) => {$(
            if let (Some(live), Some(old), Some(new)) =
                (live.try_downcast_mut::<$timer>(), old.try_downcast_ref(), new.try_downcast_ref())
            {
                return retune_value(live, old, new, frame);
            }
        )*};
    }
    timers!(FrameTimer, GameTimer, LocalTimer, Charges, TimedEffect, Pool, Stopwatch, WallClock);
    let length = |timer: &dyn PartialReflect| timer.try_downcast_ref().map(Timer::duration);
    if is_equal(old, new) {
    } else if let (Some(timer), Some(new)) = (live.try_downcast_mut::<Timer>(), length(new)) {
        if Some(timer.duration()) == length(old) {
            timer.set_elapsed(new.mul_f64(timer.fraction().into()));
            timer.set_duration(new);
        }
    } else if has_fields(live) {
        for (at, (old, new)) in pairs(old, new).enumerate() {
            field_mut(live, at).into_iter().for_each(|live| retune(live, old, new, frame));
        }
    } else if is_equal(live, old) {
        copy(live, new);
    }
}

/// A component's fields, each named as in `Transform.scale`, or else the whole.
fn named_fields(value: &dyn PartialReflect) -> Vec<(String, Option<usize>)> {
    let name = value.reflect_short_type_path();
    match value.reflect_ref() {
        ReflectRef::Struct(it) => {
            (0..).map_while(|at| Some((format!("{name}.{}", it.name_at(at)?), Some(at)))).collect()
        }
        _ => [(name.into(), None)].into(),
    }
}

/// The fields of a component that are still as its prototype gave them.
pub(crate) fn unchanged_fields(
    live: &dyn PartialReflect,
    given: &dyn PartialReflect,
) -> Vec<String> {
    let is_same = |at: &Option<usize>| {
        let (live, given) = at.map_or(Some((live, given)), |at| pairs(live, given).nth(at))?;
        live.reflect_partial_eq(given)
    };
    named_fields(live)
        .into_iter()
        .filter(|(_, at)| is_same(at) == Some(true))
        .map(|it| it.0)
        .collect()
}

/// Gives those of a component's fields that `unchanged` lists the values of `new`.
pub(crate) fn follow_fields(
    live: &mut dyn PartialReflect,
    new: &dyn PartialReflect,
    unchanged: &[String],
) {
    for (_, at) in named_fields(new).into_iter().filter(|(name, _)| unchanged.contains(name)) {
        match at {
            Some(at) => {
                field_mut(live, at).zip(field(new, at)).map_or((), |(live, new)| copy(live, new))
            }
            None => copy(live, new),
        }
    }
}
