//! The cells of an Excel workbook.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, SheetType, Style, Xlsx};
use zip::ZipArchive;

use super::cells::{UNCALCULATED, Workbook, Written, clock, damaged, iso_seconds, number};
use crate::format::sheet::rows::Content;

/// Several sheets may name the same part, which would then be unpacked for each.
const MAX_SHEETS: usize = 1024;

pub(super) fn read(bytes: &[u8], workbook: &mut Workbook) -> Result<(), String> {
    let mut xlsx = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = xlsx.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_SHEETS {
        return Err("the workbook has more than the limit of 1,024 sheets".into());
    }
    let has_placeholders = asks_for_calculation(bytes).unwrap_or_default();
    for name in names {
        // `calamine` gives a cell with its formula or with its style, so each sheet is read twice.
        let (mut cells, mut formulas) =
            (xlsx.worksheet_cells_reader(&name).map_err(damaged)?, BTreeMap::new());
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let is_zero = matches!(cell.value, DataRef::Float(0.0) | DataRef::Int(0))
                || matches!(cell.value, DataRef::DateTime(days) if days.as_f64() == 0.0);
            let has_result = cell.value != DataRef::Empty && !(has_placeholders && is_zero);
            formulas.extend(cell.formula.is_some().then_some((cell.pos, has_result)));
        }
        drop(cells);
        let mut cells = xlsx.worksheet_cells_reader(&name).map_err(damaged)?;
        workbook.start_sheet(&name);
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (address, style) = (cell.get_position(), cells.styles().get(style));
            let has_result = formulas.get(&address);
            let text = match has_result {
                Some(false) => UNCALCULATED,
                _ => written(cell.get_value(), style, has_result.is_some()),
            };
            workbook.add(address, text, has_result.is_some())?;
        }
        drop(cells);
        let regions = xlsx.merge_cells_by_sheet_name(&name).map_err(damaged)?;
        workbook.merge(&Vec::from_iter(regions.iter().map(|region| [region.start, region.end])))?;
    }
    Ok(())
}

/// A library that cannot calculate stores zeros, and asks the next program to calculate on loading.
fn asks_for_calculation(bytes: &[u8]) -> Option<bool> {
    let (mut archive, mut xml) = (ZipArchive::new(Cursor::new(bytes)).ok()?, String::new());
    archive.by_name("xl/workbook.xml").ok()?.read_to_string(&mut xml).ok()?;
    let (_, value) = xml.split_once("fullCalcOnLoad=")?;
    Some(value.get(1..)?.starts_with(['1', 't']))
}

fn written<'t>(value: &'t DataRef<'_>, style: Option<&Style>, is_formula: bool) -> Written<'t> {
    let shows = |letters| shows(style, letters);
    let format = style.and_then(|it| it.number_format.as_ref()).map_or("", |it| &it.format_code);
    // The format `000` shows 7 as the id or the text `007`.
    let width = if format.bytes().all(|byte| byte == b'0') { format.len().min(32) } else { 0 };
    let number = |value: f64| match number(value, shows("%"), is_formula) {
        (text, kind) if value >= 0.0 && text.len() < width => {
            (format!("{text:0>width$}").into(), kind)
        }
        written => written,
    };
    match value {
        DataRef::Empty => ("".into(), Content::Text),
        DataRef::String(text) => (text.trim().into(), Content::Text),
        DataRef::SharedString(text) => (text.trim().into(), Content::Text),
        DataRef::Bool(flag) => (if *flag { "TRUE" } else { "FALSE" }.into(), Content::Text),
        DataRef::Int(whole) => number(*whole as f64),
        DataRef::Float(float) => number(*float),
        // An `m` is a month unless it stands with hours or seconds.
        DataRef::DateTime(days)
            if days.is_duration() || (days.as_f64() < 1.0 && shows("hs") && !shows("dy")) =>
        {
            clock(days.as_f64() * 86_400.0, shows("h"))
        }
        DataRef::DateTime(days) => (days.as_f64().to_string().into(), Content::Date),
        DataRef::DurationIso(text) | DataRef::DateTimeIso(text) => match iso_seconds(text) {
            Some(seconds) => clock(seconds, shows("h") || !shows("s")),
            None => (text.into(), Content::Date),
        },
        DataRef::Error(error) => {
            let text = Some(error.to_string()).filter(|text| !text.is_empty());
            (text.map_or("#ERROR!".into(), Into::into), Content::Error)
        }
    }
}

/// Whether a cell's number format has one of these lower-case codes, and not as mere text.
fn shows(style: Option<&Style>, codes: &str) -> bool {
    let Some(format) = style.and_then(|style| style.number_format.as_ref()) else { return false };
    let code = match format.format_id {
        _ if !format.format_code.is_empty() => &format.format_code,
        Some(9 | 10) => "%",
        Some(18..=21 | 46) => "h",
        Some(45 | 47) => "s",
        _ => "",
    };
    let mut letters = code.chars().map(|letter| letter.to_ascii_lowercase());
    while let Some(letter) = letters.next() {
        match letter {
            '"' => drop(letters.find(|letter| *letter == '"')),
            // The next letter is printed, repeated, or lends only its width.
            '\\' | '*' | '_' => drop(letters.next()),
            // Brackets hold a colour, a condition or a locale, unless it is `[h]`, `[m]` or `[s]`.
            '[' if !matches!(letters.clone().next(), Some('h' | 's')) => {
                letters.find(|letter| *letter == ']');
            }
            _ if codes.contains(letter) => return true,
            _ => {}
        }
    }
    false
}
