//! Migrations and tools reaching a game's own types.

use super::*;

mod old {
    use super::*;

    #[derive(Component, Save, Clone)]
    pub struct Purse {
        pub gold: i32,
    }
}

#[derive(Component, Save, Clone, Debug, PartialEq)]
#[qtn(version = 2, formerly = "Purse")]
struct Wallet {
    #[qtn(formerly = "gold")]
    coins: i32,
}

fn old_save(gold: i32) -> Vec<u8> {
    let mut app = new_app();
    app.track_component::<old::Purse>()
        .world_mut()
        .spawn((old::Purse { gold }, Character { health: 100, ..default() }));
    app.world().save_state::<Components>().unwrap()
}

fn times_ten(name: &'static str) -> save::Options {
    save::Options::new().migrate_to(2, move |state, _| {
        for (name, field) in [(name, "coins"), ("Character", "health")] {
            state.for_each_struct(name, |it| {
                it.set(field, it.get(field).unwrap().as_int().unwrap() * 10)
            });
        }
        Ok(())
    })
}

fn load(app: &mut App, options: &save::Options, bytes: &[u8]) -> Result<(), save::Error> {
    let (frame, state) = options.from_slice::<WorldState<Components>>(bytes)?;
    state.try_restore(app.world_mut(), frame)
}

#[test]
fn a_migration_reaches_an_own_type_once_by_any_of_its_names() {
    let (mut app, mut bytes) = (app_with(TimerPlugin::<Components>::new(30)), old_save(5));
    app.track_component::<Wallet>();
    for _ in 0..2 {
        load(&mut app, &times_ten("Wallet"), &bytes).unwrap();
        assert_eq!(
            (all::<Wallet>(&mut app)[0].coins, all::<Character>(&mut app)[0].health),
            (50, 1000)
        );
        bytes = app.world().save_state::<Components>().unwrap();
    }
    let wallet = only::<Wallet>(&mut app);
    app.world_mut().entity_mut(wallet).remove::<Wallet>();
    let bytes = app.world().save_state::<Components>().unwrap();
    load(&mut app, &times_ten("Wallet"), &bytes).unwrap();
    assert_eq!(all::<Character>(&mut app)[0].health, 1000);
}

#[test]
fn what_would_be_lost_or_skipped_fails_the_load() {
    let (mut app, plain) = (new_app(), save::Options::new());
    let mut refusal =
        |options: &save::Options| load(&mut app, options, &old_save(5)).unwrap_err().to_string();
    assert!(refusal(&plain).contains("#pragma removed Purse"));
    assert!(refusal(&times_ten("Wallet")).contains("save_version 2"));
    load(&mut app, &plain.drop_unknown(true), &old_save(5)).unwrap();
    app.track_component::<Wallet>();
    for error in [
        app.world_mut().load_state::<Components>(&old_save(5)),
        load(&mut app, &save::Options::new(), &old_save(5)),
    ] {
        assert!(error.unwrap_err().to_string().contains("has version 0 and the game 2"));
    }
    let (frame, state) =
        times_ten("Wallet").from_slice::<WorldState<Components>>(&old_save(5)).unwrap();
    assert!(save::to_vec(&frame, &state).unwrap_err().to_string().contains("when it is restored"));
    assert!(
        load(&mut app, &times_ten("Walet"), &old_save(5))
            .unwrap_err()
            .to_string()
            .contains("Walet")
    );
}

mod before {
    use super::*;

    qtn! { #pragma bevy component Hero { Int32 Id; Int32 Xp; } global { Int32 Day; } }

    #[derive(Component, Save, Clone)]
    pub struct Pack {
        pub gold: i32,
        pub food: i32,
        pub torch: GameTimer,
    }

    #[derive(Resource, Save, Clone)]
    pub struct Weather {
        pub rain: u8,
    }

    /// Half a second after hero 1 lit a torch of two seconds. Hero 2 has no pack.
    pub fn state() -> (Frame, WorldState<Components>) {
        let mut app = app_with(TimerPlugin::<Components>::new(60));
        app.track_component::<Pack>()
            .track_resource::<Weather>()
            .insert_resource(Weather { rain: 7 });
        let torch = GameTimer::from_seconds(&frame(&app), 2);
        app.world_mut().spawn(Hero { id: 2, xp: 20 });
        app.world_mut().spawn((Hero { id: 1, xp: 10 }, Pack { gold: 5, food: 3, torch }));
        app.world_mut().resource_mut::<Frame>().advance_by(30);
        (frame(&app), WorldState::capture(app.world()))
    }

    pub fn save() -> Vec<u8> {
        let (frame, state) = state();
        save::to_vec(&frame, &state).unwrap()
    }
}

mod after {
    use super::*;

    qtn! {
        #pragma bevy
        #pragma removed Weather
        [Removed("Xp")] component Hero { Int32 Id; [MovedFrom("Pack.gold")] Int32 Gold; }
        global { Int32 Day; [MovedFrom("Weather.rain")] Int32 Rain; }
    }

    #[derive(Component, Save, Clone)]
    pub struct Pack {
        pub food: i32,
    }

    #[derive(Component, Save, Clone)]
    pub struct Light {
        #[qtn(moved_from = "Pack.torch")]
        pub torch: GameTimer,
        #[qtn(default = "1s")]
        pub flicker: GameTimer,
    }

    #[derive(Component, Save, Clone)]
    pub struct Skill {
        #[qtn(moved_from = "Hero.xp")]
        pub points: i64,
    }

