//! A checksum of each maths call's results, over arguments of every size.

use alloc::vec::Vec;

use timer_dsl::{FP, FPVector2, FPVector3, RNGSession, Save, Scale, save};

/// The arguments of one call.
struct Case {
    x: FP,
    y: FP,
    z: FP,
    dice: RNGSession,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut dice = RNGSession::new(seed);
        // Every second case has numbers of the sizes that games use.
        let shifts = if seed.is_multiple_of(2) { 0..64 } else { 40..49 };
        let mut number = || FP::from_raw(dice.next_u64() as i64 >> dice.next_in(shifts.clone()));
        Self { x: number(), y: number(), z: number(), dice }
    }
}

fn checksum<T: Save>(call: impl Fn(Case) -> T) -> u64 {
    save::checksum(&(0..4000).map(|seed| call(Case::new(seed))).collect::<Vec<_>>())
}

/// The name of each group of calls, and the checksum of its results.
pub(crate) fn checksums() -> [(&'static str, u64); 9] {
    [
        ("roots", checksum(|Case { x, .. }| x.abs().sqrt())),
        ("sines", checksum(|Case { x, .. }| (x.sin(), x.cos(), x.sin_cos(), x.tan()))),
        ("angles", checksum(|Case { x, y, .. }| (x.asin(), x.acos(), x.atan(), y.atan2(x)))),
        ("degrees", checksum(|Case { x, .. }| (x.to_radians(), x.to_degrees()))),
        ("powers", checksum(powers)),
        ("interpolation", checksum(interpolation)),
        ("plane", checksum(plane)),
        ("space", checksum(space)),
        ("random", checksum(random)),
    ]
}

fn powers(Case { x, mut dice, .. }: Case) -> impl Save {
    (x.exp(), x.abs().ln(), x.powi(dice.next_in(-20..20)))
}

fn interpolation(Case { x, y, z, .. }: Case) -> impl Save {
    (x.lerp(y, z), x.inverse_lerp(y, z), x.move_towards(y, z), x.rem_euclid(y), x.signum())
}

fn plane(Case { x, y, z, .. }: Case) -> impl Save {
    let (a, b) = (FPVector2::new(x, y), FPVector2::new(y, z));
    let numbers = [a.length(), a.distance(b), a.perp_dot(b), a.to_angle(), a.angle_to(b)];
    let moved = [a.lerp(b, z), a.move_towards(b, z), a.clamp_length_max(z)];
    (numbers, moved, a.reflect(b.normalize_or_zero()), a.rotate_by(z), FPVector2::from_angle(z))
}

fn space(Case { x, y, z, .. }: Case) -> impl Save {
    let (a, b) = (FPVector3::new(x, y, z), FPVector3::new(y, z, x));
    let moved = [a.lerp(b, z), a.move_towards(b, z), a.clamp_length_max(z)];
    (a.length(), a.distance(b), moved, a.reflect(b.normalize_or_zero()), a.cross(b))
}

fn random(Case { x, y, z, mut dice }: Case) -> impl Save {
    (
        dice.next_in_inclusive(x.raw() as i32..=y.raw() as i32),
        dice.next_fp_in(x..y),
        dice.next_fp_in_inclusive(x..=y),
        dice.chance(Scale::from(x)),
        dice.pick(&[x, y, z]).copied(),
        dice.pick_weighted(&[x, y, z], |weight| *weight).copied(),
    )
}
