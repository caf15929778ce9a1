//! Writing a value that holds no others.

use timer_runtime::Save;
use timer_runtime::codec::{Encoder, Sink};
use timer_runtime::schema::{IntType, Scalar, Type};

use super::Value;

impl Value {
    /// Writes a leaf, if it is a value of exactly this type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_leaf(&self, ty: &Type, out: &mut Encoder) -> bool {
        match (self, ty) {
            (Self::Bool(flag), Type::Bool) => flag.encode(out),
            (Self::Int(whole), Type::Int(int)) if int.holds(*whole) => int.write(*whole, out),
            (Self::BigInt(whole), Type::Int(IntType::U128)) => whole.encode(out),
            (Self::FP(own), Type::Scalar(Scalar::FP)) => own.encode(out),
            (Self::Scale(own), Type::Scalar(Scalar::Scale)) => own.encode(out),
            (Self::Span(own), Type::Scalar(Scalar::Span)) => own.encode(out),
            (Self::FrameTimer(own), Type::Scalar(Scalar::FrameTimer)) => own.encode(out),
            (Self::GameTimer(own), Type::Scalar(Scalar::GameTimer)) => own.encode(out),
            (Self::TimerPrototype(own), Type::Scalar(Scalar::TimerPrototype)) => own.encode(out),
            (Self::EntityRef(own), Type::Scalar(Scalar::EntityRef)) => own.encode(out),
            (Self::AssetRef(own), Type::Scalar(Scalar::AssetRef)) => own.encode(out),
            (Self::PrototypeRef(own), Type::Scalar(Scalar::PrototypeRef)) => own.encode(out),
            (Self::F32(float), Type::F32) => float.encode(out),
            (Self::F64(float), Type::F64) => float.encode(out),
            (Self::Text(text), Type::Text(kind)) if kind.holds(text) => out.text(text),
            (Self::BitSet(bits), Type::BitSet(count)) => return out.bits(bits, *count),
            (Self::Flags(flags), Type::Flags(ty)) if flags.type_name == ty.label.name => {
                let Some(bits) = flags.bits_in(ty) else { return false };
                out.unsigned(bits);
            }
            _ => return false,
        }
        true
    }
}
