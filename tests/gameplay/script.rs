//! Steps on one `LocalTimer`, one `Charges` and one `TimedEffect`, as `steps.csv` spells them.

use fastrand::Rng;
use timer_dsl::gameplay::{
    self, Charges, Expiry, LocalTimer, Refresh, Stopwatch, TimedEffect, TimedEffectPrototype,
};
use timer_dsl::{Frame, Save, Scale, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Save)]
pub(crate) struct Unit {
    pub(crate) timer: LocalTimer,
    pub(crate) charges: Charges,
    pub(crate) effect: TimedEffect,
    pub(crate) stopwatch: Stopwatch,
}

pub(crate) fn raw(span: Span) -> i64 {
    span.as_ticks().unwrap().raw()
}

/// The span of so many 1/65536 ticks.
pub(crate) fn raw_span(raw: i64) -> Span {
    Span::ticks(timer_dsl::FP::from_raw(raw))
}

/// Seconds, or ticks if it ends in `t`.
pub(crate) fn span(text: &str) -> Span {
    match text.strip_suffix('t') {
        Some(ticks) => Span::ticks(ticks.parse::<timer_dsl::FP>().unwrap()),
        None => Span::seconds(text.parse::<f64>().unwrap()),
    }
}

fn effect(words: &[&str]) -> TimedEffectPrototype {
    let rules = match words[0] {
        "endless" => TimedEffectPrototype::endless(),
        duration => TimedEffectPrototype::new(span(duration)),
    };
    rules
        .with_period(if words[1] == "-" { Span::ZERO } else { span(words[1]) })
        .with_max_stacks(words[2].parse().unwrap())
        .with_refresh(match words[3] {
            "restart" => Refresh::Restart,
            "extend" => Refresh::Extend,
            _ => Refresh::Keep,
        })
        .with_carry_over(words[4].parse::<Scale>().unwrap())
        .with_expiry(if words[5] == "all" { Expiry::All } else { Expiry::OneStack })
        .with_pulse_on_apply(words[6] == "true")
        .with_partial_last_pulse(words[7] == "true")
}

impl Unit {
    /// Does a step, and gives its answer and weight.
    pub(crate) fn step(&mut self, frame: &mut Frame, step: &str, argument: &str) -> [i64; 2] {
        let words: Vec<_> = argument.split(' ').collect();
        let number = || words[0].parse::<u32>().unwrap();
        let scale = || argument.parse::<Scale>().unwrap();
        let answer = |answer: bool| [answer.into(), 0];
        match step {
            "rate" => {
                *frame = Frame::new(number());
                *self = Self { stopwatch: Stopwatch::running(frame), ..Self::default() };
            }
            "timer" => self.timer = LocalTimer::new(frame, span(argument)),
            "charges" => self.charges = Charges::new(frame, number(), span(words[1])),
            "effect" => self.effect = effect(&words).materialize(frame),
            "advance" => (0..number()).for_each(|_| frame.advance()),
            "jump" => frame.advance_by(argument.parse().unwrap()),
            "scale" => frame.set_game_time_scale(scale()),
            "speed" => self.set_speed(frame, scale()),
            "bubble" => gameplay::set_time_scale(self, frame, scale()),
            "restart" => return answer(self.timer.restart(frame)),
            "repeat" => return [self.timer.repeat(frame) as i64, 0],
            "take" => return answer(self.timer.take_expired(frame)),
            "pause" => return answer(self.timer.pause(frame)),
            "resume" => return answer(self.timer.resume(frame)),
            "extend" => return answer(self.timer.extend(frame, span(argument))),
            "use" => return answer(self.charges.try_use(frame, number())),
            "add" => self.charges.add(frame, number()),
            "refund" => self.charges.shorten(frame, span(argument)),
            "max" => self.charges.set_max(frame, number()),
            "apply" => self.effect.apply(frame),
            "clear" => self.effect.clear(frame),
            "pulses" => {
                let pulses = self.effect.take_pulses(frame);
                return [pulses.count as i64, pulses.weight.raw()];
            }
            "expired" => return answer(self.effect.take_expired(frame)),
            other => panic!("unknown step {other}"),
        }
        [0, 0]
    }

