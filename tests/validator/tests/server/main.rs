//! What the SpacetimeDB server's own schema crate makes of our columns.

mod columns;
mod example;
mod gameplay;
mod migrations;
mod names;
mod release_2;
mod released;
mod updates;

use std::fmt::Debug;

use migrations::republish;
use spacetimedb_lib::db::raw_def::v10::{RawModuleDefV10, RawModuleDefV10Builder};
use spacetimedb_lib::de::DeserializeOwned;
use spacetimedb_lib::sats::layout::RowTypeLayout;
use spacetimedb_lib::ser::Serialize;
use spacetimedb_lib::{ProductType, ProductValue, SpacetimeType, bsatn};
use spacetimedb_schema::def::{ModuleDef, TableDef};
use spacetimedb_schema::schema::{Schema, TableSchema};

/// A module with one table, built a column at a time.
#[derive(Default)]
struct Table {
    module: RawModuleDefV10Builder,
    columns: Vec<(&'static str, spacetimedb_lib::AlgebraicType)>,
}

impl Table {
    fn column<T: SpacetimeType>(mut self, name: &'static str) -> Self {
        self.columns.push((name, self.module.add_type::<T>()));
        self
    }

    fn describe(mut self) -> RawModuleDefV10 {
        let row = ProductType::from_iter(self.columns);
        self.module.build_table_with_new_type("things", row, true).finish();
        self.module.finish()
    }

    fn publish(self) -> Result<ModuleDef, String> {
        publish(self.describe())
    }
}

/// Validates a module and lays out its tables, as the server does when it is published.
fn publish(description: RawModuleDefV10) -> Result<ModuleDef, String> {
    let module = ModuleDef::try_from(description).map_err(|errors| errors.to_string())?;
    for table in module.tables() {
        layout(&module, table)?;
    }
    Ok(module)
}

fn layout(module: &ModuleDef, table: &TableDef) -> Result<RowTypeLayout, String> {
    let schema = TableSchema::from_module_def(module, table, (), 0.into());
    let schema = schema.validated().map_err(|errors| format!("{errors:?}"))?;
    Ok(schema.get_row_type().clone().into())
}

/// A table with a column of `T` publishes, and the value comes back whole from a server that knows
/// only the table's schema.
#[track_caller]
fn assert_is_stored<T>(value: &T)
where
    T: SpacetimeType + Serialize + DeserializeOwned + PartialEq + Debug,
{
    let module = Table::default().column::<T>("value").publish().unwrap();
    let table =
        TableSchema::from_module_def(&module, module.tables().next().unwrap(), (), 0.into());
    let sent = bsatn::to_vec(value).unwrap();
    let mut rest = &sent[..];
    let row = ProductValue::decode(table.get_row_type(), &mut rest).unwrap();
    assert_eq!(rest, [0_u8; 0]);
    assert_eq!(&bsatn::from_slice::<T>(&bsatn::to_vec(&row).unwrap()).unwrap(), value);
}
