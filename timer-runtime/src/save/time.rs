//! Timers, spans and the frame.

use core::time::Duration;

use super::Save;
use crate::builtin::Scalar;
use crate::codec::{DecodeError, Decoder, Level, Sink};
use crate::number::Scale;
use crate::schema::{SchemaBuilder, Type, TypeId};
use crate::timer::{Frame, FrameTimer, GameTimer, NANOS_PER_SECOND, Span, TimerPrototype};

macro_rules! self_coded {
    ($($name:ident $(with $walk:ident)?),*) => {$(
        save_leaf!($name as Type::Scalar(Scalar::$name), |value, out| value.write(out), |input| Self::read(input); $($walk!($name);)?);
    )*};
}
self_coded!(Span, TimerPrototype, FrameTimer with walk_as_timer, GameTimer with walk_as_timer);

impl Save for Frame {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            // A frame that an old save lacks is a new one at 60 Hz.
            let fields = [
                schema.field::<u32>("update_rate").with_default(60),
                schema.field::<u64>("number"),
                schema.field::<u64>("last_step_frames").with_default(1),
                schema.field::<u64>("raw_game_tick"),
                schema.field::<u64>("last_step_raw_ticks").with_default(1),
                schema.field::<Scale>("game_time_scale").with_default(Scale::ONE),
                schema.field::<u16>("tick_carry"),
                schema.field::<u32>("time_carry"),
                schema.field::<bool>("game_time_scale_affects_delta_time").with_default(true),
            ];
            Type::record("Frame", fields)
        })
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        if out.enter(Level::Record) {
            self.write(out);
            out.leave(Level::Record);
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.nested(Level::Record, Self::read)
    }
}

impl Save for Duration {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            Type::record("Duration", [schema.field::<u64>("secs"), schema.field::<u32>("nanos")])
        })
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        (self.as_secs(), self.subsec_nanos()).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        match <(u64, u32)>::decode(input)? {
            (secs, nanos) if u64::from(nanos) < NANOS_PER_SECOND => Ok(Self::new(secs, nanos)),
            _ => Err(DecodeError::invalid("duration")),
        }
    }
}
