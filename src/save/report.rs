//! The fields that a load dropped or gave their defaults.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use timer_schema::evolve::Changes;

/// What a load dropped and defaulted, because the game's types have changed since the save.
///
/// Each path is listed once, in sorted order, up to 10,000 of them. `[]` stands for every item of
/// a collection or a scheduler: `monsters[].character.mana`.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// mod old { timer_dsl::qtn! { struct Hero { Int32 Luck; } } }
/// qtn! { [Removed("Luck")] struct Hero { Int32 Mana; } }
///
/// let bytes = save::to_vec(&Frame::new(60), &vec![old::Hero { luck: 7 }])?;
/// let (_, _, report) = save::Options::new().from_slice_with_report::<Vec<Hero>>(&bytes)?;
/// assert_eq!(report.to_string(), "dropped [].luck\ndefaulted [].mana\n");
/// # Ok::<(), save::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    version: u32,
    dropped: Vec<String>,
    defaulted: Vec<String>,
    unknown_prototypes: Vec<String>,
}

impl Report {
    pub(super) fn new(version: u32, changes: Changes) -> Self {
        Self {
            version,
            dropped: changes.dropped.into_iter().collect(),
            defaulted: changes.defaulted.into_iter().collect(),
            unknown_prototypes: changes
                .unknown_prototypes
                .into_iter()
                .map(|it| it.detail)
                .collect(),
        }
    }

    /// The game's version that wrote the save.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// qtn! { #pragma save_version 3 struct Hero { Int32 Gold; } }
    ///
    /// let bytes = save::to_vec(&Frame::new(60), &Hero { gold: 5 })?;
    /// let (_, _, report) = save::Options::new().from_slice_with_report::<Hero>(&bytes)?;
    /// assert_eq!(report.version(), 3);
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The stored fields and flags that the game no longer has, and the unnamed bits of flags that lost their
    /// meaning, such as `marks.0x2`.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # mod old { timer_dsl::qtn! { struct Hero { Int32 Luck; } } }
    /// # qtn! { [Removed("Luck")] struct Hero { Int32 Mana; } }
    /// # let bytes = save::to_vec(&Frame::new(60), &old::Hero { luck: 7 })?;
    /// # let (_, _, report) = save::Options::new().from_slice_with_report::<Hero>(&bytes)?;
    /// // `Hero` has lost `Luck`, and gained `Mana`.
    /// assert_eq!(report.dropped(), ["luck"]);
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn dropped(&self) -> &[String] {
        &self.dropped
    }

    /// The fields that the save did not have, and that got their default.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # mod old { timer_dsl::qtn! { struct Hero { Int32 Luck; } } }
    /// # qtn! { [Removed("Luck")] struct Hero { Int32 Mana; } }
    /// # let bytes = save::to_vec(&Frame::new(60), &old::Hero { luck: 7 })?;
    /// # let (_, _, report) = save::Options::new().from_slice_with_report::<Hero>(&bytes)?;
    /// // `Hero` has lost `Luck`, and gained `Mana`.
    /// assert_eq!(report.defaulted(), ["mana"]);
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn defaulted(&self) -> &[String] {
        &self.defaulted
    }

    /// The ids that the save refers to and no prototype has, under
    /// [`drop_unknown`](super::Options::drop_unknown).
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # qtn! { component Item { Int32 Price; } }
    /// let items = Prototypes::<Components>::from_text("items.toml", "[sword]")?;
    /// let options = save::Options::new().prototypes(&items).drop_unknown(true);
    /// let bytes = save::to_vec(&Frame::new(60), &timer_dsl::PrototypeRef::new("axe"))?;
    /// let (_, _, report) = options.from_slice_with_report::<timer_dsl::PrototypeRef>(&bytes)?;
    /// assert_eq!(report.unknown_prototypes(), ["axe"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unknown_prototypes(&self) -> &[String] {
        &self.unknown_prototypes
    }

    /// Whether it lists nothing.
    pub fn is_empty(&self) -> bool {
        self.dropped.is_empty() && self.defaulted.is_empty() && self.unknown_prototypes.is_empty()
    }
}

/// One line for each path.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.dropped.iter().try_for_each(|path| writeln!(f, "dropped {path}"))?;
        self.defaulted.iter().try_for_each(|path| writeln!(f, "defaulted {path}"))?;
        self.unknown_prototypes.iter().try_for_each(|id| writeln!(f, "unknown prototype {id:?}"))
    }
}
