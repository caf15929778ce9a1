//! Enums, unions and flags.

use alloc::format;
use alloc::vec::Vec;

use timer_runtime::codec::Sink;
use timer_schema::{EnumType, FlagsType, TypeId};
use timer_source::spelling::is_same_name;

use super::number::integer;
use super::separators::{WORD_SEPARATORS, items};
use super::{Read, Reader, expected};
use crate::meaning::Meaning;
use crate::names::{answers_to, without_minus};
use crate::patch::Patch;
use crate::patch::target::Target;
use crate::report::{quoted, shortened};
use crate::tree::{Kind, Node};

impl Reader<'_> {
    /// `"Idle"`, `{ Burn = { damage = 3 } }` or `Burn(damage: 3)`.
    pub(super) fn choice(
        &mut self,
        node: &Node<'_>,
        choice: &EnumType,
        target: &Target<'_>,
    ) -> Read {
        if node.is_scalar()
            && let Some(place) = self.member(target.ty, node.text)
            && choice.variants[place as usize].fields.is_empty()
        {
            return Ok(self.writer.patches.whole(|out| out.unsigned(place.into())));
        }
        let holds_values = || choice.variants.iter().any(|variant| !variant.fields.is_empty());
        let (name, content) = match (node.kind, node.exactly()) {
            (Kind::Scalar | Kind::Cell(_), _) => (*node, None),
            (Kind::Null, _) if self.member(target.ty, node.text).is_some() => (*node, None),
            (Kind::Null | Kind::Empty, _) if holds_values() => {
                let variant = self.single(choice.default as u32, Patch::NO_PARTS, node.at);
                return self.writer.join(variant, target).map_err(|why| node.error(why));
            }
            (Kind::Table | Kind::List, _) if !node.text.is_empty() => {
                (*node, Some(node.with_text("")))
            }
            (Kind::Table, Some([only])) => (only.key_as_value(), Some(only)),
            (Kind::Table, None) if node.children().next().is_some() => {
                let names = Vec::from_iter(node.children().take(3).map(|it| quoted(it.key)));
                let (name, names) = (&*choice.label.name, names.join(" and "));
                return Err(
                    node.error(format!("expected exactly one variant of `{name}`, found {names}"))
                );
            }
            _ => {
                let what = if holds_values() { "exactly one" } else { "the name of a" };
                return Err(expected(&format!("{what} variant of `{}`", choice.label.name), node));
            }
        };
        let place = self.variant_named(&name, choice, target.ty)?;
        let is_called = !node.text.is_empty();
        let fields =
            content.map(|it| self.content(&it, is_called, &target.part(place))).transpose()?;
        self.has_edits = true;
        Ok(self.single(place, fields.unwrap_or_default(), node.at))
    }

    pub(super) fn variant_named(
        &mut self,
        name: &Node<'_>,
        choice: &EnumType,
        ty: TypeId,
    ) -> Read<u32> {
        let known = choice.variants.iter().map(|variant| &*variant.label.name);
        self.member(ty, name.text)
            .ok_or_else(|| name.error(self.unknown("variant", name.text, known)))
    }

    /// What a variant holds. `is_called` tells of `Burn(…)`, whose parentheses may be the variant's
    /// own or those of the struct in it.
    pub(super) fn content(&mut self, node: &Node<'_>, is_called: bool, target: &Target) -> Read {
        let fields = target.fields().unwrap_or_default();
        match node.kind {
            _ if target.has_payload() => {
                let inner = node.exactly().filter(|_| is_called && node.kind == Kind::List);
                let patch = self.read(&inner.map_or(*node, |[inner]| inner), &target.part(0));
                Ok(self.single(0, patch, node.at))
            }
            Kind::Table | Kind::Empty | Kind::Null => Ok(self.named_fields(node, fields, target)),
            _ => self
                .fields_in_order(node, fields, target)?
                .ok_or_else(|| expected("a table of fields", node)),
        }
    }

    /// A list of names, names with `|` or `,` between them, or the bits as a number.
    pub(super) fn flags(
        &mut self,
        node: &Node<'_>,
        flags: &FlagsType,
        target: &Target<'_>,
    ) -> Read {
        let is_named = node.kind == Kind::List && answers_to(&flags.label, node.text);
        self.note(if is_named { node.text } else { "" }, || Meaning::Type(target.ty));
        let node = if is_named { &node.with_text("") } else { node };
        let listed = items(node, WORD_SEPARATORS);
        let lone = (listed.is_none() && node.kind != Kind::Null).then_some(*node);
        let mut bits = 0;
        for group in listed.into_iter().flatten().chain(lone) {
            if !group.is_scalar() {
                return Err(expected(&format!("flags of `{}`", flags.label.name), &group));
            }
            for name in group.text.split(WORD_SEPARATORS).map(str::trim) {
                match self.flag(&group.with_text(name), flags, target) {
                    Ok(flag) => bits |= flag,
                    Err(error) => drop(self.complain(target, error)),
                }
            }
        }
        Ok(self.writer.patches.whole(|out| out.unsigned(bits)))
    }

    fn flag(&mut self, name: &Node<'_>, flags: &FlagsType, target: &Target<'_>) -> Read<u64> {
        match self.member(target.ty, name.text) {
            Some(place) => {
                let bits = flags.flags[place as usize].bits;
                if bits != 0 && is_same_name(name.text, "none") {
                    let message = format!(
                        "the flag called `None` is not zero: write `[]` for no flags, or `{bits}` for this one"
                    );
                    return Err(name.error(message));
                }
                Ok(bits)
            }
            None if name.text.is_empty() || is_same_name(name.text, "none") => Ok(0),
            None if name.text.starts_with(|first: char| first.is_ascii_digit()) => {
                let bits = integer(name, 0, flags.mask().into(), "the flags' bits")? as u64;
                let is_named = bits & !flags.flags.iter().fold(0, |all, flag| all | flag.bits) == 0;
                let what = || format!("bits that `{}` has flags for", flags.label.name);
                is_named.then_some(bits).ok_or_else(|| expected(&what(), name))
            }
            None => {
                let known = flags.flags.iter().map(|flag| &*flag.label.name);
                let message = match (
                    without_minus(name.text).filter(|it| !it.is_empty()).map(shortened),
                    target.field,
                ) {
                    (Some(flag), Some(field)) => format!(
                        "a `-` does not remove a flag: list those that stay, or write `\"{}[{flag}]\" = false`",
                        &*field.label.name
                    ),
                    _ => self.unknown("flag", name.text, known.chain(["none"])),
                };
                Err(name.error(message))
            }
        }
    }
}
