//! Phases, bars, text, span arithmetic and amounts per second.

use timer_dsl::{FP, Frame, FrameTimer, GameTimer, Scale, Span, fp};

#[test]
fn a_second_phase_ends_on_time_however_late_it_is_started() {
    for late in [0, 1, 50, 500] {
        let mut frame = Frame::new(60);
        let mut spell = GameTimer::from_seconds(&frame, 0.51);
        assert!(!spell.start_next(&frame, Span::seconds(2)));
        frame.advance_by(31 + late);
        assert!(spell.start_next(&frame, Span::seconds(2)));
        frame.advance_by(1000);
        let end = frame.game_tick() - spell.overshoot_ticks(&frame);
        assert_eq!((end, spell.duration()), (Span::seconds(2.51).to_ticks(&frame), fp!(120)));
    }
}

#[test]
fn a_smooth_bar_meets_the_next_frames_fraction() {
    for scale in [0.0, 0.25, 1.0, 3.0] {
        let mut frame = Frame::new(60);
        frame.set_game_time_scale(scale);
        let (game, real) = (GameTimer::from_ticks(&frame, 8), FrameTimer::from_frames(&frame, 8));
        for _ in 0..40 {
            let ahead = (game.smooth_fraction(&frame, 1.0), real.smooth_fraction(&frame, 1.0));
            frame.advance();
            let now = (game.duration_normalized(&frame), real.duration_normalized(&frame));
            assert_eq!(ahead, (now.0.to_f32(), now.1.to_f32()));
        }
    }
}

#[test]
fn a_smooth_bar_stays_between_zero_and_one() {
    let frame = Frame::new(60);
    let mut timer = GameTimer::from_ticks(&frame, 8);
    let alphas = [f32::NAN, -1.0, f32::INFINITY];
    assert_eq!(alphas.map(|alpha| timer.smooth_fraction(&frame, alpha)), [0.0, 0.0, 0.125]);
    timer.pause(&frame);
    assert_eq!(timer.smooth_fraction(&frame, 1.0), 0.0);
    timer.extend(&frame, Span::ticks(8));
    assert_eq!(timer.smooth_fraction(&frame, 1.0), 0.0);
    assert_eq!(GameTimer::UNSET.smooth_fraction(&frame, 0.5), 1.0);
}

#[test]
fn text_for_a_player_is_rounded_up() {
    let frame = Frame::new(60);
    for (seconds, clock, tenths) in [
        (0.0, "0:00", "0.0"),
        (1e-9, "0:01", "0.1"),
        (4.2, "0:05", "4.2"),
        (59.95, "1:00", "60.0"),
        (65.0, "1:05", "65.0"),
        (3599.5, "1:00:00", "3599.5"),
        (3723.0, "1:02:03", "3723.0"),
    ] {
        for span in [Span::seconds(seconds), GameTimer::from_seconds(&frame, seconds).span()] {
            assert_eq!(span.clock_text(&frame).to_string(), clock);
            assert_eq!(span.seconds_text(&frame, 1).to_string(), tenths);
        }
    }
    assert_eq!(format!("{:>6}", Span::ticks(60).clock_text(&frame)), "  0:01");
}

#[test]
fn span_arithmetic_saturates_and_keeps_a_shared_unit() {
    let (frame, longest) = (Frame::new(60), Span::ticks(u64::MAX));
    assert_eq!(longest.plus(&frame, longest), longest);
    assert_eq!(longest.checked_add(Span::ticks(1)), None);
    assert_eq!(Span::ZERO.plus(&frame, Span::seconds(0.1)), Span::seconds(0.1));
    assert_eq!(Span::seconds(0.3).minus(&frame, Span::seconds(0.1)), Span::seconds(0.2));
    assert!(Span::seconds(0).compare(&frame, Span::ZERO).is_eq());
    let left = GameTimer::from_seconds(&frame, 0.51).remaining(&frame);
    assert!(left.compare(&frame, Span::seconds(0.51)).is_eq());
}

#[test]
fn an_amount_per_second_adds_up_exactly_at_any_scale() {
    for (slowness, amount) in [(1, 6), (10, 6), (100, 6), (7, -6)] {
        let mut frame = Frame::new(60);
        assert_eq!(frame.per_second(amount), FP::ZERO);
        frame.set_game_time_scale(Scale::ratio(1, slowness));
        let mut sum = FP::ZERO;
        for _ in 0..600 * slowness {
            frame.advance();
            sum += frame.per_second(amount);
        }
        assert_eq!(sum, FP::from(10 * amount), "at 1/{slowness}");
    }
}
