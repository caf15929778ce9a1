//! From a patch to the bytes of a whole value, with defaults for what nobody set.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::path::{Path, PathStep};
use timer_runtime::{Save, TimerPrototype};
use timer_schema::evolve::Evolver;
use timer_schema::{Field, Notation, Record, Scalar, Schema, Type, TypeId, Value, Variant};

use super::{Patch, Patches, Setting, TimerPatch};
use crate::components::{field_path, is_colour};
use crate::limits::{MAX_PROBLEMS, MAX_VALUE_BYTES, TOO_MANY_VALUES};
use crate::path::path_text;

/// The error says why a value cannot be written. It is rare, and not caused by one place in a file.
pub(crate) type Written<T = ()> = Result<T, String>;

const NOTHING_TO_EDIT: &str = "this value is part of one that is replaced whole, so it has no earlier \
    value to change: write it out, or name one item in the key, as in `levels[0]`";

/// Fields that are each valid, but that their type refuses together, such as more charges at the
/// start than the maximum.
#[derive(Clone)]
pub(crate) struct Conflict {
    /// The setting to blame.
    pub setting: Setting,
    /// The last of the other settings, if a later entry has it.
    pub later: Option<Setting>,
    pub path: String,
    pub message: String,
}

#[derive(Clone)]
pub(crate) struct Writer<'s> {
    pub conflicts: Vec<Conflict>,
    pub schema: &'s Schema,
    pub patches: Patches,
    /// For each type, the defaults that have been needed: its own, or those of its variants.
    defaults: Vec<Vec<Option<Patch>>>,
}

