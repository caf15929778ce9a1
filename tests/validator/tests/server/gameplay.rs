//! The gameplay types as columns.

use timer_dsl::gameplay::{self, Charges, LocalTimer};
use timer_dsl::prelude::*;

use crate::released::{Listing, assert_lists};
use crate::{Table, assert_is_stored};

qtn! {
    #pragma spacetimedb
    component Hero {
        LocalTimer Fireball = 10s;
        Charges Dash = 3 x 8s;
        TimedEffect Poison = { duration = 12s, period = 3s, max_stacks = 5 };
        SpanRange IdleLine = 20s to 40s;
        Stopwatch Alive = running;
        dictionary<Int32, Charges> Skills;
    }
}

/// In the middle of a fight, with own time that is no whole number of ticks.
fn hero() -> Hero {
    let mut frame = Frame::new(60);
    let mut hero = HeroPrototype::default().materialize(&frame);
    assert!(hero.dash.try_use(&frame, 2));
    hero.poison.apply(&frame);
    hero.fireball.set_speed(&frame, Scale::ratio(11, 10));
    frame.advance_by(200);
    hero.poison.apply(&frame);
    hero.skills.insert(7, hero.dash);
    gameplay::set_time_scale(&mut hero, &frame, Scale::ratio(1, 3));
    hero
}

#[test]
fn a_pool_and_the_states_of_pauses_are_columns() {
    let (mut frame, mut hero) = (Frame::new(60), hero());
    let mut mana = gameplay::PoolPrototype::new(100).with_regen(1).materialize(&frame);
    let (mut ended, mut cut) =
        (GameTimer::from_seconds(&frame, 0.11), GameTimer::from_ticks(&frame, 90));
    mana.drain(&frame, 100);
    frame.advance_by(7);
    assert!(mana.pause(&frame) && ended.pause(&frame) && hero.dash.pause(&frame));
    frame.advance_by(0);
    assert!(cut.shorten(&frame, Span::seconds(5)));
    assert_is_stored(&mana);
    assert_is_stored(&ended);
    assert_is_stored(&cut);
    assert_is_stored(&hero);
}

#[test]
fn what_has_no_column_of_its_own_is_stored_too() {
    let (mut frame, mut hero) = (Frame::new(60), hero());
    let rules =
        gameplay::ChargesPrototype::new(6, Span::seconds(2)).with_refill(gameplay::Refill::All);
    let magazine = rules.with_start(1).materialize(&frame);
    let mut overdue = (FrameTimer::from_frames(&frame, 3), LocalTimer::from_ticks(&frame, 3));
    frame.advance_by(500);
    assert!(
        overdue.0.restart_keeping_overshoot(&frame) && overdue.1.restart_keeping_overshoot(&frame)
    );
    hero.poison.set_pulse_speed(&frame, Scale::ratio(4, 3));
    let mut clock = WallClock::default();
    clock.observe(1_800_000_000);
    assert_is_stored(&rules);
    assert_is_stored(&rules.with_start(1));
    assert_is_stored(&magazine);
    assert_is_stored(&overdue.0);
    assert_is_stored(&overdue.1);
    assert_is_stored(&hero.poison);
    assert_is_stored(&clock);
    assert_is_stored(&"weekly on friday at 18:00 UTC-5".parse::<Reset>().unwrap());
}

#[test]
fn each_is_a_column_alone_and_inside_a_component() {
    for hero in [hero(), Hero::default()] {
        assert_is_stored(&hero);
        assert_is_stored(&hero.fireball);
        assert_is_stored(&hero.dash);
        assert_is_stored(&hero.poison);
        assert_is_stored(&hero.idle_line);
        assert_is_stored(&hero.alive);
    }
}

#[test]
fn their_names_do_not_clash_with_a_games_own() {
    mod own {
        timer_dsl::qtn! {
            #pragma spacetimedb
            struct Charges { Int32 Count; }
            enum State { Idle }
            enum Refresh { Never }
            struct Stopwatch { dictionary<Int32, Charges> Skills; State State; Refresh Refresh; }
        }
    }
    let table = Table::default().column::<Hero>("hero").column::<own::Stopwatch>("own");
    table.column::<Charges>("dash").column::<LocalTimer>("stun").publish().unwrap();
}

/// `gameplay.txt` is the layout that these types were first released with.
#[test]
fn they_keep_their_released_layout() {
    let released = include_str!("gameplay.txt");
    let hex = released.trim_end().rsplit_once(' ').unwrap().1;
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    let row: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
    let Hero { fireball, .. } = spacetimedb_lib::bsatn::from_slice(&row).unwrap();

    // That release named the raw tick after an end, and today's names the one that it falls in.
    let mut frame = Frame::new(60);
    frame.advance_by(200);
    assert_eq!(fireball.remaining(&frame), Span::ticks(380));
    assert_eq!(hero().fireball.remaining(&frame), Span::ticks(380));

    let mut listing = Listing::default();
    listing.row(Hero { fireball, ..hero() });
    assert_lists(&listing.finish(), released);
}
