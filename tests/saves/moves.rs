//! Fields with `[MovedFrom]`.

use timer_dsl::prelude::*;
use timer_dsl::save::{ErrorKind, Options};

use crate::migrations::{changing, multiplies};

mod first {
    timer_dsl::qtn! {
        component Stats { Int32 Hp; Int16 Gold; }
        component Pet { Int32 Age; }
    }
}

mod second {
    timer_dsl::qtn! {
        component Wallet { Int32 Gems = 3; [MovedFrom("Stats.Gold")] Int32 Coins; }
        component Stats { Int32 Hp; }
        component Pet { Int32 Age; }
    }
}

mod third {
    timer_dsl::qtn! {
        #pragma save_version 3
        component Bank { [MovedFrom("Wallet.Coins"), MovedFrom("Stats.Gold")] Int64 Balance; }
        component Wallet { Int32 Gems = 3; }
        [FormerlySerializedAs("Stats")] component Body { Int32 Hp; }
        component Pet { Int32 Age; }
    }
}

fn saved(state: &impl Save) -> Vec<u8> {
    save::to_vec(&Frame::new(60), state).unwrap()
}

fn load<S: Save>(state: &impl Save) -> Result<S, save::Error> {
    save::from_slice(&saved(state)).map(|(_, state)| state)
}

fn entities() -> Vec<first::Components> {
    vec![
        first::Components { stats: Some(first::Stats { hp: 9, gold: 42 }), pet: None },
        first::Components { stats: None, pet: Some(first::Pet { age: 2 }) },
    ]
}

#[test]
fn a_field_moves_to_a_component_that_only_its_entities_gain() {
    use second::*;

    let loaded: Vec<Components> = load(&entities()).unwrap();
    let wallet = Some(Wallet { gems: 3, coins: 42 });
    let hero = Components { wallet, stats: Some(Stats { hp: 9 }), pet: None };
    assert_eq!(loaded, [hero, Components { pet: Some(Pet { age: 2 }), ..Default::default() }]);
}

#[test]
fn a_migration_finds_a_moved_field_in_each_of_its_types() {
    let later: Vec<second::Components> = load(&entities()).unwrap();
    let homes = [("Stats", "gold"), ("Wallet", "coins"), ("Bank", "balance")];
    // The later save has never had the gold in `Stats`.
    for (bytes, homes) in [(saved(&entities()), &homes[..]), (saved(&later), &homes[1..])] {
        for (one, other) in homes.iter().flat_map(|one| homes.iter().map(move |other| (one, other)))
        {
            let options = changing(Options::new(), 1, one.0, multiplies(one.1, 10));
            let options = changing(options, 2, other.0, multiplies(other.1, 2));
            let (_, loaded) = options.from_slice::<Vec<third::Components>>(&bytes).unwrap();
            assert_eq!(loaded[0].bank, Some(third::Bank { balance: 840 }), "{one:?} {other:?}");
            assert_eq!((loaded[0].body, loaded[1].bank), (Some(third::Body { hp: 9 }), None));
        }
    }
}

#[test]
fn a_migration_finds_a_moved_field_by_each_name_that_it_had_in_a_type() {
    timer_dsl::qtn! {
        #pragma save_version 2
        #pragma removed Pet
        component Stats { [MovedFrom("Stats.Hp")] Int32 Health; }
        component Bank { [MovedFrom("Stats.Money"), MovedFrom("Stats.Gold")] Int32 Balance; }
    }
    for (hp, gold) in [("hp", "gold"), ("health", "money")] {
        let options = changing(Options::new(), 1, "Stats", multiplies(hp, 2));
        let options = changing(options, 2, "Stats", multiplies(gold, 10));
        let (_, loaded) = options.from_slice::<Vec<Components>>(&saved(&entities())).unwrap();
        let expected = (Some(Stats { health: 18 }), Some(Bank { balance: 420 }));
        assert_eq!((loaded[0].stats, loaded[0].bank), expected);
    }
}

#[test]
fn a_field_moves_into_and_out_of_a_nested_struct() {
    mod old {
        timer_dsl::qtn! {
            struct Stats { Int32 Luck; }
            struct Hero { Int32 Gold; Stats Stats; list<Byte> Log; }
        }
    }
    timer_dsl::qtn! {
        struct Purse { [MovedFrom("Hero.Gold")] Int32 Gold; Int32 Gems; }
        [Removed("Stats")] struct Hero {
            Purse Purse = { gold = 1, gems = 5 };
            [MovedFrom("Stats.Luck")] Int32 Luck;
            list<Byte> Log;
        }
    }
    // The log would take over the limit as dynamic values.
    let log = vec![1; 100_000];
    let bytes = saved(&old::Hero { gold: 42, stats: old::Stats { luck: 7 }, log: log.clone() });
    let (_, hero) = Options::new().memory_limit(1 << 20).from_slice::<Hero>(&bytes).unwrap();
    assert_eq!(hero, Hero { purse: Purse { gold: 42, gems: 5 }, luck: 7, log });
}

#[test]
fn a_field_moves_between_rust_types_in_a_tuple() {
    #[derive(Save)]
    struct Old {}
    #[derive(Save, Debug, PartialEq)]
    #[qtn(formerly = "Old")]
    struct Purse {
        #[qtn(moved_from = "Stats.gold")]
        gold: u8,
    }
    let loaded = load(&vec![(Old {}, first::Stats { hp: 9, gold: 42 })]).ok();
    assert_eq!(loaded, Some(vec![(Purse { gold: 42 }, second::Stats { hp: 9 })]));
}

#[test]
fn a_value_with_nowhere_to_go_or_two_places_is_an_error() {
    let stats = first::Stats { hp: 9, gold: 42 };
    let apart = load::<(Vec<second::Stats>, Vec<second::Components>)>(&(vec![stats], entities()));
    assert_eq!(apart.unwrap_err().field(), Some("0[].gold"));

    mod old {
        timer_dsl::qtn! { struct Stats { Int32 Gold; } struct Duo { Stats Left; Stats Right; } }
    }
    timer_dsl::qtn! {
        struct Stats {}
        struct Duo { Stats Left; Stats Right; [MovedFrom("Stats.Gold")] Int32 Gold; }
    }
    let error = load::<Duo>(&old::Duo::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mismatch);
    assert!(error.to_string().ends_with("since a `Duo` holds more than one `Stats`"), "{error}");
}
