//! Each value of a load, and where it came from.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::AssetRef;
use timer_runtime::codec::Decoder;
use timer_schema::{Notation, Type, TypeId, Value};
use timer_source::{Diagnostic, Location, Severity};

use super::conflicts::conflicts;
use crate::catalog::key::UnknownPrototype;
use crate::components::{component_name, component_type, without_options};
use crate::error::DataError;
use crate::ids::child_name;
use crate::load::Load;
use crate::patch::target::{self, Target};
use crate::patch::{APPENDED, Patch, Patches, REMOVED, Setting, WHOLE};
use crate::report::{Position, locate, quoted};

/// The most steps that are given for one value. A long chain of parents could have thousands.
const MAX_STEPS: usize = 100;
/// The most parts of a value that one step names.
const MAX_NAMED_CHANGES: usize = 8;

/// A load, with its files. After an error it knows only the ids and their parents.
pub struct Explained<'a> {
    pub(super) load: Load<'a>,
}

/// A value that is inherited whole.
pub struct Row<'a> {
    /// The component's name, and those of the fields down to the value.
    pub path: Vec<&'a str>,
    /// The same by their places in the schema.
    pub places: Vec<u32>,
    /// Its type in the schema.
    pub ty: TypeId,
    /// That of an imported type is a text that describes what was written.
    pub value: Value,
    /// The same, with text for each part whose type has a spelling of its own.
    pub spelled: Value,
}

/// Where a value was written.
#[derive(Clone)]
pub struct Origin<'a> {
    /// The prototype that wrote it.
    pub id: &'a str,
    /// The parent that passed it on, unless that wrote it itself.
    pub through: Option<&'a str>,
    /// The number of the layer, from 0.
    pub layer: usize,
    /// The file.
    pub file: &'a str,
    /// The line, from 1.
    pub line: usize,
    /// `file:line`, or `file:Sheet!C7`.
    pub address: String,
}

/// A value on which two layers disagree.
pub struct Disagreement<'a> {
    /// The prototype's id, and the path within it.
    pub path: String,
    /// Where the earlier layer sets it.
    pub loser: Origin<'a>,
    /// Where the later layer does.
    pub winner: Origin<'a>,
}

/// One of the steps that made a value.
pub struct Step<'a> {
    /// What was done, such as `times 1.5`. `None` if the value was written out.
    pub edit: Option<String>,
    /// The value after it, if it is known.
    pub value: Option<Value>,
    /// `None` for the default.
    pub origin: Option<Origin<'a>>,
}

impl<'a> Explained<'a> {
    /// What the game would refuse the files with.
    pub fn error(&self) -> Option<&DataError> {
        self.load.outcome.as_ref().err()
    }

