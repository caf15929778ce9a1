//! A SpacetimeDB module that ticks 20 times a second, with timers in its tables.
//!
//! This file has the tables and reducers. The rules are in [`game`], which needs no host and so
//! runs in ordinary tests.

pub mod game;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/spacetimedb.md")]
mod manual_page {}

use std::time::Duration;

use game::{Body, Dash, Globals};
use spacetimedb::{Identity, ReducerContext, ScheduleAt, Table, reducer, table};
use timer_dsl::{FPVector2, Frame, Scale, Ticker};

/// While its one row exists, the host calls [`tick()`].
#[table(accessor = tick_timer, scheduled(tick))]
pub struct TickTimer {
    #[primary_key]
    #[auto_inc]
    scheduled_id: u64,
    scheduled_at: ScheduleAt,
}

/// One row, private: when the last tick ran, and who may stop the next.
#[table(accessor = tick_state)]
pub struct TickState {
    #[primary_key]
    id: u8,
    ticker: Ticker,
    owner: Identity,
}

/// One row, public: clients need the frame to read any timer.
#[table(accessor = arena, public)]
pub struct Arena {
    #[primary_key]
    id: u8,
    frame: Frame,
    globals: Globals,
}

/// What the tick moves.
#[table(accessor = entity, public)]
pub struct Entity {
    #[primary_key]
    #[auto_inc]
    id: u64,
    player: Identity,
    body: Body,
    dash: Dash,
}

const ONLY_ROW: u8 = 0;

/// Runs when the database is created, and not when new code is published to it.
#[reducer(init)]
pub fn init(ctx: &ReducerContext) -> Result<(), String> {
    let (ticker, frame, globals) = game::new();
    ctx.db.tick_state().insert(TickState { id: ONLY_ROW, ticker, owner: ctx.sender() });
    ctx.db.arena().insert(Arena { id: ONLY_ROW, frame, globals });
    start(ctx)
}

/// Starts the tick, and a new match if the last one is over. A second call changes nothing.
#[reducer]
pub fn start(ctx: &ReducerContext) -> Result<(), String> {
    let (mut state, mut arena) = (owned_state(ctx)?, load_arena(ctx)?);
    game::start(&mut state.ticker, &arena.frame, &mut arena.globals, now(ctx));
    if ctx.db.tick_timer().count() == 0 {
        let scheduled_at = state.ticker.period().into();
        ctx.db.tick_timer().insert(TickTimer { scheduled_id: 0, scheduled_at });
    }
    ctx.db.tick_state().id().update(state);
    ctx.db.arena().id().update(arena);
    Ok(())
}

/// Stops the tick. No timer runs until the next [`start()`].
#[reducer]
pub fn stop(ctx: &ReducerContext) -> Result<(), String> {
    let mut state = owned_state(ctx)?;
    state.ticker.stop();
    ctx.db.tick_state().id().update(state);
    unschedule(ctx);
    Ok(())
}

/// Slows, speeds up or pauses the game, with no write to any entity.
#[reducer]
pub fn set_speed(ctx: &ReducerContext, scale: Scale) -> Result<(), String> {
    owned_state(ctx)?;
    let mut arena = load_arena(ctx)?;
    arena.frame.set_game_time_scale(scale);
    ctx.db.arena().id().update(arena);
    Ok(())
}

/// Moves the game on by the time since the last tick.
#[reducer]
pub fn tick(ctx: &ReducerContext, _timer: TickTimer) -> Result<(), String> {
    if ctx.sender() != ctx.database_identity() {
        return Err("only the scheduler may call `tick`".into());
    }
    let (mut state, mut arena) = (load_state(ctx)?, load_arena(ctx)?);
    if let Some(step) = game::tick(&mut state.ticker, &mut arena.frame, &arena.globals, now(ctx)) {
        for mut entity in ctx.db.entity().iter() {
            // Each write goes to every subscriber, so a row that is the same is left alone.
            if game::update(&mut entity.body, &entity.dash, &arena.frame, step) {
                ctx.db.entity().id().update(entity);
            }
        }
    }
    if !state.ticker.is_running() {
        unschedule(ctx);
    }
    ctx.db.tick_state().id().update(state);
    ctx.db.arena().id().update(arena);
    Ok(())
}

/// Adds an entity of the caller's.
#[reducer]
pub fn spawn(ctx: &ReducerContext, velocity: FPVector2) -> Result<(), String> {
    let (body, dash) = game::spawn(&load_arena(ctx)?.frame, velocity);
    ctx.db.entity().insert(Entity { id: 0, player: ctx.sender(), body, dash });
    Ok(())
}

/// Makes an entity of the caller's dash, if its cooldown allows.
#[reducer]
pub fn dash(ctx: &ReducerContext, id: u64) -> Result<(), String> {
    let own = ctx.db.entity().id().find(id).filter(|entity| entity.player == ctx.sender());
    let mut entity = own.ok_or("you have no such entity")?;
    game::dash(&mut entity.dash, &load_arena(ctx)?.frame)?;
    ctx.db.entity().id().update(entity);
    Ok(())
}

fn unschedule(ctx: &ReducerContext) {
    for timer in ctx.db.tick_timer().iter() {
        ctx.db.tick_timer().scheduled_id().delete(timer.scheduled_id);
    }
}

fn now(ctx: &ReducerContext) -> Duration {
    ctx.timestamp.to_duration_since_unix_epoch().unwrap_or_default()
}

fn load_state(ctx: &ReducerContext) -> Result<TickState, String> {
    ctx.db.tick_state().id().find(ONLY_ROW).ok_or_else(|| "`tick_state` has no row".into())
}

fn load_arena(ctx: &ReducerContext) -> Result<Arena, String> {
    ctx.db.arena().id().find(ONLY_ROW).ok_or_else(|| "`arena` has no row".into())
}

fn owned_state(ctx: &ReducerContext) -> Result<TickState, String> {
    let state = load_state(ctx)?;
    if state.owner == ctx.sender() { Ok(state) } else { Err("only the owner may do that".into()) }
}
