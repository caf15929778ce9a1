//! The data files that a command is given, and their values as they are printed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Serialize, Serializer};
use serde_json::json;
use timer_data::folder::Layers;
use timer_data::{DataError, Explained, Origin, Row, explain};
use timer_dsl::schema::{Field, Label, Schema, Type};
use timer_dsl::{AssetRef, Record, Value, Variant};
use timer_source::{Diagnostic, Severity};
use timer_syntax::Model;
use timer_syntax::model::Engine;

use crate::output::{Output, Status};
use crate::project::{Declarations, failure_in_any};

#[derive(Args)]
pub(crate) struct SkipOption {
    /// A file or folder to pass over in data folders, such as a mod's manifest; may be given several times
    #[arg(long, value_name = "NAME")]
    pub skip: Vec<PathBuf>,
}

/// The arguments of a command that looks at one set of data.
#[derive(Args)]
pub(crate) struct Game {
    #[command(flatten)]
    declarations: Declarations,

    /// A data file, or a folder of them; give it several times for layers, the base first
    #[arg(long, value_name = "PATH", required = true)]
    pub data: Vec<PathBuf>,

    #[command(flatten)]
    skip: SkipOption,
}

impl Game {
    /// If the declarations or the data are not sound, this prints why.
    pub(crate) fn load(
        &self,
        output: &mut Output,
        look: impl FnOnce(&Explained<'_>, &Declared, &mut Output) -> Result<(), Status>,
    ) -> Result<(), Status> {
        let declared = Declared::load(&self.declarations, output)?;
        let layers = layers(&self.data, &self.skip.skip);
        declared.explain(layers, output, |loaded, output| look(loaded, &declared, output))
    }
}

pub(crate) fn layers(paths: &[PathBuf], skipped: &[PathBuf]) -> Layers {
    Layers { paths: paths.into(), skipped: skipped.into(), unused: Vec::new() }
}

/// What a prototype has besides components, in the loader's order.
pub(crate) const KEYWORDS: [(&str, &str); 7] = [
    ("extends", "The prototype to inherit from, or a list in which later ones win."),
    ("abstract", "Whether this prototype only lends its fields to others."),
    ("reset", "The paths, such as `Unit.hp`, that go back to their declared defaults."),
    ("new", "Whether a later layer adds this prototype, and changes no earlier one."),
    ("if_present", "Whether to skip this entry when no earlier layer has its id."),
    ("formerly", "The id or ids that this prototype had before."),
    ("children", "The prototypes that are spawned with this one, each under its name."),
];

/// The labels of a type's fields, variants or flags.
pub(crate) fn members(ty: &Type) -> Vec<&Label> {
    match ty {
        Type::Struct(record) => record.fields.iter().map(|field| &field.label).collect(),
        Type::Enum(choice) => choice.variants.iter().map(|variant| &variant.label).collect(),
        Type::Flags(set) => set.flags.iter().map(|flag| &flag.label).collect(),
        _ => Vec::new(),
    }
}

/// A field's docs, and then its type, range and default.
pub(crate) fn field_docs(schema: &Schema, field: &Field) -> String {
    let mut facts = vec![schema.type_name(field.ty)];
    facts.extend(schema.range_of(field).map(|(min, max)| format!("from {min} to {max}")));
    let default = schema.default_of(field).filter(|it| !matches!(it, Value::AssetRef(_)));
    facts.extend(default.map(|default| format!("default {default}")));
    format!("{}\n\n{}", &*field.label.docs, facts.join(", ")).trim_start().into()
}

/// Taking a prototype apart needs a hundred times its size.
pub(crate) const MAX_PRINTED_BYTES: usize = 2 << 20;

/// Fails unless each of these prototypes is small enough to be printed.
pub(crate) fn check_sizes<'a>(
    ids: impl IntoIterator<Item = &'a str>,
    loaded: &Explained<'_>,
    output: &mut Output,
) -> Result<(), Status> {
    let is_large =
        |id: &&str| loaded.encoded(id).is_some_and(|bytes| bytes.len() > MAX_PRINTED_BYTES);
    let Some(id) = ids.into_iter().find(is_large) else { return Ok(()) };
    let message =
        format!("the prototype `{id}` is larger than the limit of 2 MiB for printing one");
    Err(output.refuse(message))
}

