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
    #[command(long_about = include_str!("help/init.txt"))]
    Init(init::Init),
    /// Report every error in the declarations, the data files and old saves
    #[command(long_about = include_str!("help/check.txt"))]
    Check(check::Check),
    /// Print prototypes after inheritance, with where each value came from
    #[command(long_about = include_str!("help/show.txt"))]
    Show(show::Show),
    /// Print what an edit to the data files changes, after inheritance
    #[command(long_about = include_str!("help/changes.txt"))]
    Changes(changes::Changes),
    /// Print the values on which two mods disagree, and which one wins
    #[command(long_about = include_str!("help/conflicts.txt"))]
    Conflicts(conflicts::Conflicts),
    /// Print the final values as one CSV table, or as JSON, which loads back equal
    #[command(long_about = include_str!("help/export.txt"))]
    Export(export::Export),
    /// List every use of an id, a type, a field or a constant
    #[command(long_about = include_str!("help/refs.txt"))]
    Refs(names::Refs),
    /// Rename one of those in all files, so that old saves and mods still find it
    #[command(long_about = include_str!("help/rename.txt"))]
    Rename(names::Rename),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(Lsp),
    /// Print a JSON Schema, so that editors complete and check data files
    #[command(long_about = include_str!("help/schema.txt"))]
    Schema(schema::Schema),
    /// Print a save as text, with each timer's state and time left
    #[command(long_about = include_str!("help/inspect.txt"))]
    Inspect(inspect::Inspect),
    /// Print the fields in which two saves differ
    #[command(long_about = include_str!("help/diff.txt"))]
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
