//! What a client makes of an entity that the server spawned from a prototype.

use bevy::prelude::*;
use bevy_replicon::prelude::{AppRuleExt, Replicated};
use timer_dsl::Prototypes;
use timer_dsl::engines::bevy::*;

use crate::game::{Components, Hero, Team, attack_left, find};
use crate::link::lag;
use crate::session::{Network, Session};

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Tint(u8);

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Bar {
    of: Entity,
}

fn set_up<const IS_LIGHTYEAR: bool>(app: &mut App, _: bool) {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/online").into();
    let plugin = TimerPlugin::<Components>::new(60).with_prototypes("knights.toml");
    app.add_plugins(AssetPlugin { file_path, ..default() }).register_type::<(Tint, Bar)>();
    if IS_LIGHTYEAR {
        app.add_plugins(plugin.with_lightyear());
    } else {
        app.add_plugins(plugin.with_replicon()).replicate::<ChildOf>();
        app.register_required_components::<Team, Replicated>();
    }
}

/// Runs until the server and each client have their data.
fn load(session: &mut Session) {
    let has_data = |app: &App| app.world().contains_resource::<Prototypes<Components>>();
    let start = std::time::Instant::now();
    while !(has_data(&session.server) && session.clients.iter().all(|it| has_data(&it.app))) {
        assert!(start.elapsed().as_secs() < 60);
        session.run(1);
    }
    session.run(90);
}

/// The tints of the knight and of all its children, sorted. Its bar must point at it.
fn tints(app: &mut App) -> Vec<u8> {
    let (knight, world) = (find(app, 1).unwrap().0, app.world_mut());
    assert_eq!(world.query::<&Bar>().single(world).unwrap().of, knight);
    let family = world.get::<Children>(knight).unwrap().iter().chain([knight]);
    let mut tints = Vec::from_iter(family.filter_map(|it| Some(world.get::<Tint>(it)?.0)));
    assert_eq!(world.query::<&Tint>().iter(world).count(), tints.len());
    tints.sort();
    tints
}

fn with_a_knight(network: Network) -> (Session, Entity) {
    let setup = if network == Network::Lightyear { set_up::<true> } else { set_up::<false> };
    let mut session = Session::new(network, lag(3), 1, setup);
    load(&mut session);
    let knight = session.spawn(());
    session.server.world_mut().commands().entity(knight).insert_prototype("knight");
    session.run(60);
    session.join();
    load(&mut session);
    (session, knight)
}

#[test]
fn a_late_joiner_has_the_prototypes_looks_and_the_servers_state_through_a_change_and_a_load() {
    for network in [Network::Replicon, Network::Lightyear] {
        let (mut session, knight) = with_a_knight(network);
        let check = |session: &mut Session, expected: [u8; 3]| {
            session.run(30);
            assert_eq!(tints(session.client()), expected);
            assert_eq!(tints(&mut session.server), expected);
            let state = |app: &mut App| find(app, 1).unwrap().1.attack;
            assert_eq!(state(session.client()), state(&mut session.server));
        };
        check(&mut session, [1, 2, 3]);
        assert!(attack_left(session.client(), 1) < 3600.0 * 60.0 - 150.0);

        session.server.world_mut().commands().entity(knight).insert_prototype("crowned");
        check(&mut session, [3, 5, 6]);

        let bytes = session.server.world().save_state::<Components>().unwrap();
        session.server.world_mut().load_state::<Components>(&bytes).unwrap();
        check(&mut session, [3, 5, 6]);
    }
}

#[test]
fn other_data_on_a_client_leaves_the_servers_state_alone() {
    let (mut session, _) = with_a_knight(Network::Replicon);
    let data = include_str!("knights.toml").lines().filter(|it| !it.contains("Tint"));
    let data = Vec::from_iter(data).join("\n").replace("dashes = 7", "dashes = 8");
    session.client().insert_resource(Prototypes::<Components>::from_text("a.toml", &data).unwrap());
    session.run(10);
    let world = session.client().world_mut();
    assert_eq!(world.query::<&Hero>().single(world).unwrap().dashes, 7);
    assert_eq!(world.query::<&Team>().iter(world).count(), 1);
}
