//! `resume` and `catch_up`.

use std::collections::BTreeMap;

use timer_dsl::TimerState;
use timer_dsl::prelude::*;

fn frame_at(rate: u32, number: u64) -> Frame {
    let mut frame = Frame::new(rate);
    if number > 0 {
        frame.advance_by(number - 1);
        frame.advance();
    }
    frame
}

fn both(frame: &Frame, span: Span) -> (FrameTimer, GameTimer) {
    (FrameTimer::new(frame, span), GameTimer::new(frame, span))
}

fn resumed<S: Save>(from: &Frame, state: &S, onto: &Frame) -> S {
    save::resume(&save::to_vec(from, state).unwrap(), onto).unwrap()
}

fn caught_up<S: Save>(from: &Frame, state: &S, onto: &Frame) -> S {
    save::catch_up(&save::to_vec(from, state).unwrap(), onto).unwrap()
}

#[test]
fn resuming_keeps_the_time_left() {
    let timers = both(&frame_at(60, 500), Span::ticks(120));
    for onto in [frame_at(60, 0), frame_at(60, 1_000_000)] {
        let (real, game) = resumed(&frame_at(60, 530), &timers, &onto);
        assert_eq!((real.remaining_frames(&onto), real.duration()), (90, 120));
        assert_eq!((game.remaining_ticks(&onto), game.duration()), (fp!(90), fp!(120)));
    }
}

#[test]
fn resuming_at_another_rate_keeps_the_seconds() {
    let (timers, onto) = (both(&frame_at(30, 0), Span::ticks(60)), frame_at(60, 7));
    let (real, game) = resumed(&frame_at(30, 15), &timers, &onto);
    assert_eq!((real.remaining_frames(&onto), real.duration()), (90, 120));
    assert_eq!((game.remaining_ticks(&onto), game.duration()), (fp!(90), fp!(120)));
}

#[test]
fn time_left_never_rounds_to_zero() {
    let (from, onto) = (frame_at(10_000, 3), frame_at(1, 0));
    let timers = both(&from, Span::ticks(FP::EPSILON));
    for (real, game) in
        [resumed(&from, &timers, &onto), caught_up(&from, &timers, &from.with_rate(1))]
    {
        assert_eq!(
            (real.remaining_frames(&onto), real.duration(), game.duration()),
            (1, 1, FP::EPSILON)
        );
        assert!(game.is_running(&onto));
    }
    let (_, game) = caught_up(&from, &timers, &from.with_rate(1));
    assert_eq!(game.remaining_ticks(&from.with_rate(1)), FP::EPSILON);
}

#[test]
fn an_ended_timer_stays_ended_before_frame_zero() {
    let (timers, onto) = (both(&frame_at(60, 0), Span::ticks(100)), Frame::new(60));
    let (mut real, game) = resumed(&frame_at(60, 600), &timers, &onto);
    assert_eq!((real.state(&onto), real.overshoot_frames(&onto)), (TimerState::Ended, 500));
    assert_eq!((game.state(&onto), game.overshoot_ticks(&onto)), (TimerState::Ended, fp!(500)));
    assert!(!real.has_stopped_this_frame(&onto) && !game.has_stopped_this_tick(&onto));
    assert_eq!(save::from_slice(&save::to_vec(&onto, &real).unwrap()).ok(), Some((onto, real)));
    assert_eq!(real.repeat(&onto), 6);
}

#[test]
fn a_stop_is_not_reported_a_second_time_until_a_restart() {
    let (from, timer) = (frame_at(60, 10), FrameTimer::from_frames(&frame_at(60, 0), 10));
    assert!(timer.has_stopped_this_frame(&from));
    let mut after_a_jump = frame_at(60, 0);
    after_a_jump.advance_by(5000);

    for mut onto in [Frame::new(60), after_a_jump] {
        let mut timer = resumed(&from, &timer, &onto);
        assert!(timer.state(&onto) == TimerState::Ended && !timer.has_stopped_this_frame(&onto));
        assert_eq!(
            save::from_slice(&save::to_vec(&onto, &timer).unwrap()).ok(),
            Some((onto, timer))
        );
        timer.restart_keeping_overshoot(&onto);
        onto.advance_by(10);
        assert!(timer.has_stopped_this_frame(&onto));
    }
    assert!(!caught_up(&from, &timer, &after_a_jump).has_stopped_this_frame(&after_a_jump));
}

#[test]
fn paused_ready_and_unset_stay_so_and_spans_are_left_alone() {
    let make = |frame: &Frame| {
        let mut paused = GameTimer::from_seconds(frame, 2);
        paused.pause(frame);
        (paused, FrameTimer::ready(frame, Span::seconds(1)), GameTimer::UNSET, Span::ticks(45))
    };
    let (from, onto) = (frame_at(30, 100), frame_at(60, 9000));
    assert_eq!(resumed(&from, &make(&from), &onto), make(&onto));
    assert_eq!(caught_up(&from, &make(&from), &onto), make(&onto));
}

