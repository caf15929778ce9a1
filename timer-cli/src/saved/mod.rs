//! Saves, read from the file alone.

mod forecast;
mod json;
mod timers;

use std::path::Path;

use timer_dsl::save::{Encoded, read_bytes};
use timer_source::Diagnostic;

pub(crate) use forecast::{
    Successors, forecast, gone_or_renamed, needs_migration, unknown_prototypes,
};
pub(crate) use json::Json;
pub(crate) use timers::TimerView;

use crate::output::{Output, Status};
use crate::project::failure_in;

/// If the file does not open, this prints why.
pub(crate) fn open(path: &Path, output: &mut Output) -> Result<Encoded, Status> {
    let save =
        read_bytes(path).and_then(|bytes| Encoded::open(bytes).map_err(|it| it.in_file(path)));
    save.map_err(|error| {
        output.fail(failure_in(path), &[Diagnostic::error(None, error.to_string())])
    })
}

/// The name of the state's type.
pub(crate) fn type_name(save: &Encoded) -> String {
    save.schema().type_name(save.schema().root())
}
