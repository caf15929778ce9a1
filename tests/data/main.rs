//! Prototypes and data files, through the public API.

#![cfg(all(
    feature = "std",
    feature = "toml",
    feature = "json",
    feature = "ron",
    feature = "yaml",
    feature = "csv"
))]

mod access;
mod errors;
mod folders;
mod formats;
mod gameplay;
mod inheritance;
mod items;
mod layers;
mod limits;
mod manual;
mod misreads;
mod reloading;
mod rust_types;
#[path = "samples/mistakes.rs"]
mod sample_mistakes;
mod saved_by_people;
mod syntax;
mod timers;
mod warnings;
#[cfg(feature = "xlsx")]
mod workbooks;

use timer_dsl::{DataError, Prototypes};

mod game {
    timer_dsl::include_qtn!("tests/data/samples/game.qtn");
}

type Loaded = Prototypes<game::Components>;

#[track_caller]
fn load(name: &str, text: &str) -> Loaded {
    Loaded::from_text(name, text).unwrap()
}

#[track_caller]
fn refusal(name: &str, text: &str) -> DataError {
    Loaded::from_text(name, text).unwrap_err()
}

/// The `Character` of the prototype `a`.
#[track_caller]
fn character(name: &str, text: &str) -> game::CharacterPrototype {
    load(name, text).component::<game::Character>("a").unwrap()
}

/// The message of the one problem that there must be.
#[track_caller]
fn only_message(error: &DataError) -> &str {
    assert_eq!(error.problems().len(), 1, "{error}");
    error.problems()[0].message()
}

fn sample(extension: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/samples/every");
    std::fs::read_to_string(format!("{folder}/sample.{extension}")).unwrap().replace("\r\n", "\n")
}
