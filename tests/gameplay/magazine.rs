//! Charges that come back all at once.

use fastrand::Rng;
use timer_dsl::gameplay::{ChargesPrototype, Refill};
use timer_dsl::prelude::*;

qtn! { component Gun { Charges Magazine = { max = 6, recharge = 1.5s, refill = all }; } }

/// The model is ticked in tenths of a tick.
#[test]
fn random_scripts_give_the_counts_of_a_ticked_model() {
    for seed in 0..300 {
        let (mut random, mut frame) = (Rng::with_seed(seed), Frame::new(10));
        let recharge = random.u32(1..200);
        let rules = ChargesPrototype::new(6, Span::seconds(f64::from(recharge) / 100.0));
        let mut magazine = rules.with_refill(Refill::All).materialize(&frame);
        let (mut count, mut done, mut speed) = (6, 0, 10);
        for step in 0..100 {
            let (size, before) = (random.u32(1..5), count);
            match random.u8(..8) {
                0..=2 if magazine.try_use(&frame, size) => count -= size,
                0..=2 => assert!(count < size),
                3 => {
                    magazine.add(&frame, size);
                    count = (count + size).min(6);
                }
                4 => {
                    magazine.shorten(&frame, Span::seconds(f64::from(size) / 100.0));
                    done += size;
                }
                5 => {
                    speed = random.u32(..25);
                    magazine.set_speed(&frame, Scale::ratio(speed.into(), 10));
                }
                _ => {
                    frame.advance_by(size.into());
                    done += size * speed;
                    let regained = if done >= recharge { 6 - before } else { 0 };
                    assert_eq!(magazine.regained_this_tick(&frame), regained);
                }
            }
            if count == 6 || done >= recharge {
                (count, done) = (6, 0);
            }
            assert_eq!(magazine.available(&frame), count, "seed {seed}, step {step}");
            assert_eq!(magazine.full_in(&frame), magazine.next_in(&frame));
            let loaded = save::from_slice(&save::to_vec(&frame, &magazine).unwrap());
            assert_eq!(loaded.unwrap(), (frame, magazine));
        }
    }
}

#[test]
fn a_child_inherits_the_refill_and_a_save_at_another_rate_keeps_it() {
    let text = "[rifle.Gun]\nmagazine = '30 x 2s'\n[musket.Gun]\nmagazine.refill = 'one'";
    let prototypes = Prototypes::<Components>::from_text("guns.toml", text).unwrap();
    let (mut frame, mut later) = (Frame::new(60), Frame::new(50));
    let mut guns =
        ["rifle", "musket"].map(|id| prototypes.component::<Gun>(id).unwrap().materialize(&frame));
    assert!(guns.iter_mut().all(|gun| gun.magazine.try_use(&frame, 5)));
    frame.advance_by(60);
    guns = save::resume(&save::to_vec(&frame, &guns).unwrap(), &later).unwrap();
    let counts = [49, 1].map(|frames| {
        later.advance_by(frames);
        guns.map(|gun| gun.magazine.available(&later))
    });
    assert_eq!(counts, [[25, 2], [30, 2]]);
}

#[test]
fn the_prototype_keeps_its_refill_in_formats_that_have_no_schema() {
    for (max, refill) in
        [0, 1, 6].into_iter().flat_map(|max| [(max, Refill::One), (max, Refill::All)])
    {
        let full = ChargesPrototype::new(max, Span::seconds(2)).with_refill(refill);
        for rules in (0..=max).map(|start| full.with_start(start)).chain([full]) {
            assert_eq!(
                rules,
                postcard::from_bytes(&postcard::to_allocvec(&rules).unwrap()).unwrap()
            );
            assert_eq!(
                rules,
                serde_json::from_str(&serde_json::to_string(&rules).unwrap()).unwrap()
            );
        }
    }
}
