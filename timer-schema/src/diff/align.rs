//! Pairs the items of two lists, so that one removal does not make every later item differ.
//!
//! This is the wavefront form of edit distance: for each cost, it keeps the furthest point that each
//! diagonal reaches. Its time follows the number of edits, not the product of the lengths.
//!
//! `similar` has only insertions and removals. In a list of much the same numbers it takes items that
//! changed in place for ones that moved, and a desync report would then name the wrong fields.

use alloc::vec::Vec;

/// What to do with the next item of each list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    /// Compare the two.
    Pair,
    /// Only the left list has this one.
    Remove,
    /// Only the right list has this one.
    Insert,
}

/// A changed item costs 1. Gaps cost more, so that items changed in place are not taken for moved.
const GAP_COST: usize = 2;
/// The search stops at this cost and keeps its best start, which bounds its time and memory.
const MOST_COST: usize = 512;

/// The cheapest edits for the start of two lists of hashes. There is at least one.
///
/// Neither list may be empty. If `is_whole` is false, they are windows of longer lists, and the
/// edits stop where either window ends.
pub(super) fn align(left: &[u64], right: &[u64], is_whole: bool) -> Vec<Edit> {
    let mut fronts = Fronts { left, right, rows: Vec::new() };
    let (cost, diagonal) = loop {
        let cost = fronts.rows.len();
        fronts.advance();
        let points = || {
            diagonals(cost).filter_map(|diagonal| Some((diagonal, fronts.point(cost, diagonal)?)))
        };
        let is_end = |&(_, (x, y)): &(isize, (usize, usize))| match is_whole {
            true => x == left.len() && y == right.len(),
            false => x == left.len() || y == right.len(),
        };
        let furthest = || points().max_by_key(|&(diagonal, (x, y))| (x + y, diagonal == 0));
        if let Some((diagonal, _)) =
            points().find(is_end).or_else(|| (cost >= MOST_COST).then(furthest)?)
        {
            break (cost, diagonal);
        }
    };
    fronts.trace_back(cost, diagonal)
}

/// The diagonals that a cost can reach. On diagonal `d`, the right index is the left index plus `d`.
fn diagonals(cost: usize) -> core::ops::RangeInclusive<isize> {
    let most = (cost / GAP_COST) as isize;
    -most..=most
}

struct Fronts<'a> {
    left: &'a [u64],
    right: &'a [u64],
    /// By cost and then diagonal, the furthest left index.
    rows: Vec<Vec<Option<u16>>>,
}

impl Fronts<'_> {
    fn point(&self, cost: usize, diagonal: isize) -> Option<(usize, usize)> {
        let at = usize::try_from(diagonal - diagonals(cost).start()).ok()?;
        let x = usize::from((*self.rows[cost].get(at)?)?);
        Some((x, x.wrapping_add_signed(diagonal)))
    }

    /// The edit that gets furthest along a diagonal at this cost, and the left index after it.
    fn best_edit(&self, cost: usize, diagonal: isize) -> Option<(Edit, usize)> {
        let after = |edit: Edit| {
            let (cost, diagonal) = edit.source(cost, diagonal)?;
            let (x, y) = self.point(cost, diagonal)?;
            let (x, y) =
                (x + usize::from(edit != Edit::Insert), y + usize::from(edit != Edit::Remove));
            (x <= self.left.len() && y <= self.right.len()).then_some((edit, x))
        };
        [Edit::Pair, Edit::Remove, Edit::Insert]
            .into_iter()
            .filter_map(after)
            .max_by_key(|(_, x)| *x)
    }

    fn advance(&mut self) {
        let cost = self.rows.len();
        let row = diagonals(cost).map(|diagonal| {
            let x = if cost == 0 { 0 } else { self.best_edit(cost, diagonal)?.1 };
            let pairs = self.left[x..].iter().zip(&self.right[x.wrapping_add_signed(diagonal)..]);
            u16::try_from(x + pairs.take_while(|(left, right)| left == right).count()).ok()
        });
        self.rows.push(row.collect());
    }

    fn trace_back(&self, mut cost: usize, mut diagonal: isize) -> Vec<Edit> {
        let mut edits = Vec::new();
        while let Some((end, _)) = self.point(cost, diagonal) {
            let last = self.best_edit(cost, diagonal);
            edits.extend((last.map_or(0, |(_, x)| x)..end).map(|_| Edit::Pair));
            let Some(((edit, _), source)) =
                last.and_then(|last| Some((last, last.0.source(cost, diagonal)?)))
            else {
                break;
            };
            edits.push(edit);
            (cost, diagonal) = source;
        }
        edits.reverse();
        edits
    }
}

impl Edit {
    /// The cost and the diagonal before this edit.
    fn source(self, cost: usize, diagonal: isize) -> Option<(usize, isize)> {
        Some(match self {
            Self::Pair => (cost.checked_sub(1)?, diagonal),
            Self::Remove => (cost.checked_sub(GAP_COST)?, diagonal + 1),
            Self::Insert => (cost.checked_sub(GAP_COST)?, diagonal - 1),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The textbook table, with the same costs.
    fn least_cost(left: &[u64], right: &[u64]) -> usize {
        let mut row: Vec<_> = (0..=right.len()).map(|y| y * GAP_COST).collect();
        for a in left {
            let mut next = alloc::vec![row[0] + GAP_COST];
            for (y, b) in right.iter().enumerate() {
                next.push((row[y] + usize::from(a != b)).min(row[y + 1].min(next[y]) + GAP_COST));
            }
            row = next;
        }
        row[right.len()]
    }

    #[test]
    fn the_edits_cover_both_lists_at_the_least_cost() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let mut list = || Vec::from_iter((0..random.u8(1..14)).map(|_| random.u64(..3)));
            let (left, right) = (list(), list());
            let (mut x, mut y, mut cost) = (0, 0, 0);
            for edit in align(&left, &right, true) {
                cost +=
                    if edit == Edit::Pair { usize::from(left[x] != right[y]) } else { GAP_COST };
                x += usize::from(edit != Edit::Insert);
                y += usize::from(edit != Edit::Remove);
            }
            assert_eq!(
                (x, y, cost),
                (left.len(), right.len(), least_cost(&left, &right)),
                "{left:?} {right:?}"
            );
        }
    }
}
