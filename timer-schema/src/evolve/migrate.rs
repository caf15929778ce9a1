//! A save's state while its migrations run.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use timer_runtime::codec::Decoder;
use timer_runtime::schema::{Field, Label, StructType, Type, TypeId, TypeTable};

use super::error::EvolveError;
use super::evolver::Written;
use super::moves::{Home, MovedField, Route};
use super::names::{answers_to, was_removed};
use super::pass::{Edit, holders};
use super::places::Places;
use super::retype::Retyper;
use crate::names::is_name_of;
use crate::schema::Schema;
use crate::value::{Record, Value};

/// The state of an old save, as a migration gets it.
///
/// It stays bytes. A migration names the types that it changes, and gets their values one at a time.
pub struct StoredState<'a> {
    declared: &'a Schema,
    stored: &'a Schema,
    table: Cow<'a, TypeTable>,
    bytes: Cow<'a, [u8]>,
    /// While there is one, it stands in for `table` and `bytes`.
    whole: Option<Value>,
    /// The declared structs and variants that had other names, or whose fields had.
    renames: Vec<Arc<StructType>>,
    /// The fields that the save has in an earlier home, which is the last of their homes here.
    moved: Arc<[MovedField]>,
    /// Of the stored and the declared schema, once a field has moved.
    places: Option<[Places<'a>; 2]>,
    memory_limit: u64,
    failure: Option<EvolveError>,
    /// Whether the game has further types, so that an unknown name is no failure yet.
    #[doc(hidden)]
    pub is_partial: bool,
}

impl<'a> StoredState<'a> {
    #[doc(hidden)]
    pub fn new(
        stored: &'a Schema,
        bytes: &'a [u8],
        declared: &'a Schema,
        memory_limit: u64,
    ) -> Self {
        let mut renames = Vec::new();
        let mut add = |label: &Label, fields: &[Field]| {
            let renamed = fields.iter().filter(|field| !field.label.formerly.is_empty());
            let fields = Vec::from_iter(renamed.cloned());
            if !fields.is_empty() || !label.formerly.is_empty() {
                renames.push(StructType { label: label.clone(), fields });
            }
        };
        for (_, ty) in declared.types() {
            match ty {
                Type::Struct(record) => add(&record.label, &record.fields),
                Type::Enum(choice) => {
                    choice.variants.iter().for_each(|it| add(&it.label, &it.fields))
                }
                _ => {}
            }
        }
        let moved = MovedField::all(stored, declared);
        moved.iter().for_each(|field| add_moves_within(&field.homes, &mut renames));
        let renames = renames.into_iter().map(Arc::new).collect();
        let (table, bytes, moved) = (Cow::Borrowed(&**stored), bytes.into(), moved.into());
        Self {
            declared,
            stored,
            table,
            bytes,
            whole: None,
            renames,
            moved,
            places: None,
            memory_limit,
            failure: None,
            is_partial: false,
        }
    }

    /// Calls `change` on every struct of this type, however deeply nested, inner ones first.
    ///
    /// The type and its fields are found by any name that they have had. A field with `[MovedFrom]`
    /// is in whichever of its types is named. If neither the save nor the game has such a struct,
    /// the load fails.
    pub fn for_each_struct(&mut self, name: &str, mut change: impl FnMut(&mut Record)) {
        let _ = self.attempt(|state| state.change_structs(name, &mut change));
    }

    /// The whole state as one value, for a root that is no struct, such as a number or a list.
    ///
    /// That takes about 30 times the save's size in memory. It fails, and so does the load, if that
    /// is over the limit.
    pub fn whole(&mut self) -> Result<&mut Value, EvolveError> {
        let whole = match self.whole.take() {
            Some(whole) => whole,
            None => self.attempt(|state| {
                let mut input = state.input();
                let mut whole = Value::read(&state.table, state.table.root(), &mut input)?;
                add_renames(&state.renames, &mut whole);
                Ok(input.finish().map(|()| whole)?)
            })?,
        };
        Ok(self.whole.insert(whole))
    }

    /// The first thing that went wrong.
    #[doc(hidden)]
    pub fn failure(&self) -> Option<&EvolveError> {
        self.failure.as_ref()
    }

    /// Puts the moved fields in place. Gives the types and bytes, unless they are still the save's.
    #[doc(hidden)]
    pub fn finish(mut self) -> Result<Option<(TypeTable, Vec<u8>)>, EvolveError> {
        let moved = self.moved.clone();
        self.attempt(|state| moved.iter().try_for_each(|field| state.bring(field, 0)))?;
        let Cow::Owned(table) = self.table else { return Ok(None) };
        Ok(Some((table, self.bytes.into_owned())))
    }

