//! Resolving the edits of an entry into plain patches, once what it inherits is known.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use timer_runtime::Save;
use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::path::{Path, PathStep};
use timer_schema::{Field, Notation, Type, TypeId, Value};

use crate::arithmetic::{Operand, Operator};
use crate::components::{field_name, without_options};
use crate::patch::edit::Edit;
use crate::patch::target::{Target, check_range};
use crate::patch::write::{Writer, write_int};
use crate::patch::{Patch, Setting, TimerPatch};
use crate::path::path_text;
use crate::report::{Position, Report, quoted};

pub(super) enum Failure {
    Message(String),
    /// The earlier value cannot be decoded, as happens when it had an error of its own.
    Undecodable(DecodeError),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<DecodeError> for Failure {
    fn from(error: DecodeError) -> Self {
        Self::Undecodable(error)
    }
}

pub(super) type Resolved = Result<Patch, Failure>;

/// What an edit starts from.
#[derive(Clone, Copy)]
pub(super) struct Base {
    /// What parents and earlier layers have set.
    pub(super) inherited: Option<Patch>,
    /// The declared default.
    pub(super) default: Patch,
}

impl Base {
    pub(super) fn value(self) -> Patch {
        self.inherited.unwrap_or(self.default)
    }
}

/// Resolves the edits of one entry.
pub(super) struct Resolver<'r, 's> {
    pub writer: &'r mut Writer<'s>,
    pub report: &'r mut Report,
    pub edits: &'r [Edit],
    /// The entry's number, and where it is written.
    pub owner: u32,
    pub place: Position,
    /// Whether an index may name the item after a list's last. Two mods would both choose that one.
    pub may_grow: bool,
    /// A reset never adds a component, or fills an optional value.
    pub is_reset: bool,
}

impl Resolver<'_, '_> {
    /// The prototype `id` after `patch` is applied to `inherited`.
    pub(super) fn apply(&mut self, id: &str, inherited: Patch, patch: Patch) -> Patch {
        let target = Target {
            ty: self.writer.schema.root(),
            field: None,
            path: &Path::ROOT.join(PathStep::Name(id)),
        };
        let base = Base { inherited: Some(inherited), default: Patch::NO_FIELDS };
        let resolved = self.resolve(patch, self.place.at, base, target);
        self.writer.patches.merge(inherited, resolved)
    }

    /// `patch` with a plain patch in place of each edit. `at` is where it was written.
    pub(super) fn resolve(
        &mut self,
        patch: Patch,
        at: u32,
        base: Base,
        target: Target<'_>,
    ) -> Patch {
        let edits = self.edits;
        let resolved = match patch {
            _ if !self.writer.patches.has_edit(patch) => return patch,
            Patch::Edit(edit) => match &edits[edit as usize] {
                Edit::Reset | Edit::Remove => Ok(self.explicit(base.default, at)),
                Edit::Relative { operator, operand, text } => {
                    let before = base.value();
                    self.relative((*operator, *operand), text, before, target)
                }
                Edit::Signed { text, .. } if base.inherited.is_some() => {
                    Err(two_readings(text).into())
                }
                Edit::Signed { value, .. } => Ok(*value),
                Edit::Items { whole, entries, items } => {
                    let base = Base { inherited: whole.or(base.inherited), ..base };
                    self.growing(whole.is_some(), |this| this.items(*entries, items, base, target))
                }
                Edit::Ends(ends) => self.ends(*ends, base, target),
                Edit::Variant { place, fields } => self.variant(*place, *fields, base, target),
            },
            _ => self.record(patch, base, target),
        };
        self.reported(resolved, at, target.path)
    }

    /// Resolves with `may_grow` on if `is_afresh`: the entry itself has started the collection.
    pub(super) fn growing<T>(
        &mut self,
        is_afresh: bool,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.may_grow;
        self.may_grow |= is_afresh;
        let resolved = resolve(self);
        self.may_grow = outer;
        resolved
    }

    pub(super) fn reported(&mut self, resolved: Resolved, at: u32, path: &Path<'_>) -> Patch {
        let message = match resolved {
            Ok(patch) => return patch,
            Err(Failure::Undecodable(_)) if self.report.errors() > 0 => return Patch::INVALID,
            Err(Failure::Undecodable(error)) => error.to_string(),
            Err(Failure::Message(message)) => message,
        };
        self.report.add(Position { at, ..self.place }.error(path_text(path), message));
        Patch::INVALID
    }

    fn record(&mut self, patch: Patch, base: Base, target: Target<'_>) -> Resolved {
        let schema = self.writer.schema;
        let ty = without_options(schema, target.ty);
        let Type::Struct(record) = &schema[ty] else { return Ok(Patch::INVALID) };
        let inherited = match base.inherited {
            Some(Patch::Whole(run)) => {
                let bytes = self.writer.patches.bytes.written()[run.range()].to_vec();
                self.writer.split(target.ty, &mut Decoder::new(&bytes))?
            }
            other => other.unwrap_or(Patch::NO_FIELDS),
        };
        let is_declared = !base.default.settings().is_empty();
        let defaults = if is_declared { base.default } else { self.writer.default_of(ty)? };
        Ok(self.fields(patch, [inherited, defaults], &record.fields, Target { ty, ..target }))
    }

