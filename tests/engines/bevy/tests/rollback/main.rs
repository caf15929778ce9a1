//! `timer-dsl` under GGRS rollback.

mod entities;
mod game;
#[path = "../app/suite/logs.rs"]
mod logs;
mod peers;
mod prototypes;
#[path = "../app/suite/script.rs"]
mod script;
mod sync_test;

use timer_dsl::engines::bevy as engine;
