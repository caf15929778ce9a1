//! The `qtn!` and `include_qtn!` wrappers, which pass `$crate` on so that the dependency may be
//! renamed.

/// Declares components and other types in the `.qtn` language, in place.
///
/// The types, their prototypes and `Components` appear in the module that holds the call.
/// [The language](crate::manual::language) introduces the declarations, and the details are below.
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
///
/// # Names
/// Keywords may be in any case. A declared or imported name wins over a built-in one. Fields are `pub` and
/// snake_case: `Type` is `r#type`, and `Self` is `self_`. Types, variants, flags and constants keep their
/// spelling.
///
/// # Declarations
/// A type is `Copy` unless it holds a collection, a `String` or a `prototype_ref`. It is `Ord` unless it holds a
/// timer of any kind, a `Span`, a `SpanRange` or a `Stamp`.
///
/// - `singleton component` and `table component` are ordinary components. `Components` has a field
///   `character: Option<Character>` for each, and `globals`.
/// - An `enum` is an `Int32` unless it says otherwise. Its default is the zero variant, or else the first. A
///   second name for a value is a constant.
/// - If a member of a `union` is called `None`, the empty variant is `Empty`.
/// - An `event` has its base's fields first, and an `abstract` one has no variant of `Event`. `Event::is_synced`
///   tells the `synced` ones. `client`, `server`, `local`, `remote` and `nothashed` do nothing.
/// - A `signal`'s pointers and `ref` parameters become values. `Event` and `Signal` convert `From` their structs.
/// - `asset Spec;` generates nothing. `Spec` is a label for `asset_ref<Spec>`, and need not be declared.
/// - `#define` makes an `i32`, or an `FP` of a decimal, a `Span` of `2s`, and a `&str` of a string. A constant can
///   stand in a default, as in `STUN frames` or `DASHES x RECHARGE`. Sizes, enum values and constants may calculate
///   with whole numbers and `+ - * / << |`.
/// - `#pragma removed Horse` lets older saves lose that component, and its name cannot be used again.
///   `#pragma spacetimedb_prefix Lobby` makes SpacetimeDB know this call's types as `Lobby…`.
/// - `using …;`, other pragmas and `#region` do nothing. In this macro a `#pragma` takes at most one value and
///   `#region` is an error, since a macro cannot see where a line ends.
///
/// # Flags
/// In `flags`, a number is a mask, and a name without one gets the next higher bit, from 1. A flag of 0 needs a
/// name such as `None`, since Quantum reads it as the first bit. In a `[Flags] enum`, names count on from 0, as
/// in C#. The type has `empty`, `all`, `from_bits`, `bits`, `is_empty`, `contains`, `intersects`, `insert`,
/// `remove`, `set`, and the operators `| & ^ - !`.
///
/// ```
/// timer_dsl::qtn! {
///     flags Status : Byte { Burning, Slowed, Hidden, Harmed = Burning | Slowed }
/// }
///
/// let mut status = Status::Burning | Status::Hidden;
/// status.remove(Status::Harmed);
/// assert_eq!((status, status.bits()), (Status::Hidden, 4));
/// ```
///
/// # Field types
/// | Written | In Rust |
/// |---|---|
/// | a timer | the same, and a [`TimerPrototype`](crate::TimerPrototype) in prototypes |
/// | `Stamp` | the same; it starts unset, and is not in the prototype |
/// | `Boolean`, `Byte`, `SByte`, `Int16` … `UInt64`; `bool`, `byte`, `int`, `long` … | `bool`, `u8` … |
/// | `FPBounds2`, `FPBounds3`, `FPMatrix2x2`, `FPMatrix3x3`, `FPMatrix4x4`, `Transform2D`, `Transform2DVertical`, `Transform3D` | the same |
/// | `entity_ref`, `player_ref`, `button` | `EntityRef`, `PlayerRef`, `Button` |
/// | `asset_ref<Label>`, `prototype_ref`, `bitset[N]` | `AssetRef`, `PrototypeRef`, `BitSet` |
/// | `T?`, `array<T>[N]`, `list<T>` | `Option<T>`, `[T; N]`, `Vec<T>` |
/// | `dictionary<K, V>`, `hash_set<T>` | `BTreeMap`, `BTreeSet`; a key must be `Ord` |
/// | `Frame` | the same, in events and signals only; its default runs at 60 Hz |
///
/// An unknown name is an error. A struct field with no default gets those of the struct's fields. An enum's
/// default may be written `Idle` or `State.Idle`.
///
/// # Attributes
/// - `[Range(a, b)]` and `[RangeEx(a, b)]` are for numbers, spans and timers, and collections of them.
/// - A field under `[ExcludeFromPrototype]` starts as its default. On a type it applies to every field, and data
///   files cannot name the component.
/// - On a type, `[OnlyInPrototype("Name", "Type")]` adds a field to its prototype.
/// - `[FormerlySerializedAs]` goes on a type, a field or a variant, once for each old name.
/// - `[Removed]` also takes a flag. The name cannot be used again.
/// - `[Tooltip("…")]` is a doc comment. Those from a file are shown as plain text, so they never become links or
///   doctests.
/// - Any other `[Name(…)]` is kept in the schema. `qtn check` warns if it is close to one of these.
/// - Rust attributes go on the type, field or variant, and not on the prototype. `#![…]` goes on every type, and
///   `#[cfg]` belongs on the whole call.
///
/// # Imports
/// `import Name;` uses the Rust type of that name in the calling module, and `import some::path::Name;` the one at
/// that path. `import struct Name(8);` and `import enum Name(byte);` mean the same. Quantum's files import the
/// engine's own types, so `import FPVector2;` with no path means the built-in type.
///
/// The type must be `Debug + Clone + Default + PartialEq + Eq + Hash + Save`. It must be `Prototype` unless only
/// events, signals and excluded fields hold it. A type from another `qtn!` call is all of that. An imported
/// component needs no `Eq` or `Hash`.
///
/// # Limits
/// | Limit | |
/// |---|---|
/// | one file | 16 MiB |
/// | one value of a type, without its collections' items | 1 MiB |
/// | nesting of types, values, constants and events' bases | 64 |
/// | structs that one type's defaults make | 1,048,576 |
/// | flags in one type | 1,024 |
/// | errors shown for one call | 500 |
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
/// Files may be UTF-8, or UTF-16 with a byte order mark, with any line ends and any bytes in comments.
/// In a folder, names that start with `.` or end with `~` are skipped.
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
