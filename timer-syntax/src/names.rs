//! How a name in `.qtn` is spelled in Rust.

use std::collections::HashSet;

use timer_source::spelling;
pub use timer_source::spelling::folded;

/// The name of a field in Rust: `MaxHP` is `max_hp`, and `Self` is `self_`.
pub fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let has_word = snake.ends_with(|last| last != '_');
        if c == '_' && !has_word && snake.contains(|earlier| earlier != '_') {
            continue;
        }
        if has_word && c.is_uppercase() && starts_word(chars[at - 1], &chars[at..]) {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
    }
    rust_name(&snake)
}

/// Whether the capital at the start of `rest` begins a word.
fn starts_word(before: char, rest: &[char]) -> bool {
    let lower_follows = rest.get(1).is_some_and(|next| next.is_lowercase());
    if before.is_numeric() {
        // `Transform2D`
        rest[0] != 'D' || lower_follows
    } else if before.is_uppercase() {
        // `HPRegen`, but not `PlayerIDs`
        lower_follows && rest[1..] != ['s']
    } else {
        true
    }
}

/// `name`, with a `_` after it if not even `r#` makes it a name in Rust.
pub fn rust_name(name: &str) -> String {
    let is_reserved = matches!(name, "self" | "Self" | "super" | "crate" | "_");
    if is_reserved { format!("{name}_") } else { name.to_owned() }
}

/// Whether Rust needs `r#` before this name.
pub fn is_keyword(name: &str) -> bool {
    const KEYWORDS: &[&str] = &[
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do",
        "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in",
        "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
        "return", "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe",
        "unsized", "use", "virtual", "where", "while", "yield",
    ];
    KEYWORDS.binary_search(&name).is_ok()
}

/// The known name that `written` is most likely a misspelling of. Of two as near, the earlier wins.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    spelling::nearest(written, known, |length| (length / 4).clamp(1, 3))
}

/// The first few names, for a message.
pub(crate) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let shown: Vec<String> = names.by_ref().take(8).map(|name| format!("`{name}`")).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}

/// Whether the text has the form `Type.Field`.
pub fn is_field_of_type(text: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(unicode_ident::is_xid_continue);
    text.split_once('.').is_some_and(|(ty, field)| is_name(ty) && is_name(field))
}

/// The error and its help, if a member has or had one of the `removed` names, which are folded.
pub fn reuse_of_removed(
    name: &str,
    formerly: &[String],
    removed: &HashSet<String>,
) -> Option<(String, &'static str)> {
    let mut names = formerly.iter().map(String::as_str).chain([name]);
    let reused = names.find(|name| !removed.is_empty() && removed.contains(&folded(name)))?;
    let help = "choose another name: an old save would give this its removed value";
    Some((format!("the name `{reused}` was removed, and cannot be used again"), help))
}
