//! A file's text, and the line and column of each offset in it.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use crate::location::Location;

/// The bytes between two remembered positions, so that a long line is not counted again and again.
const STRIDE: usize = 256;
/// The bytes of a long line that are shown on each side of a location.
const CONTEXT: usize = 120;

/// One decoded file.
#[derive(Clone)]
pub struct Source<'a> {
    /// What messages call the file.
    pub name: String,
    /// The text, with `\n` for every line end.
    pub text: Cow<'a, str>,
    /// Whether bytes that were not Unicode became U+FFFD. In a comment they do no harm.
    pub is_lossy: bool,
    /// Whether the file is in some other encoding: it is not valid UTF-8, and has no byte order mark.
    /// Any letter outside ASCII may then be wrong.
    pub is_legacy: bool,
    /// The line and column at every [`STRIDE`] bytes.
    positions: OnceCell<Vec<(usize, usize)>>,
}

impl<'a> Source<'a> {
    /// Decodes UTF-8, or UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// Says why the bytes are no such text.
    pub fn decode(name: impl Into<String>, bytes: &'a [u8]) -> Result<Self, &'static str> {
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        let text = match text {
            Cow::Borrowed(text) => plain(text),
            Cow::Owned(text) => plain(&text).into_owned().into(),
        };
        if text.chars().take(2).any(|letter| letter == '\0') {
            return Err(
                "the file has zero bytes, as UTF-32 does, or UTF-16 with no byte order mark: save it as UTF-8",
            );
        }
        let is_legacy = is_lossy && Encoding::for_bom(bytes).is_none();
        Ok(Self { is_lossy, is_legacy, ..Self::new(name, text) })
    }

    /// Text that needs no decoding.
    pub fn new(name: impl Into<String>, text: Cow<'a, str>) -> Self {
        Self {
            name: name.into(),
            text,
            is_lossy: false,
            is_legacy: false,
            positions: OnceCell::new(),
        }
    }

    /// The same file, no longer borrowing its bytes.
    pub fn into_owned(self) -> Source<'static> {
        Source { text: self.text.into_owned().into(), ..self }
    }

    /// The line and column of an offset, from 1.
    pub fn position(&self, at: usize) -> (usize, usize) {
        let bytes = self.text.as_bytes();
        let positions = self.positions.get_or_init(|| {
            let mut positions = alloc::vec![(1, 1)];
            for chunk in bytes.chunks(STRIDE) {
                positions.push(advance(positions[positions.len() - 1], chunk));
            }
            positions
        });
        let at = bytes.len().min(at);
        advance(positions[at / STRIDE], &bytes[at - at % STRIDE..at])
    }

    /// The location of a range of the text. An empty range marks one character.
    pub fn locate(&self, range: Range<usize>) -> Location {
        let (text, (line, column)) = (&*self.text, self.position(range.start));
        let at = text.floor_char_boundary(range.start);
        let from = text.floor_char_boundary(at.saturating_sub(CONTEXT));
        let to = text.ceil_char_boundary(at + CONTEXT);
        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        let (opening, before) = match text[from..at].rsplit_once('\n') {
            Some((_, before)) => ("", before),
            None => (ellipsis(from > 0), &text[from..at]),
        };
        let (after, closing) = match text[at..to].split_once('\n') {
            Some((after, _)) => (after, ""),
            None => (&text[at..to], ellipsis(to < text.len())),
        };
        Location {
            file: self.name.clone(),
            sheet: None,
            line,
            column,
            width: after[..after.ceil_char_boundary(range.len())].chars().count().max(1),
            source_line: [opening, before, after, closing].concat(),
            lead: opening.len() + before.len(),
        }
    }
}

/// Text with `\n` for every line end, and without the marks that editors leave around it.
fn plain(text: &str) -> Cow<'_, str> {
    // Saving a file through two programs can leave two byte order marks. DOS ends one with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\x1a', '\0']);
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

fn advance(start: (usize, usize), bytes: &[u8]) -> (usize, usize) {
    bytes.iter().fold(start, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        0x80..0xc0 => (line, column),
        _ => (line, column + 1),
    })
}
