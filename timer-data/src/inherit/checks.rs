//! Checks between entries: each mention names a prototype, and a layer sets each value once.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use crate::ids::{Ids, child_name};
use crate::names::nearest;
use crate::patch::outline::{Entry, Mention, Outline, Reference};
use crate::patch::overlap::overlaps;
use crate::patch::write::Writer;
use crate::report::{Report, quoted, shortened};

/// Reports the mentions of no prototype, but for ids that a file with bad syntax may define.
pub(crate) fn check_mentions(outline: &Outline, unread: &[&str], report: &mut Report) {
    let missing = |mention: &Mention, path: String, report: &mut Report| {
        let name = outline.ids.name(mention.id);
        let hint = hint(outline, name, u32::MAX, report).unwrap_or_default();
        let message = format!("there is no prototype {}{hint}", quoted(name));
        report.add(mention.place.error(path, message));
    };
    // Searching a large file for each of very many ids would take minutes.
    let mut budget = 1usize << 30;
    let mut is_missing = |mention: &Mention| {
        outline.get(mention.id).is_none()
            && !unread.iter().any(|text| {
                budget = budget.saturating_sub(text.len());
                budget == 0 || text.contains(outline.ids.name(mention.id))
            })
    };
    // A row is blank too if all its values are under a header that was refused.
    let (has_errors, mut is_blank) = (report.errors() > 0, vec![false; outline.ids.len()]);
    for row in outline.blank_rows.iter().filter(|row| is_missing(row)) {
        let message = "this row has an id and nothing else: if it is a heading, put `#` before it, and else give it a value";
        if !has_errors {
            report.add(row.place.error(shortened(outline.ids.name(row.id)), message));
        }
        is_blank[row.id as usize] = true;
    }
    let mut is_missing = |mention: &Mention| !is_blank[mention.id as usize] && is_missing(mention);
    for (id, _) in outline.defined() {
        for parent in outline.parents_of(id).iter().filter(|parent| is_missing(parent)) {
            missing(parent, outline.extends_path(id), report);
        }
    }
    for Reference { to, path, .. } in &outline.references {
        if is_missing(to) {
            missing(to, path.clone(), report);
        } else if outline.get(to.id).is_some_and(|it| it.is_abstract && !it.is_withdrawn) {
            let name = quoted(outline.ids.name(to.id));
            report
                .add(to.place.error(path, format!("{name} is abstract: it can only be extended")));
        }
    }
}

/// Offers the nearest id of the layers below `layer`.
fn hint(outline: &Outline, name: &str, layer: u32, report: &Report) -> Option<String> {
    let known = outline.defined().filter(|(_, definition)| definition.layer < layer);
    let known = known.map(|(id, _)| outline.ids.name(id));
    offer(name, known, outline.ids.len(), report)
}

/// Offers the nearest of at most `count` known names, if the report still wants hints.
fn offer<'k>(
    name: &str,
    known: impl Iterator<Item = &'k str>,
    count: usize,
    report: &Report,
) -> Option<String> {
    let near = report.wants_hint(count).then(|| nearest(name, known)).flatten();
    near.map(|near| format!(": did you mean {}?", quoted(near)))
}

/// Reports the ids that a layer above `base` brings without saying that they are new.
pub(crate) fn check_new_ids(outline: &Outline, base: u32, report: &mut Report) {
    for (id, definition) in outline.defined().filter(|(_, definition)| definition.layer > base) {
        let mut first =
            outline.entries_of(definition).take_while(|it| it.layer == definition.layer);
        let is_new = |it: &Entry| it.is_new || !it.parents.unwrap_or_default().range().is_empty();
        if child_name(outline.ids.name(id)).is_none() && !first.any(is_new) {
            let name = outline.ids.name(id);
            let hint = hint(outline, name, definition.layer, report);
            let message = format!(
                "no earlier layer has a prototype {}{} To add one, give it `new = true` or `extends`. To skip this entry when there is none, give it `if_present = true`",
                quoted(name),
                hint.as_deref().unwrap_or(".")
            );
            report.add(definition.place.error(shortened(name), message));
        }
    }
}

/// Reports the removals of a child whose name no prototype has.
pub(crate) fn check_removals(outline: &Outline, report: &mut Report) {
    let name_of = |entry: &Entry| child_name(outline.ids.name(entry.id)).unwrap_or_default();
    let (mut known, mut removals) = (Ids::default(), Vec::new());
    for entry in &outline.entries {
        match entry.child_of {
            Some((_, true)) => drop(known.intern(name_of(entry))),
            Some((_, false)) => removals.push(entry),
            None => {}
        }
    }
    for entry in removals.into_iter().filter(|it| known.find(name_of(it)).is_none()) {
        let (name, names) = (name_of(entry), (0..known.len() as u32).map(|at| known.name(at)));
        let hint = offer(name, names, known.len(), report).unwrap_or_default();
        let message = format!("there is no child {} to remove{hint}", quoted(name));
        report.add(entry.place.error(shortened(outline.ids.name(entry.id)), message));
    }
}

/// Reports the values that two files of one layer both set.
pub(crate) fn check_repeats(outline: &Outline, writer: &Writer<'_>, report: &mut Report) {
    for (id, definition) in outline.defined().filter(|(_, it)| it.entries[0] != it.entries[1]) {
        let mut entries = outline.entries_of(definition);
        while let Some(first) = entries.next().filter(|_| !report.is_full()) {
            for again in entries.clone().take_while(|again| again.layer == first.layer) {
                for overlap in overlaps(outline, writer, outline.ids.name(id), [first, again]) {
                    let [first, again] = overlap.places;
                    report.add(again.repeat(first, overlap.path, "this value"));
                }
            }
        }
    }
}
