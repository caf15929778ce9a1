//! A SpacetimeDB module that ticks 20 times a second, with timers in its tables.
//!
//! The rules are in [`game`], which needs no host and so runs in ordinary tests. `tables` has the
//! rows, `upgrade` brings them up to date after a republish, and this file has the reducers.

pub mod game;
mod tables;
mod upgrade;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/spacetimedb.md")]
mod manual_page {}

use std::time::Duration;

use spacetimedb::{ReducerContext, Table, reducer};
use tables::*;
use timer_dsl::engines::spacetimedb::Argument;
use timer_dsl::{FPVector2, Scale};
use upgrade::upgrade;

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
    upgrade(ctx)?;
    let (mut state, mut arena) = (owned_state(ctx)?, load_arena(ctx)?);
    game::start(&mut state.ticker, &arena.frame, &mut arena.globals, now(ctx));
    store_state(ctx, state);
    ctx.db.arena().id().update(arena);
    Ok(())
}

/// Stops the tick. No timer runs until the next [`start()`].
#[reducer]
pub fn stop(ctx: &ReducerContext) -> Result<(), String> {
    upgrade(ctx)?;
    let mut state = owned_state(ctx)?;
    state.ticker.stop();
    store_state(ctx, state);
    Ok(())
}

/// Slows, speeds up or pauses the game, with no write to any entity.
#[reducer]
pub fn set_speed(ctx: &ReducerContext, scale: Argument<Scale>) -> Result<(), String> {
    upgrade(ctx)?;
    owned_state(ctx)?;
    let mut arena = load_arena(ctx)?;
    arena.frame.set_game_time_scale(scale.0?);
    ctx.db.arena().id().update(arena);
    Ok(())
}

/// Moves the game on by the time since the last tick.
#[reducer]
pub fn tick(ctx: &ReducerContext, _timer: TickTimer) -> Result<(), String> {
    // The server keeps clients out, but lets the owner call it.
    if ctx.sender() != ctx.database_identity() {
        return Err("only the scheduler may call `tick`".into());
    }
    upgrade(ctx)?;
    let (mut state, mut arena) = (load_state(ctx)?, load_arena(ctx)?);
    if let Some(step) = game::tick(&mut state.ticker, &mut arena.frame, &arena.globals, now(ctx)) {
        for mut entity in ctx.db.entity().iter() {
            // Each write goes to every subscriber, so a row that is the same is left alone.
            if game::update(&mut entity.body, &entity.dash, &arena.frame, step) {
                ctx.db.entity().id().update(entity);
            }
        }
    }
    store_state(ctx, state);
    ctx.db.arena().id().update(arena);
    Ok(())
}

/// Adds an entity of the caller's.
#[reducer]
pub fn spawn(ctx: &ReducerContext, velocity: FPVector2) -> Result<(), String> {
    upgrade(ctx)?;
    let (body, dash) = game::spawn(&load_arena(ctx)?.frame, velocity);
    ctx.db.entity().insert(Entity { id: 0, player: ctx.sender(), body, dash });
    Ok(())
}

/// Makes an entity of the caller's dash, if its cooldown allows.
#[reducer]
pub fn dash(ctx: &ReducerContext, id: u64) -> Result<(), String> {
    upgrade(ctx)?;
    let own = ctx.db.entity().id().find(id).filter(|entity| entity.player == ctx.sender());
    let mut entity = own.ok_or("you have no such entity")?;
    game::dash(&mut entity.dash, &load_arena(ctx)?.frame)?;
    ctx.db.entity().id().update(entity);
    Ok(())
}

fn now(ctx: &ReducerContext) -> Duration {
    ctx.timestamp.to_duration_since_unix_epoch().unwrap_or_default()
}

fn owned_state(ctx: &ReducerContext) -> Result<TickState, String> {
    let state = load_state(ctx)?;
    if state.owner == ctx.sender() { Ok(state) } else { Err("only the owner may do that".into()) }
}
