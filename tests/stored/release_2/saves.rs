//! `world.save` holds every type in several states, and `version-3.save` has a game's version.
//!
//! The world was saved on frame 781 and tick 660 1/3, at three frames to a tick. So tick `t` comes
//! on frame `600 + 3 * (t - 600)`.

use std::time::Duration;

use timer_dsl::gameplay::{LocalTimer, Pulses, TimedEffect};
use timer_dsl::*;

use super::values::{World, now, world};
use crate::release_1::kinds::Spell;
use crate::versioned::Versioned;

const WORLD: &[u8] = include_bytes!("../files/release-2/world.save");
const VERSION_3: &[u8] = include_bytes!("../files/release-2/version-3.save");

fn opened() -> (Frame, World) {
    save::from_slice(WORLD).unwrap()
}

/// Which of the next 1,000 frames `happens` is true on.
fn frames_when(mut frame: Frame, mut happens: impl FnMut(&Frame) -> bool) -> Vec<u64> {
    let frames = (0..1000).map(|_| {
        frame.advance();
        frame
    });
    frames.filter(|frame| happens(frame)).map(|frame| frame.number()).collect()
}

fn texts<T: ToString, const N: usize>(values: [T; N]) -> [String; N] {
    values.map(|value| value.to_string())
}

#[test]
fn the_save_opens_whole() {
    let (frame, loaded, report) = save::Options::new().from_slice_with_report(WORLD).unwrap();
    assert_eq!((frame, loaded), (now(), world()));
    let gained = "defaulted declared.prototype.dash.refill\ndefaulted rules.charges[].refill";
    assert_eq!(report.to_string().trim_end(), gained);
}

#[test]
fn the_save_opens_by_its_own_schema_too() {
    assert_eq!(crate::versioned::load_through_values(WORLD).unwrap(), (now(), world()));
}

#[test]
fn the_frame_keeps_its_scale_and_both_remainders() {
    let (mut frame, _) = opened();
    assert_eq!((frame.update_rate(), frame.number()), (60, 781));
    assert_eq!(frame.game_time_scale(), Scale::ratio(1, 3));
    // 0.62 of a frame was carried, and 7 ms are 0.42 more.
    frame.advance_time(Duration::from_millis(7));
    frame.advance();
    assert_eq!((frame.number(), frame.game_tick()), (783, fp!(661)));
}

#[test]
fn timers_keep_their_states_and_their_time() {
    use TimerState::*;

    let (frame, World { timers, gameplay, .. }) = opened();
    let states = [Unset, Ready, Running, Paused, Ended, Ended];
    assert_eq!(timers.on_frames.map(|timer| timer.state(&frame)), states);
    assert_eq!(timers.on_ticks.map(|timer| timer.state(&frame)), states);
    assert_eq!(gameplay.local.map(|timer| timer.state(&frame)), states);

    let durations = [0, 120, 240, 300, 30, 30];
    assert_eq!(timers.on_frames.map(|timer| timer.duration()), durations);
    assert_eq!(
        timers.on_ticks.map(|timer| timer.duration()),
        durations.map(|n| FP::from(n as i32))
    );
    assert_eq!(timers.on_frames.map(|timer| timer.remaining_frames(&frame)), [0, 0, 59, 210, 0, 0]);
    assert_eq!(timers.on_frames[4].overshoot_frames(&frame), 151);
    assert_eq!(timers.on_ticks[3].remaining_ticks(&frame), fp!(270));
    assert_eq!(gameplay.local[3].remaining_ticks(&frame), fp!(270));

    assert_eq!(frames_when(frame, |now| timers.on_frames[2].has_stopped_this_frame(now)), [840]);
    assert_eq!(frames_when(frame, |now| timers.on_ticks[2].has_stopped_this_tick(now)), [1320]);
    assert_eq!(frames_when(frame, |now| gameplay.local[2].has_stopped_this_tick(now)), [1320]);
}

#[test]
fn own_time_keeps_its_speeds() {
    let (frame, World { gameplay, .. }) = opened();
    let (hasted, frozen) = (gameplay.hasted, gameplay.frozen);
    assert_eq!((hasted.speed(), hasted.time_scale()), (Scale::ratio(11, 7), Scale::ratio(7, 10)));
    // 30 ticks at 11/7, and the rest of 120 at 1.1, end on tick 696.23.
    assert_eq!(frames_when(frame, |now| hasted.has_stopped_this_tick(now)), [889]);
    assert_eq!((frozen.remaining_ticks(&frame), frozen.ends_in(&frame)), (fp!(90), None));

    assert_eq!((gameplay.full.available(&frame), gameplay.dash.available(&frame)), (3, 1));
    // Half a charge by tick 630, and then one in 45 ticks.
    assert_eq!(frames_when(frame, |now| gameplay.dash.regained_this_tick(now) == 1), [893, 1028]);

    let mut later = frame;
    later.advance_by(2);
    assert_eq!(gameplay.watches.map(|watch| watch.is_running()), [false, true, false]);
    let readings = gameplay.watches.map(|watch| watch.elapsed(&later));
    assert_eq!(readings, [0, 183, 30].map(Span::ticks));
    assert_eq!(texts(gameplay.ranges), ["2s to 4.5s", "7 ticks"]);
}

