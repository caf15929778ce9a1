//! What a field gets when nothing was stored for it.

use alloc::vec::Vec;
use core::mem;

use super::error::EvolveError;
use super::evolver::{Evolver, Written};
use crate::schema::Schema;
use crate::value::{Record, Value};
use timer_runtime::codec::{DecodeError, Sink};
use timer_runtime::schema::{Field, Scalar, Type, TypeId};

impl Evolver<'_> {
    /// The bytes that one of a prototype's fields gets when nothing is given for it.
    pub fn default_of(schema: &Schema, field: &Field) -> Result<Vec<u8>, EvolveError> {
        let mut evolver = Evolver::new(schema, None, 0, u64::MAX);
        evolver.write_default(field).map(|()| evolver.out.into_bytes())
    }

    /// The declared default, else zero.
    pub(super) fn write_default(&mut self, field: &Field) -> Written {
        match self.schema.default_of(field) {
            Some(default) => self.in_default(|evolver| evolver.fit(default, field.ty)),
            None => self.write_zero(field.ty),
        }
    }

    /// Zero, empty or unset. The fields of a struct still get their declared defaults.
    pub(super) fn write_zero(&mut self, ty: TypeId) -> Written {
        self.in_default(|evolver| {
            let out = &mut evolver.out;
            match &evolver.schema[ty] {
                Type::Int(int) => int.write(0, out),
                Type::F32 => out.bytes(&[0; 4]),
                Type::F64 | Type::Scalar(Scalar::AssetRef) => out.word(0),
                Type::Scalar(Scalar::FrameTimer | Scalar::GameTimer | Scalar::EntityRef) => {
                    out.pair(0, 0)
                }
                // False, none, zero and a length of zero are all this byte.
                Type::Bool | Type::Option(_) | Type::Scalar(_) | Type::Flags(_) => out.byte(0),
                Type::Text(_) | Type::List(_) | Type::Set(_) | Type::Map(..) => out.byte(0),
                Type::Opaque(_) => {}
                Type::BitSet(_) => evolver.fit(&Value::BitSet([].into()), ty)?,
                Type::Array(item, length) => evolver.fit_array(&[], *item, *length)?,
                Type::Struct(record) => evolver.fit_struct(&Record::default(), &record.fields)?,
                Type::Enum(choice) => {
                    let variant = choice.variants.get(choice.default);
                    let variant = variant.ok_or(DecodeError::invalid("enum, with no variant"))?;
                    out.unsigned(choice.default as u64);
                    evolver.fit_record(&Record::default(), &variant.fields)?;
                }
            }
            Ok(())
        })
    }

    /// So many zero values, to fill an array.
    pub(super) fn write_zeros(&mut self, ty: TypeId, count: usize) -> Written {
        if count == 0 {
            return Ok(());
        }
        let start = self.out.written().len();
        self.write_zero(ty)?;
        let zero = self.out.written()[start..].to_vec();
        (1..count).try_for_each(|_| {
            self.out.bytes(&zero);
            Ok(self.check_memory()?)
        })
    }

    fn in_default(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let outer = mem::replace(&mut self.is_in_default, true);
        let written = write(self);
        self.is_in_default = outer;
        written
    }
}