impl<'s> Writer<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        let defaults = alloc::vec![Vec::new(); schema.types().len()];
        Self { conflicts: Vec::new(), schema, patches: Patches::default(), defaults }
    }

    pub(crate) fn check_size(&self, out: &[u8]) -> Written {
        let fits = self.patches.size() + out.len() <= MAX_VALUE_BYTES;
        if fits { Ok(()) } else { Err(TOO_MANY_VALUES.into()) }
    }

    /// Keeps an encoded value.
    pub(crate) fn store(&mut self, bytes: &[u8]) -> Written<Patch> {
        self.check_size(bytes)?;
        Ok(self.patches.whole(|out| out.bytes(bytes)))
    }

    /// The bytes of `patch` as a `ty`.
    pub(crate) fn encoded(&mut self, ty: TypeId, patch: Patch, path: &Path) -> Written<Vec<u8>> {
        let mut out = Encoder::default();
        self.write(ty, patch, path, &mut out).map(|()| out.into_bytes())
    }

    pub(crate) fn write(
        &mut self,
        ty: TypeId,
        patch: Patch,
        path: &Path,
        out: &mut Encoder,
    ) -> Written {
        self.write_over(ty, [Patch::NO_FIELDS, patch], path, out)
    }

    /// `default` is the declared default of the field that holds the value.
    fn write_over(
        &mut self,
        mut ty: TypeId,
        [default, patch]: [Patch; 2],
        path: &Path<'_>,
        out: &mut Encoder,
    ) -> Written {
        if let Patch::Whole(run) = patch {
            out.copy(&self.patches.bytes, run.range());
            return Ok(());
        }
        while let Type::Option(item) = self.schema[ty] {
            out.byte(1);
            ty = item;
        }
        match (&self.schema[ty], patch) {
            (_, Patch::Edit(_)) => return Err(NOTHING_TO_EDIT.into()),
            (Type::Struct(record), _) if record.fields.is_empty() => out.empty(),
            (Type::Struct(record), _) => {
                let default =
                    if default.settings().is_empty() { self.default_of(ty, 0)? } else { default };
                let patch = if is_colour(record) { self.opaque(patch, default) } else { patch };
                let (start, fields) = (out.written().len(), (ty, &record.fields[..]));
                self.write_fields(fields, [default, patch], path, out)?;
                if let Some(spelling) = self.schema.spelling(ty)
                    && let Notation::Fields(_) = spelling.notation
                    && let Err(refusal) = (spelling.check)(&out.written()[start..])
                {
                    // A default needs no check, even if `reset` or an export has set each field to it.
                    let declared = &mut Encoder::default();
                    self.write_fields(fields, [default, Patch::NO_FIELDS], path, declared)?;
                    let is_complete = patch.settings().len() == record.fields.len();
                    if !is_complete || *declared.written() != out.written()[start..] {
                        self.add_conflict(&record.fields, patch, path, refusal);
                    }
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

    /// Blames the field that the type names if a file set it, and else the last one that a file set.
    #[cold]
    fn add_conflict(
        &mut self,
        fields: &[Field],
        patch: Patch,
        path: &Path,
        (name, message): (&str, String),
    ) {
        let name_of = |setting: &Setting| &*fields[setting.field as usize].label.name;
        let settings = self.patches.settings(patch);
        let written = settings.iter().filter(|setting| setting.owner != Setting::NO_OWNER);
        let blamed = written.clone().max_by_key(|it| (name_of(it) == name, it.owner, it.at));
        if let Some(&setting) = blamed
            && self.conflicts.len() < MAX_PROBLEMS
        {
            let path = path_text(&path.join(PathStep::Name(name_of(&setting))));
            let later = written.filter(|it| it.owner > setting.owner).max_by_key(|it| it.owner);
            self.conflicts.push(Conflict { setting, later: later.copied(), path, message });
        }
    }

    /// `defaults` has every field.
    fn write_fields(
        &mut self,
        (ty, fields): (TypeId, &[Field]),
        [defaults, patch]: [Patch; 2],
        path: &Path<'_>,
        out: &mut Encoder,
    ) -> Written {
        let mut set = patch.settings();
        for ((place, field), default) in (0..).zip(fields).zip(defaults.settings()) {
            let is_set = !set.is_empty() && self.patches.settings[set.start].field == place;
            let chosen = if is_set { set.start } else { default };
            set.start += usize::from(is_set);
            match self.patches.settings[chosen].patch {
                Patch::Whole(run) => out.copy(&self.patches.bytes, run.range()),
                Patch::Timer(timer) if !matches!(self.schema[field.ty], Type::Option(_)) => {
                    timer.over(self.patches.settings[default].patch).prototype().encode(out);
                }
                patch => {
                    let path = field_path(self.schema, (ty, fields), place, path);
                    self.write_over(
                        field.ty,
                        [self.patches.settings[default].patch, patch],
                        &path,
                        out,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Adds a variant of the enum `ty` to `out`, with `patch` for its fields, and keeps the result.
    pub(crate) fn store_variant(
        &mut self,
        ty: TypeId,
        (place, patch): (u32, Patch),
        path: &Path<'_>,
        mut out: Encoder,
    ) -> Written<Patch> {
        let Type::Enum(choice) = &self.schema[ty] else { return Ok(Patch::INVALID) };
        let (variant, defaults) = (&choice.variants[place as usize], self.default_of(ty, place)?);
        let path = path.join(PathStep::Name(&variant.label.name));
        out.unsigned(place.into());
        self.write_fields((ty, &variant.fields), [defaults, patch], &path, &mut out)?;
        self.store(out.written())
    }

    /// Of a struct, or of an enum's variant at `place`, every field's default. Of an array, its bytes.
    #[inline]
    pub(crate) fn default_of(&mut self, ty: TypeId, place: u32) -> Written<Patch> {
        if let Some(Some(known)) = self.defaults[ty.index()].get(place as usize) {
            return Ok(*known);
        }
        let default = self.find_default(ty, place as usize);
        let default = default.map_err(|why| format!("its type has no usable default: {why}"))?;
        let known = &mut self.defaults[ty.index()];
        known.resize(known.len().max(place as usize + 1), None);
        Ok(*known[place as usize].insert(default))
    }

    /// Defaults follow the rules by which an old save gains fields.
    fn find_default(&mut self, ty: TypeId, place: usize) -> Written<Patch> {
        let (empty, variant) = match &self.schema[ty] {
            Type::Array(..) => (Value::Array(Vec::new()), None),
            Type::Enum(choice) => {
                let variant = &choice.variants[place];
                (Variant::new(Record::new(&variant.label.name)).into(), Some(variant))
            }
            _ => (Record::default().into(), None),
        };
        let filled = Evolver::value(&self.schema.canonical(ty), &empty, None);
        let bytes = filled.map_err(|why| why.to_string())?;
        let input = &mut Decoder::new(&bytes);
        let split = match variant {
            Some(variant) => {
                input.unsigned().and_then(|_| self.split_fields(&variant.fields, input))
            }
            None => self.split(ty, input),
        };
        split.map_err(|why| why.to_string())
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
            _ => schema.skip(ty, input)?,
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
