//! The columns and type names of release 2 that the other listings leave out.
//!
//! The `release-2` files hold what these listings gave when they were built against commit 6c0bcc3.
//! They are never written again.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use timer_dsl::engines::spacetimedb::Column;
use timer_dsl::gameplay::{Charges, EffectDuration, LocalTimer, SpanRange, Stopwatch, TimedEffect};
use timer_dsl::prelude::*;
use timer_dsl::{AssetRef, BitSet, Button, EntityRef, FPVector2, PlayerRef, PrototypeRef};
use timer_dsl::{Clock, GameClock, Stamp, StampScheduler, StampTimers, Ticker, TimerPrototype};
use timer_dsl::{ClockPing, ClockPong, ClockUpdate};
use timer_dsl::{FrameScheduler, GameScheduler, QString, QStringUtf8, RNGSession};

use crate::released::{Listing, assert_lists};

qtn! {
    #pragma spacetimedb
    #pragma spacetimedb_prefix Arena
    component Hero {
        GameTimer Attack = 1.5s ready;
        LocalTimer Fireball = 10s;
        Charges Dash = 3 x 8s;
        TimedEffect Poison = { duration = 12s, period = 3s, max_stacks = 5, carry_over = 30% };
        TimedEffect Aura = { duration = endless, refresh = keep, expiry = one_stack, active = true };
        SpanRange IdleLine = 20s to 40s;
        Stopwatch Alive = running;
    }
    struct Skills {
        dictionary<Int32, FrameTimer> Stuns;
        dictionary<String, GameTimer> Cooldowns;
        dictionary<entity_ref, LocalTimer> Marks;
    }
}

#[derive(Save, Clone, Debug, PartialEq)]
struct Pair<A, B> {
    first: A,
    second: B,
}

#[derive(Save, Clone, Debug, PartialEq)]
enum Either<L, R> {
    Left(L),
    Right(R),
}

#[derive(Save, Clone, Debug, PartialEq)]
struct Slots<T, const N: usize>([T; N]);

fn frame() -> Frame {
    let mut frame = Frame::new(60);
    frame.set_game_time_scale(Scale::ratio(1, 3));
    frame.advance_by(100);
    frame
}

fn prototypes(listing: &mut Listing) {
    let hero = HeroPrototype::default();
    listing.row(hero.attack);
    listing.row(hero.dash);
    listing.row(hero.poison);
    listing.row(hero.aura);
    listing.row(hero.alive);
    listing.row(EffectDuration::Endless);
    listing.row(Column((hero.dash, hero.poison, hero.alive, hero.idle_line)));
    listing.row(Column(hero));
}

fn clocks(listing: &mut Listing) {
    let stamps = [Stamp::at(Clock::Game, 300), Stamp::at(Clock::Real, 0.5), Stamp::UNSET];
    listing.row(Clock::Server);
    listing.row(stamps[0]);
    listing.row(GameClock::default().reanchor(100).with_time(40).with_rate(2));
    listing.row(Column((Clock::Real, stamps, GameClock::default(), Ticker::per_second(20))));

    let (mut plain, mut labeled) = (StampScheduler::new(), StampTimers::new());
    for stamp in stamps {
        plain.insert_at(stamp, 7_u8);
    }
    let handle = labeled.set(stamps[0], "regrow", 9_u16);
    listing.row(plain);
    listing.row(labeled.clone());
    listing.row(handle);
    listing.row(Column((handle, labeled.cancel(handle).unwrap())));
}

fn holders_of_timers(listing: &mut Listing) {
    let frame = frame();
    let stun = FrameTimer::from_frames(&frame, 120);
    let cooldown = GameTimer::from_ticks(&frame, fp!(2.5));
    // Release 2 left the frame's carry out of a start, as a `GameTimer` still does.
    let cast = LocalTimer::from(GameTimer::from_seconds(&frame, 3));
    listing.row(Skills {
        stuns: [(1, stun)].into(),
        cooldowns: [("dash".into(), cooldown)].into(),
        marks: [(EntityRef::from_bits(5), cast)].into(),
    });
    listing.row(Column((stun, cooldown, cast)));
    listing.row(Column(Some(stun)));
    listing.row(Column(vec![cooldown, GameTimer::UNSET]));
    listing.row(Column((Some(stun), vec![cooldown], VecDeque::from([cast]), Box::new(stun))));
    listing.row(Column(([stun; 2], (cooldown,), Column(cast))));
    listing.row(Column(BTreeMap::from([(1_u8, vec![Some((stun, cooldown))])])));
    listing.row(Column(Pair { first: stun, second: cooldown }));
    listing.row(Column(Pair { first: cast, second: Pair { first: cooldown, second: Some(stun) } }));
    listing.row(Column(Either::<FrameTimer, GameTimer>::Right(cooldown)));
    listing.row(Column(Slots([cooldown; 3])));

    let (mut on_frames, mut on_ticks) = (FrameScheduler::new(), GameScheduler::new());
    on_frames.insert(&frame, Span::ticks(5), cooldown);
    on_ticks.insert(&frame, Span::seconds(2), (stun, cast));
    listing.row(on_frames.clone());
    listing.row(on_ticks.clone());
    listing.row(Column((on_frames.clone(), Some(on_ticks.clone()))));
    listing.row(Column(BTreeMap::from([(2_u32, on_frames)])));
    listing.row(Column(Pair { first: on_ticks, second: StampScheduler::<FrameTimer>::new() }));
}

/// A tuple is named after its items, so this pins the name that each type has inside another.
fn other_items(listing: &mut Listing) {
    type Time = (Frame, Span, Scale, FP, TimerPrototype);
    type Gameplay = (Charges, TimedEffect, Stopwatch, SpanRange);
    type References = (EntityRef, PlayerRef, AssetRef, PrototypeRef);
    type Fields = (FPVector2, Button, RNGSession, BitSet<12, 2>, QString<16>, QStringUtf8<8>);
    let time: Time = (frame(), Span::ticks(3), Scale::ONE, fp!(2), TimerPrototype::default());
    listing.row(Column(time));
    listing.row(Column(Gameplay::default()));
    listing.row(Column(References::default()));
    listing.row(Column(Fields::default()));
    listing.row(Column((Hero::default(), String::new(), BTreeSet::<i8>::new())));
}

fn listing() -> String {
    let mut listing = Listing::default();
    prototypes(&mut listing);
    clocks(&mut listing);
    holders_of_timers(&mut listing);
    other_items(&mut listing);
    listing.finish()
}

#[test]
fn columns_are_as_release_2_wrote_them() {
    assert_lists(&listing(), include_str!("release-2.txt"));
}

/// Only the types of a ping and a pong are listed, since their values differ from run to run.
fn messages() -> String {
    let mut listing = Listing::default();
    listing.row(ClockUpdate::default());
    listing.row(None::<ClockPing>);
    listing.row(None::<ClockPong>);
    listing.finish()
}

#[test]
fn clock_messages_have_the_columns_of_release_2() {
    assert_lists(&messages(), include_str!("release-2-messages.txt"));
}
