//! The values that the files hold. They never change.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::Ipv4Addr;
use std::time::Duration;
use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use timer_dsl::gameplay::{
    self, Charges, ChargesPrototype, EffectDuration, Expiry, LocalTimer, Refresh, SpanRange,
    Stopwatch, StopwatchPrototype, TimedEffect, TimedEffectPrototype,
};
use timer_dsl::*;

use crate::release_1::kinds::{Every, Marks, Nulls, Spell, Stance, every, nulls};

/// A struct in which serde meets each of our values on its own.
macro_rules! group {
    ($name:ident { $($field:ident: $ty:ty),+ $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, Save, Serialize, Deserialize)]
        pub(super) struct $name { $(pub(super) $field: $ty),+ }
    };
}

/// Frame 600 at 60 Hz, from which the game runs at a third of its speed. Everything starts here.
fn start() -> Frame {
    let mut frame = Frame::new(60);
    frame.advance_by(600);
    frame.set_game_time_scale(Scale::ratio(1, 3));
    frame
}

/// Frame 690 and tick 630, where some values pause.
fn midway() -> Frame {
    let mut frame = start();
    frame.advance_by(90);
    frame
}

/// Frame 781.62 and tick 660 1/3, so that both clocks carry a remainder. The save is made here.
pub(super) fn now() -> Frame {
    let mut frame = midway();
    frame.advance_time(Duration::from_millis(1527));
    frame
}

/// Unset, ready, running, paused, ended, and ended in an earlier run.
macro_rules! six_states {
    ($timer:ident) => {{
        let mut paused = $timer::from_seconds(&start(), 5);
        paused.pause(&midway());
        let ended = $timer::from_seconds(&start(), 0.5);
        [
            $timer::UNSET,
            $timer::ready(&start(), Span::seconds(2)),
            $timer::from_seconds(&start(), 4),
            paused,
            ended,
            save::resume(&save::to_vec(&now(), &ended).unwrap(), &midway()).unwrap(),
        ]
    }};
}

group!(Timers { frame: Frame, on_frames: [FrameTimer; 6], on_ticks: [GameTimer; 6] });

pub(super) fn timers() -> Timers {
    Timers { frame: now(), on_frames: six_states!(FrameTimer), on_ticks: six_states!(GameTimer) }
}

group!(Gameplay {
    local: [LocalTimer; 6],
    hasted: LocalTimer,
    frozen: LocalTimer,
    full: Charges,
    dash: Charges,
    unused: TimedEffect,
    poison: TimedEffect,
    frenzy: TimedEffect,
    aura: TimedEffect,
    stun: TimedEffect,
    watches: [Stopwatch; 3],
    ranges: [SpanRange; 2],
});

fn poison() -> TimedEffectPrototype {
    TimedEffectPrototype::new(Span::ticks(100))
        .with_period(Span::ticks(30))
        .with_max_stacks(5)
        .with_carry_over(0.3)
        .with_partial_last_pulse(true)
}

fn frenzy() -> TimedEffectPrototype {
    TimedEffectPrototype::new(Span::ticks(25))
        .with_max_stacks(3)
        .with_refresh(Refresh::Extend)
        .with_expiry(Expiry::OneStack)
}

fn aura() -> TimedEffectPrototype {
    TimedEffectPrototype::endless()
        .with_period(Span::ticks(50))
        .with_refresh(Refresh::Keep)
        .with_pulse_on_apply(true)
        .with_active(true)
}

/// The value with the moment in `field` as release 2 worked it out. It rounded to the next raw tick
/// and left out the frame's carry, so today's calls give a moment up to 1/65536 tick away.
fn as_released<T: serde::Serialize + serde::de::DeserializeOwned>(
    value: T,
    field: &str,
    moment: (f64, f64, u32),
) -> T {
    let mut json = serde_json::to_value(value).unwrap();
    let tick = json[field]["game_tick"].as_f64().unwrap();
    assert!((tick - moment.0).abs() < 2.5 / 65536.0, "{tick}");
    json[field]["game_tick"] = moment.0.into();
    json[field]["ticks_past"] = moment.1.into();
    json[field]["fraction"] = moment.2.into();
    serde_json::from_value(json).unwrap()
}

