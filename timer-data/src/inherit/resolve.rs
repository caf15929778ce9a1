//! Resolving what an entry says into plain patches, once what it inherits is known.

use alloc::format;
use alloc::string::{String, ToString};

use timer_runtime::Save;
use timer_runtime::codec::{DecodeError, Decoder, Encoder};
use timer_schema::{Notation, Type, Value};

use super::history::Histories;
use crate::arithmetic::{Operand, Operator};
use crate::components::{inside_options, is_colour};
use crate::patch::split::Outcome;
use crate::patch::target::Target;
use crate::patch::write::{Writer, fill_options};
use crate::patch::{Edit, Patch, REMOVED, Setting, TimerPatch, WHOLE};
use crate::report::{Position, Report, quoted};

/// What a patch starts from.
#[derive(Clone, Copy)]
pub(super) struct Base {
    /// What parents and earlier layers have set.
    pub inherited: Option<Patch>,
    /// The declared default. An item that has none is absent.
    pub default: Patch,
    /// Whether an index may name the item after a list's last. Two mods would both choose that one.
    pub may_grow: bool,
    /// Whether the component was there before, and so its defaults are earlier values too.
    pub had_component: bool,
}

impl Base {
    pub(super) fn value(self) -> Patch {
        self.inherited.unwrap_or(self.default)
    }
}

/// Resolves one entry.
pub(super) struct Resolver<'r, 's> {
    pub writer: &'r mut Writer<'s>,
    pub report: &'r mut Report,
    pub histories: &'r mut Histories,
    /// The entry's number, and where it is written.
    pub owner: u32,
    pub layer: u32,
    pub place: Position,
    /// A reset never adds a component, or fills an optional value.
    pub is_reset: bool,
}

impl Resolver<'_, '_> {
    /// The prototype `id` after `patch` is applied to `inherited`.
    pub(super) fn apply(
        &mut self,
        id: &str,
        [inherited, patch]: [Patch; 2],
        may_grow: bool,
    ) -> Patch {
        let default = Patch::NO_PARTS;
        let base = Base { inherited: Some(inherited), default, may_grow, had_component: false };
        let whole = Setting { part: 0, patch, owner: self.owner, at: self.place.at };
        let resolved = self.resolve(whole, base, &Target::prototype(self.writer.schema, id));
        self.writer.patches.merge(inherited, resolved)
    }

    /// A patch that needs only to be merged over what is inherited.
    pub(super) fn resolve(&mut self, setting: Setting, base: Base, target: &Target<'_>) -> Patch {
        let patch = setting.patch;
        let resolved = match (patch, self.writer.patches.edit(patch)) {
            (Patch::Reset, _) => return self.explicit(base.default, setting.at),
            (Patch::Parts(_), _) if target.fields().is_some() => self.record(patch, base, target),
            (Patch::Parts(_), _) => self.container(patch, base, target),
            (_, Some(Edit::Relative(operator, operand))) => {
                self.relative(setting, (operator, operand), base, target)
            }
            (_, Some(Edit::Doubtful(_, doubt))) if self.has_earlier(base) => {
                Err(doubt.two_readings(&self.writer.patches.text(patch)).into())
            }
            (_, Some(Edit::Doubtful(value, _))) => return value,
            _ => return patch,
        };
        match resolved {
            Ok(patch) => patch,
            Err(why) if why.is::<DecodeError>() && self.report.errors() > 0 => Patch::INVALID,
            Err(why) => self.complain(setting.at, target, why.to_string()),
        }
    }

    pub(super) fn complain(&mut self, at: u32, target: &Target<'_>, message: String) -> Patch {
        let path = target.path(&self.writer.patches);
        self.report.add(Position { at, ..self.place }.error(path, message));
        Patch::INVALID
    }

    fn record(&mut self, patch: Patch, base: Base, target: &Target<'_>) -> Outcome {
        let default = self.writer.defaults_under(base.default, target)?;
        let resolved = self.parts(patch, Base { default, ..base }, target);
        // An item's colour that nobody has set is all zeros, which is no alpha to inherit.
        if !self.is_reset
            && matches!(target.shape(), Type::Struct(record) if is_colour(record))
            && let Some(earlier) = base.inherited
            && self
                .writer
                .patches
                .setting(earlier, 0)
                .is_some_and(|it| it.owner == Setting::NO_OWNER)
        {
            return Ok(self.writer.opaque(resolved, earlier));
        }
        Ok(resolved)
    }

