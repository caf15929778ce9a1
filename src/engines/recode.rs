//! Changing every reference in a value, by encoding it and decoding it again.

use core::cell::RefCell;

use timer_runtime::codec::{DecodeError, Decoder};
use timer_runtime::save::bytes_of;
use timer_runtime::{EntityRef, Save};

/// A copy with each reference but [`EntityRef::NONE`] passed through `map`, however deeply nested.
///
/// It fails only if two keys of a set or dictionary become one.
pub(crate) fn with_entities_mapped<T: Save>(
    value: &T,
    map: impl FnMut(EntityRef) -> EntityRef,
) -> Result<T, DecodeError> {
    decoded_with_entities_mapped(&bytes_of(value), map, T::decode)
}

pub(crate) fn decoded_with_entities_mapped<T>(
    bytes: &[u8],
    map: impl FnMut(EntityRef) -> EntityRef,
    decode: impl FnOnce(&mut Decoder<'_>) -> Result<T, DecodeError>,
) -> Result<T, DecodeError> {
    let map = RefCell::new(map);
    let map =
        |bits| if bits == 0 { 0 } else { map.borrow_mut()(EntityRef::from_bits(bits)).to_bits() };
    decode(&mut Decoder::without_depth_limit(bytes).with_entity_map(&map))
}
