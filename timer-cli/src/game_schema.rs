//! Adding what only the game knows, from the schema file that it wrote.

use std::collections::BTreeMap;
use std::path::Path;

use timer_data::{components, is_foreign};
use timer_dsl::save::ErrorKind;
use timer_dsl::schema::{Name, Schema, SchemaBuilder, Type, TypeId, TypeTable};
use timer_dsl::{Value, schema_file};

/// The schema of some declarations' prototypes, with what only the game knows added from its file:
/// the imported types, and an engine's components. The declarations may be newer than the file.
pub(crate) fn complete(declared: &Schema, path: &Path) -> Result<Schema, &'static str> {
    let (game, texts) = schema_file::read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => "there is no such schema file: run the game so that it writes one",
        ErrorKind::Io => "the schema file cannot be read",
        _ => "this is no schema file that a game wrote",
    })?;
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
                let mut add = |value: &Value| {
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
