//! The events that observers get.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use bevy_ecs::event::{EntityTrigger, EventKey};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use timer_runtime::path::PathStep;

use super::super::version::bevy_ecs;
use super::marks::{Amount, Kind, Kinds, plain_field};
use crate::engines::field_id::FieldId;
use crate::{EntityRef, FP, Save, gameplay};

/// A `FrameTimer`, `GameTimer` or `LocalTimer` in the component `T`, or in `Globals`, has ended.
///
/// It is triggered once, for the app's observers and the entity's. Timers are found however deeply
/// nested. The event changes nothing, so `take_expired` still answers.
///
/// | The timer | Is reported |
/// |---|---|
/// | runs out | right after the frame advances, before your systems |
/// | is started with no length or shortened to nothing, in the step | at the end of that step |
/// | likewise, outside the step (in `Update`, say) | before the frame next advances |
/// | likewise, by an observer | after the events that were already due |
/// | ends while its entity is disabled | at the first of these points after it is enabled |
///
/// In all but the last case, the [`Frame`](crate::Frame) is still the one that the timer stopped on.
/// An event is true when it comes: its index is where the timer is now, and a timer that an earlier
/// observer restarted or removed gets none. A save holds the events that are yet to come.
///
/// - An end that is undone between two of these points, as by `shorten` and then `restart`, has no
///   event. A timer that ends twice between them, with one duration and on one frame, has one.
/// - A step reads only the components that have changed or have a timer due. So after starting or
///   shortening a timer through `bypass_change_detection`, call `set_changed`.
/// - Components that nobody observes cost nothing. A new observer hears what ends from then on.
/// - Replacing the `Frame` gives no events for the time between, forwards or backwards. If you
///   advance it yourself, by `advance_by` too, what ended in that step has its events.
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
///     if let Ok(mut turret) = turrets.get_mut(ended.entity) {
///         turret.shots += turret.reload.repeat(&frame) as u32;
///     }
/// }
/// ```
pub struct TimerEnded<T> {
    /// The entity with the component. For `Globals` it is the entity that holds the resource.
    pub entity: Entity,
    details: Details<T>,
}

/// Time has brought back a charge of a `Charges` in `T`. It comes as [`TimerEnded`] does.
///
/// `add` and `shorten` trigger none, as their caller knows what it did.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::ChargeRegained;
/// # timer_dsl::qtn! { #pragma bevy component Hero { Charges Dash = 3 x 8s; } }
/// fn flash(regained: On<ChargeRegained<Hero>>) {
///     println!("{} +{}", regained.field(), regained.count());
/// }
/// ```
pub struct ChargeRegained<T> {
    /// The entity with the component.
    pub entity: Entity,
    details: Details<T>,
}

/// A `TimedEffect` in `T` has pulsed. It comes as [`TimerEnded`] does, and before the effect's
/// [`EffectExpired`].
///
/// The event does not take the pulses, so `take_pulses` still gives them. Those that were taken
/// before their turn came get no event.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::{engines::bevy::EffectPulsed, prelude::*};
/// # qtn! { #pragma bevy component Hero { TimedEffect Poison; FP Health; } }
/// fn hurt(pulsed: On<EffectPulsed<Hero>>, frame: Res<Frame>, mut heroes: Query<&mut Hero>) {
///     if let Ok(mut hero) = heroes.get_mut(pulsed.entity) {
///         let pulses = hero.poison.take_pulses(&frame);
///         hero.health -= pulses.weight * 5;
///     }
/// }
/// ```
pub struct EffectPulsed<T> {
    /// The entity with the component.
    pub entity: Entity,
    details: Details<T>,
}

/// A `TimedEffect` in `T` has run out. It comes as [`TimerEnded`] does.
///
/// `clear` triggers none, and neither does the loss of one stack among several.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::EffectExpired;
/// # timer_dsl::qtn! { #pragma bevy component Poisoned { TimedEffect Effect; } }
/// fn cure(expired: On<EffectExpired<Poisoned>>, mut commands: Commands) {
///     commands.entity(expired.entity).remove::<Poisoned>();
/// }
/// ```
pub struct EffectExpired<T> {
    /// The entity with the component.
    pub entity: Entity,
    details: Details<T>,
}

