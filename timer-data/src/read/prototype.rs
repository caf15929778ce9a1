//! One prototype: its id, `extends`, `abstract` and components.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::path::{Path, PathStep};
use timer_schema::Type;
use timer_source::spelling::is_same_name;

use super::collection::{NAME_SEPARATORS, items};
use super::leaf::boolean;
use super::path_key::Leaf;
use super::{Read, Reader, expected};
use crate::components::{component_name, component_type, components};
use crate::format::receiver::{Heading, Receiver};
use crate::names::without_minus;
use crate::patch::edit::Edit;
use crate::patch::outline::{Entry, Mention};
use crate::patch::target::Target;
use crate::patch::{Patch, Run, Setting};
use crate::report::{TextError, quoted, shortened};
use crate::tree::{Kind, Node};

/// What a key of a prototype stands for.
pub(super) enum Part {
    Extends,
    Abstract,
    Reset,
    Component(u32),
}

impl Receiver for Reader<'_> {
    fn prototype(&mut self, node: &Node<'_>) {
        if (node.key == "$schema" && node.is_scalar()) || !self.reserve(0) {
            return;
        }
        let (node, path) =
            (&node.inside_some().unwrap_or(*node), Path::ROOT.join(PathStep::Name(node.key)));
        self.check_id(node, &path);
        if !node.text.is_empty() {
            self.check_name(node, &path);
        }
        self.entry(node, &path);
    }

    fn empty_row(&mut self, id: &str, at: u32) {
        if self.outline.ids.find(id).and_then(|id| self.outline.get(id)).is_none() {
            let message = "this row has an id and nothing else, and becomes an empty prototype: if it is a heading, put `#` before it";
            self.warn(&Path::ROOT.join(PathStep::Name(id)), at, message);
        }
    }

    fn column<'h>(&mut self, header: &'h str, at: u32) -> Option<Heading<'h>> {
        self.heading(header, at)
    }

    fn error(&mut self, error: TextError) {
        self.complain(&Path::ROOT, error);
    }

    fn warning(&mut self, warning: TextError) {
        self.warn(&Path::ROOT, warning.at, warning.message);
    }
}

