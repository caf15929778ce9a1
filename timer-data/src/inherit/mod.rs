//! Inheritance: each ancestor's entries apply once, on the result so far, and then the prototype's own.

mod ancestry;
pub(crate) mod checks;
mod children;
mod container;
mod history;
mod resolve;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use self::ancestry::{Ancestry, first_parent};
use self::history::Histories;
use self::resolve::Resolver;
use crate::ids::child_name;
use crate::keys::CHILDREN;
use crate::limits::RECORD_BYTES;
use crate::patch::Patch;
use crate::patch::outline::{Entry, Outline};
use crate::patch::write::{Writer, Written};
use crate::report::{Report, shortened};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// At this depth of the walk.
    Open(usize),
    Done,
}

/// Gives each prototype that can be materialized its patch.
pub(crate) fn inherit(outline: &mut Outline, writer: &mut Writer<'_>, report: &mut Report) {
    let errors = report.errors();
    let mut order = parents_first(outline, true, report);
    if !outline.written_children.is_unused() {
        // With a cycle there would be no end of children.
        if report.errors() == errors {
            children::inherit_children(&order, outline, writer, report);
        }
        if report.errors() > errors {
            return;
        }
        order = parents_first(outline, false, report);
    }
    // A prototype starts from its first parent's patch. Any other abstract one is never worked out
    // alone, so its relative values need nothing to start from.
    let mut is_needed = vec![false; outline.ids.len()];
    for &id in order.iter().rev() {
        is_needed[id as usize] |= outline.get(id).is_some_and(|it| !it.is_abstract);
        if let (true, Some(first)) = (is_needed[id as usize], first_parent(outline, id)) {
            is_needed[first as usize] = true;
        }
    }
    let mut known = (Ancestry::default(), Histories::default());
    for id in order.into_iter().filter(|id| is_needed[*id as usize]) {
        let Some(place) = outline.get(id).map(|definition| definition.place) else { continue };
        if let Err(message) = work_out(id, &mut known, outline, writer, report) {
            return report.add(place.error(shortened(outline.ids.name(id)), message));
        }
    }
}

/// Every id after its parents and, if asked, its written children. A chain of any length needs no stack.
fn parents_first(outline: &Outline, with_children: bool, report: &mut Report) -> Vec<u32> {
    let mut order = Vec::with_capacity(outline.ids.len());
    let mut progress = vec![Progress::Waiting; outline.ids.len()];
    // Each open prototype, with how many of its parents have been visited.
    let mut walk: Vec<(u32, usize)> = Vec::new();
    for start in 0..outline.ids.len() as u32 {
        if progress[start as usize] == Progress::Waiting {
            progress[start as usize] = Progress::Open(0);
            walk.push((start, 0));
        }
        while let Some((id, visited)) = walk.pop() {
            let parents = outline.parents_of(id);
            let children = if with_children { outline.written_children.of(id) } else { &[] };
            let child = || Some(&children.get(visited - parents.len())?.0);
            let Some(&parent) = parents.get(visited).or_else(child) else {
                progress[id as usize] = Progress::Done;
                order.push(id);
                continue;
            };
            walk.push((id, visited + 1));
            match progress[parent.id as usize] {
                Progress::Waiting => {
                    progress[parent.id as usize] = Progress::Open(walk.len());
                    walk.push((parent.id, 0));
                }
                Progress::Open(depth) => {
                    let message = cycle(outline, &walk[depth..]);
                    report.add(parent.place.error(outline.extends_path(id), message));
                }
                Progress::Done => {}
            }
        }
    }
    order
}

fn work_out(
    id: u32,
    (ancestry, histories): &mut (Ancestry, Histories),
    outline: &mut Outline,
    writer: &mut Writer<'_>,
    report: &mut Report,
) -> Written {
    // A missing parent has been reported. One in a cycle has no fields yet.
    let first = first_parent(outline, id).and_then(|parent| outline.get(parent));
    let mut patch = first.map_or(Patch::NO_PARTS, |first| first.patch);
    for source in ancestry.mixins(outline, id)?.into_iter().chain([id]) {
        let Some(&definition) = outline.get(source) else { continue };
        let mut next = Some(definition.entries[0]);
        while let Some(mut owner) = next {
            let entry = outline.entries[owner as usize];
            next = entry.next;
            if !entry.has_edits {
                patch = writer.patches.merge(patch, entry.patch);
                continue;
            }
            if source != id {
                // A copy keeps what the edits started from this time, to explain their results.
                owner = outline.entries.len() as u32;
                outline.entries.push(entry);
                writer.patches.overhead += RECORD_BYTES;
            }
            let (name, may_grow) = (outline.ids.name(id), entry.layer == definition.layer);
            let Entry { layer, place, .. } = entry;
            let mut resolver =
                Resolver { writer, report, histories, owner, layer, place, is_reset: true };
            let inherited = resolver.apply(name, [patch, entry.reset], may_grow);
            resolver.is_reset = false;
            patch = resolver.apply(name, [inherited, entry.patch], may_grow);
            outline.entries[owner as usize] = Entry { inherited, ..entry };
        }
        writer.check_size(&[])?;
    }
    outline.definitions[id as usize].iter_mut().for_each(|definition| definition.patch = patch);
    Ok(())
}

fn cycle(outline: &Outline, chain: &[(u32, usize)]) -> String {
    const ENDS: usize = 10;
    let name = |(id, _): &(u32, usize)| shortened(outline.ids.name(*id));
    let mut names: Vec<String> = chain.iter().take(ENDS).map(name).collect();
    if chain.len() > 2 * ENDS {
        names.push((chain.len() - 2 * ENDS).to_string() + " more");
    }
    let tail = &chain[chain.len().saturating_sub(ENDS).max(ENDS).min(chain.len())..];
    names.extend(tail.iter().chain(&chain[..1]).map(name));
    let has_child = chain.iter().any(|(id, _)| child_name(outline.ids.name(*id)).is_some());
    let key = if has_child { CHILDREN } else { "extends" };
    format!("`{key}` goes round in a cycle: {}", names.join(" -> "))
}
