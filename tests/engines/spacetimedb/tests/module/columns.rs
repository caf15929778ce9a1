//! Our types through SpacetimeDB's own encodings.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use serde_json::json;
use spacetimedb::sats::typespace::TypespaceBuilder;
use spacetimedb::sats::{AlgebraicValue, WithTypespace, bsatn};
use spacetimedb::{DeserializeOwned, Serialize, SpacetimeType};
use spacetimedb_lib::db::raw_def::v10::RawModuleDefV10Builder;
use spacetimedb_lib::de::DeserializeSeed;
use spacetimedb_lib::de::serde::DeserializeWrapper;
use spacetimedb_lib::ser::serde::SerializeWrapper;
use timer_dsl::engines::spacetimedb::{Argument, Column};
use timer_dsl::prelude::*;
use timer_dsl::{AssetRef, EntityRef, FPVector2, PlayerRef, TimerPrototype};

qtn! {
    #pragma spacetimedb
    enum Stance : Byte { Idle, Run = 4 }
    flags Status { Wet = 1, Cold = 2 }
    struct Burn { GameTimer Left; FP Damage; }
    struct Nothing {}
    union Effect { Burn Burn; Int32 Heal; }
    input { button Jump; }
    event Hit { entity_ref Target; }
    signal OnDeath(entity_ref victim);
    global { FrameTimer Round; }
    component Cooldown { FrameTimer Timer; Int32 Charges; }
    component Everything {
        Stance Stance; Status Status; Effect Effect; Nothing Nothing;
        Boolean Flag; Byte Small; SByte Tiny; Int64 Wide; UInt16 Type;
        Scale Haste; Span Length; Stamp Seen; FPVector2 Position;
        entity_ref Target; player_ref Owner; asset_ref<Icon> Icon; prototype_ref Kind;
        GameTimer? Shield; array<FrameTimer>[3] Slots; array<Byte>[2] Pair; list<Byte> Blob;
        bitset[12] Seats; QString<16> Name;
        list<Effect> Effects; dictionary<Int32, Burn> Burns; hash_set<Int32> Keys;
    }
}

/// SpacetimeDB writes a product with no fields in either of two ways.
fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(SerializeWrapper::from_ref(value)).unwrap().replace("{}", "[]")
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    let read = serde_json::from_str::<DeserializeWrapper<T>>(json);
    read.map(|wrapper| wrapper.0).map_err(|error| error.to_string())
}

/// The value survives both encodings, and a reader that has only its declared type, as the server
/// does, sees the same in its bytes.
#[track_caller]
pub(crate) fn assert_is_a_column<T>(value: &T)
where
    T: SpacetimeType + Serialize + DeserializeOwned + PartialEq + Debug,
{
    let bytes = bsatn::to_vec(value).unwrap();
    assert_eq!(&bsatn::from_slice::<T>(&bytes).unwrap(), value);
    assert_eq!(&from_json::<T>(&to_json(value)).unwrap(), value);

    let mut module = RawModuleDefV10Builder::new();
    let ty = TypespaceBuilder::add_type::<T>(&mut module);
    let module = module.finish();
    let typespace = module.typespace().cloned().unwrap_or_default();
    assert!(typespace.is_valid_for_client_code_generation());
    assert!(ty.is_valid_for_client_type_use());
    let names: Vec<_> = module.types().into_iter().flatten().map(|ty| &ty.source_name).collect();
    assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), names.len(), "{names:?}");

    let (ty, mut rest) = (WithTypespace::new(&typespace, &ty), &bytes[..]);
    let seen: AlgebraicValue = ty.deserialize(bsatn::Deserializer::new(&mut rest)).unwrap();
    assert!(rest.is_empty());
    assert_eq!(to_json(&ty.with_value(&seen)), to_json(value));
}