    pub fn app(rate: u32) -> App {
        let mut app = app_with(TimerPlugin::<Components>::new(rate));
        app.track_component::<Pack>().track_component::<Light>().track_component::<Skill>();
        app
    }
}

#[test]
fn fields_move_between_own_types_and_declared_ones() {
    use after::*;

    let check = |mut app: App, torch: FP| {
        let (now, world) = (frame(&app), app.world_mut());
        let mut heroes = world.query::<(&Hero, &Skill, Option<&Pack>, Option<&Light>)>();
        let mut heroes = Vec::from_iter(heroes.iter(world).map(|(hero, skill, pack, light)| {
            let times = light.map(|it| [it.torch, it.flicker].map(|it| it.remaining_seconds(&now)));
            (hero.id, hero.gold, skill.points, pack.map(|it| it.food), times)
        }));
        heroes.sort();
        assert_eq!(heroes, [(1, 5, 10, Some(3), Some([torch, fp!(1)])), (2, 0, 20, None, None)]);
        assert_eq!(world.resource::<Globals>().rain, 7);
    };
    for rate in [60, 30] {
        let (mut app, mut bytes) = (app(rate), before::save());
        for _ in 0..2 {
            app.world_mut().load_state::<Components>(&bytes).unwrap();
            bytes = app.world().save_state::<Components>().unwrap();
        }
        check(app, fp!(1.5));
    }

    // The second of two worlds in a state of the game's own.
    let ((saved, world), empty) =
        (before::state(), app_with(TimerPlugin::<before::Components>::new(60)));
    let bytes = save::to_vec(&saved, &[WorldState::capture(empty.world()), world]).unwrap();
    let mut later = saved;
    later.advance_by(30);
    type Read = fn(&[u8], &Frame) -> Result<[WorldState<Components>; 2], save::Error>;
    for (read, torch) in [(save::resume as Read, fp!(1.5)), (save::catch_up, fp!(1))] {
        let (mut app, [_, state]) = (app(60), read(&bytes, &later).unwrap());
        state.restore(app.world_mut(), later);
        check(app, torch);
    }
}

#[test]
fn one_run_of_a_migration_sees_all_components_of_an_entity() {
    use before::*;
    use timer_dsl::{Record, Value};

    let runs = std::sync::Arc::new(std::sync::atomic::AtomicU32::new(0));
    let counter = runs.clone();
    let options = save::Options::new().migrate_to(2, move |state, _| {
        counter.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        let mut rain = None;
        state.for_each_struct("Weather", |weather| rain = weather.get("rain").cloned());
        state.for_each_struct("Globals", |globals| globals.set("day", rain.clone().unwrap()));
        state.for_each_struct("Components", |entity| {
            let int = |name, field| match entity.get(name)? {
                Value::Option(component) => component.as_ref()?.get(field)?.as_int(),
                _ => None,
            };
            if let Some((gold, xp)) = int("pack", "gold").zip(int("hero", "xp")) {
                entity.set("wallet", Record::new("Wallet").with("coins", gold * xp));
            }
        });
        Ok(())
    });
    let mut app = app_with(TimerPlugin::<Components>::new(60));
    app.track_component::<Pack>().track_component::<Wallet>().track_resource::<Weather>();
    WorldState::<Components>::load(app.world_mut(), &before::save(), &options).unwrap();
    let rich = only::<Wallet>(&mut app);
    assert_eq!(
        (app.world().get(rich), app.world().get(rich)),
        (Some(&Wallet { coins: 50 }), Some(&Hero { id: 1, xp: 10 }))
    );
    assert_eq!(
        (app.world().resource::<Globals>().day, runs.load(std::sync::atomic::Ordering::Relaxed)),
        (7, 1)
    );
}

#[test]
fn migrations_and_moves_reach_a_reflected_component() {
    mod old {
        use super::*;

        #[derive(Component, Reflect, Default)]
        #[reflect(Component, Default)]
        pub struct Mana {
            pub points: u8,
            pub glow: f32,
        }
    }
    #[derive(Component, Reflect, Default, Clone, Debug, PartialEq)]
    #[reflect(Component, Default)]
    struct Mana {
        glow: f32,
    }
    #[derive(Component, Save, Clone, Debug, PartialEq)]
    #[qtn(version = 1)]
    struct Spell {
        #[qtn(moved_from = "Mana.points")]
        cost: i32,
    }
    let mut app = new_app();
    app.save_component::<old::Mana>()
        .world_mut()
        .spawn((Character::default(), old::Mana { points: 4, glow: 0.5 }));
    let mut bytes = app.world().save_state::<Components>().unwrap();

    let options = save::Options::new().migrate_to(1, |state, _| {
        state.for_each_struct("Mana", |mana| {
            mana.set("points", mana.get("points").unwrap().as_int().unwrap() * 100);
            mana.set("glow", 2_f32);
        });
        Ok(())
    });
    let mut app = new_app();
    app.save_component::<Mana>().track_component::<Spell>();
    for _ in 0..2 {
        WorldState::<Components>::load(app.world_mut(), &bytes, &options).unwrap();
        assert_eq!(all::<Mana>(&mut app), [Mana { glow: 2.0 }]);
        assert_eq!(all::<Spell>(&mut app), [Spell { cost: 400 }]);
        bytes = app.world().save_state::<Components>().unwrap();
    }
}

#[test]
fn a_tool_sees_the_fields_of_an_own_type() {
    let [left, right] = [5, 6].map(|gold| save::Encoded::open(old_save(gold)).unwrap());
    let differences = timer_dsl::schema::diff::diff_views([left.view(), right.view()]).to_string();
    assert!(
        differences.starts_with("undeclared.types.Purse[")
            && differences.ends_with("].gold: 5 != 6\n"),
        "{differences}"
    );
}
