//! A server and its clients, on `bevy_replicon` or on `lightyear`, which is built on it.

// Each of these uses only those before it.
mod packet;
mod sets;

mod estimate;
#[cfg_attr(not(feature = "lightyear"), path = "no_prediction.rs")]
mod prediction;
mod resources;
mod visibility;

mod types;

mod client;
mod prototypes;
mod server;

mod session;

#[cfg(feature = "lightyear")]
mod lightyear;
mod replicon;

pub(super) use types::{register_component, register_resource};
