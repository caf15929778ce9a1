//! Changing charges and effects while they run.

use timer_dsl::gameplay::{self, Expiry, PoolPrototype, TimedEffectPrototype};
use timer_dsl::prelude::*;

use crate::script::random_unit;

fn poison(duration: u32, period: u32) -> TimedEffectPrototype {
    TimedEffectPrototype::new(Span::ticks(duration)).with_period(Span::ticks(period))
}

#[test]
fn what_the_last_step_did_is_reported_all_through_the_frame_and_no_longer() {
    let mut frame = Frame::new(60);
    let mut charges = Charges::new(&frame, 3, Span::ticks(5));
    let mut effect = poison(10, 5).with_active(true).materialize(&frame);
    assert!(charges.try_use(&frame, 3));
    frame.advance_by(10);
    assert!(charges.try_use(&frame, 2) && effect.take_expired(&frame));
    effect.apply(&frame);
    let unit = gameplay::with_time_scale((charges, effect), &frame, 0.5);
    let events = |frame: &Frame| {
        let (charges, effect) = unit;
        (
            charges.regained_this_tick(frame),
            effect.has_pulsed_this_tick(frame),
            effect.has_expired_this_tick(frame),
        )
    };
    assert_eq!(events(&frame), (2, true, true));
    for frames in [0, 1] {
        frame.advance_by(frames);
        assert_eq!(events(&frame), (0, false, false));
    }

    let mut mark = poison(10, 5).with_pulse_on_apply(true).materialize(&frame);
    mark.apply(&frame);
    assert!(mark.take_pulses(&frame).count == 1 && mark.has_pulsed_this_tick(&frame));
}

#[test]
fn a_pause_of_any_length_and_a_save_during_it_change_no_answer() {
    for seed in 0..300 {
        let (mut frame, mut unit) = random_unit(seed);
        let (before, was_paused) = (unit.lasting_state(&frame), unit.timer.is_paused());
        unit.timer.pause(&frame);
        assert!(
            unit.charges.pause(&frame) && unit.effect.pause(&frame) && unit.stopwatch.pause(&frame)
        );
        // Whole ticks, so that the clock is as far between two raw ticks as it was.
        frame.set_game_time_scale(1);
        frame.advance_by(1000);
        (frame, unit) = save::from_slice(&save::to_vec(&frame, &unit).unwrap()).unwrap();
        assert!(unit.effect.is_paused() && gameplay::ends_in(&unit, &frame).is_none());
        if !was_paused {
            unit.timer.resume(&frame);
        }
        assert!(
            unit.charges.resume(&frame)
                && unit.effect.resume(&frame)
                && unit.stopwatch.resume(&frame)
        );
        assert_eq!(unit.lasting_state(&frame), before, "seed {seed}");
    }
}

#[test]
fn a_paused_pool_stays_paused_through_a_change_of_speed() {
    let mut frame = Frame::new(60);
    let mut pool = PoolPrototype::new(9).with_regen(1).with_start(0).materialize(&frame);
    assert!(pool.pause(&frame) && !pool.pause(&frame));
    pool.set_speed(&frame, 3);
    frame.advance_by(600);
    assert!(pool.is_empty(&frame) && pool.resume(&frame));
    assert_eq!(pool.ends_in(&frame), Some(Span::ticks(180)));
}

#[test]
fn overfilled_charges_last_through_time_refunds_and_a_change_of_rate() {
    let (mut frame, mut other) = (Frame::new(60), Frame::new(7));
    let mut dash = Charges::new(&frame, 2, Span::seconds(1));
    dash.overfill(&frame, 3);
    frame.advance_by(600);
    dash.add(&frame, 1);
    dash.set_recharge(&frame, Span::seconds(2));
    gameplay::rebase(&mut dash, &frame, &other).unwrap();
    assert_eq!((dash.available(&other), dash.ends_in(&other)), (5, None));
    assert!(dash.try_use(&other, 4));
    assert_eq!(dash.ends_in(&other), Some(Span::ticks(14)));
    assert_eq!(format!("{dash:?}"), "Charges(2 x 14 ticks, 1 until 14)");
    other.advance_by(600);
    assert_eq!(dash.available(&other), 2);
    dash.overfill(&other, u32::MAX);
    assert_eq!(dash.available(&other), u32::MAX);
}

#[test]
fn extending_adds_pulses_and_shortening_takes_stacks_in_turn() {
    let mut frame = Frame::new(60);
    let rules = poison(10, 4).with_max_stacks(4).with_expiry(Expiry::OneStack);
    let mut effect = rules.with_partial_last_pulse(true).materialize(&frame);
    assert!(!effect.extend(&frame, Span::ticks(5)));
    (0..4).for_each(|_| effect.apply(&frame));
    assert!(effect.extend(&frame, Span::ticks(2)) && effect.remove_stacks(&frame, 1) == 1);
    assert!(effect.shorten(&frame, Span::ticks(17)));
    assert_eq!((effect.stacks(&frame), effect.fraction(&frame)), (2, fp!(0.5)));
    effect.set_speed(&frame, 5);
    assert_eq!(effect.ends_in(&frame), Some(Span::ticks(1)));
    frame.advance();
    assert!(effect.shorten(&frame, Span::ticks(10)) && effect.has_expired_this_tick(&frame));
    // One pulse of two stacks, and a quarter of a period of one.
    assert_eq!((effect.take_pulses(&frame).weight, effect.take_expired(&frame)), (fp!(2.25), true));
}

