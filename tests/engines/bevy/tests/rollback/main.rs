//! `timer-dsl` under GGRS rollback.

mod game;
mod peers;
mod sync_test;
