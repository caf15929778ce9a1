//! The rules for numbers, timers, text and the other values that hold no more.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;

use timer_runtime::Save;
use timer_runtime::codec::Sink;
use timer_runtime::gameplay::LocalTimer;
use timer_runtime::schema::{IntType, Scalar, Type, TypeId};

use super::evolver::{Evolver, Written};
use super::names::is_meant_for;
use crate::builtin::Builtin;
use crate::schema::Schema;
use crate::value::Value;

impl Evolver<'_> {
    #[inline(never)]
    pub(super) fn fit_leaf(&mut self, value: &Value, ty: TypeId) -> Written {
        self.try_leaf(value, &self.schema[ty]).map_err(|detail| self.mismatch(value, ty, detail))
    }

    /// The error says why, if the kind is right and only the value is not.
    fn try_leaf(&mut self, value: &Value, ty: &Type) -> Result<(), Option<String>> {
        let too_large = || Some(format!("{value} does not fit"));
        let out = &mut self.out;
        match (value, ty) {
            (Value::Bool(flag), Type::Bool) => flag.encode(out),
            (Value::Int(whole), Type::Int(int)) if int.holds(*whole) => int.write(*whole, out),
            (Value::BigInt(whole), Type::Int(IntType::U128)) => whole.encode(out),
            (Value::Int(_) | Value::BigInt(_), Type::Int(_)) => return Err(too_large()),
            (_, Type::Scalar(Scalar::FP)) => {
                value.as_fp().ok_or_else(|| value.as_int().and(too_large()))?.encode(out);
            }
            (Value::Scale(own), Type::Scalar(Scalar::Scale)) => own.encode(out),
            (Value::Span(own), Type::Scalar(Scalar::Span)) => own.encode(out),
            (Value::FrameTimer(own), Type::Scalar(Scalar::FrameTimer)) => own.encode(out),
            (Value::GameTimer(own), Type::Scalar(Scalar::GameTimer)) => own.encode(out),
            (Value::TimerPrototype(own), Type::Scalar(Scalar::TimerPrototype)) => own.encode(out),
            (Value::EntityRef(own), Type::Scalar(Scalar::EntityRef)) => own.encode(out),
            (Value::AssetRef(own), Type::Scalar(Scalar::AssetRef)) => own.encode(out),
            (Value::PrototypeRef(own), Type::Scalar(Scalar::PrototypeRef)) => own.encode(out),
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
            _ => self.start_timer(value, ty)?,
        }
        Ok(())
    }

    /// A timer takes the time left of another kind, and anything that counts time starts from its
    /// prototype.
    fn start_timer(&mut self, value: &Value, ty: &Type) -> Result<(), Option<String>> {
        let (builtin, origin) = Builtin::of(ty).zip(self.origin).ok_or(None)?;
        let out = &mut self.out;
        match (value, builtin.name()) {
            (Value::GameTimer(timer), "FrameTimer") => {
                timer.on_frame_clock(origin.saved).encode(out)
            }
            (Value::FrameTimer(timer), "GameTimer") => {
                timer.on_game_clock(origin.saved).encode(out)
            }
            (Value::GameTimer(timer), "LocalTimer") => LocalTimer::from(*timer).encode(out),
            (Value::FrameTimer(timer), "LocalTimer") => {
                LocalTimer::from(timer.on_game_clock(origin.saved)).encode(out)
            }
            _ => {
                let (start, schema) =
                    (builtin.start.ok_or(None)?, Schema::described_by(builtin.describe_prototype));
                let (prototype, _) = Evolver::value(&schema, value, None).or(Err(None))?;
                // A default is new at the load. What a migration made is part of the save.
                let frame = if self.is_in_default { origin.loaded } else { origin.saved };
                start(&prototype, frame, self.is_in_default, out).map_err(|why| why.to_string())?;
            }
        }
        Ok(())
    }
}
