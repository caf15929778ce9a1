//! A value's place in a prototype: its type, its parts, its path and its range.

use alloc::format;
use alloc::string::{String, ToString};

use timer_runtime::codec::Decoder;
use timer_schema::{Field, Notation, Schema, Type, TypeId, Value, is_within};

use super::{APPENDED, Patch, Patches, REMOVED, WHOLE};
use crate::components::{component_name, without_options};
use crate::report::shortened;

/// What a value is read, resolved or written as. It links to the value around it, so its path
/// costs nothing until a message needs it.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub schema: &'a Schema,
    pub ty: TypeId,
    /// If this is what a variant of the enum `ty` holds: that variant's place.
    pub variant: Option<u32>,
    /// The field whose range it must keep to.
    pub field: Option<&'a Field>,
    pub outer: Option<&'a Target<'a>>,
    pub step: Step<'a>,
}

/// The way from a value to one inside it.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    /// As in [`Setting::part`](super::Setting::part).
    Part(u32),
    /// A name or a key as it was written, which may stand for no part.
    Name(&'a str),
    Key(&'a str),
}

impl<'a> Target<'a> {
    pub(crate) fn prototype(schema: &'a Schema, id: &'a str) -> Self {
        let (ty, step) = (schema.root(), Step::Name(id));
        Self { schema, ty, variant: None, field: None, outer: None, step }
    }

    #[inline]
    pub(crate) fn is_prototype(&self) -> bool {
        self.ty == self.schema.root()
    }

    /// The same place, for another type: what an option holds, say.
    #[inline]
    pub(crate) fn of_type(&self, ty: TypeId) -> Self {
        Self { ty, ..*self }
    }

    /// Its type inside any options.
    #[inline]
    pub(crate) fn inner(&self) -> TypeId {
        without_options(self.schema, self.ty)
    }

    #[inline]
    pub(crate) fn shape(&self) -> &'a Type {
        &self.schema[self.inner()]
    }

    pub(crate) fn type_name(&self) -> String {
        self.schema.type_name(self.inner())
    }

    pub(crate) fn notation(&self) -> Option<Notation> {
        self.schema.spelling(self.inner()).map(|spelling| spelling.notation)
    }

    /// Those of a struct or of a variant.
    #[inline]
    pub(crate) fn fields(&self) -> Option<&'a [Field]> {
        match (self.shape(), self.variant) {
            (Type::Struct(record), _) => Some(&record.fields),
            (Type::Enum(choice), Some(place)) => Some(&choice.variants[place as usize].fields),
            _ => None,
        }
    }

    /// Whether this is a variant with one value, which has no name in a file or a path.
    pub(crate) fn has_payload(&self) -> bool {
        let (Type::Enum(choice), Some(place)) = (self.shape(), self.variant) else { return false };
        choice.variants[place as usize].payload().is_some()
    }

    /// Whether its variants, of which it holds one, are its parts.
    pub(crate) fn is_choice(&self) -> bool {
        self.variant.is_none() && matches!(self.shape(), Type::Enum(_))
    }

    /// False for two patches of a union that choose different variants.
    pub(crate) fn can_merge(&self, both: [Patch; 2], patches: &Patches) -> bool {
        let [first, second] = both.map(|it| patches.settings(it).first().map(|it| it.part));
        first == second || !self.is_choice()
    }

    pub(crate) fn is_collection(&self) -> bool {
        use Type::{Array, Flags, List, Map, Set};
        matches!(self.shape(), Array(..) | List(_) | Set(_) | Map(..) | Flags(_))
    }

    /// Something inside it that has its type.
    #[inline]
    pub(crate) fn join(&'a self, step: Step<'a>) -> Self {
        Self { outer: Some(self), step, ..*self }
    }

    /// One of its [`fields`](Self::fields). The ends of a `SpanRange` keep to the range around them.
    #[inline]
    pub(crate) fn field(&'a self, field: &'a Field, place: u32) -> Self {
        let ranged = self.field.filter(|it| it.range.is_some() && field.range.is_none());
        Self {
            ty: field.ty,
            variant: None,
            field: ranged.or(Some(field)),
            ..self.join(Step::Part(place))
        }
    }

    #[inline]
    pub(crate) fn part(&'a self, part: u32) -> Self {
        let inside = self.join(Step::Part(part));
        match (self.fields(), self.shape()) {
            (Some(fields), _) => self.field(&fields[part as usize], part),
            (_, Type::Enum(_)) => Self { ty: self.inner(), variant: Some(part), ..inside },
            (_, &(Type::Array(ty, _) | Type::List(ty) | Type::Map(_, ty))) if part < WHOLE => {
                Self { ty, ..inside }
            }
            _ => inside,
        }
    }

    /// Such as `goblin.Unit.levels[0].damage`. What comes from a file is cut short if it is long.
    pub(crate) fn path(&self, patches: &Patches) -> String {
        let start = self.outer.map(|outer| outer.path(patches)).unwrap_or_default();
        let name = |name: &str| [&*start, if start.is_empty() { "" } else { "." }, name].concat();
        let item = |key: &str| format!("{start}[{}]", shortened(key));
        let (outer, part) = match (self.outer, self.step) {
            (_, Step::Name(written)) => return name(&shortened(written)),
            (_, Step::Key(written)) => return item(written),
            (None, _) => return start,
            (Some(outer), Step::Part(part)) => (outer, part),
        };
        match (part, outer.fields(), outer.shape()) {
            _ if outer.has_payload() || part == WHOLE => start,
            _ if outer.is_prototype() => name(component_name(self.schema, part as usize)),
            (_, Some(fields), _) => name(&fields[part as usize].label.name),
            (_, _, Type::Enum(choice)) => name(&choice.variants[part as usize].label.name),
            (REMOVED, ..) => item("-"),
            (APPENDED, ..) => item("+"),
            (_, _, &(Type::Set(ty) | Type::Map(ty, _))) => {
                let key = Value::read(self.schema, ty, &mut Decoder::new(patches.key(part)));
                let key =
                    key.map(
                        |key| if let Value::PrototypeRef(to) = key { to.id().into() } else { key },
                    );
                item(&key.map_or("…".into(), |key| key.to_string()))
            }
            (_, _, Type::Flags(set)) => match set.flags.iter().find(|it| it.bits == 1 << part) {
                Some(flag) => item(&flag.label.name),
                None => item(&(1u64 << part).to_string()),
            },
            _ => item(&part.to_string()),
        }
    }

    #[inline]
    pub(crate) fn has_range(&self) -> bool {
        self.field.is_some_and(|field| field.range.is_some())
    }

    pub(crate) fn check_range(&self, found: &Value) -> Result<(), String> {
        let range = self.field.and_then(|field| self.schema.range_of(field));
        let Some((min, max)) = range else { return Ok(()) };
        let is_ticks = |value: &Value| value.as_span().map(|span| span.as_ticks().is_some());
        match found {
            Value::Struct(ends) => ends.fields().try_for_each(|(_, end)| self.check_range(end)),
            _ if is_ticks(found).zip(is_ticks(max)).is_some_and(|(found, max)| found != max) => {
                let unit = if is_ticks(max) == Some(true) { "ticks" } else { "seconds" };
                Err(format!(
                    "the field's range is {min} to {max}, so its length must be in {unit} too"
                ))
            }
            _ if is_within(found, min, max) => Ok(()),
            _ => Err(format!("{found} is outside the field's range of {min} to {max}")),
        }
    }
}
