use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use timer_dsl::{EntityRef, FrameScheduler};

use super::*;

fn with_health(health: i32) -> Character {
    Character { health, ..default() }
}

fn find(app: &mut App, health: i32) -> Entity {
    let mut all = app.world_mut().query_filtered::<(Entity, &Character), Allow<Disabled>>();
    all.iter(app.world()).find(|(_, character)| character.health == health).unwrap().0
}

fn saved(app: &App) -> Vec<u8> {
    app.world().save_state::<Components>().unwrap()
}

/// Loads into an app whose entity ids are unlike those of the save.
fn loaded(bytes: &[u8]) -> App {
    let mut app = new_app();
    log_ends::<Character>(&mut app);
    log_ends::<Globals>(&mut app);
    app.world_mut().spawn_batch(vec![with_health(-1); 7]);
    app.world_mut().load_state::<Components>(bytes).unwrap();
    app
}

fn hunting_party() -> App {
    let mut app = new_app();
    run(&mut app, 30);
    let world = app.world_mut();
    let [wolf, deer, cub] = [1, 2, 3].map(|health| world.spawn(with_health(health)).id());
    let threat = [(deer.into(), 20), (cub.into(), 30)].into();
    world.entity_mut(wolf).insert(Hunter { prey: deer.into(), threat }).add_children(&[cub, deer]);
    world.entity_mut(deer).insert((Hunter::default(), Torch::default()));
    world.entity_mut(cub).insert(Disabled);
    world.resource_mut::<Globals>().leader = wolf.into();
    world.resource_mut::<Frame>().set_game_time_scale(0.5);
    app
}

#[test]
fn references_between_entities_are_kept() {
    let mut app = loaded(&saved(&hunting_party()));
    let [wolf, deer, cub] = [1, 2, 3].map(|health| find(&mut app, health));
    let world = app.world();
    let threat = [(deer.into(), 20), (cub.into(), 30)].into();
    assert_eq!(world.get(wolf), Some(&Hunter { prey: deer.into(), threat }));
    assert_eq!(world.get(deer), Some(&Hunter::default()));
    assert_eq!(world.resource::<Globals>().leader, wolf.into());
    assert_eq!(**world.get::<Children>(wolf).unwrap(), [cub, deer]);
    assert!(world.entity(cub).contains::<Disabled>() && world.entity(deer).contains::<Torch>());
}

#[test]
fn a_loaded_world_saves_to_the_same_bytes() {
    let party = hunting_party();
    let mut app = loaded(&saved(&party));
    assert_eq!(frame(&app), frame(&party));
    assert_eq!(saved(&app), saved(&party));
    app.world_mut().load_state::<Components>(&saved(&party)).unwrap();
    assert_eq!(saved(&app), saved(&party));
}

#[test]
fn a_load_replaces_declared_entities_and_leaves_the_rest() {
    let mut app = new_app();
    let bytes = saved(&app);
    let camera = app.world_mut().spawn(Name::new("camera")).id();
    let goblin = app.world_mut().spawn(with_health(1)).with_child(with_health(2)).id();
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    assert!(app.world().get_entity(camera).is_ok() && app.world().get_entity(goblin).is_err());
    assert_eq!(app.world_mut().query::<&Character>().iter(app.world()).count(), 0);
}

#[test]
fn references_out_of_the_save_stay_distinct_and_reach_nothing() {
    let mut app = new_app();
    let [dead, unsaved] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    app.world_mut().despawn(dead);
    let threat = [(dead.into(), 1), (unsaved.into(), 2)].into();
    app.world_mut().spawn((with_health(1), Hunter { prey: dead.into(), threat }));

    let mut app = loaded(&saved(&app));
    app.world_mut().spawn_batch(vec![Name::new("later"); 300]);
    let wolf = find(&mut app, 1);
    let hunter = app.world().get::<Hunter>(wolf).unwrap();
    assert_eq!((hunter.threat.len(), hunter.threat[&hunter.prey]), (2, 1));
    assert!(
        hunter.threat.keys().all(|key| app.world().get_entity(key.to_entity().unwrap()).is_err())
    );
}

#[test]
fn a_damaged_save_changes_nothing() {
    let mut app = hunting_party();
    let bytes = saved(&app);
    assert!(app.world_mut().load_state::<Components>(&bytes[..bytes.len() - 1]).is_err());
    assert_eq!(saved(&app), bytes);
}

