//! The procedural macros of `timer-dsl`. Use them through that crate.
//!
//! `declared` lowers the checked model of a `qtn!` or `include_qtn!` call, and `derive` a Rust type,
//! to the same `Item`, from which `expand` writes the traits.

mod declared;
mod derive;
mod errors;
mod expand;
mod include;
mod item;
mod manual;
mod tokens;

use proc_macro::TokenStream;
use proc_macro2::Span;

use tokens::Root;

/// `qtn!`, with the path of `timer-dsl` as its first token.
#[doc(hidden)]
#[proc_macro]
pub fn expand_qtn(input: TokenStream) -> TokenStream {
    let (root, declarations) = Root::split_off(input.into());
    declared::expand(&timer_syntax::check_tokens(declarations), &root, Span::call_site()).into()
}

/// `include_qtn!`, with the path of `timer-dsl` as its first token.
#[doc(hidden)]
#[proc_macro]
pub fn expand_include_qtn(input: TokenStream) -> TokenStream {
    let (root, paths) = Root::split_off(input.into());
    include::expand(paths, &root).into()
}

/// The pages of the calling crate's `docs` folder, as modules.
#[doc(hidden)]
#[proc_macro]
pub fn manual(untested: TokenStream) -> TokenStream {
    let span = Span::call_site();
    let failed = |error| errors::compile_error(span, span, &format!("cannot read docs/: {error}"));
    manual::expand(untested.into()).unwrap_or_else(failed).into()
}

/// Lets a struct or enum be saved, loaded after it has changed, checksummed and compared.
///
/// | `#[qtn(…)]` | On | Meaning |
/// |---|---|---|
/// | `default = 2s` | a field | its value when an older save lacks it: a literal of the `.qtn` language, or a Rust expression |
/// | `formerly = "old"` | a type, variant or field | a name that older saves may use; repeat it for each |
/// | `removed = "old"` | a type or variant | a field that older saves may lose |
/// | `moved_from = "Stats.gold"` | a field | the type and field that older saves have it in |
/// | `version = 3` | a type | the version of the saves that hold it |
/// | `as = T` | a type or field | saves it as `T`; needs `Clone`, `Into<T>` and `TryFrom<T>`, and for a prototype `From<T>` |
/// | `text` | a type | data files and serde spell it with its `FromStr` and `Display`; it is its own prototype, and must be `Clone` |
/// | `crate = path` | a type | where `timer-dsl` is, if the dependency was renamed |
///
/// It takes structs, tuple structs and enums, generic ones too. It sees only how a type is spelled,
/// and reads `default` and `range` for the built-in type of that name. If a type of yours has such a
/// name, spell it by an alias in a field that has either.
#[proc_macro_derive(Save, attributes(qtn))]
pub fn derive_save(input: TokenStream) -> TokenStream {
    derive::expand(input.into(), derive::save).into()
}

/// Lets data files describe a struct or enum, and generates its type `…Prototype`.
///
/// Data files write a variant as `{ Guard = { radius = 5 } }` or `{ Move = [1, 2] }`, and in RON as
/// `Guard(radius: 5)` or `Move(1, 2)`.
///
/// An enum whose variants hold nothing is its own prototype, and must be `Clone`. Besides the
/// attributes of [`Save`](derive@Save), these apply:
///
/// | `#[qtn(…)]` | On | Meaning |
/// |---|---|---|
/// | `default = 2s` | a field | its value when no data file sets it; for a type with a prototype of its own, write that: `WeaponPrototype { … }` |
/// | `default` | a variant | the variant when no data file sets it; else the `#[default]` one, else the first |
/// | `range = 0..=100` | a field | the values that data files may give it; also `(0, 100)`, and `0..101` for integers |
/// | `exclude` | a field | leaves it out of the prototype, so that it starts as its `default`, or else as `Default::default()` |
/// | `start_only` | a field | the prototype gives only its first value, so retuning leaves it alone |
#[proc_macro_derive(Prototype, attributes(qtn))]
pub fn derive_prototype(input: TokenStream) -> TokenStream {
    derive::expand(input.into(), derive::prototype).into()
}
