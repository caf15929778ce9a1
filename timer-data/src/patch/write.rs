//! From a patch to the bytes of a whole value, with defaults for what nobody set.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::{Save, TimerPrototype};
use timer_schema::evolve::Evolver;
use timer_schema::{
    Field, IntType, Notation, Record, Scalar, Schema, SchemaBuilder, TextType, Type, TypeId, Value,
    Variant,
};

use super::{Patch, Patches, Setting, TimerPatch};
use crate::components::is_colour;
use crate::limits::{MAX_PROBLEMS, MAX_VALUE_BYTES, TOO_MANY_VALUES};

/// The error says why a value cannot be written. It is rare, and not caused by one place in a file.
pub(crate) type Written<T = ()> = Result<T, String>;

const NOTHING_TO_EDIT: &str = "this value is part of one that is replaced whole, so it has no earlier \
    value to change: write it out, or name one item in the key, as in `levels[0]`";

/// The schema as values are encoded: an imported type, which has no known bytes, is a text.
pub(crate) fn with_text_for_imports(schema: &Schema) -> Option<Schema> {
    schema.types().find(|(_, ty)| matches!(ty, Type::Opaque(_)))?;
    let mut builder = SchemaBuilder::default();
    for (_, ty) in schema.types() {
        let id = builder.reserve();
        let is_import = matches!(ty, Type::Opaque(_));
        builder.define(id, if is_import { Type::Text(TextType::Unbounded) } else { ty.clone() });
        schema.spelling(id).map(|spelling| builder.spelled(id, spelling));
    }
    Some(schema.with_table(builder.finish(schema.root())))
}

/// Fields that are each valid, but that their type refuses together, such as more charges at the
/// start than the maximum.
pub(crate) struct Conflict {
    /// The setting to blame.
    pub setting: Setting,
    /// It grows at the front as the writing returns, up to the prototype's id.
    pub path: String,
    pub message: String,
}

pub(crate) struct Writer<'s> {
    pub conflicts: Vec<Conflict>,
    pub schema: &'s Schema,
    pub patches: Patches,
    /// The default of each type that has been needed.
    defaults: Vec<Option<Patch>>,
    variant_defaults: BTreeMap<(TypeId, u32), Patch>,
}

