//! The protocol's URIs and positions, whose columns count UTF-16.

use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use timer_source::Location;

use crate::editor::{Text, real};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn path_of(uri: &Value) -> Option<PathBuf> {
    let rest = uri.as_str()?.strip_prefix("file:")?;
    let rest = rest.strip_prefix("//").filter(|it| it.starts_with('/')).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(real(path[usize::from(has_drive)..].as_ref()))
}

pub(super) fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

/// A position past the end of its line, or of the text, means that end.
pub(super) fn offset(text: &Text<'_>, position: &Value) -> usize {
    let [line, column] =
        ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
    let start = text.all().split_inclusive('\n').take(line).map(str::len).sum();
    let mut units = if line == 0 { text.marks } else { 0 };
    let is_before = |letter: &char| {
        units += letter.len_utf16();
        units <= column && *letter != '\n'
    };
    start + text.all()[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()
}

fn position(text: &Text<'_>, at: usize) -> Value {
    let at = text.all().floor_char_boundary(at);
    let (line, column) = text.source.position(at);
    let before = &text.all()[..at];
    // Where the last bytes are ASCII, they are the line so far.
    let wide = match before.as_bytes()[at + 1 - column..].is_ascii() {
        true => 0,
        false => before.chars().rev().take(column - 1).filter(|it| it.len_utf16() == 2).count(),
    };
    json!({ "line": line - 1, "character": column - 1 + wide + if line == 1 { text.marks } else { 0 } })
}

/// A workbook's cell counts as a column of a line.
pub(super) fn range(text: &Text<'_>, span: &Range<usize>, cell: Option<&Location>) -> Value {
    let [start, end] = match cell {
        Some(cell) => [cell.column - 1, cell.column]
            .map(|it| json!({ "line": cell.line - 1, "character": it })),
        None => [span.start, span.end].map(|at| position(text, at)),
    };
    json!({ "start": start, "end": end })
}
