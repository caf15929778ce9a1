//! Warnings about declarations that compile, but make data files or saves mean something else.

use std::collections::{BTreeMap, HashMap, HashSet};

use timer_source::spelling::folded;
use timer_source::{Diagnostic, Place};

use crate::ast::{self, Document, ItemKind, Name, TypeKind};
use crate::model::{Model, Notes, Role, Shape, Type};
use crate::source::Report;

pub(crate) fn lint(document: &Document, model: &mut Model, report: &mut Report) {
    let mut warn = |warning| report.add(warning);
    for declared in model.types.iter().filter(|declared| !matches!(declared.role, Role::Components))
    {
        reused_names(&Vec::from_iter(declared.members())).into_iter().for_each(&mut warn);
        let Shape::Flags { flags, .. } = &declared.shape else { continue };
        for flag in flags.iter().filter(|flag| flag.value != 0 && folded(&flag.name.text) == "none")
        {
            let message = format!(
                "the flag `{}` is {}, so a data file cannot write `\"none\"`",
                flag.name, flag.value
            );
            warn(
                Diagnostic::warning(flag.name.place, message)
                    .with_help(format!("write `{} = 0`, or remove it", flag.name)),
            );
        }
    }
    apply_labels(document, model).into_iter().for_each(warn);
}

/// Finds the members whose former name is now another's.
fn reused_names(members: &[(&Name, &Notes)]) -> Vec<Diagnostic> {
    if members.iter().all(|(_, notes)| notes.formerly.is_empty()) {
        return Vec::new();
    }
    let present: HashMap<_, _> =
        members.iter().map(|member| (folded(&member.0.text), member)).collect();
    let warning = |&(name, notes): &(&Name, &Notes)| {
        let mut bearers = notes.formerly.iter().filter_map(|former| present.get(&folded(former)));
        let (other, other_notes) = bearers.find(|(other, _)| other.text != name.text)?;
        let is_swap =
            other_notes.formerly.iter().any(|former| folded(former) == folded(&name.text));
        let message = match is_swap {
            true => format!(
                "`{name}` and `{other}` swap names, and a save cannot tell which way round it has them"
            ),
            false => format!(
                "`{other}` is the former name of `{name}`: in an old save it means `{name}`, but in a data file the new `{other}`"
            ),
        };
        Some(
            Diagnostic::warning(name.place, message)
                .with_help(format!("give `{other}` a name that was never used")),
        )
    };
    members.iter().filter_map(warning).collect()
}

/// Passes the component in each `prototype_ref<Buff>` on to the loader as an attribute of its
/// field, and finds the labels that are no component.
fn apply_labels(document: &Document, model: &mut Model) -> Vec<Diagnostic> {
    let fields = document.items.iter().flat_map(|item| match &item.kind {
        ItemKind::Record { fields, .. } => &fields[..],
        _ => &[],
    });
    // Collecting would compile a sort of its own, which slows a clean build.
    let mut labels = BTreeMap::<Place, &Name>::new();
    labels.extend(fields.filter_map(|field| Some((field.ty.place, label_in(&field.ty)?))));
    let set = model.types.iter().filter(|declared| declared.role == Role::Components);
    let components: HashSet<&str> = (set.flat_map(|set| set.fields()))
        .filter_map(|field| match field.ty.element() {
            Type::Declared(id) => Some(&*model.types[*id].name.text),
            Type::Imported(id) => Some(&*model.imports[*id].name.text),
            _ => None,
        })
        .collect();
    let unknown = labels.extract_if(.., |_, label| !components.contains(&*label.text));
    let warnings = unknown.map(|(_, label)| {
        Diagnostic::warning(
            label.place,
            format!("`{label}` is not a component, so this label is ignored"),
        )
        .with_help("name a component that the prototype must have, or write plain `prototype_ref`")
    });
    let warnings = warnings.collect();
    for declared in &mut model.types {
        let fields: Vec<_> = match &mut declared.shape {
            Shape::Record(fields) => fields.iter_mut().collect(),
            Shape::Choice { variants, .. } => {
                variants.iter_mut().filter_map(|it| it.payload.as_mut()).collect()
            }
            Shape::Flags { .. } => Vec::new(),
        };
        for field in fields {
            let label = labels.get(&field.ty_place);
            field.notes.inspector.extend(label.map(|label| format!("prototype_ref<{label}>")));
        }
    }
    warnings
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
