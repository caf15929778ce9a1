//! A server and two clients on 127.0.0.1. The second joins late, and the server pauses for a while.
//!
//! `with_replicon` is all that they say about clocks and events.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon_example_backend::{ExampleClient, ExampleServer, RepliconExampleBackendPlugins};
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

qtn! {
    #pragma bevy
    component Knight { String Name; GameTimer Attack; }
}

fn app(name: &'static str) -> App {
    let announce = move |ended: On<TimerEnded<Knight>>, knights: Query<&Knight>| {
        knights.get(ended.entity).map(|knight| println!("{name}: {} strikes", knight.name))?;
        Ok::<(), BevyError>(())
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins, RepliconExampleBackendPlugins))
        .add_plugins(TimerPlugin::<Components>::new(60).with_replicon())
        .add_observer(announce)
        .finish();
    app
}

fn spawn_knight(frame: Res<Frame>, mut commands: Commands) {
    let attack = GameTimer::from_seconds(&frame, 1);
    commands.spawn((Knight { name: "Kay".into(), attack }, Replicated));
}

fn strike(
    ended: On<TimerEnded<Knight>>,
    frame: Res<Frame>,
    mut knights: Query<&mut Knight>,
) -> Result {
    knights.get_mut(ended.entity)?.attack.repeat(&frame);
    Ok(())
}

/// Each app would have a process of its own. Here they take turns.
fn play(apps: &mut [App], seconds: f32) {
    let start = Instant::now();
    while start.elapsed().as_secs_f32() < seconds {
        apps.iter_mut().for_each(App::update);
        std::thread::sleep(Duration::from_millis(4));
    }
}

fn time_left(app: &mut App) -> Result<String> {
    let knight = app.world_mut().query::<&Knight>().single(app.world())?;
    Ok(format!("{:.2} s", knight.attack.remaining_seconds(app.world().resource()).to_f32()))
}

fn main() -> Result {
    let [mut server, mut early, mut late] = ["server", "early", "late"].map(app);
    let listener = ExampleServer::new(0)?;
    let address = (Ipv4Addr::LOCALHOST, listener.local_addr()?.port());
    server.insert_resource(listener).add_systems(Startup, spawn_knight).add_observer(strike);
    early.insert_resource(ExampleClient::new(address)?);
    let mut apps = vec![server, early];
    play(&mut apps, 1.4);

    apps[0].world_mut().resource_mut::<Frame>().set_game_time_scale(0);
    late.insert_resource(ExampleClient::new(address)?);
    apps.push(late);
    play(&mut apps, 1.0);
    let left: Vec<_> = apps.iter_mut().map(time_left).collect::<Result<_>>()?;
    println!("paused, with {} left", left.join(", "));
    assert!(left.iter().all(|shown| *shown == left[0]));

    apps[0].world_mut().resource_mut::<Frame>().set_game_time_scale(1);
    play(&mut apps, 1.1);
    Ok(())
}
