//! The data files that a command is given, and their values as they are printed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use timer_data::folder::Layers;
use timer_data::{DataError, Explained, Origin, Row, explain};
use timer_dsl::schema::{Schema, Type};
use timer_dsl::{AssetRef, Record, Value, Variant};
use timer_source::Diagnostic;
use timer_syntax::Model;

use crate::output::{Output, Status};

#[derive(Args)]
pub(crate) struct SkipOption {
    /// A file or folder to pass over in data folders, such as a mod's manifest; may be given several times
    #[arg(long, value_name = "NAME")]
    skip: Vec<PathBuf>,
}

pub(crate) struct Data {
    pub layers: Layers,
}

impl Data {
    pub(crate) fn new(paths: &[PathBuf], option: &SkipOption) -> Self {
        Self { layers: Layers { paths: paths.into(), skipped: option.skip.clone() } }
    }

    /// The status for data that did not load.
    pub(crate) fn failure(&self) -> Status {
        let exists = self.layers.paths.iter().all(|path| path.exists());
        if exists { Status::Failed } else { Status::WrongCall }
    }

    /// For a command that needs sound data. If it is not, this prints why.
    pub(crate) fn load<T>(
        &self,
        declared: &Declared,
        output: &mut Output,
        look: impl FnOnce(&Explained<'_>, &mut Output) -> Result<T, Status>,
    ) -> Result<T, Status> {
        explain(&declared.prototypes, self.layers.clone(), |loaded| look(loaded, output))
            .map_err(|error| output.fail(self.failure(), &diagnostics_of(&error)))?
    }
}

pub(crate) fn diagnostics_of(error: &DataError) -> Vec<Diagnostic> {
    let unlisted = error.unlisted();
    let more = Diagnostic::error(None, format!("{unlisted} more are not listed"));
    error.problems().iter().cloned().chain((unlisted > 0).then_some(more)).collect()
}

/// What the declarations add to the data.
pub(crate) struct Declared {
    prototypes: Schema,
    pub state: Schema,
    /// The assets that defaults name, which no data file need mention.
    assets: BTreeMap<AssetRef, String>,
}

impl Declared {
    pub(crate) fn new(model: &Model) -> Self {
        let assets =
            model.assets.iter().map(|name| (AssetRef::named(name), name.clone())).collect();
        Self { prototypes: model.prototype_schema(), state: model.state_schema(), assets }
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

/// Booleans, numbers and text are JSON's own, and other values are in their text form.
pub(crate) fn value_to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(flag) => json!(flag),
        Value::Text(text) => json!(text),
        Value::Option(None) => json!(null),
        Value::Int(_) | Value::FP(_) => exact_number(value.to_string()),
        other => json!(other.to_string()),
    }
}

/// A JSON number if it prints with the same digits, else the digits as text.
pub(crate) fn exact_number(digits: String) -> serde_json::Value {
    let number =
        digits.parse::<serde_json::Number>().ok().filter(|number| number.to_string() == digits);
    number.map_or(digits.into(), Into::into)
}