    /// Resolves each part over the same part of `outer`.
    pub(super) fn parts(&mut self, patch: Patch, outer: Base, target: &Target<'_>) -> Patch {
        let start = self.writer.patches.open.len();
        for index in patch.settings() {
            let patches = &self.writer.patches;
            let setting = patches.settings[index];
            if setting.part >= WHOLE {
                break;
            }
            let earlier = patches.setting(outer.inherited.unwrap_or_default(), setting.part);
            let default = patches.part(outer.default, setting.part).unwrap_or(Patch::Absent);
            let mut base = Base { inherited: earlier.map(|it| it.patch), default, ..outer };
            let inside = target.part(setting.part);
            let is_there = self.is_there(base.value(), &inside);
            let is_absent = base.value() == Patch::Absent;
            // What resets or removes something inside a value never adds that value.
            let adds_nothing = || match self.is_reset {
                true => setting.patch != Patch::Reset,
                // But the layer that adds a prototype may mean a component's default, less an item.
                false if target.is_prototype() && outer.may_grow => false,
                false => self.only_removes(setting.patch),
            };
            if !is_there && adds_nothing() {
                continue;
            }
            base.had_component |= target.is_prototype() && is_there;
            // The entry itself has started what it adds or resets.
            base.may_grow |= is_absent
                || earlier
                    .is_some_and(|it| it.owner == self.owner && it.patch.settings().is_empty());
            let patch = match is_absent && !self.is_reset && patches.needs_earlier(setting.patch) {
                true => self.complain(setting.at, &inside, nothing_to_change(&inside)),
                false => self.resolve(setting, base, &inside),
            };
            self.writer.patches.open.push(Setting { patch, owner: self.owner, ..setting });
        }
        self.writer.patches.close(start)
    }

    fn only_removes(&self, patch: Patch) -> bool {
        let mut parts = self.writer.patches.settings(patch).iter();
        parts.len() > 0
            && parts.all(|it| {
                it.part == REMOVED || it.patch == Patch::Absent || self.only_removes(it.patch)
            })
    }

    /// False for an empty option, and for an item that its collection lacks.
    fn is_there(&self, value: Patch, target: &Target<'_>) -> bool {
        let is_option = matches!(target.schema[target.ty], Type::Option(_));
        value != Patch::Absent && !(is_option && self.writer.patches.bytes(value) == [0])
    }

    /// Over a default of zero, `+10` has only one result.
    fn has_earlier(&self, base: Base) -> bool {
        let is_nonzero = match base.default {
            Patch::Timer(timer) => timer.span().is_some(),
            Patch::Parts(_) => true,
            other => self.writer.patches.bytes(other).iter().any(|byte| *byte != 0),
        };
        base.inherited.is_some() || (base.had_component && is_nonzero)
    }

    /// A default as if this entry had written all of it, so that nothing inherited shows through.
    fn explicit(&mut self, default: Patch, at: u32) -> Patch {
        if let Patch::Timer(timer) = default {
            let timer = timer.prototype();
            let start = timer.start().unwrap_or_default();
            return Patch::Timer(TimerPatch::new(timer.span(), Some(start)));
        }
        let Patch::Parts(_) = default else { return default };
        let start = self.writer.patches.open.len();
        for index in default.settings() {
            let Setting { part, patch, .. } = self.writer.patches.settings[index];
            let patch = self.explicit(patch, at);
            self.writer.patches.open.push(Setting { part, patch, owner: self.owner, at });
        }
        self.writer.patches.close(start)
    }

    fn relative(
        &mut self,
        setting: Setting,
        (operator, operand): (Operator, Operand),
        base: Base,
        target: &Target<'_>,
    ) -> Outcome {
        let (schema, patches, before) = (target.schema, &self.writer.patches, base.value());
        let value = match before {
            Patch::Timer(timer) => timer.span().map(Value::from),
            Patch::Whole(_) => {
                Some(Value::read(schema, target.ty, &mut Decoder::new(patches.bytes(before)))?)
            }
            // The ends of a `SpanRange` move together.
            Patch::Parts(_) => {
                let (start, patches) = (patches.open.len(), &mut self.writer.patches);
                patches.open.extend([0, 1].map(|part| Setting { part, ..setting }));
                let ends = patches.close(start);
                return self.record(ends, base, target);
            }
            _ => None,
        };
        let text = || patches.text(setting.patch);
        let Some(value) = value.as_ref().and_then(inside_options) else {
            let state = match schema.spelling(target.ty).map(|spelling| spelling.notation) {
                Some(Notation::LengthOr(word)) => word,
                _ => "unset",
            };
            return Err(format!(
                "{} needs a value to start from, and this is {state}",
                quoted(&text())
            )
            .into());
        };
        let explained = |why: String| format!("{value} {}: {why}", text());
        let result = operator.apply(value, operand).map_err(explained)?;
        target.check_range(&result).map_err(explained)?;
        let out = &mut Encoder::default();
        fill_options(target, out);
        match (result, target.shape()) {
            (Value::Span(span), _) if matches!(before, Patch::Timer(_)) => {
                return Ok(Patch::Timer(TimerPatch::new(Some(span), None)));
            }
            (Value::Int(whole), Type::Int(int)) if int.holds(whole) => int.write(whole, out),
            (Value::Span(span), _) => span.encode(out),
            (Value::FP(number), _) => number.encode(out),
            (Value::Scale(scale), _) => scale.encode(out),
            (Value::F32(float), _) => float.encode(out),
            (Value::F64(float), _) => float.encode(out),
            (result, _) => {
                let name = target.type_name();
                return Err(explained(format!("{result} does not fit `{name}`")).into());
            }
        }
        Ok(self.writer.store(out.written())?)
    }
}

fn nothing_to_change(target: &Target<'_>) -> String {
    match (target.shape(), target.variant) {
        (Type::Enum(choice), Some(place)) => {
            let name = &*choice.variants[place as usize].label.name;
            format!("there is no `{name}` here to change: write out its values")
        }
        _ => "a relative value needs one to start from, and there is no such item".into(),
    }
}
