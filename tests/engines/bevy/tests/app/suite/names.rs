//! Glob imports of Bevy's prelude, of ours and of the engine's module, beside a game's own names.

mod game {
    use bevy::prelude::*;
    use timer_dsl::prelude::*;

    use crate::engine::*;

    qtn! {
        #pragma bevy
        component Charges { Int32 Count = 2; GameTimer Fuse = 1 ticks; }
        component Miner { Charges Dynamite; Stopwatch Shift = running; }
    }

    #[derive(Resource)]
    pub struct TimeScale(pub u8);

    pub fn use_one(
        ended: On<TimerEnded<Charges>>,
        scale: Res<TimeScale>,
        mut all: Query<&mut Charges>,
    ) {
        all.get_mut(ended.entity).unwrap().count -= i32::from(scale.0);
    }
}

use game::{Charges, Components, Miner, MinerPrototype};

use super::*;

#[test]
fn a_games_own_type_wins_over_an_imported_one_of_its_name() {
    let mut app = app_with(TimerPlugin::<Components>::new(60));
    app.insert_resource(game::TimeScale(1)).add_observer(game::use_one);
    let Miner { dynamite, shift } = MinerPrototype::default().materialize(&frame(&app));
    app.world_mut().spawn(dynamite);
    run(&mut app, 3);
    assert_eq!(all::<Charges>(&mut app)[0].count, 1);
    assert_eq!(Stopwatch::elapsed(&shift, &frame(&app)), Span::ticks(3));
}

/// A name that two of the globs have would be ambiguous here, and fail to compile.
#[test]
fn no_name_is_in_bevys_prelude_too() {
    use std::any::type_name;

    use bevy::prelude::*;
    use timer_dsl::prelude::*;

    use crate::engine::*;

    for name in [
        type_name::<(LocalTimer, Charges, TimedEffect, Stopwatch, SpanRange)>(),
        type_name::<(TimeScale, LoadStatus, FieldId<()>, ChargeRegained<()>)>(),
        type_name::<(EffectPulsed<()>, EffectExpired<()>)>(),
        std::any::type_name_of_val(&(every, once_after)),
    ] {
        assert!(name.split(", ").all(|item| item.contains("timer_")), "{name}");
    }
    assert!(type_name::<Time>().starts_with("bevy_time"));
}
