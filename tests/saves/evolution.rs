//! Each test writes with one declaration and reads with the next.

use std::collections::BTreeMap;
use std::fmt::Debug;

use timer_dsl::prelude::*;
use timer_dsl::save::ErrorKind;

use crate::versioned::{Versioned, load_through_values, through_values};

/// Declares the modules `old` and `new`. Each also has a `Nest`, which holds its `Hero` in a list,
/// a map and a union.
macro_rules! update {
    ({ $($old:tt)* } => { $($new:tt)* }) => {
        update!(old: $($old)*);
        update!(new: $($new)*);
    };
    ($module:ident: $($declarations:tt)*) => {
        mod $module {
            timer_dsl::qtn! {
                $($declarations)*
                union Seat { Hero Taken; }
                struct Nest { Hero Alone; list<Hero> Party; dictionary<Int32, Hero> Ranks; Seat Throne; Hero? Guest; }
            }

            pub(super) fn nest(hero: Hero) -> Nest {
                let copies = std::iter::repeat_n(hero, 6).collect::<Vec<_>>();
                let [alone, first, second, ranked, seated, guest] = copies.try_into().unwrap();
                Nest {
                    alone,
                    party: vec![first, second],
                    ranks: [(7, ranked)].into(),
                    throne: Seat::Taken(seated),
                    guest: Some(guest),
                }
            }
        }
    };
}

fn frame() -> Frame {
    let mut frame = Frame::new(60);
    frame.set_game_time_scale(0.5);
    frame.advance_by(1000);
    frame
}

fn reopen<New: Save>(old: &impl Save) -> Result<New, save::Error> {
    save::from_slice(&save::to_vec(&frame(), old)?).map(|(_, state)| state)
}

/// A migration that changes nothing must not change the outcome.
#[track_caller]
fn becomes<New: Save + PartialEq + Debug>(old: impl Save, new: New) {
    assert_eq!(reopen::<New>(&old).unwrap(), new);
    let bytes = save::to_vec(&frame(), &old).unwrap();
    assert_eq!(load_through_values::<New>(&bytes).unwrap().1, new);
}

#[track_caller]
fn refusal<New: Save + Debug>(old: impl Save) -> String {
    let error = reopen::<New>(&old).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mismatch, "{error}");
    error.to_string().replace("the save does not fit this game: ", "")
}

#[test]
fn reordered_fields_and_variants_keep_their_values() {
    update!({
        enum Mood { Calm, Angry }
        flags Marks { Wet = 1, Hot = 2, Cold = 4 }
        struct Hero { Int32 Gold; Int32 Health; Mood Mood; Marks Marks; }
    } => {
        enum Mood { Angry, Calm }
        flags Marks { Cold = 1, Wet = 2, Hot = 4 }
        struct Hero { Marks Marks; Mood Mood; Int32 Health; Int32 Mana = 9; Int32 Gold; }
    });
    let (old_marks, marks) =
        (old::Marks::Wet | old::Marks::Cold, new::Marks::Wet | new::Marks::Cold);
    becomes(
        old::nest(old::Hero { gold: 1, health: 2, mood: old::Mood::Angry, marks: old_marks }),
        new::nest(new::Hero { gold: 1, health: 2, mana: 9, mood: new::Mood::Angry, marks }),
    );
}

#[test]
fn components_may_be_reordered_added_and_renamed() {
    update!({
        component Hero { Int32 Gold; }
        component Horse { Int32 Speed; }
    } => {
        component Boat { Int32 Oars = 2; }
        [FormerlySerializedAs("Horse")] component Mount { Int32 Speed; }
        component Hero { Int32 Gold; }
    });
    becomes(old::nest(old::Hero { gold: 3 }), new::nest(new::Hero { gold: 3 }));
    becomes(
        old::Components { hero: Some(old::Hero { gold: 3 }), horse: Some(old::Horse { speed: 4 }) },
        new::Components {
            hero: Some(new::Hero { gold: 3 }),
            mount: Some(new::Mount { speed: 4 }),
            boat: None,
        },
    );
}

