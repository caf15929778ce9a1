//! Fixed-point maths and random numbers, against the standard library's floats and exact integers.

mod functions;
#[path = "../portable/src/maths.rs"]
mod portable;
mod random;
mod vectors;

extern crate alloc;

use fastrand::Rng;
use timer_dsl::FP;

/// The ends of the range, the neighbours of each power of two, and zero.
fn edges() -> impl Iterator<Item = FP> + Clone {
    let near_powers = (0..63).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1]);
    near_powers.flat_map(|raw| [raw, -raw]).chain([i64::MIN, i64::MAX]).map(FP::from_raw)
}

/// Any number, with each length in bits equally likely. One in 16 is an end of the range or zero.
fn any(random: &mut Rng) -> FP {
    match random.u8(..48) {
        0 => FP::MIN,
        1 => FP::MAX,
        2 => FP::ZERO,
        _ => FP::from_raw(random.i64(..) >> random.u32(..64)),
    }
}

/// The edges, and numbers of every size.
fn whole_range() -> impl Iterator<Item = FP> {
    let mut random = Rng::with_seed(1);
    edges().chain((0..50_000).map(move |_| any(&mut random)))
}

/// Each `FP` from `-limit` to `limit`.
fn all_within(limit: i64) -> impl Iterator<Item = FP> {
    (-limit << 16..=limit << 16).map(FP::from_raw)
}

/// The sine and cosine. An `f64` cannot hold every angle, so they come from two exact parts.
fn true_sin_cos(angle: FP) -> (f64, f64) {
    let low = FP::from_raw(angle.raw() % (1 << 32));
    let ((a, b), (c, d)) = ((angle - low).to_f64().sin_cos(), low.to_f64().sin_cos());
    (a * d + b * c, b * d - a * c)
}

/// Whether `found` is within that many steps of the truth, after saturating the truth.
fn is_near(found: FP, truth: f64, steps: f64) -> bool {
    let truth = truth.clamp(FP::MIN.to_f64(), FP::MAX.to_f64());
    (found.to_f64() - truth).abs() * 65536.0 <= steps
}

/// One part in `parts` of a number, in steps.
fn one_part_in(parts: f64, of: f64) -> f64 {
    of.abs().min(FP::MAX.to_f64()) * 65536.0 / parts
}

/// Whether `root` is the square root rounded down, or has saturated below it.
fn is_floor_root(root: FP, square: u128) -> bool {
    let raw = u128::try_from(root.raw()).unwrap();
    raw * raw <= square && (root == FP::MAX || square < (raw + 1) * (raw + 1))
}

/// These bits are promised for good. The values were recorded from this code, which the other tests
/// compare with the truth. If this fails, undo the change: do not update them.
#[test]
fn no_result_has_moved_by_a_bit() {
    let found = portable::checksums().map(|(calls, checksum)| format!("{calls} {checksum:016x}"));
    let pinned = [
        "roots ccce05f9cb830824",
        "sines 223c29730f581efd",
        "angles 139e8163ab9c8055",
        "degrees afbe68e96dae5cfb",
        "powers edc101d057edafed",
        "interpolation cc20d81ed60a120f",
        "plane a5d2fcb8a644b349",
        "space 7d9e08ab8ea73198",
        "random 1b0d201e1e44434a",
    ];
    assert_eq!(found, pinned);
}
