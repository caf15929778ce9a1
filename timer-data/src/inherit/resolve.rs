//! Resolving the edits of an entry into plain patches, once what it inherits is known.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::error::Error;

use timer_runtime::Save;
use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::path::{Path, PathStep};
use timer_schema::{Field, Notation, Type, TypeId, Value};

use crate::arithmetic::{Operand, Operator};
use crate::components::{field_path, without_options};
use crate::patch::edit::{Doubt, Edit};
use crate::patch::target::Target;
use crate::patch::write::Writer;
use crate::patch::{Patch, Setting, TimerPatch};
use crate::path::path_text;
use crate::report::{Position, Report, quoted};

/// A message, or the [`DecodeError`] of an earlier value that had an error of its own.
pub(super) type Failure = Box<dyn Error>;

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
    /// Whether the component was there before, and so its defaults are earlier values too.
    pub had_component: bool,
}

impl Resolver<'_, '_> {
    /// The prototype `id` after `patch` is applied to `inherited`.
    pub(super) fn apply(&mut self, id: &str, inherited: Patch, patch: Patch) -> Patch {
        let path = Path::ROOT.join(PathStep::Name(id));
        let target = Target { ty: self.writer.schema.root(), field: None, path: &path };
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
                    self.relative((*operator, *operand), text, base.value(), target)
                }
                Edit::Doubtful { text, doubt, .. } if self.has_earlier(base) => {
                    Err(two_readings(text, *doubt).into())
                }
                Edit::Doubtful { value, .. } => Ok(*value),
                Edit::Items { whole, entries, items } => {
                    let base = Base { inherited: whole.or(base.inherited), ..base };
                    self.growing(whole.is_some(), |this| this.items(*entries, items, base, target))
                }
                Edit::Ends(ends) => self.ends(*ends, base, target),
                Edit::Variant(place, fields) => self.variant(*place, *fields, base, target),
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
            Err(why) if why.is::<DecodeError>() && self.report.errors() > 0 => {
                return Patch::INVALID;
            }
            Err(why) => why.to_string(),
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
        let defaults = if is_declared { base.default } else { self.writer.default_of(ty, 0)? };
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
            if outer.ty == schema.root() {
                self.had_component = earlier.is_some_and(|it| self.bytes(it.patch) != [0]);
            }
            if self.is_reset && !self.resets(setting.patch) && self.is_none(field.ty, base.value())
            {
                continue;
            }
            let path = field_path(schema, (outer.ty, fields), setting.field, outer.path);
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
        patch.edit(self.edits)
    }

    pub(super) fn resets(&self, patch: Patch) -> bool {
        matches!(self.edit(patch), Some(Edit::Reset))
    }

    /// Whether the patch makes sense only as a change to a value that is there.
    fn needs_earlier(&self, patch: Patch) -> bool {
        matches!(self.edit(patch), Some(Edit::Relative { .. } | Edit::Reset))
            || self.writer.patches.settings(patch).iter().any(|it| self.needs_earlier(it.patch))
    }

    /// Over a default of zero, `+10` has only one result.
    fn has_earlier(&self, Base { inherited, default }: Base) -> bool {
        let is_nonzero = match default {
            Patch::Timer(timer) => timer.span().is_some(),
            _ => !default.settings().is_empty() || self.bytes(default).iter().any(|it| *it != 0),
        };
        inherited.is_some() || (self.had_component && is_nonzero)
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
            let start = timer.start().unwrap_or_default();
            return Patch::Timer(TimerPatch::new(timer.span(), Some(start)));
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
            Patch::Timer(timer) => timer.span().ok_or_else(unset)?.into(),
            _ => {
                let before = self.whole(before, target)?;
                let bytes = self.present(target.ty, before, &mut out)?.ok_or_else(unset)?;
                Value::read(schema, ty, &mut Decoder::new(&bytes))?
            }
        };
        let explained = |why: String| format!("{value} {text}: {why}");
        let result = operator.apply(&value, operand).map_err(explained)?;
        target.check_range(schema, &result).map_err(explained)?;
        match (result, &schema[ty]) {
            (Value::Span(span), _) if matches!(before, Patch::Timer(_)) => {
                return Ok(Patch::Timer(TimerPatch::new(Some(span), None)));
            }
            (Value::Int(whole), Type::Int(int)) if int.holds(whole) => int.write(whole, &mut out),
            (Value::Span(span), _) => span.encode(&mut out),
            // A `SpanRange`.
            (Value::Struct(ends), _) => {
                ends.fields().flat_map(|(_, it)| it.as_span()).for_each(|it| it.encode(&mut out))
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
        Ok(self.writer.store(out.written())?)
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

    /// A struct's fields as one whole value. Any other patch stays as it is.
    fn whole(&mut self, patch: Patch, target: Target<'_>) -> Resolved {
        if patch.settings().is_empty() {
            return Ok(patch);
        }
        let bytes = self.writer.encoded(target.ty, patch, target.path)?;
        Ok(self.writer.store(&bytes)?)
    }

    fn ends(&mut self, patch: Patch, base: Base, target: Target<'_>) -> Resolved {
        let (schema, errors) = (self.writer.schema, self.report.errors());
        let (ty, before) = (without_options(schema, target.ty), self.whole(base.value(), target)?);
        let bytes = self.bytes(before).to_vec();
        let before =
            self.writer.split(target.ty, &mut Decoder::new(&bytes)).unwrap_or(Patch::NO_FIELDS);
        let resolved = self.record(patch, Base { inherited: Some(before), ..base }, target)?;
        if self.report.errors() > errors {
            return Ok(Patch::INVALID);
        }
        let merged = self.writer.patches.merge(before, resolved);
        let result = self.whole(merged, target)?;
        let bytes = self.present(target.ty, result, &mut Encoder::default())?.unwrap_or_default();
        schema.spelling(ty).map_or(Ok(()), |it| (it.check)(&bytes)).map_err(|(_, why)| why)?;
        target.check_range(schema, &Value::read(schema, ty, &mut Decoder::new(&bytes))?)?;
        Ok(result)
    }

    fn variant(&mut self, place: u32, patch: Patch, base: Base, target: Target<'_>) -> Resolved {
        let (schema, mut out) = (self.writer.schema, Encoder::default());
        let ty = without_options(schema, target.ty);
        let Type::Enum(choice) = &schema[ty] else { return Ok(Patch::INVALID) };
        let variant = &choice.variants[place as usize];
        let (name, fields) = (&*variant.label.name, &variant.fields[..]);
        let bytes = self.present(target.ty, base.value(), &mut out)?.unwrap_or_default();
        let input = &mut Decoder::new(&bytes);
        let inherited = if input.unsigned().is_ok_and(|held| held == u64::from(place)) {
            self.writer.split_fields(fields, input)?
        } else if self.needs_earlier(patch) {
            return Err(format!("there is no `{name}` here to change: write out its values").into());
        } else {
            Patch::NO_FIELDS
        };
        let defaults = self.writer.default_of(ty, place)?;
        let inner = Target { ty, field: None, path: &target.path.join(PathStep::Name(name)) };
        let resolved = self.fields(patch, [inherited, defaults], fields, inner);
        let merged = self.writer.patches.merge(inherited, resolved);
        Ok(self.writer.store_variant(ty, (place, merged), target.path, out)?)
    }
}

/// The error for what looks like a change, over an earlier value.
fn two_readings(text: &str, doubt: Doubt) -> String {
    let amount = text.trim_start_matches(['+', '-', '−']);
    let (change, plain) = match (doubt, amount.ends_with('%'), text.starts_with('+')) {
        (Doubt::Header, ..) => {
            ("`times` or `plus` before it", "it with no such mark in its header or format")
        }
        (Doubt::Item, ..) => {
            ("the items under a header that ends in `[+]` or `[-]`", "the list under `(json)`")
        }
        (_, false, _) => (&*format!("`plus {amount}`"), &*format!("`{amount}`")),
        (_, true, true) => ("a factor, as `times 110%` is 10% more", "a fraction, as in `0.1`"),
        (_, true, false) => ("a factor, as `times 90%` is 10% less", "a fraction, as in `-0.1`"),
    };
    let text = quoted(text);
    format!(
        "{text} may change the earlier value or replace it. To change it, write {change}. To replace it, write {plain}"
    )
}
