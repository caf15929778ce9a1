//! The stored forms, through saves and serde.

use serde_json::{Value, json};
use timer_dsl::gameplay::{Charges, LocalTimer, TimedEffect, TimedEffectPrototype};
use timer_dsl::{Frame, Span, save};

use crate::script::{Unit, random_unit};

#[test]
fn every_state_survives_a_save_and_serde() {
    for seed in 0..200 {
        let (frame, unit) = random_unit(seed);
        assert_eq!(save::from_slice(&save::to_vec(&frame, &unit).unwrap()).unwrap(), (frame, unit));

        let Unit { timer, charges, effect, stopwatch } = unit;
        let parts = (timer, charges, effect, stopwatch);
        assert_eq!(parts, serde_json::from_str(&serde_json::to_string(&parts).unwrap()).unwrap());
        assert_eq!(parts, postcard::from_bytes(&postcard::to_allocvec(&parts).unwrap()).unwrap());
    }
}

/// The value with one field replaced, through JSON.
fn edited<T: serde::Serialize + serde::de::DeserializeOwned>(
    value: T,
    pointer: &str,
    field: Value,
) -> Option<T> {
    let mut json = serde_json::to_value(value).unwrap();
    *json.pointer_mut(pointer).unwrap() = field;
    serde_json::from_value(json).ok()
}

#[test]
fn a_state_that_no_program_could_have_written_is_refused() {
    let frame = Frame::new(60);
    let timer = LocalTimer::from_seconds(&frame, 1);
    assert!(edited(timer, "/duration", json!(5)).is_some());
    for (pointer, field) in [
        ("/duration", json!(-1)),
        ("/state", json!("Paused")),
        ("/state", json!("Ready")),
        ("/end/fraction", json!(368_640_000)),
        ("/end/fraction", json!(1_u32 << 31)),
        ("/end/ticks_past", json!(-1)),
    ] {
        assert_eq!(edited(timer, pointer, field), None, "{pointer}");
    }

    let mut charges = Charges::new(&frame, 3, Span::seconds(8));
    assert_eq!(edited(charges, "/count", json!(2)), None);
    charges.try_use(&frame, 1);
    assert!(edited(charges, "/count", json!(1)).is_some());
    assert_eq!(edited(charges, "/count", json!(3)), None);
    assert_eq!(edited(charges, "/recharge", json!(0)), None);

    let rules = TimedEffectPrototype::new(Span::seconds(1)).with_active(true);
    let effect: TimedEffect = rules.materialize(&frame);
    assert!(edited(effect, "/rules/max_stacks", json!(2)).is_some());
    for (pointer, field) in [
        ("/stacks", json!(2)),
        ("/stacks", json!(0)),
        ("/rules/duration", json!(0)),
        ("/pulse_to_end", json!(1)),
        ("/pulse_count", json!(1)),
    ] {
        assert_eq!(edited(effect, pointer, field), None, "{pointer}");
    }
}

mod old {
    #[derive(timer_dsl::Save)]
    pub(super) struct Unit {}
}

#[test]
fn a_field_that_an_old_save_lacks_is_the_default() {
    let bytes = save::to_vec(&Frame::new(60), &old::Unit {}).unwrap();
    assert_eq!(save::resume::<Unit>(&bytes, &Frame::new(50)).unwrap(), Unit::default());
}
