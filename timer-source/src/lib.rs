//! What `timer-dsl`'s `.qtn` files and data files share. The API may change in any release.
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

#[cfg(feature = "std")]
pub mod folder;
mod location;
mod source;
pub mod spelling;

pub use location::{Location, printable};
pub use source::Source;
