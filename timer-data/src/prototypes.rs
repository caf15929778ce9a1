//! [`Prototypes`], which joins the loader to the Rust types of a game.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;
#[cfg(feature = "std")]
use std::path::Path;

use timer_runtime::codec::Decoder;
use timer_runtime::save::decoded;
use timer_runtime::{AssetRef, Component, ComponentSet, ComponentSource, Frame, Prototype, Save};
use timer_schema::{Schema, TypeTable};

use crate::catalog::Catalog;
use crate::catalog::changes::PrototypeChanges;
use crate::catalog::key::{PrototypeHandle, PrototypeKey, UnknownPrototype};
use crate::error::DataError;
#[cfg(feature = "std")]
use crate::folder::Layers;
use crate::ids;
use crate::load::{File, Load};
use crate::origin::Layout;
#[cfg(feature = "std")]
use crate::watch::Watch;

/// The prototypes of a game's data files, checked and with inheritance resolved.
///
/// `C` is the `Components` type that `qtn!` or `include_qtn!` generates. A clone is cheap, and
/// keeps its prototypes when the original reloads. They are kept encoded, and decoded for each call.
/// A component that a prototype lacks takes a byte at most, so a game can declare hundreds.
///
/// A file whose format's feature is off is an error, so that it is not missed. A prototype that serde
/// wrote as JSON or RON loads as data.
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
///
/// # Limits
/// | Limit | |
/// |---|---|
/// | one file, and what a YAML file's aliases expand to | 64 MiB each |
/// | all files of one load | 1 GiB |
/// | one prototype in JSON, RON or YAML, or a whole YAML file that has anchors | 16,777,216 values |
/// | one row of a CSV file | 1,048,576 cells |
/// | one TOML file | 33,554,432 tokens: keys, values, marks and spaces |
/// | one YAML file that has brackets or braces | 5,000,000 punctuation marks |
/// | a workbook | 256 MiB unpacked, 16 MiB of styles, 64 MiB of text, 1,024 sheets in `.xlsx`, and 8,388,608 cells with the empty ones before them |
/// | a collection that is merged, or whose single items are set | 1,048,576 items |
/// | finding the ancestors of all prototypes that have several parents | 2^29 steps |
/// | nesting, of values and of children | 64 levels |
/// | children, with those that are inherited | 1,048,576 |
/// | a length of time | 20,000 days, or 2^44 ticks |
/// | all values, with what they inherit, and about 128 bytes for each prototype, reference and relative value and 24 for each field, key and item of a set, and the text of files that are not UTF-8 with `\n` line ends | 512 MiB |
/// | errors listed by one check | 10,000; the rest are counted |
/// | "did you mean" hints | the first 10, and then as many as 300,000 comparisons of names give |
pub struct Prototypes<C> {
    pub(crate) catalog: Arc<Catalog>,

    /// That of `C`'s prototypes with an engine's components, if there is an engine.
    pub(crate) schema: Option<Arc<Schema>>,
    /// The Rust type of each component, in the order of the fields of `C`.
    component_types: Arc<[TypeId]>,
    pub(crate) layout: Arc<Layout>,
    /// Where the files are, and how they looked when they were last read.
    #[cfg(feature = "std")]
    origin: Option<Arc<Watch>>,
    components: PhantomData<fn() -> C>,
}

