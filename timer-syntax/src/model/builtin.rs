//! Every name that the language has for a built-in type.

use timer_schema::{BUILTINS, Builtin, IntType, TextType};

use super::ty::Type;

/// Quantum's name, C#'s and Rust's.
const INTEGERS: &[(IntType, [&str; 3])] = &[
    (IntType::U8, ["Byte", "byte", "u8"]),
    (IntType::I8, ["SByte", "sbyte", "i8"]),
    (IntType::U16, ["UInt16", "ushort", "u16"]),
    (IntType::I16, ["Int16", "short", "i16"]),
    (IntType::U32, ["UInt32", "uint", "u32"]),
    (IntType::I32, ["Int32", "int", "i32"]),
    (IntType::U64, ["UInt64", "ulong", "u64"]),
    (IntType::I64, ["Int64", "long", "i64"]),
    (IntType::U128, ["UInt128", "UInt128", "u128"]),
    (IntType::I128, ["Int128", "Int128", "i128"]),
];

const SYNONYMS: &[(&str, &str)] = &[
    ("Boolean", "bool"),
    ("QBoolean", "bool"),
    ("string", "String"),
    ("Char", "UInt16"),
    ("entity_ref", "EntityRef"),
    ("player_ref", "PlayerRef"),
    ("asset_ref", "AssetRef"),
    ("AssetGuid", "AssetRef"),
    ("prototype_ref", "PrototypeRef"),
    ("entity_prototype_ref", "PrototypeRef"),
    ("EntityPrototypeRef", "PrototypeRef"),
    ("component_prototype_ref", "PrototypeRef"),
    ("ComponentPrototypeRef", "PrototypeRef"),
    ("MapEntityId", "Int32"),
    ("button", "Button"),
    ("InputDirection", "FPVector2"),
    ("InputDirectionMagnitude", "FPVector2"),
    ("InputPitchYaw", "FPVector2"),
    ("FPMatrix", "FPMatrix3x3"),
    ("NullableNonNegativeFP", "NullableFP"),
];

impl Type {
    /// The built-in type of this name that takes no arguments.
    pub(crate) fn named(name: &str) -> Option<Type> {
        let name =
            SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map_or(name, |(_, name)| name);
        if let Some((int, _)) = INTEGERS.iter().find(|(_, names)| names.contains(&name)) {
            return Some(Type::Int(*int));
        }
        if let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name() == name) {
            return Some(Type::builtin(builtin));
        }
        let size = |prefix| {
            name.strip_prefix(prefix)?.parse().ok().filter(|size| (1..=4096).contains(size))
        };
        match name {
            "bool" => Some(Type::Bool),
            "String" => Some(Type::Text(TextType::Unbounded)),
            "PlayerRefSet" => Some(Type::BitSet(128)),
            "NullableFP" | "NullableFPVector2" | "NullableFPVector3" => {
                Some(Type::Option(Box::new(Type::named(name.strip_prefix("Nullable")?)?)))
            }
            // Quantum 2 has a type `AssetRefFoo` for each asset `Foo`.
            _ if name
                .strip_prefix("AssetRef")
                .is_some_and(|asset| asset.starts_with(char::is_uppercase)) =>
            {
                Type::named("AssetRef")
            }
            _ => (size("QStringUtf8_")
                .map(TextType::Utf8)
                .or(size("QString").map(TextType::Utf16))
                .map(Type::Text))
            .or(size("BitSet").map(Type::BitSet)),
        }
    }

    /// Whether Quantum has a built-in type of this name for a game's state, as it has `FPVector2`.
    pub(crate) fn is_quantum_name(name: &str) -> bool {
        let is_ours = |builtin: &Builtin| builtin.path != builtin.name();
        !["Span", "Scale", "Stamp", "Frame", "PrototypeRef"].contains(&name)
            && Type::named(name).is_some_and(|ty| !ty.is_builtin(is_ours))
    }

    /// The names that [`Type::named`] knows, to suggest one.
    pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
        let builtins = BUILTINS.iter().map(Builtin::name);
        let integers = INTEGERS.iter().flat_map(|(_, names)| *names);
        builtins
            .chain(integers)
            .chain(SYNONYMS.iter().map(|(name, _)| *name))
            .chain(["bool", "String"])
    }
}
