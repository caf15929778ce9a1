//! A load by the schema alone, for the `qtn` command: each value, and where it came from.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use std::path::Path;

use timer_runtime::__private::codec::Decoder;
use timer_runtime::__private::schema::{Schema, Type, TypeId};
use timer_runtime::{AssetRef, Value};

use super::catalog::{component_name, components};
use super::error::{DataError, DataProblem};
use super::folder::read_files;
use super::key::UnknownPrototype;
use super::load::{Load, borrowed};
use super::patch::{Patch, Setting};
use super::write::with_text_for_imports;

/// Loads the data under `path` as the game would, and lends the result to `look`.
///
/// # Errors
/// The game's own.
pub fn explain<T>(
    schema: &Schema,
    path: &Path,
    look: impl FnOnce(&Explained<'_>) -> T,
) -> Result<T, DataError> {
    let (files, encoded) = (read_files(path)?, with_text_for_imports(schema));
    let load =
        Load::run(schema, encoded.as_ref().unwrap_or(schema), &borrowed(&files), |_| Ok(()))?;
    Ok(look(&Explained { schema, load }))
}

/// Prototypes that loaded, with their files.
pub struct Explained<'a> {
    schema: &'a Schema,
    load: Load<'a>,
}

/// A value that is inherited whole.
pub struct Row<'a> {
    /// The component's name, and those of the fields down to the value.
    pub path: Vec<&'a str>,
    /// Its type in the schema.
    pub ty: TypeId,
    /// That of an imported type is a text that describes what was written.
    pub value: Value,
    /// `None` for a default.
    pub origin: Option<Origin<'a>>,
}

/// Where a value was written.
pub struct Origin<'a> {
    /// The prototype that wrote it.
    pub id: &'a str,
    /// The parent that passed it on, unless that wrote it itself.
    pub through: Option<&'a str>,
    /// The file.
    pub file: &'a str,
    /// The line, from 1.
    pub line: usize,
}

/// A field on the way down from a prototype, with what the prototype and each parent have there.
struct Step<'a> {
    path: Vec<&'a str>,
    setting: Option<Setting>,
    parents: Vec<(u32, Patch)>,
}

impl<'a> Explained<'a> {
    /// The ids that are not abstract, sorted.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.load.catalog.names()
    }

    /// How many files there are.
    pub fn file_count(&self) -> usize {
        self.load.sources.len()
    }

    /// What `Prototypes::checksum` gives, unless a value has an imported type.
    pub fn checksum(&self) -> u64 {
        self.load.catalog.checksum
    }

    /// The name of an asset that the files mention.
    pub fn asset_name(&self, asset: AssetRef) -> Option<&str> {
        self.load.catalog.assets.get(&asset.id()).map(|name| &**name)
    }

    /// The values of imported types, which only the game can check.
    pub fn unchecked(&self) -> impl Iterator<Item = DataProblem> {
        self.load.unchecked.iter().map(|(place, path, ty)| {
            let (location, name) = (place.locate(&self.load.sources), self.schema.type_name(*ty));
            let message =
                format!("unchecked: `{name}` is imported from Rust, so only the game can check it");
            DataProblem {
                file: location.file.clone(),
                location: Some(location),
                path: path.clone(),
                message,
            }
        })
    }

    /// The ids that a prototype extends.
    pub fn parents(&self, id: &str) -> Vec<&str> {
        let ids = &self.load.catalog.ids;
        let parents = ids.find(id).map_or(&[][..], |id| self.load.outline.parents_of(id));
        parents.iter().map(|parent| ids.name(parent.id)).collect()
    }

    /// Every value of a prototype, in the order declared.
    ///
    /// # Errors
    /// If there is no such prototype.
    pub fn rows(&self, name: &str) -> Result<Vec<Row<'_>>, UnknownPrototype> {
        let Load { catalog, outline, writer, .. } = &self.load;
        let (id, _) = catalog.find(Ok(name)).ok_or_else(|| catalog.unknown(Ok(name)))?;
        let patch_of = |id: u32| outline.get(id).map_or(Patch::NO_FIELDS, |known| known.patch);
        let root = Step {
            path: Vec::new(),
            setting: Some(Setting { field: 0, patch: patch_of(id), owner: id, at: 0 }),
            parents: outline
                .parents_of(id)
                .iter()
                .map(|parent| (parent.id, patch_of(parent.id)))
                .collect(),
        };
        let mut rows = Vec::new();
        for (place, field) in components(self.schema).iter().enumerate() {
            let Some(bytes) = catalog.component(id, place) else { continue };
            let Type::Option(ty) = self.schema[field.ty] else { continue };
            let value = Value::read(writer.schema, ty, &mut Decoder::new(bytes));
            let value = value.unwrap_or_else(|error| error.to_string().into());
            self.add_rows(
                id,
                ty,
                &value,
                self.step(&root, place, component_name(self.schema, place)),
                &mut rows,
            );
        }
        Ok(rows)
    }

    fn step(&self, outer: &Step<'a>, field: usize, name: &'a str) -> Step<'a> {
        let inside = |patch| self.load.writer.patches.setting(patch, field as u32);
        let parents =
            outer.parents.iter().filter_map(|(id, patch)| Some((*id, inside(*patch)?.patch)));
        Step {
            path: outer.path.iter().copied().chain([name]).collect(),
            setting: outer.setting.and_then(|setting| inside(setting.patch)),
            parents: parents.collect(),
        }
    }

    fn add_rows<'r>(
        &'r self,
        id: u32,
        ty: TypeId,
        value: &Value,
        step: Step<'a>,
        rows: &mut Vec<Row<'r>>,
    ) {
        match (&self.schema[ty], value) {
            (Type::Option(item), Value::Option(Some(value))) => {
                self.add_rows(id, *item, value, step, rows)
            }
            (Type::Struct(declared), Value::Struct(record)) if !declared.fields.is_empty() => {
                for (place, (field, (_, value))) in
                    declared.fields.iter().zip(record.fields()).enumerate()
                {
                    self.add_rows(
                        id,
                        field.ty,
                        value,
                        self.step(&step, place, &field.label.name),
                        rows,
                    );
                }
            }
            _ => {
                let origin = step.setting.and_then(|setting| self.origin(id, setting, &step));
                rows.push(Row { path: step.path, ty, value: value.clone(), origin });
            }
        }
    }

    fn origin(&self, id: u32, setting: Setting, step: &Step<'_>) -> Option<Origin<'_>> {
        let Load { catalog, outline, sources, .. } = &self.load;
        let source = &sources[outline.get(setting.owner)?.place.file as usize];
        let lender = step.parents.last().map(|(parent, _)| *parent);
        let through = lender.filter(|parent| setting.owner != id && setting.owner != *parent);
        Some(Origin {
            id: catalog.ids.name(setting.owner),
            through: through.map(|parent| catalog.ids.name(parent)),
            file: &source.name,
            line: source.position(setting.at as usize).0,
        })
    }
}
