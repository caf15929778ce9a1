//! Types as data, for `timer-dsl` and for tools that read its declarations and saves.
//!
//! A game uses [`Value`] in its migrations, through `timer-dsl`, and needs nothing else from here.
//!
//! ```
//! use timer_runtime::IntVector2;
//! use timer_schema::{Schema, Value, evolve::Evolver};
//!
//! // A field that a value lacks gets its default.
//! let mut cell = Value::of(&IntVector2::new(3, 4));
//! cell.as_record_mut().unwrap().remove("y");
//! let bytes = Evolver::value(&Schema::of::<IntVector2>(), &cell, None).unwrap();
//! assert_eq!(timer_runtime::save::decoded(&bytes), Some(IntVector2::new(3, 0)));
//! ```

#![no_std]

extern crate alloc;

mod builtin;
pub mod diff;
pub mod evolve;
mod graph;
mod index;
mod names;
mod prototype;
mod range;
mod schema;
mod value;

pub use builtin::{BUILTINS, Builtin, REFERS_TO};
pub use graph::{links, reachable};
pub use names::{NameIndex, pascal_case};
pub use prototype::PrototypeRules;
pub use range::is_within;
pub use schema::Schema;
pub use timer_runtime::save::bytes_of;
pub use timer_runtime::schema::*;
pub use timer_runtime::view::{Part, Parts, View};
pub use value::{Flags, Record, Value, Variant, validate};
