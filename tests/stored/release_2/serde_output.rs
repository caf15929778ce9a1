//! What release 2 wrote through serde: our types alone, and inside a game's own derives.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use timer_dsl::*;

use super::archive::{Archive, Data};
use super::values::*;
use crate::release_1::kinds::{EveryPrototype, Spell, Stance, Weapon, every};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Field<T> {
    value: T,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<A, B> {
    id: u32,
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

/// The variants before ours must not take it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Weapon(Weapon),
    Cell(IntVector3),
    Ours(T),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Merged(T),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "content")]
enum Adjacent<T> {
    Holding(T),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Note {
    Text(String),
    Other(serde::de::IgnoredAny),
}

impl Archive {
    /// A struct or an enum, alone and in each of serde's wrappers.
    fn expect_wrapped<T: Data>(&mut self, name: &str, value: T) {
        let second = Weapon { damage: 3, ..Weapon::default() };
        let flattened = Flattened { id: 1, first: value.clone(), second };
        self.expect(&format!("{name}, flattened"), flattened);
        self.expect(&format!("{name}, untagged"), Untagged::Ours(value.clone()));
        self.expect(&format!("{name}, tagged"), Tagged::Merged(value.clone()));
        self.expect(&format!("{name}, adjacently tagged"), Adjacent::Holding(value.clone()));
        self.expect(name, value);
    }
}

#[test]
fn every_entry_is_read_as_the_value_that_was_written() {
    let mut archive = Archive::open();
    values_inside_a_struct(&mut archive);
    structs_and_enums(&mut archive);
    single_values(&mut archive);
    super::messages::expect_in(&mut archive);
    archive.finish();
}

fn values_inside_a_struct(archive: &mut Archive) {
    archive.expect_wrapped("timers", timers());
    archive.expect_wrapped("gameplay", gameplay());
    archive.expect_wrapped("rules", rules());
    archive.expect_wrapped("schedulers", schedulers());
    archive.expect_wrapped("clocks", clocks());
    archive.expect_wrapped("numbers", numbers());
    archive.expect_wrapped("fractions", fractions());
    archive.expect_wrapped("fields", fields());
    archive.expect_wrapped("geometry", geometry());
    archive.expect_wrapped("keys", keys());
    archive.expect_wrapped("declared", declared());
    archive.expect_wrapped("options", options());

    // A type that derives only `Save` reaches serde inside one of ours.
    let mut holder = FrameScheduler::new();
    holder.insert_at(1, derived());
    archive.expect_wrapped("derived", Field { value: holder });
}

fn structs_and_enums(archive: &mut Archive) {
    archive.expect_wrapped("Every", every());
    archive.expect_wrapped("EveryPrototype", EveryPrototype::default());
    archive.expect_wrapped("Wide", wide());
    archive.expect_wrapped("Marker", Marker {});
    archive.expect_wrapped("Stance::None", Stance::None);
    archive.expect_wrapped("Stance::Run", Stance::Run);
    archive.expect_wrapped("Spell::None", Spell::None);
    archive.expect_wrapped("Spell::Heal", Spell::Heal(3));
    archive.expect_wrapped("Spell::Conjure", every().spell);
    archive.expect_wrapped("FPVector3", geometry().point);
    archive.expect_wrapped("LocalTimer", gameplay().hasted);
    for (state, timer) in timers().on_ticks.into_iter().enumerate() {
        archive.expect_wrapped(&format!("GameTimer {state}"), timer);
    }

    // The map is offered the weapon's entries too.
    let second = BTreeMap::from([("note".to_string(), Note::Text("sharp".into()))]);
    let first = Weapon::default();
    archive.expect_by("Weapon, flattened beside a map", Flattened { id: 1, first, second }, |it| {
        (it.first, it.second["note"].clone())
    });
}

fn single_values(archive: &mut Archive) {
    for (place, number) in numbers().fixed.into_iter().chain([fractions().number]).enumerate() {
        archive.expect(&format!("FP {place}"), number);
        archive.expect(&format!("FP {place}, untagged"), Untagged::Ours(number));
    }
    for (place, player) in fields().players.into_iter().enumerate() {
        archive.expect(&format!("PlayerRef {place}"), player);
        archive.expect(&format!("PlayerRef {place}, untagged"), Untagged::Ours(player));
    }
    archive.expect("optional players", [None, Some(PlayerRef::NONE), Some(PlayerRef::new(0))]);
    archive.expect("optional stances", [None, Some(Stance::None), Some(Stance::Run)]);

    let World { timers, gameplay, rules, schedulers, clocks, numbers, fields, .. } = world();
    archive.expect("Frame", timers.frame);
    archive.expect("FrameTimer", timers.on_frames[3]);
    archive.expect("Scale", numbers.scales[2]);
    archive.expect("Span", numbers.spans[3]);
    archive.expect("Charges", gameplay.dash);
    archive.expect("TimedEffect", gameplay.poison);
    archive.expect("Stopwatch", gameplay.watches[1]);
    archive.expect("SpanRange", gameplay.ranges[0]);
    archive.expect("TimerPrototype", rules.timers[2]);
    archive.expect("ChargesPrototype", rules.charges[1]);
    archive.expect("TimedEffectPrototype", rules.effects[1]);
    archive.expect("FighterPrototype", declared().prototype);
    archive.expect("GameScheduler", schedulers.on_ticks);
    archive.expect("Stamp", clocks.stamps[3]);
    archive.expect("GameClock", clocks.running);
    archive.expect("Ticker", clocks.ticking);
    archive.expect("EntityRef", fields.entities[1]);
    archive.expect("AssetRef", fields.assets[1]);
    archive.expect("QString", fields.name);
    archive.expect("BitSet", fields.rooms[1]);
    archive.expect("Marks", every().marks);
}
