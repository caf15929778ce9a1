//! Random scripts against a plain model, which is ticked on every step and plays each pulse in turn.
//!
//! Its lengths are exact fractions of 1/65536 tick, in which any product of two scales is whole.

use fastrand::Rng;
use timer_dsl::gameplay;
use timer_dsl::{Frame, Scale};

use crate::script::{Unit, random_script, raw};

const SCALE: i128 = 368_640_000;
/// The units of `Scale` in 1/65536.
const PER_RAW: i128 = SCALE >> 16;
const DENOMINATOR: i128 = SCALE * PER_RAW;
const THOUSANDTH: i128 = (DENOMINATOR << 16) / 1000;

/// The raw ticks that name a length: the next above it, or those that a thousandth rounds down to.
fn up(length: i128) -> i64 {
    let length = length.max(0);
    let thousandth = (length + THOUSANDTH - 1) / THOUSANDTH * THOUSANDTH;
    ((length + DENOMINATOR - 1) / DENOMINATOR).min(thousandth / DENOMINATOR) as i64
}

fn numerator(scale: Scale) -> i128 {
    (scale.to_f64() * SCALE as f64).round() as i128
}

#[derive(Default)]
struct Timer {
    duration: i128,
    /// Below zero it is overshoot. It is `None` while the timer is unset or ready.
    left: Option<i128>,
    is_paused: bool,
    has_stopped: bool,
}

#[derive(Default)]
struct Bucket {
    max: i128,
    recharge: i128,
    level: i128,
}

impl Bucket {
    fn pour(&mut self, time: i128) {
        self.level = (self.level + time).min(self.max * self.recharge);
    }

    fn available(&self) -> i128 {
        self.level.checked_div(self.recharge).unwrap_or(self.max)
    }

    fn next_in(&self) -> Option<i128> {
        (self.available() < self.max).then(|| self.recharge - self.level % self.recharge)
    }
}

#[derive(Default)]
struct Effect {
    keys: Vec<String>,
    duration: Option<i128>,
    period: Option<i128>,
    stacks: i128,
    left: i128,
    since_pulse: i128,
    pulses: [i128; 2],
    expiries: u32,
}

impl Effect {
    fn pulse(&mut self, weight: i128) {
        if weight > 0 {
            self.pulses = [self.pulses[0] + 1, self.pulses[1] + weight];
        }
    }

    fn next_in(&self) -> Option<i128> {
        let (end, pulse) = (self.duration.and(Some(self.left)), self.period);
        let next = end.into_iter().chain(pulse.map(|period| period - self.since_pulse)).min();
        next.filter(|_| self.stacks > 0)
    }

    fn pass(&mut self, mut time: i128) {
        while let Some(next) = self.next_in().filter(|_| time > 0) {
            let step = next.min(time);
            (time, self.left) = (time - step, self.left - step);
            self.since_pulse += step;
            if Some(self.since_pulse) == self.period {
                self.since_pulse = 0;
                self.pulse(self.stacks << 16);
            }
            let Some(duration) = self.duration.filter(|_| self.left == 0) else { continue };
            if self.keys[5] == "one_stack" && self.stacks > 1 {
                (self.stacks, self.left) = (self.stacks - 1, duration);
                continue;
            }
            if let Some(period) = self.period.filter(|_| self.keys[7] == "true") {
                self.pulse((self.stacks << 16) * self.since_pulse / period);
            }
            (self.stacks, self.expiries) = (0, self.expiries + 1);
        }
    }

    fn apply(&mut self) {
        let (duration, max) = (self.duration.unwrap_or(0), self.keys[2].parse().unwrap());
        let carry = duration * numerator(self.keys[4].parse().unwrap()) / SCALE;
        // It is stored, so it is a whole thousandth or a whole raw tick.
        let carry = if carry % THOUSANDTH == 0 { carry } else { carry - carry % DENOMINATOR };
        match (self.stacks, &*self.keys[3]) {
            _ if max == 0 => {}
            (0, _) => {
                (self.left, self.since_pulse) = (duration, 0);
                self.pulse(i128::from(self.keys[6] == "true") << 16);
            }
            (_, "restart") => self.left = duration + self.left.min(carry),
            (_, "extend") => self.left += duration,
            _ => {}
        }
        self.stacks = (self.stacks + 1).min(max);
    }
}

#[derive(Default)]
struct Model {
    /// The game time, in the units of `Scale`.
    clock: i128,
    factors: [Scale; 2],
    timer: Timer,
    bucket: Bucket,
    effect: Effect,
    elapsed: i128,
    /// The charges, pulses and expiries of the last step.
    events: (i128, bool, bool),
}

impl Model {
    fn rate(&self) -> i128 {
        numerator(self.factors[0] * self.factors[1])
    }

    fn advance(&mut self, frame: &mut Frame, frames: u64) {
        frame.advance_by(frames);
        let passed = i128::from(frames) * numerator(frame.game_time_scale());
        let time = passed * self.rate();
        self.clock += passed;

        let Self { timer, bucket, effect, .. } = self;
        timer.has_stopped = false;
        if let Some(left) = timer.left.as_mut().filter(|_| !timer.is_paused) {
            timer.has_stopped = (1..=time).contains(left);
            *left -= time;
        }
        let old = (bucket.available(), effect.pulses[0], effect.expiries);
        bucket.pour(time);
        effect.pass(time);
        self.events =
            (bucket.available() - old.0, effect.pulses[0] > old.1, effect.expiries > old.2);
        self.elapsed += time;
    }

