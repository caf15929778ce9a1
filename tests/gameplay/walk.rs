//! Reaching every timer inside a value.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use timer_dsl::gameplay::{self, LocalTimer, TimerMut, for_each_timer, for_each_timer_mut};
use timer_dsl::prelude::*;
use timer_dsl::{GameScheduler, Stamp, StampTimers};

qtn! {
    struct Buff { Int32 Power; GameTimer Timer; }
    union Action { Buff Cast; Int32 Wait; }
    struct Tree { FrameTimer Growth; list<Tree> Children; }
    component Hero {
        list<Int32> Scores;
        array<Buff>[2] Buffs;
        dictionary<Int32, GameTimer> ByKey;
        Action Action;
        Tree Tree;
    }
}

fn paths(value: &mut impl Save) -> [Vec<String>; 2] {
    let (mut shared, mut mutable) = (Vec::new(), Vec::new());
    for_each_timer(value, |_, path| shared.push(path.to_string()));
    for_each_timer_mut(value, |_, path| mutable.push(path.to_string()));
    [shared, mutable]
}

#[test]
fn both_walks_find_each_timer_of_a_declared_type_in_order() {
    let mut hero = Hero { action: Action::Cast(Buff::default()), ..Hero::default() };
    hero.by_key.insert(7, GameTimer::UNSET);
    hero.tree.children.push(Tree::default());
    let expected = [
        "buffs[0].timer",
        "buffs[1].timer",
        "by_key[7]",
        "action.Cast.timer",
        "tree.growth",
        "tree.children[0].growth",
    ];
    assert_eq!(paths(&mut hero), [expected; 2]);
}

#[derive(Save)]
enum Shape<T> {
    Pair(u8, T),
    Named { inner: Option<Box<Shape<T>>> },
}

#[test]
fn both_walks_enter_generic_types_queues_and_schedulers() {
    let (frame, timer) = (Frame::new(60), LocalTimer::UNSET);
    let shape = Shape::Named { inner: Some(Box::new(Shape::Pair(1, timer))) };
    let (mut later, mut labeled) = (GameScheduler::new(), StampTimers::new());
    later.insert(&frame, Span::seconds(1), timer);
    labeled.set(Stamp::default(), "respawn", timer);
    let expected = [
        "0.Named.inner.Pair.1",
        "1[0]",
        "2.slots[0].Waiting.value",
        "3.slots[0].Waiting.value.action",
    ];
    assert_eq!(paths(&mut (shape, VecDeque::from([timer]), later, labeled)), [expected; 2]);
}

thread_local!(static CONVERSIONS: Cell<(u32, u32)> = const { Cell::new((0, 0)) });

/// A foreign type that refuses a timer which stands still.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Save)]
#[qtn(as = LocalTimer)]
struct Speed(Scale);

impl From<Speed> for LocalTimer {
    fn from(speed: Speed) -> Self {
        let mut timer = Self::UNSET;
        timer.set_time_scale(&Frame::new(60), speed.0);
        timer
    }
}

impl TryFrom<LocalTimer> for Speed {
    type Error = ();

    fn try_from(timer: LocalTimer) -> Result<Self, ()> {
        CONVERSIONS.set((CONVERSIONS.get().0 + 1, CONVERSIONS.get().1));
        (timer.time_scale() > Scale::ZERO).then(|| Self(timer.time_scale())).ok_or(())
    }
}

#[derive(Clone)]
struct Numbers(Vec<u32>);

impl From<Numbers> for Vec<u32> {
    fn from(numbers: Numbers) -> Self {
        CONVERSIONS.set((CONVERSIONS.get().0, CONVERSIONS.get().1 + 1));
        numbers.0
    }
}

impl From<Vec<u32>> for Numbers {
    fn from(numbers: Vec<u32>) -> Self {
        Self(numbers)
    }
}

#[derive(Save)]
struct Foreign {
    #[qtn(as = LocalTimer)]
    speed: Speed,
    #[qtn(as = Vec<u32>)]
    numbers: Numbers,
}

#[test]
fn a_converted_value_is_written_back_only_if_it_changed_and_converts() {
    let frame = Frame::new(60);
    let mut foreign = Foreign { speed: Speed(Scale::ONE), numbers: Numbers(vec![1]) };
    assert_eq!(paths(&mut foreign), [["speed"]; 2]);
    gameplay::set_time_scale(&mut foreign, &frame, 1);
    assert_eq!(CONVERSIONS.get(), (0, 0));

    gameplay::set_time_scale(&mut foreign, &frame, 2);
    gameplay::set_time_scale(&mut foreign, &frame, 0);
    assert_eq!((foreign.speed, CONVERSIONS.get()), (Speed(2.into()), (2, 0)));
}

#[test]
fn only_the_shared_walk_enters_sets_and_keys() {
    let key = || Speed(Scale::ONE);
    let mut state = (BTreeSet::from([key()]), BTreeMap::from([(key(), 1_u8)]));
    let [shared, mutable] = paths(&mut state);
    assert_eq!((&*shared[0], shared[1].ends_with("].key"), mutable.len()), ("0[0]", true, 0));
}

#[test]
fn the_mutable_walk_changes_timers_in_place() {
    let (frame, mut hero) = (Frame::new(60), Hero::default());
    for_each_timer_mut(&mut hero, |timer, _| match timer {
        TimerMut::GameTimer(timer) => timer.run_at_least(&frame, Span::ticks(30)),
        TimerMut::FrameTimer(timer) => timer.run_at_least(&frame, Span::ticks(10)),
        _ => unreachable!(),
    });
    assert!(hero.buffs[1].timer.is_running(&frame) && hero.tree.growth.is_running(&frame));
    assert_eq!(gameplay::ends_in(&hero, &frame), Some(Span::ticks(30)));
    hero.buffs.iter_mut().for_each(|buff| _ = buff.timer.pause(&frame));
    assert_eq!(gameplay::ends_in(&hero, &frame), None);
}
