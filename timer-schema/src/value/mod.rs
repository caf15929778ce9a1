//! A value of any type, with its names: what migrations change.

mod display;
mod read;
mod record;
mod write;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use timer_runtime::schema::{Name, StructType};
use timer_runtime::{
    AssetRef, EntityRef, FP, FrameTimer, GameTimer, PrototypeRef, Scale, Span, TimerPrototype,
};

pub use read::validate;

/// Saved state as plain data, which a migration can change without the old Rust types.
///
/// Fields have their Rust names, and are also found by their `.qtn` spelling. In a migration, a
/// field or type that was renamed is found by any of its names. A tuple's fields are `0`, `1`, …
///
/// ```
/// use timer_runtime::{FPVector2, fp};
/// use timer_schema::Value;
///
/// let mut path = Value::of(&vec![FPVector2::new(fp!(1), fp!(2))]);
/// path.for_each_struct("FPVector2", |point| {
///     point.rename("y", "z");
/// });
/// assert_eq!(path.to_string(), "[{ x: 1, z: 2 }]");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Int(i128),
    /// A `u128` too large for [`Int`](Self::Int).
    BigInt(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A fixed-point number.
    FP(FP),
    /// A time scale.
    Scale(Scale),
    /// A length of time.
    Span(Span),
    /// A timer, on the save's frame.
    FrameTimer(FrameTimer),
    /// A timer, on the save's frame.
    GameTimer(GameTimer),
    /// How a timer starts. Put in a timer's field, it starts on the save's frame.
    TimerPrototype(TimerPrototype),
    /// A `String` or `QString`.
    Text(String),
    /// A reference to an entity.
    EntityRef(EntityRef),
    /// A reference to an asset.
    AssetRef(AssetRef),
    /// A reference to a prototype.
    PrototypeRef(PrototypeRef),
    /// The bits that are set in a bitset, from the lowest.
    BitSet(Vec<u32>),
    /// An `Option`.
    Option(Option<Box<Value>>),
    /// An array.
    Array(Vec<Value>),
    /// A list.
    List(Vec<Value>),
    /// A set.
    Set(Vec<Value>),
    /// A dictionary's keys and values.
    Map(Vec<(Value, Value)>),
    /// A struct or tuple.
    Struct(Record),
    /// A value of an enum or union.
    Variant(Box<Variant>),
    /// A value of a flags type.
    Flags(Box<Flags>),
}

/// A name and its fields: a struct, a tuple, or one variant of an enum.
///
/// ```
/// use timer_schema::{Record, Value};
///
/// let hero = Record::new("Hero").with("max_hp", 40).with("name", "Bo");
/// assert_eq!(Value::from(hero).to_string(), r#"{ max_hp: 40, name: "Bo" }"#);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub(crate) name: Name,
    pub(crate) fields: Vec<(Name, Value)>,
    pub(crate) notes: Notes,
}

/// What a migration knows of a record. It is no part of its value.
#[derive(Default)]
pub(crate) struct Notes {
    /// The declared type, with only the fields that had other names.
    pub(crate) renames: Option<Arc<StructType>>,
    /// A bit for each of the first fields that is still as it was read. A clone has none.
    pub(crate) intact: u64,
}

/// A value of an enum or union: a [`Record`] named after its variant.
///
/// What a union holds is the field `0`.
///
/// ```
/// use timer_schema::{Record, Value, Variant};
///
/// let burn = Variant::new(Record::new("Burn").with("0", 5));
/// assert_eq!(Value::from(burn).to_string(), "Burn(5)");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub(crate) type_name: Name,
    pub(crate) record: Record,
}

/// A value of a flags type: the names that are set.
///
/// ```
/// use timer_schema::{Flags, Value};
///
/// let mut marks = Flags::default();
/// marks.set("Wet", true);
/// marks.set("Cold", true);
/// assert_eq!(Value::from(marks).to_string(), "Wet | Cold");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flags {
    pub(crate) type_name: Name,
    pub(crate) names: Vec<Name>,
    /// Bits that no name covers.
    pub(crate) unnamed: u64,
}

