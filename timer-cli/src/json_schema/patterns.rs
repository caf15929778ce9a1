//! Regular expressions for the spellings that the loader accepts. JSON Schema has no flag for case.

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

/// Any of these names, whatever its case, underscores, hyphens and spaces.
pub(super) fn loose_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let loose = |name: &str| {
        let letters = name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| {
            match (letter.to_lowercase().to_string(), letter.to_uppercase().to_string()) {
                (lower, upper) if lower == upper => lower + "[-_ ]*",
                (lower, upper) => format!("[{lower}{upper}][-_ ]*"),
            }
        });
        letters.collect::<String>()
    };
    format!("[-_ ]*({})", names.into_iter().map(loose).collect::<Vec<_>>().join("|"))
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
