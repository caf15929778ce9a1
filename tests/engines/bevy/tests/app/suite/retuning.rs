//! A patch to the data reaching entities, on a reload and on a load.

use super::*;

const OLD: &str = "
grunt.Character = { health = 3, cooldown = '10s', stun = '1s' }
rules.Globals.lives = 5
lit.Torch.fuel = '1s'
";
const NEW: &str = "
grunt = { Character = { health = 5, cooldown = '6s', stun = '2s' }, Weather.rain = true }
rules.Globals.lives = 9
lit.Torch.fuel = '2s'
";

fn set_data(app: &mut App, text: &str) {
    app.insert_resource(Prototypes::<Components>::from_text("a.toml", text).unwrap());
}

fn spawn(app: &mut App, id: &str) -> Entity {
    let entity = app.world_mut().commands().spawn_prototype(id).id();
    app.world_mut().flush();
    entity
}

/// Two grunts, one of them wounded, with 5 s of their cooldowns left.
fn in_play() -> App {
    let mut app = app_with(TimerPlugin::<Components>::new(60).in_schedule(Startup));
    set_data(&mut app, OLD);
    let [_, wounded, _] = ["grunt", "grunt", "rules"].map(|id| spawn(&mut app, id));
    app.world_mut().get_mut::<Character>(wounded).unwrap().health = 1;
    app.world_mut().resource_mut::<Frame>().advance_by(300);
    app
}

#[track_caller]
fn assert_patched(app: &mut App) {
    let (now, mut grunts) = (frame(app), all::<Character>(app));
    grunts.sort_by_key(|it| it.health);
    let seen = grunts.iter().map(|it| (it.health, it.cooldown.remaining_seconds(&now)));
    assert_eq!(seen.collect::<Vec<_>>(), [(1, fp!(3)), (5, fp!(3))]);
    assert_eq!(all::<Weather>(app), [Weather { rain: true }; 2]);
    assert_eq!(app.world().resource::<Globals>().lives, 9);
}

#[test]
fn a_reload_reaches_what_is_in_play() {
    let mut app = in_play();
    set_data(&mut app, NEW);
    app.update();
    assert_patched(&mut app);
}

#[test]
fn a_load_takes_todays_data_before_observers_see_it() {
    let bytes = in_play().world().save_state::<Components>().unwrap();
    let mut app = new_app();
    set_data(&mut app, NEW);
    app.add_observer(|added: OnAdd<Character>, all: Query<&Character>| {
        assert_ne!(all.get(added.entity).unwrap().health, 3);
    });
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    assert_patched(&mut app);
}

#[test]
fn a_load_before_the_data_is_there_is_patched_when_it_comes() {
    let mut app = app_with(TimerPlugin::<Components>::new(60).in_schedule(Startup));
    let bytes = in_play().world().save_state::<Components>().unwrap();
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    assert_eq!(app.world().save_state::<Components>().unwrap(), bytes);
    set_data(&mut app, NEW);
    app.update();
    assert_patched(&mut app);
}

#[test]
fn with_unchanged_data_a_load_is_the_same_bit_for_bit() {
    let mut app = in_play();
    let bytes = app.world().save_state::<Components>().unwrap();
    set_data(&mut app, OLD);
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    app.update();
    assert_eq!(app.world().save_state::<Components>().unwrap(), bytes);
}

#[test]
fn each_of_an_entitys_prototypes_reaches_it() {
    let mut app = in_play();
    let grunt = spawn(&mut app, "grunt");
    app.world_mut().commands().entity(grunt).insert_prototype("lit");
    app.world_mut().flush();
    set_data(&mut app, NEW);
    app.update();
    let grunt = app.world().entity(grunt);
    assert_eq!(grunt.get::<Torch>().unwrap().fuel.remaining_frames(&frame(&app)), 120);
    assert_eq!(grunt.get::<Character>().unwrap().health, 5);
}

#[test]
fn a_patch_does_not_repeat_an_end() {
    let mut app = new_app();
    log_ends::<Torch>(&mut app);
    set_data(&mut app, OLD);
    spawn(&mut app, "lit");
    run(&mut app, 60);
    set_data(&mut app, NEW);
    run(&mut app, 200);
    assert_eq!(logged(&app), [(60, "fuel")]);
}
