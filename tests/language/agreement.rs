//! The `qtn` command, which has only the text, and the compiled game describe the same types.

use timer_dsl::Save;
use timer_dsl::schema::{Schema, Type};

use crate::every;

const EVERY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/language/qtn/every");

#[track_caller]
fn assert_describes<T: Save>(from_text: &Schema) {
    let compiled = Schema::of::<T>();
    let (from_text, compiled) =
        (from_text.canonical(from_text.root()), compiled.canonical(compiled.root()));
    for ((_, expected), (_, found)) in compiled.types().zip(from_text.types()) {
        assert_eq!(found, expected);
    }
    assert_eq!(from_text, compiled);
}

#[test]
fn prototypes_are_described_alike() {
    let checked = timer_syntax::check_path(EVERY);
    assert!(checked.diagnostics.is_empty(), "{checked:?}");
    assert_describes::<every::ComponentsPrototype>(&checked.model.prototype_schema());
}

#[test]
fn state_is_described_alike() {
    let model = timer_syntax::check_path(EVERY).model;
    let schema = |name| model.state_schema_of(name).unwrap();
    assert_describes::<every::Components>(&schema("Components"));
    assert_describes::<every::Event>(&schema("Event"));
    assert_describes::<every::Signal>(&schema("Signal"));
}

#[test]
fn the_state_schema_has_a_field_for_each_type() {
    let schema = timer_syntax::check_text("a.qtn", b"import Mass; struct A { Mass M; } event B {}")
        .model
        .state_schema();
    let Type::Struct(all) = &schema[schema.root()] else { panic!("{schema:?}") };
    let names: Vec<&str> = all.fields.iter().map(|field| &*field.label.name).collect();
    assert_eq!(names, ["A", "EventB", "Event"]);
    assert!(schema.types().any(|(_, ty)| *ty == Type::Opaque("Mass".into())));
}
