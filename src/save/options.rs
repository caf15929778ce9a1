//! The game's own version and migrations, and the steps of a load.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
#[cfg(feature = "std")]
use std::path::Path;

use timer_runtime::Rebase;
use timer_runtime::codec::{DecodeError, Decoder};
use timer_schema::Schema;
use timer_schema::evolve::{Changes, Evolver};

#[cfg(feature = "std")]
use super::ChosenFile;
use super::container::{self, Opened};
use super::{Error, ErrorKind, MigrationError, Report};
use crate::{Frame, Save, Value};

type Migration = Arc<dyn Fn(&mut Value, &Frame) -> Result<(), MigrationError> + Send + Sync>;

/// The calls of this module, with the game's own save version, its migrations, and a report.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let old = save::to_vec(&Frame::new(60), &250_u32)?;
///
/// // Version 1 keeps gold and silver apart.
/// let options = save::Options::new().version(1).migrate_to(1, |purse, _frame| {
///     let silver = purse.as_int().ok_or("the purse is not a number")? as u32;
///     *purse = timer_dsl::Value::of(&(silver / 100, silver % 100));
///     Ok(())
/// });
/// assert_eq!(options.from_slice::<(u32, u32)>(&old)?.1, (2, 50));
/// # Ok::<(), save::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Options {
    version: u32,
    is_strict: bool,
    previous: u32,
    memory_limit: Option<u64>,
    /// Sorted by the version that each leads to.
    migrations: Vec<(u32, Migration)>,
}

/// An old save's state, rewritten for the game's types.
struct Evolved {
    bytes: Vec<u8>,
    changes: Changes,
    is_migrated: bool,
}

