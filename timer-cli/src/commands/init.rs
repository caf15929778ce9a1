//! `qtn init`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use timer_data::folder::is_data_file;
use timer_source::folder::find_files;
use timer_source::{Diagnostic, printable};
use timer_syntax::{check_path, is_qtn_file};

use crate::output::{Output, Status};
use crate::project_file::NAME;

const DECLARATION: &str = "\
/// Anyone who fights.
component Character {
    /// Hit points.
    [Range(1, 500)] Int32 Health = 100;
    /// The time between two uses of the skill.
    GameTimer SkillCooldown = 2s;
}
";

const PROTOTYPE: &str = "\
[goblin.Character]
health = 30
skill_cooldown = \"1.5s\"
";

/// For declarations that were there already.
const NO_PROTOTYPE: &str = "\
# Each table is an id and a component, such as [goblin.Character], with its fields below it.
";

#[derive(Args)]
pub(crate) struct Init {
    /// The project's folder; the current one if left out
    folder: Option<PathBuf>,
}

impl Init {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        let folder = self.folder.clone().unwrap_or_default();
        let mut fail = |file: &Path, message: String| {
            let error = Diagnostic::error(None, message).in_file(file.display().to_string());
            output.fail(Status::Failed, &[error])
        };
        if folder.join(NAME).exists() {
            return Err(fail(&folder.join(NAME), "the project file is there already".into()));
        }
        let (declarations, data) = (existing_declarations(&folder), existing_data(&folder));
        let quoted = |path: Option<&str>, or: &str| toml::Value::from(path.unwrap_or(or));
        let project = format!(
            "declarations = {}\n# The layers, the base first.\ndata = [{}]\n",
            quoted(declarations.as_deref(), "qtn"),
            quoted(data, "data")
        );
        let prototype = if declarations.is_none() { PROTOTYPE } else { NO_PROTOTYPE };
        let files = [
            declarations.is_none().then_some(("qtn/game.qtn", DECLARATION)),
            data.is_none().then_some(("data/monsters.toml", prototype)),
            Some((NAME, &project)),
        ];
        let mut written = Vec::new();
        for (name, text) in files.into_iter().flatten() {
            let file = folder.join(name);
            create(&file, text)
                .map_err(|why| fail(&file, format!("it cannot be written: {why}")))?;
            written.push(file.display().to_string());
        }
        match output.is_json() {
            true => output.json(&json!({ "ok": true, "written": written })),
            false => written.iter().for_each(|it| output.line(format!("wrote {}", printable(it)))),
        }
        Ok(())
    }
}

fn create(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(file)?.write_all(text.as_bytes())
}

/// The folder that holds all `.qtn` files, or else a Rust file with `qtn!` blocks.
fn existing_declarations(folder: &Path) -> Option<String> {
    let root = folder.join(".");
    let within = |path: &Path| {
        let parts: Vec<_> =
            path.strip_prefix(&root).ok()?.iter().map(|it| it.to_string_lossy()).collect();
        Some(if parts.is_empty() { ".".into() } else { parts.join("/") })
    };
    let mut files = find_files(&root.join("qtn"), is_qtn_file);
    files.retain(|file| file.is_file());
    if files.is_empty() {
        files = find_files(&root, is_qtn_file);
        files.retain(|file| file.is_file() && !file.starts_with(root.join("target")));
    }
    let Some(first) = files.first() else {
        let sources = find_files(&root.join("src"), |name| name.ends_with(".rs"));
        return within(sources.iter().find(|it| check_path(it).model.components().is_some())?);
    };
    within(first.ancestors().skip(1).find(|above| files.iter().all(|it| it.starts_with(above)))?)
}

fn existing_data(folder: &Path) -> Option<&'static str> {
    let has_data = |path: PathBuf| path.is_dir() && !find_files(&path, is_data_file).is_empty();
    ["data", "assets/data"].into_iter().find(|name| has_data(folder.join(name)))
}
