//! A state that uses every type of release 1. `format-1.save` holds it, so it never changes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::Ipv4Addr;
use std::time::Duration;

use timer_dsl::*;

pub(crate) mod declared {
    timer_dsl::qtn! {
        enum Mood : Byte { Calm, Angry = 4 }
        flags Marks { Wet = 1, Hot = 2 }
        struct Weapon { Int32 Damage; GameTimer Reload = 1s ready; }
        union Hex { Weapon Cursed; FP Slow; }
        component Marker {}
        component Absent { Int32 Never; }
        component Hero {
            Boolean IsAlive; FP Speed; Scale Haste; Span Gap; Stamp Seen;
            array<FrameTimer>[5] Waits; array<GameTimer>[5] Skills;
            Mood Mood; Marks Marks; Hex Hex; Weapon? Spare; FP?? Maybe;
            list<Int16> Path; dictionary<Mood, Weapon> Racks; dictionary<FPVector2, Byte> Tiles; hash_set<UInt32> Keys;
            bitset[12] Rooms; QString<16> Name; QStringUtf8<8> Tag; String Story;
            entity_ref Target; player_ref Owner; asset_ref<Sound> Cry; prototype_ref Drops; Input Last;
        }
        component Shapes {
            FPVector3 Point; IntVector2 Cell; IntVector3 Voxel; ColorRGBA Tint; LayerMask Layers; RNGSession Dice;
            FPBounds2 Area; FPBounds3 Room; FPMatrix2x2 Two; FPMatrix3x3 Three; FPMatrix4x4 Four;
            Transform2D Flat; Transform2DVertical Upright; Transform3D Solid;
        }
        global { FrameTimer Countdown; }
        input { button Jump; }
        event Hit { FP Damage; }
        signal OnHit(entity_ref target);
    }
}

#[derive(Save, Debug, PartialEq)]
enum Order {
    Wait,
    Walk(i8, i8),
    Say { words: String },
}

#[derive(Save, Debug, PartialEq)]
pub(crate) struct Everything {
    pub(crate) components: declared::Components,
    prototype: declared::WeaponPrototype,
    unsigned: (u8, u16, u32, u64, u128, usize),
    signed: (i8, i16, i32, i64, i128, isize),
    /// Every length of a variable-width number.
    widths: Vec<u64>,
    plain: (f32, f64, (), [u8; 0], Duration, Box<TimerPrototype>, Frame),
    orders: VecDeque<Order>,
    #[qtn(as = u32)]
    host: Ipv4Addr,
    clocks: (GameClock, Ticker, StampTimers<u8>),
    pub(crate) delayed:
        (FrameScheduler<declared::Event>, GameScheduler<declared::Signal>, ScheduleHandle),
}

/// Unset, ready, running, paused, and ended in an earlier run.
macro_rules! five_states {
    ($timer:ident, $frame:expr) => {{
        let (span, start) = (Span::seconds(1.37), Frame::new(60));
        let mut paused = $timer::new($frame, span);
        paused.pause($frame);
        let ended = save::to_vec(&start, &$timer::new(&start, Span::ZERO)).unwrap();
        let ended = save::resume(&ended, $frame).unwrap();
        [$timer::UNSET, $timer::ready($frame, span), $timer::new($frame, span), paused, ended]
    }};
}

