//! The `qtn!` and `include_qtn!` wrappers, which pass `$crate` on so that the dependency may be
//! renamed.

/// Declares components and other types in the `.qtn` language, in place.
///
/// The types, their prototypes and `Components` appear in the module that holds the call.
/// [The language](crate::manual::language) is the reference.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// qtn! {
///     component Character {
///         GameTimer SkillCooldown = 2s;
///         Int32 Health = 100;
///     }
/// }
///
/// let frame = Frame::new(60);
/// let hero: Character = CharacterPrototype::default().materialize(&frame);
/// assert_eq!(hero.health, 100);
/// assert_eq!(hero.skill_cooldown.remaining_seconds(&frame), fp!(2));
/// ```
#[macro_export]
macro_rules! qtn {
    ($($declarations:tt)*) => {
        $crate::__private::expand_qtn! { $crate $($declarations)* }
    };
}

/// Like [`qtn!`], for a `.qtn` file or every one under a folder.
///
/// A path is relative to the crate's `Cargo.toml`, and may start with an environment variable, as
/// `"$OUT_DIR/qtn"` does. Several paths, separated by commas, form one namespace.
///
/// An edit to an included file rebuilds the crate. To notice a new file too, print
/// `cargo::rerun-if-changed=FOLDER` from `build.rs`.
///
/// ```
/// timer_dsl::include_qtn!("tests/language/qtn/village");
///
/// assert_eq!(WellPrototype::default().buckets, 3);
/// ```
#[macro_export]
macro_rules! include_qtn {
    ($($paths:tt)*) => {
        $crate::__private::expand_include_qtn! { $crate $($paths)* }
    };
}
