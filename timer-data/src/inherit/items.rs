//! Setting, adding and removing items of a collection, and keeping the rest.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::path::{PathKey, PathStep};
use timer_schema::{Schema, Type, TypeId};

use super::resolve::{Base, Failure, Resolved, Resolver};
use crate::components::without_options;
use crate::limits::{MAX_EDITED_ITEMS, TOO_MANY_EDITED_ITEMS};
use crate::patch::Patch;
use crate::patch::edit::{Edit, Item, Selector, split_items};
use crate::patch::target::Target;
use crate::report::quoted;
use crate::sort::sort_by;

/// The encoded items of a collection, in their stored order. Those of a set are empty.
type Items<'b> = BTreeMap<Selector, Cow<'b, [u8]>>;

/// The items of encoded collections, of which later ones replace earlier ones.
fn decode<'b>(
    schema: &Schema,
    ty: TypeId,
    collections: &[Option<&'b [u8]>],
) -> Result<Items<'b>, DecodeError> {
    let mut items = Items::new();
    for bytes in collections.iter().flatten() {
        items.extend(split_items(schema, ty, bytes)?.into_iter().map(|it| (it.0, it.1.into())));
    }
    Ok(items)
}

impl Resolver<'_, '_> {
    pub(super) fn items(
        &mut self,
        entries: Option<Patch>,
        edits: &[Item],
        base: Base,
        target: Target<'_>,
    ) -> Resolved {
        let (schema, mut out) = (self.writer.schema, Encoder::default());
        let ty = without_options(schema, target.ty);
        // Most dictionaries have nothing to merge with.
        if let (Some(entries), [], [0]) = (entries, edits, self.bytes(base.value()))
            && ty == target.ty
        {
            return Ok(entries);
        }
        let mut before = self.present(target.ty, base.value(), &mut out)?;
        let entries = entries.map(|entries| self.bytes(entries).to_vec());
        let declared = match self.is_reset {
            true => self.present(target.ty, base.default, &mut Encoder::default())?,
            false => None,
        };
        if let Type::Flags(_) = schema[ty] {
            let bits =
                |bytes: Option<_>| bytes.map_or(Ok(0), |bytes| Decoder::new(bytes).unsigned());
            out.unsigned(self.flags(edits, bits(before.as_deref())?, bits(declared.as_deref())?));
            return Ok(self.writer.store(out.written())?);
        }
        if let (None, Type::Array(..)) = (&before, &schema[ty]) {
            let zeros = self.writer.default_of(ty, 0)?;
            before = Some(self.bytes(zeros).into());
        }
        self.check_item_count(before.as_deref().unwrap_or_default(), ty)?;
        self.check_item_count(entries.as_deref().unwrap_or_default(), ty)?;
        let mut items = decode(schema, ty, &[before.as_deref(), entries.as_deref()])?;
        let declared = decode(schema, ty, &[declared.as_deref()])?;
        let problems = self.report.errors();
        for edit in edits {
            let path = target.path.join(PathStep::Key(PathKey::shown(&edit.text)));
            let set = self.item(edit, &mut items, &declared, target.item(ty, &path));
            self.reported(set.map(|()| Patch::NO_FIELDS), edit.at, &path);
            if self.report.errors() > problems {
                return Ok(Patch::INVALID);
            }
        }
        if !matches!(schema[ty], Type::Array(..)) {
            out.unsigned(items.len() as u64);
        }
        for (selector, bytes) in &items {
            if let Selector::Key(key) = selector {
                out.bytes(key);
            }
            out.bytes(bytes);
        }
        Ok(self.writer.store(out.written())?)
    }

    /// Taking a collection apart needs far more memory than its bytes.
    fn check_item_count(&self, bytes: &[u8], ty: TypeId) -> Result<(), Failure> {
        let is_counted = !bytes.is_empty() && !matches!(self.writer.schema[ty], Type::Array(..));
        if is_counted && Decoder::new(bytes).length()? > MAX_EDITED_ITEMS {
            return Err(TOO_MANY_EDITED_ITEMS.into());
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
        match *selector {
            Selector::Removed | Selector::Appended => {
                return self.remove_or_append(edit, items, target.ty);
            }
            Selector::Index(index)
                if index as usize >= count && !self.may_grow && !self.is_reset =>
            {
                return Err(format!("there is no such item, as the list's length is {count}: to add one in a later layer, write `[+]` for the index").into());
            }
            Selector::Index(index) if index as usize > count => {
                return Err(format!("this leaves a gap: the list's length is {count}, so the next item is `[{count}]`").into());
            }
            _ => {}
        }
        let replacement = match self.writer.schema[target.ty] {
            _ if matches!(self.edit(edit.patch), Some(Edit::Remove)) => None,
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
                return Err("the declared default has no such item: reset the whole list".into());
            }
            (None, _) => drop(items.remove(selector)),
        }
        Ok(())
    }

    /// Removing an item that is not there is no error, since another mod may have removed it.
    fn remove_or_append(
        &self,
        edit: &Item,
        items: &mut Items<'_>,
        ty: TypeId,
    ) -> Result<(), Failure> {
        self.check_item_count(self.bytes(edit.patch), ty)?;
        let given = split_items(self.writer.schema, ty, self.bytes(edit.patch))?;
        let given = given.into_iter().map(|(_, bytes)| bytes);
        let mut list: Vec<_> = core::mem::take(items).into_values().collect();
        if edit.selector == Selector::Appended {
            list.extend(given.map(|bytes| bytes.to_vec().into()));
        } else {
            let mut given = Vec::from_iter(given);
            sort_by(&mut given, Ord::cmp);
            list.retain(|item| given.binary_search(&&**item).is_err());
        }
        items.extend((0..).map(Selector::Index).zip(list));
        Ok(())
    }

    /// The bytes of an item after `edit`, from those that it has and those of its declared default.
    fn changed_item(
        &mut self,
        edit: &Item,
        [before, declared]: [Option<&[u8]>; 2],
        target: Target<'_>,
    ) -> Result<Cow<'static, [u8]>, Failure> {
        if let (None, Some(Edit::Relative { text, .. })) = (before, self.edit(edit.patch)) {
            let text = quoted(text);
            return Err(
                format!("{text} needs a value to start from, and there is no such item").into()
            );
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
        let resolved = self.growing(before.is_none(), |this| {
            this.resolve(edit.patch, edit.at, Base { inherited, default }, target)
        });
        let merged = self.writer.patches.merge(inherited.unwrap_or(Patch::NO_FIELDS), resolved);
        Ok(self.writer.encoded(target.ty, merged, target.path)?.into())
    }

    /// What a new item starts from. An empty collection or option is one zero byte.
    fn empty(&mut self, ty: TypeId) -> Resolved {
        match self.writer.schema[ty] {
            Type::Array(..) => Ok(self.writer.default_of(ty, 0)?),
            Type::Enum(_) => Ok(Patch::NO_FIELDS),
            _ => Ok(self.writer.patches.whole(|out| out.byte(0))),
        }
    }
}
