//! What the cells of a sheet's column hold, and whether the remark in its header fits that.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_schema::{Field, Notation, Type, TypeId};

use super::Reader;
use super::measure::Measure;
use crate::arithmetic::split_operator;
use crate::components::without_options;
use crate::format::receiver::Holds;
use crate::names::field_named;
use crate::remark::{has_word, is_multiplier, mentions_percentage};
use crate::unit::Unit;

impl Reader<'_> {
    /// What a column of this type holds, and whether it has items. A remark that says how to read
    /// it, and would be ignored, is an error.
    pub(super) fn contents(
        &self,
        column: TypeId,
        remark: &str,
        unit: Unit,
    ) -> Result<(Holds, bool), String> {
        let (schema, mut ty) = (self.schema, column);
        while let Type::Option(item) | Type::List(item) | Type::Array(item, _) | Type::Set(item) =
            schema[ty]
        {
            ty = item;
        }
        let (measure, fields) = (self.measure(ty), schema[ty].fields());
        let is_plain = |ty| self.measure(ty).is_some_and(|measure| measure != Measure::Time);
        let is_vector = !fields.is_empty() && fields.iter().all(|field| is_plain(field.ty));
        let is_list = ty != without_options(schema, column);
        let notation = schema.spelling(ty).map(|spelling| spelling.notation);
        let holds = match (&schema[ty], notation) {
            _ if unit == Unit::Json || self.is_name(ty) => Holds::Text,
            (Type::Bool | Type::Opaque(_), _) => Holds::Numbers,
            _ if is_plain(ty) => Holds::Numbers,
            (Type::Text(_) | Type::Enum(_) | Type::Flags(_), _) | (_, Some(Notation::Text)) => {
                Holds::Text
            }
            _ => Holds::Measures,
        };
        let is_timeless = match notation {
            Some(Notation::Text) => unit.time().is_some(),
            _ => is_vector || is_plain(ty),
        };
        let is_verb =
            ["+", "-", "add", "append", "remove"].iter().any(|it| remark.eq_ignore_ascii_case(it));
        if measure == Some(Measure::Fraction) && mentions_percentage(remark) {
            return Err(format!(
                "`({remark})` may or may not say that 15 is 15%: write `(%)` if it does, and else leave the `%` out"
            ));
        }
        let advice: &str = match () {
            _ if field_named(fields, remark).is_some() => {
                let more = unit.time().map_or("", |_| ", and for a unit, its whole name");
                &format!("for the field of that name, write `.{remark}`{more}")
            }
            _ if is_verb && (is_list || matches!(schema[ty], Type::Flags(_))) => {
                "to add or remove items, write `[+]` or `[-]`"
            }
            // `(m)` is more often metres than minutes.
            _ if is_timeless && unit.is_time() && remark != "m" => {
                &format!("this field is a `{}`, not a timer or a `Span`", schema.type_name(ty))
            }
            _ if is_plain(ty) && is_multiplier(remark) => {
                "remove it, and write all digits in each cell"
            }
            _ if measure.is_some() && (remark == "+" || split_operator(remark).is_some()) => {
                "remove it, and write it in each cell, as in `plus 2`"
            }
            _ if is_vector && is_another_order(remark, fields) => {
                let names = Vec::from_iter(fields.iter().map(|field| &*field.label.name));
                &format!("each cell is read as `{}`", names.join(", "))
            }
            _ if matches!(notation, Some(Notation::Text))
                && has_word(remark, &["utc", "gmt"])
                && remark.contains(['+', '-']) =>
            {
                "write the time zone in each cell"
            }
            _ => return Ok((holds, is_list || is_vector || matches!(schema[ty], Type::BitSet(_)))),
        };
        Err(format!("`({remark})` would do nothing: {advice}"))
    }
}

/// `(y, x)` over a vector, or `(ARGB)` or `(HSV)` over a colour.
fn is_another_order(remark: &str, fields: &[Field]) -> bool {
    let letters = remark.matches(char::is_alphabetic).map(|letter| field_named(fields, letter));
    let places: Option<Vec<_>> = letters.collect();
    places.is_some_and(|places| {
        places.len() > 1 && !places.iter().copied().eq(0..places.len() as u32)
    }) || has_word(remark, &["hsv", "hsl", "hsb", "cmyk"])
}
