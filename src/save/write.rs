//! Writes a save to disk.

use std::path::Path;

use super::atomic::Target;
use super::container::check_whole;
use super::{Error, previous};

/// Puts bytes from [`to_vec`](super::to_vec) on disk as safely as [`write`](super::write) does.
///
/// With it a game can take the save in one frame, and wait for the disk on another thread. Bytes that
/// are not a whole save are refused.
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
    check_whole(bytes).map_err(|error| error.in_file(path))?;
    let write = || {
        let target = Target::resolve(path)?;
        let new = target.stage(bytes, None)?;
        let old = if count > 0 { previous::copy(&target)? } else { None };
        previous::claim(&target)?;
        new.rename_to(target.path())?;
        target.sync_folder().map(|()| (target, old))
    };
    let (target, old) = write().map_err(|error| Error::io("write", error).in_file(path))?;
    // No earlier save moves until the new one is in place, so a failed write costs none of them.
    let kept = old.map_or(Ok(()), |old| {
        previous::keep(old, target.path(), count).and_then(|()| target.sync_folder())
    });
    kept.map_err(|error| Error::io("keep the previous version of", error).in_file(path))
}
