//! Checksums, diffs and snapshots.

use std::collections::{BTreeMap, BTreeSet};

use timer_dsl::prelude::*;

use crate::every_type::{Everything, everything};

mod game {
    timer_dsl::qtn! {
        union Hex { Int32 Burn; FP Slow; }
        struct Unit { Int32 Health; GameTimer Skill; Hex Hex; }
        struct World { list<Unit> Units; dictionary<String, Int32> Scores; }
    }
}

#[test]
fn a_checksum_tells_near_states_apart() {
    let frame = Frame::new(60);
    let mut sums = BTreeSet::new();
    for (a, b, ticks) in
        (0..30).flat_map(|a| (0..30).flat_map(move |b| (0..30).map(move |ticks| (a, b, ticks))))
    {
        assert!(sums.insert(save::checksum(&(
            a - 15,
            b as u8,
            GameTimer::from_ticks(&frame, ticks)
        ))));
    }
    let split = |at: usize| save::checksum(&(vec![0_u8; at], vec![0_u8; 4 - at]));
    assert_eq!((0..=4).map(split).collect::<BTreeSet<_>>().len(), 5);
    assert_ne!(save::checksum(&0.0_f32), save::checksum(&-0.0_f32));
    assert_ne!(save::checksum(&String::from("a")), save::checksum(&String::from("a\0")));
}

#[test]
fn a_diff_gives_each_path_and_both_values() {
    let frame = Frame::new(60);
    let unit = game::Unit {
        health: 10,
        skill: GameTimer::from_ticks(&frame, 30),
        hex: game::Hex::Burn(1),
    };
    let scores = BTreeMap::from([("ann".into(), 1), ("bo".into(), 2)]);
    let left = game::World { units: vec![unit; 2], scores };
    let mut right = left.clone();
    assert!(save::diff(&left, &right).is_empty());

    right.units[0].hex = game::Hex::Burn(2);
    right.units[1] =
        game::Unit { health: 9, skill: GameTimer::UNSET, hex: game::Hex::Slow(fp!(0.5)) };
    right.scores = BTreeMap::from([("a\n".into(), 0), ("bo".into(), 2)]);
    let diff = save::diff(&left, &right);
    assert_eq!(
        diff.to_string().lines().collect::<Vec<_>>(),
        [
            "units[0].hex.Burn: 1 != 2",
            "units[1].health: 10 != 9",
            "units[1].skill: GameTimer(counting, 30 ticks, ends at 30) != GameTimer(unset)",
            "units[1].hex: Burn(1) != Slow(0.5)",
            r#"scores["ann"]: 1 != absent"#,
            r#"scores["a\n"]: absent != 0"#,
        ]
    );
    assert_eq!((diff[1].path(), diff[1].right()), ("units[1].health", Some(&9.into())));
}

#[test]
fn a_diff_reaches_frames_lengths_and_the_bits_of_floats() {
    let mut slow = Frame::new(60);
    slow.set_game_time_scale(0.5);
    assert_eq!(save::diff(&Frame::new(60), &slow).to_string(), "game_time_scale: 1 != 0.5\n");
    assert_eq!(save::diff(&vec![1_u8], &vec![1, 2]).to_string(), "[1]: absent != 2\n");
    assert_eq!(save::diff(&[f32::NAN, 0.0], &[f32::NAN, -0.0]).to_string(), "[1]: 0.0 != -0.0\n");
}

#[test]
fn a_snapshot_reuses_its_buffer() {
    let ((_, state), mut buffer) = (everything(timer_dsl::Clock::Game), Vec::with_capacity(4096));
    let place = buffer.as_ptr();
    for _ in 0..2 {
        save::to_snapshot(&state, &mut buffer).unwrap();
        assert_eq!(save::from_snapshot::<Everything>(&buffer).unwrap(), state);
    }
    assert_eq!(buffer.as_ptr(), place);
    buffer.push(0);
    assert!(save::from_snapshot::<Everything>(&buffer).is_err());
}

fn lines<S: Save>(left: &S, right: &S) -> Vec<String> {
    save::diff(left, right).iter().map(ToString::to_string).collect()
}

#[test]
fn a_removed_or_inserted_item_is_one_difference() {
    for length in [200, 20_000] {
        let left = Vec::from_iter((0..length).map(|id| (id, id % 7)));
        let mut right = left.clone();
        right.remove(3);
        assert_eq!(lines(&left, &right), ["[3]: (3, 3) != absent"]);
        assert_eq!(lines(&right, &left), ["[3]: absent != (3, 3)"]);

        right[99].1 = 9;
        right.remove(149);
        right.extend([(-1, 0), (-2, 0)]);
        let expected = [
            "[3]: (3, 3) != absent".to_owned(),
            "[100].1: 2 != 9".to_owned(),
            "[150]: (150, 3) != absent".to_owned(),
            format!("[{}]: absent != (-1, 0)", length - 2),
            format!("[{}]: absent != (-2, 0)", length - 1),
        ];
        assert_eq!(lines(&left, &right), expected);
    }
}

#[test]
fn many_removals_from_a_long_list_are_one_difference_each() {
    let left = Vec::from_iter(0..30_000);
    let scattered = Vec::from_iter(left.iter().copied().filter(|id| id % 10 != 3));
    let block = [&left[..5000], &left[25_000..]].concat();
    for right in [scattered, block] {
        let diff = save::diff(&left, &right);
        assert_eq!(diff.len(), left.len() - right.len());
        assert!(diff.iter().all(|difference| difference.right().is_none()));
    }
}

#[test]
fn items_that_changed_in_place_are_compared_in_place() {
    assert_eq!(lines(&vec![1, 2], &vec![2, 1]), ["[0]: 1 != 2", "[1]: 2 != 1"]);
    let (left, right) = (Vec::from_iter(0..5000), Vec::from_iter(10_000..15_000));
    let diff = save::diff(&left, &right);
    assert!(diff.len() == 5000 && diff.iter().all(|it| it.left().and(it.right()).is_some()));
}

#[test]
fn sets_and_maps_are_compared_by_key() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..200 {
        let mut map =
            || BTreeMap::from_iter((0..20).map(|_| (random.i32(-15..15), random.u8(..2))));
        let (left, right) = (map(), map());
        let keys = left.keys().chain(right.keys().filter(|key| !left.contains_key(key)));
        let differing = keys.filter(|key| left.get(key) != right.get(key));
        let diff = save::diff(&left, &right);
        assert!(diff.iter().map(|it| it.path()).eq(differing.map(|key| format!("[{key}]"))));
    }
    let sets = [[1, 2], [2, 3]].map(BTreeSet::from);
    assert_eq!(lines(&sets[0], &sets[1]), ["[1]: 1 != absent", "[3]: absent != 3"]);
}
