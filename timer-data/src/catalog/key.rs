//! The ways to name a prototype, and the error for naming none.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

use timer_runtime::PrototypeRef;
use timer_source::printable;

use super::Catalog;
use crate::ids::CHILD;
use crate::names::nearest;
use crate::report::quoted;

/// A prototype's id as eight bytes, which is found without reading or comparing text.
///
/// It is a hash of the id, so it stays valid through reloads, and in any other
/// [`Prototypes`](crate::Prototypes) that has that id. Get one from
/// [`Prototypes::handle`](crate::Prototypes::handle).
///
/// ```
/// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
/// # type Prototypes = timer_dsl::Prototypes<Components>;
/// let easy = Prototypes::from_text("easy.toml", "orc.Unit.hp = 30")?;
/// let hard = Prototypes::from_text("hard.toml", "orc.Unit.hp = 90")?;
/// assert_eq!(hard.component::<Unit>(easy.handle("orc")?).unwrap().hp, 90);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PrototypeHandle(pub(crate) u64);

/// What names a prototype: a `&str`, a `&String`, a [`&PrototypeRef`](PrototypeRef) or a
/// [`PrototypeHandle`].
///
/// ```
/// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
/// # type Prototypes = timer_dsl::Prototypes<Components>;
/// let prototypes = Prototypes::from_text("a.toml", "[orc]")?;
/// assert!(prototypes.contains(&timer_dsl::PrototypeRef::new("orc")));
/// assert!(!prototypes.contains("Orc")); // Ids match exactly.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait PrototypeKey: sealed::Key {}

impl<K: sealed::Key> PrototypeKey for K {}

pub(crate) mod sealed {
    use super::{PrototypeHandle, PrototypeRef, String};

    pub trait Key {
        /// The id, or else a handle.
        fn id(&self) -> Result<&str, PrototypeHandle>;
    }

    macro_rules! by_text {
        ($($text:ty),*) => {$(
            impl Key for $text {
                #[inline]
                fn id(&self) -> Result<&str, PrototypeHandle> {
                    Ok(self.as_ref())
                }
            }
        )*};
    }
    by_text!(str, String, PrototypeRef);

    impl Key for PrototypeHandle {
        #[inline]
        fn id(&self) -> Result<&str, PrototypeHandle> {
            Err(*self)
        }
    }

    impl<K: Key + ?Sized> Key for &K {
        #[inline]
        fn id(&self) -> Result<&str, PrototypeHandle> {
            K::id(self)
        }
    }
}

impl Catalog {
    /// The number of a prototype that is not abstract, by its present id or a former one.
    #[inline]
    pub(crate) fn find(&self, key: Result<&str, PrototypeHandle>) -> Option<u32> {
        let id = match key {
            Ok(id) => self.ids.find(id).or_else(|| self.renamed_child(id))?,
            Err(PrototypeHandle(hash)) => self.ids.by_hash(hash)?,
        };
        self.present.get(id as usize).copied().filter(|id| self.has(*id))
    }

    /// The ids of a prototype's children.
    pub(crate) fn children_of(
        &self,
        key: Result<&str, PrototypeHandle>,
    ) -> impl Iterator<Item = &str> + use<'_> {
        let children = self.find(key).map_or(&[][..], |id| self.children.of(id));
        children.iter().map(|child| self.ids.name(*child))
    }

    #[cold]
    fn renamed_child(&self, id: &str) -> Option<u32> {
        let (owner, rest) = (!self.children.is_unused()).then(|| id.split_once(CHILD))??;
        let owner = self.ids.name(*self.present.get(self.ids.find(owner)? as usize)?);
        self.ids.find(&format!("{owner}{CHILD}{rest}"))
    }

    #[cold]
    pub(crate) fn unknown(
        self: &Arc<Self>,
        key: Result<&str, PrototypeHandle>,
    ) -> UnknownPrototype {
        UnknownPrototype { id: key.ok().map(String::from), catalog: self.clone() }
    }
}

/// No prototype that can be materialized has this id. The message offers the nearest one.
///
/// The nearest id is searched for only when the error is printed, so a failed lookup is cheap.
///
/// ```
/// # timer_dsl::qtn! { component Coin {} }
/// let prototypes = timer_dsl::Prototypes::<Components>::from_text("a.toml", "[gold.Coin]")?;
/// let error = prototypes.prototype("glod").unwrap_err();
/// assert_eq!(error.id(), Some("glod"));
/// assert_eq!(error.to_string(), "there is no prototype `glod`: did you mean `gold`?");
/// # Ok::<(), timer_dsl::DataError>(())
/// ```
#[derive(Clone)]
pub struct UnknownPrototype {
    id: Option<String>,
    catalog: Arc<Catalog>,
}

impl UnknownPrototype {
    /// The id that was asked for; `None` for a handle.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    fn message(&self) -> String {
        match self.id() {
            None => "the prototype of this handle is not in the data files any more".into(),
            Some("") => {
                "the prototype's id is empty, as that of an unset `prototype_ref` is".into()
            }
            Some(id) if self.catalog.ids.find(id).is_some() => {
                format!("the prototype {} is abstract: it can only be extended", quoted(id))
            }
            Some(id) => match nearest(id, self.catalog.names()) {
                Some(near) => {
                    format!("there is no prototype {}: did you mean {}?", quoted(id), quoted(near))
                }
                None => format!("there is no prototype {}", quoted(id)),
            },
        }
    }
}

impl PartialEq for UnknownPrototype {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
            && (Arc::ptr_eq(&self.catalog, &other.catalog) || self.message() == other.message())
    }
}

impl Eq for UnknownPrototype {}

impl fmt::Display for UnknownPrototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message()))
    }
}

impl fmt::Debug for UnknownPrototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for UnknownPrototype {}
