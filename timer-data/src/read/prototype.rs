//! One prototype: its id, its components, and keys such as `extends`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_schema::{Type, TypeId};
use timer_source::spelling::{folded, is_same_name};

use super::children::is_children;
use super::leaf::boolean;
use super::separators::{NAME_SEPARATORS, items};
use super::{Read, Reader, expected};
use crate::components::{component_name, component_type, components, declared_count, is_foreign};
use crate::format::receiver::{Heading, Receiver};
use crate::ids::CHILD;
use crate::keys::{CHILDREN, KEYWORDS, Keyword, Part};
use crate::meaning::Meaning;
use crate::names::{Members, field_named, without_minus};
use crate::patch::outline::{Entry, Mention};
use crate::patch::target::{Step, Target};
use crate::patch::{Patch, Run};
use crate::report::{TextError, quoted, shortened};
use crate::tree::{Kind, Node};

impl Receiver for Reader<'_> {
    fn prototype(&mut self, node: &Node<'_>) {
        if (node.key == "$schema" && node.is_scalar()) || !self.reserve(0) {
            return;
        }
        let (node, target) =
            (&node.inside_some().unwrap_or(*node), Target::prototype(self.schema, node.key));
        self.note(node.key, || Meaning::Entry);
        self.check_id(node, &target);
        if node.kind == Kind::Null && self.file.layer > 0 {
            let message = "null takes no prototype away: write `{ abstract = true }`";
            self.complain(&target, node.error(message));
        } else if !node.text.is_empty() {
            self.check_name(node, &target);
        }
        if !self.is_for_absent_id(node) {
            self.entry(node, node.children(), None);
        }
    }

    fn blank_row(&mut self, id: &str, at: u32) {
        let row = self.mention(id, at, Meaning::Entry);
        if self.reserve(0) {
            self.outline.blank_rows.push(row);
        }
    }

    fn fits(&self, node: &Node<'_>) -> bool {
        let mut trial = self.trial();
        trial.prototype(node);
        trial.report.errors() == 0
    }

    fn is_near_a_name(&mut self, header: &str, has_id: bool) -> bool {
        self.resembles_a_name(header, has_id)
    }

    fn column<'h>(&mut self, header: &'h str, at: u32) -> Option<Heading<'h>> {
        self.heading(header, at)
    }

    fn is_lenient(&self) -> bool {
        self.is_noting()
    }

    fn repeat(&mut self, first: &str, again: &str) {
        self.note(again, || Meaning::Repeat(first.as_ptr().addr()));
    }

    fn error_in(&mut self, path: &str, error: TextError) {
        self.complain(&Target::prototype(self.schema, path), error);
    }
}

