//! For an entity that it does not predict, a client gets each of the server's events once.

use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_replicon::prelude::{AppVisibilityExt, SingleComponent, VisibilityFilter};
use lightyear::prelude::{NetworkTarget, PeerId, Replicate, ReplicationMetadata};
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

use crate::game::*;
use crate::link::{ROUGH, lag};
use crate::session::{BOTH, Network, Session, TICK, address};

const END: &str = "1 TimerEnded attack x1";

fn logged(app: &mut App, _: bool) {
    log_heroes(app);
}

/// The server repeats attacks and takes pulses. It despawns a hero whose blink ends, and takes
/// the component from one whose spell does.
fn with_rules(app: &mut App, is_server: bool) {
    log_heroes(app);
    let act = |end: On<TimerEnded<Hero>>,
               frame: Res<Frame>,
               mut all: Query<&mut Hero>,
               mut commands: Commands| {
        let mut hero = all.get_mut(end.entity).unwrap();
        match end.field() {
            "attack" => _ = hero.attack.repeat(&frame),
            "blink" => commands.entity(end.entity).despawn(),
            "spell" => _ = commands.entity(end.entity).remove::<Hero>(),
            _ => _ = hero.buffs.remove(end.index().unwrap()),
        }
    };
    let take = |pulsed: On<EffectPulsed<Hero>>, frame: Res<Frame>, mut all: Query<&mut Hero>| {
        all.get_mut(pulsed.entity).unwrap().poison.take_pulses(&frame);
    };
    if is_server {
        app.add_observer(act).add_observer(take);
    }
}

#[test]
fn the_pulses_that_the_server_takes_come_once_each() {
    for network in BOTH {
        let mut session = Session::joined(network, lag(9), with_rules);
        session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
        session.run(220);
        let mut expected = vec!["1 EffectPulsed poison x1"; 30];
        expected.push("1 EffectExpired poison x1");
        assert_eq!(Log::of(session.client()), expected);
    }
}

#[test]
fn a_late_joiner_gets_nothing_from_before_it_joined_and_all_from_then_on() {
    for network in BOTH {
        let mut session = Session::new(network, lag(6), 1, |app, is_server| {
            (!is_server).then(|| log_heroes(app));
        });
        session.spawn_hero(2, |hero, frame| hero.poison.apply(frame));
        session.run(25 * 60);
        session.spawn_hero(1, |_, _| {});
        session.join();
        while find(session.client(), 2).is_none() {
            session.run(1);
        }
        session.change_hero(1, |hero, frame| hero.attack = ticks(frame, 1));
        session.run(60);
        assert_eq!(Log::of(session.client()), [END]);
    }
}

#[test]
fn a_timer_that_is_shorter_than_the_lag_shortened_or_extended_ends_once() {
    type Change = fn(&mut GameTimer, &Frame);
    let cases: [(i32, u64, Change); 4] = [
        (600, 20, |timer, frame| *timer = GameTimer::from_seconds(frame, 0.08)),
        (600, 20, |timer, frame| _ = timer.shorten(frame, Span::seconds(60))),
        (30, 27, |timer, frame| _ = timer.extend(frame, Span::ticks(30))),
        (0, 0, |_, _| {}),
    ];
    for network in BOTH {
        let mut session = Session::joined(network, lag(6), logged);
        for (count, (length, wait, change)) in (1..).zip(cases) {
            let entity = session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, length));
            session.run(wait);
            session.change_hero(1, |hero, frame| change(&mut hero.attack, frame));
            session.run(60);
            assert_eq!(Log::of(session.client()), vec![END; count]);
            session.server.world_mut().despawn(entity);
        }
    }
}

#[test]
fn each_interval_ends_though_the_servers_repeat_arrives_before_the_client_steps() {
    for network in BOTH {
        let mut session = Session::joined(network, lag(0), with_rules);
        session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 5));
        session.run(302);
        assert_eq!(Log::of(session.client()), vec![END; 60]);
    }
}

#[test]
fn a_server_that_replicates_less_often_than_it_steps_sends_every_event() {
    let mut session = Session::joined(Network::Lightyear, lag(3), |app, is_server| {
        app.insert_resource(ReplicationMetadata::new(TICK * 6));
        with_rules(app, is_server);
    });
    session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 2));
    session.run(61);
    session.set_scale(0.0);
    session.run(20);
    assert_eq!(Log::of(session.client()), vec![END; 30]);
    session.assert_frames_agree(0);
}

