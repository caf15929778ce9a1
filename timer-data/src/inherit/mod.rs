//! Inheritance: each prototype's patches are merged over its parents' and its earlier layers'.

mod items;
pub(crate) mod mentions;
mod resolve;
pub(crate) mod similar;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use self::resolve::Resolver;
use crate::patch::Patch;
use crate::patch::outline::Outline;
use crate::patch::write::Writer;
use crate::report::{Position, Report, shortened};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// At this depth of the walk.
    Open(usize),
    Done,
}

/// Merges each prototype over its parents, parents first. A chain of any length needs no stack.
pub(crate) fn inherit(outline: &mut Outline, writer: &mut Writer<'_>, report: &mut Report) {
    let mut progress = vec![Progress::Waiting; outline.ids.len()];
    // Each open prototype, with how many of its parents have been visited.
    let mut walk: Vec<(u32, usize)> = Vec::new();
    for start in 0..outline.ids.len() as u32 {
        if progress[start as usize] == Progress::Waiting {
            progress[start as usize] = Progress::Open(0);
            walk.push((start, 0));
        }
        while let Some((id, visited)) = walk.pop() {
            let Some(&parent) = outline.parents_of(id).get(visited) else {
                progress[id as usize] = Progress::Done;
                if let Err((place, message)) = merge_entries(outline, id, writer, report) {
                    return report.add(place.error(outline.extends_path(id), message));
                }
                continue;
            };
            walk.push((id, visited + 1));
            match progress[parent.id as usize] {
                Progress::Waiting => {
                    progress[parent.id as usize] = Progress::Open(walk.len());
                    walk.push((parent.id, 0));
                }
                Progress::Open(depth) => {
                    report.add(
                        parent
                            .place
                            .error(outline.extends_path(id), cycle(outline, &walk[depth..])),
                    );
                }
                Progress::Done => {}
            }
        }
    }
}

fn merge_entries(
    outline: &mut Outline,
    id: u32,
    writer: &mut Writer<'_>,
    report: &mut Report,
) -> Result<(), (Position, String)> {
    let mut inherited = Patch::NO_FIELDS;
    for parent in outline.parents_of(id) {
        // A missing parent has been reported. One in a cycle has no fields yet.
        if let Some(definition) = outline.get(parent.id) {
            inherited = writer.patches.merge(inherited, definition.patch);
            writer.check_size(&[]).map_err(|message| (parent.place, message))?;
        }
    }
    let Some(Some(definition)) = outline.definitions.get_mut(id as usize) else { return Ok(()) };
    let mut next = Some(definition.entries[0]);
    while let Some(owner) = next {
        let entry = &mut outline.entries[owner as usize];
        (entry.inherited, next) = (inherited, entry.next.map(u32::from));
        inherited = if entry.has_edits {
            let (name, edits, place) = (outline.ids.name(id), &outline.edits[..], entry.place);
            let is_abstract = definition.is_abstract;
            let mut resolver =
                Resolver { writer, report, edits, owner, place, is_abstract, is_reset: true };
            entry.inherited = resolver.apply(name, inherited, entry.reset);
            resolver.is_reset = false;
            let patch = resolver.apply(name, entry.inherited, entry.patch);
            writer.check_size(&[]).map_err(|message| (place, message))?;
            patch
        } else {
            writer.patches.merge(inherited, entry.patch)
        };
    }
    definition.patch = inherited;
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
    format!("`extends` goes round in a cycle: {}", names.join(" -> "))
}
