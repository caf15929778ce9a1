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
//!
//! # Updates
//! The manual has [the common changes](crate::manual::saves#updating-the-game). These are the finer
//! rules.
//!
//! - A type is identified by its name without its module. Another name is an error, so a `Farm`
//!   never opens as a `Ship` full of defaults.
//! - A new field with no default is zero. A timer's default starts on the load's frame.
//! - An integer converts to another integer type or to `FP`, and a text or a bitset to another
//!   size, if the value fits. If not, the error has the path and both types.
//! - `FrameTimer` and `GameTimer` convert to each other and to `LocalTimer`.
//! - Adding or removing a union's member called `None` keeps an empty union empty.
//! - A change that makes two keys equal is an error, with the path and both keys.
//! - Fields with no names are matched by position, and a tuple cannot change its length. A tuple
//!   struct or variant can gain last fields that have a `#[qtn(default)]`, and lose last fields
//!   with `#[qtn(removed = "2")]`.
//! - A removed name cannot be used again. Since nothing else is dropped, an older build cannot open
//!   a newer save and write it back smaller.
//!
//! Flags are matched by name, so their bits may move. A value can also hold a bit that no name
//! stands for: with `flags F { A = 1, Team = 6 }`, the value 2 is only a part of `Team`. Such a bit
//! is kept if it still has its meaning. If its mask has moved or gone, or another flag has the bit
//! now, the load fails, unless `[Removed]` names the mask or the bit, as `"0x2"`. A migration can
//! keep it by reading [`Flags::unnamed_bits`](crate::Flags::unnamed_bits).
//!
//! `[MovedFrom]` follows a field within the nearest struct or tuple that holds both types in its
//! fields, optional or not. It is an error if that holds either type twice, or if a value has none
//! around it. A component that the entity lacks is added, with its other fields at their defaults.
//!
//! ```
//! use timer_dsl::prelude::*;
//!
//! mod old {
//!     timer_dsl::qtn! { component Stats { Int32 Health; Int32 Gold; } }
//! }
//! qtn! {
//!     component Stats { Int32 Health; }
//!     component Wallet { [MovedFrom("Stats.Gold")] Int64 Coins; }
//! }
//!
//! let hero = old::Components { stats: Some(old::Stats { health: 9, gold: 42 }) };
//! let (_, hero) = save::from_slice::<Components>(&save::to_vec(&Frame::new(60), &hero)?)?;
//! assert_eq!(hero.wallet, Some(Wallet { coins: 42 }));
//! # Ok::<(), save::Error>(())
//! ```
//!
//! # Limits
//! Every truncation and every flipped bit is detected, but the checksums do not stop a player from
//! editing a save. No input causes a panic, even with valid checksums. Input past a limit is an
//! [`ErrorKind::Limit`].
//!
//! | What | Limit |
//! |---|---|
//! | nested structs and enums | 64 deep, in writing too |
//! | nested collections and options | 64 deep, in writing too |
//! | the memory that one load allocates | 2 GiB for a save of up to 32 MiB, and 64 times its size for a larger one; a state that needs more is not written |
//! | the schema | about 500,000 types and fields |
//! | the paths in a report | the first 10,000 of each kind, and 16 MiB of text |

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
///
/// ```
/// use timer_dsl::prelude::*;
///
/// mod old { timer_dsl::qtn! { struct Score { Int32 Points; } } }
/// qtn! { #pragma save_version 1 struct Score { Int32 Points; } }
///
/// // Only the two best scores are kept from now on.
/// let options = save::Options::new().migrate_to(1, |state, _frame| {
///     state.whole()?.as_items_mut().ok_or("expected a list")?.truncate(2);
///     Ok(())
/// });
/// let bytes = save::to_vec(&Frame::new(60), &[90, 70, 20].map(|points| old::Score { points }).to_vec())?;
/// assert_eq!(options.from_slice::<Vec<Score>>(&bytes)?.1.len(), 2);
/// # Ok::<(), save::Error>(())
/// ```
#[doc(inline)]
pub use timer_schema::evolve::StoredState;
#[cfg(feature = "std")]
pub use write::write_bytes;

use crate::{Frame, Save};

/// The frame and the state as a save. The same state always gives the same bytes.
///
/// State that could not be read back, because it nests more than 64 deep or would take more memory
/// than a load may, is refused.
///
/// Every timer in the state must belong to `frame`. If the state holds a second [`Frame`], then
/// [`resume`] and [`catch_up`] refuse the save. Write one for each frame, or move each part with
/// [`rebase`](crate::gameplay::rebase).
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
/// stopping again. Paused, ready and unset timers keep their state, and a `FrameTimer`'s
/// lengths go to the nearest frame. A `Span` or `Stamp` is not changed. The
/// [gameplay types](crate::gameplay) have their own rules. State that holds a [`Frame`] is refused.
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
/// before the save is an error. So is state that holds a [`Frame`].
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
/// - The folder must exist. A file system that cannot sync, as some network shares cannot, still
///   takes saves.
/// - A symbolic link is followed and stays a link, even if the file that it names does not exist
///   yet.
/// - The file keeps its permissions. On Unix it also keeps its owner and group, where the writer
///   may set them.
/// - On Unix, a write removes the temporary files that killed writers left in the folder.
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
