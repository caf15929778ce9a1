//! Resolves the type of a field.

use std::collections::HashSet;

use timer_schema::{REFERS_TO, TextType};
use timer_source::spelling::{folded, is_same_name};
use timer_source::{Diagnostic, Place};

use super::constant::Siblings;
use super::layout::too_large;
use super::{Checker, Reported, Symbol};
use crate::MAX_TYPE_BYTES;
use crate::ast::{self, Expr, ExprKind, Name, Path, TypeKind};
use crate::model::Type;

/// Where a type is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Site {
    State,
    /// An event or signal, to which Quantum may pass the frame or an asset itself.
    Message,
}

#[derive(Clone, Copy)]
enum Generic {
    Array,
    BitSet,
    Option,
    List,
    Set,
    Map,
    Text(fn(u32) -> TextType),
    /// A reference whose argument is only a label.
    Labelled(&'static str),
}

/// Each generic type, an example of it, and its names. Case and underscores are ignored.
const GENERICS: &[(Generic, &str, &[&str])] = &[
    (Generic::Array, "array<Type>[4]", &["array"]),
    (Generic::BitSet, "bitset[64]", &["bitset"]),
    (Generic::Option, "Type?", &["Option", "Nullable"]),
    (Generic::List, "list<Type>", &["list", "Vec", "QList", "QListPtr"]),
    (Generic::Set, "hash_set<Type>", &["hash_set", "set", "BTreeSet", "QHashSet", "QHashSetPtr"]),
    (
        Generic::Map,
        "dictionary<Key, Value>",
        &["dictionary", "BTreeMap", "QDictionary", "QDictionaryPtr"],
    ),
    (Generic::Text(TextType::Utf16), "QString<64>", &["QString"]),
    (Generic::Text(TextType::Utf8), "QStringUtf8<64>", &["QStringUtf8"]),
    (Generic::Labelled("AssetRef"), "asset_ref<Label>", &["asset_ref"]),
    (
        Generic::Labelled("PrototypeRef"),
        "prototype_ref",
        &["prototype_ref", "component_prototype_ref"],
    ),
];

/// The engine's own assets, which an event can carry without an `asset` line.
const ENGINE_ASSETS: &[&str] =
    &["AssetObject", "EntityPrototype", "EntityView", "Map", "BinaryData"];

const FLOATS: &[&str] = &["float", "double", "decimal", "Single", "Double", "f32", "f64"];

const PHYSICS: &[&str] = &[
    "Shape",
    "Hit",
    "Joint",
    "Physics",
    "Collision",
    "Trigger",
    "ExitInfo",
    "NavMesh",
    "CharacterController",
];

pub(crate) fn generic_names() -> impl Iterator<Item = &'static str> {
    GENERICS.iter().map(|(_, _, names)| names[0])
}

fn generic_named(name: &str) -> Option<(Generic, &'static str)> {
    let is_name = |known: &&str| is_same_name(known, name);
    let found = GENERICS.iter().find(|(_, _, names)| names.iter().any(is_name));
    found.map(|&(generic, form, _)| (generic, form))
}

