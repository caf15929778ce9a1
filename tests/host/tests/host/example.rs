//! The example module, and the two updates of it that `.ci/spacetimedb-host` builds.
//!
//! The engine ticks by the wall clock. So a test pauses the game to look at it, and waits for a state,
//! never for a time.

use std::time::Duration;

use serde_json::json;
use spacetimedb_lib::{Identity, ScheduleAt, SpacetimeType};
use timer_dsl::prelude::*;
use timer_dsl::{FPVector2, Scale, Ticker};

use crate::engine::{Engine, OWNER, PLAYER};

macro_rules! rows {
    ($($name:ident $fields:tt)*) => {$(
        #[derive(SpacetimeType, Debug, PartialEq)]
        #[sats(crate = spacetimedb_lib)]
        struct $name $fields
    )*};
}

// A row's bytes do not show how its fields nest.
rows! {
    TickTimer { id: u64, at: ScheduleAt }
    TickState { id: u8, ticker: Ticker, owner: Identity }
    Arena { id: u8, frame: Frame, match_timer: GameTimer }
    Entity {
        id: u64,
        player: Identity,
        position: FPVector2,
        velocity: FPVector2,
        burst: GameTimer,
        cooldown: GameTimer,
    }
}

fn wasm(name: &str) -> Vec<u8> {
    let path = format!("{}/target/{name}.wasm", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(path).expect("run .ci/spacetimedb-host, which builds the modules")
}

/// The ticks come within milliseconds. The limit only keeps a failure from hanging.
#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let mut tries = (0..12_000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| is_so()), "it never happened");
}

impl Engine {
    /// A paused game with one entity, which moves a unit each millisecond and has just dashed.
    fn after_a_dash() -> Self {
        let engine = Self::new(&wasm("first"));
        engine.set_speed(Scale::ZERO);
        let velocity = json!({ "x": { "raw": fp!(1000).raw() }, "y": { "raw": 0 } });
        engine.call(PLAYER, "spawn", json!([velocity])).unwrap();
        engine.dash().unwrap();
        engine
    }

    fn set_speed(&self, scale: Scale) {
        self.call(OWNER, "set_speed", json!([{ "units": scale.units() }])).unwrap();
    }

    fn dash(&self) -> Result<(), String> {
        self.call(PLAYER, "dash", json!([self.entity().id]))
    }

    /// Runs the game for at least so many of its milliseconds, and gives their number.
    fn play(&self, least: i32) -> FP {
        let start = self.frame().game_tick();
        self.set_speed(Scale::ONE);
        wait_until(|| self.frame().game_tick() >= start + FP::from(least));
        self.set_speed(Scale::ZERO);
        self.frame().game_tick() - start
    }

    fn frame(&self) -> Frame {
        self.only_row::<Arena>("arena").frame
    }

    fn entity(&self) -> Entity {
        self.only_row("entity")
    }

    fn ticker(&self) -> Ticker {
        self.only_row::<TickState>("tick_state").ticker
    }

    fn schedule(&self) -> Vec<ScheduleAt> {
        self.rows::<TickTimer>("tick_timer").unwrap().iter().map(|timer| timer.at).collect()
    }

    fn wait_for_ticks(&self) {
        let count = self.ticker().tick_count();
        wait_until(|| self.ticker().tick_count() >= count + 3);
    }
}

fn every(millis: u64) -> [ScheduleAt; 1] {
    [Duration::from_millis(millis).into()]
}

#[test]
fn a_dash_lasts_its_time_and_then_cools_down() {
    let engine = Engine::after_a_dash();
    assert_eq!(engine.dash(), Err("ready in 2 s".into()));
    let played = engine.play(2000);
    assert_eq!(engine.entity().position.x, played + fp!(500));
    assert_eq!(engine.dash(), Ok(()));
}

#[test]
fn the_owner_stops_and_starts_the_tick() {
    let engine = Engine::after_a_dash();
    assert_eq!(engine.call(PLAYER, "stop", json!([])), Err("only the owner may do that".into()));
    engine.call(OWNER, "stop", json!([])).unwrap();
    assert_eq!(engine.schedule(), []);
    for _ in 0..2 {
        engine.call(OWNER, "start", json!([])).unwrap();
        assert_eq!(engine.schedule(), every(50));
    }
    engine.wait_for_ticks();
}

