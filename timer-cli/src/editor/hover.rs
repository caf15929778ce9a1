//! The docs of a word, and the final value that it sets.

use std::ops::Range;

use timer_data::{Format, Meaning, components};
use timer_dsl::Frame;
use timer_source::printable;
use timer_syntax::model::Notes;
use timer_syntax::uses::Symbol;

use super::workspace::Session;
use crate::data::{KEYWORDS, MAX_PRINTED_BYTES, field_docs};
use crate::shown::{Line, columns, rows_of};

/// A prototype may have hundreds of values.
const MAX_LINES: usize = 40;

/// A block of Markdown in which any text stays text.
fn code(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("    {}\n", printable(&line))).collect()
}

impl Session<'_> {
    /// Markdown for the word at an offset, and that word.
    pub(crate) fn hover(&self, file: &str, at: usize) -> Option<(String, Range<usize>)> {
        let (schema, words) = (self.workspace.schema(), self.words_at(file, at));
        let (symbol, mut parts) = (self.symbol_at(file, at), Vec::new());
        for (_, _, meaning) in &words {
            let Meaning::Member(ty, Some(place)) = *meaning else { continue };
            let keyword = (place as usize).checked_sub(components(schema).len());
            parts.extend(match ty == schema.root() {
                true => keyword.and_then(|at| KEYWORDS.get(at)).map(|(_, docs)| docs.to_string()),
                false => schema[ty].fields().get(place as usize).map(|it| field_docs(schema, it)),
            });
        }
        match &symbol {
            Some((Symbol::Id(id), _)) => parts.extend(self.values(id, "")),
            Some((symbol, _)) if parts.is_empty() => parts.extend(self.declaration(symbol)),
            _ => {}
        }
        // A sheet's header is the key of every row.
        let has_keys = self.text(file).format != Some(Format::Csv);
        let path = words.iter().rev().find_map(|(.., meaning)| match meaning {
            Meaning::Key(path) if has_keys => Some(path),
            Meaning::Value(_, path) => Some(path),
            _ => None,
        });
        // An id may have dots too.
        let mut splits =
            path.into_iter().flat_map(|it| it.rmatch_indices('.').map(|(at, _)| it.split_at(at)));
        parts.extend(splits.find_map(|(id, path)| self.values(id, path)));
        parts.dedup();
        let span = symbol.map(|(_, span)| span).or(words.last().map(|(span, ..)| span.clone()))?;
        (!parts.is_empty()).then(|| (parts.join("\n\n---\n\n"), span))
    }

    /// The line that declares a name, and its docs.
    fn declaration(&self, symbol: &Symbol) -> Option<String> {
        let spot = self.definitions(symbol).into_iter().next()?;
        let line = self.text(&spot.file).source.locate(spot.span).source_line;
        let docs = self.notes(symbol).map(Notes::description).unwrap_or_default();
        Some(format!("{}\n{docs}", code([line.trim().trim_end_matches('{').trim_end().into()])))
    }

    fn notes(&self, symbol: &Symbol) -> Option<&Notes> {
        let model = &self.workspace.checked.model;
        let declared = |name: &str| model.types.iter().find(|it| it.name.text == name);
        match symbol {
            Symbol::Type(name) => Some(&declared(name)?.notes),
            Symbol::Constant(name) => {
                Some(&model.constants.iter().find(|it| it.name.text == *name)?.notes)
            }
            Symbol::Member(owner, name) => {
                Some(declared(owner)?.members().find(|it| it.0.text == *name)?.1)
            }
            Symbol::Id(_) => None,
        }
    }

    /// What `qtn show` prints for the values of a prototype that lie on a path, which starts with a dot.
    fn values(&self, id: &str, path: &str) -> Option<String> {
        let (loaded, rate) = (self.loaded(), self.workspace.project.rate.unwrap_or(Frame::new(60)));
        let is_small = loaded.encoded(id).is_none_or(|bytes| bytes.len() <= MAX_PRINTED_BYTES);
        let mut rows = is_small.then(|| loaded.rows(id, true).ok())??;
        let leads_to = |outer: &str, inner: &str| {
            inner
                .strip_prefix(outer)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        rows.retain(|row| {
            let own = format!(".{}", row.path.join("."));
            leads_to(path, &own) || leads_to(&own, path)
        });
        let line = |row| Line::new(id, row, loaded, &self.workspace.declared, &rate);
        let mut rows = rows_of(id, &Vec::from_iter(rows.iter().take(MAX_LINES).map(line)));
        // Whole paths would push the rest out of sight.
        let folder = self.workspace.project.file.with_file_name("").display().to_string();
        rows.iter_mut().for_each(|[.., origin]| *origin = origin.replace(&folder, ""));
        let lines = columns(rows).map(|[values, origin]| values + &origin).take(MAX_LINES);
        Some(format!(
            "Final values of this prototype:\n\n{}",
            code([id.into()].into_iter().chain(lines))
        ))
    }
}