    fn step(&mut self, frame: &mut Frame, step: &str, argument: &str) -> [i64; 2] {
        let words: Vec<_> = argument.split(' ').collect();
        let rate = f64::from(frame.update_rate());
        let length = |text: &str| {
            let (number, unit) = text.strip_suffix('t').map_or((text, rate), |ticks| (ticks, 1.0));
            (number.parse::<f64>().unwrap() * unit * 1000.0).round() as i128 * THOUSANDTH
        };
        let number = || words[0].parse::<i128>().unwrap();
        let Self { timer, bucket, effect, .. } = self;
        let is_running = timer.left > Some(0);
        let has_ended = timer.left.is_some() && !is_running;
        let mut answer = 0;
        match step {
            "rate" => (*frame, self.factors) = (Frame::new(number() as u32), [Scale::ONE; 2]),
            "timer" => {
                timer.duration = length(argument);
                (timer.left, timer.has_stopped) = (Some(timer.duration), timer.duration == 0);
            }
            "charges" => {
                let recharge = length(words[1]);
                *bucket = Bucket { max: number(), recharge, level: number() * recharge };
            }
            "effect" => {
                effect.keys = words.iter().map(|word| word.to_string()).collect();
                effect.duration = (words[0] != "endless").then(|| length(words[0]));
                effect.period = (words[1] != "-").then(|| length(words[1]));
            }
            "advance" => (0..number()).for_each(|_| self.advance(frame, 1)),
            "jump" => self.advance(frame, number() as u64),
            "scale" => frame.set_game_time_scale(argument.parse::<Scale>().unwrap()),
            "speed" => self.factors[0] = argument.parse().unwrap(),
            "bubble" => self.factors[1] = argument.parse().unwrap(),
            "restart" => {
                (timer.left, timer.is_paused) = (Some(timer.duration.max(DENOMINATOR)), false);
                answer = 1;
            }
            "repeat" if has_ended && timer.duration == 0 => {
                (timer.left, answer) = (Some(DENOMINATOR), 1);
            }
            "repeat" => {
                while let Some(left @ ..=0) = timer.left {
                    (timer.left, answer) = (Some(left + timer.duration), answer + 1);
                }
            }
            "take" if has_ended => (timer.left, timer.is_paused, answer) = (None, false, 1),
            "pause" if timer.left.is_some() && !timer.is_paused => {
                (timer.is_paused, answer) = (true, 1)
            }
            "resume" if timer.is_paused => (timer.is_paused, answer) = (false, 1),
            "extend" if is_running => {
                (timer.left, answer) = (timer.left.map(|left| left + length(argument)), 1);
            }
            "use" if bucket.available() >= number() => {
                bucket.pour(-number() * bucket.recharge);
                answer = 1;
            }
            "add" => bucket.pour(number() * bucket.recharge),
            "refund" => bucket.pour(length(argument)),
            "max" => {
                bucket.max = number();
                bucket.pour(0);
            }
            "apply" => effect.apply(),
            "clear" => effect.stacks = 0,
            "pulses" => return std::mem::take(&mut effect.pulses).map(|sum| sum as i64),
            "expired" => answer = std::mem::take(&mut effect.expiries).min(1).into(),
            _ => {}
        }
        [answer, 0]
    }

    fn in_game_time(&self, length: Option<i128>) -> Option<i64> {
        let rate = self.rate();
        length
            .filter(|left| *left > 0 && rate > 0)
            .map(|left| ((self.clock % PER_RAW + left / rate) / PER_RAW).max(1) as i64)
    }

    fn state(&self) -> [i64; 10] {
        let Self { timer, bucket, effect, .. } = self;
        let left = timer.left.unwrap_or(0);
        [
            (left > 0).into(),
            (timer.has_stopped && timer.left.is_some() && left <= 0).into(),
            up(left),
            ((-left).max(0) / DENOMINATOR) as i64,
            self.in_game_time(timer.left.filter(|_| !timer.is_paused)).unwrap_or(-1),
            bucket.available() as i64,
            bucket.next_in().map_or(0, up),
            up(bucket.max * bucket.recharge - bucket.level),
            effect.stacks as i64,
            if effect.stacks == 0 { 0 } else { effect.duration.map_or(-1, |_| up(effect.left)) },
        ]
    }

    fn ends_in(&self) -> Option<i64> {
        let timer = self.timer.left.filter(|_| !self.timer.is_paused);
        let each = [timer, self.bucket.next_in(), self.effect.next_in()];
        each.into_iter().filter_map(|left| self.in_game_time(left)).min()
    }
}

#[test]
fn random_scripts_give_the_models_answers() {
    for seed in 0..600 {
        let (mut unit, mut model) = (Unit::default(), Model::default());
        let (mut frame, mut models_frame) = (Frame::new(60), Frame::new(60));
        let script = random_script(&mut Rng::with_seed(seed), 80);
        for (done, (step, argument)) in (1..).zip(&script) {
            let answer = unit.step(&mut frame, step, argument);
            let expected = model.step(&mut models_frame, step, argument);
            let context = format_args!("seed {seed}: {:?}", &script[..done]);
            assert_eq!((answer, unit.state(&frame)), (expected, model.state()), "{context}");
            assert_eq!(gameplay::ends_in(&unit, &frame).map(raw), model.ends_in(), "{context}");
            assert_eq!(unit.charges.is_full(&frame), model.bucket.next_in().is_none(), "{context}");
            let elapsed = (model.elapsed / DENOMINATOR) as i64;
            assert_eq!(raw(unit.stopwatch.elapsed(&frame)), elapsed, "{context}");
            if *step == "jump" {
                let events = (
                    unit.charges.regained_this_tick(&frame).into(),
                    unit.effect.has_pulsed_this_tick(&frame),
                    unit.effect.has_expired_this_tick(&frame),
                );
                assert_eq!(events, model.events, "{context}");
            }
        }
    }
}
