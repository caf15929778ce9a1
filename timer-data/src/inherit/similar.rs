//! Finds the new ids of later layers that are one letter from an id of an earlier layer.
//!
//! Comparing every pair would be quadratic. Instead each id gives a pattern for each place where a
//! letter could differ, and two ids are one edit apart if they share a pattern.

use alloc::format;
use alloc::vec::Vec;

use hashbrown::HashTable;
use timer_source::spelling::letters;

use crate::patch::outline::{Definition, Outline};
use crate::report::{Report, quoted, shortened};

/// Shorter ids are nearly all one letter from each other, and longer ones are not typed by hand.
const LENGTHS: core::ops::RangeInclusive<usize> = 3..=64;
/// How many new ids are indexed at once, which bounds the memory.
const BATCH: usize = 1 << 17;

/// Warns of a new id in a later layer that was probably meant to patch an earlier one.
pub(crate) fn check_new_ids(outline: &Outline, report: &mut Report) {
    if outline.entries.last().is_none_or(|entry| entry.layer == 0) {
        return;
    }
    let layer = |definition: &Definition| outline.entries[definition.entries[0] as usize].layer;
    let ids: Vec<_> =
        outline.defined().map(|(id, it)| (id, outline.ids.name(id), layer(it))).collect();
    for (new, earlier) in pairs(&ids) {
        let is_child = outline.parents_of(new).iter().any(|parent| parent.id == earlier);
        if let Some(definition) = outline.get(new).filter(|_| !is_child) {
            let (name, earlier) = (outline.ids.name(new), quoted(outline.ids.name(earlier)));
            let message = format!(
                "{} is a new prototype: did you mean to change {earlier}, of an earlier layer?",
                quoted(name)
            );
            report.add(definition.place.warning(shortened(name), message));
        }
    }
}

/// An id's number, text, and the layer that first defines it.
type Id<'a> = (u32, &'a str, u32);

/// Pairs of a new id and an earlier one. Ids that differ in a digit are a series, and no pair.
fn pairs(ids: &[Id<'_>]) -> Vec<(u32, u32)> {
    let new: Vec<_> = ids.iter().filter(|(.., layer)| *layer > 0).collect();
    let (mut found, mut patterns) = (Vec::new(), Patterns::default());
    for batch in new.chunks(BATCH) {
        // For each pattern of a new id: the lowest layer that has it, and the id there.
        let mut lowest: HashTable<(u64, (u32, u32))> = HashTable::new();
        for (_, name, _) in batch {
            for &hash in patterns.of(name) {
                lowest
                    .entry(hash, |(it, _)| *it == hash, |(it, _)| *it)
                    .or_insert((hash, (u32::MAX, 0)));
            }
        }
        for &(id, name, layer) in ids {
            for &hash in patterns.of(name) {
                if let Some((_, known)) = lowest.find_mut(hash, |(it, _)| *it == hash) {
                    *known = (layer, id).min(*known);
                }
            }
        }
        for &&(id, name, layer) in batch {
            let known = |&hash: &u64| Some(lowest.find(hash, |(it, _)| *it == hash)?.1);
            let earlier = patterns.of(name).iter().filter_map(known).find(|(at, _)| *at < layer);
            found.extend(earlier.map(|(_, earlier)| (id, earlier)));
        }
    }
    found
}

/// Buffers that are used again for each id.
#[derive(Default)]
struct Patterns {
    letters: Vec<char>,
    /// The hash of the letters from each place to the end.
    tails: Vec<u64>,
    hashes: Vec<u64>,
}

impl Patterns {
    /// The hashes of an id with a wildcard for one letter, with one between two letters, and with
    /// two neighbours in either order.
    fn of(&mut self, id: &str) -> &[u64] {
        let Self { letters: name, tails, hashes } = self;
        name.clear();
        hashes.clear();
        name.extend(letters(id).take(LENGTHS.end() + 1));
        if !LENGTHS.contains(&name.len()) {
            return hashes;
        }
        tails.clear();
        tails.resize(name.len() + 1, 0);
        for at in (0..name.len()).rev() {
            tails[at] = mix(tails[at + 1], name[at].into());
        }
        let mut head = 1;
        for (at, &letter) in name.iter().enumerate() {
            hashes.push(mix(head, tails[at]));
            if !letter.is_numeric() {
                hashes.push(mix(head, tails[at + 1]));
                if let Some(&next) = name.get(at + 1).filter(|next| !next.is_numeric()) {
                    let pair = u64::from(letter.min(next)) << 32 | u64::from(letter.max(next));
                    hashes.push(mix(mix(head, pair), tails[at + 2]));
                }
            }
            head = mix(head, letter.into());
        }
        hashes.push(mix(head, 0));
        hashes
    }
}

fn mix(hash: u64, more: u64) -> u64 {
    let product =
        u128::from(hash.rotate_left(23) ^ more ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_edit_is_similar_and_two_edits_or_a_digit_are_not() {
        let is_similar = |old, new| !super::pairs(&[(0, old, 0), (1, new, 1)]).is_empty();
        for new in ["grunts", "runt", "grint", "grnut", "Grunt", "agrunt", "grun"] {
            assert!(is_similar("grunt", new), "{new}");
        }
        for (old, new) in
            [("grunt", "giant"), ("grunt", "grunt2"), ("wave_1", "wave_2"), ("a", "b")]
        {
            assert!(!is_similar(old, new), "{new}");
        }
    }
}