#[test]
fn effects_keep_their_stacks_and_what_was_not_taken() {
    fn taken(effect: &mut TimedEffect, frame: &Frame) -> (u64, FP) {
        let Pulses { count, weight, .. } = effect.take_pulses(frame);
        (count, weight)
    }
    let (frame, World { gameplay: mut all, .. }) = opened();
    let effects = [all.unused, all.poison, all.frenzy, all.aura, all.stun];
    assert_eq!(effects.map(|effect| effect.stacks(&frame)), [0, 3, 3, 1, 0]);
    assert_eq!(effects.map(|mut it| it.take_expired(&frame)), [false, false, false, false, true]);
    assert_eq!(taken(&mut all.poison, &frame), (2, fp!(6)));
    assert_eq!(taken(&mut all.aura, &frame), (2, fp!(2)));
    assert_eq!(all.aura.remaining(&frame), None);

    // It lasts 130 ticks with the carry-over, and has just doubled its speed.
    assert_eq!(frames_when(frame, |now| all.poison.take_pulses(now).count == 1), [826, 871, 886]);
    // 75 ticks, and then 25 for each of the two other stacks.
    assert_eq!(frames_when(frame, |now| all.frenzy.take_expired(now)), [975]);
}

#[test]
fn schedulers_keep_their_order_and_their_handles() {
    let (mut frame, World { schedulers: mut all, .. }) = opened();
    assert_eq!(all.on_frames.remaining(&frame, all.waiting), Some(Span::ticks(19)));
    let last = all.on_frames.insert_at(800, "last".into());
    assert!(last != all.cancelled && !all.on_frames.contains(all.cancelled));

    frame.advance_by(200);
    let fired: Vec<_> = all.on_frames.drain(&frame).map(|due| due.value).collect();
    assert_eq!(fired, ["overdue", "first", "second", "moved", "last"]);
    assert_eq!(all.on_frames.next_deadline(), Some(1 << 40));
    let fired: Vec<_> = all.on_ticks.drain(&frame).map(|due| (due.deadline, due.value)).collect();
    assert_eq!(fired, [(fp!(700.25), Spell::Heal(1)), (fp!(700.5), Spell::Heal(2))]);
    assert!(all.empty.is_empty());

    let stamps = [Clock::Game, Clock::Server, Clock::Real]
        .map(|clock| all.on_stamps.next_deadline_on(clock).unwrap().time().as_secs());
    assert_eq!(stamps, [3, 2, 1]);
    let alarm = all.alarms.iter().next().unwrap();
    assert_eq!((&*alarm.value.label, alarm.value.action), ("regrow", 7));
    assert_eq!((alarm.deadline.clock(), alarm.deadline.time().as_secs()), (Some(Clock::Game), 300));
}

#[test]
fn clocks_go_on_from_where_they_were() {
    let mut clocks = opened().1.clocks;
    assert_eq!(
        clocks.stamps.map(|stamp| (stamp.clock(), stamp.time().as_nanos())),
        [
            (None, 0),
            (Some(Clock::Game), 5_230_000_000_000),
            (Some(Clock::Server), 250_000_000),
            (Some(Clock::Real), 1_700_000_000_123_456_789),
        ]
    );
    let game_times = [clocks.running, clocks.paused].map(|clock| clock.evaluate(50).as_secs());
    assert_eq!(game_times, [110, 100]);

    assert_eq!(clocks.ticking.tick_count(), 1);
    assert_eq!(clocks.ticking.next_tick(), Some(Duration::from_millis(10_100)));
    let late = clocks.ticking.poll(12.05).unwrap();
    assert_eq!((late.delta.as_millis(), late.dropped.as_millis()), (1000, 1000));
    assert_eq!((clocks.idle.is_running(), clocks.idle.period().as_millis()), (false, 300));
}

#[test]
fn plain_fields_keep_their_values() {
    let World { numbers, mut fields, geometry, derived, declared, .. } = opened().1;
    let raw = [0, -196_608, 72_089, 32_768, 21_845, 1, 6_553_593_446, i64::MAX, i64::MIN];
    assert_eq!(numbers.fixed, raw.map(FP::from_raw));
    assert_eq!(texts([numbers.scales[2], numbers.scales[4]]), ["4/3", "65536"]);
    assert_eq!(texts([numbers.spans[1], numbers.spans[3]]), ["9 ticks", "2.5s"]);

    assert_eq!(fields.entities.map(EntityRef::to_bits), [0, 0x3_ffff_fff0]);
    assert_eq!(fields.players.map(PlayerRef::index), [None, Some(7)]);
    assert_eq!(fields.assets.map(AssetRef::id), [0, 0x335a_a2c8_5134_aee2]);
    assert_eq!(fields.prototypes[1].id(), "gold");
    assert_eq!((fields.name.as_str(), fields.tag.as_str()), ("Åsa 剑", "é"));
    assert_eq!(fields.rooms[1].ones().collect::<Vec<_>>(), [11]);
    assert!(fields.button.was_pressed());
    // These are the numbers that release 2 went on to draw.
    assert_eq!(
        [(); 2].map(|()| fields.dice.next_u64()),
        [0xbdd7_3226_2feb_6e95, 0x28ef_e333_b266_f103]
    );
    assert_eq!((geometry.flat.x, geometry.flat.y), (fp!(1), fp!(-2.5)));
    assert_eq!(derived.dice.to_string(), "2d6");

    let fighter = declared.prototype.materialize(&Frame::new(30));
    assert_eq!((fighter.stun.duration(), fighter.reload.duration()), (5, fp!(45)));
    assert_eq!((fighter.health, fighter.teams.bits(), fighter.dash.max()), (7, 3, 3));
}

