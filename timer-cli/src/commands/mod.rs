//! One file for each subcommand.

mod changes;
mod check;
mod conflicts;
mod diff;
mod export;
mod init;
mod inspect;
mod names;
mod schema;
mod show;

use clap::Subcommand;

use crate::lsp::Lsp;
use crate::output::{Output, Status};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write qtn.toml, and a first declaration and data file if there are none
    Init(init::Init),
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
    /// List every use of an id, a type, a field or a constant
    Refs(names::Refs),
    /// Rename one of those in all files, so that old saves and mods still find it
    Rename(names::Rename),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(Lsp),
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
            Self::Init(command) => command.run(output),
            Self::Refs(command) => command.run(output),
            Self::Rename(command) => command.run(output),
            Self::Lsp(command) => command.run(),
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
