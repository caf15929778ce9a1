//! Adding what only the game knows, from the schema file that it wrote.

use std::collections::BTreeMap;
use std::path::Path;

use timer_data::is_foreign;
use timer_dsl::save::ErrorKind;
use timer_dsl::schema::{Name, Schema, Type, TypeId, links, reachable};
use timer_dsl::schema_file;

/// The schema of some declarations' prototypes, with what only the game knows added from its file:
/// the imported types, and an engine's components. The declarations may be newer than the file.
pub(crate) fn complete(declared: &Schema, path: &Path) -> Result<Schema, &'static str> {
    let (game, texts) = schema_file::read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => "there is no such schema file: run the game so that it writes one",
        ErrorKind::Io => "the schema file cannot be read",
        _ => "this is no schema file that a game wrote",
    })?;
    let holds_text = |id| {
        let inner = || reachable(vec![id], &|id| links(&game[id]));
        !texts.is_empty() && inner().iter().any(|id| texts.contains(id))
    };
    let mut imports = BTreeMap::new();
    find_imports([declared, &game], [declared.root(), game.root()], &mut imports);
    let whole = Schema::joined(&[declared, &game], |types, starts| {
        let (ours, theirs) = types.split_at_mut(starts[1] as usize);
        for field in theirs.iter_mut().flat_map(Type::fields_mut) {
            field.default.take_if(|_| holds_text(TypeId(field.ty.0 - starts[1])));
        }
        for id in &texts {
            theirs[id.index()] = Type::Opaque(game.type_name(*id).into());
        }
        let real = |link: TypeId| Some(TypeId(starts[1] + (*imports.get(&link)?)?.0));
        for ty in &mut *ours {
            ty.for_each_link(|link| *link = real(*link).unwrap_or(*link));
        }
        if let Type::Struct(root) = &mut ours[declared.root().index()] {
            let components = theirs[game.root().index()].fields().iter();
            root.fields.extend(components.filter(|it| is_foreign(it)).cloned());
        }
    });
    Ok(whole.canonical(whole.root()))
}

/// Each link with the name of its field, if it has one.
fn named_links(ty: &Type) -> Vec<(Option<Name>, TypeId)> {
    let mut copy = ty.clone();
    let mut names = copy.fields_mut().map(|field| field.label.name.clone());
    links(ty).into_iter().map(|link| (names.next(), link)).collect()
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
    let mut others = named_links(&game[theirs]);
    for (name, link) in named_links(&declared[ours]) {
        if let Some(at) = others.iter().position(|other| other.0 == name) {
            find_imports(schemas, [link, others.remove(at).1], found);
        }
    }
}