#[test]
fn a_new_field_gets_its_declared_default() {
    update!({
        struct Hero {}
    } => {
        enum Mood { Angry = 1, Calm = 0 }
        struct Sword { Int32 Damage = 7; FrameTimer Swing = 1s ready; }
        struct Hero { FP Speed = 1.5; GameTimer Shield = 2s; Sword Sword; Mood Mood; list<Int32> Bag; }
    });
    let sword = new::Sword { damage: 7, swing: FrameTimer::ready(&frame(), Span::seconds(1)) };
    let shield = GameTimer::from_seconds(&frame(), 2);
    let hero = new::Hero { speed: fp!(1.5), shield, sword, mood: new::Mood::Calm, bag: Vec::new() };
    becomes(old::nest(old::Hero {}), new::nest(hero));
}

#[test]
fn a_new_frame_or_scheduler_starts_afresh() {
    #[derive(Save)]
    struct Old {}
    #[derive(Save, Debug, PartialEq)]
    #[qtn(formerly = "Old")]
    struct New {
        frame: Frame,
        spells: timer_dsl::GameScheduler<u8>,
    }
    becomes(Old {}, New { frame: Frame::new(60), spells: timer_dsl::GameScheduler::new() });
}

#[test]
fn a_new_timer_starts_on_the_frame_of_the_load() {
    update!({
        struct Hero { FrameTimer Kept; }
    } => {
        struct Hero { FrameTimer Kept; FrameTimer Added = 30 ticks; }
    });
    let bytes = save::to_vec(
        &frame(),
        &old::nest(old::Hero { kept: FrameTimer::from_frames(&frame(), 600) }),
    )
    .unwrap();
    let mut later = frame().with_rate(120);
    later.advance_by(200);

    let hero = |kept| new::nest(new::Hero { kept, added: FrameTimer::from_frames(&later, 30) });
    let resumed = FrameTimer::from_frames(&later, 1200);
    assert_eq!(save::resume::<new::Nest>(&bytes, &later).unwrap(), hero(resumed));
    let caught_up = FrameTimer::from_frames(&frame().with_rate(120), 1200);
    assert_eq!(save::catch_up::<new::Nest>(&bytes, &later).unwrap(), hero(caught_up));
}

#[test]
fn a_new_first_variant_leaves_old_values_their_names() {
    update!({
        enum Mood { Calm, Angry }
        union Hex { Int32 Burn; }
        struct Hero { Mood Mood; Hex Hex; }
    } => {
        enum Mood { Asleep, Calm, Angry }
        union Hex { FP Slow; Int32 Burn; }
        struct Hero { Mood Mood; Hex Hex; }
    });
    becomes(
        old::nest(old::Hero { mood: old::Mood::Calm, hex: old::Hex::Burn(3) }),
        new::nest(new::Hero { mood: new::Mood::Calm, hex: new::Hex::Burn(3) }),
    );
}

#[test]
fn a_removed_field_is_dropped_and_reported() {
    update!({
        struct Hero { list<String> Titles; Int32 Gold; GameTimer Curse; }
    } => {
        [Removed("Titles"), Removed("Curse")] struct Hero { Int32 Gold; Int32 Mana; }
    });
    let saved =
        old::nest(old::Hero { titles: vec!["the Bold".into()], gold: 5, curse: GameTimer::UNSET });
    let bytes = save::to_vec(&frame(), &saved).unwrap();
    becomes(saved, new::nest(new::Hero { gold: 5, mana: 0 }));

    let (_, _, report) = save::Options::new().from_slice_with_report::<new::Nest>(&bytes).unwrap();
    let places = ["alone", "guest", "party[]", "ranks[]", "throne.Taken"];
    assert_eq!(
        report.dropped(),
        places.map(|at| [format!("{at}.curse"), format!("{at}.titles")]).concat()
    );
    assert_eq!(report.defaulted(), places.map(|at| format!("{at}.mana")));
}

