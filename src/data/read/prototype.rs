//! One prototype: its id, `extends`, `abstract` and components.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::__private::schema::{Notation, Type, TypeId};
use timer_runtime::Span;

use super::collection::{NAME_SEPARATORS, items};
use super::leaf::boolean;
use super::{Path, Read, Reader, Target, expected};
use crate::data::catalog::{component_name, component_type, components};
use crate::data::format::Receiver;
use crate::data::names::{is_same_name, unknown};
use crate::data::outline::{Definition, Mention};
use crate::data::patch::{Patch, Run, Setting};
use crate::data::report::{Mistake, quoted, shortened};
use crate::data::tree::{Kind, Node};

/// What a key of a prototype stands for.
enum Part {
    Extends,
    Abstract,
    Component(u32),
}

impl Receiver for Reader<'_> {
    fn prototype(&mut self, node: &Node<'_>) {
        if node.key == "$schema" && node.is_scalar() {
            return;
        }
        let path = Path::Id(node.key);
        if node.key.chars().all(char::is_whitespace) {
            self.complain(&path, Mistake::new(node.key_at, "an id cannot be empty"));
        } else if let Err(mistake) = self.text(&node.key_as_value()) {
            self.complain(&path, mistake);
        }
        self.owner = self.outline.ids.intern(node.key);
        let definition = self.definition(node, &path);
        self.outline.define(self.owner, definition, &mut self.report);
    }

    fn column(&mut self, path: &[&str], unit: Option<&str>, at: u32) -> bool {
        if let [name] = path
            && self.is_for_notes(name)
        {
            return false;
        }
        let Err(message) = self.follow_column(path, unit) else { return true };
        self.complain(&Path::Id(&path.join(".")), Mistake::new(at, message));
        false
    }

    fn mistake(&mut self, mistake: Mistake) {
        self.complain(&Path::Id(""), mistake);
    }
}

