//! The default of a struct field: `Weapon Main = { damage = 3 };`.

use timer_source::Diagnostic;
use timer_source::spelling::is_same_name;

use super::{Checker, Reported};
use crate::MAX_NESTING;
use crate::ast::{Expr, Name};
use crate::model::{Field, Literal, Role, Type};
use crate::names::listed;

/// How many structs one type's defaults may make. Lists of them multiply with each level.
const MAX_STRUCTS: u64 = 1 << 20;

impl Checker<'_> {
    pub(super) fn is_struct(&self, id: usize) -> bool {
        !matches!(
            self.model.types[id].role,
            Role::Union | Role::Enum | Role::Events | Role::Signals
        )
    }

    /// Checks the defaults that name other structs' fields, now that every struct has its fields.
    pub(super) fn check_struct_defaults(&mut self) {
        let waiting = std::mem::take(&mut self.struct_defaults);
        for (id, at, expr) in &waiting {
            let Some(field) = self.model.types[*id].field_mut(*at).cloned() else { continue };
            let default = self.default_of(&field.ty, field.range.as_ref(), expr);
            self.set_default(*id, *at, default);
        }
        let mut counts = vec![None; self.model.types.len()];
        for (id, at, expr) in waiting {
            if self.structs_in(id, &mut counts, 0) > MAX_STRUCTS {
                let message = "this default contains itself, or makes over a million structs";
                self.report.error(expr.place, message, "set the field in a data file instead");
                self.set_default(id, at, None);
            }
        }
    }

    fn set_default(&mut self, id: usize, at: usize, default: Option<Literal>) {
        if let Some(field) = self.model.types[id].field_mut(at) {
            field.default = default;
        }
    }

    pub(super) fn struct_default(
        &mut self,
        id: usize,
        written: &[(Name, Expr)],
    ) -> Result<Literal, Reported> {
        let owner = self.model.types[id].name.text.clone();
        let fields: Vec<Field> = self.model.types[id].fields().cloned().collect();
        let names: Vec<_> = fields.iter().map(|field| &*field.name.text).collect();
        let mut values = Vec::new();
        for ((name, expr), at) in written.iter().zip(self.field_places(&owner, &names, written)) {
            values.push(at.and_then(|at| {
                let Field { ty, range, in_prototype, .. } = &fields[at];
                if !in_prototype {
                    let message = format!("`{name}` is not in the prototype of `{owner}`");
                    let help = "give it a default in the struct";
                    return self.report.refuse(name.place, message, help);
                }
                Ok((at, self.default_of(ty, range.as_ref(), expr).ok_or(Reported)?))
            }));
        }
        values.into_iter().collect::<Result<_, _>>().map(Literal::Record)
    }

    /// The index in `known` of each written field. Case and underscores do not count.
    pub(super) fn field_places(
        &mut self,
        owner: &str,
        known: &[&str],
        written: &[(Name, Expr)],
    ) -> Vec<Result<usize, Reported>> {
        let mut seen = vec![None; known.len()];
        let mut place_of = |name: &Name| {
            let exact = known.iter().position(|known| *known == name.text);
            let loose = || known.iter().position(|known| is_same_name(known, &name.text));
            let Some(at) = exact.or_else(loose) else {
                let all = format!("its fields are {}", listed(known.iter().copied()));
                let help = self.did_you_mean(name, known.iter().copied()).unwrap_or(all);
                let message = format!("`{owner}` has no field `{name}`");
                return self.report.refuse(name.place, message, help);
            };
            let Some(first) = seen[at].replace(name.place) else { return Ok(at) };
            let error = Diagnostic::error(name.place, format!("`{name}` is given twice"));
            self.report
                .fail(error.with_note(first, "it is first given").with_help("remove one of them"))
        };
        written.iter().map(|(name, _)| place_of(name)).collect()
    }

    /// How many structs the defaults of this type make. A cycle counts as the most.
    fn structs_in(&self, id: usize, counts: &mut [Option<u64>], depth: usize) -> u64 {
        if let Some(known) = counts[id] {
            return known;
        }
        counts[id] = Some(u64::MAX);
        let fields = self.model.types[id].fields().filter(|_| self.is_struct(id));
        let each = fields
            .map(|field| self.structs_of(&field.ty, field.default.as_ref(), counts, depth + 1));
        let count = each.fold(1, u64::saturating_add);
        *counts[id].insert(count)
    }

    fn structs_of(
        &self,
        ty: &Type,
        default: Option<&Literal>,
        counts: &mut [Option<u64>],
        depth: usize,
    ) -> u64 {
        let mut of = |ty, default| self.structs_of(ty, default, counts, depth);
        match (ty, default) {
            _ if depth > MAX_NESTING => u64::MAX,
            (Type::Option(item), Some(Literal::Option(Some(value)))) => of(item, Some(value)),
            (Type::Array(item, _) | Type::List(item), Some(Literal::Items(values))) => {
                values.iter().map(|value| of(item, Some(value))).fold(0, u64::saturating_add)
            }
            (Type::Array(item, length), Some(Literal::Repeat(value))) => {
                of(item, Some(value)).saturating_mul((*length).into())
            }
            (Type::Array(item, _), _) => of(item, None),
            (Type::Declared(id), _) => {
                let given =
                    if let Some(Literal::Record(given)) = default { &given[..] } else { &[] };
                let types: Vec<_> = self.model.types[*id].fields().map(|field| &field.ty).collect();
                let given = given.iter().map(|(at, value)| of(types[*at], Some(value)));
                given
                    .fold(0, u64::saturating_add)
                    .saturating_add(self.structs_in(*id, counts, depth))
            }
            _ => 0,
        }
    }
}
