//! The rows of the game.

use spacetimedb::{Identity, ReducerContext, ScheduleAt, Table, table};
use timer_dsl::{Frame, Ticker};

use crate::game::{Body, Dash, Globals};

/// While its one row exists, the host calls `tick`.
#[table(accessor = tick_timer, scheduled(crate::tick))]
pub struct TickTimer {
    #[primary_key]
    #[auto_inc]
    pub scheduled_id: u64,
    pub scheduled_at: ScheduleAt,
}

/// One row, private: when the last tick ran, and who may stop the next.
#[table(accessor = tick_state)]
pub struct TickState {
    #[primary_key]
    pub id: u8,
    pub ticker: Ticker,
    pub owner: Identity,
}

/// One row, public: clients need the frame to read any timer.
#[table(accessor = arena, public)]
pub struct Arena {
    #[primary_key]
    pub id: u8,
    pub frame: Frame,
    pub globals: Globals,
}

/// What the tick moves.
#[table(accessor = entity, public)]
pub struct Entity {
    #[primary_key]
    #[auto_inc]
    pub id: u64,
    pub player: Identity,
    pub body: Body,
    pub dash: Dash,
}

pub const ONLY_ROW: u8 = 0;

pub fn load_state(ctx: &ReducerContext) -> Result<TickState, String> {
    ctx.db.tick_state().id().find(ONLY_ROW).ok_or_else(|| "`tick_state` has no row".into())
}

pub fn load_arena(ctx: &ReducerContext) -> Result<Arena, String> {
    ctx.db.arena().id().find(ONLY_ROW).ok_or_else(|| "`arena` has no row".into())
}

/// Stores the ticker, and has the host call `tick` at its rate for as long as it runs.
pub fn store_state(ctx: &ReducerContext, state: TickState) {
    let wanted = state.ticker.is_running().then(|| ScheduleAt::from(state.ticker.period()));
    let timer = ctx.db.tick_timer().iter().next();
    if timer.as_ref().map(|timer| timer.scheduled_at) != wanted {
        if let Some(timer) = timer {
            ctx.db.tick_timer().delete(timer);
        }
        if let Some(scheduled_at) = wanted {
            ctx.db.tick_timer().insert(TickTimer { scheduled_id: 0, scheduled_at });
        }
    }
    ctx.db.tick_state().id().update(state);
}
