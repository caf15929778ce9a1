//! The save reader past the checksum, into generated types: directly, and by name.

#![no_main]

use timer_dsl::prelude::*;
use timer_dsl_fuzz::{World, check_round_trip, sealed, unchanged};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = save::from_snapshot::<World>(input);
    let (bytes, options) = (sealed(input), unchanged());
    let Ok((frame, world)) = options.from_slice::<World>(&bytes) else { return };
    check_round_trip(&frame, &world);

    let mut other = frame.with_rate([1, 144, 10_000][input.len() % 3]);
    other.advance();
    check_round_trip(&other, &options.resume(&bytes, &other).unwrap());
    if let Ok(world) = options.catch_up(&bytes, &other) {
        check_round_trip(&other, &world);
    }
});
