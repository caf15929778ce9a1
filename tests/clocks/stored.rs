//! Saves, loads and serde of everything here that is state.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_value, json, to_value};
use timer_dsl::prelude::*;
use timer_dsl::{
    Clock, ClockAuthority, ClockReplica, FrameScheduler, GameClock, GameScheduler, ScheduleHandle,
    Stamp, StampTimers, Ticker,
};

use crate::scheduler::{due, frame_at};

#[derive(Clone, Debug, Default, PartialEq, Save)]
struct World {
    actions: FrameScheduler<u32>,
    effects: GameScheduler<String>,
    timers: StampTimers<u8>,
    pending: ScheduleHandle,
    regrows: Stamp,
    clock: GameClock,
    ticker: Ticker,
}

/// On frame 30 at 30 Hz.
fn world() -> (Frame, World) {
    let (frame, mut world) = (frame_at(30, 30), World::default());
    let cancelled = world.actions.insert_at(40, 0);
    world.pending = world.actions.insert(&frame, Span::ticks(45), 1);
    world.actions.insert_at(10, 2);
    world.actions.cancel(cancelled);
    world.effects.insert(&frame, Span::seconds(2), "burn".into());
    world.regrows = Stamp::at(Clock::Game, 5230);
    world.timers.set(world.regrows, "regrow", 3);
    world.ticker = Ticker::per_second(20).with_delta_cap(1);
    world.ticker.start(5);
    world.ticker.poll(6);
    (frame, world)
}

#[test]
fn resume_keeps_the_time_left_and_catch_up_the_deadlines_but_stamps_stay() {
    let (frame, world) = world();
    let bytes = save::to_vec(&frame, &world).unwrap();
    assert_eq!(save::resume::<World>(&bytes, &frame).unwrap(), world);

    let start = Frame::new(60);
    let mut resumed: World = save::resume(&bytes, &start).unwrap();
    assert_eq!(resumed.actions.remaining(&start, world.pending), Some(Span::ticks(90)));
    assert_eq!(due(&mut resumed.actions, &start), [2]);
    assert_eq!(resumed.effects.next_deadline(), Some(fp!(120)));
    assert_eq!(
        (resumed.timers, resumed.regrows, resumed.ticker),
        (world.timers, world.regrows, world.ticker)
    );

    let later: World = save::catch_up(&bytes, &frame_at(60, 1000)).unwrap();
    assert_eq!(later.actions.get(world.pending).unwrap().deadline, 150);
    assert_eq!(later.effects.next_deadline(), Some(fp!(180)));
}

#[test]
fn deadlines_that_a_lower_rate_makes_one_keep_their_order() {
    let mut scheduler = FrameScheduler::new();
    (0..200u64).rev().for_each(|deadline| _ = scheduler.insert_at(deadline, deadline));
    let bytes = save::to_vec(&frame_at(60, 100), &scheduler).unwrap();
    for loaded in [save::resume(&bytes, &Frame::new(7)), save::catch_up(&bytes, &frame_at(7, 12))] {
        let saved_again =
            save::to_vec(&Frame::new(7), &loaded.unwrap() as &FrameScheduler<u64>).unwrap();
        let (_, mut loaded) = save::from_slice::<FrameScheduler<u64>>(&saved_again).unwrap();
        assert_eq!(due(&mut loaded, &frame_at(7, 100)), (0..200).collect::<Vec<_>>());
    }
}

mod before_the_update {
    #[derive(timer_dsl::Save)]
    pub(super) struct World {
        pub(super) actions: timer_dsl::FrameScheduler<u8>,
    }
}

#[test]
fn an_update_may_add_these_fields_and_widen_an_entry() {
    let (mut old, mut expected) = (FrameScheduler::new(), World::default());
    old.insert_at(9, 200);
    expected.actions.insert_at(9, 200);
    let bytes = save::to_vec(&Frame::new(60), &before_the_update::World { actions: old }).unwrap();
    assert_eq!(save::from_slice::<World>(&bytes).unwrap().1, expected);
}

#[test]
fn a_scheduler_does_not_open_on_another_timeline() {
    let bytes = save::to_vec(&Frame::new(60), &(world().1.actions,)).unwrap();
    assert!(save::from_slice::<(GameScheduler<u32>,)>(&bytes).is_err());
}

