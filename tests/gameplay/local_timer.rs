//! A `LocalTimer` beside a `GameTimer`, and the calls that only make sense with a speed.

use fastrand::Rng;
use timer_dsl::gameplay::LocalTimer;
use timer_dsl::{Frame, GameTimer, Scale, Span, fp, save};

use crate::script::raw_span;

/// Makes a call on either timer, and prints its answer and everything that can then be asked.
macro_rules! call {
    ($timer:ident: $kind:ident, $frame:expr, $call:expr, $span:expr) => {{
        let (frame, span) = ($frame, $span);
        let mut set = |timer| {
            $timer = timer;
            0
        };
        let answer: u64 = match $call {
            0 => set($kind::new(frame, span)),
            1 => set($kind::ready(frame, span)),
            2 => set($kind::default()),
            3 => $timer.restart(frame).into(),
            4 => $timer.restart_keeping_overshoot(frame).into(),
            5 => $timer.repeat(frame),
            6 => $timer.take_expired(frame).into(),
            7 => $timer.pause(frame).into(),
            8 => $timer.resume(frame).into(),
            9 => $timer.extend(frame, span).into(),
            10 => $timer.shorten(frame, span).into(),
            11 => $timer.start_next(frame, span).into(),
            other => {
                match other {
                    12 => $timer.run_at_least(frame, span),
                    13 => $timer.set_duration(frame, span),
                    14 => $timer.make_ready(),
                    _ => {}
                }
                0
            }
        };
        let timer = $timer;
        (
            (answer, timer.state(frame), timer.is_set(), timer.is_paused()),
            (timer.is_running(frame), timer.has_stopped_this_tick(frame)),
            (timer.span(), timer.remaining(frame), timer.smooth_fraction(frame, 0.5)),
            [timer.duration(), timer.remaining_ticks(frame), timer.duration_normalized(frame)],
            [timer.elapsed_ticks(frame), timer.overshoot_ticks(frame)],
            [timer.remaining_seconds(frame), timer.overshoot_seconds(frame)],
        )
    }};
}

/// The lengths and scales are binary fractions, of which a `GameTimer` rounds nothing. `exact.rs` has
/// the decimal ones.
#[test]
fn at_speed_one_it_equals_a_game_timer_under_every_call() {
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let mut frame = Frame::new(60);
        let (mut local, mut game) = (LocalTimer::UNSET, GameTimer::UNSET);
        for step in 0..150 {
            let length = [0, 1, 65536, random.i64(0..4000) << 9, 1 << 60][random.usize(..5)];
            let call = random.u8(..24);
            match call {
                15..=18 => frame.advance_by(random.u64(..8)),
                19 if seed % 8 == 0 => frame.advance_by(random.u64(..1 << 44)),
                20 => frame.set_game_time_scale([0.0, 1.0, 0.125, 7.5][random.usize(..4)]),
                21 if seed % 2 == 1 => {
                    // Factors that are taken back on the same tick leave no trace.
                    local.set_speed(&frame, 4);
                    local.set_time_scale(&frame, 0.25);
                    local.set_speed(&frame, 1);
                    local.set_time_scale(&frame, 1);
                }
                22 if seed % 2 == 0 => {
                    let bytes = save::to_vec(&frame, &(local, game)).unwrap();
                    frame = frame.with_rate([60, 120, 240][random.usize(..3)]);
                    frame.advance_by(random.u64(..3));
                    let load = if random.bool() { save::resume } else { save::catch_up };
                    if let Ok(loaded) = load(&bytes, &frame) {
                        (local, game) = loaded;
                    }
                }
                _ => {}
            }
            // Only a `LocalTimer` keeps a part of a raw tick, which these calls can leave.
            let pauses = call == 7 || (game.is_paused() && [4, 5, 11].contains(&call));
            if pauses || call == 13 || call == 22 {
                let gain = if call == 13 { length / game.duration().raw().max(1) + 1 } else { 1 };
                let answers = (
                    call!(local: LocalTimer, &frame, call, raw_span(length)),
                    call!(game: GameTimer, &frame, call, raw_span(length)),
                );
                assert_eq!(
                    (answers.0.0, answers.0.1, local.span()),
                    (answers.1.0, answers.1.1, game.span()),
                    "seed {seed}, step {step}"
                );
                let gap = local.remaining_ticks(&frame) - game.remaining_ticks(&frame);
                assert!(
                    gap.raw().abs() <= 2 * gain,
                    "seed {seed}, step {step}: {local:?}, {game:?}"
                );
                local = game.into();
                continue;
            }
            assert_eq!(
                call!(local: LocalTimer, &frame, call, raw_span(length)),
                call!(game: GameTimer, &frame, call, raw_span(length)),
                "seed {seed}, step {step}, call {call}: {local:?} and {game:?} on {frame:?}"
            );
        }
    }
}

