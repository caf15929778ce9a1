//! `qtn.toml`, whose keys are the defaults of every command's arguments.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};
use serde::{Deserialize, Deserializer};
use timer_dsl::Frame;
use timer_source::folder::{find_files, read_file};
use timer_source::{Diagnostic, Place, Source};
use timer_syntax::is_qtn_file;

pub(crate) const NAME: &str = "qtn.toml";

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Project {
    /// The project file itself.
    #[serde(skip)]
    pub file: PathBuf,
    pub declarations: PathBuf,
    #[serde(default, deserialize_with = "paths")]
    pub data: Vec<PathBuf>,
    #[serde(default, deserialize_with = "paths")]
    pub exclude: Vec<PathBuf>,
    #[serde(default, deserialize_with = "rate")]
    pub rate: Option<Frame>,
    #[serde(default, deserialize_with = "paths")]
    against: Vec<PathBuf>,
    pub schema: Option<PathBuf>,
}

fn paths<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a path in quotes, or a list of paths")]
    enum Paths {
        One(PathBuf),
        Several(Vec<PathBuf>),
    }
    Ok(match Paths::deserialize(from)? {
        Paths::One(path) => vec![path],
        Paths::Several(paths) => paths,
    })
}

fn rate<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Frame>, D::Error> {
    Frame::try_new(u32::deserialize(from)?).map(Some).map_err(serde::de::Error::custom)
}

impl Project {
    /// The nearest project file from the current folder up, with paths from the current folder.
    pub(crate) fn here() -> Result<Option<Self>, Box<Diagnostic>> {
        let depth = std::env::current_dir().map_or(1, |folder| folder.ancestors().count());
        Self::first_in((0..depth).map(|up| std::iter::repeat_n("..", up).collect()))
    }

    /// The project of the first of `folders` that has a project file.
    pub(crate) fn first_in(
        folders: impl Iterator<Item = PathBuf>,
    ) -> Result<Option<Self>, Box<Diagnostic>> {
        let Some(file) = folders.map(|folder| folder.join(NAME)).find(|file| file.is_file()) else {
            return Ok(None);
        };
        let name = file.display().to_string();
        let unreadable = |why: String| Diagnostic::error(None, why).in_file(&name);
        let bytes = read_file(&file, 1 << 20).map_err(|why| unreadable(why.to_string()))?;
        let source = Source::decode(&name, &bytes).map_err(|why| unreadable(why.into()))?;
        let mut project: Self = toml::from_str(&source.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let place = Place { file: Some(0), start: span.start, end: span.end };
            Diagnostic::error(place, error.message()).located(|_| Some(source.locate(span.clone())))
        })?;
        let paths = project.data.iter_mut().chain(&mut project.against).chain(&mut project.schema);
        for path in paths.chain([&mut project.declarations]) {
            *path = file.with_file_name("").join(&path);
        }
        Ok(Some(Self { file, ..project }))
    }

    /// One that fills every argument that a command needs.
    pub(crate) fn placeholder() -> Self {
        Self { declarations: ".".into(), data: vec![".".into()], ..Self::default() }
    }

    fn with_default(&self, argument: Arg) -> Arg {
        let paths = |paths: &[PathBuf]| paths.iter().map(OsString::from).collect();
        let values: Vec<OsString> = match argument.get_id().as_str() {
            "declarations" => vec![(&self.declarations).into()],
            "data" | "from" | "to" => paths(&self.data),
            "skip" => paths(&self.exclude),
            "against" => paths(&self.against),
            "schema" => paths(self.schema.as_slice()),
            "rate" => self.rate.iter().map(|it| it.update_rate().to_string().into()).collect(),
            _ => Vec::new(),
        };
        if values.is_empty() { argument } else { argument.required(false).default_values(values) }
    }

    /// Parses the command line. The declarations come before any other word, and may be left out.
    pub(crate) fn parse(&self, command: Command) -> ArgMatches {
        let each = |command: Command, change: &dyn Fn(Arg) -> Arg| {
            command.mut_subcommands(|it| it.mut_args(change))
        };
        let is_path = |argument: &Arg| argument.get_id() == "declarations";
        let with_path =
            each(command.clone(), &|it| if is_path(&it) { it } else { self.with_default(it) });
        let without = each(command, &|it| match self.with_default(it) {
            it if is_path(&it) => it.long("declarations"),
            it => it,
        });
        // In `qtn show qtn`, the one word is no id.
        let starts_with_path = |matches: &ArgMatches| {
            let id = matches.subcommand_matches("show").and_then(|it| it.get_one::<String>("id"));
            id.is_some_and(|id| holds_declarations(id.as_ref()))
        };
        match without.try_get_matches() {
            Ok(matches) if !starts_with_path(&matches) => matches,
            Err(error) if error.kind() != ErrorKind::UnknownArgument => error.exit(),
            _ => with_path.get_matches(),
        }
    }
}

fn holds_declarations(path: &Path) -> bool {
    match path.is_dir() {
        true => !find_files(path, is_qtn_file).is_empty(),
        false => path.is_file() && path.extension().is_some_and(|it| it == "qtn" || it == "rs"),
    }
}
