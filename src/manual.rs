//! The manual. These modules hold only text, and exist only in the documentation.
//!
//! | To | Read |
//! |---|---|
//! | time things | [`timers`], [`choosing_a_clock`], [`clocks`] |
//! | build combat | [`gameplay`], [`recipes`], [`maths`] |
//! | declare components | [`language`], [`from_quantum`] |
//! | fill them in | [`prototypes`] for programmers, [`data_files`] for designers, [`qtn_command`], [`editors`] |
//! | save and update | [`saves`], [`updates`], [`serde`], [`save_format`] |
//! | use an engine | [`bevy`], [`rollback`], [`spacetimedb`] |
//! | judge the library | [`performance`], [`comparison`], [`design`] |

// The examples of these pages run in `tests/engines`.
timer_macros::manual!(bevy rollback spacetimedb tutorial);

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