    pub(crate) fn set_speed(&mut self, frame: &Frame, speed: Scale) {
        self.timer.set_speed(frame, speed);
        self.charges.set_speed(frame, speed);
        self.effect.set_speed(frame, speed);
        self.stopwatch.set_speed(frame, speed);
    }

    /// The columns of `steps.csv` from `timer_running` on.
    pub(crate) fn state(&self, frame: &Frame) -> [i64; 10] {
        let Self { timer, charges, effect, .. } = self;
        [
            timer.is_running(frame).into(),
            timer.has_stopped_this_tick(frame).into(),
            timer.remaining_ticks(frame).raw(),
            timer.overshoot_ticks(frame).raw(),
            timer.ends_in(frame).map_or(-1, raw),
            charges.available(frame).into(),
            raw(charges.next_in(frame)),
            raw(charges.full_in(frame)),
            effect.stacks(frame).into(),
            effect.remaining(frame).map_or(-1, raw),
        ]
    }

    /// Everything that can be asked and does not depend on the last step.
    pub(crate) fn lasting_state(mut self, frame: &Frame) -> Vec<i64> {
        let mut state = self.state(frame).to_vec();
        state.remove(1);
        state.push(raw(self.stopwatch.elapsed(frame)));
        for step in ["pulses", "expired", "repeat"] {
            state.extend(self.step(&mut { *frame }, step, ""));
        }
        state
    }
}

/// A random script. Lengths are often small multiples of each other, so that moments coincide.
pub(crate) fn random_script(random: &mut Rng, steps: usize) -> Vec<(&'static str, String)> {
    const LENGTHS: &str = "0.05 0.1 0.2 0.25 0.5 1 1.37 3 1t 2t 3t 6t 12t 7.3t 0.4t";
    const FACTORS: &str = "0 1 1 1 2 0.5 1.1 1/3 1/7 0.0001 3.7 1.23456789";
    let mut pick =
        |words: &'static str| random.choice(words.split(' ').collect::<Vec<_>>()).unwrap();
    let mut length = |odd| if pick("a b c d e f g h") == "a" { odd } else { pick(LENGTHS) };
    let lengths = [length("0"), length("0"), length("endless"), length("-")];
    let rules = ["0 1 2 3 5 9", "restart extend keep", "0 0.3 1 2.5", "all one_stack"]
        .into_iter()
        .chain(["true false"; 2])
        .map(&mut pick)
        .collect::<Vec<_>>();
    let mut script = vec![
        ("rate", pick("1 7 30 50 60 64 144").into()),
        ("timer", lengths[0].into()),
        ("charges", format!("{} {}", pick("0 1 2 3 6"), lengths[1])),
        ("effect", format!("{} {} {}", lengths[2], lengths[3], rules.join(" "))),
    ];
    script.extend((0..steps).map(|_| {
        let step = pick(
            "advance advance advance jump jump scale speed bubble restart repeat take pause resume \
             extend use use add refund max apply apply apply apply clear pulses expired",
        );
        let argument = match step {
            "advance" | "jump" => pick("0 1 1 1 2 3 6 12 30 100"),
            "scale" | "speed" | "bubble" => pick(FACTORS),
            "extend" | "refund" => pick(LENGTHS),
            "use" | "add" | "max" => pick("0 1 1 2 3 5"),
            _ => "",
        };
        (step, argument.into())
    }));
    script
}

/// A unit and its frame at the end of a random script.
pub(crate) fn random_unit(seed: u64) -> (Frame, Unit) {
    let (mut frame, mut unit) = (Frame::new(60), Unit::default());
    for (step, argument) in random_script(&mut Rng::with_seed(seed), 30) {
        unit.step(&mut frame, step, &argument);
    }
    (frame, unit)
}