fn hero(frame: &Frame) -> declared::Hero {
    let weapon = declared::Weapon { damage: -7, reload: GameTimer::from_ticks(frame, fp!(2.5)) };
    let mut hero = declared::Hero {
        is_alive: true,
        speed: fp!(-1.1),
        haste: Scale::ratio(4, 3),
        gap: Span::seconds(2.5),
        seen: Stamp::at(Clock::Game, 5230),
        waits: five_states!(FrameTimer, frame),
        skills: five_states!(GameTimer, frame),
        mood: declared::Mood::Angry,
        marks: declared::Marks::Wet | declared::Marks::Hot,
        hex: declared::Hex::Cursed(weapon),
        spare: Some(weapon),
        maybe: Some(None),
        path: vec![-300, 0, 300],
        racks: BTreeMap::from([(declared::Mood::Calm, weapon)]),
        tiles: BTreeMap::from([(FPVector2::new(fp!(1), fp!(-2)), 3)]),
        keys: BTreeSet::from([1, 70_000]),
        name: "Åsa 剑".parse().unwrap(),
        tag: "é".parse().unwrap(),
        story: "one\n\"two\"".into(),
        target: EntityRef::from_bits(3 << 32 | 0xffff_fff0),
        owner: PlayerRef::new(0),
        cry: AssetRef::named("sounds/cry"),
        drops: PrototypeRef::new("gold"),
        ..Default::default()
    };
    hero.rooms.set(11, true);
    hero.last.jump.update(true);
    hero
}

fn shapes() -> declared::Shapes {
    let (flat, point) = (FPVector2::new(fp!(1), fp!(2)), FPVector3::new(fp!(3), fp!(4), fp!(5)));
    declared::Shapes {
        point,
        cell: IntVector2::new(1, -2),
        voxel: IntVector3::new(3, 4, -5),
        tint: ColorRGBA::new(255, 128, 0, 64),
        layers: LayerMask::from_bits(0x8000_0001),
        dice: RNGSession::new(42),
        area: FPBounds2::new(flat, -flat),
        room: FPBounds3::new(point, -point),
        two: FPMatrix2x2::new([[fp!(2); 2]; 2]),
        three: FPMatrix3x3::new([[FP::EPSILON; 3]; 3]),
        four: FPMatrix4x4::new([[-FP::EPSILON; 4]; 4]),
        flat: Transform2D::new(flat, fp!(0.5)),
        upright: Transform2DVertical::new(fp!(1), fp!(2)),
        solid: Transform3D::new(point, FPQuaternion::IDENTITY),
    }
}

pub(crate) fn everything(alarm_clock: Clock) -> (Frame, Everything) {
    let mut frame = Frame::new(60);
    frame.set_game_time_scale(Scale::ratio(1, 3));
    frame.advance_by(5_000_000_000);
    frame.advance_time(Duration::from_millis(40));

    let (mut events, mut signals, mut alarms) =
        (FrameScheduler::new(), GameScheduler::new(), StampTimers::new());
    let hit = declared::Event::Hit(declared::EventHit { damage: fp!(9) });
    let cancelled = events.insert(&frame, Span::ticks(1), hit);
    let handle = events.insert(&frame, Span::seconds(2), hit);
    events.cancel(cancelled);
    let on_hit = declared::SignalOnHit { target: EntityRef::from_bits(1 << 32 | 7) };
    signals.insert(&frame, Span::seconds(0.01), declared::Signal::OnHit(on_hit));
    alarms.set(Stamp::at(alarm_clock, 60), "regrow", 1);
    let mut ticker = Ticker::per_second(20).with_delta_cap(1);
    ticker.start(10);

    let state = Everything {
        components: declared::Components {
            marker: Some(declared::Marker {}),
            absent: None,
            hero: Some(hero(&frame)),
            shapes: Some(shapes()),
            globals: Some(declared::Globals { countdown: FrameTimer::from_seconds(&frame, 90) }),
        },
        prototype: declared::WeaponPrototype::default(),
        unsigned: (u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX, 1 << 20),
        signed: (i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN, -1 << 20),
        widths: (1..=9).flat_map(|bytes| [(1 << (7 * bytes)) - 1, 1 << (7 * bytes)]).collect(),
        plain: (
            1.5,
            -0.1,
            (),
            [],
            Duration::new(3, 4),
            Box::new(Span::ticks(9).into()),
            Frame::new(30),
        ),
        orders: [Order::Wait, Order::Walk(-1, 1), Order::Say { words: "hi".into() }].into(),
        host: Ipv4Addr::LOCALHOST,
        clocks: (
            GameClock::default().with_time(100).with_rate(0.5).with_paused(true),
            ticker,
            alarms,
        ),
        delayed: (events, signals, handle),
    };
    (frame, state)
}
