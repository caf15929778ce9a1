//! Reporting the end of each timer once.
//!
//! Nothing tells us when a timer is changed, so observed components are searched before and after
//! each advance and at the end of each step. A timer shows its stop for a whole frame, which is
//! why the stops already seen on this frame are kept.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;

use bevy_ecs::event::{EntityTrigger, EventKey};
use bevy_ecs::prelude::*;

use super::declared::Declared;
use super::entities::SortKey;
use crate::__private::schema::{Scalar, Schema, Type};
use crate::{FP, Frame};
use timer_runtime::__private::bevy::{Stopped, stopped_timers};

/// Observers may end more timers, whose observers may end more. This cuts off an endless chain.
const MAX_ROUNDS: u32 = 10_000;

/// A timer in the component `T`, or in `Globals`, has ended.
///
/// It is triggered once, while the [`Frame`] is still the one that the timer stopped on: before
/// your systems if time ran out, and after them if one started it with no length or shortened it
/// to nothing. Timers are found however deeply nested. A component that nobody observes is not
/// searched at all.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::{engines::bevy::*, prelude::*};
/// qtn! {
///     #pragma bevy
///     component Turret { GameTimer Reload = 2s; UInt32 Shots; }
/// }
///
/// fn fire(ended: On<TimerEnded<Turret>>, frame: Res<Frame>, mut turrets: Query<&mut Turret>) {
///     if let ("reload", Ok(mut turret)) = (ended.field(), turrets.get_mut(ended.entity)) {
///         turret.shots += turret.reload.repeat(&frame) as u32;
///     }
/// }
/// ```
pub struct TimerEnded<T> {
    /// The entity with the component. For `Globals` it is the entity that holds the resource.
    pub entity: Entity,
    path: String,
    component: PhantomData<fn() -> T>,
}

impl<T> TimerEnded<T> {
    /// The Rust name of the component's field that is, or holds, the timer.
    pub fn field(&self) -> &str {
        field_of(&self.path)
    }

    /// Where the timer was when it ended, such as `stun` or `buffs[2].timer`.
    pub fn path(&self) -> &str {
        &self.path
    }
}

fn field_of(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

impl<T: 'static> Event for TimerEnded<T> {
    type Trigger<'a> = EntityTrigger;
}

impl<T: 'static> EntityEvent for TimerEnded<T> {
    fn event_target(&self) -> Entity {
        self.entity
    }
}

impl<T> fmt::Debug for TimerEnded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimerEnded")
            .field("entity", &self.entity)
            .field("path", &self.path)
            .finish()
    }
}

/// One for each registered component that can hold a timer.
#[derive(Resource, Default)]
struct Watchers(Vec<Watcher>);

/// Each entity with a timer that has just stopped.
type Found = Vec<(Entity, Vec<Stopped>)>;

struct Watcher {
    component: TypeId,
    schema: Schema,
    event: EventKey,
    search: fn(&World, &Schema, &Frame) -> Found,
    trigger: fn(&mut World, Entity, String),
}

/// It is state of the simulation, and so is rolled back with it.
#[derive(Resource, Clone, Default)]
pub(super) struct Ends {
    /// The frame's two clocks at the last search.
    moment: (u64, FP),
    /// What that search found, by entity and watcher.
    seen: BTreeMap<(SortKey, usize), Vec<Stopped>>,
    unreported: VecDeque<End>,
}

#[derive(Clone)]
pub(super) struct End {
    pub(super) entity: Entity,
    pub(super) component: TypeId,
    pub(super) path: String,
}

pub(super) fn prepare(world: &mut World) {
    world.init_resource::<Watchers>();
    world.init_resource::<Ends>();
}

pub(super) fn watch<T: Declared>(world: &mut World) {
    let (component, schema) = (TypeId::of::<T>(), Schema::of::<T>());
    let has_timers = schema
        .types()
        .any(|(_, ty)| matches!(ty, Type::Scalar(Scalar::FrameTimer | Scalar::GameTimer)));
    let event = world.register_event_key::<TimerEnded<T>>();
    let watchers = &mut world.resource_mut::<Watchers>().into_inner().0;
    if has_timers && watchers.iter().all(|watcher| watcher.component != component) {
        watchers.push(Watcher {
            component,
            schema,
            event,
            search: search::<T>,
            trigger: trigger::<T>,
        });
    }
}

