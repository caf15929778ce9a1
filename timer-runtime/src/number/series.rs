//! Power series in Q62, a fixed-point format with 62 bits of fraction.
//!
//! Stored games depend on every bit of the results, so no constant, number of terms or rounding
//! step here or in the callers may change.

use super::FP;

/// 1 in Q62.
pub(super) const ONE: i64 = 1 << 62;

/// `1 / n!` for n = `first`, `first + step`, and so on.
pub(super) const fn inverse_factorials<const N: usize>(first: usize, step: usize) -> [i64; N] {
    let (mut terms, mut factorial, mut n) = ([0; N], 1, 0);
    while n < first + N * step {
        if n >= first && (n - first).is_multiple_of(step) {
            terms[(n - first) / step] = ONE / factorial;
        }
        n += 1;
        factorial *= n as i64;
    }
    terms
}

/// 1, 1/3, 1/5, …: the series of both `atan` and `atanh`. Up to 0.42, what it leaves out is below
/// a ten-thousandth of an `FP`'s step.
pub(super) const INVERSE_ODDS: [i64; 10] =
    [ONE, ONE / 3, ONE / 5, ONE / 7, ONE / 9, ONE / 11, ONE / 13, ONE / 15, ONE / 17, ONE / 19];

/// The product, rounded down.
#[inline]
pub(super) fn multiply(a: i64, b: i64) -> i64 {
    ((i128::from(a) * i128::from(b)) >> 62) as i64
}

/// `coefficients[0] + coefficients[1] × x + …`, by Horner's rule.
#[inline]
pub(super) fn polynomial(coefficients: &[i64], x: i64) -> i64 {
    coefficients.iter().rfold(0, |sum, coefficient| coefficient + multiply(sum, x))
}

/// `part / whole` in Q62, good to 30 bits, for a `part` up to a `whole` above zero.
#[inline]
pub(super) fn fraction(part: u64, whole: u64) -> i64 {
    // Both are cut to 32 bits, so that one 64-bit division is enough.
    let cut = |number: u64| (number << whole.leading_zeros()) >> 32;
    (((cut(part) << 31) / cut(whole)) << 31) as i64
}

/// The `FP` nearest to `raw / 2^shift`, with halves going away from zero. Saturates.
#[inline]
pub(crate) fn nearest(raw: i128, shift: u32) -> FP {
    FP::saturating((raw + (1 << (shift - 1)) - i128::from(raw < 0)) >> shift)
}
