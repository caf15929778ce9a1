//! Replacing the entity references in a value.

use core::cell::RefCell;

use crate::field::EntityRef;
use crate::save::Save;
use crate::save::codec::{DecodeError, Decoder, Encoder};

/// A copy with each reference but [`EntityRef::NONE`] passed through `map`, however deeply nested.
///
/// It fails only if two keys of a set or dictionary become one.
pub fn with_entities_mapped<T: Save>(
    value: &T,
    map: impl FnMut(EntityRef) -> EntityRef,
) -> Result<T, DecodeError> {
    let mut out = Encoder::without_depth_limit();
    value.encode(&mut out);
    let map = RefCell::new(map);
    let map = |entity: EntityRef| if entity.is_none() { entity } else { map.borrow_mut()(entity) };
    T::decode(&mut Decoder::without_depth_limit(&out.into_bytes()).with_entity_map(&map))
}
