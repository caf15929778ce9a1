//! The rules, as functions of the values in the tables.

use std::sync::LazyLock;
use std::time::Duration;

use timer_dsl::prelude::*;
use timer_dsl::{FPVector2, Origin, Ticker};

qtn! {
    #pragma spacetimedb

    global { GameTimer MatchTimer; }

    component Body {
        FPVector2 Position;
        /// Units a second.
        FPVector2 Velocity;
    }

    component Dash {
        /// While it runs, the body is three times as fast.
        GameTimer Burst;
        GameTimer Cooldown;
    }
}

/// The game's numbers. An error in the file fails every test.
pub static DATA: LazyLock<Prototypes<Components>> = LazyLock::new(|| {
    Prototypes::from_text("arena.toml", include_str!("arena.toml")).expect("the data is valid")
});

const HAS_IDS: &str = "the data has an `arena` and a `runner`, with their components";

/// The frame counts milliseconds, not ticks, so a tick of 48 or 53 ms is worth just that.
const FRAMES_PER_SECOND: u32 = 1000;

/// How this build ticks. The cap limits the first step after the database has been down.
pub fn ticker() -> Ticker {
    Ticker::per_second(20).with_delta_cap(1)
}

/// The state of a new database, stopped.
pub fn new() -> (Ticker, Frame, Globals) {
    let frame = Frame::new(FRAMES_PER_SECOND);
    (ticker(), frame, DATA.materialize("arena", &frame).expect(HAS_IDS).globals.expect(HAS_IDS))
}

/// The numbers that the rows were given. By them a later build tells what play has changed.
#[derive(Save)]
pub struct Origins {
    arena: Origin<Components>,
    runner: Origin<Components>,
}

impl Origins {
    /// This build's.
    pub fn new(frame: &Frame) -> Self {
        let origin = |id| DATA.origin([id], frame).expect(HAS_IDS);
        Self { arena: origin("arena"), runner: origin("runner") }
    }

    /// Gives the globals this build's numbers.
    pub fn retune_globals(&self, globals: &mut Globals, frame: &Frame) {
        let mut all = Components { globals: Some(*globals), ..Components::default() };
        DATA.retune([(&mut all, &mut self.arena.clone())], frame);
        *globals = all.globals.expect(HAS_IDS);
    }

    /// Gives an entity this build's numbers, and says whether it has changed.
    pub fn retune(&self, body: &mut Body, dash: &mut Dash, frame: &Frame) -> bool {
        let mut all = Components { body: Some(*body), dash: Some(*dash), ..Components::default() };
        let count = DATA.retune([(&mut all, &mut self.runner.clone())], frame);
        (*body, *dash) = all.body.zip(all.dash).expect(HAS_IDS);
        count > 0
    }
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
    let runner = DATA.materialize("runner", frame).expect(HAS_IDS);
    let (body, dash) = runner.body.zip(runner.dash).expect(HAS_IDS);
    (Body { velocity, ..body }, dash)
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
    let moved = body.velocity * (step + dashed * 2) / frame.update_rate();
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
