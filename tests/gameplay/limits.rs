//! Zero, and the largest lengths, counts and speeds.

use fastrand::Rng;
use timer_dsl::gameplay::{
    self, Charges, Expiry, LocalTimer, Refresh, Stopwatch, TimedEffect, TimedEffectPrototype,
};
use timer_dsl::{FP, Frame, Scale, Span, save};

use crate::script::{Unit, random_script, raw_span};

const LONGEST: u64 = 1 << 44;

#[test]
fn the_defaults_do_nothing_and_have_both_factors_one() {
    let (frame, mut unit) = (Frame::new(60), Unit::default());
    unit.effect.apply(&frame);
    assert!(!unit.timer.is_set() && !unit.effect.is_active(&frame) && !unit.stopwatch.is_running());
    assert!(unit.charges.is_full(&frame) && !unit.charges.try_use(&frame, 1));
    let Unit { timer, charges, effect, stopwatch } = unit;
    assert_eq!(
        [timer.speed(), charges.speed(), effect.speed(), stopwatch.speed()],
        [Scale::ONE; 4]
    );
    assert_eq!([timer.time_scale(), stopwatch.time_scale()], [Scale::ONE; 2]);
    assert_eq!(gameplay::ends_in(&unit, &frame), None);
}

#[test]
fn the_values_stay_small() {
    let sizes = [size_of::<LocalTimer>(), size_of::<Charges>(), size_of::<TimedEffect>()];
    assert!(sizes[0] <= 40 && sizes[1] <= 56 && sizes[2] <= 104, "{sizes:?}");
    assert!(size_of::<gameplay::Pool>() <= 112);
}

#[test]
fn a_bucket_holds_at_most_the_longest_length() {
    let mut frame = Frame::new(60);
    let mut charges = Charges::new(&frame, u32::MAX, Span::ticks(LONGEST / 8 * 3));
    assert_eq!((charges.available(&frame), charges.is_full(&frame)), (2, true));
    assert!(charges.try_use(&frame, 2));
    assert_eq!(charges.next_in(&frame), Span::ticks(LONGEST / 8));
    assert_eq!(charges.full_in(&frame), Span::ticks(LONGEST / 4 * 3));
    frame.advance_by(LONGEST);
    assert_eq!((charges.available(&frame), charges.is_full(&frame)), (2, true));
}

#[test]
fn lengths_counts_and_weights_saturate() {
    let mut frame = Frame::new(60);
    let mut long = TimedEffectPrototype::new(Span::ticks(LONGEST))
        .with_refresh(Refresh::Extend)
        .with_active(true)
        .materialize(&frame);
    long.apply(&frame);
    assert_eq!(long.remaining(&frame), Some(Span::ticks(LONGEST)));

    let rules = TimedEffectPrototype::endless().with_period(raw_span(1)).with_active(true);
    let mut fast = (rules.materialize(&frame), LocalTimer::new(&frame, raw_span(1)));
    let mut stopwatch = Stopwatch::running(&frame);
    gameplay::set_time_scale(&mut fast, &frame, Scale::MAX);
    frame.advance_by(u64::MAX);
    let pulses = fast.0.take_pulses(&frame);
    assert_eq!((pulses.count, pulses.weight, fast.1.repeat(&frame)), (u64::MAX, FP::MAX, u64::MAX));
    stopwatch.stop(&frame);
    assert_eq!(stopwatch.elapsed(&frame), Span::ticks(LONGEST));
}

#[test]
fn the_slowest_speed_loses_nothing() {
    let mut frame = Frame::new(60);
    let mut timer = LocalTimer::from_ticks(&frame, LONGEST);
    timer.set_speed(&frame, Scale::ratio(1, i64::MAX));
    assert_eq!(timer.ends_in(&frame), Some(Span::ticks(LONGEST)));
    frame.advance_by(368_640_000);
    timer.set_speed(&frame, 1);
    assert_eq!(timer.ends_in(&frame), Some(Span::ticks(LONGEST - 1)));
}

#[test]
fn a_hundred_thousand_stacks_run_out_one_by_one() {
    let mut frame = Frame::new(60);
    let mut effect = TimedEffectPrototype::new(Span::ticks(2))
        .with_period(Span::ticks(1))
        .with_max_stacks(u32::MAX)
        .with_expiry(Expiry::OneStack)
        .materialize(&frame);
    (0..100_000).for_each(|_| effect.apply(&frame));
    frame.advance_by(1 << 40);
    let pulses = effect.take_pulses(&frame);
    assert_eq!((pulses.count, pulses.weight.raw()), (200_000, (100_000 * 100_001) << 16));
}

/// Overflow would panic here, and a state that the decoder refuses would fail to load.
#[test]
fn extreme_scripts_leave_values_that_load_as_they_were_saved() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let (mut frame, mut unit) = (Frame::new(60), Unit::default());
        for (step, argument) in random_script(&mut random.fork(), 40) {
            let mut pick = |words: [&'static str; 3]| random.choice(words).unwrap();
            let lengths = ["0.00002t", "17592186044416t", "9999999999999.7t"];
            let argument = match (step, argument.splitn(3, ' ').nth(2)) {
                ("jump", _) => pick(["1", "4000000000", "9000000000000"]).into(),
                ("speed" | "bubble", _) => pick(["0", "65536", "0.000000001"]).into(),
                ("timer" | "extend" | "refund", _) => pick(lengths).into(),
                ("add" | "max", _) => pick(["1", "3", "4294967295"]).into(),
                ("charges", _) => format!("4294967295 {}", pick(lengths)),
                (_, Some(rules)) => format!("{} {} {rules}", pick(lengths), pick(lengths)),
                _ => argument,
            };
            unit.step(&mut frame, step, &argument);
            unit.lasting_state(&frame);
            assert_eq!(
                save::from_slice(&save::to_vec(&frame, &unit).unwrap()).unwrap(),
                (frame, unit)
            );
        }
        // A frame from before the last change is a mistake, but not one that may lose a save.
        let (bytes, mut other) = (save::to_vec(&frame, &unit).unwrap(), Frame::new(10_000));
        for mut unit in [unit, save::resume(&bytes, &other).unwrap()] {
            for (step, argument) in &random_script(&mut random, 10)[4..] {
                unit.step(&mut other, step, argument);
                assert_eq!(
                    save::from_slice(&save::to_vec(&other, &unit).unwrap()).unwrap(),
                    (other, unit)
                );
            }
        }
    }
}
