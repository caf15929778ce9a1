//! The field that a value is for, and the checks of its range.

use alloc::format;
use alloc::string::String;

use timer_runtime::path::Path;
use timer_schema::{Field, Schema, TypeId, Value, is_within};

/// What a value is read or resolved as.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub ty: TypeId,
    /// The field whose range it must keep to.
    pub field: Option<&'a Field>,
    pub path: &'a Path<'a>,
}

impl<'a> Target<'a> {
    pub(crate) fn of(field: &'a Field, path: &'a Path<'a>) -> Self {
        Self { ty: field.ty, field: Some(field), path }
    }

    /// An item of this, which keeps to the same range.
    pub(crate) fn item(self, ty: TypeId, path: &'a Path<'a>) -> Self {
        Self { ty, path, ..self }
    }

    pub(crate) fn check_range(self, schema: &Schema, found: &Value) -> Result<(), String> {
        let Some((min, max)) = self.field.and_then(|it| schema.range_of(it)) else { return Ok(()) };
        let is_ticks = |value: &Value| value.as_span().map(|span| span.as_ticks().is_some());
        if is_ticks(found).zip(is_ticks(max)).is_some_and(|(found, max)| found != max) {
            let unit = if is_ticks(max) == Some(true) { "ticks" } else { "seconds" };
            return Err(format!(
                "the field's range is {min} to {max}, so its length must be in {unit} too"
            ));
        }
        if !is_within(found, min, max) {
            return Err(format!("{found} is outside the field's range of {min} to {max}"));
        }
        Ok(())
    }
}
