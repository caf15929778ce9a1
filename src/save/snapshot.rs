//! State with no schema, for machines that run the same build.

use alloc::vec::Vec;

use timer_runtime::codec::{Decoder, Encoder, default_memory_limit};

use super::Error;
use super::container::check_readable;
use crate::Save;

/// Replaces the buffer's contents with the state alone: no schema, version or checksum.
///
/// It is for sending state between equal builds, and allocates nothing once the buffer is large
/// enough. Another build may misread a snapshot, so never store one. To send the frame too, make
/// it part of the state.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let frame = Frame::new(60);
/// let state = (frame, GameTimer::from_seconds(&frame, 2));
///
/// let mut packet = Vec::new();
/// save::to_snapshot(&state, &mut packet)?;
/// assert_eq!(save::from_snapshot::<(Frame, GameTimer)>(&packet)?, state);
/// # Ok::<(), save::Error>(())
/// ```
pub fn to_snapshot<S: Save>(state: &S, buffer: &mut Vec<u8>) -> Result<(), Error> {
    buffer.clear();
    let mut out = Encoder::new(core::mem::take(buffer));
    state.encode(&mut out);
    let checked = check_readable(&out, default_memory_limit(out.written().len()));
    *buffer = out.into_bytes();
    checked.inspect_err(|_| buffer.clear())
}

/// Reads what [`to_snapshot`] wrote. Any other bytes give an error or some valid state.
///
/// It has the [default memory limit](super::Options::memory_limit) of a load.
///
/// ```
/// use timer_dsl::prelude::*;
///
/// let mut packet = Vec::new();
/// save::to_snapshot(&7_u8, &mut packet)?;
/// assert_eq!(save::from_snapshot::<u8>(&packet)?, 7);
/// assert!(save::from_snapshot::<(u8, u8)>(&packet).is_err());
/// # Ok::<(), save::Error>(())
/// ```
pub fn from_snapshot<S: Save>(bytes: &[u8]) -> Result<S, Error> {
    let mut input = Decoder::new(bytes);
    let state = input.whole(S::decode);
    state.map_err(|error| Error::undecodable(error, bytes.len() - input.rest().len()))
}
