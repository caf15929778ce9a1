//! Whether an old save will open under new declarations, and what it would lose.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::time::Duration;

use timer_data::foreign::CHILD;
use timer_dsl::save::Opened;
use timer_dsl::schema::evolve::{Loss, answers_to};
use timer_dsl::schema::{NameIndex, Schema, TypeId, links, reachable};
use timer_dsl::*;
use timer_source::{Diagnostic, Severity};

/// The library's own named types, which no declaration needs to know.
type BuiltIn = (
    (Frame, Duration, GameClock, Ticker, Button, ColorRGBA, IntVector2, IntVector3),
    (FrameScheduler<u8>, GameScheduler<u8>, StampTimers<u8>, ScheduleHandle),
    (FPBounds2, FPBounds3, FPMatrix2x2, FPMatrix3x3, FPMatrix4x4),
    (Transform2D, Transform2DVertical, Transform3D),
);

/// What loading the save would say. `declared` has a root with one field for each declared type.
pub(crate) fn forecast(declared: &Schema, path: &Path) -> Vec<Diagnostic> {
    findings(path, |save, is_nested| examine(declared, save, is_nested))
        .unwrap_or_else(|error| vec![Diagnostic::error(None, error.to_string())])
}

/// The save's references to, and entities from, prototypes that `exists` denies.
/// A save that does not open has none.
pub(crate) fn unknown_prototypes(path: &Path, exists: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let find = |id: &str| exists(id).then(|| PrototypeRef::new(id));
    let error = |Loss { path, detail }| {
        let id = detail.escape_debug();
        let problem = format!("`{path}` refers to the prototype `{id}`, which is gone or abstract");
        (
            Severity::Error,
            format!("{problem}: add `formerly = {detail:?}` to the one that replaces it"),
        )
    };
    let warning = |id: &str| {
        let problem = format!(
            "it has entities from the prototype `{}`, which is gone or abstract, so no patch reaches them",
            id.escape_debug()
        );
        (
            Severity::Warning,
            format!("{problem}: add `formerly = {id:?}` to the one that replaces it"),
        )
    };
    let found = findings(path, |save, _| {
        let changes = save.forecast(&save.schema, Some(&find)).unwrap_or_default();
        // A child may be dropped on purpose, and goes with its owner.
        let owners = save.origins().filter_map(|id| id.split(CHILD).next());
        let gone: BTreeSet<_> = owners.filter(|id| !exists(id)).collect();
        changes
            .unknown_prototypes
            .into_iter()
            .map(error)
            .chain(gone.into_iter().map(warning))
            .collect()
    });
    found.unwrap_or_default()
}

/// What to do about a stored member that is not declared. `advice` is the line that lets it go.
pub(crate) fn gone_or_renamed(advice: &str) -> String {
    format!("if it is meant to go, {advice}; else use `[FormerlySerializedAs]` or `[MovedFrom]`")
}

/// How bad a change is that only a migration can make, and what to say of it.
pub(crate) fn needs_migration(old: u32, new: u32) -> (Severity, String) {
    if new > old {
        return (
            Severity::Info,
            format!("the save version rises from {old} to {new}, so a migration must handle that"),
        );
    }
    let next = old.saturating_add(1);
    (
        Severity::Error,
        format!("write a migration for that, and declare `#pragma save_version {next}`"),
    )
}

/// What `examine` finds in a save, and then in each save that is nested in it.
fn findings(
    path: &Path,
    examine: impl Fn(&Opened<'_>, bool) -> Vec<(Severity, String)>,
) -> Result<Vec<Diagnostic>, save::Error> {
    let bytes = save::read_bytes(path)?;
    let save = Opened::new(&bytes).map_err(|error| error.in_file(path))?;
    let mut found = examine(&save, false);
    for (name, nested) in save.nested() {
        let within = |(severity, message)| (severity, format!("in `{name}`: {message}"));
        found.extend(examine(&nested, true).into_iter().map(within));
    }
    let about = |(severity, message)| {
        Diagnostic::new(severity, None, format!("{}: {message}", path.display()))
    };
    Ok(found.into_iter().map(about).collect())
}

fn examine(declared: &Schema, save: &Opened<'_>, is_nested: bool) -> Vec<(Severity, String)> {
    let Graft { schema, undeclared, is_related } = Graft::of(declared, &save.schema);
    if !is_related && !is_nested {
        let root = save.schema.type_name(save.schema.root());
        let advice = "if it was renamed, give it [FormerlySerializedAs]";
        return vec![(
            Severity::Error,
            format!("the save holds {root}, and no type in it is declared: {advice}"),
        )];
    }
    // A type that is written in Rust may declare a higher version.
    let version = declared.version().max(if undeclared.is_empty() { 0 } else { save.version });
    let opens = save.check_version(version).and_then(|()| save.validate());
    let changes = match opens.and_then(|()| save.forecast(&schema, None)) {
        Ok(changes) => changes,
        Err(error) if error.kind() == save::ErrorKind::Mismatch => {
            let (severity, advice) = needs_migration(save.version, version);
            return vec![(severity, format!("{error}; {advice}"))];
        }
        Err(error) => return vec![(Severity::Error, error.to_string())],
    };
    let each = |severity, items: BTreeSet<String>, words: &'static str| {
        items.into_iter().map(move |item| (severity, format!("`{item}` {words}")))
    };
    let unknown = changes.unknown.iter().map(|Loss { path, detail }| {
        (Severity::Error, format!("`{path}` is no longer declared: {}", gone_or_renamed(detail)))
    });
    let removed = if changes.unknown.is_empty() { changes.dropped } else { BTreeSet::new() };
    unknown
        .chain(each(Severity::Info, removed, "is removed, and would be dropped"))
        .chain(each(Severity::Info, changes.defaulted, "is new, and would get its default"))
        .chain(each(Severity::Note, changes.unchecked, "has an imported type, and is unchecked"))
        .chain(each(
            Severity::Note,
            undeclared,
            "is not declared here, so it is taken for a Rust type that has not changed",
        ))
        .collect()
}

