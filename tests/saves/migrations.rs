//! The game's own versions.

use std::collections::BTreeMap;

use timer_dsl::prelude::*;
use timer_dsl::save::{ErrorKind, MigrationError, Options, StoredState};
use timer_dsl::{Record, TimerPrototype, Value, Variant};

use crate::every_type::{Everything, everything};
use crate::versioned::Versioned;

mod first {
    timer_dsl::qtn! {
        #pragma save_version 1
        struct Fighter { Int32 StunFrames; Boolean IsBoss; }
        struct Level { list<Fighter> Fighters; Int32 Silver; }
    }
}

mod third {
    timer_dsl::qtn! {
        #pragma save_version 3
        enum Rank { Grunt, Boss }
        struct Fighter { FrameTimer Stun; Rank Rank; }
        struct Stage { list<Fighter> Fighters; Int32 Gold; Int32 Gems = 1; }
    }
}

fn count_in_gold(state: &mut StoredState<'_>, _: &Frame) -> Result<(), MigrationError> {
    let level = state.whole()?.as_record_mut().ok_or("no level")?;
    let silver = level.remove("silver").and_then(|silver| silver.as_int()).ok_or("no silver")?;
    level.set("gold", silver / 100);
    Ok(())
}

fn use_timers_and_ranks(state: &mut StoredState<'_>, _: &Frame) -> Result<(), MigrationError> {
    state.for_each_struct("Fighter", |fighter| {
        let frames = fighter.remove("stun_frames").unwrap().as_int().unwrap();
        fighter.set("stun", TimerPrototype::running(Span::ticks(frames)));
        let is_boss = fighter.remove("is_boss").unwrap().as_bool().unwrap();
        fighter.set("rank", Variant::new(Record::new(if is_boss { "Boss" } else { "Grunt" })));
    });
    let level = state.whole()?.as_record_mut().unwrap();
    level.set_name("Stage");
    // Fails unless the earlier migration has run.
    let gold = level.get("gold").and_then(Value::as_int).ok_or("no gold")?;
    level.set("gold", gold + 1);
    Ok(())
}

fn current() -> Options {
    Options::new().migrate_to(3, use_timers_and_ranks).migrate_to(2, count_in_gold)
}

fn saved(state: &impl Save) -> Vec<u8> {
    save::to_vec(&Frame::new(60), state).unwrap()
}

fn first_save() -> Vec<u8> {
    let fighters = vec![first::Fighter { stun_frames: 20, is_boss: true }];
    saved(&first::Level { fighters, silver: 500 })
}

/// Options with one migration, which changes each struct of a type.
pub(crate) fn changing(
    options: Options,
    version: u32,
    name: &'static str,
    change: impl Fn(&mut Record) + Send + Sync + 'static,
) -> Options {
    options.migrate_to(version, move |state, _| {
        state.for_each_struct(name, &change);
        Ok(())
    })
}

pub(crate) fn multiplies(field: &'static str, factor: i128) -> impl Fn(&mut Record) {
    move |record| record.set(field, record.get(field).unwrap().as_int().unwrap() * factor)
}

#[test]
fn migrations_run_in_order_and_then_fields_meet_by_name() {
    let (frame, stage, report) = current().from_slice_with_report(&first_save()).unwrap();
    let boss =
        third::Fighter { stun: FrameTimer::from_frames(&frame, 20), rank: third::Rank::Boss };
    assert_eq!(third::Stage { fighters: vec![boss], gold: 6, gems: 1 }, stage);
    assert_eq!((report.version(), report.to_string()), (1, "defaulted gems\n".into()));

    // The plain call marks a save too, so no migration runs twice.
    assert_eq!(current().from_slice(&saved(&stage)).ok(), Some((frame, stage)));
}

#[test]
fn a_save_has_the_highest_version_of_its_types() {
    #[derive(Save)]
    #[qtn(version = 2)]
    struct Own(Vec<first::Fighter>);
    #[derive(Save, Clone)]
    #[qtn(as = u8, version = 7)]
    struct Level(u8);
    impl From<u8> for Level {
        fn from(level: u8) -> Self {
            Self(level)
        }
    }
    impl From<Level> for u8 {
        fn from(level: Level) -> Self {
            level.0
        }
    }
    let saves = [
        saved(&0_u8),
        saved(&Own(vec![])),
        saved(&(Own(vec![]), None::<third::Rank>)),
        saved(&Level(1)),
    ];
    assert_eq!(saves.map(|bytes| save::Encoded::open(bytes).unwrap().version), [0, 2, 3, 7]);
}

