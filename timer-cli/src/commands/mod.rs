//! One file for each subcommand.

mod changes;
mod check;
mod conflicts;
mod diff;
mod export;
mod inspect;
mod schema;
mod show;

use clap::Subcommand;

use crate::output::{Output, Status};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Report every mistake in the declarations, the data files and old saves
    Check(check::Check),
    /// Print prototypes after inheritance, with where each value came from
    Show(show::Show),
    /// Print what an edit to the data files changes, after inheritance
    Changes(changes::Changes),
    /// Print the values on which two mods disagree, and which one wins
    Conflicts(conflicts::Conflicts),
    /// Print the final values as one CSV table, or as JSON, which loads back equal
    Export(export::Export),
    /// Print a JSON Schema, so that editors complete and check data files
    Schema(schema::Schema),
    /// Print a save as text, with each timer's state and time left
    Inspect(inspect::Inspect),
    /// Print the fields in which two saves differ
    Diff(diff::Diff),
}

impl Command {
    pub(crate) fn run(&self, output: &mut Output) -> Status {
        let ended = match self {
            Self::Check(command) => command.run(output),
            Self::Show(command) => command.run(output),
            Self::Changes(command) => command.run(output),
            Self::Conflicts(command) => command.run(output),
            Self::Export(command) => command.run(output),
            Self::Schema(command) => command.run(output),
            Self::Inspect(command) => command.run(output),
            Self::Diff(command) => command.run(output),
        };
        ended.err().unwrap_or(Status::Fine)
    }
}
