//! A game's whole schema as a file, with which `qtn --schema` checks the types written in Rust too.

use alloc::string::String;
use alloc::vec::Vec;
use std::collections::BTreeMap;
use std::path::Path;

use timer_data::foreign::UNSETTABLE;
use timer_data::{components, is_foreign};
use timer_runtime::codec::{Decoder, Encoder};
use timer_schema::{
    BUILTINS, ConstantId, Label, Name, Schema, SchemaBuilder, Spelling, Type, TypeId, TypeTable,
};

use crate::save::stored_schema::{read_schema, write_types};
use crate::save::{Error, ErrorKind};
use crate::{ComponentSet, Frame, Save, save};

/// Writes the schema of `C`'s prototypes. In Bevy, `WorldSaves::write_schema` adds the reflected components.
///
/// ```
/// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
/// # let folder = tempfile::tempdir()?;
/// timer_dsl::schema_file::write::<Components>(folder.path().join("game.schema"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write<C: ComponentSet>(path: impl AsRef<Path>) -> Result<(), Error> {
    write_schema(&Schema::of::<C::Prototype>(), path.as_ref())
}

/// The types as a save stores them, and then what a save leaves out, in the order of the types.
#[derive(Save, Default)]
#[qtn(crate = crate)]
struct GameSchema {
    types: Vec<u8>,
    root: u32,
    constants: Vec<(u32, Vec<u8>)>,
    spellings: Vec<Option<String>>,
    /// Former names, docs and attributes.
    labels: Vec<(Vec<String>, String, Vec<String>)>,
    /// Defaults and ranges.
    fields: Vec<(Option<u32>, Option<[u32; 2]>)>,
    /// Default variants, and the aliases of each variant.
    choices: Vec<(usize, Vec<Vec<String>>)>,
}

fn for_each_label(ty: &mut Type, mut visit: impl FnMut(&mut Label)) {
    match ty {
        Type::Struct(it) => visit(&mut it.label),
        Type::Enum(it) => it.variants.iter_mut().for_each(|variant| visit(&mut variant.label)),
        Type::Flags(it) => it.flags.iter_mut().for_each(|flag| visit(&mut flag.label)),
        _ => {}
    }
    ty.fields_mut().for_each(|field| visit(&mut field.label));
}

fn key(spelling: &Spelling) -> String {
    alloc::format!("{:?} {} {}", spelling.notation, spelling.expected, spelling.example)
}

pub(crate) fn write_schema(schema: &Schema, path: &Path) -> Result<(), Error> {
    let texts = |names: &[Name]| names.iter().map(|name| String::from(&**name)).collect();
    let (mut file, mut types) = (GameSchema::default(), Encoder::default());
    write_types(schema, &mut types);
    (file.types, file.root) = (types.into_bytes(), schema.root().0);
    file.constants.extend(schema.constants().iter().map(|(ty, bytes)| (ty.0, bytes.clone())));
    for (id, mut ty) in schema.types().map(|(id, ty)| (id, ty.clone())) {
        file.spellings.push(schema.spelling(id).map(key));
        for_each_label(&mut ty, |it| {
            file.labels.push((texts(&it.formerly), (*it.docs).into(), texts(&it.attributes)))
        });
        file.fields.extend(
            ty.fields_mut()
                .map(|it| (it.default.map(|id| id.0), it.range.map(|ends| ends.map(|id| id.0)))),
        );
        if let Type::Enum(choice) = ty {
            file.choices.push((
                choice.default,
                choice.variants.iter().map(|it| texts(&it.aliases)).collect(),
            ));
        }
    }
    save::write(path, &Frame::new(60), &file)
}

impl GameSchema {
    /// Also the types whose text form only the game can read.
    fn into_schema(self) -> Option<(Schema, Vec<TypeId>)> {
        let names = |texts: Vec<String>| texts.into_iter().map(Name::from).collect();
        let stored = read_schema(&mut Decoder::new(&self.types)).ok()?;
        let mut types: Vec<_> = stored.types().map(|(_, ty)| ty.clone()).collect();
        let (mut labels, mut fields, mut choices) =
            (self.labels.into_iter(), self.fields.into_iter(), self.choices.into_iter());
        let constant = |id: u32| ((id as usize) < self.constants.len()).then_some(ConstantId(id));
        for ty in &mut types {
            for_each_label(ty, |label| {
                let (formerly, docs, attributes) = labels.next().unwrap_or_default();
                (label.formerly, label.docs, label.attributes) =
                    (names(formerly), docs.into(), names(attributes));
            });
            for (field, (default, range)) in ty.fields_mut().zip(&mut fields) {
                field.default = default.and_then(constant);
                field.range = range.and_then(|[min, max]| Some([constant(min)?, constant(max)?]));
            }
            if let Type::Enum(choice) = ty {
                let (default, aliases) =
                    choices.next().filter(|it| it.0 < choice.variants.len())?;
                choice.default = default;
                choice
                    .variants
                    .iter_mut()
                    .zip(aliases)
                    .for_each(|(it, aliases)| it.aliases = names(aliases));
            }
        }
        let mut known = BTreeMap::from([(key(&UNSETTABLE), &UNSETTABLE)]);
        for table in BUILTINS
            .iter()
            .flat_map(|it| [it.describe, it.describe_prototype])
            .map(SchemaBuilder::table_of)
        {
            known.extend(
                table.types().filter_map(|(id, _)| table.spelling(id)).map(|it| (key(it), it)),
            );
        }
        let spellings: Vec<_> =
            self.spellings.iter().map(|it| known.get(it.as_ref()?).copied()).collect();
        let texts = (0..)
            .zip(&self.spellings)
            .filter(|(at, it)| it.is_some() && spellings[*at as usize].is_none());
        let texts = texts.map(|(at, _)| TypeId(at)).collect();
        let ty = |id: u32| ((id as usize) < types.len()).then_some(TypeId(id));
        let constants = self.constants.into_iter().map(|(id, bytes)| Some((ty(id)?, bytes)));
        let (constants, root) = (constants.collect::<Option<_>>()?, ty(self.root)?);
        Some((Schema::new(TypeTable::new(types, root, spellings, constants), []), texts))
    }
}

