//! The values that two entries of one id both set.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::codec::Decoder;
use timer_runtime::path::{Path, PathKey, PathStep};
use timer_schema::{Field, Type, TypeId, Value};

use super::Patch;
use super::edit::{Edit, Selector, split_items};
use super::outline::{Entry, Outline};
use super::write::Writer;
use crate::components::{field_name, without_options};
use crate::path::path_text;
use crate::report::Position;

/// A value that two entries both set.
pub(crate) struct Overlap {
    pub path: String,
    /// Where the earlier and the later entry set it.
    pub places: [Position; 2],
    /// Whether the later one undoes the earlier, as opposed to repeating it or building on it.
    pub is_overridden: bool,
}

/// What an entry says about a value, and the offset where it does.
#[derive(Clone, Copy)]
enum Said<'a> {
    Patch(Patch, u32),
    /// One of the encoded entries of a dictionary.
    Bytes(&'a [u8], u32),
}

pub(crate) fn overlaps(
    outline: &Outline,
    writer: &Writer<'_>,
    id: &str,
    entries: [&Entry; 2],
) -> Vec<Overlap> {
    let places = entries.map(|entry| entry.place);
    let mut search = Search { edits: &outline.edits, writer, places, found: Vec::new() };
    let path = Path::ROOT.join(PathStep::Name(id));
    let [earlier, later] = entries;
    let ids = |run: super::Run| outline.parents[run.range()].iter().map(|parent| parent.id);
    let differing = [
        ("extends", earlier.parents.zip(later.parents).is_some_and(|(a, b)| ids(a).ne(ids(b)))),
        ("abstract", earlier.is_abstract.zip(later.is_abstract).is_some_and(|(a, b)| a != b)),
    ];
    for (key, _) in differing.into_iter().filter(|(_, differs)| *differs) {
        search.add(&path.join(PathStep::Name(key)), places.map(|place| place.at), true);
    }
    for first in [earlier.reset, earlier.patch] {
        for second in [later.reset, later.patch] {
            let both = [Said::Patch(first, places[0].at), Said::Patch(second, places[1].at)];
            search.compare(both, writer.schema.root(), &path);
        }
    }
    search.found
}

struct Search<'a> {
    edits: &'a [Edit],
    writer: &'a Writer<'a>,
    places: [Position; 2],
    found: Vec<Overlap>,
}

impl<'a> Search<'a> {
    fn add(&mut self, path: &Path<'_>, at: [u32; 2], is_overridden: bool) {
        let places = [0, 1].map(|side| Position { at: at[side], ..self.places[side] });
        self.found.push(Overlap { path: path_text(path), places, is_overridden });
    }

    fn edit(&self, said: Said<'_>) -> Option<&'a Edit> {
        let Said::Patch(Patch::Edit(number), _) = said else { return None };
        Some(&self.edits[number as usize])
    }

    fn compare(&mut self, both: [Said<'a>; 2], ty: TypeId, path: &Path<'_>) {
        let schema = self.writer.schema;
        let ty = without_options(schema, ty);
        let is_overridden = match (both, both.map(|said| self.edit(said)), &schema[ty]) {
            (
                [Said::Patch(a @ Patch::Fields(_), _), Said::Patch(b @ Patch::Fields(_), _)],
                _,
                Type::Struct(record),
            ) => {
                return self.fields([a, b], ty, &record.fields, path);
            }
            (
                _,
                [
                    Some(Edit::Variant { place, fields: a }),
                    Some(Edit::Variant { place: other, fields: b }),
                ],
                Type::Enum(choice),
            ) if place == other => {
                let variant = &choice.variants[*place as usize];
                let path = path.join(PathStep::Name(&variant.label.name));
                return self.fields([*a, *b], ty, &variant.fields, &path);
            }
            (_, [Some(Edit::Ends(a)), Some(Edit::Ends(b))], Type::Struct(record)) => {
                return self.fields([*a, *b], ty, &record.fields, path);
            }
            (
                _,
                [Some(Edit::Items { whole: None, .. }), Some(Edit::Items { whole: None, .. })],
                _,
            ) => {
                return self.items(both, ty, path);
            }
            (_, [_, Some(Edit::Relative { .. } | Edit::Items { whole: None, .. })], _) => false,
            (
                _,
                [Some(Edit::Reset), Some(Edit::Reset)] | [Some(Edit::Remove), Some(Edit::Remove)],
                _,
            ) => false,
            ([Said::Patch(Patch::Timer(a), _), Said::Patch(Patch::Timer(b), _)], ..) => a != b,
            _ => {
                let [a, b] = both.map(|said| match said {
                    Said::Patch(patch, _) => self.writer.patches.bytes(patch),
                    Said::Bytes(bytes, _) => bytes,
                });
                a.is_empty() || a != b
            }
        };
        self.add(path, both.map(|(Said::Patch(_, at) | Said::Bytes(_, at))| at), is_overridden);
    }

    fn fields(&mut self, [a, b]: [Patch; 2], ty: TypeId, fields: &[Field], outer: &Path<'_>) {
        let Writer { patches, schema, .. } = self.writer;
        for first in patches.settings(a) {
            let Some(second) = patches.setting(b, first.field) else { continue };
            let name = field_name(schema, ty, fields, first.field);
            let is_payload = name == "0" && matches!(schema[ty], Type::Enum(_));
            let path = if is_payload { *outer } else { outer.join(PathStep::Name(name)) };
            let both = [*first, second].map(|it| Said::Patch(it.patch, it.at));
            self.compare(both, fields[first.field as usize].ty, &path);
        }
    }

    fn items(&mut self, both: [Said<'a>; 2], ty: TypeId, outer: &Path<'_>) {
        let schema = self.writer.schema;
        let item = match schema[ty] {
            Type::Array(item, _) | Type::List(item) | Type::Map(_, item) => item,
            _ => ty,
        };
        let [first, second] = both.map(|said| self.items_of(said, ty));
        for (selector, (said, written)) in first {
            let Some((other, _)) = second.get(&selector) else { continue };
            let text = match (&selector, &schema[ty]) {
                (Selector::Key(bytes), Type::Map(key, _)) if written.is_empty() => {
                    let key = Value::read(schema, *key, &mut Decoder::new(bytes));
                    key.map(|key| key.to_string()).unwrap_or_default()
                }
                _ => written.into(),
            };
            self.compare([said, *other], item, &outer.join(PathStep::Key(PathKey::shown(&text))));
        }
    }

    /// The items that an edit sets, with their selectors as written. `[+]` and `[-]` set none.
    fn items_of(&self, said: Said<'a>, ty: TypeId) -> BTreeMap<Selector, (Said<'a>, &'a str)> {
        let (Some(Edit::Items { entries, items, .. }), Said::Patch(_, at)) =
            (self.edit(said), said)
        else {
            return BTreeMap::new();
        };
        let Writer { patches, schema, .. } = self.writer;
        let entries = entries.and_then(|it| split_items(schema, ty, patches.bytes(it)).ok());
        let entries =
            entries.into_iter().flatten().map(|(key, bytes)| (key, (Said::Bytes(bytes, at), "")));
        let items = items.iter().filter(|item| item.selector < Selector::Removed);
        let items = items
            .map(|item| (item.selector.clone(), (Said::Patch(item.patch, item.at), &*item.text)));
        entries.chain(items).collect()
    }
}
