//! A prototype's children, and what else an engine needs to spawn all of it.

use alloc::string::ToString;
use alloc::sync::Arc;
use core::fmt::Display;

use timer_runtime::{AssetRef, EntityRef};

use crate::catalog::key::PrototypeKey;
use crate::error::DataError;
use crate::ids::child_name;
use crate::prototypes::Prototypes;

impl<C> Prototypes<C> {
    /// The name and the id of each child of a prototype, in the order written.
    ///
    /// A child's id works like any other, though [`ids`](Self::ids) does not list it.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Gun { Int32 Damage; } }
    /// let text = "tank.children.turret.Gun.damage = 9";
    /// let prototypes = timer_dsl::Prototypes::<Components>::from_text("a.toml", text)?;
    /// assert!(prototypes.children("tank").eq([("turret", "tank.children.turret")]));
    /// assert_eq!(prototypes.component::<Gun>("tank.children.turret").unwrap().damage, 9);
    /// # Ok::<(), timer_dsl::DataError>(())
    /// ```
    pub fn children(&self, id: impl PrototypeKey) -> impl Iterator<Item = (&str, &str)> {
        self.catalog.children_of(id.id()).map(|id| (child_name(id).unwrap_or_default(), id))
    }

    /// The way that a data file wrote for an `entity_ref`: children's names and `parent`, with dots
    /// between. A materialized reference only stands for it, so whoever spawns must replace it.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Tank { entity_ref Gun; } }
    /// let text = "tank = { Tank.gun = 'turret', children.turret = {} }";
    /// let prototypes = timer_dsl::Prototypes::<Components>::from_text("a.toml", text)?;
    /// let gun = prototypes.component::<Tank>("tank").unwrap().gun;
    /// assert_eq!(prototypes.relative(gun), Some("turret"));
    /// # Ok::<(), timer_dsl::DataError>(())
    /// ```
    pub fn relative(&self, entity: EntityRef) -> Option<&str> {
        self.catalog.relatives.get(&entity.to_bits()).map(|way| &**way)
    }

    /// Each of a prototype's foreign components: its place among them, and its bytes.
    #[doc(hidden)]
    pub fn foreign(&self, id: &str) -> impl Iterator<Item = (usize, &[u8])> {
        self.catalog.find(Ok(id)).into_iter().flat_map(|id| self.catalog.foreign_components(id))
    }

    /// The error for assets that did not load, each at its first mention. `None` for no assets.
    #[doc(hidden)]
    pub fn asset_error(&self, failed: &[(AssetRef, impl Display)]) -> Option<DataError> {
        let errors = &self.catalog.asset_errors;
        let problems = failed.iter().filter_map(|(asset, cause)| {
            let at = errors.binary_search_by_key(&asset.id(), |it| it.0).ok()?;
            Some(errors[at].1.clone().with_clause(cause.to_string()))
        });
        Some(DataError { problems: problems.collect(), unlisted: 0 })
            .filter(|it| !it.problems.is_empty())
    }

    /// Whether both come from one load.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.catalog, &other.catalog)
    }
}
