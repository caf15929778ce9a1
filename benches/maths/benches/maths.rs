//! The time and the largest error of `sqrt`, `sin_cos` and `atan2`, beside two fixed-point crates
//! on the same Q48.16 inputs. It prints one table.

use std::hint::black_box;
use std::time::Instant;

use fixed::types::I48F16;
use timer_runtime::FP;

/// Too many for the branch predictor to learn.
const INPUTS: usize = 100_000;
const ROUNDS: usize = 15;
const UNIT: f64 = 65536.0;

/// Two raw arguments or results. A function with only one leaves the second at 0.
type Pair = (i64, i64);

type Run<'a> = Box<dyn Fn(&mut Vec<Pair>) + 'a>;

struct Side<'a> {
    name: &'static str,
    run: Run<'a>,
}

/// The function is compiled into its own loop, as it would be in a game.
fn side<'a>(name: &'static str, inputs: &'a [Pair], each: impl Fn(Pair) -> Pair + 'a) -> Side<'a> {
    let run = move |results: &mut Vec<Pair>| {
        results.clear();
        results.extend(black_box(inputs).iter().map(|input| each(*input)));
    };
    Side { name, run: Box::new(run) }
}

/// Prints a row for each side, of which ours is the first. They take turns, and the best round counts.
fn compare(work: &str, inputs: &[Pair], truth: fn(f64, f64) -> (f64, f64), sides: [Side; 3]) {
    let mut results = [(); 3].map(|()| Vec::with_capacity(INPUTS));
    let mut nanoseconds = [f64::MAX; 3];
    for turn in (0..3).cycle().take(3 * ROUNDS) {
        let began = Instant::now();
        (sides[turn].run)(&mut results[turn]);
        nanoseconds[turn] =
            nanoseconds[turn].min(began.elapsed().as_secs_f64() * 1e9 / INPUTS as f64);
    }
    let errors = results.map(|results| {
        let errors = inputs.iter().zip(results).map(|(input, found)| {
            let truth = truth(input.0 as f64 / UNIT, input.1 as f64 / UNIT);
            (found.0 as f64 - truth.0 * UNIT).abs().max((found.1 as f64 - truth.1 * UNIT).abs())
        });
        errors.fold(0.0, f64::max)
    });
    assert!(errors[0] < 1.0, "{work} is off by {} steps", errors[0]);
    for ((side, time), error) in sides.iter().zip(nanoseconds).zip(errors) {
        let ratio = time / nanoseconds[0];
        println!("| {work} | {} | {time:.1} ns | {ratio:.1} | {error:.3} |", side.name);
    }
}

fn inputs(from: i64, to: i64) -> Vec<Pair> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || random.i64(from << 16..to << 16);
    (0..INPUTS).map(|_| (number(), number())).collect()
}

fn main() {
    let (ours, peer) = (FP::from_raw, I48F16::from_bits);
    let bits = |(a, b): (I48F16, I48F16)| (a.to_bits(), b.to_bits());
    println!("| Work | Side | Time a call | Times ours | Largest error, in 1/65536 |");
    println!("|---|---|---|---|---|");

    for limit in [1000, 1_000_000] {
        let all = &inputs(0, limit);
        let sides = [
            side("timer-dsl", all, |(x, _)| (ours(x).sqrt().raw(), 0)),
            side("fixed_analytics", all, |(x, _)| {
                (fixed_analytics::sqrt(peer(x)).unwrap().to_bits(), 0)
            }),
            side("cordic", all, |(x, _)| (cordic::sqrt(peer(x)).to_bits(), 0)),
        ];
        compare(&format!("sqrt up to {limit}"), all, |x, _| (x.sqrt(), 0.0), sides);
    }
    // `cordic` subtracts one turn at a time, so a wider range would only time that loop.
    for limit in [7, 1000] {
        let all = &inputs(-limit, limit);
        let sides = [
            side("timer-dsl", all, |(x, _)| {
                let (sin, cos) = ours(x).sin_cos();
                (sin.raw(), cos.raw())
            }),
            side("fixed_analytics", all, |(x, _)| bits(fixed_analytics::sin_cos(peer(x)))),
            side("cordic", all, |(x, _)| bits(cordic::sin_cos(peer(x)))),
        ];
        compare(&format!("sin_cos within {limit}"), all, |x, _| x.sin_cos(), sides);
    }
    let all = &inputs(-1000, 1000);
    let sides = [
        side("timer-dsl", all, |(y, x)| (ours(y).atan2(ours(x)).raw(), 0)),
        side("fixed_analytics", all, |(y, x)| {
            (fixed_analytics::atan2(peer(y), peer(x)).to_bits(), 0)
        }),
        side("cordic", all, |(y, x)| (cordic::atan2(peer(y), peer(x)).to_bits(), 0)),
    ];
    compare("atan2 within 1000", all, |y, x| (y.atan2(x), 0.0), sides);
}
