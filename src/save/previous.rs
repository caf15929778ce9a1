//! The earlier saves that are kept beside a save, and the search for the newest whole one.
//!
//! Those of `run` are `run.~1~`, the newest, `run.~2~` and so on. No slot may have such a name.
//!
//! An earlier release called them `run.1`, `run.2` and so on, and those are still read. They are
//! never moved or removed, since a slot may have such a name too. An empty `run.1.~0~` says that
//! `run.1` is not an earlier save of `run`.

use alloc::format;
use alloc::vec::Vec;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::atomic::{Staged, Target, follow_links, step};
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
/// assert!(level == 1 && chosen.is_fallback() && chosen.file().ends_with("slot1.save.~1~"));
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
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// # let options = save::Options::new().keep_previous(2);
    /// # options.write(&path, &Frame::new(60), &1_u8)?;
    /// # options.write(&path, &Frame::new(60), &2_u8)?;
    /// std::fs::write(&path, "damaged")?;
    /// let (_, _, chosen) = options.read_newest::<u8>(&path)?;
    /// assert!(chosen.file().ends_with("slot1.save.~1~"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Whether it is an earlier save, so that the player has lost some progress.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// # let options = save::Options::new().keep_previous(2);
    /// # options.write(&path, &Frame::new(60), &1_u8)?;
    /// # options.write(&path, &Frame::new(60), &2_u8)?;
    /// std::fs::write(&path, "damaged")?;
    /// let (_, _, chosen) = options.read_newest::<u8>(&path)?;
    /// let notice = chosen.is_fallback().then_some("Your last save was damaged.");
    /// assert!(notice.is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_fallback(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// What is wrong with each newer file, the newest first.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// # let options = save::Options::new().keep_previous(2);
    /// # options.write(&path, &Frame::new(60), &1_u8)?;
    /// # options.write(&path, &Frame::new(60), &2_u8)?;
    /// std::fs::write(&path, "damaged")?;
    /// let (_, _, chosen) = options.read_newest::<u8>(&path)?;
    /// assert_eq!(chosen.skipped()[0].kind(), save::ErrorKind::NotASave);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }
}

/// A failed write may leave a gap in the numbers, but not one this long.
const LONGEST_GAP: u32 = 16;

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_os_string();
    name.push(suffix);
    name.into()
}

fn backup(path: &Path, number: u32) -> PathBuf {
    with_suffix(path, &format!(".~{number}~"))
}

fn old_backup(path: &Path, number: u32) -> PathBuf {
    with_suffix(path, &format!(".{number}"))
}

/// The numbered files that `is_there` finds. It does not list the folder, which may hold very many.
fn numbered(
    path: &Path,
    name: fn(&Path, u32) -> PathBuf,
    is_there: fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let (mut found, mut number, mut last) = (Vec::new(), 0, 0);
    while number < last + LONGEST_GAP {
        number += 1;
        if is_there(&name(path, number)) {
            found.push(name(path, number));
            last = number;
        }
    }
    found
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Makes sure that a slot falls back only on its own game's saves, and is no fallback for another.
pub(super) fn claim(target: &Target) -> io::Result<()> {
    let path = target.path();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if extension.strip_prefix('~').and_then(|rest| rest.strip_suffix('~')).is_some_and(is_number) {
        return Err(io::Error::other("such names are kept for earlier saves"));
    }
    let (mut stale, mut strangers) = (Vec::new(), Vec::new());
    if !target.exists() {
        (stale, strangers) =
            (numbered(path, backup, Path::exists), numbered(path, old_backup, Path::exists));
    }
    if is_number(&extension) && path.with_extension("").exists() {
        strangers.push(path.into());
    }
    strangers.retain(|file| !backup(file, 0).exists());
    stale.iter().try_for_each(|file| unless_missing(step(|| fs::remove_file(file))))?;
    strangers.iter().try_for_each(|file| step(|| fs::write(backup(file, 0), "")))?;
    if stale.is_empty() && strangers.is_empty() { Ok(()) } else { target.sync_folder() }
}

/// Another writer may just have moved the file.
fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn read_whole(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = read_bytes(path)?;
    check_whole(&bytes).map_err(|error| error.in_file(path))?;
    Ok(bytes)
}

/// A file's bytes, unless it is missing or damaged. A damaged save must not push a whole one out.
fn worth_keeping(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_whole(path) {
        // There may be nothing wrong with these, and they cannot be checked.
        Err(error) if matches!(error.kind(), ErrorKind::NewerFormat | ErrorKind::Io) => {
            fs::read(path).map(Some)
        }
        whole => Ok(whole.ok()),
    }
}

/// A copy of the save that is about to be replaced. Its own name must never go missing.
pub(super) fn copy(target: &Target) -> io::Result<Option<Staged>> {
    worth_keeping(target.path())?.map(|bytes| target.stage(&bytes, target.modified())).transpose()
}

/// Makes the copy the first of at most `count` earlier saves.
pub(super) fn keep(copy: Staged, path: &Path, count: u32) -> io::Result<()> {
    let is_free = |number: &u32| matches!(worth_keeping(&backup(path, *number)), Ok(None));
    for number in (1..(1..count).find(is_free).unwrap_or(count)).rev() {
        unless_missing(step(|| fs::rename(backup(path, number), backup(path, number + 1))))?;
    }
    copy.rename_to(&backup(path, 1))
}

/// The newest save whose checksums hold. If there is none, the error is that of the slot's own file.
pub(super) fn read_newest(path: &Path) -> Result<(Vec<u8>, ChosenFile), Error> {
    let earlier = core::iter::once_with(|| {
        let path = follow_links(path).unwrap_or_else(|_| path.into());
        let is_old_backup = |file: &Path| file.exists() && !backup(file, 0).exists();
        [numbered(&path, backup, Path::exists), numbered(&path, old_backup, is_old_backup)].concat()
    });
    let mut skipped = Vec::new();
    for file in core::iter::once(path.to_path_buf()).chain(earlier.flatten()) {
        match read_whole(&file) {
            Ok(bytes) => return Ok((bytes, ChosenFile { file, skipped })),
            // It is whole. Going back would lose the player's progress at the next write.
            Err(error) if error.kind() == ErrorKind::NewerFormat => return Err(error),
            // No write leaves a slot missing, so the player has deleted it.
            Err(error) if error.kind() == ErrorKind::NotFound && skipped.is_empty() => {
                return Err(error);
            }
            Err(error) => skipped.push(error),
        }
    }
    Err(skipped.swap_remove(0))
}