impl Value {
    /// The struct or tuple that this is, or the fields of its variant.
    ///
    /// ```
    /// use timer_runtime::FPVector2;
    /// use timer_schema::Value;
    ///
    /// assert_eq!(Value::of(&FPVector2::default()).as_record().unwrap().name(), "FPVector2");
    /// assert!(Value::of(&Some((1, 2))).as_record().is_none());
    /// ```
    pub fn as_record(&self) -> Option<&Record> {
        match self {
            Self::Struct(record) => Some(record),
            Self::Variant(variant) => Some(variant.record()),
            _ => None,
        }
    }

    /// Like [`as_record`](Self::as_record), to change it.
    ///
    /// ```
    /// # use timer_schema::{Record, Value};
    /// let mut hero = Value::from(Record::new("Hero").with("hp", 40));
    /// hero.as_record_mut().unwrap().rename("hp", "health");
    /// assert_eq!(hero.to_string(), "{ health: 40 }");
    /// ```
    pub fn as_record_mut(&mut self) -> Option<&mut Record> {
        match self {
            Self::Struct(record) => Some(record),
            Self::Variant(variant) => Some(variant.record_mut()),
            _ => None,
        }
    }

    /// A field of a struct or variant.
    ///
    /// ```
    /// use timer_schema::Value;
    ///
    /// let pair = Value::of(&(4, 5));
    /// assert_eq!((pair.get("1"), pair.get("2")), (Some(&Value::Int(5)), None));
    /// ```
    pub fn get(&self, field: &str) -> Option<&Self> {
        self.as_record()?.get(field)
    }

    /// Like [`get`](Self::get), to change it.
    ///
    /// ```
    /// # use timer_schema::{Record, Value};
    /// let mut hero = Value::from(Record::new("Hero").with("level", 0));
    /// *hero.get_mut("level").unwrap() = 1.into();
    /// assert_eq!(hero.to_string(), "{ level: 1 }");
    /// ```
    pub fn get_mut(&mut self, field: &str) -> Option<&mut Self> {
        self.as_record_mut()?.get_mut(field)
    }

    /// The items of an array, list or set.
    ///
    /// ```
    /// # use timer_schema::{Record, Value};
    /// let coins = Value::of(&vec![5, 10, 10]);
    /// assert_eq!(coins.as_items().unwrap().iter().filter_map(Value::as_int).sum::<i128>(), 25);
    /// ```
    pub fn as_items(&self) -> Option<&[Self]> {
        match self {
            Self::Array(items) | Self::List(items) | Self::Set(items) => Some(items),
            _ => None,
        }
    }

    /// Like [`as_items`](Self::as_items), to change them.
    ///
    /// ```
    /// use timer_schema::Value;
    ///
    /// let mut bag = Value::of(&vec![1, 0, 2]);
    /// bag.as_items_mut().unwrap().retain(|item| item.as_int() != Some(0));
    /// assert_eq!(bag.to_string(), "[1, 2]");
    /// ```
    pub fn as_items_mut(&mut self) -> Option<&mut Vec<Self>> {
        match self {
            Self::Array(items) | Self::List(items) | Self::Set(items) => Some(items),
            _ => None,
        }
    }

