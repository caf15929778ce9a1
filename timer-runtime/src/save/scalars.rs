//! `Save` for Rust's numbers, text and `Duration`.

use alloc::string::String;
use core::time::Duration;

use super::traits::Save;
use crate::codec::{DecodeError, Decoder, Sink};
use crate::schema::{IntType, SchemaBuilder, TextType, Type, TypeId};

save_leaf!(bool as Type::Bool, |flag, out| out.byte((*flag).into()), |input| input.flag());
save_leaf!(u8 as Type::Int(IntType::U8), |byte, out| out.byte(*byte), |input| input.byte());
save_leaf!(i8 as Type::Int(IntType::I8), |byte, out| out.byte(*byte as u8), |input| {
    Ok(input.byte()? as i8)
});

macro_rules! variable_width {
    ($method:ident as $wide:ty: $($integer:ty = $kind:ident),*) => {$(
        save_leaf!($integer as Type::Int(IntType::$kind), |number, out| out.$method(*number as $wide), |input| {
            Self::try_from(input.$method()?).map_err(|_| DecodeError::invalid(stringify!($integer)))
        });
    )*};
}
variable_width!(unsigned as u64: u16 = U16, u32 = U32, u64 = U64, usize = U64);
variable_width!(signed as i64: i16 = I16, i32 = I32, i64 = I64, isize = I64);

save_leaf!(
    u128 as Type::Int(IntType::U128),
    |number, out| out.bytes(&number.to_le_bytes()),
    |input| Ok(u128::from(input.word()?) | u128::from(input.word()?) << 64)
);
save_leaf!(
    i128 as Type::Int(IntType::I128),
    |number, out| (*number as u128).encode(out),
    |input| Ok(u128::decode(input)? as i128)
);

save_leaf!(f32 as Type::F32, |float, out| out.bytes(&float.to_le_bytes()), |input| {
    input.half_word().map(f32::from_bits)
});
save_leaf!(f64 as Type::F64, |float, out| out.word(float.to_bits()), |input| {
    input.word().map(f64::from_bits)
});

save_leaf!(String as Type::Text(TextType::Unbounded), |text, out| out.text(text), |input| {
    input.text().map(String::from)
});

impl Save for Duration {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            Type::record("Duration", [schema.field::<u64>("secs"), schema.field::<u32>("nanos")])
        })
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        (self.as_secs(), self.subsec_nanos()).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        match <(u64, u32)>::decode(input)? {
            (secs, nanos) if nanos < 1_000_000_000 => Ok(Self::new(secs, nanos)),
            _ => Err(DecodeError::invalid("duration")),
        }
    }
}
