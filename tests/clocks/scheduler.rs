use std::time::Duration;

use timer_dsl::prelude::*;
use timer_dsl::{
    Clock, ClockAuthority, FrameScheduler, FrameTimeline, GameScheduler, ScheduleHandle, Scheduler,
    Stamp, StampScheduler,
};

pub(crate) fn frame_at(rate: u32, number: u64) -> Frame {
    let mut frame = Frame::new(rate);
    frame.advance_by(number);
    frame
}

pub(crate) fn due<C: FrameTimeline, T>(scheduler: &mut Scheduler<C, T>, frame: &Frame) -> Vec<T> {
    scheduler.drain(frame).map(|due| due.value).collect()
}

#[test]
fn an_entry_three_years_ahead_fires_once_after_one_jump() {
    let (mut frame, mut scheduler) = (Frame::new(60), GameScheduler::new());
    let three_years = 3 * 365 * 86_400;
    scheduler.insert(&frame, Span::seconds(three_years), "anniversary");
    frame.advance_by(three_years * 60 - 1);
    assert!(due(&mut scheduler, &frame).is_empty());
    frame.advance_by(three_years * 60);
    assert_eq!(due(&mut scheduler, &frame), ["anniversary"]);
    assert!(due(&mut scheduler, &frame).is_empty());
}

#[test]
fn a_callback_that_sets_itself_again_fires_once_per_drain() {
    struct Callback(Box<dyn Fn(&mut u32)>);
    let (frame, mut scheduler, mut calls) = (Frame::new(60), FrameScheduler::new(), 0);
    scheduler.insert(&frame, Span::ZERO, Callback(Box::new(|calls| *calls += 1)));
    for drains in 1..=3 {
        scheduler.drain_with(&frame, |scheduler, due| {
            due.value.0(&mut calls);
            scheduler.insert(&frame, Span::ZERO, due.value);
        });
        assert_eq!(calls, drains);
    }
}

#[test]
fn a_stale_handle_never_touches_a_newer_entry() {
    let (frame, mut scheduler) = (Frame::new(60), FrameScheduler::new());
    let old = scheduler.insert_at(0, "old");
    assert_eq!(due(&mut scheduler, &frame), ["old"]);
    let cleared = scheduler.insert_at(0, "cleared");
    scheduler.clear();
    let new = scheduler.insert_at(5, "new");
    for stale in [old, cleared, ScheduleHandle::default()] {
        assert_eq!(scheduler.cancel(stale), None);
        assert!(!scheduler.move_to(stale, 1) && !scheduler.contains(stale));
        assert_eq!(scheduler.get_mut(stale), None);
    }
    assert_eq!(scheduler.get(new).map(|entry| (entry.deadline, *entry.value)), Some((5, "new")));
}

#[test]
fn an_entry_is_due_when_a_timer_of_the_same_span_ends() {
    let (mut frame, span) = (frame_at(60, 7), Span::seconds(1.37));
    let (mut by_frames, mut by_ticks) = (FrameScheduler::new(), GameScheduler::new());
    let handles = (by_frames.insert(&frame, span, ()), by_ticks.insert(&frame, span, ()));
    let timers = (FrameTimer::new(&frame, span), GameTimer::new(&frame, span));
    assert_eq!(by_frames.remaining(&frame, handles.0), Some(timers.0.remaining(&frame)));
    assert_eq!(by_ticks.remaining(&frame, handles.1), Some(timers.1.remaining(&frame)));
    frame.set_game_time_scale(0.3);
    for _ in 0..300 {
        frame.advance();
        assert_eq!(due(&mut by_frames, &frame).len() == 1, timers.0.has_stopped_this_frame(&frame));
        assert_eq!(due(&mut by_ticks, &frame).len() == 1, timers.1.has_stopped_this_tick(&frame));
    }
    assert!(by_frames.is_empty() && by_ticks.is_empty());
}

#[test]
fn a_moved_entry_goes_behind_those_with_its_new_deadline() {
    let (frame, mut scheduler) = (Frame::new(60), FrameScheduler::new());
    let moved = scheduler.insert_at(1, 'a');
    scheduler.insert_at(9, 'b');
    assert!(scheduler.reschedule(&frame, moved, Span::ticks(9)));
    assert_eq!(scheduler.next_deadline(), Some(9));
    assert_eq!(due(&mut scheduler, &frame_at(60, 9)), ['b', 'a']);
}

#[test]
fn a_repeating_entry_keeps_its_handle_and_fires_every_due_turn() {
    let (frame, mut scheduler) = (frame_at(60, 35), FrameScheduler::new());
    let handle = scheduler.insert_at(10, ());
    let mut turns = Vec::new();
    for drain in 0..5 {
        scheduler.repeat(&frame, |due| {
            turns.push((drain, due.deadline));
            Some(Span::ticks(10))
        });
    }
    assert_eq!(turns, [(0, 10), (0, 20), (0, 30)]);
    assert_eq!(scheduler.get(handle).unwrap().deadline, 40);
    scheduler.repeat(&frame_at(60, 40), |_| None);
    assert!(scheduler.is_empty());
}

