//! What a reload changed.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use timer_source::printable;

use super::Catalog;

/// The ids whose prototypes differ after a reload, each list sorted.
///
/// A child counts as changed when what it inherits does. An edit that changes no value, such as
/// a comment, changes nothing.
///
/// ```
/// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
/// # type Prototypes = timer_dsl::Prototypes<Components>;
/// let mut prototypes = Prototypes::from_text("a.toml", "orc.Unit.hp = 30\n[imp]")?;
/// let changes = prototypes.reload_from_files([("a.toml", "orc.Unit.hp = 40\n[elf]")])?;
/// assert_eq!(changes.to_string(), "added elf; changed orc; removed imp");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrototypeChanges {
    added: Vec<String>,
    changed: Vec<String>,
    removed: Vec<String>,
}

impl PrototypeChanges {
    pub(crate) fn between(old: &Catalog, new: &Catalog) -> Self {
        let mut changes = Self::default();
        for id in new.names() {
            match old.bytes_named(id) {
                None => changes.added.push(id.into()),
                before if before != new.bytes_named(id) => changes.changed.push(id.into()),
                _ => {}
            }
        }
        let removed = old.names().filter(|id| new.bytes_named(id).is_none());
        Self { removed: removed.map(String::from).collect(), ..changes }
    }

    /// The ids that are new.
    pub fn added(&self) -> &[String] {
        &self.added
    }

    /// The ids that were there before, with other values.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// # let mut prototypes = Prototypes::from_text("a.toml", "orc.Unit.hp = 30\nchief.extends = 'orc'")?;
    /// // Before, `orc` had 30, and `chief` extended it.
    /// let changes = prototypes.reload_from_files([("a.toml", "orc.Unit.hp = 40\nchief.extends = 'orc'")])?;
    /// assert_eq!(changes.changed(), ["chief", "orc"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn changed(&self) -> &[String] {
        &self.changed
    }

    /// The ids that are gone, or have become abstract.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// # let mut prototypes = Prototypes::from_text("a.toml", "orc.Unit.hp = 30\nchief.extends = 'orc'")?;
    /// // Before, `orc` had 30, and `chief` extended it.
    /// let changes = prototypes.reload_from_files([("a.toml", "orc.Unit.hp = 30")])?;
    /// assert_eq!(changes.removed(), ["chief"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn removed(&self) -> &[String] {
        &self.removed
    }

    /// Whether everything is as it was.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.removed.is_empty()
    }
}

/// One line, such as `changed goblin, goblin_chief; removed orc`.
impl fmt::Display for PrototypeChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut between = "";
        for (verb, ids) in
            [("added", &self.added), ("changed", &self.changed), ("removed", &self.removed)]
        {
            if !ids.is_empty() {
                write!(f, "{between}{verb} {}", printable(&ids.join(", ")))?;
                between = "; ";
            }
        }
        if self.is_empty() { f.write_str("no prototype changed") } else { Ok(()) }
    }
}