fn search<T: Declared>(world: &World, schema: &Schema, frame: &Frame) -> Found {
    let mut found = Vec::new();
    if let Some(mut components) = world.try_query::<(Entity, &T)>() {
        components.iter(world).for_each(|(entity, component)| {
            let stopped = stopped_timers(component, schema, frame);
            if !stopped.is_empty() {
                found.push((entity, stopped));
            }
        });
    }
    found
}

fn trigger<T: Declared>(world: &mut World, entity: Entity, path: String) {
    // An earlier observer may have despawned it.
    if world.get::<T>(entity).is_some() {
        world.trigger(TimerEnded::<T> { entity, path, component: PhantomData });
        world.flush();
    }
}

impl Watcher {
    fn is_observed(&self, world: &World) -> bool {
        world.observers().try_get_observers(self.event).is_some_and(|observers| {
            !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
        })
    }
}

impl Ends {
    /// These ends, and what has stopped in `world` since they were searched for.
    fn updated(&self, world: &World) -> Self {
        let frame = world.resource::<Frame>();
        let mut found = BTreeMap::new();
        for (place, watcher) in world.resource::<Watchers>().0.iter().enumerate() {
            if watcher.is_observed(world) {
                for (entity, stopped) in (watcher.search)(world, &watcher.schema, frame) {
                    let key = (SortKey::of(entity, world), place);
                    found.insert(key, (entity, watcher.component, stopped));
                }
            }
        }
        let (moment, mut unreported) =
            ((frame.number(), frame.game_tick()), self.unreported.clone());
        let seen = found.into_iter().map(|(key, (entity, component, stopped))| {
            let known = self.seen.get(&key).filter(|_| moment == self.moment);
            let new = without(&stopped, known.map_or(&[], Vec::as_slice)).into_iter();
            unreported.extend(new.map(|stop| End { entity, component, path: stop.path.clone() }));
            (key, stopped)
        });
        Self { moment, seen: seen.collect(), unreported }
    }
}

/// Those of `stopped` that are not `known`. A known timer may have moved within its list.
fn without<'a>(stopped: &'a [Stopped], known: &[Stopped]) -> Vec<&'a Stopped> {
    if stopped == known {
        return Vec::new();
    }
    let mut moved: Vec<_> = known.iter().filter(|stop| !stopped.contains(stop)).collect();
    let mut new: Vec<_> = stopped.iter().filter(|stop| !known.contains(stop)).collect();
    new.retain(|stop| {
        let is_same =
            |old: &&Stopped| old.timer == stop.timer && field_of(&old.path) == field_of(&stop.path);
        moved.iter().position(is_same).map(|place| moved.swap_remove(place)).is_none()
    });
    new
}

/// Triggers an event for each end that has had none.
pub(super) fn report(world: &mut World) {
    for _ in 0..MAX_ROUNDS {
        let ends = world.resource::<Ends>().updated(world);
        let is_done = ends.unreported.is_empty();
        *world.resource_mut::<Ends>() = ends;
        if is_done {
            return;
        }
        // One at a time, as an observer may save or load the world.
        while let Some(end) = world.resource_mut::<Ends>().unreported.pop_front() {
            let mut watchers = world.resource::<Watchers>().0.iter();
            if let Some(watcher) = watchers.find(|watcher| watcher.component == end.component) {
                (watcher.trigger)(world, end.entity, end.path);
            }
        }
    }
    log::error!("observers of `TimerEnded` still end more timers after {MAX_ROUNDS} rounds");
}

/// The ends that are yet to get their event.
pub(super) fn unreported(world: &World) -> VecDeque<End> {
    world.get_resource::<Ends>().map(|ends| ends.updated(world).unreported).unwrap_or_default()
}

/// Takes every stop in a world that was just loaded as reported, but for `unreported`.
pub(super) fn restart(world: &mut World, unreported: VecDeque<End>) {
    if world.contains_resource::<Ends>() {
        *world.resource_mut::<Ends>() = Ends { unreported, ..Ends::default().updated(world) };
    }
}