    /// Runs a step on the bytes, unless an earlier one has failed.
    fn attempt<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<T, EvolveError>,
    ) -> Result<T, EvolveError> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let result = self.write_whole().and_then(|()| step(self));
        result.inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn input(&self) -> Decoder<'_> {
        Decoder::new(&self.bytes).with_memory_limit(self.memory_limit)
    }

    fn replace(&mut self, Retyper { table, out, .. }: Retyper) {
        (self.table, self.bytes) = (Cow::Owned(table), out.into_bytes().into());
    }

    fn write_whole(&mut self) -> Written {
        let Some(whole) = self.whole.take() else { return Ok(()) };
        let root = self.table.root();
        let mut new = Retyper::new(&self.table, self.declared, &|ty| ty == root, self.bytes.len());
        new.write_tagged(&whole, root)?;
        self.replace(new);
        Ok(())
    }

    fn change_structs(&mut self, name: &str, change: &mut dyn FnMut(&mut Record)) -> Written {
        fn structs(table: &TypeTable) -> impl Iterator<Item = &Label> {
            table
                .types()
                .filter(|(_, ty)| matches!(ty, Type::Struct(_)))
                .filter_map(|(_, ty)| ty.label())
        }
        let has = |table: &TypeTable| structs(table).any(|label| *label.name == *name);
        let declared = structs(self.declared).filter(|label| answers_to(label, name));
        let declared = declared.min_by_key(|label| *label.name != *name);
        let mut is_known = self.is_partial
            || declared.is_some()
            || has(&self.table)
            || structs(self.declared).any(|label| was_removed(label, name));
        for field in &*self.moved.clone() {
            if let Some(home) = field.homes.iter().position(|home| is_name_of(&home.owner, name)) {
                is_known = true;
                self.bring(field, home)?;
            }
        }
        if !is_known {
            return Err(EvolveError::UnknownType(name.into()));
        }
        // A former name may be another stored type's.
        let declared = declared.filter(|_| !has(self.stored));
        let is_target = |ty: &Type| {
            matches!(ty, Type::Struct(StructType { label, .. })
                if *label.name == *name || declared.is_some_and(|it| answers_to(it, &label.name)))
        };
        // Looking for renames in each value is slow, and most types hold none.
        let has_renames =
            |label: &Label| self.renames.iter().any(|ty| answers_to(&ty.label, &label.name));
        let is_renamed = |id| match &self.table[id] {
            Type::Enum(choice) => choice.variants.iter().any(|variant| has_renames(&variant.label)),
            other => other.label().is_some_and(has_renames),
        };
        let holds_renamed = holders(&self.table, &is_renamed, |_| true);
        let targets =
            Vec::from_iter(self.table.types().filter(|(_, ty)| is_target(ty)).map(|(id, _)| id));
        let renames = if targets.iter().any(|id| holds_renamed[id.index()]) {
            &self.renames[..]
        } else {
            &[]
        };
        let change = &mut |record: &mut Record| {
            if !renames.is_empty() {
                add_renames_to(renames, record);
                record.fields.iter_mut().for_each(|(_, value)| add_renames(renames, value));
            }
            change(record);
        };
        if !targets.is_empty() {
            let edit =
                Edit { is_target: &|id| is_target(&self.table[id]), is_needed: &|_| true, change };
            self.replace(edit.run(&self.table, self.declared, self.input())?);
        }
        Ok(())
    }

    /// Moves a field to one of its homes, from whichever other has it.
    fn bring(&mut self, field: &MovedField, home: usize) -> Written {
        let schemas = [self.stored, self.declared];
        for (at, from) in field.homes.iter().enumerate() {
            if at == home || !from.is_in(&self.table) {
                continue;
            }
            let places = self.places.get_or_insert_with(|| schemas.map(|it| Places::new(it)));
            for route in Route::all(from, &field.homes[home], places)? {
                let (holds, mut moved) = (from.holders(&self.table), Ok(()));
                let edit = Edit {
                    is_target: &|id| route.is_scope(&self.table[id]),
                    is_needed: &|field| holds[field.ty.index()] || route.concerns(field),
                    change: &mut |scope| {
                        moved = moved.clone().and_then(|()| route.follow(scope, schemas))
                    },
                };
                self.replace(edit.run(&self.table, self.declared, self.input())?);
                moved?;
            }
        }
        Ok(())
    }
}

/// A move from one name to another in the same type is a rename too.
fn add_moves_within(homes: &[Home], renames: &mut Vec<StructType>) {
    for (at, Home { owner, field }) in homes.iter().enumerate().rev() {
        let earlier = homes[at + 1..].iter().filter(|home| home.owner.name == owner.name);
        let mut label = field.clone();
        label.formerly.extend(earlier.map(|home| home.field.name.clone()));
        if label.formerly.len() > field.formerly.len() {
            let field = Field::new(label, TypeId(0));
            match renames.iter_mut().find(|ty| ty.label.name == owner.name) {
                Some(ty) => ty.fields.insert(0, field),
                None => renames.push(StructType { label: owner.clone(), fields: [field].into() }),
            }
        }
    }
}

fn add_renames_to(renames: &[Arc<StructType>], record: &mut Record) {
    let types = renames.iter().filter(|ty| answers_to(&ty.label, &record.name));
    record.notes.renames = types.min_by_key(|ty| ty.label.name != record.name).cloned();
}

fn add_renames(renames: &[Arc<StructType>], value: &mut Value) {
    if !renames.is_empty() {
        value.for_each(|value| {
            value.as_record_mut().into_iter().for_each(|it| add_renames_to(renames, it))
        });
    }
}

impl fmt::Debug for StoredState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredState").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}
