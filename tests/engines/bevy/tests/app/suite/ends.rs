use bevy::ecs::entity_disabling::Disabled;
use timer_dsl::TimerState;

use super::*;

fn logging_app() -> App {
    let mut app = new_app();
    log_ends::<Character>(&mut app);
    app
}

fn spawn(app: &mut App, make: impl FnOnce(&Frame) -> Character) -> Entity {
    let character = make(&frame(app));
    app.world_mut().spawn(character).id()
}

fn buffs(frame: &Frame, ticks: &[u32]) -> Character {
    let buffs = ticks.iter().map(|ticks| Buff { timer: GameTimer::from_ticks(frame, *ticks) });
    Character { buffs: buffs.collect(), ..default() }
}

#[test]
fn an_end_is_reported_once_on_its_frame() {
    let mut app = logging_app();
    spawn(&mut app, |frame| stunned(frame, 3));
    run(&mut app, 10);
    assert_eq!(logged(&app), [(3, "stun")]);
}

#[test]
fn a_timer_shortened_to_nothing_is_reported_whichever_schedule_did_it() {
    use bevy::ecs::schedule::ScheduleLabel;
    let schedules = [
        First.intern(),
        FixedPreUpdate.intern(),
        FixedUpdate.intern(),
        FixedLast.intern(),
        Update.intern(),
        Last.intern(),
    ];
    for schedule in schedules {
        let mut app = logging_app();
        spawn(&mut app, |frame| stunned(frame, 100));
        app.add_systems(schedule, |frame: Res<Frame>, mut character: Single<&mut Character>| {
            if frame.number() == 4 {
                character.stun.shorten(&frame, Span::seconds(60));
            }
        });
        run(&mut app, 120);
        assert_eq!(logged(&app), [(4, "stun")], "in {schedule:?}");
    }
}

#[test]
fn a_timer_with_no_length_is_reported_even_on_frame_0() {
    let mut app = logging_app();
    spawn(&mut app, |frame| stunned(frame, 0));
    run(&mut app, 3);
    assert_eq!(logged(&app), [(0, "stun")]);
}

#[test]
fn a_system_that_takes_the_end_does_not_hide_it() {
    let mut app = logging_app();
    spawn(&mut app, |frame| stunned(frame, 2));
    app.add_systems(FixedUpdate, |frame: Res<Frame>, mut character: Single<&mut Character>| {
        character.stun.repeat(&frame);
    });
    run(&mut app, 7);
    assert_eq!(logged(&app), [(2, "stun"), (4, "stun"), (6, "stun")]);
}

#[test]
fn a_pause_neither_repeats_nor_loses_an_end() {
    let mut app = logging_app();
    let entity = spawn(&mut app, |frame| buffs(frame, &[2, 50]));
    run(&mut app, 2);
    app.world_mut().resource_mut::<Frame>().set_game_time_scale(0);
    run(&mut app, 5);
    let now = frame(&app);
    let mut character = app.world_mut().get_mut::<Character>(entity).unwrap();
    character.buffs[1].timer.shorten(&now, Span::seconds(9));
    run(&mut app, 5);
    app.world_mut().resource_mut::<Frame>().set_game_time_scale(1);
    run(&mut app, 5);
    assert_eq!(logged(&app), [(2, "buffs[0].timer"), (13, "buffs[1].timer")]);
}

#[test]
fn ready_paused_and_unset_timers_are_not_reported() {
    let mut app = logging_app();
    spawn(&mut app, |frame| {
        let mut character = stunned(frame, 1);
        character.stun.pause(frame);
        Character { cooldown: GameTimer::ready(frame, Span::ZERO), ..character }
    });
    run(&mut app, 5);
    assert_eq!(logged(&app), []);
}

#[test]
fn nested_timers_are_named_by_their_paths() {
    let mut app = logging_app();
    spawn(&mut app, |frame| Character {
        spells: [(7, Spell::Haste(Buff { timer: GameTimer::from_ticks(frame, 1) }))].into(),
        ..buffs(frame, &[9, 1])
    });
    app.add_observer(|ended: On<TimerEnded<Character>>| {
        assert!(["buffs", "spells"].contains(&ended.field()));
    });
    run(&mut app, 2);
    assert_eq!(logged(&app), [(1, "buffs[1].timer"), (1, "spells[7].Haste.timer")]);
}

