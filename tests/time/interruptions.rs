//! Timers across pauses, changes of duration and changes of rate.

use std::fmt::Debug;

use timer_dsl::gameplay::{self, OnOwnTime};
use timer_dsl::prelude::*;
use timer_dsl::{CountsTicks, DeadlineTimer, OnGameTicks, TimerState};

trait Stored: Save + serde::Serialize + serde::de::DeserializeOwned + PartialEq + Debug {}

impl<T: Save + serde::Serialize + serde::de::DeserializeOwned + PartialEq + Debug> Stored for T {}

fn reloaded<T: Stored>(frame: &Frame, value: T) -> T {
    assert_eq!(value, serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap());
    assert_eq!(value, postcard::from_bytes(&postcard::to_allocvec(&value).unwrap()).unwrap());
    let (_, loaded) = save::from_slice(&save::to_vec(frame, &value).unwrap()).unwrap();
    assert_eq!(value, loaded);
    loaded
}

#[test]
fn a_duration_that_changes_on_every_frame_ends_between_the_two() {
    for (short, long) in [(60, 61), (10, 11), (30, 45), (60, 120), (5, 500)] {
        let mut frame = Frame::new(60);
        let mut timer = FrameTimer::from_frames(&frame, short);
        while timer.is_running(&frame) {
            timer.set_duration(&frame, Span::ticks([short, long][frame.number() as usize % 2]));
            frame.advance();
        }
        assert!((short..=long).contains(&frame.number()), "{short}, {long}: {}", frame.number());
    }
}

#[test]
fn haste_that_is_put_on_and_taken_off_never_ends_a_timer_late() {
    for length in 2..200 {
        let mut frame = Frame::new(60);
        let mut timer = GameTimer::from_ticks(&frame, length);
        frame.advance();
        timer.set_duration(&frame, Span::ticks(length) / Scale::from(1.3));
        timer.set_duration(&frame, Span::ticks(length));
        frame.advance_by(length - 2);
        assert!(timer.is_running(&frame));
        frame.advance();
        assert!(timer.has_stopped_this_tick(&frame), "{length}");
    }
}

fn pause_after_the_end<K: CountsTicks>()
where
    DeadlineTimer<K>: Stored,
{
    let mut frame = Frame::new(60);
    let mut timer = DeadlineTimer::<K>::from_ticks(&frame, fp!(7.5));
    frame.advance_by(8);
    assert!(timer.pause(&frame) && timer.is_paused());
    assert!(reloaded(&frame, timer).has_stopped_this_tick(&frame));
    for frames in [0, 1, 3600] {
        frame.advance_by(frames);
        assert_eq!(
            (timer.state(&frame), timer.has_stopped_this_tick(&frame)),
            (TimerState::Ended, false)
        );
    }
    let (mut asked_early, mut moved, other) = (timer, timer, Frame::new(120));
    assert_eq!((asked_early.repeat(&frame), asked_early.state(&frame)), (1, TimerState::Paused));
    gameplay::rebase(&mut moved, &frame, &other).unwrap();
    assert_eq!((moved.is_paused(), moved.overshoot_ticks(&other)), (true, fp!(1)));

    assert!(timer.resume(&frame) && !timer.has_stopped_this_tick(&frame));
    assert_eq!((timer.repeat(&frame), timer.remaining_ticks(&frame)), (1, fp!(7)));
}

#[test]
fn a_timer_that_is_paused_after_its_end_gains_no_intervals() {
    pause_after_the_end::<OnGameTicks>();
    pause_after_the_end::<OnOwnTime>();

    let mut frame = Frame::new(60);
    let mut timer = FrameTimer::from_frames(&frame, 10);
    frame.advance_by(25);
    assert!(timer.pause(&frame) && reloaded(&frame, timer).has_stopped_this_frame(&frame));
    frame.advance_by(3600);
    assert_eq!((timer.repeat(&frame), timer.remaining_frames(&frame)), (2, 5));
}

