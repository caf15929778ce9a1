//! Lengths in whole milliseconds, against whole-number arithmetic.

use fastrand::Rng;
use timer_dsl::gameplay::{
    self, Charges, Expiry, LocalTimer, PoolPrototype, Refresh, TimedEffectPrototype,
};
use timer_dsl::{Frame, GameScheduler, GameTimer, Scale, Span, fp};

const RATES: [u32; 7] = [7, 20, 30, 50, 60, 64, 144];

fn ms(milliseconds: u64) -> Span {
    Span::seconds(std::time::Duration::from_millis(milliseconds))
}

fn thousandths(count: u64) -> Scale {
    Scale::ratio(count as i64, 1000)
}

/// A frame whose game clock is at an arbitrary point between two raw ticks.
fn odd_frame(rate: u32, random: &mut Rng) -> Frame {
    let mut frame = Frame::new(rate);
    frame.set_game_time_scale(random.f64());
    frame.advance_by(random.u64(1..1000));
    frame.set_game_time_scale(1);
    frame
}

fn grid() -> impl Iterator<Item = (u32, u64, u64)> {
    let pairs = (10..800).step_by(71).flat_map(|a| [7, 40, 120, 333, 400].map(|b| (a, b)));
    let pairs = pairs.chain([(720, 400), (1200, 120), (240, 400)]);
    pairs.flat_map(|(a, b)| RATES.map(|rate| (rate, a, b)))
}

#[test]
fn five_applications_have_the_pulses_of_their_sum_even_across_a_change_of_rate() {
    for (rate, duration, period) in grid() {
        let rules = TimedEffectPrototype::new(ms(duration)).with_period(ms(period));
        let stacking = rules.with_max_stacks(5).with_expiry(Expiry::OneStack);
        for rules in [rules.with_refresh(Refresh::Extend), stacking] {
            for (has_partial, later_rate) in [(false, rate), (true, rate), (false, 25), (true, 90)]
            {
                let (frame, mut later) = (Frame::new(rate), Frame::new(later_rate));
                let mut effect = rules.with_partial_last_pulse(has_partial).materialize(&frame);
                (0..5).for_each(|_| effect.apply(&frame));
                gameplay::rebase(&mut effect, &frame, &later).unwrap();
                later.advance_by(10_000);
                let total = 5 * duration;
                let expected = if has_partial { total.div_ceil(period) } else { total / period };
                assert_eq!(effect.take_pulses(&later).count, expected, "{rules:?} at {rate} Hz");
            }
        }
    }
}

#[test]
fn refunds_that_add_up_to_a_cooldown_end_it_and_no_fewer_do() {
    let mut random = Rng::with_seed(1);
    for (rate, refund, _) in grid() {
        let (frame, count) = (odd_frame(rate, &mut random), random.u64(2..200));
        let whole = ms(count * refund);
        let (mut game, mut local) = (GameTimer::new(&frame, whole), LocalTimer::new(&frame, whole));
        let mut charges = Charges::new(&frame, 1, whole);
        assert!(charges.try_use(&frame, 1));
        for done in 1..=count {
            game.shorten(&frame, ms(refund));
            local.shorten(&frame, ms(refund));
            charges.shorten(&frame, ms(refund));
            let over = [game.is_ready(&frame), local.is_ready(&frame), charges.is_full(&frame)];
            assert_eq!(over, [done == count; 3], "{count} x {refund} ms at {rate} Hz");
        }
    }
}

