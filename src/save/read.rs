//! Reads a save from disk.

use alloc::vec::Vec;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Error;
use super::container::{HEADER_SIZE, Header};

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
