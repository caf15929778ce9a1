//! Types of the same name in one module.

use timer_dsl::engines::spacetimedb::Column;

use crate::Table;

mod arena {
    timer_dsl::qtn! {
        #pragma spacetimedb
        struct Burn { FP Damage; }
        global { dictionary<Int32, Burn> Burns; Scale Haste; }
    }
}

mod clashing {
    timer_dsl::qtn! {
        #pragma spacetimedb
        global { Int32 Seats; }
    }
}

mod lobby {
    timer_dsl::qtn! {
        #pragma spacetimedb
        #pragma spacetimedb_prefix Lobby
        struct Burn { Int32 Count; }
        enum Scale { Small, Large }
        global { dictionary<Int32, Burn> Burns; Scale Size; FP Fee; }
    }
}

mod shop {
    timer_dsl::qtn! {
        #pragma spacetimedb
        import super::lobby::Burn;
        struct Shop { Burn Last; }
    }
}

fn type_names(table: Table) -> Vec<String> {
    let module = table.publish().unwrap();
    let mut names: Vec<_> = module.types().map(|ty| ty.accessor_name.to_string()).collect();
    names.sort();
    names
}

#[test]
fn two_types_of_one_name_are_refused() {
    let table = Table::default().column::<arena::Globals>("a").column::<clashing::Globals>("b");
    let error = table.publish().unwrap_err();
    assert!(error.contains("is used for multiple types"), "{error}");
}

#[test]
fn a_prefix_names_the_types_of_its_call_and_no_others() {
    let table = Table::default().column::<arena::Components>("a").column::<lobby::Components>("b");
    let expected = [
        "BTreeMapI32BurnEntry",
        "BTreeMapI32LobbyBurnEntry",
        "Burn",
        "Components",
        "Fp",
        "Globals",
        "LobbyBurn",
        "LobbyComponents",
        "LobbyGlobals",
        "LobbyScale",
        "Scale",
        "Things",
    ];
    assert_eq!(type_names(table), expected);
}

#[test]
fn a_prefix_holds_wherever_the_type_is_used() {
    let table = Table::default()
        .column::<shop::Shop>("a")
        .column::<Column<(u8, lobby::Burn)>>("b")
        .column::<Column<(u8, arena::Burn)>>("c");
    let expected = ["Burn", "Fp", "LobbyBurn", "Shop", "Things", "TupleU8Burn", "TupleU8LobbyBurn"];
    assert_eq!(type_names(table), expected);
}

#[test]
fn a_prefix_can_be_added_to_a_published_module() {
    mod prefixed {
        timer_dsl::qtn! {
            #pragma spacetimedb
            #pragma spacetimedb_prefix Lobby
            global { Int32 Seats; }
        }
    }
    let old = Table::default().column::<clashing::Globals>("a").publish().unwrap();
    let new = Table::default().column::<prefixed::Globals>("a").publish().unwrap();
    let plan = spacetimedb_schema::auto_migrate::ponder_auto_migrate(&old, &new).unwrap();
    assert!(plan.steps.is_empty());

    let frame = timer_dsl::Frame::new(60);
    let save = timer_dsl::save::to_vec(&frame, &clashing::Globals { seats: 4 }).unwrap();
    assert_eq!(timer_dsl::save::from_slice::<prefixed::Globals>(&save).unwrap().1.seats, 4);
}