impl<C: ComponentSet> Prototypes<C> {
    /// Reads a data file, or every data file in a folder and those below it.
    ///
    /// In a folder it skips hidden files, editors' backups, `*.schema.json` and other extensions.
    /// A workbook needs the feature `xlsx`, or an export beside it.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
    /// # let folder = tempfile::tempdir()?;
    /// # let data = folder.path();
    /// std::fs::write(data.join("units.toml"), "grunt.Unit.hp = 100")?;
    /// let prototypes = timer_dsl::Prototypes::<Components>::load(data)?;
    /// assert!(prototypes.contains("grunt"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// With every problem in the files, or if there is no data file.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, DataError> {
        Self::load_layers([path])
    }

    /// Reads files or folders as layers: each may change the prototypes of those before it.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
    /// # let folder = tempfile::tempdir()?;
    /// # let (base, hard) = (folder.path().join("base.toml"), folder.path().join("hard.toml"));
    /// std::fs::write(&base, "grunt.Unit.hp = 100")?;
    /// std::fs::write(&hard, "grunt.Unit.hp = 'times 1.5'")?;
    /// let prototypes = timer_dsl::Prototypes::<Components>::load_layers([base, hard])?;
    /// assert_eq!(prototypes.component::<Unit>("grunt").unwrap().hp, 150);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// With every problem in the files, or if a layer has no data file.
    #[cfg(feature = "std")]
    pub fn load_layers(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, DataError> {
        Self::load_layers_except(paths, [] as [&Path; 0])
    }

    /// Like [`load_layers`](Self::load_layers), but passes over the files and folders with these
    /// names, such as the manifests of mods.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
    /// # let folder = tempfile::tempdir()?;
    /// # let data = folder.path();
    /// std::fs::write(data.join("units.toml"), "grunt.Unit.hp = 100")?;
    /// std::fs::write(data.join("mod.toml"), "version = 3")?;
    /// let prototypes = timer_dsl::Prototypes::<Components>::load_layers_except([data], ["mod.toml"])?;
    /// assert!(prototypes.ids().eq(["grunt"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// With every problem in the other files, or if a layer has none.
    #[cfg(feature = "std")]
    pub fn load_layers_except(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        skipped: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, DataError> {
        let mut watch = Watch::new(Layers {
            unused: Vec::new(),
            paths: paths.into_iter().map(|path| path.as_ref().into()).collect(),
            skipped: skipped.into_iter().map(|name| name.as_ref().into()).collect(),
        });
        let catalog = Self::catalog_of(None, &watch.read()?)?;
        Ok(Self { origin: Some(watch.into()), ..Self::new(catalog) })
    }

    /// Reads one file's text. The name's extension tells the format, and errors show the name.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let error = Prototypes::from_text("units.toml", "orc.Unit.hp = 'lots'").unwrap_err();
    /// assert!(error.to_string().starts_with("units.toml:1:15: orc.Unit.hp"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
        Self::from_layers([files])
    }

    /// Reads layers that are in memory, the lowest first. Each is a list of files as for
    /// [`from_files`](Self::from_files).
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
    /// let prototypes = timer_dsl::Prototypes::<Components>::from_layers([
    ///     [("data/units.toml", "grunt.Unit.hp = 5")],
    ///     [("hard/units.csv", "id,Unit.hp\ngrunt,times 1.5")],
    /// ])?;
    /// // An integer is rounded to the nearest, halves away from zero.
    /// assert_eq!(prototypes.component::<Unit>("grunt").unwrap().hp, 8);
    /// # Ok::<(), timer_dsl::DataError>(())
    /// ```
    ///
    /// # Errors
    /// With every problem in the files, or if there are none.
    pub fn from_layers(
        layers: impl IntoIterator<Item = impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>>,
    ) -> Result<Self, DataError> {
        Self::catalog_of_layers(None, layers).map(Self::new)
    }

    /// Makes reloads from memory go by a schema from [`schema_with`](crate::foreign::schema_with).
    #[doc(hidden)]
    #[must_use]
    pub fn with_schema(self, schema: Arc<Schema>) -> Self {
        Self { schema: Some(schema), ..self }
    }

    fn catalog_of_layers(
        schema: Option<&Schema>,
        layers: impl IntoIterator<Item = impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>>,
    ) -> Result<Arc<Catalog>, DataError> {
        let numbered = (0..)
            .zip(layers)
            .flat_map(|(layer, files)| files.into_iter().map(move |file| (layer, file)));
        let files: Vec<_> = numbered.collect();
        let files = files.iter().map(|(layer, (name, bytes))| File {
            layer: *layer,
            name: name.as_ref().into(),
            bytes: Ok(bytes.as_ref().into()),
        });
        Self::catalog_of(schema, &Vec::from_iter(files))
    }

    fn catalog_of(schema: Option<&Schema>, files: &[File<'_>]) -> Result<Arc<Catalog>, DataError> {
        let schema = schema.map_or_else(|| Cow::Owned(Schema::of::<C::Prototype>()), Cow::Borrowed);
        let trial = |bytes: &[u8]| C::Prototype::decode(&mut Decoder::new(bytes)).map(drop);
        let Load { catalog, outcome, .. } = Load::run([&*schema; 2], files, Some(trial));
        outcome.map(|()| catalog)
    }

    fn new(catalog: Arc<Catalog>) -> Self {
        let mut types = ComponentTypes(Vec::new());
        C::gather(&mut types);
        Self {
            catalog,
            schema: None,
            component_types: types.0.into(),
            layout: Layout::new(TypeTable::of::<C>()).into(),
            #[cfg(feature = "std")]
            origin: None,
            components: PhantomData,
        }
    }

    /// Makes a prototype's components, with their timers started at this frame's time and rate.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.toml", "orc.Unit.stun = '0.125s'")?;
    /// let frame = timer_dsl::Frame::new(60);
    /// // 7.5 frames are rounded up.
    /// assert_eq!(prototypes.materialize("orc", &frame)?.unit.unwrap().stun.remaining_frames(&frame), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no prototype has this id, or it is abstract.
    pub fn materialize(&self, id: impl PrototypeKey, frame: &Frame) -> Result<C, UnknownPrototype> {
        Ok(C::materialize(&self.prototype(id)?, frame))
    }

    /// The prototypes of all of a prototype's components, to look at or to change and materialize.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.toml", "orc.Unit.hp = 30")?;
    /// let mut elite = prototypes.prototype("orc")?.unit.unwrap();
    /// elite.hp *= 2;
    /// assert_eq!(prototypes.prototype("orc")?.unit.unwrap().hp, 30); // It was a copy.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no prototype has this id, or it is abstract.
    pub fn prototype(&self, id: impl PrototypeKey) -> Result<C::Prototype, UnknownPrototype> {
        let id = self.catalog.find(id.id()).ok_or_else(|| self.catalog.unknown(id.id()))?;
        Ok(decoded(&self.catalog.root(id)).expect("the load decoded these bytes once"))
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
        decoded(self.catalog.component(self.catalog.find(id.id())?, place)?)
    }

    /// Reads the files again. Handles stay valid, and what was materialized is left alone.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("a.toml");
    /// # std::fs::write(&file, "orc.Unit.hp = 30")?;
    /// let mut prototypes = Prototypes::load(&file)?;
    /// std::fs::write(&file, "orc.Unit.hp = 40")?;
    /// assert_eq!(prototypes.reload()?.changed(), ["orc"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Like [`load`](Self::load), and then the prototypes stay as they were. Also if they came from
    /// memory: use [`reload_from_files`](Self::reload_from_files).
    #[cfg(feature = "std")]
    pub fn reload(&mut self) -> Result<PrototypeChanges, DataError> {
        let Some(watch) = &mut self.origin else {
            let message =
                "these prototypes came from memory: give their files to `reload_from_files`";
            return Err(DataError::of_file("(no file)", message));
        };
        let catalog = Self::catalog_of(None, &Arc::make_mut(watch).read()?)?;
        Ok(self.replace(catalog))
    }

    /// Like [`reload`](Self::reload), but `None` unless a file's name, size or time has changed
    /// since the last try. A running game can call it twice a second, and hears of each broken edit once.
    ///
    /// A file may be half written when its change is first seen. So it is read by a later call, once
    /// it has stayed the same for a tenth of a second. One that could not be read is tried again.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("a.toml");
    /// std::fs::write(&file, "orc.Unit.hp = 30")?;
    /// let mut prototypes = Prototypes::load(&file)?;
    /// std::fs::write(&file, "orc.Unit.hp = 'lots'")?;
    /// assert!(prototypes.reload_if_modified().is_none());
    /// std::thread::sleep(std::time::Duration::from_millis(100));
    /// assert!(prototypes.reload_if_modified().unwrap().is_err());
    /// assert!(prototypes.reload_if_modified().is_none());
    /// assert_eq!(prototypes.component::<Unit>("orc").unwrap().hp, 30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn reload_if_modified(&mut self) -> Option<Result<PrototypeChanges, DataError>> {
        Arc::make_mut(self.origin.as_mut()?).is_due().then(|| self.reload())
    }

    /// Replaces all prototypes with those of files in memory.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let mut prototypes = Prototypes::from_text("a.toml", "orc.Unit.hp = 30")?;
    /// let download = [("patch.json", r#"{ "orc": { "Unit": { "hp": 40 } } }"#)];
    /// prototypes.reload_from_files(download)?;
    /// assert_eq!(prototypes.component::<Unit>("orc").unwrap().hp, 40);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Like [`from_files`](Self::from_files), and then the prototypes stay as they were.
    pub fn reload_from_files(
        &mut self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<PrototypeChanges, DataError> {
        self.reload_from_layers([files])
    }

    /// Replaces all prototypes with those of layers in memory.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
    /// let base = [("units.toml", "grunt.Unit.hp = 5\nogre.extends = 'grunt'")];
    /// let mut prototypes = timer_dsl::Prototypes::<Components>::from_layers([base])?;
    /// let changes = prototypes.reload_from_layers([base, [("hard.toml", "grunt.Unit.hp = 9")]])?;
    /// assert_eq!(changes.changed(), ["grunt", "ogre"]);
    /// # Ok::<(), timer_dsl::DataError>(())
    /// ```
    ///
    /// # Errors
    /// Like [`from_layers`](Self::from_layers), and then the prototypes stay as they were.
    pub fn reload_from_layers(
        &mut self,
        layers: impl IntoIterator<Item = impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>>,
    ) -> Result<PrototypeChanges, DataError> {
        Ok(self.replace(Self::catalog_of_layers(self.schema.as_deref(), layers)?))
    }

    fn replace(&mut self, catalog: Arc<Catalog>) -> PrototypeChanges {
        let old = core::mem::replace(&mut self.catalog, catalog);
        PrototypeChanges::between(&old, &self.catalog)
    }
}

impl<C> Prototypes<C> {
    /// A handle for spawning often, which skips the look-up by name.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let mut prototypes = Prototypes::from_text("a.toml", "[orc]")?;
    /// let orc = prototypes.handle("orc")?;
    /// assert_eq!(prototypes.id(orc), Some("orc"));
    /// prototypes.reload_from_files([("a.toml", "[elf]")])?;
    /// assert_eq!(prototypes.id(orc), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no prototype has this id, or it is abstract.
    pub fn handle(&self, id: impl PrototypeKey) -> Result<PrototypeHandle, UnknownPrototype> {
        let name = self.id(&id).ok_or_else(|| self.catalog.unknown(id.id()))?;
        Ok(PrototypeHandle(ids::hash(name)))
    }

    /// The id that a handle or a former id stands for, if there is such a prototype.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.toml", "gremlin.formerly = 'goblin'")?;
    /// assert_eq!(prototypes.id("goblin"), Some("gremlin"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn id(&self, handle: impl PrototypeKey) -> Option<&str> {
        self.catalog.find(handle.id()).map(|id| self.catalog.ids.name(id))
    }

    /// Whether a prototype with this id can be materialized.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.toml", "base.abstract = true\norc.extends = 'base'")?;
    /// assert!(prototypes.contains("orc") && !prototypes.contains("base"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn contains(&self, id: impl PrototypeKey) -> bool {
        self.catalog.find(id.id()).is_some()
    }

    /// The ids of the prototypes that are not abstract, sorted.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.yaml", "{ orc: {}, elf: {}, base: { abstract: true } }")?;
    /// assert!(prototypes.ids().eq(["elf", "orc"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let toml = Prototypes::from_text("a.toml", "orc.Unit.stun = '1500ms'")?;
    /// let csv = Prototypes::from_text("b.csv", "id,Unit.stun (s)\norc,1.5")?;
    /// assert_eq!(toml.checksum(), csv.checksum());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn checksum(&self) -> u64 {
        self.catalog.checksum
    }

    /// The name of an asset that the data files mention.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.toml", "orc.Unit.cry = 'sounds/roar'")?;
    /// let cry = prototypes.component::<Unit>("orc").unwrap().cry;
    /// assert_eq!(prototypes.asset_name(cry), Some("sounds/roar"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn asset_name(&self, asset: AssetRef) -> Option<&str> {
        self.catalog.assets.get(&asset.id()).filter(|_| !asset.is_none()).map(|name| &**name)
    }

    /// Every asset that the data files mention, with its name, in a fixed order: the list to preload.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let prototypes = Prototypes::from_text("a.toml", "orc.Unit.cry = 'sounds/roar'")?;
    /// let cry = prototypes.component::<Unit>("orc").unwrap().cry;
    /// assert!(prototypes.assets().eq([(cry, "sounds/roar")]));
    /// assert_eq!(prototypes.asset_name(cry), Some("sounds/roar"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn assets(&self) -> impl Iterator<Item = (AssetRef, &str)> {
        let assets = self.catalog.assets.iter().map(|(id, name)| (AssetRef::from_id(*id), &**name));
        assets.filter(|(asset, _)| !asset.is_none())
    }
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
            schema: self.schema.clone(),
            component_types: self.component_types.clone(),
            layout: self.layout.clone(),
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
        Self::new(Arc::default())
    }
}

impl<C> fmt::Debug for Prototypes<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Prototypes ")?;
        f.debug_set().entries(self.ids()).finish()
    }
}
