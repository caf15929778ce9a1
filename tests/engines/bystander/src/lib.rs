//! Uses the engines, but none of `timer-dsl`'s support for them. Cargo turns a feature on for every
//! crate of a build as soon as one asks for it, and nothing here may mind.

// Would be ambiguous if a feature put an engine's name at the root of `timer-dsl`.
pub use bevy::ecs::component::Mutable;
pub use spacetimedb::Timestamp;
use timer_dsl::*;

qtn! {
    // These would conflict with any impl that a feature added.
    #[derive(bevy::prelude::Component)]
    component Lamp { GameTimer Fuel = 90s; }

    #[derive(spacetimedb::SpacetimeType)]
    struct Score { UInt32 Points; }

    global { Score Best; }
}

mod both_preludes {
    use bevy::prelude::*;
    use timer_dsl::prelude::*;

    use super::{Globals, Lamp};

    /// `Frame` is no resource without the feature, so its user has wrapped it.
    #[derive(Resource)]
    pub struct Simulation(pub Frame, pub Globals);

    /// Bevy's `Component`, `Time` and `EntityRef` keep their meaning.
    #[derive(Component)]
    pub struct Flicker(pub Time, pub FrameTimer);

    /// Each name of `timer-dsl`'s prelude, none of which may be ambiguous.
    #[derive(Save, Prototype)]
    pub struct Names(pub GameTimer, pub FP, pub Scale, pub Span);

    /// The rest of them.
    pub fn checksum(prototypes: &Prototypes<super::Components>) -> u64 {
        save::checksum(&(prototypes.checksum(), fp!(1)))
    }

    /// Whether the entity has a lamp that burns.
    pub fn is_lit(entity: EntityRef<'_>, simulation: &Simulation) -> bool {
        entity.get::<Lamp>().is_some_and(|lamp| lamp.fuel.is_running(&simulation.0))
    }
}
pub use both_preludes::{Flicker, Names, Simulation, checksum, is_lit};
