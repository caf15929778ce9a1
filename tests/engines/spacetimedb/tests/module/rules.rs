//! The game's rules, with all state passing through SpacetimeDB's encoding between calls.

use std::time::Duration;

use arena::game::{self, Body, Dash, Globals};
use spacetimedb::sats::bsatn;
use spacetimedb::{SpacetimeType, Timestamp};
use timer_dsl::engines::spacetimedb::Column;
use timer_dsl::{FP, FPVector2, Frame, GameScheduler, Span, Ticker, fp};

use crate::columns::assert_is_a_column;

#[derive(SpacetimeType, Debug, PartialEq)]
struct Rows {
    ticker: Ticker,
    frame: Frame,
    globals: Globals,
    body: Body,
    dash: Dash,
}

/// A time of the host's, some microseconds into 2026.
fn at(micros: i64) -> Duration {
    let timestamp = Timestamp::from_micros_since_unix_epoch(1_767_225_600_000_000 + micros);
    timestamp.to_duration_since_unix_epoch().unwrap()
}

const MS: i64 = 1000;

impl Rows {
    /// With a body that moves one unit a millisecond.
    fn started() -> Self {
        let (ticker, frame, globals) = game::new();
        let (body, dash) = game::spawn(&frame, FPVector2::new(fp!(1000), FP::ZERO));
        let mut rows = Self { ticker, frame, globals, body, dash };
        rows.start(0);
        rows
    }

    fn start(&mut self, micros: i64) {
        game::start(&mut self.ticker, &self.frame, &mut self.globals, at(micros));
    }

    /// Says whether the entity's row would be written.
    fn tick(&mut self, micros: i64) -> bool {
        *self = bsatn::from_slice(&bsatn::to_vec(self).unwrap()).unwrap();
        game::tick(&mut self.ticker, &mut self.frame, &self.globals, at(micros))
            .is_some_and(|step| game::update(&mut self.body, &self.dash, &self.frame, step))
    }
}

#[test]
fn the_host_is_asked_for_a_tick_every_50_ms() {
    assert_eq!(Rows::started().ticker.period(), Duration::from_millis(50));
}

#[test]
fn uneven_and_skipped_ticks_keep_a_steady_speed() {
    let (mut rows, mut random) = (Rows::started(), fastrand::Rng::with_seed(1));
    for tick in 1..1200 {
        if random.u8(..10) > 0 {
            rows.tick(tick * 50 * MS + random.i64(0..20 * MS));
        }
    }
    rows.tick(60_000 * MS);
    assert_eq!(rows.frame.number(), 60_000);
    assert_eq!(rows.body.position.x, fp!(60000));
    assert_is_a_column(&rows);
}

#[test]
fn a_second_start_changes_nothing() {
    let mut rows = Rows::started();
    rows.start(30 * MS);
    assert_eq!(rows, Rows::started());
}

#[test]
fn stopped_time_is_not_counted() {
    let mut rows = Rows::started();
    rows.tick(50 * MS);
    rows.ticker.stop();
    assert!(!rows.tick(100 * MS));
    rows.start(9_000 * MS);
    rows.tick(9_050 * MS);
    assert_eq!(rows.globals.match_timer.elapsed_ticks(&rows.frame), fp!(100));
}

#[test]
fn an_outage_counts_as_one_second() {
    let mut rows = Rows::started();
    rows.tick(3_600_000 * MS);
    assert_eq!(rows.body.position.x, fp!(1000));
}

#[test]
fn a_resting_entity_is_not_written_while_its_timers_run() {
    let mut rows = Rows::started();
    rows.body.velocity = FPVector2::default();
    game::dash(&mut rows.dash, &rows.frame).unwrap();
    assert!((1..=39).all(|tick| !rows.tick(tick * 50 * MS)));
    assert!(game::dash(&mut rows.dash, &rows.frame).is_err());
    rows.tick(2_000 * MS);
    assert_eq!(game::dash(&mut rows.dash, &rows.frame), Ok(()));
}

#[test]
fn a_dash_that_ends_within_a_tick_counts_for_its_own_length() {
    let mut rows = Rows::started();
    game::dash(&mut rows.dash, &rows.frame).unwrap();
    for millis in [200, 270, 500] {
        assert!(rows.tick(millis * MS));
    }
    assert_eq!(rows.body.position.x, FP::from_int(250 * 3 + 250));
}

#[test]
fn slow_motion_reaches_movement_and_timers() {
    let mut rows = Rows::started();
    rows.frame.set_game_time_scale(0.5);
    rows.tick(1_000 * MS);
    assert_eq!(rows.body.position.x, fp!(500));
    assert_eq!(rows.globals.match_timer.remaining_seconds(&rows.frame), fp!(299.5));
}

#[test]
fn the_end_of_the_match_stops_the_tick_until_the_next_start() {
    let mut rows = Rows::started();
    let ticks = (1..).take_while(|tick| rows.tick(tick * 50 * MS)).count();
    assert_eq!(ticks, 300 * 20);
    assert!(!rows.ticker.is_running());
    rows.start(400_000 * MS);
    assert_eq!(rows.globals.match_timer.remaining_seconds(&rows.frame), fp!(300));
}

#[test]
fn a_scheduler_is_a_column() {
    let (frame, mut actions) = (Frame::new(20), GameScheduler::new());
    let cancelled = actions.insert(&frame, Span::seconds(1), Body::default());
    actions.insert(&frame, Span::seconds(2), Body::default());
    actions.cancel(cancelled);
    assert_is_a_column(&Column(actions));
}
