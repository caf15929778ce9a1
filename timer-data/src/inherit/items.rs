//! Setting single items of a collection, and keeping the rest.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::path::{PathKey, PathStep};
use timer_schema::{Schema, Type, TypeId, Value};

use super::resolve::{Base, Failure, Resolved, Resolver};
use crate::components::without_options;
use crate::limits::{MAX_EDITED_ITEMS, TOO_MANY_EDITED_ITEMS};
use crate::patch::Patch;
use crate::patch::edit::{Edit, Item, Selector};
use crate::patch::target::{Target, padding_warning};
use crate::path::path_text;
use crate::report::{Position, quoted};

/// The encoded items of a collection, in their stored order. Those of a set are empty.
type Items<'b> = BTreeMap<Selector, Cow<'b, [u8]>>;

/// No bytes stand for an empty collection.
fn decode<'b>(
    schema: &Schema,
    ty: TypeId,
    bytes: Option<&'b [u8]>,
) -> Result<Items<'b>, DecodeError> {
    let Some(input) = &mut bytes.map(Decoder::new) else { return Ok(Items::new()) };
    let (count, key, item) = match schema[ty] {
        Type::Array(item, length) => (length as usize, None, Some(item)),
        Type::List(item) => (input.length()?, None, Some(item)),
        Type::Set(key) => (input.length()?, Some(key), None),
        Type::Map(key, item) => (input.length()?, Some(key), Some(item)),
        _ => (0, None, None),
    };
    let mut next = |ty: TypeId| {
        let rest = input.rest();
        Value::read(schema, ty, input).map(|_| &rest[..rest.len() - input.rest().len()])
    };
    let entry = |index| {
        let key = key.map(&mut next).transpose()?;
        let selector = key.map_or(Selector::Index(index), |key| Selector::Key(key.into()));
        Ok((selector, item.map(&mut next).transpose()?.unwrap_or_default().into()))
    };
    (0..count as u32).map(entry).collect()
}

impl Resolver<'_, '_> {
    pub(super) fn items(
        &mut self,
        edits: &[Item],
        at: u32,
        base: Base,
        target: Target<'_>,
    ) -> Resolved {
        let (schema, mut out) = (self.writer.schema, Encoder::default());
        let ty = without_options(schema, target.ty);
        let mut before = self.present(target.ty, base.value(), &mut out)?;
        let declared = match self.is_reset {
            true => self.present(target.ty, base.default, &mut Encoder::default())?,
            false => None,
        };
        if let Type::Flags(_) = schema[ty] {
            let bits =
                |bytes: Option<_>| bytes.map_or(Ok(0), |bytes| Decoder::new(bytes).unsigned());
            out.unsigned(self.flags(edits, bits(before.as_deref())?, bits(declared.as_deref())?));
            return self.store(&out);
        }
        if let (None, Type::Array(..)) = (&before, &schema[ty]) {
            let zeros = self.writer.default_of(ty)?;
            before = Some(self.bytes(zeros).into());
        }
        self.check_item_count(before.as_deref().unwrap_or_default(), ty)?;
        let mut items = decode(schema, ty, before.as_deref())?;
        let declared = decode(schema, ty, declared.as_deref())?;
        let problems = self.report.errors();
        for edit in edits {
            let path = target.path.join(PathStep::Key(PathKey::shown(&edit.text)));
            let set = self.item(edit, &mut items, &declared, Target { ty, path: &path, ..target });
            self.reported(set.map(|()| Patch::NO_FIELDS), edit.at, &path);
            if self.report.errors() > problems {
                return Ok(Patch::INVALID);
            }
        }
        let is_array = matches!(schema[ty], Type::Array(..));
        if !is_array {
            out.unsigned(items.len() as u64);
        }
        for (selector, bytes) in &items {
            if let Selector::Key(key) = selector {
                out.bytes(key);
            }
            out.bytes(bytes);
        }
        if is_array
            && base.inherited.is_none()
            && !self.is_abstract
            && let Some(message) = padding_warning(schema, target, out.written())
        {
            self.report.add(Position { at, ..self.place }.warning(path_text(target.path), message));
        }
        self.store(&out)
    }

