//! The steps of a load: migrations, the rewrite for the game's types, and decoding.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use timer_runtime::Rebase;
use timer_runtime::codec::{DecodeError, Decoder};
use timer_schema::evolve::{Changes, EvolveError, Origin, PrototypeIds, Rewrite, StoredState};
use timer_schema::{Name, Scalar, Schema, Type, TypeTable, View};

use super::container::Opened;
use super::{Error, ErrorKind, MigrationError, Report, nested};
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

/// Each migration that ran, by its place, with the names that it asked for and whether each was known.
type Asked = Vec<(usize, Vec<(Name, bool)>)>;

type Migration = dyn Fn(&mut StoredState<'_>, &Frame) -> Result<(), MigrationError> + Send + Sync;
type FindPrototype = dyn Fn(&str) -> Option<PrototypeRef> + Send + Sync;

/// The settings of a load.
#[derive(Clone, Default)]
pub(crate) struct Loader {
    pub(crate) drops_unknown: bool,
    pub(super) memory_limit: Option<u64>,
    pub(super) prototypes: Option<Arc<FindPrototype>>,
    /// Sorted by the version that each leads to.
    pub(super) migrations: Vec<(u32, Arc<Migration>)>,
}

/// What the load of a state leaves to the saves within it.
#[derive(Clone, Default)]
#[cfg_attr(not(any(feature = "bevy", feature = "bevy_0_20")), allow(dead_code))]
pub(crate) struct Outer {
    pub(crate) loader: Loader,
    /// The version of the state's types.
    version: u32,
    asked: Asked,
}

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
impl Outer {
    /// Loads a nested save, through those migrations that named one of its types.
    pub(crate) fn load<T>(
        &self,
        bytes: &[u8],
        onto: Onto<'_>,
        schema: &Schema,
        decode: impl Fn(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Result<T, Error> {
        let save = Opened::new(bytes)?.with_memory_limit(self.loader.memory_limit);
        let concerns = |names: &[(Name, bool)]| {
            names.iter().any(|(name, _)| has(schema, name) || has(&save.schema, name))
        };
        let due = self.asked.iter().filter(|(_, names)| concerns(names)).map(|(at, _)| *at);
        save.check_version(schema.version().max(self.version))?;
        let (migrated, _) = self.loader.migrate(&save, schema, due, true)?;
        Ok(self.loader.decode(&save, onto, schema, migrated, None, decode)?.1)
    }

    /// Makes the checks of the migrations that need all types: those `declared`, and those in `saves`.
    pub(crate) fn check(&self, declared: &[&Schema], saves: &[&[u8]]) -> Result<(), Error> {
        let version = declared.iter().map(|schema| schema.version()).fold(self.version, u32::max);
        self.loader.check_versions(version, "WorldState")?;
        let is_stored =
            |name| saves.iter().any(|it| Opened::new(it).is_ok_and(|save| has(&save.schema, name)));
        let mut names = self.asked.iter().flat_map(|(_, names)| names);
        match names.find(|(name, is_known)| {
            !is_known && !declared.iter().any(|it| has(it, name)) && !is_stored(name)
        }) {
            Some((name, _)) => {
                Err(Error::unevolvable(&EvolveError::UnknownType((**name).into()), 0))
            }
            None => Ok(()),
        }
    }
}

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
fn has(table: &TypeTable, name: &str) -> bool {
    table
        .types()
        .any(|(_, ty)| ty.label().is_some_and(|it| timer_schema::evolve::answers_to(it, name)))
}

impl Loader {
    pub(super) fn load<S: Save>(
        &self,
        bytes: &[u8],
        onto: Onto<'_>,
    ) -> Result<(Frame, S, Report), Error> {
        let save = Opened::new(bytes)?.with_memory_limit(self.memory_limit);
        let schema = Schema::of::<S>();
        self.check_migrations(&schema)?;
        save.check_version(schema.version())?;
        let (is_outer, mut version) = (nested::list_in(&schema).is_some(), save.version);
        if is_outer && self.migrations.iter().any(|it| it.0 > version) {
            save.validate()?;
            version = version.max(nested::version(View::new(&save.schema, save.payload)));
        }
        let due = self.migrations.partition_point(|it| it.0 <= version)..self.migrations.len();
        let (migrated, asked) = self.migrate(&save, &schema, due, is_outer)?;
        let outer =
            is_outer.then(|| Outer { loader: self.clone(), version: schema.version(), asked });
        self.decode(&save, onto, &schema, migrated, outer.as_ref(), S::decode)
    }

    fn decode<T>(
        &self,
        save: &Opened<'_>,
        onto: Onto<'_>,
        schema: &Schema,
        migrated: Migrated,
        outer: Option<&Outer>,
        decode: impl Fn(&mut Decoder<'_>) -> Result<T, DecodeError>,
    ) -> Result<(Frame, T, Report), Error> {
        let (frame, rebase) = onto.frame_and_rebase(&save.frame)?;
        let rebase = rebase.as_ref();
        let load = outer.map(|outer| outer as _);
        let has_refs = || schema.types().any(|(_, ty)| *ty == Type::Scalar(Scalar::PrototypeRef));
        let prototypes = self.prototypes.as_deref().filter(|_| has_refs());
        if migrated.is_none() && prototypes.is_none() && save.is_written_with(schema) {
            let mut input = save.input().with_rebase(rebase);
            input.load = load;
            let state = save.read_all(input, decode)?;
            return Ok((frame, state, Report::new(save.version, Changes::default())));
        }
        let rewrite = |migrated: &Migrated, checks_keys| {
            save.rewrite(migrated, schema, &frame, prototypes.map(|find| find as _), checks_keys)
        };
        let (bytes, changes) = rewrite(&migrated, false)?;
        if !self.drops_unknown {
            refuse_losses(&changes)?;
        }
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
                Err(rewrite(&migrated, true).err().unwrap_or_else(|| Error::refused(error)))
            }
        }
    }

    fn migrate(
        &self,
        save: &Opened<'_>,
        schema: &Schema,
        due: impl Iterator<Item = usize>,
        is_a_part: bool,
    ) -> Result<(Migrated, Asked), Error> {
        let (mut state, mut asked) = (save.state(schema), Vec::new());
        for (at, (version, migration)) in due.map(|at| (at, &self.migrations[at])) {
            state.asked = is_a_part.then(Vec::new);
            let outcome = migration(&mut state, &save.frame);
            asked.extend(state.asked.take().map(|names| (at, names)));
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
        Ok((state.finish().map_err(|error| save.unevolvable(&error))?, asked))
    }

    /// A migration past the version would run again on every save that it had already changed.
    pub(super) fn check_migrations(&self, schema: &Schema) -> Result<(), Error> {
        // A nested type may have the version, which `Outer::check` finds out.
        let own = nested::list_in(schema).map_or(schema.version(), |_| u32::MAX);
        self.check_versions(own, &schema.type_name(schema.root()))
    }

    fn check_versions(&self, own: u32, name: &str) -> Result<(), Error> {
        let Some((version, _)) = self.migrations.iter().find(|it| !(1..=own).contains(&it.0))
        else {
            return Ok(());
        };
        let advice = match version {
            0 => "versions start at 1".into(),
            _ => declare_version(*version),
        };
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

impl Opened<'_> {
    /// Fails if the save is from a later version of the game than `own`.
    pub fn check_version(&self, own: u32) -> Result<(), Error> {
        let stored = self.version;
        if stored <= own {
            return Ok(());
        }
        let hint = if own == 0 {
            format!("; if this is the newest build, {}", declare_version(stored))
        } else {
            String::new()
        };
        let message = format_args!(
            "the save is from a newer version of the game: it has version {stored}, and the game {own}{hint}"
        );
        Err(Error::new(ErrorKind::NewerVersion, message))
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

    fn state<'s>(&'s self, schema: &'s Schema) -> StoredState<'s> {
        StoredState::new(&self.schema, self.payload, schema, self.memory_limit)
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
        let (stored, bytes) =
            migrated.as_ref().map_or((&*self.schema, self.payload), |it| (&it.0, &it.1));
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
