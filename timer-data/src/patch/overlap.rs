//! The values that two entries of one id both set.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::codec::Decoder;
use timer_runtime::path::{Path, PathKey, PathStep};
use timer_schema::{Field, Type, TypeId, Value};

use super::edit::{Edit, Selector, split_items};
use super::outline::{Entry, Outline};
use super::write::Writer;
use super::{Patch, Setting};
use crate::components::{field_path, without_options};
use crate::path::path_text;
use crate::report::Position;
use crate::sort::sort_by;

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
    let [earlier, later] = entries;
    let before = (earlier.layer < later.layer).then_some(earlier.inherited);
    let mut search = Search { edits: &outline.edits, writer, places, before, found: Vec::new() };
    let path = Path::ROOT.join(PathStep::Name(id));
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
    /// What the earlier entry found in the value at hand, if the later one is in another layer.
    before: Option<Patch>,
    found: Vec<Overlap>,
}

impl<'a> Search<'a> {
    fn add(&mut self, path: &Path<'_>, at: [u32; 2], is_overridden: bool) {
        let places = [0, 1].map(|side| Position { at: at[side], ..self.places[side] });
        self.found.push(Overlap { path: path_text(path), places, is_overridden });
    }

    fn edit(&self, said: Said<'_>) -> Option<&'a Edit> {
        if let Said::Patch(patch, _) = said { patch.edit(self.edits) } else { None }
    }

    fn compare(&mut self, both: [Said<'a>; 2], ty: TypeId, path: &Path<'_>) {
        let schema = self.writer.schema;
        let ty = without_options(schema, ty);
        use Edit::{Ends, Items, Relative, Remove, Reset, Variant};
        let patches =
            both.map(|said| if let Said::Patch(it, _) = said { it } else { Patch::INVALID });
        let is_overridden = match (patches, both.map(|said| self.edit(said)), &schema[ty]) {
            ([a @ Patch::Fields(_), b @ Patch::Fields(_)], _, Type::Struct(record))
            | (_, [Some(&Ends(a)), Some(&Ends(b))], Type::Struct(record)) => {
                return self.fields([a, b], ty, &record.fields, path);
            }
            (_, [Some(&Variant(place, a)), Some(&Variant(other, b))], Type::Enum(choice))
                if place == other =>
            {
                let variant = &choice.variants[place as usize];
                let path = path.join(PathStep::Name(&variant.label.name));
                return self.fields([a, b], ty, &variant.fields, &path);
            }
            (_, [Some(Items { whole: None, .. }), Some(Items { whole: None, .. })], _) => {
                return self.items(both, ty, path);
            }
            (_, [_, Some(Relative { .. } | Items { whole: None, .. })], _)
            | (_, [Some(Reset), Some(Reset)] | [Some(Remove), Some(Remove)], _) => false,
            ([Patch::Timer(a), Patch::Timer(b)], ..) => a != b,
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
        let (Writer { patches, schema, .. }, outer_before) = (self.writer, self.before);
        for first in patches.settings(a) {
            let Some(second) = patches.setting(b, first.field) else { continue };
            let path = field_path(schema, (ty, fields), first.field, outer);
            let both = [*first, second].map(|it| Said::Patch(it.patch, it.at));
            let field = &fields[first.field as usize];
            self.before = outer_before.map(|before| {
                patches.setting(before, first.field).map_or(Patch::NO_FIELDS, |it| it.patch)
            });
            self.compare(both, field.ty, &path);
            self.moved_items([*first, second], field, &path);
        }
        self.before = outer_before;
    }

    /// Finds each later index that names an item which the earlier entry may have moved, or has added.
    fn moved_items(&mut self, both: [Setting; 2], field: &Field, outer: &Path<'_>) {
        let Writer { patches, schema, .. } = self.writer;
        let [
            Some(Edit::Items { whole: None, items: earlier, .. }),
            Some(Edit::Items { whole: None, items: later, .. }),
        ] = both.map(|it| it.patch.edit(self.edits))
        else {
            return;
        };
        let Some(before) = self.before else { return };
        let Some(change) = earlier.iter().find(|it| it.selector >= Selector::Removed) else {
            return;
        };
        let value = Value::read(schema, field.ty, &mut Decoder::new(patches.bytes(before))).ok();
        let mut list = value.as_ref().or(schema.default_of(field));
        while let Some(Value::Option(inner)) = list {
            list = inner.as_deref();
        }
        let length = list.and_then(Value::as_items).map_or(0, <[_]>::len);
        let first = if change.selector == Selector::Removed { 0 } else { length };
        for item in later {
            if matches!(item.selector, Selector::Index(index) if index as usize >= first) {
                let path = outer.join(PathStep::Key(PathKey::shown(&item.text)));
                self.add(&path, [change.at, item.at], true);
            }
        }
    }

    fn items(&mut self, both: [Said<'a>; 2], ty: TypeId, outer: &Path<'_>) {
        let schema = self.writer.schema;
        let item = match schema[ty] {
            Type::Array(item, _) | Type::List(item) | Type::Map(_, item) => item,
            _ => ty,
        };
        let [first, second] = both.map(|said| self.items_of(said, ty));
        for (selector, said, written) in first {
            let Ok(at) = second.binary_search_by(|(it, ..)| it.cmp(&selector)) else { continue };
            let text = match (&selector, &schema[ty]) {
                (Selector::Key(bytes), Type::Map(key, _)) if written.is_empty() => {
                    let key = Value::read(schema, *key, &mut Decoder::new(bytes));
                    key.map(|key| key.to_string()).unwrap_or_default()
                }
                _ => written.into(),
            };
            self.compare(
                [said, second[at].1],
                item,
                &outer.join(PathStep::Key(PathKey::shown(&text))),
            );
        }
    }

    /// The items that an edit sets, with their selectors as written. `[+]` and `[-]` set none.
    fn items_of(&self, said: Said<'a>, ty: TypeId) -> Vec<(Selector, Said<'a>, &'a str)> {
        let (Writer { patches, schema, .. }, mut found) = (self.writer, Vec::new());
        if let (Some(Edit::Items { entries, items, .. }), Said::Patch(_, at)) =
            (self.edit(said), said)
        {
            let entries = entries.and_then(|it| split_items(schema, ty, patches.bytes(it)).ok());
            found.extend(
                entries.into_iter().flatten().map(|(key, it)| (key, Said::Bytes(it, at), "")),
            );
            for item in items.iter().filter(|item| item.selector < Selector::Removed) {
                found.push((item.selector.clone(), Said::Patch(item.patch, item.at), &*item.text));
            }
        }
        sort_by(&mut found, |left, right| left.0.cmp(&right.0));
        found
    }
}
