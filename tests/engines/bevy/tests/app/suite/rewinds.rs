//! Copying the `Frame` and the components, and putting them back.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;

use super::*;

qtn! {
    #pragma bevy
    component Unit {
        FrameTimer Stun;
        GameTimer Reload;
        list<LocalTimer> Buffs;
        Charges Dash = 2 x 3 ticks;
        TimedEffect Poison = { duration = 6 ticks, period = 2 ticks, max_stacks = 5, pulse_on_apply = true };
        Pool Shield = { max = 4, regen = 1, per = 1 ticks, delay = 2 ticks };
        UInt64 Heard;
    }
}

/// Each event is logged, and also counted in its component.
fn unit_app() -> App {
    let mut app = app_with(TimerPlugin::<Components>::new(60));
    macro_rules! count {
        ($($event:ident)*) => {$(
            app.add_observer(
                |it: On<$event<Unit>>, frame: Res<Frame>, mut log: ResMut<Log>, mut all: Query<&mut Unit>| {
                    log.0.push((frame.number(), format!("{it:?}", it = *it)));
                    all.get_mut(it.entity).unwrap().heard += 1;
                },
            );
        )*};
    }
    count!(TimerEnded ChargeRegained EffectPulsed EffectExpired PoolFilled PoolEmptied);
    app.init_resource::<Log>();
    app
}

fn spawn(app: &mut App, change: impl FnOnce(&mut Unit, &Frame)) -> Entity {
    let frame = frame(app);
    let mut unit = Unit::materialize(&Unit::default_prototype(), &frame);
    change(&mut unit, &frame);
    app.world_mut().spawn(unit).id()
}

fn heard(app: &App, unit: Entity) -> u64 {
    app.world().get::<Unit>(unit).unwrap().heard
}

#[derive(Clone, Debug, PartialEq)]
struct State(Frame, Vec<(Entity, Unit, bool)>);

impl State {
    fn of(app: &mut App) -> Self {
        let world = app.world_mut();
        let mut all = world.query_filtered::<(Entity, &Unit, Has<Disabled>), Allow<Disabled>>();
        let mut all: Vec<_> = all.iter(world).map(|(id, it, off)| (id, it.clone(), off)).collect();
        all.sort_by_key(|(entity, ..)| *entity);
        Self(*world.resource(), all)
    }

    fn put_back(&self, app: &mut App) {
        app.insert_resource(self.0);
        for (entity, unit, is_disabled) in &self.1 {
            let mut entity = app.world_mut().entity_mut(*entity);
            entity.insert(unit.clone()).remove::<Disabled>();
            if *is_disabled {
                entity.insert(Disabled);
            }
        }
    }
}

#[test]
fn an_end_on_the_frame_of_the_copy_counts_once() {
    let mut app = unit_app();
    let unit = spawn(&mut app, |unit, frame| unit.reload = GameTimer::from_ticks(frame, 10));
    run(&mut app, 10);
    let copy = State::of(&mut app);
    for steps in [5, 5, 0, 1, 5] {
        run(&mut app, steps);
        assert_eq!(heard(&app, unit), 1);
        copy.put_back(&mut app);
    }
}

#[test]
fn a_frame_that_is_made_again_in_one_long_step_repeats_no_end() {
    let mut app = unit_app();
    let unit = spawn(&mut app, |unit, frame| unit.stun = FrameTimer::from_frames(frame, 3));
    run(&mut app, 10);
    for number in [8, 9, 10, 5, 30] {
        let mut copy = State::of(&mut app);
        copy.0 = Frame::new(60);
        copy.0.advance_by(number);
        copy.put_back(&mut app);
        run(&mut app, 1);
    }
    assert_eq!(heard(&app, unit), 1);
}

#[test]
fn a_copy_still_lacks_the_event_of_a_change_between_steps() {
    for steps_before in [0, 4] {
        let mut app = unit_app();
        run(&mut app, steps_before);
        let unit = spawn(&mut app, |unit, frame| unit.poison.apply(frame));
        let copy = State::of(&mut app);
        for _ in 0..3 {
            run(&mut app, 1);
            assert_eq!(heard(&app, unit), 1);
            copy.put_back(&mut app);
        }
    }
}

