//! The rules for numbers, timers, text and the other values that hold no more.

use alloc::format;
use alloc::string::String;
use alloc::vec;

use super::Evolver;
use super::fit::{Written, is_meant_for};
use crate::builtin::{Arrival, Builtin};
use crate::codec::Sink;
use crate::save::Save;
use crate::save::value::Value;
use crate::schema::{IntType, Type, TypeId};

impl<'a> Evolver<'a> {
    /// A default is new at the load. What a migration made is part of the save.
    fn arrival(&self) -> Option<Arrival<'a>> {
        self.origin.map(|origin| match self.is_in_default {
            true => Arrival::Loaded(origin.loaded),
            false => Arrival::Saved(origin.saved),
        })
    }

    #[inline(never)]
    pub(super) fn fit_leaf(&mut self, value: &Value, ty: TypeId) -> Written {
        self.try_leaf(value, &self.schema[ty]).map_err(|detail| self.mismatch(value, ty, detail))
    }

    /// The error says why, if the kind is right and only the value is not.
    fn try_leaf(&mut self, value: &Value, ty: &Type) -> Result<(), Option<String>> {
        let too_large = || Some(format!("{value} does not fit"));
        let arrival = self.arrival();
        let out = &mut self.out;
        match (value, ty) {
            (Value::Bool(flag), Type::Bool) => flag.encode(out),
            (Value::Int(whole), Type::Int(int)) if int.holds(*whole) => {
                write_int(*whole, *int, out)
            }
            (Value::BigInt(whole), Type::Int(IntType::U128)) => whole.encode(out),
            (Value::Int(_) | Value::BigInt(_), Type::Int(_)) => return Err(too_large()),
            (_, Type::Scalar(scalar)) => (scalar.builtin().convert)(value, arrival, out)?,
            (_, Type::Struct(declared)) => (Builtin::stored_as(&declared.label.name)
                .ok_or(None)?
                .convert)(value, arrival, out)?,
            (Value::F32(float), Type::F32) => float.encode(out),
            (Value::F64(float), Type::F64) => float.encode(out),
            (Value::Text(text), Type::Text(kind)) if kind.holds(text) => out.text(text),
            (Value::Text(_), Type::Text(_)) => return Err(Some("the text is too long".into())),
            (Value::BitSet(bits), Type::BitSet(count)) => {
                let mut bytes = vec![0; count.div_ceil(8) as usize];
                for bit in bits {
                    if bit >= count {
                        return Err(Some(format!("bit {bit} is set")));
                    }
                    bytes[*bit as usize / 8] |= 1 << (bit % 8);
                }
                out.bytes(&bytes);
            }
            (Value::Flags(flags), Type::Flags(declared))
                if is_meant_for(&declared.label, &flags.type_name) =>
            {
                let bits = self.flag_bits(flags, declared)?;
                self.out.unsigned(bits);
            }
            _ => return Err(None),
        }
        Ok(())
    }
}

/// `whole` is known to fit.
pub(super) fn write_int(whole: i128, int: IntType, out: &mut impl Sink) {
    match int.bits() {
        8 => out.byte(whole as u8),
        128 => whole.encode(out),
        _ if int.is_signed() => out.signed(whole as i64),
        _ => out.unsigned(whole as u64),
    }
}
