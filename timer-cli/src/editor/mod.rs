//! A project's declarations and data together: what its names stand for, and how to change them.

mod complete;
mod fixes;
mod formerly;
mod hover;
mod rename;
mod symbols;
mod text;
mod workspace;
mod write;

pub(crate) use complete::Kind;
pub(crate) use fixes::{fixes, underlined};
pub(crate) use text::{Spot, Text};
pub(crate) use workspace::{Buffers, Session, Workspace, real};
pub(crate) use write::write_all;