    /// The `bool` that this is.
    ///
    /// ```
    /// # use timer_schema::{Record, Value};
    /// let mut door = Record::new("Door").with("is_open", true);
    /// let is_open = door.remove("is_open").and_then(|it| it.as_bool());
    /// assert_eq!(is_open.map(|it| if it { 90 } else { 0 }), Some(90));
    /// ```
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self { Some(*flag) } else { None }
    }

    /// The integer that this is.
    ///
    /// ```
    /// use timer_runtime::fp;
    /// use timer_schema::Value;
    ///
    /// assert_eq!(Value::of(&u64::MAX).as_int(), Some(u64::MAX.into()));
    /// assert_eq!(Value::of(&u128::MAX).as_int(), None);
    /// assert_eq!(Value::of(&fp!(1)).as_int(), None);
    /// ```
    pub fn as_int(&self) -> Option<i128> {
        if let Self::Int(whole) = self { Some(*whole) } else { None }
    }

    /// The `FP` that this is, or an integer that fits one.
    ///
    /// ```
    /// use timer_runtime::fp;
    /// use timer_schema::Value;
    ///
    /// assert_eq!(Value::Int(3).as_fp(), Some(fp!(3)));
    /// assert_eq!(Value::Int(1 << 47).as_fp(), None);
    /// ```
    pub fn as_fp(&self) -> Option<FP> {
        match self {
            Self::FP(number) => Some(*number),
            Self::Int(whole) => {
                i64::try_from(*whole).ok()?.checked_mul(FP::ONE.raw()).map(FP::from_raw)
            }
            _ => None,
        }
    }

    /// The span that this is, or that its timer prototype has.
    ///
    /// ```
    /// use timer_runtime::{Span, TimerPrototype};
    /// use timer_schema::Value;
    ///
    /// let timer = Value::from(TimerPrototype::running(Span::seconds(2)));
    /// assert_eq!(timer.as_span(), Some(Span::seconds(2)));
    /// assert_eq!(Value::Int(2).as_span(), None);
    /// ```
    pub fn as_span(&self) -> Option<Span> {
        match self {
            Self::Span(span) => Some(*span),
            Self::TimerPrototype(timer) => timer.span(),
            _ => None,
        }
    }

    /// The text that this is.
    ///
    /// ```
    /// # use timer_schema::{Record, Value};
    /// let hero = Record::new("Hero").with("name", "Bo the Bold");
    /// let name = hero.get("name").and_then(Value::as_str);
    /// assert_eq!(name.and_then(|it| it.split_once(' ')), Some(("Bo", "the Bold")));
    /// ```
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Calls `change` on this value and on every value in it, inner ones first.
    ///
    /// ```
    /// use timer_schema::Value;
    ///
    /// let mut seen = Vec::new();
    /// Value::of(&(1, vec![2])).for_each(|value| seen.push(value.to_string()));
    /// assert_eq!(seen, ["1", "2", "[2]", "(1, [2])"]);
    /// ```
    pub fn for_each(&mut self, mut change: impl FnMut(&mut Self)) {
        self.walk(&mut change);
    }

    /// Calls `change` on every struct of this type name, however deeply nested.
    ///
    /// ```
    /// use timer_runtime::IntVector2;
    /// use timer_schema::Value;
    ///
    /// let mut state = Value::of(&(Some(IntVector2::default()), 7));
    /// state.for_each_struct("IntVector2", |cell| cell.set("z", 1));
    /// assert_eq!(state.to_string(), "({ x: 0, y: 0, z: 1 }, 7)");
    /// ```
    pub fn for_each_struct(&mut self, name: &str, mut change: impl FnMut(&mut Record)) {
        self.for_each(|value| match value {
            Self::Struct(record) if record.is_called(name) => change(record),
            _ => {}
        });
    }

    fn walk(&mut self, change: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::Option(Some(item)) => item.walk(change),
            Self::Array(items) | Self::List(items) | Self::Set(items) => {
                items.iter_mut().for_each(|item| item.walk(change));
            }
            Self::Map(entries) => entries.iter_mut().for_each(|(key, value)| {
                key.walk(change);
                value.walk(change);
            }),
            _ => {
                if let Some(record) = self.as_record_mut() {
                    record.notes.intact = 0;
                    record.fields.iter_mut().for_each(|(_, value)| value.walk(change));
                }
            }
        }
        change(self);
    }
}

macro_rules! value_from {
    ($($variant:ident: $($source:ty),+;)*) => {$($(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )+)*};
}

value_from! {
    Bool: bool;
    Int: i8, i16, i32, i64, i128, u8, u16, u32, u64;
    F32: f32;
    F64: f64;
    FP: FP;
    Scale: Scale;
    Span: Span;
    FrameTimer: FrameTimer;
    GameTimer: GameTimer;
    TimerPrototype: TimerPrototype;
    Text: String, &str;
    EntityRef: EntityRef;
    AssetRef: AssetRef;
    PrototypeRef: PrototypeRef;
    Struct: Record;
    Variant: Variant;
    Flags: Flags;
}

impl From<u128> for Value {
    fn from(whole: u128) -> Self {
        i128::try_from(whole).map_or(Self::BigInt(whole), Self::Int)
    }
}