#[test]
fn a_disabled_entity_is_owed_what_it_was_on_the_frame_of_the_copy() {
    let mut app = unit_app();
    let unit = spawn(&mut app, |unit, frame| {
        unit.stun = FrameTimer::from_frames(frame, 3);
        unit.reload = GameTimer::from_ticks(frame, 6);
    });
    app.world_mut().entity_mut(unit).insert(Disabled);
    let copies = [2, 2, 4].map(|steps| {
        run(&mut app, steps);
        State::of(&mut app)
    });
    for (copy, owed) in copies.iter().zip([0, 1, 2]).rev() {
        copy.put_back(&mut app);
        app.world_mut().entity_mut(unit).remove::<Disabled>();
        run(&mut app, 1);
        assert_eq!(heard(&app, unit), owed + u64::from(owed == 0));
    }
}

#[test]
fn an_observer_that_rewinds_ends_its_round() {
    let mut app = unit_app();
    let units =
        [(); 3].map(|()| spawn(&mut app, |it, now| it.stun = FrameTimer::from_frames(now, 4)));
    run(&mut app, 2);
    let mut copy = Some(frame(&app));
    app.add_observer(move |_: On<TimerEnded<Unit>>, mut frame: ResMut<Frame>| {
        *frame = copy.take().unwrap_or(*frame);
    });
    run(&mut app, 6);
    assert_eq!(units.map(|unit| heard(&app, unit)), [2, 1, 1]);
}

/// What it does depends on the frame's number alone.
fn play(mut frame: ResMut<Frame>, all: Query<(Entity, &mut Unit)>) {
    let number = frame.number();
    frame.set_game_time_scale(
        [0.0, 0.3, 1.0, 1.0, 2.5][fastrand::Rng::with_seed(number).usize(..5)],
    );
    for (entity, mut unit) in all {
        let mut random = fastrand::Rng::with_seed(number << 32 | u64::from(entity.index_u32()));
        let (frame, span) = (&*frame, Span::ticks(random.u8(..6)));
        match random.u8(..24) {
            0 => unit.stun.restart_with(frame, span),
            1 => unit.reload.restart_with(frame, span),
            2 => _ = unit.reload.shorten(frame, span),
            3 => _ = unit.reload.restart_keeping_overshoot(frame),
            4 => unit.buffs.push(LocalTimer::new(frame, span)),
            5 => unit.buffs.retain(|buff| buff.is_running(frame)),
            6 => _ = unit.dash.try_use(frame, 1),
            7 => unit.poison.apply(frame),
            8 => _ = unit.poison.shorten(frame, span),
            9 => _ = unit.poison.take_pulses(frame),
            10 => _ = unit.shield.drain(frame, random.u8(..6)),
            11 => _ = unit.shield.add(frame, 3),
            _ => {}
        }
    }
}

#[test]
fn any_state_that_is_put_back_goes_on_as_it_first_did() {
    let mut app = unit_app();
    app.add_systems(FixedUpdate, play);
    (0..4).for_each(|_| _ = spawn(&mut app, |_, _| {}));
    let step = |app: &mut App| {
        app.update();
        (std::mem::take(&mut app.world_mut().resource_mut::<Log>().0), State::of(app))
    };
    let first: Vec<_> = (0..300).map(|_| step(&mut app)).collect();
    assert!(first.iter().map(|(events, _)| events.len()).sum::<usize>() > 300);

    let (mut random, mut at) = (fastrand::Rng::with_seed(3), 150);
    for _ in 0..400 {
        at = if random.u8(..4) == 0 {
            random.usize(..290)
        } else {
            (at + random.usize(..5)).clamp(2, 290) - 2
        };
        first[at].1.put_back(&mut app);
        for _ in 0..random.usize(1..4) {
            at += 1;
            assert_eq!(step(&mut app), first[at], "in step {at}");
        }
    }
}
