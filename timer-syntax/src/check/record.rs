//! The fields of components, structs, unions, events and signals.

use timer_schema::{REFERS_TO, Value};

use super::collect::Members;
use super::ty::Site;
use super::{Checker, Reported};
use crate::MAX_NESTING;
use crate::ast::{self, Attribute, Item, ItemKind, Name, TypeKind};
use crate::model::{Field, Literal, Notes, Role, Shape, Type, Variant};
use crate::names::{rust_name, snake_case};

const EXCLUDE: &str = "ExcludeFromPrototype";
const ONLY: &str = "OnlyInPrototype";
const START_ONLY: &str = "StartOnly";
const REMOVED: &str = "Removed";
const RANGES: &[&str] = &["Range", "RangeEx"];

impl Item {
    fn fields(&self) -> &[ast::Field] {
        if let ItemKind::Record { fields, .. } = &self.kind { fields } else { &[] }
    }

    pub(super) fn is_excluded_from_prototype(&self) -> bool {
        self.notes.has(EXCLUDE)
    }
}

fn names_fields(default: &ast::Expr) -> bool {
    match &default.kind {
        ast::ExprKind::List(items) => items.iter().any(names_fields),
        kind => matches!(kind, ast::ExprKind::Record(_)),
    }
}

impl Checker<'_> {
    /// Fills the type at `id` from the items that declare it: several, for `global` and `input`.
    pub(super) fn record(&mut self, id: usize, items: &[&Item]) {
        let role = self.model.types[id].role;
        if role == Role::Enum {
            return;
        }
        let site = if role.has_prototype_type() { Site::State } else { Site::Message };
        let mut names = Members::default();
        let mut fields = Vec::new();
        for item in items {
            let notes = self.notes(
                &item.notes,
                if site == Site::State { &[REMOVED, EXCLUDE, ONLY] } else { &[REMOVED] },
            );
            self.model.types[id].notes.merge(notes);
            let attributes = item.notes.named(&[ONLY]).filter(|_| site == Site::State);
            let added: Vec<_> =
                attributes.filter_map(|attribute| self.added_field(attribute).ok()).collect();
            for written in item.fields().iter().chain(&added) {
                let mut field = self.field(written, role, site);
                let kind = if role == Role::Union { "member" } else { "field" };
                let is_new = names.claim(kind, &written.name, &field.name.text, &mut self.report);
                match &written.default {
                    Some(expr) if role == Role::Union => {
                        let message = "a member of a union takes no default";
                        self.report.error(expr.place, message, "remove it: a union starts empty");
                    }
                    Some(expr) if !names_fields(expr) => {
                        field.default = self.default_of(&field.ty, field.range.as_ref(), expr)
                    }
                    Some(expr) if is_new => {
                        self.struct_defaults.push((id, fields.len(), expr.clone()))
                    }
                    _ => {}
                }
                field.in_prototype &= !item.is_excluded_from_prototype();
                fields.extend(is_new.then_some(field));
            }
        }
        self.model.types[id].shape =
            if role == Role::Union { union(&items[0].name, fields) } else { Shape::Record(fields) };
    }

    /// The field that `[OnlyInPrototype("Name", "Type")]` adds to a type's prototype.
    fn added_field(&mut self, attribute: &Attribute) -> Result<ast::Field, Reported> {
        let [mut name, mut ty] =
            self.strings(attribute, "[OnlyInPrototype(\"Name\", \"Type\")]")?;
        // Quantum's files have the two in either order.
        let is_type = |text: &str| self.types.contains_key(text) || Type::named(text).is_some();
        if is_type(&name) && !is_type(&ty) {
            std::mem::swap(&mut name, &mut ty);
        }
        let place = attribute.name.place;
        if !name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
            || !name.chars().all(unicode_ident::is_xid_continue)
        {
            let message = format!("{name:?} cannot be the name of a field");
            return self.report.refuse(place, message, "use letters, digits and `_`");
        }
        let path =
            Name { text: ty.rsplit('.').next().unwrap_or_default().to_owned(), place }.into();
        Ok(ast::Field {
            notes: ast::Annotations {
                attributes: vec![Attribute { name: attribute.name.clone(), arguments: Vec::new() }],
                ..Default::default()
            },
            ty: ast::Type {
                place,
                kind: TypeKind::Named { path, arguments: Vec::new(), length: None },
            },
            name: Name { text: name, place },
            default: None,
        })
    }

    fn field(&mut self, written: &ast::Field, role: Role, site: Site) -> Field {
        let ty = self.resolve(&written.ty, site);
        let is_measured = matches!(ty.element(), Type::Int(_) | Type::Imported(_) | Type::Unknown)
            || ty.element().notation().is_some_and(|notation| notation.is_measured());
        let mut applicable = vec![EXCLUDE];
        applicable.extend((role != Role::Union).then_some("MovedFrom"));
        applicable.extend((site == Site::State).then_some(START_ONLY));
        applicable.extend((site == Site::State && role != Role::Union).then_some(ONLY));
        applicable.extend(RANGES.iter().filter(|_| is_measured));

        let text = if role == Role::Union {
            rust_name(&written.name.text)
        } else {
            snake_case(&written.name.text)
        };
        let mut field = Field::new(Name { text, place: written.name.place }, ty);
        field.ty_place = written.ty.place;
        field.notes = self.notes(&written.notes, &applicable);
        field.notes.inspector.extend(self.component_label(&written.ty));
        // A type such as `Stamp` has nothing that a data file could set.
        field.in_prototype = !written.notes.has(EXCLUDE)
            && !field.ty.is_builtin(|builtin| builtin.prototype == "()");
        field.start_only = written.notes.has(START_ONLY);
        field.in_state = !(applicable.contains(&ONLY) && written.notes.has(ONLY));
        if !field.in_prototype && !field.in_state {
            let message =
                format!("`{}` would be in neither the type nor its prototype", written.name);
            let help = format!("remove `[{EXCLUDE}]` or `[{ONLY}]`");
            self.report.error(written.name.place, message, help);
            field.in_state = true;
        }
        if let Some(attribute) = written.notes.named(RANGES).last().filter(|_| is_measured) {
            field.range = self.range(&field.ty, attribute).ok();
        }
        field
    }

    /// A value for a field, if it suits the field's type. It is also checked against the range.
    pub(crate) fn default_of(
        &mut self,
        ty: &Type,
        range: Option<&(Literal, Literal)>,
        expr: &ast::Expr,
    ) -> Option<Literal> {
        let default = self.literal(ty, expr).ok()?;
        if let Some((min, max)) = range.filter(|range| !default.is_within(range)) {
            let [min, max] =
                [min, max].map(|end| end.value().map(|end| end.to_string()).unwrap_or_default());
            let message = format!("this default is outside the field's range, {min} to {max}");
            self.report.error(expr.place, message, "change the default or the range");
        }
        Some(default)
    }

    fn range(&mut self, ty: &Type, attribute: &Attribute) -> Result<(Literal, Literal), Reported> {
        let bounds: Option<Vec<_>> =
            attribute.arguments.iter().map(|argument| argument.value.as_ref()).collect();
        match bounds.as_deref() {
            _ if matches!(ty, Type::Unknown) => Err(Reported),
            Some([min, max, ..])
                if attribute.arguments.len() == 2 || attribute.short_name() == "RangeEx" =>
            {
                self.bounds(ty, min, max)
            }
            _ => {
                let message =
                    format!("`[{}]` takes the lowest and the highest value", attribute.name);
                self.report.refuse(attribute.name.place, message, "write `[Range(0, 100)]`")
            }
        }
    }

    pub(crate) fn bounds(
        &mut self,
        ty: &Type,
        min: &ast::Expr,
        max: &ast::Expr,
    ) -> Result<(Literal, Literal), Reported> {
        let place = min.place.to(max.place);
        let range = (self.bound(ty, min)?, self.bound(ty, max)?);
        if let (Some(Value::Span(min)), Some(Value::Span(max))) = (range.0.value(), range.1.value())
            && min.as_ticks().is_some() != max.as_ticks().is_some()
        {
            let message = "this range mixes seconds and ticks";
            return self.report.refuse(place, message, "give both ends in one of them");
        }
        if !range.0.is_within(&range) {
            return self.report.refuse(place, "this range is empty", "put the lowest value first");
        }
        Ok(range)
    }

    /// Puts each event's inherited fields before its own.
    pub(super) fn inherit_event_fields(&mut self, declarations: &[Vec<&Item>]) {
        let mut bases: Vec<Option<usize>> =
            declarations.iter().map(|items| self.base_of(items[0])).collect();
        let mut merged = Vec::new();
        for (id, items) in declarations.iter().enumerate() {
            let ancestry: Vec<usize> =
                std::iter::successors(Some(id), |&id| bases[id]).take(MAX_NESTING + 2).collect();
            let name = &items[0].name;
            let problem = if ancestry[1..].contains(&id) {
                format!("the event `{name}` inherits from itself")
            } else if ancestry.len() > MAX_NESTING + 1
                && !ancestry[..=MAX_NESTING].contains(&ancestry[MAX_NESTING + 1])
            {
                format!("the bases of `{name}` go more than {MAX_NESTING} deep")
            } else {
                continue;
            };
            self.report.error(name.place, problem, "remove its base");
            bases[id] = None;
        }
        for id in (0..declarations.len()).filter(|&id| bases[id].is_some()) {
            let ancestry: Vec<usize> =
                std::iter::successors(Some(id), |&id| bases[id]).take(MAX_NESTING + 1).collect();
            let mut names = Members::default();
            let mut fields = Vec::new();
            for field in ancestry.iter().rev().flat_map(|&id| self.model.types[id].fields()) {
                let help = "the event inherits it; rename or remove this one";
                match names.clash("field", &field.name, &field.name.text) {
                    Some(error) => self.report.add(error.with_help(help)),
                    None => fields.push(field.clone()),
                }
            }
            let removed =
                ancestry.iter().flat_map(|&id| self.model.types[id].notes.removed.clone());
            merged.push((id, fields, removed.collect()));
        }
        for (id, fields, removed) in merged {
            self.model.types[id].notes.removed = removed;
            self.model.types[id].shape = Shape::Record(fields);
        }
    }

    fn base_of(&mut self, item: &Item) -> Option<usize> {
        let ItemKind::Record { base: Some(base), .. } = &item.kind else { return None };
        let found = self.events.get(base.text.as_str()).copied();
        if found.is_none() {
            let is_other = |name: &&str| *name != item.name.text && !self.report.is_full();
            let mut known: Vec<&str> = self.events.keys().copied().filter(is_other).collect();
            known.sort_unstable();
            let help = self.did_you_mean(base, known).unwrap_or_else(|| {
                format!("a base is another event: declare `abstract event {base} {{ … }}`")
            });
            self.report.error(base.place, format!("unknown event `{base}`"), help);
        }
        found
    }
}

