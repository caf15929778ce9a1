//! A RON value from its source text.
//!
//! The `ron` crate gives a variant's name only to a caller that accepts nothing else. We must read
//! both `Run`, as a derive writes it, and `"Run"`, as we do, so we ask `ron` for the text. It has
//! checked the syntax by then.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::plain::{MOST_LEVELS, Plain};

/// `None` for what no field can hold, such as a range, and for nesting that is too deep.
pub(super) fn parse(text: &str) -> Option<Plain> {
    // Under `unwrap_variant_newtypes`, a struct may come without its parentheses.
    match (Parser { rest: text }).items(None, MOST_LEVELS)? {
        Plain::List(mut items) if items.len() == 1 => items.pop(),
        other => Some(other),
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&mut self, levels: u32) -> Option<Plain> {
        let inner = levels.checked_sub(1)?;
        for (open, close) in [("(", ")"), ("[", "]"), ("{", "}")] {
            if self.eat(open) {
                return self.items(Some(close), inner);
            }
        }
        if let Some(quote) = ['"', '\''].into_iter().find(|quote| self.rest.starts_with(*quote)) {
            return self.quoted(quote).map(Plain::Text);
        }
        let ends_token = |letter: char| is_space(letter) || ",:()[]{}\"'/".contains(letter);
        let token = self.take(self.rest.find(ends_token).unwrap_or(self.rest.len()));
        if let Some(raw) = self.rest.strip_prefix('"') {
            let (text, rest) = raw.split_once(&format!("\"{}", token.strip_prefix('r')?))?;
            self.rest = rest;
            return Some(Plain::Text(text.into()));
        }
        if let Some(number) = number(token) {
            return Some(Plain::Number(number));
        }
        token.chars().next().filter(|first| first.is_alphabetic() || *first == '_')?;
        let name = token.strip_prefix("r#").unwrap_or(token).into();
        Some(match token {
            "true" | "false" => Plain::Bool(token == "true"),
            _ if self.eat("(") => Plain::Named(name, Box::new(self.items(Some(")"), inner)?)),
            _ => Plain::Identifier(name),
        })
    }

    /// The items or entries up to a closing bracket, or up to the end.
    fn items(&mut self, close: Option<&str>, levels: u32) -> Option<Plain> {
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        while !(self.eat(close.unwrap_or("")) && (close.is_some() || self.rest.is_empty())) {
            let first = self.value(levels)?;
            match self.eat(":") {
                true => entries.push((first, self.value(levels)?)),
                false => items.push(first),
            }
            self.eat(",");
        }
        let is_map = items.is_empty() && close != Some("]");
        Some(if is_map { Plain::Map(entries) } else { Plain::List(items) })
    }

    fn quoted(&mut self, quote: char) -> Option<String> {
        let mut bytes = Vec::new();
        self.take(1);
        loop {
            bytes.extend(self.take(self.rest.find([quote, '\\'])?).bytes());
            if self.take(1) != "\\" {
                return String::from_utf8(bytes).ok();
            }
            match self.take(self.rest.chars().next()?.len_utf8()) {
                "n" => bytes.push(b'\n'),
                "r" => bytes.push(b'\r'),
                "t" => bytes.push(b'\t'),
                "0" => bytes.push(0),
                "x" => {
                    bytes.push(u8::from_str_radix(self.take(self.rest.get(..2)?.len()), 16).ok()?)
                }
                "u" => {
                    let digits = self.take(self.rest.find('}')? + 1).trim_matches(['{', '}']);
                    let letter = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
                    bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes());
                }
                itself => bytes.extend(itself.bytes()),
            }
        }
    }

    /// Skips spaces and comments, and then `symbol` if it is there.
    fn eat(&mut self, symbol: &str) -> bool {
        let mut open_comments = 0_usize;
        loop {
            let length = match (self.rest.as_bytes(), self.rest.chars().next()) {
                ([b'/', b'/', ..], _) if open_comments == 0 => {
                    self.rest.find('\n').unwrap_or(self.rest.len())
                }
                ([b'/', b'*', ..], _) => {
                    open_comments += 1;
                    2
                }
                ([b'*', b'/', ..], _) if open_comments > 0 => {
                    open_comments -= 1;
                    2
                }
                (_, Some(letter)) if open_comments > 0 || is_space(letter) => letter.len_utf8(),
                _ => return self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some(),
            };
            self.take(length);
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }
}

/// RON also counts the marks of text direction.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}')
}

/// A number in decimal, with no underscores and no type suffix.
fn number(token: &str) -> Option<String> {
    fn without_float_suffix(text: &str) -> &str {
        text.trim_end_matches("f32").trim_end_matches("f64")
    }
    let sign = if token.starts_with('-') { "-" } else { "" };
    let digits = token.trim_start_matches(['+', '-']);
    let is_numeric = digits.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    (is_numeric || matches!(without_float_suffix(digits), "inf" | "NaN")).then_some(())?;

    let digits = digits.replace('_', "");
    let (radix, digits) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((radix, digits.strip_prefix(prefix)?)))
        .unwrap_or((10, &digits));
    match u128::from_str_radix(digits.split(['i', 'u']).next()?, radix) {
        Ok(whole) => Some(format!("{sign}{whole}")),
        Err(_) => Some(format!("{sign}{:?}", without_float_suffix(digits).parse::<f64>().ok()?)),
    }
}