#[test]
fn what_no_declaration_lets_go_is_an_error_with_the_line_to_add() {
    mod old {
        timer_dsl::qtn! {
            flags Marks { Wet, Hot }
            component Hero { Int32 MaxHP; Marks Marks; }
            component WarHorse {}
        }
    }
    mod careless {
        timer_dsl::qtn! { flags Marks { Wet } component Hero { Int32 Health; Marks Marks; } }
    }
    mod new {
        timer_dsl::qtn! {
            #pragma removed WarHorse
            [Removed("Hot")] flags Marks { Wet }
            [Removed("MaxHp")] component Hero { Marks Marks; }
        }
    }
    let hero = Some(old::Hero { max_hp: 5, marks: old::Marks::all() });
    let saved = vec![old::Components { hero, war_horse: Some(old::WarHorse {}) }; 2];
    let error = reopen::<Vec<careless::Components>>(&saved).unwrap_err();
    assert_eq!((error.kind(), error.field()), (ErrorKind::WouldDrop, Some("[].war_horse")));
    assert_eq!(
        Vec::from_iter(error.to_string().lines().skip(1).take(3)),
        [
            "  `[].war_horse`: if it is meant to go, add `#pragma removed WarHorse`",
            "  `[].hero.max_hp`: if it is meant to go, add `[Removed(\"MaxHp\")]` to `Hero`",
            "  `[].hero.marks.Hot`: if it is meant to go, add `[Removed(\"Hot\")]` to `Marks`",
        ]
    );
    let (loaded, dropped) = with_losses::<Vec<careless::Components>>(saved.clone());
    assert_eq!(loaded[1].hero, Some(careless::Hero { health: 0, marks: careless::Marks::Wet }));
    assert_eq!(dropped, ["[].hero.marks.Hot", "[].hero.max_hp", "[].war_horse"]);
    becomes(saved, vec![new::Components { hero: Some(new::Hero { marks: new::Marks::Wet }) }; 2]);
}

#[test]
fn a_rust_type_or_variant_declares_what_it_has_removed() {
    #[derive(Save)]
    enum Old {
        Hit { damage: u8, luck: u8 },
    }
    #[derive(Save, Debug)]
    #[qtn(formerly = "Old")]
    enum Careless {
        Hit { damage: u8 },
    }
    #[derive(Save, Debug, PartialEq)]
    #[qtn(formerly = "Old")]
    enum New {
        #[qtn(removed = "luck")]
        Hit { damage: u8 },
    }
    let hit = Old::Hit { damage: 1, luck: 2 };
    assert_eq!(reopen::<Careless>(&hit).unwrap_err().field(), Some("Hit.luck"));
    becomes(hit, New::Hit { damage: 1 });
}

#[test]
fn a_path_names_each_field_of_a_variant_that_has_several() {
    #[derive(Save)]
    enum Old {
        Move(u16, u16),
        Wait(u16),
    }
    #[derive(Save, Debug)]
    #[qtn(formerly = "Old")]
    enum New {
        Move(u8, u8),
        Wait(u8),
    }
    for (saved, path) in
        [(Old::Move(300, 1), "Move.0"), (Old::Move(1, 300), "Move.1"), (Old::Wait(300), "Wait")]
    {
        assert_eq!(reopen::<New>(&saved).unwrap_err().field(), Some(path));
    }
}

