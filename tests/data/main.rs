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
mod children;
mod errors;
mod folders;
mod formats;
mod gameplay;
mod habits;
mod inheritance;
mod items;
mod layers;
mod limits;
mod manual;
mod misreads;
mod reloading;
mod retuning;
mod rust_types;
#[path = "samples/habits.rs"]
mod sample_habits;
#[path = "samples/mistakes.rs"]
mod sample_mistakes;
mod saved_by_people;
mod syntax;
mod timers;
#[cfg(feature = "xlsx")]
mod workbook_cells;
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

/// Polls as a game does, until the files have come to rest.
#[track_caller]
fn next_reload(loaded: &mut Loaded) -> Result<timer_dsl::PrototypeChanges, DataError> {
    let poll = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        loaded.reload_if_modified()
    };
    (0..1000).find_map(poll).unwrap()
}

fn sample(extension: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/samples/every");
    std::fs::read_to_string(format!("{folder}/sample.{extension}")).unwrap().replace("\r\n", "\n")
}
