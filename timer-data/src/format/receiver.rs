//! What a parser hands its trees to.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::report::TextError;
use crate::style::Style;
use crate::tree::Node;

pub(super) const NOT_A_TABLE: &str = "expected a table of prototypes, each under its id";

/// Takes what a parser finds.
pub(crate) trait Receiver {
    /// One prototype, whose key is its id.
    fn prototype(&mut self, node: &Node<'_>);

    /// A row that has an id and no values.
    fn blank_row(&mut self, id: &str, at: u32);

    /// Whether a prototype would be read with no error. It is not added.
    fn fits(&self, node: &Node<'_>) -> bool;

    /// Whether a header has a declared name, or nearly so. With no `id` beside it, it must be nearer.
    #[cfg_attr(not(feature = "xlsx"), expect(dead_code))]
    fn is_near_a_name(&mut self, header: &str, has_id: bool) -> bool;

    /// Checks a column's header, even if no cell below it is filled. `None` to skip the column.
    fn column<'h>(&mut self, header: &'h str, at: u32) -> Option<Heading<'h>>;

    /// Whether it takes what a parser has guessed after an error.
    fn is_lenient(&self) -> bool;

    /// Tells a lenient receiver of a key that opens a table again.
    fn repeat(&mut self, first: &str, again: &str);

    /// An error after which the parser goes on.
    fn error(&mut self, error: TextError) {
        self.error_in("", error);
    }

    /// The same, for the value at a path.
    fn error_in(&mut self, path: &str, error: TextError);
}

/// What a column's header says.
pub(crate) struct Heading<'h> {
    /// The parts between the dots of its path.
    pub parts: Vec<Cow<'h, str>>,
    /// That of its cells, but for the sheet's decimal mark.
    pub style: Style,
    pub holds: Holds,
    /// Whether a cell may have several items, as a list or a vector has.
    pub has_items: bool,
}

/// What the cells of a column hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// Names, words or JSON, which tell nothing of the sheet's decimal mark.
    Text,
    /// Plain numbers. Any other column takes all that a cell's number format shows.
    Numbers,
    /// Lengths of time, or other values with numbers in them.
    Measures,
}
