//! A scripted simulation whose transcript must be the same on every target. It has no `std`.

#![no_std]

extern crate alloc;

mod maths;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::error::Error;
use core::fmt::Write;
use core::time::Duration;

use timer_dsl::prelude::*;
use timer_dsl::{GameScheduler, RNGSession, gameplay};

mod game {
    timer_dsl::qtn! {
        union Hex { Int32 Burn; FP Slow; }
        component Unit {
            GameTimer Skill = 0.37s;
            FrameTimer Stun = 5 ticks ready;
            FPVector2 Position;
            FPVector2 Velocity = (1.1, -0.3);
            list<Hex> Hexes;
            UInt64 Casts;
            QString<32> Name = "Åsa";
            LocalTimer Fireball = 0.9s;
            Charges Dash = 3 x 0.7s;
            TimedEffect Poison = { duration = 2s, period = 0.3s, max_stacks = 5, partial_last_pulse = true };
            SpanRange Wait = 0.2s to 1.1s;
            Stopwatch Alive = running;
            FP Damage;
        }
    }
}

#[derive(Save, Default)]
struct World {
    units: Vec<game::Unit>,
    delayed: GameScheduler<usize>,
    hits: BTreeMap<usize, isize>,
    dice: RNGSession,
}

fn step(frame: &mut Frame, world: &mut World) {
    let World { units, delayed, hits, dice } = world;
    match dice.next_in(0..40) {
        0 => frame.set_game_time_scale(Scale::ratio(dice.next_in(0..30).into(), 7)),
        1 => frame.set_game_time_scale(f64::from(dice.next_in(1..300)) / 100.0),
        _ => {}
    }
    frame.advance_time(Duration::from_micros(dice.next_in(0..40_000) as u64));
    for (place, unit) in units.iter_mut().enumerate() {
        if !unit.stun.is_running(frame) {
            unit.position += unit.velocity * frame.delta_time();
        }
        fight(frame, unit, dice);
        let casts = unit.skill.repeat(frame);
        unit.casts += casts;
        if casts > 0 {
            delayed.insert(frame, Span::seconds(dice.next_fp() * 3), place);
        }
    }
    for due in delayed.drain(frame) {
        let unit = &mut units[due.value];
        unit.stun.run_at_least(frame, Span::seconds(0.14_f32));
        unit.hexes.truncate(dice.next_in(0..6) as usize);
        unit.hexes.push(game::Hex::Slow(dice.next_fp()));
        *hits.entry(due.value).or_default() -= 1;
    }
}

/// Uses each gameplay type, at speeds that keep changing.
fn fight(frame: &Frame, unit: &mut game::Unit, dice: &mut RNGSession) {
    let speed = Scale::ratio(dice.next_in(0..30).into(), 11);
    match dice.next_in(0..50) {
        0 => gameplay::set_time_scale(unit, frame, speed),
        1 => unit.fireball.set_speed(frame, speed),
        2 => unit.dash.shorten(frame, unit.wait.pick(dice)),
        3 if unit.dash.try_use(frame, 1) => unit.velocity = unit.velocity.rotate_by(dice.next_fp()),
        _ => {}
    }
    if unit.fireball.repeat(frame) > 0 {
        unit.poison.apply(frame);
    }
    unit.damage += unit.poison.take_pulses(frame).weight;
    if unit.poison.take_expired(frame) {
        unit.alive.reset(frame);
    }
}

fn first_unit(frame: &Frame, transcript: &mut String) -> Result<game::Unit, Box<dyn Error>> {
    let text = "[unit.Unit]\nskill = { seconds = 1.37 }\nhexes = [{ Burn = 3 }]\ndash = '2 x 1.3s'";
    let prototypes = Prototypes::<game::Components>::from_text("units.toml", text)?;
    writeln!(transcript, "data {:016x}", prototypes.checksum())?;
    Ok(prototypes.materialize("unit", frame)?.unit.ok_or("no unit")?)
}

/// Checksums along the way, the bytes of two saves, and checksums of the maths.
pub fn transcript() -> Result<String, Box<dyn Error>> {
    let (mut frame, mut world, mut transcript) = (Frame::new(60), World::default(), String::new());
    // The run crosses frame 2^32.
    frame.advance_by((1 << 32) - 1000);
    world.units.push(first_unit(&frame, &mut transcript)?);
    world.units.resize(20, game::UnitPrototype::default().materialize(&frame));

    for rate in [144, 50] {
        for _ in 0..20 {
            (0..100).for_each(|_| step(&mut frame, &mut world));
            writeln!(transcript, "frame {} {:016x}", frame.number(), save::checksum(&world))?;
        }
        let bytes = save::to_vec(&frame, &world)?;
        writeln!(transcript, "save {bytes:02x?}")?;
        frame = frame.with_rate(rate);
        world = save::catch_up(&bytes, &frame)?;
    }
    for (calls, checksum) in maths::checksums() {
        writeln!(transcript, "{calls} {checksum:016x}")?;
    }
    Ok(transcript)
}
