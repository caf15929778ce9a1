//! A dash that the client predicts under lightyear, and that is rolled back.

use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use lightyear::prelude::input::native::{ActionState, InputMarker, InputPlugin};
use lightyear::prelude::*;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::{Hero, Input, Log, Torch, find, frame, hero, log_heroes, ticks};
use crate::link::{Conditions, ROUGH, lag};
use crate::session::{Network, Session, Setup};

#[derive(Resource, Default)]
struct Pressed(Input);

/// The rules are the same on both sides.
fn rules(app: &mut App, _: bool) {
    let press =
        |mut pressed: ResMut<Pressed>,
         players: Query<&mut ActionState<Input>, With<InputMarker<Input>>>| {
            players.into_iter().for_each(|mut input| input.0 = std::mem::take(&mut pressed.0));
        };
    let dash = |frame: Res<Frame>, heroes: Query<(&mut Hero, &ActionState<Input>)>| {
        for (mut hero, input) in heroes.into_iter().filter(|(_, input)| input.dash) {
            if hero.dash.try_use(&frame, 1) {
                (hero.dashes, hero.target) = (hero.dashes + 1, input.aim);
            }
        }
    };
    let count = |regained: On<ChargeRegained<Hero>>, mut heroes: Query<&mut Hero>| {
        heroes.get_mut(regained.entity).unwrap().regained += regained.count() as i32;
    };
    app.add_plugins(InputPlugin::<Input>::default())
        .init_resource::<Pressed>()
        .add_systems(
            FixedPreUpdate,
            press
                .in_set(client::input::InputSystems::WriteClientInputs)
                .run_if(not(is_in_rollback)),
        )
        .add_systems(FixedUpdate, dash)
        .add_observer(count);
    log_heroes(app);
}

fn playing(conditions: Conditions) -> Session {
    let mut session = Session::joined(Network::Lightyear, conditions, rules);
    session.run(60);
    let entity = session.spawn_hero(1, |_, _| {});
    let owner = ControlledBy { owner: session.clients[0].ends.unwrap()[0], lifetime: default() };
    let predicted = (PredictionTarget::to_clients(NetworkTarget::All), owner);
    session.server.world_mut().entity_mut(entity).insert(predicted);
    session.run(60);
    let (own, _) = find(session.client(), 1).unwrap();
    session.client().world_mut().entity_mut(own).insert(InputMarker::<Input>::default());
    session.run(30);
    session
}

fn press(session: &mut Session) {
    let (own, _) = find(session.client(), 1).unwrap();
    session.client().insert_resource(Pressed(Input { dash: true, aim: own.into() }));
    session.run(1);
}

fn rollbacks(session: &mut Session) -> u32 {
    session.client().world().resource::<PredictionMetrics>().rollbacks
}

#[track_caller]
fn assert_heroes_agree(session: &mut Session) {
    let [(entity, sent), (own, shown)] =
        [find(&mut session.server, 1).unwrap(), find(session.client(), 1).unwrap()];
    let target = if sent.target == entity.into() { own.into() } else { sent.target };
    assert_eq!(shown, Hero { target, ..sent });
}

fn events(app: &App) -> Vec<(u64, bool)> {
    app.world()
        .resource::<Log>()
        .0
        .iter()
        .map(|(number, is_replay, _)| (*number, *is_replay))
        .collect()
}

#[test]
fn a_dash_that_is_predicted_rightly_shows_at_once_and_needs_no_rollback() {
    let mut session = playing(lag(5));
    let before = rollbacks(&mut session);
    press(&mut session);
    assert_eq!(find(session.client(), 1).unwrap().1.dashes, 1);
    assert_eq!(find(&mut session.server, 1).unwrap().1.dashes, 0);
    session.run(60);
    assert_heroes_agree(&mut session);
    assert_eq!((rollbacks(&mut session), Log::of(&session.server).len()), (before, 1));
    assert_eq!(events(&session.clients[0].app), events(&session.server));
}

#[test]
fn a_dash_that_the_server_refuses_is_rolled_back() {
    let mut session = playing(lag(5));
    let before = rollbacks(&mut session);
    session.change_hero(1, |hero, frame| assert!(hero.dash.try_use(frame, 2)));
    press(&mut session);
    assert_eq!(find(session.client(), 1).unwrap().1.dashes, 1);
    session.run(80);
    assert!(rollbacks(&mut session) > before);
    let shown = find(session.client(), 1).unwrap().1;
    assert_eq!((shown.dashes, shown.regained), (0, 2));
    assert_heroes_agree(&mut session);
}