pub(super) fn gameplay() -> Gameplay {
    let (start, two_seconds) = (start(), Span::seconds(2));
    let [mut hasted, mut frozen] = [LocalTimer::new(&start, two_seconds); 2];
    hasted.set_speed(&start, Scale::ratio(11, 7));
    gameplay::set_time_scale(&mut hasted, &midway(), 0.7);
    frozen.set_time_scale(&midway(), 0);

    let [full, mut dash] = [Charges::new(&start, 3, Span::seconds(1)); 2];
    dash.try_use(&start, 3);
    dash.set_speed(&midway(), Scale::ratio(4, 3));

    let [unused, mut poison, mut frenzy] =
        [poison(), poison(), frenzy()].map(|rules| rules.materialize(&start));
    for _ in 0..3 {
        poison.apply(&start);
        frenzy.apply(&start);
    }
    poison.set_speed(&now(), 2);
    let mut stun = TimedEffectPrototype::new(Span::ticks(10)).with_active(true).materialize(&start);
    stun.set_speed(&now(), 0.5);

    let [mut running, mut stopped] = [Stopwatch::running(&start); 2];
    running.set_speed(&start, 3);
    stopped.stop(&midway());

    Gameplay {
        local: six_states!(GameTimer).map(LocalTimer::from),
        hasted: as_released(hasted, "end", (696.23378, 0.0, 368_557_017)),
        frozen,
        full,
        dash,
        unused,
        poison: as_released(poison, "next_event", (675.16668, 0.00002, 0)),
        frenzy,
        aura: aura().materialize(&start),
        stun,
        watches: [Stopwatch::default(), running, stopped],
        ranges: [(two_seconds, Span::seconds(4.5)), (Span::ticks(7), Span::ticks(7))]
            .map(|(min, max)| SpanRange::new(min, max).unwrap()),
    }
}

group!(Rules {
    timers: [TimerPrototype; 4],
    charges: [ChargesPrototype; 2],
    effects: [TimedEffectPrototype; 4],
    durations: [EffectDuration; 2],
    refreshes: [Refresh; 3],
    expiries: [Expiry; 2],
    watches: [StopwatchPrototype; 2],
});

pub(super) fn rules() -> Rules {
    let (seconds, ticks) = (Span::seconds(0.125), Span::ticks(fp!(2.5)));
    Rules {
        timers: [
            TimerPrototype::UNSET,
            TimerPrototype::running(seconds),
            TimerPrototype::ready(seconds),
            TimerPrototype::ready(ticks),
        ],
        charges: [ChargesPrototype::new(3, seconds), ChargesPrototype::new(2, ticks).with_start(1)],
        effects: [TimedEffectPrototype::default(), poison(), frenzy(), aura()],
        durations: [EffectDuration::Timed(seconds), EffectDuration::Endless],
        refreshes: [Refresh::Restart, Refresh::Extend, Refresh::Keep],
        expiries: [Expiry::All, Expiry::OneStack],
        watches: [StopwatchPrototype::Stopped, StopwatchPrototype::Running],
    }
}

group!(Schedulers {
    on_frames: FrameScheduler<String>,
    on_ticks: GameScheduler<Spell>,
    on_stamps: StampScheduler<u8>,
    alarms: StampTimers<u8>,
    empty: GameScheduler<u8>,
    waiting: ScheduleHandle,
    cancelled: ScheduleHandle,
});

pub(super) fn schedulers() -> Schedulers {
    let mut on_frames = FrameScheduler::<String>::new();
    let waiting = on_frames.insert_at(5, "moved".into());
    let cancelled = on_frames.insert_at(790, "cancelled".into());
    for (frame, name) in [(1 << 40, "far"), (800, "first"), (800, "second"), (700, "overdue")] {
        on_frames.insert_at(frame, name.into());
    }
    on_frames.move_to(waiting, 800);
    on_frames.cancel(cancelled);

    let mut on_ticks = GameScheduler::new();
    on_ticks.insert_at(fp!(700.5), Spell::Heal(2));
    on_ticks.insert_at(fp!(700.25), Spell::Heal(1));

    let (mut on_stamps, mut alarms) = (StampScheduler::new(), StampTimers::new());
    for (clock, time, value) in [(Clock::Real, 1, 3), (Clock::Server, 2, 2), (Clock::Game, 3, 1)] {
        on_stamps.insert_at(Stamp::at(clock, time), value);
    }
    alarms.set(Stamp::at(Clock::Game, 300), "regrow", 7);
    let empty = GameScheduler::new();
    Schedulers { on_frames, on_ticks, on_stamps, alarms, empty, waiting, cancelled }
}

