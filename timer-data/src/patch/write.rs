//! From a patch to the bytes of a whole value, with defaults for what nobody set.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::Save;
use timer_runtime::codec::{Encoder, Sink};
use timer_schema::evolve::Evolver;
use timer_schema::{Field, Notation, Record, Schema, Type, Value, Variant};

use super::target::Target;
use super::{Edit, Patch, Patches, Setting};
use crate::components::is_colour;
use crate::limits::{MAX_PROBLEMS, MAX_VALUE_BYTES, TOO_MANY_VALUES};
use crate::sort::sort_by_bytes;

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
    /// Where the settings of the last of those end.
    lasting: usize,
}

impl<'s> Writer<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        let defaults = alloc::vec![Vec::new(); schema.types().len()];
        Self { conflicts: Vec::new(), schema, patches: Patches::default(), defaults, lasting: 0 }
    }

    /// Once past the limit a load stays there, so that it stops instead of trying each further value.
    pub(crate) fn check_size(&mut self, out: &[u8]) -> Written {
        if self.patches.size() + out.len() <= MAX_VALUE_BYTES {
            return Ok(());
        }
        self.patches.overhead = MAX_VALUE_BYTES + 1;
        Err(TOO_MANY_VALUES.into())
    }

    /// Keeps an encoded value.
    pub(crate) fn store(&mut self, bytes: &[u8]) -> Written<Patch> {
        self.check_size(bytes)?;
        Ok(self.patches.whole(|out| out.bytes(bytes)))
    }

    pub(crate) fn encoded(&mut self, patch: Patch, target: &Target<'_>) -> Written<Vec<u8>> {
        let mut out = Encoder::default();
        self.write(patch, target, &mut out).map(|()| out.into_bytes())
    }

    pub(crate) fn write(&mut self, patch: Patch, target: &Target, out: &mut Encoder) -> Written {
        self.write_over([Patch::NO_PARTS, patch], target, out)
    }

    /// `default` is the declared default of the field that holds the value.
    fn write_over(
        &mut self,
        [default, patch]: [Patch; 2],
        target: &Target<'_>,
        out: &mut Encoder,
    ) -> Written {
        match (patch, self.patches.edit(patch)) {
            (Patch::Whole(run), _) => out.copy(&self.patches.bytes, run.range()),
            (_, Some(Edit::Doubtful(value, _))) => {
                self.write_over([default, value], target, out)?
            }
            (Patch::Timer(timer), _) => {
                fill_options(target, out);
                timer.over(default).prototype().encode(out);
            }
            (Patch::Parts(_), _) => match (target.fields(), target.shape()) {
                (Some(fields), _) => self.write_struct(fields, [default, patch], target, out)?,
                (_, Type::Enum(_) | Type::Map(..)) => self.write_all_parts(patch, target, out)?,
                _ => return Err(NOTHING_TO_EDIT.into()),
            },
            _ => return Err(NOTHING_TO_EDIT.into()),
        }
        Ok(())
    }

    fn write_struct(
        &mut self,
        fields: &[Field],
        [default, patch]: [Patch; 2],
        target: &Target<'_>,
        out: &mut Encoder,
    ) -> Written {
        fill_options(target, out);
        let (start, default) = (out.written().len(), self.defaults_under(default, target)?);
        let patch = match target.shape() {
            Type::Struct(record) if is_colour(record) => self.opaque(patch, default),
            _ => patch,
        };
        if fields.is_empty() && target.variant.is_none() {
            out.empty();
        }
        self.write_fields(fields, [default, patch], target, out)?;
        if let Some(spelling) = self.schema.spelling(target.inner())
            && let Notation::Fields(_) | Notation::Lengths = spelling.notation
            && let Err(refusal) = (spelling.check)(&out.written()[start..])
        {
            // A default needs no check, even if `reset` or an export has set each field to it.
            let declared = &mut Encoder::default();
            self.write_fields(fields, [default, Patch::NO_PARTS], target, declared)?;
            let is_complete = patch.settings().len() == fields.len();
            if !is_complete || *declared.written() != out.written()[start..] {
                self.add_conflict(fields, patch, target, refusal);
            }
        }
        Ok(())
    }

    /// A colour that has parts and no alpha is opaque, unless its field declares a default colour.
    pub(crate) fn opaque(&mut self, colour: Patch, default: Patch) -> Patch {
        let patches = &mut self.patches;
        let is_zero = |part: &Setting| patches.bytes(part.patch) == [0];
        if colour.settings().is_empty() || !patches.settings(default).iter().all(is_zero) {
            return colour;
        }
        let patch = patches.whole(|out| out.byte(u8::MAX));
        let alpha = patches.single(Setting::unwritten(3, patch));
        patches.merge(alpha, colour)
    }

    /// Blames the field that the type names if a file set it, and else the last one that a file set.
    #[cold]
    fn add_conflict(
        &mut self,
        fields: &[Field],
        patch: Patch,
        target: &Target<'_>,
        (name, message): (&str, String),
    ) {
        let name_of = |setting: &Setting| &*fields[setting.part as usize].label.name;
        let settings = self.patches.settings(patch);
        let written = settings.iter().filter(|setting| setting.owner != Setting::NO_OWNER);
        let blamed = written.clone().max_by_key(|it| (name_of(it) == name, it.owner, it.at));
        if let Some(&setting) = blamed
            && self.conflicts.len() < MAX_PROBLEMS
        {
            let path = target.part(setting.part).path(&self.patches);
            let later = written.filter(|it| it.owner > setting.owner).max_by_key(|it| it.owner);
            self.conflicts.push(Conflict { setting, later: later.copied(), path, message });
        }
    }

    /// `defaults` has every field.
    fn write_fields(
        &mut self,
        fields: &[Field],
        [defaults, patch]: [Patch; 2],
        target: &Target<'_>,
        out: &mut Encoder,
    ) -> Written {
        let mut set = patch.settings();
        for ((place, field), default) in (0..).zip(fields).zip(defaults.settings()) {
            let is_set = !set.is_empty() && self.patches.settings[set.start].part == place;
            let chosen = if is_set { set.start } else { default };
            set.start += usize::from(is_set);
            match self.patches.settings[chosen].patch {
                Patch::Whole(run) => out.copy(&self.patches.bytes, run.range()),
                patch => {
                    let default = self.patches.settings[default].patch;
                    self.write_over([default, patch], &target.field(field, place), out)?;
                }
            }
        }
        Ok(())
    }

    /// Keeps a union or a collection that has just these parts.
    pub(crate) fn join(&mut self, parts: Patch, target: &Target<'_>) -> Written<Patch> {
        let mut out = Encoder::default();
        self.write_all_parts(parts, target, &mut out)?;
        self.store(out.written())
    }

    fn write_all_parts(&mut self, parts: Patch, target: &Target, out: &mut Encoder) -> Written {
        let (patches, shape) = (&self.patches, target.shape());
        let mut parts = patches.settings(parts).to_vec();
        parts.retain(|setting| setting.patch != Patch::Absent);
        let has_keys = matches!(shape, Type::Set(_) | Type::Map(..));
        if has_keys {
            // That keeps the order in the file out of the checksum.
            sort_by_bytes(&mut parts, |setting| patches.key(setting.part));
        }
        fill_options(target, out);
        match shape {
            Type::Array(..) => {}
            Type::Enum(_) => parts.iter().for_each(|variant| out.unsigned(variant.part.into())),
            Type::Flags(_) => out.unsigned(parts.iter().map(|flag| 1 << flag.part).sum()),
            _ => out.unsigned(parts.len() as u64),
        }
        for Setting { part, patch, .. } in parts {
            out.bytes(if has_keys { self.patches.key(part) } else { &[] });
            if patch != Patch::Present {
                self.write(patch, &target.part(part), out)?;
                self.check_size(out.written())?;
            }
        }
        Ok(())
    }

    /// Every field's default: those of the default that is `declared` for the value, or its type's.
    #[inline]
    pub(crate) fn defaults_under(&mut self, declared: Patch, target: &Target) -> Written<Patch> {
        if declared.settings().is_empty() { self.default_of(target) } else { Ok(declared) }
    }

    /// Of a struct or a variant, every field's default. Of an array, its bytes.
    #[inline]
    pub(crate) fn default_of(&mut self, target: &Target<'_>) -> Written<Patch> {
        let (ty, place) = (target.inner(), target.variant.unwrap_or(0) as usize);
        if let Some(Some(known)) = self.defaults[ty.index()].get(place) {
            return Ok(*known);
        }
        let default = self.find_default(&Target { variant: None, ..target.of_type(ty) }, place);
        let default = default.map_err(|why| format!("its type has no usable default: {why}"))?;
        let known = &mut self.defaults[ty.index()];
        known.resize(known.len().max(place + 1), None);
        self.lasting = self.patches.settings.len();
        Ok(*known[place].insert(default))
    }

    /// Defaults follow the rules by which an old save gains fields.
    fn find_default(&mut self, target: &Target<'_>, place: usize) -> Written<Patch> {
        let empty = match target.shape() {
            Type::Array(..) => Value::Array(Vec::new()),
            Type::Enum(it) => Variant::new(Record::new(&it.variants[place].label.name)).into(),
            _ => Record::default().into(),
        };
        let filled = Evolver::value(&self.schema.canonical(target.ty), &empty, None);
        let whole = self.store(&filled.map_err(|why| why.to_string())?)?;
        if target.is_collection() {
            return Ok(whole);
        }
        let parts = self
            .patches
            .split(self.schema, whole, Patch::NO_PARTS, target)
            .map_err(|why| why.to_string())?;
        Ok(if target.is_choice() { self.patches.settings(parts)[0].patch } else { parts })
    }

    /// Drops the settings from `start` on, but for those of defaults.
    pub(crate) fn release(&mut self, start: usize) {
        self.patches.settings.truncate(start.max(self.lasting));
    }
}

/// Writes that each option around a value is filled.
#[inline]
pub(crate) fn fill_options(target: &Target<'_>, out: &mut Encoder) {
    let mut ty = target.ty;
    while let Type::Option(item) = target.schema[ty] {
        out.byte(1);
        ty = item;
    }
}