/// The schema of some declarations' prototypes, with what only the game knows added from its file:
/// the imported types, and an engine's components. The declarations may be newer than the file.
#[doc(hidden)]
pub fn complete(declared: &Schema, path: &Path) -> Result<Schema, &'static str> {
    const UNUSABLE: &str = "this is no schema file that a game wrote";
    let (_, file) = save::read::<GameSchema>(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => "there is no such schema file: run the game so that it writes one",
        ErrorKind::Io => "the schema file cannot be read",
        _ => UNUSABLE,
    })?;
    let (game, texts) = file.into_schema().ok_or(UNUSABLE)?;
    let is_text = |id| texts.contains(&id);
    let holds_text = |id| !texts.is_empty() && reachable(&game, id).into_iter().any(is_text);

    // The game's types follow the declared ones.
    let (mut builder, mut given, first) =
        (SchemaBuilder::default(), Vec::new(), declared.types().len() as u32);
    let mut imports = BTreeMap::new();
    find_imports([declared, &game], [declared.root(), game.root()], &mut imports);
    for (schema, offset) in [(declared, 0), (&game, first)] {
        for (id, ty) in schema.types() {
            let (mut ty, new) = (ty.clone(), builder.reserve());
            for field in ty.fields_mut() {
                let mut add = |value: &crate::Value| {
                    given.push((builder.add_constant((new, Vec::new())), value.clone()));
                    given[given.len() - 1].0
                };
                let default =
                    schema.default_of(field).filter(|_| offset == 0 || !holds_text(field.ty));
                (field.default, field.range) = (
                    default.map(&mut add),
                    schema.range_of(field).map(|(min, max)| [min, max].map(add)),
                );
            }
            ty.for_each_link(|link| match imports.get(link).filter(|_| offset == 0) {
                Some(Some(real)) => link.0 = real.0 + first,
                _ => link.0 += offset,
            });
            if let (0, Type::Struct(root), true) = (offset, &mut ty, id == declared.root()) {
                let foreign = components(&game).iter().filter(|it| is_foreign(it)).cloned();
                root.fields.extend(foreign.map(|mut field| {
                    field.ty.0 += first;
                    field
                }));
            }
            builder.define(
                new,
                if offset > 0 && is_text(id) {
                    Type::Opaque(game.type_name(id).into())
                } else {
                    ty
                },
            );
            schema.spelling(id).map(|spelling| builder.spelled(new, spelling));
        }
    }
    let whole = Schema::new(builder.finish(declared.root()), given);
    Ok(whole.canonical(whole.root()))
}

fn links(ty: &Type) -> Vec<(Name, TypeId)> {
    let (mut ty, mut links) = (ty.clone(), Vec::new());
    ty.for_each_link(|link| links.push((Name::default(), *link)));
    links
        .iter_mut()
        .zip(ty.fields_mut())
        .for_each(|(link, field)| link.0 = field.label.name.clone());
    links
}

fn reachable(table: &TypeTable, root: TypeId) -> Vec<TypeId> {
    let (mut found, mut next) = (Vec::from([root]), 0);
    while let Some(&id) = found.get(next) {
        for (_, link) in links(&table[id]) {
            found.extend((!found.contains(&link)).then_some(link));
        }
        next += 1;
    }
    found
}

/// Notes each declared type that it meets, and for an imported one the game's type in its place.
fn find_imports(
    schemas @ [declared, game]: [&Schema; 2],
    [ours, theirs]: [TypeId; 2],
    found: &mut BTreeMap<TypeId, Option<TypeId>>,
) {
    if found.contains_key(&ours) {
        return;
    }
    found.insert(ours, matches!(declared[ours], Type::Opaque(_)).then_some(theirs));
    let mut others = links(&game[theirs]);
    for (name, link) in links(&declared[ours]) {
        if let Some(at) = others.iter().position(|other| other.0 == name) {
            find_imports(schemas, [link, others.remove(at).1], found);
        }
    }
}
