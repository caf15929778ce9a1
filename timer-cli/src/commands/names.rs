//! `qtn refs` and `qtn rename`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use timer_source::{Location, Severity, printable};

use crate::data::SkipOption;
use crate::editor::{Buffers, Session, Spot, Workspace, write_all};
use crate::output::{Output, Status, counted};
use crate::project::{Declarations, failure_in_any};
use crate::project_file::Project;

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn refs goblin
  qtn refs Character.health")]
pub(crate) struct Refs {
    #[command(flatten)]
    declarations: Declarations,

    /// An id, a type, a constant, or a field or variant as Type.name; `id:` or `type:` before it
    /// says which
    name: String,

    /// A data file, or a folder of them; give it several times for layers, the base first
    #[arg(long, value_name = "PATH")]
    data: Vec<PathBuf>,

    #[command(flatten)]
    skip: SkipOption,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn rename goblin gremlin
  qtn rename Character.health HitPoints")]
pub(crate) struct Rename {
    #[command(flatten)]
    old: Refs,

    /// The new name
    new: String,
}

impl Refs {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        self.open(output, |session, output| {
            let spots = session.references(&session.symbol_named(&self.name)?);
            let found = session.each_text(&spots, |text, spot| {
                spot.cell.clone().unwrap_or_else(|| text.source.locate(spot.span.clone()))
            });
            if output.is_json() {
                let to_json = |(at, spot): (&Location, &Spot)| {
                    let Location { file, sheet, line, column, .. } = at;
                    json!({ "file": file, "sheet": sheet, "line": line, "column": column, "declares": spot.declares })
                };
                let references: Vec<_> = found.iter().zip(&spots).map(to_json).collect();
                output.json(&json!({ "ok": true, "references": references }));
            } else {
                for at in &found {
                    output.line(printable(&format!("{at}: {}", at.source_line.trim())));
                }
                output.line(counted(found.len(), "reference"));
            }
            Ok(())
        })
    }

    /// Lends a project that has no errors, since a use may hide behind one.
    fn open(
        &self,
        output: &mut Output,
        work: impl FnOnce(&Session<'_>, &mut Output) -> Result<(), String>,
    ) -> Result<(), Status> {
        let mut project = Project::default();
        (project.declarations, project.data, project.exclude) =
            (self.declarations.path.clone(), self.data.clone(), self.skip.skip.clone());
        project.schema = self.declarations.schema.clone();
        Workspace::read(project, &Buffers::new()).open(|session| {
            let problems = session.diagnostics();
            if problems.iter().any(|problem| problem.severity() == Severity::Error) {
                let paths =
                    [&self.data[..], std::slice::from_ref(&self.declarations.path)].concat();
                return Err(output.fail(failure_in_any(&paths), &problems));
            }
            work(session, output).map_err(|why| output.refuse(why))
        })
    }
}

impl Rename {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        self.old.open(output, |session, output| {
            let renamed = session.rename(&session.symbol_named(&self.old.name)?, &self.new)?;
            write_all(&renamed.files)?;
            let names: Vec<_> = renamed.files.iter().map(|(file, _)| &*file.name).collect();
            if output.is_json() {
                output.json(&json!({ "ok": true, "files": names }));
            } else {
                names.iter().for_each(|name| output.line(format!("changed {}", printable(name))));
            }
            Ok(())
        })
    }
}
