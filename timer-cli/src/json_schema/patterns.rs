//! Regular expressions for the spellings that the loader accepts. JSON Schema has no flag for case.

use timer_syntax::names::snake_case;

const DECIMAL: &str = r"([0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(e[-+]?[0-9]+)?";
pub(super) const SECONDS: &str =
    "s|secs?|seconds?|ms|msec|millis|milliseconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?";
pub(super) const TICKS: &str = "ticks?|frames?";

/// The whole text, with spaces around it, and its lower-case letters in either case.
pub(super) fn in_any_case(pattern: &str) -> String {
    let letters = pattern.chars().map(|letter| match letter {
        'a'..='z' => format!("[{letter}{}]", letter.to_ascii_uppercase()),
        _ => letter.into(),
    });
    format!("^ *({}) *$", letters.collect::<String>())
}

/// Any of these names, whatever its case and the marks between its words.
pub(super) fn loose_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let letter = |letter: char| match letter {
        '_' => "[-_ ]?".into(),
        _ if letter.is_alphabetic() => format!("[{letter}{}]", letter.to_uppercase()),
        _ if letter.is_numeric() => letter.into(),
        _ => ".".into(),
    };
    let names = names.into_iter().map(|name| snake_case(name).chars().map(letter).collect());
    format!("({})", names.collect::<Vec<String>>().join("|"))
}

pub(super) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("^{}$", loose_names(names))
}

/// The pattern of a type's spelling, with its placeholders written out.
pub(super) fn expand(pattern: &str) -> String {
    const NUMBER: &str = "[-+]?(<decimal>( *%)?|0(x|o|b)([0-9_]|a|b|c|d|e|f)+)";
    const CLOCK: &str = r"[0-9]+(:[0-5][0-9]){1,2}(\.[0-9]*)?";
    let length = format!("(<decimal> *({SECONDS}) *)+|<decimal> *({TICKS})|{CLOCK}");
    in_any_case(
        &pattern
            .replace("<amount>", "[-+]?<decimal>( *%| */ *<decimal>)?")
            .replace("<number>", NUMBER)
            .replace("<length>", &length)
            .replace("<decimal>", DECIMAL),
    )
}
