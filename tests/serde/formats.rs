//! The formats that the tests use.

use std::error::Error;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Json,
    JsonValue,
    Ron,
    /// Behind `erased-serde`, which hides the format's types.
    ErasedRon,
    Toml,
    ErasedToml,
    MessagePack,
    NamedMessagePack,
    Postcard,
}

use Format::*;

pub(crate) const ALL: &[Format] =
    &[Json, JsonValue, Ron, ErasedRon, Toml, ErasedToml, MessagePack, NamedMessagePack, Postcard];
/// Without postcard, in which no derive can flatten or tag.
pub(crate) const SELF_DESCRIBING: &[Format] = ALL.split_last().unwrap().1;
pub(crate) const WITH_ANY_KEY: &[Format] =
    &[Json, JsonValue, Ron, ErasedRon, MessagePack, NamedMessagePack];

impl Format {
    pub(crate) fn write<T: Serialize>(self, value: &T) -> Result<Vec<u8>, Box<dyn Error>> {
        Ok(match self {
            Json => serde_json::to_vec(value)?,
            JsonValue => serde_json::to_value(value)?.to_string().into(),
            Ron => ron::to_string(value)?.into(),
            ErasedRon => ron::to_string(value as &dyn erased_serde::Serialize)?.into(),
            ErasedToml => toml::to_string(value as &dyn erased_serde::Serialize)?.into(),
            Toml => toml::to_string(value)?.into(),
            MessagePack => rmp_serde::to_vec(value)?,
            NamedMessagePack => rmp_serde::to_vec_named(value)?,
            Postcard => postcard::to_allocvec(value).map_err(|error| error.to_string())?,
        })
    }

    pub(crate) fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Box<dyn Error>> {
        Ok(match self {
            Json => serde_json::from_slice(bytes)?,
            JsonValue => serde_json::from_value(serde_json::from_slice(bytes)?)?,
            // Behind `erased-serde`, `ron` cannot read the tag of any enum.
            Ron | ErasedRon => ron::de::from_bytes(bytes)?,
            ErasedToml => erased(toml::Deserializer::parse(str::from_utf8(bytes)?)?)?,
            Toml => toml::from_slice(bytes)?,
            MessagePack | NamedMessagePack => rmp_serde::from_slice(bytes)?,
            Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string())?,
        })
    }
}

pub(crate) fn erased<'de, T: DeserializeOwned>(
    from: impl serde::Deserializer<'de>,
) -> erased_serde::Result<T> {
    erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(from))
}

pub(crate) trait Data: Serialize + DeserializeOwned + PartialEq + Debug {}

impl<T: Serialize + DeserializeOwned + PartialEq + Debug> Data for T {}

#[track_caller]
pub(crate) fn round_trip<T: Data>(formats: &[Format], value: T) {
    for format in formats {
        match format.write(&value).and_then(|bytes| format.read::<T>(&bytes)) {
            Ok(read) => assert_eq!(read, value, "{format:?}"),
            Err(error) => panic!("{format:?}: {error}, for {value:?}"),
        }
    }
}
