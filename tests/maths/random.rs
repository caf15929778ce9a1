//! Chances, ranges and picks.

use timer_dsl::{FP, RNGSession, Scale, fp};

const ROLLS: u32 = 60_000;

/// Asserts that each outcome has its share of the rolls, within five standard deviations.
#[track_caller]
fn assert_shares<const N: usize>(shares: [f64; N], mut roll: impl FnMut(&mut RNGSession) -> usize) {
    let (mut dice, mut counts) = (RNGSession::new(1), [0_u32; N]);
    (0..ROLLS).for_each(|_| counts[roll(&mut dice)] += 1);
    for (count, share) in counts.into_iter().zip(shares) {
        let expected = share * f64::from(ROLLS);
        let deviation = (expected * (1.0 - share)).sqrt();
        assert!((f64::from(count) - expected).abs() <= 5.0 * deviation, "{counts:?}");
    }
}

#[test]
fn a_chance_is_met_as_often_as_it_says() {
    for (chance, share) in [(0.0, 0.0), (0.3, 0.3), (0.999, 0.999), (1.0, 1.0), (7.0, 1.0)] {
        assert_shares([1.0 - share, share], |dice| dice.chance(Scale::from(chance)).into());
    }
}

#[test]
fn ranges_are_uniform_and_have_the_ends_that_they_say() {
    let (third, raw) = ([1.0 / 3.0; 3], FP::from_raw);
    assert_shares(third, |dice| (dice.next_in_inclusive(-1..=1) + 1) as usize);
    assert_shares(third, |dice| {
        (i32::MAX - dice.next_in_inclusive(i32::MAX - 2..=i32::MAX)) as usize
    });
    assert_shares(third, |dice| (dice.next_fp_in(raw(-2)..raw(1)).raw() + 2) as usize);
    assert_shares(third, |dice| (dice.next_fp_in_inclusive(raw(-2)..=raw(0)).raw() + 2) as usize);
}

#[test]
fn a_range_can_be_the_whole_type() {
    let quarter = |raw: i64| ((raw >> 62) + 2) as usize;
    assert_shares([0.25; 4], |dice| quarter(dice.next_fp_in(FP::MIN..FP::MAX).raw()));
    assert_shares([0.25; 4], |dice| quarter(dice.next_fp_in_inclusive(FP::MIN..=FP::MAX).raw()));
    assert_shares([0.25; 4], |dice| {
        quarter(i64::from(dice.next_in_inclusive(i32::MIN..=i32::MAX)) << 32)
    });
}

#[test]
fn picks_follow_the_weights_of_any_number_type() {
    fn pick<W: timer_dsl::Factor>(dice: &mut RNGSession, weights: [W; 4]) -> usize {
        *dice.pick_weighted(&[0, 1, 2, 3], |item| weights[*item]).unwrap()
    }
    let shares = [0.0, 0.25, 0.0, 0.75];
    assert_shares([0.25; 4], |dice| *dice.pick(&[0, 1, 2, 3]).unwrap());
    assert_shares(shares, |dice| pick(dice, [0, 1, -5, 3]));
    assert_shares(shares, |dice| pick(dice, [fp!(-1), fp!(0.125), fp!(0), fp!(0.375)]));
    assert_shares(shares, |dice| pick(dice, [0.0, 0.1, 0.0, 0.3].map(Scale::from)));
    assert_shares([0.25; 4], |dice| pick(dice, [u64::MAX; 4]));
}

#[test]
fn a_call_with_nothing_to_choose_still_takes_one_number() {
    let (mut dice, mut plain) = (RNGSession::new(2), RNGSession::new(2));
    let (high, low) = (5, 2);
    assert_eq!(dice.next_in_inclusive(high..=low), high);
    assert_eq!(dice.next_fp_in(fp!(5)..fp!(5)), fp!(5));
    assert_eq!(dice.next_fp_in_inclusive(FP::MAX..=FP::MIN), FP::MAX);
    assert_eq!(dice.pick::<u8>(&[]), None);
    assert_eq!(dice.pick_weighted(&[0, -1], |weight| *weight), None);
    assert!(dice.chance(Scale::ONE) && !dice.chance(Scale::ZERO));
    (0..7).for_each(|_| _ = plain.next_u64());
    assert_eq!(dice, plain);
}