#[test]
fn an_ended_timer_that_moves_within_its_list_is_not_reported_again() {
    let mut app = logging_app();
    spawn(&mut app, |frame| buffs(frame, &[9, 2, 2]));
    app.add_systems(FixedUpdate, |frame: Res<Frame>, mut character: Single<&mut Character>| {
        if frame.number() == 2 {
            character.buffs.remove(0);
        }
    });
    run(&mut app, 5);
    assert_eq!(logged(&app), [(2, "buffs[1].timer"), (2, "buffs[2].timer")]);
}

#[test]
fn an_end_that_an_observer_causes_is_reported_on_the_same_frame() {
    let mut app = logging_app();
    spawn(&mut app, |frame| Character { stun: stunned(frame, 2).stun, ..buffs(frame, &[90]) });
    app.add_observer(
        |_: On<TimerEnded<Character>>, frame: Res<Frame>, mut character: Single<&mut Character>| {
            character.buffs[0].timer.shorten(&frame, Span::seconds(9));
        },
    );
    run(&mut app, 100);
    assert_eq!(logged(&app), [(2, "stun"), (2, "buffs[0].timer")]);
}

#[test]
fn a_despawned_entity_gets_no_more_events() {
    let mut app = logging_app();
    spawn(&mut app, |frame| buffs(frame, &[1, 1]));
    app.add_observer(|ended: On<TimerEnded<Character>>, mut commands: Commands| {
        commands.entity(ended.entity).despawn();
    });
    run(&mut app, 3);
    assert_eq!(logged(&app), [(1, "buffs[0].timer")]);
}

#[test]
fn an_endless_chain_of_ends_does_not_hang_the_app() {
    let mut app = new_app();
    spawn(&mut app, |frame| stunned(frame, 1));
    app.add_observer(
        |ended: On<TimerEnded<Character>>, frame: Res<Frame>, mut commands: Commands| {
            commands.entity(ended.entity).despawn();
            commands.spawn(stunned(&frame, 0));
        },
    );
    run(&mut app, 1);
    assert_eq!(frame(&app).number(), 1);
}

#[test]
fn an_entity_observer_hears_only_its_own_entity() {
    let mut app = new_app();
    spawn(&mut app, |frame| stunned(frame, 1));
    let watched = spawn(&mut app, |frame| stunned(frame, 2));
    app.world_mut().entity_mut(watched).observe(
        |_: On<TimerEnded<Character>>, frame: Res<Frame>, mut globals: ResMut<Globals>| {
            globals.lives += 10 * frame.number() as i32;
        },
    );
    run(&mut app, 5);
    assert_eq!(app.world().resource::<Globals>().lives, 23);
}

#[test]
fn globals_and_imported_components_report_too() {
    let mut app = new_app();
    log_ends::<Globals>(&mut app);
    log_ends::<Torch>(&mut app);
    let now = frame(&app);
    app.world_mut().resource_mut::<Globals>().round = FrameTimer::from_frames(&now, 1);
    app.world_mut().spawn(Torch { fuel: FrameTimer::from_frames(&now, 2) });
    run(&mut app, 5);
    assert_eq!(logged(&app), [(1, "round"), (2, "fuel")]);
}

#[test]
fn a_jump_of_the_frame_reports_what_it_passes() {
    let mut app = logging_app();
    spawn(&mut app, |frame| stunned(frame, 500));
    app.world_mut().resource_mut::<Frame>().advance_by(1000);
    run(&mut app, 3);
    assert_eq!(logged(&app), [(1000, "stun")]);
}

#[test]
fn under_random_play_every_timer_gets_exactly_one_event() {
    #[derive(Resource)]
    struct Play(fastrand::Rng, usize);

    fn play(mut play: ResMut<Play>, mut frame: ResMut<Frame>, all: Query<&mut Character>) {
        let Play(random, started) = &mut *play;
        frame.set_game_time_scale([0.0, 0.3, 1.0, 7.0][random.usize(..4)]);
        for mut character in all {
            if random.u8(..8) == 0 {
                *started += 1;
                let timer = GameTimer::from_ticks(&frame, random.u8(..20));
                let place = random.usize(..=character.buffs.len());
                character.buffs.insert(place, Buff { timer });
            }
            if let Some(buff) = random.choice(&mut character.buffs) {
                buff.timer.shorten(&frame, Span::ticks(random.u8(..9)));
            }
        }
    }

    let mut app = logging_app();
    app.world_mut().spawn_batch(vec![Character::default(); 5]);
    let is_playing = |frame: Res<Frame>| frame.number() < 300;
    app.insert_resource(Play(fastrand::Rng::with_seed(5), 0))
        .add_systems(FixedUpdate, play.run_if(is_playing))
        .add_systems(Update, play.run_if(is_playing));
    for updates in 0..200 {
        let time = Duration::from_millis([3, 17, 60][updates % 3]);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(time)).update();
    }
    app.world_mut().resource_mut::<Frame>().set_game_time_scale(100);
    run(&mut app, 3);
    let started = app.world().resource::<Play>().1;
    assert!(started > 200);
    assert_eq!(logged(&app).len(), started);
}

