//! An app with a folder of assets.

use std::fs;
use std::time::Instant;

use tempfile::TempDir;

use super::*;

/// What the app has said about its prototypes.
#[derive(Resource, Default)]
pub struct News(pub Vec<String>);

pub type Ours = TimerPlugin<Components>;

pub struct Game {
    pub app: App,
    pub assets: TempDir,
    pub processed: TempDir,
}

impl Game {
    pub fn new(paths: &[&'static str], files: &[(&str, &str)]) -> Self {
        let add = |plugin| paths.iter().copied().fold(plugin, TimerPlugin::with_prototypes);
        Self::with(AssetMode::Unprocessed, add, files)
    }

    pub fn with(mode: AssetMode, configure: impl Fn(Ours) -> Ours, files: &[(&str, &str)]) -> Self {
        logs::start();
        let [assets, processed] = [(); 2].map(|()| TempDir::new().unwrap());
        let mut game = Self { app: App::new(), assets, processed };
        files.iter().for_each(|(name, text)| game.write(name, text));
        let file_path = game.assets.path().to_str().unwrap().into();
        let assets = AssetPlugin {
            file_path,
            processed_file_path: game.processed.path().join("out").to_str().unwrap().into(),
            watch_for_changes_override: Some(true),
            use_asset_processor_override: Some(true),
            mode,
            ..default()
        };
        let plugin = configure(Ours::new(60).in_schedule(Startup));
        game.app
            .add_plugins((MinimalPlugins, assets, plugin))
            .init_resource::<News>()
            .add_observer(|loaded: On<PrototypesLoaded>, mut news: ResMut<News>| {
                news.0.push(loaded.changes.to_string());
            })
            .add_observer(|error: On<PrototypeError>, mut news: ResMut<News>| {
                news.0.push(error.to_string());
            });
        game
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.assets.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Runs until the app says something with `expected` in it.
    #[track_caller]
    pub fn wait_for(&mut self, expected: &str) -> String {
        let start = Instant::now();
        loop {
            let news = &mut self.app.world_mut().resource_mut::<News>().into_inner().0;
            if let Some(said) = news.iter().find(|said| said.contains(expected)).cloned() {
                news.clear();
                return said;
            }
            assert!(start.elapsed().as_secs() < 60, "no {expected:?} in {news:?}");
            self.app.update();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn spawn(&mut self, id: &str) -> Entity {
        let entity = self.app.world_mut().commands().spawn_prototype(id).id();
        self.app.world_mut().flush();
        entity
    }

    pub fn health_of(&mut self, id: &str) -> i32 {
        let entity = self.spawn(id);
        self.app.world().get::<Character>(entity).unwrap().health
    }
}
