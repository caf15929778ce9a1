//! How the numbers in a sheet's cell are written.

use crate::remark::suggests_change;
use crate::unit::Unit;

/// All that a cell's sheet, header and number format add to its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    /// What stands before a fraction.
    pub mark: char,
    pub evidence: Evidence,
    pub unit: Unit,
    /// Whether a number looks like a change, as one under `(bonus)` does.
    pub is_change: bool,
}

/// How well a decimal mark is known, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// Tabs and bars are used with either mark.
    None,
    /// Commas go with a decimal point, and semicolons with a decimal comma.
    Delimiter,
    /// Other numbers in the file can be read in only one way.
    Numbers,
    /// The cell is a number or a time in a workbook.
    CellType,
}

impl Style {
    /// That of a workbook's numbers, under a header or in a format that has this text.
    pub(crate) fn of(remark: &str) -> Self {
        let (unit, is_change) = (Unit::of(remark), suggests_change(remark));
        Self { mark: '.', evidence: Evidence::CellType, unit, is_change }
    }
}