    /// Every id but those of children, and whether it is abstract.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, bool)> {
        let all = self
            .load
            .outline
            .defined()
            .map(|(id, it)| (self.load.catalog.ids.name(id), it.is_abstract));
        all.filter(|(name, _)| child_name(name).is_none())
    }

    /// The id that a present or former one stands for, and the location and offset of each entry.
    pub fn entries(&self, name: &str) -> Option<(&str, impl Iterator<Item = (Location, usize)>)> {
        let Load { catalog, outline, documents, .. } = &self.load;
        let id = outline.present(catalog.ids.find(name)?);
        let entries = outline.entries_of(outline.get(id)?);
        let located = |at: Position| Some((locate(at.place(), documents)?, at.at as usize));
        Some((catalog.ids.name(id), entries.map(|entry| entry.place).filter_map(located)))
    }

    /// The ids that are not abstract, sorted.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.load.catalog.names()
    }

    /// Each id in a `formerly`, with the one that it stands for.
    pub fn renames(&self) -> impl Iterator<Item = (&str, &str)> {
        let ids = &self.load.catalog.ids;
        self.load.outline.former_ids().map(|(id, present)| (ids.name(id), ids.name(present)))
    }

    /// How many files there are.
    pub fn file_count(&self) -> usize {
        self.load.file_count
    }

    /// Whether the game finds a prototype by this id, which may be a former one.
    pub fn contains(&self, id: &str) -> bool {
        self.load.catalog.find(Ok(id)).is_some()
    }

    /// The sheets that were taken for the designer's scratch.
    pub fn scratch_sheets(&self) -> impl Iterator<Item = Diagnostic> {
        self.load.scratch.iter().map(|(file, sheet)| {
            let message =
                format!("the sheet {} is no table of prototypes, and is not read", quoted(sheet));
            Diagnostic::new(Severity::Info, None, message).in_file(*file)
        })
    }

    /// The values that a layer above the base sets, and a later one sets to something else.
    pub fn disagreements(&self) -> impl Iterator<Item = Disagreement<'_>> {
        let Load { catalog, outline, writer, .. } = &self.load;
        conflicts(outline, writer, &catalog.ids).filter_map(|(id, it)| {
            let [loser, winner] = it.places.map(|at| self.origin_at(id, at, None));
            Some(Disagreement { path: it.path, loser: loser?, winner: winner? })
        })
    }

    /// A prototype's values in their stored form, which are equal if the values are. `None` if
    /// there is no such prototype, or it is abstract.
    pub fn encoded(&self, id: &str) -> Option<Vec<u8>> {
        self.load.catalog.bytes_named(id)
    }

    /// What `Prototypes::checksum` gives, unless a value has an imported type.
    pub fn checksum(&self) -> u64 {
        self.load.catalog.sum(&self.load.catalog.ids, &mut |_, _| {})
    }

    /// The name of an asset that the files mention.
    pub fn asset_name(&self, asset: AssetRef) -> Option<&str> {
        self.load.catalog.assets.get(&asset.id()).map(|name| &**name)
    }

    /// The values of imported types, which only the game can check.
    pub fn unchecked(&self) -> impl Iterator<Item = Diagnostic> {
        self.load.unchecked.iter().map(|(place, path, ty)| {
            let name = self.load.schema.type_name(*ty);
            let message =
                format!("unchecked: `{name}` is imported from Rust, so only the game can check it");
            let note = Diagnostic::new(Severity::Note, place.place(), message).with_path(path);
            note.located(|place| locate(place, &self.load.documents))
        })
    }

    /// The name and the id of each of a prototype's children.
    pub fn children(&self, id: &str) -> impl Iterator<Item = (&str, &str)> {
        self.load.catalog.children_of(Ok(id)).map(|id| (child_name(id).unwrap_or_default(), id))
    }

    /// The ids of a prototype's children, each followed by its own descendants.
    pub fn descendants(&self, id: &str) -> Vec<&str> {
        let ids = self.load.catalog.children_of(Ok(id));
        ids.flat_map(|id| [id].into_iter().chain(self.descendants(id))).collect()
    }

    /// The way to a child or a parent that a reference stands for.
    pub fn relative(&self, entity: timer_runtime::EntityRef) -> Option<&str> {
        self.load.catalog.relatives.get(&entity.to_bits()).map(|way| &**way)
    }

    /// The ids that a prototype extends.
    pub fn parents(&self, id: &str) -> Vec<&str> {
        let ids = &self.load.catalog.ids;
        let found = self.load.catalog.find(Ok(id));
        let parents = found.map_or(&[][..], |id| self.load.outline.parents_of(id));
        parents.iter().map(|parent| ids.name(parent.id)).collect()
    }

    /// Every value of a prototype, in the order declared. If `is_compact`, a struct that one text
    /// such as `3 x 8s` gave is one row, and not a row for each field.
    ///
    /// # Errors
    /// If there is no such prototype.
    pub fn rows(&self, name: &str, is_compact: bool) -> Result<Vec<Row<'_>>, UnknownPrototype> {
        let catalog = &self.load.catalog;
        let id = catalog.find(Ok(name)).ok_or_else(|| catalog.unknown(Ok(name)))?;
        let patch = self.load.outline.get(id).filter(|_| is_compact).map(|known| known.patch);
        let mut rows = Vec::new();
        for (place, bytes) in catalog.components(id) {
            let route = [(component_name(self.load.schema, place), place as u32)];
            self.add_rows(&route, component_type(self.load.schema, place), bytes, patch, &mut rows);
        }
        Ok(rows)
    }

    /// Adds the value that `bytes` start with, or else each of its fields, and gives the bytes after
    /// it. `route` has the name and place of each field down to it.
    fn add_rows<'b>(
        &self,
        route: &[(&'a str, u32)],
        ty: TypeId,
        bytes: &'b [u8],
        compact: Option<Patch>,
        rows: &mut Vec<Row<'a>>,
    ) -> &'b [u8] {
        let (path, places): (Vec<_>, Vec<_>) = route.iter().copied().unzip();
        let is_one = || compact.map(|patch| self.has_one_origin(patch, &places));
        let is_whole =
            self.load.schema.spelling(ty).is_some_and(|spelling| match spelling.notation {
                Notation::Fields(_) => (spelling.print)(bytes).is_some() && is_one() == Some(true),
                Notation::Lengths => is_one() != Some(false),
                _ => true,
            });
        match (&self.load.schema[ty], bytes) {
            _ if is_whole => {}
            (Type::Option(item), [1, rest @ ..]) => {
                return self.add_rows(route, *item, rest, compact, rows);
            }
            (Type::Struct(record), _) if !record.fields.is_empty() => {
                return (0..).zip(&record.fields).fold(bytes, |bytes, (place, field)| {
                    let route = [route, &[(&*field.label.name, place)]].concat();
                    self.add_rows(&route, field.ty, bytes, compact, rows)
                });
            }
            _ => {}
        }
        let (schema, input) = (self.load.writer.schema, &mut Decoder::new(bytes));
        let values = [
            Value::read(schema, ty, input),
            Value::read_with::<true>(schema, ty, &mut Decoder::new(bytes)),
        ];
        let [value, spelled] =
            values.map(|value| value.unwrap_or_else(|error| error.to_string().into()));
        rows.push(Row { path, places, ty, value, spelled });
        input.rest()
    }

    /// Whether the struct at `places` has only its default, or only what one text wrote out.
    fn has_one_origin(&self, patch: Patch, places: &[u32]) -> bool {
        let Some(outer) = self.setting(patch, places) else { return true };
        let settings = self.load.writer.patches.settings(outer.patch);
        let written = self.setting(self.load.outline.entries[outer.owner as usize].patch, places);
        settings.len() > 1
            && !written.is_some_and(|it| self.load.writer.patches.needs_earlier(it.patch))
            && settings.iter().all(|it| (it.owner, it.at) == (outer.owner, settings[0].at))
    }

    /// The steps that made a value of the prototype `name`, from the last that wrote it out, or
    /// else from its default.
    pub fn steps(&self, name: &str, row: &Row<'_>) -> Vec<Step<'_>> {
        let Load { catalog, outline, writer, .. } = &self.load;
        let Some(id) = catalog.find(Ok(name)) else { return Vec::new() };
        let inside = |id: u32| self.setting(outline.get(id)?.patch, &row.places);
        let (mut steps, mut next) = (Vec::new(), inside(id));
        while steps.len() < MAX_STEPS {
            let Some(setting) = next else {
                steps.push(Step { edit: None, value: None, origin: None });
                break;
            };
            let entry = &outline.entries[setting.owner as usize];
            // A setting that its entry's values do not have comes from the entry's `reset`.
            let written = self.setting(entry.patch, &row.places).filter(|it| it.at == setting.at);
            let said = written.or_else(|| self.setting(entry.reset, &row.places));
            let earlier = self.setting(entry.inherited, &row.places);
            let said = said.map_or(Patch::Reset, |it| it.patch);
            let edit = self.edit(said, earlier.map(|it| it.patch), row);
            let is_first =
                edit.is_none() || written.is_none() || writer.patches.part(said, WHOLE).is_some();
            let through = self.parent_with(id, entry.id).filter(|parent| *parent != entry.id);
            let place = Position { at: setting.at, ..entry.place };
            let origin =
                self.origin_at(entry.id, place, through.map(|parent| catalog.ids.name(parent)));
            steps.push(Step { edit, value: self.value(setting.patch, row), origin });
            if is_first {
                break;
            }
            next = earlier;
        }
        steps.reverse();
        steps
    }

    /// The first parent of `id` that is `ancestor` or descends from it.
    fn parent_with(&self, id: u32, ancestor: u32) -> Option<u32> {
        let parents = |id| self.load.outline.parents_of(id).iter().map(|parent| parent.id);
        let (last, mut seen) =
            (parents(id).next_back().filter(|_| id != ancestor)?, BTreeSet::new());
        parents(id).find(|parent| {
            let mut open = Vec::from([*parent]);
            while let Some(next) = open.pop().filter(|_| *parent != last) {
                if next == ancestor {
                    return true;
                }
                open.extend(parents(next).filter(|id| seen.insert(*id)));
            }
            *parent == last
        })
    }

    /// The setting for the field at `places`, or for the struct around it that was set whole.
    fn setting(&self, patch: Patch, places: &[u32]) -> Option<Setting> {
        let (first, rest) = places.split_first()?;
        let setting = self.load.writer.patches.setting(patch, *first)?;
        let is_last = rest.is_empty() || !matches!(setting.patch, Patch::Parts(_));
        if is_last { Some(setting) } else { self.setting(setting.patch, rest) }
    }

    /// What a patch did to a row, unless it wrote the value out.
    fn edit(&self, patch: Patch, earlier: Option<Patch>, row: &Row<'_>) -> Option<String> {
        let patches = &self.load.writer.patches;
        let target = Target::prototype(self.load.schema, "").of_type(row.ty);
        // A table that has nothing to merge with is simply written out.
        let is_edit = match (patch, target.shape(), earlier) {
            _ if patches.needs_earlier(patch) => true,
            (Patch::Parts(_), Type::Enum(_), Some(held)) => {
                let held = Decoder::new(patches.bytes(held)).unsigned().ok();
                held.is_some_and(|held| patches.part(patch, held as u32).is_some())
            }
            (_, Type::Map(..), None) => false,
            (Patch::Parts(_), ..) => target.is_collection(),
            _ => false,
        };
        let mut changes = Vec::new();
        is_edit.then(|| {
            list_changes(patches, patch, &target, &mut changes);
            match changes.len() {
                1..=MAX_NAMED_CHANGES => changes.join(", "),
                _ => "changed".into(),
            }
        })
    }

    /// The value that a patch gives a row. A timer is only its length, as its start may be inherited.
    fn value(&self, patch: Patch, row: &Row<'_>) -> Option<Value> {
        let writer = &self.load.writer;
        let ty = row.places.iter().fold(self.load.schema.root(), |ty, place| {
            self.load.schema[without_options(self.load.schema, ty)].fields()[*place as usize].ty
        });
        match patch {
            Patch::Timer(timer) => timer.span().map(Value::from),
            Patch::Whole(_) => {
                let input = &mut Decoder::new(writer.patches.bytes(patch));
                let value = Value::read_with::<true>(writer.schema, ty, input);
                value.ok().filter(|_| input.rest().is_empty())
            }
            _ => None,
        }
    }

    fn origin_at<'s>(
        &'s self,
        id: u32,
        place: Position,
        through: Option<&'s str>,
    ) -> Option<Origin<'s>> {
        let Load { catalog, documents, .. } = &self.load;
        let location = locate(place.place(), documents)?;
        let document = &documents[place.file as usize];
        Some(Origin {
            id: catalog.ids.name(id),
            through,
            layer: document.layer as usize,
            file: &document.source.name,
            line: location.line,
            address: match location.sheet {
                Some(_) => location.to_string(),
                None => format!("{}:{}", location.file, location.line),
            },
        })
    }
}

/// Adds what a patch does, such as `[1].damage plus 2`, for each part that it sets.
fn list_changes(patches: &Patches, patch: Patch, target: &Target<'_>, all: &mut Vec<String>) {
    let word = match (patch, target.step) {
        (Patch::Absent, _) | (_, target::Step::Part(REMOVED)) => "removed".into(),
        (Patch::Present, _) | (_, target::Step::Part(APPENDED)) => "added".into(),
        (Patch::Parts(_), _) => {
            for setting in patches.settings(patch).iter().take(MAX_NAMED_CHANGES + 1) {
                list_changes(patches, setting.patch, &target.part(setting.part), all);
            }
            return;
        }
        (Patch::Edit(_), _) => patches.text(patch),
        (Patch::Reset, _) => "reset".into(),
        _ => "set".into(),
    };
    all.push(format!("{} {word}", target.path(patches)).trim_start().into());
}
