//! A game's whole schema as a file, with which `qtn --schema` checks the types written in Rust too.

use alloc::string::String;
use alloc::vec::Vec;
use std::collections::BTreeMap;
use std::path::Path;

use timer_data::foreign::UNSETTABLE;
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

/// For a tool: the schema in such a file, and its types whose text form only the game can read.
///
/// ```
/// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("game.schema");
/// timer_dsl::schema_file::write::<Components>(&path)?;
/// let (schema, _) = timer_dsl::schema_file::read(&path)?;
/// assert_eq!(&*schema[schema.root()].fields()[0].label.name, "unit");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(path: impl AsRef<Path>) -> Result<(Schema, Vec<TypeId>), Error> {
    let (_, file) = save::read::<GameSchema>(path)?;
    file.into_schema().ok_or_else(|| Error::new(ErrorKind::Corrupt, "the schema is damaged"))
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

// Few games call this or `into_schema`, and `inline` leaves their compiling to those.
#[inline]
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
    #[inline]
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
