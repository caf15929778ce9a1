//! `Save` for timers, spans and the frame.

use alloc::string::ToString;

use super::frame::Frame;
use super::frame_timer::FrameTimer;
use super::game_timer::GameTimer;
use super::rebase::Rebase;
use super::span::Span;
use super::timer_prototype::TimerPrototype;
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

const STARTED: Spelling = Spelling::new(Notation::Started, ["", ""], "", |_, _| {
    Err("a timer that is already running cannot be set by a data file".to_string())
});

save_scalar!(Span, SPAN, |span, out| span.write(out), |input| Self::read(input));
save_scalar!(TimerPrototype, TIMER_PROTOTYPE, |timer, out| timer.write(out), |input| Self::read(
    input
));
save_scalar!(FrameTimer, STARTED, |timer, out| timer.write(out), |input| Self::read(input); visit_as_timer!(););
save_scalar!(GameTimer, STARTED, |timer, out| timer.write(out), |input| Self::read(input); visit_as_timer!(););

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
