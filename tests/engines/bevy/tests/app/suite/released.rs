//! The save of a world that release 2 (commit 6c0bcc3) wrote, which must open for ever.
//!
//! `release-2.save` is never written again. Its game ran at 60 Hz. Every timer was
//! started on frame 0, and the save was made on frame 30, just after game time was slowed to half.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use timer_dsl::{EntityRef, FrameScheduler};

use super::*;

const SAVE: &[u8] = include_bytes!("release-2.save");

qtn! {
    #pragma bevy
    struct Buff { GameTimer Timer; }
    component Animal { Int32 Id; FrameTimer Stun; list<Buff> Buffs; }
    component Hunter { entity_ref Prey; dictionary<entity_ref, Int32> Threat; }
    component Hero {
        LocalTimer Fireball = 2s;
        Charges Dash = 2 x 20 ticks;
        TimedEffect Poison = { duration = 24 ticks, period = 8 ticks, max_stacks = 5 };
        Stopwatch Alive = running;
        SpanRange Taunt = 20s to 40s;
    }
    global { FrameTimer Round; Int32 Lives = 3; entity_ref Leader; }
}

#[derive(Component, Save, Clone, Debug, PartialEq)]
struct Candle {
    wick: GameTimer,
    holder: EntityRef,
}

#[derive(Resource, Save, Clone, Debug, PartialEq)]
struct Night {
    dawn: FrameTimer,
}

#[derive(Component, Clone, Debug, PartialEq)]
struct Position([f32; 2]);

#[derive(Component)]
struct Dormant;

fn track_types(app: &mut App) {
    app.register_disabling_component::<Dormant>();
    app.track_component::<Candle>()
        .track_resource::<Night>()
        .track_resource::<FrameScheduler<EntityRef>>()
        .save_component_as("Position", |position: &Position| position.0, Position)
        .save_component_as("Dormant", |_: &Dormant| (), |()| Dormant);
    log_ends::<Animal>(app);
    log_ends::<Hero>(app);
    log_ends::<Globals>(app);
    log_ends::<Candle>(app);
    log_ends::<Night>(app);
    app.add_observer(|it: On<ChargeRegained<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        log.0.push((frame.number(), format!("{} +{}", it.path(), it.count())));
    })
    .add_observer(|it: On<EffectPulsed<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        log.0.push((frame.number(), format!("{} x{} = {}", it.path(), it.count(), it.weight())));
    })
    .add_observer(|it: On<EffectExpired<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        log.0.push((frame.number(), format!("{} over", it.path())));
    });
}

fn loaded_at(rate: u32) -> App {
    let mut app = app_with(TimerPlugin::<Components>::new(rate));
    track_types(&mut app);
    let prototypes = Prototypes::<Components>::from_text("eggs.toml", "[egg.Animal]\nid = 9");
    app.insert_resource(prototypes.unwrap());
    app.world_mut().spawn_batch([Name::new("menu"), Name::new("cave")]);
    app.world_mut().load_state::<Components>(SAVE).unwrap();
    app
}

fn animal(app: &mut App, id: i32) -> Entity {
    let mut all =
        app.world_mut().query_filtered::<(Entity, &Animal), (Allow<Disabled>, Allow<Dormant>)>();
    all.iter(app.world()).find(|(_, animal)| animal.id == id).unwrap().0
}

#[test]
fn it_has_its_frame_globals_and_declared_components() {
    let mut app = loaded_at(60);
    let [wolf, deer, cub] = [1, 2, 3].map(|id| animal(&mut app, id));
    let (start, now, world) = (Frame::new(60), frame(&app), app.world());
    assert_eq!((now.number(), now.game_time_scale()), (30, Scale::ratio(1, 2)));

    let round = FrameTimer::from_frames(&start, 100);
    assert_eq!(world.resource::<Globals>(), &Globals { round, lives: 2, leader: wolf.into() });
    let buffs = vec![Buff { timer: GameTimer::from_ticks(&start, 40) }];
    let stun = FrameTimer::from_frames(&start, 45);
    assert_eq!(world.get(wolf), Some(&Animal { id: 1, stun, buffs }));
    let threat = [(deer.into(), 20), (cub.into(), 30)].into();
    assert_eq!(world.get(wolf), Some(&Hunter { prey: deer.into(), threat }));

    let lost_prey = world.get::<Hunter>(deer).unwrap().prey.to_entity().unwrap();
    assert!(world.get_entity(lost_prey).is_err());
}

