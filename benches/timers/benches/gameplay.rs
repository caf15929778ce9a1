//! One frame of timers with their own time, beside as many ticked `bevy_time::Timer`s.
//!
//! The `LocalTimer`s are repeating cooldowns of 0.5 to 30 s, half of them hasted. The `Charges`, `Pool`s
//! and `TimedEffect`s are in mixed states, and are asked on a frame on which nothing falls due.

use std::time::Duration;

use bevy_time::{Timer, TimerMode};
use divan::{Bencher, black_box};
use timer_dsl::gameplay::{
    Charges, LocalTimer, Pool, PoolPrototype, TimedEffect, TimedEffectPrototype,
};
use timer_dsl::{Frame, Span};

const COUNTS: [usize; 2] = [100_000, 1_000_000];

/// At this rate a frame is a whole number of nanoseconds, so both sides fire on the same frames.
const RATE: u32 = 64;
const STEP: Duration = Duration::from_nanos(1_000_000_000 / RATE as u64);

/// Each value's length in ticks, and a number from 0 to 3 that picks its speed and state.
fn cases(count: usize) -> impl Iterator<Item = (u32, u32)> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| (random.u32(RATE / 2..=RATE * 30), random.u32(..4)))
}

fn speed(kind: u32) -> u32 {
    1 + kind % 2
}

// Each side gives a function that plays a frame and sums its answers.

fn with_local_timers(count: usize) -> impl FnMut() -> u64 {
    let mut frame = Frame::new(RATE);
    let start = |(ticks, kind)| {
        let mut timer = LocalTimer::from_ticks(&frame, ticks);
        timer.set_speed(&frame, speed(kind));
        timer
    };
    let mut timers: Vec<_> = cases(count).map(start).collect();
    move || {
        frame.advance();
        poll(&mut timers, &frame, LocalTimer::repeat)
    }
}

/// The peer's speed is folded into its duration, which is the fastest way to give it one.
fn with_bevy_time(count: usize) -> impl FnMut() -> u64 {
    let start = |(ticks, kind)| Timer::new(STEP * ticks / speed(kind), TimerMode::Repeating);
    let mut timers: Vec<_> = cases(count).map(start).collect();
    move || {
        let tick =
            |timer: &mut Timer, step: &_| timer.tick(*step).times_finished_this_tick().into();
        poll(&mut timers, &black_box(STEP), tick)
    }
}

/// A quarter are full, and the others lack one to three charges.
fn with_charges(count: usize) -> impl FnMut() -> u64 {
    let mut frame = Frame::new(RATE);
    let start = |(ticks, kind): (u32, u32)| {
        let mut charges = Charges::new(&frame, 3, Span::ticks(ticks));
        charges.set_speed(&frame, speed(kind));
        charges.try_use(&frame, kind);
        charges
    };
    let mut all: Vec<_> = cases(count).map(start).collect();
    frame.advance();
    move || poll(&mut all, &frame, |charges, frame| charges.available(frame).into())
}

/// Those of a kind above `most_resting` are regenerating, and the others are full.
fn with_pools(count: usize, most_resting: u32) -> impl FnMut() -> u64 {
    let mut frame = Frame::new(RATE);
    let start = |(ticks, kind): (u32, u32)| {
        let rules = PoolPrototype::new(3).with_regen(1).with_per(Span::ticks(ticks));
        let mut pool = rules.materialize(&frame);
        pool.set_speed(&frame, speed(kind));
        pool.drain(&frame, if kind > most_resting { kind } else { 0 });
        pool
    };
    let mut all: Vec<_> = cases(count).map(start).collect();
    frame.advance();
    move || poll(&mut all, &frame, |pool, frame| pool.value(frame).to_int() as u64)
}

/// A quarter are inactive, and the others have one to three stacks.
fn with_effects(
    count: usize,
    ask: impl Fn(&mut TimedEffect, &Frame) -> u64 + Copy,
) -> impl FnMut() -> u64 {
    let mut frame = Frame::new(RATE);
    let start = |(ticks, kind): (u32, u32)| {
        let rules = TimedEffectPrototype::new(Span::ticks(ticks * 4)).with_max_stacks(5);
        let mut effect = rules.with_period(Span::ticks(ticks)).materialize(&frame);
        effect.set_speed(&frame, speed(kind));
        (0..kind).for_each(|_| effect.apply(&frame));
        effect
    };
    let mut all: Vec<_> = cases(count).map(start).collect();
    frame.advance();
    move || poll(&mut all, &frame, ask)
}

fn stacks(effect: &mut TimedEffect, frame: &Frame) -> u64 {
    effect.stacks(frame).into()
}

fn pulses(effect: &mut TimedEffect, frame: &Frame) -> u64 {
    effect.take_pulses(frame).count
}

#[inline(never)]
fn poll<T, C>(values: &mut [T], clock: &C, ask: impl Fn(&mut T, &C) -> u64) -> u64 {
    values.iter_mut().map(|value| ask(value, clock)).sum()
}

/// Measures frames once the cooldowns have begun to end.
fn measure(bencher: Bencher, mut frame: impl FnMut() -> u64) {
    (0..RATE * 2).for_each(|_| _ = frame());
    bencher.bench_local(frame);
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn bevy_time(bencher: Bencher, count: usize) {
    measure(bencher, with_bevy_time(count));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn local_timer_repeat(bencher: Bencher, count: usize) {
    measure(bencher, with_local_timers(count));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn charges_available(bencher: Bencher, count: usize) {
    measure(bencher, with_charges(count));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn pool_value_when_full(bencher: Bencher, count: usize) {
    measure(bencher, with_pools(count, 3));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn pool_value_mostly_regenerating(bencher: Bencher, count: usize) {
    measure(bencher, with_pools(count, 0));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn effect_stacks(bencher: Bencher, count: usize) {
    measure(bencher, with_effects(count, stacks));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn effect_take_pulses(bencher: Bencher, count: usize) {
    measure(bencher, with_effects(count, pulses));
}

fn main() {
    let minute =
        |frame: &mut dyn FnMut() -> u64| (0..RATE * 60).map(|_| frame()).collect::<Vec<_>>();
    let ours = minute(&mut with_local_timers(1000));
    assert!(ours.iter().sum::<u64>() > 2000);
    assert_eq!(minute(&mut with_bevy_time(1000)), ours);

    let used: u64 = cases(1000).map(|(_, kind)| u64::from(kind)).sum();
    assert_eq!(with_charges(1000)(), 3000 - used);
    assert_eq!((with_pools(1000, 0)(), with_pools(1000, 3)()), (3000 - used, 3000));
    assert_eq!((with_effects(1000, stacks)(), with_effects(1000, pulses)()), (used, 0));
    println!(
        "bytes: LocalTimer {}, Charges {}, Pool {}, TimedEffect {}, bevy_time's Timer {}",
        size_of::<LocalTimer>(),
        size_of::<Charges>(),
        size_of::<Pool>(),
        size_of::<TimedEffect>(),
        size_of::<Timer>()
    );
    divan::main();
}
