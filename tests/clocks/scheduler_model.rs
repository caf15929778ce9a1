//! The scheduler against a sorted list, on each timeline.

use std::fmt::Debug;
use std::time::Duration;

use fastrand::Rng;
use timer_dsl::prelude::*;
use timer_dsl::{
    Clock, ClockAuthority, Clocks, OnFrames, OnGameTicks, OnStamps, ScheduleHandle, Scheduler,
    Stamp, Timeline,
};

use crate::scheduler::frame_at;

/// A timeline in plain numbers: a clock's place among the three, and a time.
trait Modelled: Timeline<Deadline: PartialEq + Debug> {
    const CLOCKS: usize;
    /// The deadlines that lie in each unit of the time that `now` takes.
    const FINENESS: u64;

    fn now(time: u64) -> Self::Now;
    fn deadline_at(clock: usize, time: u64) -> Self::Deadline;
    fn earliest(scheduler: &Scheduler<Self, u32>, clock: usize) -> Option<Self::Deadline>;
}

impl Modelled for OnFrames {
    const CLOCKS: usize = 1;
    const FINENESS: u64 = 1;

    fn now(time: u64) -> Frame {
        frame_at(60, time)
    }

    fn deadline_at(_: usize, time: u64) -> u64 {
        time
    }

    fn earliest(scheduler: &Scheduler<Self, u32>, _: usize) -> Option<u64> {
        scheduler.next_deadline()
    }
}

impl Modelled for OnGameTicks {
    const CLOCKS: usize = 1;
    const FINENESS: u64 = 4;

    fn now(time: u64) -> Frame {
        let mut frame = Frame::new(60);
        frame.set_game_time_scale(0.5);
        frame.advance_by(time);
        frame
    }

    fn deadline_at(_: usize, time: u64) -> FP {
        FP::from_raw(time as i64 * 8192)
    }

    fn earliest(scheduler: &Scheduler<Self, u32>, _: usize) -> Option<FP> {
        scheduler.next_deadline()
    }
}

const CLOCKS: [Clock; 3] = [Clock::Game, Clock::Server, Clock::Real];

impl Modelled for OnStamps {
    const CLOCKS: usize = 3;
    const FINENESS: u64 = 10;

    fn now(time: u64) -> Clocks {
        let (mut clocks, time) = (ClockAuthority::new(), Duration::from_millis(time));
        clocks.advance(time, time);
        *clocks
    }

    fn deadline_at(clock: usize, time: u64) -> Stamp {
        Stamp::at(CLOCKS[clock], Duration::from_micros(time * 100))
    }

    fn earliest(scheduler: &Scheduler<Self, u32>, clock: usize) -> Option<Stamp> {
        scheduler.next_deadline_on(CLOCKS[clock])
    }
}

#[derive(Clone, Copy)]
struct Entry {
    place: (usize, u64),
    handle: ScheduleHandle,
    value: u32,
    is_from_this_drain: bool,
}

struct Pair<C: Modelled> {
    scheduler: Scheduler<C, u32>,
    list: Vec<Entry>,
    /// Stale ones too.
    handles: Vec<ScheduleHandle>,
    now: u64,
    /// How many bits a distance in time may have.
    reach: u32,
    random: Rng,
}

impl<C: Modelled> Pair<C> {
    fn near(&mut self, time: u64) -> u64 {
        let bits = self.random.u32(..=self.reach);
        let distance = self.random.u64(..1 << bits);
        if self.random.u8(..5) == 0 { time.saturating_sub(distance) } else { time + distance }
    }

    fn list_entry(&mut self, place: (usize, u64), handle: ScheduleHandle, value: u32) {
        let at = self.list.partition_point(|entry| entry.place <= place);
        self.list.insert(at, Entry { place, handle, value, is_from_this_drain: true });
    }

    fn unlist(&mut self, handle: ScheduleHandle) -> Option<u32> {
        let at = self.list.iter().position(|entry| entry.handle == handle)?;
        Some(self.list.remove(at).value)
    }

