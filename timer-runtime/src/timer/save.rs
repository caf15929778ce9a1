//! `Save` for spans, timers' prototypes and the frame.

use super::{Frame, Rebase, Span, Ticks, TimerPrototype, TimerStart};
use crate::codec::{DecodeError, Decoder, Level, Sink};
use crate::number::Scale;
use crate::save::{Save, parse};
use crate::schema::{Notation, Scalar, SchemaBuilder, Spelling, Type, TypeId};

const SPAN: Spelling = Spelling::new(
    Notation::Length,
    ["a length of time", "`2s` or `30 ticks`"],
    "<length>",
    parse::<Span>,
);

const TIMER_PROTOTYPE: Spelling = Spelling::new(
    Notation::Timer,
    ["a length of time", "`2s`, `30 ticks` or `1.5s ready`"],
    "unset|(<length>)( +(ready|running))?",
    parse::<TimerPrototype>,
);

save_scalar!(Span, SPAN, |span, out| out.unsigned(span.0), |input| {
    let span = Self(input.unsigned()?);
    let is_valid = span.is_seconds() || span.amount() <= Ticks::MAX_RAW;
    if is_valid { Ok(span) } else { Err(DecodeError::invalid("span")) }
});

save_scalar!(
    TimerPrototype,
    TIMER_PROTOTYPE,
    |timer, out| {
        let Some((span, start)) = timer.0 else { return out.byte(0) };
        out.byte(if start == TimerStart::Running { 1 } else { 2 });
        span.encode(out)
    },
    |input| match input.byte()? {
        0 => Ok(Self::UNSET),
        1 => Span::decode(input).map(Self::running),
        2 => Span::decode(input).map(Self::ready),
        _ => Err(DecodeError::invalid("timer prototype")),
    }
);

impl Save for Frame {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            // A frame that an old save lacks is a new one at 60 Hz.
            let fields = [
                schema.field_or::<u32>("update_rate", 60),
                schema.field::<u64>("number"),
                schema.field_or::<u64>("last_step_frames", 1),
                schema.field::<u64>("raw_game_tick"),
                schema.field_or::<u64>("last_step_raw_ticks", 1),
                schema.field_or::<Scale>("game_time_scale", Scale::ONE),
                schema.field::<u16>("tick_carry"),
                schema.field::<u32>("time_carry"),
                schema.field_or::<bool>("game_time_scale_affects_delta_time", true),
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
        if input.rebase::<Rebase>().is_some() {
            return Err(DecodeError::refused(
                "the state holds a `Frame` of its own, whose timers cannot be told from the others: \
                 load it on the save's frame, and move each part with `gameplay::rebase`",
            ));
        }
        input.nested(Level::Record, Self::read)
    }
}
