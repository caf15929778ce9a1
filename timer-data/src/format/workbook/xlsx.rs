//! The cells of an Excel workbook.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, Style, Xlsx};

use super::cells::{Workbook, damaged, uncalculated, written};

/// Several sheets may name the same part, which would then be unpacked for each.
const MAX_SHEETS: usize = 1024;

pub(super) fn read(bytes: &[u8], workbook: &mut Workbook) -> Result<(), String> {
    let mut xlsx = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = xlsx.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_SHEETS {
        return Err("the workbook has more than the limit of 1,024 sheets".into());
    }
    for name in names {
        // `calamine` gives a cell with its formula or with its style, so each sheet is read twice.
        let (mut cells, mut no_result) =
            (xlsx.worksheet_cells_reader(&name).map_err(damaged)?, BTreeSet::new());
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                no_result.insert(cell.pos);
            }
        }
        drop(cells);
        let mut cells = xlsx.worksheet_cells_reader(&name).map_err(damaged)?;
        workbook.start_sheet(&name);
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (place, value) = (cell.get_position(), Data::from(cell.get_value().clone()));
            let is_percentage = cells.styles().get(style).is_some_and(is_percentage);
            let text = if no_result.contains(&place) {
                uncalculated()
            } else {
                written(&value, is_percentage)
            };
            workbook.add(place, text)?;
        }
    }
    Ok(())
}

/// A `%` in quotes or after a backslash is only printed, and does not scale the number.
fn is_percentage(style: &Style) -> bool {
    style.number_format.as_ref().is_some_and(|format| {
        let mut unquoted = format.format_code.split('"').step_by(2);
        matches!(format.format_id, Some(9 | 10) if format.format_code.is_empty())
            || unquoted.any(|code| code.matches('%').count() > code.matches("\\%").count())
    })
}
