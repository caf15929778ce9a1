//! The steps of a load: migrations, the rewrite for the game's types, and decoding.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

use timer_runtime::Rebase;
use timer_runtime::codec::{DecodeError, Decoder};
use timer_schema::evolve::{Changes, EvolveError, Origin, PrototypeIds, Rewrite, StoredState};
use timer_schema::{Schema, TypeTable};

use super::container::Opened;
use super::{Error, ErrorKind, MigrationError, Report};
use crate::{Frame, PrototypeRef, Save};

/// The frame that a state is loaded onto.
#[derive(Clone, Copy)]
pub(crate) enum Onto<'a> {
    Saved,
    Resume(&'a Frame),
    CatchUp(&'a Frame),
}

/// A state's types and bytes after its migrations and moves, if those changed anything.
type Migrated = Option<(TypeTable, Vec<u8>)>;

type Migration = dyn Fn(&mut StoredState<'_>, &Frame) -> Result<(), MigrationError> + Send + Sync;
type FindPrototype = dyn Fn(&str) -> Option<PrototypeRef> + Send + Sync;

/// The settings of a load.
#[derive(Clone, Default)]
pub(crate) struct Loader {
    pub(crate) drops_unknown: bool,
    pub(super) memory_limit: Option<u64>,
    pub(crate) prototypes: Option<Arc<FindPrototype>>,
    /// Sorted by the version that each leads to.
    pub(super) migrations: Vec<(u32, Arc<Migration>)>,
}

impl Loader {
    pub(super) fn open<'a>(&self, bytes: &'a [u8]) -> Result<Opened<'a>, Error> {
        let save = Opened::new(bytes)?;
        Ok(Opened { memory_limit: self.memory_limit.unwrap_or(save.memory_limit), ..save })
    }

    pub(super) fn load<S: Save>(
        &self,
        bytes: &[u8],
        schema: &Schema,
        onto: Onto<'_>,
    ) -> Result<(Frame, S, Report), Error> {
        let save = self.open(bytes)?;
        self.check_versions(save.version, schema.version(), schema)?;
        let migrated = self.migrate(&save, save.state(schema))?;
        self.decode(&save, onto, schema, migrated, None, S::decode)
    }

    /// `load` is handed to the decoder.
    pub(super) fn decode<T>(
        &self,
        save: &Opened<'_>,
        onto: Onto<'_>,
        schema: &Schema,
        migrated: Migrated,
        load: Option<&dyn Any>,
        decode: impl Fn(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Result<(Frame, T, Report), Error> {
        let (frame, rebase) = onto.frame_and_rebase(&save.frame)?;
        let rebase = rebase.as_ref();
        let (stored, bytes) = save.after(&migrated);
        if Rewrite::is_needless(stored, schema, self.prototypes.is_some()) {
            let mut input =
                Decoder::new(bytes).with_rebase(rebase).with_memory_limit(save.memory_limit);
            input.load = load;
            let state = match migrated {
                None => save.read_all(input, decode)?,
                // A migration may have left a part of the save unread.
                Some(_) => input.whole(decode).or_else(|error| {
                    save.validate()?;
                    Err(Error::refused(error))
                })?,
            };
            return Ok((frame, state, Report::new(save.version, Changes::default())));
        }
        let (bytes, changes) = self.rewrite(save, &migrated, schema, &frame, false)?;
        let memory_left = save.memory_limit.saturating_sub(bytes.capacity() as u64);
        let mut input =
            Decoder::of_evolved(&bytes).with_rebase(rebase).with_memory_limit(memory_left);
        input.load = load;
        match decode(&mut input) {
            Ok(state) => Ok((frame, state, Report::new(save.version, changes))),
            Err(error @ DecodeError::TOO_LARGE) => Err(Error::refused(error)),
            Err(error) => {
                // If two keys became one, the slower rewrite finds their path and values.
                drop(bytes);
                let found = self.rewrite(save, &migrated, schema, &frame, true).err();
                Err(found.unwrap_or_else(|| Error::refused(error)))
            }
        }
    }

    /// The state in the game's types. It fails if something would be lost.
    pub(super) fn rewrite(
        &self,
        save: &Opened<'_>,
        migrated: &Migrated,
        schema: &Schema,
        loaded: &Frame,
        checks_keys: bool,
    ) -> Result<(Vec<u8>, Changes), Error> {
        let prototypes = self.prototypes.as_deref().map(|find| find as _);
        let (bytes, changes) = save.rewrite(migrated, schema, loaded, prototypes, checks_keys)?;
        if !self.drops_unknown {
            refuse_losses(&changes)?;
        }
        Ok((bytes, changes))
    }

    /// Runs the migrations that are later than the save, and moves fields.
    pub(super) fn migrate(
        &self,
        save: &Opened<'_>,
        mut state: StoredState<'_>,
    ) -> Result<Migrated, Error> {
        for (version, migration) in self.migrations.iter().filter(|it| it.0 > save.version) {
            let outcome = migration(&mut state, &save.frame);
            let failure = state.failure().map(|failure| save.unevolvable(failure));
            let cause = match failure {
                Some(failure) if failure.kind() != ErrorKind::Migration => return Err(failure),
                failure => failure.map(Into::into).or(outcome.err()),
            };
            if let Some(cause) = cause {
                let message = format_args!("the migration to version {version} failed: {cause}");
                return Err(Error::new(ErrorKind::Migration, message).caused_by(cause));
            }
        }
        state.finish().map_err(|error| save.unevolvable(&error))
    }

    /// Whether a save of the version `stored` may be loaded by a game of the version `own`.
    pub(super) fn check_versions(
        &self,
        stored: u32,
        own: u32,
        schema: &Schema,
    ) -> Result<(), Error> {
        self.check_migrations(own, schema)?;
        check_not_newer(stored, own)?;
        self.check_not_older(stored, own)
    }

    /// The next write would mark such a save as current, and its migrations would never run.
    pub(super) fn check_not_older(&self, stored: u32, own: u32) -> Result<(), Error> {
        if stored >= own || !self.migrations.is_empty() {
            return Ok(());
        }
        let message = format_args!(
            "the save has version {stored} and the game {own}, and this load has no migrations: load it \
             through the `save::Options` that have them, or if it needs none, through \
             `save::Options::new().migrate_to({own}, |_, _| Ok(()))`"
        );
        Err(Error::new(ErrorKind::Migration, message))
    }

    /// A migration past the version would run again on every save that it had already changed.
    pub(super) fn check_migrations(&self, own: u32, schema: &Schema) -> Result<(), Error> {
        let Some((version, _)) = self.migrations.iter().find(|it| !(1..=own).contains(&it.0))
        else {
            return Ok(());
        };
        let advice = match version {
            0 => "versions start at 1".into(),
            _ => declare_version(*version),
        };
        let name = schema.type_name(schema.root());
        let message = format_args!(
            "there is a migration to version {version}, and `{name}` has version {own}: {advice}"
        );
        Err(Error::new(ErrorKind::Migration, message))
    }
}

fn declare_version(version: u32) -> String {
    format!("add `#pragma save_version {version}`, or in Rust `#[qtn(version = {version})]`")
}

/// Fails if the load dropped what no declaration lets go, or refers to a prototype that is gone.
fn refuse_losses(changes: &Changes) -> Result<(), Error> {
    let mut message = String::new();
    let (kind, first) = if let Some(first) = changes.unknown.first() {
        message += "the save holds what the game does not declare:";
        for loss in &changes.unknown {
            message += &format!("\n  `{}`: if it is meant to go, {}", loss.path, loss.detail);
        }
        message += "\nIf it was renamed or moved, give the new field `[FormerlySerializedAs(\"Old\")]` or \
                    `[MovedFrom(\"Type.Old\")]` instead. In Rust these are `#[qtn(removed = \"…\")]`, \
                    `formerly` and `moved_from`. A save from a newer build is refused in this way too.";
        (ErrorKind::WouldDrop, first)
    } else if let Some(first) = changes.unknown_prototypes.first() {
        message += "the save refers to prototypes that the game does not have:";
        for loss in &changes.unknown_prototypes {
            let (path, id) = (&loss.path, &loss.detail);
            message +=
                &format!("\n  `{path}`: add `formerly = {id:?}` to the one that replaces it");
        }
        (ErrorKind::UnknownPrototype, first)
    } else {
        return Ok(());
    };
    Err(Error::new(kind, message).at_field(first.path.clone()))
}

fn check_not_newer(stored: u32, own: u32) -> Result<(), Error> {
    if stored <= own {
        return Ok(());
    }
    let hint = match own {
        0 => format!("; if this is the newest build, {}", declare_version(stored)),
        _ => String::new(),
    };
    let message = format_args!(
        "the save is from a newer version of the game: it has version {stored}, and the game {own}{hint}"
    );
    Err(Error::new(ErrorKind::NewerVersion, message))
}

impl Opened<'_> {
    /// Fails if the save is from a later version of the game than `own`.
    pub fn check_version(&self, own: u32) -> Result<(), Error> {
        check_not_newer(self.version, own)
    }

    /// What a load with no migrations would drop and add, for a tool that has only a schema.
    pub fn forecast(
        &self,
        schema: &Schema,
        prototypes: Option<&PrototypeIds<'_>>,
    ) -> Result<Changes, Error> {
        let moved = self.state(schema).finish().map_err(|error| self.unevolvable(&error))?;
        Ok(self.rewrite(&moved, schema, &self.frame, prototypes, true)?.1)
    }

    pub(super) fn state<'s>(&'s self, schema: &'s Schema) -> StoredState<'s> {
        StoredState::new(&self.schema, self.payload, schema, self.memory_limit)
    }

    fn after<'s>(&'s self, migrated: &'s Migrated) -> (&'s TypeTable, &'s [u8]) {
        migrated.as_ref().map_or((&self.schema, self.payload), |it| (&it.0, &it.1))
    }

    fn unevolvable(&self, error: &EvolveError) -> Error {
        Error::unevolvable(error, self.end - self.payload.len())
    }

    /// The state rewritten for `schema`. New timers start on the frame `loaded`.
    fn rewrite(
        &self,
        migrated: &Migrated,
        schema: &Schema,
        loaded: &Frame,
        prototypes: Option<&PrototypeIds<'_>>,
        checks_keys: bool,
    ) -> Result<(Vec<u8>, Changes), Error> {
        let (stored, bytes) = self.after(migrated);
        let origin = Origin { schema: stored, saved: &self.frame, loaded };
        let mut input = Decoder::new(bytes).with_memory_limit(self.memory_limit);
        let evolved = Rewrite { schema, origin, prototypes, checks_keys }.run(&mut input);
        let evolved = evolved.and_then(|evolved| Ok(input.finish().map(|()| evolved)?));
        evolved.map_err(|error| {
            Error::unevolvable(&error, self.end.saturating_sub(input.rest().len()))
        })
    }
}

impl Onto<'_> {
    pub(super) fn frame_and_rebase(self, saved: &Frame) -> Result<(Frame, Option<Rebase>), Error> {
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
