//! Enums and flags: their variants' names and numbers.

use std::collections::HashMap;

use timer_schema::IntType;

use super::Checker;
use super::collect::Members;
use super::constant::Siblings;
use crate::ast::{self, Item, Name};
use crate::model::{Notes, Shape, Type, Variant};
use crate::names::{rust_name, snake_case};

/// A save lists the flags of a type, and is refused if it lists more.
const MAX_FLAGS: usize = 1024;

impl Checker<'_> {
    pub(super) fn enumeration(&mut self, id: usize, item: &Item, written: &ast::Enum) {
        self.model.types[id].notes = self.notes(&item.notes, &["Flags", "Removed"]);
        let repr = written.repr.as_ref().map_or(IntType::I32, |name| self.repr(name));
        let is_flags = written.is_flags || item.notes.has("Flags");
        let variants = self.number_variants(written, repr, is_flags);
        self.model.types[id].shape = if is_flags {
            self.flags(&item.name, variants, repr)
        } else {
            choice(&item.name, variants, repr)
        };
    }

    fn repr(&mut self, name: &Name) -> IntType {
        match Type::named(&name.text) {
            Some(Type::Int(int)) if int.bits() <= 64 => int,
            _ => {
                let message = format!("`{name}` cannot hold an enum's values");
                let help = "use an integer type of up to 64 bits, such as `Byte` or `Int32`";
                self.report.error(name.place, message, help);
                IntType::I64
            }
        }
    }

    /// A variant whose number is wrong is kept, with `None`, so that code which names it compiles.
    fn number_variants(
        &mut self,
        written: &ast::Enum,
        repr: IntType,
        is_flags: bool,
    ) -> Vec<(Variant, Option<i128>)> {
        let mut names = Members::default();
        let mut siblings = Siblings::new();
        let mut variants = Vec::new();
        let mut next = Some(i128::from(written.is_flags));
        for variant in &written.variants {
            let value = match &variant.value {
                Some(expr) => self.integer(expr, &siblings).ok(),
                None => next,
            };
            siblings.insert(&variant.name.text, value.unwrap_or(0));
            // Flags may use the sign bit too.
            let fits = |value: i128| repr.holds(value) || (is_flags && value >> repr.bits() == 0);
            if let Some(value) = value.filter(|&value| !fits(value)) {
                let place = variant.value.as_ref().map_or(variant.name.place, |expr| expr.place);
                let message =
                    format!("`{}` is {value}, which does not fit `{}`", variant.name, repr.name());
                self.report.error(place, message, super::literal::integer_limits(repr));
            }
            let value = value.filter(|&value| fits(value));
            next = value.map(|value| if written.is_flags { next_bit(value) } else { value + 1 });
            if written.is_flags && value == Some(0) {
                self.refuse_bit_position(&variant.name);
            }
            let name = Name { text: rust_name(&variant.name.text), place: variant.name.place };
            let notes = self.notes(&variant.notes, &[]);
            if names.claim("variant", &variant.name, &name.text, &mut self.report) {
                variants.push((Variant::new(name, notes), value));
            }
        }
        variants
    }

    /// Quantum turns `X = 0, Y = 1, Z = 2` into the bits 1, 2 and 4. Here numbers are masks, so a
    /// flag of 0 is taken at its word only if its name says that it is empty.
    fn refuse_bit_position(&mut self, flag: &Name) {
        let is_empty = |word| ["no", "none", "nothing", "empty", "default", "zero"].contains(&word);
        if !snake_case(&flag.text).split('_').any(is_empty) {
            let message = format!(
                "`{flag} = 0` is ambiguous: it is the first bit in Quantum, and no bit as a mask"
            );
            let help = "for a bit each, remove the numbers; for masks, name it `None`, or declare a `[Flags] enum`";
            self.report.error(flag.place, message, help);
        }
    }

    fn flags(
        &mut self,
        name: &Name,
        variants: Vec<(Variant, Option<i128>)>,
        repr: IntType,
    ) -> Shape {
        if variants.len() > MAX_FLAGS {
            let message = format!("`{name}` has more than {MAX_FLAGS} flags");
            self.report.error(name.place, message, "make it an `enum`, or use a `bitset`");
        }
        let mask = (1 << repr.bits()) - 1;
        let flags = variants
            .into_iter()
            .map(|(flag, bits)| Variant { value: bits.unwrap_or(0) & mask, ..flag });
        Shape::Flags { width: repr.bits() as u8, flags: flags.collect() }
    }
}

/// The lowest bit above all of `bits`.
fn next_bit(bits: i128) -> i128 {
    1 << bits.checked_ilog2().map_or(0, |highest| highest + 1)
}

fn choice(name: &Name, numbered: Vec<(Variant, Option<i128>)>, repr: IntType) -> Shape {
    let mut variants: Vec<Variant> = Vec::new();
    let mut places = HashMap::new();
    let mut unnumbered = Vec::new();
    for (variant, value) in numbered {
        let Some(value) = value else {
            unnumbered.push(variant);
            continue;
        };
        let place = *places.entry(value).or_insert(variants.len());
        match variants.get_mut(place) {
            Some(first) => {
                first.notes.formerly.extend(variant.notes.formerly.iter().cloned());
                first.aliases.push((variant.name, variant.notes));
            }
            None => variants.push(Variant { value, ..variant }),
        }
    }
    let default = places.get(&0).copied().unwrap_or(0);
    // After an error the numbers no longer matter, and without a `repr` they are not written out.
    let repr = unnumbered.is_empty().then_some(repr);
    variants.append(&mut unnumbered);
    if variants.is_empty() {
        let none = Name { text: "None".to_owned(), place: name.place };
        variants.push(Variant::new(none, Notes::documented("The only value.")));
    }
    Shape::Choice { variants, default, repr }
}
