//! One load, from bytes to a catalog: parse and read each file, inherit, then encode.

mod exports;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use timer_schema::{Schema, TypeId};
use timer_source::{Diagnostic, Source};

use crate::catalog::checks::check_values;
use crate::catalog::{Catalog, Trial};
use crate::components::{components, is_foreign};
use crate::error::DataError;
use crate::format::receiver::Receiver;
use crate::format::{Format, check_not_empty, parser_for};
use crate::inherit::checks::{check_mentions, check_new_ids, check_removals, check_repeats};
use crate::inherit::inherit;
use crate::limits::{FILE_TOO_LARGE, MAX_FILE_BYTES};
use crate::patch::Setting;
use crate::patch::outline::Outline;
use crate::patch::write::{Conflict, Writer};
use crate::read::{CurrentFile, Reader};
use crate::report::{Document, Position, finish, locate, quoted};
use crate::sort::sort_by;

/// A data file.
#[derive(Clone)]
#[cfg_attr(not(feature = "std"), expect(unreachable_pub))]
pub struct File<'a> {
    /// The number of its layer, from 0.
    pub layer: u32,
    /// What messages call it. The extension tells its format.
    pub name: Cow<'a, str>,
    /// The error says why they could not be read.
    pub bytes: Result<Cow<'a, [u8]>, String>,
}

/// A load, with all that is needed to explain it. After an error its catalog has only the ids.
pub(crate) struct Load<'a> {
    pub outcome: Result<(), DataError>,
    pub schema: &'a Schema,
    pub file_count: usize,
    pub catalog: Arc<Catalog>,
    pub documents: Vec<Document<'a>>,
    pub outline: Outline,
    pub writer: Writer<'a>,
    pub unchecked: Vec<(Position, String, TypeId)>,
    /// The file and name of each sheet that is no table.
    pub scratch: Vec<(&'a str, String)>,
}

impl<'a> Load<'a> {
    /// `encoded` is `schema`, unless that has imported types that it cannot see into.
    pub(crate) fn run(
        schemas: [&'a Schema; 2],
        files: &'a [File<'a>],
        trial: Option<Trial>,
    ) -> Self {
        let files: Vec<_> = files.iter().collect();
        Self::of(Parsed::new(Reader::new(schemas)).with(&files), &files, trial)
    }

    /// The stages after the reading of `files`.
    pub(crate) fn of(mut parsed: Parsed<'a>, files: &[&'a File<'a>], trial: Option<Trial>) -> Self {
        if parsed.reader.outline.is_stale {
            // A reference is encoded as it is read, so it takes a second reading to get the new id.
            let mut reader = Reader::new([parsed.reader.schema, parsed.reader.writer.schema]);
            reader.outline = parsed.reader.outline.renames();
            parsed = Parsed::new(reader).with(files);
        }
        let Parsed { reader, documents, unfinished, scratch, .. } = parsed;
        let unread: Vec<&str> = unfinished.iter().map(|at| &*documents[*at].source.text).collect();
        let Reader { schema, mut writer, mut report, mut outline, assets, unchecked, .. } = reader;
        outline.link(&mut report);
        // Past this limit the reader has skipped prototypes, so the other checks would mislead.
        if let Err(message) = writer.check_size(&[]) {
            report.add(of_last_file(&documents, message));
        } else {
            check_mentions(&outline, &unread, &mut report);
            check_repeats(&outline, &writer, &mut report);
            // An earlier file with an error may have the id, and a later one may be no data at all.
            if report.errors() == 0 {
                let base = files.iter().map(|file| file.layer).min();
                check_new_ids(&outline, base.unwrap_or_default(), &mut report);
                check_removals(&outline, &mut report);
            }
            inherit(&mut outline, &mut writer, &mut report);
        }
        let mut catalog = Catalog::default();
        if report.errors() == 0 {
            catalog = Catalog::new(&outline, &mut writer, trial, &mut report);
        }
        for Conflict { setting, later, path, message } in writer.conflicts.drain(..) {
            let place =
                |it: Setting| Position { at: it.at, ..outline.entries[it.owner as usize].place };
            let error = place(setting).error(path, message);
            report.add(match later {
                Some(later) => {
                    error.with_note(place(later).place(), "another of its fields is set")
                }
                None => error,
            });
        }
        if report.errors() == 0 {
            check_values(&writer, &catalog, &outline, &mut report);
        }

        let has_engine = components(schema).last().is_some_and(is_foreign);
        for (asset, place) in outline.asset_places.iter().filter(|_| has_engine) {
            let error =
                place.error("", format!("the asset {} did not load", quoted(&assets[asset])));
            catalog.asset_errors.push((*asset, error.located(|place| locate(place, &documents))));
        }
        sort_by(&mut catalog.asset_errors, |left, right| left.0.cmp(&right.0));
        let outcome = match files {
            [] => Err(DataError::of_file("(no file)", "there is no data file to load")),
            _ => finish(report, &documents),
        };
        (catalog.ids, catalog.assets) = (core::mem::take(&mut outline.ids), assets);
        catalog.relatives = core::mem::take(&mut outline.relatives);
        let (catalog, file_count) = (catalog.into(), files.len());
        Self {
            outcome,
            schema,
            file_count,
            catalog,
            documents,
            outline,
            writer,
            unchecked,
            scratch,
        }
    }
}