group!(ClockState {
    names: [Clock; 3],
    stamps: [Stamp; 4],
    running: GameClock,
    paused: GameClock,
    ticking: Ticker,
    idle: Ticker,
});

pub(super) fn clocks() -> ClockState {
    let running = GameClock::default().reanchor(10).with_time(100).with_rate(Scale::ratio(1, 4));
    let mut ticking = Ticker::per_second(20).with_delta_cap(1).with_overrun(Overrun::CatchUp(2));
    ticking.start(10);
    ticking.poll(10.05);
    ticking.finish(10.06);
    ClockState {
        names: [Clock::Game, Clock::Server, Clock::Real],
        stamps: [
            Stamp::UNSET,
            Stamp::at(Clock::Game, 5230),
            Stamp::at(Clock::Server, 0.25),
            Stamp::at(Clock::Real, Duration::new(1_700_000_000, 123_456_789)),
        ],
        running,
        paused: running.with_paused(true),
        ticking,
        idle: Ticker::new(0.3),
    }
}

group!(Numbers { fixed: [FP; 9], scales: [Scale; 5], spans: [Span; 6] });

pub(super) fn numbers() -> Numbers {
    let (third, tiny) = (FP::from_raw(21_845), FP::EPSILON);
    Numbers {
        fixed: [fp!(0), fp!(-3), fp!(1.1), fp!(0.5), third, tiny, fp!(99999.9), FP::MAX, FP::MIN],
        scales: [Scale::ZERO, 1.into(), Scale::ratio(4, 3), Scale::ratio(11, 7), 65_536.into()],
        spans: [
            Span::ZERO,
            Span::ticks(9),
            Span::ticks(tiny),
            Span::seconds(2.5),
            Span::seconds(Duration::from_nanos(1)),
            Span::seconds(90_061),
        ],
    }
}

group!(Fractions { number: FP, deadline: GameTimer, point: FPVector2 });

/// An `f32` holds these exactly, and prints them with fewer digits.
pub(super) fn fractions() -> Fractions {
    let number = fp!(1024.03125);
    let deadline = GameTimer::from_ticks(&Frame::new(60), number);
    Fractions { number, deadline, point: FPVector2::new(-number, fp!(65536.5078125)) }
}

group!(Fields {
    entities: [EntityRef; 2],
    players: [PlayerRef; 2],
    optional_player: Option<PlayerRef>,
    assets: [AssetRef; 2],
    prototypes: [PrototypeRef; 2],
    name: QString<16>,
    tag: QStringUtf8<8>,
    rooms: [BitSet<12, 2>; 2],
    button: Button,
    layers: LayerMask,
    tint: ColorRGBA,
    dice: RNGSession,
});

pub(super) fn fields() -> Fields {
    let every = every();
    Fields {
        entities: [EntityRef::NONE, every.target],
        players: [PlayerRef::NONE, PlayerRef::new(7)],
        optional_player: Some(PlayerRef::NONE),
        assets: [AssetRef::NONE, every.cry],
        prototypes: [PrototypeRef::NONE, every.drops],
        name: every.name,
        tag: every.tag,
        rooms: [BitSet::EMPTY, every.rooms],
        button: every.last.jump,
        layers: every.layers,
        tint: every.tint,
        dice: every.dice,
    }
}

group!(Geometry {
    flat: FPVector2,
    point: FPVector3,
    turn: FPQuaternion,
    cells: (IntVector2, IntVector3),
    bounds: (FPBounds2, FPBounds3),
    matrices: (FPMatrix2x2, FPMatrix3x3, FPMatrix4x4),
    places: (Transform2D, Transform2DVertical, Transform3D),
});

