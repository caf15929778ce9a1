//! One load, from bytes to a catalog: parse and read each file, inherit, then encode.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use timer_schema::{Schema, TypeId};
use timer_source::{Diagnostic, Severity, Source};

use crate::catalog::references::{check_final_references, check_labels};
use crate::catalog::{Catalog, Trial};
use crate::error::DataError;
use crate::format::receiver::Receiver;
use crate::format::{Format, check_not_empty, parser_for};
use crate::inherit::inherit;
use crate::inherit::mentions::check_mentions;
use crate::inherit::similar::check_new_ids;
use crate::limits::{FILE_TOO_LARGE, MAX_FILE_BYTES};
use crate::patch::outline::Outline;
use crate::patch::write::{Conflict, Writer};
use crate::read::{CurrentFile, Reader};
use crate::report::{Document, Position, finish};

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
}

impl<'a> Load<'a> {
    /// `encoded` is `schema`, unless that has imported types that it cannot see into. `warnings`
    /// are those from finding the files.
    pub(crate) fn run(
        [schema, encoded]: [&'a Schema; 2],
        mut files: Vec<File<'a>>,
        warnings: &[Diagnostic],
        trial: Trial,
    ) -> Result<Self, DataError> {
        if files.is_empty() {
            return Err(DataError::of_file("(no file)", "there is no data file to load"));
        }
        files.sort_by_key(|file| (file.layer, file.name));
        let reader = Reader::new(schema, Writer::new(encoded));
        let mut parsed = Parsed { reader, documents: Vec::new(), unfinished: Vec::new() };
        files.into_iter().for_each(|file| parsed.add(file));
        let Parsed { reader, documents, unfinished } = parsed;
        let unread: Vec<&str> = unfinished.iter().map(|at| &*documents[*at].source.text).collect();

        let Reader { mut writer, mut report, mut outline, assets, unchecked, .. } = reader;
        // Past this limit the reader has skipped prototypes, so the other checks would mislead.
        if let Err(message) = writer.check_size(&[]) {
            report.add(of_last_file(&documents, Severity::Error, message));
        } else {
            check_mentions(&outline, &unread, &mut report);
            inherit(&mut outline, &mut writer, &mut report);
        }
        let mut catalog = Catalog::default();
        if report.errors() == 0 {
            catalog = Catalog::new(&outline, &mut writer, trial, &mut report);
            check_final_references(encoded, &catalog, &outline, &mut report);
        }
        for Conflict { setting, path, message } in writer.conflicts.drain(..) {
            let place =
                Position { at: setting.at, ..outline.entries[setting.owner as usize].place };
            report.add(place.error(path, message));
        }
        if report.errors() == 0 {
            check_labels(&outline, schema, &catalog, &mut report);
            check_new_ids(&outline, &mut report);
        }
        catalog.warnings = [warnings, &finish(report, &documents)?].concat();
        (catalog.ids, catalog.assets) = (core::mem::take(&mut outline.ids), assets);
        Ok(Self { catalog: Arc::new(catalog), documents, outline, writer, unchecked })
    }
}

fn of_last_file(documents: &[Document<'_>], severity: Severity, message: String) -> Diagnostic {
    let file = documents.len() - 1;
    let start = Position { file: file as u32, at: 0 }.place();
    Diagnostic::new(severity, start, message).in_file(&documents[file].source.name)
}

/// The files that have been read so far.
struct Parsed<'a> {
    reader: Reader<'a>,
    documents: Vec<Document<'a>>,
    /// The documents that could not be parsed to their end.
    unfinished: Vec<usize>,
}

impl<'a> Parsed<'a> {
    fn add(&mut self, file: File<'a>) {
        let added =
            file.bytes.map_err(String::from).and_then(|bytes| match Format::of(file.name) {
                _ if bytes.len() > MAX_FILE_BYTES => Err(FILE_TOO_LARGE.into()),
                #[cfg(feature = "xlsx")]
                Some(Format::Workbook) => self.add_workbook(file, bytes),
                _ => self.add_text(file, bytes),
            });
        if let Err(message) = added {
            self.add_without_text(file, Severity::Error, message);
        }
    }

    /// A document for a problem with a whole file.
    fn add_without_text(
        &mut self,
        File { layer, name, .. }: File<'_>,
        severity: Severity,
        message: String,
    ) {
        self.documents.push(Document { source: Source::new(name, "".into()), layer, sheet: None });
        self.reader.report.add(of_last_file(&self.documents, severity, message));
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
            is_yaml: Format::of(name) == Some(Format::Yaml),
            is_lossy: source.is_lossy,
            is_legacy: source.is_legacy,
        };
        let parsed = check_not_empty(name, &source.text)
            .and_then(|()| parse(&source.text, &mut self.reader));
        if let Err(error) = parsed {
            self.reader.error(error);
            self.unfinished.push(self.documents.len());
        }
        self.documents.push(Document { source, layer, sheet: None });
        Ok(())
    }

    #[cfg(feature = "xlsx")]
    fn add_workbook(&mut self, file: File<'_>, bytes: &[u8]) -> Result<(), String> {
        let (layer, before) = (file.layer, self.documents.len());
        for sheet in crate::format::workbook::sheets(bytes)? {
            let number = self.documents.len() as u32;
            self.reader.file = CurrentFile { number, layer, ..CurrentFile::default() };
            if sheet.parse(&mut self.reader).map_err(|error| error.message)? {
                self.reader.writer.patches.overhead +=
                    sheet.text.len() + size_of_val(&sheet.places[..]);
                let source = Source::new(file.name, sheet.text.into());
                self.documents.push(Document {
                    source,
                    layer,
                    sheet: Some((sheet.name, sheet.places)),
                });
            }
        }
        if self.documents.len() == before {
            let message = "no sheet of this workbook has an `id` header, so it adds nothing";
            self.add_without_text(file, Severity::Warning, message.into());
        }
        Ok(())
    }
}
