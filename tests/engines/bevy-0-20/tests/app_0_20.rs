//! `timer-dsl` in an app of Bevy 0.20.

#[path = "../../bevy/tests/app/suite/mod.rs"]
mod suite;

use bevy::prelude::*;
use timer_dsl::engines::bevy_0_20 as engine;

type OnAdd<'w, 't, T> = On<'w, 't, Add<T>>;
type OnRemove<'w, 't, T> = On<'w, 't, Remove<T>>;
