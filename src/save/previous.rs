//! The earlier saves that are kept beside a save, and the search for the newest whole one.

use alloc::format;
use alloc::vec::Vec;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::atomic::{Target, follow_links};
use super::container::check_whole;
use super::{Error, ErrorKind, read_bytes};

/// Which file [`Options::read_newest`](super::Options::read_newest) took, and why it took no newer one.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot1.save");
/// let options = save::Options::new().keep_previous(2);
/// options.write(&path, &Frame::new(60), &1_u8)?;
/// options.write(&path, &Frame::new(60), &2_u8)?;
/// std::fs::write(&path, "")?;
///
/// let (_frame, level, chosen) = options.read_newest::<u8>(&path)?;
/// assert!(level == 1 && chosen.is_fallback() && chosen.file().ends_with("slot1.save.1"));
/// assert_eq!(chosen.skipped()[0].kind(), save::ErrorKind::CutShort);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ChosenFile {
    file: PathBuf,
    skipped: Vec<Error>,
}

impl ChosenFile {
    /// The file that was read.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Whether it is an earlier save, so that the player has lost some progress.
    pub fn is_fallback(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// What is wrong with each newer file, the newest first.
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }
}

/// `slot1.save.2` for `slot1.save` and 2.
fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut name = path.as_os_str().to_os_string();
    name.push(format!(".{number}"));
    name.into()
}

fn read_whole(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = read_bytes(path)?;
    check_whole(&bytes).map_err(|error| error.in_file(path))?;
    Ok(bytes)
}

/// Copies the target to `.1`, after moving the earlier copies up, to `.count` at most.
///
/// It is copied and not renamed, so that the save's own name never goes missing.
pub(super) fn keep(target: &Target, count: u32) -> io::Result<()> {
    if count == 0 {
        return Ok(());
    }
    let path = target.path();
    let bytes = match read_whole(path) {
        Ok(bytes) => bytes,
        // There may be nothing wrong with these, and they cannot be checked.
        Err(error) if matches!(error.kind(), ErrorKind::NewerFormat | ErrorKind::Io) => {
            fs::read(path)?
        }
        // A damaged save must not push a whole one out.
        Err(_) => return Ok(()),
    };
    let copy = target.stage(&bytes, target.modified())?;
    let free = (1..count).find(|number| !numbered(path, *number).exists()).unwrap_or(count);
    for number in (1..free).rev() {
        match fs::rename(numbered(path, number), numbered(path, number + 1)) {
            // Another writer has just moved it.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            moved => moved?,
        }
    }
    copy.rename_to(&numbered(path, 1))
}

/// The newest save whose checksums hold. If there is none, the error is that of the newest file.
pub(super) fn read_newest(path: &Path) -> Result<(Vec<u8>, ChosenFile), Error> {
    let mut skipped = Vec::new();
    let earlier = core::iter::once_with(|| earlier_saves(path).unwrap_or_default()).flatten();
    for file in core::iter::once(path.to_path_buf()).chain(earlier) {
        match read_whole(&file) {
            Ok(bytes) => return Ok((bytes, ChosenFile { file, skipped })),
            // It is whole. Going back would lose the player's progress at the next write.
            Err(error) if error.kind() == ErrorKind::NewerFormat => return Err(error),
            Err(error) => skipped.push(error),
        }
    }
    // `NotFound` is for a first start, so it is given only if there is no file at all.
    let first_present = skipped.iter().position(|error| error.kind() != ErrorKind::NotFound);
    Err(skipped.swap_remove(first_present.unwrap_or(0)))
}

/// The numbered files beside a save, the newest first. A kill may have left a gap in the numbers.
fn earlier_saves(path: &Path) -> Option<Vec<PathBuf>> {
    let path = follow_links(path).ok()?;
    let entries = fs::read_dir(path.parent()?).ok()?.flatten().map(|entry| entry.path());
    let number = |file: PathBuf| {
        let number: u32 = file.extension().and_then(OsStr::to_str)?.parse().ok()?;
        (number > 0 && file == numbered(&path, number)).then_some(number)
    };
    let mut numbers: Vec<_> = entries.filter_map(number).collect();
    numbers.sort_unstable();
    Some(numbers.into_iter().map(|number| numbered(&path, number)).collect())
}