#[test]
fn the_game_goes_on_after_a_restart() {
    let engine = Engine::after_a_dash();
    let (before, entity) = (engine.play(1), engine.entity());
    engine.shut_down().unwrap();
    assert_eq!(engine.entity(), entity);
    let after = engine.play(250);
    assert_eq!(engine.entity().position.x, before + after + fp!(500));
}

#[test]
fn the_engine_lets_only_the_owner_call_the_tick_and_the_module_refuses_that() {
    let engine = Engine::after_a_dash();
    let timer = json!([[1, { "Interval": [50_000] }]]);
    assert_eq!(engine.call(PLAYER, "tick", timer.clone()), Err("no such reducer".into()));
    let refusal = "only the scheduler may call `tick`";
    assert_eq!(engine.call(OWNER, "tick", timer), Err(refusal.into()));
}

#[test]
fn a_malformed_argument_gives_its_reason_unless_it_is_bare() {
    let engine = Engine::after_a_dash();
    let set_speed = || engine.call(OWNER, "set_speed", json!([{ "units": u64::MAX }]));
    assert_eq!(set_speed(), Err("invalid Scale".into()));
    engine.publish(&wasm("faulty")).unwrap();
    let error = set_speed().unwrap_err();
    assert!(error.contains("fatal error") && !error.contains("Scale"), "{error}");
}

#[test]
fn the_tick_and_old_entities_follow_the_numbers_of_a_republish() {
    let engine = Engine::after_a_dash();
    engine.play(250);
    let (frame, old) = (engine.frame(), engine.entity());
    let match_timer = || engine.only_row::<Arena>("arena").match_timer;
    let match_left = match_timer().remaining_ticks(&frame);

    engine.publish(&wasm("patched")).unwrap();
    wait_until(|| engine.schedule() == every(100));
    assert_eq!(engine.ticker().period(), Duration::from_millis(100));
    let new = engine.entity();
    assert_eq!(new.cooldown.duration(), fp!(6000));
    assert_eq!(new.cooldown.remaining_ticks(&frame), old.cooldown.remaining_ticks(&frame) * 3);
    assert_eq!(match_timer().remaining_ticks(&frame), match_left * 3);
    assert_eq!(Entity { cooldown: old.cooldown, ..new }, old);
    engine.wait_for_ticks();

    engine.publish(&wasm("first")).unwrap();
    wait_until(|| engine.schedule() == every(50));
    assert_eq!(engine.entity(), old);
}

#[test]
fn a_build_that_would_misread_rows_says_why_and_changes_nothing() {
    let engine = Engine::after_a_dash();
    let entity = engine.entity();
    engine.publish(&wasm("faulty")).unwrap();
    let ticker = engine.ticker();
    let reason = "this build would misread the rows of `entity`: \
        `dash.cooldown` changes from GameTimer to FrameTimer";
    assert_eq!(engine.dash(), Err(reason.into()));
    engine.shut_down().unwrap();
    assert_eq!(engine.call(OWNER, "start", json!([])), Err(reason.into()));
    assert_eq!(engine.ticker(), ticker);

    engine.publish(&wasm("first")).unwrap();
    engine.wait_for_ticks();
    assert_eq!(engine.entity(), entity);
    assert_eq!(engine.dash(), Err("ready in 2 s".into()));
}

#[test]
fn a_table_with_no_rows_may_change_its_meaning() {
    let engine = Engine::new(&wasm("first"));
    engine.set_speed(Scale::ZERO);
    engine.publish(&wasm("faulty")).unwrap();
    engine.wait_for_ticks();
}

#[test]
fn the_owner_can_vouch_for_a_tables_rows() {
    let engine = Engine::after_a_dash();
    engine.publish(&wasm("faulty")).unwrap();
    engine.execute("DELETE FROM stored_columns WHERE name = 'entity'");
    engine.wait_for_ticks();
}
