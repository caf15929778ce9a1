use super::script::{self, Progress};
use super::*;

#[test]
fn under_a_random_script_the_events_are_those_of_a_plain_model() {
    for seed in 0..12 {
        let mut app = app_with(TimerPlugin::<script::Components>::new(60));
        app.init_resource::<Progress>()
            .add_observer(script::react)
            .add_systems(FixedUpdate, move |world: &mut World| script::play_step(world, seed));
        run(&mut app, 400);
        let Progress { mut heard, steps, .. } = app.world().resource::<Progress>().clone();
        heard.sort_unstable();
        assert!(heard.len() > 50, "seed {seed} is too quiet");
        assert_eq!(heard, script::model(seed, steps), "seed {seed}");
    }
}
