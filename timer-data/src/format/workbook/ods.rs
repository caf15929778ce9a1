//! The cells of an OpenDocument workbook.
//!
//! `calamine` writes out repeated cells before they can be counted, takes a picture's title for a
//! cell's text, and does not tell of percentages, merged cells or linked sheets.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{BufRead, BufReader, Read};

use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::cells::{
    Address, MAX_CELLS, TOO_MANY_CELLS, TOO_MUCH_TEXT, UNCALCULATED, Workbook, Written, clock,
    damaged, formatted, iso_seconds, number,
};
use crate::decimal_mark::SPACERS;
use crate::format::sheet::rows::Content;
use crate::limits::MAX_FILE_BYTES;

pub(super) fn read(content: impl Read, workbook: &mut Workbook) -> Result<(), String> {
    let mut xml =
        Xml { reader: quick_xml::Reader::from_reader(BufReader::new(content)), buffer: Vec::new() };
    xml.reader.config_mut().expand_empty_elements = true;
    let mut has_body = false;
    while let Some(element) = xml.next_start("")? {
        let name = attribute(&element, "table:name").unwrap_or_default();
        let name = unescape(&name).map_err(damaged)?;
        match element.name().as_ref() {
            "office:spreadsheet" => has_body = true,
            // The copy that a formula keeps of another file's sheet is called `'file'#Sheet`.
            "table:table" if name.starts_with('\'') && name.contains("'#") => xml.skip(&element)?,
            "table:dde-links" => xml.skip(&element)?,
            "table:table" => {
                workbook.start_sheet(&name);
                xml.sheet(workbook)?;
            }
            _ => {}
        }
    }
    if has_body { Ok(()) } else { Err(damaged("it is not a spreadsheet")) }
}

fn attribute<'e>(element: &'e BytesStart<'_>, name: &str) -> Option<Cow<'e, str>> {
    let mut all = element.attributes();
    all.with_checks(false);
    all.flatten().find(|it| it.key.as_ref() == name).map(|it| it.value)
}

/// A count that an attribute gives, or 1 without it.
fn count(element: &BytesStart<'_>, name: &str) -> Result<u32, String> {
    attribute(element, name)
        .map_or(Ok(1), |it| it.parse())
        .map(|it: u32| it.max(1))
        .map_err(damaged)
}

struct Xml<R> {
    reader: quick_xml::Reader<R>,
    buffer: Vec<u8>,
}

impl<R: BufRead> Xml<R> {
    fn next(&mut self) -> Result<Event<'_>, String> {
        self.buffer.clear();
        self.reader.read_event_into(&mut self.buffer).map_err(damaged)
    }

    /// The next element at any depth, or `None` where `outer` or the file ends.
    fn next_start(&mut self, outer: &str) -> Result<Option<BytesStart<'static>>, String> {
        loop {
            match self.next()? {
                Event::Start(element) => return Ok(Some(element.into_owned())),
                Event::End(element) if element.name().as_ref() == outer => return Ok(None),
                Event::Eof if outer.is_empty() => return Ok(None),
                Event::Eof => return Err(damaged("it ends too early")),
                _ => {}
            }
        }
    }

    fn skip(&mut self, element: &BytesStart<'_>) -> Result<(), String> {
        self.reader.read_to_end_into(element.name(), &mut self.buffer).map(drop).map_err(damaged)
    }

    fn sheet(&mut self, workbook: &mut Workbook) -> Result<(), String> {
        let (mut top, mut regions) = (0u32, Vec::new());
        while let Some(element) = self.next_start("table:table")? {
            match element.name().as_ref() {
                "table:shapes" => self.skip(&element)?,
                "table:table-row" => {
                    let rows =
                        top..top.saturating_add(count(&element, "table:number-rows-repeated")?);
                    let cells = self.row(top, &mut regions)?;
                    top = rows.end;
                    for row in rows.take_while(|_| !cells.is_empty()) {
                        for ([left, right], (text, content), is_formula) in &cells {
                            for column in *left..*right {
                                workbook.add(
                                    (row, column),
                                    (Cow::Borrowed(text), *content),
                                    *is_formula,
                                )?;
                            }
                        }
                    }
                }
                _ => {}
            }
        }
        workbook.merge(&regions)
    }

    /// The filled cells of a row, each with the columns that it stands for.
    fn row(
        &mut self,
        row: u32,
        regions: &mut Vec<[Address; 2]>,
    ) -> Result<Vec<([u32; 2], Written<'static>, bool)>, String> {
        let (mut cells, mut left, mut text_bytes) = (Vec::new(), 0u32, 0);
        while let Some(cell) = self.next_start("table:table-row")? {
            let right = left.saturating_add(count(&cell, "table:number-columns-repeated")?);
            let bottom = row.saturating_add(count(&cell, "table:number-rows-spanned")? - 1);
            let more = count(&cell, "table:number-columns-spanned")? - 1;
            if (bottom, more) != (row, 0) {
                let room = MAX_CELLS as usize + 1 - regions.len();
                let region = |left: u32| [(row, left), (bottom, left.saturating_add(more))];
                regions.extend((left..right).take(room).map(region));
            }
            let is_formula = attribute(&cell, "table:formula").is_some();
            let value = written(&cell, self.paragraphs()?, is_formula)?;
            text_bytes += value.0.len();
            if regions.len() as u64 > MAX_CELLS || text_bytes > MAX_FILE_BYTES {
                let is_text = text_bytes > MAX_FILE_BYTES;
                return Err(if is_text { TOO_MUCH_TEXT } else { TOO_MANY_CELLS }.into());
            }
            cells.extend((!value.0.is_empty()).then_some(([left, right], value, is_formula)));
            left = right;
        }
        Ok(cells)
    }

    /// The text that a cell shows, without its notes and pictures. `None` if it has no paragraph.
    fn paragraphs(&mut self) -> Result<Option<String>, String> {
        let (mut shown, mut depth) = (None::<String>, 0);
        loop {
            let inside = depth > 0;
            match (self.next()?, &mut shown) {
                (Event::Start(element), shown) if element.name().as_ref().starts_with("text:") => {
                    depth += 1;
                    let is_first = shown.is_none();
                    let text = shown.get_or_insert_default();
                    match element.name().as_ref() {
                        "text:p" | "text:line-break" if !is_first => text.push('\n'),
                        "text:tab" => text.push('\t'),
                        "text:s" => match count(&element, "text:c")? as usize {
                            spaces if text.len().saturating_add(spaces) > MAX_FILE_BYTES => {
                                return Err(TOO_MUCH_TEXT.into());
                            }
                            spaces => text.extend(core::iter::repeat_n(' ', spaces)),
                        },
                        _ => {}
                    }
                }
                (Event::Start(element), _) => {
                    let element = element.into_owned();
                    self.skip(&element)?;
                }
                (Event::Text(more), Some(text)) if inside => *text += &more.xml10_content(),
                (Event::CData(more), Some(text)) if inside => *text += &more.xml10_content(),
                (Event::GeneralRef(name), Some(text)) if inside => {
                    match name.resolve_char_ref().map_err(damaged)? {
                        Some(letter) => text.push(letter),
                        None => {
                            *text += resolve_xml_entity(&name)
                                .ok_or_else(|| damaged("it has an unknown entity"))?
                        }
                    }
                }
                (Event::End(_), _) if inside => depth -= 1,
                (Event::End(_) | Event::Eof, _) => return Ok(shown),
                _ => {}
            }
        }
    }
}

