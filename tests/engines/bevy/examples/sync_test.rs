//! A GGRS sync test: every frame is rolled back and run again, and the checksums must agree.
//!
//! Run it with `--bug` to see a desync traced to its field.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers};
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

qtn! {
    #pragma bevy
    component Bomb { GameTimer Fuse = 1.5s; }
    global { FrameTimer Reload = 0.25s; UInt32 Explosions; }
}

/// The input says whether slow motion is held.
type Config = GgrsConfig<bool>;

fn main() -> Result {
    let session =
        SessionBuilder::<Config>::new().with_check_distance(4).start_synctest_session()?;
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins(TimerPlugin::<Components>::new(60).with_rollback())
        .add_plugins(DesyncPlugin::<Components>::default())
        .insert_resource(Session::SyncTest(session))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, play)
        .add_observer(explode)
        .add_observer(|desync: On<Desync>, mut exit: MessageWriter<AppExit>| {
            println!("{}", desync.event());
            exit.write(AppExit::error());
        });
    if std::env::args().any(|argument| argument == "--bug") {
        app.add_systems(GgrsSchedule, drag_now_and_then.after(play));
    }

    while app.world().resource::<Frame>().number() < 600 {
        app.update();
        if app.should_exit().is_some() {
            std::process::exit(1);
        }
    }
    println!("600 frames in sync, {} explosions", app.world().resource::<Globals>().explosions);
    Ok(())
}

fn read_inputs(players: Res<LocalPlayers>, frame: Res<Frame>, mut commands: Commands) {
    let is_held = frame.number() % 120 < 30;
    commands.insert_resource(LocalInputs::<Config>(
        players.0.iter().map(|player| (*player, is_held)).collect(),
    ));
}

fn play(
    inputs: Res<PlayerInputs<Config>>,
    mut frame: ResMut<Frame>,
    mut globals: ResMut<Globals>,
    mut commands: Commands,
) {
    frame.set_game_time_scale(if inputs[0].0 { 0.25 } else { 1.0 });
    for _ in 0..globals.reload.repeat(&frame) {
        commands.spawn(BombPrototype::default().materialize(&frame));
    }
}

fn explode(ended: On<TimerEnded<Bomb>>, mut globals: ResMut<Globals>, mut commands: Commands) {
    globals.explosions += 1;
    commands.entity(ended.entity).despawn();
}

/// The bug: a `Local` is not rolled back.
fn drag_now_and_then(mut runs: Local<u32>, frame: Res<Frame>, bombs: Query<&mut Bomb>) {
    *runs += 1;
    if runs.is_multiple_of(101) {
        for mut bomb in bombs {
            bomb.fuse.extend(&frame, Span::ticks(1));
        }
    }
}
