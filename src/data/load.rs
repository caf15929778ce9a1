//! One load, from bytes to a catalog: parse and read each file, inherit, then encode.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::__private::codec::Decoder;
use timer_runtime::__private::schema::{Schema, Type, TypeId};
use timer_runtime::Value;
use timer_source::Source;

use super::catalog::{Catalog, Trial};
use super::error::{DataError, DataProblem};
use super::format::{Receiver, check_not_empty, parser_for};
use super::limits::{FILE_TOO_LARGE, MAX_FILE_BYTES};
use super::outline::Outline;
use super::read::Reader;
use super::report::{Place, Report, quoted, shortened};
use super::write::Writer;

/// A file's name, and its bytes or why they could not be read.
pub(super) type File<'a> = (&'a str, Result<&'a [u8], &'a str>);

/// A load that went well, with all that is needed to explain it.
pub(super) struct Load<'a> {
    pub catalog: Catalog,
    pub sources: Vec<Source<'a>>,
    pub outline: Outline,
    pub writer: Writer<'a>,
    pub unchecked: Vec<(Place, String, TypeId)>,
}

impl<'a> Load<'a> {
    /// `encoded` is `schema`, unless that has imported types that it cannot see into.
    pub(super) fn run(
        schema: &'a Schema,
        encoded: &'a Schema,
        files: &[File<'a>],
        trial: Trial,
    ) -> Result<Self, DataError> {
        if files.is_empty() {
            return Err(DataProblem::of_file("(no file)", "there is no data file to load").into());
        }
        let mut files = files.to_vec();
        files.sort_by_key(|(name, _)| *name);
        let mut reader = Reader::new(schema, Writer::new(encoded));
        let (sources, are_whole): (Vec<_>, Vec<_>) =
            (0..).zip(files).map(|(number, file)| read_file(&mut reader, number, file)).unzip();
        let unread = sources.iter().zip(are_whole).filter(|(_, is_whole)| !is_whole);
        let unread: Vec<&str> = unread.map(|(source, _)| &*source.text).collect();

        let Reader { mut writer, mut report, mut outline, assets, unchecked, .. } = reader;
        outline.check_mentions(&unread, &mut report);
        outline.inherit(&mut writer, &mut report);
        let mut catalog = Catalog::default();
        if report.count() == 0 {
            catalog = Catalog::new(&outline, &mut writer, trial, &mut report);
            check_default_references(encoded, &catalog, &outline, &mut report);
        }
        report.finish(&sources)?;
        (catalog.ids, catalog.assets) = (core::mem::take(&mut outline.ids), assets);
        Ok(Self { catalog, sources, outline, writer, unchecked })
    }
}

/// A `prototype_ref` can have a declared default, which must exist once a prototype relies on it.
fn check_default_references(
    schema: &Schema,
    catalog: &Catalog,
    outline: &Outline,
    report: &mut Report,
) {
    let dangling = |mut value: Value| {
        let mut found = None;
        value.for_each(|inner| match inner {
            Value::PrototypeRef(target) if !target.is_none() => {
                let exists =
                    outline.ids.find(target.id()).and_then(|id| catalog.bytes_of(id)).is_some();
                found = found.take().or((!exists).then(|| quoted(target.id())));
            }
            _ => {}
        });
        found
    };
    let fields = schema
        .types()
        .flat_map(|(_, ty)| if let Type::Struct(record) = ty { &record.fields[..] } else { &[] });
    if report.count() > 0
        || !fields
            .filter_map(|field| field.default.clone())
            .any(|default| dangling(default).is_some())
    {
        return;
    }
    for (id, definition) in outline.defined() {
        let read = |bytes| Value::read(schema, schema.root(), &mut Decoder::new(bytes)).ok();
        if let Some(target) = catalog.bytes_of(id).and_then(read).and_then(dangling) {
            let message = format!(
                "there is no prototype {target}, which a field of this one refers to by default"
            );
            report.add(definition.place, shortened(outline.ids.name(id)), message);
        }
    }
}

/// The file's text, and whether all of it could be parsed.
fn read_file<'a>(
    reader: &mut Reader<'_>,
    number: u32,
    (name, bytes): File<'a>,
) -> (Source<'a>, bool) {
    let readable = bytes.map_err(String::from).and_then(|bytes| match bytes.len() {
        0..=MAX_FILE_BYTES => Ok((bytes, parser_for(name)?)),
        _ => Err(FILE_TOO_LARGE.into()),
    });
    let (bytes, parse) = match readable {
        Ok(readable) => readable,
        Err(message) => {
            reader.report.add_to_file(number, message);
            return (Source::new(name, &[]), false);
        }
    };
    let source = Source::new(name, bytes);
    (reader.file, reader.is_lossy) = (number, source.is_lossy);
    let parsed = check_not_empty(name, &source.text).and_then(|()| parse(&source.text, reader));
    let is_whole = parsed.map_err(|mistake| reader.mistake(mistake)).is_ok();
    (source, is_whole)
}

/// Borrows what [`read_files`](super::folder::read_files) gave.
#[cfg(feature = "std")]
pub(super) fn borrowed(files: &[(String, Result<Vec<u8>, String>)]) -> Vec<File<'_>> {
    files.iter().map(|(name, bytes)| (&**name, bytes.as_deref().map_err(|why| &**why))).collect()
}