/// A `Pool` in `T` has become full, by time or by a method. It comes as [`TimerEnded`] does.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::PoolFilled;
/// # timer_dsl::qtn! { #pragma bevy component Gun { Pool Heat; } }
/// fn click(filled: On<PoolFilled<Gun>>) {
///     println!("{} is full", filled.field());
/// }
/// ```
pub struct PoolFilled<T> {
    /// The entity with the component.
    pub entity: Entity,
    details: Details<T>,
}

/// A `Pool` in `T` has become empty, by time or by a method. It comes as [`PoolFilled`] does.
pub struct PoolEmptied<T> {
    /// The entity with the component.
    pub entity: Entity,
    details: Details<T>,
}

struct Details<T> {
    place: Place,
    amount: Amount,
    component: PhantomData<fn() -> T>,
}

macro_rules! events {
    ($($event:ident)*) => {$(
        impl<T> $event<T> {
            /// The Rust name of the component's field that is, or holds, the timer.
            pub fn field(&self) -> &str {
                self.details.place.field()
            }

            /// The same field, to match against [`field_id!`](crate::__field_id). A renamed field
            /// then fails to compile.
            pub fn field_id(&self) -> FieldId<fn(T)> {
                FieldId::named(self.field())
            }

            /// Where the timer is now, such as `stun` or `buffs[2].timer`.
            pub fn path(&self) -> &str {
                &self.details.place.path
            }

            /// Its place in the outermost list, array or set that holds it: 2 for `buffs[2].timer`.
            pub fn index(&self) -> Option<usize> {
                self.indices().next()
            }

            /// Its place in each list, array or set that holds it, outermost first.
            pub fn indices(&self) -> impl Iterator<Item = usize> {
                self.details.place.indices.iter().map(|index| *index as usize)
            }
        }

        impl<T: 'static> Event for $event<T> {
            type Trigger<'a> = EntityTrigger;
        }

        impl<T: 'static> EntityEvent for $event<T> {
            fn event_target(&self) -> Entity {
                self.entity
            }
        }

        impl<T> fmt::Debug for $event<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($event))
                    .field("entity", &self.entity)
                    .field("path", &self.path())
                    .finish()
            }
        }
    )*};
}

events!(TimerEnded ChargeRegained EffectPulsed EffectExpired PoolFilled PoolEmptied);

impl<T> ChargeRegained<T> {
    /// How many came back: more than one after a long step, or while the entity was disabled.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use timer_dsl::{engines::bevy::*, prelude::*};
    /// # qtn! { #pragma bevy component Hero { Charges Dash = 3 x 8s; } }
    /// fn chime(regained: On<ChargeRegained<Hero>>) {
    ///     (0..regained.count()).for_each(|_| println!("ding"));
    /// }
    /// ```
    pub fn count(&self) -> u32 {
        u32::try_from(self.details.amount.count).unwrap_or(u32::MAX)
    }
}

impl<T> EffectPulsed<T> {
    /// The pulses since the last event.
    pub fn count(&self) -> u64 {
        self.details.amount.count
    }

    /// The sum of the stacks that each of them had.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use timer_dsl::{engines::bevy::*, prelude::*};
    /// # qtn! { #pragma bevy component Hero { TimedEffect Poison; } }
    /// fn show_damage(pulsed: On<EffectPulsed<Hero>>) {
    ///     println!("-{}", pulsed.weight() * 5);
    /// }
    /// ```
    pub fn weight(&self) -> FP {
        self.details.amount.weight
    }
}

/// Where in a component the timer of an event is.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) path: Cow<'static, str>,
    /// The text does not tell these from a dictionary's keys.
    indices: Vec<u32>,
}

impl Place {
    /// Of the timer that the visitor reaches after `ordinal` others.
    #[inline]
    pub(super) fn of<T: Save>(component: &T, ordinal: u32) -> Self {
        let (mut place, mut count) = (Self::default(), 0);
        gameplay::for_each_timer(component, |_, path| {
            match plain_field(path) {
                _ if count != ordinal => {}
                Some(name) => place.path = name.into(),
                None => {
                    let index = |step| if let PathStep::Index(at) = step { Some(at) } else { None };
                    place.indices = path.steps().filter_map(index).map(|at| at as u32).collect();
                    place.path = path.to_string().into();
                }
            }
            count += 1;
        });
        place
    }

