//! The `qtn` command, run as a designer or CI runs it.

mod agreement;
mod changes;
mod check;
mod client;
mod export;
mod game_schema;
mod layers;
mod lsp;
mod manual;
mod project;
mod rename;
#[path = "../../../tests/data/samples/habits.rs"]
mod sample_habits;
#[path = "../../../tests/data/samples/mistakes.rs"]
mod sample_mistakes;
mod schema;
mod show;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/samples");

struct Ran {
    status: i32,
    out: String,
    errors: String,
}

impl Ran {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// A folder with the sample declarations as `game.qtn`, in which the command runs.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::copy(format!("{SAMPLES}/game.qtn"), project.path().join("game.qtn")).unwrap();
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_qtn"));
        command.current_dir(self.path());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.run_with(&arguments.split_whitespace().collect::<Vec<_>>())
    }

    fn run_with(&self, arguments: &[&str]) -> Ran {
        let output = self.command().args(arguments).output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, errors }
    }
}
