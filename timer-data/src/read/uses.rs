//! Noting what the words of a file stand for, when an editor asks.

use super::Reader;
use crate::meaning::Meaning;
use crate::patch::target::Target;
use crate::tree::Node;

impl Reader<'_> {
    #[inline]
    pub(super) fn is_noting(&self) -> bool {
        cfg!(feature = "tools") && self.uses.is_some()
    }

    /// A word is kept as its address, which tells its place even inside a path or a cell.
    #[inline]
    pub(super) fn note(&mut self, word: &str, meaning: impl FnOnce() -> Meaning) {
        if self.is_noting()
            && let Some(uses) = &mut self.uses
        {
            uses.push((word.as_ptr().addr(), word.len(), meaning()));
        }
    }

    #[inline]
    pub(super) fn note_value(&mut self, node: &Node<'_>, target: &Target<'_>) {
        if self.is_noting() {
            let path = self.path(target);
            self.note(node.key, || Meaning::Key(path.clone()));
            self.note(node.text, || Meaning::Value(target.ty, path));
        }
    }
}
