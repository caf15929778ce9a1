//! Naming a component's field in a way that the compiler checks. It needs nothing of Bevy.

use core::marker::PhantomData;

/// One field of a component. An event gives it, and `field_id!` names it.
///
/// The parameter is `fn(T)` for a component `T`, which lets it stand in patterns whatever `T` is.
///
/// ```
/// # use timer_dsl::{engines::bevy::field_id, qtn};
/// qtn! { component Turret { GameTimer Reload; GameTimer Aim; } }
/// assert_ne!(field_id!(Turret, reload), field_id!(Turret, aim));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldId<T>(u64, PhantomData<T>);

impl<T> FieldId<fn(T)> {
    pub(crate) const fn named(name: &str) -> Self {
        Self(name_hash(name), PhantomData)
    }
}

/// Carries a `FieldId` as a constant, which is what a pattern needs.
pub struct FieldNamed<T, const HASH: u64>(PhantomData<T>);

impl<T, const HASH: u64> FieldNamed<T, HASH> {
    /// What `field_id!` stands for.
    pub const ID: FieldId<fn(T)> = FieldId(HASH, PhantomData);
}

/// 64-bit FNV-1a of a name, without the `r#` of a raw identifier.
#[inline]
pub const fn name_hash(name: &str) -> u64 {
    let ([b'r', b'#', rest @ ..] | rest) = name.as_bytes();
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while at < rest.len() {
        hash = (hash ^ rest[at] as u64).wrapping_mul(0x100_0000_01b3);
        at += 1;
    }
    hash
}

/// Names a field of a component, as a value or a pattern to compare with an event's `field_id()`.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use timer_dsl::engines::bevy::{TimerEnded, field_id};
/// timer_dsl::qtn! {
///     #pragma bevy
///     component Turret { GameTimer Reload; GameTimer Lifetime; }
/// }
///
/// fn act(ended: On<TimerEnded<Turret>>) {
///     match ended.field_id() {
///         field_id!(Turret, reload) => println!("fire"),
///         field_id!(Turret, lifetime) => println!("fall apart"),
///         _ => {}
///     }
/// }
/// ```
///
/// A field that was renamed or removed does not compile:
///
/// ```compile_fail,E0609
/// # use timer_dsl::engines::bevy::field_id;
/// timer_dsl::qtn! { component Turret { GameTimer Recharge; } }
/// let _ = field_id!(Turret, reload);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __field_id {
    ($component:ty, $field:tt) => {
        $crate::__private::for_bevy::FieldNamed::<
            $component,
            {
                let _ = ::core::mem::offset_of!($component, $field);
                $crate::__private::for_bevy::name_hash(::core::stringify!($field))
            },
        >::ID
    };
}
