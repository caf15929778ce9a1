//! Fields with `[MovedFrom]`.
//!
//! A field moves within its scope: the nearest struct that holds both types in fields or options,
//! such as the `Components` of an entity.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::schema::{Field, Label, Name, Type, TypeId, TypeTable};

use super::error::EvolveError;
use super::names::answers_to;
use super::pass::holders;
use super::places::{Places, content};
use crate::names::is_name_of;
use crate::schema::Schema;
use crate::value::{Record, Value};

/// A field of a type, each with all of its names.
#[derive(Clone, Debug)]
pub struct Home {
    /// The type.
    pub owner: Label,
    /// The field.
    pub field: Label,
}

/// A field that has moved.
#[derive(Debug)]
pub struct MovedField {
    /// Where it is now and where it has been, back to where the save has it.
    pub homes: Vec<Home>,
}

impl MovedField {
    /// The declared fields that a save does not have in place yet.
    pub fn all(stored: &TypeTable, declared: &TypeTable) -> Vec<Self> {
        let (mut moved, mut index) = (Vec::new(), None);
        for (_, ty) in declared.types() {
            for field in ty.fields().iter().filter(|field| !field.label.moved_from.is_empty()) {
                let owner = ty.label().cloned().unwrap_or_default();
                let mut homes = Vec::from([Home { owner, field: field.label.clone() }]);
                for place in &field.label.moved_from {
                    // If the save has it nowhere, a migration may yet make it.
                    let [stored, declared] =
                        index.get_or_insert_with(|| [stored, declared].map(Places::new));
                    if homes[homes.len() - 1].find(stored).is_some() {
                        break;
                    }
                    let (owner, field) = place.split_once('.').unwrap_or_default();
                    let written = Label::new(Name::copied(owner));
                    let known = declared.named(&written).filter_map(|(_, ty)| ty.label());
                    let owner =
                        known.min_by_key(|it| *it.name != *owner).unwrap_or(&written).clone();
                    homes.push(Home { owner, field: Label::new(Name::copied(field)) });
                }
                if homes.len() > 1 {
                    moved.push(Self { homes });
                }
            }
        }
        moved
    }

    /// The stored structs within which the field would move. It fails if that is ambiguous.
    pub fn scopes(&self, places: &[Places<'_>; 2]) -> Result<Vec<TypeId>, EvolveError> {
        let mut scopes = Vec::new();
        for route in Route::all(&self.homes[self.homes.len() - 1], &self.homes[0], places)? {
            let named =
                route.layout[route.scope].label().into_iter().flat_map(|it| places[0].named(it));
            scopes.extend(named.filter(|(_, ty)| route.is_scope(ty)).map(|(id, _)| id));
        }
        Ok(scopes)
    }
}

/// Whether a stored struct can be the declared one. Tuples are told apart by their lengths.
fn is_counterpart(stored: &Type, declared: &Type) -> bool {
    matches!((stored, declared), (Type::Struct(old), Type::Struct(new))
        if answers_to(&new.label, &old.label.name)
            && (!new.label.name.is_empty() || old.fields.len() == new.fields.len()))
}

impl Home {
    fn is_owner(&self, ty: &Type) -> bool {
        matches!(ty, Type::Struct(record) if is_name_of(&self.owner, &record.label.name))
    }

    fn owners(&self, places: &Places<'_>) -> impl Iterator<Item = TypeId> {
        places.named(&self.owner).filter(|(_, ty)| self.is_owner(ty)).map(|(id, _)| id)
    }

    fn field_in<'t>(&self, ty: &'t Type) -> Option<&'t Field> {
        let fields = if self.is_owner(ty) { ty.fields() } else { &[] };
        fields.iter().find(|field| is_name_of(&self.field, &field.label.name))
    }

    /// The type and the field, if the table has them.
    pub fn find<'t>(&self, places: &Places<'t>) -> Option<(TypeId, &'t Field)> {
        places.named(&self.owner).find_map(|(id, ty)| Some((id, self.field_in(ty)?)))
    }

    pub(super) fn is_in(&self, table: &TypeTable) -> bool {
        table.types().any(|(_, ty)| self.field_in(ty).is_some())
    }

    /// By type, whether it holds the owner with no collection or variant between them.
    pub(super) fn holders(&self, table: &TypeTable) -> Vec<bool> {
        let is_open = |ty: &Type| matches!(ty, Type::Struct(_) | Type::Option(_));
        holders(table, &|id| self.is_owner(&table[id]), is_open)
    }

    /// Takes the field out of each owner in a record.
    fn take(&self, record: &mut Record, taken: &mut Vec<Value>) {
        let is_it = |(name, _): &(Name, Value)| is_name_of(&self.field, name);
        if is_name_of(&self.owner, &record.name)
            && let Some(at) = record.fields.iter().position(is_it)
        {
            return taken.push(record.fields.remove(at).1);
        }
        let inner = record.fields.iter_mut().filter_map(|(_, value)| as_struct(value));
        inner.for_each(|inner| self.take(inner, taken));
    }
}