#[test]
fn a_restart_never_cuts_an_effect_short() {
    let mut frame = Frame::new(60);
    let mut stun = poison(100, 10).with_carry_over(0.1).with_max_stacks(9).materialize(&frame);
    stun.apply(&frame);
    frame.advance_by(40);
    for (span, left) in [(30, 60), (50, 60), (55, 65), (300, 310)] {
        stun.apply_for(&frame, Span::ticks(span));
        assert_eq!(stun.remaining(&frame), Some(Span::ticks(left)));
    }
    stun.apply(&frame);
    assert_eq!((stun.remaining(&frame), stun.stacks(&frame)), (Some(Span::ticks(310)), 6));
}

#[test]
fn haste_that_comes_and_goes_adds_its_share_of_pulses() {
    let mut frame = Frame::new(60);
    let mut effect = poison(600, 60).with_active(true).materialize(&frame);
    let mut count = 0;
    while effect.is_active(&frame) {
        effect.set_pulse_speed(&frame, [1, 3][frame.number() as usize / 5 % 2]);
        frame.advance();
        count += effect.take_pulses(&frame).count;
    }
    assert_eq!((frame.number(), count), (600, 20));
}

#[test]
fn any_new_rules_leave_an_effect_that_loads() {
    let longest =
        TimedEffectPrototype::new(Span::ticks(u64::MAX)).with_period(Span::ticks(u64::MAX));
    let all =
        [poison(10, 4), poison(10, 0), poison(0, 4), TimedEffectPrototype::endless(), longest];
    for seed in 0..200 {
        let (frame, mut unit) = random_unit(seed);
        let (rules, stacks) = (all[seed as usize % 5], unit.effect.stacks(&frame));
        unit.effect.set_rules(&frame, rules);
        assert_eq!(unit.effect.stacks(&frame), if rules == all[2] { 0 } else { stacks.min(1) });
        unit.effect.set_pulse_speed(&frame, [Scale::ZERO, Scale::MAX][seed as usize % 2]);
        unit.effect.apply_for(&frame, Span::ticks(u64::MAX));
        unit.charges.set_recharge(&frame, Span::ticks([0, 3, u64::MAX][seed as usize % 3]));
        assert_eq!(save::from_slice(&save::to_vec(&frame, &unit).unwrap()).unwrap(), (frame, unit));
    }
}

#[test]
fn hasted_pulses_are_counted_as_in_whole_numbers() {
    for (rate, millis) in [30, 60, 144].into_iter().flat_map(|rate| [(rate, 120), (rate, 700)]) {
        for percent in (5..400).step_by(5) {
            let mut frame = Frame::new(rate);
            let mut effect = TimedEffectPrototype::new(Span::seconds(42))
                .with_period(Span::seconds(millis as f64 / 1000.0))
                .with_active(true)
                .materialize(&frame);
            effect.set_pulse_speed(&frame, Scale::ratio(percent as i64, 100));
            let mut count = 0;
            for step in 1..=u64::from(rate) * 42 {
                frame.advance();
                count += effect.take_pulses(&frame).count;
                assert_eq!(count, step * 10 * percent / (u64::from(rate) * millis));
            }
            assert!(effect.has_expired_this_tick(&frame));
        }
    }
}

#[test]
fn a_pulse_speed_outlives_a_stop_new_rules_and_a_save_at_another_rate() {
    let (mut frame, mut later) = (Frame::new(60), Frame::new(30));
    let rules = poison(600, 60).with_carry_over(0.3);
    let mut effect = rules.with_active(true).materialize(&frame);
    frame.advance_by(30);
    effect.set_pulse_speed(&frame, 0);
    frame.advance_by(90);
    effect.set_pulse_speed(&frame, Scale::ratio(4, 3));
    effect.set_rules(&frame, rules.with_period(Span::seconds(2)));
    assert_eq!(effect, postcard::from_bytes(&postcard::to_allocvec(&effect).unwrap()).unwrap());
    assert_eq!(effect, serde_json::from_str(&serde_json::to_string(&effect).unwrap()).unwrap());

    effect = save::resume(&save::to_vec(&frame, &effect).unwrap(), &later).unwrap();
    assert_eq!(effect.pulse_speed(), Scale::ratio(4, 3));
    // Half a period of 1.5 s is left, and then one follows each 1.5 s.
    let mut pulses = Vec::new();
    while pulses.len() < 2 {
        later.advance();
        pulses.extend(effect.has_pulsed_this_tick(&later).then_some(later.number()));
    }
    assert_eq!(pulses, [23, 68]);
    effect.apply(&later);
    assert_eq!(effect.remaining(&later), Some(Span::ticks(13 * 30)));
}
