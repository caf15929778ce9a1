//! What every format is parsed into: text with places, and no types yet.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::report::{TextError, quoted};
use crate::style::{Evidence, Style};
use crate::unit::Unit;

/// The shape of a value as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// `null`, `~` or `None`.
    Null,
    /// Nothing after a YAML key, or RON's `()`.
    Empty,
    /// A number, a word or a string. Only the field's type decides how to read it.
    Scalar,
    /// A spreadsheet's cell.
    Cell(Style),
    /// Items with no keys. Its text is the name before it, as in `Seconds(1.5)`.
    List,
    /// Items with keys, and a name like a list's.
    Table,
    /// A table's item whose key is itself a list or a table. Its children are the key and the value.
    Pair,
    /// A value whose error has been reported.
    Broken,
}

/// A place in a [`Tree`].
pub(crate) type Link = u32;
const NO_LINK: Link = Link::MAX;

/// The key of a table's item, with its offset in the file.
#[derive(Clone, Default)]
pub(crate) struct Key<'t> {
    pub text: Cow<'t, str>,
    pub at: u32,
}

#[derive(Clone)]
pub(crate) struct Slot<'t> {
    pub key: Key<'t>,
    pub kind: Kind,
    pub text: Cow<'t, str>,
    pub at: u32,
    first: Link,
    last: Link,
    next: Link,
}

/// Values in one flat table, which a parser clears and fills again for each prototype.
#[derive(Default)]
pub(crate) struct Tree<'t> {
    pub slots: Vec<Slot<'t>>,
}

impl<'t> Tree<'t> {
    /// Adds a value that belongs to nothing yet.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add(&mut self, kind: Kind, text: impl Into<Cow<'t, str>>, at: usize) -> Link {
        // `push` would build the slot on the stack, and stall on copying it.
        self.slots.extend(core::iter::once_with(|| {
            let (key, text, at) = (Key { text: "".into(), at: at as u32 }, text.into(), at as u32);
            Slot { key, kind, text, at, first: NO_LINK, last: NO_LINK, next: NO_LINK }
        }));
        self.slots.len() as Link - 1
    }

    /// Takes away a table's items, to use it again at another offset.
    #[inline]
    pub(crate) fn empty(&mut self, table: Link, at: u32) {
        let slot = &mut self[table];
        (slot.at, slot.key.at, slot.first, slot.last) = (at, at, NO_LINK, NO_LINK);
    }

    /// Makes `child` the last item of `parent`.
    #[inline]
    pub(crate) fn append(&mut self, parent: Link, child: Link) {
        self[child].next = NO_LINK;
        match core::mem::replace(&mut self[parent].last, child) {
            NO_LINK => self[parent].first = child,
            last => self[last].next = child,
        }
    }

    /// Like [`append`](Self::append), under a key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert(&mut self, parent: Link, key: Key<'t>, child: Link) {
        self[child].key = key;
        self.append(parent, child);
    }

    /// Adds an item to a table, with any value as its key.
    pub(crate) fn insert_by_value(&mut self, table: Link, key: Link, value: Link) {
        let Slot { kind, at, .. } = self[key];
        if matches!(kind, Kind::List | Kind::Table) {
            let pair = self.add(Kind::Pair, "", at as usize);
            self.append(pair, key);
            self.append(pair, value);
            self.append(table, pair);
        } else {
            self.insert(table, Key { text: self[key].text.clone(), at }, value);
        }
    }

    /// A second value with the same key and content. The items are shared, not copied.
    pub(crate) fn share(&mut self, link: Link) -> Link {
        self.slots.push(self[link].clone());
        self.slots.len() as Link - 1
    }

    /// Adds the values of another tree, with their texts made to last. Gives the place of `link`.
    pub(crate) fn graft<'o>(
        &mut self,
        (other, link): (Tree<'o>, Link),
        lasting: fn(Cow<'o, str>) -> Cow<'t, str>,
    ) -> Link {
        let start = self.slots.len() as Link;
        for Slot { key, kind, text, at, first, last, next } in other.slots {
            let key = Key { text: lasting(key.text), at: key.at };
            let [first, last, next] = [first, last, next].map(|link| link.saturating_add(start));
            self.slots.push(Slot { key, kind, text: lasting(text), at, first, last, next });
        }
        start + link
    }

    pub(crate) fn last_child(&self, parent: Link) -> Option<Link> {
        Some(self[parent].last).filter(|last| *last != NO_LINK)
    }

    pub(crate) fn children(&self, parent: Link) -> impl Iterator<Item = Link> {
        links(&self.slots, self[parent].first)
    }

    pub(crate) fn node(&self, link: Link) -> Node<'_> {
        Node::new(&self.slots, link)
    }
}

