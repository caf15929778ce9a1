//! The cells of an OpenDocument workbook.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::{BufReader, Cursor, Read};

use calamine::{Data, Ods, Reader};
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};

use super::cells::{
    MAX_CELLS, MAX_UNPACKED_BYTES, TOO_LARGE, TOO_MANY_CELLS, Workbook, damaged, uncalculated,
    written,
};

/// What `calamine` does not tell about a cell.
#[derive(Clone, Copy, PartialEq)]
enum Special {
    Percentage,
    /// A formula with neither a value nor the empty paragraph that a result of `""` leaves.
    Uncalculated,
}

/// By the sheet's number, the row and the column.
type Specials = BTreeMap<(usize, u32, u32), Special>;

pub(super) fn read(
    bytes: &[u8],
    content: impl Read,
    workbook: &mut Workbook,
) -> Result<(), String> {
    let specials = survey(content)?;
    let mut ods = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    for (sheet, name) in ods.sheet_names().iter().enumerate() {
        let values = ods.worksheet_range(name).map_err(damaged)?;
        let (top, left) = values.start().unwrap_or_default();
        let used = values
            .used_cells()
            .map(|(row, column, value)| ((top + row as u32, left + column as u32), value));
        let mut cells: Vec<_> = used.collect();
        let in_sheet = specials.range((sheet, 0, 0)..(sheet + 1, 0, 0));
        let no_result = in_sheet.filter(|(_, it)| **it == Special::Uncalculated);
        cells.extend(no_result.map(|(&(_, row, column), _)| ((row, column), &Data::Empty)));
        cells.sort_by_key(|(place, _)| *place);
        workbook.start_sheet(name);
        for ((row, column), value) in cells {
            let text = match specials.get(&(sheet, row, column)) {
                Some(Special::Uncalculated) => uncalculated(),
                other => written(value, other.is_some()),
            };
            workbook.add((row, column), text)?;
        }
    }
    Ok(())
}

/// Goes through the XML before `calamine` does, which writes out repeated rows and cells: a file of
/// a few hundred bytes could otherwise take gigabytes.
fn survey(content: impl Read) -> Result<Specials, String> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().expand_empty_elements = true;
    let (mut survey, mut buffer) = (Survey::default(), Vec::new());
    loop {
        buffer.clear();
        let start = xml.buffer_position();
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) => survey.start(&element, start)?,
            Event::End(element) => survey.end(element.name().as_ref(), xml.buffer_position())?,
            Event::Eof => return Ok(survey.specials),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Survey {
    specials: Specials,
    /// The sheets that have ended, and their cells.
    sheets: usize,
    cells: u64,
    /// The size of the filled cells' XML, with repeats written out.
    bytes: u64,
    /// The width of the sheet up to its last filled cell, and likewise its height.
    size: (u64, u64),
    /// The first row of those that the present element stands for, and their number.
    rows: (u64, u64),
    column: u64,
    cell: Option<OpenCell>,
}

struct OpenCell {
    start: u64,
    repeats: u64,
    spaces: u64,
    is_filled: bool,
    kind: Option<Special>,
}

fn attributes<'e>(element: &'e BytesStart<'_>) -> impl Iterator<Item = Attribute<'e>> {
    let mut all = element.attributes();
    all.with_checks(false);
    all.flatten()
}

fn attribute<'e>(element: &'e BytesStart<'_>, name: &str) -> Option<Cow<'e, str>> {
    attributes(element).find(|it| it.key.as_ref() == name).map(|it| it.value)
}

/// A count that an attribute gives, or 1 without it.
fn count(element: &BytesStart<'_>, name: &str) -> Result<u64, String> {
    attribute(element, name).map_or(Ok(1), |it| it.parse::<u32>()).map(u64::from).map_err(damaged)
}

impl Survey {
    fn start(&mut self, element: &BytesStart<'_>, start: u64) -> Result<(), String> {
        match (element.name().as_ref(), &mut self.cell) {
            ("text:s", Some(cell)) => cell.spaces += count(element, "text:c")?,
            ("text:p", Some(cell)) => {
                cell.kind = cell.kind.filter(|kind| *kind != Special::Uncalculated)
            }
            ("table:table-row" | "table:table-cell" | "table:covered-table-cell", Some(_)) => {
                return Err(damaged("it has a table inside a cell"));
            }
            ("table:table-row", None) => {
                self.rows =
                    (self.rows.0 + self.rows.1, count(element, "table:number-rows-repeated")?);
                self.column = 0;
            }
            ("table:table-cell" | "table:covered-table-cell", None) => {
                let has_value = attributes(element).any(|it| it.key.as_ref().contains("value"));
                let has_formula = attribute(element, "table:formula").is_some();
                let kind = match attribute(element, "office:value-type").as_deref() {
                    Some("percentage") => Some(Special::Percentage),
                    _ => (has_formula && !has_value).then_some(Special::Uncalculated),
                };
                let repeats = count(element, "table:number-columns-repeated")?;
                self.cell = Some(OpenCell {
                    start,
                    repeats,
                    spaces: 0,
                    is_filled: has_value || has_formula,
                    kind,
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str, end: u64) -> Result<(), String> {
        if name == "table:table" && self.cell.is_none() {
            (self.sheets, self.cells) = (self.sheets + 1, self.cells + self.size.0 * self.size.1);
            (self.size, self.rows) = ((0, 0), (0, 0));
        }
        let is_cell = matches!(name, "table:table-cell" | "table:covered-table-cell");
        let Some(cell) = self.cell.take_if(|_| is_cell) else { return Ok(()) };
        let (columns, rows) =
            (self.column..self.column + cell.repeats, self.rows.0..self.rows.0 + self.rows.1);
        self.column = columns.end;
        if !cell.is_filled {
            return Ok(());
        }
        self.size = (self.size.0.max(columns.end), rows.end.max(1));
        if self.size.0.saturating_mul(self.size.1) > MAX_CELLS - self.cells {
            return Err(TOO_MANY_CELLS.into());
        }
        self.bytes += (end - cell.start + cell.spaces)
            .saturating_mul(cell.repeats * self.rows.1)
            .min(MAX_UNPACKED_BYTES + 1);
        if self.bytes > MAX_UNPACKED_BYTES {
            return Err(TOO_LARGE.into());
        }
        if let Some(kind) = cell.kind {
            for row in rows {
                self.specials.extend(
                    columns.clone().map(|column| ((self.sheets, row as u32, column as u32), kind)),
                );
            }
        }
        Ok(())
    }
}
