//! Which types are `Copy` and `Ord`, and so which can be keys.

use timer_schema::{TextType, reachable};
use timer_source::Diagnostic;

use super::Checker;
use crate::model::{Field, Implements, Model, Type};

/// For each declared type and then each import, the declared types that have it in a field.
fn holders(model: &Model, counts: fn(&Field) -> bool) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); model.types.len() + model.imports.len()];
    for (holder, declared) in model.types.iter().enumerate() {
        for field in declared.fields().filter(|field| counts(field)) {
            field.ty.walk(&mut |ty| match *ty {
                Type::Declared(id) => holders[id].push(holder),
                Type::Imported(id) => holders[model.types.len() + id].push(holder),
                _ => {}
            });
        }
    }
    holders
}

/// For each type, whether it holds, however indirectly, something that passes `test`.
fn holds(model: &Model, counts: fn(&Field) -> bool, test: fn(&Type) -> bool) -> Vec<bool> {
    let has_one =
        |&id: &usize| model.types[id].fields().any(|it| counts(it) && it.ty.mentions(test));
    let (ids, holders) = (0..model.types.len(), holders(model, counts));
    let found = reachable(ids.clone().filter(has_one).collect(), &|id| holders[id].clone());
    ids.map(|id| found.contains(&id)).collect()
}

fn owns_memory(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Text(TextType::Unbounded))
        || ty.is_builtin(|builtin| !builtin.is_copy)
}

fn has_no_order(ty: &Type) -> bool {
    ty.is_builtin(|builtin| !builtin.is_ord)
}

impl Checker<'_> {
    pub(super) fn derive_traits(&mut self) {
        let (model, in_state) = (&self.model, |field: &Field| field.in_state);
        let [not_copy, not_ord] = [owns_memory, has_no_order].map(|it| holds(model, in_state, it));
        let may_own_memory = |ty: &Type| owns_memory(ty) || matches!(ty, Type::Imported(_));
        let prototype_not_copy = holds(model, |field| field.in_prototype, may_own_memory);
        let (holders, mut imports) =
            (holders(model, in_state), vec![Vec::new(); model.types.len()]);
        for (import, direct) in holders[model.types.len()..].iter().enumerate() {
            let all = reachable(direct.clone(), &|id| holders[id].clone());
            all.into_iter().for_each(|id| imports[id].push(import));
        }
        for (id, (declared, imports)) in self.model.types.iter_mut().zip(imports).enumerate() {
            let unless = |lacks: bool| {
                if lacks { Implements::Never } else { Implements::If(imports.clone()) }
            };
            (declared.copy, declared.ord) = (unless(not_copy[id]), unless(not_ord[id]));
            declared.prototype_is_copy = !prototype_not_copy[id];
        }
        self.refuse_fields(&|checker, field| checker.unordered_key(field, &not_ord));
    }

    fn unordered_key(&self, field: &Field, not_ord: &[bool]) -> Option<Diagnostic> {
        let mut keys = Vec::new();
        field.ty.walk(&mut |ty| match ty {
            Type::Map(key, _) => keys.push((key, "a dictionary's key")),
            Type::Set(key) => keys.push((key, "in a `hash_set`")),
            _ => {}
        });
        let is_unordered =
            |ty: &Type| has_no_order(ty) || matches!(ty, Type::Declared(id) if not_ord[*id]);
        let (key, part) = keys.into_iter().find(|(key, _)| key.mentions(is_unordered))?;
        let reason = if has_no_order(key) {
            "it has no order"
        } else {
            "the time that it holds has no order"
        };
        let message = format!("`{}` cannot be {part}: {reason}", self.model.spell(key));
        let error = Diagnostic::error(field.ty_place, message);
        Some(error.with_help("make it a dictionary's value, or keep it in a `list`"))
    }
}
