//! Which types are `Copy` and `Ord`, and so which can be keys.

use timer_schema::TextType;
use timer_source::Diagnostic;

use super::Checker;
use crate::model::{Declared, Field, Implements, Type};

/// The reverse containment graph: for each type, the types that have it in a field.
struct Holders {
    /// For each declared type, those with a field that mentions it.
    of_declared: Vec<Vec<usize>>,
    of_imported: Vec<Vec<usize>>,
    counts: fn(&Field) -> bool,
}

impl Holders {
    fn new(types: &[Declared], imports: usize, counts: fn(&Field) -> bool) -> Self {
        let mut holders = Holders {
            of_declared: vec![Vec::new(); types.len()],
            of_imported: vec![Vec::new(); imports],
            counts,
        };
        for (holder, declared) in types.iter().enumerate() {
            for field in declared.fields().filter(|field| counts(field)) {
                field.ty.walk(&mut |ty| match *ty {
                    Type::Declared(id) => holders.of_declared[id].push(holder),
                    Type::Imported(id) => holders.of_imported[id].push(holder),
                    _ => {}
                });
            }
        }
        holders
    }

    /// Marks the types in `pending`, and all that hold them however indirectly.
    fn spread(&self, mut pending: Vec<usize>, mut mark: impl FnMut(usize) -> bool) {
        while let Some(id) = pending.pop() {
            if mark(id) {
                pending.extend(&self.of_declared[id]);
            }
        }
    }

    /// For each type, whether something in it passes `test`.
    fn reaching(&self, types: &[Declared], test: fn(&Type) -> bool) -> Vec<bool> {
        let has_one = |&id: &usize| {
            types[id].fields().any(|field| (self.counts)(field) && field.ty.mentions(test))
        };
        let mut reaches = vec![false; types.len()];
        self.spread((0..types.len()).filter(has_one).collect(), |id| {
            !std::mem::replace(&mut reaches[id], true)
        });
        reaches
    }

    /// For each type, the imports in it.
    fn imports(&self) -> Vec<Vec<usize>> {
        let mut imports = vec![Vec::new(); self.of_declared.len()];
        for (import, holders) in self.of_imported.iter().enumerate() {
            self.spread(holders.clone(), |id| {
                let is_new = imports[id].last() != Some(&import);
                imports[id].extend(is_new.then_some(import));
                is_new
            });
        }
        imports
    }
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
        let (types, imports) = (&self.model.types, self.model.imports.len());
        let state = Holders::new(types, imports, |field| field.in_state);
        let (not_copy, not_ord) =
            (state.reaching(types, owns_memory), state.reaching(types, has_no_order));
        let prototypes = Holders::new(types, imports, |field| field.in_prototype);
        let prototype_not_copy =
            prototypes.reaching(types, |ty| owns_memory(ty) || matches!(ty, Type::Imported(_)));
        for (id, (declared, imports)) in
            self.model.types.iter_mut().zip(state.imports()).enumerate()
        {
            let unless = |lacks: bool| {
                if lacks { Implements::Never } else { Implements::If(imports.clone()) }
            };
            (declared.copy, declared.ord) = (unless(not_copy[id]), unless(not_ord[id]));
            declared.prototype_is_copy = !prototype_not_copy[id];
        }
        self.refuse_fields(|checker, field| checker.unordered_key(field, &not_ord));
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
        let message = format!("`{}` cannot be {part}: {reason}", self.spell(key));
        let error = Diagnostic::error(field.ty_place, message);
        Some(error.with_help("make it a dictionary's value, or keep it in a `list`"))
    }
}
