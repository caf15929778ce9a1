//! Timers with their own time, charges and effects.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

qtn! {
    #pragma bevy
    struct Spell { Int32 Id; LocalTimer Timer; }
    component Hero {
        LocalTimer Fireball = 4 ticks;
        Charges Dash = 2 x 3 ticks;
        TimedEffect Poison = { duration = 6 ticks, period = 2 ticks, max_stacks = 5, pulse_on_apply = true };
        list<Spell> Spells;
        Pool Shield = { max = 4, regen = 1, per = 1 ticks, delay = 2 ticks };
    }
}

fn hero_app() -> (App, Entity) {
    fn note(log: &mut Log, frame: &Frame, text: String) {
        log.0.push((frame.number(), text));
    }

    let mut app = app_with(TimerPlugin::<Components>::new(60));
    log_ends::<Hero>(&mut app);
    app.add_observer(|it: On<ChargeRegained<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        note(&mut log, &frame, format!("{} +{}", it.path(), it.count()));
    })
    .add_observer(|it: On<EffectPulsed<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        note(&mut log, &frame, format!("{} x{} = {}", it.path(), it.count(), it.weight()));
    })
    .add_observer(|it: On<EffectExpired<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        note(&mut log, &frame, format!("{} over", it.path()));
    })
    .add_observer(|it: On<PoolFilled<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        note(&mut log, &frame, format!("{} full", it.path()));
    })
    .add_observer(|it: On<PoolEmptied<Hero>>, frame: Res<Frame>, mut log: ResMut<Log>| {
        note(&mut log, &frame, format!("{} empty", it.path()));
    });
    let hero = Hero::materialize(&Hero::default_prototype(), &frame(&app));
    let hero = app.world_mut().spawn(hero).id();
    (app, hero)
}

fn change(app: &mut App, hero: Entity, change: impl FnOnce(&mut Hero, &Frame)) {
    let frame = frame(app);
    change(&mut app.world_mut().get_mut(hero).unwrap(), &frame);
}

fn fight(hero: &mut Hero, frame: &Frame) {
    assert!(hero.dash.try_use(frame, 2));
    hero.poison.apply(frame);
    hero.poison.apply(frame);
}

const FIGHT: [(u64, &str); 8] = [
    (0, "poison x1 = 1"),
    (2, "poison x1 = 2"),
    (3, "dash +1"),
    (4, "fireball"),
    (4, "poison x1 = 2"),
    (6, "dash +1"),
    (6, "poison x1 = 2"),
    (6, "poison over"),
];

#[test]
fn charges_pulses_and_an_expiry_have_events_that_take_nothing() {
    let (mut app, hero) = hero_app();
    change(&mut app, hero, fight);
    run(&mut app, 20);
    assert_eq!(logged(&app), FIGHT);
    change(&mut app, hero, |hero, frame| {
        assert_eq!(hero.poison.take_pulses(frame).weight, fp!(7));
        assert!(hero.poison.take_expired(frame));
    });
}

#[test]
fn they_are_the_same_if_an_observer_takes_the_pulses_and_changes_speeds() {
    let (mut app, hero) = hero_app();
    app.add_observer(
        |_: On<EffectPulsed<Hero>>, frame: Res<Frame>, mut hero: Single<&mut Hero>| {
            assert_eq!(hero.poison.take_pulses(&frame).count, 1);
            for scale in [2, 1] {
                timer_dsl::gameplay::set_time_scale(&mut **hero, &frame, scale);
            }
        },
    );
    change(&mut app, hero, fight);
    run(&mut app, 20);
    assert_eq!(logged(&app), FIGHT);
}

#[test]
fn they_are_the_same_with_a_save_and_a_load_on_every_frame() {
    let (mut app, hero) = hero_app();
    change(&mut app, hero, fight);
    for _ in 0..20 {
        let bytes = app.world().save_state::<Components>().unwrap();
        app.world_mut().load_state::<Components>(&bytes).unwrap();
        run(&mut app, 1);
    }
    assert_eq!(logged(&app), FIGHT);
}

#[test]
fn what_fell_while_the_entity_was_disabled_comes_summed_up_even_after_a_load() {
    let (mut app, hero) = hero_app();
    change(&mut app, hero, fight);
    app.world_mut().entity_mut(hero).insert(Disabled);
    run(&mut app, 9);
    let bytes = app.world().save_state::<Components>().unwrap();
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    let hero = only::<Disabled>(&mut app);
    app.world_mut().entity_mut(hero).remove::<Disabled>();
    run(&mut app, 5);
    let expected = ["fireball", "dash +2", "poison x4 = 7", "poison over"];
    assert_eq!(logged(&app), expected.map(|text| (9, text)));
}

#[test]
fn a_time_scale_reaches_timers_added_later_and_goes_with_its_component() {
    let (mut app, hero) = hero_app();
    app.world_mut().entity_mut(hero).insert(TimeScale::new(0.5));
    run(&mut app, 2);
    change(&mut app, hero, |hero, frame| {
        hero.spells =
            [2, 6].map(|ticks| Spell { id: 0, timer: LocalTimer::from_ticks(frame, ticks) }).into();
    });
    run(&mut app, 4);
    app.world_mut().get_mut::<TimeScale>(hero).unwrap().0 = Scale::ZERO;
    run(&mut app, 4);
    app.world_mut().entity_mut(hero).remove::<TimeScale>();
    run(&mut app, 9);
    assert_eq!(logged(&app), [(6, "spells[0].timer"), (11, "fireball"), (14, "spells[1].timer")]);
}