#[test]
fn a_tuple_changes_its_length_only_at_an_end_that_it_declares() {
    #[derive(Save)]
    struct Pair(u8, u8);
    #[derive(Save, Debug)]
    #[qtn(formerly = "Pair")]
    struct Inserted(u8, #[qtn(default)] u8, u8);
    #[derive(Save, Debug)]
    #[qtn(formerly = "Pair")]
    struct Cut(u8);
    #[derive(Save, Debug, PartialEq)]
    #[qtn(formerly = "Pair", removed = "1")]
    struct First(u8);

    for error in [
        refusal::<(u8, u8, u8)>((1_u8, 2_u8)),
        refusal::<(u8,)>((1_u8, 2_u8)),
        refusal::<Inserted>(Pair(1, 2)),
        refusal::<Cut>(Pair(1, 2)),
    ] {
        assert!(error.contains("its fields have no names, and went from 2 to"), "{error}");
    }
    becomes(Pair(1, 2), First(1));
}

#[test]
fn a_saved_reference_follows_its_prototype_or_is_reported() {
    use timer_dsl::PrototypeRef;

    timer_dsl::qtn! { component Bag { dictionary<prototype_ref, Int32> Items; prototype_ref Held; } }
    let data = Prototypes::<Components>::from_text("a.toml", "coin = {}\nsabre.formerly = 'sword'");
    let options = save::Options::new().prototypes(&data.unwrap());
    let bag = |ids: [&str; 2]| Bag {
        items: ids.map(|id| (PrototypeRef::new(id), 1)).into(),
        ..Default::default()
    };
    let saved = |ids| save::to_vec(&frame(), &bag(ids)).unwrap();

    assert_eq!(
        options.from_slice::<Bag>(&saved(["coin", "sword"])).unwrap().1,
        bag(["coin", "sabre"])
    );
    let error = options.from_slice::<Bag>(&saved(["coin", "axe"])).unwrap_err();
    assert_eq!((error.kind(), error.field()), (ErrorKind::UnknownPrototype, Some("items[key]")));
    assert!(error.to_string().contains("add `formerly = \"axe\"`"), "{error}");
    let error = options.from_slice::<Bag>(&saved(["sabre", "sword"])).unwrap_err();
    assert!(error.to_string().contains("two keys become"), "{error}");

    let lenient = options.drop_unknown(true).from_slice_with_report::<Bag>(&saved(["coin", "axe"]));
    let (_, loaded, report) = lenient.unwrap();
    assert_eq!(
        (loaded, report.unknown_prototypes()),
        (bag(["coin", "axe"]), &["axe".to_owned()][..])
    );
}

#[test]
fn renames_are_followed_however_many_there_were() {
    update!({
        enum Mood { Cross }
        flags Marks { Damp = 1 }
        struct Blade { Int32 MaxHP; }
        struct Hero { Blade Arm; Mood Mood; Marks Marks; }
    } => {
        [FormerlySerializedAs("Mood")] enum Temper { Calm, [FormerlySerializedAs("Cross")] Angry }
        flags Marks { Hot = 1, [FormerlySerializedAs("Damp")] Wet = 2 }
        [FormerlySerializedAs("Sword"), FormerlySerializedAs("Blade")]
        struct Weapon { [FormerlySerializedAs("Life"), FormerlySerializedAs("MaxHP")] Int32 Wear; }
        struct Hero { [FormerlySerializedAs("Arm")] Weapon Weapon; Temper Mood; Marks Marks; }
    });
    becomes(
        old::nest(old::Hero {
            arm: old::Blade { max_hp: 8 },
            mood: old::Mood::Cross,
            marks: old::Marks::Damp,
        }),
        new::nest(new::Hero {
            weapon: new::Weapon { wear: 8 },
            mood: new::Temper::Angry,
            marks: new::Marks::Wet,
        }),
    );
}

#[test]
fn a_name_that_is_used_again_does_not_take_the_old_value() {
    update!({
        enum Rank { Low, High }
        struct Hero { Int32 Speed; Rank Rank; }
    } => {
        enum Rank { Low, [FormerlySerializedAs("High")] Middle, High }
        struct Hero { Int32 Speed = 1; [FormerlySerializedAs("Speed")] Int32 TopSpeed; Rank Rank; }
    });
    becomes(
        old::nest(old::Hero { speed: 30, rank: old::Rank::High }),
        new::nest(new::Hero { speed: 1, top_speed: 30, rank: new::Rank::Middle }),
    );
    let current = new::nest(new::Hero { speed: 2, top_speed: 30, rank: new::Rank::High });
    becomes(current.clone(), current);
}

#[test]
fn wider_types_take_the_old_values() {
    update!({
        struct Hero { SByte A; UInt32 B; Int32 C; Byte D; array<Byte>[2] E; array<Byte>[2] F; Int64 G; QString<8> H; bitset[4] I; }
    } => {
        struct Hero { Int64 A; Int64 B; FP C; Int32? D; array<Int32>[3] E; list<FP> F; Byte G; String H; bitset[70] I; }
    });
    let mut old = old::Hero {
        a: -3,
        b: u32::MAX,
        c: -7,
        d: 0,
        e: [1, 2],
        f: [3, 4],
        g: 255,
        ..Default::default()
    };
    let mut new = new::Hero {
        a: -3,
        b: u32::MAX.into(),
        c: fp!(-7),
        d: Some(0),
        e: [1, 2, 0],
        g: 255,
        ..Default::default()
    };
    (old.h, new.h, new.f) = ("Bo".parse().unwrap(), "Bo".into(), vec![fp!(3), fp!(4)]);
    old.i.set(3, true);
    new.i.set(3, true);
    becomes(old::nest(old), new::nest(new));
}

#[test]
fn swapped_timers_keep_the_time_left() {
    update!({
        struct Hero { FrameTimer A; GameTimer B; GameTimer Paused; FrameTimer Ready; FrameTimer Unset; }
    } => {
        struct Hero { GameTimer A; FrameTimer B; FrameTimer Paused; GameTimer Ready; GameTimer Unset; }
    });
    let f = &frame();
    let mut old = old::Hero {
        a: FrameTimer::from_frames(f, 90),
        b: GameTimer::from_ticks(f, fp!(10.25)),
        paused: GameTimer::from_ticks(f, 5),
        ready: FrameTimer::ready(f, Span::ticks(8)),
        unset: FrameTimer::UNSET,
    };
    let mut new = new::Hero {
        a: GameTimer::from_ticks(f, 90),
        b: FrameTimer::from_frames(f, 11),
        paused: FrameTimer::from_frames(f, 5),
        ready: GameTimer::ready(f, Span::ticks(8)),
        unset: GameTimer::UNSET,
    };
    assert!(old.paused.pause(f) && new.paused.pause(f));
    becomes(old::nest(old), new::nest(new));
}

#[test]
fn a_swapped_timer_that_had_ended_does_not_stop_again() {
    let mut frame = Frame::new(60);
    let timers = [FrameTimer::from_frames(&frame, 8), FrameTimer::from_frames(&frame, 10)];
    frame.set_game_time_scale(5);
    (0..10).for_each(|_| frame.advance());
    let (_, [earlier, now]) =
        save::from_slice::<[GameTimer; 2]>(&save::to_vec(&frame, &timers).unwrap()).unwrap();
    assert_eq!(
        (earlier.overshoot_ticks(&frame), earlier.has_stopped_this_tick(&frame)),
        (fp!(2), false)
    );
    assert!(now.has_stopped_this_tick(&frame));
}

#[test]
fn a_value_that_does_not_fit_is_an_error_with_its_path_and_both_types() {
    update!({
        struct Hero { Int64 Gold; }
    } => {
        struct Hero { Byte Gold; }
    });
    let (poor, rich) = (old::nest(old::Hero { gold: 1 }), old::Hero { gold: 300 });
    becomes(poor.clone(), new::nest(new::Hero { gold: 1 }));
    for (path, saved) in [
        ("party[1].gold", old::Nest { party: vec![poor.alone, rich], ..poor.clone() }),
        ("ranks[4].gold", old::Nest { ranks: [(4, rich)].into(), ..poor.clone() }),
        ("throne.Taken.gold", old::Nest { throne: old::Seat::Taken(rich), ..poor.clone() }),
    ] {
        assert_eq!(reopen::<new::Nest>(&saved).unwrap_err().field(), Some(path));
        assert_eq!(
            refusal::<new::Nest>(saved),
            format!("`{path}` is stored as Int64 and cannot be read as Byte: 300 does not fit")
        );
    }
}

#[test]
fn any_other_change_of_type_is_an_error() {
    let message = |stored: &str, wanted: &str| {
        format!("`0` is stored as {stored} and cannot be read as {wanted}")
    };
    assert_eq!(refusal::<(i32,)>((fp!(1),)), message("FP", "Int32"));
    assert_eq!(refusal::<(bool,)>((1_u8,)), message("Byte", "Boolean"));
    assert_eq!(refusal::<(GameTimer,)>((60_i32,)), message("Int32", "GameTimer"));
    assert_eq!(refusal::<(i32,)>((Some(1_i32),)), message("Int32?", "Int32"));
    assert_eq!(refusal::<([u8; 1],)>(([1_u8, 2],)), message("array<Byte>[2]", "array<Byte>[1]"));
    assert_eq!(refusal::<([u8; 1],)>((vec![1_u8],)), message("list<Byte>", "array<Byte>[1]"));
    assert_eq!(refusal::<(u32,)>((-1_i8,)), message("SByte", "UInt32: -1 does not fit"));
    assert_eq!(
        refusal::<(FP,)>((1_u64 << 47,)),
        message("UInt64", "FP: 140737488355328 does not fit")
    );
}

#[test]
fn a_removed_variant_is_an_error_only_where_it_is_stored() {
    update!({
        enum Mood { Calm, Angry }
        struct Hero { Mood Mood; }
    } => {
        enum Mood { Calm }
        struct Hero { Mood Mood; }
    });
    becomes(old::nest(old::Hero::default()), new::nest(new::Hero::default()));
    let error = refusal::<new::Hero>(old::Hero { mood: old::Mood::Angry });
    assert_eq!(error, "`mood` is not a value of the new Mood: it has no variant `Angry` now");
}

#[test]
fn keys_that_an_update_makes_equal_are_an_error() {
    timer_dsl::qtn! {
        enum Old { A, B }
        [FormerlySerializedAs("Old")] enum New { [FormerlySerializedAs("B")] A }
    }
    let cells = BTreeMap::from([(Old::A, 10_u8), (Old::B, 20)]);
    assert!(refusal::<BTreeMap<New, u8>>(cells).contains("key, given twice"));
}

#[test]
fn a_farm_never_opens_as_a_ship() {
    #[derive(Save, Debug)]
    struct Farm {
        size: u8,
    }
    #[derive(Save, Debug)]
    struct Ship {
        size: u8,
    }
    #[derive(Save, Debug, PartialEq)]
    #[qtn(formerly = "Farm")]
    struct Ranch {
        size: u8,
    }
    assert_eq!(
        refusal::<Ship>(Farm { size: 1 }),
        "the state is stored as Farm and cannot be read as Ship"
    );
    assert_eq!(
        refusal::<Vec<Ship>>(vec![Farm { size: 1 }]),
        "`[0]` is stored as Farm and cannot be read as Ship"
    );
    assert!(refusal::<Ship>((1_u8,)).contains("stored as (Byte)"));
    assert!(refusal::<Ship>(()).contains("stored as ()"));
    becomes(Farm { size: 1 }, Ranch { size: 1 });
}

#[test]
fn a_recursive_rust_type_gains_a_field_at_every_depth() {
    mod old {
        #[derive(timer_dsl::Save)]
        pub(super) struct Quest(pub(super) Vec<Quest>);
    }
    #[derive(Save, Debug, PartialEq)]
    struct Quest(Vec<Quest>, #[qtn(default = 5)] u32);
    becomes(old::Quest(vec![old::Quest(vec![])]), Quest(vec![Quest(vec![], 5)], 5));
}

#[test]
fn docs_defaults_and_module_paths_leave_the_bytes_alone() {
    update!({
        struct Hero { Int32 Gold; GameTimer Rest; }
    } => {
        /// Someone brave.
        struct Hero { [Range(0, 9), FormerlySerializedAs("Coins")] Int32 Gold = 4; GameTimer Rest = 2s; }
    });
    let old = save::to_vec(&frame(), &old::nest(old::Hero::default())).unwrap();
    assert_eq!(save::to_vec(&frame(), &new::nest(new::Hero::default())).unwrap(), old);
}

/// Takes an older version as it is.
fn untouched(options: save::Options) -> save::Options {
    options.migrate_to(1, |_, _| Ok(()))
}

/// The loaded state and the dropped paths, which must be the same with and without a migration.
#[track_caller]
fn with_losses<New: Save + PartialEq + Debug>(old: impl Save) -> (New, Vec<String>) {
    let bytes = save::to_vec(&frame(), &old).unwrap();
    let options = save::Options::new().drop_unknown(true);
    let [streamed, migrated] =
        [untouched(options.clone()), through_values(options)].map(|options| {
            let (_, Versioned::<New>(state), report) =
                options.from_slice_with_report(&bytes).unwrap();
            (state, report.dropped().to_vec())
        });
    assert_eq!(streamed, migrated);
    streamed
}

#[test]
fn a_bit_with_no_name_never_becomes_another_flag() {
    timer_dsl::qtn! {
        flags F { A = 1, Team = 6 }
        [FormerlySerializedAs("F")] flags Moved { A = 1, God = 2, Team = 12 }
        [FormerlySerializedAs("F")] flags Shifted { A = 8, Team = 3 }
        [FormerlySerializedAs("F")] flags Named { A = 1, God = 2, Team = 6, Ghost = 16 }
        [FormerlySerializedAs("F")] flags Grown { A = 1, Team = 14, New = 32, All = 47 }
    }
    let stored = |bits: i32| save::from_snapshot::<F>(&[(bits as u8) << 3]).unwrap();
    let lost = |bits: &[&str]| Vec::from_iter(bits.iter().map(|bit| format!("0.{bit}")));

    assert_eq!(with_losses((stored(3),)), ((Moved::A,), lost(&["0x2"])));
    assert_eq!(with_losses((stored(4),)), ((Moved::default(),), lost(&["0x4"])));
    assert_eq!(with_losses((stored(6),)), ((Moved::Team,), lost(&[])));
    assert_eq!(with_losses((stored(3),)), ((Shifted::A,), lost(&["0x2"])));
    assert_eq!(with_losses((stored(18),)), ((Named::default(),), lost(&["0x10", "0x2"])));

    // These bits mean what they meant: a part of `Team`, and nothing.
    let ((grown,), dropped) = with_losses::<(Grown,)>((stored(18),));
    assert_eq!((save::checksum(&grown), dropped), (save::checksum(&stored(18)), lost(&[])));

    let bytes = save::to_vec(&frame(), &stored(2)).unwrap();
    let error = save::from_slice::<Moved>(&bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WouldDrop);
}

#[test]
fn an_empty_union_stays_empty_whatever_its_members_are_called() {
    timer_dsl::qtn! {
        [FormerlySerializedAs("One"), FormerlySerializedAs("Two")] union Plain { Int32 Burn; }
        [FormerlySerializedAs("Plain"), FormerlySerializedAs("Two")] union One { Int32 None; Int32 Burn; }
        [FormerlySerializedAs("Plain"), FormerlySerializedAs("One")] union Two { Int32 Empty; Int32 None; }
    }
    becomes(Plain::None, One::Empty);
    becomes(Plain::None, Two::Empty2);
    becomes(One::Empty, Plain::None);
    becomes(One::Empty, Two::Empty2);
    becomes(Two::Empty2, One::Empty);
    becomes(One::None(4), Two::None(4));
    becomes(Plain::Burn(4), One::Burn(4));
}

#[test]
fn keys_that_become_one_are_named_with_their_path() {
    update!({
        struct Cell { Byte Row; Byte Column; }
        struct Hero { hash_set<Cell> Seen; dictionary<Cell, Int32> Gold; }
    } => {
        [Removed("Column")] struct Cell { Int64 Row; }
        struct Hero { hash_set<Cell> Seen; dictionary<Cell, Int32> Gold; }
    });
    let cells = [(0, 9), (1, 1), (1, 2)].map(|(row, column)| old::Cell { row, column });
    let in_set = old::Hero { seen: cells.into(), ..Default::default() };
    let in_map = old::Hero { gold: cells.map(|cell| (cell, 5)).into(), ..Default::default() };
    let migrating = through_values(save::Options::new());
    for (hero, path) in [(in_set, "[0].seen"), (in_map, "[0].gold")] {
        let bytes = save::to_vec(&frame(), &vec![hero]).unwrap();
        for options in [&untouched(save::Options::new()), &migrating] {
            let error = options.from_slice::<Versioned<Vec<new::Hero>>>(&bytes).unwrap_err();
            assert_eq!((error.kind(), error.field()), (ErrorKind::Mismatch, Some(path)));
            let keys = "{ row: 1 }, namely { row: 1, column: 1 } and { row: 1, column: 2 }";
            assert!(error.to_string().ends_with(keys), "{error}");
        }
    }
    let apart = old::Hero { seen: [cells[0], cells[1]].into(), ..Default::default() };
    let seen = [0, 1].map(|row| new::Cell { row }).into();
    becomes(old::nest(apart), new::nest(new::Hero { seen, ..Default::default() }));
}

#[test]
fn a_report_shows_a_scheduler_as_a_collection() {
    timer_dsl::qtn! { struct Old { Byte A; } [FormerlySerializedAs("Old"), Removed("A")] struct New {} }
    let mut old = timer_dsl::FrameScheduler::new();
    old.insert(&frame(), Span::seconds(1), Old { a: 1 });
    let bytes = save::to_vec(&frame(), &(old,)).unwrap();
    let loaded =
        save::Options::new().from_slice_with_report::<(timer_dsl::FrameScheduler<New>,)>(&bytes);
    assert_eq!(loaded.unwrap().2.dropped(), ["0[].a"]);
}

#[test]
fn a_tree_with_more_nodes_than_a_report_lists_gains_a_field_in_each() {
    mod old {
        #[derive(timer_dsl::Save)]
        pub(super) struct Node(pub(super) Option<Box<Node>>, pub(super) Option<Box<Node>>);
    }
    #[derive(Save)]
    struct Node(Option<Box<Node>>, Option<Box<Node>>, #[qtn(default = 1)] u32);

    fn tree(depth: u32) -> old::Node {
        let child = || (depth > 1).then(|| Box::new(tree(depth - 1)));
        old::Node(child(), child())
    }
    fn sum(node: &Node) -> u32 {
        node.2 + [&node.0, &node.1].into_iter().flatten().map(|child| sum(child)).sum::<u32>()
    }
    let bytes = save::to_vec(&frame(), &tree(14)).unwrap();
    let (_, root, report) = save::Options::new().from_slice_with_report::<Node>(&bytes).unwrap();
    assert_eq!((sum(&root), report.defaulted().len()), ((1 << 14) - 1, 10_000));
}