    fn fields(
        &mut self,
        patch: Patch,
        [inherited, defaults]: [Patch; 2],
        fields: &[Field],
        outer: Target<'_>,
    ) -> Patch {
        let (schema, start) = (self.writer.schema, self.writer.patches.open.len());
        for index in patch.settings() {
            let setting = self.writer.patches.settings[index];
            if !self.is_reset && !self.writer.patches.has_edit(setting.patch) {
                self.writer.patches.open.push(setting);
                continue;
            }
            let field = &fields[setting.field as usize];
            let inside = |patch| self.writer.patches.setting(patch, setting.field);
            let default = inside(defaults).map_or(Patch::NO_FIELDS, |default| default.patch);
            let earlier = inside(inherited);
            let base = Base { inherited: earlier.map(|earlier| earlier.patch), default };
            if self.is_reset && !self.resets(setting.patch) && self.is_none(field.ty, base.value())
            {
                continue;
            }
            let name = field_name(schema, outer.ty, fields, setting.field);
            let is_payload = name == "0" && matches!(schema[outer.ty], Type::Enum(_));
            let path = if is_payload { *outer.path } else { outer.path.join(PathStep::Name(name)) };
            let was_reset =
                earlier.is_some_and(|it| it.owner == self.owner && it.patch.settings().is_empty());
            let patch = self.growing(was_reset, |this| {
                this.resolve(setting.patch, setting.at, base, Target::of(field, &path))
            });
            self.writer.patches.open.push(Setting { patch, owner: self.owner, ..setting });
        }
        self.writer.patches.close(start)
    }

    pub(super) fn edit(&self, patch: Patch) -> Option<&Edit> {
        if let Patch::Edit(number) = patch { Some(&self.edits[number as usize]) } else { None }
    }

    pub(super) fn resets(&self, patch: Patch) -> bool {
        matches!(self.edit(patch), Some(Edit::Reset))
    }

    /// Whether the patch makes sense only as a change to a value that is there.
    fn needs_earlier(&self, patch: Patch) -> bool {
        matches!(self.edit(patch), Some(Edit::Relative { .. } | Edit::Reset))
            || self.writer.patches.settings(patch).iter().any(|it| self.needs_earlier(it.patch))
    }

    fn is_none(&self, ty: TypeId, value: Patch) -> bool {
        matches!(self.writer.schema[ty], Type::Option(_)) && self.bytes(value) == [0]
    }

    pub(super) fn bytes(&self, patch: Patch) -> &[u8] {
        self.writer.patches.bytes(patch)
    }

    /// A default as if this entry had written all of it, so that nothing inherited shows through.
    fn explicit(&mut self, default: Patch, at: u32) -> Patch {
        if let Patch::Timer(timer) = default {
            let timer = timer.prototype();
            return Patch::Timer(TimerPatch::new(
                timer.span(),
                timer.start().or(Some(<_>::default())),
            ));
        }
        let Patch::Fields(_) = default else { return default };
        let start = self.writer.patches.open.len();
        for index in default.settings() {
            let Setting { field, patch, .. } = self.writer.patches.settings[index];
            let patch = self.explicit(patch, at);
            self.writer.patches.open.push(Setting { field, patch, owner: self.owner, at });
        }
        self.writer.patches.close(start)
    }

    fn relative(
        &mut self,
        (operator, operand): (Operator, Operand),
        text: &str,
        before: Patch,
        target: Target<'_>,
    ) -> Resolved {
        let schema = self.writer.schema;
        let unset = || {
            let notation = schema.spelling(target.ty).map(|spelling| spelling.notation);
            let state = if let Some(Notation::LengthOr(word)) = notation { word } else { "unset" };
            format!("{} needs a value to start from, and this is {state}", quoted(text))
        };
        let (mut out, ty) = (Encoder::default(), without_options(schema, target.ty));
        let value = match before {
            Patch::Timer(timer) => timer.prototype().span().ok_or_else(unset)?.into(),
            _ => {
                let before = self.encoded(target.ty, before)?;
                let bytes = self.present(target.ty, before, &mut out)?.ok_or_else(unset)?;
                Value::read(schema, ty, &mut Decoder::new(&bytes))?
            }
        };
        let explained = |why: String| format!("{value} {text}: {why}");
        let result = operator.apply(&value, operand).map_err(explained)?;
        target
            .field
            .map_or(Ok(()), |field| check_range(self.writer.schema, field, &result))
            .map_err(explained)?;
        match (result, &schema[ty]) {
            (Value::Span(span), _) if matches!(before, Patch::Timer(_)) => {
                return Ok(Patch::Timer(TimerPatch::new(Some(span), None)));
            }
            (Value::Int(whole), Type::Int(int)) if int.holds(whole) => {
                write_int(*int, whole as u128, &mut out);
            }
            (Value::Span(span), _) => span.encode(&mut out),
            // A `SpanRange`.
            (Value::Struct(ends), _) => {
                ends.fields()
                    .filter_map(|(_, end)| end.as_span())
                    .for_each(|end| end.encode(&mut out));
            }
            (Value::FP(number), _) => number.encode(&mut out),
            (Value::Scale(scale), _) => scale.encode(&mut out),
            (Value::F32(float), _) => float.encode(&mut out),
            (Value::F64(float), _) => float.encode(&mut out),
            (result, _) => {
                let name = schema.type_name(ty);
                return Err(explained(format!("{result} does not fit `{name}`")).into());
            }
        }
        self.store(&out)
    }

