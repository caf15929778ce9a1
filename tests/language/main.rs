//! The `.qtn` language and the derives.

mod agreement;
mod consumers;
mod declarations;
mod derives;
mod gameplay;
mod hygiene;
mod imports;
mod messages;
mod properties;
mod quantum;
mod text_types;

use std::fs;
use std::path::Path;

use timer_dsl::prelude::*;

/// One of each construct.
mod every {
    timer_dsl::include_qtn!("tests/language/qtn/every");
}

fn saved_and_loaded<T: Save>(state: &T) -> T {
    let bytes = save::to_vec(&Frame::new(60), state).unwrap();
    save::from_slice(&bytes).unwrap().1
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}
