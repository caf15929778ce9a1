//! A project's declarations and data together: what its names stand for, and how to change them.
//!
//! What was read of the other files is kept while one is edited. `formerly` and `if_present` are the
//! exceptions: if the edited file overturns what another was read on, all are read again.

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
