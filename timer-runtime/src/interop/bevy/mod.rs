//! Bevy's traits for the runtime's types.
#![allow(clippy::duplicate_mod, reason = "one source is built against each version of Bevy")]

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
