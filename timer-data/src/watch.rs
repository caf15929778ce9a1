//! Knowing when the files on disk are to be read again.

use alloc::vec::Vec;
use core::time::Duration;
use std::path::PathBuf;
use std::time::Instant;

use timer_source::folder::{Fingerprint, read_file};

use crate::error::DataError;
use crate::folder::Layers;
use crate::load::File;

/// How long changed files must stay as they are, since programs save a file in steps.
const REST: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(crate) struct Watch {
    layers: Layers,
    /// How the files looked when they were last read, and those that could not be.
    read: Option<Fingerprint>,
    unread: Vec<PathBuf>,
    /// How they have looked since they last changed, and when that was first seen.
    changed: Option<(Fingerprint, Instant)>,
}

impl Watch {
    pub(crate) fn new(layers: Layers) -> Self {
        Self { layers, read: None, unread: Vec::new(), changed: None }
    }

    /// Notes how the files look before reading them, so that an edit during the load is not missed.
    pub(crate) fn read(&mut self) -> Result<Vec<File<'static>>, DataError> {
        (self.read, self.changed) = (Some(self.layers.fingerprint()), None);
        let files = self.layers.read();
        let unread = files.iter().flatten().filter(|file| file.bytes.is_err());
        self.unread = unread.map(|file| (*file.name).into()).collect();
        files
    }

    /// Whether the files have changed and come to rest, or one that was locked can now be read.
    pub(crate) fn is_due(&mut self) -> bool {
        let now = self.layers.fingerprint();
        if self.read.as_ref() == Some(&now) {
            self.changed = None;
            return self.unread.iter().any(|file| read_file(file, 0).is_ok());
        }
        match &self.changed {
            Some((seen, since)) if *seen == now => since.elapsed() >= REST,
            _ => {
                self.changed = Some((now, Instant::now()));
                false
            }
        }
    }
}