#[test]
fn a_diff_names_the_entry_that_differs() {
    let (world, mut other) = (world().1, world().1);
    *other.actions.get_mut(world.pending).unwrap() = 9;
    assert!(save::diff(&world, &other).to_string().contains("actions.slots[1]"));
    assert_ne!(save::checksum(&world), save::checksum(&other));
}

#[test]
fn state_and_messages_go_through_json_and_postcard() {
    fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
        assert_eq!(from_value::<T>(to_value(&value).unwrap()).unwrap(), value);
        assert_eq!(
            postcard::from_bytes::<T>(&postcard::to_allocvec(&value).unwrap()).unwrap(),
            value
        );
    }
    let World { actions, effects, timers, pending, regrows, clock, ticker } = world().1;
    check((actions, effects, timers, pending, regrows, clock, ticker));
    let (server, ping) = (ClockAuthority::new(), ClockReplica::new().ping());
    check((ping, server.answer(ping), server.update()));
}

#[test]
fn parts_that_disagree_are_refused() {
    fn refuses<T: Serialize + DeserializeOwned>(value: &T, path: &str, wrong: serde_json::Value) {
        let mut json = to_value(value).unwrap();
        assert!(json.pointer(path).is_some(), "{path} in {json}");
        *json.pointer_mut(path).unwrap() = wrong;
        let error = from_value::<T>(json).err().expect(path).to_string();
        assert!(error.starts_with("invalid"), "{path}: {error}");
    }
    let World { actions, regrows, ticker, .. } = world().1;
    for free in [json!([]), json!([0, 0]), json!([1]), json!([9])] {
        refuses(&actions, "/free", free);
    }
    // After the mark of shrinking comes the generation from which new slots count.
    for first in [0, u32::MAX] {
        refuses(&FrameScheduler::<u8>::new(), "/free", json!([u32::MAX, first]));
    }
    refuses(&actions, "/last_order", json!(2));
    refuses(&actions, "/last_order", json!(u64::MAX));
    refuses(&actions, "/slots/1/Waiting/order", json!(3));
    refuses(&actions, "/slots/1/Waiting/generation", json!(0));
    refuses(&actions, "/slots/1/Waiting/deadline", json!(i64::MAX));
    refuses(&regrows, "/clock", json!(null));
    refuses(&regrows, "/nanos", json!(u64::MAX));
    refuses(&ticker, "/cycle_nanos", json!(0));
    refuses(&ticker, "/cycle_ticks", json!(0));
    refuses(&ticker, "/last_nanos", json!(0));
}

#[test]
fn a_slot_whose_generations_have_run_out_is_retired() {
    let stored = json!({ "slots": [{ "Free": { "generation": u32::MAX - 1 } }], "free": [0], "last_order": 0 });
    let mut scheduler: FrameScheduler<u8> = from_value(stored).unwrap();
    let last = scheduler.insert_at(1, 1);
    scheduler.cancel(last);
    let next = scheduler.insert_at(1, 2);
    assert_eq!(to_value(next).unwrap(), json!({ "slot": 1, "generation": 1 }));
    assert_eq!(from_value::<FrameScheduler<u8>>(to_value(&scheduler).unwrap()).unwrap(), scheduler);
}

#[test]
fn damaged_bytes_are_refused_or_give_a_world_that_works() {
    let (mut bytes, mut random, mut opened) = (Vec::new(), fastrand::Rng::with_seed(3), 0);
    save::to_snapshot(&world().1, &mut bytes).unwrap();
    for _ in 0..20_000 {
        let mut damaged = bytes.clone();
        for _ in 0..random.u8(1..4) {
            damaged[random.usize(..bytes.len())] = random.u8(..);
        }
        let Ok(mut world) = save::from_snapshot::<World>(&damaged) else { continue };
        opened += 1;
        world.actions.insert_at(3, 3);
        let waiting = world.actions.len();
        assert_eq!(
            due(&mut world.actions, &frame_at(60, u64::MAX)).len() + world.actions.len(),
            waiting
        );
        world.ticker.poll(random.u32(..));
        world.ticker.finish(random.u32(..));
        world.ticker.next_tick();
        world.clock.evaluate(u64::MAX);
    }
    assert!(opened > 500, "{opened}");
}
