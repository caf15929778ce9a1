//! A stored timer as it stands on its save's frame.

use std::fmt;

use timer_dsl::schema::{Builtin, Type, View};
use timer_dsl::{FP, Frame, Record, TimerState, Value};

/// A timer of any kind.
pub(crate) enum TimerView {
    Countdown(Countdown),
    /// One of the gameplay types, with the facts that it gives about itself.
    Gameplay {
        facts: Record,
        rate: u32,
    },
}

impl TimerView {
    /// The timer that a saved value is, if it is one.
    pub(crate) fn at(value: View<'_>, frame: &Frame) -> Option<Self> {
        if let Type::Scalar(_) = value.ty() {
            return Countdown::of(&Value::from(value), frame).map(Self::Countdown);
        }
        let facts = (Builtin::of(value.ty())?.status)(value.bytes(), frame)?;
        Some(Self::Gameplay { facts, rate: frame.update_rate() })
    }

    /// For JSON. Each length is there in ticks and in seconds.
    pub(crate) fn to_record(&self) -> Record {
        let (facts, rate) = match self {
            Self::Countdown(timer) => return timer.to_record(),
            Self::Gameplay { facts, rate } => (facts, *rate),
        };
        let with_fact = |record: Record, (name, fact): (&str, &Value)| match ticks(fact, rate) {
            Some(ticks) => with_length(record, name, ticks, rate),
            None => record.with(name, fact.clone()),
        };
        facts.fields().fold(Record::default().with("timer", facts.name()), with_fact)
    }
}

impl fmt::Display for TimerView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (facts, rate) = match self {
            Self::Countdown(timer) => return timer.fmt(f),
            Self::Gameplay { facts, rate } => (facts, *rate),
        };
        f.write_str(facts.name())?;
        for (at, (name, fact)) in facts.fields().enumerate() {
            f.write_str(if at == 0 { " " } else { ", " })?;
            match (ticks(fact, rate), fact.as_str()) {
                (Some(ticks), _) => write!(f, "{name} {}", length(ticks, "ticks", rate))?,
                (_, Some(state)) if name == "state" => f.write_str(state)?,
                (_, Some(text)) => write!(f, "{name} {text}")?,
                _ => write!(f, "{name} {fact}")?,
            }
        }
        Ok(())
    }
}

fn ticks(fact: &Value, rate: u32) -> Option<FP> {
    Some(fact.as_span()?.to_ticks(&Frame::new(rate)))
}

fn length(ticks: FP, unit: &str, rate: u32) -> String {
    let seconds = format!("{:.3}", ticks.to_f64() / f64::from(rate));
    format!("{} s ({ticks} {unit})", seconds.trim_end_matches('0').trim_end_matches('.'))
}

fn with_length(record: Record, name: &str, ticks: FP, rate: u32) -> Record {
    record.with(name, ticks).with(&format!("{name}_seconds"), ticks / rate)
}

/// A `FrameTimer` or a `GameTimer`.
pub(crate) struct Countdown {
    kind: &'static str,
    unit: &'static str,
    state: TimerState,
    duration: FP,
    /// The time left or, once ended, the time since.
    time: FP,
    rate: u32,
}

impl Countdown {
    fn of(value: &Value, frame: &Frame) -> Option<Self> {
        let rate = frame.update_rate();
        Some(match value {
            Value::FrameTimer(timer) => {
                let time = timer.remaining_frames(frame) + timer.overshoot_frames(frame);
                let (state, duration) = (timer.state(frame), timer.duration().into());
                Self {
                    kind: "FrameTimer",
                    unit: "frames",
                    state,
                    duration,
                    time: time.into(),
                    rate,
                }
            }
            Value::GameTimer(timer) => {
                let time = timer.remaining_ticks(frame) + timer.overshoot_ticks(frame);
                let (state, duration) = (timer.state(frame), timer.duration());
                Self { kind: "GameTimer", unit: "ticks", state, duration, time, rate }
            }
            _ => return None,
        })
    }

    fn to_record(&self) -> Record {
        let has_ended = self.state == TimerState::Ended;
        let (left, since) = if has_ended { (FP::ZERO, self.time) } else { (self.time, FP::ZERO) };
        let record =
            Record::new(self.kind).with("timer", self.kind).with("state", self.state.to_string());
        let times = [("duration", self.duration), ("remaining", left), ("overshoot", since)];
        let with_time = |record, (name, ticks)| with_length(record, name, ticks, self.rate);
        times.into_iter().fold(record, with_time)
    }
}

impl fmt::Display for Countdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [time, duration] =
            [self.time, self.duration].map(|ticks| length(ticks, self.unit, self.rate));
        write!(f, "{} {}", self.kind, self.state)?;
        match self.state {
            TimerState::Unset => Ok(()),
            TimerState::Ready => write!(f, ", lasts {duration}"),
            TimerState::Ended => write!(f, " {time} ago, lasted {duration}"),
            _ => write!(f, ", {time} left of {duration}"),
        }
    }
}