#[test]
fn a_pause_just_before_an_end_shows_the_time_left_and_ends_once_afterwards() {
    for network in BOTH {
        let mut session = Session::joined(network, lag(6), logged);
        session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 30));
        session.run(27);
        session.set_scale(0.0);
        session.run(8);
        for _ in 0..60 {
            session.run(1);
            assert!((attack_left(session.client(), 1) - 3.0).abs() < 0.01);
        }
        assert!(Log::of(session.client()).is_empty());
        session.set_scale(1.0);
        session.run(30);
        assert_eq!(Log::of(session.client()), [END]);
    }
}

#[test]
fn a_spawn_an_event_and_a_despawn_that_arrive_together_give_the_event() {
    for network in BOTH {
        let mut session = Session::joined(network, lag(2), with_rules);
        session.clients[0].down.blocked_until = session.now + 200;
        for id in 1..=50 {
            session
                .spawn_hero(id, |hero, frame| hero.blink = FrameTimer::new(frame, Span::ticks(2)));
            session.run(4);
        }
        session.run(100);
        let expected = Vec::from_iter((1..=50).map(|id| format!("{id} TimerEnded blink x1")));
        assert_eq!(Log::of(session.client()), expected);
        assert!(find(session.client(), 50).is_none());
    }
}

#[test]
fn a_slow_client_does_not_fall_behind_when_each_tick_has_a_spawn_with_an_event() {
    let mut session = Session::joined(Network::Replicon, lag(2), logged);
    session.clients[0].pace = 2;
    for id in 1..=300 {
        session.spawn_hero(id, |hero, frame| hero.attack = ticks(frame, 1));
        session.run(1);
        assert!(Log::of(session.client()).len() + 40 > id as usize);
    }
    session.run(70);
    assert_eq!(Log::of(&session.clients[0].app), Log::of(&session.server));
}

#[test]
fn in_random_play_on_a_rough_link_each_hero_has_the_servers_events_in_order() {
    for (network, seed) in [(Network::Replicon, 1), (Network::Replicon, 2), (Network::Lightyear, 3)]
    {
        let mut session = Session::new(network, ROUGH, seed, with_rules);
        (0..2).for_each(|_| session.join());
        session.clients[1].pace = 3;
        session.run(120);
        let (mut random, mut heroes) = (fastrand::Rng::with_seed(seed), 0);
        for _ in 0..600 {
            let (id, span) = (heroes - random.i32(0..6), Span::ticks(random.i32(2..40)));
            match random.u32(..40) {
                0..3 => {
                    heroes += 1;
                    session.spawn_hero(heroes, |hero, frame| {
                        hero.attack = GameTimer::new(frame, span)
                    });
                }
                3 => session.set_scale([0.0, 0.3, 1.0, 1.0, 2.5][random.usize(..5)]),
                action if find(&mut session.server, id).is_some() => {
                    session.change_hero(id, |hero, frame| match action {
                        4 => hero.blink = FrameTimer::new(frame, span),
                        5 => hero.spell = LocalTimer::new(frame, span),
                        6..8 => hero.poison.apply_for(frame, span),
                        8..11 => _ = hero.dash.try_use(frame, 1),
                        11..14 => _ = hero.shield.drain(frame, 10),
                        14..17 => hero.buffs.push(GameTimer::new(frame, span)),
                        17..20 => _ = hero.attack.shorten(frame, span),
                        _ => {}
                    });
                }
                _ => {}
            }
            session.run(1);
        }
        session.set_scale(0.0);
        session.run(200);
        let by_hero = |app: &App| {
            let mut log = Vec::from_iter(Log::of(app).into_iter().map(String::from));
            log.sort_by_key(|text| text.split(' ').next().unwrap().to_owned());
            log
        };
        let expected = by_hero(&session.server);
        for kind in
            ["blink", "spell", "buffs[1]", "Charge", "Pulsed", "Expired", "Filled", "Emptied"]
        {
            assert!(expected.iter().any(|text| text.contains(kind)), "{kind}");
        }
        session.clients.iter().for_each(|client| assert_eq!(by_hero(&client.app), expected));
    }
}

