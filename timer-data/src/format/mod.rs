//! The file formats. Each turns text into the same [`Tree`], and knows no types.

mod cursor;
mod json;
pub(crate) mod receiver;
mod ron;
#[cfg(feature = "csv")]
mod sheet;
#[cfg(feature = "toml")]
mod toml;
#[cfg(feature = "xlsx")]
pub(crate) mod workbook;
#[cfg(feature = "yaml")]
mod yaml;

use alloc::format;
use alloc::string::String;

use self::cursor::Cursor;
use self::receiver::Receiver;
use crate::report::{HOW_TO_SKIP, TextError};
use crate::tree::{Link, Tree};

pub(crate) const EXTENSIONS: &str = ".toml, .json, .ron, .yaml, .yml, .csv or .tsv";
const EMPTY_FILE: &str = "the file is empty, as a failed export leaves one: fill it or delete it";

/// After the error, the rest of the file cannot be read.
type Parser = fn(&str, &mut dyn Receiver) -> Result<(), TextError>;

/// A format of data files.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Toml,
    Json,
    Ron,
    Yaml,
    Csv,
    Workbook,
}

impl Format {
    /// The one that a file's extension tells.
    pub fn of(file_name: &str) -> Option<Self> {
        Some(match &*file_name.rsplit_once('.')?.1.to_ascii_lowercase() {
            "toml" => Self::Toml,
            "json" | "jsonc" => Self::Json,
            "ron" => Self::Ron,
            "yaml" | "yml" => Self::Yaml,
            "csv" | "tsv" => Self::Csv,
            "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" | "fods" => Self::Workbook,
            _ => return None,
        })
    }
}

/// The parser for a file of this name, or why there is none.
pub(crate) fn parser_for(file_name: &str) -> Result<Parser, String> {
    macro_rules! by_feature {
        ($feature:literal, $parser:path) => {{
            #[cfg(feature = $feature)]
            let parser: Option<Parser> = Some($parser);
            #[cfg(not(feature = $feature))]
            let parser = None;
            parser.ok_or_else(|| {
                format!("this program was built without the `{}` feature of timer-dsl", $feature)
            })
        }};
    }
    match Format::of(file_name) {
        Some(Format::Toml) => by_feature!("toml", toml::parse),
        Some(Format::Json) => by_feature!("json", json::parse),
        Some(Format::Ron) => by_feature!("ron", ron::parse),
        Some(Format::Yaml) => by_feature!("yaml", yaml::parse),
        Some(Format::Csv) => by_feature!("csv", sheet::csv::parse),
        Some(Format::Workbook) => Err(format!(
            "this program was built without the `xlsx` feature of timer-dsl: put a .csv export of the same name beside this workbook; {HOW_TO_SKIP}"
        )),
        None => Err(format!("the name tells no format: expected it to end in {EXTENSIONS}")),
    }
}

/// The key in a path such as `prices["a b"]`. The tools print keys in a subset of RON.
pub(crate) fn parse_key(text: &str, at: u32) -> Result<(Tree<'_>, Link), TextError> {
    parse_part(Cursor::new(text, true), ron::value, at)
}

/// A cell under a `(json)` header.
fn parse_cell(text: &str, at: u32) -> Result<(Tree<'_>, Link), TextError> {
    parse_part(Cursor::new(text, false), json::value, at)
}

/// A value inside a key or a cell. All its parts, and any error, are placed at `at`.
fn parse_part<'t>(
    mut cursor: Cursor<'t>,
    value: fn(&mut Cursor<'_>) -> Result<Link, TextError>,
    at: u32,
) -> Result<(Tree<'t>, Link), TextError> {
    let link = value(&mut cursor).and_then(|link| cursor.end().map(|()| link));
    let link = link.map_err(|error| TextError { at, ..error })?;
    cursor.tree.slots.iter_mut().for_each(|slot| (slot.at, slot.key.at) = (at, at));
    Ok((cursor.tree, link))
}

/// An empty TOML or YAML file is a valid document, and the other formats have no such thing.
pub(crate) fn check_not_empty(file_name: &str, text: &str) -> Result<(), TextError> {
    if text.trim().is_empty() && !matches!(Format::of(file_name), Some(Format::Toml | Format::Yaml))
    {
        return Err(TextError::new(0, EMPTY_FILE));
    }
    Ok(())
}
