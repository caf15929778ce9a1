//! The cells of an Excel workbook.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::io::{self, Cursor};

use calamine::{DataRef, Reader, SheetType, Style, Xlsx};
use zip::ZipArchive;

use super::cells::{
    Address, MAX_CELLS, UNCALCULATED, Workbook, Written, clock, damaged, formatted, iso_seconds,
    number,
};
use super::number_format::Section;
use crate::format::sheet::rows::Content;

/// Several sheets may name the same part, which would then be unpacked for each.
const MAX_SHEETS: usize = 1024;

type Archive<'b> = ZipArchive<Cursor<&'b [u8]>>;

/// `archive` has the same `bytes`, for the parts that `calamine` does not give.
pub(super) fn read(
    bytes: &[u8],
    archive: &mut Archive<'_>,
    workbook: &mut Workbook,
) -> Result<(), String> {
    let mut xlsx = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = xlsx.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_SHEETS {
        return Err("the workbook has more than the limit of 1,024 sheets".into());
    }
    let (has_placeholders, count) = (asks_for_calculation(archive), names.len());
    for (number, name) in (1..).zip(names) {
        // `calamine` gives a cell with its formula or with its style, so each sheet is read twice.
        let (mut cells, mut formulas) =
            (xlsx.worksheet_cells_reader(&name).map_err(damaged)?, BTreeSet::new());
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            formulas.extend(cell.formula.map(|_| cell.pos));
        }
        drop(cells);
        if has_placeholders && !formulas.is_empty() {
            let xml = part(archive, &format!("xl/worksheets/sheet{number}.xml"));
            formulas.extend(array_cells(&xml).take(MAX_CELLS as usize / count));
        }
        let mut cells = xlsx.worksheet_cells_reader(&name).map_err(damaged)?;
        workbook.start_sheet(&name);
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (address, value) = (cell.get_position(), cell.get_value());
            let is_zero = matches!(value, DataRef::Float(0.0) | DataRef::Int(0))
                || matches!(value, DataRef::DateTime(days) if days.as_f64() == 0.0);
            let is_formula = formulas.contains(&address);
            let text = match is_formula && (*value == DataRef::Empty || has_placeholders && is_zero)
            {
                true => UNCALCULATED,
                false => written(value, cells.styles().get(style), is_formula),
            };
            workbook.add(address, text, is_formula)?;
        }
        drop(cells);
        let regions = xlsx.merge_cells_by_sheet_name(&name).map_err(damaged)?;
        workbook.merge(&Vec::from_iter(regions.iter().map(|region| [region.start, region.end])))?;
    }
    Ok(())
}

/// A library that cannot calculate stores zeros. It asks the next program to calculate on loading or,
/// in manual mode, says that it has not, and writes no order of calculation.
fn asks_for_calculation(archive: &mut Archive<'_>) -> bool {
    let xml = part(archive, "xl/workbook.xml");
    let is_on = |name| Some(xml.split_once(name)?.1.get(1..)?.starts_with(['1', 't']));
    is_on("fullCalcOnLoad=") == Some(true)
        || (is_on("calcOnSave=") == Some(false) && archive.by_name("xl/calcChain.xml").is_err())
}

/// Empty if there is none.
fn part(archive: &mut Archive<'_>, name: &str) -> String {
    archive.by_name(name).ok().and_then(|part| io::read_to_string(part).ok()).unwrap_or_default()
}

/// The cells that such a library's array formulas fill. `calamine` tells only of each one's first.
fn array_cells(xml: &str) -> impl Iterator<Item = Address> {
    let address = |text: &str| {
        let (letters, row) = text.split_at(text.find(|it: char| !it.is_ascii_uppercase())?);
        let column = letters.bytes().take(3).fold(0, |all, it| all * 26 + u32::from(it - b'@'));
        Some((row.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
    };
    let ranges = xml.split(r#"<f t="array" ref=""#).skip(1).filter_map(move |rest| {
        let (first, last) = rest.split_once('"')?.0.split_once(':')?;
        address(first).zip(address(last)).filter(|(first, last)| first.1 <= last.1)
    });
    ranges.flat_map(|((top, left), (bottom, right))| {
        (top..=bottom).flat_map(move |row| (left..=right).map(move |column| (row, column)))
    })
}

fn written<'t>(value: &'t DataRef<'_>, style: Option<&Style>, is_formula: bool) -> Written<'t> {
    let format = style.and_then(|it| it.number_format.as_ref()).map_or("", |it| &it.format_code);
    let shows = |codes| Section::of(format, 1.0).has(codes);
    let number = |value: f64| {
        if matches!(format, "" | "General") {
            return number(value, false, is_formula);
        }
        let section = Section::of(format, value);
        let exact = number(value, section.has("%"), is_formula);
        let scaled =
            number(value.abs() / 1000f64.powi(section.thousands()), section.has("%"), is_formula);
        formatted(exact, &section.show(&scaled.0), section.has(","))
    };
    let text = |text: &'t str| {
        let is_wrapped = !text.is_empty() && format.contains('@');
        let shown = is_wrapped.then(|| Section::around_text(format, text)).flatten();
        (shown.map_or(text.into(), |shown| String::from(shown.trim()).into()), Content::Text)
    };
    match value {
        DataRef::Empty => ("".into(), Content::Text),
        DataRef::String(own) => text(own.trim()),
        DataRef::SharedString(shared) => text(shared.trim()),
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
