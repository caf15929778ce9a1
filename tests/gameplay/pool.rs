//! `Pool`: worked cases, a model in whole numbers, and its stored forms.

use fastrand::Rng;
use timer_dsl::gameplay::{self, PoolPrototype};
use timer_dsl::prelude::*;

qtn! {
    component Mage {
        Pool Mana = { max = 100, regen = 5, per = 1s, delay = 2s, start = 40 };
        Pool Rage = { max = 10, regen = -2 };
        Pool Shield = { max = 6, regen = 12, delay = 1s };
    }
}

fn mage() -> (Frame, Mage) {
    let frame = Frame::new(60);
    (frame, MagePrototype::default().materialize(&frame))
}

#[test]
fn regeneration_waits_after_a_loss_and_not_after_a_gain_or_a_refusal() {
    let (mut frame, Mage { mut mana, .. }) = mage();
    frame.advance_by(60);
    assert!(!mana.try_spend(&frame, 46) && mana.try_spend(&frame, 45) && mana.is_empty(&frame));
    frame.advance_by(60);
    assert_eq!((mana.add(&frame, 25), mana.fraction(&frame)), (fp!(25), fp!(0.25)));
    let waits = [25, 30, 101].map(|amount| mana.time_until(&frame, amount));
    assert_eq!(waits, [Some(Span::ZERO), Some(Span::ticks(120)), None]);
    mana.set_speed(&frame, 2);
    assert_eq!(gameplay::ends_in(&mana, &frame), Some(Span::ticks(8 * 60)));
}

#[test]
fn an_overfill_gains_nothing_and_only_a_negative_regen_wears_it_down() {
    let (mut frame, Mage { mut mana, mut rage, .. }) = mage();
    mana.overfill(&frame, 80);
    rage.overfill(&frame, 10);
    frame.advance_by(60);
    assert_eq!(
        (mana.add(&frame, 5), mana.value(&frame), rage.value(&frame)),
        (fp!(0), fp!(120), fp!(18))
    );
    mana.set_max(&frame, 110);
    assert_eq!((mana.value(&frame), mana.ends_in(&frame)), (fp!(120), None));
    mana.set_max(&frame, 50);
    assert_eq!((mana.value(&frame), rage.ends_in(&frame)), (fp!(50), Some(Span::ticks(9 * 60))));
}

#[test]
fn becoming_full_or_empty_shows_for_one_whole_frame() {
    let (mut frame, mut mage) = mage();
    assert!(!mage.shield.has_filled_this_tick(&frame));
    let mut events = Vec::new();
    for _ in 0..400 {
        frame.advance();
        if frame.number() < 100 {
            mage.shield.try_spend(&frame, 6);
        }
        gameplay::set_time_scale(&mut mage, &frame, 3);
        gameplay::set_time_scale(&mut mage, &frame, 1);
        for (name, pool) in [("shield", mage.shield), ("rage", mage.rage)] {
            events
                .extend(pool.has_filled_this_tick(&frame).then(|| (frame.number(), name, "full")));
            events.extend(
                pool.has_emptied_this_tick(&frame).then(|| (frame.number(), name, "empty")),
            );
        }
    }
    let shield = [(1, "empty"), (91, "full"), (91, "empty"), (181, "full")];
    assert_eq!(events[..4], shield.map(|(frame, event)| (frame, "shield", event)));
    assert_eq!(events[4..], [(300, "rage", "empty")]);
}

#[test]
fn a_save_at_another_rate_keeps_the_amount_and_the_wait() {
    let (mut frame, mut mage) = mage();
    mage.mana.drain(&frame, 10);
    frame.advance_by(30);
    let mut later = Frame::new(50);
    let loaded: Mage = save::resume(&save::to_vec(&frame, &mage).unwrap(), &later).unwrap();
    later.advance_by(125);
    assert_eq!((loaded.mana.value(&later), loaded.rage.value(&later)), (fp!(35), fp!(4)));
}

