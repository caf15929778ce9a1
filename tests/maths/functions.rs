//! The functions of one or two numbers.

use std::f64::consts;

use fastrand::Rng;
use timer_dsl::{FP, Scale, fp};

use crate::{
    all_within, any, edges, is_floor_root, is_near, one_part_in, true_sin_cos, whole_range,
};

#[test]
fn the_constants_are_the_nearest_numbers() {
    assert!(is_near(FP::PI, consts::PI, 0.5));
    assert!(is_near(FP::TAU, consts::TAU, 0.5));
    assert!(is_near(FP::FRAC_PI_2, consts::FRAC_PI_2, 0.5));
}

#[test]
fn square_roots_are_exact_and_rounded_down() {
    // An estimate that is off by one shows first beside a perfect square.
    let mut random = Rng::with_seed(2);
    let beside_squares = (0..50_000).flat_map(|_| {
        let root = random.u128(..1 << 39) >> random.u32(..32);
        let raw = ((root * root) >> 16) as i64;
        [raw - 1, raw, raw + 1].map(FP::from_raw)
    });
    for x in whole_range().chain(all_within(2)).chain(beside_squares) {
        assert!(is_floor_root(x.sqrt(), (x.raw().max(0) as u128) << 16), "{x}");
    }
}

#[test]
fn sines_and_cosines_are_within_their_bound_and_symmetric() {
    assert_eq!(FP::ZERO.sin_cos(), (FP::ZERO, FP::ONE));
    for x in whole_range().chain(all_within(4)) {
        let ((sin, cos), truth) = (x.sin_cos(), true_sin_cos(x));
        assert!(is_near(sin, truth.0, 0.501) && is_near(cos, truth.1, 0.501), "{x}");
        assert!(x == FP::MIN || ((-x).sin(), (-x).cos()) == (-sin, cos), "{x}");
    }
}

#[test]
fn tangents_are_within_their_bound_beside_the_poles_too() {
    let poles = (0..100_000).map(|n| (f64::from(n) * 7.0 + 0.5) * consts::PI * 65536.0);
    let poles = poles.map(|raw| FP::from_raw(raw.round() as i64));
    for x in whole_range().chain(all_within(2)).chain(poles) {
        let (sin, cos) = true_sin_cos(x);
        let truth = if x.raw().unsigned_abs() < 1 << 53 { x.to_f64().tan() } else { sin / cos };
        let steps = 1.0_f64.max(truth * truth / 1e12);
        assert!(is_near(x.tan(), truth, steps), "{x}: {} for {truth}", x.tan());
        assert!(x == FP::MIN || (-x).tan() == -x.tan(), "{x}");
    }
}

#[test]
fn inverse_sines_cosines_and_tangents_are_within_their_bound() {
    for x in whole_range().chain(all_within(1)) {
        let clamped = x.to_f64().clamp(-1.0, 1.0);
        assert!(is_near(x.asin(), clamped.asin(), 0.501), "{x}");
        assert!(is_near(x.acos(), clamped.acos(), 0.501), "{x}");
        assert!(is_near(x.atan(), x.to_f64().atan(), 0.501), "{x}");
        assert_eq!(((-x).asin(), (-x).atan()), (-x.asin(), -x.atan()));
    }
}

#[test]
fn the_angle_of_any_point_is_within_its_bound() {
    let mut random = Rng::with_seed(3);
    let alike = (0..100_000).map(|_| {
        let shift = random.u32(..64);
        (FP::from_raw(random.i64(..) >> shift), FP::from_raw(random.i64(..) >> shift))
    });
    for (y, x) in edges().flat_map(|y| edges().map(move |x| (y, x))).chain(alike) {
        assert!(is_near(y.atan2(x), y.to_f64().atan2(x.to_f64()), 0.501), "{y} {x}");
        assert!(y <= FP::ZERO || (-y).atan2(x) == -y.atan2(x), "{y} {x}");
    }
}

#[test]
fn degrees_and_radians_are_within_a_step() {
    for x in whole_range() {
        // The float's own error is the second term.
        for (found, truth) in
            [(x.to_radians(), x.to_f64().to_radians()), (x.to_degrees(), x.to_f64().to_degrees())]
        {
            assert!(is_near(found, truth, 0.8 + one_part_in(2e15, truth)), "{x}");
        }
    }
    // From 80-digit decimal arithmetic, since these need more bits than a float has.
    assert_eq!(FP::MAX.to_radians().raw(), 160_978_210_179_491_619);
    assert_eq!(FP::from_raw(1 << 57).to_degrees().raw(), 8_257_192_040_480_628_450);
}

