//! Imported types that are written in Rust.

use timer_dsl::{Frame, GameTimer, Prototype, Prototypes, Save};

use crate::only_message;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
pub(crate) enum Order {
    #[default]
    Wait,
    Move(i32, i32),
    Guard {
        #[qtn(default = 5)]
        radius: u8,
        shift: GameTimer,
    },
    Then(Vec<Order>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
pub(crate) struct Brain {
    order: Order,
    memory: u128,
    patience: std::time::Duration,
}

timer_dsl::qtn! { import component Brain; }

fn brain(fields: &str) -> Result<Brain, timer_dsl::DataError> {
    let loaded =
        Prototypes::<Components>::from_text("a.ron", &format!("(a: (Brain: ({fields})))"))?;
    Ok(loaded.materialize("a", &Frame::new(60)).unwrap().brain.unwrap())
}

#[test]
fn variants_with_fields_and_types_that_hold_themselves_are_read() {
    let guard = Order::Guard { radius: 5, shift: GameTimer::from_seconds(&Frame::new(60), 2) };
    let read = brain(&format!(
        "order: Then([Move(1, -2), Guard(shift: \"2s\"), Wait]), memory: {}",
        u128::MAX
    ))
    .unwrap();
    assert_eq!(
        (read.order, read.memory),
        (Order::Then(vec![Order::Move(1, -2), guard, Order::Wait]), u128::MAX)
    );
}

#[test]
fn a_value_that_the_rust_type_refuses_fails_the_load_and_not_a_later_spawn() {
    assert!(
        only_message(&brain("patience: (nanos: 2000000000)").unwrap_err())
            .contains("invalid duration")
    );
}

mod floats {
    use timer_dsl::prelude::*;

    #[derive(Clone, Debug, Default, PartialEq, Save, Prototype)]
    pub(crate) struct Wobble {
        #[qtn(default = 0.25)]
        height: f32,
    }

    qtn! { import component Wobble; component Unit { Int32 Hp; } }

    #[test]
    fn an_imported_component_may_hold_them() {
        let data =
            Prototypes::<Components>::from_text("a.toml", "a.Wobble.height = 'times 3'").unwrap();
        assert_eq!(
            data.materialize("a", &Frame::new(60)).unwrap().wobble,
            Some(Wobble { height: 0.75 })
        );
    }
}
