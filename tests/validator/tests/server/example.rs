//! The module in `tests/engines/spacetimedb`, as its wasm build describes itself.

use spacetimedb_lib::{RawModuleDef, bsatn};
use spacetimedb_schema::auto_migrate::ponder_auto_migrate;

#[test]
fn the_example_module_publishes_and_can_be_published_again() {
    let path = std::env::var("EXAMPLE_MODULE").expect("`.ci/spacetimedb` builds the module");
    let description = bsatn::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let RawModuleDef::V10(description) = description else { panic!("an unknown version") };
    let module = crate::publish(description).unwrap();

    let mut tables: Vec<_> = module.tables().map(|table| table.name.to_string()).collect();
    tables.sort();
    assert_eq!(
        tables,
        ["arena", "entity", "release", "stored_columns", "tick_state", "tick_timer"]
    );
    assert_eq!(module.reducers().count(), 7);
    assert!(ponder_auto_migrate(&module, &module).unwrap().steps.is_empty());
}