#[test]
fn an_event_comes_in_each_run_of_its_tick_and_counts_once_in_the_state() {
    let mut session = playing(lag(5));
    let now = frame(session.client());
    session.client().world_mut().spawn(Hero { attack: ticks(&now, 21), ..hero(9, &now) });
    session.spawn_hero(2, |hero, frame| hero.attack = ticks(frame, 21));
    press(&mut session);
    // Each of these changes is a surprise, and so a rollback.
    for _ in 0..60 {
        session.change_hero(1, |hero, _| hero.dashes += 100);
        session.run(1);
        session.assert_frames_agree(0);
        assert!(find(session.client(), 1).unwrap().1.regained <= 1);
    }
    session.run(30);
    assert_heroes_agree(&mut session);
    assert_eq!(find(session.client(), 1).unwrap().1.regained, 1);

    let of = |app: &App, id: &str| {
        let log = app.world().resource::<Log>().0.iter().filter(|it| it.2.starts_with(id));
        Vec::from_iter(log.map(|(number, is_replay, _)| (*number, *is_replay)))
    };
    let (tick, client) = (of(&session.server, "1")[0].0, &session.clients[0].app);
    let runs = of(client, "1");
    assert!(runs.len() > 5 && runs[0] == (tick, false), "{runs:?}");
    assert!(runs[1..].iter().all(|run| *run == (tick, true)), "{runs:?}");
    // The server's other hero and the client's own are not rolled back.
    assert!(matches!((&of(client, "2")[..], &of(client, "9")[..]), ([(_, false)], [(_, false)])));
}

#[test]
fn predictions_settle_on_the_servers_state_through_pauses_on_a_rough_link() {
    let mut session = playing(ROUGH);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..600 {
        match random.u32(..60) {
            0..4 => press(&mut session),
            4 => session.change_hero(1, |hero, frame| _ = hero.dash.try_use(frame, 1)),
            5 => session.set_scale([0.0, 0.3, 1.0, 1.0][random.usize(..4)]),
            _ => session.run(1),
        }
    }
    session.set_scale(1.0);
    session.run(120);
    assert!(rollbacks(&mut session) > 5 && find(session.client(), 1).unwrap().1.dashes > 10);
    assert_heroes_agree(&mut session);
    session.assert_frames_agree(0);
}

#[test]
fn a_predicted_entity_has_no_events_from_before_the_join_and_is_predicted_after_a_load() {
    let mut session = Session::new(Network::Lightyear, lag(5), 1, |app, is_server| {
        (!is_server).then(|| log_heroes(app));
    });
    let entity = session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
    session
        .server
        .world_mut()
        .entity_mut(entity)
        .insert(PredictionTarget::to_clients(NetworkTarget::All));
    session.run(300);
    let save = session.server.world().save_state::<crate::game::Components>().unwrap();
    session.join();
    for _ in 0..2 {
        session.run(90);
        let (own, _) = find(session.client(), 1).unwrap();
        assert!(session.client().world().entity(own).contains::<Predicted>());
        assert_eq!(Log::of(session.client()), [""; 0]);
        session.server.world_mut().load_state::<crate::game::Components>(&save).unwrap();
    }
}

#[test]
fn a_game_can_predict_a_declared_component_in_its_own_way() {
    let mut session = Session::joined(Network::Lightyear, lag(5), |app, _| {
        app.add_plugins(TimerPlugin::<crate::game::Components>::new(60).with_lightyear());
        app.component::<Hero>().predict().with_rollback_condition(|a, b| a.id != b.id);
    });
    let entity = session.spawn_hero(1, |_, _| {});
    session
        .server
        .world_mut()
        .entity_mut(entity)
        .insert(PredictionTarget::to_clients(NetworkTarget::All));
    session.run(40);
    session.change_hero(1, |hero, _| hero.dashes = 1);
    session.run(40);
    assert_eq!(find(session.client(), 1).unwrap().1.dashes, 0);
}

#[test]
fn a_time_scale_is_rolled_back_and_observers_can_tell_that_from_play() {
    let mut session = Session::joined(Network::Lightyear, lag(5), |app, _| {
        app.add_observer(|_: On<Remove, TimeScale>, mut world: DeferredWorld| {
            let is_loading = world.resource::<LoadStatus>().is_loading();
            Log::add(&mut world, format!("loading: {is_loading}"));
        });
    });
    let entity =
        session.spawn_hero(1, |hero, frame| hero.spell = LocalTimer::from_seconds(frame, 9));
    let predicted = (PredictionTarget::to_clients(NetworkTarget::All), TimeScale::new(0.5));
    session.server.world_mut().entity_mut(entity).insert(predicted);
    session.run(40);
    session.server.world_mut().entity_mut(entity).remove::<TimeScale>();
    session.run(40);
    assert_eq!(Log::of(&session.server), ["loading: false"]);
    assert_eq!(Log::of(session.client()), ["loading: true"]);
    assert_heroes_agree(&mut session);
}

#[test]
fn a_tracked_component_has_the_servers_events_until_the_game_predicts_it() {
    fn torches(app: &mut App, _: bool) {
        app.add_plugins(FramePlugin::new(60).with_lightyear()).track_component::<Torch>();
        app.add_observer(|_: On<TimerEnded<Torch>>, mut world: DeferredWorld| {
            Log::add(&mut world, "dark".into())
        });
    }
    let predicted: Setup = |app, is_server| {
        torches(app, is_server);
        app.component::<Torch>().predict();
    };
    for (setup, is_predicted) in [(torches as Setup, false), (predicted, true)] {
        let mut session = Session::joined(Network::Lightyear, lag(5), setup);
        let torch = Torch { fuel: ticks(&frame(&session.server), 60), bearer: default() };
        session.spawn((torch, PredictionTarget::to_clients(NetworkTarget::All)));
        session.run(90);
        let [(sent, _)] = events(&session.server)[..] else { panic!("the server has one end") };
        let [(shown, _)] = events(session.client())[..] else { panic!("the client has one end") };
        assert_eq!(shown == sent, is_predicted);
    }
}