#[test]
fn a_timer_that_a_migration_makes_catches_up_like_the_saved_ones() {
    let mut later = Frame::new(60);
    later.advance_by(15);
    let stage: third::Stage = current().catch_up(&first_save(), &later).unwrap();
    assert_eq!(stage.fighters[0].stun.remaining_frames(&later), 5);
}

#[test]
fn a_migration_may_spell_fields_as_the_declarations_do() {
    let options = changing(Options::new(), 2, "Fighter", |fighter| {
        let frames = fighter.remove("StunFrames").unwrap().as_int().unwrap();
        fighter.remove("IsBoss");
        fighter.set("Stun", TimerPrototype::running(Span::ticks(frames)));
    });
    let bytes = saved(&first::Fighter { stun_frames: 9, is_boss: false });
    assert_eq!(options.from_slice::<third::Fighter>(&bytes).unwrap().1.stun.duration(), 9);
}

#[test]
fn a_migration_finds_a_type_and_a_field_by_any_of_their_names() {
    timer_dsl::qtn! {
        struct Hero { Int32 HP; }
        [FormerlySerializedAs("Hero")] struct Knight { [FormerlySerializedAs("HP")] Int32 Life; }
        [FormerlySerializedAs("Knight"), FormerlySerializedAs("Hero")]
        struct Unit { [FormerlySerializedAs("Life"), FormerlySerializedAs("HP")] Int32 Health; }
    }
    let health = |options: &Options, bytes: &[u8]| {
        options.from_slice::<Versioned<Unit>>(bytes).unwrap().1.0.health
    };
    for bytes in [saved(&Hero { hp: 42 }), saved(&Knight { life: 42 }), saved(&Unit { health: 42 })]
    {
        for (name, field) in
            [("Hero", "hp"), ("Knight", "Life"), ("Unit", "health"), ("Unit", "HP")]
        {
            assert_eq!(
                health(&changing(Options::new(), 1, name, multiplies(field, 10)), &bytes),
                420
            );
            let on_whole = Options::new().migrate_to(1, move |state, _| {
                state.whole()?.for_each_struct(name, multiplies(field, 10));
                Ok(())
            });
            assert_eq!(health(&on_whole, &bytes), 420);
        }
    }
    let by_hand = changing(Options::new(), 1, "Hero", |hero| {
        hero.set("health", hero.get("hp").unwrap().as_int().unwrap() * 10);
        hero.remove("hp");
    });
    assert_eq!(health(&by_hand, &saved(&Hero { hp: 42 })), 420);
}

#[test]
fn a_type_that_nobody_knows_is_an_error() {
    let load =
        |name| changing(current(), 2, name, |_| {}).from_slice::<third::Stage>(&first_save());
    assert!(load("Level").is_ok() && load("Stage").is_ok());
    for name in ["Figther", "Rank"] {
        let error = load(name).unwrap_err();
        let cause = format!("neither the save nor the game has a struct called `{name}`");
        assert_eq!(error.kind(), ErrorKind::Migration);
        assert_eq!(error.to_string(), format!("the migration to version 2 failed: {cause}"));
    }
}

