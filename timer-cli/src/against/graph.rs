//! Pairs of an old and a new type, each compared once, and the paths that lead to them.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use timer_dsl::schema::{Field, Name, TypeId};

/// A type of the old schema, and the type of the new schema that reads its values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    pub old: TypeId,
    pub new: TypeId,
}

/// What a change does to stored data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// A save does not open, or the server does not take the update.
    Refused,
    /// The server takes the update, and a row then fails to decode or means something else.
    Misread,
    /// A stored name is gone, and no attribute says what has become of it.
    Unknown,
    /// A stored name is gone on purpose.
    Removed,
    Defaulted,
    Unchecked,
}

/// A field or variant, by its name in the old or in the new declarations.
#[derive(Clone)]
pub(super) enum Member {
    Old(Name),
    New(Name),
}

pub(super) struct Change {
    pub effect: Effect,
    /// `None` if it concerns the whole type.
    pub member: Option<Member>,
    /// The rest of a sentence that starts with the path.
    pub message: String,
    pub help: Option<String>,
}

/// A value inside another.
pub(super) struct Part {
    /// The new name of its field, or of the variant that holds it.
    pub member: Option<Name>,
    /// What it adds to a path: `[]` for an item, `[key]` for a key.
    pub suffix: &'static str,
    pub pair: Pair,
}

/// How two types differ, not counting the types inside them.
#[derive(Default)]
pub(super) struct Comparison {
    pub changes: Vec<Change>,
    pub parts: Vec<Part>,
    /// Whether these are two versions of a named type. Its changes are then reported once, under
    /// its own name, and not at each field of that type.
    pub is_named: bool,
    /// Whether two different old values can become the same new value.
    pub merges_values: bool,
}

impl Comparison {
    pub(super) fn add(&mut self, effect: Effect, member: Option<Member>, message: impl ToString) {
        self.changes.push(Change { effect, member, message: message.to_string(), help: None });
    }

    /// Adds an [`Effect::Unknown`], given the line that would declare the loss.
    pub(super) fn add_unknown(&mut self, member: Option<Member>, message: String, advice: &str) {
        let help = Some(crate::saved::gone_or_renamed(advice));
        self.changes.push(Change { effect: Effect::Unknown, member, message, help });
    }

    pub(super) fn holds(&mut self, suffix: &'static str, old: TypeId, new: TypeId) {
        self.parts.push(Part { member: None, suffix, pair: Pair { old, new } });
    }

    pub(super) fn holds_member(&mut self, name: &Name, old: &Field, new: &Field) {
        let pair = Pair { old: old.ty, new: new.ty };
        self.parts.push(Part { member: Some(name.clone()), suffix: "", pair });
    }

    pub(super) fn has(&self, effect: Effect) -> bool {
        self.changes.iter().any(|change| change.effect == effect)
    }
}

/// Where a pair is used.
#[derive(Clone)]
pub(super) struct Site {
    /// The nearest named type.
    pub owner: Pair,
    /// The member of `owner` that holds the pair.
    pub member: Option<Member>,
    /// What follows the member's name in a path, such as `[]`.
    pub suffix: String,
}

impl Site {
    pub(super) fn of(owner: Pair) -> Self {
        Self { owner, member: None, suffix: String::new() }
    }

    /// The site of a change that was found here.
    pub(super) fn of_change(&self, change: &Change) -> Self {
        Self { member: change.member.clone().or(self.member.clone()), ..self.clone() }
    }

    fn after(&self, part: &Part) -> Self {
        let member = part.member.clone().map(Member::New).or(self.member.clone());
        Self { owner: self.owner, member, suffix: self.suffix.clone() + part.suffix }
    }
}

/// The comparisons made by one set of rules. Types may hold each other, so they form a graph.
pub(super) struct Graph<'a> {
    compare: Box<dyn Fn(Pair) -> Comparison + 'a>,
    known: RefCell<HashMap<Pair, Rc<Comparison>>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(compare: impl Fn(Pair) -> Comparison + 'a) -> Self {
        Self { compare: Box::new(compare), known: RefCell::default() }
    }

    pub(super) fn get(&self, pair: Pair) -> Rc<Comparison> {
        let mut known = self.known.borrow_mut();
        known.entry(pair).or_insert_with(|| Rc::new((self.compare)(pair))).clone()
    }

    /// Whether `start`, or any pair inside it, passes `test`.
    pub(super) fn any(&self, start: Pair, test: impl Fn(Pair, &Comparison) -> bool) -> bool {
        let (mut seen, mut waiting) = (HashSet::from([start]), vec![start]);
        while let Some(pair) = waiting.pop() {
            let comparison = self.get(pair);
            if test(pair, &comparison) {
                return true;
            }
            let parts = comparison.parts.iter().map(|part| part.pair);
            waiting.extend(parts.filter(|part| seen.insert(*part)));
        }
        false
    }

    /// Visits each named pair that `roots` or `more` reach once, and each other pair wherever it is used.
    pub(super) fn visit(
        &self,
        roots: &[Pair],
        more: &[(Site, Pair)],
        mut visit: impl FnMut(&Site, Pair, &Comparison),
    ) {
        let mut seen: HashSet<_> = roots.iter().copied().collect();
        let mut starts: VecDeque<_> = roots.iter().map(|root| (Site::of(*root), *root)).collect();
        starts.extend(more.iter().filter(|(_, pair)| !seen.contains(pair)).cloned());
        while let Some(start) = starts.pop_front() {
            let mut waiting = vec![start];
            while let Some((site, pair)) = waiting.pop() {
                let comparison = self.get(pair);
                visit(&site, pair, &comparison);
                for part in comparison.parts.iter().rev() {
                    if !self.get(part.pair).is_named {
                        waiting.push((site.after(part), part.pair));
                    } else if seen.insert(part.pair) {
                        starts.push_back((Site::of(part.pair), part.pair));
                    }
                }
            }
        }
    }
}
