//! The readers of serde's formats.

use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Json,
    /// JSON that passes through `serde_json::Value`, which sorts its keys.
    JsonValue,
    Ron,
    Toml,
    MessagePack,
    Postcard,
}

impl Format {
    pub(crate) fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        fn text(error: impl ToString) -> String {
            error.to_string()
        }
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(text),
            Self::JsonValue => {
                serde_json::from_slice(bytes).and_then(serde_json::from_value).map_err(text)
            }
            Self::Ron => ron::de::from_bytes(bytes).map_err(text),
            Self::Toml => toml::from_slice(bytes).map_err(text),
            Self::MessagePack => rmp_serde::from_slice(bytes).map_err(text),
            Self::Postcard => postcard::from_bytes(bytes).map_err(text),
        }
    }
}