/// The model is ticked in tenths of a tick, and counts the amount over `per` in those tenths.
#[test]
fn random_scripts_give_the_amounts_of_a_ticked_model() {
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let (per, delay) = (random.i64(1..200), random.i64(0..30));
        let mut regen = random.i64(-3..6);
        let mut frame = Frame::new(10);
        let mut pool = PoolPrototype::new(20)
            .with_regen(regen as i32)
            .with_per(Span::seconds(per as f64 / 100.0))
            .with_delay(Span::seconds(delay as f64 / 100.0))
            .materialize(&frame);
        let (max, mut amount, mut speed) = (20 * per, 20 * per, 10);
        let mut wait = 0;
        for step in 0..100 {
            let (size, mut tenths) = (random.i32(1..9), 0);
            let change = i64::from(size) * per;
            match random.u8(..10) {
                0 | 1 if pool.try_spend(&frame, size) => (amount, wait) = (amount - change, delay),
                0 | 1 => assert!(amount < change),
                2 => {
                    pool.drain(&frame, size);
                    (amount, wait) = ((amount - change).max(0), delay);
                }
                3 => {
                    pool.add(&frame, size);
                    amount = (amount + change).min(max).max(amount);
                }
                4 if size < 3 => {
                    pool.overfill(&frame, size);
                    amount += change;
                }
                5 => {
                    (regen, speed) = (random.i64(-3..6), random.i64(0..25));
                    pool.set_regen(&frame, regen as i32);
                    pool.set_speed(&frame, Scale::ratio(speed, 10));
                }
                _ => {
                    frame.advance_by(size as u64);
                    tenths = i64::from(size) * speed;
                }
            }
            for _ in 0..tenths {
                match wait {
                    1.. => wait -= 1,
                    _ => amount = (amount + regen).clamp(0, max.max(amount)),
                }
            }
            assert_eq!(pool.value(&frame).raw(), (amount << 16) / per, "seed {seed}, step {step}");
            assert_eq!(
                save::from_slice(&save::to_vec(&frame, &pool).unwrap()).unwrap(),
                (frame, pool)
            );
        }
        assert_eq!(pool, serde_json::from_str(&serde_json::to_string(&pool).unwrap()).unwrap());
    }
}

#[test]
fn extreme_values_saturate_and_still_load() {
    let amounts = [FP::MIN, fp!(-1), FP::ZERO, FP::from_raw(1), fp!(7.3), FP::MAX];
    let spans = [Span::ZERO, Span::seconds(1e-9), Span::seconds(0.37), Span::ticks(u64::MAX)];
    let scales = [Scale::ZERO, Scale::ratio(1, i64::MAX), Scale::ratio(1, 7), Scale::MAX];
    for seed in 0..300 {
        let (mut random, mut frame) = (Rng::with_seed(seed), Frame::new(60));
        let [max, regen] = [(); 2].map(|()| random.choice(amounts).unwrap());
        let [per, delay] = [(); 2].map(|()| random.choice(spans).unwrap());
        let mut pool = PoolPrototype::new(max)
            .with_regen(regen)
            .with_per(per)
            .with_delay(delay)
            .materialize(&frame);
        for _ in 0..30 {
            let (amount, scale) = (random.choice(amounts).unwrap(), random.choice(scales).unwrap());
            match random.u8(..9) {
                0 => _ = pool.drain(&frame, amount),
                1 => _ = pool.add(&frame, amount),
                2 => pool.overfill(&frame, amount),
                3 => pool.set_max(&frame, amount),
                4 => pool.set_regen(&frame, amount),
                5 => pool.set_speed(&frame, scale),
                6 => frame.set_game_time_scale(scale),
                7 => {
                    let other = Frame::new(random.choice([1, 10_000]).unwrap());
                    gameplay::rebase(&mut pool, &std::mem::replace(&mut frame, other), &other)
                        .unwrap();
                }
                _ => frame.advance_by(1 << random.u8(..44)),
            }
            assert!(
                pool.value(&frame) >= FP::ZERO && pool.fraction(&frame) <= FP::ONE,
                "seed {seed}"
            );
            assert_eq!(
                pool.time_until(&frame, amount) == Some(Span::ZERO),
                pool.value(&frame) >= amount
            );
            assert_eq!(
                save::from_slice(&save::to_vec(&frame, &pool).unwrap()).unwrap(),
                (frame, pool)
            );
        }
    }
}

#[test]
fn data_files_inherit_it_key_by_key_and_name_the_key_at_fault() {
    let load = |pool: &str| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.toml"), format!("[a.Mage]\nmana = {pool}\n")).unwrap();
        Prototypes::<Components>::load(folder.path())
    };
    let frame = Frame::new(60);
    let mana = load("{ regen = 7 }").unwrap().materialize("a", &frame).unwrap().mage.unwrap().mana;
    assert_eq!((mana.value(&frame), mana.max(), mana.regen()), (fp!(40), fp!(100), fp!(7)));
    for (pool, words) in [
        ("{ max = 30 }", "`start` must be from 0 to its `max`"),
        ("{ max = -1 }", "`max` cannot be negative"),
        ("{ per = \"0s\" }", "`per` cannot be zero"),
    ] {
        let error = load(pool).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}
