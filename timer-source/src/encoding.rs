//! Bytes as editors save them, to text with plain line ends.

use alloc::borrow::Cow;
use alloc::string::String;

/// The text, and whether some bytes were no Unicode and became U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let wide = match bytes {
        [0xff, 0xfe, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] => utf32(bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => return (with_plain_line_ends(trim(text)), false),
            Err(_) => String::from_utf8_lossy(bytes).into_owned(),
        },
    };
    let is_lossy = wide.contains(char::REPLACEMENT_CHARACTER);
    (with_plain_line_ends(trim(&wide)).into_owned().into(), is_lossy)
}

/// Whether the file starts with a byte order mark, or with the zero byte of a wide encoding.
pub(crate) fn is_marked(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..]
    )
}

/// Saving a file through two programs can leave two byte order marks. DOS ends one with Ctrl-Z.
fn trim(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(['\x1a', '\0'])
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (units, rest) = bytes.as_chunks();
    let letters = char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok);
    with_replacements(letters, rest)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let (units, rest) = bytes.as_chunks();
    with_replacements(units.iter().copied().map(unit).map(char::from_u32), rest)
}

fn with_replacements(letters: impl Iterator<Item = Option<char>>, rest: &[u8]) -> String {
    let letters = letters.chain(rest.first().map(|_| None));
    letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}
