//! Files as text, and diagnostics about them, for `timer-dsl`'s declarations and data files.
//!
//! ```
//! let source = timer_source::Source::decode("a.toml", b"\xEF\xBB\xBF[a]\r\nhp = ten").unwrap();
//! let shown = source.locate(9..12).render("expected a number");
//! assert_eq!(shown, "a.toml:2:6: expected a number\n2 | hp = ten\n  |      ^^^");
//! ```

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod diagnostic;
#[cfg(feature = "std")]
pub mod folder;
mod location;
mod report;
mod source;
pub mod spelling;

pub use diagnostic::{Diagnostic, Note, Severity};
pub use location::{Location, Place, printable};
pub use report::{Report, Reported};
pub use source::Source;
