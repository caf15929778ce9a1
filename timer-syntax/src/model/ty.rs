//! The types of fields, and the values that declarations give them.

use timer_runtime::codec::Decoder;
use timer_schema::evolve::Evolver;
use timer_schema::{Builtin, IntType, Notation, Schema, Spelling, TextType, Value};

/// The type of a field.
#[derive(Clone, Debug)]
pub enum Type {
    /// `Boolean`
    Bool,
    /// An integer of a fixed width.
    Int(IntType),
    /// `String`, `QString<N>` or `QStringUtf8<N>`.
    Text(TextType),
    /// A bitset, with its number of bits.
    BitSet(u32),
    /// A type of the runtime, and how its prototype is written as text.
    Builtin(&'static Builtin, Option<&'static Spelling>),
    /// One of the model's [`types`](super::Model::types).
    Declared(usize),
    /// One of the model's [`imports`](super::Model::imports).
    Imported(usize),
    /// `T?`
    Option(Box<Type>),
    /// `array<T>[N]`
    Array(Box<Type>, u32),
    /// `list<T>`
    List(Box<Type>),
    /// `hash_set<T>`
    Set(Box<Type>),
    /// `dictionary<K, V>`
    Map(Box<Type>, Box<Type>),
    /// A placeholder for a type whose error has been reported.
    Unknown,
}

impl Type {
    /// Calls `visit` with this type and with each type that is written inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Type)) {
        visit(self);
        match self {
            Type::Option(item) | Type::Array(item, _) | Type::List(item) | Type::Set(item) => {
                item.walk(visit)
            }
            Type::Map(key, value) => {
                key.walk(visit);
                value.walk(visit);
            }
            _ => {}
        }
    }

    /// Whether this type, or one written inside it, passes `test`.
    pub fn mentions(&self, test: impl Fn(&Type) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |ty| found |= test(ty));
        found
    }

    /// Whether it is or holds a type that only the compiler knows.
    pub fn is_unchecked(&self) -> bool {
        self.mentions(|ty| matches!(ty, Type::Imported(_) | Type::Unknown))
    }

    /// The innermost item type of options and collections. A `[Range]` applies to it.
    pub fn element(&self) -> &Type {
        match self {
            Type::Option(item)
            | Type::Array(item, _)
            | Type::List(item)
            | Type::Set(item)
            | Type::Map(_, item) => item.element(),
            _ => self,
        }
    }

    pub(crate) fn builtin(builtin: &'static Builtin) -> Self {
        let prototype = Schema::described_by(builtin.describe_prototype);
        Type::Builtin(builtin, prototype.spelling(prototype.root()))
    }

    /// Whether it is a type of the runtime that passes `test`.
    pub fn is_builtin(&self, test: impl FnOnce(&Builtin) -> bool) -> bool {
        matches!(self, Type::Builtin(builtin, _) if test(builtin))
    }

    pub(crate) fn notation(&self) -> Option<Notation> {
        if let Type::Builtin(_, Some(spelling)) = self { Some(spelling.notation) } else { None }
    }

    /// Whether its prototype is a `TimerPrototype`.
    pub fn is_timer(&self) -> bool {
        matches!(self.notation(), Some(Notation::Timer))
    }
}

/// A value that was checked against a [`Type`], as that type's prototype holds it.
#[derive(Clone, Debug)]
pub enum Literal {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i128),
    /// A value of a built-in type, and its stored form.
    Builtin(Value, Vec<u8>),
    /// A string's content.
    Text(String),
    /// The variant at this index of a declared enum.
    Variant(usize),
    /// The bits of a declared flags type.
    Flags(u64),
    /// A variant of an imported enum, or several imported flags. Only the compiler can check them.
    Imported(Vec<super::Name>),
    /// An option that is empty, or not.
    Option(Option<Box<Literal>>),
    /// The items of an array or list.
    Items(Vec<Literal>),
    /// Some fields of a declared struct, each with its index. The others have their defaults.
    Record(Vec<(usize, Literal)>),
    /// An array whose items are all this.
    Repeat(Box<Literal>),
}

impl Literal {
    /// `value` as the root of `schema`, with the defaults of any fields that it leaves out.
    pub(crate) fn builtin(schema: &Schema, value: &Value) -> Result<Self, String> {
        let bytes = Evolver::value(schema, value, None).map_err(|error| error.to_string())?;
        let whole = Value::read(schema, schema.root(), &mut Decoder::new(&bytes));
        Ok(Self::Builtin(whole.map_err(|error| error.to_string())?, bytes))
    }

    /// The value, unless it is a collection's or a declared type's.
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Bool(value) => Some((*value).into()),
            Self::Int(value) => Some((*value).into()),
            Self::Builtin(value, _) => Some(value.clone()),
            Self::Text(text) => Some(text.as_str().into()),
            _ => None,
        }
    }
}