fn everything(random: &mut fastrand::Rng) -> Everything {
    let mut frame = Frame::new(60);
    frame.advance_by(random.u64(..1 << 40));
    let burn = |random: &mut fastrand::Rng| Burn {
        left: GameTimer::from_ticks(&frame, FP::from_raw(random.i64(0..1 << 40))),
        damage: FP::from_raw(random.i64(..)),
    };
    let mut paused = FrameTimer::from_frames(&frame, random.u32(1..));
    paused.pause(&frame);
    let mut all = Everything {
        stance: if random.bool() { Stance::Run } else { Stance::Idle },
        status: Status::Wet | Status::Cold,
        effect: Effect::Burn(burn(random)),
        flag: random.bool(),
        small: random.u8(..),
        tiny: random.i8(..),
        wide: random.i64(..),
        r#type: random.u16(..),
        haste: Scale::ratio(random.u32(..100).into(), 3),
        length: if random.bool() { Span::ticks(random.u32(..)) } else { Span::seconds(1.5) },
        position: FPVector2::new(fp!(1.5), FP::from_raw(random.i64(..))),
        target: EntityRef::from_bits(random.u64(..)),
        owner: PlayerRef::new(random.u16(..)),
        icon: AssetRef::named("sword"),
        kind: "goblin".into(),
        shield: random.bool().then(|| burn(random).left),
        slots: [paused, FrameTimer::ready(&frame, Span::ticks(9)), FrameTimer::UNSET],
        pair: [random.u8(..), 7],
        blob: (0..random.u8(..5)).collect(),
        name: "Zoë".parse().unwrap(),
        effects: vec![Effect::None, Effect::Heal(random.i32(..)), Effect::Burn(burn(random))],
        burns: (0..random.i32(0..4)).map(|key| (key, burn(random))).collect(),
        keys: (0..random.i32(0..4)).collect(),
        ..Everything::default()
    };
    all.seats.set(random.usize(..12), true);
    all
}

#[test]
fn every_kind_of_field_round_trips() {
    let mut random = fastrand::Rng::with_seed(7);
    assert_is_a_column(&Everything::default());
    for _ in 0..200 {
        assert_is_a_column(&everything(&mut random));
    }
}

#[test]
fn every_kind_of_declaration_is_a_column() {
    assert_is_a_column(&Stance::Run);
    assert_is_a_column(&Status::Cold);
    assert_is_a_column(&Effect::Heal(3));
    assert_is_a_column(&Input::default());
    assert_is_a_column(&Event::from(EventHit::default()));
    assert_is_a_column(&Signal::from(SignalOnDeath::default()));
    assert_is_a_column(&Components { globals: Some(Globals::default()), ..Components::default() });
}

#[test]
fn a_stored_frame_keeps_its_scale_and_carries() {
    let mut frame = Frame::new(20);
    frame.set_game_time_scale(Scale::ratio(1, 3));
    frame.advance_time(std::time::Duration::from_micros(73_456));
    assert_is_a_column(&frame);
}

#[test]
fn a_row_may_mix_our_types_with_others() {
    #[derive(SpacetimeType, Debug, Default, PartialEq)]
    struct Row {
        id: u64,
        timers: Vec<FrameTimer>,
        speed: Option<FP>,
        cooldown: Cooldown,
        everything: Everything,
    }
    assert_is_a_column(&Row { timers: vec![FrameTimer::UNSET], ..Row::default() });
}

