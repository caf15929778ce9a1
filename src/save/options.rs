//! The calls that save and load, with their settings.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
#[cfg(feature = "std")]
use std::path::Path;

use timer_schema::Schema;

#[cfg(feature = "std")]
use super::ChosenFile;
use super::load::{Loader, Onto};
use super::{Error, MigrationError, Report, StoredState, container, nested};
use crate::{Frame, PrototypeRef, Prototypes, Save};

/// The calls of this module, with the game's migrations, its prototypes and earlier saves.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) loader: Loader,
    previous: u32,
}

impl Options {
    /// What the plain functions use.
    pub const fn new() -> Self {
        let loader = Loader {
            drops_unknown: false,
            memory_limit: None,
            prototypes: None,
            migrations: Vec::new(),
        };
        Self { loader, previous: 0 }
    }

    /// Whether a load drops the fields, components and flags that the game does not declare, and
    /// keeps references to prototypes that are gone. By default either is an error.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// mod old { timer_dsl::qtn! { struct Hero { Int32 Gold; Int32 Luck; } } }
    /// qtn! { struct Hero { Int32 Gold; } }
    ///
    /// let bytes = save::to_vec(&Frame::new(60), &old::Hero { gold: 5, luck: 7 })?;
    /// assert!(save::from_slice::<Hero>(&bytes).is_err());
    /// assert_eq!(save::Options::new().drop_unknown(true).from_slice::<Hero>(&bytes)?.1.gold, 5);
    /// # Ok::<(), save::Error>(())
    /// ```
    #[must_use]
    pub fn drop_unknown(mut self, drops_unknown: bool) -> Self {
        self.loader.drops_unknown = drops_unknown;
        self
    }

