//! What serde asks of a prototype's fields.

use alloc::format;
use alloc::string::{String, ToString};

use timer_runtime::codec::{Decoder, Encoder, Sink};
use timer_runtime::interop::serde::Rules;
use timer_runtime::schema::{Field, TypeTable};
use timer_runtime::{FP, Save, Scale, Span};

use crate::evolve::Evolver;
use crate::schema::Schema;
use crate::value::Value;

/// A prototype takes the default for a field that is left out, and its ranges are checked.
#[derive(Debug)]
pub struct PrototypeRules(Schema);

impl PrototypeRules {
    /// The rules for the prototype `T`.
    pub fn of<T: Save>() -> Self {
        Self(Schema::of::<T>())
    }
}

impl Rules for PrototypeRules {
    fn table(&self) -> &TypeTable {
        &self.0
    }

    fn write_field(
        &self,
        field: &Field,
        given: Option<&[u8]>,
        out: &mut Encoder,
    ) -> Result<(), String> {
        let Some(bytes) = given else {
            out.bytes(&Evolver::default_of(&self.0, field).map_err(|error| error.to_string())?);
            return Ok(());
        };
        if field.range.is_some()
            && let Ok(value) = Value::read(&self.0, field.ty, &mut Decoder::new(bytes))
            && !self.0.allows(field, &value)
            // It may hold its unset zero, which a range need not include.
            && (field.default.is_some() || !is_zero(&value))
        {
            return Err(format!("{}: {value} is outside its range", field.label.name));
        }
        out.bytes(bytes);
        Ok(())
    }
}

fn is_zero(value: &Value) -> bool {
    value.as_items().is_some_and(|items| items.iter().all(is_zero))
        || value.as_fp() == Some(FP::ZERO)
        || [Scale::ZERO.into(), Span::ZERO.into()].contains(value)
}
