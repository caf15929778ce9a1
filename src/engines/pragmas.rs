//! The macro that each `#pragma` for an engine expands to: its impls, or an error if its feature
//! is off.

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
pub use crate::__pragma_bevy as pragma_bevy;
#[cfg(not(any(feature = "bevy", feature = "bevy_0_20")))]
pub use crate::__pragma_off as pragma_bevy;
#[cfg(not(feature = "spacetimedb"))]
pub use crate::__pragma_off as pragma_spacetimedb;
#[cfg(feature = "spacetimedb")]
pub use crate::__pragma_spacetimedb as pragma_spacetimedb;

#[doc(hidden)]
#[macro_export]
macro_rules! __pragma_off {
    ({ $($error:tt)* } $($declared:tt)*) => { $($error)* };
}

/// What the code of `#pragma bevy` names, whichever versions of Bevy are on.
#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
pub mod for_bevy {
    // These derives look up Bevy in the user's manifest, so either serves both versions.
    #[cfg(not(feature = "bevy_0_20"))]
    pub use bevy_ecs::prelude::{Component, Resource};
    #[cfg(feature = "bevy_0_20")]
    pub use bevy_ecs_0_20::prelude::{Component, Resource};

    #[cfg(feature = "bevy")]
    pub use crate::__bevy_impls as impls_0_19;
    #[cfg(feature = "bevy_0_20")]
    pub use crate::__bevy_impls as impls_0_20;
    #[cfg(not(feature = "bevy"))]
    pub use crate::__pragma_off as impls_0_19;
    #[cfg(not(feature = "bevy_0_20"))]
    pub use crate::__pragma_off as impls_0_20;
    pub use crate::engines::field_id::{FieldNamed, name_hash};
}

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __pragma_bevy {
    ({ $($if_off:tt)* } $($declared:tt)*) => {
        $crate::__private::for_bevy::impls_0_19!({} bevy $($declared)*);
        $crate::__private::for_bevy::impls_0_20!({} bevy_0_20 $($declared)*);
    };
}

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __bevy_impls {
    (
        {} $version:ident [$($component:ident)*] [$($resource:ident)*] [$($mapped:ident)*]
        [$($message:ident)*] [$($event:ident)*]
        $($set:ident { $($kind:ident $slot:ident $(: $foreign:ty)?),* })?
    ) => {
        #[allow(deprecated)]
        const _: () = {
            use $crate::engines::$version::declared as __bevy;

            $($crate::__bevy_impls!($component in Table {});)*

            $(
                $crate::__bevy_impls!($resource in SparseSet {
                    fn register_required_components(
                        __id: __bevy::ComponentId,
                        __required: &mut __bevy::RequiredComponentsRegistrator<'_, '_>,
                    ) {
                        __required.register_required(move || __bevy::IsResource::new(__id));
                    }
                });

                #[automatically_derived]
                impl __bevy::Resource for $resource {}
            )*

            $(
                #[automatically_derived]
                impl __bevy::MapEntities for $mapped {
                    fn map_entities<__M: __bevy::EntityMapper>(&mut self, __mapper: &mut __M) {
                        __bevy::map_entities(self, __mapper);
                    }
                }
            )*

            $(
                #[automatically_derived]
                impl __bevy::Message for $message {}
            )*

            $(
                #[automatically_derived]
                impl __bevy::Event for $event {
                    type Trigger<'__a> = __bevy::GlobalTrigger;
                }
            )*

            // A type that Bevy's own derive made belongs to one version. `for<'__a>` lets the bound
            // fail quietly for the other, which some other crate of the build may have turned on.
            $(
                #[automatically_derived]
                impl __bevy::BevyComponents for $set
                where
                    $($(for<'__a> $foreign: __bevy::slots::$kind,)?)*
                {
                    fn visit_slots(&mut self, __visitor: &mut impl __bevy::SlotVisitor) {
                        $(__visitor.$kind(&mut self.$slot);)*
                    }
                }
            )?
        };
    };
    ($target:ident in $storage:ident { $($more:tt)* }) => {
        #[automatically_derived]
        impl __bevy::Component for $target {
            const STORAGE_TYPE: __bevy::StorageType = __bevy::StorageType::$storage;
            type Mutability = __bevy::Mutable;

            fn clone_behavior() -> __bevy::ComponentCloneBehavior {
                __bevy::ComponentCloneBehavior::clone::<Self>()
            }

            fn map_entities<__M: __bevy::EntityMapper>(__this: &mut Self, __mapper: &mut __M) {
                __bevy::map_entities(__this, __mapper);
            }

            $($more)*
        }
    };
}

#[cfg(feature = "spacetimedb")]
#[doc(hidden)]
#[macro_export]
macro_rules! __pragma_spacetimedb {
    ({ $($if_off:tt)* } $($declared:ident)*) => {
        #[allow(deprecated)]
        const _: () = {
            $($crate::__spacetimedb_by_save!([] $declared);)*
        };
    };
}
