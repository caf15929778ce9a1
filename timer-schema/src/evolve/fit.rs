//! Writes a dynamic value as a declared type.

use alloc::format;
use alloc::string::{String, ToString};

use timer_runtime::Save;
use timer_runtime::codec::{Level, Sink};
use timer_runtime::gameplay::LocalTimer;
use timer_runtime::path::PathStep;
use timer_runtime::save::bytes_of;
use timer_runtime::schema::{Field, Scalar, Type, TypeId};

use super::error::EvolveError;
use super::evolver::{Evolver, Written};
use super::names::is_meant_for;
use crate::builtin::Builtin;
use crate::schema::Schema;
use crate::value::{Record, Value};

impl Evolver<'_> {
    /// Writes `value` as the type `ty`.
    pub(super) fn fit(&mut self, value: &Value, ty: TypeId) -> Written {
        self.check_memory()?;
        let schema = self.schema;
        let mismatch = |detail| EvolveError::mismatch(value, schema.type_name(ty), detail);
        match (value, &schema[ty]) {
            (_, Type::Opaque(_)) => {}
            (Value::Option(None), Type::Option(_)) => self.out.byte(0),
            (_, Type::Option(inner)) => {
                let item = if let Value::Option(Some(item)) = value { item } else { value };
                self.out.byte(1);
                self.fit_items(core::slice::from_ref(item), *inner)?;
            }
            (Value::Array(items), Type::Array(item, length)) if items.len() <= *length as usize => {
                self.fit_array(items, *item, *length)?;
            }
            (Value::Array(items) | Value::List(items), Type::List(item))
            | (Value::Set(items), Type::Set(item)) => {
                self.out.unsigned(items.len() as u64);
                self.fit_items(items, *item)?;
            }
            (Value::Map(entries), Type::Map(key_type, item_type)) => {
                self.out.unsigned(entries.len() as u64);
                self.nested(Level::Collection, |evolver| {
                    entries.iter().try_for_each(|(key, item)| {
                        evolver.fit(key, *key_type).and_then(|()| evolver.fit(item, *item_type))
                    })
                })?;
            }
            // A stored struct gets here only if it is not the declared one.
            (Value::Struct(record), Type::Struct(declared))
                if *declared.label.name == *record.name
                    || (record.name.is_empty() && self.origin.is_none()) =>
            {
                self.fit_struct(record, &declared.fields)?;
            }
            (Value::Variant(variant), Type::Enum(declared))
                if is_meant_for(&declared.label, &variant.type_name) =>
            {
                let name = &variant.record.name;
                let place = declared.variants.iter().position(|it| it.label.name == *name);
                let place =
                    place.ok_or_else(|| mismatch(Some(format!("it has no variant `{name}`"))))?;
                self.out.unsigned(place as u64);
                self.fit_record(&variant.record, &declared.variants[place].fields)?;
            }
            (_, leaf) if value.write_leaf(leaf, &mut self.out) => {}
            (_, leaf) => self.convert(value, leaf).map_err(mismatch)?,
        }
        Ok(())
    }

    fn fit_items(&mut self, items: &[Value], ty: TypeId) -> Written {
        self.nested(Level::Collection, |evolver| {
            items.iter().try_for_each(|it| evolver.fit(it, ty))
        })
    }

    pub(super) fn fit_array(&mut self, items: &[Value], ty: TypeId, length: u32) -> Written {
        if length == 0 {
            self.out.empty();
        }
        self.fit_items(items, ty)?;
        self.write_zeros(ty, length as usize - items.len())
    }

    pub(super) fn fit_struct(&mut self, record: &Record, fields: &[Field]) -> Written {
        if fields.is_empty() {
            self.out.empty();
        }
        self.fit_record(record, fields)
    }

    /// The fields of a struct or a variant. Those that the record lacks get their defaults.
    pub(super) fn fit_record(&mut self, record: &Record, fields: &[Field]) -> Written {
        self.nested(Level::Record, |evolver| {
            let mut unused = record.fields.len();
            for (at, field) in fields.iter().enumerate() {
                let name = &field.label.name;
                let in_place = record.fields.get(at).filter(|(own, _)| own == name);
                let Some(value) = in_place.map(|(_, value)| value).or_else(|| record.get(name))
                else {
                    evolver.write_default(field)?;
                    continue;
                };
                unused = unused.saturating_sub(1);
                evolver.fit(value, field.ty).map_err(|error| error.within(PathStep::Name(name)))?;
            }
            if unused == 0 {
                Ok(())
            } else {
                Err(EvolveError::unfit("has a field that its type lacks".into()))
            }
        })
    }

    /// Writes a value of another kind. The error says why not, if only the value is wrong.
    #[inline(never)]
    fn convert(&mut self, value: &Value, ty: &Type) -> Result<(), Option<String>> {
        let too_large = || Some(format!("{value} does not fit"));
        let (out, saved) = (&mut self.out, self.origin.map(|origin| origin.saved).ok_or(None));
        let is_local = ty.label().is_some_and(|label| *label.name == *Builtin::LOCAL_TIMER);
        match (value, ty) {
            (Value::Int(_) | Value::BigInt(_), Type::Int(_)) => return Err(too_large()),
            (Value::Int(_), Type::Scalar(Scalar::FP)) => {
                value.as_fp().ok_or_else(too_large)?.encode(out);
            }
            (Value::Text(_), Type::Text(_)) => return Err(Some("the text is too long".into())),
            (Value::BitSet(bits), Type::BitSet(count)) => {
                return Err(bits
                    .iter()
                    .find(|bit| *bit >= count)
                    .map(|bit| format!("bit {bit} is set")));
            }
            (Value::GameTimer(timer), Type::Scalar(Scalar::FrameTimer)) => {
                timer.on_frame_clock(saved?).encode(out);
            }
            (Value::FrameTimer(timer), Type::Scalar(Scalar::GameTimer)) => {
                timer.on_game_clock(saved?).encode(out);
            }
            (Value::GameTimer(timer), _) if is_local => LocalTimer::from(*timer).encode(out),
            (Value::FrameTimer(timer), _) if is_local => {
                LocalTimer::from(timer.on_game_clock(saved?)).encode(out);
            }
            _ => self.start(value, ty)?,
        }
        Ok(())
    }

    /// Starts a type that counts time from its prototype.
    fn start(&mut self, value: &Value, ty: &Type) -> Result<(), Option<String>> {
        let (builtin, origin) = Builtin::of(ty).zip(self.origin).ok_or(None)?;
        let start = builtin.start.ok_or(None)?;
        let prototype = match value {
            Value::TimerPrototype(timer) if builtin.prototype == "TimerPrototype" => {
                bytes_of(timer)
            }
            _ => {
                let schemas = &mut self.prototype_schemas;
                let known = schemas.iter().position(|(path, _)| *path == builtin.path);
                let at = known.unwrap_or_else(|| {
                    schemas.push((builtin.path, Schema::described_by(builtin.describe_prototype)));
                    schemas.len() - 1
                });
                Evolver::value(&schemas[at].1, value, None).or(Err(None))?
            }
        };
        // What a migration made is part of the save.
        let frame = if self.is_in_default { origin.loaded } else { origin.saved };
        start(&prototype, frame, self.is_in_default, &mut self.out)
            .map_err(|why| Some(why.to_string()))
    }
}
