//! Our types inside the user's own derives.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use timer_dsl::*;

use crate::formats::Format::*;
use crate::formats::{ALL, Data, Format, SELF_DESCRIBING, WITH_ANY_KEY, erased, round_trip};
use crate::kinds::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Field<T> {
    value: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<A, B> {
    id: u32,
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

/// The variants before ours must not take it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Weapon(Weapon),
    Cell(IntVector3),
    Ours(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Merged(T),
    Holding { value: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "content")]
enum Adjacent<T> {
    Holding(T),
}

/// Wherever any type can stand.
#[track_caller]
pub(crate) fn as_a_value<T: Data + Clone>(formats: &[Format], value: T) {
    let field = Field { value: value.clone() };
    round_trip(formats, field.clone());
    round_trip(formats, Field { value: Some(value.clone()) });
    round_trip(formats, Field { value: vec![value.clone()] });
    let formats: Vec<_> = formats.iter().copied().filter(|format| *format != Postcard).collect();
    round_trip(&formats, Flattened { id: 1, first: field.clone(), second: Marker {} });
    round_trip(&formats, Field { value: Untagged::Ours(value.clone()) });
    round_trip(&formats, Untagged::Ours(field.clone()));
    round_trip(&formats, Tagged::Holding { value: value.clone() });
    round_trip(&formats, Tagged::Merged(field));
    round_trip(&formats, Adjacent::Holding(value));
}

/// Also where only a struct or an enum can.
#[track_caller]
pub(crate) fn as_entries<T: Data + Clone>(formats: &[Format], value: T) {
    as_a_value(formats, value.clone());
    let formats: Vec<_> = formats.iter().copied().filter(|format| *format != Postcard).collect();
    let weapon = Weapon { damage: 3, ..Weapon::default() };
    round_trip(&formats, Flattened { id: 1, first: value.clone(), second: weapon });
    round_trip(&formats, Flattened { id: 1, first: weapon, second: Some(value.clone()) });
    round_trip(&formats, Tagged::Merged(value));
}

#[test]
fn a_type_with_every_field_kind_goes_everywhere() {
    round_trip(ALL, sample());
    round_trip(ALL, every());
    as_entries(ALL, every());
    as_entries(ALL, EveryPrototype::default());
    as_entries(ALL, nulls());
}

#[test]
fn enums_and_unions_go_everywhere() {
    as_entries(ALL, Spell::Heal(3));
    as_entries(ALL, every().spell);
    as_entries(ALL, Spell::None);
    for stance in [Stance::None, Stance::Run] {
        as_a_value(ALL, stance);
    }
}

#[test]
fn a_fraction_that_fits_an_f32_keeps_every_digit() {
    let numbers = [fp!(1024.03125), fp!(-65536.5078125), fp!(4096.00048828125), fp!(8388607.5)];
    for number in numbers {
        as_a_value(ALL, number);
        as_entries(ALL, FPVector2::new(number, -number));
        as_entries(ALL, GameTimer::from_ticks(&Frame::new(60), number.abs()));
    }
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let value = FP::from_raw(random.i64(-1 << 24..1 << 24) << random.u8(..20));
        round_trip(&[Ron, ErasedRon], Tagged::Holding { value });
        let text = ron::to_string(&value).unwrap();
        assert_eq!(erased::<FP>(&mut ron::Deserializer::from_str(&text).unwrap()).unwrap(), value);
    }
}

#[test]
fn the_runtimes_types_go_everywhere_on_their_own() {
    let every = every();
    for number in [fp!(1.1), fp!(-3), FP::EPSILON, FP::MAX] {
        as_a_value(ALL, number);
    }
    for player in [PlayerRef::NONE, PlayerRef::new(0)] {
        as_a_value(ALL, player);
    }
    as_a_value(ALL, (every.haste, every.gap, every.marks, every.rooms, every.name, every.dice));
    as_a_value(ALL, (every.target, every.cry, every.drops, every.skills, every.seen, every.place));
    as_a_value(ALL, (clockwork().pong, Frame::new(30), TimerPrototype::default()));
}

#[test]
fn the_runtimes_structs_can_be_flattened_side_by_side() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Bomb {
        #[serde(flatten)]
        place: FPVector3,
        #[serde(flatten)]
        fuse: FrameTimer,
        #[serde(flatten)]
        tint: ColorRGBA,
    }
    let every = every();
    round_trip(SELF_DESCRIBING, Bomb { place: every.point, fuse: every.stun, tint: every.tint });
    round_trip(SELF_DESCRIBING, Tagged::Merged(every.stun));
}

