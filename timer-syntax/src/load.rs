//! The entry points: from a path, text or tokens to a checked model.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use proc_macro2::TokenStream;
use timer_source::folder::{find_files, read_file};
use timer_source::{Diagnostic, Severity, Source};

use crate::ast::Document;
use crate::check::check;
use crate::lex::{Dialect, lex_inline, lex_text, qtn_blocks};
use crate::model::Model;
use crate::parse::parse_items;
use crate::source::{MAX_FILE_BYTES, Report, Sources};

/// What became of some declarations.
pub struct Checked {
    /// What they declare. After an error it holds all that could still be understood.
    pub model: Model,
    /// Errors and warnings, in the order of the input.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read from disk.
    pub files: Vec<PathBuf>,
    /// What the places in the model and the diagnostics refer to.
    pub sources: Sources,
}

impl Checked {
    /// The diagnostics that stop a build.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error)
    }
}

impl fmt::Debug for Checked {
    // Only tests print one, and `inline` leaves the compiling of the model's `Debug` to them.
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (&self.model, &self.diagnostics).fmt(f)
    }
}

/// A file or folder to read.
#[derive(Clone, Debug)]
pub struct Input {
    /// Where it is on disk.
    pub path: PathBuf,
    /// What messages call it.
    pub shown_as: PathBuf,
}

/// Checks a `.qtn` file, every one under a folder, or the `qtn!` blocks of one `.rs` file.
pub fn check_path(path: impl AsRef<Path>) -> Checked {
    let path = path.as_ref();
    check_inputs(&[Input { path: path.to_owned(), shown_as: path.to_owned() }])
}

/// Checks several paths as one namespace.
pub fn check_inputs(inputs: &[Input]) -> Checked {
    let mut loader = Loader::default();
    for input in inputs {
        loader.input(input);
    }
    loader.finish().0
}

/// Checks the content of one file, as [`check_path`] would if the file were called `name`.
pub fn check_text(name: impl AsRef<Path>, bytes: &[u8]) -> Checked {
    let mut loader = Loader::default();
    loader.file(name.as_ref().to_owned(), bytes);
    loader.finish().0
}

/// Checks the content of a `qtn!` call.
pub fn check_tokens(tokens: TokenStream) -> Checked {
    let mut loader = Loader::default();
    let tokens = lex_inline(tokens, &mut loader.sources);
    parse_items(&tokens, &mut loader.document, &mut loader.report);
    loader.finish().0
}

/// Whether a file of this name, in a folder, holds declarations.
pub fn is_qtn_file(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".qtn")
}

#[derive(Default)]
pub(crate) struct Loader {
    sources: Sources,
    document: Document,
    report: Report,
    files: Vec<PathBuf>,
    /// Real paths, since two inputs may hold the same file.
    seen: BTreeSet<PathBuf>,
}

impl Loader {
    fn input(&mut self, Input { path, shown_as }: &Input) {
        let is_empty = shown_as.as_os_str().is_empty();
        let files = if is_empty { Vec::new() } else { find_files(path, is_qtn_file) };
        if files.is_empty() {
            let message = match is_empty {
                true => "the path is empty".into(),
                false => format!("there is no .qtn file in `{}`", shown_as.display()),
            };
            let help = "name a .qtn file, or a folder that holds some";
            self.report.add(Diagnostic::error(None, message).with_help(help));
        }
        for file in files {
            if fs::canonicalize(&file).is_ok_and(|real| !self.seen.insert(real)) {
                continue;
            }
            let below = file.strip_prefix(path).ok().filter(|below| !below.as_os_str().is_empty());
            let name = below.map_or(shown_as.clone(), |below| shown_as.join(below));
            match read_file(&file, MAX_FILE_BYTES) {
                Ok(bytes) => {
                    self.file(name, &bytes);
                    self.files.push(file);
                }
                Err(error) => {
                    let message = match error.kind() {
                        io::ErrorKind::NotFound if !file.is_symlink() => {
                            format!("there is no file or folder `{}`", name.display())
                        }
                        _ => format!("cannot read `{}`: {error}", name.display()),
                    };
                    self.report.add(Diagnostic::error(None, message));
                }
            }
        }
    }

    pub(crate) fn file(&mut self, name: PathBuf, bytes: &[u8]) {
        let shown = name.display().to_string();
        if bytes.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            let message = format!("`{shown}` is larger than {limit} MiB, the limit for one file");
            return self
                .report
                .add(Diagnostic::error(None, message).with_help("split it into several files"));
        }
        let is_rust =
            name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"));
        let file = self.sources.files.len();
        match Source::decode(&*shown, bytes) {
            Ok(source) => self.sources.files.push(source.into_owned()),
            Err(why) => {
                let message = format!("cannot read `{shown}`: {why}");
                return self.report.add(Diagnostic::error(None, message));
            }
        }
        let text = &self.sources.files[file].text;
        let blocks = match is_rust {
            // What is wrong with the Rust around the blocks is for the compiler to say.
            true => qtn_blocks(&lex_text(text, file, Dialect::Rust, &mut Report::default())),
            false => vec![lex_text(text, file, Dialect::Qtn, &mut self.report)],
        };
        if blocks.is_empty() {
            let error = Diagnostic::error(None, format!("there is no `qtn!` block in `{shown}`"));
            self.report
                .add(error.with_help("if it calls `include_qtn!`, name the path that it includes"));
        }
        for tokens in blocks {
            parse_items(&tokens, &mut self.document, &mut self.report);
        }
    }

    pub(crate) fn finish(self) -> (Checked, Document) {
        let Self { sources, document, report, files, .. } = self;
        let (model, report) = check(&document, report);
        (Checked { model, diagnostics: sources.diagnostics(report), files, sources }, document)
    }
}
