//! The macro that each `#pragma` for an engine expands to: its impls, or an error if its feature
//! is off.

#[cfg(feature = "bevy")]
pub use crate::__pragma_bevy as pragma_bevy;
#[cfg(not(feature = "bevy"))]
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

#[cfg(feature = "bevy")]
#[doc(hidden)]
#[macro_export]
macro_rules! __pragma_bevy {
    (
        { $($if_off:tt)* } [$($component:ident)*] [$($resource:ident)*]
        $($set:ident { $($kind:ident $slot:ident),* })?
    ) => {
        #[allow(deprecated)]
        const _: () = {
            use $crate::engines::bevy::declared as __bevy;

            $($crate::__pragma_bevy!($component in Table {});)*

            $(
                $crate::__pragma_bevy!($resource in SparseSet {
                    fn register_required_components(
                        __id: __bevy::ComponentId,
                        __required: &mut __bevy::RequiredComponentsRegistrator<'_, '_>,
                    ) {
                        __bevy::mark_as_resource(__id, __required);
                    }
                });

                #[automatically_derived]
                impl __bevy::Resource for $resource {}
            )*

            $(
                #[automatically_derived]
                impl __bevy::BevyComponents for $set {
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