/// The stored schema with each declared type in its new form. The root is often a Rust type that
/// only holds declared ones, and the declarations cannot say what has become of it.
struct Graft {
    schema: Schema,
    undeclared: BTreeSet<String>,
    is_related: bool,
}

impl Graft {
    fn of(declared: &Schema, stored: &Schema) -> Self {
        let (successors, in_world) = (Successors::new(stored, declared), parts_of_worlds(stored));
        let successor = |id: TypeId| {
            successors.of(&stored[id].label().filter(|_| !in_world.contains(&id))?.name)
        };
        // The stored types follow the declared ones.
        let first = declared.types().len();
        let places =
            stored.types().map(|(id, _)| successor(id).unwrap_or(TypeId(first as u32 + id.0)));
        let places = Vec::from_iter(places);
        let joined = Schema::joined(&[declared, stored], |types, _| {
            for ty in &mut types[first..] {
                ty.for_each_link(|link| *link = places[link.index() - first]);
            }
        });
        let schema = joined.canonical(places[stored.root().index()]);
        let mut known = &names(declared) | &names(&Schema::of::<BuiltIn>());
        known.extend(in_world.iter().filter_map(|id| Some(stored[*id].label()?.name.to_string())));
        let is_related = places.iter().any(|place| place.index() < first);
        let mut undeclared = &names(&schema) - &known;
        // Only the library's own types have a path in their name. `TimeScale` is in its Bevy plugin.
        undeclared.retain(|name| !name.contains("::") && name != "TimeScale");
        Self { undeclared, schema, is_related }
    }
}

/// The types in which the library stores a Bevy world around the game's state.
fn parts_of_worlds(stored: &Schema) -> BTreeSet<TypeId> {
    let (mut worlds, mut of_game) = (Vec::new(), Vec::new());
    for (id, ty) in stored.types() {
        if let [set, _, _, extra, ..] = ty.fields()
            && ty.label().is_some_and(|label| *label.name == *"WorldState")
            && (&*set.label.name, &*extra.label.name) == ("resources", "extra")
        {
            worlds.push(id);
            of_game.extend([set.ty, extra.ty]);
        }
    }
    let of_library =
        |ids: Vec<TypeId>| ids.into_iter().filter(|id| !of_game.contains(id)).collect();
    reachable(of_library(worlds), &|id| of_library(links(&stored[id])))
}

fn names(schema: &Schema) -> BTreeSet<String> {
    schema.types().filter_map(|(_, ty)| Some(ty.label()?.name.to_string())).collect()
}

/// Finds the declared type that a stored one has become.
pub(crate) struct Successors<'a> {
    index: NameIndex<'a>,
    /// The types that have a declaration, as the built-in ones do not.
    declared: HashSet<TypeId>,
    stored_names: BTreeSet<String>,
}

impl<'a> Successors<'a> {
    pub(crate) fn new(stored: &Schema, declared: &'a Schema) -> Self {
        let all = declared[declared.root()].fields().iter().map(|field| field.ty).collect();
        Self { index: NameIndex::of_types(declared), declared: all, stored_names: names(stored) }
    }

    /// A type that was renamed is preferred to a new type that has its old name.
    pub(crate) fn of(&self, name: &str) -> Option<TypeId> {
        let found = self.index.get(name).into_iter().map(|(at, label)| (TypeId(at as u32), label));
        let found =
            found.filter(|(id, label)| self.declared.contains(id) && answers_to(label, name));
        let rank = |own: &str| (self.stored_names.contains(own), own != name);
        found.min_by_key(|(_, label)| rank(&label.name)).map(|(id, _)| id)
    }
}
