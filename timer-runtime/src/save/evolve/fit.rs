//! The rules for values that hold others.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::error::Step;
use super::names::{answers_to, meet};
use super::{EvolveError, Evolver};
use crate::save::codec::{Level, Sink};
use crate::save::schema::{EnumType, Field, Label, Type, TypeId};
use crate::save::value::{Record, Value, Variant};

pub(super) type Written = Result<(), EvolveError>;

/// A variant or flags with no type name were made by a migration, for whichever type is there.
pub(super) fn is_meant_for(label: &Label, type_name: &str) -> bool {
    type_name.is_empty() || answers_to(label, type_name)
}

impl Evolver<'_> {
    /// Writes `value` as the type `ty`.
    pub(super) fn fit(&mut self, value: &Value, ty: TypeId) -> Written {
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
            (Value::Array(items) | Value::List(items), Type::List(item))
            | (Value::Set(items), Type::Set(item)) => {
                self.out.unsigned(items.len() as u64);
                self.nested(Level::Collection, &["[]"], |evolver| evolver.fit_items(items, *item))
            }
            (Value::Map(entries), Type::Map(key, item)) => self.fit_map(entries, *key, *item),
            (Value::Struct(record), Type::Struct(declared))
                if answers_to(&declared.label, &record.name)
                    || (record.name.is_empty() && !self.is_stored()) =>
            {
                if declared.fields.is_empty() {
                    self.out.empty();
                }
                self.fit_record(record, &declared.fields, &[])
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
            self.fit(item, ty).map_err(|error| error.within(Step::Index(at)))
        })
    }

    pub(super) fn fit_array(&mut self, items: &[Value], ty: TypeId, length: u32) -> Written {
        if length == 0 {
            self.out.empty();
        }
        self.nested(Level::Collection, &["[]"], |evolver| {
            evolver.fit_items(items, ty)?;
            (items.len()..length as usize).try_for_each(|_| evolver.write_zero(ty))
        })
    }

    fn fit_map(
        &mut self,
        entries: &[(Value, Value)],
        key_type: TypeId,
        item_type: TypeId,
    ) -> Written {
        self.out.unsigned(entries.len() as u64);
        self.nested(Level::Collection, &[], |evolver| {
            entries.iter().try_for_each(|(key, item)| {
                evolver
                    .under(&["[key]"], |evolver| evolver.fit(key, key_type))
                    .map_err(|error| error.within(Step::Key))?;
                evolver
                    .under(&["[]"], |evolver| evolver.fit(item, item_type))
                    .map_err(|error| error.within(Step::Entry(key.to_string())))
            })
        })
    }

    fn fit_variant(
        &mut self,
        value: &Value,
        variant: &Variant,
        ty: TypeId,
        declared: &EnumType,
    ) -> Written {
        let (name, variants) = (&variant.record.name, &declared.variants);
        let place = self
            .member(variants.iter().map(|variant| &variant.label), &variant.type_name, name)
            .or_else(|| variants.iter().position(|variant| variant.aliases.contains(name)))
            .ok_or_else(|| {
                self.mismatch(value, ty, Some(format!("it has no variant `{name}` now")))
            })?;
        self.out.unsigned(place as u64);
        self.fit_record(
            &variant.record,
            &variants[place].fields,
            &[".", &variants[place].label.name],
        )
        .map_err(|error| error.within(Step::Variant(name.clone())))
    }

    pub(super) fn fit_record(
        &mut self,
        record: &Record,
        fields: &[Field],
        step: &[&str],
    ) -> Written {
        self.nested(Level::Record, step, |evolver| {
            let stored: Vec<&str> = record.fields().map(|(name, _)| name).collect();
            for (field, place) in fields.iter().zip(evolver.meet_fields(fields, &stored)) {
                let Some((name, value)) = place.map(|place| &record.fields[place]) else {
                    evolver.write_default(field)?;
                    continue;
                };
                // What a union holds has no name of its own.
                let is_payload = !step.is_empty() && *field.label.name == *"0" && fields.len() == 1;
                let step: &[&str] = if is_payload { &[] } else { &[".", &field.label.name] };
                evolver
                    .under(step, |evolver| evolver.fit(value, field.ty))
                    .map_err(|error| error.within(Step::Field(name.clone())))?;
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
