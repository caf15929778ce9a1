//! What a numeric type measures.

use timer_schema::{Notation, Type, TypeId};

use super::Reader;
use crate::components::without_options;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Whole,
    Fraction,
    Time,
}

impl Reader<'_> {
    /// `None` unless the type, inside any options, is a number or a length of time.
    pub(super) fn measure(&self, ty: TypeId) -> Option<Measure> {
        let ty = without_options(self.schema, ty);
        match (self.schema.spelling(ty).map(|spelling| spelling.notation), &self.schema[ty]) {
            (None, Type::Int(_)) => Some(Measure::Whole),
            (None, Type::F32 | Type::F64) | (Some(Notation::Number), _) => Some(Measure::Fraction),
            (Some(Notation::Length | Notation::Lengths | Notation::Timer), _) => {
                Some(Measure::Time)
            }
            _ => None,
        }
    }
}
