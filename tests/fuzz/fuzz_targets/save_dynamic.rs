//! The save reader past the checksum, into a dynamic value, as migrations read it.

#![no_main]

use timer_dsl::prelude::*;
use timer_dsl_fuzz::{World, check_round_trip, sealed, unchanged};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let printing = save::Options::new().migrate_to(1, |state, _| {
        state.for_each_struct("Fighter", |_| {});
        assert!(!state.whole()?.to_string().is_empty());
        Ok(())
    });
    let bytes = sealed(input);
    if let Ok((frame, world)) = printing.from_slice::<World>(&bytes) {
        check_round_trip(&frame, &world);
        // A migration that changes nothing leaves the outcome as it is.
        let (_, streamed) = unchanged().from_slice::<World>(&bytes).unwrap();
        assert_eq!(save::checksum(&streamed), save::checksum(&world));
    }
});