#[test]
fn timers_are_reached_however_deeply_they_lie() {
    #[derive(Save, Debug, PartialEq)]
    enum Buff {
        Timed { ends: Box<Option<GameTimer>> },
    }
    let make = |frame: &Frame| {
        let buff = Buff::Timed { ends: Box::new(Some(GameTimer::from_seconds(frame, 3))) };
        BTreeMap::from([(1_u8, vec![([buff],)])])
    };
    let (from, onto) = (frame_at(60, 77), frame_at(20, 5));
    assert_eq!(resumed(&from, &make(&from), &onto), make(&onto));
}

#[test]
fn a_bush_goes_on_growing_through_an_update_of_the_rate() {
    let saved_on = frame_at(30, 12_345);
    let bush = both(&saved_on, Span::seconds(5 * 60));
    let mut later = saved_on.with_rate(60);
    later.advance_by(3600 * 60);

    let (real, game) = caught_up(&saved_on, &bush, &later);
    assert_eq!(
        [real.overshoot_seconds(&later), game.overshoot_seconds(&later)],
        [FP::from_int(55 * 60); 2]
    );
    assert!(real.has_stopped_this_frame(&later));
}

#[test]
fn catching_up_at_the_same_rate_changes_nothing() {
    let timers = [both(&frame_at(60, 0), Span::ticks(5)), both(&frame_at(60, 0), Span::ticks(500))];
    assert_eq!(caught_up(&frame_at(60, 10), &timers, &frame_at(60, 100)), timers);
}

#[test]
fn a_lower_rate_brings_no_ended_timer_back() {
    let (from, timer) = (frame_at(60, 3), FrameTimer::from_frames(&frame_at(60, 0), 3));
    let onto = from.with_rate(30);
    assert_eq!(caught_up(&from, &timer, &onto).state(&onto), TimerState::Ended);
}

#[test]
fn catching_up_to_an_earlier_frame_is_an_error() {
    let bytes = save::to_vec(&frame_at(60, 100), &GameTimer::UNSET).unwrap();
    let error = save::catch_up::<GameTimer>(&bytes, &frame_at(60, 99)).unwrap_err();
    assert_eq!(error.kind(), save::ErrorKind::EarlierFrame);
}

#[test]
fn a_timer_and_a_save_made_on_frame_zero_come_back_as_they_were() {
    let frame = Frame::new(60);
    let timers = [both(&frame, Span::ZERO), both(&frame, Span::ticks(1))];
    let (frame_back, back) = save::from_slice(&save::to_vec(&frame, &timers).unwrap()).unwrap();
    assert_eq!((frame_back, back), (frame, timers));
    assert!(back[0].0.is_set() && back[0].0.has_stopped_this_frame(&frame_back));
}

#[test]
fn state_with_a_frame_of_its_own_opens_only_on_the_saved_frame() {
    let (mut world, mut minigame) = (Frame::new(60), Frame::new(60));
    world.advance_by(6000);
    minigame.advance_by(600);
    let state = vec![(minigame, GameTimer::from_seconds(&minigame, 2))];
    let bytes = save::to_vec(&world, &state).unwrap();
    assert_eq!(save::from_slice(&bytes).unwrap(), (world, state));
    for load in [save::resume::<Vec<(Frame, GameTimer)>>, save::catch_up] {
        let error = load(&bytes, &world.with_rate(120)).unwrap_err();
        assert!(error.to_string().contains("holds a `Frame` of its own"), "{error}");
        assert_eq!(error.kind(), save::ErrorKind::Mismatch);
    }
}

#[test]
fn a_stamp_that_would_be_wrong_in_the_next_run_is_not_saved() {
    use timer_dsl::{Clock, Stamp, StampScheduler};

    let frame = Frame::new(60);
    assert!(save::to_vec(&frame, &[Stamp::UNSET, Stamp::at(Clock::Game, 5)]).is_ok());
    for clock in [Clock::Server, Clock::Real] {
        let (stamp, mut timers) = (Stamp::at(clock, 86_410), StampScheduler::new());
        timers.insert_at(stamp, 1_u8);
        for error in [save::to_vec(&frame, &Some(stamp)), save::to_vec(&frame, &timers)] {
            assert!(error.unwrap_err().to_string().contains("clocks.remaining(stamp)"));
        }
        assert_eq!(stamp, postcard::from_bytes(&postcard::to_allocvec(&stamp).unwrap()).unwrap());
    }
}
