//! String literals, with the escapes of both Rust and C#.

use std::str::Chars;

/// How many bytes the string literal at the start of `text` takes, or `None` if it never closes.
pub(super) fn literal_length(text: &str) -> Option<usize> {
    if let Some(hashes) = raw_hashes(text) {
        let open = hashes + 2;
        let close = format!("\"{}", "#".repeat(hashes));
        return Some(open + text[open..].find(&close)? + close.len());
    }
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if c == '"' && !escaped {
            return Some(at + 1);
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

/// Whether `text` starts with a string literal, plain or raw.
pub(super) fn starts_literal(text: &str) -> bool {
    text.starts_with('"') || raw_hashes(text).is_some()
}

fn raw_hashes(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('r')?;
    let quoted = rest.trim_start_matches('#');
    quoted.starts_with('"').then_some(rest.len() - quoted.len())
}

/// The value of a complete literal, with escapes resolved. An unknown escape stays as written.
pub(super) fn content(literal: &str) -> String {
    let inside = |before: usize, after: usize| {
        literal.get(before..literal.len().saturating_sub(after)).unwrap_or_default()
    };
    if let Some(hashes) = raw_hashes(literal) {
        return inside(hashes + 2, hashes + 1).to_owned();
    }
    let mut content = String::new();
    let mut chars = inside(1, 1).chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            content.push(c);
        } else if chars.as_str().starts_with('\n') {
            chars = chars.as_str().trim_start().chars();
        } else {
            let mut ahead = chars.clone();
            let escaped = escape(&mut ahead);
            content.push(escaped.unwrap_or('\\'));
            if escaped.is_some() {
                chars = ahead;
            }
        }
    }
    content
}

fn escape(chars: &mut Chars<'_>) -> Option<char> {
    let digits: String = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        '0' => return Some('\0'),
        c @ ('\\' | '"' | '\'') => return Some(c),
        'x' => chars.take(2).collect(),
        'u' if chars.as_str().starts_with('{') => {
            chars.skip(1).take(7).take_while(|&c| c != '}').collect()
        }
        'u' => chars.take(4).collect(),
        _ => return None,
    };
    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
}
