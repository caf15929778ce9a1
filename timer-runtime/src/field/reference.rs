//! References to entities, players, assets and prototypes.

use alloc::sync::Arc;
use core::fmt;

use crate::codec::{DecodeError, Decoder, Sink};
use crate::save::Save;
use crate::schema::{Notation, Scalar, SchemaBuilder, Spelling, Type, TypeId};

/// An entity of any ECS, as the 64 bits that the ECS gives for it. 0, the default, is none.
///
/// ```
/// # use timer_runtime::EntityRef;
/// assert_eq!(EntityRef::from_bits(1 << 32).to_bits(), 1 << 32);
/// assert!(EntityRef::from_bits(0).is_none());
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityRef(u64);

impl EntityRef {
    /// No entity.
    pub const NONE: Self = Self(0);

    /// The entity whose bits an ECS's `to_bits` gave.
    ///
    /// ```
    /// # use timer_runtime::EntityRef;
    /// let (index, generation) = (7, 2);
    /// let target = EntityRef::from_bits(generation << 32 | index);
    /// let respawned = EntityRef::from_bits((generation + 1) << 32 | index);
    /// assert_ne!(target, respawned);
    /// ```
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The bits to pass to an ECS's `from_bits`.
    ///
    /// ```
    /// # use timer_runtime::EntityRef;
    /// let health = std::collections::BTreeMap::from([(1 << 32 | 7, 30)]); // stands for an ECS
    /// let target = EntityRef::from_bits(1 << 32 | 7);
    /// assert_eq!(health[&target.to_bits()], 30);
    /// ```
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Whether it refers to no entity. It cannot tell whether an entity still exists.
    ///
    /// ```
    /// # use timer_runtime::EntityRef;
    /// let targets = [EntityRef::from_bits(7), EntityRef::NONE, EntityRef::default()];
    /// let idle_turrets = targets.iter().filter(|target| target.is_none()).count();
    /// assert_eq!(idle_turrets, 2);
    /// ```
    #[inline]
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

impl fmt::Debug for EntityRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_none() { f.write_str("no entity") } else { write!(f, "entity {}", self.0) }
    }
}

const ENTITY: Spelling = Spelling::new(Notation::Entity, ["", ""], "<number>", |text, out| {
    EntityRef(text.parse().map_err(|_| "expected an entity's bits")?).encode(out);
    Ok(())
});

// An ECS keeps an index in one half and a generation in the other, and both are small. Some
// count the index down from `u32::MAX`, so the low half is stored signed to keep it short.
save_scalar!(
    EntityRef,
    ENTITY,
    |entity, out| { out.pair(entity.0 >> 32, (entity.0 as i32).into()) },
    |input| {
        let (high, low) = input.pair()?;
        let (Ok(high), Ok(low)) = (u32::try_from(high), i32::try_from(low)) else {
            return Err(DecodeError::invalid("entity"));
        };
        Ok(Self(input.map_entity(u64::from(high) << 32 | u64::from(low as u32))))
    }
);

/// A player, by index from 0. The default is none.
///
/// ```
/// # use timer_runtime::PlayerRef;
/// assert_eq!(PlayerRef::new(0).index(), Some(0));
/// assert_eq!(PlayerRef::default().index(), None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerRef(Option<u16>);

impl PlayerRef {
    /// No player.
    pub const NONE: Self = Self(None);

    /// The player with this index.
    ///
    /// ```
    /// # use timer_runtime::PlayerRef;
    /// let (shooter, victim) = (PlayerRef::new(0), PlayerRef::new(1));
    /// assert!(shooter != victim && shooter != PlayerRef::NONE);
    /// ```
    #[inline]
    pub const fn new(index: u16) -> Self {
        Self(Some(index))
    }

    /// The index, or `None` for no player.
    ///
    /// ```
    /// # use timer_runtime::PlayerRef;
    /// let mut scores = [0; 2];
    /// for killer in [PlayerRef::new(1), PlayerRef::NONE] {
    ///     killer.index().inspect(|player| scores[usize::from(*player)] += 1);
    /// }
    /// assert_eq!(scores, [0, 1]);
    /// ```
    #[inline]
    pub const fn index(self) -> Option<u16> {
        self.0
    }

    /// Whether it refers to no player.
    ///
    /// ```
    /// # use timer_runtime::PlayerRef;
    /// let owners = [PlayerRef::new(0), PlayerRef::default(), PlayerRef::new(1)];
    /// let neutral_base = owners.iter().position(|owner| owner.is_none());
    /// assert_eq!(neutral_base, Some(1));
    /// ```
    #[inline]
    pub const fn is_none(self) -> bool {
        self.0.is_none()
    }
}

save_as_inner!(PlayerRef(Option<u16>));

/// An asset, as a 64-bit hash of the name that data files write. The default is none.
///
/// ```
/// use timer_runtime::AssetRef;
///
/// const SWORD: AssetRef = AssetRef::named("weapons/sword");
/// assert_ne!(SWORD, AssetRef::NONE);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetRef(u64);

