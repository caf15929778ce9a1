//! The rules for values that hold others.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::error::{EvolveError, brief};
use super::evolver::{Evolver, Written};
use super::names::{answers_to, field_step, is_meant_for, meet, no_variant, variant_named};
use crate::value::{Record, Value, Variant};
use timer_runtime::codec::{Level, Sink};
use timer_runtime::path::{PathKey, PathStep};
use timer_runtime::schema::{EnumType, Field, Type, TypeId};

impl Evolver<'_> {
    /// Writes `value` as the type `ty`.
    pub(super) fn fit(&mut self, value: &Value, ty: TypeId) -> Written {
        self.check_memory()?;
        match (value, &self.schema[ty]) {
            (_, Type::Opaque(_)) => {
                self.note(&[], |changes| &mut changes.unchecked);
                Ok(())
            }
            (Value::Option(None), Type::Option(_)) => {
                self.out.byte(0);
                Ok(())
            }
            (Value::Option(Some(item)), Type::Option(inner)) => self.fit_some(item, *inner),
            (item, Type::Option(inner)) => self.fit_some(item, *inner),
            (Value::Array(items), Type::Array(item, length)) if items.len() <= *length as usize => {
                self.fit_array(items, *item, *length)
            }
            (Value::Array(items) | Value::List(items), Type::List(item)) => {
                self.out.unsigned(items.len() as u64);
                self.nested(Level::Collection, &["[]"], |evolver| evolver.fit_items(items, *item))
            }
            (Value::Set(keys), Type::Set(key)) => {
                self.fit_keyed(keys.iter().map(|key| (key, None)), *key)
            }
            (Value::Map(entries), Type::Map(key, item)) => {
                self.fit_keyed(entries.iter().map(|(key, value)| (key, Some((value, *item)))), *key)
            }
            (Value::Struct(record), Type::Struct(declared))
                if answers_to(&declared.label, &record.name)
                    || (record.name.is_empty() && !self.is_stored()) =>
            {
                if declared.fields.is_empty() {
                    self.out.empty();
                }
                self.fit_record(record, &declared.fields, None)
            }
            (Value::Variant(variant), Type::Enum(declared))
                if is_meant_for(&declared.label, &variant.type_name) =>
            {
                self.fit_variant(value, variant, ty, declared)
            }
            _ => self.fit_leaf(value, ty),
        }
    }

    pub(super) fn mismatch(
        &self,
        value: &Value,
        ty: TypeId,
        detail: Option<String>,
    ) -> EvolveError {
        EvolveError::mismatch(value, self.schema.type_name(ty), detail)
    }

    fn fit_some(&mut self, item: &Value, ty: TypeId) -> Written {
        self.out.byte(1);
        self.nested(Level::Collection, &[], |evolver| evolver.fit(item, ty))
    }

    fn fit_items(&mut self, items: &[Value], ty: TypeId) -> Written {
        let mut items = items.iter().enumerate();
        items.try_for_each(|(at, item)| {
            self.fit(item, ty).map_err(|error| error.within(PathStep::Index(at)))
        })
    }

    pub(super) fn fit_array(&mut self, items: &[Value], ty: TypeId, length: u32) -> Written {
        if length == 0 {
            self.out.empty();
        }
        self.nested(Level::Collection, &["[]"], |evolver| {
            evolver.fit_items(items, ty)?;
            evolver.write_zeros(ty, length as usize - items.len())
        })
    }

    /// A set or a dictionary. Each key comes with its value and the value's type, if it has one.
    fn fit_keyed<'v>(
        &mut self,
        entries: impl ExactSizeIterator<Item = (&'v Value, Option<(&'v Value, TypeId)>)> + Clone,
        key_type: TypeId,
    ) -> Written {
        self.out.unsigned(entries.len() as u64);
        let mut keys = Vec::with_capacity(if self.is_stored() { entries.len() } else { 0 });
        self.nested(Level::Collection, &[], |evolver| {
            entries.clone().enumerate().try_for_each(|(at, (key, value))| {
                let (name, step) = if value.is_some() {
                    ("[key]", PathStep::Key(PathKey::shown(&"key")))
                } else {
                    ("[]", PathStep::Index(at))
                };
                let start = evolver.out.written().len();
                evolver
                    .under(&[name], |evolver| evolver.fit(key, key_type))
                    .map_err(|error| error.within(step))?;
                if evolver.is_stored() {
                    keys.push((start..evolver.out.written().len(), at));
                }
                let Some((value, ty)) = value else { return Ok(()) };
                evolver
                    .under(&["[]"], |evolver| evolver.fit(value, ty))
                    .map_err(|error| error.within(PathStep::Key(PathKey::shown(&brief(key)))))
            })
        })?;
        self.check_keys(key_type, &mut keys, &|at| {
            entries.clone().nth(at).map(|(key, _)| brief(key)).unwrap_or_default()
        })
    }

    fn fit_variant(
        &mut self,
        value: &Value,
        variant: &Variant,
        ty: TypeId,
        declared: &EnumType,
    ) -> Written {
        let Record { name, fields } = &variant.record;
        let stored = || {
            self.stored_types(&variant.type_name).find_map(|ty| match ty {
                Type::Enum(stored) if stored.variants.iter().any(|it| it.label.name == *name) => {
                    Some(stored)
                }
                _ => None,
            })
        };
        let place = variant_named(declared, name, fields.is_empty(), stored)
            .ok_or_else(|| self.mismatch(value, ty, no_variant(name)))?;
        self.out.unsigned(place as u64);
        let declared = &declared.variants[place];
        self.fit_record(&variant.record, &declared.fields, Some(&declared.label.name))
            .map_err(|error| error.within_variant(name))
    }

    /// The fields of a struct, or of the declared variant called `variant`.
    pub(super) fn fit_record(
        &mut self,
        record: &Record,
        fields: &[Field],
        variant: Option<&str>,
    ) -> Written {
        let step: &[&str] = if let Some(name) = variant { &[".", name] } else { &[] };
        self.nested(Level::Record, step, |evolver| {
            let names = || record.fields().map(|(name, _)| name);
            let is_unchanged = names().eq(fields.iter().map(|field| &*field.label.name));
            let places =
                (!is_unchanged).then(|| evolver.meet_fields(fields, &Vec::from_iter(names())));
            for (at, field) in fields.iter().enumerate() {
                let Some(place) = places.as_ref().map_or(Some(at), |places| places[at]) else {
                    evolver.write_default(field)?;
                    continue;
                };
                let (name, value) = &record.fields[place];
                evolver
                    .under(&field_step(field, fields, variant.is_some()), |evolver| {
                        evolver.fit(value, field.ty)
                    })
                    .map_err(|error| error.within(PathStep::Name(name)))?;
            }
            Ok(())
        })
    }

    /// For each field, the place of the stored one that fills it. Notes those left over on either side.
    pub(super) fn meet_fields(&mut self, fields: &[Field], stored: &[&str]) -> Vec<Option<usize>> {
        let places = meet(&fields.iter().map(|field| &field.label).collect::<Vec<_>>(), stored);
        for (field, _) in fields.iter().zip(&places).filter(|(_, place)| place.is_none()) {
            self.note(&[".", &field.label.name], |changes| &mut changes.defaulted);
        }
        if places.iter().flatten().count() < stored.len() {
            for (_, name) in
                stored.iter().enumerate().filter(|(at, _)| !places.contains(&Some(*at)))
            {
                self.note(&[".", &name.escape_debug().to_string()], |changes| &mut changes.dropped);
            }
        }
        places
    }
}
