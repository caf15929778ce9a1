//! Saves that open after the game has changed, and checksums that prove two states equal.
//!
//! A save holds a [`Frame`], any state that is [`Save`], and the names and types of that state.
//! When the game's types have changed, fields are matched by name. [`Options`] adds migrations,
//! and earlier saves to fall back on. The manual has a page on
//! [saves](crate::manual::saves).
//!
//! | To get | Load with |
//! |---|---|
//! | the run as it was, bit for bit | [`from_slice`] |
//! | the time left, on another frame | [`resume`] |
//! | the deadlines, on a later frame of the same run | [`catch_up`] |
//!
//! ```
//! use timer_dsl::prelude::*;
//!
//! let mut frame = Frame::new(60);
//! let cooldown = GameTimer::from_seconds(&frame, 2);
//! frame.advance_by(30);
//! let bytes = save::to_vec(&frame, &cooldown)?;
//!
//! assert_eq!(save::from_slice::<GameTimer>(&bytes)?, (frame, cooldown));
//!
//! let next_level = Frame::new(30);
//! let resumed: GameTimer = save::resume(&bytes, &next_level)?;
//! assert_eq!(resumed.remaining_seconds(&next_level), fp!(1.5));
//! # Ok::<(), save::Error>(())
//! ```

#[cfg(feature = "std")]
mod atomic;
pub(crate) mod container;
mod encoded;
mod error;
#[cfg(all(test, feature = "std"))]
mod interrupted;
pub(crate) mod load;
mod nested;
mod options;
#[cfg(feature = "std")]
mod previous;
#[cfg(feature = "std")]
mod read;
mod report;
mod snapshot;
pub(crate) mod stored_schema;
#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
pub(crate) mod world;
#[cfg(feature = "std")]
mod write;

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::path::Path;

pub use container::Opened;
pub use encoded::Encoded;
pub use error::{Error, ErrorKind, MigrationError};
pub use options::Options;
#[cfg(feature = "std")]
pub use previous::ChosenFile;
#[cfg(feature = "std")]
pub use read::read_bytes;
pub use report::Report;
pub use snapshot::{from_snapshot, to_snapshot};
pub use timer_runtime::save::checksum;
pub use timer_schema::diff::{Diff, Difference, diff};
pub use timer_schema::evolve::StoredState;
#[cfg(feature = "std")]
pub use write::write_bytes;

use crate::{Frame, Save};

/// The frame and the state as a save. The same state always gives the same bytes.
///
/// State that could not be read back, because it nests more than 64 deep or would take more memory
/// than a load may, is refused.
///
/// Every timer in the state must belong to `frame`. Timers of a second [`Frame`] inside the state
/// are misread by [`resume`], [`catch_up`], the defaults of new timers and `qtn inspect`.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let bytes = save::to_vec(&Frame::new(60), &vec![1_u8, 2])?;
/// assert_eq!(bytes, save::to_vec(&Frame::new(60), &vec![1_u8, 2])?);
/// # Ok::<(), save::Error>(())
/// ```
pub fn to_vec<S: Save>(frame: &Frame, state: &S) -> Result<Vec<u8>, Error> {
    Options::new().to_vec(frame, state)
}

/// The frame and the state exactly as they were saved, so that the run goes on bit for bit.
///
/// A save of an older version than the types declare is refused: it needs [`Options::migrate_to`].
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let bytes = save::to_vec(&Frame::new(60), &300_u16)?;
/// assert_eq!(save::from_slice::<i64>(&bytes)?.1, 300);
/// assert!(save::from_slice::<u8>(&bytes).is_err());
/// # Ok::<(), save::Error>(())
/// ```
pub fn from_slice<S: Save>(bytes: &[u8]) -> Result<(Frame, S), Error> {
    Options::new().from_slice(bytes)
}

/// The state on another frame, as if no time had passed: a character entering a new level.
///
/// Every timer and scheduler keeps its time left, in seconds if the rate differs, and time left
/// never rounds to zero. An ended timer stays ended, with its overshoot, and does not report
/// stopping again. A `Span` or `Stamp` is not changed. Every timer is taken to belong to the
/// save's frame, even if the state holds another [`Frame`].
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let frame = Frame::new(60);
/// let bytes = save::to_vec(&frame, &FrameTimer::from_frames(&frame, 1))?;
///
/// // One frame at 60 Hz is a sixth of a frame at 10 Hz, which rounds up.
/// let slow = Frame::new(10);
/// assert_eq!(save::resume::<FrameTimer>(&bytes, &slow)?.remaining_frames(&slow), 1);
/// # Ok::<(), save::Error>(())
/// ```
pub fn resume<S: Save>(bytes: &[u8], frame: &Frame) -> Result<S, Error> {
    Options::new().resume(bytes, frame)
}

/// The state on a later frame of the same run: a chunk that went on growing while unloaded.
///
/// Every timer and scheduler keeps its deadline, in seconds if the rate differs. A frame from
/// before the save is an error. Every timer is taken to belong to the save's frame, even if the
/// state holds another [`Frame`].
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let mut frame = Frame::new(60);
/// frame.advance();
/// let bytes = save::to_vec(&frame, &FrameTimer::from_frames(&frame, 100))?;
///
/// frame.advance_by(70);
/// assert_eq!(save::catch_up::<FrameTimer>(&bytes, &frame)?.remaining_frames(&frame), 30);
/// assert!(save::catch_up::<FrameTimer>(&bytes, &Frame::new(60)).is_err());
/// # Ok::<(), save::Error>(())
/// ```
pub fn catch_up<S: Save>(bytes: &[u8], frame: &Frame) -> Result<S, Error> {
    Options::new().catch_up(bytes, frame)
}

/// Writes a save so that, whatever stops the program, the file is the old save or the new one.
///
/// It goes to a hidden file beside `path`, which is synced and renamed; then the folder is synced.
///
/// The folder must exist. A link is followed, and the file keeps its permissions and its owner.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot1.save");
/// save::write(&path, &Frame::new(60), &250_u32)?;
/// assert_eq!(save::read::<u32>(&path)?.1, 250);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "std")]
pub fn write<S: Save>(path: impl AsRef<Path>, frame: &Frame, state: &S) -> Result<(), Error> {
    Options::new().write(path, frame, state)
}

/// Like [`from_slice`], from a file. Errors name the file.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot1.save");
/// let gold = match save::read::<u32>(&path) {
///     Ok((_frame, gold)) => gold,
///     Err(error) if error.kind() == save::ErrorKind::NotFound => 0,
///     Err(error) => return Err(error.into()),
/// };
/// assert_eq!(gold, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "std")]
pub fn read<S: Save>(path: impl AsRef<Path>) -> Result<(Frame, S), Error> {
    Options::new().read(path)
}
