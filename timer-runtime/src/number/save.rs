//! `Save` and the text form for `FP` and `Scale`.

use alloc::format;
use alloc::string::ToString;

use super::fixed::FP;
use super::scale::Scale;
use crate::codec::{DecodeError, Decoder, Sink};
use crate::save::{Save, parse};
use crate::schema::{Notation, Scalar, SchemaBuilder, Spelling, Type, TypeId};

const NUMBER: Spelling =
    Spelling::new(Notation::Number, ["a number", "`1.5`"], "<number>", parse::<FP>);

const SCALE: Spelling = Spelling::new(
    Notation::Number,
    ["a number or a ratio", "`0.5` or `1/3`"],
    r"\+?<decimal>( *%)?|[0-9]+ */ *[0-9]+",
    |text, out| {
        let scale = Scale::parse_unclamped(text).map_err(|error| error.to_string())?;
        scale.ok_or_else(|| format!("expected a scale from 0 to {}", Scale::MAX))?.encode(out);
        Ok(())
    },
);

save_scalar!(FP, NUMBER, |number, out| out.signed(number.raw()), |input| input
    .signed()
    .map(FP::from_raw));
save_scalar!(Scale, SCALE, |scale, out| out.unsigned(scale.units()), |input| {
    Ok(Scale::from_units(input.at_most(Scale::MAX.units(), "scale")?.into()))
});
