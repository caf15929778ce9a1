//! Saves on disk.

use alloc::vec::Vec;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Error;
use super::atomic::Target;
use super::container::{HEADER_SIZE, Header};
use super::previous;

/// The bytes of a save file, for [`resume`](super::resume) and [`catch_up`](super::catch_up).
///
/// A file that is not a save is refused after its first bytes, however large it is.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("hero.save");
/// let frame = Frame::new(60);
/// save::write(&path, &frame, &GameTimer::from_seconds(&frame, 2))?;
///
/// let next_level = Frame::new(30);
/// let skill: GameTimer = save::resume(&save::read_bytes(&path)?, &next_level)?;
/// assert_eq!(skill.remaining_ticks(&next_level), fp!(60));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
    let path = path.as_ref();
    let unreadable = |error| Error::io("read", error).in_file(path);
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    (&mut file).take(HEADER_SIZE as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let header = Header::parse(&bytes).map_err(|error| error.in_file(path))?;
    // One allocation of the right size, where growing would take up to twice as much.
    let size = file.metadata().map_or(0, |file| file.len().min(header.length));
    bytes.try_reserve_exact(size as usize).map_err(|error| unreadable(error.into()))?;
    // It reads past the stated length, so that a file which goes on is noticed.
    file.take(header.length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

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