impl AssetRef {
    /// No asset.
    pub const NONE: Self = Self(0);

    /// The asset of this exact name; none for an empty one. The id is the name's FNV-1a hash.
    ///
    /// ```
    /// # use timer_runtime::AssetRef;
    /// assert_ne!(AssetRef::named("Sword"), AssetRef::named("sword"));
    /// assert!(AssetRef::named("").is_none());
    /// ```
    pub const fn named(name: &str) -> Self {
        if name.is_empty() {
            return Self::NONE;
        }
        let (mut hash, mut rest) = (0xcbf2_9ce4_8422_2325_u64, name.as_bytes());
        while let [byte, tail @ ..] = rest {
            hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
            rest = tail;
        }
        Self(hash)
    }

    /// The asset with an id that [`id`](Self::id) or your own asset database gave.
    ///
    /// ```
    /// # use timer_runtime::AssetRef;
    /// let sword = AssetRef::named("sword");
    /// assert_eq!(AssetRef::from_id(sword.id()), sword);
    /// assert!(AssetRef::from_id(0).is_none());
    /// ```
    #[inline]
    pub const fn from_id(id: u64) -> Self {
        Self(id)
    }

    /// The id; 0 for none.
    ///
    /// ```
    /// # use timer_runtime::AssetRef;
    /// let sent = [AssetRef::named("sword").id(), AssetRef::NONE.id()];
    /// let [right_hand, left_hand] = sent.map(AssetRef::from_id);
    /// assert!(right_hand == AssetRef::named("sword") && left_hand.is_none());
    /// ```
    #[inline]
    pub const fn id(self) -> u64 {
        self.0
    }

    /// Whether it refers to no asset.
    ///
    /// ```
    /// # use timer_runtime::AssetRef;
    /// let (skin, fallback) = (AssetRef::default(), AssetRef::named("skins/plain"));
    /// assert_eq!(if skin.is_none() { fallback } else { skin }, fallback);
    /// ```
    #[inline]
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

impl fmt::Debug for AssetRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_none() { f.write_str("no asset") } else { write!(f, "asset #{:016x}", self.0) }
    }
}

const NAME: [&str; 2] = ["its name as a string", "`\"goblin\"`"];

const ASSET: Spelling = Spelling::new(Notation::Asset, NAME, "", |name, out| {
    AssetRef::named(name).encode(out);
    Ok(())
});

save_scalar!(AssetRef, ASSET, |asset, out| out.word(asset.0), |input| input.word().map(Self));

/// A prototype, by its id. It is saved by that name, so it survives changes to the data files.
/// The default is none.
///
/// ```
/// # use timer_runtime::PrototypeRef;
/// assert_eq!(PrototypeRef::new("goblin").id(), "goblin");
/// assert_eq!(PrototypeRef::new(""), PrototypeRef::NONE);
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PrototypeRef(Option<Arc<str>>);

impl PrototypeRef {
    /// No prototype.
    pub const NONE: Self = Self(None);

    /// The prototype with this id; none for an empty one.
    ///
    /// ```
    /// # use timer_runtime::PrototypeRef;
    /// let wave = ["goblin", "troll", "goblin"].map(PrototypeRef::new);
    /// let goblin = PrototypeRef::new("goblin");
    /// assert_eq!(wave.iter().filter(|enemy| **enemy == goblin).count(), 2);
    /// ```
    pub fn new(id: &str) -> Self {
        Self((!id.is_empty()).then(|| id.into()))
    }

    /// The id; empty for none.
    ///
    /// ```
    /// # use timer_runtime::PrototypeRef;
    /// let enemy = PrototypeRef::new("goblin");
    /// assert_eq!(format!("portraits/{}.png", enemy.id()), "portraits/goblin.png");
    /// ```
    #[inline]
    pub fn id(&self) -> &str {
        self.0.as_deref().unwrap_or_default()
    }

    /// Whether it refers to no prototype.
    ///
    /// ```
    /// # use timer_runtime::PrototypeRef;
    /// let mut drops = ["gem", "", "coin"].map(PrototypeRef::new).to_vec();
    /// drops.retain(|loot| !loot.is_none());
    /// assert_eq!(drops.len(), 2);
    /// ```
    #[inline]
    pub const fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

impl From<&str> for PrototypeRef {
    fn from(id: &str) -> Self {
        Self::new(id)
    }
}

impl AsRef<str> for PrototypeRef {
    fn as_ref(&self) -> &str {
        self.id()
    }
}

impl fmt::Display for PrototypeRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl fmt::Debug for PrototypeRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_none() {
            f.write_str("no prototype")
        } else {
            write!(f, "prototype {:?}", self.id())
        }
    }
}

const PROTOTYPE: Spelling = Spelling::new(Notation::PrototypeId, NAME, "", |id, out| {
    out.text(id);
    Ok(())
});

save_scalar!(PrototypeRef, PROTOTYPE, |prototype, out| out.text(prototype.id()), |input| input
    .text()
    .map(Self::new));

own_prototype!(EntityRef, AssetRef, PrototypeRef);
