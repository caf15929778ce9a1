//! Bevy's traits for the runtime's types, and what the plugins ask of saved values.
#![allow(clippy::duplicate_mod, reason = "one source is built against each version of Bevy")]

mod recode;

pub use recode::{with_entities_mapped, with_timers_resumed};

#[cfg(feature = "bevy")]
#[path = "."]
mod v0_19 {
    use ::{bevy_ecs, bevy_reflect};

    mod ecs;
    mod reflect;
}

#[cfg(feature = "bevy_0_20")]
#[path = "."]
mod v0_20 {
    use {bevy_ecs_0_20 as bevy_ecs, bevy_reflect_0_20 as bevy_reflect};

    mod ecs;
    mod reflect;
}