impl Reader<'_> {
    fn check_id(&mut self, node: &Node<'_>, path: &Path<'_>) {
        let id = node.key;
        if id.chars().all(char::is_whitespace) {
            self.complain(path, TextError::new(node.key_at, "an id cannot be empty"));
        } else if let Err(error) = self.text(&node.key_as_value()) {
            self.complain(path, error);
        } else if id.starts_with("//") || id.starts_with("/*") || id.starts_with('#') {
            let message = "this looks like a comment, but becomes a prototype: remove it or, in a sheet, start its row with `#`";
            self.warn(path, node.key_at, message);
        } else if id.trim().len() < id.len() {
            self.warn(
                path,
                node.key_at,
                "this id starts or ends with a space or a no-break space, which is part of it",
            );
        }
    }

    /// RON lets any name stand before a prototype's parentheses, but a component's was meant as one.
    #[cold]
    fn check_name(&mut self, node: &Node<'_>, path: &Path<'_>) {
        let is_key = |item: Node<'_>| is_same_name(item.key, node.text);
        if node.kind != Kind::Table || node.children().any(is_key) {
            return;
        }
        let name = shortened(node.text);
        let message =
            format!("the name before a prototype adds no component: write `({name}: ())`");
        match (self.part(node.text), node.children().next()) {
            (Some(Part::Component(_)), None) => {
                self.complain(path, TextError::new(node.at, message));
            }
            (Some(Part::Component(_)), _) | (_, None) => self.warn(path, node.at, message),
            _ => {}
        }
    }

    fn entry(&mut self, node: &Node<'_>, path: &Path<'_>) {
        self.owner = self.outline.entries.len() as u32;
        let (id, first_edit) = (self.outline.ids.intern(node.key), self.outline.edits.len());
        let (start, first_parent) = (self.writer.patches.open.len(), self.outline.parents.len());
        let (mut is_abstract, mut reset, mut has_paths) = (None, Patch::NO_FIELDS, false);
        let [mut extends_at, mut abstract_at, mut reset_at] = [None; 3];
        let is_table = matches!(node.kind, Kind::Table | Kind::Empty | Kind::Null | Kind::Broken);
        if !is_table {
            self.complain(path, expected("a table of components", node));
        }
        for item in node.children().filter(|_| is_table) {
            let key_path = path.join(PathStep::Name(item.key));
            let (seen, read) = match self.part(item.key) {
                Some(Part::Component(field)) => {
                    let patch = self.component(&item, field, path);
                    let setting = Setting { field, patch, owner: self.owner, at: item.origin() };
                    self.writer.patches.open.push(setting);
                    continue;
                }
                Some(Part::Extends) => (&mut extends_at, self.extends(&item, &key_path)),
                Some(Part::Abstract) => {
                    (&mut abstract_at, boolean(&item).map(|is| is_abstract = Some(is)))
                }
                Some(Part::Reset) => {
                    (&mut reset_at, self.reset(&item, path).map(|patch| reset = patch))
                }
                None => {
                    let setting = match Leaf::of(&item) {
                        Some(leaf) => self.component_along(leaf, path),
                        None => Err(self.not_a_component(node.key, &item)),
                    };
                    match setting {
                        Ok(setting) => self.writer.patches.open.push(setting),
                        Err(error) => drop(self.complain(&key_path, error)),
                    }
                    has_paths = true;
                    continue;
                }
            };
            if let Some(first) = seen.replace(item.key_at) {
                self.complain_of_repeat(&key_path, &quoted(item.key), first, item.key_at);
            }
            if let (Err(error), false) = (read, item.kind == Kind::Broken) {
                self.complain(&key_path, error);
            }
        }
        let schema = self.schema;
        let patch = if has_paths {
            let settings = self.writer.patches.open.split_off(start);
            self.join_fields(settings, components(schema), path)
        } else {
            self.close_fields(start, path, |field| component_name(schema, field as usize))
        };
        let entry = Entry {
            id,
            place: self.place(node.key_at),
            layer: self.file.layer,
            reset,
            patch,
            has_edits: self.outline.edits.len() > first_edit,
            inherited: Patch::NO_FIELDS,
            next: None,
        };
        let parents = extends_at.map(|_| Run::new(first_parent, self.outline.parents.len()));
        self.outline.define(entry, parents, is_abstract, &mut self.report);
    }

    #[cold]
    fn not_a_component(&mut self, id: &str, item: &Node<'_>) -> TextError {
        let mut message = self.unknown_component(item.key);
        if self.member(self.schema.root(), id).is_some()
            && self.component_with_field(item.key).is_none()
        {
            message +=
                &format!("; if it is an id, that comes first: `{}.{id}`", shortened(item.key));
        }
        TextError::new(item.key_at, message)
    }

    /// The paths in `reset`, as one patch.
    fn reset(&mut self, node: &Node<'_>, path: &Path<'_>) -> Read {
        let node = &node.inside_some().unwrap_or(*node);
        // A comma or a semicolon may be part of a dictionary's key.
        let listed =
            items(node, if node.text.contains(['"', '{', '(']) { &['|'] } else { NAME_SEPARATORS });
        let lone = (listed.is_none() && node.kind != Kind::Null).then_some(*node);
        let mut settings = Vec::new();
        for key in listed.into_iter().flatten().chain(lone) {
            if !key.is_scalar() {
                return Err(expected("a list of paths, such as [\"Unit.hp\"]", &key));
            }
            match self.component_along(Leaf { key, value: None }, path) {
                Ok(setting) if self.reserve(0) => settings.push(setting),
                Ok(_) => break,
                Err(error) => drop(self.complain(&path.join(PathStep::Name("reset")), error)),
            }
        }
        Ok(self.join_fields(settings, components(self.schema), path))
    }

    /// Follows a path that starts with a component.
    fn component_along(&mut self, leaf: Leaf<'_>, outer: &Path<'_>) -> Read<Setting> {
        let (schema, (name, rest)) = (self.schema, leaf.split()?);
        let Some(Part::Component(place)) = self.part(name) else {
            return Err(leaf.error(self.unknown_component(name)));
        };
        let path = outer.join(PathStep::Name(component_name(schema, place as usize)));
        if !rest.is_empty() {
            let target = Target::of(&components(schema)[place as usize], &path);
            return self.setting_along(place, &rest, leaf, target);
        }
        // A component's own default is to be absent, so each of its fields is reset instead.
        let Type::Struct(record) = &schema[component_type(schema, place as usize)] else {
            return Err(leaf.error(format!("name the fields of {} to reset", quoted(name))));
        };
        let (start, patch) = (self.writer.patches.open.len(), self.edit(Edit::Reset));
        let setting = Setting { field: place, patch, owner: self.owner, at: leaf.key.at };
        let fields = (0..record.fields.len() as u32).map(|field| Setting { field, ..setting });
        self.writer.patches.open.extend(fields);
        Ok(Setting { patch: self.writer.patches.close(start), ..setting })
    }

    /// A component that is itself called `Extends` or `Abstract` is written with its capital. One
    /// that is called `Reset` wins in any spelling.
    pub(super) fn part(&mut self, key: &str) -> Option<Part> {
        let root = self.schema.root();
        match key {
            "extends" => Some(Part::Extends),
            "abstract" => Some(Part::Abstract),
            _ => self.member(root, key).map(Part::Component).or_else(|| match key {
                _ if without_minus(key).is_some() => None,
                _ if is_same_name(key, "extends") => Some(Part::Extends),
                _ if is_same_name(key, "abstract") => Some(Part::Abstract),
                _ => (self.renamed_component(key).map(Part::Component))
                    .or(is_same_name(key, "reset").then_some(Part::Reset)),
            }),
        }
    }

    /// By the former name of its type, or `global` as the declaration spells it.
    fn renamed_component(&mut self, key: &str) -> Option<u32> {
        let schema = self.schema;
        if is_same_name(key, "global") {
            return self.member(schema.root(), "globals");
        }
        (0..components(schema).len() as u32).find(|place| {
            let label = schema[component_type(schema, *place as usize)].label();
            label.is_some_and(|label| label.formerly.iter().any(|former| is_same_name(former, key)))
        })
    }

    pub(super) fn component_with_field(&self, name: &str) -> Option<usize> {
        let schema = self.schema;
        (0..components(schema).len()).find(|place| match &schema[component_type(schema, *place)] {
            Type::Struct(record) => {
                record.fields.iter().any(|field| is_same_name(&field.label.name, name))
            }
            _ => false,
        })
    }

    #[cold]
    pub(super) fn unknown_component(&self, key: &str) -> String {
        let schema = self.schema;
        let (places, unknown) =
            (0..components(schema).len(), || format!("unknown component {}", quoted(key)));
        if let Some(name) = without_minus(key).map(shortened) {
            return format!("{}: to take a component away, write `{name} = false`", unknown());
        }
        if !self.report.wants_hint(places.len()) {
            return unknown();
        }
        if let Some(place) = self.component_with_field(key) {
            return format!(
                "{}: did you mean `{}.{key}`?",
                unknown(),
                component_name(schema, place)
            );
        }
        let names = places.map(|place| component_name(schema, place));
        self.unknown("component", key, names.chain(["extends", "abstract", "reset"]))
    }

    fn extends(&mut self, node: &Node<'_>, path: &Path<'_>) -> Read<()> {
        let node = &node.inside_some().unwrap_or(*node);
        if node.kind == Kind::Empty && self.file.is_yaml && self.file.layer > 0 {
            let message = "nothing follows this key, which takes away the parents of earlier layers: write `[]` if that is meant";
            self.warn(path, node.at, message);
        }
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        match node.kind {
            Kind::Null => Ok(()),
            Kind::Scalar if node.text.is_empty() => Ok(()),
            Kind::Cell(_) if node.text.bytes().all(is_plain) => self.parent(node),
            _ => match items(node, NAME_SEPARATORS) {
                Some(mut parents) => parents.try_for_each(|parent| self.parent(&parent)),
                None => self.parent(node),
            },
        }
    }

    fn parent(&mut self, node: &Node<'_>) -> Read<()> {
        if !node.is_scalar() {
            return Err(expected("a prototype's id, or a list of ids", node));
        }
        let id = self.outline.ids.intern(self.text(node)?);
        self.outline.parents.push(Mention { id, place: self.place(node.at) });
        Ok(())
    }

    /// `true` adds a component and sets nothing. `false` or null takes an inherited one away.
    fn component(&mut self, node: &Node<'_>, place: u32, outer: &Path<'_>) -> Patch {
        let schema = self.schema;
        let path = outer.join(PathStep::Name(component_name(schema, place as usize)));
        let target =
            Target { ty: component_type(schema, place as usize), field: None, path: &path };
        let is_present = match (&schema[target.ty], node.kind) {
            (Type::Struct(_), Kind::Scalar | Kind::Cell(_) | Kind::List) => boolean(node).ok(),
            (Type::Opaque(_), Kind::Scalar | Kind::Cell(_)) => boolean(node).ok().filter(|is| !is),
            _ => None,
        };
        match is_present {
            Some(true) => Patch::NO_FIELDS,
            Some(false) => self.absent(),
            None if node.kind == Kind::Empty => {
                let inner = self.read(node, target);
                self.present(inner)
            }
            None => self.optional(node, target).unwrap_or_else(|error| self.complain(&path, error)),
        }
    }
}