#[test]
fn among_thousands_of_entities_each_change_and_end_is_found_in_order() {
    let mut app = new_app();
    app.init_resource::<Log>().add_observer(
        |ended: On<TimerEnded<Character>>, frame: Res<Frame>, mut log: ResMut<Log>| {
            log.0.push((frame.number(), ended.entity.to_string()));
        },
    );
    let (start, mut random) = (frame(&app), fastrand::Rng::with_seed(1));
    let mut all: Vec<_> = (0..9001).map(|_| spawn(&mut app, |_| stunned(&start, 4))).collect();
    all.sort_by_key(|entity| entity.index_u32());
    run(&mut app, 2);
    let (mut early, mut rest) = (Vec::new(), Vec::new());
    for (at, entity) in all.into_iter().enumerate() {
        if at == 9000 || random.u8(..40) == 0 {
            let now = frame(&app);
            let mut character = app.world_mut().get_mut::<Character>(entity).unwrap();
            character.stun.shorten(&now, Span::seconds(1));
            early.push((2, entity.to_string()));
        } else {
            rest.push((4, entity.to_string()));
        }
    }
    run(&mut app, 4);
    assert!(app.world().resource::<Log>().0 == [early, rest].concat());
}

#[test]
fn a_timer_extended_past_change_detection_is_reported_at_its_new_end() {
    let mut app = logging_app();
    spawn(&mut app, |frame| stunned(frame, 4));
    app.add_systems(FixedUpdate, |frame: Res<Frame>, mut one: Single<&mut Character>| {
        if frame.number() == 2 {
            one.bypass_change_detection().stun.extend(&frame, Span::ticks(3));
        }
    });
    run(&mut app, 9);
    assert_eq!(logged(&app), [(7, "stun")]);
}

#[test]
fn an_observer_that_comes_late_hears_only_what_ends_from_then_on() {
    let mut app = new_app();
    spawn(&mut app, |frame| buffs(frame, &[2, 3, 5]));
    run(&mut app, 3);
    log_ends::<Character>(&mut app);
    run(&mut app, 5);
    assert_eq!(logged(&app), [(5, "buffs[2].timer")]);
}

#[test]
fn a_frame_that_the_game_advances_by_one_reports_that_step() {
    let mut app = logging_app();
    spawn(&mut app, |frame| stunned(frame, 3));
    run(&mut app, 2);
    app.world_mut().resource_mut::<Frame>().advance();
    run(&mut app, 3);
    assert_eq!(logged(&app), [(3, "stun")]);
}

#[test]
fn an_entity_that_takes_a_despawned_ones_index_has_its_own_events() {
    let mut app = logging_app();
    for round in 0..200 {
        let gone = spawn(&mut app, |frame| stunned(frame, 2));
        run(&mut app, 1);
        app.world_mut().despawn(gone);
        let entity = spawn(&mut app, |frame| stunned(frame, 2));
        run(&mut app, 2);
        app.world_mut().despawn(entity);
        assert_eq!(logged(&app)[round..], [(3 * round as u64 + 3, "stun")]);
    }
}

#[test]
fn an_event_gives_its_field_and_index_without_text() {
    let mut app = new_app();
    spawn(&mut app, |frame| Character { stun: stunned(frame, 1).stun, ..buffs(frame, &[9, 2]) });
    app.init_resource::<Log>().add_observer(
        |ended: On<TimerEnded<Character>>, mut log: ResMut<Log>| {
            let name = match ended.field_id() {
                field_id!(Character, stun) => "first",
                field_id!(Character, buffs) => "second",
                _ => "other",
            };
            log.0.push((ended.index().map_or(99, |index| index as u64), name.into()));
        },
    );
    run(&mut app, 3);
    assert_eq!(logged(&app), [(99, "first"), (1, "second")]);
}

