//! A time scale for everything on one entity.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_reflect::prelude::*;
use timer_runtime::path::Path;
use timer_runtime::save::VisitMut;
use timer_schema::{Type, TypeTable};

use super::declared::{Declared, Modify};
use super::entities::holders;
use super::loading::LoadStatus;
use super::version::{bevy_ecs, bevy_reflect};
use crate::engines::serde::serde_by_save;
use crate::gameplay::{self, TimerRef};
use crate::{Frame, Save, Scale};

/// Keeps the `time_scale` of everything on its entity equal to this: a time bubble, or a hit-stop.
///
/// It reaches each `LocalTimer`, `Charges`, `Pool`, `TimedEffect` and `Stopwatch` in the entity's declared
/// and tracked components. It is applied when inserted, before each advance and after each step,
/// so no time passes at another scale, not even for a timer that was added later. Removing it puts
/// the scale back to 1. It is saved and rolled back with the entity, and does not reach children.
///
/// A `GameScheduler` there follows too: each step moves its deadlines by the time that it gains or loses.
///
/// ```
/// # use bevy_app::App;
/// # use timer_dsl::{engines::bevy::*, prelude::*};
/// qtn! {
///     #pragma bevy
///     component Hero { LocalTimer Fireball; }
/// }
///
/// let mut app = App::new();
/// let world = app.add_plugins(TimerPlugin::<Components>::new(60)).world_mut();
/// let hero = world.spawn((Hero::default(), TimeScale::new(0.25))).id();
/// assert_eq!(world.get::<Hero>(hero).unwrap().fireball.time_scale(), Scale::ratio(1, 4));
/// ```
#[derive(Component, Reflect, Save, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[component(on_insert = apply_soon, on_remove = apply_soon)]
#[reflect(Component, Default)]
#[qtn(crate = crate)]
#[type_path = "timer_dsl"]
pub struct TimeScale(pub Scale);

serde_by_save!(TimeScale);

impl TimeScale {
    /// From anything that makes a [`Scale`], such as `0.25`.
    pub fn new(scale: impl Into<Scale>) -> Self {
        Self(scale.into())
    }
}

impl Default for TimeScale {
    fn default() -> Self {
        Self(Scale::ONE)
    }
}

type Setter = fn(&mut World, Entity, &Frame, Scale);

/// One setter for each component that may hold a timer.
#[derive(Resource, Default)]
struct Setters(Arc<Vec<(TypeId, Setter)>>);

type Delayer = fn(&mut World, Entity, Delay);

/// One for each component that may hold a `GameScheduler`.
#[derive(Resource, Default, Clone)]
struct Delayers(Arc<Vec<Delayer>>);

pub(super) fn prepare(world: &mut World) {
    world.init_resource::<Setters>();
    world.init_resource::<Delayers>();
    world.register_component::<TimeScale>();
}

pub(crate) fn register<T: Declared>(world: &mut World) {
    let setters = Arc::make_mut(&mut world.resource_mut::<Setters>().into_inner().0);
    if T::__MAY_HOLD_TIMERS && setters.iter().all(|(id, _)| *id != TypeId::of::<T>()) {
        setters.push((TypeId::of::<T>(), set::<T>));
        let is_scheduler = |ty: &Type| ty.label().is_some_and(|it| *it.name == *"GameScheduler");
        if TypeTable::of::<T>().types().any(|(_, ty)| is_scheduler(ty)) {
            Arc::make_mut(&mut world.resource_mut::<Delayers>().0).push(
                |world, entity, mut delay| {
                    T::Mutability::modify(world, entity, |it: &mut T| {
                        it.__walk_mut(&Path::ROOT, &mut delay)
                    });
                },
            );
        }
    }
}

/// Looks first, so that a component which is right already is not marked as changed.
fn set<T: Declared>(world: &mut World, entity: Entity, frame: &Frame, scale: Scale) {
    let Some(component) = world.get::<T>(entity) else { return };
    let mut differs = false;
    gameplay::for_each_timer(component, |timer, _| {
        differs |= match timer {
            TimerRef::LocalTimer(timer) => timer.time_scale() != scale,
            TimerRef::Charges(charges) => charges.time_scale() != scale,
            TimerRef::TimedEffect(effect) => effect.time_scale() != scale,
            TimerRef::Pool(pool) => pool.time_scale() != scale,
            TimerRef::Stopwatch(watch) => watch.time_scale() != scale,
            _ => false,
        }
    });
    if differs {
        let change = |component: &mut T| gameplay::set_time_scale(component, frame, scale);
        T::Mutability::modify(world, entity, change);
    }
}

fn apply(world: &mut World, entities: &[Entity]) {
    let (Some(setters), Some(&frame)) = (world.get_resource::<Setters>(), world.get_resource())
    else {
        return;
    };
    let setters = setters.0.clone();
    for &entity in entities {
        let scale = world.get::<TimeScale>(entity).copied().unwrap_or_default();
        setters.iter().for_each(|(_, set)| set(world, entity, &frame, scale.0));
    }
}

pub(super) fn apply_to_all(world: &mut World) {
    let entities: Vec<_> = holders(world, world.component_id::<TimeScale>()).collect();
    apply(world, &entities);
}

#[derive(Clone, Copy)]
struct Delay(i64, i64);

impl VisitMut for Delay {
    fn timer<T: Any>(&mut self, _: &mut T, _: &Path<'_>) {}

    fn delay(&mut self) -> Option<(i64, i64)> {
        Some((self.0, self.1))
    }
}

/// Moves the deadlines in schedulers by what the coming step would give them beyond their scale.
pub(super) fn delay_schedulers(world: &mut World, frames: u64) {
    let (Delayers(delayers), mut frame) =
        (world.resource::<Delayers>().clone(), *world.resource::<Frame>());
    if delayers.is_empty() {
        return;
    }
    let now = frame.game_tick().raw();
    frame.advance_by(frames);
    let next = frame.game_tick().raw();
    for entity in Vec::from_iter(holders(world, world.component_id::<TimeScale>())) {
        let scale = world.get::<TimeScale>(entity).copied().unwrap_or_default().0;
        // Each step rounds its two ends, so that the errors do not add up.
        let own = |tick: i64| {
            i128::from(tick) * i128::from(scale.units()) / i128::from(Scale::ONE.units())
        };
        let delay =
            i64::try_from(i128::from(next - now) - (own(next) - own(now))).unwrap_or(i64::MIN);
        delayers.iter().filter(|_| delay != 0).for_each(|it| it(world, entity, Delay(now, delay)));
    }
}

fn apply_soon(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    // A load brings the timers as they were, and a change to them would be a desync.
    if !world.get_resource::<LoadStatus>().is_some_and(LoadStatus::is_loading) {
        world.commands().queue(move |world: &mut World| apply(world, &[entity]));
    }
}