#[test]
fn an_end_that_was_reported_is_not_again_after_a_load() {
    let mut app = new_app();
    log_ends::<Character>(&mut app);
    app.world_mut().spawn_batch([stunned(&Frame::new(60), 2), stunned(&Frame::new(60), 4)]);
    run(&mut app, 2);
    assert_eq!(logged(&app), [(2, "stun")]);
    let mut app = loaded(&saved(&app));
    run(&mut app, 5);
    assert_eq!(logged(&app), [(4, "stun")]);
}

#[test]
fn an_end_that_was_not_reported_yet_is_after_a_load() {
    let mut app = loaded(&saved(&new_app()));
    run(&mut app, 2);
    let now = frame(&app);
    app.world_mut().spawn(stunned(&now, 0));
    app.world_mut().resource_mut::<Globals>().round = FrameTimer::from_frames(&now, 0);
    let mut app = loaded(&saved(&app));
    run(&mut app, 5);
    assert_eq!(logged(&app), [(2, "round"), (2, "stun")]);
}

#[test]
fn a_save_made_by_an_observer_keeps_the_ends_that_come_after_it() {
    #[derive(Resource)]
    struct Autosave(Vec<u8>);

    let mut app = loaded(&saved(&new_app()));
    app.world_mut().spawn(stunned(&Frame::new(60), 2));
    app.world_mut().resource_mut::<Globals>().round = FrameTimer::from_frames(&Frame::new(60), 2);
    app.add_observer(|_: On<TimerEnded<Globals>>, world: &World, mut commands: Commands| {
        commands.insert_resource(Autosave(world.save_state::<Components>().unwrap()));
    });
    run(&mut app, 5);
    let mut app = loaded(&app.world().resource::<Autosave>().0);
    run(&mut app, 5);
    assert_eq!(logged(&app), [(2, "stun")]);
}

#[test]
fn a_save_from_another_rate_keeps_its_seconds() {
    let mut slow = app_with(TimerPlugin::<Components>::new(30));
    slow.world_mut().resource_mut::<Frame>().advance_by(30);
    let character = stunned(&frame(&slow), 45);
    slow.world_mut().spawn(character);
    let mut app = loaded(&saved(&slow));
    assert_eq!((frame(&app).update_rate(), frame(&app).number()), (60, 60));
    run(&mut app, 100);
    assert_eq!(logged(&app), [(150, "stun")]);
}

#[test]
fn extra_state_has_its_references_kept() {
    let mut party = hunting_party();
    let mut revivals = FrameScheduler::<EntityRef>::new();
    let handle = revivals.insert(&frame(&party), Span::ticks(5), find(&mut party, 2).into());
    let state = WorldState::<Components, _>::capture_with(party.world(), revivals);
    let bytes = save::to_vec(&frame(&party), &state).unwrap();

    let mut app = new_app();
    let (frame, state): (_, WorldState<Components, FrameScheduler<EntityRef>>) =
        save::from_slice(&bytes).unwrap();
    let mut revivals = state.restore(app.world_mut(), frame);
    assert_eq!(revivals.cancel(handle), Some(find(&mut app, 2).into()));
}

mod first_release {
    timer_dsl::qtn! {
        #pragma bevy
        component Character { FrameTimer Stun; }
    }
}

#[test]
fn a_save_of_an_older_game_gets_the_new_defaults() {
    let mut old = app_with(TimerPlugin::<first_release::Components>::new(60));
    old.world_mut().spawn(first_release::Character { stun: stunned(&Frame::new(60), 3).stun });
    let bytes = old.world().save_state::<first_release::Components>().unwrap();

    let mut app = hunting_party();
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    let hero = find(&mut app, 100);
    assert_eq!(app.world().get::<Character>(hero).unwrap().stun.remaining_frames(&frame(&app)), 3);
    assert_eq!(app.world().resource::<Globals>(), &Globals { lives: 3, ..default() });
}

#[test]
fn restore_converts_a_save_from_another_rate() {
    let mut slow = app_with(TimerPlugin::<Components>::new(30));
    slow.world_mut().resource_mut::<Frame>().advance_by(30);
    let character = stunned(&frame(&slow), 45);
    slow.world_mut().spawn(character);
    let (saved_on, state) = save::from_slice::<WorldState<Components>>(&saved(&slow)).unwrap();
    let mut app = new_app();
    state.restore(app.world_mut(), saved_on);
    assert_eq!(frame(&app).update_rate(), 60);
    assert_eq!(saved(&app), saved(&loaded(&saved(&slow))));
}

