//! Spawning from a prototype, and loading a world after a balance patch. An argument sets the count.

#[path = "../../peak_memory.rs"]
mod peak_memory;

use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_world_serialization::DynamicWorldBuilder;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

const TURNS: usize = 15;

qtn! {
    #pragma bevy
    #[derive(Reflect)] #[reflect(Component)] component Health { Int32 Points; Int32 Armour; }
    #[derive(Reflect)] #[reflect(Component)] component Weapon { Int32 Damage; GameTimer Reload; }
    #[derive(Reflect)] #[reflect(Component)] component Legs { FP Speed; GameTimer Dash; }
}

#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
struct Place {
    x: f32,
    y: f32,
    scale: f32,
}

const DATA: &str = "
[goblin]
Health = { points = 30, armour = 2 }
Weapon = { damage = 3, reload = '2s' }
Legs = { speed = 4, dash = '10s' }
Name = 'Goblin'
Place = { x = 1, y = 2, scale = 1 }
children.shadow.Place = { y = -8, scale = 0.5 }
";

fn app(data: &str) -> App {
    let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("a.toml"), data).unwrap();
    let assets =
        AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..Default::default() };
    app.add_plugins((TaskPoolPlugin::default(), assets, bevy_time::TimePlugin))
        .add_plugins(
            TimerPlugin::<Components>::new(60)
                .in_schedule(bevy_app::Startup)
                .with_prototypes("a.toml"),
        )
        .register_type::<(Health, Weapon, Legs, Name, Place, ChildOf, Children)>();
    while !app.world().contains_resource::<Prototypes<Components>>() {
        app.update();
    }
    app
}

fn from_prototype(world: &mut World, count: usize) {
    (0..count).for_each(|_| _ = world.commands().spawn_prototype("goblin"));
    world.flush();
}

fn from_rust(world: &mut World, count: usize) {
    let frame = *world.resource::<Frame>();
    for _ in 0..count {
        let goblin = (
            Health { points: 30, armour: 2 },
            Weapon { damage: 3, reload: GameTimer::from_seconds(&frame, 2) },
            Legs { speed: fp!(4), dash: GameTimer::from_seconds(&frame, 10) },
            Name::new("Goblin"),
            Place { x: 1.0, y: 2.0, scale: 1.0 },
        );
        world.commands().spawn((goblin, children![Place { x: 0.0, y: -8.0, scale: 0.5 }]));
    }
    world.flush();
}

/// What each goblin and its shadow have.
fn goblins(world: &mut World) -> Vec<(Health, Weapon, Legs, Name, Place, Place)> {
    let mut all = world.query::<(&Health, &Weapon, &Legs, &Name, &Place, &Children)>();
    let shadow = |children: &Children| *world.get::<Place>(children[0]).unwrap();
    all.iter(world).map(|it| (*it.0, *it.1, *it.2, it.3.clone(), *it.4, shadow(it.5))).collect()
}

type Work<'a> = (&'a str, &'a dyn Fn(&mut World));

/// The median time of each side on new worlds with its data, and what each world then holds.
fn race<const N: usize>(sides: [Work; N]) -> [(Duration, World); N] {
    let mut runs = sides.map(|_| (Vec::new(), World::new()));
    for _ in 0..TURNS {
        for ((data, work), (times, last)) in sides.iter().zip(&mut runs) {
            *last = std::mem::take(app(data).world_mut());
            let start = Instant::now();
            work(last);
            times.push(start.elapsed());
        }
    }
    runs.map(|(mut times, world)| {
        times.sort();
        (times[TURNS / 2], world)
    })
}

fn print(work: &str, [ours, peer]: [Duration; 2], sides: [Work; 2]) {
    println!("{work:<52} {ours:>10.1?} {peer:>10.1?} {:>6.2}x", ours.div_duration_f64(peer));
    let worlds = || sides.map(|(data, work)| (std::mem::take(app(data).world_mut()), work));
    peak_memory::print(worlds, |(world, work)| work(world));
}

fn main() {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000);
    let title = format!("{count} entities of five components and a child");
    println!("{title:<52} {:>10} {:>10} {:>7}", "ours", "peer", "time");

    let mut model = app(DATA);
    let world = model.world_mut();
    from_rust(world, 1);
    let entities: Vec<_> = world.query_filtered::<Entity, With<Place>>().iter(world).collect();
    let registry = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &registry)
        .extract_entities(entities.into_iter())
        .build();
    let from_scene = |world: &mut World| {
        (0..count)
            .for_each(|_| scene.write_to_world(world, &mut EntityHashMap::default()).unwrap());
    };
    let sides: [Work; 3] = [
        (DATA, &|world| from_prototype(world, count)),
        (DATA, &|world| from_rust(world, count)),
        (DATA, &from_scene),
    ];
    let [mut ours, mut rust, mut scenes] = race(sides);
    let expected = goblins(&mut rust.1);
    assert!(
        expected.len() == count
            && goblins(&mut ours.1) == expected
            && goblins(&mut scenes.1) == expected
    );
    print("spawning, beside the bundle in Rust", [ours.0, rust.0], [sides[0], sides[1]]);
    print("spawning, beside a reflected `DynamicWorld`", [ours.0, scenes.0], [sides[0], sides[2]]);

    let bytes = ours.1.save_state::<Components>().unwrap();
    let load = |world: &mut World| world.load_state::<Components>(&bytes).unwrap();
    let patch =
        DATA.replace("damage = 3", "damage = 5").replace("10s", "6s").replace("x = 1", "x = 7");
    let sides: [Work; 2] = [(&patch, &load), (DATA, &load)];
    let [mut patched, mut same] = race(sides);
    let mut spawned = app(&patch);
    from_prototype(spawned.world_mut(), count);
    assert!(
        goblins(&mut same.1) == expected && goblins(&mut patched.1) == goblins(spawned.world_mut())
    );
    print("loading after a balance patch, beside no patch", [patched.0, same.0], sides);
}
