//! What is replicated, and what that costs.

use bevy::prelude::*;
use bevy_replicon::prelude::AppRuleExt;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::*;
use crate::link::{ROUGH, lag};
use crate::session::{BOTH, Network, Session};

#[test]
fn components_resources_and_time_scales_arrive_with_their_references_mapped() {
    for network in BOTH {
        let mut session = Session::new(network, ROUGH, 1, |_, _| {});
        session.join();
        session.client().world_mut().spawn_batch((0..100).map(|_| ())).count();
        let now = frame(&session.server);
        let first =
            session.spawn_hero(1, |hero, frame| hero.spell = LocalTimer::from_seconds(frame, 60));
        let torch = Torch { fuel: ticks(&now, 9000), bearer: first.into() };
        let second = Hero { target: first.into(), ..hero(2, &now) };
        session.spawn((second, torch.clone(), Brain::default(), Team { number: 7 }));
        session.server.world_mut().entity_mut(first).insert(TimeScale::new(0.5));
        session.server.insert_resource(Globals { leader: first.into(), score: 5, ..default() });
        session.server.insert_resource(Storm(torch.fuel));
        session.run(120);

        let sent = find(&mut session.server, 1).unwrap().1;
        let [(own, hero), (second, other)] = [1, 2].map(|id| find(session.client(), id).unwrap());
        let world = session.client().world_mut();
        assert!(own != first && hero == sent && other.target == own.into());
        assert_eq!(world.get(own), Some(&TimeScale::new(0.5)));
        assert_eq!(world.get(second), Some(&Torch { bearer: own.into(), ..torch }));
        assert_eq!(
            (world.get(second), world.get::<Brain>(second)),
            (Some(&Team { number: 7 }), None)
        );
        let globals = Globals { leader: own.into(), score: 5, ..default() };
        assert_eq!((world.resource(), world.resource()), (&globals, &Storm(torch.fuel)));

        world.resource_mut::<Globals>().score = 1000;
        session.server.world_mut().remove_resource::<Storm>();
        session.run(60);
        assert_eq!(session.client().world().resource::<Globals>(), &globals);
        assert!(!session.client().world().contains_resource::<Storm>());

        session.restart_server();
        session.server.world_mut().resource_mut::<Globals>().score = 6;
        session.connect(0);
        session.run(120);
        assert_eq!(
            session.client().world().resource::<Globals>(),
            &Globals { score: 6, ..default() }
        );
    }
}

#[test]
fn replicons_own_calls_take_globals_and_time_scale_with_or_without_ours() {
    fn by_hand(app: &mut App, plugin: TimerPlugin<Components>) {
        app.add_plugins(plugin)
            .replicate_resource::<Globals>()
            .replicate::<TimeScale>()
            .replicate::<Hero>();
    }
    let setups: [crate::session::Setup; 2] = [
        |app, _| by_hand(app, TimerPlugin::new(60)),
        |app, _| by_hand(app, TimerPlugin::new(60).with_replicon()),
    ];
    for setup in setups {
        let mut session = Session::joined(Network::Replicon, lag(3), setup);
        let entity = session.spawn_hero(1, |_, _| {});
        session.server.world_mut().entity_mut(entity).insert(TimeScale::new(0.1));
        session.server.insert_resource(Globals { leader: entity.into(), score: 5, ..default() });
        session.run(10);
        let (own, _) = find(session.client(), 1).unwrap();
        let world = session.client().world();
        assert_eq!(
            world.resource::<Globals>(),
            &Globals { leader: own.into(), score: 5, ..default() }
        );
        assert_eq!(world.get(own), Some(&TimeScale::new(0.1)));
    }
}

#[test]
fn waiting_costs_no_bytes_and_the_clock_a_few_each_second() {
    for network in BOTH {
        let [empty, waiting] = [0, 100].map(|heroes| {
            let mut session = Session::joined(network, lag(3), |app, _| log_heroes(app));
            for id in 0..heroes {
                let entity = session.spawn_hero(id, |hero, frame| hero.attack = ticks(frame, 6000));
                session.server.world_mut().entity_mut(entity).insert(TimeScale::new(0.5));
            }
            session.run(90);
            (session.clients[0].down.bytes, session.clients[0].up.bytes) = (0, 0);
            session.run(600);
            [session.clients[0].down.bytes, session.clients[0].up.bytes]
        });
        println!("10 s, down and up: {empty:?} bytes when empty, and {waiting:?} with 100 heroes");
        assert_eq!(waiting, empty);
        assert!(network == Network::Lightyear || waiting[0] <= 150 && waiting[1] <= 20);
    }
}

#[test]
fn a_change_of_the_time_scale_costs_a_few_bytes() {
    let mut session = Session::joined(Network::Replicon, lag(3), |_, _| {});
    (0..100)
        .for_each(|id| _ = session.spawn_hero(id, |hero, frame| hero.attack = ticks(frame, 6000)));
    session.run(30);
    session.clients[0].down.bytes = 0;
    session.set_scale(0.5);
    session.run(10);
    println!("a change of the scale: {} bytes", session.clients[0].down.bytes);
    assert!((1..50).contains(&session.clients[0].down.bytes));
    session.assert_frames_agree(0);
}

#[test]
fn a_client_with_other_declarations_takes_nothing() {
    mod swapped {
        timer_dsl::qtn! {
            #pragma bevy
            component Pair { Int32 Second; Int32 First; }
        }
    }
    qtn! {
        #pragma bevy
        component Pair { Int32 First; Int32 Second; }
    }
    let mut session = Session::joined(Network::Lightyear, lag(3), |app, is_server| {
        _ = match is_server {
            true => app.add_plugins(TimerPlugin::<Components>::new(60).with_lightyear()),
            false => app.add_plugins(TimerPlugin::<swapped::Components>::new(60).with_lightyear()),
        }
    });
    session.spawn(Pair { first: 1, second: 2 });
    session.run(30);
    let world = session.client().world_mut();
    assert_eq!(world.query::<&swapped::Pair>().iter(world).count(), 0);
}

#[test]
#[should_panic = "add `RepliconPlugins` before"]
fn the_plugin_says_when_it_comes_too_early() {
    App::new().add_plugins(TimerPlugin::<Components>::new(60).with_replicon());
}