#[test]
fn an_end_that_waits_for_its_entity_to_be_enabled_outlives_a_save() {
    let mut app = loaded(&saved(&new_app()));
    app.world_mut().spawn((Character { health: 1, ..stunned(&Frame::new(60), 2) }, Disabled));
    run(&mut app, 5);
    let mut app = loaded(&saved(&app));
    run(&mut app, 2);
    let sleeper = find(&mut app, 1);
    app.world_mut().entity_mut(sleeper).remove::<Disabled>();
    run(&mut app, 5);
    assert_eq!(logged(&app), [(7, "stun")]);
}

fn parent_of(app: &mut App, health: i32) -> Entity {
    let child = find(app, health);
    app.world().get::<ChildOf>(child).expect("it has a parent").parent()
}

#[test]
fn a_parent_that_is_not_declared_gets_its_children_back() {
    let mut app = new_app();
    let roots =
        [1, 2].map(|health| app.world_mut().spawn_empty().with_child(with_health(health)).id());
    let bytes = saved(&app);
    let first = find(&mut app, 1);
    app.world_mut().despawn(first);
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    assert_eq!([1, 2].map(|health| parent_of(&mut app, health)), roots);
    assert_eq!(saved(&app), bytes);
}

#[test]
fn in_another_run_a_parent_is_found_by_its_name_or_made_anew() {
    let mut old = new_app();
    old.world_mut().spawn(Name::new("cave")).with_child(with_health(1));
    old.world_mut().spawn_empty().with_child(with_health(2)).with_child(with_health(3));
    let mut app = new_app();
    let [_, cave] = ["menu", "cave"].map(|name| app.world_mut().spawn(Name::new(name)).id());
    app.world_mut().load_state::<Components>(&saved(&old)).unwrap();
    assert_eq!(parent_of(&mut app, 1), cave);
    assert_eq!(parent_of(&mut app, 2), parent_of(&mut app, 3));
    assert_eq!(saved(&app), saved(&old));
}

#[test]
fn a_plain_entity_between_two_declared_ones_is_kept() {
    let mut app = new_app();
    app.world_mut()
        .spawn((with_health(1), children![(Name::new("hand"), children![with_health(2)])]));
    let mut app = loaded(&saved(&app));
    let hand = parent_of(&mut app, 2);
    let body = find(&mut app, 1);
    assert_eq!(app.world().get::<ChildOf>(hand), Some(&ChildOf(body)));
    assert_eq!(app.world().get::<Name>(hand).unwrap().as_str(), "hand");
}

#[test]
fn observers_can_tell_a_load_from_play() {
    let mut app = new_app();
    app.init_resource::<Log>().add_observer(
        |_: OnRemove<Character>, status: Res<LoadStatus>, mut log: ResMut<Log>| {
            log.0.push((status.is_loading().into(), String::new()));
        },
    );
    app.world_mut().spawn(with_health(1));
    let bytes = saved(&app);
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    let goblin = find(&mut app, 1);
    app.world_mut().despawn(goblin);
    assert_eq!(logged(&app), [(1, ""), (0, "")]);
}

/// The state as the first release of this library declared it.
mod library_release_1 {
    use timer_dsl::{EntityRef, Save};

    #[derive(Save)]
    pub struct WorldState<C, X = ()> {
        pub resources: C,
        pub entities: Vec<SavedEntity<C>>,
        pub unreported_ends: Vec<SavedEnd>,
        pub extra: X,
    }

    #[derive(Save)]
    pub struct SavedEntity<C> {
        pub components: C,
        pub children: Vec<EntityRef>,
        pub is_disabled: bool,
    }

    #[derive(Save)]
    pub struct SavedEnd {
        pub entity: EntityRef,
        pub component: String,
        pub path: String,
    }
}

#[test]
fn a_state_of_the_first_release_loads_whole() {
    use library_release_1::{SavedEnd, SavedEntity};

    let start = Frame::new(60);
    let components = Components { character: Some(stunned(&start, 0)), ..default() };
    let (entity, component, path) = (EntityRef::from_bits(1), "Character".into(), "stun".into());
    let old = library_release_1::WorldState {
        resources: Components { globals: Some(default()), ..default() },
        entities: vec![SavedEntity { components, children: vec![], is_disabled: false }],
        unreported_ends: vec![SavedEnd { entity, component, path }],
        extra: (),
    };
    let mut app = loaded(&save::to_vec(&start, &old).unwrap());
    // Read by the old declaration, which leaves out the fields that came later.
    let (_, again): (_, library_release_1::WorldState<Components>) =
        save::Options::new().drop_unknown(true).from_slice(&saved(&app)).unwrap();
    assert_eq!(save::diff(&again, &old).to_string(), "");
    run(&mut app, 3);
    assert_eq!(logged(&app), [(0, "stun")]);
}
