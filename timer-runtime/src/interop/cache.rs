//! Descriptions of types, each made once. Serde and SpacetimeDB need one for every value, and making
//! it takes about as long as writing the value.

use alloc::boxed::Box;
use core::ops::Deref;

/// What `make` gives for the type `T`. With no `std` there is no lock, so it is made each time.
#[cfg_attr(not(feature = "std"), expect(clippy::extra_unused_type_parameters))]
pub(super) fn cached<T: 'static, R: Send + Sync + 'static>(
    make: fn() -> R,
) -> impl Deref<Target = R> {
    #[cfg(feature = "std")]
    return leaked::<T, R>(make);
    #[cfg(not(feature = "std"))]
    Box::new(make())
}

#[cfg(feature = "std")]
pub(super) fn leaked<T: 'static, R: Send + Sync + 'static>(make: fn() -> R) -> &'static R {
    use alloc::collections::BTreeMap;
    use core::any::{Any, TypeId};
    use std::sync::RwLock;

    static MADE: RwLock<BTreeMap<TypeId, &(dyn Any + Send + Sync)>> = RwLock::new(BTreeMap::new());
    const SOUND: &str = "nothing panics with the lock held";

    let key = TypeId::of::<(T, R)>();
    let known = MADE.read().expect(SOUND).get(&key).copied();
    let made = known.unwrap_or_else(|| {
        // It runs the game's own defaults, which may come back here.
        let new = Box::new(make());
        *MADE.write().expect(SOUND).entry(key).or_insert_with(|| Box::leak(new))
    });
    made.downcast_ref().expect("the key has its type")
}
