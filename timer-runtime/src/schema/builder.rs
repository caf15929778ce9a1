//! Builds a schema's table of types.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::any;

use super::name::Name;
use super::spelling::Spelling;
use super::table::{Constant, TypeTable};
use super::types::{ConstantId, Type, TypeId};

/// Collects types into a [`TypeTable`].
#[derive(Debug, Default)]
pub struct SchemaBuilder {
    types: Vec<Type>,
    /// The types with no name, each of which is in the table once. They are listed under the
    /// newest type that they hold, plus one, so that a search is short.
    unnamed: Vec<Vec<TypeId>>,
    /// Only looked up: the order of these keys differs between builds.
    named: BTreeMap<any::TypeId, TypeId>,
    spellings: Vec<Option<&'static Spelling>>,
    constants: Vec<Constant>,
    version: u32,
    pub(crate) has_fixed_layout: bool,
    #[cfg(feature = "spacetimedb")]
    pub(crate) rust_types: RustTypes,
}

/// What SpacetimeDB needs to name a schema's types.
#[cfg(feature = "spacetimedb")]
#[derive(Debug, Default)]
pub(crate) struct RustTypes {
    /// The Rust type, and its path, behind each struct, enum, tuple and map.
    pub(crate) paths: BTreeMap<TypeId, (any::TypeId, &'static str)>,
    /// The prefix of each type that has one, by its path.
    pub(crate) prefixes: BTreeMap<&'static str, &'static str>,
}

impl SchemaBuilder {
    /// The id of a type that has no name of its own, such as `Int32` or `list<FP>`.
    pub fn add(&mut self, mut ty: Type) -> TypeId {
        let mut list = 0;
        ty.for_each_link(|link| list = list.max(link.index() + 1));
        self.unnamed.resize(self.types.len() + 1, Vec::new());
        if let Some(&known) = self.unnamed[list].iter().find(|id| self.types[id.index()] == ty) {
            return known;
        }
        let id = self.reserve();
        self.define(id, ty);
        self.unnamed[list].push(id);
        id
    }

    /// The id of the Rust type `T`. `describe` runs only the first time. It may refer to `T`.
    #[inline]
    pub fn named<T: 'static>(&mut self, describe: fn(&mut Self) -> Type) -> TypeId {
        let id = self.named_by_key(any::TypeId::of::<T>(), describe);
        self.standing_for::<T>(id)
    }

    /// Like [`add`](Self::add), for the tuple or map `T`.
    pub(crate) fn add_as<T: 'static>(&mut self, ty: Type) -> TypeId {
        let id = self.add(ty);
        self.standing_for::<T>(id)
    }

    /// SpacetimeDB tells types apart by their Rust types.
    #[inline]
    #[cfg_attr(not(feature = "spacetimedb"), expect(clippy::extra_unused_type_parameters))]
    fn standing_for<T: 'static>(&mut self, id: TypeId) -> TypeId {
        #[cfg(feature = "spacetimedb")]
        self.rust_types.paths.entry(id).or_insert((any::TypeId::of::<T>(), any::type_name::<T>()));
        id
    }

    /// Records the save version that a type declares.
    pub fn version(&mut self, version: u32) {
        self.version = self.version.max(version);
    }

    /// Records the `#pragma spacetimedb_prefix` of the declared type `T`.
    #[inline]
    #[cfg_attr(not(feature = "spacetimedb"), expect(unused_variables))]
    pub fn prefix<T>(&mut self, prefix: &'static str) {
        #[cfg(feature = "spacetimedb")]
        self.rust_types.prefixes.insert(any::type_name::<T>(), prefix);
    }

    fn named_by_key(&mut self, key: any::TypeId, describe: fn(&mut Self) -> Type) -> TypeId {
        if let Some(&known) = self.named.get(&key) {
            return known;
        }
        let id = self.reserve();
        self.named.insert(key, id);
        let ty = describe(self);
        self.define(id, ty);
        id
    }

    /// An id to [`define`](Self::define) later, so that types can refer to each other.
    pub fn reserve(&mut self) -> TypeId {
        self.types.push(Type::Opaque(Name::default()));
        self.spellings.push(None);
        TypeId(self.types.len() as u32 - 1)
    }

    /// Gives a reserved id its type.
    pub fn define(&mut self, id: TypeId, ty: Type) {
        self.types[id.index()] = ty;
    }

    /// Gives a type its text form.
    pub fn spelled(&mut self, id: TypeId, spelling: &'static Spelling) -> TypeId {
        self.spellings[id.index()] = Some(spelling);
        id
    }

    /// A type that was added.
    pub fn get(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }

    /// Adds a default or a range's limit.
    pub fn add_constant(&mut self, constant: Constant) -> ConstantId {
        self.constants.push(constant);
        ConstantId(self.constants.len() as u32 - 1)
    }

    /// Finishes the table, with this type as its root.
    pub fn finish(self, root: TypeId) -> TypeTable {
        let mut table = TypeTable::new(self.types, root, self.spellings, self.constants);
        table.version = self.version;
        table
    }

    /// The table of the type that `describe` adds.
    pub fn table_of(describe: fn(&mut Self) -> TypeId) -> TypeTable {
        let mut builder = Self::default();
        let root = describe(&mut builder);
        builder.finish(root)
    }
}