impl Notes {
    fn merge(&mut self, more: Notes) {
        self.docs = [self.docs.as_str(), &more.docs].join("\n\n").trim_matches('\n').to_owned();
        self.tooltip =
            [self.tooltip.as_str(), &more.tooltip].join("\n\n").trim_matches('\n').to_owned();
        self.formerly.extend(more.formerly);
        self.removed.extend(more.removed);
        self.inspector.extend(more.inspector);
        self.rust.extend(more.rust);
    }
}

/// An empty variant, then one for each member.
fn union(name: &Name, members: Vec<Field>) -> Shape {
    let mut candidates =
        ["None", "Empty"].map(str::to_owned).into_iter().chain((2..).map(|n| format!("Empty{n}")));
    let taken: std::collections::HashSet<String> =
        members.iter().map(|member| member.name.text.to_lowercase()).collect();
    let text = candidates.find(|text| !taken.contains(&text.to_lowercase())).unwrap_or_default();
    let notes = Notes::documented("It holds nothing.");
    let mut variants = vec![Variant::new(Name { text, place: name.place }, notes)];
    for mut member in members {
        let name = member.name.clone();
        member.name.text = "0".to_owned();
        let mut notes = std::mem::take(&mut member.notes);
        // The loader looks for a reference's label on its field.
        member.notes.inspector.extend(notes.inspector.pop_if(|it| it.starts_with(REFERS_TO)));
        variants.push(Variant { payload: Some(member), ..Variant::new(name, notes) });
    }
    Shape::Choice { variants, default: 0, repr: None }
}