/// The shown text with the number's exact `digits`, where it has rounded them or grouped them.
fn unrounded(shown: &str, digits: &str) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (Some(first), Some(last)) = (shown.find(is_digit), shown.rfind(is_digit)) else {
        return shown.into();
    };
    let first =
        first - usize::from(digits.starts_with('0') && shown[..first].ends_with(['.', ',']));
    let (before, inner, after) = (&shown[..first], &shown[first..=last], &shown[last + 1..]);
    let whole = digits.split('.').next().unwrap_or_default().trim_start_matches('0');
    // It has fewer digits if the format divides it by 1,000.
    let is_divided = inner.trim_start_matches('0').matches(is_digit).count() < whole.len()
        || (!whole.is_empty() && inner.trim_start_matches('0').starts_with(['.', ',']));
    let is_plain =
        inner.chars().all(|it| is_digit(it) || ".,".contains(it) || SPACERS.contains(&it));
    let with_point = inner.replace(',', ".");
    let inner = match () {
        _ if with_point.parse::<f64>().ok() == digits.parse().ok() => with_point,
        _ if inner.contains(['E', '/']) => digits.into(),
        _ if !is_plain || is_divided => inner.into(),
        // `1.500 s` may be milliseconds that are divided, and the comma has it refused as ambiguous.
        _ if with_point.replacen('.', "", 1) == whole && after.trim().starts_with('s') => {
            inner.replace('.', ",")
        }
        _ => digits.into(),
    };
    [before, &inner, after].concat()
}

fn written(
    cell: &BytesStart<'_>,
    shown: Option<String>,
    is_formula: bool,
) -> Result<Written<'static>, String> {
    let value = |name| attribute(cell, name).ok_or_else(|| damaged("a cell lacks its value"));
    let (has_text, shown) = (shown.is_some(), String::from(shown.unwrap_or_default().trim()));
    Ok(match attribute(cell, "office:value-type").as_deref() {
        _ if attribute(cell, "calcext:value-type").is_some_and(|kind| kind == "error") => {
            (if shown.is_empty() { "#ERROR!".into() } else { shown.into() }, Content::Error)
        }
        Some(kind @ ("float" | "currency" | "percentage")) => {
            let value = value("office:value")?.parse().map_err(damaged)?;
            let exact = number(value, kind == "percentage", is_formula);
            let has_commas = shown.contains(',') && shown.replace(',', "") == exact.0;
            let shown = unrounded(&shown, exact.0.trim_matches(['-', '%']));
            if has_text { formatted(exact, &shown, has_commas) } else { exact }
        }
        Some("boolean") => (value("office:boolean-value")?.to_uppercase().into(), Content::Text),
        Some("date") => (String::from(value("office:date-value")?).into(), Content::Date),
        Some("time") => {
            let seconds = iso_seconds(&value("office:time-value")?)
                .ok_or_else(|| damaged("a time is not valid"))?;
            // `02:00` is two minutes only in a format with no hours.
            let minutes = shown.split(':').next().and_then(|first| first.parse::<u32>().ok());
            let has_minutes_first =
                shown.matches(':').count() == 1 && minutes == Some(seconds as u32 / 60);
            clock(seconds, !has_minutes_first)
        }
        // A result of `""` leaves an empty paragraph.
        None if is_formula && !has_text => UNCALCULATED,
        _ => match attribute(cell, "office:string-value").filter(|_| shown.is_empty()) {
            Some(text) => {
                (String::from(unescape(&text).map_err(damaged)?.trim()).into(), Content::Text)
            }
            None => (shown.into(), Content::Text),
        },
    })
}
