//! Joining what several keys of one table say about a value, and reporting what they repeat.

use timer_schema::Type;

use super::Reader;
use crate::patch::target::Target;
use crate::patch::{Patch, Setting, WHOLE};
use crate::path::split_at_dots;
use crate::report::quoted;
use crate::sort::sort_by;

impl Reader<'_> {
    /// One patch of the open settings from `start` on. Only paths may lead into one part twice.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close(&mut self, start: usize, has_paths: bool, target: &Target<'_>) -> Patch {
        if !self.writer.patches.open[start..].is_sorted_by(|left, right| left.part < right.part) {
            self.sort(start, has_paths, target);
        }
        self.writer.patches.close(start)
    }

    /// Adds the settings of a patch to the open ones.
    fn reopen(&mut self, patch: Patch) {
        let patches = &mut self.writer.patches;
        patches.open.extend_from_slice(&patches.settings[patch.settings()]);
    }

    fn sort(&mut self, start: usize, has_paths: bool, target: &Target<'_>) {
        let mut settings = self.writer.patches.open.split_off(start);
        sort_by(&mut settings, |left, right| (left.part, left.at).cmp(&(right.part, right.at)));
        for group in settings.chunk_by(|left, right| left.part == right.part) {
            let Setting { part, patch, at, .. } = group[0];
            let patch = match group.len() {
                1 => patch,
                _ if has_paths && part < WHOLE => self.join(group, &target.part(part)),
                _ => self.repeated(group, &target.part(part)),
            };
            self.set(part, patch, at);
        }
    }

    /// A collection may be set whole and also item by item. Any other value only part by part.
    fn join(&mut self, group: &[Setting], target: &Target<'_>) -> Patch {
        let has_parts = |it: &Setting| matches!(it.patch, Patch::Parts(_));
        let fits = |it: &Setting| match it.patch {
            Patch::Parts(_) => target.can_merge([it.patch, group[0].patch], &self.writer.patches),
            other => target.is_collection() && other != Patch::Absent,
        };
        if group.iter().any(|setting| setting.patch.is_invalid()) {
            return Patch::INVALID;
        } else if let Type::Opaque(_) = target.shape() {
            return group[0].patch;
        } else if !group.iter().all(fits) {
            return self.repeated(group, target);
        }
        let start = self.start();
        for setting in group {
            match has_parts(setting) {
                true => self.reopen(setting.patch),
                false => self.set(WHOLE, setting.patch, setting.at),
            }
        }
        self.close(start, true, target)
    }

    fn repeated(&mut self, group: &[Setting], target: &Target<'_>) -> Patch {
        let name = quoted(split_at_dots(&self.path(target)).last().unwrap_or_default());
        for pair in group.windows(2) {
            self.complain_of_repeat(target, &name, pair[0].at, pair[1].at);
        }
        Patch::INVALID
    }
}
