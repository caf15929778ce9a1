//! `qtn check --against`: judges an update from the old and the new declarations alone.

mod columns;
mod graph;
mod moves;
mod probe;
mod report;
mod row_size;
mod saves;
mod types;

use std::path::Path;

use timer_source::Diagnostic;
use timer_syntax::model::Engine;
use timer_syntax::{Checked, check_path};

use graph::Graph;
use moves::Moves;
use report::{Release, Report};

/// What would become of the saves, and the SpacetimeDB rows, of the declarations at `old_path`.
pub(crate) fn judge(new: &Checked, old_path: &Path) -> Vec<Diagnostic> {
    let old = check_path(old_path);
    if old.errors().next().is_some() {
        return old.errors().cloned().collect();
    }
    let has_rows = old.model.engines.iter().any(|pragma| pragma.engine == Engine::SpacetimeDb);
    let (old, new) = (Release::new(&old), Release::new(new));
    let mut report = Report::new(&old, &new);

    let roots = types::match_types(&mut report);
    let moves = Moves::find(&mut report);
    let saves = Graph::new(|pair| saves::compare(&old.schema, &new.schema, &moves, pair));
    saves::report(&saves, &roots, &moves, &mut report);
    if has_rows {
        columns::report(&saves, &roots, &mut report);
    }
    report.diagnostics
}