fn shorten_while_the_game_is_paused<K: CountsTicks>(mut timer: DeadlineTimer<K>)
where
    DeadlineTimer<K>: Stored,
{
    let (mut frame, mut other) = (Frame::new(60), Frame::new(50));
    timer.restart_with(&frame, Span::seconds(1));
    frame.set_game_time_scale(0);
    frame.advance();
    assert!(timer.shorten(&frame, Span::seconds(5)));
    let mut moved = reloaded(&frame, timer);
    gameplay::rebase(&mut moved, &frame, &other).unwrap();
    frame.advance();
    frame.set_game_time_scale(1);
    for (timer, frame) in [(timer, &mut frame), (moved, &mut other)] {
        assert_eq!(timer.state(frame), TimerState::Ended);
        let stops = [(); 3].map(|()| {
            let has_stopped = timer.has_stopped_this_tick(frame);
            frame.advance();
            has_stopped
        });
        assert_eq!(stops, [false, true, false]);
    }
}

#[test]
fn a_timer_shortened_while_the_game_is_paused_has_ended_and_reports_it_on_the_next_move() {
    shorten_while_the_game_is_paused(GameTimer::UNSET);
    shorten_while_the_game_is_paused(gameplay::with_time_scale(
        LocalTimer::UNSET,
        &Frame::new(60),
        0,
    ));
}

#[test]
fn trips_to_another_rate_and_back_do_not_add_up() {
    let (home, away) = (Frame::new(60), Frame::new(50));
    for length in 1..100 {
        let mut timer = FrameTimer::from_frames(&home, length);
        for _ in 0..5 {
            gameplay::rebase(&mut timer, &home, &away).unwrap();
            gameplay::rebase(&mut timer, &away, &home).unwrap();
        }
        // Six lengths at 60 Hz share five at 50 Hz.
        let expected = length + u64::from(length % 6 == 3);
        assert_eq!((timer.duration(), timer.remaining_frames(&home)), (expected, expected));
    }
}

#[test]
fn delta_times_add_up_to_the_time_that_passed() {
    for (scale, frames) in [(1.0, 60), (0.01, 6000), (0.0005, 120_000)] {
        let (mut frame, mut sums) = (Frame::new(60), [FP::ZERO; 2]);
        frame.set_game_time_scale(scale);
        for _ in 0..frames {
            frame.advance();
            sums = [sums[0] + frame.delta_time(), sums[1] + frame.unscaled_delta_time()];
        }
        assert_eq!(sums, [FP::ONE, FP::from_int(frames / 60)]);
    }
}

fn one_interval_in_each_frame<K: CountsTicks>()
where
    DeadlineTimer<K>: Stored,
{
    for interruption in ["none", "pause", "rate"] {
        let (mut frame, mut fired) = (Frame::new(60), Vec::new());
        let mut timer = DeadlineTimer::<K>::from_ticks(&frame, 10);
        frame.advance_by(35);
        for tick in 35..=50 {
            if timer.has_stopped_this_tick(&frame) {
                timer.restart_keeping_overshoot(&frame);
                fired.push(tick);
            }
            timer = reloaded(&frame, timer);
            if interruption == "pause" && timer.pause(&frame) {
                frame.advance_by(600);
                let (old, timer) = (frame, &mut timer);
                frame.advance_by(7);
                gameplay::rebase(timer, &old, &frame).unwrap();
                timer.resume(&frame);
            } else if interruption == "rate" {
                gameplay::rebase(&mut timer, &frame, &Frame::new(120)).unwrap();
                gameplay::rebase(&mut timer, &Frame::new(120), &frame).unwrap();
            }
            frame.advance();
        }
        assert_eq!(fired, [35, 36, 37, 40, 50], "{interruption}");
    }
}

#[test]
fn a_restart_under_if_catches_up_after_a_step_of_several_intervals() {
    one_interval_in_each_frame::<OnGameTicks>();
    one_interval_in_each_frame::<OnOwnTime>();

    let mut frame = Frame::new(60);
    let (mut plain, mut hasted) =
        (FrameTimer::from_frames(&frame, 10), LocalTimer::from_ticks(&frame, 10));
    frame.advance_by(25);
    assert!(plain.restart_keeping_overshoot(&frame) && hasted.restart_keeping_overshoot(&frame));
    frame.advance();
    hasted.set_speed(&frame, 2);
    frame.advance();
    assert!(reloaded(&frame, plain).has_stopped_this_frame(&frame));
    assert!(hasted.has_stopped_this_tick(&frame));
    assert!(plain.take_expired(&frame) && !plain.has_stopped_this_frame(&frame));
}
