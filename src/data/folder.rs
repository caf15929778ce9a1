//! Finding and reading the data files under a path.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use timer_source::folder::{find_files, is_hidden, read_file};

use super::error::{DataError, DataProblem};
use super::format::{EXTENSIONS, Format};
use super::limits::MAX_FILE_BYTES;

/// The name and the bytes, or the reason why there are none, of each data file under `path`.
///
/// # Errors
/// If there is no data file.
#[expect(clippy::type_complexity, reason = "it is the owned form of `load::File`")]
pub(super) fn read_files(path: &Path) -> Result<Vec<(String, Result<Vec<u8>, String>)>, DataError> {
    let files = find_files(path, is_data_file);
    if files.is_empty() {
        let message = format!("there is no data file in this folder: expected {EXTENSIONS}");
        return Err(DataProblem::of_file(&path.display().to_string(), message).into());
    }
    let read =
        |file| read_file(file, MAX_FILE_BYTES).map_err(|why| format!("it cannot be read: {why}"));
    Ok(files.iter().map(|file| (file.display().to_string(), read(file))).collect())
}

/// Whether a file of this name, in a folder, is read.
pub(crate) fn is_data_file(name: &str) -> bool {
    !is_hidden(name)
        && Format::of(name).is_some()
        && !name.to_ascii_lowercase().ends_with(".schema.json")
}

/// The names, sizes and times of some files, which tell of an edit without reading them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint(Vec<(PathBuf, Option<(u64, SystemTime)>)>);

impl Fingerprint {
    /// Of the data files under a path.
    pub fn of_data(path: &Path) -> Self {
        Self::of(path, is_data_file)
    }

    /// Of the files under a path whose names are wanted.
    pub fn of(path: &Path, is_wanted: fn(&str) -> bool) -> Self {
        let stamp = |file: PathBuf| {
            let metadata = fs::metadata(&file).ok();
            (file, metadata.and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?))))
        };
        Self(find_files(path, is_wanted).into_iter().map(stamp).collect())
    }
}
