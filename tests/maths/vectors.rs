//! The vectors' calls, on parts of every size.

use std::array;

use fastrand::Rng;
use timer_dsl::{FP, FPVector2, FPVector3, fp};

use crate::{any, is_floor_root, is_near, one_part_in, true_sin_cos};

/// Pairs of vectors with a number. In half of them all have about the same size.
fn cases() -> impl Iterator<Item = (FPVector3, FPVector3, FP)> {
    let mut random = Rng::with_seed(6);
    (0..20_000).map(move |case| {
        let shift = random.u32(..64);
        let [a, b, c, x, y, z, number] = array::from_fn(|_| {
            if case % 2 == 0 { any(&mut random) } else { FP::from_raw(random.i64(..) >> shift) }
        });
        (FPVector3::new(a, b, c), FPVector3::new(x, y, z), number)
    })
}

fn parts(vector: FPVector3) -> [FP; 3] {
    [vector.x, vector.y, vector.z]
}

fn raw(vector: FPVector3) -> [i128; 3] {
    parts(vector).map(|part| part.raw().into())
}

fn floats(vector: FPVector3) -> [f64; 3] {
    parts(vector).map(FP::to_f64)
}

fn gap(from: FPVector3, to: FPVector3) -> [i128; 3] {
    array::from_fn(|axis| raw(to)[axis] - raw(from)[axis])
}

fn square(raw: [i128; 3]) -> u128 {
    raw.iter().fold(0, |sum, part| sum.saturating_add(part.unsigned_abs().pow(2)))
}

fn direction(raw: [i128; 3]) -> [f64; 3] {
    let length = raw.iter().map(|part| (*part as f64).powi(2)).sum::<f64>().sqrt();
    raw.map(|part| part as f64 / length.max(1.0))
}

fn flat(vector: FPVector3) -> FPVector2 {
    FPVector2::new(vector.x, vector.y)
}

fn in_space(vector: FPVector2) -> FPVector3 {
    FPVector3::new(vector.x, vector.y, FP::ZERO)
}

fn all_near(found: FPVector3, truth: impl Fn(usize) -> f64, steps: f64) -> bool {
    (0..3).all(|axis| is_near(parts(found)[axis], truth(axis), steps))
}

#[test]
fn lengths_and_distances_are_exact_and_rounded_down() {
    for (a, b, _) in cases() {
        assert!(is_floor_root(a.length(), square(raw(a))), "{a:?}");
        assert!(is_floor_root(a.distance(b), square(gap(a, b))), "{a:?} {b:?}");
        assert_eq!((FPVector3::X * a.x).length(), a.x.abs());
    }
}

#[test]
fn the_shortest_and_the_longest_vectors_keep_their_direction() {
    for (a, ..) in cases() {
        let unit = a.normalize_or_zero();
        assert!(all_near(unit, |axis| direction(raw(a))[axis], 1.000_001), "{a:?}");
        assert!(unit.length() <= FP::ONE);
        assert_eq!((FPVector3::Z * a.z).normalize_or_zero(), FPVector3::Z * a.z.signum());
    }
}

#[test]
fn a_clamped_vector_is_never_too_long() {
    for (a, _, max) in cases() {
        let (clamped, max) = (a.clamp_length_max(max), max.max(FP::ZERO));
        let limit = (max.raw() as u128).pow(2);
        assert!(square(raw(clamped)) <= limit, "{a:?} {max}");
        if square(raw(a)) <= limit {
            assert_eq!(clamped, a);
        } else {
            let truth = |axis| direction(raw(a))[axis] * max.to_f64();
            assert!(all_near(clamped, truth, 1.0 + one_part_in(1e15, max.to_f64())), "{a:?} {max}");
        }
    }
}

