//! Every kind of type publishes as a column, and round-trips.

use std::collections::BTreeMap;

use spacetimedb_lib::SpacetimeType;
use spacetimedb_lib::sats::algebraic_type::fmt::fmt_algebraic_type;
use timer_dsl::engines::spacetimedb::Column;
use timer_dsl::prelude::*;

use crate::{Table, assert_is_stored, released};

qtn! {
    #pragma spacetimedb
    struct Tree { Int32 Value; list<Tree> Children; }
    struct Forest { Int32 Age; list<Tree> Trees; }
    struct Folder { dictionary<String, Entry> Entries; }
    union Entry { Folder Folder; GameTimer Expires; }
}

#[test]
fn a_table_with_every_field_type_publishes() {
    assert_is_stored(&released::everything());
    assert_is_stored(&released::Components::default());
    assert_is_stored(&released::Event::default());
    assert_is_stored(&released::Signal::default());
    assert_is_stored(&released::Input::default());
    assert_is_stored(&released::Nothing::default());
    assert_is_stored(&timer_dsl::Ticker::per_second(20));
    assert_is_stored(&Column(timer_dsl::GameScheduler::<(u8, String)>::new()));
}

#[test]
fn a_type_that_holds_itself_publishes() {
    let leaf = Tree { value: -7, children: vec![] };
    let tree = Tree { value: 1, children: vec![leaf.clone(), leaf] };
    assert_is_stored(&tree);
    assert_is_stored(&Column(BTreeMap::from([(1_u8, tree.clone())])));
    assert_is_stored(&Forest { age: 3, trees: vec![tree] });
}

#[test]
fn types_that_hold_each_other_publish() {
    let file = Entry::Expires(GameTimer::from_seconds(&Frame::new(60), 2));
    let folder = Folder { entries: [("a".to_owned(), file)].into() };
    assert_is_stored(&folder);
    assert_is_stored(&Column(folder.entries.clone()));
    assert_is_stored(&Entry::Folder(folder));
}

#[test]
fn a_rust_type_that_holds_itself_publishes() {
    #[derive(Save, Debug, PartialEq)]
    struct Chain(Option<Box<(u8, Chain)>>);

    assert_is_stored(&Column(Chain(Some(Box::new((1, Chain(None)))))));
    assert_is_stored(&Column((1_u8, Chain(None))));
}

#[test]
fn a_cycle_through_an_enum_that_is_bytes_leaves_the_struct_as_it_was_released() {
    #[derive(Save, Debug, PartialEq)]
    struct Node {
        sum: Sum,
    }
    #[derive(Save, Debug, PartialEq)]
    enum Sum {
        Zero,
        Of(Box<Node>, Box<Node>),
    }

    assert_eq!(first_type::<Column<Node>>(), "(sum: Array<U8>)");
}

#[test]
fn a_holder_of_a_recursive_type_keeps_its_named_fields() {
    assert_eq!(first_type::<Forest>(), "(age: I32, trees: Array<Array<U8>>)");
}

fn first_type<T: SpacetimeType>() -> String {
    let module = Table::default().column::<T>("value").describe();
    fmt_algebraic_type(&module.typespace().unwrap().types[0]).to_string()
}