#[test]
fn repeat_keeps_up_with_a_high_time_scale_and_has_no_backlog_afterwards() {
    let (mut frame, mut scheduler) = (Frame::new(60), GameScheduler::new());
    scheduler.insert(&frame, Span::seconds(0.2), ());
    let turns_in_a_second_at = |scale| {
        let mut turns = 0;
        frame.set_game_time_scale(scale);
        for _ in 0..60 {
            frame.advance();
            scheduler.repeat(&frame, |_| {
                turns += 1;
                Some(Span::seconds(0.2))
            });
        }
        turns
    };
    assert_eq!([1, 20, 1, 1000, 1].map(turns_in_a_second_at), [5, 100, 5, 5000, 5]);
}

#[test]
fn repeat_gives_the_same_turns_and_state_however_time_is_sliced() {
    let run = |step: u64| {
        let (mut frame, mut scheduler) = (Frame::new(60), GameScheduler::new());
        let (mut random, mut turns) = (fastrand::Rng::with_seed(5), Vec::new());
        let mut span = move || Span::ticks(FP::from_raw(random.i64(1..40) << 14));
        (0..1500).for_each(|_| _ = scheduler.insert(&frame, span(), ()));
        while frame.number() < 60 {
            frame.advance_by(step);
            scheduler.repeat(&frame, |due| {
                turns.push((due.deadline, due.handle));
                (turns.len() % 50 > 0).then(&mut span)
            });
        }
        assert!(turns.is_sorted_by_key(|turn| turn.0) && turns.len() > 10_000);
        (turns, save::checksum(&scheduler))
    };
    assert!(run(1) == run(60) && run(1) == run(4));
}

#[test]
fn in_repeat_a_zero_interval_waits_for_the_next_drain_and_holds_up_no_other() {
    let (frame, mut scheduler) = (frame_at(60, 3), FrameScheduler::new());
    [0, 1].into_iter().for_each(|interval| _ = scheduler.insert_at(1, interval));
    for expected in [&[0, 1, 1, 1][..], &[0]] {
        let mut turns = Vec::new();
        scheduler.repeat(&frame, |due| {
            turns.push(*due.value);
            Some(Span::ticks(*due.value))
        });
        assert_eq!(turns, expected);
    }
}

#[test]
fn crowded_ticks_and_milliseconds_come_out_sorted() {
    let mut random = fastrand::Rng::with_seed(6);
    let times: Vec<_> = (0..20_000).map(|_| random.u64(..1 << 18) << random.u32(..4)).collect();
    let mut expected: Vec<_> = (0..times.len()).collect();
    expected.sort_by_key(|number| times[*number]);

    let (mut by_ticks, mut by_stamps) = (GameScheduler::new(), StampScheduler::new());
    for (number, time) in times.iter().enumerate() {
        by_ticks.insert_at(FP::from_raw(*time as i64 - 1000), number);
        by_stamps.insert_at(Stamp::at(Clock::Real, Duration::from_nanos(*time)), number);
    }
    let mut clocks = ClockAuthority::new();
    clocks.advance(1, 1);
    assert!(due(&mut by_ticks, &frame_at(60, 60)) == expected);
    assert!(by_stamps.drain(&clocks).map(|due| due.value).eq(expected));
}

#[test]
fn entries_inserted_billions_of_calls_apart_keep_their_order() {
    let mut scheduler = FrameScheduler::new();
    let handles: Vec<_> = (0..300).map(|number| scheduler.insert_at(9, number)).collect();
    handles.iter().rev().for_each(|handle| _ = scheduler.move_to(*handle, 9));
    for last_order in [(1_u64 << 32) - 2, 1 << 40] {
        let mut stored = serde_json::to_value(&scheduler).unwrap();
        stored["last_order"] = last_order.into();
        let mut later: FrameScheduler<i32> = serde_json::from_value(stored).unwrap();
        (1..4).for_each(|number| _ = later.insert_at(9, -number));
        assert!(due(&mut later, &frame_at(60, 9)).into_iter().eq((-3..300).rev()));
    }
}

#[test]
fn what_a_drain_is_not_asked_for_and_what_retain_keeps_stays() {
    let (frame, mut scheduler) = (frame_at(60, 99), FrameScheduler::new());
    (0..6).for_each(|number| _ = scheduler.insert_at(number, number));
    assert_eq!(scheduler.drain(&frame).next().unwrap().value, 0);
    scheduler.retain(|entry| entry.value % 2 == 1);
    assert_eq!(due(&mut scheduler, &frame), [1, 3, 5]);
}