impl Checker<'_> {
    pub(crate) fn resolve(&mut self, ty: &ast::Type, site: Site) -> Type {
        self.try_resolve(ty, site).unwrap_or(Type::Unknown)
    }

    fn try_resolve(&mut self, ty: &ast::Type, site: Site) -> Result<Type, Reported> {
        match &ty.kind {
            TypeKind::Named { path, arguments, length }
                if arguments.is_empty() && length.is_none() =>
            {
                self.plain(path, site)
            }
            TypeKind::Named { path, arguments, length } => {
                self.generic(path, arguments, length.as_ref(), ty.place, site)
            }
            TypeKind::Optional(item) => Ok(Type::Option(self.boxed(item, site)?)),
            TypeKind::List(item) => Ok(Type::List(self.boxed(item, site)?)),
            TypeKind::Array(item, length) => self.array(item, length, site),
            TypeKind::Size(_) => {
                let help = "a length goes in square brackets: `array<Type>[4]`";
                self.report.refuse(ty.place, "expected a type, found a number", help)
            }
            TypeKind::Broken => Err(Reported),
        }
    }

    fn boxed(&mut self, ty: &ast::Type, site: Site) -> Result<Box<Type>, Reported> {
        self.try_resolve(ty, site).map(Box::new)
    }

    fn plain(&mut self, path: &Path, site: Site) -> Result<Type, Reported> {
        let name = path.name.text.as_str();
        let asset = || Type::named("AssetRef").ok_or(Reported);
        match (self.types.get(name), Type::named(name)) {
            (Some(&Symbol::Declared(id)), _) => Ok(Type::Declared(id)),
            (Some(&Symbol::Imported(id)), _) => Ok(Type::Imported(id)),
            (Some(Symbol::Asset), _) if site == Site::Message => asset(),
            (None, Some(ty))
                if site == Site::State && ty.is_builtin(|builtin| builtin.path == "Frame") =>
            {
                let help = "keep a frame's number in a `UInt64`, or a deadline in a `FrameTimer`";
                let message = "only an event or a signal can hold a `Frame`";
                self.report.refuse(path.name.place, message, help)
            }
            (None, Some(ty)) => Ok(ty),
            _ if self.imports_everything => Ok(Type::Imported(self.add_import(path))),
            (None, _) if site == Site::Message && ENGINE_ASSETS.contains(&name) => asset(),
            (None, _)
                if site == Site::Message
                    && name.starts_with(char::is_uppercase)
                    && !FLOATS.contains(&name) =>
            {
                self.unimported.push(path.name.clone());
                Err(Reported)
            }
            _ => self.report.fail(self.unknown_type(&path.name)),
        }
    }

    /// The attribute for the `Buff` of a `prototype_ref<Buff>`. It warns if that is no component.
    pub(super) fn component_label(&mut self, ty: &ast::Type) -> Option<String> {
        let label = label_in(ty)?;
        let is_component = match self.types.get(&*label.text) {
            Some(&Symbol::Declared(id)) => self.model.types[id].is_in_components(),
            Some(&Symbol::Imported(id)) => self.imported_components.iter().any(|it| it.0 == id),
            _ => false,
        };
        if !is_component {
            let message = format!("`{label}` is not a component, so this label is ignored");
            let help =
                "name a component that the prototype must have, or write plain `prototype_ref`";
            self.report.add(Diagnostic::warning(label.place, message).with_help(help));
        }
        is_component.then(|| format!("{REFERS_TO}{label}>"))
    }

    /// Quantum passes any C# type to a signal with no import, so a project may have dozens.
    pub(super) fn report_unimported(&mut self) {
        let (mut names, mut seen) = (std::mem::take(&mut self.unimported), HashSet::new());
        names.retain(|name| seen.insert(name.text.clone()));
        let each = |spell: fn(&Name) -> String, between| {
            names.iter().map(spell).collect::<Vec<_>>().join(between)
        };
        match &names[..] {
            [] => {}
            [name] => self.report.add(self.unknown_type(name)),
            [first, ..] => self.report.error(
                first.place,
                format!("unknown types in signals or events: {}", each(|name| format!("`{name}`"), ", ")),
                format!(
                    "to use Rust types of these names, add `{}`; until you have written them, add `{}`",
                    each(|name| format!("import {name};"), " "),
                    each(|name| format!("struct {name} {{}}"), " "),
                ),
            ),
        }
    }

    fn unknown_type(&self, name: &Name) -> Diagnostic {
        let error = |message: String| Diagnostic::error(name.place, message);
        let text = name.text.as_str();
        let import = format!("to use a Rust type of this name, add `import {name};`");
        if FLOATS.contains(&text) {
            let why = "machines round floats differently, so their games would drift apart";
            return error(format!("`{name}` is not allowed: {why}"))
                .with_help("use `FP`, a fixed-point number that is the same everywhere");
        }
        if ["usize", "isize", "nint", "nuint"].contains(&text) {
            return error(format!("`{name}` is not allowed: its width differs between machines"))
                .with_help("use a fixed width, such as `UInt32` or `Int64`");
        }
        if let Some(Symbol::Asset) = self.types.get(text) {
            return error(format!("`{name}` is an asset, which a field can only refer to"))
                .with_help(format!("write `asset_ref<{name}>`"));
        }
        if let Some((_, form)) =
            generic_named(text).filter(|_| text.starts_with(|c: char| c.is_lowercase() || c == 'Q'))
        {
            return error(format!("`{name}` is not a whole type"))
                .with_help(format!("write `{form}`"));
        }
        let builtins = Type::builtin_names().map(|name| -> &str { name });
        let known = self.suggestions.iter().copied().chain(builtins);
        error(format!("unknown type `{name}`")).with_help(match self.did_you_mean(name, known) {
            _ if self.events.contains_key(text) => {
                format!("`{name}` is an event; put the fields to share in a `struct`, or, {import}")
            }
            _ if ["Timer", "Cooldown"].iter().any(|vague| text.eq_ignore_ascii_case(vague)) => {
                "write `GameTimer`, which slows down and pauses with the game, or `FrameTimer`, which \
                does not"
                    .to_owned()
            }
            Some(guess) => format!("{guess} Or, {import}"),
            None if PHYSICS.iter().any(|prefix| text.starts_with(prefix)) => {
                format!("Quantum's physics and navigation types are not built in; {import}")
            }
            None => format!("declare it, or, {import}"),
        })
    }

    fn generic(
        &mut self,
        path: &Path,
        arguments: &[ast::Type],
        length: Option<&Expr>,
        place: Place,
        site: Site,
    ) -> Result<Type, Reported> {
        let name = &path.name;
        let Some((generic, form)) = generic_named(&name.text) else {
            if self.imports_everything {
                return Ok(Type::Imported(self.add_import(path)));
            }
            return self.report.fail(self.not_generic(name, arguments.is_empty(), place));
        };
        match (generic, arguments, length) {
            (Generic::Array, [item], Some(length)) => self.array(item, length, site),
            (Generic::BitSet, [], Some(bits)) => {
                Ok(Type::BitSet(self.size(bits, MAX_TYPE_BYTES * 8)?))
            }
            (Generic::Option, [item], None) => Ok(Type::Option(self.boxed(item, site)?)),
            (Generic::List, [item], None) => Ok(Type::List(self.boxed(item, site)?)),
            (Generic::Set, [item], None) => Ok(Type::Set(self.boxed(item, site)?)),
            (Generic::Map, [key, value], None) => {
                let (key, value) = (self.boxed(key, site), self.boxed(value, site));
                Ok(Type::Map(key?, value?))
            }
            (Generic::Text(kind), [size], None) => {
                let size = match &size.kind {
                    TypeKind::Size(size) => size.clone(),
                    TypeKind::Named { path, .. } => {
                        Expr { place: size.place, kind: ExprKind::Path(path.clone()) }
                    }
                    _ => {
                        let message = "expected a size in bytes";
                        return self.report.refuse(size.place, message, format!("write `{form}`"));
                    }
                };
                Ok(Type::Text(kind(self.size(&size, MAX_TYPE_BYTES)?)))
            }
            (Generic::Labelled(reference), [_], None) => Type::named(reference).ok_or(Reported),
            (Generic::Array, [_], None) => {
                let help = format!("write `{form}`, or `list<Type>` for one that grows");
                self.report.refuse(place, "this array has no length", help)
            }
            _ => {
                let help = format!("write `{form}`");
                self.report.refuse(place, format!("wrong arguments for `{name}`"), help)
            }
        }
    }

    fn not_generic(&self, name: &Name, has_only_length: bool, place: Place) -> Diagnostic {
        if has_only_length {
            return Diagnostic::error(place, format!("`{name}` takes no length"))
                .with_help(format!("an array is written `array<{name}>[4]`"));
        }
        if self.types.contains_key(name.text.as_str()) || Type::named(&name.text).is_some() {
            return Diagnostic::error(place, format!("`{name}` takes no type arguments"))
                .with_help("remove the `<…>`; for a generic Rust type, import an alias of it");
        }
        let help = match name.text.as_str() {
            "HashMap" | "Map" | "map" => Some(
                "write `dictionary<Key, Value>`, which keeps one order on every machine".to_owned(),
            ),
            _ => self.did_you_mean(name, generic_names()),
        };
        Diagnostic::error(name.place, format!("unknown type `{name}`")).with_help(
            help.unwrap_or_else(|| {
                "the collections are `array`, `list`, `dictionary` and `hash_set`".to_owned()
            }),
        )
    }

    fn array(&mut self, item: &ast::Type, length: &Expr, site: Site) -> Result<Type, Reported> {
        let (item, length) = (self.boxed(item, site), self.size(length, MAX_TYPE_BYTES));
        Ok(Type::Array(item?, length?))
    }

    fn size(&mut self, expr: &Expr, most: u64) -> Result<u32, Reported> {
        let size = self.integer(expr, &Siblings::new())?;
        match u32::try_from(size) {
            Ok(size) if (1..=most).contains(&size.into()) => Ok(size),
            _ if size < 1 => {
                let message = format!("a size of {size} holds nothing");
                self.report.refuse(expr.place, message, "make it at least 1")
            }
            _ => self.report.fail(too_large(expr.place, &format!("a size of {size} is"))),
        }
    }
}

/// The label of a reference to a prototype, or of those that a collection holds as its values.
fn label_in(ty: &ast::Type) -> Option<&Name> {
    match &ty.kind {
        TypeKind::Named { path, arguments, .. } => match &arguments.last()?.kind {
            TypeKind::Named { path: label, .. }
                if folded(&path.name.text).ends_with("prototyperef") =>
            {
                Some(&label.name)
            }
            _ => label_in(arguments.last()?),
        },
        TypeKind::Optional(item) | TypeKind::List(item) | TypeKind::Array(item, _) => {
            label_in(item)
        }
        TypeKind::Size(_) | TypeKind::Broken => None,
    }
}
