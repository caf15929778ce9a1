//! The `qtn` command: what the compiler and the game would say of their files, without either.

mod against;
mod commands;
mod data;
mod editor;
mod game_schema;
mod json_schema;
mod lsp;
mod output;
mod project;
mod project_file;
mod saved;
mod shown;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::output::{Format, Output, Status};
use crate::project_file::Project;

const EXAMPLES: &str = "\
Examples:
  qtn init                             Write qtn.toml, after which the paths can be left out
  qtn check qtn --data data            Check the declarations and the data files
  qtn check qtn --data data --watch    Check again whenever a file is saved
  qtn show qtn --data data goblin      See a prototype's values and where they come from
  qtn changes qtn --from data --to data --to mods/hard
                                       See what a mod or a balance patch changes
  qtn conflicts qtn --data data --data mods/a --data mods/b
                                       See where two mods disagree
  qtn export qtn --data data > all.csv Put the final values in one table
  qtn schema qtn > data/game.schema.json
                                       Let an editor complete and check data files
  qtn check qtn --save old.save        See whether an old save will still open
  qtn check qtn --against v1/qtn       See whether every old save will, with no save at hand
  qtn inspect slot1.save               Look into a save
  qtn diff host.save guest.save        Find the field of a desync

Exit status: 0 if all is well, 1 for a finding, 2 for a wrong call.";

/// Checks and explains the files of a timer-dsl game, without compiling it.
#[derive(Parser)]
#[command(name = "qtn", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
}

fn main() -> ExitCode {
    let (project, arguments) = (Project::here(), Arguments::command());
    // With a broken project file, it is enough to know the subcommand and the format.
    let matches = match &project {
        Ok(Some(project)) => project.parse(arguments),
        Ok(None) => arguments.get_matches(),
        Err(_) => Project::placeholder().parse(arguments),
    };
    let Arguments { command, format } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut output = Output::new(format);
    let uses_project =
        matches.subcommand().is_some_and(|(_, it)| it.ids().any(|id| id == "declarations"));
    let status = match project {
        Err(error) if uses_project => output.fail(Status::WrongCall, &[*error]),
        _ => command.run(&mut output),
    };
    output.finish(status).into()
}
