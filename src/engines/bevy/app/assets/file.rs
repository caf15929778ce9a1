//! A data file as an asset.

use alloc::sync::Arc;
use alloc::vec::Vec;
use std::io;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetServer, LoadContext};
use bevy_ecs::system::Res;
use bevy_reflect::TypePath;
use bevy_tasks::futures::now_or_never;
use bevy_tasks::futures_lite::AsyncReadExt;

use super::super::version::{bevy_asset, bevy_ecs, bevy_reflect, bevy_tasks};
use crate::data::limits::MAX_FILE_BYTES;

#[derive(Asset, TypePath)]
pub(super) struct DataFile(pub(super) Arc<Vec<u8>>);

/// Claims no extension unless it must, so that the game's own `.json` or `.ron` assets keep their loaders.
#[derive(TypePath, Default)]
// `.meta` files name a loader by this path.
#[type_path = "timer_dsl::engines::bevy::assets::file"]
pub(super) struct DataFileLoader {
    extensions: Vec<&'static str>,
}

/// The asset processor drops a file whose extension no loader claims. So there the loader waits
/// until the game's own are registered, and claims the extensions that are left.
pub(super) fn register_for_processor(server: Res<AssetServer>) {
    let mut extensions = alloc::vec![
        "toml", "json", "jsonc", "ron", "yaml", "yml", "csv", "tsv", "xlsx", "xlsm", "xls", "ods",
        "TOML", "JSON", "JSONC", "RON", "YAML", "YML", "CSV", "TSV", "XLSX", "XLSM", "XLS", "ODS",
        // Data under these is refused, where it would else be dropped.
        "xlsb", "fods", "txt", "tab",
    ];
    // A loader that is announced, and not there yet, keeps the future pending.
    extensions.retain(|it| {
        matches!(now_or_never(server.get_asset_loader_with_extension(it)), Some(Err(_)))
    });
    server.register_loader(DataFileLoader { extensions });
}

impl AssetLoader for DataFileLoader {
    type Asset = DataFile;
    type Settings = ();
    type Error = io::Error;

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<DataFile> {
        let mut bytes = Vec::new();
        // One byte too many is enough for the parser to refuse the file.
        reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        Ok(DataFile(Arc::new(bytes)))
    }
}