#[test]
fn a_timer_is_stored_as_its_phase_duration_and_deadline() {
    let mut frame = Frame::new(60);
    frame.advance_by(10);
    let cooldown = Cooldown { timer: FrameTimer::from_seconds(&frame, 2), charges: -1 };
    let expected = [&[2][..], &120_i64.to_le_bytes(), &130_i64.to_le_bytes(), &[0xff; 4]].concat();
    assert_eq!(bsatn::to_vec(&cooldown).unwrap(), expected);
    assert_eq!(
        to_json(&GameTimer::from_ticks(&frame, 1)),
        format!(r#"{{"phase":{{"Counting":[]}},"duration":65536,"deadline":{}}}"#, 11 * 65_536),
    );
}

#[derive(Save, Clone, Debug, PartialEq)]
enum Order {
    Wait,
    Move { x: i32, y: i32 },
}

#[derive(Save, Clone, Debug, PartialEq)]
struct Wrapper<T>(T);

#[test]
fn column_takes_any_type_that_can_be_saved() {
    assert_is_a_column(&Column((1.5_f32, u128::MAX, (), [0_u8; 0], String::from("a"))));
    assert_is_a_column(&Column(BTreeMap::from([((1_u8, 2_i8), Some(None::<bool>))])));
    assert_is_a_column(&Column((Wrapper(1_u8), Wrapper(fp!(2)))));
    assert_is_a_column(&Column(vec![Order::Move { x: 1, y: -1 }, Order::Wait]));
    assert_is_a_column(&Column(TimerPrototype::ready(Span::seconds(2))));
}

#[test]
fn values_that_no_program_could_write_are_refused() {
    let original = everything(&mut fastrand::Rng::with_seed(1));
    let valid: serde_json::Value = to_json(&original).parse().unwrap();
    // That has sorted the fields by name, which must not matter.
    assert_eq!(from_json(&valid.to_string()), Ok(original));
    let cases = [
        ("/slots/2/deadline", json!(5), "invalid FrameTimer"),
        ("/slots/1/duration", json!(i64::MAX), "invalid FrameTimer"),
        ("/slots", json!([]), "has 3 items, not 0"),
        ("/pair", json!("010203"), "has 2 items, not 3"),
        ("/seats", json!("00f0"), "invalid bitset"),
        ("/name", json!("far too long a name"), "too long"),
        ("/keys", json!([1, 1]), "given twice"),
        ("/haste/units", json!(u64::MAX), "invalid Scale"),
        ("/length", json!({ "Nanos": u64::MAX }), "invalid Span"),
        ("/stance", json!({ "Fly": [] }), "unknown variant `Fly`"),
        ("/position", json!({ "x": { "raw": 1 } }), "missing field `y`"),
    ];
    for (place, value, expected) in cases {
        let mut json = valid.clone();
        *json.pointer_mut(place).unwrap() = value;
        let error = from_json::<Everything>(&json.to_string()).unwrap_err();
        assert!(error.contains(expected), "{place}: {error}");
    }
}

#[test]
fn an_invalid_argument_keeps_its_reason_and_the_next_is_read() {
    let sent = bsatn::to_vec(&vec![vec![1_u64, u64::MAX, 2], vec![3], vec![4, 5, 6]]).unwrap();
    let read: Vec<Argument<[Scale; 3]>> = bsatn::from_slice(&sent).unwrap();
    let units = read.into_iter().map(|it| it.0.map(|scales| scales.map(Scale::units)));
    let errors = ["invalid Scale", "array<Scale>[3] has 3 items, not 1"].map(|it| Err(it.into()));
    assert_eq!(Vec::from_iter(units), [&errors[..], &[Ok([4, 5, 6])]].concat());
    assert_is_a_column(&Argument(Ok(everything(&mut fastrand::Rng::with_seed(1)))));
}

#[test]
fn opaque_bytes_cannot_spill_into_the_next_field() {
    let spilling = bsatn::to_vec(&vec![vec![0_u8, 0], vec![]]).unwrap();
    assert!(bsatn::from_slice::<Column<Vec<Order>>>(&spilling).is_err());
}

#[test]
fn damaged_bytes_give_an_error_or_a_value_that_can_be_stored_again() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..5_000 {
        let mut bytes = bsatn::to_vec(&everything(&mut random)).unwrap();
        assert!(bsatn::from_slice::<Everything>(&bytes[..random.usize(..bytes.len())]).is_err());
        let place = random.usize(..bytes.len());
        bytes[place] = random.u8(..);
        if let Ok(read) = bsatn::from_slice::<Everything>(&bytes) {
            assert_eq!(bsatn::from_slice(&bsatn::to_vec(&read).unwrap()), Ok(read));
        }
    }
}

#[test]
fn endless_nesting_is_refused() {
    #[derive(Save, Debug)]
    struct Chain(Option<Box<Chain>>);

    // A recursive type is stored as a save's bytes, in which 1 is `Some`.
    let endless = bsatn::to_vec(&vec![1_u8; 1 << 20]).unwrap();
    let error = bsatn::from_slice::<Column<Chain>>(&endless).unwrap_err();
    assert!(error.to_string().contains("nest more than 64 deep"), "{error}");
}
