//! Exact lengths, and how they are recovered from the 1/65536 ticks that are stored.
//!
//! A whole number of milliseconds is a whole number of thousandths of a tick at any rate. A raw
//! tick is 65 times finer, so at most one thousandth rounds down to each stored length.

use super::amount::Ticks;
use crate::number::Scale;

/// A length in 1/368,640,000 of 1/65536 tick: a raw tick times a unit of `Scale`.
pub(crate) type Exact = i128;

/// The exact units in 1/65536 tick.
pub(crate) const RAW: Exact = Scale::UNIT as Exact;
/// Where lengths saturate: 2^44 ticks.
pub(crate) const LONGEST: Exact = Ticks::MAX_RAW as Exact * RAW;
/// The longest distance between two moments. It covers any overshoot of a `GameTimer`.
pub(crate) const WIDEST: Exact = 4 * LONGEST;

const THOUSANDTH: Exact = (RAW << 16) / 1000;

/// The length that so many raw ticks stand for: the thousandth of a tick that rounds down to them,
/// if there is one.
#[inline]
pub(crate) const fn exact(raw: u64) -> Exact {
    // The distance to the next thousandth, in thousandths of a raw tick.
    let short = raw.wrapping_mul(1000).wrapping_neg() & 0xffff;
    let rest = if short < 1000 { short * (Scale::UNIT / 1000) } else { 0 };
    raw as Exact * RAW + rest as Exact
}

/// The time to a deadline on the game clock, given the least that it can be. The start and the
/// length were each rounded down, so a thousandth that is under two raw ticks later is the truth.
pub(super) fn recovered(least: Exact) -> Exact {
    let short = (-least).rem_euclid(THOUSANDTH);
    if short < 2 * RAW { least + short } else { least }
}

/// A length in raw ticks, rounded down. Less than nothing is zero.
#[inline]
pub(crate) fn floor_raw(length: Exact) -> u64 {
    let length = length.clamp(0, WIDEST);
    // Lengths up to 3.5 hours at 60 Hz fit 64 bits, where this division is a multiplication.
    u64::try_from(length).map_or_else(|_| (length / RAW) as u64, |length| length / Scale::UNIT)
}

/// The fewest raw ticks that stand for at least this length.
#[inline]
pub(crate) fn ceil_raw(length: Exact) -> u64 {
    let raw = floor_raw(length);
    raw + u64::from(exact(raw) < length)
}

/// `a × b / divisor` and its remainder, for numbers that are not negative. The product may be wider
/// than 128 bits. The quotient saturates at 2^125, so that sums of it cannot overflow.
#[inline]
pub(crate) fn mul_div(a: i128, b: i128, divisor: i128) -> (i128, i128) {
    const MOST: u128 = 1 << 125;
    let (a, b, divisor) = (a as u128, b as u128, divisor as u128);
    let (quotient, rest) = match a.checked_mul(b) {
        Some(product) => (product / divisor, product % divisor),
        // Long multiplication, which divides as it goes.
        None => (0..128).rev().fold((0, 0), |(quotient, rest): (u128, u128), place| {
            let term = a * (b >> place & 1);
            let rest = 2 * rest + term % divisor;
            ((2 * quotient + term / divisor + rest / divisor).min(MOST), rest % divisor)
        }),
    };
    (quotient.min(MOST) as i128, rest as i128)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_thousandth_of_a_tick_is_recovered() {
        for thousandths in (0..3000).chain((1 << 50)..(1 << 50) + 3000) {
            let length = thousandths * THOUSANDTH;
            assert_eq!((exact(floor_raw(length)), ceil_raw(length)), (length, floor_raw(length)));
        }
    }

    #[test]
    fn a_product_may_be_wider_than_128_bits() {
        assert_eq!(mul_div(WIDEST + 1, WIDEST - 1, WIDEST), (WIDEST - 1, WIDEST - 1));
        assert_eq!(mul_div(WIDEST, WIDEST, 1).0, 1 << 125);
    }
}
