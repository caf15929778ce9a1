//! The text that a diagnostic is about, and the edits that would mend it.

use std::ops::Range;

use timer_source::Diagnostic;

use super::text::{Edit, Text};

/// What stands in the first backticks of a message.
fn first_quoted(message: &str) -> Option<&str> {
    message.split('`').nth(1)
}

/// The place of an error in data is only a start, so the word that its message quotes gives the rest.
pub(crate) fn underlined(problem: &Diagnostic, text: &Text<'_>) -> Range<usize> {
    let Some(place) = problem.place().filter(|_| problem.location().is_some()) else { return 0..0 };
    let [start, end] = [place.start, place.end].map(|at| text.all().floor_char_boundary(at));
    if start < end {
        return start..end;
    }
    let rest = &text.all()[start..text.line(start).end];
    let token = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            rest[1..].find(quote).map_or(rest, |length| &rest[..length + 2])
        }
        _ => rest
            .split([',', ';', '\t', '=', ':', '}', ']', ')', '#'])
            .next()
            .unwrap_or(rest)
            .trim_end(),
    };
    let written = first_quoted(problem.message()).filter(|word| !word.is_empty());
    let is_whole = |(at, word): &(usize, &str)| {
        text.word_before(start + at).is_empty()
            && text.word_after(start + at + word.len()).is_empty()
    };
    match written.and_then(|word| token.match_indices(word).find(is_whole)) {
        Some((at, word)) => start + at..start + at + word.len(),
        None => start..text.all().ceil_char_boundary(start + token.len().max(rest.len().min(1))),
    }
}

/// Each edit comes with what it writes.
pub(crate) fn fixes(problem: &Diagnostic, text: &Text<'_>) -> Vec<(String, Edit)> {
    let span = underlined(problem, text);
    let (written, advice) = (
        &text.all()[span.clone()],
        [problem.message(), problem.help().unwrap_or_default()].concat(),
    );
    let is_exact = problem.place().is_some_and(|place| place.start < place.end);
    if !is_exact && first_quoted(problem.message()) != Some(written) {
        return Vec::new();
    }
    if let Some(near) = advice.split_once("did you mean").and_then(|(_, rest)| first_quoted(rest)) {
        // The place of an attribute or a directive is only its name.
        let name = match text.format {
            None => near.trim_start_matches("#pragma ").trim_matches(['[', ']', '#']),
            _ => near,
        };
        return vec![(near.into(), (span, name.into()))];
    }
    let is_bare = text.with_quotes(span.clone()) == span;
    let fix = |unit| {
        let length = format!("{written}{unit}");
        (length.clone(), (span.clone(), if is_bare { text.value(&length) } else { length }))
    };
    ["s", " ticks"].into_iter().filter(|_| advice.contains("` has no unit")).map(fix).collect()
}
