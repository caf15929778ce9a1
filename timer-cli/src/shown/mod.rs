//! A prototype's values with their origins, as `qtn show` and an editor's hover give them.

mod timing;

use std::path::PathBuf;

use serde_json::json;
use timer_data::{Explained, Origin, Row, Step};
use timer_dsl::{Frame, Value};
use timer_source::printable;

use self::timing::{Timing, timings};
use crate::data::{Declared, Structured, origin_json};

/// A longer value pushes only its own line's origin to the right.
const WIDEST_COLUMN: usize = 56;

/// One value, ready to print.
pub(crate) struct Line<'a> {
    pub path: String,
    pub value: Value,
    is_unchecked: bool,
    timings: Vec<Timing>,
    /// What made it, the last step last.
    steps: Vec<Step<'a>>,
}

/// The path, value and origin of each line, of its steps, and of the timers inside it.
pub(crate) fn rows_of(id: &str, lines: &[Line<'_>]) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for line in lines {
        let (own, inner): (Vec<_>, Vec<_>) =
            line.timings.iter().partition(|timing| timing.path.is_empty());
        let timing = own.first().map(|timing| format!(" ({timing})")).unwrap_or_default();
        rows.push([
            line.path.clone(),
            format!("{}{timing}", line.value),
            origin_text(id, line.origin()),
        ]);
        rows.extend(line.steps.iter().filter(|_| line.has_edits()).map(|step| {
            let value = step.value.as_ref().map(|value| format!("= {value}")).unwrap_or_default();
            let edit = step.edit.as_deref().unwrap_or(if step.origin.is_some() {
                "set"
            } else {
                "default"
            });
            [format!("  {edit}"), value, origin_text(id, step.origin.as_ref())]
        }));
        rows.extend(inner.iter().map(|timing| {
            [format!("  {}", timing.path), format!("{} ({timing})", timing.span), String::new()]
        }));
    }
    rows
}

/// Aligns rows. Each becomes its first two columns, and its origin.
pub(crate) fn columns(rows: Vec<[String; 3]>) -> impl Iterator<Item = [String; 2]> {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable(&cell))).collect();
    let [paths, values] = [0, 1].map(|column| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0)
    });
    rows.into_iter().map(move |[path, value, origin]| match &*origin {
        "" => [format!("{path:paths$}  {value}"), origin],
        _ => [format!("{path:paths$}  {value:values$}  "), origin],
    })
}

pub(crate) fn origin_text(shown: &str, origin: Option<&Origin<'_>>) -> String {
    match origin {
        None => "default".into(),
        Some(Origin { id, address, .. }) if *id == shown => address.clone(),
        Some(Origin { id, through: None, address, .. }) => format!("from {id}, {address}"),
        Some(Origin { id, through: Some(parent), address, .. }) => {
            format!("from {id} through {parent}, {address}")
        }
    }
}

impl<'a> Line<'a> {
    pub(crate) fn new(
        id: &str,
        row: &Row<'_>,
        loaded: &'a Explained<'_>,
        declared: &Declared,
        rate: &Frame,
    ) -> Self {
        let mut steps = loaded.steps(id, row);
        for step in &mut steps {
            step.value = step.value.take().map(|value| declared.with_names(value, loaded));
        }
        Line {
            path: row.path.join("."),
            value: declared.readable(row, loaded),
            is_unchecked: declared.is_unchecked(row),
            timings: timings(&declared.state, &row.path, &row.value, rate),
            steps,
        }
    }

    pub(crate) fn origin(&self) -> Option<&Origin<'_>> {
        self.steps.last()?.origin.as_ref()
    }

    fn has_edits(&self) -> bool {
        self.steps.iter().any(|step| step.edit.is_some())
    }

    pub(crate) fn to_json(&self, layers: &[PathBuf]) -> serde_json::Value {
        let origin = |origin: Option<&Origin<'_>>| origin.map(|origin| origin_json(origin, layers));
        let timers: Vec<_> = self.timings.iter().map(|timing| timing.to_json(&self.path)).collect();
        let mut json = json!({
            "path": self.path,
            "value": Structured(&self.value),
            "origin": origin(self.origin()),
            "timers": timers,
            "unchecked": self.is_unchecked,
        });
        if self.has_edits() {
            let step = |step: &Step<'_>| {
                let value = step.value.as_ref().map(Structured);
                json!({ "edit": step.edit, "value": value, "origin": origin(step.origin.as_ref()) })
            };
            json["steps"] = self.steps.iter().map(step).collect();
        }
        json
    }
}
