//! The rules for flags, which are matched by name.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::evolver::Evolver;
use super::names::{answers_to, member};
use crate::value::Flags;
use timer_runtime::schema::{FlagsType, Type};

impl Evolver<'_> {
    /// The bits that the flags have in the declared type. The error says why they have none.
    pub(super) fn flag_bits(&mut self, flags: &Flags, declared: &FlagsType) -> Result<u64, String> {
        if flags.unnamed & !declared.mask() != 0 {
            return Err(format!("the bits {:#x} do not fit", flags.unnamed));
        }
        let mut bits = flags.unnamed;
        if self.is_stored() {
            let unnamed = (0..u64::BITS).map(|at| 1 << at).filter(|bit| flags.unnamed & bit != 0);
            for bit in unnamed.filter(|bit| !keeps_its_meaning(*bit, flags, declared)) {
                self.note(&[&format!(".{bit:#x}")], |changes| &mut changes.dropped);
                bits &= !bit;
            }
        }
        for name in &flags.names {
            let stored_names = || {
                self.stored_types(&flags.type_name).find_map(|ty| {
                    let Type::Flags(stored) = ty else { return None };
                    let names: Vec<_> = stored.flags.iter().map(|flag| &*flag.label.name).collect();
                    names.contains(&&**name).then_some(names)
                })
            };
            let place = member(declared.flags.iter().map(|flag| &flag.label), name, stored_names);
            bits |=
                declared.flags[place.ok_or_else(|| format!("it has no flag `{name}` now"))?].bits;
        }
        Ok(bits)
    }
}

/// Whether a bit that no name stood for means in the declared type what it meant when stored.
///
/// Each mask that held it must still have all of its bits. Any other flag that has the bit now must
/// be a wider mask around one of those, such as a new `All`.
fn keeps_its_meaning(bit: u64, flags: &Flags, declared: &FlagsType) -> bool {
    let before = || flags.partial_masks.iter().filter(|(_, bits)| bits & bit != 0);
    let now = || declared.flags.iter().filter(|flag| flag.bits & bit != 0);
    let still_held = before().all(|(name, bits)| {
        now().any(|flag| answers_to(&flag.label, name) && flag.bits & bits == *bits)
    });
    still_held && now().all(|flag| before().any(|(_, bits)| flag.bits & bits == *bits))
}
