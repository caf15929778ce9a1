//! Finding and reading the data files of layers on disk.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use std::fs;
use std::path::{Path, PathBuf};

use timer_source::Source;
pub use timer_source::folder::is_hidden;
use timer_source::folder::{Fingerprint, find_files, read_file};
use timer_source::spelling::is_same_name;

use crate::error::DataError;
use crate::format::{EXTENSIONS, Format};
use crate::limits::{LOAD_TOO_LARGE, MAX_FILE_BYTES, MAX_LOAD_BYTES};
use crate::load::File;
use crate::sort::sort_by;

/// How much of a text file tells whether it is a table.
pub const START_BYTES: usize = 16 << 10;

/// Files or folders, each laid over those before it.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    /// The lowest layer first.
    pub paths: Vec<PathBuf>,
    /// The files and folders to pass over, as [`is_skipped`] matches them.
    pub skipped: Vec<PathBuf>,
    /// Layers that are left out, and so are no part of a folder that holds them either.
    pub unused: Vec<PathBuf>,
}

impl From<&Path> for Layers {
    fn from(path: &Path) -> Self {
        Self { paths: [path.into()].into(), ..Self::default() }
    }
}

impl Layers {
    /// The files of each layer.
    fn find(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_default();
        let mut roots =
            Vec::from_iter(self.paths.iter().chain(&self.unused).map(|root| real(root)));
        sort_by(&mut roots, Ord::cmp);
        // It reads one byte past its limit.
        let start = |file: &Path| read_file(file, START_BYTES - 1).unwrap_or_default();
        self.paths.iter().map(move |root| {
            // A layer that lies inside another is no part of that one.
            let outer = real(root);
            let is_root = |path: PathBuf| path != outer && roots.binary_search(&path).is_ok();
            let is_in_inner_layer = |file: &Path| {
                // A link may lead from this layer into the other, or out of it.
                let target = real(file);
                let inside = target.ancestors().take_while(|path| path.starts_with(&outer));
                inside.map(PathBuf::from).any(is_root)
                    || file.ancestors().take_while(|path| path != root).map(real).any(is_root)
            };
            let is_kept = |file: &Path| {
                !is_skipped(file.strip_prefix(root).unwrap_or(file), &self.skipped)
                    && (!is_text(&file.to_string_lossy()) || is_misnamed(file, &start(file)))
                    && (roots.len() == 1 || !is_in_inner_layer(file))
            };
            let mut files = find_files(root, |name| is_data_file(name) || is_text(name));
            files.retain(|file| file == root || is_kept(file));
            files
        })
    }

    /// The files of all layers.
    ///
    /// # Errors
    /// If a layer has no data file.
    pub fn read(&self) -> Result<Vec<File<'static>>, DataError> {
        let (mut read, mut total) = (Vec::new(), 0);
        for ((layer, root), files) in (0..).zip(&self.paths).zip(self.find()) {
            let refused = |message| Err(DataError::of_file(&root.display().to_string(), message));
            if files.is_empty() {
                return refused(format!(
                    "there is no data file in this folder: expected a workbook, or {EXTENSIONS}"
                ));
            }
            for file in files {
                let bytes = read_file(&file, MAX_FILE_BYTES)
                    .map_err(|why| format!("it cannot be read: {why}"));
                total += bytes.as_ref().map_or(0, Vec::len);
                if total > MAX_LOAD_BYTES {
                    return refused(LOAD_TOO_LARGE.into());
                }
                let name = file.display().to_string().into();
                read.push(File { layer, name, bytes: bytes.map(Into::into) });
            }
        }
        Ok(read)
    }

    /// Tells of an edit to any file that a load reads.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.find().flatten())
    }
}

/// Whether a file of this name, in a folder, is read only if it [`is_misnamed`].
pub fn is_text(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, it)| matches!(&*it.to_ascii_lowercase(), "txt" | "tab"))
}

/// Whether a text file is data, as Notepad's `units.toml.txt` is, or a table that a spreadsheet saved
/// as text. The load then refuses its name. `start` has the file's first [`START_BYTES`].
pub fn is_misnamed(file: &Path, start: &[u8]) -> bool {
    if file.file_stem().is_some_and(|stem| is_data_file(&stem.to_string_lossy())) {
        return true;
    }
    let Ok(start) = Source::decode("", start) else { return false };
    let is_id = |cell: &str| is_same_name(cell.trim_matches('"'), "id");
    let lines: Vec<_> = start.text.lines().take(100).collect();
    // Prose may list an id too, but its next line has other marks.
    let is_header = |pair: &[&str], mark| {
        let [first, second] = [pair[0], pair[1]].map(|line| line.matches(mark).count());
        first > 0 && first == second && pair[0].split(mark).any(is_id)
    };
    lines.windows(2).any(|pair| ['\t', ',', ';'].into_iter().any(|mark| is_header(pair, mark)))
}

/// Whether a file of this name, in a folder, is read.
pub fn is_data_file(name: &str) -> bool {
    !is_hidden(name)
        && Format::of(name).is_some()
        && !name.to_ascii_lowercase().ends_with(".schema.json")
        && name != "qtn.toml"
}

/// Whether a path within a layer, or one of the folders on it, ends in one of `names`.
pub fn is_skipped(path: &Path, names: &[PathBuf]) -> bool {
    let mut names = names.iter().filter(|name| !name.as_os_str().is_empty());
    names.any(|name| path.ancestors().any(|path| path.ends_with(name)))
}
