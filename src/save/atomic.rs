//! Replaces a file atomically: a temporary file beside it is filled, synced and renamed.
//!
//! A writer holds a lock on its temporary file. So one that is not locked was left by a writer that
//! was killed, and the next write removes it.
//!
//! `atomic-write-file` gives its temporary files random names, so each kill would leave a whole save
//! behind for ever. It also fails where a folder cannot be synced.

use alloc::format;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Runs one step that changes the disk. The tests make each step fail in turn.
pub(super) fn step<T>(run: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    super::interrupted::next_step()?;
    run()
}

/// Syncs a file or a folder, unless its file system cannot.
fn sync(file: &File) -> io::Result<()> {
    // `ENOTTY`, and the `ENOTSUP` of macOS and the BSDs, have no `ErrorKind`. SMB gives them there.
    let is_refusal = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported)
            || (cfg!(unix) && matches!(error.raw_os_error(), Some(25 | 45)))
    };
    step(|| file.sync_all()).or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })
}

/// The file to replace, which need not exist.
pub(super) struct Target {
    path: PathBuf,
    folder: PathBuf,
    old: Option<Metadata>,
}

impl Target {
    /// Follows links, so that a link to the save stays a link, and clears the folder of leftovers.
    pub(super) fn resolve(path: &Path) -> io::Result<Self> {
        let path = follow_links(path)?;
        let old = match fs::metadata(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                None
            }
            found => Some(found?),
        };
        let folder = path.parent().filter(|_| old.as_ref().is_none_or(Metadata::is_file));
        let folder =
            folder.ok_or_else(|| io::Error::other("the path is not a file"))?.to_path_buf();
        if !folder.try_exists()? {
            return Err(io::Error::other("its folder does not exist"));
        }
        let target = Self { path, folder, old };
        #[cfg(unix)]
        unix::remove_leftovers(&target);
        Ok(target)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn exists(&self) -> bool {
        self.old.is_some()
    }

    pub(super) fn modified(&self) -> Option<SystemTime> {
        self.old.as_ref()?.modified().ok()
    }

    /// A synced temporary file with these bytes, and the target's owner and permissions.
    pub(super) fn stage(&self, bytes: &[u8], modified: Option<SystemTime>) -> io::Result<Staged> {
        let mut staged = self.create_temporary()?;
        #[cfg(unix)]
        self.old.iter().for_each(|old| unix::copy_owner(old, &staged.file));
        step(|| staged.file.write_all(bytes))?;
        // Some file systems have no permissions or times to keep.
        if let Some(old) = &self.old {
            let _ = staged.file.set_permissions(old.permissions());
        }
        if let Some(time) = modified {
            let _ = staged.file.set_modified(time);
        }
        sync(&staged.file)?;
        Ok(staged)
    }

    fn temporary_path(&self, number: u64) -> PathBuf {
        self.folder.join(format!(".save-{number}.tmp"))
    }

    fn create_temporary(&self) -> io::Result<Staged> {
        let mut number = 0;
        loop {
            let path = self.temporary_path(number);
            number += 1;
            let file = match step(|| File::create_new(&path)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                created => created?,
            };
            // Before the lock is ours, another writer may take the file for a leftover. Where there
            // are no locks, no writer removes anything.
            #[cfg(unix)]
            if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
                || !unix::is_named(&file, &path)?
            {
                continue;
            }
            return Ok(Staged { file, path: Some(path) });
        }
    }

    /// Makes the renames last. Only Unix can open a folder, and only if it may be listed.
    pub(super) fn sync_folder(&self) -> io::Result<()> {
        let Some(folder) = File::open(&self.folder).ok().filter(|_| cfg!(unix)) else {
            return Ok(());
        };
        sync(&folder).or_else(|error| match error.kind() {
            ErrorKind::PermissionDenied => Ok(()),
            _ => Err(error),
        })
    }
}

/// Where a chain of links ends. Unlike `fs::canonicalize`, it needs no file there.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    // Linux follows as many.
    for _ in 0..=40 {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("its links form a loop"))
}

/// A temporary file, which is removed unless it is renamed.
pub(super) struct Staged {
    file: File,
    path: Option<PathBuf>,
}

impl Staged {
    pub(super) fn rename_to(mut self, target: &Path) -> io::Result<()> {
        self.path.iter().try_for_each(|path| step(|| fs::rename(path, target)))?;
        self.path = None;
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use super::*;

    /// Writers take the lowest free number, so a gap this long means that no more follow.
    const LONGEST_GAP: usize = 16;

    /// Only root may give a file away. Others can still keep its group, if they belong to it.
    pub(super) fn copy_owner(old: &Metadata, new: &File) {
        let _ = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())));
        // Others get no more access than the old file gave. The owner must be able to lock a leftover.
        let _ = new.set_permissions(fs::Permissions::from_mode(old.mode() & 0o777 | 0o600));
    }

    /// Whether `path` still names this open file.
    pub(super) fn is_named(file: &File, path: &Path) -> io::Result<bool> {
        let held = file.metadata()?;
        Ok(fs::symlink_metadata(path)
            .is_ok_and(|named| (named.dev(), named.ino()) == (held.dev(), held.ino())))
    }

    /// It tries names and does not list the folder, which may hold very many saves.
    pub(super) fn remove_leftovers(target: &Target) {
        let (mut number, mut gap) = (0, 0);
        while gap < LONGEST_GAP {
            let was_there = remove_if_unlocked(&target.temporary_path(number));
            (number, gap) = (number + 1, if was_there { 0 } else { gap + 1 });
        }
    }

    /// Returns whether something had this name.
    fn remove_if_unlocked(path: &Path) -> bool {
        let Ok(found) = fs::symlink_metadata(path) else { return false };
        // NFS locks only a file that is open for writing, and a read-only one opens only for reading.
        if found.is_file()
            && let Ok(file) = File::options().write(true).open(path).or_else(|_| File::open(path))
            && file.try_lock().is_ok()
            && is_named(&file, path).unwrap_or(false)
        {
            let _ = fs::remove_file(path);
        }
        true
    }
}
