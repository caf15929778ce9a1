//! The data loader. The input's first byte chooses the format.

#![no_main]

use timer_dsl::prelude::*;

// The files beside these declarations make good seeds.
mod game {
    timer_dsl::include_qtn!("../data/samples/game.qtn");
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((format, text)) = input.split_first() else { return };
    let name = ["a.toml", "a.json", "a.ron", "a.yaml", "a.csv"][usize::from(*format) % 5];
    match Prototypes::<game::Components>::from_files([(name, text)]) {
        Ok(prototypes) => {
            for id in prototypes.ids() {
                prototypes.materialize(id, &Frame::new(60)).unwrap();
            }
        }
        Err(error) => assert!(!error.problems().is_empty() && !error.to_string().is_empty()),
    }
});
