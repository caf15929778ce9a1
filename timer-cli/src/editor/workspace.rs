//! The files of a project, with an editor's unsaved texts in place of those on disk.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use timer_data::folder::{is_data_file, is_skipped};
use timer_data::{Draft, Explained, File, Loader};
use timer_dsl::schema::Schema;
use timer_source::Diagnostic;
use timer_source::folder::{Fingerprint, find_files, read_file};
use timer_syntax::uses::{Use, check_files};
use timer_syntax::{Checked, MAX_FILE_BYTES, check_path, is_qtn_file};

use super::text::{Spot, Text};
use crate::data::{Declared, diagnostics_of, layers};
use crate::project_file::Project;

/// The text of each open file, by its [`real`] path.
pub(crate) type Buffers = BTreeMap<PathBuf, String>;

/// The one spelling of a path, whether or not the file has been saved yet.
pub(crate) fn real(path: &Path) -> PathBuf {
    match (fs::canonicalize(path), path.parent().zip(path.file_name())) {
        // An editor on Windows does not know the prefix for long paths.
        (Ok(real), _) => real
            .to_str()
            .and_then(|it| it.strip_prefix(r"\\?\"))
            .map_or(real.clone(), PathBuf::from),
        (Err(_), Some((folder, name))) => real(folder).join(name),
        (Err(_), None) => path.into(),
    }
}

pub(crate) struct Workspace {
    pub project: Project,
    pub(super) sources: Vec<File<'static>>,
    pub data: Vec<File<'static>>,
    /// The names of the files that are open.
    open: Vec<String>,
    pub(super) checked: Checked,
    pub(super) uses: Vec<Use>,
    pub(super) declared: Declared,
    /// What is wrong with the paths of the project.
    unreadable: Vec<Diagnostic>,
}

impl Project {
    pub(crate) fn fingerprint(&self) -> [Fingerprint; 2] {
        let sources = find_files(&self.declarations, is_qtn_file).into_iter();
        [
            Fingerprint::of(sources.chain([self.file.clone()]).chain(self.schema.clone())),
            layers(&self.data, &self.exclude).fingerprint(),
        ]
    }

    /// The layer that a data file would be in: the innermost around it.
    fn layer_of(&self, file: &Path) -> Option<u32> {
        let layers = (0..)
            .zip(&self.data)
            .filter_map(|(layer, root)| Some((layer, file.strip_prefix(real(root)).ok()?)));
        let (layer, within) = layers.min_by_key(|(_, within)| within.iter().count())?;
        let is_hidden = within.iter().any(|part| part.to_string_lossy().starts_with('.'));
        let is_data = is_data_file(&file.file_name()?.to_string_lossy());
        (is_data && !is_hidden && !is_skipped(within, &self.exclude)).then_some(layer)
    }
}

impl Workspace {
    pub(crate) fn read(project: Project, buffers: &Buffers) -> Self {
        let read = |path: PathBuf| {
            let bytes = read_file(&path, MAX_FILE_BYTES).map_err(|why| why.to_string());
            File { layer: 0, name: path.display().to_string().into(), bytes: bytes.map(Into::into) }
        };
        let mut sources =
            Vec::from_iter(find_files(&project.declarations, is_qtn_file).into_iter().map(read));
        let mut unreadable = Vec::new();
        let mut data = layers(&project.data, &project.exclude).read().unwrap_or_else(|error| {
            unreadable = diagnostics_of(&error);
            Vec::new()
        });
        let (mut unsaved, mut open): (BTreeMap<_, _>, _) = (buffers.iter().collect(), Vec::new());
        for file in sources.iter_mut().chain(&mut data).filter(|_| !buffers.is_empty()) {
            let path = real((*file.name).as_ref());
            if let Some(text) = buffers.get(&path) {
                file.bytes = Ok(text.clone().into_bytes().into());
                open.push(file.name.to_string());
                unsaved.remove(&path);
            }
        }
        for (path, text) in unsaved.into_iter().filter(|(path, _)| !path.exists()) {
            let (name, bytes) = (path.display().to_string(), Ok(text.clone().into_bytes().into()));
            open.push(name.clone());
            if is_qtn_file(&name) && path.starts_with(real(&project.declarations)) {
                sources.push(File { layer: 0, name: name.into(), bytes });
            } else if let Some(layer) = project.layer_of(path) {
                data.push(File { layer, name: name.into(), bytes });
            }
        }
        if sources.is_empty() || sources.iter().any(|file| file.bytes.is_err()) {
            unreadable = check_path(&project.declarations).errors().cloned().collect();
        }
        let mut workspace = Self { open, ..Self::of(project, sources, data) };
        workspace.unreadable.extend(unreadable);
        workspace
    }

    pub(super) fn of(
        project: Project,
        sources: Vec<File<'static>>,
        data: Vec<File<'static>>,
    ) -> Self {
        let texts = sources.iter().filter_map(|it| Some((&*it.name, it.bytes.as_deref().ok()?)));
        let (checked, uses) = check_files(texts);
        let (mut declared, open) = (Declared::new(&checked.model), Vec::new());
        let unreadable =
            Vec::from_iter(declared.complete(project.schema.as_deref()).err().map(|it| *it));
        Self { project, sources, data, open, checked, uses, declared, unreadable }
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.declared.prototypes
    }

    /// The name that an open file has here.
    pub(crate) fn name_of(&self, path: &Path) -> Option<&str> {
        self.open.iter().map(|name| &**name).find(|name| real(name.as_ref()) == path)
    }

    pub(crate) fn data_file(&self, name: &str) -> Option<&File<'static>> {
        self.data.iter().find(|file| file.name == name)
    }

    /// Lends a session in which no file is being edited.
    pub(crate) fn open<T>(&self, work: impl FnOnce(&Session<'_>) -> T) -> T {
        let loader = Loader::new(self.schema());
        work(&Session::new(self, &loader, &loader.draft(&self.data, None), None))
    }
}

/// A workspace with the latest text of the data file that is being edited.
pub(crate) struct Session<'a> {
    pub workspace: &'a Workspace,
    pub(super) loader: &'a Loader<'a>,
    draft: &'a Draft<'a>,
    edited: Option<&'a File<'a>>,
    loaded: OnceCell<Explained<'a>>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        workspace: &'a Workspace,
        loader: &'a Loader<'a>,
        draft: &'a Draft<'a>,
        edited: Option<&'a File<'a>>,
    ) -> Self {
        Self { workspace, loader, draft, edited, loaded: OnceCell::new() }
    }

    pub(super) fn loaded(&self) -> &Explained<'a> {
        self.loaded.get_or_init(|| self.draft.load(self.edited))
    }

    pub(super) fn data(&self) -> impl Iterator<Item = &'a File<'a>> + use<'a> {
        let edited = self.edited;
        self.workspace
            .data
            .iter()
            .map(move |it| edited.filter(|new| new.name == it.name).unwrap_or(it))
    }

    pub(super) fn file(&self, name: &str) -> Option<&'a File<'a>> {
        self.data().chain(&self.workspace.sources).find(|file| file.name == name)
    }

    pub(crate) fn text(&self, name: &str) -> Text<'a> {
        let bytes = self.file(name).and_then(|file| file.bytes.as_deref().ok());
        Text::new(name, bytes.unwrap_or_default(), self.workspace.open.iter().any(|it| it == name))
    }

    /// Maps spots, and decodes each file once for those that stand together.
    pub(crate) fn each_text<T>(
        &self,
        spots: &[Spot],
        map: impl Fn(&Text<'_>, &Spot) -> T,
    ) -> Vec<T> {
        let mut mapped = Vec::new();
        for group in spots.chunk_by(|left, right| left.file == right.file) {
            let text = self.text(&group[0].file);
            mapped.extend(group.iter().map(|spot| map(&text, spot)));
        }
        mapped
    }

    /// What `qtn check` finds in the declarations and the data.
    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let Workspace { checked, unreadable, data, .. } = self.workspace;
        let mut found = [&unreadable[..], &checked.diagnostics].concat();
        // Data that is checked against broken declarations would only repeat their errors.
        if unreadable.is_empty() && checked.errors().next().is_none() && !data.is_empty() {
            found.extend(self.loaded().error().into_iter().flat_map(diagnostics_of));
        }
        found
    }
}
