//! `qtn changes`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;
use timer_data::Explained;
use timer_dsl::Value;
use timer_source::printable;

use crate::data::{Declared, SkipOption, Structured, check_sizes, layers};
use crate::output::{GREEN, Output, RED, Status, Streamed, YELLOW, counted, paint};
use crate::project::Declarations;

#[derive(Args)]
#[command(after_help = "\
Examples:
  qtn changes qtn --from old/data --to data
  qtn changes qtn --from data --to data --to mods/hard

Exit status: 0 if the prototypes are the same, 1 if they differ.")]
pub(crate) struct Changes {
    #[command(flatten)]
    declarations: Declarations,

    /// The data before the edit; give it several times for layers
    #[arg(long, value_name = "PATH", required = true)]
    from: Vec<PathBuf>,

    /// The data after the edit; give it several times for layers
    #[arg(long, value_name = "PATH", required = true)]
    to: Vec<PathBuf>,

    #[command(flatten)]
    skip: SkipOption,
}

/// One value of a prototype that both sides have. A side that lacks the value has `None`.
struct Change {
    path: String,
    before: Option<Value>,
    after: Option<Value>,
}

/// The result as JSON.
#[derive(Serialize)]
struct Summary<'a, C> {
    ok: bool,
    added: Vec<&'a str>,
    removed: Vec<&'a str>,
    changes: C,
}

impl Changes {
    pub(crate) fn run(&self, output: &mut Output) -> Result<(), Status> {
        let declared = Declared::load(&self.declarations, output)?;
        let [mut from, mut to] = [&self.from, &self.to].map(|paths| layers(paths, &self.skip.skip));
        // A mod that only one side has may lie in the folder of the base that both have.
        if self.from[0] == self.to[0] {
            (from.unused, to.unused) = (self.to.clone(), self.from.clone());
        }
        let is_same = declared.explain(from, output, |before, output| {
            declared.explain(to, output, |after, output| {
                let ids = differing([after, before]);
                check_sizes(ids.iter().copied(), before, output)?;
                check_sizes(ids.iter().copied(), after, output)?;
                Ok(print(ids, [before, after], &declared, output))
            })
        })?;
        if is_same { Ok(()) } else { Err(Status::Failed) }
    }
}

/// The first side's ids that the other lacks or has otherwise, each followed by such children.
fn differing<'a>([side, other]: [&'a Explained<'_>; 2]) -> Vec<&'a str> {
    let (mut ids, mut waiting) = (Vec::new(), Vec::from_iter(side.ids()));
    waiting.reverse();
    while let Some(id) = waiting.pop() {
        // A prototype's bytes hold those of its children.
        if side.encoded(id) == other.encoded(id) {
            continue;
        }
        let children = side.children(id).filter(|_| other.contains(id)).map(|(_, child)| child);
        waiting.extend(Vec::from_iter(children).into_iter().rev());
        ids.push(id);
    }
    ids
}