impl Reader<'_> {
    fn definition(&mut self, node: &Node<'_>, path: &Path<'_>) -> Definition {
        let (start, first_parent) = (self.writer.patches.open.len(), self.outline.parents.len());
        let (mut is_abstract, mut extends_at, mut abstract_at) = (false, None, None);
        let is_table = matches!(node.kind, Kind::Table | Kind::Empty | Kind::Null | Kind::Broken);
        if !is_table {
            self.complain(path, expected("a table of components", node));
        }
        for item in node.children().filter(|_| is_table) {
            let key_path = Path::Field(path, item.key);
            let (seen, read) = match self.part(item.key) {
                Some(Part::Component(field)) => {
                    let patch = self.component(&item, field, path);
                    let setting = Setting { field, patch, owner: self.owner, at: item.key_at };
                    self.writer.patches.open.push(setting);
                    continue;
                }
                Some(Part::Extends) => (&mut extends_at, self.extends(&item)),
                Some(Part::Abstract) => {
                    (&mut abstract_at, boolean(&item).map(|is| is_abstract = is))
                }
                None => {
                    let message = match self.member(self.schema.root(), node.key) {
                        Some(_) if self.component_with_field(item.key).is_none() => {
                            let (id, component) = (shortened(item.key), node.key);
                            format!(
                                "{}; if it is an id, that comes first: `{id}.{component}`",
                                self.unknown_component(item.key)
                            )
                        }
                        _ => self.unknown_component(item.key),
                    };
                    self.complain(&key_path, Mistake::new(item.key_at, message));
                    continue;
                }
            };
            if let Some(first) = seen.replace(item.key_at) {
                self.complain_of_repeat(&key_path, &quoted(item.key), first, item.key_at);
            }
            if let (Err(mistake), false) = (read, item.kind == Kind::Broken) {
                self.complain(&key_path, mistake);
            }
        }
        let schema = self.schema;
        Definition {
            place: self.place(node.key_at),
            is_abstract,
            parents: Run::new(first_parent, self.outline.parents.len()),
            patch: self.close_fields(start, path, |field| component_name(schema, field as usize)),
        }
    }

    /// A component that is itself called `Extends` or `Abstract` is written with its capital.
    fn part(&mut self, key: &str) -> Option<Part> {
        let root = self.schema.root();
        match key {
            "extends" => Some(Part::Extends),
            "abstract" => Some(Part::Abstract),
            _ => self.member(root, key).map(Part::Component).or_else(|| match key {
                _ if is_same_name(key, "extends") => Some(Part::Extends),
                _ if is_same_name(key, "abstract") => Some(Part::Abstract),
                _ => self.renamed_component(key).map(Part::Component),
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

    fn component_with_field(&self, name: &str) -> Option<usize> {
        let schema = self.schema;
        (0..components(schema).len()).find(|place| match &schema[component_type(schema, *place)] {
            Type::Struct(record) => {
                record.fields.iter().any(|field| is_same_name(&field.label.name, name))
            }
            _ => false,
        })
    }

    /// Whether a column is plainly for people, and could not be meant for the game.
    fn is_for_notes(&mut self, name: &str) -> bool {
        let singular = name.trim_end_matches(['s', 'S']);
        ["note", "comment", "remark"].iter().any(|known| is_same_name(singular, known))
            && self.part(name).is_none()
            && self.component_with_field(name).is_none()
    }

    #[cold]
    fn unknown_component(&self, key: &str) -> String {
        let schema = self.schema;
        let places = 0..components(schema).len();
        if !self.report.wants_hints() {
            return format!("unknown component {}", quoted(key));
        }
        if let Some(place) = self.component_with_field(key) {
            let component = component_name(schema, place);
            return format!("unknown component {}: did you mean `{component}.{key}`?", quoted(key));
        }
        let names = places.map(|place| component_name(schema, place));
        unknown("component", key, &names.chain(["extends", "abstract"]).collect::<Vec<_>>())
    }

    fn extends(&mut self, node: &Node<'_>) -> Read<()> {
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
        let path = Path::Field(outer, component_name(schema, place as usize));
        let target =
            Target { ty: component_type(schema, place as usize), field: None, path: &path };
        let is_present = match (&schema[target.ty], node.kind) {
            (Type::Struct(_), Kind::Scalar | Kind::Cell(_)) => boolean(node).ok(),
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
            None => {
                self.optional(node, target).unwrap_or_else(|mistake| self.complain(&path, mistake))
            }
        }
    }

    /// Checks the names in a CSV header, as far as they lead through structs.
    fn follow_column(&mut self, path: &[&str], unit: Option<&str>) -> Result<(), String> {
        let schema = self.schema;
        let mut ty: TypeId = match self.part(path[0]) {
            Some(Part::Component(place)) => component_type(schema, place as usize),
            Some(_) => return Ok(()),
            None if path.len() > 1 => return Err(self.unknown_component(path[0])),
            None => {
                return Err(
                    self.unknown_component(path[0]) + " (a column for notes starts with `#`)"
                );
            }
        };
        for name in &path[1..] {
            if let Type::Option(item) = schema[ty] {
                ty = item;
            }
            let Type::Struct(record) = &schema[ty] else { break };
            let place =
                self.member(ty, name).ok_or_else(|| self.unknown_field(name, &record.fields))?;
            ty = record.fields[place as usize].ty;
        }
        while let Type::Option(item) | Type::List(item) | Type::Array(item, _) = schema[ty] {
            ty = item;
        }
        // Any other text in brackets is a remark, and `(m)` is more often metres than minutes.
        let time_unit = unit.filter(|unit| Span::is_unit(unit) && !unit.eq_ignore_ascii_case("m"));
        let is_timeless = match schema.spelling(ty) {
            Some(spelling) => matches!(spelling.notation, Notation::Number(_) | Notation::Text),
            None => matches!(
                schema[ty],
                Type::Int(_) | Type::F32 | Type::F64 | Type::Bool | Type::Text(_)
            ),
        };
        match time_unit {
            Some(unit) if is_timeless => Err(format!(
                "`({unit})` would do nothing: this field is a `{}`, not a timer or a `Span`",
                schema.type_name(ty)
            )),
            _ => Ok(()),
        }
    }
}
