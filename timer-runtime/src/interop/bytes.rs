//! A value to and from the bytes that the bridges walk.

use alloc::vec::Vec;

use crate::codec::{DecodeError, Decoder, Encoder};
use crate::save::Save;

/// It fails if the bytes could not be read back.
pub(super) fn encode<T: Save>(value: &T, has_fixed_layout: bool) -> Result<Vec<u8>, DecodeError> {
    let mut out = Encoder::default();
    out.has_fixed_layout = has_fixed_layout;
    value.encode(&mut out);
    out.check().map(|()| out.into_bytes())
}

/// The bytes must be exactly one value.
pub(super) fn decode<T: Save>(bytes: &[u8], has_fixed_layout: bool) -> Result<T, DecodeError> {
    let mut input = Decoder::new(bytes);
    input.has_fixed_layout = has_fixed_layout;
    T::decode(&mut input).and_then(|value| input.finish().map(|()| value))
}