impl<'t> core::ops::Index<Link> for Tree<'t> {
    type Output = Slot<'t>;

    #[inline]
    fn index(&self, link: Link) -> &Slot<'t> {
        &self.slots[link as usize]
    }
}

impl core::ops::IndexMut<Link> for Tree<'_> {
    #[inline]
    fn index_mut(&mut self, link: Link) -> &mut Self::Output {
        &mut self.slots[link as usize]
    }
}

#[inline]
fn links(slots: &[Slot<'_>], mut next: Link) -> impl Iterator<Item = Link> + Clone {
    core::iter::from_fn(move || {
        let after = slots.get(next as usize)?.next;
        Some(core::mem::replace(&mut next, after))
    })
}

/// One value of a [`Tree`], to read.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub key: &'a str,
    pub key_at: u32,
    pub kind: Kind,
    pub text: &'a str,
    pub at: u32,
    first: Link,
    slots: &'a [Slot<'a>],
}

impl<'a> Node<'a> {
    #[inline]
    fn new(slots: &'a [Slot<'a>], link: Link) -> Self {
        let Slot { key, kind, text, at, first, .. } = &slots[link as usize];
        Self { key: &key.text, key_at: key.at, kind: *kind, text, at: *at, first: *first, slots }
    }

    /// A text that is in no tree.
    pub(crate) fn scalar(text: &'a str, at: u32) -> Self {
        Self { key: "", key_at: at, kind: Kind::Scalar, text, at, first: NO_LINK, slots: &[] }
    }

    #[inline]
    pub(crate) fn children(&self) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        let slots = self.slots;
        links(slots, self.first).map(move |link| Self::new(slots, link))
    }

    /// The items, if there are exactly `N`.
    pub(crate) fn exactly<const N: usize>(&self) -> Option<[Self; N]> {
        let (mut children, mut items) = (self.children(), [*self; N]);
        for item in &mut items {
            *item = children.next()?;
        }
        children.next().is_none().then_some(items)
    }

    #[inline]
    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self.kind, Kind::Scalar | Kind::Cell(_))
    }

    /// Whether a point in this value can only be a decimal point.
    #[inline]
    pub(crate) fn has_decimal_point(&self) -> bool {
        match self.kind {
            Kind::Cell(style) => style.mark == '.' && style.evidence >= Evidence::Numbers,
            kind => kind == Kind::Scalar,
        }
    }

    #[inline]
    pub(crate) fn unit(&self) -> Unit {
        if let Kind::Cell(style) = self.kind { style.unit } else { Unit::None }
    }

    /// The offset to name for this item of a table. A cell's key is in the header, so its own is used.
    #[inline]
    pub(crate) fn origin(&self) -> u32 {
        if let Kind::Cell(_) = self.kind { self.at } else { self.key_at }
    }

    /// The value in RON's `Some(…)`.
    pub(crate) fn inside_some(&self) -> Option<Self> {
        let [inner] =
            (self.kind == Kind::List && self.text == "Some").then(|| self.exactly())??;
        Some(Self { key: self.key, key_at: self.key_at, ..inner })
    }

    pub(crate) fn is_nothing(&self) -> bool {
        matches!(self.kind, Kind::Null | Kind::Empty)
    }

    /// The same value with other text: one item of a cell, or a table without its name.
    pub(crate) fn with_text(&self, text: &'a str) -> Self {
        Self { text, ..*self }
    }

    /// The same value, to be found at its own place rather than at a key's.
    pub(crate) fn without_key(&self) -> Self {
        Self { key: "", key_at: self.at, ..*self }
    }

    /// The key as a value of its own.
    pub(crate) fn key_as_value(&self) -> Self {
        Self::scalar(self.key, self.key_at)
    }

    #[cold]
    pub(crate) fn error(&self, message: impl Into<String>) -> TextError {
        TextError::new(self.at, message)
    }

    /// What this is, to follow "found" in a message.
    pub(crate) fn describe(&self) -> String {
        match self.kind {
            Kind::Empty => "nothing".into(),
            Kind::List | Kind::Table if !self.text.is_empty() => {
                quoted(&format!("{}(…)", self.text))
            }
            Kind::List => "a list".into(),
            Kind::Table | Kind::Pair => "a table".into(),
            _ if self.text.is_empty() => "empty text".into(),
            _ => quoted(self.text),
        }
    }
}
