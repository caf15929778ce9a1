//! The files in `files/release-2/serde/`, one for each way to write.
//!
//! A file is a list of entries. Each has a line `== name` and then the output, in hexadecimal if the
//! format is binary. An entry is absent if release 2 could not write it or read it back.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;

use crate::format::Format::{self, *};

const FILES: [(&str, Format); 9] = [
    ("json", Json),
    ("json-value", JsonValue),
    ("ron", Ron),
    ("ron-struct-names", Ron),
    ("ron-extensions", Ron),
    ("toml", Toml),
    ("msgpack", MessagePack),
    ("msgpack-named", MessagePack),
    ("postcard", Postcard),
];

pub(super) trait Data: DeserializeOwned + Clone + PartialEq + Debug {}

impl<T: DeserializeOwned + Clone + PartialEq + Debug> Data for T {}

/// The name of a file, its format, and one value's bytes in it.
type Written = (&'static str, Format, Vec<u8>);

pub(super) struct Archive {
    unread: BTreeMap<String, Vec<Written>>,
    errors: Vec<String>,
}

impl Archive {
    pub(super) fn open() -> Self {
        let mut unread = BTreeMap::<_, Vec<_>>::new();
        for (file, format) in FILES {
            let text = crate::file(&format!("release-2/serde/{file}.txt"));
            for entry in String::from_utf8(text).unwrap().split("\n== ").skip(1) {
                let (name, output) = entry.split_once('\n').unwrap();
                let bytes = match format {
                    MessagePack | Postcard => from_hex(output.trim()),
                    _ => output.into(),
                };
                unread.entry(name.into()).or_default().push((file, format, bytes));
            }
        }
        Self { unread, errors: Vec::new() }
    }

    /// Reads the entry from every file that has it.
    pub(super) fn expect<T: Data>(&mut self, name: &str, expected: T) {
        self.expect_by(name, expected, |value| value);
    }

    /// The same, for a value that is judged by its `meaning`.
    pub(super) fn expect_by<T: Data, M: PartialEq + Debug>(
        &mut self,
        name: &str,
        expected: T,
        meaning: impl Fn(T) -> M,
    ) {
        let expected = meaning(expected);
        let entries = self.unread.remove(name).unwrap_or_else(|| panic!("no file has `{name}`"));
        for (file, format, bytes) in entries {
            let error = match format.read::<T>(&bytes).map(&meaning) {
                Ok(read) if read == expected => continue,
                Ok(read) => format!("read\n{read:?}\nand not\n{expected:?}"),
                Err(error) => error,
            };
            self.errors.push(format!("{file}.txt, `{name}`: {error}"));
        }
    }

    /// Reports all errors together, since their pattern shows the cause.
    pub(super) fn finish(self) {
        assert!(self.errors.is_empty(), "{}", self.errors.join("\n"));
        assert!(self.unread.is_empty(), "never read: {:?}", self.unread.keys());
    }
}

fn from_hex(text: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&text[at..at + 2], 16).unwrap();
    (0..text.len()).step_by(2).map(byte).collect()
}