    /// The bytes of the value inside any options, or `None` if one is empty. Either way, `out` gets
    /// the marks of options that are all filled.
    pub(super) fn present(
        &self,
        mut ty: TypeId,
        value: Patch,
        out: &mut Encoder,
    ) -> Result<Option<Vec<u8>>, DecodeError> {
        let (input, mut is_present) = (&mut Decoder::new(self.bytes(value)), true);
        while let Type::Option(item) = self.writer.schema[ty] {
            is_present = is_present && input.flag()?;
            out.byte(1);
            ty = item;
        }
        Ok(is_present.then(|| input.rest().to_vec()))
    }

    pub(super) fn store(&mut self, value: &Encoder) -> Resolved {
        self.writer.check_size(value.written())?;
        Ok(self.writer.patches.whole(|out| out.bytes(value.written())))
    }

    /// A struct's fields as one whole value. Any other patch stays as it is.
    fn encoded(&mut self, ty: TypeId, patch: Patch) -> Resolved {
        if patch.settings().is_empty() {
            return Ok(patch);
        }
        let mut out = Encoder::default();
        self.writer.write(ty, patch, Patch::NO_FIELDS, &mut out)?;
        self.store(&out)
    }

    fn ends(&mut self, patch: Patch, base: Base, target: Target<'_>) -> Resolved {
        let (schema, errors) = (self.writer.schema, self.report.errors());
        let (ty, before) =
            (without_options(schema, target.ty), self.encoded(target.ty, base.value())?);
        let bytes = self.bytes(before).to_vec();
        let before =
            self.writer.split(target.ty, &mut Decoder::new(&bytes)).unwrap_or(Patch::NO_FIELDS);
        let resolved = self.record(patch, Base { inherited: Some(before), ..base }, target)?;
        if self.report.errors() > errors {
            return Ok(Patch::INVALID);
        }
        let merged = self.writer.patches.merge(before, resolved);
        let result = self.encoded(target.ty, merged)?;
        let bytes = self.present(target.ty, result, &mut Encoder::default())?.unwrap_or_default();
        schema.spelling(ty).map_or(Ok(()), |it| (it.check)(&bytes)).map_err(|(_, why)| why)?;
        let value = Value::read(schema, ty, &mut Decoder::new(&bytes))?;
        target.field.map_or(Ok(()), |field| check_range(schema, field, &value))?;
        Ok(result)
    }

    fn variant(&mut self, place: u32, patch: Patch, base: Base, target: Target<'_>) -> Resolved {
        let (schema, mut out) = (self.writer.schema, Encoder::default());
        let ty = without_options(schema, target.ty);
        let Type::Enum(choice) = &schema[ty] else { return Ok(Patch::INVALID) };
        let (name, fields) = {
            let variant = &choice.variants[place as usize];
            (&*variant.label.name, &variant.fields[..])
        };
        let bytes = self.present(target.ty, base.value(), &mut out)?.unwrap_or_default();
        let input = &mut Decoder::new(&bytes);
        let inherited = if input.unsigned().is_ok_and(|held| held == u64::from(place)) {
            self.writer.split_fields(fields, input)?
        } else if self.needs_earlier(patch) {
            return Err(format!("there is no `{name}` here to change: write out its values").into());
        } else {
            Patch::NO_FIELDS
        };
        let defaults = self.writer.variant_defaults(ty, place)?;
        let inner = Target { ty, field: None, path: &target.path.join(PathStep::Name(name)) };
        let resolved = self.fields(patch, [inherited, defaults], fields, inner);
        let merged = self.writer.patches.merge(inherited, resolved);
        let conflicts = self.writer.conflicts.len();
        self.writer.write_variant(ty, place, merged, &mut out)?;
        self.writer.prefix_conflicts(conflicts, || path_text(target.path));
        self.store(&out)
    }
}

/// The error for `+10` or `-10%` over an earlier value.
fn two_readings(text: &str) -> String {
    let amount = text.trim_start_matches(['+', '-', '−']);
    let (word, sign) = if text.starts_with('+') { ("more", "") } else { ("less", "-") };
    let (change, plain) = match amount.strip_suffix('%') {
        None => (format!("`plus {amount}`"), format!("`{amount}`")),
        Some(_) => {
            let (factor, fraction) = if sign.is_empty() { (110, "0.1") } else { (90, "-0.1") };
            (
                format!("a factor, as `times {factor}%` is 10% {word}"),
                format!("a fraction, as in `{fraction}`"),
            )
        }
    };
    format!(
        "{} may change the earlier value or replace it. To change it, write {change}. To replace it, write {plain}",
        quoted(text)
    )
}