#[test]
fn every_type_ends_on_the_frame_that_whole_numbers_give_under_both_speeds() {
    let mut random = Rng::with_seed(2);
    for (rate, length, _) in grid().chain([(60, 200, 0)]) {
        for (world, own) in [(100, 10_000), (300, 1000), (1000, 100), (7, 2500), (1100, 333)] {
            let mut frame = odd_frame(rate, &mut random);
            frame.set_game_time_scale(thousandths(world));
            let mut charges = Charges::new(&frame, 1, ms(length));
            assert!(charges.try_use(&frame, 1));
            let effect =
                TimedEffectPrototype::new(ms(length)).with_active(true).materialize(&frame);
            let pool = PoolPrototype::new(3).with_regen(3).with_per(ms(length)).with_start(0);
            let all =
                (LocalTimer::new(&frame, ms(length)), charges, effect, pool.materialize(&frame));
            let (timer, charges, effect, pool) =
                gameplay::with_time_scale(all, &frame, thousandths(own));
            let (plain, mut scheduler) = (GameTimer::new(&frame, ms(length)), GameScheduler::new());
            scheduler.insert(&frame, ms(length), ());

            let after = |frames| {
                let mut later = frame;
                later.advance_by(frames);
                later
            };
            let (ticks, case) = (length * u64::from(rate), (rate, length, world, own));
            for (early, is_over) in [(1, false), (0, true)] {
                let at = after((ticks * 1000).div_ceil(world * own) - early);
                let over = [
                    timer.is_ready(&at),
                    charges.is_full(&at),
                    !effect.is_active(&at),
                    pool.is_full(&at),
                ];
                assert_eq!(over, [is_over; 4], "{case:?}");
                let at = after(ticks.div_ceil(world) - early);
                let over = [plain.is_ready(&at), scheduler.drain(&at).count() == 1];
                assert_eq!(over, [is_over; 2], "{case:?}");
            }
        }
    }
}

/// The model counts millionths of a tick.
#[test]
fn random_scripts_end_timers_on_the_frames_that_whole_numbers_give() {
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let rate = random.choice(RATES).unwrap();
        let mut frame = odd_frame(rate, &mut random);
        let (mut game, mut local) =
            (GameTimer::new(&frame, ms(200)), LocalTimer::new(&frame, ms(200)));
        let length = |milliseconds: u64| (milliseconds * 1000 * u64::from(rate)) as i64;
        let (mut left, mut world, mut own, mut is_paused) = ([length(200); 2], 1000, 1000, false);
        for step in 0..200 {
            let (time, scale) =
                (10 * random.u64(1..12), random.choice([0, 100, 200, 700, 1000, 2500]).unwrap());
            match random.u8(..12) {
                0 => world = scale,
                1 => own = scale,
                2 => {
                    assert!(game.extend(&frame, ms(time)) && local.extend(&frame, ms(time)));
                    left = left.map(|left| left + length(time));
                }
                3 | 4 => {
                    assert!(game.shorten(&frame, ms(time)) && local.shorten(&frame, ms(time)));
                    left = left.map(|left| left - length(time));
                }
                5 if is_paused => is_paused = !(game.resume(&frame) && local.resume(&frame)),
                5 => is_paused = game.pause(&frame) && local.pause(&frame),
                6 => {
                    let mut other = odd_frame(rate, &mut random);
                    gameplay::rebase(&mut game, &frame, &other).unwrap();
                    gameplay::rebase(&mut local, &frame, &other).unwrap();
                    std::mem::swap(&mut frame, &mut other);
                }
                _ => {
                    frame.advance();
                    let passed = [world * 1000, world * own]
                        .map(|time| if is_paused { 0 } else { time as i64 });
                    left = [left[0] - passed[0], left[1] - passed[1]];
                }
            }
            frame.set_game_time_scale(thousandths(world));
            local.set_speed(&frame, thousandths(own));
            let running = [game.is_running(&frame), local.is_running(&frame)];
            assert_eq!(running, left.map(|left| left > 0), "seed {seed}, step {step}");
            if running != [true; 2] {
                game.restart_with(&frame, ms(3 * time));
                local.restart_with(&frame, ms(3 * time));
                (left, is_paused) = ([length(3 * time); 2], false);
            }
        }
    }
}

#[test]
fn a_local_timer_repeats_with_no_drift_at_all() {
    let mut frame = Frame::new(60);
    let mut timer = LocalTimer::new(&frame, ms(7));
    frame.advance_by(7 * 60 * 100_000);
    assert_eq!((timer.repeat(&frame), timer.duration_normalized(&frame)), (100_000_000, fp!(0)));
}

#[test]
fn a_decimal_length_reads_as_it_was_written() {
    let frame = Frame::new(60);
    let timer = LocalTimer::new(&frame, ms(370));
    assert_eq!(timer.remaining(&frame), timer.span());
    assert_eq!(timer.remaining(&frame).seconds_text(&frame, 2).to_string(), "0.37");
}
