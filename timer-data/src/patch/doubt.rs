//! Values that look like a change, and so have two readings over an earlier one.

use alloc::format;
use alloc::string::String;

use crate::report::quoted;

/// Why a value looks like a change.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// `+10` or `-10%`.
    Sign,
    /// It stands under a header such as `hp (bonus)`, or has such a format.
    Remark,
    /// `+sword` in the cell of a list, or `[+5, +5]`.
    Item,
}

impl Doubt {
    /// The error for `text` over an earlier value.
    pub(crate) fn two_readings(self, text: &str) -> String {
        let amount = text.trim_start_matches(['+', '-', '−']);
        let (change, plain) = match (self, amount.ends_with('%'), text.starts_with('+')) {
            (Self::Remark, ..) => {
                ("`times` or `plus` before it", "it with no such mark in its header or format")
            }
            (Self::Item, ..) => (
                "the items under a key that ends in `[+]` or `[-]`, or `plus` or `times` under one such as `[0]`",
                "numbers with no `+` or `%`, and text under `(json)`",
            ),
            (_, false, _) => (&*format!("`plus {amount}`"), &*format!("`{amount}`")),
            (_, true, true) => (
                "a factor, as `times 110%` is 10% more",
                "a number such as `0.1`, with no `%` in it or in its header",
            ),
            (_, true, _) => (
                "a factor, as `times 90%` is 10% less",
                "a number such as `-0.1`, with no `%` in it or in its header",
            ),
        };
        let text = quoted(text);
        format!(
            "{text} may change the earlier value or replace it. To change it, write {change}. To replace it, write {plain}"
        )
    }
}