fn of_last_file(documents: &[Document<'_>], message: String) -> Diagnostic {
    let file = documents.len() - 1;
    let start = Position { file: file as u32, at: 0 }.place();
    Diagnostic::error(start, message).in_file(&documents[file].source.name)
}

/// The files that have been read so far.
#[derive(Clone)]
pub(crate) struct Parsed<'a> {
    pub reader: Reader<'a>,
    pub documents: Vec<Document<'a>>,
    /// The documents that could not be parsed to their end.
    unfinished: Vec<usize>,
    scratch: Vec<(&'a str, String)>,
    /// A file that is not to be read yet, and the number of the empty document in its place.
    pub held: Option<(&'a File<'a>, usize)>,
}

impl<'a> Parsed<'a> {
    pub(crate) fn new(reader: Reader<'a>) -> Self {
        Self {
            reader,
            documents: Vec::new(),
            unfinished: Vec::new(),
            scratch: Vec::new(),
            held: None,
        }
    }

    /// Reads files by layer, and then by name.
    pub(crate) fn with(mut self, files: &[&'a File<'a>]) -> Self {
        let mut files = files.to_vec();
        sort_by(&mut files, |left, right| {
            (left.layer, &left.name).cmp(&(right.layer, &right.name))
        });
        files.chunk_by(|left, right| left.layer == right.layer).for_each(|it| self.add_layer(it));
        self
    }

    /// A workbook's exports are read in its place, so that every build gets the same values.
    fn add_layer(&mut self, files: &[&'a File<'a>]) {
        for &file in files {
            let exports = exports::beside(file, files);
            if let Some((_, number)) = self.held.as_mut().filter(|(it, _)| core::ptr::eq(*it, file))
            {
                *number = self.documents.len();
                self.add_empty(file);
            } else if exports.is_empty() {
                self.add(file);
            } else if let Err(message) = exports::check(file, &exports, &self.reader) {
                self.refuse(file, message);
            }
        }
        #[cfg(feature = "xlsx")]
        if let [only] = files
            && self.documents.last().is_none_or(|document| document.layer != only.layer)
        {
            let message =
                "no sheet of this workbook has an `id` header and a declared name beside it";
            self.refuse(only, message.into());
        }
    }

    pub(crate) fn add(&mut self, file: &'a File<'a>) {
        let bytes = file.bytes.as_deref().map_err(String::from);
        let added = bytes.and_then(|bytes| match Format::of(&file.name) {
            _ if bytes.len() > MAX_FILE_BYTES => Err(FILE_TOO_LARGE.into()),
            #[cfg(feature = "xlsx")]
            Some(Format::Workbook) => self.add_workbook(file, bytes),
            _ => self.add_text(file, bytes),
        });
        if let Err(message) = added {
            self.refuse(file, message);
        }
    }

    /// Reports a problem with a whole file.
    fn refuse(&mut self, file: &File<'_>, message: String) {
        self.unfinished.push(self.documents.len());
        self.add_empty(file);
        self.reader.report.add(of_last_file(&self.documents, message));
    }

    fn add_empty(&mut self, file: &File<'_>) {
        let (source, layer) = (Source::new(&*file.name, "".into()), file.layer);
        self.documents.push(Document { source, layer, sheet: None, is_foreign: false });
    }

    fn add_text(&mut self, file: &File<'_>, bytes: &'a [u8]) -> Result<(), String> {
        let (layer, name) = (file.layer, &*file.name);
        let (parse, source) = (parser_for(name)?, Source::decode(name, bytes)?);
        if let Cow::Owned(copy) = &source.text {
            self.reader.writer.patches.overhead += copy.len();
            self.reader.writer.check_size(&[])?;
        }
        self.reader.file = CurrentFile {
            number: self.documents.len() as u32,
            layer,
            has_data: false,
            is_yaml: Format::of(name) == Some(Format::Yaml),
            is_lossy: source.is_lossy,
            is_legacy: source.is_legacy,
        };
        let parsed = check_not_empty(name, &source.text)
            .and_then(|()| parse(&source.text, &mut self.reader));
        let is_foreign = !self.reader.file.has_data;
        if let Err(error) = parsed {
            self.reader.error(error);
            self.unfinished.push(self.documents.len());
        }
        self.documents.push(Document { source, layer, sheet: None, is_foreign });
        Ok(())
    }

    #[cfg(feature = "xlsx")]
    fn add_workbook(&mut self, file: &'a File<'a>, bytes: &[u8]) -> Result<(), String> {
        for sheet in crate::format::workbook::sheets(bytes)? {
            let (number, layer) = (self.documents.len() as u32, file.layer);
            self.reader.file = CurrentFile { number, layer, ..CurrentFile::default() };
            if sheet.parse(&mut self.reader).map_err(|error| error.message)? {
                let places = sheet.places();
                self.reader.writer.patches.overhead += sheet.text.len() + size_of_val(&places[..]);
                let (source, sheet) =
                    (Source::new(&*file.name, sheet.text.into()), Some((sheet.name, places)));
                self.documents.push(Document { source, layer, sheet, is_foreign: false });
            } else if !sheet.text.is_empty() {
                self.scratch.push((&file.name, sheet.name));
            }
        }
        Ok(())
    }
}