    /// Taking a collection apart needs far more memory than its bytes.
    fn check_item_count(&self, bytes: &[u8], ty: TypeId) -> Result<(), Failure> {
        let is_counted = !bytes.is_empty() && !matches!(self.writer.schema[ty], Type::Array(..));
        if is_counted && Decoder::new(bytes).length()? > MAX_EDITED_ITEMS {
            return Err(String::from(TOO_MANY_EDITED_ITEMS).into());
        }
        Ok(())
    }

    fn flags(&self, edits: &[Item], bits: u64, declared: u64) -> u64 {
        edits.iter().fold(bits, |bits, edit| match edit.selector {
            Selector::Flag(flag) if self.resets(edit.patch) => bits & !flag | declared & flag,
            Selector::Flag(flag) if self.bytes(edit.patch) == [1] => bits | flag,
            Selector::Flag(flag) => bits & !flag,
            _ => bits,
        })
    }

    /// `target` has the collection's type and the item's path.
    fn item<'b>(
        &mut self,
        edit: &Item,
        items: &mut Items<'b>,
        declared: &Items<'b>,
        target: Target<'_>,
    ) -> Result<(), Failure> {
        let (selector, count) = (&edit.selector, items.len());
        if let Selector::Index(index) = *selector
            && index as usize > count
        {
            let message = format!(
                "this leaves a gap: the list's length is {count}, so the next item is `[{count}]`"
            );
            return Err(message.into());
        }
        let replacement = match self.writer.schema[target.ty] {
            _ if self.resets(edit.patch) => declared.get(selector).cloned(),
            Type::Array(item, _) | Type::List(item) | Type::Map(_, item) => {
                let known = [items.get(selector), declared.get(selector)];
                let known = known.map(|bytes| bytes.map(|bytes| &**bytes));
                Some(self.changed_item(edit, known, Target { ty: item, ..target })?)
            }
            _ => (self.bytes(edit.patch) == [1]).then(Cow::default),
        };
        match (replacement, selector) {
            (Some(bytes), _) => drop(items.insert(selector.clone(), bytes)),
            (None, Selector::Index(_)) => {
                return Err(String::from(
                    "the declared default has no such item: reset the whole list",
                )
                .into());
            }
            (None, _) => drop(items.remove(selector)),
        }
        Ok(())
    }

    /// The bytes of an item after `edit`, from those that it has and those of its declared default.
    fn changed_item(
        &mut self,
        edit: &Item,
        [before, declared]: [Option<&[u8]>; 2],
        target: Target<'_>,
    ) -> Result<Cow<'static, [u8]>, Failure> {
        if let (None, Patch::Edit(number)) = (before, edit.patch)
            && let Edit::Relative { text, .. } = &self.edits[number as usize]
        {
            return Err(format!(
                "{} needs a value to start from, and there is no such item",
                quoted(text)
            )
            .into());
        }
        let mut split = |bytes| self.writer.split(target.ty, &mut Decoder::new(bytes));
        let (inherited, default) =
            (before.map(&mut split).transpose()?, declared.map(split).transpose()?);
        let default = match default {
            Some(default) => default,
            None if matches!(edit.patch, Patch::Edit(_)) && inherited.is_none() => {
                self.empty(target.ty)?
            }
            None => Patch::NO_FIELDS,
        };
        let resolved = self.resolve(edit.patch, edit.at, Base { inherited, default }, target);
        let merged = self.writer.patches.merge(inherited.unwrap_or(Patch::NO_FIELDS), resolved);
        let (mut out, conflicts) = (Encoder::default(), self.writer.conflicts.len());
        self.writer.write(target.ty, merged, Patch::NO_FIELDS, &mut out)?;
        self.writer.prefix_conflicts(conflicts, || path_text(target.path));
        Ok(out.into_bytes().into())
    }

    /// A new item that is itself a collection. All but an array start as one zero byte.
    fn empty(&mut self, ty: TypeId) -> Resolved {
        match self.writer.schema[ty] {
            Type::Array(..) => Ok(self.writer.default_of(ty)?),
            _ => Ok(self.writer.patches.whole(|out| out.byte(0))),
        }
    }
}
