//! Loading the assets that data files name in handles.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::TypeId;

use bevy_asset::{AssetPath, AssetServer, RecursiveDependencyLoadState, UntypedHandle};
use bevy_tasks::futures::now_or_never;

use super::super::version::{bevy_asset, bevy_tasks};
use super::listing::OUTSIDE;
use crate::{AssetRef, DataError, Prototypes};

#[derive(Default)]
pub(super) struct NamedAssets {
    all: Vec<(AssetRef, Result<UntypedHandle, String>)>,
    has_failed: bool,
}

impl NamedAssets {
    pub(super) fn load<C>(
        assets: Vec<(AssetRef, TypeId)>,
        names: &Prototypes<C>,
        server: &AssetServer,
    ) -> Self {
        let load = |asset, ty| {
            let path = AssetPath::try_parse(names.asset_name(asset).unwrap_or_default());
            let path = path.map_err(|error| error.to_string())?;
            // The server panics on a type of asset that the app lacks, which then has no loader either.
            let has_none = match path.label() {
                Some(_) => {
                    matches!(now_or_never(server.get_path_asset_loader(&path)), Some(Err(_)))
                }
                None => matches!(
                    now_or_never(server.get_asset_loader_with_asset_type_id(ty)),
                    Some(Err(_))
                ),
            };
            if has_none {
                return Err("the app has no loader for its kind".into());
            }
            Some(server.load_builder().load_erased(ty, path))
                .filter(|it| it.path().is_some())
                .ok_or(OUTSIDE.into())
        };
        Self {
            all: assets.into_iter().map(|(asset, ty)| (asset, load(asset, ty))).collect(),
            has_failed: false,
        }
    }

    /// It fails once. If the server sees the missing file later, they may still load.
    pub(super) fn have_loaded<C>(
        &mut self,
        names: &Prototypes<C>,
        server: &AssetServer,
    ) -> Result<bool, DataError> {
        let mut failed = Vec::new();
        for (asset, handle) in &self.all {
            match handle.as_ref().map(|handle| server.recursive_dependency_load_state(handle.id()))
            {
                Ok(RecursiveDependencyLoadState::Loaded) => {}
                Ok(RecursiveDependencyLoadState::Failed(error)) => {
                    failed.push((*asset, error.to_string()))
                }
                Err(error) => failed.push((*asset, error.clone())),
                Ok(_) => return Ok(false),
            }
        }
        match names.asset_error(&failed) {
            Some(error) if !core::mem::replace(&mut self.has_failed, true) => Err(error),
            error => Ok(error.is_none()),
        }
    }
}
