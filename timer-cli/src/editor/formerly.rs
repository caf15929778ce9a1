//! Adding `formerly` to a prototype's entry, in the layout of its file.

use std::ops::Range;

use timer_data::Format;
use timer_source::spelling::is_same_name;

use super::text::{Edit, Text};

fn insert(at: usize, text: String) -> Edit {
    (at..at, text)
}

/// `former` is an id that its `formerly` has already, and else `id` is the key of its entry.
pub(super) fn add_formerly(
    text: &Text<'_>,
    id: Range<usize>,
    former: Option<Range<usize>>,
    [old, new]: [&str; 2],
) -> Vec<Edit> {
    let is_plain = old.chars().all(|it| it.is_alphanumeric() || it == '_');
    let value = if is_plain { text.value(old) } else { serde_json::Value::from(old).to_string() };
    match former {
        Some(former) if text.all()[former.clone()] == *new => vec![(former, old.into())],
        Some(former) if text.format == Some(Format::Csv) => {
            vec![insert(former.end, format!(" | {old}"))]
        }
        Some(former) => add_to_list(text, text.with_quotes(former), &value),
        None if text.format == Some(Format::Csv) => {
            add_column(text.all(), id.start, &value).unwrap_or_default()
        }
        None => vec![add_key(text, id, &value, new)],
    }
}

fn add_to_list(text: &Text<'_>, item: Range<usize>, value: &str) -> Vec<Edit> {
    let lead = &text.all()[text.line(item.start).start..item.start];
    match text.all()[..item.start].trim_end().chars().next_back() {
        Some('[' | ',') => vec![insert(item.start, format!("{value}, "))],
        Some('-') => vec![insert(item.start, format!("{value}\n{lead}"))],
        _ => vec![insert(item.start, "[".into()), insert(item.end, format!(", {value}]"))],
    }
}

fn add_key(text: &Text<'_>, id: Range<usize>, value: &str, new: &str) -> Edit {
    let (key, all) = (text.with_quotes(id.clone()), text.all());
    let line = text.line(key.start);
    let (lead, after) = (&all[line.start..key.start], all[key.end..].trim_start());
    let indent_of = |line: &str| line[..line.len() - line.trim_start().len()].to_owned();
    let (indent, renamed) =
        (indent_of(lead), [&all[key.start..id.start], new, &all[id.end..key.end]].concat());
    let body = after.get(1..).unwrap_or_default().trim_start();
    let pair = match text.format {
        Some(Format::Toml) if after.starts_with(']') => {
            return insert(line.end, format!("\n{indent}formerly = {value}"));
        }
        Some(Format::Toml) if lead.contains('[') => {
            return insert(
                line.start,
                format!("{indent}[{renamed}]\n{indent}formerly = {value}\n\n"),
            );
        }
        Some(Format::Toml) if after.starts_with('.') => {
            return insert(line.start, format!("{indent}{renamed}.formerly = {value}\n"));
        }
        Some(Format::Toml) => format!("formerly = {value}"),
        Some(Format::Yaml)
            if !all[key.end..line.end].split('#').next().is_some_and(|it| it.contains('{'))
                && !body.starts_with('{') =>
        {
            let next = all[line.end..]
                .lines()
                .find(|it| !it.trim().is_empty() && !it.trim().starts_with('#'));
            let inner = next.map(indent_of).filter(|inner| inner.len() > indent.len());
            return insert(
                line.end,
                format!("\n{}formerly: {value}", inner.unwrap_or(indent + "  ")),
            );
        }
        Some(Format::Json) => format!("\"formerly\": {value}"),
        Some(Format::Ron) if body.starts_with('{') => format!("\"formerly\": {value}"),
        _ => format!("formerly: {value}"),
    };
    let outer = all.len() - body.strip_prefix("Some(").unwrap_or(body).len();
    let at = outer + all[outer..].find(['{', '(']).map_or(0, |bracket| bracket + 1);
    let inside = all[at..].trim_start();
    let gap = &all[at..all.len() - inside.len()];
    match inside.starts_with(['}', ')']) {
        true => insert(at, pair),
        false => insert(at, format!("{gap}{pair},{}", if gap.is_empty() { " " } else { "" })),
    }
}

/// Fills the row's cell under `formerly`, and first adds that column if there is none.
fn add_column(text: &str, id: usize, value: &str) -> Option<Vec<Edit>> {
    let place_of = |row: &[Range<usize>], name| {
        row.iter().position(|cell| is_same_name(text[cell.clone()].trim().trim_matches('"'), name))
    };
    let tables = [',', ';', '\t', '|'].map(|delimiter| {
        let rows = cells(text, delimiter);
        let header = rows.iter().position(|row| place_of(row, "id").is_some() && row.len() > 1);
        (
            header.or(rows
                .iter()
                .position(|row| place_of(row, "id").is_some())
                .filter(|_| !text.contains([',', ';', '\t', '|']))),
            delimiter,
            rows,
        )
    });
    let tables =
        tables.into_iter().filter_map(|(header, delimiter, rows)| Some((header?, delimiter, rows)));
    let (header, delimiter, rows) = tables.min_by_key(|(header, ..)| *header)?;
    let (width, column) = (rows[header].len(), place_of(&rows[header], "formerly"));
    let edit = |row: &Vec<Range<usize>>| {
        let (end, is_own) =
            (row[row.len() - 1].end, (row[0].start..=row[row.len() - 1].end).contains(&id));
        let place = column.unwrap_or(width);
        let padding = delimiter.to_string().repeat((place + 1).saturating_sub(row.len()));
        match row.get(place) {
            Some(cell) if is_own => Some((cell.clone(), value.into())),
            None if is_own => Some(insert(end, padding + value)),
            None if column.is_none() && row.len() == width => {
                let is_header = place_of(row, "id") == place_of(&rows[header], "id");
                Some(insert(end, padding + if is_header { "formerly" } else { "" }))
            }
            _ => None,
        }
    };
    Some(
        rows[header..]
            .iter()
            .filter(|row| !row[0].is_empty() || row.len() > 1)
            .filter_map(edit)
            .collect(),
    )
}

/// The cells of each row as they are written, to add one beside them.
fn cells(text: &str, delimiter: char) -> Vec<Vec<Range<usize>>> {
    let (mut rows, mut row, mut start, mut is_quoted) = (Vec::new(), Vec::new(), 0, false);
    for (at, letter) in text.char_indices().chain([(text.len(), '\n')]) {
        is_quoted ^= letter == '"' && text[start..].trim_start_matches(' ').starts_with('"');
        if !is_quoted && (letter == delimiter || letter == '\n') {
            row.push(std::mem::replace(&mut start, at + 1)..at);
            rows.extend((letter == '\n').then(|| std::mem::take(&mut row)));
        }
    }
    rows
}
