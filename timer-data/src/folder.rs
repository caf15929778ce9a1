//! Finding and reading the data files of layers on disk.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::fs;
use std::path::{Path, PathBuf};

use timer_source::Diagnostic;
pub use timer_source::folder::is_hidden;
use timer_source::folder::{Fingerprint, find_files, read_file};

use crate::error::DataError;
use crate::format::{EXTENSIONS, Format};
use crate::limits::{LOAD_TOO_LARGE, MAX_FILE_BYTES, MAX_LOAD_BYTES};
use crate::load::File;

const HOW_TO_READ_WORKBOOKS: &str = "export it, give its own path, or ask for workbooks (`--workbooks`, `load_layers_with_workbooks`)";

/// Files or folders, each laid over those before it.
#[derive(Clone, Debug)]
pub struct Layers {
    /// The lowest layer first.
    pub paths: Vec<PathBuf>,
    /// Whether the workbooks in a folder are read.
    pub with_workbooks: bool,
}

impl From<&Path> for Layers {
    fn from(path: &Path) -> Self {
        Self { paths: [path.into()].into(), with_workbooks: false }
    }
}

/// What was read from disk.
#[derive(Default)]
pub(crate) struct Files {
    /// Each file's layer, name, and bytes or why there are none.
    files: Vec<(u32, String, Result<Vec<u8>, String>)>,
    pub warnings: Vec<Diagnostic>,
}

impl Files {
    pub(crate) fn borrowed(&self) -> Vec<File<'_>> {
        let files = self.files.iter();
        files
            .map(|(layer, name, bytes)| File {
                layer: *layer,
                name,
                bytes: bytes.as_deref().map_err(|why| &**why),
            })
            .collect()
    }
}

impl Layers {
    /// The files of one layer that are read, and the workbooks that are not.
    fn find(&self, root: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let mut files = find_files(root, |name| is_data_file(name) || is_workbook(name));
        // A layer that lies inside another is no part of that one.
        let real = |path: &Path| fs::canonicalize(path).ok();
        let outer = real(root).unwrap_or_default();
        for inner in self.paths.iter().filter_map(|path| real(path)) {
            if inner != outer && inner.starts_with(&outer) {
                files.retain(|file| real(file).is_none_or(|file| !file.starts_with(&inner)));
            }
        }
        files.into_iter().partition(|file| {
            self.with_workbooks || file == root || file.is_dir() || !is_workbook(&file_name(file))
        })
    }

    /// # Errors
    /// If a layer has no data file.
    pub(crate) fn read(&self) -> Result<Files, DataError> {
        let (mut read, mut total) = (Files::default(), 0);
        for (layer, root) in (0..).zip(&self.paths) {
            let refused = |message| Err(DataError::of_file(&root.display().to_string(), message));
            let (files, workbooks) = self.find(root);
            if files.is_empty() {
                let mut message =
                    format!("there is no data file in this folder: expected {EXTENSIONS}");
                if !workbooks.is_empty() {
                    message +=
                        &format!("; a workbook is skipped unless you {HOW_TO_READ_WORKBOOKS}");
                }
                return refused(message);
            }
            let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
            read.warnings.extend(workbooks.iter().filter_map(|workbook| {
                skipped_workbook_warning(
                    &workbook.display().to_string(),
                    names.iter().map(|name| &**name),
                )
            }));
            for (file, name) in files.iter().zip(names) {
                let bytes = read_file(file, MAX_FILE_BYTES)
                    .map_err(|why| format!("it cannot be read: {why}"));
                total += bytes.as_ref().map_or(0, Vec::len);
                if total > MAX_LOAD_BYTES {
                    return refused(LOAD_TOO_LARGE.into());
                }
                read.files.push((layer, name, bytes));
            }
        }
        Ok(read)
    }

    /// Tells of an edit to any file that a load reads.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.paths.iter().flat_map(|root| self.find(root).0))
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Whether a file of this name, in a folder, is always read.
pub fn is_data_file(name: &str) -> bool {
    !is_hidden(name)
        && Format::of(name).is_some_and(|format| format != Format::Workbook)
        && !name.to_ascii_lowercase().ends_with(".schema.json")
}

/// Whether a file of this name, in a folder, is read only when workbooks are asked for.
pub fn is_workbook(name: &str) -> bool {
    !is_hidden(name) && Format::of(name) == Some(Format::Workbook)
}

/// The warning for a workbook that is not read, unless an export of it is: `units.csv` or
/// `units - Heroes.csv` beside `units.xlsx`. The names are whole paths.
pub fn skipped_workbook_warning<'n>(
    workbook: &str,
    mut data_files: impl Iterator<Item = &'n str>,
) -> Option<Diagnostic> {
    let (stem, _) = workbook.rsplit_once('.')?;
    let is_export = |name: &str| {
        let Some((start, rest)) = name.split_at_checked(stem.len()) else { return false };
        let is_sheet =
            Format::of(name) == Some(Format::Csv) && rest.starts_with(['.', ' ', '-', '_']);
        let is_namesake = rest.rfind('.') == Some(0);
        start.eq_ignore_ascii_case(stem) && !rest.contains(['/', '\\']) && (is_sheet || is_namesake)
    };
    let message =
        format!("this workbook is skipped, and has no export beside it: {HOW_TO_READ_WORKBOOKS}");
    (!data_files.any(is_export)).then(|| Diagnostic::warning(None, message).in_file(workbook))
}
