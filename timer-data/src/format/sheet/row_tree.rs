//! The tree of a row.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use super::header::Column;
use super::rows::{Cell, Content, filled};
use crate::format::parse_cell;
use crate::format::receiver::{Heading, Holds};
use crate::report::TextError;
use crate::style::{Evidence, Style};
use crate::tree::{Key, Kind, Link, Node, Tree};
use crate::unit::Unit;

const PROTOTYPE: Link = 0;

/// Each column's keys are in the tree once, and a row only links those that it fills. That saves a
/// quarter of the instructions that make the trees.
pub(super) struct RowTree<'c> {
    pub columns: &'c [Column<'c>],
    /// The decimal mark of cells that are text.
    mark: (char, Evidence),
    tree: Tree<'c>,
    /// For each column, the place of its first table. The others follow, and then its value.
    starts: Vec<Link>,
    /// How many values the tree has before a row adds its own.
    size: usize,
    /// The prototype, and those of the last column's tables that the row has already.
    open: Vec<Link>,
}

impl<'c> RowTree<'c> {
    pub(super) fn new(columns: &'c [Column<'c>], mark: (char, Evidence)) -> Self {
        let (mut tree, mut starts) = (Tree::default(), Vec::new());
        tree.add(Kind::Table, "", 0);
        for column in columns {
            starts.push(tree.slots.len() as Link);
            for part in &column.heading.parts {
                let link = tree.add(Kind::Table, "", 0);
                tree[link].key = Key { text: (&**part).into(), at: column.at };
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
        let Self { tree, open, mark: (mark, evidence), .. } = self;
        tree.slots.truncate(self.size);
        tree.empty(PROTOTYPE, row[0].at);
        tree[PROTOTYPE].key = Key { text: id.text.clone(), at: id.at };
        open.clear();
        open.push(PROTOTYPE);
        for (column, start) in self.columns.iter().zip(&self.starts) {
            open.truncate(1 + column.shared);
            let Some(cell) = filled(row, column.place) else { continue };
            let Heading { ref parts, style, holds, has_items } = column.heading;
            let is_text = cell.content == Content::Text;
            let number = (!is_text && holds == Holds::Numbers).then(|| cell.number(style));
            let number = number.flatten();
            let problem = if has_items { cell.problem_as_items() } else { None };
            if let Some(problem) = problem.or_else(|| cell.problem().filter(|_| number.is_none())) {
                error("", problem);
                continue;
            }
            let (text, style) = match number {
                Some((number, style)) => (number.into(), style),
                _ if is_text => {
                    (cell.text.clone(), Style { mark: *mark, evidence: *evidence, ..style })
                }
                _ => (cell.text.clone(), style),
            };
            let (mut table, value) = (open[open.len() - 1], start + parts.len() as Link - 1);
            for inner in start + open.len() as Link - 1..value {
                tree.empty(inner, cell.at);
                tree.append(table, inner);
                open.push(inner);
                table = inner;
            }
            if column.heading.style.unit != Unit::Json {
                let slot = &mut tree[value];
                (slot.kind, slot.text, slot.at) = (Kind::Cell(style), text, cell.at);
                tree.append(table, value);
            } else if let Err(problem) = add_json(tree, table, &parts[parts.len() - 1], cell) {
                error(&format!("{}.{}", id.text, parts.join(".")), problem);
            }
        }
        tree.node(PROTOTYPE)
    }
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
