//! `qtn check`

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use timer_data::explain;
use timer_source::folder::{Fingerprint, find_files};
use timer_source::{Diagnostic, Severity};
use timer_syntax::{Checked, Model, check_path, is_qtn_file};

use crate::against::judge;
use crate::data::{Declared, SkipOption, layers};
use crate::output::{FAINT, GREEN, Output, RED, Status, counted, diagnostics_json, paint};
use crate::project::{Declarations, failure_in, failure_in_any};
use crate::saved::{forecast, unknown_prototypes};

const WATCH_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn check qtn
  qtn check qtn --data data --watch
  qtn check qtn --data data --data mods/hard --skip mod.toml
  qtn check qtn --save v1.save --save v2.save
  qtn check qtn --against v1/qtn
  qtn check src/game.rs --data data --format json")]
pub(crate) struct Check {
    #[command(flatten)]
    declarations: Declarations,

    /// A data file, or a folder of them; give it several times for layers
    #[arg(long, value_name = "PATH")]
    data: Vec<PathBuf>,

    #[command(flatten)]
    skip: SkipOption,

    /// An old save that must open under these declarations; may be given several times
    #[arg(long = "save", value_name = "OLD_SAVE")]
    saves: Vec<PathBuf>,

    /// Old declarations, whose every save must open under these; may be given several times
    #[arg(long, value_name = "OLD_QTN_PATH")]
    against: Vec<PathBuf>,

    /// Fail on warnings about the declarations too
    #[arg(long)]
    strict: bool,

    /// Keep running, and check again whenever a file changes
    #[arg(long)]
    watch: bool,
}

/// What one check found.
struct Outcome {
    status: Status,
    diagnostics: Vec<Diagnostic>,
    /// What was found to be sound, such as "3 prototypes in 2 data files".
    sound: Vec<String>,
    prototypes: Option<usize>,
}

impl Check {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        let mut is_first = true;
        loop {
            let seen = self.watch.then(|| self.fingerprint());
            let outcome = self.check();
            outcome.print(output);
            // A path that goes missing later may come back, as when a branch is switched.
            let is_wrong_call =
                std::mem::take(&mut is_first) && outcome.status == Status::WrongCall;
            let Some(seen) = seen.filter(|_| output.flush() && !is_wrong_call) else {
                return if outcome.status == Status::Fine { Ok(()) } else { Err(outcome.status) };
            };
            self.wait_for_change(seen);
            if !output.is_json() {
                output.line(paint(FAINT, "\n--- a file changed ---\n"));
            }
        }
    }

    fn check(&self) -> Outcome {
        let checked = check_path(&self.declarations.path);
        let diagnostics = checked.diagnostics.clone();
        let sound = vec![counted(checked.files.len(), "declaration file")];
        let mut outcome = Outcome { status: Status::Fine, diagnostics, sound, prototypes: None };
        if checked.errors().next().is_some() {
            // Data that is checked against broken declarations would only repeat their mistakes.
            return Outcome { status: failure_in(&self.declarations.path), ..outcome };
        }
        self.check_saves(&checked.model, &mut outcome);
        self.check_against(&checked, &mut outcome);
        self.check_data(&checked.model, &mut outcome);
        if self.strict && !checked.diagnostics.is_empty() {
            outcome.fail(Status::Failed);
        }
        outcome
    }

    fn check_data(&self, model: &Model, outcome: &mut Outcome) {
        if self.data.is_empty() {
            return;
        }
        let mut declared = Declared::new(model);
        if let Err(error) = declared.complete(self.declarations.schema.as_deref()) {
            return outcome.add(vec![*error], Status::WrongCall);
        }
        let loaded = explain(&declared.prototypes, layers(&self.data, &self.skip.skip), |loaded| {
            outcome.diagnostics.extend(loaded.scratch_sheets().chain(loaded.unchecked()));
            let (count, files) = (loaded.ids().len(), counted(loaded.file_count(), "data file"));
            outcome.sound.push(format!("{} in {files}", counted(count, "prototype")));
            outcome.prototypes = Some(count);
            for save in &self.saves {
                outcome.add(unknown_prototypes(save, |id| loaded.contains(id)), Status::Failed);
            }
        });
        if let Err(error) = loaded {
            outcome.add(declared.diagnostics(&error), failure_in_any(&self.data));
        }
    }

    fn check_saves(&self, model: &Model, outcome: &mut Outcome) {
        if self.saves.is_empty() {
            return;
        }
        let declared = model.state_schema();
        for save in &self.saves {
            outcome.add(forecast(&declared, save), failure_in(save));
        }
        outcome.sound.push(format!("{} will open", counted(self.saves.len(), "save")));
    }

    fn check_against(&self, checked: &Checked, outcome: &mut Outcome) {
        for old in &self.against {
            outcome.add(judge(checked, old), failure_in(old));
        }
        if !self.against.is_empty() {
            let releases = counted(self.against.len(), "old release");
            outcome.sound.push(format!("saves of {releases} will open"));
        }
    }

    fn fingerprint(&self) -> [Fingerprint; 2] {
        let data = layers(&self.data, &self.skip.skip).fingerprint();
        let sources = find_files(&self.declarations.path, is_qtn_file).into_iter();
        [Fingerprint::of(sources.chain(self.declarations.schema.clone())), data]
    }

    /// Waits until the files have changed and are at rest again, since editors save in steps.
    fn wait_for_change(&self, seen: [Fingerprint; 2]) {
        let mut last = seen.clone();
        loop {
            thread::sleep(WATCH_INTERVAL);
            let now = self.fingerprint();
            if now != seen && now == last {
                return;
            }
            last = now;
        }
    }
}

impl Outcome {
    /// Fails with `status` if one of these is an error.
    fn add(&mut self, diagnostics: Vec<Diagnostic>, status: Status) {
        if diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
            self.fail(status);
        }
        self.diagnostics.extend(diagnostics);
    }

    /// A wrong call outranks a failed check.
    fn fail(&mut self, status: Status) {
        if self.status != Status::WrongCall {
            self.status = status;
        }
    }

    fn print(&self, output: &mut Output) {
        let is_fine = self.status == Status::Fine;
        if output.is_json() {
            let problems = diagnostics_json(&self.diagnostics);
            return output.json(
                &json!({ "ok": is_fine, "prototypes": self.prototypes, "problems": problems }),
            );
        }
        output.diagnostics(&self.diagnostics);
        let kinds = [
            (Severity::Error, "error"),
            (Severity::Warning, "warning"),
            (Severity::Note, "unchecked value"),
        ];
        let counts = kinds.into_iter().filter_map(|(severity, noun)| {
            let count = self
                .diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.severity() == severity)
                .count();
            (count > 0).then(|| counted(count, noun))
        });
        let parts: Vec<_> = self.sound.iter().filter(|_| is_fine).cloned().chain(counts).collect();
        let (style, verdict) = if is_fine { (GREEN, "ok") } else { (RED, "failed") };
        output.line(format!("{}: {}", paint(style, verdict), parts.join(", ")));
    }
}
