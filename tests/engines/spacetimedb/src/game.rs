//! The rules, as functions of the values in the tables.

use std::time::Duration;

use timer_dsl::prelude::*;
use timer_dsl::{FPVector2, Ticker};

qtn! {
    #pragma spacetimedb

    global { GameTimer MatchTimer = 300s ready; }

    component Body {
        FPVector2 Position;
        /// Units a second.
        FPVector2 Velocity;
    }

    component Dash {
        /// While it runs, the body is three times as fast.
        GameTimer Burst = 0.25s ready;
        GameTimer Cooldown = 2s ready;
    }
}

/// The frame counts milliseconds, not ticks, so a tick of 48 or 53 ms is worth just that.
const FRAMES_PER_SECOND: u32 = 1000;

/// The state of a new database, stopped.
pub fn new() -> (Ticker, Frame, Globals) {
    let frame = Frame::new(FRAMES_PER_SECOND);
    // The cap limits the first step after the database has been down.
    let ticker = Ticker::per_second(20).with_delta_cap(1);
    (ticker, frame, GlobalsPrototype::default().materialize(&frame))
}

/// Starts the ticker, and the match unless one is under way.
pub fn start(ticker: &mut Ticker, frame: &Frame, globals: &mut Globals, now: Duration) {
    ticker.start(now);
    if !globals.match_timer.is_running(frame) {
        globals.match_timer.restart(frame);
    }
}

/// Advances the frame by the measured time, and gives the game ticks that this was worth.
///
/// The tick that ends the match stops the ticker. While it is stopped this gives `None`.
pub fn tick(
    ticker: &mut Ticker,
    frame: &mut Frame,
    globals: &Globals,
    now: Duration,
) -> Option<FP> {
    let before = frame.game_tick();
    frame.advance_time(ticker.measure(now)?.delta);
    if !globals.match_timer.is_running(frame) {
        ticker.stop();
    }
    Some(frame.game_tick() - before)
}

/// A new entity's components.
pub fn spawn(frame: &Frame, velocity: FPVector2) -> (Body, Dash) {
    (Body { velocity, ..Body::default() }, DashPrototype::default().materialize(frame))
}

/// Moves a body over a step of so many game ticks, and says whether it has changed.
pub fn update(body: &mut Body, dash: &Dash, frame: &Frame, step: FP) -> bool {
    let dashed = if dash.burst.is_running(frame) {
        step
    } else if dash.burst.has_stopped_this_tick(frame) {
        step - dash.burst.overshoot_ticks(frame)
    } else {
        FP::ZERO
    };
    let moved = body.velocity * (step + dashed * 2) / FRAMES_PER_SECOND;
    body.position += moved;
    moved != FPVector2::default()
}

/// Starts a dash, or says how long to wait.
pub fn dash(dash: &mut Dash, frame: &Frame) -> Result<(), String> {
    if dash.cooldown.is_running(frame) {
        return Err(format!("ready in {} s", dash.cooldown.remaining_seconds(frame)));
    }
    dash.burst.restart(frame);
    dash.cooldown.restart(frame);
    Ok(())
}
