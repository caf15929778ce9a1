//! The schemas that a model's generated code would describe, for tools that have only the text.

use std::collections::HashMap;

use timer_schema::{
    self as schema, ConstantId, Flag, Flags, FlagsType, Label, Name, Record, Schema, SchemaBuilder,
    TypeId, Value, VariantType,
};

use crate::model::{Declared, Field, Literal, Model, Notes, Role, Shape, Type};

/// Which of a declaration's two types is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    State,
    Prototype,
}

impl Model {
    /// The schema of `ComponentsPrototype`, which data files are read against. With no component
    /// declared, that has no fields.
    pub fn prototype_schema(&self) -> Schema {
        let mut describer = Describer::new(self);
        let root = match self.components() {
            Some(id) => describer.declared(id, Form::Prototype),
            None => describer.builder.add(schema::Type::record("Components", [])),
        };
        describer.finish(root)
    }

    /// A schema of all state types. Its root is a tuple with one field for each, named after it.
    pub fn state_schema(&self) -> Schema {
        let mut describer = Describer::new(self);
        let types = self.types.iter().enumerate().filter(|(_, declared)| !declared.is_duplicate);
        let fields = types.map(|(id, declared)| {
            let label = Label::new(declared.name.text.clone());
            schema::Field::new(label, describer.declared(id, Form::State))
        });
        let root = schema::Type::record("", fields.collect::<Vec<_>>());
        let root = describer.builder.add(root);
        describer.finish(root)
    }

    /// The schema of one state type, by its name in Rust.
    pub fn state_schema_of(&self, name: &str) -> Option<Schema> {
        let id = self.types.iter().position(|declared| declared.name.text == name)?;
        let mut describer = Describer::new(self);
        let root = describer.declared(id, Form::State);
        Some(describer.finish(root))
    }
}

struct Describer<'a> {
    model: &'a Model,
    builder: SchemaBuilder,
    constants: Vec<(ConstantId, Value)>,
    places: HashMap<(usize, Form), TypeId>,
    /// Types with an id and no description yet. A work list avoids deep recursion.
    pending: Vec<(usize, Form, TypeId)>,
}

impl<'a> Describer<'a> {
    fn new(model: &'a Model) -> Self {
        Describer {
            model,
            builder: SchemaBuilder::default(),
            constants: Vec::new(),
            places: HashMap::new(),
            pending: Vec::new(),
        }
    }

    fn finish(mut self, root: TypeId) -> Schema {
        while let Some((id, form, place)) = self.pending.pop() {
            let ty = self.describe(&self.model.types[id], form);
            self.builder.define(place, ty);
        }
        self.builder.version(self.model.save_version);
        Schema::new(self.builder.finish(root), self.constants)
    }

    /// A literal may leave out fields, so it is kept as a value and has no bytes.
    fn constant(&mut self, ty: TypeId, value: Value) -> ConstantId {
        let id = self.builder.add_constant((ty, Vec::new()));
        self.constants.push((id, value));
        id
    }

    fn declared(&mut self, id: usize, form: Form) -> TypeId {
        let form = if self.model.types[id].role == Role::Enum { Form::Prototype } else { form };
        *self.places.entry((id, form)).or_insert_with(|| {
            let place = self.builder.reserve();
            self.pending.push((id, form, place));
            place
        })
    }

    fn describe(&mut self, declared: &Declared, form: Form) -> schema::Type {
        let name = label(&declared.name.text, &declared.notes, form);
        match &declared.shape {
            Shape::Record(fields) => schema::Type::record(name, self.fields(fields, form)),
            Shape::Choice { variants, default, .. } => {
                let variants = variants
                    .iter()
                    .filter(|variant| variant.payload.iter().all(|field| is_in(field, form)));
                let variants = variants.map(|variant| VariantType {
                    label: label(&variant.name.text, &variant.notes, form),
                    aliases: variant
                        .aliases
                        .iter()
                        .map(|(alias, _)| Name::copied(&alias.text))
                        .collect(),
                    fields: self.fields(variant.payload.as_slice(), form),
                });
                schema::Type::choice(name, *default, variants.collect::<Vec<_>>())
            }
            Shape::Flags { width, .. } => schema::Type::Flags(flags_type(declared, *width)),
        }
    }

