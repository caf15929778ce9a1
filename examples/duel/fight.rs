//! The rules of the duel.

use timer_dsl::prelude::*;
use timer_dsl::{RNGSession, gameplay};

include_qtn!("examples/duel/fighter.qtn");

/// The ids of the two prototypes.
pub(crate) const NAMES: [&str; 2] = ["rogue", "mage"];

/// The whole state, apart from the frame.
#[derive(Save)]
pub(crate) struct Duel {
    pub(crate) fighters: [Fighter; 2],
    pub(crate) random: RNGSession,
}

impl Duel {
    pub(crate) fn is_over(&self) -> bool {
        self.fighters.iter().any(|fighter| fighter.health <= FP::ZERO)
    }

    /// Plays one frame, and says what happened.
    pub(crate) fn step(&mut self, frame: &mut Frame) -> Vec<String> {
        frame.advance();
        let mut news = Vec::new();
        let ([rogue, mage], [first, second]) = (&mut self.fighters, NAMES);
        act(frame, (first, rogue), (second, mage), &mut self.random, &mut news);
        act(frame, (second, mage), (first, rogue), &mut self.random, &mut news);
        set_speeds(frame, rogue, mage);
        set_speeds(frame, mage, rogue);
        news
    }
}

fn act(
    frame: &Frame,
    (name, fighter): (&str, &mut Fighter),
    (target_name, target): (&str, &mut Fighter),
    random: &mut RNGSession,
    news: &mut Vec<String>,
) {
    if fighter.dash.regained_this_tick(frame) > 0 {
        news.push(format!("{name} regains a dash"));
    }
    if fighter.magazine.regained_this_tick(frame) > 0 {
        news.push(format!("{name} has reloaded"));
    }
    if fighter.bubble.take_expired(frame) {
        news.push(format!("{name} leaves the bubble"));
    }
    let damage = fighter.poison_damage * fighter.poison.take_pulses(frame).weight;
    if damage > FP::ZERO {
        fighter.health -= damage;
        news.push(format!("{name} loses {damage:.1} to poison: {:.1} left", fighter.health));
    }
    if fighter.mana.try_spend(frame, fighter.bubble_cost) {
        let length = fighter.bubble_length.pick(random);
        target.bubble.run_at_least(frame, length);
        let (seconds, mana) = (length.seconds_text(frame, 1), fighter.mana.value(frame));
        news.push(format!("{name} slows {target_name} for {seconds} s: {mana:.0} mana left"));
    }
    for _ in 0..fighter.swing.repeat(frame) {
        if !fighter.magazine.try_use(frame, 1) {
            break;
        }
        if target.dash.try_use(frame, 1) {
            target.haste.apply(frame);
            let left = target.dash.available(frame);
            news.push(format!("{target_name} dashes away and is hasted: {left} in hand"));
            continue;
        }
        target.health -= fighter.damage;
        let mut line = format!("{name} hits {target_name}: {:.1} left", target.health);
        if fighter.is_venomous {
            target.poison.apply(frame);
            line += &format!(", poison x{}", target.poison.stacks(frame));
        }
        news.push(line);
    }
}

/// Setting a speed loses nothing, so the speeds are simply worked out again on every frame.
fn set_speeds(frame: &Frame, fighter: &mut Fighter, target: &mut Fighter) {
    let speed = if fighter.haste.is_active(frame) { fighter.haste_speed } else { Scale::ONE };
    fighter.swing.set_speed(frame, speed);
    target.poison.set_pulse_speed(frame, speed);
    let scale = if fighter.bubble.is_running(frame) { fighter.scale_in_bubble } else { Scale::ONE };
    gameplay::set_time_scale(fighter, frame, scale);
}
