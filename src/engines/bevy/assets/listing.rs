//! Finding the data files under folders of an asset source.
//!
//! `AssetServer::load_folder` cannot serve: it fails on any file that no loader claims, and misses
//! a file that is renamed.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::time::Duration;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;

use bevy_asset::io::AssetReaderError;
use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_tasks::IoTaskPool;
use bevy_tasks::futures_lite::StreamExt;

use timer_source::folder::is_hidden;

use crate::data::folder::is_data_file;

/// How often folders are listed while the server watches for changes.
const INTERVAL: Duration = Duration::from_millis(500);

/// Ends the walk of a folder that links to itself.
const MAX_ENTRIES: usize = 100_000;

/// Sorted paths, or why there are none.
type Listing = Result<Vec<AssetPath<'static>>, String>;

pub(super) struct Lister {
    roots: Arc<[AssetPath<'static>]>,
    state: State,
}

enum State {
    Due,
    Listing(Arc<OnceLock<Listing>>),
    Waiting(Instant),
    Done,
}

impl Lister {
    pub(super) fn new(roots: &[AssetPath<'static>]) -> Self {
        Self { roots: roots.into(), state: State::Due }
    }

    /// A listing, if one has just finished.
    pub(super) fn poll(&mut self, server: &AssetServer) -> Option<Listing> {
        match &self.state {
            State::Due => {
                let result = Arc::new(OnceLock::new());
                self.state = State::Listing(result.clone());
                let (server, roots) = (server.clone(), self.roots.clone());
                let task = async move { result.set(list(&server, &roots).await).is_ok() };
                IoTaskPool::get().spawn(task).detach();
            }
            State::Listing(result) => {
                let listing = result.get()?.clone();
                // The web has no `Instant`, and no folders either.
                let may_change = server.watching_for_changes()
                    && !self.roots.iter().all(|root| names_a_file(root.path()));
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

async fn list(server: &AssetServer, roots: &[AssetPath<'static>]) -> Listing {
    let mut files = Vec::new();
    for root in roots {
        if names_a_file(root.path()) {
            files.push(root.clone());
        } else {
            files.extend(walk(server, root).await.map_err(|error| format!("{root}: {error}"))?);
        }
    }
    files.sort_by_cached_key(ToString::to_string);
    files.dedup();
    Ok(files)
}

async fn walk(server: &AssetServer, root: &AssetPath<'static>) -> Listing {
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
        let mut entries =
            reader.read_directory(&folder).await.map_err(|error| error.to_string())?;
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
                Ok(false) if names_a_file(&path) => {
                    files.push(AssetPath::from_path_buf(path).with_source(source.id()));
                }
                // An editor's temporary file may be gone by now.
                Ok(false) | Err(AssetReaderError::NotFound(_)) => {}
                Err(error) => return Err(error.to_string()),
            }
        }
    }
    if files.is_empty() { Err("the folder has no data file".into()) } else { Ok(files) }
}