    fn fields(&mut self, fields: &[Field], form: Form) -> Vec<schema::Field> {
        let describe = |field: &Field| {
            let label = label(&field.name.text, &field.notes, form);
            let mut described = schema::Field::new(label, self.ty(&field.ty, form));
            described.start_only = field.start_only;
            let ty = described.ty;
            let default = field.default.as_ref().and_then(|default| self.value(&field.ty, default));
            described.default = default.map(|default| self.constant(ty, default));
            let range = field.range.as_ref().filter(|_| form == Form::Prototype);
            let range = range.and_then(|(min, max)| Some([min.value()?, max.value()?]));
            described.range = range.map(|range| range.map(|limit| self.constant(ty, limit)));
            described
        };
        fields.iter().filter(|field| is_in(field, form)).map(describe).collect()
    }

    fn ty(&mut self, ty: &Type, form: Form) -> TypeId {
        let described = match ty {
            Type::Bool => schema::Type::Bool,
            Type::Int(int) => schema::Type::Int(*int),
            Type::Text(text) => schema::Type::Text(*text),
            Type::BitSet(bits) => schema::Type::BitSet(*bits),
            Type::Builtin(builtin, _) => match form {
                Form::State => return (builtin.describe)(&mut self.builder),
                Form::Prototype => return (builtin.describe_prototype)(&mut self.builder),
            },
            Type::Declared(id) => return self.declared(*id, form),
            Type::Imported(id) => {
                schema::Type::Opaque(Name::copied(&self.model.imports[*id].name.text))
            }
            Type::Option(item) => schema::Type::Option(self.ty(item, form)),
            Type::Array(item, length) => schema::Type::Array(self.ty(item, form), *length),
            Type::List(item) => schema::Type::List(self.ty(item, form)),
            Type::Set(item) => schema::Type::Set(self.ty(item, Form::State)),
            Type::Map(key, value) => {
                schema::Type::Map(self.ty(key, Form::State), self.ty(value, form))
            }
            Type::Unknown => schema::Type::Opaque(Name::default()),
        };
        self.builder.add(described)
    }

    /// `None` for a value of an imported type.
    fn value(&self, ty: &Type, literal: &Literal) -> Option<Value> {
        let each = |ty: &Type, items: &[Literal]| {
            items.iter().map(|item| self.value(ty, item)).collect::<Option<Vec<_>>>()
        };
        Some(match (ty, literal) {
            (Type::Declared(id), Literal::Variant(at)) => {
                let declared = &self.model.types[*id];
                let record = Record::new(&declared.variants()[*at].name.text);
                timer_schema::Variant::from_parts(Name::copied(&declared.name.text), record).into()
            }
            (Type::Declared(id), Literal::Flags(bits)) => {
                let declared = &self.model.types[*id];
                let Shape::Flags { width, .. } = declared.shape else { return None };
                Flags::from_bits(&flags_type(declared, width), *bits).into()
            }
            (_, Literal::Option(None)) => Value::Option(None),
            (Type::Option(ty), Literal::Option(Some(item))) => {
                Value::Option(Some(Box::new(self.value(ty, item)?)))
            }
            (Type::Array(ty, length), Literal::Repeat(item)) => {
                Value::Array(vec![self.value(ty, item)?; *length as usize])
            }
            (Type::Array(ty, _), Literal::Items(items)) => Value::Array(each(ty, items)?),
            (Type::List(ty), Literal::Items(items)) => Value::List(each(ty, items)?),
            (Type::Declared(id), Literal::Record(given)) => {
                let declared = &self.model.types[*id];
                let fields: Vec<_> = declared.fields().collect();
                let given = given.iter().filter_map(|(at, literal)| {
                    Some((
                        Name::copied(&fields[*at].name.text),
                        self.value(&fields[*at].ty, literal)?,
                    ))
                });
                Record::from_parts(Name::copied(&declared.name.text), given.collect()).into()
            }
            _ => return literal.value(),
        })
    }
}

fn is_in(field: &Field, form: Form) -> bool {
    if form == Form::State { field.in_state } else { field.in_prototype }
}

fn flags_type(declared: &Declared, width: u8) -> FlagsType {
    let flags = declared.variants().iter().map(|flag| {
        Flag::new(label(&flag.name.text, &flag.notes, Form::Prototype), flag.value as u64)
    });
    let label = label(&declared.name.text, &declared.notes, Form::Prototype);
    FlagsType { label, width, flags: flags.collect() }
}

/// Only designers need docs and inspector attributes, so a state type's description has none.
fn label(name: &str, notes: &Notes, form: Form) -> Label {
    let names = |names: &[String]| names.iter().map(|name| Name::copied(name)).collect();
    let label = Label {
        formerly: names(&notes.formerly),
        removed: names(&notes.removed),
        moved_from: names(&notes.moved_from),
        ..Label::new(name.to_owned())
    };
    match form {
        Form::State => label,
        Form::Prototype => {
            Label { attributes: names(&notes.inspector), docs: notes.description().into(), ..label }
        }
    }
}
