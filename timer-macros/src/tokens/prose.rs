//! Escapes comments from `.qtn` files, which were not written as Markdown.

/// Markdown that shows `text` as it is: with no link, HTML tag or code block, and so no doctest.
/// Code between backticks on one line stays code.
pub(crate) fn prose(text: &str) -> String {
    let text = text.replace("<summary>", "").replace("</summary>", "");
    let lines: Vec<String> = text.lines().map(line).collect();
    lines.join("\n").trim().to_owned()
}

fn line(text: &str) -> String {
    // Four spaces would start a code block.
    let words: Vec<&str> = text.split_whitespace().collect();
    let text = words.join(" ");
    let has_code_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    if !has_code_spans {
        return escape(&text);
    }
    let parts = text.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { format!("`{part}`") } else { escape(part) }).collect()
}

fn escape(text: &str) -> String {
    let escape_word = |word: &str| {
        let is_address = word.starts_with("http://") || word.starts_with("https://");
        if is_address && !word.contains(['<', '>', '`']) {
            return format!("<{word}>");
        }
        let mut escaped = String::new();
        for c in word.chars() {
            if "\\`[]<>~*#".contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped.replace("://", "\\://")
    };
    text.split(' ').map(escape_word).collect::<Vec<_>>().join(" ")
}
