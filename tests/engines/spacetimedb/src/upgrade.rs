//! What the first reducer after a republish does: it checks the rows, and gives them the new numbers.

use std::sync::LazyLock;

use spacetimedb::{ReducerContext, Table, table};
use timer_dsl::engines::spacetimedb::{check_columns, describe_columns};
use timer_dsl::save;

use crate::game::{self, Origins};
use crate::tables::*;

/// One row, private: the build that the other rows are up to date with.
#[table(accessor = release)]
pub struct Release {
    #[primary_key]
    id: u8,
    checksum: u64,
    /// A save of [`Origins`], which unlike a column outlives any change to the components.
    origins: Vec<u8>,
}

/// What the columns of each table meant to that build.
#[table(accessor = stored_columns)]
pub struct StoredColumns {
    #[primary_key]
    name: String,
    description: Vec<u8>,
}

/// It covers all that [`upgrade`] depends on.
static CHECKSUM: LazyLock<u64> = LazyLock::new(|| {
    let columns = vec![
        describe_columns::<TickState>(),
        describe_columns::<Arena>(),
        describe_columns::<Entity>(),
    ];
    save::checksum(&(columns, game::ticker(), game::DATA.checksum()))
});

/// SpacetimeDB runs no reducer on a republish, so each starts with this. It mostly reads one row.
pub fn upgrade(ctx: &ReducerContext) -> Result<(), String> {
    let release = ctx.db.release().id().find(ONLY_ROW);
    if release.as_ref().is_some_and(|release| release.checksum == *CHECKSUM) {
        return Ok(());
    }
    check(ctx, "tick_state", ctx.db.tick_state())?;
    check(ctx, "arena", ctx.db.arena())?;
    check(ctx, "entity", ctx.db.entity())?;

    let (mut state, mut arena) = (load_state(ctx)?, load_arena(ctx)?);
    state.ticker.retune(&game::ticker());
    store_state(ctx, state);

    let frame = arena.frame;
    if let Some(release) = release {
        let (_, origins) = save::from_slice::<Origins>(&release.origins).map_err(text)?;
        origins.retune_globals(&mut arena.globals, &frame);
        ctx.db.arena().id().update(arena);
        for mut entity in ctx.db.entity().iter() {
            if origins.retune(&mut entity.body, &mut entity.dash, &frame) {
                ctx.db.entity().id().update(entity);
            }
        }
        ctx.db.release().id().delete(ONLY_ROW);
    }
    let origins = save::to_vec(&frame, &Origins::new(&frame)).map_err(text)?;
    ctx.db.release().insert(Release { id: ONLY_ROW, checksum: *CHECKSUM, origins });
    Ok(())
}

/// Refuses a table whose rows this build would misread, and else stores its new description.
fn check<T: Table>(ctx: &ReducerContext, name: &str, table: &T) -> Result<(), String> {
    let (stored, name) = (ctx.db.stored_columns(), name.to_owned());
    if let Some(old) = stored.name().find(&name).filter(|_| table.count() > 0) {
        check_columns::<T::Row>(&old.description)
            .map_err(|reason| format!("this build would misread the rows of `{name}`: {reason}"))?;
    }
    stored.name().delete(&name);
    stored.insert(StoredColumns { name, description: describe_columns::<T::Row>() });
    Ok(())
}

fn text(error: save::Error) -> String {
    error.to_string()
}
