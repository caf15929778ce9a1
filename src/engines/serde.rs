//! Serde's traits for the engines' own types.

/// They follow from `Save`, as a declared type's do.
macro_rules! serde_by_save {
    ($name:ident) => {
        const _: () = {
            use timer_runtime::__private::serde::{
                Deserialize, Deserializer, Serialize, Serializer,
            };
            use timer_runtime::__private::{deserialize, serialize};

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    serialize(self, to, stringify!($name), false)
                }
            }

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    deserialize(from, stringify!($name))
                }
            }
        };
    };
}

pub(super) use serde_by_save;
