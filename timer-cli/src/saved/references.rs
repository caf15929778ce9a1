//! The prototypes that a save refers to.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use timer_dsl::Value;
use timer_dsl::path::{Path as ValuePath, PathStep};
use timer_dsl::schema::{Scalar, Type, View};

use super::Saved;

/// With these, the list stays small whatever the save holds.
const MOST_IDS: usize = 1000;
const LONGEST_PATH: usize = 2000;

/// The ids in a save's `prototype_ref`s that `is_wanted` accepts, as pairs of a path and an id.
///
/// Each id comes once, with the first place that has it. A save that does not open has none.
pub(crate) fn prototype_refs(
    save: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(String, String)> {
    let Ok(save) = Saved::open(save) else { return Vec::new() };
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for_each_ref(&ValuePath::ROOT, save.state.view(), &mut |path, id| {
        if !id.is_empty() && found.len() < MOST_IDS && is_wanted(id) && seen.insert(id.to_owned()) {
            let mut text = Bounded(String::new());
            let end = if write!(text, "{path}").is_ok() { "" } else { "…" };
            found.push((text.0 + end, id.to_owned()));
        }
    });
    found
}

fn for_each_ref(
    path: &ValuePath<'_>,
    value: View<'_>,
    visit: &mut impl FnMut(&ValuePath<'_>, &str),
) {
    if let Type::Scalar(Scalar::PrototypeRef) = value.ty()
        && let Value::PrototypeRef(prototype) = Value::from(value)
    {
        return visit(path, prototype.id());
    }
    if let Some(item) = value.some() {
        return for_each_ref(path, item, visit);
    }
    let variant = value.variant();
    let outer = variant.map_or(*path, |variant| path.join(PathStep::Name(&variant.label.name)));
    // What a union holds has no name of its own.
    let is_union = variant.is_some_and(|variant| variant.payload().is_some());
    for part in value.parts() {
        let path = if is_union { outer } else { outer.join(part.step()) };
        for inner in part.key.into_iter().chain([part.value]) {
            for_each_ref(&path, inner, visit);
        }
    }
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        let has_room = self.0.len() + text.len() <= LONGEST_PATH;
        has_room.then(|| self.0.push_str(text)).ok_or(std::fmt::Error)
    }
}