#[test]
fn a_repeating_timer_goes_on_after_its_entity_was_disabled_over_the_deadline() {
    #[derive(Component)]
    struct Asleep;

    fn check(disable: fn(&mut EntityWorldMut), enable: fn(&mut EntityWorldMut)) {
        let mut app = logging_app();
        app.register_disabling_component::<Asleep>();
        app.add_observer(
            |ended: On<TimerEnded<Character>>,
             frame: Res<Frame>,
             mut all: Query<&mut Character>| {
                all.get_mut(ended.entity).unwrap().stun.repeat(&frame);
            },
        );
        let entity = spawn(&mut app, |frame| stunned(frame, 5));
        run(&mut app, 4);
        disable(&mut app.world_mut().entity_mut(entity));
        run(&mut app, 3);
        assert_eq!(logged(&app), []);
        enable(&mut app.world_mut().entity_mut(entity));
        run(&mut app, 9);
        assert_eq!(logged(&app), [(7, "stun"), (10, "stun"), (15, "stun")]);
    }

    check(|entity| _ = entity.insert(Disabled), |entity| _ = entity.remove::<Disabled>());
    check(|entity| _ = entity.insert(Asleep), |entity| _ = entity.remove::<Asleep>());
}

/// The paths of the events, and the ticks left of the buffs that remain, when buffs 0 and 1 end
/// together and `react` is given the index of each event.
fn when_two_buffs_end(react: fn(&mut Vec<Buff>, usize, &Frame)) -> (Vec<String>, Vec<FP>) {
    let mut app = logging_app();
    let entity = spawn(&mut app, |frame| buffs(frame, &[2, 2, 9]));
    app.add_observer(
        move |ended: On<TimerEnded<Character>>,
              frame: Res<Frame>,
              mut one: Single<&mut Character>| {
            react(&mut one.buffs, ended.index().unwrap(), &frame);
        },
    );
    run(&mut app, 2);
    let buffs = &app.world().get::<Character>(entity).unwrap().buffs;
    let left = buffs.iter().map(|buff| buff.timer.remaining_ticks(&frame(&app))).collect();
    (logged(&app).into_iter().map(|(_, path)| path.into()).collect(), left)
}

#[test]
fn an_index_is_where_the_timer_is_when_the_event_comes() {
    let (paths, left) = when_two_buffs_end(|buffs, index, _| _ = buffs.remove(index));
    assert_eq!((paths, left), (vec!["buffs[0].timer".into(); 2], vec![fp!(7)]));
    let (paths, left) = when_two_buffs_end(|buffs, index, _| _ = buffs.swap_remove(index));
    assert_eq!(paths, ["buffs[0].timer", "buffs[1].timer"]);
    assert_eq!(left, [fp!(7)]);
}

#[test]
fn a_timer_that_an_earlier_observer_restarted_or_removed_gets_no_event() {
    let first = ["buffs[0].timer"];
    assert_eq!(when_two_buffs_end(|buffs, _, frame| _ = buffs[1].timer.restart(frame)).0, first);
    assert_eq!(when_two_buffs_end(|buffs, _, _| buffs.clear()).0, first);
}

#[test]
fn hundreds_of_timers_of_one_list_end_and_are_removed_one_by_one() {
    let mut app = logging_app();
    let entity = spawn(&mut app, |frame| buffs(frame, &[1; 300]));
    app.add_observer(|ended: On<TimerEnded<Character>>, mut one: Single<&mut Character>| {
        one.buffs.remove(ended.index().unwrap());
    });
    run(&mut app, 1);
    assert_eq!(logged(&app).len(), 300);
    assert_eq!(app.world().get::<Character>(entity).unwrap().buffs, []);
}

#[test]
fn polling_by_state_marks_only_the_entities_whose_timer_ended() {
    fn poll(frame: Res<Frame>, all: Query<&mut Character>) {
        for mut character in all {
            if character.stun.state(&frame) == TimerState::Ended {
                character.stun.repeat(&frame);
            }
        }
    }

    let mut app = new_app();
    let note = |changed: Query<(), Changed<Character>>, mut log: ResMut<Log>| {
        log.0.push((changed.count() as u64, String::new()));
    };
    app.init_resource::<Log>().add_systems(FixedUpdate, (poll, note).chain());
    app.world_mut().spawn_batch([2, 3, 50].map(|frames| stunned(&Frame::new(60), frames)));
    app.world_mut().spawn(Character::default());
    run(&mut app, 6);
    let counts: Vec<_> = logged(&app).iter().map(|(count, _)| *count).collect();
    assert_eq!(counts, [4, 1, 1, 1, 0, 2]);
}
