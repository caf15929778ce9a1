//! Writes a save to disk.

use std::path::Path;

use super::atomic::Target;
use super::{Error, previous};

/// Puts bytes from [`to_vec`](super::to_vec) on disk as safely as [`write`](super::write) does.
///
/// With it a game can take the save in one frame, and wait for the disk on another thread.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot1.save");
/// let bytes = save::to_vec(&Frame::new(60), &250_u32)?;
/// let writer = std::thread::spawn(move || save::write_bytes(path, &bytes));
/// writer.join().unwrap()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    write_keeping(path.as_ref(), bytes, 0)
}

/// Writes a save, and keeps up to `count` of the saves that it follows.
pub(super) fn write_keeping(path: &Path, bytes: &[u8], count: u32) -> Result<(), Error> {
    let write = || {
        let target = Target::resolve(path)?;
        // The new save is on disk before any older one moves, so a full disk changes nothing.
        let new = target.stage(bytes, None)?;
        previous::keep(&target, count)?;
        new.rename_to(target.path())?;
        target.sync_folder()
    };
    write().map_err(|error| Error::io("write", error).in_file(path))
}
