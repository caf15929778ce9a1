//! The engine's names for our columns, and what it does with each update of them.

use serde_json::json;
use spacetimedb_lib::db::raw_def::v10::RawModuleDefV10Builder;
use spacetimedb_lib::de::DeserializeOwned;
use spacetimedb_lib::sats::algebraic_value::ser::value_serialize;
use spacetimedb_lib::ser::Serialize;
use spacetimedb_lib::{ProductType, SpacetimeType, bsatn};
use timer_dsl::prelude::*;

use crate::engine::{Engine, PLAYER};
use crate::stub::{module_of, to_wasm};

/// The row as the new type reads it after an update, or `None` if the server refuses that.
pub fn republish<Old, New>(row: &Old) -> Option<Result<New, bsatn::DecodeError>>
where
    Old: SpacetimeType + Serialize,
    New: SpacetimeType + DeserializeOwned,
{
    let engine = Engine::new(&module_of::<Old>());
    engine.insert("things", row);
    engine.publish_breaking_clients(&module_of::<New>()).ok()?;
    Some(engine.rows("things").map(|mut rows| rows.remove(0)))
}

qtn! {
    #pragma spacetimedb
    component Unit { Int32 Hp2; Span Rest; GameTimer Dash; }
    component Shield { GameTimer Recharge; }
    union Short { GameTimer A; }
    union Long { GameTimer A; String B; }
}

#[test]
fn a_json_argument_has_the_engines_own_spelling() {
    let engine = Engine::new(&module_of::<Unit>());
    let take = |hp: &str, ticks: &str, counting: &str| {
        let dash = json!({ "phase": { counting: [] }, "duration": 9, "deadline": 9 });
        engine.call(PLAYER, "take", json!([{ hp: 1, "rest": { ticks: 1 }, "dash": dash }]))
    };
    assert_eq!(take("hp_2", "rawTicks", "counting"), Ok(()));
    assert!(take("hp2", "rawTicks", "counting").is_err());
    assert!(take("hp_2", "RawTicks", "counting").is_err());
    assert!(take("hp_2", "rawTicks", "Counting").is_err());
}

#[test]
fn a_union_can_gain_its_first_text_in_a_row_that_has_one() {
    #[derive(SpacetimeType, Default, Debug, PartialEq)]
    #[sats(crate = spacetimedb_lib)]
    struct Named<T> {
        name: String,
        choice: T,
    }

    let engine = Engine::new(&module_of::<Named<Short>>());
    engine.insert("things", &Named::<Short>::default());
    assert_eq!(engine.publish(&module_of::<Named<Long>>()), Ok(()));
    assert_eq!(engine.only_row::<Named<Long>>("things"), Named::default());
}

#[test]
fn a_new_column_breaks_clients_and_a_new_table_does_not() {
    #[derive(SpacetimeType, Debug, PartialEq)]
    #[sats(crate = spacetimedb_lib)]
    struct Wider {
        value: Unit,
        shield: Option<Shield>,
    }

    let with_shield = |is_column: bool| {
        let mut module = RawModuleDefV10Builder::new();
        let value = ("value", module.add_type::<Unit>());
        let shield = ("shield", module.add_type::<Option<Shield>>());
        module.add_reducer("take", ProductType::from([value.clone()]));
        if is_column {
            let row = ProductType::from([value, shield]);
            let table = module.build_table_with_new_type("things", row, true);
            table.with_default_column_value(1, value_serialize(&None::<Shield>)).finish();
        } else {
            module.build_table_with_new_type("things", [value], true).finish();
            module.build_table_with_new_type("shields", [shield], true).finish();
        }
        to_wasm(module)
    };
    let unit = Unit { hp2: 7, ..Unit::default() };
    let [one, other] = [(); 2].map(|()| Engine::new(&module_of::<Unit>()));
    assert_eq!(one.publish(&with_shield(false)), Ok(()));

    other.insert("things", &unit);
    assert!(other.publish(&with_shield(true)).is_err());
    assert_eq!(other.publish_breaking_clients(&with_shield(true)), Ok(()));
    assert_eq!(other.only_row::<Wider>("things"), Wider { value: unit, shield: None });
}
