//! Runs the Rust blocks of the manual's page on online play. The rest is in `examples` and `tests`.

#[cfg(all(doctest, feature = "network"))]
#[doc = include_str!("../../../../docs/online.md")]
mod online_page {}
