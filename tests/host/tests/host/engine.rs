//! One database on the real engine, in this process and with no socket.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use spacetimedb::auth::idc::IdcTokenSigner;
use spacetimedb::db::persistence::LocalPersistenceProvider;
use spacetimedb::db::{Config, Storage};
use spacetimedb::energy::NullEnergyMonitor;
use spacetimedb::host::{
    FunctionArgs, HostController, HostRuntimeConfig, IdcConfig, ModuleHost, UpdateDatabaseResult,
};
use spacetimedb::messages::control_db::{Database, HostType};
use spacetimedb::util::jobs::JobCores;
use spacetimedb_datastore::execution_context::Workload;
use spacetimedb_lib::de::DeserializeOwned;
use spacetimedb_lib::identity::AuthCtx;
use spacetimedb_lib::ser::Serialize;
use spacetimedb_lib::{Hash, Identity, bsatn, hash_bytes};
use spacetimedb_paths::FromPathUnchecked;
use spacetimedb_paths::server::ServerDataDir;
use spacetimedb_schema::auto_migrate::{MigrationPolicy, MigrationToken};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub const OWNER: Identity = Identity::from_byte_array([1; 32]);
pub const PLAYER: Identity = Identity::from_byte_array([2; 32]);
const DATABASE: Identity = Identity::from_byte_array([3; 32]);
const REPLICA: u64 = 1;

/// The engine signs before it calls another database, so with this it never sends a request.
struct NoCalls;

impl IdcTokenSigner for NoCalls {
    fn sign(&self, _: Identity, _: Identity) -> anyhow::Result<String> {
        anyhow::bail!("these tests call no other database")
    }
}

/// Only the engine's log says why a module did not load. The engine then tries V8, which aborts here,
/// so pass `--nocapture` to see it.
struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        eprintln!("{}: {}", record.level(), record.args());
    }

    fn flush(&self) {}
}

pub struct Engine {
    controller: HostController,
    database: Database,
    runtime: Runtime,
    _folder: TempDir,
}

impl Engine {
    /// A new database, whose owner has published this module.
    pub fn new(wasm: &[u8]) -> Self {
        let _ = log::set_logger(&Warnings);
        log::set_max_level(log::LevelFilter::Warn);
        let (runtime, folder) = (Runtime::new().unwrap(), TempDir::new().unwrap());
        // All databases share their compiled modules.
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
        std::os::unix::fs::symlink(cache, folder.path().join("cache")).unwrap();

        let (data, program) = (ServerDataDir::from_path_unchecked(folder.path()), Box::from(wasm));
        let data = Arc::new(data);
        let controller = runtime.block_on(async {
            HostController::new(
                data.clone(),
                Config { storage: Storage::Disk, page_pool_max_size: None },
                HostRuntimeConfig::default(),
                Arc::new(move |_: Hash| std::future::ready(anyhow::Ok(Some(Box::clone(&program))))),
                Arc::new(NullEnergyMonitor),
                Arc::new(()),
                Arc::new(LocalPersistenceProvider::new(data)),
                JobCores::without_pinned_cores(),
            )
        });
        let no_calls = IdcConfig { http_port: 0, token_signer: Arc::new(NoCalls) };
        controller.set_idc_config(no_calls).unwrap();
        let database = Database {
            id: 1,
            database_identity: DATABASE,
            owner_identity: OWNER,
            host_type: HostType::Wasm,
            initial_program: hash_bytes(wasm),
            bootstrap_generation: 0,
        };
        Self { controller, database, runtime, _folder: folder }
    }

    /// Launches the database if it is not running.
    pub fn module(&self) -> ModuleHost {
        let launch = self.controller.get_or_launch_module_host(self.database.clone(), REPLICA);
        self.runtime.block_on(launch).unwrap()
    }

    /// Closes the database. The next use opens it from its files.
    pub fn shut_down(&self) -> anyhow::Result<()> {
        self.runtime.block_on(self.controller.exit_module_host(REPLICA, Duration::from_secs(60)))
    }

    /// Publishes an update under the default policy.
    pub fn publish(&self, wasm: &[u8]) -> Result<(), String> {
        self.update(wasm, MigrationPolicy::Compatible)
    }

    pub fn publish_breaking_clients(&self, wasm: &[u8]) -> Result<(), String> {
        let token = MigrationToken {
            database_identity: DATABASE,
            old_module_hash: self.module().info().module_hash,
            new_module_hash: hash_bytes(wasm),
        };
        self.update(wasm, MigrationPolicy::BreakClients(token.hash()))
    }

    fn update(&self, wasm: &[u8], policy: MigrationPolicy) -> Result<(), String> {
        self.module();
        let update = self.controller.update_module_host(
            self.database.clone(),
            HostType::Wasm,
            REPLICA,
            wasm.into(),
            policy,
            Default::default(),
        );
        match self.runtime.block_on(update).unwrap() {
            UpdateDatabaseResult::AutoMigrateError(errors) => Err(errors.to_string()),
            UpdateDatabaseResult::ErrorExecutingMigration(error) => Err(format!("{error:#}")),
            _ => Ok(()),
        }
    }

    /// The error is all that the caller learns.
    pub fn call(&self, who: Identity, reducer: &str, arguments: Value) -> Result<(), String> {
        let (module, arguments) = (self.module(), FunctionArgs::Json(arguments.to_string().into()));
        let call = module.call_reducer(who, None, None, None, None, reducer, arguments);
        let result = self.runtime.block_on(call).map_err(anyhow::Error::from);
        result.and_then(|it| it.outcome.into_result()).map_err(|error| format!("{error:#}"))
    }

    /// Runs a statement as the owner.
    pub fn execute(&self, sql: &str) {
        let (module, mut columns) = (self.module(), Vec::new());
        let (db, rights) = (module.relational_db().clone(), AuthCtx::new(OWNER, OWNER));
        let subscriptions = Some(module.subscriptions().clone());
        let call = module.call_sql(db, sql.into(), rights, subscriptions, &mut columns);
        self.runtime.block_on(call).unwrap();
    }

    pub fn insert(&self, table: &str, row: &impl Serialize) {
        let db = self.module().relational_db().clone();
        let _context = self.runtime.enter();
        let done = db.with_auto_commit(Workload::Internal, |tx| {
            let table = db.table_id_from_name_mut(tx, table)?.unwrap();
            db.insert(tx, table, &bsatn::to_vec(row).unwrap()).map(|_| ())
        });
        done.unwrap();
    }

    /// A table's rows, as a module would read them.
    pub fn rows<T: DeserializeOwned>(&self, table: &str) -> Result<Vec<T>, bsatn::DecodeError> {
        let db = self.module().relational_db().clone();
        db.with_read_only(Workload::Internal, |tx| {
            let rows = db.iter(tx, db.table_id_from_name(tx, table).unwrap().unwrap()).unwrap();
            rows.map(|row| bsatn::from_slice(&bsatn::to_vec(&row).unwrap())).collect()
        })
    }

    pub fn only_row<T: DeserializeOwned>(&self, table: &str) -> T {
        let mut rows = self.rows(table).unwrap();
        assert_eq!(rows.len(), 1, "rows of `{table}`");
        rows.remove(0)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.shut_down();
    }
}
