//! Finding and reading the files that a path stands for.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

/// `root` if it is not a folder, else the files under it whose names are wanted, sorted.
///
/// A dangling link or a folder that cannot be listed is among them, so that [`read_file`] reports
/// it under its own name.
pub fn find_files(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    walk(root, &is_wanted)
}

/// This has no type parameter, so it is compiled once.
fn walk(root: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    // Real paths, so that links cannot bring a file or a folder twice.
    let mut seen = BTreeSet::new();
    let mut is_kept = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (path == root || (!is_hidden(&name) && (is_wanted(&name) || path.is_dir())))
            && fs::canonicalize(path).map_or(true, |real| seen.insert(real))
    };
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) => match (entry.file_type().is_dir(), is_kept(entry.path())) {
                (true, false) => walk.skip_current_dir(),
                (false, true) => found.push(entry.into_path()),
                _ => {}
            },
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                // A folder that cannot be listed was kept just before its error.
                let path = error.path().unwrap_or(root);
                let is_unlisted = path.is_dir() && !path.is_symlink();
                found.extend((is_unlisted || is_kept(path)).then(|| path.into()));
            }
        }
    }
    found
}

/// Whether a file or folder is skipped: a hidden one, an editor's backup, or a lock file of Office.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~')
}

/// Reads at most one byte more than `limit`, which is enough to refuse the file.
pub fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        fs::read_dir(path)?;
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(limit as u64 + 1) as usize);
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The names, sizes and times of some files, which tell of an edit without reading them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint(Vec<(PathBuf, Option<(u64, SystemTime)>)>);

impl Fingerprint {
    /// Of these files as they are now.
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamp = |file: PathBuf| {
            let metadata = fs::metadata(&file).ok();
            (file, metadata.and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?))))
        };
        Self(files.into_iter().map(stamp).collect())
    }
}
