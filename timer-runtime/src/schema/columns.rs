//! Which types SpacetimeDB stores as bytes. The `qtn` command needs this without that feature.

use alloc::collections::BTreeSet;
use alloc::vec;

use super::table::TypeTable;
use super::types::{Type, TypeId};

impl TypeTable {
    /// Whether a struct or enum has no counterpart in SpacetimeDB's tables, so that its column
    /// holds the bytes that a save would.
    pub fn is_column_of_bytes(&self, id: TypeId) -> bool {
        self[id].label().is_some() && (exceeds_a_sum_type(&self[id]) || self.holds_itself(id))
    }

    /// The server expands a column's type in full, and panics if that has no end.
    fn holds_itself(&self, start: TypeId) -> bool {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(id) = waiting.pop() {
            // The server never sees inside such an enum, so a cycle through it does no harm.
            if !exceeds_a_sum_type(&self[id]) {
                self[id].clone().for_each_link(|link| {
                    if seen.insert(*link) {
                        waiting.push(*link);
                    }
                });
            }
        }
        seen.contains(&start)
    }
}

/// A sum has a one-byte tag, and one value or none in each variant.
fn exceeds_a_sum_type(ty: &Type) -> bool {
    let Type::Enum(choice) = ty else { return false };
    choice.variants.len() > u8::MAX.into()
        || choice.variants.iter().any(|variant| variant.fields.len() > 1)
}
