//! One load, from bytes to a catalog: parse and read each file, inherit, then encode.

mod exports;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use timer_schema::{Schema, TypeId};
use timer_source::{Diagnostic, Source};

use crate::catalog::ranges::check_ranges;
use crate::catalog::references::{check_final_references, check_labels};
use crate::catalog::relatives::check_relatives;
use crate::catalog::{Catalog, Trial};
use crate::components::{components, is_foreign};
use crate::error::DataError;
use crate::format::receiver::Receiver;
use crate::format::{Format, check_not_empty, parser_for};
use crate::inherit::checks::{check_mentions, check_new_ids, check_repeats};
use crate::inherit::inherit;
use crate::limits::{FILE_TOO_LARGE, MAX_FILE_BYTES};
use crate::patch::outline::Outline;
use crate::patch::write::{Conflict, Writer};
use crate::read::{CurrentFile, Reader};
use crate::report::{Document, Position, finish, locate, quoted};

#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub layer: u32,
    pub name: &'a str,
    /// The error says why they could not be read.
    pub bytes: Result<&'a [u8], &'a str>,
}

/// A load that went well, with all that is needed to explain it.
pub(crate) struct Load<'a> {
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
        [schema, encoded]: [&'a Schema; 2],
        mut files: Vec<File<'a>>,
        trial: Trial,
    ) -> Result<Self, DataError> {
        if files.is_empty() {
            return Err(DataError::of_file("(no file)", "there is no data file to load"));
        }
        files.sort_by_key(|file| (file.layer, file.name));
        let mut parsed = Parsed::new(Reader::new(schema, Writer::new(encoded)));
        files
            .chunk_by(|left, right| left.layer == right.layer)
            .for_each(|layer| parsed.add_layer(layer));
        if parsed.reader.outline.has_late_rename && parsed.reader.report.errors() == 0 {
            // A reference is encoded as it is read, so it takes a second reading to get the new id.
            let Outline { ids, renames, .. } = parsed.reader.outline;
            parsed = Parsed::new(Reader::new(schema, Writer::new(encoded)));
            parsed.reader.outline = Outline { ids, renames, ..Outline::default() };
            files
                .chunk_by(|left, right| left.layer == right.layer)
                .for_each(|layer| parsed.add_layer(layer));
        }
        let Parsed { reader, documents, unfinished, scratch } = parsed;
        let unread: Vec<&str> = unfinished.iter().map(|at| &*documents[*at].source.text).collect();

        let Reader { mut writer, mut report, mut outline, assets, unchecked, .. } = reader;
        // Past this limit the reader has skipped prototypes, so the other checks would mislead.
        if let Err(message) = writer.check_size(&[]) {
            report.add(of_last_file(&documents, message));
        } else {
            check_mentions(&outline, &unread, &mut report);
            check_repeats(&outline, &writer, &mut report);
            // An earlier file with an error may have the id, and a later one may be no data at all.
            if report.errors() == 0 {
                check_new_ids(&outline, files[0].layer, &mut report);
            }
            inherit(&mut outline, &mut writer, &mut report);
        }
        let mut catalog = Catalog::default();
        if report.errors() == 0 {
            catalog = Catalog::new(&outline, &mut writer, trial, &mut report);
            check_final_references(encoded, &catalog, &outline, &mut report);
            check_relatives(encoded, &catalog, &outline, &mut report);
        }
        for Conflict { setting, path, message } in writer.conflicts.drain(..) {
            let place =
                Position { at: setting.at, ..outline.entries[setting.owner as usize].place };
            report.add(place.error(path, message));
        }
        if report.errors() == 0 {
            check_labels(&outline, schema, &catalog, &mut report);
            check_ranges(&catalog, &outline, &mut writer, &mut report);
        }
        finish(report, &documents)?;
        let has_engine = components(schema).last().is_some_and(is_foreign);
        for (asset, place) in outline.asset_places.iter().filter(|_| has_engine) {
            let error =
                place.error("", format!("the asset {} did not load", quoted(&assets[asset])));
            catalog.asset_errors.insert(*asset, error.located(|place| locate(place, &documents)));
        }
        (catalog.ids, catalog.assets) = (core::mem::take(&mut outline.ids), assets);
        Ok(Self { catalog: Arc::new(catalog), documents, outline, writer, unchecked, scratch })
    }
}

fn of_last_file(documents: &[Document<'_>], message: String) -> Diagnostic {
    let file = documents.len() - 1;
    let start = Position { file: file as u32, at: 0 }.place();
    Diagnostic::error(start, message).in_file(&documents[file].source.name)
}

/// The files that have been read so far.
struct Parsed<'a> {
    reader: Reader<'a>,
    documents: Vec<Document<'a>>,
    /// The documents that could not be parsed to their end.
    unfinished: Vec<usize>,
    scratch: Vec<(&'a str, String)>,
}

impl<'a> Parsed<'a> {
    fn new(reader: Reader<'a>) -> Self {
        Self { reader, documents: Vec::new(), unfinished: Vec::new(), scratch: Vec::new() }
    }

    /// A workbook's exports are read in its place, so that every build gets the same values.
    fn add_layer(&mut self, files: &[File<'a>]) {
        for &file in files {
            let exports = exports::beside(file, files);
            if exports.is_empty() {
                self.add(file);
            } else if let Err(message) = exports::check(file, &exports, &self.reader) {
                self.refuse(file, message);
            }
        }
        #[cfg(feature = "xlsx")]
        if let [only] = files
            && self.documents.last().is_none_or(|document| document.layer != only.layer)
        {
            self.refuse(
                *only,
                "no sheet of this workbook has an `id` header and a declared name beside it".into(),
            );
        }
    }

    fn add(&mut self, file: File<'a>) {
        let added =
            file.bytes.map_err(String::from).and_then(|bytes| match Format::of(file.name) {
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
    fn refuse(&mut self, File { layer, name, .. }: File<'_>, message: String) {
        self.unfinished.push(self.documents.len());
        let source = Source::new(name, "".into());
        self.documents.push(Document { source, layer, sheet: None, is_foreign: false });
        self.reader.report.add(of_last_file(&self.documents, message));
    }

    fn add_text(
        &mut self,
        File { layer, name, .. }: File<'_>,
        bytes: &'a [u8],
    ) -> Result<(), String> {
        let (parse, source) = (parser_for(name)?, Source::decode(name, bytes)?);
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
    fn add_workbook(&mut self, file: File<'a>, bytes: &[u8]) -> Result<(), String> {
        for sheet in crate::format::workbook::sheets(bytes)? {
            let (number, layer) = (self.documents.len() as u32, file.layer);
            self.reader.file = CurrentFile { number, layer, ..CurrentFile::default() };
            if sheet.parse(&mut self.reader).map_err(|error| error.message)? {
                self.reader.writer.patches.overhead +=
                    sheet.text.len() + size_of_val(&sheet.places[..]);
                let (source, sheet) =
                    (Source::new(file.name, sheet.text.into()), Some((sheet.name, sheet.places)));
                self.documents.push(Document { source, layer, sheet, is_foreign: false });
            } else if !sheet.places.is_empty() {
                self.scratch.push((file.name, sheet.name));
            }
        }
        Ok(())
    }
}