#[test]
fn resume_keeps_the_time_left_and_catch_up_the_deadlines_at_another_rate() {
    // The world holds a `Frame`, so only its other parts can move.
    let (saved, World { timers, gameplay, schedulers, .. }) = opened();
    let mut parts = (timers.on_frames, timers.on_ticks, gameplay, schedulers.on_frames);
    let bytes = save::to_vec(&saved, &parts).unwrap();

    let mut frame = Frame::new(120);
    parts = save::resume(&bytes, &frame).unwrap();
    let (on_frames, on_ticks, gameplay, scheduler) = &parts;
    assert_eq!(on_frames.map(|it| it.remaining_frames(&frame)), [0, 0, 118, 420, 0, 0]);
    assert_eq!(frames_when(frame, |now| on_ticks[2].has_stopped_this_tick(now)), [360]);
    assert_eq!(frames_when(frame, |now| gameplay.hasted.has_stopped_this_tick(now)), [72]);
    assert_eq!(scheduler.remaining(&frame, schedulers.waiting), Some(Span::ticks(38)));

    frame.advance_by(1600);
    parts = save::catch_up(&bytes, &frame).unwrap();
    let (on_frames, on_ticks, gameplay, _) = &parts;
    assert_eq!(on_frames[2].remaining_frames(&frame), 80);
    assert_eq!(on_ticks[2].remaining_ticks(&frame), fp!(80));
    assert_eq!((gameplay.dash.available(&frame), gameplay.frenzy.stacks(&frame)), (3, 0));
}

#[test]
fn an_update_may_drop_most_of_the_save_and_change_its_timers() {
    #[derive(Save)]
    struct Timers {
        on_frames: Vec<GameTimer>,
        on_ticks: Vec<LocalTimer>,
    }
    #[derive(Save)]
    struct World {
        timers: Timers,
        wide: super::values::Wide,
    }
    let options = save::Options::new().drop_unknown(true);
    let (frame, World { timers, wide }) = options.from_slice(WORLD).unwrap();
    let left: Vec<_> = timers.on_frames.iter().map(|it| it.remaining_ticks(&frame)).collect();
    assert_eq!(left, [0, 0, 59, 210, 0, 0].map(FP::from));
    assert_eq!(frames_when(frame, |now| timers.on_ticks[2].has_stopped_this_tick(now)), [1320]);
    assert_eq!((wide.most, wide.huge, wide.least), (u64::MAX, u128::MAX, i128::MIN));
}

#[test]
fn only_the_migrations_after_a_saves_version_run() {
    #[derive(Save, Debug, PartialEq)]
    struct Purse {
        gold: u32,
    }
    let times = |factor: i128| {
        move |purse: &mut save::StoredState<'_>, _: &Frame| {
            let gold = purse.whole()?.get_mut("gold").unwrap();
            *gold = Value::Int(gold.as_int().unwrap() * factor);
            Ok(())
        }
    };
    let written = save::to_vec(&Frame::new(30), &Versioned::<_, 3>(Purse { gold: 7 }));
    assert_eq!(written.unwrap(), VERSION_3);
    let migrating = save::Options::new().migrate_to(3, times(2)).migrate_to(4, times(10));
    let expected = (Frame::new(30), Versioned::<_, 4>(Purse { gold: 70 }));
    assert_eq!(migrating.from_slice(VERSION_3).unwrap(), expected);
    let error = save::from_slice::<Versioned<Purse, 2>>(VERSION_3).unwrap_err();
    assert_eq!(error.kind(), save::ErrorKind::NewerVersion);
}

#[test]
fn a_previous_save_is_found_under_the_name_that_release_2_gave_it() {
    let folder = tempfile::tempdir().unwrap();
    let slot = folder.path().join("slot1.save");
    std::fs::write(&slot, "damaged").unwrap();
    std::fs::write(folder.path().join("slot1.save.1"), WORLD).unwrap();
    let (frame, _, chosen) =
        save::Options::new().keep_previous(2).read_newest::<World>(&slot).unwrap();
    assert_eq!((frame.number(), chosen.is_fallback()), (781, true));
}
