//! The typed face of the loader.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;
#[cfg(feature = "std")]
use std::path::{Path, PathBuf};

use timer_runtime::__private::codec::Decoder;
use timer_runtime::__private::schema::Schema;
use timer_runtime::{AssetRef, Component, ComponentSet, ComponentSource, Frame, Prototype, Save};

use super::catalog::Catalog;
use super::changes::PrototypeChanges;
use super::error::DataError;
#[cfg(feature = "std")]
use super::folder::{Fingerprint, read_files};
use super::ids;
use super::key::{PrototypeHandle, PrototypeKey, UnknownPrototype};
use super::load::{File, Load};

/// The prototypes of a game's data files, checked and with inheritance resolved.
///
/// `C` is the `Components` type that `qtn!` or `include_qtn!` generates. A clone is cheap, and
/// keeps its prototypes when the original reloads.
///
/// ```
/// use timer_dsl::{Frame, Prototypes};
///
/// timer_dsl::qtn! {
///     component Character { FrameTimer Stun = 2s; Int32 Health = 100; }
/// }
///
/// let text = r#"
///     goblin.Character.stun = "1.5s"
///     chief = { extends = "goblin", Character.health = 250 }
/// "#;
/// let prototypes = Prototypes::<Components>::from_text("monsters.toml", text)?;
///
/// let frame = Frame::new(60);
/// let chief = prototypes.materialize("chief", &frame)?.character.unwrap();
/// assert_eq!((chief.health, chief.stun.remaining_frames(&frame)), (250, 90));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Prototypes<C> {
    catalog: Arc<Catalog>,
    /// The Rust type of each component, in the order of the fields of `C`.
    component_types: Arc<[TypeId]>,
    /// Where the files are, and how they looked when they were last read.
    #[cfg(feature = "std")]
    origin: Option<Arc<(PathBuf, Fingerprint)>>,
    components: PhantomData<fn() -> C>,
}

