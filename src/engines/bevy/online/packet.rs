//! What a server and a client tell each other.

use alloc::vec::Vec;

use bevy_ecs::prelude::*;
use bevy_replicon::bytes::Bytes;
use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};

use super::super::app::ends::{Kind, Notice};
use crate::engines::serde::serde_by_save;
use crate::{Frame, FrameAnchor, Save};

/// The server's clock and events.
///
/// It travels in front of replicon's update of the same tick, in one message. So a client gets an
/// event after the spawn of its entity, and before the despawn that the event caused.
#[derive(Save, Default, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct Packet {
    /// The first one has the checksum of the server's types.
    pub(super) checksum: Option<u64>,
    pub(super) reading: Option<Reading>,
    pub(super) segments: Vec<Segment>,
    pub(super) events: Vec<TypedNotice>,
}

/// An event, after the index of its component's type.
pub(super) type TypedNotice = (u32, Notice);

impl Packet {
    /// An update starts with flags for what it holds, and an empty one is never sent.
    const MARK: u8 = 0;

    pub(super) fn is_in(message: &[u8]) -> bool {
        message.first() == Some(&Self::MARK)
    }

    pub(super) fn before(&self, update: &[u8]) -> Bytes {
        let mut out = Encoder::new([Self::MARK].into());
        self.encode(&mut out);
        out.bytes(update);
        out.into_bytes().into()
    }

    /// Leaves the update, which may be empty. A message with no packet gives an empty one.
    pub(super) fn take(message: &mut Bytes) -> Result<Self, DecodeError> {
        if !Self::is_in(message) {
            return Ok(Self::default());
        }
        let mut input = Decoder::new(&message[1..]);
        let packet = Self::decode(&mut input)?;
        *message = message.slice(message.len() - input.rest().len()..);
        Ok(packet)
    }
}

/// Where the server's tick is, in 1/256 of a tick.
#[derive(Save, Clone, Copy, Default, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct Reading {
    pub(super) position: u64,
    /// In a second of real time.
    pub(super) speed: u32,
    pub(super) answers_ping: bool,
    /// Whether the readings before this one no longer hold.
    pub(super) has_jumped: bool,
}

impl Reading {
    pub(super) const PER_TICK: f64 = 256.0;
}

/// The server's frame at each tick, until a load or a change of its time scale.
#[derive(Save, Clone, Copy, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct Segment {
    /// The tick at whose end it first holds.
    pub(super) since: u64,
    /// The frame's number less the tick.
    pub(super) offset: i64,
    pub(super) anchor: FrameAnchor,
}

impl Segment {
    pub(super) fn new(tick: u64, frame: &Frame) -> Self {
        let offset = frame.number().wrapping_sub(tick).cast_signed();
        Self { since: tick, offset, anchor: frame.anchor() }
    }

    pub(super) fn number(&self, tick: u64) -> u64 {
        tick.saturating_add_signed(self.offset)
    }
}

/// All that a client can ask of a server.
#[derive(Save, Message, Clone)]
#[qtn(crate = crate)]
pub(super) enum Request {
    /// A client has one on its way at most, so it needs no number.
    Ping,
    Observe(Observed),
}

serde_by_save!(Request);

/// For each type, a bit for each kind of event.
#[derive(Save, Clone, Default, PartialEq)]
#[qtn(crate = crate)]
pub(super) struct Observed(pub(super) Vec<u8>);

impl Observed {
    pub(super) fn has(&self, index: u32, kind: Kind) -> bool {
        self.0.get(index as usize).is_some_and(|kinds| kinds >> kind as u8 & 1 == 1)
    }
}