#[test]
fn a_move_has_its_length_and_stops_on_the_target() {
    for (from, to, distance) in cases() {
        let moved = from.move_towards(to, distance);
        if square(gap(from, to)) <= (distance.raw().max(0) as u128).pow(2) {
            assert_eq!(moved, to);
            continue;
        }
        let truth = |axis| floats(from)[axis] + direction(gap(from, to))[axis] * distance.to_f64();
        let size = distance.to_f64().abs() + from.length().to_f64();
        assert!(
            all_near(moved, truth, 0.501 + one_part_in(1e15, size)),
            "{from:?} {to:?} {distance}"
        );
    }
}

#[test]
fn the_shortest_moves_still_arrive() {
    let target = FPVector3::ONE * FP::from_raw(100);
    let end = (0..100).fold(FPVector3::ZERO, |at, _| at.move_towards(target, FP::EPSILON));
    assert_eq!(end, target);
}

#[test]
fn reflections_and_cross_products_are_within_a_step() {
    for (a, b, _) in cases() {
        let normal = b.normalize_or_zero();
        let ([v, n, w], size) = ([a, normal, b].map(floats), a.length().to_f64());
        let depth: f64 = (0..3).map(|axis| v[axis] * n[axis]).sum();
        let reflected = |axis| v[axis] - 2.0 * depth * n[axis];
        assert!(
            all_near(a.reflect(normal), reflected, 1.0 + one_part_in(5e14, size)),
            "{a:?} {b:?}"
        );
        // A normal of any other length has no meaning, and must not panic.
        let _ = a.reflect(b);

        let cross = |axis: usize| {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            v[next] * w[last] - v[last] * w[next]
        };
        let float_error = size * b.length().to_f64() * 65536.0 / 1e15;
        assert!(all_near(a.cross(b), cross, 1.0 + float_error), "{a:?} {b:?}");
        assert_eq!(a.cross(a), FPVector3::ZERO);
    }
}

#[test]
fn the_plane_agrees_with_space() {
    for (a, b, t) in cases() {
        let (p, q) = (flat(a), flat(b));
        let (a, b) = (in_space(p), in_space(q));
        assert_eq!((p.length(), p.distance(q)), (a.length(), a.distance(b)));
        assert_eq!(p.perp_dot(q), a.cross(b).z);
        assert_eq!(p.normalize_or_zero(), flat(a.normalize_or_zero()));
        assert_eq!(p.move_towards(q, t), flat(a.move_towards(b, t)));
        assert_eq!(p.clamp_length_max(t), flat(a.clamp_length_max(t)));
        assert_eq!(p.reflect(q), flat(a.reflect(b)));
        assert_eq!(p.lerp(q, t), flat(a.lerp(b, t)));
        assert_eq!(p.lerp(q, t), FPVector2::new(p.x.lerp(q.x, t), p.y.lerp(q.y, t)));
    }
}

#[test]
fn a_rotation_is_as_accurate_on_a_long_vector_as_on_a_short_one() {
    for (a, _, angle) in cases() {
        let ([x, y, _], (sin, cos)) = (floats(a), true_sin_cos(angle));
        let truth = [x * cos - y * sin, x * sin + y * cos, 0.0];
        let steps = 0.501 + one_part_in(1e15, x.hypot(y));
        assert!(
            all_near(in_space(flat(a).rotate_by(angle)), |axis| truth[axis], steps),
            "{a:?} {angle}"
        );
        assert_eq!(flat(a).rotate_by(FP::ZERO), flat(a));
        assert_eq!(FPVector2::from_angle(angle), FPVector2::new(angle.cos(), angle.sin()));
    }
}

#[test]
fn the_angle_between_vectors_has_its_sign_and_bound() {
    for (a, b, _) in cases() {
        let ([x, y, _], [u, v, _]) = (raw(a), raw(b));
        let truth = ((x * v - y * u) as f64).atan2((x * u).saturating_add(y * v) as f64);
        assert!(is_near(flat(a).angle_to(flat(b)), truth, 0.501), "{a:?} {b:?}");
        assert!(is_near(flat(a).to_angle(), (y as f64).atan2(x as f64), 0.501), "{a:?}");
    }
    assert_eq!(FPVector2::X.angle_to(FPVector2::ONE), fp!(45).to_radians());
}
