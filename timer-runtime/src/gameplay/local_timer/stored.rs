//! The stored and printed forms of a `LocalTimer`.

use core::fmt;

use super::{Inner, LocalTimer};
use crate::builtin::{Arrival, Builtin, decoded};
use crate::codec::{DecodeError, Decoder, Sink};
use crate::gameplay::own_time::{Mark, StoredTime, ceil_raw, from_stored_length, stored_length};
use crate::number::FP;
use crate::save::Save;
use crate::save::value::{Record, Value};
use crate::schema::{SchemaBuilder, Type, TypeId};
use crate::timer::TimerPrototype;
use crate::timer::{Rebase, code};
use alloc::string::ToString;

pub(super) type Stored = (StoredTime, State, FP);

/// In the order of the codes.
#[derive(Clone, Copy)]
pub(super) enum State {
    Unset,
    Ready,
    Counting,
    Reported,
    Paused,
}

save_choice!(State as "gameplay::LocalTimerState" { Unset, Ready, Counting, Reported, Paused });

impl LocalTimer {
    pub(crate) const BUILTIN: Builtin = Builtin {
        status: |bytes, frame| {
            let timer = decoded::<Self>(bytes)?;
            let status = Record::new("LocalTimer")
                .with("state", timer.state(frame).to_string())
                .with("duration", timer.span())
                .with("remaining", timer.remaining(frame));
            Some(timer.with_factors(status))
        },
        convert: |value, arrival, out| {
            let timer = match (value, arrival.ok_or(None)?) {
                (Value::GameTimer(timer), _) => *timer,
                (Value::FrameTimer(timer), Arrival::Saved(frame)) => timer.on_game_clock(frame),
                (_, arrival) => return arrival.start(value, out, Self::write_pinned),
            };
            Self::from_game_timer(timer).encode(out);
            Ok(())
        },
        ..Builtin::new::<Self>("gameplay::LocalTimer")
            .with_prototype::<TimerPrototype>("TimerPrototype")
    };

    #[inline]
    pub(super) fn to_stored(self) -> Stored {
        let state = State::ALL[self.0.on_game_clock.code() as usize];
        (StoredTime::new(self.0.factors, self.0.end()), state, stored_length(self.0.duration()))
    }

    #[inline]
    pub(super) fn from_stored((time, state, duration): Stored) -> Option<Self> {
        let (end, duration) = (time.mark, from_stored_length(duration)?);
        let is_out_of_reach = end.tick == Mark::NEVER;
        let is_valid = match state {
            State::Unset => end == Mark::ZERO && duration == 0,
            State::Ready => end == Mark::ZERO,
            State::Counting if is_out_of_reach => end.could_be_awaited(time.factors.rate()),
            State::Counting | State::Reported => !is_out_of_reach && end.past.get() >= 0,
            State::Paused => end.could_be_awaited(0),
        };
        is_valid.then_some(Self(Inner::new(end, duration, state as u64, time.factors)))
    }

    pub(super) fn moved(self, rebase: &Rebase) -> Self {
        Self(self.0.moved(rebase))
    }
}

impl Save for LocalTimer {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let fields = [
                schema.field::<StoredTime>("end"),
                schema.field::<State>("state"),
                schema.field::<FP>("duration"),
            ];
            Type::record("gameplay::LocalTimer", fields)
        })
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        self.to_stored().encode(out);
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Self::read(input)
    }

    walk_as_timer!(LocalTimer);
}

impl fmt::Debug for LocalTimer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (end, plain) = (self.0.end(), self.0.on_game_clock);
        write!(f, "LocalTimer({}", plain.parts().0)?;
        if self.is_set() {
            write!(f, ", {} ticks", self.duration())?;
        }
        if end.tick == Mark::NEVER && self.0.rate() == 0 {
            write!(f, ", {} left", stored_length(ceil_raw(-end.past.get())))?;
        } else if plain.code() > code::READY {
            write!(f, ", ends at {}", FP::from_raw(end.tick))?;
        }
        write!(f, "{})", self.0.factors)
    }
}