#[test]
fn exponentials_and_logarithms_are_within_their_bounds() {
    assert_eq!((FP::ZERO.exp(), FP::ONE.ln()), (FP::ONE, FP::ZERO));
    for x in whole_range().chain(all_within(34).step_by(23)) {
        let truth = x.to_f64().exp();
        assert!(is_near(x.exp(), truth, one_part_in(1e15, truth).max(1.0)), "{x}");
        if x > FP::ZERO {
            assert!(is_near(x.ln(), x.to_f64().ln(), 0.501), "{x}");
        } else {
            assert_eq!(x.ln(), FP::MIN);
        }
    }
}

#[test]
fn powers_are_within_their_bound() {
    let mut random = Rng::with_seed(4);
    for x in whole_range().chain(all_within(2).step_by(7)) {
        let near_one = FP::ONE + FP::from_raw(x.raw() % 50);
        let (small, large) = (random.i32(-40..40), random.i32(..) >> random.u32(..20));
        for (x, n) in [(x, small), (x, small % 3), (near_one, large), (x, i32::MIN), (x, i32::MAX)]
        {
            let truth = x.to_f64().powf(n.into());
            assert!(is_near(x.powi(n), truth, 1.0 + one_part_in(1e12, truth)), "{x}^{n}");
        }
        assert_eq!([0, 1, 2, -1].map(|n| x.powi(n)), [FP::ONE, x, x * x, FP::ONE / x]);
    }
    assert_eq!(fp!(-3).powi(29), FP::from_int((-3_i64).pow(29)));
}

#[test]
fn interpolation_is_within_a_step_and_exact_at_the_ends() {
    let mut random = Rng::with_seed(5);
    for _ in 0..50_000 {
        let [a, b, c] = [(); 3].map(|()| any(&mut random));
        let [x, y, z] = [a, b, c].map(|number| i128::from(number.raw()));
        let float = |raw: i128| raw as f64 / 65536.0;
        assert_eq!((a.lerp(b, FP::ZERO), a.lerp(b, FP::ONE)), (a, b));

        let step = float(y - x) * float(z);
        let steps = 1.0 + one_part_in(1e15, step) + one_part_in(1e15, float(x));
        assert!(is_near(a.lerp(b, c), float(x) + step, steps), "{a} {b} {c}");

        let t = if a == b { 0.0 } else { float(z - x) / float(y - x) };
        assert!(is_near(FP::inverse_lerp(a, b, c), t, 1.0 + one_part_in(1e15, t)), "{a} {b} {c}");

        let moved = i128::from(a.move_towards(b, c.abs()).raw());
        let reach = i128::from(c.abs().raw());
        assert_eq!(moved, y.clamp(x - reach, x + reach));
    }
    assert_eq!(fp!(5).move_towards(fp!(1), fp!(-2)), fp!(7));
    assert_eq!(fp!(5).move_towards(fp!(5), fp!(-2)), fp!(5));
    assert_eq!(FP::MAX.move_towards(FP::MIN, FP::MIN), FP::MAX);
}

#[test]
fn a_remainder_is_never_negative_and_a_sign_can_be_zero() {
    for (x, y) in edges().flat_map(|x| edges().map(move |y| (x, y))) {
        let [rest, x, y] = [x.rem_euclid(y), x, y].map(|number| i128::from(number.raw()));
        assert!(if y == 0 {
            rest == 0
        } else {
            (0..y.abs()).contains(&rest) && (x - rest) % y == 0
        });
    }
    assert_eq!([FP::MIN, FP::ZERO, FP::EPSILON].map(FP::signum), [fp!(-1), fp!(0), fp!(1)]);
}

#[test]
fn a_scale_can_be_a_percentage() {
    for (percent, plain) in [
        ("30%", "0.3"),
        ("12.5 %", "1/8"),
        ("12,5%", "refused"),
        ("30\u{a0}%", "0.3"),
        ("250%", "2.5"),
        ("1e-9%", "1e-11"),
        ("-5%", "0"),
        ("1e9%", "65536"),
        ("%", "refused"),
        ("30%%", "refused"),
        ("1/3%", "refused"),
        ("%30", "refused"),
    ] {
        assert_eq!(percent.parse::<Scale>().ok(), plain.parse().ok(), "{percent}");
    }
}
