//! Holds each update of a column to its outcome. `tests/host` has this module too, on its own `republish`.

use spacetimedb_lib::SpacetimeType;
use spacetimedb_lib::de::DeserializeOwned;
use spacetimedb_lib::ser::Serialize;
use timer_dsl::engines::spacetimedb::{check_columns, describe_columns};
use timer_dsl::prelude::*;

use crate::republish;

#[derive(Debug, PartialEq)]
enum Outcome {
    Kept,
    Manual,
    Misread,
}

/// A row is kept if it reads as a save of the same value does, since saves follow the meaning.
/// `check_columns` must agree.
fn outcome<Old, New>(row: &Old) -> Outcome
where
    Old: SpacetimeType + Serialize + Save,
    New: SpacetimeType + DeserializeOwned + Save + PartialEq,
{
    let Some(read) = republish::<Old, New>(row) else { return Outcome::Manual };
    let meant = save::from_slice::<New>(&save::to_vec(&Frame::new(60), row).unwrap());
    let is_kept = matches!((read, meant), (Ok(read), Ok((_, meant))) if read == meant);
    let checked = check_columns::<New>(&describe_columns::<Old>());
    assert_eq!(checked.is_ok(), is_kept, "{checked:?}");
    if is_kept { Outcome::Kept } else { Outcome::Misread }
}

macro_rules! updates {
    ($($name:ident: $outcome:ident { $($old:tt)* } => { $($new:tt)* } $(with $row:expr)?;)*) => {$(
        #[test]
        fn $name() {
            mod old {
                timer_dsl::qtn! { #pragma spacetimedb $($old)* }
            }
            mod new {
                timer_dsl::qtn! { #pragma spacetimedb $($new)* }
            }
            use old::*;
            let rows = [Row::default(), $($row)?];
            let last = rows.last().unwrap();
            assert_eq!(outcome::<Row, new::Row>(last), Outcome::$outcome);
        }
    )*};
}

// `qtn check --against` is held to the same table.
include!("../../../../timer-cli/tests/against/column_updates.rs");