#[test]
fn a_misspelled_field_is_an_error_though_a_flattened_neighbours_is_not() {
    fn error<T: Data>(format: Format, text: &str) -> String {
        format.read::<T>(text.as_bytes()).unwrap_err().to_string()
    }
    let errors = [
        error::<WeaponPrototype>(Json, r#"{"damge": 3}"#),
        error::<WeaponPrototype>(Ron, "(damge: 3)"),
        error::<WeaponPrototype>(Toml, "damge = 3"),
        error::<IntVector2>(Json, r#"{"x": 1, "damge": 3}"#),
        error::<EveryPrototype>(Json, r#"{"spell": {"Conjure": {"damge": 3}}}"#),
    ];
    for error in errors {
        assert!(error.contains(r#"unknown field "damge""#), "{error}");
    }
}

#[test]
fn an_untagged_enum_tells_apart_types_with_the_same_bytes() {
    qtn! {
        struct Heal { Byte Health; }
        struct Hit { Byte Damage; }
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Message {
        Say(String),
        Heal(Heal),
        Hit(Hit),
    }
    round_trip(SELF_DESCRIBING, Field { value: Message::Hit(Hit { damage: 65 }) });
}

#[test]
fn an_untagged_enum_reads_the_bare_bytes_of_release_1() {
    // MessagePack's `bin 8`, around the snapshot.
    let mut bytes = Vec::new();
    save::to_snapshot(&Spell::Heal(3), &mut bytes).unwrap();
    bytes.splice(..0, [0xc4, bytes.len() as u8]);
    assert_eq!(
        MessagePack.read::<Untagged<Spell>>(&bytes).unwrap(),
        Untagged::Ours(Spell::Heal(3))
    );
}

#[test]
fn whatever_is_one_word_can_be_a_key() {
    #[track_caller]
    fn as_keys<K: Data + Ord + Clone>(formats: &[Format], keys: impl IntoIterator<Item = K>) {
        let map: BTreeMap<_, _> = keys.into_iter().zip(0_u8..).collect();
        round_trip(formats, map.clone());
        round_trip(WITH_ANY_KEY, Tagged::Holding { value: map });
    }
    let every = every();
    as_keys(ALL, [Marks::default(), Marks::Hot, every.marks]);
    as_keys(ALL, [fp!(-2), FP::MAX]);
    // TOML takes only text and integers as keys.
    as_keys(WITH_ANY_KEY, [fp!(-2), fp!(1.1), FP::EPSILON, FP::MAX]);
    as_keys(ALL, [PlayerRef::NONE, PlayerRef::new(0), PlayerRef::new(7)]);
    as_keys(ALL, [Stance::None, Stance::Run]);
    as_keys(ALL, [Default::default(), every.rooms]);
    as_keys(ALL, [Scale::ZERO, every.haste]);
    as_keys(ALL, [EntityRef::NONE, every.target]);
    as_keys(ALL, [AssetRef::NONE, every.cry]);
    as_keys(ALL, [PrototypeRef::NONE, every.drops]);
    as_keys(ALL, [every.layers]);
    as_keys(ALL, [every.name]);

    let json = serde_json::to_string(&BTreeMap::from([(every.marks, every.marks)])).unwrap();
    assert_eq!(json, r#"{"Wet | Hot":"Wet | Hot"}"#);
}

#[test]
fn a_player_that_is_left_out_is_none() {
    assert_eq!(toml::from_str::<Field<PlayerRef>>("").unwrap().value, PlayerRef::NONE);
    assert_eq!(toml::from_str::<Field<Option<PlayerRef>>>("").unwrap().value, None);
}

#[test]
fn a_none_is_kept_where_leaving_it_out_would_change_the_value() {
    #[track_caller]
    fn is_kept<T: Data + Clone>(value: T) {
        as_entries(ALL, value.clone());
        let field = Field { value };
        let tree = toml::Value::try_from(&field as &dyn erased_serde::Serialize).unwrap();
        assert_eq!(tree.try_into(), Ok(field));
    }
    qtn! {
        struct Gaps { list<Int32?> List; dictionary<Int32, Int32?> Map; dictionary<Int32, Int32??> Deep; Int32?? Twice; }
        union Pick { Int32? Maybe; }
    }
    is_kept(EveryPrototype { cap: None, ..Default::default() });
    is_kept(Gaps { list: vec![Some(1), None], ..Default::default() });
    is_kept(Gaps { list: vec![None], ..Default::default() });
    is_kept(Gaps { map: [(1, None)].into(), ..Default::default() });
    is_kept(Gaps { deep: [(1, None)].into(), ..Default::default() });
    is_kept(Gaps { twice: Some(None), ..Default::default() });
    is_kept(Pick::Maybe(None));

    let gaps = Gaps { list: vec![Some(1), None], ..Default::default() };
    assert_eq!(
        serde_json::to_string(&gaps).unwrap(),
        r#"{"list":[1,null],"map":{},"deep":{},"twice":null}"#
    );
}

#[test]
fn postcard_gets_only_the_snapshot() {
    let mut bytes = Vec::new();
    save::to_snapshot(&every(), &mut bytes).unwrap();
    assert_eq!(Postcard.write(&every()).unwrap(), Postcard.write(&bytes).unwrap());
}