    /// Checks each saved `prototype_ref` against these prototypes, and gives a renamed one its new id.
    ///
    /// ```
    /// use timer_dsl::{PrototypeRef, prelude::*};
    ///
    /// qtn! { component Item { Int32 Price; } }
    /// let items = Prototypes::<Components>::from_text("items.toml", "sabre.formerly = 'sword'")?;
    /// let options = save::Options::new().prototypes(&items);
    ///
    /// let saved = |id| save::to_vec(&Frame::new(60), &PrototypeRef::new(id));
    /// assert_eq!(options.from_slice::<PrototypeRef>(&saved("sword")?)?.1.id(), "sabre");
    /// assert!(options.from_slice::<PrototypeRef>(&saved("axe")?).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn prototypes<C: 'static>(mut self, prototypes: &Prototypes<C>) -> Self {
        let prototypes = prototypes.clone();
        self.loader.prototypes = Some(Arc::new(move |id| prototypes.id(id).map(PrototypeRef::new)));
        self
    }

    /// How many earlier saves a write keeps beside the new one. The default is none.
    ///
    /// For `slot1.save` they are `slot1.save.~1~`, the newest, then `slot1.save.~2~` and so on. A
    /// damaged save is not kept. [`read_newest`](Self::read_newest) falls back on them.
    ///
    /// - No earlier save moves until the new one is in place.
    /// - Each write then also reads the old saves, and writes a copy of the newest. If the path is
    ///   a link, the copies are beside the file that it names.
    /// - A slot cannot have a name that ends as `.~1~` does. Earlier saves called `slot1.save.1`
    ///   and so on are read last, and never changed. An empty `slot1.save.1.~0~` marks such a file
    ///   as another game's.
    /// - If a slot's own file was deleted, the next write there removes its earlier saves.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let folder = folder.path();
    /// let options = save::Options::new().keep_previous(2);
    /// for level in 1..=4_u8 {
    ///     options.write(folder.join("slot1.save"), &Frame::new(60), &level)?;
    /// }
    /// assert_eq!(save::read::<u8>(folder.join("slot1.save.~2~"))?.1, 2);
    /// assert!(!folder.join("slot1.save.~3~").exists());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    #[must_use]
    pub fn keep_previous(self, count: u32) -> Self {
        Self { previous: count, ..self }
    }

    /// About how many bytes a load may allocate. A save that needs more is neither read nor written.
    ///
    /// The default is 2 GiB, or 64 times the save's size if that is more. Lower it for saves that
    /// strangers send.
    ///
    /// One stored byte can stand for far more, such as a `None` of a large type. The limit does not
    /// count what your own migrations allocate.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// // Each zero is one byte in the save, and eight in memory.
    /// let bytes = save::to_vec(&Frame::new(60), &vec![0_u64; 1000])?;
    /// let error = save::Options::new().memory_limit(4000).from_slice::<Vec<u64>>(&bytes).unwrap_err();
    /// assert_eq!(error.kind(), save::ErrorKind::Limit);
    /// # Ok::<(), save::Error>(())
    /// ```
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.loader.memory_limit = Some(bytes);
        self
    }

    /// Adds the function that brings a save from before `version` up to it.
    ///
    /// It gets the stored state and the frame that it was saved on. Migrations run in the order of
    /// their versions, and then fields are matched by name. The types declare the game's version.
    ///
    /// - `#pragma save_version 1` gives every type of its call that version, and `#[qtn(version =
    ///   1)]` one Rust type. A save has the highest version of the types in it, so raise a version
    ///   above every other in the same save.
    /// - A load with no migrations at all refuses an older version, which the next write would mark
    ///   as current. For a kind of save that needs none, such as settings, give one that does
    ///   nothing. After that a version may rise with no migration.
    /// - A migration to a version that the types do not have is an error.
    /// - A timer that a migration makes starts on the save's frame. [`Value::of`](crate::Value::of)
    ///   turns a Rust value into a dynamic one. A variant or a flag has the name that it was saved
    ///   with.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// mod old { timer_dsl::qtn! { struct Purse { Int32 Gold; } } }
    /// qtn! { #pragma save_version 1 struct Purse { Int32 Gold; } }
    ///
    /// let options = save::Options::new().migrate_to(1, |state, _frame| {
    ///     state.for_each_struct("Purse", |purse| {
    ///         let gold = purse.get("gold").and_then(|gold| gold.as_int());
    ///         purse.set("gold", gold.unwrap_or(0) * 100);
    ///     });
    ///     Ok(())
    /// });
    /// let (frame, purse) = options.from_slice::<Purse>(&save::to_vec(&Frame::new(60), &old::Purse { gold: 5 })?)?;
    /// assert_eq!(options.from_slice::<Purse>(&save::to_vec(&frame, &purse)?)?.1.gold, 500);
    /// # Ok::<(), save::Error>(())
    /// ```
    #[must_use]
    pub fn migrate_to(
        mut self,
        version: u32,
        migration: impl Fn(&mut StoredState<'_>, &Frame) -> Result<(), MigrationError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let place = self.loader.migrations.partition_point(|(earlier, _)| *earlier <= version);
        self.loader.migrations.insert(place, (version, Arc::new(migration)));
        self
    }

    /// Like [`to_vec`](super::to_vec).
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// let small = save::Options::new().memory_limit(4000);
    /// assert!(small.to_vec(&Frame::new(60), &vec![0_u64; 10]).is_ok());
    /// assert!(small.to_vec(&Frame::new(60), &vec![0_u64; 1000]).is_err());
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn to_vec<S: Save>(&self, frame: &Frame, state: &S) -> Result<Vec<u8>, Error> {
        let schema = Schema::of::<S>();
        // A type of a Bevy game's own may have the version.
        let version = nested::list_in(&schema).map_or(schema.version(), |_| u32::MAX);
        self.loader.check_migrations(version, &schema)?;
        container::write(&schema, frame, |out| state.encode(out), self.loader.memory_limit)
    }

    fn load<S: Save>(&self, bytes: &[u8], onto: Onto<'_>) -> Result<(Frame, S, Report), Error> {
        let schema = Schema::of::<S>();
        #[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
        if nested::list_in(&schema).is_some() {
            return super::world::WorldLoad::new(&self.loader, bytes, schema, onto)
                .begin(bytes, onto);
        }
        self.loader.load(bytes, &schema, onto)
    }

    /// Like [`from_slice`](super::from_slice).
    pub fn from_slice<S: Save>(&self, bytes: &[u8]) -> Result<(Frame, S), Error> {
        self.load(bytes, Onto::Saved).map(|(frame, state, _)| (frame, state))
    }

    /// Like [`from_slice`](super::from_slice), and gives a [`Report`] of what was dropped and defaulted.
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// mod old { timer_dsl::qtn! { struct Hero { Int32 Luck; } } }
    /// qtn! { [Removed("Luck")] struct Hero { Int32 Mana; } }
    ///
    /// let bytes = save::to_vec(&Frame::new(60), &old::Hero { luck: 7 })?;
    /// let (_, _, report) = save::Options::new().from_slice_with_report::<Hero>(&bytes)?;
    /// assert_eq!(report.to_string(), "dropped luck\ndefaulted mana\n");
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn from_slice_with_report<S: Save>(
        &self,
        bytes: &[u8],
    ) -> Result<(Frame, S, Report), Error> {
        self.load(bytes, Onto::Saved)
    }

    /// Like [`resume`](super::resume).
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let options = save::Options::new();
    /// let (old_level, new_level) = (Frame::new(60), Frame::new(30));
    /// let bytes = options.to_vec(&old_level, &GameTimer::from_seconds(&old_level, 2))?;
    /// let skill: GameTimer = options.resume(&bytes, &new_level)?;
    /// assert_eq!(skill.remaining_seconds(&new_level), fp!(2));
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn resume<S: Save>(&self, bytes: &[u8], frame: &Frame) -> Result<S, Error> {
        self.load(bytes, Onto::Resume(frame)).map(|(_, state, _)| state)
    }

    /// Like [`catch_up`](super::catch_up).
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let options = save::Options::new();
    /// let mut frame = Frame::new(60);
    /// let bytes = options.to_vec(&frame, &GameTimer::from_seconds(&frame, 300))?;
    /// frame.advance_by(200 * 60);
    /// let bush: GameTimer = options.catch_up(&bytes, &frame)?;
    /// assert_eq!(bush.remaining_seconds(&frame), fp!(100));
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn catch_up<S: Save>(&self, bytes: &[u8], frame: &Frame) -> Result<S, Error> {
        self.load(bytes, Onto::CatchUp(frame)).map(|(_, state, _)| state)
    }

    /// Like [`write`](super::write), and keeps the [previous saves](Self::keep_previous).
    ///
    /// ```
    /// # use timer_dsl::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// let options = save::Options::new().keep_previous(1);
    /// options.write(&path, &Frame::new(60), &250_u32)?;
    /// assert_eq!(options.read::<u32>(&path)?.1, 250);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn write<S: Save>(
        &self,
        path: impl AsRef<Path>,
        frame: &Frame,
        state: &S,
    ) -> Result<(), Error> {
        let path = path.as_ref();
        let bytes = self.to_vec(frame, state).map_err(|error| error.in_file(path))?;
        self.write_bytes(path, &bytes)
    }

    /// Like [`write_bytes`](super::write_bytes), and keeps the [previous saves](Self::keep_previous).
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// let options = save::Options::new().keep_previous(1);
    /// let bytes = options.to_vec(&Frame::new(60), &250_u32)?;
    /// std::thread::spawn(move || options.write_bytes(path, &bytes)).join().unwrap()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn write_bytes(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
        super::write::write_keeping(path.as_ref(), bytes, self.previous)
    }

    /// Like [`read`](super::read).
    #[cfg(feature = "std")]
    pub fn read<S: Save>(&self, path: impl AsRef<Path>) -> Result<(Frame, S), Error> {
        let path = path.as_ref();
        self.from_slice(&super::read::read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    /// Like [`read`](super::read), but if the file is unreadable or damaged, it takes the
    /// newest [previous save](Self::keep_previous) that is whole.
    ///
    /// A whole save that does not load, such as one from a newer version, is still an error, since
    /// falling back would hide the cause and lose progress. A slot whose file was deleted is `NotFound`.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("slot1.save");
    /// let options = save::Options::new().keep_previous(1);
    /// options.write(&path, &Frame::new(60), &1_u8)?;
    /// options.write(&path, &Frame::new(60), &2_u8)?;
    /// assert_eq!(options.read_newest::<u8>(&path)?.1, 2);
    ///
    /// std::fs::write(&path, "damaged")?;
    /// assert_eq!(options.read_newest::<u8>(&path)?.1, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn read_newest<S: Save>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<(Frame, S, ChosenFile), Error> {
        let (bytes, chosen) = self.read_newest_bytes(path)?;
        let (frame, state) =
            self.from_slice(&bytes).map_err(|error| error.in_file(chosen.file()))?;
        Ok((frame, state, chosen))
    }

    /// The bytes that [`read_newest`](Self::read_newest) would load, for the other ways to load.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("hero.save");
    /// let (options, frame) = (save::Options::new().keep_previous(1), Frame::new(60));
    /// options.write(&path, &frame, &GameTimer::from_seconds(&frame, 2))?;
    ///
    /// let (bytes, chosen) = options.read_newest_bytes(&path)?;
    /// let skill: GameTimer = options.resume(&bytes, &frame)?;
    /// assert!(skill.is_running(&frame) && !chosen.is_fallback());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    pub fn read_newest_bytes(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<(Vec<u8>, ChosenFile), Error> {
        super::previous::read_newest(path.as_ref())
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("drop_unknown", &self.loader.drops_unknown)
            .field("keep_previous", &self.previous)
            .field("memory_limit", &self.loader.memory_limit)
            .field(
                "migrations",
                &Vec::from_iter(self.loader.migrations.iter().map(|(version, _)| version)),
            )
            .finish_non_exhaustive()
    }
}
