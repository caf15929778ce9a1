//! Our types inside the user's own derives.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use timer_dsl::*;

use crate::formats::Format::*;
use crate::formats::{ALL, Data, Format, SELF_DESCRIBING, WITH_NULL, round_trip};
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
    as_entries(WITH_NULL, nulls());
}

#[test]
fn enums_and_unions_go_everywhere() {
    as_entries(ALL, Spell::Heal(3));
    as_entries(ALL, every().spell);
    for stance in [Stance::None, Stance::Run] {
        as_a_value(ALL, stance);
        // A flattened variant with no value is an entry whose value is a null.
        as_entries(WITH_NULL, stance);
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
fn a_flattened_type_leaves_only_the_other_entries_to_a_map() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Open {
        #[serde(flatten)]
        weapon: Weapon,
        #[serde(flatten)]
        rest: BTreeMap<String, String>,
    }
    let rest = BTreeMap::from([("note".into(), "sharp".into())]);
    round_trip(SELF_DESCRIBING, Open { weapon: Weapon::default(), rest });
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
    fn as_keys<K: Data + Ord + Clone>(keys: impl IntoIterator<Item = K>) {
        let map: BTreeMap<_, _> = keys.into_iter().zip(0_u8..).collect();
        round_trip(ALL, map.clone());
        round_trip(SELF_DESCRIBING, Tagged::Holding { value: map });
    }
    let every = every();
    as_keys([Marks::default(), Marks::Hot, every.marks]);
    as_keys([fp!(-2), fp!(1.1), FP::EPSILON, FP::MAX]);
    as_keys([PlayerRef::NONE, PlayerRef::new(0), PlayerRef::new(7)]);
    as_keys([Stance::None, Stance::Run]);
    as_keys([Default::default(), every.rooms]);
    as_keys([Scale::ZERO, every.haste]);
    as_keys([EntityRef::NONE, every.target]);
    as_keys([AssetRef::NONE, every.cry]);
    as_keys([PrototypeRef::NONE, every.drops]);
    as_keys([every.layers]);
    as_keys([every.name]);

    let json = serde_json::to_string(&BTreeMap::from([(every.marks, every.marks)])).unwrap();
    assert_eq!(json, r#"{"Wet | Hot":["Wet","Hot"]}"#);
}

#[test]
fn a_player_that_is_left_out_is_none() {
    assert_eq!(toml::from_str::<Field<PlayerRef>>("").unwrap().value, PlayerRef::NONE);
    assert_eq!(toml::from_str::<Field<Option<PlayerRef>>>("").unwrap().value, None);
}

#[test]
fn toml_refuses_a_none_that_would_read_back_as_something_else() {
    let uncapped = EveryPrototype { cap: None, ..Default::default() };
    round_trip(WITH_NULL, uncapped.clone());
    let error = toml::to_string(&Field { value: uncapped }).unwrap_err().to_string();
    assert_eq!(error, "cap: TOML has no null, so `None` would read back as the default 5");

    let bids = Nulls { bids: nulls().bids, ..Default::default() };
    let error = toml::to_string(&bids).unwrap_err().to_string();
    assert_eq!(error, "bids: TOML has no null, so the entry \"late\" would be lost");

    // State has no defaults to fall back on.
    round_trip(&[Toml], Every { cap: None, ..every() });
}

/// Stored MessagePack has these names, so the types behind them must keep them.
#[test]
fn message_pack_has_the_types_name_before_its_bytes() {
    fn name(value: impl Serialize) -> String {
        let bytes = MessagePack.write(&value).unwrap();
        let map: BTreeMap<String, serde::de::IgnoredAny> = MessagePack.read(&bytes).unwrap();
        map.into_keys().collect()
    }
    let every = every();
    let names = [name(every.speed), name(every.stun), name(every.skills[0]), name(every.name)];
    assert_eq!(names, ["FP", "FrameTimer", "GameTimer", "QString"]);
    let names =
        [name(gameplay::LocalTimer::default()), name(FrameScheduler::<u8>::new()), name(every)];
    assert_eq!(names, ["LocalTimer", "Scheduler", "Every"]);
}
