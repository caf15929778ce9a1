//! Serde's traits, for games with a save format of their own.

use serde_json::json;
use timer_dsl::prelude::*;

mod game {
    timer_dsl::qtn! {
        enum Mood { Calm, Angry }
        component Hero { [Range(1, 500)] Int32 Health = 100; FP Speed; GameTimer Skill = 2s; Mood Mood; array<Byte>[2] Keys; }
    }
}

fn hero() -> game::Hero {
    let skill = GameTimer::from_seconds(&Frame::new(60), 0.125);
    game::Hero { health: 7, speed: fp!(1.1), skill, mood: game::Mood::Angry, keys: [1, 2] }
}

fn hero_json() -> serde_json::Value {
    let skill = json!({ "state": "counting", "duration": 7.5, "deadline": 7.5 });
    json!({ "health": 7, "speed": 1.1, "skill": skill, "mood": "Angry", "keys": [1, 2] })
}

#[test]
fn json_is_readable() {
    assert_eq!(serde_json::to_value(hero()).unwrap(), hero_json());
    let prototype = serde_json::to_value(game::HeroPrototype::default()).unwrap();
    assert_eq!((&prototype["skill"], &prototype["health"]), (&json!("2s"), &json!(100)));
}

#[test]
fn postcard_is_compact() {
    // A length, then 1 + 3 + (4 + 3) + 1 + 2 bytes.
    assert_eq!(postcard::to_allocvec(&hero()).unwrap().len(), 15);
}

#[test]
fn what_comes_in_is_validated() {
    for (field, value, cause) in [
        ("health", json!(1_u64 << 31), "health: expected a valid Int32"),
        ("health", json!(1.5), "health: expected a valid Int32"),
        ("mood", json!("Sad"), "variant of Mood"),
        ("keys", json!([1]), "array<Byte>[2]"),
        ("skill", json!({ "state": "paused", "duration": 5 }), "valid GameTimer"),
        ("skill", json!({ "state": "ready", "duration": 5, "deadline": 3 }), "valid GameTimer"),
        ("skill", json!({ "state": "ready", "duration": -1 }), "valid GameTimer"),
        ("helth", json!(1), "unknown field"),
    ] {
        let mut hero = hero_json();
        hero[field] = value;
        let error = serde_json::from_value::<game::Hero>(hero).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        serde_json::from_str::<game::Hero>("{}").unwrap_err().to_string().contains("missing field")
    );

    let mut frame = serde_json::to_value(Frame::new(60)).unwrap();
    frame["update_rate"] = json!(0);
    assert!(serde_json::from_value::<Frame>(frame).is_err());
    assert!(postcard::from_bytes::<game::Mood>(&[1, 0b101]).is_err());
}

#[test]
fn a_prototype_takes_its_defaults_and_keeps_to_its_ranges() {
    assert_eq!(
        serde_json::from_str::<game::HeroPrototype>("{}").unwrap(),
        game::HeroPrototype::default()
    );
    assert!(serde_json::from_str::<game::HeroPrototype>(r#"{ "health": 501 }"#).is_err());
}

#[test]
fn a_range_holds_floats_too() {
    #[derive(Save, Prototype, Clone, Debug, PartialEq)]
    struct Lamp {
        #[qtn(range = 0..=0.1)]
        glow: f32,
    }
    let accepts = |glow| serde_json::from_value::<LampPrototype>(json!({ "glow": glow })).is_ok();
    assert_eq!([-0.01, 0.0, 0.1, 0.11].map(accepts), [false, true, true, false]);
}
