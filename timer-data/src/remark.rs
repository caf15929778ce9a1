//! Remarks, in a header's brackets or a number format, that may change what a number means.
//!
//! Honest remarks such as `(m/s)` have no end, so the others are told by their words. A match never
//! changes a value: it can only refuse one.

use timer_source::spelling::folded;

fn words(remark: &str) -> impl Iterator<Item = &str> {
    remark.split(|letter: char| !letter.is_alphabetic())
}

/// Whether a word starts with one of `stems`, in any case.
pub(crate) fn has_word(remark: &str, stems: &[&str]) -> bool {
    words(remark).map(folded).any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}

/// Whether a remark such as `(1 = 100%)` only speaks of a percentage, and may not be the unit.
pub(crate) fn mentions_percentage(remark: &str) -> bool {
    let before = remark.split_once('%').map_or("", |(before, _)| before.trim_end());
    let is_scale = before.ends_with("100") && before.starts_with('0') && !before.contains('=');
    (before.ends_with(|it: char| it.is_ascii_digit()) && !is_scale) || has_word(before, &["not"])
}

/// `(x)`, `(bonus)` or `(% of base)`.
pub(crate) fn suggests_change(remark: &str) -> bool {
    const STEMS: [&str; 9] =
        ["mult", "factor", "scale", "mod", "bonus", "delta", "change", "increase", "decrease"];
    remark.contains(['×', '*', '+', '±', 'Δ'])
        || remark.contains("% of")
        || words(remark).any(|word| matches!(word, "x" | "X"))
        || has_word(remark, &STEMS)
}

/// `(k)`, `($M)`, `(thousands)`, `(000s)` or `(x1000)`.
pub(crate) fn is_multiplier(remark: &str) -> bool {
    const STEMS: [&str; 10] = [
        "hundred", "thousand", "million", "billion", "trillion", "tausend", "tsd", "mio",
        "millier", "milliard",
    ];
    let name = folded(remark).replace([',', '.', '\''], "");
    let factor = name.strip_prefix(['x', '×', '*']).unwrap_or_default();
    let power = name.strip_prefix("10^").or(name.trim_start_matches('1').strip_prefix('e'));
    words(remark).any(|word| matches!(word, "k" | "K" | "M" | "B" | "T" | "bn" | "mil"))
        || power.is_some_and(|power| power.parse::<u8>().is_ok())
        || has_word(remark, &STEMS)
        || factor.starts_with("10")
        || matches!(name.trim_end_matches('s'), "000" | "100" | "1000")
}