    fn field(&self) -> &str {
        field_of(&self.path)
    }
}

/// Empty if the component is itself a collection or a timer.
pub(super) fn field_of(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or_default()
}

/// An event as data, for another world to trigger.
#[derive(Save, Clone, Debug, PartialEq)]
#[qtn(crate = crate)]
pub(crate) struct Notice {
    pub(crate) entity: EntityRef,
    pub(crate) kind: Kind,
    path: String,
    indices: Vec<u32>,
    amount: Amount,
}

pub(crate) type Relay = Box<dyn Fn(DeferredWorld<'_>, Notice) + Send + Sync>;

/// Adds an observer that hands each event of one kind to `take`, and gives the observer's entity.
#[allow(dead_code, reason = "not every build is online")]
pub(crate) fn relay<T: 'static>(world: &mut World, kind: Kind, take: Relay) -> Entity {
    macro_rules! observe {
        ($event:ident) => {
            world.add_observer(move |event: On<$event<T>>, world: DeferredWorld| {
                let Details { place, amount, .. } = &event.details;
                let (path, indices) = (place.path.to_string(), place.indices.clone());
                let notice =
                    Notice { entity: event.entity.into(), kind, path, indices, amount: *amount };
                take(world, notice);
            })
        };
    }
    match kind {
        Kind::Ended => observe!(TimerEnded).id(),
        Kind::Charge => observe!(ChargeRegained).id(),
        Kind::Pulses => observe!(EffectPulsed).id(),
        Kind::Expiry => observe!(EffectExpired).id(),
        Kind::Filled => observe!(PoolFilled).id(),
        Kind::Emptied => observe!(PoolEmptied).id(),
    }
}

/// Triggers an event from another world. Its entity must be one of this world's by now.
#[allow(dead_code, reason = "not every build is online")]
pub(crate) fn trigger<T: 'static>(world: &mut World, notice: Notice) {
    let Notice { entity, kind, path, indices, amount } = notice;
    if let Some(entity) = entity.into() {
        let place = Place { path: path.into(), indices };
        trigger_due::<T>(world, Due { entity, kind, place, amount });
    }
}

/// An event whose turn has come, without its component's type.
pub(super) struct Due {
    pub(super) entity: Entity,
    pub(super) kind: Kind,
    pub(super) place: Place,
    pub(super) amount: Amount,
}

pub(super) type Trigger = fn(&mut World, Due);

pub(super) fn trigger_due<T: 'static>(world: &mut World, Due { entity, kind, place, amount }: Due) {
    let details = Details::<T> { place, amount, component: PhantomData };
    match kind {
        Kind::Ended => world.trigger_ref(&mut TimerEnded { entity, details }),
        Kind::Charge => world.trigger_ref(&mut ChargeRegained { entity, details }),
        Kind::Pulses => world.trigger_ref(&mut EffectPulsed { entity, details }),
        Kind::Expiry => world.trigger_ref(&mut EffectExpired { entity, details }),
        Kind::Filled => world.trigger_ref(&mut PoolFilled { entity, details }),
        Kind::Emptied => world.trigger_ref(&mut PoolEmptied { entity, details }),
    }
    world.flush();
}

/// Which of the events have an observer.
pub(super) fn are_observed(keys: [EventKey; Kind::COUNT], world: &World) -> Kinds {
    let is_observed = |event| {
        world.observers().try_get_observers(event).is_some_and(|observers| {
            !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
        })
    };
    keys.into_iter().rfold(0, |kinds, event| kinds << 1 | u8::from(is_observed(event)))
}

/// The kinds of event about `T` that have an observer.
#[allow(dead_code, reason = "not every build is online")]
pub(crate) fn observed<T: 'static>(world: &mut World) -> Kinds {
    are_observed(keys::<T>(world), world)
}

/// In the order of [`Kind`].
pub(super) fn keys<T: 'static>(world: &mut World) -> [EventKey; Kind::COUNT] {
    [
        world.register_event_key::<TimerEnded<T>>(),
        world.register_event_key::<ChargeRegained<T>>(),
        world.register_event_key::<EffectPulsed<T>>(),
        world.register_event_key::<EffectExpired<T>>(),
        world.register_event_key::<PoolFilled<T>>(),
        world.register_event_key::<PoolEmptied<T>>(),
    ]
}
