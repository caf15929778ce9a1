//! The error of a decoder.

use core::fmt;

use super::limits::MAX_DEPTH;

/// Why bytes are not a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodeError(Cause);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Ended,
    TooDeep,
    TooLarge,
    Refused(&'static str),
    Invalid(&'static str),
}

impl DecodeError {
    /// The bytes end inside a value.
    pub const ENDED: Self = Self(Cause::Ended);
    /// Values nest past [`MAX_DEPTH`].
    pub const TOO_DEEP: Self = Self(Cause::TooDeep);
    /// The values would take more memory than the limit.
    pub const TOO_LARGE: Self = Self(Cause::TooLarge);

    /// A valid value cannot be saved or loaded in this way, for a reason that is a whole sentence.
    pub(crate) const fn refused(reason: &'static str) -> Self {
        Self(Cause::Refused(reason))
    }

    /// Whether the bytes are valid, and only this way of loading them is refused.
    pub const fn is_refusal(self) -> bool {
        matches!(self.0, Cause::Refused(_))
    }

    /// The bytes are not a valid `what`.
    #[cold]
    #[inline]
    pub const fn invalid(what: &'static str) -> Self {
        Self(Cause::Invalid(what))
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Cause::Ended => f.write_str("the data ends inside a value"),
            Cause::TooDeep => write!(f, "values nest more than {MAX_DEPTH} deep"),
            Cause::TooLarge => f.write_str("the values need more memory than the limit"),
            Cause::Refused(reason) => f.write_str(reason),
            Cause::Invalid(what) => write!(f, "invalid {what}"),
        }
    }
}

impl core::error::Error for DecodeError {}