impl<'s> Writer<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        let defaults = alloc::vec![None; schema.types().len()];
        Self {
            conflicts: Vec::new(),
            schema,
            patches: Patches::default(),
            defaults,
            variant_defaults: BTreeMap::new(),
        }
    }

    pub(crate) fn check_size(&self, out: &[u8]) -> Written {
        let fits = self.patches.size() + out.len() <= MAX_VALUE_BYTES;
        if fits { Ok(()) } else { Err(TOO_MANY_VALUES.into()) }
    }

    /// Writes `patch` as a `ty`. `default` is the declared default of the field that holds it.
    pub(crate) fn write(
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
            (_, Patch::Edit(_)) => return Err(NOTHING_TO_EDIT.into()),
            (Type::Option(item), _) => {
                out.byte(1);
                return self.write(*item, patch, default, out);
            }
            (Type::Struct(record), _) if record.fields.is_empty() => out.empty(),
            (Type::Struct(record), _) => {
                let is_declared = !self.patches.settings(default).is_empty();
                let default = if is_declared { default } else { self.default_of(ty)? };
                let patch = if is_colour(record) { self.opaque(patch, default) } else { patch };
                let start = out.written().len();
                self.write_fields(&record.fields, patch, default, out)?;
                if let Some(spelling) = self.schema.spelling(ty)
                    && let Notation::Fields(_) = spelling.notation
                    && let Err(refusal) = (spelling.check)(&out.written()[start..])
                    && !self.is_whole_default(
                        &record.fields,
                        patch,
                        default,
                        &out.written()[start..],
                    )
                {
                    self.add_conflict(&record.fields, patch, refusal);
                }
            }
            (_, Patch::Timer(timer)) => timer.over(default).prototype().encode(out),
            _ => TimerPrototype::UNSET.encode(out),
        }
        Ok(())
    }

    /// A colour that has parts and no alpha is opaque, unless its field declares a default colour.
    fn opaque(&mut self, colour: Patch, default: Patch) -> Patch {
        let patches = &mut self.patches;
        let is_zero = |part: &Setting| patches.bytes(part.patch) == [0];
        if colour.settings().is_empty() || !patches.settings(default).iter().all(is_zero) {
            return colour;
        }
        let patch = patches.whole(|out| out.byte(u8::MAX));
        let alpha = patches.single(Setting { field: 3, patch, owner: Setting::NO_OWNER, at: 0 });
        patches.merge(alpha, colour)
    }

    /// Whether every field is set to its default, as by `reset` or an export. A default needs no check.
    #[cold]
    fn is_whole_default(
        &mut self,
        fields: &[Field],
        patch: Patch,
        default: Patch,
        bytes: &[u8],
    ) -> bool {
        let mut out = Encoder::default();
        patch.settings().len() == fields.len()
            && self.write_fields(fields, Patch::NO_FIELDS, default, &mut out).is_ok()
            && out.written() == bytes
    }

    /// Blames the field that the type names if a file set it, and else the last one that a file set.
    #[cold]
    fn add_conflict(&mut self, fields: &[Field], patch: Patch, (name, message): (&str, String)) {
        let name_of = |setting: &Setting| &*fields[setting.field as usize].label.name;
        let settings = self.patches.settings(patch);
        let written = settings.iter().filter(|setting| setting.owner != Setting::NO_OWNER);
        let blamed = written.max_by_key(|it| (name_of(it) == name, it.owner, it.at));
        if let Some(&setting) = blamed
            && self.conflicts.len() < MAX_PROBLEMS
        {
            self.conflicts.push(Conflict {
                setting,
                path: format!(".{}", name_of(&setting)),
                message,
            });
        }
    }

    /// Puts `outer` before the paths of the conflicts from `first` on.
    #[inline]
    pub(crate) fn prefix_conflicts(&mut self, first: usize, outer: impl Fn() -> String) {
        for conflict in &mut self.conflicts[first..] {
            conflict.path.insert_str(0, &outer());
        }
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
                patch => {
                    let conflicts = self.conflicts.len();
                    self.write(field.ty, patch, self.patches.settings[default].patch, out)?;
                    self.prefix_conflicts(conflicts, || format!(".{}", &*field.label.name));
                }
            }
        }
        Ok(())
    }

    /// Writes a variant of the enum `ty`, with `patch` for its fields.
    pub(crate) fn write_variant(
        &mut self,
        ty: TypeId,
        place: u32,
        patch: Patch,
        out: &mut Encoder,
    ) -> Written {
        let Type::Enum(choice) = &self.schema[ty] else { return Ok(()) };
        out.unsigned(place.into());
        let defaults = self.variant_defaults(ty, place)?;
        self.write_fields(&choice.variants[place as usize].fields, patch, defaults, out)
    }

    /// The default of every field of a variant.
    pub(crate) fn variant_defaults(&mut self, ty: TypeId, place: u32) -> Written<Patch> {
        if let Some(known) = self.variant_defaults.get(&(ty, place)) {
            return Ok(*known);
        }
        let Type::Enum(choice) = &self.schema[ty] else { return Ok(Patch::NO_FIELDS) };
        let variant = &choice.variants[place as usize];
        let bytes = self.filled_in(ty, Variant::new(Record::new(&variant.label.name)).into())?;
        let input = &mut Decoder::new(&bytes);
        let split = input.unsigned().and_then(|_| self.split_fields(&variant.fields, input));
        Ok(*self.variant_defaults.entry((ty, place)).or_insert(split.map_err(no_default)?))
    }

    /// Of a struct, every field's default. Of an array, its bytes.
    pub(crate) fn default_of(&mut self, ty: TypeId) -> Written<Patch> {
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
    pub(crate) fn split(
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

    pub(crate) fn split_fields(
        &mut self,
        fields: &[Field],
        input: &mut Decoder<'_>,
    ) -> Result<Patch, DecodeError> {
        let start = self.patches.open.len();
        for (field, declared) in (0..).zip(fields) {
            let patch = self.split(declared.ty, input)?;
            self.patches.open.push(Setting { field, patch, owner: Setting::NO_OWNER, at: 0 });
        }
        Ok(self.patches.close(start))
    }
}

fn no_default(error: impl ToString) -> String {
    format!("its type has no usable default: {}", error.to_string())
}

/// Encodes an integer that is given in two's complement.
#[inline]
pub(crate) fn write_int(int: IntType, bits: u128, out: &mut Encoder) {
    match (int.bits(), int.is_signed()) {
        (8, _) => (bits as u8).encode(out),
        (128, _) => bits.encode(out),
        (_, true) => (bits as i64).encode(out),
        (_, false) => (bits as u64).encode(out),
    }
}