#[test]
fn globals_and_tracked_types_have_the_servers_events() {
    fn log<T: Component>(end: On<TimerEnded<T>>, mut world: DeferredWorld) {
        assert!(world.entity(end.entity).contains::<T>());
        Log::add(&mut world, end.path().into());
    }
    for network in BOTH {
        let mut session = Session::joined(network, lag(6), |app, _| {
            app.add_observer(log::<Globals>).add_observer(log::<Torch>);
            app.add_observer(log::<Storm>).add_observer(log::<Brain>);
        });
        let now = frame(&session.server);
        session.server.world_mut().resource_mut::<Globals>().round = ticks(&now, 2);
        session.server.insert_resource(Storm(ticks(&now, 20)));
        let torch = Torch { fuel: ticks(&now, 30), bearer: default() };
        session.spawn((torch, Brain { rethink: ticks(&now, 40) }));
        session.run(70);
        assert_eq!(Log::of(&session.server), ["round", "0", "fuel", "rethink"]);
        assert_eq!(Log::of(session.client()), ["round", "0", "fuel"]);
    }
}

#[test]
fn only_the_kinds_that_a_client_observes_cost_it_bytes() {
    let mut session = Session::joined(Network::Replicon, lag(3), |_, _| {});
    session.join();
    session.run(200);
    let bytes_of_poison = |session: &mut Session| {
        session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
        session.run(1);
        session.clients.iter_mut().for_each(|client| client.down.bytes = 0);
        session.run(190);
        [0, 1].map(|client| session.clients[client].down.bytes)
    };
    assert!(bytes_of_poison(&mut session).iter().all(|bytes| *bytes < 60));
    log_heroes(session.client());
    session.run(10);
    let [observing, other] = bytes_of_poison(&mut session);
    println!("31 events: {} bytes", observing - other);
    assert!(other < 60 && observing > 31 * 8);
    assert_eq!(Log::of(session.client()).len(), 31);
}

#[derive(Component)]
#[component(immutable)]
struct Fog;

impl VisibilityFilter for Fog {
    type ClientComponent = Self;
    type Scope = Entity;

    fn is_visible(&self, _: Entity, client: Option<&Self>) -> bool {
        client.is_some()
    }
}

#[derive(Component)]
#[component(immutable)]
struct SecretTeam;

impl VisibilityFilter for SecretTeam {
    type ClientComponent = Self;
    type Scope = SingleComponent<Team>;

    fn is_visible(&self, _: Entity, client: Option<&Self>) -> bool {
        client.is_some()
    }
}

#[test]
fn a_hidden_entity_sends_no_events_and_a_hidden_component_does_not_hide_the_others() {
    let mut session = Session::joined(Network::Replicon, lag(3), |app, is_server| {
        app.add_visibility_filter::<Fog>().add_visibility_filter::<SecretTeam>();
        with_rules(app, is_server);
    });
    let now = frame(&session.server);
    let attacker = |id| Hero { attack: ticks(&now, 5), ..hero(id, &now) };
    session.spawn((attacker(2), Fog));
    session.server.world_mut().spawn(attacker(3));
    session.run(3);
    session.clients[0].down.bytes = 0;
    session.run(3);
    assert_eq!((Log::of(&session.server).len(), session.clients[0].down.bytes), (2, 0));

    session.spawn_hero(1, |hero, frame| hero.attack = ticks(frame, 20));
    let (entity, _) = find(&mut session.server, 1).unwrap();
    session.server.world_mut().entity_mut(entity).insert((Team { number: 1 }, SecretTeam));
    session.run(30);
    assert_eq!(Log::of(session.client()), [END]);
}

#[test]
fn lightyear_sends_an_entitys_events_only_to_its_clients() {
    let mut session = Session::joined(Network::Lightyear, lag(3), logged);
    session.join();
    session.run(90);
    let entity = session.spawn_hero(1, |hero, frame| hero.poison.apply(frame));
    let first = Replicate::to_clients(NetworkTarget::Single(PeerId::Raw(address(0))));
    session.server.world_mut().entity_mut(entity).insert(first);
    let bytes = |session: &mut Session| {
        session.clients[1].down.bytes = 0;
        session.run(192);
        session.clients[1].down.bytes
    };
    let (during, after) = (bytes(&mut session), bytes(&mut session));
    assert!(during < after + 200, "{during} and {after}");
    assert_eq!([0, 1].map(|client| Log::of(&session.clients[client].app).len()), [31, 0]);
}

#[test]
fn the_servers_own_observers_are_not_taken_for_errors() {
    crate::logs::start();
    for network in [Network::Replicon, Network::Lightyear] {
        Session::joined(network, lag(2), |app, _| log_heroes(app));
    }
    assert_eq!(crate::logs::count("will never be triggered"), 0);
}
