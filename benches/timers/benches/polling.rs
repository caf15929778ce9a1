//! One frame of repeating cooldowns of 0.5 to 30 s: each is polled, and restarted if it has ended.

use std::time::Duration;

use bevy_time::{Timer, TimerMode};
use divan::Bencher;
use timer_dsl::{Frame, GameTimer};

const COUNTS: [usize; 2] = [100_000, 1_000_000];

/// At this rate a frame is a whole number of nanoseconds, so all sides fire on the same frames.
const RATE: u32 = 64;
const STEP: Duration = Duration::from_nanos(1_000_000_000 / RATE as u64);

fn lengths(count: usize) -> impl Iterator<Item = u32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| random.u32(RATE / 2..=RATE * 30))
}

// Each side gives a function that plays a frame and counts the cooldowns that ended.

fn with_timer_dsl(count: usize, poll: fn(&mut [GameTimer], &Frame) -> u64) -> impl FnMut() -> u64 {
    let mut frame = Frame::new(RATE);
    let mut timers: Vec<_> =
        lengths(count).map(|ticks| GameTimer::from_ticks(&frame, ticks)).collect();
    move || {
        frame.advance();
        poll(&mut timers, &frame)
    }
}

#[inline(never)]
fn poll_timer_dsl(timers: &mut [GameTimer], frame: &Frame) -> u64 {
    timers.iter_mut().map(|timer| timer.repeat(frame)).sum()
}

/// The loop above is so short that its time can double with where the linker happens to place it.
/// Four timers a turn make that matter far less.
#[inline(never)]
fn poll_in_fours(timers: &mut [GameTimer], frame: &Frame) -> u64 {
    let (fours, rest) = timers.as_chunks_mut::<4>();
    let mut ended = poll_timer_dsl(rest, frame);
    for [a, b, c, d] in fours {
        for timer in [a, b, c, d] {
            ended += timer.repeat(frame);
        }
    }
    ended
}

fn with_bevy_time(count: usize) -> impl FnMut() -> u64 {
    let mut timers: Vec<_> =
        lengths(count).map(|ticks| Timer::new(STEP * ticks, TimerMode::Repeating)).collect();
    move || poll_bevy_time(&mut timers, divan::black_box(STEP))
}

#[inline(never)]
fn poll_bevy_time(timers: &mut [Timer], step: Duration) -> u64 {
    timers.iter_mut().map(|timer| u64::from(timer.tick(step).times_finished_this_tick())).sum()
}

fn with_bare_loop(count: usize) -> impl FnMut() -> u64 {
    let mut timers: Vec<_> = lengths(count).map(|ticks| (ticks.into(), ticks.into())).collect();
    let mut now = 0;
    move || {
        now += 1;
        poll_bare_loop(&mut timers, now)
    }
}

#[inline(never)]
fn poll_bare_loop(timers: &mut [(u64, u64)], now: u64) -> u64 {
    let mut ended = 0;
    for (deadline, duration) in timers {
        if *deadline <= now {
            *deadline += *duration;
            ended += 1;
        }
    }
    ended
}

/// Measures frames once the cooldowns have begun to end.
fn measure(bencher: Bencher, mut frame: impl FnMut() -> u64) {
    (0..RATE * 2).for_each(|_| _ = frame());
    bencher.bench_local(frame);
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn timer_dsl(bencher: Bencher, count: usize) {
    measure(bencher, with_timer_dsl(count, poll_timer_dsl));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn timer_dsl_in_fours(bencher: Bencher, count: usize) {
    measure(bencher, with_timer_dsl(count, poll_in_fours));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn bevy_time(bencher: Bencher, count: usize) {
    measure(bencher, with_bevy_time(count));
}

#[divan::bench(args = COUNTS, min_time = 1)]
fn bare_loop(bencher: Bencher, count: usize) {
    measure(bencher, with_bare_loop(count));
}

fn main() {
    let minute =
        |frame: &mut dyn FnMut() -> u64| (0..RATE * 60).map(|_| frame()).collect::<Vec<_>>();
    let ours = minute(&mut with_timer_dsl(1000, poll_timer_dsl));
    assert_eq!(minute(&mut with_timer_dsl(1000, poll_in_fours)), ours);
    assert!(ours.iter().sum::<u64>() > 2000);
    assert_eq!(minute(&mut with_bevy_time(1000)), ours);
    assert_eq!(minute(&mut with_bare_loop(1000)), ours);
    println!("bytes a timer: {} here, {} in bevy_time", size_of::<GameTimer>(), size_of::<Timer>());
    divan::main();
}