#[test]
fn it_has_its_hierarchy_and_disabled_entities() {
    let mut app = loaded_at(60);
    let [wolf, deer, cub, bear] = [1, 2, 3, 4].map(|id| animal(&mut app, id));
    assert_eq!(all::<Name>(&mut app).len(), 2, "the load finds the cave, and makes no other");
    let world = app.world();
    let parent = |child| world.get::<ChildOf>(child).unwrap().parent();
    assert_eq!(**world.get::<Children>(wolf).unwrap(), [cub, deer]);
    assert_eq!(world.get(parent(wolf)), Some(&Name::new("cave")));
    assert_eq!(world.get::<Name>(parent(bear)), None);

    let state =
        |entity| (world.get::<Disabled>(entity).is_some(), world.get::<Dormant>(entity).is_some());
    assert_eq!([deer, cub, bear].map(state), [(false, false), (true, false), (false, true)]);
}

#[test]
fn it_has_its_gameplay_types() {
    let mut app = loaded_at(60);
    let [deer, cub] = [2, 3].map(|id| animal(&mut app, id));
    let (now, world) = (frame(&app), app.world());
    assert_eq!(world.get(deer), Some(&TimeScale::new(0.25)));
    let slowed = world.get::<Hero>(deer).unwrap();
    assert_eq!(slowed.fireball.time_scale(), Scale::ratio(1, 4));
    assert_eq!(slowed.fireball.remaining(&now).to_seconds(&now), fp!(1.875));
    assert_eq!(slowed.alive.elapsed(&now).to_seconds(&now), fp!(0.125));
    assert_eq!(slowed.taunt.to_string(), "20s to 40s");

    let mut poisoned = *world.get::<Hero>(cub).unwrap();
    assert_eq!(poisoned.dash.available(&now), 1);
    assert_eq!(poisoned.poison.take_pulses(&now).weight, fp!(6));
}

#[test]
fn it_has_its_tracked_types_at_any_rate() {
    for rate in [60, 30] {
        let mut app = loaded_at(rate);
        let [wolf, deer] = [1, 2].map(|id| animal(&mut app, id));
        let (now, candles) = (frame(&app), all::<Candle>(&mut app));
        let [Candle { wick, holder }] = candles[..] else { panic!("{candles:?}") };
        assert_eq!((wick.remaining_seconds(&now), holder), (fp!(0.5), wolf.into()));

        let world = app.world_mut();
        assert_eq!(world.get(wolf), Some(&Position([1.5, -2.0])));
        assert_eq!(world.resource::<Night>().dawn.remaining_seconds(&now), fp!(1.5));
        let mut revivals = world.resource_mut::<FrameScheduler<EntityRef>>();
        let mut later = now;
        later.advance_by((rate / 2 - 1).into());
        assert_eq!(revivals.drain(&later).count(), 0);
        later.advance();
        let due: Vec<_> = revivals.drain(&later).map(|due| due.value).collect();
        assert_eq!(due, [deer.into()]);
    }
}

#[test]
fn an_entity_that_waited_for_its_prototype_gets_it() {
    let mut app = loaded_at(60);
    let ids: Vec<_> = all::<Animal>(&mut app).iter().map(|animal| animal.id).collect();
    assert_eq!(ids.iter().filter(|id| **id == 9).count(), 1, "{ids:?}");
}

#[test]
fn its_events_come_once_with_those_that_the_disabled_cub_was_owed() {
    let mut app = loaded_at(60);
    let cub = animal(&mut app, 3);
    app.world_mut().entity_mut(cub).remove::<Disabled>();
    run(&mut app, 100);
    let expected = [
        (30, "stun"),
        (30, "dash +1"),
        (30, "poison x3 = 6"),
        (30, "poison over"),
        (45, "stun"),
        (50, "buffs[0].timer"),
        (50, "dash +1"),
        (90, "wick"),
        (100, "round"),
        (120, "dawn"),
    ];
    assert_eq!(logged(&app), expected);
}
