//! A prototype's `children`, and references to them. Each child is an entry with an id of its own.

use alloc::format;
use alloc::vec::Vec;

use timer_runtime::EntityRef;
use timer_source::spelling::is_same_name;

use super::leaf::boolean;
use super::{Read, Reader, expected};
use crate::ids::{self, CHILD, Ids, PARENT};
use crate::keys::{CHILDREN, Keyword, Part};
use crate::limits::{MAX_NESTING, TOO_DEEP};
use crate::patch::target::{Step, Target};
use crate::report::{TextError, quoted};
use crate::tree::{Kind, Node};

/// A key up to its first dot, and the rest.
fn split(key: &str) -> (&str, Option<&str>) {
    key.split_once('.').map_or((key, None), |(first, rest)| (first.trim(), Some(rest.trim())))
}

pub(super) fn is_children(key: &str) -> bool {
    is_same_name(split(key).0, CHILDREN)
}

fn with_key<'a>(mut node: Node<'a>, key: &'a str) -> Node<'a> {
    node.key = key;
    node
}

fn adds_child(node: &Node<'_>) -> bool {
    matches!(node.kind, Kind::Table | Kind::Empty | Kind::Broken)
        || boolean(node).is_ok_and(|is| is)
}

impl Reader<'_> {
    /// Reads the items of the prototype `owner` whose keys start with `children`.
    pub(super) fn children(&mut self, owner: u32, items: &[Node<'_>], outer: &Target<'_>) {
        let target = outer.join(Step::Name(CHILDREN));
        let mut written = Vec::new();
        for item in items {
            match (split(item.key).1, item.kind) {
                (Some(rest), _) => written.push(with_key(*item, rest)),
                (None, Kind::Table | Kind::Empty | Kind::Broken) => written.extend(item.children()),
                _ => drop(self.complain(&target, expected("a table of named prototypes", item))),
            }
        }
        // Keys that are paths may each set a part of one child.
        let (mut children, mut places) = (Vec::new(), Ids::default());
        for node in written {
            let (name, rest) = split(node.key);
            let place = places.intern(name) as usize;
            let is_first = place == children.len();
            children.extend(is_first.then(|| (with_key(node, name), Vec::new())));
            let (first, items) = &mut children[place];
            let target = target.join(Step::Name(name));
            if !is_first && !(adds_child(first) && (rest.is_some() || adds_child(&node))) {
                self.complain_of_repeat(&target, &quoted(name), first.origin(), node.origin());
            } else if rest.is_none() && !node.text.is_empty() {
                self.check_name(&node, &target);
            }
            match rest {
                Some(rest) => items.push(with_key(node, rest)),
                None => items.extend(node.children().filter(|_| node.kind == Kind::Table)),
            }
            if rest.is_some() || node.kind == Kind::Table {
                first.kind = Kind::Table;
            }
        }
        for (node, items) in children {
            if let Err(error) = self.child(owner, node, items) {
                self.complain(&target.join(Step::Name(node.key)), error);
            }
        }
    }

    fn child(&mut self, owner: u32, mut node: Node<'_>, items: Vec<Node<'_>>) -> Read<()> {
        let name = self.text(&node.key_as_value())?;
        let id = format!("{}{CHILD}{name}", self.outline.ids.name(owner));
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            || [PARENT, "none"].iter().any(|word| is_same_name(name, word))
        {
            let message = "a child's name starts with a letter, and is not `parent` or `none`";
            return Err(TextError::new(node.key_at, message));
        }
        if id.matches(CHILD).count() > MAX_NESTING {
            return Err(TextError::new(node.key_at, TOO_DEEP));
        }
        for item in &items {
            use Keyword::{Extends, Reset};
            if matches!(self.part(item.key), Some(Part::Keyword(it)) if !matches!(it, Extends | Reset))
            {
                let message =
                    format!("{} is only for a prototype that is no child", quoted(item.key));
                return Err(TextError::new(item.key_at, message));
            }
        }
        let is_there = match node.kind {
            _ if adds_child(&node) => true,
            _ if node.kind == Kind::Null || is_same_name(node.text, "none") => false,
            _ => boolean(&node).map_err(|_| {
                expected("a table such as `{ extends = \"id\" }`, or `false` for no child", &node)
            })?,
        };
        if self.reserve(id.len()) {
            node.kind = Kind::Table;
            self.entry(&with_key(node, &id), items, Some((owner, is_there)));
        }
        Ok(())
    }

    /// An entity that is named by its way from this one, such as `turret.barrel` or `parent`.
    pub(super) fn relative_entity(&mut self, node: &Node<'_>) -> Read {
        // No engine's entity has a zero low half.
        let (way, place) = (self.text(node)?.trim(), self.place(node.at));
        let bits = (ids::hash(way) | 1 << 63) & !u64::from(u32::MAX);
        let known = self.outline.relatives.entry(bits).or_insert_with(|| way.into());
        if known != way {
            let message = format!("this name has the same hash as {}: rename one", quoted(known));
            return Err(node.error(message));
        }
        if self.reserve(way.len()) {
            self.outline.relative_places.push((self.owner, bits, place));
        }
        Ok(self.whole(&EntityRef::from_bits(bits)))
    }
}
