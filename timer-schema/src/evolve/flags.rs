//! The rules for flags, which are matched by name.

use alloc::format;
use alloc::vec::Vec;

use timer_runtime::schema::{FlagsType, Name};

use super::names::{answers_to, members, was_removed};

/// A stored flags type, and what it has become.
#[derive(Debug)]
pub struct FlagsUpdate<'a> {
    pub(super) stored: &'a FlagsType,
    pub(super) declared: &'a FlagsType,
    /// For each stored flag, the declared one.
    places: Vec<Option<usize>>,
}

impl<'a> FlagsUpdate<'a> {
    /// Matches the flags of the two.
    pub fn new(stored: &'a FlagsType, declared: &'a FlagsType) -> Self {
        let labels: Vec<_> = declared.flags.iter().map(|flag| &flag.label).collect();
        let names: Vec<_> = stored.flags.iter().map(|flag| &flag.label).collect();
        Self { stored, declared, places: members(&labels, &names, &stored.label) }
    }

    /// The declared bits for stored ones. With them come the flags and unnamed bits that are dropped,
    /// each with whether a declaration says so.
    pub fn convert(&self, stored: u64) -> (u64, Vec<(Name, bool)>) {
        let mut dropped = Vec::new();
        let mut drop = |name: Name, is_meant: bool| {
            let is_meant = is_meant || was_removed(&self.declared.label, &name);
            dropped.push((name, is_meant));
        };
        let (mut bits, (names, unnamed)) = (0, self.stored.split(stored));
        let flags = self.stored.flags.iter().zip(&self.places);
        for (flag, place) in flags.filter(|(flag, _)| names.contains(&flag.label.name)) {
            match place {
                Some(place) => bits |= self.declared.flags[*place].bits,
                None => drop(flag.label.name.clone(), false),
            }
        }
        for bit in (0..u64::BITS).map(|at| 1 << at).filter(|bit| unnamed & bit != 0) {
            if self.keeps_its_meaning(bit) {
                bits |= bit;
            } else {
                let mut masks = self.stored.flags.iter().filter(|mask| mask.bits & bit != 0);
                let is_meant =
                    masks.any(|mask| was_removed(&self.declared.label, &mask.label.name));
                drop(format!("{bit:#x}").into(), is_meant);
            }
        }
        (bits, dropped)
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