/// Tells whether the sides are the same. `ids` are the later side's that differ.
fn print(
    ids: Vec<&str>,
    [before, after]: [&Explained<'_>; 2],
    declared: &Declared,
    output: &mut Output,
) -> bool {
    let changes_of = |id: &str| {
        let [before, after] = [[before, after], [after, before]].map(|[side, other]| {
            let rows = side.rows(id, false).unwrap_or_default().into_iter();
            let values = rows.map(|row| (row.path.join("."), declared.readable(&row, side)));
            // A child has lines of its own, so only the order of those that stay is left.
            let kept = side.children(id).filter(|(_, child)| other.contains(child));
            let order = Vec::from_iter(kept.map(|(name, _)| name)).join(", ");
            values.chain([("children".into(), order.into())]).collect()
        });
        let mut changes = Vec::new();
        compare_parts(before, after, &mut changes);
        changes
    };
    let mut removed = differing([before, after]);
    removed.retain(|id| after.encoded(id).is_none());
    let (added, mut changed): (Vec<_>, Vec<_>) =
        ids.into_iter().partition(|id| before.encoded(id).is_none());
    let has_children = |id: &str| before.children(id).chain(after.children(id)).next().is_some();
    changed.retain(|id| !has_children(id) || !changes_of(id).is_empty());
    let is_same = added.is_empty() && removed.is_empty() && changed.is_empty();
    if output.is_json() {
        // One change at a time, since a patch to a common parent changes every prototype.
        let changes =
            changed.iter().flat_map(|id| changes_of(id).into_iter().map(|it| it.to_json(id)));
        output.json(&Summary { ok: is_same, added, removed, changes: Streamed::new(changes) });
        return is_same;
    }
    for (ids, style, verb) in [(&added, GREEN, "added"), (&removed, RED, "removed")] {
        for id in ids {
            output.line(format!("{} {}", paint(style, verb), printable(id)));
        }
    }
    for id in &changed {
        output.line(format!("{} {}", paint(YELLOW, "changed"), printable(id)));
        changes_of(id).iter().for_each(|change| output.line(printable(&change.to_text())));
    }
    let (added, removed) = (added.len(), removed.len());
    output.line(format!(
        "{} changed, {added} added, {removed} removed",
        counted(changed.len(), "prototype")
    ));
    is_same
}

/// Compares two lists of paths and values, in the order of the second.
fn compare_parts(
    mut before: Vec<(String, Value)>,
    mut after: Vec<(String, Value)>,
    changes: &mut Vec<Change>,
) {
    let [had, kept] =
        [&before, &after].map(|side| BTreeSet::from_iter(side.iter().map(|it| it.0.clone())));
    // An optional struct is one row while it is empty, and else a row for each field.
    for (side, other) in [(&mut before, &kept), (&mut after, &had)] {
        side.retain(|(path, _)| {
            let inside = format!("{path}.");
            !other.range(inside.clone()..).next().is_some_and(|it| it.starts_with(&inside))
        });
    }
    let (old, gone): (Vec<_>, Vec<_>) =
        before.into_iter().partition(|(path, _)| kept.contains(path));
    let mut old = BTreeMap::from_iter(old);
    for (path, after) in after {
        match old.remove(&path) {
            Some(before) if before == after => {}
            before => {
                match before.as_ref().and_then(|it| parts(&path, it)).zip(parts(&path, &after)) {
                    Some((before, after)) => compare_parts(before, after, changes),
                    None => changes.push(Change { path, before, after: Some(after) }),
                }
            }
        }
    }
    changes.extend(gone.into_iter().map(|(path, before)| Change {
        path,
        before: Some(before),
        after: None,
    }));
}

/// The parts of a value that a data file can set one by one. A union is only set whole.
fn parts(path: &str, value: &Value) -> Option<Vec<(String, Value)>> {
    Some(match value {
        Value::Option(Some(inner)) => return parts(path, inner),
        Value::Array(items) | Value::List(items) => items
            .iter()
            .enumerate()
            .map(|(at, item)| (format!("{path}[{at}]"), item.clone()))
            .collect(),
        Value::Map(entries) => {
            entries.iter().map(|(key, item)| (format!("{path}[{key}]"), item.clone())).collect()
        }
        Value::Struct(record) => {
            record.fields().map(|(name, item)| (format!("{path}.{name}"), item.clone())).collect()
        }
        _ => return None,
    })
}

/// A number or a length, and whether it is in ticks.
fn magnitude(value: &Value) -> Option<(f64, bool)> {
    match value {
        Value::Option(Some(inner)) => magnitude(inner),
        Value::Int(whole) => Some((*whole as f64, false)),
        Value::FP(number) => Some((number.to_f64(), false)),
        Value::Scale(scale) => Some((scale.to_f64(), false)),
        _ => {
            let span = value.as_span()?;
            let ticks = span.as_ticks().map(|ticks| (ticks.to_f64(), true));
            ticks.or(span.as_duration().map(|time| (time.as_secs_f64(), false)))
        }
    }
}

impl Change {
    /// To a tenth. `None` from zero, or between seconds and ticks.
    fn percent(&self) -> Option<f64> {
        let (before, after) = (magnitude(self.before.as_ref()?)?, magnitude(self.after.as_ref()?)?);
        let is_comparable = before.0 != 0.0 && before.0 != after.0 && before.1 == after.1;
        is_comparable.then(|| ((after.0 - before.0) / before.0.abs() * 1000.0).round() / 10.0)
    }

    fn to_text(&self) -> String {
        let [before, after] = [&self.before, &self.after]
            .map(|side| side.as_ref().map_or("absent".into(), Value::to_string));
        let percent = self.percent().map(|percent| format!(" ({percent:+}%)")).unwrap_or_default();
        format!("  {}: {before} -> {after}{percent}", self.path)
    }

    fn to_json(&self, id: &str) -> serde_json::Value {
        let [before, after] = [&self.before, &self.after].map(|side| side.as_ref().map(Structured));
        json!({ "id": id, "path": self.path, "before": before, "after": after, "percent": self.percent() })
    }
}
