//! The gameplay types in each of their states, and their save, which must open for ever.
//!
//! `gameplay.save` is never written again. If a type here changes, the save must still open whole.

use timer_dsl::gameplay::{self, Pulses};
use timer_dsl::prelude::*;

const SAVE: &[u8] = include_bytes!("../files/release-2/gameplay.save");

qtn! {
    component Fighter {
        LocalTimer Unset;
        LocalTimer Ready = 10s ready;
        LocalTimer Hasted = 10s;
        LocalTimer Paused = 10s;
        LocalTimer Ended = 0.37s;
        Charges Full = 2 x 90 ticks;
        Charges Dash = 3 x 8s;
        TimedEffect Poison = { duration = 12s, period = 0.7s, max_stacks = 5, carry_over = 30%, partial_last_pulse = true };
        TimedEffect Frenzy = { duration = 1s, max_stacks = 3, refresh = extend, expiry = one_stack };
        TimedEffect Aura = { duration = endless, period = 1s, refresh = keep, pulse_on_apply = true, active = true };
        TimedEffect Stun = { duration = 0.5s, active = true };
        Stopwatch Alive = running;
        Stopwatch Idle = running;
        SpanRange Taunt = 20s to 40s;
        SpanRange Blink = 7 ticks;
    }
}

type State = (Fighter, FighterPrototype);

/// Three seconds of a fight in a time bubble.
fn state() -> (Frame, State) {
    let mut frame = Frame::new(60);
    frame.advance_by(5_000_000_000);
    let mut fighter = FighterPrototype::default().materialize(&frame);
    // Release 2 rounded this length down to 1/65536 tick, as a `GameTimer` still stores it.
    fighter.ended = GameTimer::from_seconds(&frame, 0.37).into();
    fighter.hasted.set_speed(&frame, Scale::ratio(4, 3));
    gameplay::set_time_scale(&mut fighter, &frame, 0.5);
    assert!(fighter.dash.try_use(&frame, 2));
    for _ in 0..2 {
        fighter.poison.apply(&frame);
        fighter.frenzy.apply(&frame);
    }
    frame.advance_by(60);
    fighter.paused.pause(&frame);
    fighter.idle.stop(&frame);
    frame.advance_by(120);
    (frame, (fighter, FighterPrototype::default()))
}

#[test]
fn the_save_opens_whole() {
    let (frame, loaded, report) = save::Options::new().from_slice_with_report(SAVE).unwrap();
    assert_eq!((frame, loaded), state());
    assert_eq!(report.to_string().trim_end(), "defaulted 1.dash.refill\ndefaulted 1.full.refill");
}

#[test]
fn the_save_opens_by_its_own_schema_too() {
    assert_eq!(crate::versioned::load_through_values(SAVE).unwrap(), state());
}

#[test]
fn its_values_mean_what_they_meant_at_another_rate() {
    let frame = Frame::new(30);
    let (mut fighter, _): State = save::resume(SAVE, &frame).unwrap();
    let seconds = |span: Span| span.to_seconds(&frame);

    assert_eq!((fighter.unset.is_set(), fighter.unset.time_scale()), (false, Scale::ratio(1, 2)));
    assert_eq!(seconds(fighter.hasted.remaining(&frame)), fp!(8));
    assert_eq!(seconds(fighter.paused.remaining(&frame)), fp!(9.5));
    assert_eq!(fighter.ended.repeat(&frame), 4);
    assert_eq!((fighter.full.available(&frame), fighter.dash.available(&frame)), (2, 1));
    assert_eq!(seconds(fighter.dash.next_in(&frame)), fp!(6.5));
    let Pulses { count, weight, .. } = fighter.poison.take_pulses(&frame);
    assert_eq!((count, weight), (2, fp!(4)));
    assert_eq!((fighter.frenzy.stacks(&frame), fighter.aura.take_pulses(&frame).count), (2, 2));
    assert!(fighter.stun.take_expired(&frame));
    assert_eq!(seconds(fighter.alive.elapsed(&frame)), fp!(1.5));
    assert_eq!(seconds(fighter.idle.elapsed(&frame)), fp!(0.5));
    assert_eq!(fighter.taunt.to_string(), "20s to 40s");
}