#[test]
fn a_migration_builds_only_the_types_that_it_names_one_at_a_time() {
    timer_dsl::qtn! {
        struct Tile { Byte Kind; }
        struct Hero { Int32 Gold; }
        struct Map { list<Tile> Tiles; Hero Hero; }
    }
    let map = |kind, gold| Map { tiles: vec![Tile { kind }; 100_000], hero: Hero { gold } };
    let (bytes, limited) = (saved(&map(1, 5)), Options::new().memory_limit(1 << 20));
    let load =
        |options: Options| options.from_slice::<Versioned<Map>>(&bytes).map(|(_, map)| map.0);
    assert_eq!(load(limited.clone().migrate_to(1, |_, _| Ok(()))).unwrap(), map(1, 5));
    let on_hero = changing(limited.clone(), 1, "Hero", multiplies("gold", 100));
    assert_eq!(load(on_hero.clone()).unwrap(), map(1, 500));
    assert_eq!(load(changing(on_hero, 1, "Tile", multiplies("kind", 2))).unwrap(), map(2, 500));
    assert_eq!(load(changing(limited, 1, "Map", |_| {})).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_migration_may_give_each_value_another_shape() {
    mod old {
        timer_dsl::qtn! {
            flags Marks { Wet }
            union Loot { Byte Coins; }
            struct Node { Byte Id; Marks Marks; Loot Loot; list<Node> Children; }
        }
    }
    timer_dsl::qtn! {
        #pragma save_version 1
        flags Marks { Even, Wet }
        union Loot { Int64 Coins; String Note; }
        struct Node {
            Int64 Id; Marks Marks; Loot Loot; list<Node> Children;
            Int32? Half; dictionary<Byte, FP> Odds; Charges Dash; bitset[70] Seen;
        }
    }
    let old = |id, children| old::Node {
        id,
        marks: old::Marks::Wet,
        loot: old::Loot::Coins(id),
        children,
    };
    let options = Options::new().migrate_to(1, |state, _| {
        let mut order = Vec::new();
        state.for_each_struct("Node", |node| {
            let id = node.get("id").unwrap().as_int().unwrap();
            order.push(id);
            node.set("id", id * 1000);
            if id % 2 == 0 {
                let Some(Value::Flags(marks)) = node.get_mut("marks") else { unreachable!() };
                marks.set("Even", true);
                node.set("half", id / 2);
                node.set("loot", Value::of(&Loot::Note("empty".into())));
                node.set("seen", Value::BitSet(vec![69]));
            } else {
                node.set("odds", Value::of(&BTreeMap::from([(1, 2)])));
                node.set(
                    "dash",
                    Value::of(&"3 x 1s".parse::<timer_dsl::gameplay::ChargesPrototype>().unwrap()),
                );
            }
        });
        assert_eq!(order, [2, 3, 1]);
        state.for_each_struct("Node", multiplies("id", 2));
        Ok(())
    });
    let bytes = saved(&old(1, vec![old(2, vec![]), old(3, vec![])]));
    let (frame, root) = options.from_slice::<Node>(&bytes).unwrap();
    let odd = |id: i64, children| Node {
        id: id * 2000,
        marks: Marks::Wet,
        loot: Loot::Coins(id),
        children,
        odds: [(1, fp!(2))].into(),
        dash: timer_dsl::gameplay::Charges::new(&frame, 3, Span::seconds(1)),
        ..Default::default()
    };
    let mut even = Node {
        id: 4000,
        marks: Marks::all(),
        loot: Loot::Note("empty".into()),
        half: Some(1),
        ..Default::default()
    };
    even.seen.set(69, true);
    assert_eq!(root, odd(1, vec![even, odd(3, vec![])]));
}

#[test]
fn any_struct_survives_migrations_that_take_it_apart_and_put_it_together() {
    let (frame, state) = everything(timer_dsl::Clock::Game);
    let bytes = save::to_vec(&frame, &state).unwrap();
    let schema = timer_dsl::schema::Schema::of::<Everything>();
    let structs = schema.types().filter(|(_, ty)| !ty.fields().is_empty());
    let mut names =
        Vec::from_iter(structs.filter_map(|(_, ty)| Some(ty.label()?.name.to_string())));
    assert!(names.len() > 10, "{names:?}");
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..10 {
        random.shuffle(&mut names);
        let names = names.clone();
        let options = Options::new().migrate_to(1, move |state, _| {
            // Under another name, a field has no stored type to go by.
            for (from, to) in [("", "x_"), ("x_", "")] {
                for name in &names {
                    state.for_each_struct(name, |record| {
                        let fields =
                            Vec::from_iter(record.fields().map(|(name, _)| name.to_owned()));
                        for field in fields.iter().rev() {
                            assert!(record.rename(field, &field.replacen(from, to, 1)));
                        }
                    });
                }
            }
            Ok(())
        });
        assert_eq!(options.from_slice::<Versioned<Everything>>(&bytes).unwrap().1.0, state);
    }
}

mod crates {
    timer_dsl::qtn! {
        enum Wood { Oak, Ash }
        struct Crate { FPVector2 At; Int32 Gold; Wood Wood; list<Byte> Gems; Int32? Lock; GameTimer Rot; }
    }
}

/// The numbered crates after a migration, and what each call was given as its gold.
fn migrated_crates(change: fn(usize, &mut Record, &mut Record)) -> (Vec<crates::Crate>, Vec<i128>) {
    let seen = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
    let noted = seen.clone();
    let options = Options::new().migrate_to(1, move |state, _| {
        let (mut seen, mut kept) = (noted.lock().unwrap(), Record::default());
        state.for_each_struct("Crate", |record| {
            seen.push(record.get("gold").unwrap().as_int().unwrap());
            change(seen.len() - 1, record, &mut kept);
        });
        Ok(())
    });
    let bytes = saved(&Vec::from_iter((0..6).map(numbered_crate)));
    let (_, Versioned::<Vec<crates::Crate>>(all)) = options.from_slice(&bytes).unwrap();
    (all, seen.lock().unwrap().clone())
}

fn numbered_crate(number: i32) -> crates::Crate {
    crates::Crate {
        at: timer_dsl::FPVector2::new(FP::from(number), fp!(1)),
        gold: number * 1000,
        wood: [crates::Wood::Oak, crates::Wood::Ash][number as usize % 2],
        gems: vec![7; number as usize],
        lock: (number % 3 == 1).then_some(number),
        rot: GameTimer::from_seconds(&Frame::new(60), number),
    }
}

#[test]
fn each_value_is_changed_once_wherever_a_type_first_changes() {
    let (all, seen) = migrated_crates(|at, record, _| {
        record.set("gold", record.get("gold").unwrap().as_int().unwrap() + 1);
        match at {
            1 => *record.get_mut("at").unwrap().get_mut("y").unwrap() = fp!(9).into(),
            3 => assert!(record.rename("wood", "Wood")),
            _ => {}
        }
    });
    let mut expected = Vec::from_iter((0..6).map(numbered_crate));
    expected.iter_mut().for_each(|it| it.gold += 1);
    expected[1].at.y = fp!(9);
    assert_eq!((all, seen), (expected, vec![0, 1000, 2000, 3000, 4000, 5000]));
}

#[test]
fn fields_that_move_within_a_record_keep_their_values() {
    let (all, _) = migrated_crates(|at, record, _| {
        let names = ["at", "gold", "wood", "gems", "lock", "rot"];
        for name in [names[at / 2], names[5 - at % 2]] {
            let value = record.remove(name).unwrap();
            record.set(name, value);
        }
    });
    assert_eq!(all, Vec::from_iter((0..6).map(numbered_crate)));
}

#[test]
fn changing_records_one_at_a_time_gives_what_changing_the_whole_state_does() {
    /// Changes all records alike, or about half of them.
    fn change(seed: u64) -> impl FnMut(&mut Record) {
        let mut each = fastrand::Rng::with_seed(seed);
        move |record| {
            let mut random = fastrand::Rng::with_seed(seed);
            for _ in 0..random.u8(..5) {
                let names = ["at", "gold", "wood", "gems", "lock", "rot", "junk"];
                let (name, kind) = (random.choice(names).unwrap(), random.u8(..6));
                match kind {
                    _ if seed.is_multiple_of(3) && each.bool() => {}
                    0 => _ = record.remove(name),
                    1 | 2 => _ = record.rename(name, name),
                    3 => _ = record.get_mut(name),
                    4 => record.set("gold", each.i16(..)),
                    _ => record.set(["junk", "lock"][name.len() % 2], each.u8(..)),
                }
            }
        }
    }
    type Store = Versioned<(Vec<crates::Crate>, Option<crates::Crate>, u64)>;
    let bytes =
        saved(&(Vec::from_iter((0..6).map(numbered_crate)), Some(numbered_crate(7)), 9_u64));
    for seed in 0..300 {
        let [by_record, by_whole] = [false, true].map(|is_whole| {
            let options = Options::new().drop_unknown(true).migrate_to(1, move |state, _| {
                for seed in [seed, seed + 1000] {
                    match is_whole {
                        true => state.whole()?.for_each_struct("Crate", change(seed)),
                        false => state.for_each_struct("Crate", change(seed)),
                    }
                }
                Ok(())
            });
            options.from_slice::<Store>(&bytes).unwrap().1.0
        });
        assert_eq!(by_record, by_whole, "seed {seed}");
    }
}

#[test]
fn a_migration_may_put_the_old_form_of_its_type_in_a_stored_union() {
    mod old {
        timer_dsl::qtn! {
            struct Pet { Byte Age; Byte Legs; }
            union Friend { Pet Pet; }
            struct Farm { list<Pet> Pets; Friend Friend; }
        }
    }
    timer_dsl::qtn! {
        #pragma save_version 1
        [FormerlySerializedAs("Pet")] struct Cub { Byte Age; Byte Legs; }
        [FormerlySerializedAs("Friend")] union Young { Cub Pet; }
        struct Pet { Byte Legs; Young Young; }
        union Friend { Pet Pet; }
        struct Farm { list<Pet> Pets; Friend Friend; }
    }
    let options = changing(Options::new(), 1, "Pet", |pet| {
        let age = pet.remove("age").unwrap().as_int().unwrap() as u8;
        pet.set("young", Value::of(&old::Friend::Pet(old::Pet { age, legs: 1 })));
    });
    let pets = vec![old::Pet { age: 7, legs: 4 }, old::Pet { age: 9, legs: 2 }];
    let bytes = saved(&old::Farm { pets, ..Default::default() });
    let pet = |age, legs| Pet { legs, young: Young::Pet(Cub { age, legs: 1 }) };
    assert_eq!(options.from_slice::<Farm>(&bytes).unwrap().1.pets, [pet(7, 4), pet(9, 2)]);
}

#[test]
fn a_migration_may_put_an_earlier_record_in_the_place_of_a_later_one() {
    let order = |change, numbers: [i32; 6]| {
        assert_eq!(migrated_crates(change).0, numbers.map(numbered_crate));
    };
    order(
        |at, record, kept| match at {
            0 => *kept = record.clone(),
            _ => std::mem::swap(record, kept),
        },
        [0, 0, 1, 2, 3, 4],
    );
    order(
        |at, record, kept| match at {
            1 => *kept = record.clone(),
            4 => record.clone_from(kept),
            _ => {}
        },
        [0, 1, 2, 3, 1, 5],
    );
    let (all, _) = migrated_crates(|_, record, _| {
        let mut value = Value::from(std::mem::take(record));
        value.for_each_struct("FPVector2", |at| at.set("x", fp!(8)));
        *record = std::mem::take(value.as_record_mut().unwrap());
    });
    assert!(all.iter().all(|it| it.at.x == fp!(8)));
}

#[test]
fn keys_that_a_migration_makes_equal_are_named() {
    let options = Options::new().migrate_to(1, |state, _| {
        state.for_each_struct("IntVector2", |cell| cell.set("y", 0));
        Ok(())
    });
    let cells = BTreeMap::from([1, 2].map(|y| (timer_dsl::IntVector2 { x: 5, y }, 0_u8)));
    type Cells = BTreeMap<timer_dsl::IntVector2, u8>;
    let error = options.from_slice::<Versioned<Cells>>(&saved(&cells)).unwrap_err();
    assert!(error.to_string().contains("{ x: 5, y: 0 }"), "{error}");
}

#[test]
fn a_migration_runs_even_if_no_type_has_changed() {
    let doubling = Options::new().migrate_to(1, |state, frame| {
        let gold = state.whole()?;
        *gold = (gold.as_int().unwrap() * i128::from(frame.update_rate())).into();
        Ok(())
    });
    let bytes = save::to_vec(&Frame::new(2), &21_u32).unwrap();
    assert_eq!(doubling.resume::<Versioned<u32>>(&bytes, &Frame::new(60)).unwrap().0, 42);
    assert_eq!(doubling.catch_up::<Versioned<u32>>(&bytes, &Frame::new(60)).unwrap().0, 42);
}

#[test]
fn a_save_from_a_newer_version_is_an_error() {
    let error = save::from_slice::<first::Level>(&saved(&third::Rank::Boss)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NewerVersion);
    assert_eq!(
        format!("{error:?}"),
        "the save is from a newer version of the game: it has version 3, and the game 1"
    );
    let error = save::from_slice::<u8>(&first_save()).unwrap_err();
    assert!(error.to_string().contains("add `#pragma save_version 1`"), "{error}");
}

#[test]
fn a_load_with_no_migrations_refuses_an_older_version() {
    let (bytes, frame) = (saved(&5_u32), Frame::new(60));
    type Gold = Versioned<u32, 2>;
    for error in [
        save::from_slice::<Gold>(&bytes).err(),
        save::resume::<Gold>(&bytes, &frame).err(),
        save::catch_up::<Gold>(&bytes, &frame).err(),
        Options::new().drop_unknown(true).from_slice::<Gold>(&bytes).err(),
    ] {
        let error = error.unwrap();
        assert_eq!(error.kind(), ErrorKind::Migration);
        assert!(error.to_string().ends_with("`save::Options::new().migrate_to(2, |_, _| Ok(()))`"));
    }
    // That line also serves for the versions to come.
    let options = Options::new().migrate_to(2, |_, _| Ok(()));
    assert_eq!(options.from_slice::<Gold>(&bytes).unwrap().1.0, 5);
    assert_eq!(
        options.from_slice::<Versioned<u32, 9>>(&saved(&Versioned::<_, 2>(5_u32))).unwrap().1.0,
        5
    );
}

#[test]
fn a_failed_migration_names_its_version_and_cause() {
    let skipping = Options::new().migrate_to(3, use_timers_and_ranks);
    let error = skipping.from_slice::<third::Stage>(&first_save()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Migration);
    assert_eq!(error.to_string(), "the migration to version 3 failed: no gold");
}

#[test]
fn a_migration_past_the_version_is_refused_before_it_marks_a_save() {
    let error = current().to_vec(&Frame::new(60), &first::Level::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Migration);
    assert_eq!(
        current().from_slice::<first::Level>(&first_save()).unwrap_err().kind(),
        ErrorKind::Migration
    );
}
