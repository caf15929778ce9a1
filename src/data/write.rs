//! From a patch to the bytes of a whole value, with defaults for what nobody set.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::__private::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::__private::evolve::Evolver;
use timer_runtime::__private::schema::{
    Field, Scalar, Schema, SchemaBuilder, TextType, Type, TypeId,
};
use timer_runtime::{Record, Save, TimerPrototype, Value, Variant};

use super::limits::{MAX_VALUE_BYTES, TOO_MANY_VALUES};
use super::patch::{Patch, Patches, Setting, TimerPatch};

/// The error says why a value cannot be written. It is rare, and no fault of one place in a file.
pub(super) type Written<T = ()> = Result<T, String>;

/// The schema as values are encoded: an imported type, which has no known bytes, is a text.
pub(super) fn with_text_for_imports(schema: &Schema) -> Option<Schema> {
    schema.types().find(|(_, ty)| matches!(ty, Type::Opaque(_)))?;
    let mut builder = SchemaBuilder::default();
    for (_, ty) in schema.types() {
        let id = builder.reserve();
        let is_import = matches!(ty, Type::Opaque(_));
        builder.define(id, if is_import { Type::Text(TextType::Unbounded) } else { ty.clone() });
        schema.spelling(id).map(|spelling| builder.spelled(id, spelling));
    }
    Some(builder.finish(schema.root()))
}

pub(super) struct Writer<'s> {
    pub schema: &'s Schema,
    pub patches: Patches,
    /// The default of each type that has been needed.
    defaults: Vec<Option<Patch>>,
    variant_defaults: BTreeMap<(TypeId, u32), Patch>,
}

impl<'s> Writer<'s> {
    pub(super) fn new(schema: &'s Schema) -> Self {
        let defaults = alloc::vec![None; schema.types().len()];
        Self { schema, patches: Patches::default(), defaults, variant_defaults: BTreeMap::new() }
    }

    pub(super) fn check_size(&self, out: &[u8]) -> Written {
        let fits = self.patches.size() + out.len() <= MAX_VALUE_BYTES;
        if fits { Ok(()) } else { Err(TOO_MANY_VALUES.into()) }
    }

    /// Writes `patch` as a `ty`. `default` is the declared default of the field that holds it.
    pub(super) fn write(
        &mut self,
        ty: TypeId,
        patch: Patch,
        default: Patch,
        out: &mut Encoder,
    ) -> Written {
        if let Patch::Whole(run) = patch {
            out.copy(&self.patches.bytes, run.range());
            return Ok(());
        }
        match (&self.schema[ty], patch) {
            (Type::Option(item), _) => {
                out.byte(1);
                return self.write(*item, patch, default, out);
            }
            (Type::Struct(record), _) if record.fields.is_empty() => out.empty(),
            (Type::Struct(record), _) => {
                let is_declared = !self.patches.settings(default).is_empty();
                let default = if is_declared { default } else { self.default_of(ty)? };
                return self.write_fields(&record.fields, patch, default, out);
            }
            (_, Patch::Timer(timer)) => timer.over(default).prototype().encode(out),
            _ => TimerPrototype::UNSET.encode(out),
        }
        Ok(())
    }

    /// `defaults` has every field.
    fn write_fields(
        &mut self,
        fields: &[Field],
        patch: Patch,
        defaults: Patch,
        out: &mut Encoder,
    ) -> Written {
        let mut set = patch.settings();
        for ((place, field), default) in (0..).zip(fields).zip(defaults.settings()) {
            let is_set = !set.is_empty() && self.patches.settings[set.start].field == place;
            let chosen = if is_set { set.start } else { default };
            set.start += usize::from(is_set);
            match self.patches.settings[chosen].patch {
                Patch::Whole(run) => out.copy(&self.patches.bytes, run.range()),
                patch => self.write(field.ty, patch, self.patches.settings[default].patch, out)?,
            }
        }
        Ok(())
    }

    /// Writes a variant of the enum `ty`, with `patch` for its fields.
    pub(super) fn write_variant(
        &mut self,
        ty: TypeId,
        place: u32,
        patch: Patch,
        out: &mut Encoder,
    ) -> Written {
        let Type::Enum(choice) = &self.schema[ty] else { return Ok(()) };
        let variant = &choice.variants[place as usize];
        out.unsigned(place.into());
        let defaults = match self.variant_defaults.get(&(ty, place)) {
            Some(known) => *known,
            None => {
                let bytes =
                    self.filled_in(ty, Variant::new(Record::new(&variant.label.name)).into())?;
                let input = &mut Decoder::new(&bytes);
                let split =
                    input.unsigned().and_then(|_| self.split_fields(&variant.fields, input));
                *self.variant_defaults.entry((ty, place)).or_insert(split.map_err(no_default)?)
            }
        };
        self.write_fields(&variant.fields, patch, defaults, out)
    }

    /// Of a struct, every field's default. Of an array, its bytes.
    pub(super) fn default_of(&mut self, ty: TypeId) -> Written<Patch> {
        if let Some(known) = self.defaults[ty.index()] {
            return Ok(known);
        }
        let empty = match self.schema[ty] {
            Type::Array(..) => Value::Array(Vec::new()),
            _ => Record::default().into(),
        };
        let bytes = self.filled_in(ty, empty)?;
        let default = self.split(ty, &mut Decoder::new(&bytes)).map_err(no_default)?;
        Ok(*self.defaults[ty.index()].insert(default))
    }

    /// Defaults follow the rules by which an old save gains fields.
    fn filled_in(&self, ty: TypeId, empty: Value) -> Written<Vec<u8>> {
        Ok(Evolver::value(&self.schema.canonical(ty), &empty, None).map_err(no_default)?.0)
    }

    /// An encoded value as a patch that sets everything.
    pub(super) fn split(
        &mut self,
        ty: TypeId,
        input: &mut Decoder<'_>,
    ) -> Result<Patch, DecodeError> {
        let (schema, bytes) = (self.schema, input.rest());
        match &schema[ty] {
            Type::Struct(record) if !record.fields.is_empty() => {
                return self.split_fields(&record.fields, input);
            }
            Type::Scalar(Scalar::TimerPrototype) => {
                let timer = TimerPrototype::decode(input)?;
                return Ok(Patch::Timer(TimerPatch::new(timer.span(), timer.start())));
            }
            Type::Option(item) if input.flag()? => match self.split(*item, input)? {
                Patch::Whole(_) => {}
                partial => return Ok(partial),
            },
            Type::Option(_) => {}
            _ => drop(Value::read(schema, ty, input)?),
        }
        Ok(self.patches.whole(|out| out.bytes(&bytes[..bytes.len() - input.rest().len()])))
    }

    fn split_fields(
        &mut self,
        fields: &[Field],
        input: &mut Decoder<'_>,
    ) -> Result<Patch, DecodeError> {
        let start = self.patches.open.len();
        for (field, declared) in (0..).zip(fields) {
            let patch = self.split(declared.ty, input)?;
            self.patches.open.push(Setting { field, patch, owner: 0, at: 0 });
        }
        Ok(self.patches.close(start))
    }
}

fn no_default(error: impl ToString) -> String {
    format!("its type has no usable default: {}", error.to_string())
}
