//! Columns keep the layout and the type names that they were released with.
//!
//! `release-1.txt` is what [`listing`] gave when this file was built against release 1.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use spacetimedb_lib::db::raw_def::v10::RawModuleDefV10Builder;
use spacetimedb_lib::de::DeserializeOwned;
use spacetimedb_lib::sats::algebraic_type::fmt::fmt_algebraic_type;
use spacetimedb_lib::ser::Serialize;
use spacetimedb_lib::{SpacetimeType, bsatn};
use timer_dsl::engines::spacetimedb::Column;
use timer_dsl::prelude::*;
use timer_dsl::{AssetRef, EntityRef, FPVector2, FrameScheduler, GameScheduler, PlayerRef};
use timer_dsl::{Ticker, TimerPrototype};

qtn! {
    #pragma spacetimedb
    enum Stance : Byte { Idle, Run = 4 }
    flags Status { Wet = 1, Cold = 2 }
    struct Burn { GameTimer Left; FP Damage; }
    struct Nothing {}
    union Effect { Burn Burn; Int32 Heal; }
    input { button Jump; }
    event Hit { entity_ref Target; Frame When; }
    signal OnDeath(entity_ref victim);
    global { FrameTimer Round; }

    struct Integers {
        Byte A; SByte B; UInt16 C; Int16 D; UInt32 E; Int32 F; UInt64 G; Int64 H; u128 I; i128 J;
    }
    struct Geometry {
        FPVector3 A; FPQuaternion B; IntVector2 C; IntVector3 D; ColorRGBA E; FPBounds2 F;
        FPBounds3 G; FPMatrix2x2 H; FPMatrix3x3 I; FPMatrix4x4 J; Transform2D K;
        Transform2DVertical L; Transform3D M; LayerMask N;
    }
    component Everything {
        Stance Stance; Status Status; Effect Effect; Nothing Nothing; Integers Integers;
        Geometry Geometry; Boolean Flag; UInt16 Type; Scale Haste; Span Ticks; Span Seconds;
        Stamp Seen; FPVector2 Position; RNGSession Random; button Fire;
        entity_ref Target; player_ref Owner; asset_ref<Icon> Icon; prototype_ref Kind;
        GameTimer? Shield; array<FrameTimer>[4] Slots; array<Byte>[2] Pair; list<Byte> Blob;
        bitset[12] Seats; QString<16> Name; QStringUtf8<8> Tag; String Story;
        list<Effect> Effects; dictionary<Int32, Burn> Burns; hash_set<Int32> Keys;
        hash_set<Byte> Digits;
    }
}

#[derive(Save, Clone, Debug, PartialEq)]
enum Order {
    Wait,
    Move { x: i32, y: i32 },
}

#[derive(Save, Clone, Debug, PartialEq)]
struct Wrapper<T>(T);

fn frame() -> Frame {
    let mut frame = Frame::new(60);
    frame.set_game_time_scale(Scale::ratio(1, 3));
    frame.advance_time(Duration::from_micros(1_073_456));
    frame
}

/// A value with every field type of release 1.
pub(crate) fn everything() -> Everything {
    let frame = frame();
    let burn = Burn { left: GameTimer::from_ticks(&frame, fp!(2.5)), damage: fp!(-1.25) };
    let running = FrameTimer::from_frames(&frame, 120);
    let mut paused = running;
    paused.pause(&frame);
    let mut all = Everything {
        stance: Stance::Run,
        status: Status::Wet | Status::Cold,
        effect: Effect::Burn(burn),
        integers: Integers { a: 1, b: -2, c: 3, d: -4, e: 5, f: -6, g: 7, h: -8, i: 9, j: -10 },
        flag: true,
        r#type: 513,
        haste: Scale::ratio(4, 3),
        ticks: Span::ticks(30),
        seconds: Span::seconds(1.5),
        position: FPVector2::new(fp!(1.5), fp!(-3)),
        target: EntityRef::from_bits(0x0102_0304_0506_0708),
        owner: PlayerRef::new(3),
        icon: AssetRef::named("sword"),
        kind: "goblin".into(),
        shield: Some(burn.left),
        slots: [running, paused, FrameTimer::ready(&frame, Span::ticks(9)), FrameTimer::UNSET],
        pair: [200, 7],
        blob: vec![1, 2, 3],
        name: "Zoë".parse().unwrap(),
        tag: "ab".parse().unwrap(),
        story: "once".into(),
        effects: vec![Effect::None, Effect::Heal(-5)],
        burns: [(4, burn)].into(),
        keys: [-1, 300].into(),
        digits: [9].into(),
        ..Everything::default()
    };
    all.seats.set(9, true);
    all
}

/// Each named type with its definition, and then the bytes of some values.
#[derive(Default)]
pub(crate) struct Listing {
    module: RawModuleDefV10Builder,
    rows: Vec<String>,
}

impl Listing {
    pub(crate) fn row<T>(&mut self, value: T)
    where
        T: SpacetimeType + Serialize + DeserializeOwned + PartialEq + std::fmt::Debug,
    {
        let (ty, bytes) = (self.module.add_type::<T>(), bsatn::to_vec(&value).unwrap());
        assert_eq!(bsatn::from_slice::<T>(&bytes).unwrap(), value);
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        self.rows.push(format!("row of {}: {hex}\n", fmt_algebraic_type(&ty)));
    }

    pub(crate) fn finish(self) -> String {
        let module = self.module.finish();
        let types = module.types().unwrap().iter().map(|ty| {
            let definition = fmt_algebraic_type(&module.typespace().unwrap()[ty.ty]);
            format!("{} {:?} = {definition}\n", ty.ty, ty.source_name)
        });
        types.chain(self.rows).collect()
    }
}

fn listing() -> String {
    let mut listing = Listing::default();
    listing.row(everything());
    listing.row(Input::default());
    listing.row(Event::from(EventHit::default()));
    listing.row(Signal::from(SignalOnDeath::default()));
    listing.row(Components { globals: Some(Globals::default()), ..Components::default() });
    listing.row(frame());
    let mut ticker = Ticker::per_second(20).with_delta_cap(1);
    ticker.start(Duration::from_secs(7));
    listing.row(ticker);
    let (mut on_frames, mut on_ticks) = (FrameScheduler::new(), GameScheduler::new());
    on_frames.insert(&frame(), Span::ticks(5), 1_u8);
    on_ticks.insert(&frame(), Span::seconds(2), Stance::Run);
    listing.row(Column(on_frames));
    listing.row(Column(on_ticks));
    listing.row(Column((1.5_f32, 2.5_f64, (), Duration::from_millis(1500), Wrapper(fp!(2)))));
    listing.row(Column(BTreeMap::from([((1_u8, [2_i8; 2]), BTreeSet::from([Some(true)]))])));
    listing.row(Column(vec![Order::Move { x: 1, y: -1 }, Order::Wait]));
    listing.row(Column(TimerPrototype::ready(Span::seconds(2))));

    listing.finish()
}

#[track_caller]
pub(crate) fn assert_lists(now: &str, released: &str) {
    for (now, released) in now.lines().zip(released.lines()) {
        assert_eq!(now, released);
    }
    assert_eq!(now.lines().count(), released.lines().count());
}

#[test]
fn columns_are_as_release_1_wrote_them() {
    assert_lists(&listing(), include_str!("release-1.txt"));
}
