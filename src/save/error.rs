//! Why a save could not be written or opened.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;
#[cfg(feature = "std")]
use std::{io, path::Path};

use timer_runtime::codec::DecodeError;
use timer_schema::evolve::EvolveError;

/// What a migration fails with: any error, or text by way of `?` or `.into()`.
pub type MigrationError = Box<dyn core::error::Error + Send + Sync>;

/// The category of an [`Error`].
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let bytes = save::to_vec(&Frame::new(60), &1_u8)?;
/// let kind = |bytes| save::from_slice::<u8>(bytes).unwrap_err().kind();
/// assert_eq!(kind(&bytes[..30]), save::ErrorKind::CutShort);
/// assert_eq!(kind(b"notes"), save::ErrorKind::NotASave);
/// # Ok::<(), save::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes do not begin as a save does.
    NotASave,
    /// The save ends too early.
    CutShort,
    /// The save is not as it was written.
    Corrupt,
    /// A later release of this library wrote it.
    NewerFormat,
    /// A later version of the game wrote it.
    NewerVersion,
    /// A stored value does not fit the type that the game has now.
    Mismatch,
    /// The save holds a field, component or flag that the game neither declares nor has removed.
    WouldDrop,
    /// The save refers to a prototype that the game does not have.
    UnknownPrototype,
    /// A migration failed, is missing, or is for a version that the types do not have.
    Migration,
    /// The frame to catch up to lies before the save.
    EarlierFrame,
    /// The state nests more than 64 deep, or would take more memory than the limit.
    Limit,
    /// There is no such file: a game's first start, perhaps.
    NotFound,
    /// The file could not be read or written.
    Io,
}

/// Why a save could not be written or opened. It prints as a sentence, with `{:?}` too.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let error = save::from_slice::<u8>(&[]).unwrap_err();
/// assert_eq!(error.to_string(), "the save is cut short: it has only 0 bytes");
/// ```
pub struct Error(Box<ErrorImpl>);

struct ErrorImpl {
    kind: ErrorKind,
    message: String,
    field: Option<String>,
    source: Option<MigrationError>,
    #[cfg(feature = "std")]
    file: Option<Box<Path>>,
}

impl Error {
    /// The category of the error.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// let is_first_start = save::read::<u32>(&path).is_err_and(|it| it.kind() == save::ErrorKind::NotFound);
    /// assert!(is_first_start);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The path of the value that does not fit or is not known, such as `monsters[2].health`.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// let bytes = save::to_vec(&Frame::new(60), &vec![5, 300])?;
    /// assert_eq!(save::from_slice::<Vec<u8>>(&bytes).unwrap_err().field(), Some("[1]"));
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// The file, if the call had one.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// assert_eq!(save::read::<u32>(&path).unwrap_err().file(), Some(&*path));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(ErrorImpl {
            kind,
            message: message.to_string(),
            field: None,
            source: None,
            #[cfg(feature = "std")]
            file: None,
        }))
    }

    pub(super) fn caused_by(mut self, source: MigrationError) -> Self {
        self.0.source = Some(source);
        self
    }

    pub(super) fn at_field(mut self, path: String) -> Self {
        self.0.field = Some(path);
        self
    }

    /// Bytes that are not a valid value, found `offset` bytes into the input.
    pub(super) fn undecodable(error: DecodeError, offset: usize) -> Self {
        if error == DecodeError::TOO_LARGE {
            let message = "the save needs more memory than a load may take \
                           (`save::Options::memory_limit` raises the limit)";
            return Self::new(ErrorKind::Limit, message);
        }
        if error.is_refusal() {
            return Self::unfit(error);
        }
        let kind =
            if error == DecodeError::TOO_DEEP { ErrorKind::Limit } else { ErrorKind::Corrupt };
        Self::new(kind, format_args!("the save is corrupt: {error}, near byte {offset}"))
    }

    /// State that could not be read back.
    pub(super) fn unwritable(error: DecodeError) -> Self {
        Self::new(ErrorKind::Limit, format_args!("the state cannot be saved: {error}"))
    }

    /// Stored data that is valid, and that the game's types cannot hold.
    fn unfit(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Mismatch, format_args!("the save does not fit this game: {cause}"))
    }

    /// Bytes that were rewritten for the game's types, and that those types still refuse.
    pub(super) fn refused(error: DecodeError) -> Self {
        if error == DecodeError::TOO_LARGE {
            Self::undecodable(error, 0)
        } else {
            Self::unfit(error)
        }
    }

    pub(super) fn unevolvable(error: &EvolveError, offset: usize) -> Self {
        match error {
            EvolveError::Decode(error) => Self::undecodable(*error, offset),
            EvolveError::Mismatch(mismatch) => Self::unfit(error).at_field(mismatch.path()),
            EvolveError::UnknownType(_) => Self::new(ErrorKind::Migration, error),
        }
    }

    #[cfg(feature = "std")]
    pub(super) fn io(verb: &str, error: io::Error) -> Self {
        let is_missing = error.kind() == io::ErrorKind::NotFound;
        let kind = if is_missing { ErrorKind::NotFound } else { ErrorKind::Io };
        Self::new(kind, format_args!("cannot {verb} the save: {error}")).caused_by(error.into())
    }

    /// Names the file in the message.
    #[cfg(feature = "std")]
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.0.file = Some(file.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "std")]
        if let Some(file) = self.file() {
            let file = file.display().to_string().replace(char::is_control, "\u{fffd}");
            write!(f, "{file}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}