/// The frame that a state is loaded onto.
#[derive(Clone, Copy)]
enum Onto<'a> {
    Saved,
    Resume(&'a Frame),
    CatchUp(&'a Frame),
}

impl Options {
    /// Version 0, no migrations, not strict: what the plain functions use.
    pub const fn new() -> Self {
        Self {
            version: 0,
            is_strict: false,
            previous: 0,
            memory_limit: None,
            migrations: Vec::new(),
        }
    }

    /// The game's own version, which saves are marked with. One from a later version is an error.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// let bytes = save::Options::new().version(2).to_vec(&Frame::new(60), &1_u8)?;
    /// let error = save::Options::new().version(1).from_slice::<u8>(&bytes).unwrap_err();
    /// assert_eq!(error.kind(), save::ErrorKind::NewerVersion);
    /// # Ok::<(), save::Error>(())
    /// ```
    #[must_use]
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Whether to refuse a save that has a field which the game would drop.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// let bytes = save::to_vec(&Frame::new(60), &(1, 2))?;
    /// let strict = save::Options::new().strict(true);
    /// assert!(strict.from_slice::<(i32, i32, i32)>(&bytes).is_ok());
    /// assert!(strict.from_slice::<(i32,)>(&bytes).is_err());
    /// # Ok::<(), save::Error>(())
    /// ```
    #[must_use]
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// How many earlier saves a write keeps beside the new one. The default is none.
    ///
    /// For `slot1.save` they are `slot1.save.1`, the newest, then `slot1.save.2` and so on. A
    /// damaged save is not kept. [`read_newest`](Self::read_newest) falls back on them.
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
    /// assert_eq!(save::read::<u8>(folder.join("slot1.save.2"))?.1, 2);
    /// assert!(!folder.join("slot1.save.3").exists());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "std")]
    #[must_use]
    pub fn keep_previous(self, count: u32) -> Self {
        Self { previous: count, ..self }
    }

    /// About how many bytes a load may allocate. A save that needs more is an [`ErrorKind::Limit`].
    ///
    /// The default is 2 GiB, or 64 times the save's size if that is more. Lower it for saves that
    /// strangers send.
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
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Adds the function that brings a save from before `version` up to it.
    ///
    /// It gets the stored state, under its stored names, and the frame that it was saved on.
    /// Migrations run in the order of their versions, and then fields are matched by name. A
    /// version needs no migration if that is enough.
    ///
    /// A load that migrates builds the whole state as a [`Value`], which takes about 30 times the
    /// save's size in memory.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// let options = save::Options::new().version(1).migrate_to(1, |gold, _frame| {
    ///     *gold = (gold.as_int().ok_or("not a number")? * 100).into();
    ///     Ok(())
    /// });
    /// let (old, new) = (save::to_vec(&Frame::new(60), &3)?, options.to_vec(&Frame::new(60), &3)?);
    /// assert_eq!(options.from_slice::<i32>(&old)?.1, 300);
    /// assert_eq!(options.from_slice::<i32>(&new)?.1, 3);
    /// # Ok::<(), save::Error>(())
    /// ```
    #[must_use]
    pub fn migrate_to(
        mut self,
        version: u32,
        migration: impl Fn(&mut Value, &Frame) -> Result<(), MigrationError> + Send + Sync + 'static,
    ) -> Self {
        let place = self.migrations.partition_point(|(earlier, _)| *earlier <= version);
        self.migrations.insert(place, (version, Arc::new(migration)));
        self
    }

    /// Like [`to_vec`](super::to_vec), marked with the version.
    pub fn to_vec<S: Save>(&self, frame: &Frame, state: &S) -> Result<Vec<u8>, Error> {
        self.check_migrations()?;
        container::write(self.version, frame, state)
    }

    /// Like [`from_slice`](super::from_slice).
    pub fn from_slice<S: Save>(&self, bytes: &[u8]) -> Result<(Frame, S), Error> {
        self.load(bytes, Onto::Saved).map(|(frame, state, _)| (frame, state))
    }

    /// Like [`from_slice`](super::from_slice), and says what was dropped and defaulted.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// let bytes = save::to_vec(&Frame::new(60), &(7,))?;
    /// let (_, state, report) = save::Options::new().from_slice_with_report::<(i32, bool)>(&bytes)?;
    /// assert_eq!((state, report.to_string().as_str()), ((7, false), "defaulted 1\n"));
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn from_slice_with_report<S: Save>(
        &self,
        bytes: &[u8],
    ) -> Result<(Frame, S, Report), Error> {
        self.load(bytes, Onto::Saved)
    }

    /// Like [`resume`](super::resume).
    pub fn resume<S: Save>(&self, bytes: &[u8], frame: &Frame) -> Result<S, Error> {
        self.resume_with_report(bytes, frame).map(|(state, _)| state)
    }

    /// Like [`resume`](super::resume), and says what was dropped and defaulted.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// let bytes = save::to_vec(&Frame::new(60), &(7, 8))?;
    /// let (_, report) = save::Options::new().resume_with_report::<(i32,)>(&bytes, &Frame::new(30))?;
    /// assert_eq!(report.dropped(), ["1"]);
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn resume_with_report<S: Save>(
        &self,
        bytes: &[u8],
        frame: &Frame,
    ) -> Result<(S, Report), Error> {
        self.load(bytes, Onto::Resume(frame)).map(|(_, state, report)| (state, report))
    }

    /// Like [`catch_up`](super::catch_up).
    pub fn catch_up<S: Save>(&self, bytes: &[u8], frame: &Frame) -> Result<S, Error> {
        self.catch_up_with_report(bytes, frame).map(|(state, _)| state)
    }

    /// Like [`catch_up`](super::catch_up), and says what was dropped and defaulted.
    ///
    /// ```
    /// use timer_dsl::prelude::*;
    ///
    /// let (options, frame) = (save::Options::new().version(4), Frame::new(60));
    /// let (_, report) = options.catch_up_with_report::<u8>(&options.to_vec(&frame, &1_u8)?, &frame)?;
    /// assert!(report.is_empty() && report.version() == 4);
    /// # Ok::<(), save::Error>(())
    /// ```
    pub fn catch_up_with_report<S: Save>(
        &self,
        bytes: &[u8],
        frame: &Frame,
    ) -> Result<(S, Report), Error> {
        self.load(bytes, Onto::CatchUp(frame)).map(|(_, state, report)| (state, report))
    }

    /// Like [`write`](super::write), marked with the version. It keeps the
    /// [previous saves](Self::keep_previous).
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
        self.read_with_report(path).map(|(frame, state, _)| (frame, state))
    }

    /// Like [`read`](super::read), and says what was dropped and defaulted.
    #[cfg(feature = "std")]
    pub fn read_with_report<S: Save>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<(Frame, S, Report), Error> {
        let path = path.as_ref();
        self.load(&super::read::read_bytes(path)?, Onto::Saved).map_err(|error| error.in_file(path))
    }

    /// Like [`read`](super::read), but if the file is missing, unreadable or damaged, it takes the
    /// newest [previous save](Self::keep_previous) that is whole.
    ///
    /// A whole save that does not load, such as one from a newer version, is still an error. If no
    /// file is whole, the error is that of the newest one that exists.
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
    /// std::fs::remove_file(&path)?;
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

    fn load<S: Save>(&self, bytes: &[u8], onto: Onto<'_>) -> Result<(Frame, S, Report), Error> {
        let save = Opened::new(bytes)?.with_memory_limit(self.memory_limit);
        let (frame, rebase) = onto.frame_and_rebase(&save.frame)?;
        let (schema, rebase) = (Schema::of::<S>(), rebase.as_ref());
        let Some(Evolved { bytes, changes, is_migrated }) = self.evolve(&save, &schema, &frame)?
        else {
            let state = save.read_all(save.payload().with_rebase(rebase), S::decode)?;
            return Ok((frame, state, Report::new(save.version, Changes::default())));
        };
        let memory_left = save.memory_limit().saturating_sub(bytes.capacity() as u64);
        let mut input =
            Decoder::of_evolved(&bytes).with_rebase(rebase).with_memory_limit(memory_left);
        match S::decode(&mut input) {
            Ok(state) => Ok((frame, state, Report::new(save.version, changes))),
            Err(error) if is_migrated || error == DecodeError::TOO_LARGE => {
                Err(Error::refused(error))
            }
            Err(error) => {
                // If two keys became one, the slower rewrite finds their path and values.
                drop(bytes);
                Err(save.evolve(&schema, &frame).err().unwrap_or_else(|| Error::refused(error)))
            }
        }
    }

    /// The payload rewritten for `schema`, or `None` if it can be decoded as it is.
    fn evolve(
        &self,
        save: &Opened<'_>,
        schema: &Schema,
        frame: &Frame,
    ) -> Result<Option<Evolved>, Error> {
        let migrated = self.migrate(save)?;
        let is_migrated = migrated.is_some();
        let (bytes, changes) = match migrated {
            Some(migrated) => save.evolve_migrated(migrated, schema, frame)?,
            None if save.is_written_with(schema) => return Ok(None),
            None => save.evolve_with(frame, |input, origin| {
                Evolver::bytes_with_unchecked_keys(schema, input, origin)
            })?,
        };
        if self.is_strict && !changes.dropped.is_empty() {
            let dropped = Vec::from_iter(changes.dropped).join("`, `");
            let message = format_args!("a strict load refuses to drop `{dropped}`");
            return Err(Error::new(ErrorKind::WouldDrop, message));
        }
        Ok(Some(Evolved { bytes, changes, is_migrated }))
    }

    /// The state after its migrations and the memory that is left, or `None` if it needs none.
    fn migrate(&self, save: &Opened<'_>) -> Result<Option<(Value, u64)>, Error> {
        self.check_migrations()?;
        let (stored, own) = (save.version, self.version);
        if stored > own {
            let hint = if own == 0 { " (`save::Options::version` sets it)" } else { "" };
            let message = format_args!(
                "the save is from a newer version of the game, {stored}: this is {own}{hint}"
            );
            return Err(Error::new(ErrorKind::NewerVersion, message));
        }
        let due =
            &self.migrations[self.migrations.partition_point(|(version, _)| *version <= stored)..];
        if due.is_empty() {
            return Ok(None);
        }
        let (mut state, memory_left) = save.value()?;
        for (version, migration) in due {
            migration(&mut state, &save.frame).map_err(|cause| {
                let message = format_args!("the migration to version {version} failed: {cause}");
                Error::new(ErrorKind::Migration, message).caused_by(cause)
            })?;
        }
        Ok(Some((state, memory_left)))
    }

    /// A migration past the version would run again on every save that it had already changed.
    fn check_migrations(&self) -> Result<(), Error> {
        match self.migrations.iter().find(|(version, _)| !(1..=self.version).contains(version)) {
            None => Ok(()),
            Some((version, _)) => Err(Error::new(
                ErrorKind::Migration,
                format_args!(
                    "there is a migration to version {version}, and the options' version is {}: \
                     a migration leads to a version from 1 up to that",
                    self.version
                ),
            )),
        }
    }
}

impl Onto<'_> {
    fn frame_and_rebase(self, saved: &Frame) -> Result<(Frame, Option<Rebase>), Error> {
        match self {
            Self::Saved => Ok((*saved, None)),
            Self::Resume(frame) => Ok((*frame, Some(Rebase::resume(saved, frame)))),
            Self::CatchUp(frame) => match Rebase::catch_up(saved, frame) {
                Some(rebase) => Ok((*frame, Some(rebase))),
                None => {
                    let saved = saved.with_rate(frame.update_rate());
                    let message = format_args!(
                        "cannot catch up to frame {} at game tick {}: the save is from later, frame {} at \
                         game tick {}; `resume` loads onto another run",
                        frame.number(),
                        frame.game_tick(),
                        saved.number(),
                        saved.game_tick(),
                    );
                    Err(Error::new(ErrorKind::EarlierFrame, message))
                }
            },
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("version", &self.version)
            .field("strict", &self.is_strict)
            .field("keep_previous", &self.previous)
            .field("memory_limit", &self.memory_limit)
            .field(
                "migrations",
                &Vec::from_iter(self.migrations.iter().map(|(version, _)| version)),
            )
            .finish()
    }
}
