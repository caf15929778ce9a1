//! Checks that each parent and each reference names a prototype.

use alloc::format;
use alloc::string::String;

use crate::names::nearest;
use crate::patch::outline::{Mention, Outline};
use crate::report::{Report, quoted};

/// Reports the mentions of no prototype, but for ids that a file with bad syntax may define.
pub(crate) fn check_mentions(outline: &Outline, unread: &[&str], report: &mut Report) {
    let missing = |mention: &Mention, path: String, report: &mut Report| {
        let name = outline.ids.name(mention.id);
        let mut message = format!("there is no prototype {}", quoted(name));
        let known = outline.defined().map(|(id, _)| outline.ids.name(id));
        if let Some(near) =
            report.wants_hint(outline.ids.len()).then(|| nearest(name, known)).flatten()
        {
            message += &format!(": did you mean {}?", quoted(near));
        }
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
    for (id, _) in outline.defined() {
        for parent in outline.parents_of(id).iter().filter(|parent| is_missing(parent)) {
            missing(parent, outline.extends_path(id), report);
        }
    }
    for (mention, path) in &outline.references {
        if is_missing(mention) {
            missing(mention, path.clone(), report);
        } else if outline
            .get(mention.id)
            .is_some_and(|target| target.is_abstract && !target.is_withdrawn)
        {
            let name = quoted(outline.ids.name(mention.id));
            report.add(
                mention.place.error(path, format!("{name} is abstract: it can only be extended")),
            );
        }
    }
}
