//! What a rewrite has dropped and added.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

/// The paths that only one side has. `[]` stands for every item of a collection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Stored fields and flags that the program no longer has.
    pub dropped: BTreeSet<String>,
    /// Fields that were not stored, and got their default.
    pub defaulted: BTreeSet<String>,
    /// Values of an imported type, which were passed over.
    pub unchecked: BTreeSet<String>,
    /// What was dropped although no declaration says so, each at its first path.
    pub unknown: Vec<Loss>,
    /// The ids of prototypes that are gone, each at its first path.
    pub unknown_prototypes: Vec<Loss>,
}

/// Something in a save that the game does not know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// Where it is.
    pub path: String,
    /// The line that would declare the loss, or the id of a prototype.
    pub detail: String,
}
