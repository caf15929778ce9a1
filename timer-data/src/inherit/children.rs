//! Inheriting children. A child extends those of its name that its owner's ancestors have.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::vec::Vec;

use super::ancestry::{Ancestry, first_parent};
use crate::ids::{CHILD, Ids, child_name};
use crate::limits::{MAX_CHILDREN, MAX_NESTING, RECORD_BYTES, TOO_DEEP, TOO_MANY_CHILDREN};
use crate::patch::Run;
use crate::patch::outline::{Entry, Mention, Outline};
use crate::patch::write::{Writer, Written};
use crate::report::{Report, shortened};
use crate::sort::sort_by;

/// Defines every child of every prototype. `order` has each id after its parents.
pub(super) fn inherit_children(
    order: &[u32],
    outline: &mut Outline,
    writer: &mut Writer<'_>,
    report: &mut Report,
) {
    let is_top = |id: &u32| child_name(outline.ids.name(*id)).is_none();
    // A child's parents are at the top, or children of what came before its owner.
    let mut waiting: VecDeque<_> = order.iter().copied().filter(is_top).collect();
    let (mut ancestry, mut count) = (Ancestry::default(), 0);
    while let Some(id) = waiting.pop_front() {
        let Some(place) = outline.get(id).map(|definition| definition.place) else { continue };
        let children = define_children(id, &mut ancestry, outline, writer).and_then(|children| {
            count += children.len();
            if count > MAX_CHILDREN { Err(TOO_MANY_CHILDREN.into()) } else { Ok(children) }
        });
        match children {
            Ok(children) if children.is_empty() => {}
            Ok(children) => {
                waiting.extend(&children);
                *outline.children.of_mut(id) = children;
            }
            Err(message) => {
                return report.add(place.error(shortened(outline.ids.name(id)), message));
            }
        }
    }
}

fn define_children(
    id: u32,
    ancestry: &mut Ancestry,
    outline: &mut Outline,
    writer: &mut Writer<'_>,
) -> Written<Vec<u32>> {
    let first = first_parent(outline, id).map_or(&[][..], |it| outline.children.of(it));
    let inherited =
        first.iter().filter_map(|&id| Some((Mention { id, place: outline.get(id)?.place }, true)));
    let sources = ancestry.mixins(outline, id)?.into_iter().chain([id]);
    let written = sources.flat_map(|it| outline.written_children.of(it));
    // For each child: its turn, the number of its name, and the children that it is made of.
    let (mut names, mut named) = (Ids::default(), Vec::<(usize, u32, Vec<Mention>)>::new());
    for (turn, (child, is_there)) in inherited.chain(written.copied()).enumerate() {
        let name = names.intern(child_name(outline.ids.name(child.id)).unwrap_or_default());
        named.resize(names.len(), (turn, name, Vec::new()));
        match &mut named[name as usize] {
            (_, _, parents) if !is_there => parents.clear(),
            (first, _, parents) if parents.is_empty() => {
                (*first, *parents) = (turn, [child].into())
            }
            (_, _, parents) => parents.push(child),
        }
    }
    named.retain(|(_, _, parents)| !parents.is_empty());
    sort_by(&mut named, |left, right| left.0.cmp(&right.0));

    let is_abstract = outline.get(id).is_some_and(|owner| owner.is_abstract);
    let define = |(_, name, mut parents): (usize, u32, Vec<Mention>)| {
        let name = format!("{}{CHILD}{}", outline.ids.name(id), names.name(name));
        writer.patches.overhead += RECORD_BYTES + name.len();
        writer.check_size(&[])?;
        if name.matches(CHILD).count() > MAX_NESTING {
            return Err(TOO_DEEP.into());
        }
        let child = outline.intern(&name);
        if outline.get(child).is_none() {
            outline.add(Entry { id: child, place: parents[0].place, ..Entry::default() });
            outline.define(outline.entries.len() as u32 - 1, &mut Report::default());
        }
        parents.retain(|parent| parent.id != child);
        let has_extends = |it| outline.entries_of(it).any(|entry| entry.parents.is_some());
        let replaces = !parents.is_empty() && outline.get(child).is_some_and(has_extends);
        parents.splice(..0, outline.parents_of(child).iter().copied());
        let run = Run::new(outline.parents.len(), outline.parents.len() + parents.len());
        outline.parents.extend(parents);
        if let Some(definition) = &mut outline.definitions[child as usize] {
            (definition.parents, definition.is_abstract) = (run, is_abstract);
            definition.replaces_extends = replaces;
        }
        Ok(child)
    };
    named.into_iter().map(define).collect()
}
