//! Where two values differ.

mod align;
mod compare;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

pub use compare::for_each_difference;

use timer_runtime::path::Path;
use timer_runtime::save::{Save, bytes_of};
use timer_runtime::schema::TypeTable;
use timer_runtime::view::View;

use crate::value::Value;

/// One field that differs.
///
/// ```
/// # use timer_schema::diff as save;
/// let diff = save::diff(&vec![7], &vec![7, 8]);
/// assert_eq!((diff[0].path(), diff[0].left(), diff[0].right()), ("[1]", None, Some(&8.into())));
/// ```
#[derive(Clone, PartialEq)]
pub struct Difference {
    path: String,
    left: Option<Value>,
    right: Option<Value>,
}

impl Difference {
    /// The path of the field, such as `monsters[2].character.health`.
    ///
    /// ```
    /// # use timer_schema::diff as save;
    /// let (ours, theirs) = (vec![(1, 2), (3, 4)], vec![(1, 2), (3, 5)]);
    /// assert_eq!(save::diff(&ours, &theirs)[0].path(), "[1].1");
    /// ```
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The first state's value, unless only the second has this item.
    ///
    /// ```
    /// # use timer_schema::diff as save;
    /// let diff = save::diff(&vec![7, 8], &vec![7]);
    /// let lost: Vec<_> = diff.iter().filter(|it| it.right().is_none()).map(|it| it.left()).collect();
    /// assert_eq!(lost, [Some(&8.into())]);
    /// ```
    pub fn left(&self) -> Option<&Value> {
        self.left.as_ref()
    }

    /// The second state's value, unless only the first has this item.
    pub fn right(&self) -> Option<&Value> {
        self.right.as_ref()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |value: Option<&Value>| value.map_or("absent".into(), Value::to_string);
        let path = if self.path.is_empty() { "the state" } else { &self.path };
        write!(f, "{path}: {} != {}", side(self.left()), side(self.right()))
    }
}

impl fmt::Debug for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Every field in which two states differ: a slice of [`Difference`]s that prints one a line.
///
/// ```
/// # use timer_schema::diff as save;
/// assert!(save::diff(&(1, 2), &(1, 2)).is_empty());
/// assert_eq!(save::diff(&(1, 2), &(3, 4)).to_string(), "0: 1 != 3\n1: 2 != 4\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff(Vec<Difference>);

impl Deref for Diff {
    type Target = [Difference];

    fn deref(&self) -> &[Difference] {
        &self.0
    }
}

impl IntoIterator for Diff {
    type Item = Difference;
    type IntoIter = alloc::vec::IntoIter<Difference>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Diff {
    type Item = &'a Difference;
    type IntoIter = core::slice::Iter<'a, Difference>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|difference| writeln!(f, "{difference}"))
    }
}

/// Each field that differs, with its path and both values: what a desync report needs.
///
/// Maps and sets are compared by key, arrays by position, and floats by their bits. Lists are
/// aligned first, so an item that was removed or inserted is one difference. A path has the first
/// state's index, unless only the second state has the item.
///
/// The alignment needs unchanged items to go by, and looks about 250 items ahead, except for a
/// single block of any length. Where it finds none, it compares by position.
///
/// Besides the result, it needs memory only for the two states' saved bytes.
///
/// ```
/// # use timer_schema::diff as save;
/// let diff = save::diff(&vec![10, 20, 30, 40, 50], &vec![10, 30, 40, 55]);
/// assert_eq!(diff.to_string(), "[1]: 20 != absent\n[4]: 50 != 55\n");
/// ```
pub fn diff<S: Save>(left: &S, right: &S) -> Diff {
    let table = TypeTable::of::<S>();
    let [left, right] = [left, right].map(|state| bytes_of(state).into_boxed_slice());
    diff_views([View::new(&table, &left), View::new(&table, &right)])
}

/// Like [`diff`], for two values that are read in place.
pub fn diff_views(sides: [View<'_>; 2]) -> Diff {
    let mut found = Vec::new();
    for_each_difference(&Path::ROOT, sides, &|_, _| false, &mut |path, left, right| {
        let (left, right) = (left.map(Value::from), right.map(Value::from));
        found.push(Difference { path: path.to_string(), left, right });
    });
    Diff(found)
}
