//! What a module needs after a republish. `tests/host` has the whole of it, on the engine.

use spacetimedb::{Identity, SpacetimeType};
use timer_dsl::engines::spacetimedb::{Column, check_columns, describe_columns};
use timer_dsl::prelude::*;
use timer_dsl::{GameScheduler, Ticker};

use crate::columns::Everything;

#[derive(SpacetimeType)]
enum Choice<T> {
    Nothing,
    Items(Vec<Option<T>>),
}

#[derive(SpacetimeType)]
struct Row<T> {
    player: Identity,
    choice: Choice<T>,
}

fn check<Old: SpacetimeType + 'static, New: SpacetimeType + 'static>() -> Result<(), String> {
    check_columns::<Row<New>>(&describe_columns::<Row<Old>>())
}

#[test]
fn the_check_sees_our_types_inside_the_modules_own() {
    assert_eq!(check::<Everything, Everything>(), Ok(()));
    let reason = "`choice.Items[]` changes from FrameTimer to GameTimer";
    assert_eq!(check::<FrameTimer, GameTimer>(), Err(reason.into()));
}

#[test]
fn the_check_sees_into_the_entries_of_a_scheduler() {
    type Entries<T> = Column<GameScheduler<T>>;
    assert_eq!(check::<Entries<i32>, Entries<i64>>(), Ok(()));
    let reason = "`choice.Items[].slots[]` is stored as bytes, and their layout changes";
    assert_eq!(check::<Entries<i32>, Entries<u32>>(), Err(reason.into()));
}

#[test]
fn a_damaged_description_is_an_error_and_no_panic() {
    let stored = describe_columns::<Everything>();
    for at in 0..stored.len() {
        assert!(check_columns::<Everything>(&stored[..at]).unwrap_err().contains("is damaged"));
        let mut changed = stored.clone();
        changed[at] ^= 1 << (at % 8);
        let _ = check_columns::<Everything>(&changed);
    }
}

#[test]
fn a_retuned_ticker_keeps_its_time_and_takes_the_new_cap() {
    let mut ticker = Ticker::per_second(20).with_delta_cap(1);
    ticker.start(7);
    let before = ticker;
    ticker.retune(&Ticker::per_second(20).with_delta_cap(1));
    assert_eq!(ticker, before);

    ticker.retune(&Ticker::per_second(10).with_delta_cap(2));
    let tick = ticker.measure(10).unwrap();
    assert_eq!((tick.delta.as_secs(), tick.dropped.as_secs()), (2, 1));
}