pub(super) fn geometry() -> Geometry {
    fn counting<const N: usize>() -> [[FP; N]; N] {
        std::array::from_fn(|row| std::array::from_fn(|at| FP::from((row * N + at) as i32)))
    }
    let flat = FPVector2::new(fp!(1), fp!(-2.5));
    let (point, turn) = (FPVector3::new(fp!(3), fp!(4), fp!(0.1)), FPQuaternion::IDENTITY);
    Geometry {
        flat,
        point,
        turn,
        cells: (IntVector2::new(1, -2), IntVector3::new(i32::MIN, 0, i32::MAX)),
        bounds: (FPBounds2::new(flat, -flat), FPBounds3::new(point, -point)),
        matrices: (
            FPMatrix2x2::new(counting()),
            FPMatrix3x3::new(counting()),
            FPMatrix4x4::new(counting()),
        ),
        places: (
            Transform2D::new(flat, fp!(0.5)),
            Transform2DVertical::new(fp!(1), fp!(2)),
            Transform3D::new(point, turn),
        ),
    }
}

group!(Keys {
    numbers: BTreeMap<FP, u8>,
    scales: BTreeMap<Scale, u8>,
    marks: BTreeMap<Marks, u8>,
    stances: BTreeMap<Stance, u8>,
    rooms: BTreeMap<BitSet<12, 2>, u8>,
    players: BTreeMap<PlayerRef, u8>,
    entities: BTreeMap<EntityRef, u8>,
    assets: BTreeMap<AssetRef, u8>,
    prototypes: BTreeMap<PrototypeRef, u8>,
    layers: BTreeMap<LayerMask, u8>,
    names: BTreeMap<QString<16>, u8>,
});

/// Our types as the keys of a game's own maps.
pub(super) fn keys() -> Keys {
    fn map<K: Ord>(keys: impl IntoIterator<Item = K>) -> BTreeMap<K, u8> {
        keys.into_iter().zip(0..).collect()
    }
    let fields = fields();
    Keys {
        numbers: map(numbers().fixed),
        scales: map(numbers().scales),
        marks: map([Marks::default(), Marks::Hot, Marks::Wet | Marks::Hot]),
        stances: map([Stance::None, Stance::Run]),
        rooms: map(fields.rooms),
        players: map(fields.players),
        entities: map(fields.entities),
        assets: map(fields.assets),
        prototypes: map(fields.prototypes),
        layers: map([fields.layers]),
        names: map([fields.name]),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save)]
pub(super) struct Unit;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save)]
pub(super) struct Meters(pub(super) FP);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save)]
pub(super) struct Pair<T>(pub(super) T, pub(super) T);

#[derive(Clone, Debug, PartialEq, Save)]
pub(super) enum Order {
    Wait,
    Rest(Span),
    Walk(i8, i8),
    Say { words: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
#[qtn(text)]
pub(crate) struct Dice {
    count: u8,
    sides: u8,
}

impl FromStr for Dice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('d').map(|(count, sides)| (count.parse(), sides.parse()));
        match numbers {
            Some((Ok(count), Ok(sides))) => Ok(Self { count, sides }),
            _ => Err("dice are written like 2d6"),
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)
    }
}

/// Rust's own types, and those that derive `Save`.
#[derive(Clone, Debug, PartialEq, Save)]
pub(super) struct Derived {
    pub(super) unsigned: (u8, u16, u32, u64, u128, usize),
    pub(super) signed: (i8, i16, i32, i64, i128, isize),
    pub(super) floats: (f32, f64, f32, f64),
    pub(super) empty: ((), Unit, [u8; 0], Vec<u8>, BTreeMap<FP, u8>),
    pub(super) wrapped: (Meters, Pair<i8>, Box<u8>, (bool,)),
    pub(super) orders: VecDeque<Order>,
    pub(super) by_pair: BTreeMap<(u8, bool), BTreeSet<i8>>,
    pub(super) by_number: BTreeMap<i16, String>,
    pub(super) long: [u8; 40],
    pub(super) wait: Duration,
    pub(super) dice: Dice,
    #[qtn(as = u32)]
    pub(super) host: Ipv4Addr,
}

