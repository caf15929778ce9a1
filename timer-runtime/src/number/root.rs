//! The integer square root. With the standard `isqrt`, `FP::sqrt` and `length` take twice as long.

/// `2^15 / √x` for x from 1/4 to 1, at the middle of each 1/512. It is good to 9 bits.
static INVERSE_ROOTS: [u16; 384] = {
    let (mut table, mut index) = ([0; 384], 0);
    while index < table.len() {
        table[index] = ((1 << 40) / (2 * index as u64 + 257)).isqrt() as u16;
        index += 1;
    }
    table
};

/// The square root, rounded down.
#[inline]
pub(crate) fn isqrt(square: u128) -> u64 {
    match u64::try_from(square) {
        Ok(0) => 0,
        Ok(square) => isqrt_by_newton(square),
        Err(_) => square.isqrt() as u64,
    }
}

/// Two steps of Newton's method. With no division, it takes under half the time of `u64::isqrt`.
#[inline]
fn isqrt_by_newton(square: u64) -> u64 {
    // `x` is from 1/4 to 1 with 64 bits of fraction, and its root has 32.
    let shift = square.leading_zeros() & !1;
    let x = square << shift;
    let inverse = u64::from(INVERSE_ROOTS[(x >> 55) as usize - 128]);
    let root = ((x >> 32) * inverse) >> 15;

    // The first step gives 17 bits. Subtracting 4 keeps rounding from making either value too large.
    let correction = (3 << 32) - ((root * inverse) >> 15);
    let root = ((root * (correction >> 2)) >> 31) - 4;
    let inverse = ((inverse * correction) >> 17) - 4;

    // The second gives the answer, or one less.
    let root = (root + ((((x - root * root) >> 18) * inverse) >> 46)) >> (shift / 2);
    root + u64::from(square - root * root > 2 * root)
}

#[cfg(test)]
mod tests {
    use super::isqrt;

    #[test]
    fn the_root_changes_exactly_at_each_square() {
        // The table is least accurate at the ends of its intervals.
        let at_ends = (128..=512).map(|end: u128| (end << 55).isqrt() as u64);
        let near_ends = at_ends.flat_map(|root| root - 100..root + 100);
        for root in (1..1000).chain((1..1 << 32).step_by(99_991)).chain(near_ends) {
            let square = u128::from(root).pow(2);
            assert_eq!((isqrt(square - 1), isqrt(square)), (root - 1, root));
        }
    }
}
