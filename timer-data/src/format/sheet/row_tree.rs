//! The tree of a row.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::header::Column;
use super::rows::{Cell, Content, filled};
use crate::decimal_mark::{DecimalMark, Evidence};
use crate::format::parse_cell;
use crate::format::receiver::Holds;
use crate::remark::{is_json, suggests_change};
use crate::report::TextError;
use crate::tree::{Key, Kind, Link, Node, Tree};

const PROTOTYPE: Link = 0;
const TYPED: DecimalMark = DecimalMark { mark: '.', evidence: Evidence::CellType };

/// Each column's keys and unit are in the tree once, and a row only links those that it fills. That
/// saves a quarter of the instructions that make the trees.
pub(super) struct RowTree<'c> {
    pub columns: &'c [Column<'c>],
    mark: DecimalMark,
    tree: Tree<'c>,
    /// For each column, the place of its first table. The others follow, and then its value.
    starts: Vec<Link>,
    /// How many values the tree has before a row adds its own.
    size: usize,
    /// The prototype, and those of the last column's tables that the row has already.
    open: Vec<Link>,
}

impl<'c> RowTree<'c> {
    pub(super) fn new(columns: &'c [Column<'c>], mark: DecimalMark) -> Self {
        let (mut tree, mut starts) = (Tree::default(), Vec::new());
        tree.add(Kind::Table, "", 0);
        for column in columns {
            starts.push(tree.slots.len() as Link);
            let mut last = PROTOTYPE;
            for part in column.tables.iter().chain([&column.key]) {
                last = tree.add(Kind::Table, "", 0);
                tree[last].key = Key { text: (&**part).into(), at: column.at };
            }
            if let Some(unit) = column.unit {
                add_unit(&mut tree, last, unit.into(), suggests_change(unit), column.at);
            }
        }
        Self { columns, mark, size: tree.slots.len(), tree, starts, open: Vec::new() }
    }

    /// The row's prototype. `error` takes the path and the error of each cell that is left out.
    pub(super) fn fill(
        &mut self,
        id: &Cell<'c>,
        row: &[Cell<'c>],
        error: &mut dyn FnMut(&str, TextError),
    ) -> Node<'_> {
        let Self { tree, open, .. } = self;
        tree.slots.truncate(self.size);
        tree.empty(PROTOTYPE, row[0].at);
        tree[PROTOTYPE].key = Key { text: id.text.clone(), at: id.at };
        open.clear();
        open.push(PROTOTYPE);
        for (column, start) in self.columns.iter().zip(&self.starts) {
            open.truncate(1 + column.shared);
            let Some(cell) = filled(row, column.place) else { continue };
            let number = if cell.content != Content::Text && column.holds == Holds::Numbers {
                cell.number()
            } else {
                None
            };
            if let (None, Some(problem)) = (&number, cell.problem()) {
                error("", problem);
                continue;
            }
            let (mut table, value) = (open[open.len() - 1], start + column.tables.len() as Link);
            for inner in start + open.len() as Link - 1..value {
                tree.empty(inner, cell.at);
                tree.append(table, inner);
                open.push(inner);
                table = inner;
            }
            if let Some(number) = number {
                add_number(tree, table, column, number, cell.at);
            } else if !column.unit.is_some_and(is_json) {
                let mark = if cell.content == Content::Text { self.mark } else { TYPED };
                let slot = &mut tree[value];
                (slot.kind, slot.text, slot.at) = (Kind::Cell(mark), cell.text.clone(), cell.at);
                tree.append(table, value);
            } else if let Err(problem) = add_json(tree, table, &column.key, cell) {
                let tables =
                    column.tables.iter().fold(id.text.to_string(), |all, it| all + "." + it);
                error(&(tables + "." + &column.key), problem);
            }
        }
        tree.node(PROTOTYPE)
    }
}

fn add_unit<'c>(tree: &mut Tree<'c>, cell: Link, text: Cow<'c, str>, is_change: bool, at: u32) {
    let unit = tree.add(if is_change { Kind::Change } else { Kind::Scalar }, text, at as usize);
    tree.append(cell, unit);
}

/// The text of a plain number's format counts as a header's brackets do.
#[cold]
fn add_number<'c>(
    tree: &mut Tree<'c>,
    table: Link,
    column: &'c Column<'c>,
    (number, shown): (String, String),
    at: u32,
) {
    let is_change = column.unit.into_iter().chain([&*shown]).any(suggests_change);
    let unit = column.unit.filter(|_| !matches!(&*shown, "%" | "x" | "×"));
    let value = tree.add(Kind::Cell(TYPED), number, at as usize);
    add_unit(tree, value, unit.map_or(Cow::Owned(shown), Cow::Borrowed), is_change, at);
    tree.insert(table, Key { text: (&*column.key).into(), at: column.at }, value);
}

fn add_json<'c>(
    tree: &mut Tree<'c>,
    table: Link,
    key: &'c str,
    cell: &Cell<'c>,
) -> Result<(), TextError> {
    let value = match &cell.text {
        Cow::Borrowed(text) => tree.graft(parse_cell(text, cell.at)?, |text| text),
        Cow::Owned(text) => tree.graft(parse_cell(text, cell.at)?, |it| it.into_owned().into()),
    };
    tree.insert(table, Key { text: key.into(), at: cell.at }, value);
    Ok(())
}
