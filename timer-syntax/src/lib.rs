//! The parser and checker of `timer-dsl`'s `.qtn` language.
//!
//! Text or tokens become a syntax tree, then a checked [`Model`]. The macros expand that model, and
//! the `qtn` command turns it into the schemas that the expansion would describe. Games use
//! `timer-dsl`; this crate's API follows the needs of those two, and makes no promise of its own.
//!
//! ```
//! let checked = timer_syntax::check_text("hero.qtn", b"component Hero { GameTimr Dash; }");
//! assert_eq!(checked.diagnostics[0].message(), "unknown type `GameTimr`");
//! assert_eq!(checked.model.types[0].name.text, "Hero");
//! ```

mod ast;
mod check;
mod lex;
mod load;
pub mod model;
pub mod names;
mod parse;
pub mod rust_field;
#[cfg(feature = "tools")]
mod schema;
mod source;
#[cfg(feature = "tools")]
pub mod uses;

pub use load::{Checked, Input, check_inputs, check_path, check_text, check_tokens, is_qtn_file};
pub use model::Model;
pub use source::{MAX_FILE_BYTES, Sources};
pub use timer_source::{Diagnostic, Place, Severity, printable};

/// How deep types, values and events' bases may nest.
pub const MAX_NESTING: usize = 64;

/// The most memory that one value of a type may take, not counting what its collections hold.
pub const MAX_TYPE_BYTES: u64 = 1 << 20;