    fn edit(&mut self, inserts_in_ten: u8) {
        let place = (self.random.usize(..C::CLOCKS), self.near(self.now * C::FINENESS));
        let deadline = C::deadline_at(place.0, place.1);
        let live = self.random.choice(&self.list).map(|entry| entry.handle);
        let any = self.random.choice(&self.handles).copied().unwrap_or_default();
        let handle = live.filter(|_| self.random.bool()).unwrap_or(any);
        if self.random.u8(..10) < inserts_in_ten {
            let value = self.random.u32(..);
            let handle = self.scheduler.insert_at(deadline, value);
            self.handles.push(handle);
            self.list_entry(place, handle, value);
        } else if self.random.u8(..4) == 0 {
            assert_eq!(self.scheduler.cancel(handle), self.unlist(handle));
        } else {
            let value = self.unlist(handle);
            assert_eq!(self.scheduler.move_to(handle, deadline), value.is_some());
            value.into_iter().for_each(|value| self.list_entry(place, handle, value));
        }
        self.check_front();
    }

    fn check_front(&self) {
        assert_eq!(self.scheduler.len(), self.list.len());
        for clock in 0..C::CLOCKS {
            let at = self.list.partition_point(|entry| entry.place.0 < clock);
            let first = self.list.get(at).filter(|entry| entry.place.0 == clock);
            let expected = first.map(|entry| C::deadline_at(clock, entry.place.1));
            assert_eq!(C::earliest(&self.scheduler, clock), expected);
        }
    }

    /// Edits in the middle of it, and sometimes leaves it unfinished.
    fn drain(&mut self) {
        self.now = self.near(self.now);
        self.list.iter_mut().for_each(|entry| entry.is_from_this_drain = false);
        let (drain, now) = (self.scheduler.begin_drain(&C::now(self.now)), self.now * C::FINENESS);
        while self.random.u8(..200) > 0 {
            let due =
                self.scheduler.next_due(&drain).map(|due| (due.handle, due.deadline, due.value));
            let at = self
                .list
                .iter()
                .position(|entry| entry.place.1 <= now && !entry.is_from_this_drain);
            let expected = at.map(|at| self.list.remove(at));
            assert_eq!(
                due,
                expected.map(|e| (e.handle, C::deadline_at(e.place.0, e.place.1), e.value))
            );
            if due.is_none() {
                break;
            }
            if self.random.u8(..3) == 0 {
                self.edit(5);
            }
        }
        self.check_front();
    }
}

/// With `copies`, it goes on from a clone or its bytes now and then.
fn run<C: Modelled>(seed: u64, copies: bool) -> (Vec<ScheduleHandle>, Vec<u8>, u64) {
    let mut pair = Pair::<C> {
        scheduler: Scheduler::new(),
        list: Vec::new(),
        handles: Vec::new(),
        now: 0,
        reach: [3, 9, 14, 32][seed as usize % 4],
        random: Rng::with_seed(seed),
    };
    let bytes = |pair: &Pair<C>| {
        let mut bytes = Vec::new();
        save::to_snapshot(&pair.scheduler, &mut bytes).unwrap();
        bytes
    };
    for round in 0..40 {
        let most = [4, 40, 900][pair.random.usize(..3)];
        let inserts_in_ten = [0, 1, 5, 9][pair.random.usize(..4)];
        (0..pair.random.u32(..most)).for_each(|_| pair.edit(inserts_in_ten));
        (0..pair.random.u32(..4)).for_each(|_| pair.drain());
        if copies && round % 3 == 0 {
            let loaded = save::from_snapshot(&bytes(&pair)).unwrap();
            assert_eq!(pair.scheduler, loaded);
            pair.scheduler = if round % 2 == 0 { loaded } else { pair.scheduler.clone() };
        }
    }
    let waiting = pair.scheduler.iter().map(|entry| entry.handle);
    assert!(waiting.eq(pair.list.iter().map(|entry| entry.handle)));
    let mut distinct = pair.handles.clone();
    distinct.sort();
    assert!(distinct.is_sorted_by(|a, b| a < b));
    (pair.handles.clone(), bytes(&pair), save::checksum(&pair.scheduler))
}

fn holds<C: Modelled>() {
    for seed in 0..12 {
        assert!(run::<C>(seed, false) == run::<C>(seed, true), "seed {seed}");
    }
}

#[test]
fn on_frames_it_equals_a_sorted_list() {
    holds::<OnFrames>();
}

#[test]
fn on_game_ticks_it_equals_a_sorted_list() {
    holds::<OnGameTicks>();
}

#[test]
fn on_stamps_it_equals_a_sorted_list() {
    holds::<OnStamps>();
}
