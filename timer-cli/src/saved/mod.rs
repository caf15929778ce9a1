//! Saves, read from the file alone.

mod forecast;
mod json;
mod timers;

use std::path::Path;

use timer_dsl::save::Encoded;
use timer_dsl::{Frame, save};
use timer_source::Diagnostic;

pub(crate) use forecast::{
    Successors, forecast, gone_or_renamed, needs_migration, unknown_prototypes,
};
pub(crate) use json::Json;
pub(crate) use timers::TimerView;

use crate::output::{Output, Status};
use crate::project::failure_in;

pub(crate) struct Saved {
    pub version: u32,
    pub frame: Frame,
    pub type_name: String,
    pub state: Encoded,
}

impl Saved {
    /// If the file does not open, this prints why.
    pub(crate) fn load(path: &Path, output: &mut Output) -> Result<Self, Status> {
        Self::open(path).map_err(|error| {
            output.fail(failure_in(path), &[Diagnostic::error(None, error.to_string())])
        })
    }

    fn open(path: &Path) -> Result<Self, save::Error> {
        let state = Encoded::open(save::read_bytes(path)?).map_err(|error| error.in_file(path))?;
        let type_name = state.schema().type_name(state.schema().root());
        Ok(Self { version: state.version, frame: state.frame, type_name, state })
    }
}
