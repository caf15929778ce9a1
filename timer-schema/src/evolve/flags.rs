//! The rules for flags, which are matched by name.

use alloc::format;
use alloc::vec::Vec;

use timer_runtime::schema::FlagsType;

use super::evolver::Evolver;
use super::names::{advice_to_remove, answers_to, members, was_removed};

/// A stored flags type, and what it has become.
pub(super) struct FlagsUpdate<'a> {
    pub(super) stored: &'a FlagsType,
    declared: &'a FlagsType,
    /// For each stored flag, the declared one.
    places: Vec<Option<usize>>,
}

impl<'a> FlagsUpdate<'a> {
    pub(super) fn new(stored: &'a FlagsType, declared: &'a FlagsType) -> Self {
        let labels: Vec<_> = declared.flags.iter().map(|flag| &flag.label).collect();
        let names: Vec<_> = stored.flags.iter().map(|flag| &flag.label).collect();
        Self { stored, declared, places: members(&labels, &names, &stored.label) }
    }

    /// The declared bits for stored ones. It notes those that are dropped.
    pub(super) fn convert(&self, stored: u64, evolver: &mut Evolver<'_>) -> u64 {
        let owner = &self.declared.label;
        let mut drop = |name: &str, is_meant: bool| {
            evolver.note(name, |changes| &mut changes.dropped);
            if !is_meant && !was_removed(owner, name) {
                let advice = advice_to_remove(owner, name);
                evolver.note_loss(name, advice, |changes| &mut changes.unknown);
            }
        };
        let (mut bits, (names, unnamed)) = (0, self.stored.split(stored));
        let flags = self.stored.flags.iter().zip(&self.places);
        for (flag, place) in flags.filter(|(flag, _)| names.contains(&flag.label.name)) {
            match place {
                Some(place) => bits |= self.declared.flags[*place].bits,
                None => drop(&flag.label.name, false),
            }
        }
        for bit in (0..u64::BITS).map(|at| 1 << at).filter(|bit| unnamed & bit != 0) {
            if self.keeps_its_meaning(bit) {
                bits |= bit;
            } else {
                let mut masks = self.stored.flags.iter().filter(|mask| mask.bits & bit != 0);
                drop(&format!("{bit:#x}"), masks.any(|mask| was_removed(owner, &mask.label.name)));
            }
        }
        bits
    }

    /// Whether a bit that no name stood for means in the declared type what it meant when stored.
    ///
    /// Each mask that held it must still have all of its bits. Any other flag that has the bit now
    /// must be a wider mask around one of those, such as a new `All`.
    fn keeps_its_meaning(&self, bit: u64) -> bool {
        let before = || self.stored.flags.iter().filter(|flag| flag.bits & bit != 0);
        let now = || self.declared.flags.iter().filter(|flag| flag.bits & bit != 0);
        let still_held = before().all(|old| {
            now().any(|new| {
                answers_to(&new.label, &old.label.name) && new.bits & old.bits == old.bits
            })
        });
        let is_free = now().all(|new| before().any(|old| new.bits & old.bits == old.bits));
        still_held && is_free && bit & self.declared.mask() != 0
    }
}
