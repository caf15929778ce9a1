//! The declarations that most commands start from.

use std::path::{Path, PathBuf};

use clap::Args;
use timer_syntax::{Checked, check_path};

use crate::output::{Output, Status};

#[derive(Args)]
pub(crate) struct Declarations {
    /// A .qtn file, a folder of them, or one .rs file with qtn! blocks
    #[arg(id = "declarations", value_name = "QTN_PATH")]
    pub path: PathBuf,

    /// The schema file that the game wrote, to check its imported types and reflected components too
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
}

impl Declarations {
    /// For a command that needs sound declarations. If they are not, this prints why.
    pub(crate) fn load(&self, output: &mut Output) -> Result<Checked, Status> {
        let checked = check_path(&self.path);
        if checked.errors().next().is_some() {
            return Err(output.fail(failure_in(&self.path), &checked.diagnostics));
        }
        Ok(checked)
    }
}

/// A path that does not exist is a wrong call, and anything wrong under one is a failure.
pub(crate) fn failure_in(path: &Path) -> Status {
    if path.exists() { Status::Failed } else { Status::WrongCall }
}

/// The same for several paths.
pub(crate) fn failure_in_any(paths: &[PathBuf]) -> Status {
    if paths.iter().all(|path| path.exists()) { Status::Failed } else { Status::WrongCall }
}