#[test]
fn far_deadlines_saturate_beyond_the_clocks_reach() {
    let (frame, mut scheduler) = (frame_at(60, u64::MAX), GameScheduler::new());
    scheduler.insert_at(FP::MAX, "never");
    scheduler.insert(&frame, Span::ticks(u64::MAX), "never");
    scheduler.insert_at(FP::MIN, "long ago");
    assert_eq!(due(&mut scheduler, &frame), ["long ago"]);
}

#[test]
fn many_entries_in_any_order_of_insertion_come_out_sorted() {
    let patterns: [fn(u64) -> u64; 4] = [|at| at, |at| 50_000 - at, |_| 77, |at| at * 7919 % 4099];
    for pattern in patterns {
        let mut scheduler = FrameScheduler::new();
        (0..50_000).for_each(|at| _ = scheduler.insert_at(pattern(at), at));
        let mut expected: Vec<_> = (0..50_000).collect();
        expected.sort_by_key(|at| pattern(*at));
        assert!(due(&mut scheduler, &frame_at(60, 50_000)) == expected);
    }
}

#[test]
fn crowded_buckets_far_ahead_keep_their_order_among_cancelled_entries() {
    let (mut scheduler, mut random) = (FrameScheduler::new(), fastrand::Rng::with_seed(4));
    let mut expected = Vec::new();
    scheduler.insert_at(0, 0);
    for number in 1..20_000 {
        let bits = random.u32(..44);
        let deadline = (random.u64(..2) << 44) + random.u64(..1 << bits);
        let handle = scheduler.insert_at(deadline, number);
        expected.push((deadline, number, handle));
        if random.bool() {
            scheduler.cancel(expected.swap_remove(random.usize(..expected.len())).2);
        }
    }
    expected.sort();
    let fired = due(&mut scheduler, &frame_at(60, u64::MAX));
    assert!(fired[1..].iter().eq(expected.iter().map(|entry| &entry.1)));
}

#[test]
fn a_cancelled_entry_at_the_end_of_time_hides_no_other() {
    let (mut scheduler, end) =
        (StampScheduler::new(), Stamp::at(Clock::Real, 1).later_by(u64::MAX));
    let handles = [Stamp::at(Clock::Real, 1), end, end].map(|stamp| scheduler.insert_at(stamp, ()));
    scheduler.cancel(handles[1]);
    scheduler.cancel(handles[0]);
    assert_eq!(scheduler.next_deadline_on(Clock::Real), Some(end));
    scheduler.cancel(handles[2]);
    assert_eq!(scheduler.next_deadline_on(Clock::Real), None);
}

#[test]
fn after_a_peak_it_costs_what_it_holds_and_every_handle_keeps_its_meaning() {
    let (frame, mut scheduler) = (frame_at(60, 5), FrameScheduler::new());
    let (mut kept, mut stale) = (Vec::new(), Vec::new());
    // The second peak moves the entries that the first has moved.
    for peak in [0, 20_000] {
        for value in peak..peak + 20_000 {
            match value % 5000 {
                4999 => kept.push((scheduler.insert_at(9, value), value)),
                _ => stale.push(scheduler.insert_at(5, value)),
            }
        }
        let fired: Vec<_> = scheduler.drain(&frame).map(|due| due.handle).collect();
        assert_eq!(fired, stale[stale.len() - 19_996..]);
    }
    let bytes = save::to_vec(&frame, &scheduler).unwrap();
    assert!(bytes.len() < 500, "{}", bytes.len());
    let (_, mut loaded): (_, FrameScheduler<i32>) = save::from_slice(&bytes).unwrap();
    for value in 0..20_000 {
        assert_eq!(scheduler.insert_at(99, value), loaded.insert_at(99, value));
    }
    assert!(scheduler == loaded && stale.iter().all(|handle| !loaded.contains(*handle)));

    assert!(loaded.iter().take(8).map(|entry| (entry.handle, *entry.value)).eq(kept.clone()));
    assert_eq!(loaded.cancel(kept[0].0), Some(kept[0].1));
    assert!(loaded.move_to(kept[1].0, 50) && !loaded.contains(kept[0].0));
    let mut repeated = Vec::new();
    loaded.repeat(&frame_at(60, 9), |due| {
        repeated.push((due.handle, *due.value));
        None
    });
    assert_eq!(repeated, kept[2..]);
    assert_eq!(loaded.get_mut(kept[1].0).copied(), Some(kept[1].1));
}

#[test]
fn cancelling_gives_back_memory_too() {
    let (frame, mut scheduler) = (Frame::new(60), FrameScheduler::new());
    let handles: Vec<_> = (0..100_000).map(|value| scheduler.insert_at(9, value)).collect();
    assert!(handles[..99_999].iter().all(|handle| scheduler.cancel(*handle).is_some()));
    assert!(save::to_vec(&frame, &scheduler).unwrap().len() < 1000);
    assert_eq!(scheduler.cancel(handles[99_999]), Some(99_999));
}