#[test]
fn a_time_scale_is_saved_and_marks_nothing_as_changed_while_it_holds() {
    let (mut app, hero) = hero_app();
    app.world_mut().entity_mut(hero).insert(TimeScale::new(0.25));
    let bytes = app.world().save_state::<Components>().unwrap();
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    assert_eq!(all::<TimeScale>(&mut app), [TimeScale::new(0.25)]);
    let hero = only::<Hero>(&mut app);
    let changed = |app: &App| app.world().entity(hero).get_ref::<Hero>().unwrap().last_changed();
    let before = changed(&app);
    run(&mut app, 5);
    assert_eq!(changed(&app), before);
}

#[test]
fn of_two_equal_timers_the_one_whose_item_was_removed_gets_no_event() {
    let (mut app, hero) = hero_app();
    change(&mut app, hero, |hero, frame| {
        hero.spells = [1, 2].map(|id| Spell { id, timer: LocalTimer::from_ticks(frame, 2) }).into();
    });
    app.add_observer(|_: On<TimerEnded<Hero>>, mut hero: Single<&mut Hero>| {
        hero.spells.retain(|spell| spell.id != 2);
    });
    run(&mut app, 3);
    assert_eq!(logged(&app), [(2, "spells[0].timer")]);
}

#[test]
fn a_pool_has_one_event_each_time_it_becomes_empty_or_full_with_or_without_loads() {
    for has_loads in [false, true] {
        let (mut app, hero) = hero_app();
        change(&mut app, hero, |hero, frame| {
            hero.fireball.make_ready();
            assert_eq!(hero.shield.drain(frame, 9), fp!(4));
        });
        for _ in 0..10 {
            if has_loads {
                let bytes = app.world().save_state::<Components>().unwrap();
                app.world_mut().load_state::<Components>(&bytes).unwrap();
            }
            run(&mut app, 1);
        }
        assert_eq!(logged(&app), [(0, "shield empty"), (6, "shield full")]);
    }
}

#[test]
fn an_effect_that_is_shortened_to_nothing_has_its_expiry() {
    let (mut app, hero) = hero_app();
    change(&mut app, hero, |hero, frame| {
        hero.fireball.make_ready();
        hero.poison.apply(frame);
    });
    run(&mut app, 1);
    change(&mut app, hero, |hero, frame| _ = hero.poison.shorten(frame, Span::seconds(9)));
    run(&mut app, 9);
    assert_eq!(logged(&app), [(0, "poison x1 = 1"), (1, "poison over")]);
}

#[test]
fn a_pulse_on_applying_has_an_event_just_after_others_were_taken() {
    let (mut app, hero) = hero_app();
    app.add_systems(FixedUpdate, |frame: Res<Frame>, mut hero: Single<&mut Hero>| {
        hero.poison.take_pulses(&frame);
        if hero.poison.take_expired(&frame) {
            hero.poison.apply(&frame);
        }
    });
    change(&mut app, hero, |hero, frame| hero.poison.apply(frame));
    run(&mut app, 6);
    let log = logged(&app);
    assert_eq!(
        log[log.len() - 3..],
        ["poison x1 = 1", "poison over", "poison x1 = 1"].map(|it| (6, it))
    );
}

#[test]
fn an_effect_that_arrives_with_old_pulses_has_events_only_for_new_ones() {
    let (mut app, hero) = hero_app();
    let start = frame(&app);
    change(&mut app, hero, |hero, _| hero.fireball.make_ready());
    run(&mut app, 3);
    change(&mut app, hero, |hero, _| hero.poison.apply(&start));
    run(&mut app, 1);
    assert_eq!(logged(&app), [(4, "poison x1 = 1")]);
}

#[test]
fn a_pool_that_is_emptied_while_the_game_stands_still_has_its_event_when_that_ends() {
    let (mut app, hero) = hero_app();
    app.world_mut().resource_mut::<Frame>().set_game_time_scale(0);
    run(&mut app, 2);
    change(&mut app, hero, |hero, frame| _ = hero.shield.drain(frame, 9));
    run(&mut app, 2);
    app.world_mut().resource_mut::<Frame>().set_game_time_scale(1);
    run(&mut app, 1);
    assert_eq!(logged(&app), [(5, "shield empty")]);
}

#[test]
fn a_timer_that_its_observer_pauses_has_one_event() {
    let (mut app, _) = hero_app();
    app.add_observer(|_: On<TimerEnded<Hero>>, frame: Res<Frame>, mut hero: Single<&mut Hero>| {
        assert!(hero.fireball.pause(&frame));
    });
    run(&mut app, 10);
    assert_eq!(logged(&app), [(4, "fireball")]);
}

#[test]
fn a_scheduler_on_an_entity_follows_its_time_scale() {
    #[derive(Component, Save, Clone)]
    struct Plans(Vec<timer_dsl::GameScheduler<u8>>);

    for (scale, steps) in [(Scale::ONE, 60), (Scale::ratio(1, 3), 180), (Scale::ratio(5, 2), 24)] {
        let (mut app, mut plans) = (new_app(), timer_dsl::GameScheduler::default());
        plans.insert(&frame(&app), Span::seconds(1), 7);
        let world = app.track_component::<Plans>().world_mut();
        let entity = world.spawn((Plans(vec![plans]), TimeScale(Scale::ZERO))).id();
        run(&mut app, 100);
        app.world_mut().entity_mut(entity).insert(TimeScale(scale));
        let due = (1..200).find(|_| {
            app.update();
            let now = frame(&app);
            app.world_mut().get_mut::<Plans>(entity).unwrap().0[0].drain(&now).count() == 1
        });
        assert_eq!(due, Some(steps));
    }
}
