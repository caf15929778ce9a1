//! Runs the Rust blocks of the manual's pages on Bevy. The rest is in `examples` and `tests`.

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/bevy.md")]
mod bevy_page {}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/rollback.md")]
mod rollback_page {}
