//! Values of every kind that release 1 has. The files in `files/release-1/` hold them, so they
//! never change.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use timer_dsl::*;

qtn! {
    enum Stance { None, Walk, Run }
    flags Marks { Wet = 1, Hot = 2 }
    struct Weapon { Int32 Damage; GameTimer Reload = 1s ready; }
    union Spell { Weapon Conjure; Int32 Heal; }
    component Marker {}
    component Every {
        Boolean IsAlive; Byte Level; Int64 Gold; UInt64 Seed; FP Speed; FP Huge; Scale Haste; Span Gap;
        FrameTimer Stun; array<GameTimer>[4] Skills; Stamp Seen;
        Stance Stance; Marks Marks; Spell Spell; Spell NoSpell; Weapon? Spare; Stance? Next; FP? Cap = 5;
        list<Int16> Path; hash_set<UInt32> Keys; dictionary<String, FP> Prices; dictionary<Stance, Weapon> Racks;
        dictionary<FPVector2, Byte> Tiles; dictionary<Marks, Byte> Resists; dictionary<FP, Boolean> Steps;
        bitset[12] Rooms; QString<16> Name; QStringUtf8<8> Tag; String Story;
        entity_ref Target; player_ref Owner; player_ref Nobody; asset_ref<Sound> Cry; prototype_ref Drops;
        FPVector3 Point; IntVector2 Cell; ColorRGBA Tint; LayerMask Layers; RNGSession Dice; Transform3D Place;
        Input Last;
    }
    struct Nulls { FP?? Maybe; player_ref? Last; list<Int32?> Holes; dictionary<String, FP?> Bids; }
    input { button Jump; }
}

pub(crate) fn every() -> Every {
    let mut frame = Frame::new(60);
    frame.advance_by(100);
    let weapon = Weapon { damage: -7, reload: GameTimer::from_ticks(&frame, fp!(2.5)) };
    let mut paused = weapon.reload;
    paused.pause(&frame);
    let ready = GameTimer::ready(&frame, Span::seconds(2));
    let mut every = Every {
        is_alive: true,
        level: 255,
        gold: i64::MIN,
        seed: u64::MAX,
        speed: fp!(-1.1),
        huge: FP::MAX,
        haste: Scale::ratio(4, 3),
        gap: Span::seconds(2.5),
        stun: FrameTimer::from_frames(&frame, 30),
        skills: [GameTimer::UNSET, ready, weapon.reload, paused],
        seen: Stamp::at(Clock::Game, 5230),
        stance: Stance::Run,
        marks: Marks::Wet | Marks::Hot,
        spell: Spell::Conjure(weapon),
        spare: Some(weapon),
        next: None,
        cap: Some(fp!(0.25)),
        path: vec![-300, 0, 300],
        keys: BTreeSet::from([1, 70_000]),
        prices: BTreeMap::from([("a b".into(), fp!(0.5)), ("".into(), fp!(2))]),
        racks: BTreeMap::from([(Stance::None, weapon)]),
        tiles: BTreeMap::from([(FPVector2::new(fp!(1), fp!(-2.5)), 3)]),
        resists: BTreeMap::from([(Marks::default(), 0), (Marks::Wet | Marks::Hot, 9)]),
        steps: BTreeMap::from([(fp!(0.5), true)]),
        name: "Åsa 剑".parse().unwrap(),
        tag: "é".parse().unwrap(),
        story: "one\n\t\"two\" \\ 'x' /* \0 \u{202e}".into(),
        target: EntityRef::from_bits(3 << 32 | 0xffff_fff0),
        owner: PlayerRef::new(0),
        cry: AssetRef::named("sounds/cry"),
        drops: PrototypeRef::new("gold"),
        point: FPVector3::new(fp!(3), FP::EPSILON, fp!(5)),
        cell: IntVector2::new(1, -2),
        tint: ColorRGBA::new(255, 128, 0, 64),
        layers: LayerMask::from_bits(0x8000_0001),
        dice: RNGSession::new(42),
        ..Default::default()
    };
    every.rooms.set(11, true);
    every.last.jump.update(true);
    every
}

/// What TOML cannot write, having no null.
pub(crate) fn nulls() -> Nulls {
    Nulls {
        maybe: Some(None),
        last: Some(PlayerRef::NONE),
        holes: vec![None, Some(1)],
        bids: BTreeMap::from([("late".into(), None)]),
    }
}

#[derive(Debug, PartialEq, Save, Serialize, Deserialize)]
pub(crate) struct Clockwork {
    pub(crate) ping: ClockPing,
    pub(crate) pong: ClockPong,
    pub(crate) update: ClockUpdate,
    pub(crate) clock: GameClock,
    ticker: Ticker,
    actions: GameScheduler<Spell>,
    alarms: StampTimers<u8>,
    handle: ScheduleHandle,
}

/// A server at 100 s, paused at game time 40 s, and a replica that has missed the pause.
/// Release 1 had no run ids, so its messages are those of run 0.
pub(crate) fn clockwork() -> Clockwork {
    let (mut server, mut replica) = (ClockAuthority::with_run_id(0), ClockReplica::new());
    server.advance(100, 100);
    server.set_time(40);
    replica.receive_pong(server.answer(replica.ping()));
    replica.advance(2);
    server.set_paused(true);

    let (mut actions, mut alarms) = (GameScheduler::new(), StampTimers::new());
    let cancelled = actions.insert_at(fp!(1), Spell::Heal(1));
    let handle = actions.insert_at(fp!(2.5), Spell::Heal(3));
    actions.cancel(cancelled);
    alarms.set(Stamp::at(Clock::Server, 60), "regrow", 1);
    let mut ticker = Ticker::per_second(20);
    ticker.start(10);
    let (ping, update, clock) = (replica.ping(), server.update(), server.save_game_clock());
    Clockwork { ping, pong: server.answer(ping), update, clock, ticker, actions, alarms, handle }
}

/// A game's own struct, in which each of our values is serialized on its own.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sample {
    every: Every,
    prototype: EveryPrototype,
    marker: Marker,
    stance: Stance,
    spell: Spell,
    marks: Marks,
    numbers: (FP, FP, Scale, Span),
    timers: (Frame, FrameTimer, GameTimer, TimerPrototype),
    references: (EntityRef, PlayerRef, AssetRef, PrototypeRef),
    by_stance: BTreeMap<Stance, FP>,
    clockwork: Clockwork,
}

pub(crate) fn sample() -> Sample {
    let every = every();
    Sample {
        prototype: EveryPrototype::default(),
        marker: Marker {},
        stance: Stance::Walk,
        spell: Spell::Heal(3),
        marks: Marks::Hot,
        numbers: (fp!(1.1), FP::MIN, every.haste, Span::ticks(9)),
        timers: (Frame::new(30), every.stun, every.skills[3], Span::seconds(2).into()),
        references: (every.target, every.owner, every.cry, every.drops.clone()),
        by_stance: BTreeMap::from([(Stance::Run, fp!(2))]),
        clockwork: clockwork(),
        every,
    }
}
