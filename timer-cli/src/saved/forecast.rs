//! Whether an old save will open under new declarations, and what it would lose.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use timer_dsl::save::Opened;
use timer_dsl::schema::evolve::answers_to;
use timer_dsl::schema::{Schema, SchemaBuilder, Type, TypeId};
use timer_dsl::*;
use timer_source::{Diagnostic, Severity};

/// The library's own named types, which no declaration needs to know.
type BuiltIn = (
    (Frame, Duration, GameClock, Ticker, Button, ColorRGBA, IntVector2, IntVector3),
    (FrameScheduler<u8>, GameScheduler<u8>, StampTimers<u8>, ScheduleHandle),
    (FPBounds2, FPBounds3, FPMatrix2x2, FPMatrix3x3, FPMatrix4x4),
    (Transform2D, Transform2DVertical, Transform3D),
);

/// What loading the save would say. `declared` has a root with one field for each declared type,
/// and a field that would be lost has the severity `loss`.
pub(crate) fn forecast(declared: &Schema, path: &Path, loss: Severity) -> Vec<Diagnostic> {
    let found = save::read_bytes(path).and_then(|bytes| {
        let save = Opened::new(&bytes).map_err(|error| error.in_file(path))?;
        Ok(examine(declared, &save, loss))
    });
    let about = |(severity, message)| {
        Diagnostic::new(severity, None, format!("{}: {message}", path.display()))
    };
    found.map_or_else(
        |error| vec![Diagnostic::error(None, error.to_string())],
        |found| found.into_iter().map(about).collect(),
    )
}

fn examine(declared: &Schema, save: &Opened<'_>, loss: Severity) -> Vec<(Severity, String)> {
    let Graft { schema, undeclared, is_related } = Graft::of(declared, &save.schema);
    if !is_related {
        let root = save.schema.type_name(save.schema.root());
        let advice = "if it was renamed, give it [FormerlySerializedAs]";
        return vec![(
            Severity::Error,
            format!("the save holds {root}, and no type in it is declared: {advice}"),
        )];
    }
    let changes = match save.validate().and_then(|()| save.evolve(&schema, &save.frame)) {
        Ok((_, changes)) => changes,
        Err(error) if error.kind() == save::ErrorKind::Mismatch => {
            return vec![(
                Severity::Error,
                format!("{error}; it opens only if a migration handles that"),
            )];
        }
        Err(error) => return vec![(Severity::Error, error.to_string())],
    };
    let each = |severity, items: BTreeSet<String>, words: &'static str| {
        items.into_iter().map(move |item| (severity, format!("`{item}` {words}")))
    };
    each(loss, changes.dropped, "would be dropped: it is no longer declared")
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
        let mut builder = SchemaBuilder::default();
        let declared_places: Vec<_> = declared.types().map(|_| builder.reserve()).collect();
        let stored_names = names(stored);
        let successor = |ty: &Type| successor(declared, &ty.label()?.name, &stored_names);
        let stored_places: Vec<_> = stored
            .types()
            .map(|(_, ty)| {
                successor(ty).map_or_else(|| builder.reserve(), |id| declared_places[id.index()])
            })
            .collect();

        // The declared types go last, over the stored ones whose places they take.
        for (schema, places) in [(stored, &stored_places), (declared, &declared_places)] {
            for (id, ty) in schema.types() {
                let mut ty = ty.clone();
                ty.for_each_link(|link| *link = places[link.index()]);
                builder.define(places[id.index()], ty);
            }
        }
        let schema = declared.with_table(builder.finish(stored_places[stored.root().index()]));
        let schema = schema.canonical(schema.root());
        let known = &names(declared) | &names(&Schema::of::<BuiltIn>());
        let is_related = stored.types().any(|(_, ty)| successor(ty).is_some());
        let mut undeclared = &names(&schema) - &known;
        // Only the library's own types have a path in their name.
        undeclared.retain(|name| !name.contains("::"));
        Self { undeclared, schema, is_related }
    }
}

fn names(schema: &Schema) -> BTreeSet<String> {
    schema.types().filter_map(|(_, ty)| Some(ty.label()?.name.to_string())).collect()
}

/// The declared type that a stored one has become. A type that was renamed is preferred to a new
/// type that has its old name.
pub(crate) fn successor(
    declared: &Schema,
    name: &str,
    stored_names: &BTreeSet<String>,
) -> Option<TypeId> {
    let Type::Struct(all) = &declared[declared.root()] else { return None };
    let answering = all
        .fields
        .iter()
        .filter(|field| declared[field.ty].label().is_some_and(|label| answers_to(label, name)));
    let rank = |own_name: &str| (stored_names.contains(own_name), own_name != name);
    answering.min_by_key(|field| rank(&field.label.name)).map(|field| field.ty)
}