#[test]
fn every_call_keeps_both_factors() {
    for call in 3..15 {
        let mut frame = Frame::new(60);
        let mut timer = LocalTimer::from_ticks(&frame, 10);
        timer.set_speed(&frame, 3);
        timer.set_time_scale(&frame, 0.5);
        for _ in 0..2 {
            let _ = call!(timer: LocalTimer, &frame, call, Span::ticks(20));
            assert_eq!((timer.speed(), timer.time_scale()), (3.into(), 0.5.into()), "call {call}");
            frame.advance_by(100);
        }
    }
}

#[test]
fn shortened_to_nothing_it_ends_at_speed_zero() {
    let mut frame = Frame::new(60);
    let mut frozen = LocalTimer::from_seconds(&frame, 1);
    frozen.set_speed(&frame, 0);
    frame.advance();
    assert!(frozen.is_running(&frame) && !frozen.is_paused());

    let mut timer = frozen;
    assert!(timer.shorten(&frame, Span::seconds(5)));
    assert!(timer.has_stopped_this_tick(&frame));

    // While the game stands still, the stop waits for its next move, as a `GameTimer`'s does.
    frame.advance_by(0);
    frozen.shorten(&frame, Span::seconds(5));
    frame.advance();
    assert!(frozen.has_stopped_this_tick(&frame));
}

#[test]
fn the_speed_survives_a_pause() {
    let mut frame = Frame::new(60);
    let mut timer = LocalTimer::from_ticks(&frame, 60);
    timer.pause(&frame);
    timer.set_speed(&frame, 2);
    frame.advance_by(100);
    assert_eq!(timer.ends_in(&frame), None);
    timer.resume(&frame);
    assert_eq!(timer.ends_in(&frame), Some(Span::ticks(30)));
}

#[test]
fn intervals_can_be_handled_one_by_one_after_a_change_of_speed() {
    let mut frame = Frame::new(60);
    let mut waves = LocalTimer::from_ticks(&frame, 10);
    waves.set_speed(&frame, 3.5);
    frame.advance_by(10);
    waves.set_speed(&frame, 0);
    let mut lateness = Vec::new();
    while waves.has_stopped_this_tick(&frame) {
        lateness.push(waves.overshoot_ticks(&frame));
        waves.restart_keeping_overshoot(&frame);
    }
    assert_eq!(lateness, [fp!(25), fp!(15), fp!(5)]);
    assert_eq!(waves.remaining_ticks(&frame), fp!(5));
}

#[test]
fn a_next_phase_and_a_smooth_bar_are_in_own_time() {
    let mut frame = Frame::new(100);
    let mut spell = LocalTimer::from_seconds(&frame, 0.51);
    spell.set_speed(&frame, Scale::ratio(1, 2));
    frame.advance_by(202);
    assert!(spell.start_next(&frame, Span::seconds(2)));
    assert_eq!(spell.ends_in(&frame), Some(Span::ticks(502 - 202)));
    assert_eq!(spell.smooth_fraction(&frame, 1.0), 50.5 / 200.0);
}
