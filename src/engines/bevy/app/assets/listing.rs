//! Finding the data files under folders of an asset source.
//!
//! `AssetServer::load_folder` cannot serve: it fails on any file that no loader claims, and misses
//! a file that is renamed.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::time::Duration;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use bevy_asset::io::{AssetReaderError, ErasedAssetReader};
use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_tasks::IoTaskPool;
use bevy_tasks::futures_lite::{AsyncReadExt, StreamExt};

use super::super::version::{bevy_asset, bevy_tasks};
use crate::data::folder::{START_BYTES, is_data_file, is_hidden, is_misnamed, is_skipped, is_text};

/// How often folders are listed while the server watches for changes.
const INTERVAL: Duration = Duration::from_millis(500);

/// Ends the walk of a folder that links to itself.
const MAX_ENTRIES: usize = 100_000;

pub(super) const OUTSIDE: &str =
    "this path starts outside the asset folder: register its folder as an asset source";

/// The files and folders of each layer, lowest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layers {
    roots: Vec<Vec<AssetPath<'static>>>,
    pub(crate) skipped: Vec<PathBuf>,
}

impl Layers {
    pub(crate) fn add_layer(&mut self, root: AssetPath<'static>) {
        self.roots.push(alloc::vec![root]);
    }

    pub(crate) fn add_to_last(&mut self, root: AssetPath<'static>) {
        match self.roots.last_mut() {
            Some(layer) => layer.push(root),
            None => self.add_layer(root),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }
}

#[derive(Clone, Default)]
pub(super) struct Files {
    /// The sorted paths of each layer that has any.
    pub(super) layers: Vec<Vec<AssetPath<'static>>>,
    pub(super) warnings: Vec<String>,
}

type Listing = Result<Files, String>;

pub(super) struct Lister {
    layers: Arc<Layers>,
    state: State,
}

enum State {
    Due,
    Listing(Arc<OnceLock<Listing>>),
    Waiting(Instant),
    Done,
}

impl Lister {
    pub(super) fn new(layers: &Layers) -> Self {
        Self { layers: layers.clone().into(), state: State::Due }
    }

    /// A listing, if one has just finished.
    pub(super) fn poll(&mut self, server: &AssetServer) -> Option<Listing> {
        match &self.state {
            State::Due => {
                let result = Arc::new(OnceLock::new());
                self.state = State::Listing(result.clone());
                let (server, layers) = (server.clone(), self.layers.clone());
                let task = async move { result.set(list(&server, &layers).await).is_ok() };
                IoTaskPool::get().spawn(task).detach();
            }
            State::Listing(result) => {
                let listing = result.get()?.clone();
                // The web has no `Instant`, and no folders either.
                let may_change = server.watching_for_changes()
                    && !self.layers.roots.iter().flatten().all(|root| names_a_file(root.path()));
                self.state = if may_change { State::Waiting(Instant::now()) } else { State::Done };
                return Some(listing);
            }
            State::Waiting(since) if since.elapsed() >= INTERVAL => self.state = State::Due,
            State::Waiting(_) | State::Done => {}
        }
        None
    }
}

fn names_a_file(path: &Path) -> bool {
    is_data_file(&file_name(path))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

async fn is_data_as_text(reader: &dyn ErasedAssetReader, path: &Path) -> bool {
    let mut start = Vec::new();
    if is_text(&file_name(path))
        && let Ok(file) = reader.read(path).await
    {
        return file.take(START_BYTES as u64).read_to_end(&mut start).await.is_ok()
            && is_misnamed(path, &start);
    }
    false
}

async fn list(server: &AssetServer, layers: &Layers) -> Listing {
    let mut listing = Files::default();
    for (depth, roots) in layers.roots.iter().enumerate() {
        let mut files = Vec::new();
        for root in roots {
            if names_a_file(root.path()) {
                files.push(root.clone());
                continue;
            }
            let found = walk(server, root).await.map_err(|error| format!("{root}: {error}"))?;
            let is_missing = found.is_none();
            // A layer that lies inside another is no part of that one.
            let others = layers.roots.iter().enumerate().filter(|(other, _)| *other != depth);
            let is_inner = |other: &&AssetPath<'_>| {
                other.source() == root.source()
                    && other.path() != root.path()
                    && other.path().starts_with(root.path())
            };
            let inner: BTreeSet<_> =
                others.flat_map(|(_, roots)| roots).filter(is_inner).map(AssetPath::path).collect();
            let mut read = found.unwrap_or_default();
            read.retain(|file| {
                let within = file.path().strip_prefix(root.path()).unwrap_or(file.path());
                !is_skipped(within, &layers.skipped)
                    && !file.path().ancestors().any(|path| inner.contains(path))
            });
            // A mod's folder may be empty, or not there at all.
            match (depth, is_missing) {
                (0, true) => return Err(format!("{root}: there is no such folder")),
                (0, _) if read.is_empty() => {
                    return Err(format!("{root}: the folder has no data file"));
                }
                (_, true) => listing.warnings.push(format!("{root}: there is no such folder")),
                _ => {}
            }
            files.extend(read);
        }
        files.sort_by_cached_key(ToString::to_string);
        files.dedup();
        listing.layers.extend((!files.is_empty()).then_some(files));
    }
    listing.warnings.sort();
    Ok(listing)
}

/// The data files under a folder; `None` if it does not exist.
async fn walk(
    server: &AssetServer,
    root: &AssetPath<'static>,
) -> Result<Option<Vec<AssetPath<'static>>>, String> {
    // Bevy's reader panics when it lists a folder that is not under its own.
    if root.path().has_root() {
        return Err(OUTSIDE.into());
    }
    let source = server.get_source(root.source()).map_err(|error| error.to_string())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => {
            source.processed_reader().map_err(|error| error.to_string())?
        }
    };
    let (mut folders, mut files, mut count) =
        (alloc::vec![root.path().to_path_buf()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        let mut entries = match reader.read_directory(&folder).await {
            Err(AssetReaderError::NotFound(_)) if folder == root.path() => return Ok(None),
            entries => entries.map_err(|error| error.to_string())?,
        };
        while let Some(path) = entries.next().await {
            count += 1;
            if count > MAX_ENTRIES {
                return Err(format!("the folder has more than {MAX_ENTRIES} entries"));
            }
            if is_hidden(&file_name(&path)) {
                continue;
            }
            match reader.is_directory(&path).await {
                Ok(true) => folders.push(path),
                Ok(false) if names_a_file(&path) || is_data_as_text(reader, &path).await => {
                    files.push(AssetPath::from_path_buf(path).with_source(source.id()));
                }
                // An editor's temporary file may be gone by now.
                Ok(false) | Err(AssetReaderError::NotFound(_)) => {}
                Err(error) => return Err(error.to_string()),
            }
        }
    }
    Ok(Some(files))
}
