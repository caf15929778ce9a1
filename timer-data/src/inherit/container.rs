//! A union or a collection is stored whole. To change some of its parts it is split, merged like a
//! struct, and joined again.

use alloc::format;
use alloc::vec::Vec;

use timer_schema::Type;

use super::history::History;
use super::resolve::{Base, Resolver};
use crate::patch::split::Outcome;
use crate::patch::target::Target;
use crate::patch::{APPENDED, Patch, REMOVED, WHOLE};
use crate::sort::sort_by;

/// The best match in a list for a table under `[-]`.
#[derive(PartialEq)]
enum Found {
    Nothing,
    /// It differs only in fields that the table leaves out.
    Similar,
    Equal,
}

impl Resolver<'_, '_> {
    pub(super) fn container(
        &mut self,
        mut patch: Patch,
        mut base: Base,
        target: &Target,
    ) -> Outcome {
        let (start, errors) = (self.writer.patches.settings.len(), self.report.errors());
        if let Some(whole) = self.writer.patches.setting(patch, WHOLE) {
            (base.inherited, base.may_grow) = (Some(self.resolve(whole, base, target)), true);
        }
        let mut history = self.histories.of(base.value());
        if let Some(history) = history.as_mut().filter(|_| !self.is_reset)
            && self.writer.patches.settings(patch).first().is_some_and(|it| it.part < WHOLE)
        {
            let items = self.split(base.value(), Patch::NO_PARTS, target)?;
            let [items, aligned] =
                history.align([items, patch], self.layer, &mut self.writer.patches);
            (base.inherited, patch) = (Some(self.writer.join(items, target)?), aligned);
        }
        let mut before = self.split(base.value(), patch, target)?;
        if matches!(target.shape(), Type::Array(..)) && before.settings().is_empty() {
            let zeros = self.writer.default_of(target)?;
            before = self.split(zeros, patch, &target.of_type(target.inner()))?;
        }
        // An item's own default counts only for `reset`.
        let declared = if self.is_reset { base.default } else { Patch::Absent };
        let default = self.split(declared, patch, target)?;
        let resolved = self.parts(patch, Base { inherited: Some(before), default, ..base }, target);
        let mut after = self.writer.patches.merge(before, resolved);
        if target.is_choice() && after.settings().len() > 1 {
            after = resolved;
        } else if matches!(target.shape(), Type::List(_)) && self.report.errors() == errors {
            let may_grow = base.may_grow || self.is_reset;
            self.check_indices(after, (!may_grow).then_some(before.settings().len()), target);
            let history = history.get_or_insert_with(|| History::plain(before.settings().len()));
            after = self.removed_and_appended([after, patch], history, target)?;
        }
        let is_sound = self.report.errors() == errors;
        let joined = if is_sound { self.writer.join(after, target) } else { Ok(Patch::INVALID) };
        self.writer.release(start);
        if let (Ok(list), Some(history), true) = (&joined, history, is_sound) {
            self.histories.keep(*list, history, &mut self.writer.patches);
        }
        Ok(joined?)
    }

    fn split(&mut self, value: Patch, wanted: Patch, target: &Target<'_>) -> Outcome {
        self.writer.patches.split(self.writer.schema, value, wanted, target)
    }

    /// Reports the first item that cannot be where it is. `length` is given if the list may not grow.
    fn check_indices(&mut self, list: Patch, length: Option<usize>, target: &Target<'_>) {
        for (place, at) in list.settings().enumerate() {
            let item = self.writer.patches.settings[at];
            let message = match item.patch {
                Patch::Absent => {
                    "the declared default has no such item: reset the whole list".into()
                }
                _ if length == Some(place) => format!(
                    "there is no such item, as the list's length is {place}: to add one in a later layer, write `[+]` for the index"
                ),
                _ if item.part as usize != place => format!(
                    "this leaves a gap: the list's length is {place}, so the next item is `[{place}]`"
                ),
                _ => continue,
            };
            self.complain(item.at, &target.part(item.part), message);
            return;
        }
    }

    /// Removing an item that is not there is no error, since another mod may have removed it.
    fn removed_and_appended(
        &mut self,
        [list, patch]: [Patch; 2],
        history: &mut History,
        target: &Target,
    ) -> Outcome {
        let [removed, appended] = [REMOVED, APPENDED].map(|part| {
            let given = self.writer.patches.items(patch, part);
            self.split(given, Patch::NO_PARTS, &target.of_type(target.inner()))
        });
        let (removed, appended, patches) = (removed?, appended?, &self.writer.patches);
        let removed = patches.settings(removed).iter().map(|it| patches.bytes(it.patch).to_vec());
        let (mut removed, mut items, mut gone) = (Vec::from_iter(removed), Vec::new(), Vec::new());
        sort_by(&mut removed, Ord::cmp);
        for at in list.settings() {
            let item = self.writer.patches.settings[at];
            let bytes = (!removed.is_empty())
                .then(|| self.writer.encoded(item.patch, &target.part(item.part)));
            let bytes = bytes.transpose()?.filter(|bytes| removed.binary_search(bytes).is_ok());
            items.extend(bytes.is_none().then_some(item));
            gone.push(bytes.map(|bytes| self.writer.store(&bytes)).transpose()?);
        }
        history.note(self.layer, &gone, appended.settings().len());
        self.check_removals(list, patch, target)?;
        let (start, patches) = (self.writer.patches.open.len(), &mut self.writer.patches);
        patches.open.extend(items.iter().chain(&patches.settings[appended.settings()]));
        Ok(patches.close(start))
    }

    /// `{ item = "Sword" }` stands for the default count. It is an error if only other swords are there.
    fn check_removals(&mut self, list: Patch, patch: Patch, target: &Target) -> Outcome<()> {
        let (item, mut removals) = (target.part(0), Vec::new());
        for at in self.writer.patches.part(patch, REMOVED).unwrap_or_default().settings() {
            let removal = self.writer.patches.settings[at];
            if removal.part != WHOLE {
                removals.push((
                    removal,
                    self.writer.encoded(removal.patch, &item)?,
                    Found::Nothing,
                ));
            }
        }
        if removals.is_empty() {
            return Ok(());
        }
        for at in list.settings() {
            let start = self.writer.patches.settings.len();
            let value = self.writer.patches.settings[at].patch;
            let parts = match value {
                Patch::Parts(_) => value,
                _ => self.split(value, Patch::NO_PARTS, &item)?,
            };
            let bytes = self.writer.encoded(value, &item)?;
            for (removal, exact, found) in &mut removals {
                let changed = self.writer.patches.merge(parts, removal.patch);
                if bytes == *exact {
                    *found = Found::Equal;
                } else if *found == Found::Nothing
                    && bytes == self.writer.encoded(changed, &item)?
                {
                    *found = Found::Similar;
                }
            }
            self.writer.release(start);
        }
        for (removal, ..) in removals.into_iter().filter(|(.., found)| *found == Found::Similar) {
            let message = "no item is just this, but one differs only in fields that are left out: write all fields of the item to remove";
            self.complain(removal.at, &target.part(REMOVED), message.into());
        }
        Ok(())
    }
}