fn as_struct(value: &mut Value) -> Option<&mut Record> {
    match value {
        Value::Struct(record) => Some(record),
        Value::Option(Some(item)) => as_struct(item),
        _ => None,
    }
}

/// The way to move a field within one type of scope.
pub(super) struct Route<'a> {
    pub(super) from: &'a Home,
    pub(super) to: &'a Home,
    /// The schema that has the scope and the steps.
    layout: &'a TypeTable,
    is_declared: bool,
    scope: TypeId,
    /// The fields that lead from the scope to the new owner.
    steps: Vec<&'a Field>,
}

impl<'a> Route<'a> {
    /// Every route between two homes. `stored` is the save's own schema.
    pub(super) fn all(
        from: &'a Home,
        to: &'a Home,
        [stored, declared]: &[Places<'a>; 2],
    ) -> Result<Vec<Self>, EvolveError> {
        let is_declared = to.owners(declared).next().is_some();
        let places = if is_declared { declared } else { stored };
        let (layout, steps) = (places.table, Vec::new());
        let [held_before, held_now] = [stored, places].map(|it| it.around(from.owners(it)));
        let is_scope = |scope: TypeId| {
            held_now.contains(&scope)
                || held_before.iter().any(|id| is_counterpart(&stored.table[*id], &layout[scope]))
        };
        let start = |scope| Self { from, to, layout, is_declared, scope, steps: steps.clone() };
        let mut waiting = Vec::from_iter(to.owners(places).map(start));
        let mut routes = Vec::new();
        while let Some(route) = waiting.pop() {
            if is_scope(route.scope) {
                if routes.iter().any(|other: &Self| other.scope == route.scope) {
                    return Err(route.ambiguous(to));
                }
                routes.push(route);
                continue;
            }
            for &(scope, field) in places.fields_of_type(route.scope) {
                let steps = [&[field], &route.steps[..]].concat();
                // A recursive type is entered once.
                if steps.iter().all(|step| content(layout, step) != scope) {
                    waiting.push(Self { scope, steps, ..route });
                }
            }
        }
        Ok(routes)
    }

    pub(super) fn is_scope(&self, ty: &Type) -> bool {
        is_counterpart(ty, &self.layout[self.scope])
    }

    /// Whether the move can concern a field of the scope that does not hold the old owner.
    pub(super) fn concerns(&self, field: &Field) -> bool {
        let first = self.steps.first().map_or(&self.to.field, |step| &step.label);
        [first, &self.from.field].iter().any(|label| is_name_of(label, &field.label.name))
    }

    fn ambiguous(&self, home: &Home) -> EvolveError {
        let name = |home: &Home| -> String { format!("{}.{}", home.owner.name, home.field.name) };
        let (from, to, scope) = (name(self.from), name(self.to), self.layout.type_name(self.scope));
        EvolveError::unfit(format!(
            "cannot move `{from}` to `{to}`, since a `{scope}` holds more than one `{}`",
            home.owner.name
        ))
    }

    /// Moves the field within one scope. It makes the structs on the way that are missing.
    pub(super) fn follow(
        &self,
        scope: &mut Record,
        [stored, declared]: [&Schema; 2],
    ) -> Result<(), EvolveError> {
        let mut taken = Vec::new();
        let mut moved = scope.clone();
        self.from.take(&mut moved, &mut taken);
        let Some(value) = taken.pop() else { return Ok(()) };
        if !taken.is_empty() {
            return Err(self.ambiguous(self.from));
        }
        if self.put(&mut moved, value, if self.is_declared { declared } else { stored }).is_some() {
            *scope = moved;
        }
        Ok(())
    }

    /// `None` if something else is in the way, or a migration has set the field.
    fn put(&self, mut record: &mut Record, value: Value, schema: &Schema) -> Option<()> {
        let mut is_new = false;
        for step in &self.steps {
            let ty = &self.layout[content(self.layout, step)];
            let name = ty.label().map(|label| label.name.clone()).unwrap_or_default();
            let at = record.place_of(&step.label).unwrap_or_else(|| {
                let default = schema.default_of(step).cloned();
                record
                    .fields
                    .push((step.label.name.clone(), default.unwrap_or(Value::Option(None))));
                is_new = true;
                record.fields.len() - 1
            });
            let holder = &mut record.fields[at].1;
            if *holder == Value::Option(None) {
                *holder = Record::from_parts(name, Vec::new()).into();
            }
            record = as_struct(holder)
                .filter(|it| ty.label().is_none_or(|label| answers_to(label, &it.name)))?;
        }
        match record.place_of(&self.to.field) {
            Some(at) => is_new.then(|| record.fields[at].1 = value),
            None => {
                record.fields.push((self.to.field.name.clone(), value));
                Some(())
            }
        }
    }
}
