//! A Bevy step with many cooldowns, beside `bevy_time::Timer` ticked.
//!
//! `cargo bench -p bench-bevy` runs 100,000 entities; give another count, or a word of one row, as an argument.

#[path = "../../peak_memory.rs"]
mod peak_memory;

use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_time::{Timer, TimerMode};
use timer_dsl::TimerState;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

/// A tick of 64 Hz is a whole number of nanoseconds, so both sides fire on the same steps.
const RATE: u32 = 64;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / RATE as u64);

/// The sides take turns, so that a busy moment of the machine hits both.
const TURNS: u32 = 15;

qtn! {
    #pragma bevy
    struct Stat { Int32 Base; Int32 Bonus; }
    component Cooldown { GameTimer Timer; }
    component Hero { GameTimer Timer; array<Stat>[20] Stats; }
}

#[derive(Component)]
struct PeerCooldown(Timer);

#[derive(Component)]
struct PeerHero(Timer, #[expect(dead_code, reason = "it only takes room")] [Stat; 20]);

trait Holds<T>: Component<Mutability = Mutable> {
    fn new(timer: T) -> Self;
    fn timer(&mut self) -> &mut T;
}

macro_rules! holds {
    ($($component:ty: $timer:ty = $field:tt, $new:expr;)*) => {$(
        impl Holds<$timer> for $component {
            fn new(timer: $timer) -> Self {
                $new(timer)
            }

            fn timer(&mut self) -> &mut $timer {
                &mut self.$field
            }
        }
    )*};
}

holds! {
    Cooldown: GameTimer = timer, |timer| Self { timer };
    Hero: GameTimer = timer, |timer| Self { timer, ..Self::default() };
    PeerCooldown: Timer = 0, Self;
    PeerHero: Timer = 0, |timer| Self(timer, Default::default());
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

#[derive(Resource, Default)]
struct Fired(u64);

#[derive(EntityEvent)]
struct Finished(Entity);

fn new_app() -> App {
    let mut app = App::new();
    app.init_resource::<Fired>().edit_schedule(Step, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    app
}

fn ours<T: Holds<GameTimer>>(ticks: &[u32]) -> App {
    let mut app = new_app();
    app.add_plugins(TimerPlugin::<Components>::new(RATE).in_schedule(Step));
    let start = Frame::new(RATE);
    app.world_mut().spawn_batch(ticks.iter().map(|it| T::new(GameTimer::from_ticks(&start, *it))));
    app
}

fn peer<T: Holds<Timer>>(ticks: &[u32], mode: TimerMode) -> App {
    let mut app = new_app();
    app.world_mut().spawn_batch(ticks.iter().map(|it| T::new(Timer::new(TICK * *it, mode))));
    app
}

fn observed<Ours: Holds<GameTimer>, Peer: Holds<Timer>>(ticks: &[u32]) -> [App; 2] {
    let mut apps = [ours::<Ours>(ticks), peer::<Peer>(ticks, TimerMode::Once)];
    apps[0].add_observer(
        |ended: On<TimerEnded<Ours>>,
         frame: Res<Frame>,
         mut all: Query<&mut Ours>,
         mut fired: ResMut<Fired>| {
            all.get_mut(ended.entity).unwrap().timer().restart(&frame);
            fired.0 += 1;
        },
    );
    let tick = |all: Query<(Entity, &mut Peer)>, mut commands: Commands| {
        all.into_iter().for_each(|(entity, mut one)| {
            if one.timer().tick(TICK).just_finished() {
                commands.trigger(Finished(entity));
            }
        });
    };
    apps[1].add_systems(Step, tick).add_observer(
        |finished: On<Finished>, mut all: Query<&mut Peer>, mut fired: ResMut<Fired>| {
            all.get_mut(finished.0).unwrap().timer().reset();
            fired.0 += 1;
        },
    );
    apps
}

fn polled(ticks: &[u32]) -> [App; 2] {
    let mut apps = [ours::<Cooldown>(ticks), peer::<PeerCooldown>(ticks, TimerMode::Repeating)];
    let poll = |all: Query<&mut Cooldown>, frame: Res<Frame>, mut fired: ResMut<Fired>| {
        let frame = *frame;
        all.into_iter().for_each(|mut one| {
            if !one.timer.is_running(&frame) && one.timer.state(&frame) == TimerState::Ended {
                fired.0 += one.timer.repeat(&frame);
            }
        });
    };
    let tick = |all: Query<&mut PeerCooldown>, mut fired: ResMut<Fired>| {
        let counts = all.into_iter().map(|mut one| one.0.tick(TICK).times_finished_this_tick());
        fired.0 += counts.map(u64::from).sum::<u64>();
    };
    apps[0].add_systems(Step, poll.in_set(FrameSystems::Simulate));
    apps[1].add_systems(Step, tick);
    apps
}

/// Prints the median time of a step on each side. `warm_up` steps come first.
fn compare(work: &str, new: impl Fn() -> [App; 2], warm_up: u32, steps: u32) {
    let is_word = |argument: &String| argument.starts_with(char::is_alphabetic);
    if std::env::args().skip(1).any(|word| is_word(&word) && !work.contains(&word)) {
        return;
    }
    let mut apps = new();
    let step = |app: &mut App| {
        let start = Instant::now();
        app.world_mut().run_schedule(Step);
        start.elapsed()
    };
    apps.iter_mut().for_each(|app| (0..warm_up).for_each(|_| _ = step(app)));
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..TURNS {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            times.extend((0..steps).map(|_| step(app)));
        }
    }
    let [ours, peer] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    });
    let fired = apps.each_ref().map(|app| app.world().resource::<Fired>().0);
    assert_eq!(fired[0], fired[1], "the sides did different work");
    let speed = peer.div_duration_f64(ours);
    println!("{work:<44} {ours:>10.1?} {peer:>10.1?} {speed:>6.2}x {:>10}", fired[0]);
    peak_memory::print(new, |app| (0..warm_up).for_each(|_| _ = step(app)));
}

fn main() {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100_000);
    let mut random = fastrand::Rng::with_seed(1);
    let mixed: Vec<_> = (0..count).map(|_| random.u32(RATE / 2..=30 * RATE)).collect();
    // At first fewer end in a step than will in the long run.
    let warm_up = if count > 100_000 { 4 * RATE } else { 15 * RATE };

    let title = format!("a step of {count} cooldowns");
    println!("{title:<44} {:>10} {:>10} {:>7} {:>10}", "ours", "bevy_time", "speed", "fired");
    let light = observed::<Cooldown, PeerCooldown>;
    compare("0.5 to 30 s, restarted by an observer", || light(&mixed), warm_up, 20);
    compare("none due", || light(&vec![3600 * RATE; count]), 5, 20);
    compare("20 small structs beside each", || observed::<Hero, PeerHero>(&mixed), warm_up, 10);
    compare("all ending on one frame", || light(&vec![1; count]), 2, 2);
    compare("0.5 to 30 s, polled in a query", || polled(&mixed), warm_up, 20);
}