impl<C: ComponentSet> Prototypes<C> {
    /// Reads a data file, or every data file in a folder and those below it.
    ///
    /// In a folder it skips hidden files, editors' backups, `*.schema.json` and other extensions.
    ///
    /// # Errors
    /// With every problem in the files, or if there is no data file.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, DataError> {
        let path = path.as_ref();
        let origin = Some(Arc::new((path.to_path_buf(), Fingerprint::of_data(path))));
        let catalog = Self::catalog_of(&super::load::borrowed(&read_files(path)?))?;
        Ok(Self { origin, ..Self::new(catalog) })
    }

    /// Reads one file's text. The name's extension tells the format, and errors show the name.
    ///
    /// # Errors
    /// With every problem in the text.
    pub fn from_text(name: &str, text: &str) -> Result<Self, DataError> {
        Self::from_files([(name, text)])
    }

    /// Reads files that are in memory, each a name with its text or bytes, in any order.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Character { Int32 Health; } }
    /// let prototypes = timer_dsl::Prototypes::<Components>::from_files([
    ///     ("chief.yaml", "chief: { extends: goblin }"),
    ///     ("goblins.csv", "id,Character.health\ngoblin,30"),
    /// ])?;
    /// assert!(prototypes.ids().eq(["chief", "goblin"]));
    /// # Ok::<(), timer_dsl::DataError>(())
    /// ```
    ///
    /// # Errors
    /// With every problem in the files, or if there are none.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Self, DataError> {
        let files: Vec<_> = files.into_iter().collect();
        let files = files.iter().map(|(name, bytes)| (name.as_ref(), Ok(bytes.as_ref())));
        Self::catalog_of(&files.collect::<Vec<_>>()).map(Self::new)
    }

    fn catalog_of(files: &[File<'_>]) -> Result<Catalog, DataError> {
        let schema = Schema::of::<C::Prototype>();
        let trial = |bytes: &[u8]| C::Prototype::decode(&mut Decoder::new(bytes)).map(drop);
        Ok(Load::run(&schema, &schema, files, trial)?.catalog)
    }

    fn new(catalog: Catalog) -> Self {
        let mut types = ComponentTypes(Vec::new());
        C::gather(&mut types);
        Self {
            catalog: Arc::new(catalog),
            component_types: types.0.into(),
            #[cfg(feature = "std")]
            origin: None,
            components: PhantomData,
        }
    }

    /// Makes a prototype's components, with their timers started at this frame's time and rate.
    ///
    /// # Errors
    /// If no prototype has this id, or it is abstract.
    pub fn materialize(&self, id: impl PrototypeKey, frame: &Frame) -> Result<C, UnknownPrototype> {
        Ok(C::materialize(&self.prototype(id)?, frame))
    }

    /// The prototypes of all of a prototype's components, to look at or to change and materialize.
    ///
    /// # Errors
    /// If no prototype has this id, or it is abstract.
    pub fn prototype(&self, id: impl PrototypeKey) -> Result<C::Prototype, UnknownPrototype> {
        let (_, bytes) = self.catalog.find(id.id()).ok_or_else(|| self.catalog.unknown(id.id()))?;
        Ok(decoded(bytes))
    }

    /// One component's prototype, without the cost of the others. `None` if there is no such
    /// prototype, or it lacks the component.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Character { GameTimer Dash = 3s; } }
    /// # let prototypes = timer_dsl::Prototypes::<Components>::from_text("a.toml", "[goblin.Character]")?;
    /// let goblin: CharacterPrototype = prototypes.component::<Character>("goblin").unwrap();
    /// assert_eq!(goblin.dash.span(), Some(timer_dsl::Span::seconds(3)));
    /// # Ok::<(), timer_dsl::DataError>(())
    /// ```
    pub fn component<T: Component + Prototype>(
        &self,
        id: impl PrototypeKey,
    ) -> Option<T::Prototype> {
        let place = self.component_types.iter().position(|ty| *ty == TypeId::of::<T>())?;
        self.catalog.component(self.catalog.find(id.id())?.0, place).map(decoded)
    }

    /// Reads the files again. Handles stay valid, and what was materialized is left alone.
    ///
    /// # Errors
    /// Like [`load`](Self::load), and then the prototypes stay as they were. Also if they came from
    /// memory: use [`reload_from_files`](Self::reload_from_files).
    #[cfg(feature = "std")]
    pub fn reload(&mut self) -> Result<PrototypeChanges, DataError> {
        let Some((path, _)) = self.origin.as_deref().cloned() else {
            let message =
                "these prototypes came from memory: give their files to `reload_from_files`";
            return Err(super::error::DataProblem::of_file("(no file)", message).into());
        };
        self.origin = Some(Arc::new((path.clone(), Fingerprint::of_data(&path))));
        let catalog = Self::catalog_of(&super::load::borrowed(&read_files(&path)?))?;
        Ok(self.replace(Arc::new(catalog)))
    }

    /// Like [`reload`](Self::reload), but `None` unless a file's name, size or time has changed
    /// since the last try. It reads no file then, so a running game can call it twice a second, and
    /// hears of each broken edit once.
    #[cfg(feature = "std")]
    pub fn reload_if_modified(&mut self) -> Option<Result<PrototypeChanges, DataError>> {
        let (path, fingerprint) = self.origin.as_deref()?;
        (Fingerprint::of_data(path) != *fingerprint).then(|| self.reload())
    }

    /// Replaces all prototypes with those of files in memory.
    ///
    /// # Errors
    /// Like [`from_files`](Self::from_files), and then the prototypes stay as they were.
    pub fn reload_from_files(
        &mut self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<PrototypeChanges, DataError> {
        Ok(self.replace(Self::from_files(files)?.catalog))
    }

    fn replace(&mut self, catalog: Arc<Catalog>) -> PrototypeChanges {
        let old = core::mem::replace(&mut self.catalog, catalog);
        PrototypeChanges::between(&old, &self.catalog)
    }
}

impl<C> Prototypes<C> {
    /// A handle for spawning often, which skips the look-up by name.
    ///
    /// # Errors
    /// If no prototype has this id, or it is abstract.
    pub fn handle(&self, id: impl PrototypeKey) -> Result<PrototypeHandle, UnknownPrototype> {
        let name = self.id(&id).ok_or_else(|| self.catalog.unknown(id.id()))?;
        Ok(PrototypeHandle(ids::hash(name)))
    }

    /// The id that a handle stands for, if there is such a prototype.
    pub fn id(&self, handle: impl PrototypeKey) -> Option<&str> {
        self.catalog.find(handle.id()).map(|(id, _)| self.catalog.ids.name(id))
    }

    /// Whether a prototype with this id can be materialized.
    pub fn contains(&self, id: impl PrototypeKey) -> bool {
        self.catalog.find(id.id()).is_some()
    }

    /// The ids of the prototypes that are not abstract, sorted.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.catalog.names()
    }

    /// How many prototypes there are, abstract ones aside.
    pub fn len(&self) -> usize {
        self.catalog.sorted.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A checksum of every id and value, by which the peers of a lockstep game compare their data.
    ///
    /// It is the same on every target, and however the values were written, inherited or spread
    /// over files. It finds accidents, and is no defence against a cheat.
    pub fn checksum(&self) -> u64 {
        self.catalog.checksum
    }

    /// The name of an asset that the data files mention.
    pub fn asset_name(&self, asset: AssetRef) -> Option<&str> {
        self.catalog.assets.get(&asset.id()).filter(|_| !asset.is_none()).map(|name| &**name)
    }

    /// Every asset that the data files mention, with its name, in a fixed order: the list to preload.
    pub fn assets(&self) -> impl Iterator<Item = (AssetRef, &str)> {
        let assets = self.catalog.assets.iter().map(|(id, name)| (AssetRef::from_id(*id), &**name));
        assets.filter(|(asset, _)| !asset.is_none())
    }
}

fn decoded<T: Save>(bytes: &[u8]) -> T {
    T::decode(&mut Decoder::new(bytes)).expect("the load decoded these bytes once")
}

/// Notes the type of each component that it is asked for.
struct ComponentTypes(Vec<TypeId>);

impl ComponentSource for ComponentTypes {
    fn component<T: Component>(&mut self) -> Option<T> {
        self.0.push(TypeId::of::<T>());
        None
    }
}

impl<C> Clone for Prototypes<C> {
    fn clone(&self) -> Self {
        Self {
            catalog: self.catalog.clone(),
            component_types: self.component_types.clone(),
            #[cfg(feature = "std")]
            origin: self.origin.clone(),
            components: PhantomData,
        }
    }
}

/// No prototypes yet, for a game whose files arrive later through
/// [`reload_from_files`](Self::reload_from_files).
impl<C: ComponentSet> Default for Prototypes<C> {
    fn default() -> Self {
        Self::new(Catalog::default())
    }
}

impl<C> fmt::Debug for Prototypes<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Prototypes ")?;
        f.debug_set().entries(self.ids()).finish()
    }
}
