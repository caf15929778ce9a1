//! How time is cut into steps, and how often speeds are set, changes no answer.

use fastrand::Rng;
use timer_dsl::gameplay::{self, LocalTimer};
use timer_dsl::{Frame, Scale};

use crate::script::random_unit;

#[test]
fn any_slicing_of_time_gives_the_same_answers() {
    for seed in 0..500 {
        let (start, unit) = random_unit(seed);
        let mut random = Rng::with_seed(seed);
        let (mut frame, mut polled, mut taken) = (start, unit, [0; 4]);
        let take = |unit: &mut crate::script::Unit, frame: &mut Frame, taken: &mut [i64; 4]| {
            let [count, weight] = unit.step(frame, "pulses", "");
            let expired = unit.step(frame, "expired", "")[0];
            // A timer with no length repeats once a step.
            let repeats = if unit.timer.span().is_zero() { 0 } else { unit.timer.repeat(frame) };
            *taken = [
                taken[0] + count,
                taken[1] + weight,
                taken[2] | expired,
                taken[3] + repeats as i64,
            ];
            unit.step(frame, "add", "0");
        };
        for _ in 0..40 {
            frame.advance_by(random.u64(..12));
            take(&mut polled, &mut frame, &mut taken);
        }

        let (mut jumped, mut late, mut all) = (start, unit, [0; 4]);
        jumped.advance_by(frame.number() - start.number());
        take(&mut late, &mut jumped, &mut all);
        assert_eq!((late, all), (polled, taken), "seed {seed}");
    }
}

#[test]
fn setting_speeds_on_every_frame_moves_no_end_by_a_unit() {
    for seed in 0..300 {
        let (mut frame, steady) = random_unit(seed);
        let (speed, time_scale) = (steady.timer.speed(), steady.timer.time_scale());
        let (mut fickle, mut random) = (steady, Rng::with_seed(seed));
        for _ in 0..100 {
            frame.advance();
            fickle.set_speed(&frame, Scale::from(random.f64() * 3.0));
            gameplay::set_time_scale(&mut fickle, &frame, random.u8(..3));
            fickle.set_speed(&frame, speed);
            gameplay::set_time_scale(&mut fickle, &frame, time_scale);
            assert_eq!(fickle.state(&frame), steady.state(&frame), "seed {seed}");
        }
        assert_eq!(fickle.lasting_state(&frame), steady.lasting_state(&frame), "seed {seed}");
    }
}

#[test]
fn speeds_that_average_one_end_on_time() {
    let mut frame = Frame::new(60);
    frame.set_game_time_scale(0.25);
    let mut timer = LocalTimer::from_seconds(&frame, 100);
    while timer.is_running(&frame) {
        timer.set_speed(&frame, Scale::ratio([1, 5][frame.number() as usize % 2], 3));
        frame.advance();
    }
    assert_eq!((frame.number(), timer.overshoot_ticks(&frame).raw()), (24_000, 0));
}
