//! The gameplay types, which came after release 1.

use serde::{Deserialize, Serialize};
use timer_dsl::gameplay::set_time_scale;
use timer_dsl::prelude::*;

use crate::formats::{ALL, SELF_DESCRIBING, round_trip};
use crate::round_trips::{as_a_value, as_entries};

qtn! {
    component Fighter {
        LocalTimer Fireball = 10s;
        Charges Dash = 3 x 8s;
        TimedEffect Poison = { duration = 12s, period = 3s, max_stacks = 5 };
        TimedEffect Unused;
        SpanRange IdleLine = 20s to 40s;
        Stopwatch Alive = running;
    }
}

/// In the middle of everything, at an uneven speed.
fn fighter() -> Fighter {
    let mut frame = Frame::new(60);
    let mut fighter = Fighter::materialize(&FighterPrototype::default(), &frame);
    fighter.dash.try_use(&frame, 2);
    fighter.poison.apply(&frame);
    for scale in [Scale::ratio(1, 3), Scale::ratio(11, 7)] {
        frame.advance_by(200);
        set_time_scale(&mut fighter, &frame, scale);
    }
    fighter
}

#[test]
fn state_and_prototypes_go_everywhere() {
    as_entries(ALL, fighter());
    as_entries(ALL, Fighter::default());
    as_entries(ALL, FighterPrototype::default());

    let Fighter { fireball, dash, poison, idle_line, alive, .. } = fighter();
    as_entries(ALL, fireball);
    as_entries(ALL, dash);
    as_entries(ALL, poison);
    as_entries(ALL, alive);
    as_a_value(ALL, idle_line);
    let FighterPrototype { fireball, dash, poison, unused, alive, .. } = Default::default();
    as_a_value(ALL, (fireball, dash, poison, unused, alive));
}

#[test]
fn an_untagged_enum_tells_them_apart() {
    use timer_dsl::gameplay::{Charges, LocalTimer, Stopwatch, TimedEffect};

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Any {
        Stopwatch(Stopwatch),
        Timer(LocalTimer),
        Charges(Charges),
        Effect(TimedEffect),
    }
    let Fighter { fireball, dash, poison, alive, .. } = fighter();
    for any in
        [Any::Stopwatch(alive), Any::Timer(fireball), Any::Charges(dash), Any::Effect(poison)]
    {
        round_trip(SELF_DESCRIBING, any);
    }
}

#[test]
fn a_running_timer_stays_running_in_a_data_file_though_its_field_is_declared_ready() {
    qtn! {
        struct Skill { GameTimer Cooldown; }
        component Mage {
            GameTimer Dash = 2s ready;
            array<LocalTimer>[2] Spells = 1s ready;
            Skill Blink = { cooldown = 3s ready };
            GameTimer Life = 9s;
        }
    }
    let running = timer_dsl::TimerPrototype::running(Span::seconds(4));
    let blink = SkillPrototype { cooldown: running };
    let mage = MagePrototype { dash: running, spells: [running; 2], blink, life: running };
    let json = serde_json::json!({ "mage": { "Mage": mage } });
    assert_eq!(json["mage"]["Mage"]["life"], "4s");
    let loaded = Prototypes::<Components>::from_text("a.json", &json.to_string()).unwrap();
    assert_eq!(loaded.component::<Mage>("mage"), Some(mage));
    assert_eq!(mage, serde_json::from_value(json["mage"]["Mage"].clone()).unwrap());
}
