//! A server and its clients, on `bevy_replicon` or on `lightyear`, which is built on it.
//!
//! A server counts its own frame, and sends a *segment* when that stops following from the last: an
//! anchor, the tick that it holds from, and the frame's number less the tick.
//!
//! Of a prototype only the ids travel. The client treats their arrival as it would a patch to the
//! data, and leaves alone all that is declared.
//!
//! Events travel with the clock in front of replicon's update of the same tick, in one message, because
//! no other channel is ordered with spawns and despawns. This rests on two things that replicon does not
//! promise, and the tests pin both: no update starts with a zero byte, and an entity that a client loses
//! sight of loses its priority.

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
