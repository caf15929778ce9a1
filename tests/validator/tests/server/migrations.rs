//! What docs/spacetimedb.md says about updates, against the server's migration planner.

use spacetimedb_lib::db::raw_def::v10::RawModuleDefV10Builder;
use spacetimedb_lib::de::DeserializeOwned;
use spacetimedb_lib::sats::algebraic_value::ser::value_serialize;
use spacetimedb_lib::ser::Serialize;
use spacetimedb_lib::{AlgebraicValue, ProductType, SpacetimeType, bsatn};
use spacetimedb_schema::auto_migrate::ponder_auto_migrate;
use spacetimedb_schema::def::ModuleDef;
use timer_dsl::prelude::*;

use crate::{Table, layout, publish};

/// The row as the new type reads it after an update, or `None` if the server refuses that.
pub fn republish<Old, New>(row: &Old) -> Option<Result<New, bsatn::DecodeError>>
where
    Old: SpacetimeType + Serialize,
    New: SpacetimeType + DeserializeOwned,
{
    let old = Table::default().column::<Old>("value").publish().unwrap();
    let new = Table::default().column::<New>("value").publish().unwrap();
    ponder_auto_migrate(&old, &new).ok()?;
    // The engine compares the layouts of the whole rows when it carries the plan out.
    let layout = |module: &ModuleDef| layout(module, module.tables().next().unwrap()).unwrap();
    layout(&old).ensure_compatible_with(&layout(&new)).ok()?;
    Some(bsatn::from_slice(&bsatn::to_vec(row).unwrap()))
}

qtn! {
    #pragma spacetimedb
    component Dash { GameTimer Cooldown; }
    component Shield { GameTimer Recharge; Int32 Strength; }
}

fn with_new_column<T: SpacetimeType>(default: Option<AlgebraicValue>) -> ModuleDef {
    let mut module = RawModuleDefV10Builder::new();
    let row = [("dash", module.add_type::<Dash>()), ("added", module.add_type::<T>())];
    let mut table = module.build_table_with_new_type("things", ProductType::from(row), true);
    if let Some(default) = default {
        table = table.with_default_column_value(1, default);
    }
    table.finish();
    publish(module.finish()).unwrap()
}

#[test]
fn a_column_can_be_added_at_the_end_if_it_has_a_default() {
    let old = Table::default().column::<Dash>("dash").publish().unwrap();
    let is_automatic = |new| ponder_auto_migrate(&old, &new).is_ok();
    assert!(is_automatic(with_new_column::<GameTimer>(Some(value_serialize(&GameTimer::UNSET)))));
    assert!(is_automatic(with_new_column::<Shield>(Some(value_serialize(&Shield::default())))));
    assert!(is_automatic(with_new_column::<Option<Shield>>(Some(value_serialize(
        &None::<Shield>
    )))));
    assert!(!is_automatic(with_new_column::<Shield>(None)));
}

#[test]
fn a_table_can_be_added() {
    let old = Table::default().column::<Dash>("dash").publish().unwrap();
    let mut new = Table::default().column::<Dash>("dash");
    let row = ProductType::from([("shield", new.module.add_type::<Shield>())]);
    new.module.build_table_with_new_type("shields", row, true).finish();
    assert!(ponder_auto_migrate(&old, &new.publish().unwrap()).is_ok());
}

#[test]
fn a_running_frame_timer_reads_as_a_sliver_of_a_game_timer() {
    let row = bsatn::to_vec(&FrameTimer::from_frames(&Frame::new(60), 120)).unwrap();
    assert_eq!(bsatn::from_slice::<GameTimer>(&row).unwrap().duration(), FP::from_raw(120));
}