pub(super) fn derived() -> Derived {
    let say = Order::Say { words: "hi".into() };
    Derived {
        unsigned: (u8::MAX, u16::MAX, u32::MAX, (1 << 53) + 1, u128::MAX, 1 << 20),
        signed: (i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN, -1),
        floats: (0.1, -0.1, f32::INFINITY, 1e300),
        empty: Default::default(),
        wrapped: (Meters(fp!(1.5)), Pair(-1, 1), Box::new(9), (true,)),
        orders: [Order::Wait, Order::Rest(Span::seconds(2)), Order::Walk(-1, 1), say].into(),
        by_pair: [((1, true), [-1, 1].into())].into(),
        by_number: [(-5, "5".into()), (7, "None".into())].into(),
        long: std::array::from_fn(|at| at as u8),
        wait: Duration::new(3, 4),
        dice: Dice { count: 2, sides: 6 },
        host: Ipv4Addr::LOCALHOST,
    }
}

qtn! {
    import Dice;
    enum Rank : Byte { Low = 1, High = 9 }
    flags Teams { Solo = 1, Any = 6 }
    struct Wide { UInt64 Most; u128 Huge; i128 Least; u128 Small; }
    struct Deep { Int32??? Nested; Rank?? Rank; list<Rank?> Ranks; Int32? Cap = 5; }
    component Fighter {
        FrameTimer Stun = 30 ticks;
        GameTimer Reload = 1.5s ready;
        LocalTimer Fireball = 10s;
        Charges Dash = 3 x 8s;
        TimedEffect Poison = { duration = 12s, period = 3s, max_stacks = 5 };
        SpanRange Taunt = 20s to 40s;
        Stopwatch Alive = running;
        [Range(1, 500)] Int32 Health = 100;
        Dice Damage;
        Rank Rank = High;
        Teams Teams;
    }
    component Marker {}
    global { FrameTimer Round = 90s; }
    event Hit { FP Damage; }
    signal OnHit(entity_ref target);
}

group!(Declared {
    components: Components,
    prototype: FighterPrototype,
    event: Event,
    signal: Signal,
    spells: [Spell; 3],
    stances: [Stance; 2],
    marks: [Marks; 2],
});

pub(super) fn declared() -> Declared {
    let prototype = FighterPrototype {
        stun: TimerPrototype::ready(Span::ticks(5)),
        health: 7,
        damage: derived().dice,
        // Only a part of `Any`, so no name stands for the second bit.
        teams: Teams::from_bits(3),
        ..Default::default()
    };
    Declared {
        components: Components {
            fighter: Some(prototype.materialize(&start())),
            marker: Some(Marker {}),
            globals: None,
        },
        prototype,
        event: Event::Hit(EventHit { damage: fp!(9) }),
        signal: Signal::OnHit(SignalOnHit { target: every().target }),
        spells: [Spell::None, Spell::Heal(3), every().spell],
        stances: [Stance::None, Stance::Run],
        marks: [Marks::default(), every().marks],
    }
}

pub(super) fn wide() -> Wide {
    Wide { most: u64::MAX, huge: u128::MAX, least: i128::MIN, small: 1 }
}

group!(Options { nulls: Nulls, deep: [Deep; 4], uncapped: DeepPrototype });

/// What TOML cannot write, having no null.
pub(super) fn options() -> Options {
    let deep = [None, Some(None), Some(Some(None)), Some(Some(Some(0)))].map(|nested| Deep {
        nested,
        rank: nested.map(|inner| inner.map(|_| Rank::Low)),
        ranks: vec![None, Some(Rank::High)],
        cap: None,
    });
    Options { nulls: nulls(), deep, uncapped: DeepPrototype { cap: None, ..Default::default() } }
}

#[derive(Clone, Debug, PartialEq, Save)]
pub(super) struct World {
    pub(super) timers: Timers,
    pub(super) gameplay: Gameplay,
    pub(super) rules: Rules,
    pub(super) schedulers: Schedulers,
    pub(super) clocks: ClockState,
    pub(super) numbers: Numbers,
    pub(super) fields: Fields,
    pub(super) geometry: Geometry,
    pub(super) keys: Keys,
    pub(super) derived: Derived,
    pub(super) declared: Declared,
    pub(super) every: Every,
    pub(super) wide: Wide,
    pub(super) options: Options,
}

pub(super) fn world() -> World {
    World {
        timers: timers(),
        gameplay: gameplay(),
        rules: rules(),
        schedulers: schedulers(),
        clocks: clocks(),
        numbers: numbers(),
        fields: fields(),
        geometry: geometry(),
        keys: keys(),
        derived: derived(),
        declared: declared(),
        every: every(),
        wide: wide(),
        options: options(),
    }
}
