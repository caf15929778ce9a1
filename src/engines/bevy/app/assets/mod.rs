//! Loading prototypes through the asset server.
//!
//! Each data file is an asset of plain bytes. They are parsed together, since a prototype may
//! extend one in any other file.

mod file;
mod listing;
mod named;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use bevy_app::{App, PreStartup, PreUpdate};
use bevy_asset::{
    AssetApp, AssetPath, AssetServer, AssetServerMode, AssetTrackingSystems, Assets, Handle,
    LoadState,
};
use bevy_ecs::prelude::*;
use file::{DataFile, DataFileLoader};
pub(super) use listing::Layers;
use listing::{Lister, OUTSIDE};
use named::NamedAssets;

use super::declared::BevyComponents;
use super::retune;
use super::spawn::{self, PrototypeError};
use super::template::{Cause, Templates, reflected_components};
use super::version::{bevy_app, bevy_asset, bevy_ecs};
use crate::{PrototypeChanges, Prototypes};

/// The resource `Prototypes<C>` has been loaded from the data files, or has changed with them.
///
/// It comes once the assets that the files name have loaded too.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::PrototypesLoaded;
/// fn announce(loaded: On<PrototypesLoaded>) {
///     println!("{}", loaded.changes);
/// }
/// ```
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct PrototypesLoaded {
    /// At the first load, every id counts as added.
    pub changes: PrototypeChanges,
}

/// A name and bytes. Two that share their bytes are equal without a look at them.
type File = (Arc<str>, Arc<Vec<u8>>);

/// The files of each layer, or why they could not be read.
type Contents = Result<Vec<Vec<File>>, String>;

type NamedHandle = (Arc<str>, Handle<DataFile>);

#[derive(Resource)]
struct DataFiles<C: BevyComponents> {
    lister: Lister,
    /// `None` until the first listing.
    handles: Option<Result<Vec<Vec<NamedHandle>>, String>>,
    /// Those of the last listing.
    warnings: Vec<String>,
    /// What was last handed on, so that each state of the files is reported once.
    last: Option<Contents>,
    /// Prototypes that wait for their assets.
    pending: Option<(Prototypes<C>, PrototypeChanges, NamedAssets)>,
    /// Keeps the assets of the present prototypes loaded.
    assets: NamedAssets,
}

pub(super) fn load<C: BevyComponents>(app: &mut App, layers: &Layers) {
    assert!(
        app.world().contains_resource::<AssetServer>(),
        "`with_prototypes` needs the asset server: add `TimerPlugin` after `DefaultPlugins` or \
         `AssetPlugin`",
    );
    if !app.world().contains_resource::<Assets<DataFile>>() {
        app.init_asset::<DataFile>();
        match app.world().resource::<AssetServer>().mode() {
            AssetServerMode::Unprocessed => app.register_asset_loader(DataFileLoader::default()),
            AssetServerMode::Processed => app.add_systems(PreStartup, file::register_for_processor),
        };
    }
    let lister = Lister::new(layers);
    app.insert_resource(DataFiles::<C> {
        lister,
        handles: None,
        warnings: Vec::new(),
        last: None,
        pending: None,
        assets: NamedAssets::default(),
    })
    .add_systems(PreUpdate, update::<C>.after(AssetTrackingSystems));
}

pub(super) fn update<C: BevyComponents>(world: &mut World) {
    let step = |world: &mut World, mut files: Mut<DataFiles<C>>| files.step(world);
    match world.try_resource_scope(step) {
        Some(Ok(Some(changes))) => {
            spawn::fill_waiting(world);
            retune::retune_unless_in_session::<C>(world);
            world.trigger(PrototypesLoaded { changes });
        }
        Some(Err(cause)) => PrototypeError::report(world, None, cause),
        _ => {}
    }
}

impl<C: BevyComponents> DataFiles<C> {
    /// Gives the changes when new prototypes have taken the place of the old.
    fn step(&mut self, world: &mut World) -> Result<Option<PrototypeChanges>, Cause> {
        if let Some(contents) = self.new_contents(world.resource(), world.resource()) {
            self.pending = None;
            // By the first update, every plugin has registered its types.
            let known = world.get_resource_or_init::<Templates<C>>().reflected.clone();
            let reflected = known.unwrap_or_else(|| reflected_components::<C>(world).into());
            world.resource_mut::<Templates<C>>().reflected = Some(reflected.clone());
            let earlier = world.get_resource::<Prototypes<C>>().cloned().unwrap_or_default();
            let (mut prototypes, contents) =
                (earlier.with_schema(reflected.schema.clone()), contents?);
            let layers =
                contents.iter().map(|files| files.iter().map(|(name, bytes)| (name, &**bytes)));
            let changes = prototypes.reload_from_layers(layers)?;
            let assets =
                NamedAssets::load(reflected.assets(&prototypes), &prototypes, world.resource());
            self.pending = Some((prototypes, changes, assets));
        }
        let Some((prototypes, _, assets)) = &mut self.pending else { return Ok(None) };
        let has_loaded = assets.have_loaded(prototypes, world.resource())?;
        let Some((prototypes, changes, assets)) = self.pending.take_if(|_| has_loaded) else {
            return Ok(None);
        };
        self.assets = assets;
        if let Some(mut same) =
            world.get_resource_mut::<Prototypes<C>>().filter(|_| changes.is_empty())
        {
            // Former ids and the names of assets can still differ.
            *same.bypass_change_detection() = prototypes;
            return Ok(None);
        }
        world.insert_resource(prototypes);
        Ok(Some(changes))
    }

    /// The files, once all have loaded and if they are not as they last were.
    fn new_contents(
        &mut self,
        server: &AssetServer,
        assets: &Assets<DataFile>,
    ) -> Option<Contents> {
        if let Some(listing) = self.lister.poll(server) {
            let load = |path: AssetPath<'static>| (path.to_string().into(), server.load(path));
            self.handles = Some(listing.map(|files| {
                let new = files.warnings.iter().filter(|warning| !self.warnings.contains(warning));
                new.for_each(|warning| log::warn!("{warning}"));
                self.warnings = files.warnings;
                files
                    .layers
                    .into_iter()
                    .map(|paths| paths.into_iter().map(load).collect())
                    .collect()
            }));
        }
        let read = |(name, handle): &NamedHandle| match server.load_state(handle) {
            // For a path that it does not approve, the server gives a handle that never loads.
            _ if handle.path().is_none() => Some(Err(format!("{name}: {OUTSIDE}"))),
            LoadState::Failed(error) => Some(Err(format!("{name}: {error}"))),
            _ => assets.get(handle).map(|file| Ok((name.clone(), file.0.clone()))),
        };
        let contents = match self.handles.as_ref()? {
            Ok(layers) => {
                let read = |handles: &Vec<_>| handles.iter().map(read).collect();
                layers.iter().map(read).collect::<Option<Contents>>()?
            }
            Err(error) => Err(error.clone()),
        };
        let last = self.last.replace(contents.clone());
        (last.as_ref() != Some(&contents)).then_some(contents)
    }
}