pub(crate) fn diagnostics_of(error: &DataError) -> Vec<Diagnostic> {
    let unlisted = error.unlisted();
    let more = Diagnostic::error(None, format!("{unlisted} more are not listed"));
    error.problems().iter().cloned().chain((unlisted > 0).then_some(more)).collect()
}

/// What the declarations add to the data.
pub(crate) struct Declared {
    pub prototypes: Schema,
    pub state: Schema,
    /// The assets that defaults name, which no data file need mention.
    assets: BTreeMap<AssetRef, String>,
    /// Whether data may name Bevy's components, and no schema file describes them.
    lacks_schema: bool,
}

impl Declared {
    pub(crate) fn new(model: &Model) -> Self {
        let assets =
            model.assets.iter().map(|name| (AssetRef::named(name), name.clone())).collect();
        let lacks_schema = model.engines.iter().any(|pragma| pragma.engine == Engine::Bevy);
        Self {
            prototypes: model.prototype_schema(),
            state: model.state_schema(),
            assets,
            lacks_schema,
        }
    }

    /// Adds what only the game knows, from the schema file that it wrote.
    pub(crate) fn complete(&mut self, schema: Option<&Path>) -> Result<(), Box<Diagnostic>> {
        if let Some(path) = schema {
            self.lacks_schema = false;
            let complete = crate::game_schema::complete(&self.prototypes, path);
            self.prototypes = complete
                .map_err(|why| Diagnostic::error(None, why).in_file(path.display().to_string()))?;
        }
        Ok(())
    }

    /// If the declarations or the schema file are not sound, this prints why.
    pub(crate) fn load(declarations: &Declarations, output: &mut Output) -> Result<Self, Status> {
        let mut declared = Self::new(&declarations.load(output)?.model);
        let completed = declared.complete(declarations.schema.as_deref());
        completed.map(|()| declared).map_err(|error| output.fail(Status::WrongCall, &[*error]))
    }

    /// For a command that needs sound data. If it is not, this prints why.
    pub(crate) fn explain<T>(
        &self,
        layers: Layers,
        output: &mut Output,
        look: impl FnOnce(&Explained<'_>, &mut Output) -> Result<T, Status>,
    ) -> Result<T, Status> {
        let failure = failure_in_any(&layers.paths);
        explain(&self.prototypes, layers, |loaded| look(loaded, output))
            .map_err(|error| output.fail(failure, &self.diagnostics(&error)))?
    }

    pub(crate) fn diagnostics(&self, error: &DataError) -> Vec<Diagnostic> {
        let mut all = diagnostics_of(error);
        if self.lacks_schema && all.iter().any(|it| it.message().contains("unknown component")) {
            let advice = "only the game knows Bevy's components: call \
                `world.write_schema::<Components>(\"game.schema\")` in a `Startup` system, and add \
                `schema = \"game.schema\"` to qtn.toml";
            all.push(Diagnostic::new(Severity::Info, None, advice));
        }
        all
    }

    pub(crate) fn is_unchecked(&self, row: &Row<'_>) -> bool {
        matches!(self.prototypes[row.ty], Type::Opaque(_))
    }

    /// A row's value as a data file would write it.
    pub(crate) fn readable(&self, row: &Row<'_>, loaded: &Explained<'_>) -> Value {
        // An optional length whose `None` has a word of its own is still a length.
        let is_length =
            matches!(&row.value, Value::Option(Some(inner)) if inner.as_span().is_some());
        let value =
            self.with_names(if is_length { &row.value } else { &row.spelled }.clone(), loaded);
        match value.as_str().filter(|_| self.is_unchecked(row)) {
            // As a bare word, since it describes a value rather than being one.
            Some(written) => {
                Variant::new(Record::new(format!("{written} (unchecked)").trim_start())).into()
            }
            None => value,
        }
    }

    /// Replaces references with the names that they stand for.
    pub(crate) fn with_names(&self, mut value: Value, loaded: &Explained<'_>) -> Value {
        value.for_each(|inner| {
            *inner = match inner {
                Value::AssetRef(asset) if !asset.is_none() => {
                    let in_default = self.assets.get(asset).map(String::as_str);
                    let Some(name) = loaded.asset_name(*asset).or(in_default) else { return };
                    name.into()
                }
                Value::EntityRef(entity) => match loaded.relative(*entity) {
                    Some(way) => way.into(),
                    None => return,
                },
                Value::PrototypeRef(prototype) if !prototype.is_none() => prototype.id().into(),
                _ => return,
            }
        });
        value
    }
}

/// The layer is named only if there are several.
pub(crate) fn origin_json(origin: &Origin<'_>, layers: &[PathBuf]) -> serde_json::Value {
    let Origin { id, through, file, line, layer, address } = origin;
    let mut json = json!({ "id": id, "through": through, "file": file, "line": line });
    if layers.len() > 1 {
        json["layer"] = layers[*layer].display().to_string().into();
    }
    if let Some(cell) = address.get(file.len() + 1..).filter(|cell| cell.contains('!')) {
        json["cell"] = cell.into();
    }
    json
}

/// A value as a JSON data file has it, written as it is walked.
pub(crate) struct Structured<'a>(pub &'a Value);

