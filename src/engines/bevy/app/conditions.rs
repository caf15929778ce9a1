//! Run conditions that read the `Frame` alone, and so are saved and rolled back with it.

use bevy_ecs::prelude::*;

use super::version::bevy_ecs;
use crate::{FP, Frame, GameTimer, Span};

/// A run condition that holds in each step that reaches a multiple of `period`, counted in game
/// time from frame 0.
///
/// It does not drift, and holds once in a step that passes several multiples. Use it in the
/// schedule that runs once a step: `Update` may see a frame twice, or not at all.
///
/// ```
/// # use bevy_app::{App, FixedUpdate};
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::{Span, engines::bevy::every};
/// # fn spawn_wave() {}
/// App::new().add_systems(FixedUpdate, spawn_wave.run_if(every(Span::seconds(2))));
/// ```
pub fn every(period: Span) -> impl Fn(Res<Frame>) -> bool + Clone {
    move |frame| {
        let period = length(&frame, period);
        let multiples = frame.game_tick().raw() / period;
        multiples > 0 && has_just_reached(&frame, multiples * period)
    }
}

/// A run condition that holds in the one step that reaches `delay`, counted in game time from
/// frame 0. With no delay that is the first step.
///
/// Like [`every`], it belongs in the schedule that runs once a step.
///
/// ```
/// # use bevy_app::{App, FixedUpdate};
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::{Span, engines::bevy::once_after};
/// # fn open_gates() {}
/// App::new().add_systems(FixedUpdate, open_gates.run_if(once_after(Span::seconds(2))));
/// ```
pub fn once_after(delay: Span) -> impl Fn(Res<Frame>) -> bool + Clone {
    move |frame| has_just_reached(&frame, length(&frame, delay))
}

/// In 1/65536 ticks, and at least one, since no step sees frame 0.
fn length(frame: &Frame, span: Span) -> i64 {
    GameTimer::ready(frame, span).duration().raw().max(1)
}

fn has_just_reached(frame: &Frame, point: i64) -> bool {
    let start = Frame::new(frame.update_rate());
    GameTimer::from_ticks(&start, FP::from_raw(point)).has_stopped_this_tick(frame)
}
