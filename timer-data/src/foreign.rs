//! An engine's own components, which a schema can have beside the declared ones.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::{ComponentSet, Save};
use timer_schema::{Field, Label, Name, Notation, Schema, SchemaBuilder, Spelling, Type, TypeId};
use timer_source::spelling::folded;

use crate::components::FOREIGN;
pub use crate::components::ROTATION;
pub use crate::ids::CHILD;
use crate::keys::{CHILDREN, KEYWORDS};

/// The text form of an engine's type that data files cannot set.
pub const UNSETTABLE: Spelling = Spelling {
    notation: Notation::Text,
    expected: "nothing",
    example: "`{}`",
    pattern: "",
    parse: |_, _| {
        Err("reflection cannot see into this field's type, so only code can set it".into())
    },
    print: |_| None,
    check: |_| Ok(()),
};

/// A component that is known only when the game runs.
#[derive(Debug)]
pub struct Foreign {
    /// The name that data files use, unless it is taken.
    pub name: &'static str,
    /// The name that always works.
    pub path: &'static str,
    /// Its type in the builder.
    pub ty: TypeId,
}

/// The schema of `C`'s prototypes, with further components after those of `C`.
pub fn schema_with<C: ComponentSet>(mut builder: SchemaBuilder, foreign: &[Foreign]) -> Schema {
    let declared = C::Prototype::describe(&mut builder);
    let mut fields: Vec<_> =
        builder.get(declared).clone().fields_mut().map(|it| it.clone()).collect();
    // A struct with no fields has one byte, which reads as one absent component.
    if fields.is_empty() {
        let nothing = Option::<()>::describe(&mut builder);
        fields.push(Field::new("(none)", nothing));
    }
    let mut uses = BTreeMap::<String, u32>::new();
    let taken =
        fields.iter().flat_map(|field| field.label.formerly.iter().chain([&field.label.name]));
    let keys = KEYWORDS.iter().map(|(name, _)| *name).chain([CHILDREN]);
    for name in taken.map(|name| &**name).chain(keys).chain(foreign.iter().map(|it| it.name)) {
        *uses.entry(folded(name)).or_default() += 1;
    }
    for &Foreign { name, path, ty } in foreign {
        let name = if uses[&folded(name)] == 1 { name } else { path };
        let (formerly, attributes) = ([path.into()].into(), [Name::from(FOREIGN)].into());
        let option = builder.reserve();
        builder.define(option, Type::Option(ty));
        fields.push(Field::new(Label { formerly, attributes, ..name.into() }, option));
    }
    let root = builder.add(Type::record("Components", fields));
    Schema::new(builder.finish(root), [])
}