impl Serialize for Structured<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(flag) => to.serialize_bool(*flag),
            Value::Text(text) => to.serialize_str(text),
            Value::Int(_) | Value::FP(_) | Value::Scale(_) => {
                exact_number(self.0.to_string()).serialize(to)
            }
            Value::Option(item) => item.as_deref().map(Structured).serialize(to),
            Value::BitSet(bits) => bits.serialize(to),
            Value::Flags(flags) => to.collect_seq(flags.names()),
            Value::Array(items) | Value::List(items) | Value::Set(items) => {
                to.collect_seq(items.iter().map(Structured))
            }
            // In a table, a key such as `drops[0]` would be read as a path.
            Value::Map(entries)
                if entries
                    .iter()
                    .all(|(key, _)| word(key).is_some_and(|it| !it.ends_with(']'))) =>
            {
                to.collect_map(
                    entries
                        .iter()
                        .map(|(key, item)| (word(key).unwrap_or_default(), Structured(item))),
                )
            }
            Value::Map(pairs) => {
                to.collect_seq(pairs.iter().map(|(key, item)| [key, item].map(Structured)))
            }
            Value::Struct(record) => Fields(record).serialize(to),
            Value::Variant(variant) if variant.record().fields().len() > 0 => {
                let record = variant.record();
                match variant.payload() {
                    Some(payload) => to.collect_map([(record.name(), Structured(payload))]),
                    None => to.collect_map([(record.name(), Fields(record))]),
                }
            }
            other => to.serialize_str(&word(other).unwrap_or_else(|| other.to_string())),
        }
    }
}

struct Fields<'a>(&'a Record);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.fields().map(|(name, value)| (name, Structured(value))))
    }
}

/// The text of a value that has no parts.
pub(crate) fn word(value: &Value) -> Option<String> {
    Some(match value {
        Value::Text(text) => text.clone(),
        Value::EntityRef(entity) if entity.is_none() => "none".into(),
        Value::EntityRef(entity) => entity.to_bits().to_string(),
        Value::AssetRef(asset) if asset.is_none() => String::new(),
        Value::AssetRef(asset) => format!("#{:016x}", asset.id()),
        Value::PrototypeRef(prototype) => prototype.id().into(),
        Value::Variant(variant) if variant.record().fields().len() == 0 => value.to_string(),
        Value::Bool(_)
        | Value::Int(_)
        | Value::FP(_)
        | Value::Scale(_)
        | Value::Span(_)
        | Value::TimerPrototype(_) => value.to_string(),
        _ => return None,
    })
}

/// A JSON number if it prints with the same digits, else the digits as text.
pub(crate) fn exact_number(digits: String) -> serde_json::Value {
    let number =
        digits.parse::<serde_json::Number>().ok().filter(|number| number.to_string() == digits);
    number.map_or(digits.into(), Into::into)
}
