//! The manual. These modules hold only text, and exist only in the documentation.
//!
//! | For | Pages |
//! |---|---|
//! | a first game | [`tutorial`] |
//! | the programmer: time | [`timers`], [`gameplay`], [`recipes`], [`choosing_a_clock`], [`clocks`], [`maths`] |
//! | the programmer: state | [`language`], [`from_quantum`], [`prototypes`], [`saves`], [`updates`], [`serde`] |
//! | the designer and the modder | [`data_files`], [`qtn_command`], [`editors`] |
//! | each engine | [`bevy`], [`rollback`], [`online`], [`spacetimedb`] |
//! | choosing | [`comparison`], [`performance`] |
//! | the contributor | [`design`], [`save_format`] |

// The examples of these pages run in `tests/engines`.
timer_macros::manual!(bevy online rollback spacetimedb tutorial);

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
