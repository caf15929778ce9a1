//! Joining what several keys of one table say about a value, and reporting what they repeat.

use alloc::format;
use alloc::vec::Vec;
use core::mem;

use timer_runtime::path::{Path, PathKey, PathStep};
use timer_schema::{Field, Type, TypeId};

use super::Reader;
use crate::components::{field_path, without_options};
use crate::patch::edit::{Edit, Item};
use crate::patch::{Patch, Setting};
use crate::report::quoted;
use crate::sort::sort_by;

/// Patches for one value, each with its offset.
type Parts<'p> = &'p [(Patch, u32)];

impl Reader<'_> {
    /// One patch of the open settings from `start` on. Only paths may lead into one field twice.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close_fields(
        &mut self,
        start: usize,
        has_paths: bool,
        fields: (TypeId, &[Field]),
        outer: &Path<'_>,
    ) -> Patch {
        if !self.writer.patches.open[start..].is_sorted_by(|left, right| left.field < right.field) {
            self.sort_fields(start, has_paths, fields, outer);
        }
        self.writer.patches.close(start)
    }

    fn sort_fields(
        &mut self,
        start: usize,
        has_paths: bool,
        (ty, fields): (TypeId, &[Field]),
        outer: &Path<'_>,
    ) {
        let mut settings = self.writer.patches.open.split_off(start);
        sort_by(&mut settings, |left, right| (left.field, left.at).cmp(&(right.field, right.at)));
        for group in settings.chunk_by(|left, right| left.field == right.field) {
            let Setting { field, mut patch, at, .. } = group[0];
            if group.len() > 1 {
                let parts: Vec<_> = group.iter().map(|it| (it.patch, it.at)).collect();
                let path = field_path(self.schema, (ty, fields), field, outer);
                patch = match has_paths {
                    true => self.join(&parts, fields[field as usize].ty, &path),
                    false => self.repeated(&parts, &path),
                };
            }
            self.set(field, patch, at);
        }
    }

    fn repeated(&mut self, parts: Parts<'_>, path: &Path<'_>) -> Patch {
        let name = match (path.parent().and_then(Path::last), path.last()) {
            (_, Some(PathStep::Name(name))) => name.into(),
            (Some(PathStep::Name(name)), Some(item)) => format!("{name}{item}"),
            _ => "[…]".into(),
        };
        for pair in parts.windows(2) {
            let (one, other) = (pair[0].1, pair[1].1);
            self.complain_of_repeat(path, &quoted(&name), one.min(other), one.max(other));
        }
        Patch::INVALID
    }

    fn join_fields(&mut self, patches: &[Patch], fields: (TypeId, &[Field]), path: &Path) -> Patch {
        let (start, pools) = (self.start(), &mut self.writer.patches);
        patches.iter().for_each(|patch| pools.open.extend(&pools.settings[patch.settings()]));
        self.close_fields(start, true, fields, path)
    }

    fn join(&mut self, parts: Parts<'_>, ty: TypeId, path: &Path<'_>) -> Patch {
        let (schema, ty) = (self.schema, without_options(self.schema, ty));
        // The variant and the fields that each part sets, if all set some.
        let fields =
            parts.iter().map(|&(patch, _)| match (patch, patch.edit(&self.outline.edits)) {
                (Patch::Fields(_), _) => Some((None, patch)),
                (_, Some(Edit::Ends(ends))) => Some((Some(0), *ends)),
                (_, Some(Edit::Variant(place, fields))) => Some((Some(*place), *fields)),
                _ => None,
            });
        let fields = fields.collect::<Option<(Vec<_>, Vec<_>)>>();
        let fields = fields.filter(|(places, _)| places.iter().all(|place| *place == places[0]));
        match (&schema[ty], fields.map(|(places, fields)| (places[0], fields))) {
            _ if parts.iter().any(|(patch, _)| patch.is_invalid()) => Patch::INVALID,
            (declared, _) if parts.len() == 1 || matches!(declared, Type::Opaque(_)) => parts[0].0,
            (Type::Struct(record), Some((place, fields))) => {
                let fields = self.join_fields(&fields, (ty, &record.fields), path);
                if place.is_some() { self.edit(Edit::Ends(fields)) } else { fields }
            }
            (Type::Enum(choice), Some((Some(place), fields))) => {
                let variant = &choice.variants[place as usize];
                let path = path.join(PathStep::Name(&variant.label.name));
                let fields = self.join_fields(&fields, (ty, &variant.fields), &path);
                self.edit(Edit::Variant(place, fields))
            }
            (declared, _) => self.join_items(parts, declared, path),
        }
    }

    fn join_items(&mut self, parts: Parts<'_>, ty: &Type, path: &Path<'_>) -> Patch {
        let (mut wholes, mut tables, mut items) = (Vec::new(), Vec::new(), Vec::new());
        for &(patch, at) in parts {
            if let Patch::Edit(number) = patch
                && let Edit::Items { whole, entries, items: more } =
                    &mut self.outline.edits[number as usize]
            {
                tables.extend(entries.map(|entries| (entries, at)));
                wholes.extend(whole.map(|whole| (whole, at)));
                items.append(more);
            } else {
                wholes.push((patch, at));
            }
        }
        match wholes[..] {
            _ if wholes.len() + tables.len() > 1 => {
                return self.repeated(&[wholes, tables].concat(), path);
            }
            // Resetting a collection resets its items.
            [(reset @ Patch::Edit(_), _)] => return reset,
            _ => {}
        }
        sort_by(&mut items, |left, right| left.selector.cmp(&right.selector));
        let mut joined = Vec::new();
        for group in items.chunk_by_mut(|left, right| left.selector == right.selector) {
            let parts: Vec<_> = group.iter().map(|item| (item.patch, item.at)).collect();
            let Item { selector, text, at, .. } = &mut group[0];
            let path = path.join(PathStep::Key(PathKey::shown(&text)));
            let patch = match ty {
                Type::Array(item, _) | Type::List(item) | Type::Map(_, item) => {
                    self.join(&parts, *item, &path)
                }
                _ if parts.len() > 1 => self.repeated(&parts, &path),
                _ => parts[0].0,
            };
            joined.push(Item { selector: selector.clone(), text: mem::take(text), patch, at: *at });
        }
        let [whole, entries] = [wholes, tables].map(|found| found.first().map(|(patch, _)| *patch));
        self.edit(Edit::Items { whole, entries, items: joined })
    }
}
