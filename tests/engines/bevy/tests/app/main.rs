//! `timer-dsl` in an app of Bevy 0.19.

mod suite;
mod window;

use bevy::prelude::*;
use timer_dsl::engines::bevy as engine;

type OnAdd<'w, 't, T> = On<'w, 't, Add, T>;
type OnRemove<'w, 't, T> = On<'w, 't, Remove, T>;
