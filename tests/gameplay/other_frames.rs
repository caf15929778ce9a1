//! `resume` and `catch_up`, at the saved rate and at others.

use timer_dsl::gameplay::{Charges, Expiry, TimedEffectPrototype};
use timer_dsl::{FP, Frame, Span, save};

use crate::script::{Unit, random_unit, raw};

fn later_frame(rate: u32) -> Frame {
    let mut frame = Frame::new(rate);
    frame.advance_by(1234);
    frame
}

#[test]
fn at_the_same_rate_resume_keeps_everything_and_catch_up_equals_waiting() {
    for seed in 0..400 {
        let (mut saved, unit) = random_unit(seed);
        let bytes = save::to_vec(&saved, &unit).unwrap();
        // Whole ticks later, so that both clocks are as far between two raw ticks.
        let mut other = saved;
        other.set_game_time_scale(1);
        other.advance_by(1234);
        let resumed: Unit = save::resume(&bytes, &other).unwrap();
        assert!(!resumed.timer.has_stopped_this_tick(&other));

        for frame in [&mut saved, &mut other] {
            frame.set_game_time_scale(1);
            frame.advance_by(seed % 50);
        }
        let caught_up: Unit = save::catch_up(&bytes, &saved).unwrap();
        assert_eq!(resumed.lasting_state(&other), unit.lasting_state(&saved), "seed {seed}");
        assert_eq!(caught_up.lasting_state(&saved), unit.lasting_state(&saved), "seed {seed}");
    }
}

#[test]
fn at_another_rate_resume_keeps_counts_and_factors_and_rescales_lengths() {
    for seed in 0..600 {
        let (saved, mut old) = random_unit(seed);
        let frame = later_frame([1, 7, 50, 144, 10_000][seed as usize % 5]);
        let mut new: Unit = save::resume(&save::to_vec(&saved, &old).unwrap(), &frame).unwrap();

        let lengths = |unit: &Unit, frame| {
            let effect = unit.effect.remaining(frame).unwrap_or_default();
            [unit.timer.remaining(frame), unit.charges.next_in(frame), effect].map(raw)
        };
        let scaled = |raw| raw * i64::from(frame.update_rate()) / i64::from(saved.update_rate());
        for (old, new) in lengths(&old, &saved).into_iter().zip(lengths(&new, &frame)) {
            // What was saved had been rounded by less than one unit, and what is loaded is too.
            assert!((scaled(old - 1)..=scaled(old + 1) + 1).contains(&new), "seed {seed}");
            assert_eq!(old == 0, new == 0, "seed {seed}");
        }
        let kept = |unit: &mut Unit, frame| {
            let Unit { timer, charges, effect, stopwatch } = unit;
            (
                (timer.state(frame), charges.available(frame), charges.is_full(frame)),
                (effect.stacks(frame), effect.take_pulses(frame), effect.take_expired(frame)),
                [timer.speed(), charges.speed(), effect.speed(), stopwatch.speed()],
                [timer.time_scale(), charges.time_scale(), effect.time_scale()],
            )
        };
        assert_eq!(kept(&mut new, &frame), kept(&mut old, &saved), "seed {seed}");
    }
}

#[test]
fn at_another_rate_catch_up_is_resume_and_then_the_time_away() {
    for seed in 0..400 {
        let (saved, unit) = random_unit(seed);
        let bytes = save::to_vec(&saved, &unit).unwrap();
        // At a multiple of the rate, the saved moment is a whole raw tick.
        let mut frame = saved.with_rate(saved.update_rate() * 3);
        if frame.game_tick() != saved.game_tick() * 3 {
            continue;
        }
        let resumed: Unit = save::resume(&bytes, &frame).unwrap();
        frame.advance_by(seed);
        let caught_up: Unit = save::catch_up(&bytes, &frame).unwrap();
        assert_eq!(caught_up.lasting_state(&frame), resumed.lasting_state(&frame), "seed {seed}");
    }
}

#[test]
fn a_charge_that_has_just_come_back_is_not_rounded_away() {
    let saved = Frame::new(60);
    let mut dash = Charges::new(&saved, 9, Span::ticks(1));
    dash.try_use(&saved, 2);
    for rate in 1..200 {
        let frame = Frame::new(rate);
        let loaded: Charges = save::resume(&save::to_vec(&saved, &dash).unwrap(), &frame).unwrap();
        assert_eq!((loaded.available(&frame), loaded.next_in(&frame)), (7, loaded.recharge()));
    }
}

#[test]
fn a_pulse_on_an_end_stays_on_it() {
    for (duration, period, expiry) in
        [(28, 7, Expiry::All), (28, 7, Expiry::OneStack), (7, 3, Expiry::OneStack)]
    {
        let mut saved = Frame::new(60);
        let mut effect = TimedEffectPrototype::new(Span::ticks(duration))
            .with_period(Span::ticks(period))
            .with_max_stacks(6)
            .with_expiry(expiry)
            .with_partial_last_pulse(expiry == Expiry::All)
            .materialize(&saved);
        (0..6).for_each(|_| effect.apply(&saved));
        saved.advance_by(2);
        let bytes = save::to_vec(&saved, &effect).unwrap();
        saved.advance_by(1000);
        let expected = effect.take_pulses(&saved);
        assert!(expected.weight > FP::ZERO);

        for rate in 1..200 {
            let mut frame = Frame::new(rate);
            effect = save::resume(&bytes, &frame).unwrap();
            frame.advance_by(1000);
            assert_eq!(effect.take_pulses(&frame), expected, "{duration}, {period} at {rate} Hz");
        }
    }
}