impl Reader<'_> {
    fn check_id(&mut self, node: &Node<'_>, target: &Target<'_>) {
        let id = node.key;
        let message = match self.text(&node.key_as_value()) {
            Err(error) => error.message,
            _ if !id.is_empty() && id.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') => return,
            _ if id.trim().is_empty() => "an id cannot be empty".into(),
            _ if id.starts_with("//") || id.starts_with("/*") || id.starts_with('#') => {
                "this looks like a comment, but would become a prototype: remove it or, in a sheet, start its row with `#`".into()
            }
            _ if id.contains(CHILD) => "only a child's id has `.children.` in it: write `children` inside its owner or, in a sheet, a header such as `children.turret.Gun.damage`".into(),
            _ if id.trim().len() < id.len() => {
                "this id starts or ends with a space or a no-break space: remove that".into()
            }
            _ => return,
        };
        self.complain(target, TextError::new(node.key_at, message));
    }

    /// RON lets any name stand before a prototype's parentheses, but a component's was meant as one.
    #[cold]
    pub(super) fn check_name(&mut self, node: &Node<'_>, target: &Target<'_>) {
        let is_key = |item: Node<'_>| is_same_name(item.key, node.text);
        if node.kind != Kind::Table || node.children().any(is_key) {
            return;
        }
        if node.children().next().is_none()
            || matches!(self.part(node.text), Some(Part::Component(_)))
        {
            let name = shortened(node.text);
            let message =
                format!("the name before a prototype adds no component: write `({name}: ())`");
            self.complain(target, node.error(message));
        }
    }

    /// Whether the entry has `if_present`, and no earlier layer has its id.
    fn is_for_absent_id(&mut self, node: &Node<'_>) -> bool {
        let is_optional = node.children().any(|item| {
            item.key.starts_with(['i', 'I'])
                && self.part(item.key) == Some(Part::Keyword(Keyword::IfPresent))
                && boolean(&item).is_ok_and(|is| is)
        });
        is_optional && !self.is_trial && self.outline.is_absent(node.key, self.file.layer)
    }

    pub(super) fn entry<'n>(
        &mut self,
        node: &Node<'_>,
        items: impl IntoIterator<Item = Node<'n>>,
        child_of: Option<(u32, bool)>,
    ) {
        (self.owner, self.has_edits) = (self.outline.entries.len() as u32, false);
        let (id, start) = (self.outline.intern(node.key), self.start());
        let target = &Target::prototype(self.schema, node.key);
        let (mut seen, mut has_paths) = ([None; KEYWORDS.len()], false);
        let (place, layer, mut children) = (self.place(node.key_at), self.file.layer, Vec::new());
        let mut entry = Entry { id, place, layer, child_of, ..Entry::default() };
        let is_table = matches!(node.kind, Kind::Table | Kind::Empty | Kind::Null | Kind::Broken);
        if !is_table {
            self.complain(target, expected("a table of components", node));
        }
        for item in items.into_iter().filter(|_| is_table) {
            let key = target.join(Step::Name(item.key));
            let part = self.part(item.key);
            self.file.has_data |= part.is_some();
            let read = match part {
                Some(Part::Component(field)) => {
                    // `Unit = true` may stand beside the columns that set its fields.
                    has_paths |= item.is_scalar();
                    let patch = self.component(&item, field, target);
                    self.set(field, patch, item.origin());
                    continue;
                }
                Some(Part::Keyword(keyword)) => {
                    if let Some(first) = seen[keyword as usize].replace(item.key_at) {
                        self.complain_of_repeat(&key, &quoted(item.key), first, item.key_at);
                    }
                    self.keyword(keyword, &item, &mut entry, target)
                }
                None if is_children(item.key) => {
                    self.file.has_data = true;
                    children.push(item);
                    continue;
                }
                None if item.key.contains(['.', '[']) => {
                    has_paths = true;
                    self.path_key(&item, target);
                    continue;
                }
                None => Err(self.not_a_component(node.key, &item)),
            };
            if let Err(error) = read {
                self.complain(&key, error);
            }
        }
        (entry.patch, entry.has_edits) = (self.close(start, has_paths, target), self.has_edits);
        self.outline.add(entry);
        if !children.is_empty() {
            self.children(self.outline.present(id), &children, target);
        }
    }

    fn keyword(
        &mut self,
        keyword: Keyword,
        node: &Node<'_>,
        entry: &mut Entry,
        target: &Target<'_>,
    ) -> Read<()> {
        let node = &node.inside_some().unwrap_or(*node);
        match keyword {
            _ if node.kind == Kind::Broken => {}
            Keyword::Abstract => entry.is_abstract = Some(boolean(node)?),
            Keyword::New => entry.is_new = boolean(node)?,
            Keyword::IfPresent => entry.is_if_present = boolean(node)?,
            Keyword::Reset => entry.reset = self.reset(node, target),
            Keyword::Extends if node.kind == Kind::Empty && self.file.is_yaml => {
                return Err(
                    node.error("nothing follows this key: name a parent, or write `[]` for none")
                );
            }
            Keyword::Extends => {
                let first = self.outline.parents.len();
                self.for_each_id(node, |reader, id, at| {
                    let parent = reader.mention(id, at, Meaning::Parent);
                    reader.outline.parents.push(parent);
                })?;
                entry.parents = Some(Run::new(first, self.outline.parents.len()));
            }
            Keyword::Formerly => self.for_each_id(node, |reader, former, at| {
                reader.note(former, || Meaning::Former);
                let to = Mention { id: reader.outline.present(entry.id), place: reader.place(at) };
                if reader.reserve(0) {
                    reader.outline.rename(former, to, entry.layer, &mut reader.report);
                }
            })?,
        }
        Ok(())
    }

    #[cold]
    fn not_a_component(&mut self, id: &str, item: &Node<'_>) -> TextError {
        let mut message = self.unknown_component(item.key);
        // A prototype is often named after its component, in small letters.
        let is_swapped = self.component_named(id).is_some()
            && (id.starts_with(char::is_uppercase) || item.key.starts_with(char::is_lowercase));
        if is_swapped && !message.ends_with('?') {
            message +=
                &format!("; if it is an id, that comes first: `{}.{id}`", shortened(item.key));
        }
        TextError::new(item.key_at, message)
    }

    /// The paths in `reset`, as one patch.
    fn reset(&mut self, node: &Node<'_>, target: &Target<'_>) -> Patch {
        // A comma or a semicolon may be part of a dictionary's key.
        let listed =
            items(node, if node.text.contains(['"', '{', '(']) { &['|'] } else { NAME_SEPARATORS });
        let lone = (listed.is_none() && node.kind != Kind::Null).then_some(*node);
        let start = self.start();
        for key in listed.into_iter().flatten().chain(lone) {
            let set = match key.is_scalar() {
                _ if !self.reserve(0) => break,
                true => self.set_path(&key, None, target),
                false => Err(expected("a list of paths, such as [\"Unit.hp\"]", &key)),
            };
            if let Err(error) = set {
                self.complain(&target.join(Step::Name("reset")), error);
            }
        }
        self.close(start, true, target)
    }

    pub(super) fn component_in_path(&mut self, name: &str, key: &Node<'_>) -> Read<u32> {
        let place = self.component_named(name).ok_or_else(|| {
            key.error(match is_children(name) {
                true => "a child has a `reset` of its own: write this path from its component on, under `children.NAME.reset`".into(),
                false if self.part(name).is_some() => format!("{} is only set as a whole: write all of it", quoted(name)),
                false => self.unknown_component(name),
            })
        })?;
        self.file.has_data = true;
        Ok(place)
    }

    /// The root also answers to the former names of its components, and then to the keywords.
    #[cold]
    pub(super) fn members_of(&self, ty: TypeId) -> Members {
        let (schema, mut members) = (self.schema, Members::of_type(&self.schema[ty]));
        let count = if ty == schema.root() { components(schema).len() } else { return members };
        for place in 0..declared_count(schema) {
            let label = schema[component_type(schema, place)].label();
            let formers = label.into_iter().flat_map(|label| &label.formerly).map(|name| &**name);
            let global = (component_name(schema, place) == "Globals").then_some("global");
            formers.chain(global).for_each(|name| members.add(&folded(name), place as u32));
        }
        (count as u32..)
            .zip(KEYWORDS)
            .for_each(|(place, (name, _))| members.add(&folded(name), place));
        members
    }

    /// A component that is itself called `Extends` or `Abstract` is written with its capital. One
    /// that has another keyword's name wins in any spelling.
    pub(super) fn part(&mut self, key: &str) -> Option<Part> {
        if let Some((_, keyword)) = KEYWORDS[..2].iter().find(|(name, _)| *name == key) {
            let schema = self.schema;
            let place = || components(schema).len() as u32 + *keyword as u32;
            self.note(key, || Meaning::Member(schema.root(), Some(place())));
            return Some(Part::Keyword(*keyword));
        }
        let place = self.member(self.schema.root(), key)?;
        let keyword = (place as usize).checked_sub(components(self.schema).len());
        Some(keyword.map_or(Part::Component(place), |at| Part::Keyword(KEYWORDS[at].1)))
    }

    pub(super) fn component_named(&mut self, name: &str) -> Option<u32> {
        if let Part::Component(place) = self.part(name)? { Some(place) } else { None }
    }

    pub(super) fn components_with_field(&self, name: &str) -> Vec<usize> {
        let fields = |place| self.schema[component_type(self.schema, place)].fields();
        let places = 0..declared_count(self.schema);
        places.filter(|place| field_named(fields(*place), name).is_some()).collect()
    }

    pub(super) fn unknown_component(&self, key: &str) -> String {
        self.unknown_key("component", key, &[])
    }

    /// The message for a key that is no component, no keyword and none of `others`.
    #[cold]
    pub(super) fn unknown_key(&self, what: &str, key: &str, others: &[&str]) -> String {
        let schema = self.schema;
        let (places, unknown) =
            (0..components(schema).len(), || format!("unknown {what} {}", quoted(key)));
        if let Some(name) = without_minus(key).map(shortened) {
            return format!("{}: to take a component away, write `{name} = false`", unknown());
        }
        let paths = components(schema).iter().filter(|it| is_foreign(it)).map(|it| &*it.label.name);
        let has_name =
            |path: &&str| path.rsplit_once("::").is_some_and(|it| is_same_name(it.1, key));
        if let paths @ [_, _, ..] = &paths.filter(has_name).collect::<Vec<_>>()[..] {
            return format!(
                "several components are called {}: write `\"{}\"`",
                quoted(key),
                paths.join("\"` or `\"")
            );
        }
        if !self.report.wants_hint(places.len()) {
            return unknown();
        }
        if let Some(&place) = self.components_with_field(key).first() {
            let name = component_name(schema, place);
            return format!("{}: did you mean `{name}.{key}`?", unknown());
        }
        let names = others.iter().copied().chain(places.map(|place| component_name(schema, place)));
        self.unknown(what, key, names.chain(KEYWORDS.map(|(name, _)| name)).chain([CHILDREN]))
    }

    /// Gives `take` each id of a list, or a lone one, with its offset.
    fn for_each_id(
        &mut self,
        node: &Node<'_>,
        mut take: impl FnMut(&mut Self, &str, u32),
    ) -> Read<()> {
        let mut one = |node: Node<'_>| {
            if !node.is_scalar() {
                return Err(expected("a prototype's id, or a list of ids", &node));
            }
            if node.text.contains(CHILD) {
                return Err(expected("the id of a prototype that is no child", &node));
            }
            take(self, self.text(&node)?, node.at);
            Ok(())
        };
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        match node.kind {
            Kind::Null => Ok(()),
            Kind::Scalar if node.text.is_empty() => Ok(()),
            Kind::Cell(_) if node.text.bytes().all(is_plain) => one(*node),
            _ => match items(node, NAME_SEPARATORS) {
                Some(mut ids) => ids.try_for_each(one),
                None => one(*node),
            },
        }
    }

    /// `true` adds a component and sets nothing. `false` or null takes an inherited one away.
    fn component(&mut self, node: &Node<'_>, place: u32, outer: &Target<'_>) -> Patch {
        let (schema, ty) = (self.schema, component_type(self.schema, place as usize));
        let target = &outer.join(Step::Part(place)).of_type(ty);
        self.note_value(node, target);
        let is_present = match (&schema[target.ty], node.kind) {
            (Type::Bool, _) => None,
            (_, Kind::Scalar | Kind::Cell(_))
                if node.text.eq_ignore_ascii_case("false")
                    && is_foreign(&components(schema)[place as usize]) =>
            {
                Some(false)
            }
            (Type::Struct(_), Kind::Scalar | Kind::Cell(_) | Kind::List) => boolean(node).ok(),
            (Type::Opaque(_), Kind::Scalar | Kind::Cell(_)) => boolean(node).ok().filter(|is| !is),
            _ => None,
        };
        match is_present {
            Some(true) => Patch::NO_PARTS,
            Some(false) => self.absent(),
            None if matches!(node.kind, Kind::Empty | Kind::Table) && node.text.is_empty() => {
                let inner =
                    self.try_read(node, target).unwrap_or_else(|it| self.complain(target, it));
                self.present(inner)
            }
            None => {
                self.optional(node, target).unwrap_or_else(|error| self.complain(target, error))
            }
        }
    }
}
