//! Reads the readable form into a value's bytes, led by its type.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;

use serde_core::Deserializer;
use serde_core::de::{
    DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};

use super::write::NO_PLAYER;
use super::{compact, leaf};
use crate::codec::{DecodeError, Encoder, MAX_DEPTH, Sink};
use crate::schema::{EnumType, Field, Notation, Scalar, Type, TypeId, TypeTable, VariantType};

/// Each record and each collection takes up to two levels here.
const MOST_LEVELS: u32 = 4 * MAX_DEPTH;

/// The only key of the map that stands for a number under `serde_json/arbitrary_precision`.
const JSON_NUMBER: &str = "$serde_json::private::Number";

/// What a type asks of its fields.
pub trait Rules: Send + Sync + 'static {
    /// The type.
    fn table(&self) -> &TypeTable;

    /// Writes a field's bytes. If they were `given`, it checks them.
    fn write_field(
        &self,
        field: &Field,
        given: Option<&[u8]>,
        out: &mut Encoder,
    ) -> Result<(), String>;
}

/// The rules for state, which may leave out only its optional fields.
impl Rules for TypeTable {
    fn table(&self) -> &TypeTable {
        self
    }

    fn write_field(
        &self,
        field: &Field,
        given: Option<&[u8]>,
        out: &mut Encoder,
    ) -> Result<(), String> {
        let given = given.or(matches!(self[field.ty], Type::Option(_)).then_some(&[0]));
        given
            .map(|bytes| out.bytes(bytes))
            .ok_or_else(|| format!("missing field `{}`", field.label.name))
    }
}

/// The bytes, and whether they came in the compact form.
pub(super) fn root<'de, D: Deserializer<'de>>(
    from: D,
    name: &str,
    rules: &dyn Rules,
) -> Result<(Vec<u8>, bool), D::Error> {
    let root = Root { rules, name, compact: Cell::new(None) };
    let reader = Reader { root: &root, wanted: Wanted::Value(rules.table().root()), level: 0 };
    match from.deserialize_any(reader) {
        // Stored TOML may have left out a `PlayerRef` that names no player.
        Err(error) if reader.is_plain_option() && is_missing_field(&error) => {
            Ok(([0].into(), false))
        }
        read => read.map(|read| root.compact.take().map_or((read, false), |bytes| (bytes, true))),
    }
}

/// Serde's errors have no kind, so this compares the wording up to the field's name.
fn is_missing_field<E: Error>(error: &E) -> bool {
    let sample = format!("{}", E::missing_field("\0"));
    sample.split_once('\0').is_some_and(|(start, _)| format!("{error}").starts_with(start))
}

struct Root<'a> {
    rules: &'a dyn Rules,
    name: &'a str,
    /// Serde buffers tagged and untagged enums, and calls the buffer readable whatever it came
    /// from. So the compact form's bytes may turn up. They end the reading, and are kept here.
    compact: Cell<Option<Vec<u8>>>,
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    Value(TypeId),
    /// What an option holds. No bytes mean that it turned out to hold nothing.
    Held(TypeId),
    /// A dictionary's key and value, in a list.
    Pair([TypeId; 2]),
    Fields(&'a VariantType),
    /// Text or a number, as its UTF-8.
    Word,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    root: &'a Root<'a>,
    wanted: Wanted<'a>,
    level: u32,
}

fn text(word: Vec<u8>) -> String {
    String::from_utf8(word).unwrap_or_default()
}

/// The bytes that `write` gives.
fn written<E>(write: impl FnOnce(&mut Encoder) -> Result<(), E>) -> Result<Vec<u8>, E> {
    let mut out = Encoder::default();
    write(&mut out).map(|()| out.into_bytes())
}

/// The bytes after a count, a variant's index or an option's flag.
fn after(number: usize, bytes: &[u8]) -> Vec<u8> {
    let mut out = Encoder::default();
    out.unsigned(number as u64);
    out.bytes(bytes);
    out.into_bytes()
}

/// An option, from what it holds.
fn optional(bytes: Vec<u8>) -> Vec<u8> {
    [&[u8::from(!bytes.is_empty())], &*bytes].concat()
}

impl<'a> Reader<'a> {
    fn table(self) -> &'a TypeTable {
        self.root.rules.table()
    }

    fn inner(self, wanted: Wanted<'a>) -> Self {
        Self { wanted, level: self.level + 1, ..self }
    }

    fn held(self, item: TypeId) -> Self {
        Self { wanted: Wanted::Held(item), ..self }
    }

    fn value(self) -> Option<(TypeId, &'a Type)> {
        let (Wanted::Value(id) | Wanted::Held(id)) = self.wanted else { return None };
        Some((id, &self.table()[id]))
    }

    fn ty(self) -> Option<&'a Type> {
        self.value().map(|(_, ty)| ty)
    }

    /// The name and fields of the struct or variant that is wanted.
    fn record(self) -> Option<(&'a str, &'a [Field])> {
        match (self.wanted, self.ty()) {
            (Wanted::Fields(variant), _) => Some((&variant.label.name, &variant.fields)),
            (_, Some(Type::Struct(record))) => Some((&record.label.name, &record.fields)),
            _ => None,
        }
    }

    fn is_plain_option(self) -> bool {
        let Wanted::Value(id) = self.wanted else { return false };
        matches!(self.table()[id], Type::Option(_)) && self.table().spelling(id).is_none()
    }

    /// What was `read`, unless it ended at bytes that `are_ours`.
    fn unless_compact<E>(
        self,
        read: Result<Vec<u8>, E>,
        are_ours: impl FnOnce() -> Result<bool, E>,
    ) -> Result<Vec<u8>, E> {
        match self.root.compact.take() {
            Some(bytes) if are_ours()? => {
                Ok(self.root.compact.replace(Some(bytes)).unwrap_or_default())
            }
            _ => read,
        }
    }

    fn invalid<E: Error>(self) -> E {
        E::custom(format_args!("expected {}", &self as &dyn serde_core::de::Expected))
    }

    fn word<E: Error>(self, word: &str, is_text: bool) -> Result<Vec<u8>, E> {
        let is_none = if is_text { self.level == 0 && word == NO_PLAYER } else { word == "NaN" };
        if is_none && matches!(self.wanted, Wanted::Held(_)) {
            return Ok(Vec::new());
        }
        let Some((id, ty)) = self.value() else {
            return matches!(self.wanted, Wanted::Word)
                .then(|| word.into())
                .ok_or_else(|| self.invalid());
        };
        let plain =
            || written(|out| leaf::from_word(ty, word, is_text, out).ok_or_else(|| self.invalid()));
        match (self.table().spelling(id), ty) {
            (Some(spelling), Type::Scalar(_)) => {
                let takes_word = match spelling.notation {
                    Notation::Number | Notation::Entity => true,
                    Notation::Asset => is_text && !word.starts_with('#'),
                    _ => is_text,
                };
                let bytes = written(|out| (spelling.parse)(word, out)).ok();
                bytes.filter(|_| takes_word).map_or_else(plain, Ok)
            }
            (Some(spelling), _) => written(|out| (spelling.parse)(word, out)).map_err(E::custom),
            (_, Type::Option(item)) => self.held(*item).word(word, is_text).map(optional),
            (_, Type::Enum(choice)) => match variant(choice, word) {
                Some((at, variant)) if variant.fields.is_empty() => Ok(after(at, &[])),
                Some(_) => {
                    Err(E::custom(format_args!("expected a value for the variant `{word}`")))
                }
                None => Err(no_variant(choice, word)),
            },
            _ => plain(),
        }
    }

    fn key<'de, A: MapAccess<'de>>(self, from: &mut A) -> Result<Option<String>, A::Error> {
        Ok(from.next_key_seed(self.inner(Wanted::Word))?.map(text))
    }

    fn fields<E: Error>(self, fields: &[Field], given: &[Option<Vec<u8>>]) -> Result<Vec<u8>, E> {
        written(|out| {
            if fields.is_empty() && self.value().is_some() {
                out.empty();
            }
            let given = |at: usize| given.get(at).and_then(Option::as_deref);
            let mut fields = fields.iter().enumerate();
            fields.try_for_each(|(at, field)| self.root.rules.write_field(field, given(at), out))
        })
        .map_err(E::custom)
    }

    fn list<'de, A: SeqAccess<'de>>(self, from: &mut A) -> Result<Vec<u8>, A::Error> {
        // It reads one more than the `count`, to find a list that is too long.
        let mut items = |count: Option<usize>, wanted: &dyn Fn(usize) -> Option<Wanted<'a>>| {
            let mut items = Vec::new();
            while let Some(item) =
                from.next_element_seed(self.inner(wanted(items.len()).unwrap_or(Wanted::Word)))?
            {
                items.push(item);
            }
            if count.is_none_or(|count| count == items.len()) {
                Ok(items)
            } else {
                Err(self.invalid::<A::Error>())
            }
        };
        if let Some((_, fields)) = self.record() {
            let given = items(Some(fields.len()), &|at| Some(Wanted::Value(fields.get(at)?.ty)))?;
            return self.fields(fields, &Vec::from_iter(given.into_iter().map(Some)));
        }
        let mut each = |count, wanted| items(count, &|_| Some(wanted));
        let counted = |items: Vec<Vec<u8>>| after(items.len(), &items.concat());
        match (self.wanted, self.ty()) {
            (Wanted::Pair(types), _) => {
                Ok(items(Some(2), &|at| types.get(at).copied().map(Wanted::Value))?.concat())
            }
            // An option in an option is in a list, because most formats have only one null.
            (Wanted::Held(id), Some(Type::Option(_))) => {
                Ok(each(Some(1), Wanted::Value(id))?.concat())
            }
            (_, Some(&Type::Array(item, 0))) => each(Some(0), Wanted::Value(item)).map(counted),
            (_, Some(&Type::Array(item, length))) => {
                Ok(each(Some(length as usize), Wanted::Value(item))?.concat())
            }
            (_, Some(&(Type::List(item) | Type::Set(item)))) => {
                each(None, Wanted::Value(item)).map(counted)
            }
            (_, Some(&Type::Map(key, value))) => {
                each(None, Wanted::Pair([key, value])).map(counted)
            }
            (_, Some(ty)) => {
                let words = Vec::from_iter(each(None, Wanted::Word)?.into_iter().map(text));
                written(|out| {
                    leaf::from_words(ty, words.iter().map(|word| &**word), out)
                        .ok_or_else(|| self.invalid())
                })
            }
            _ => Err(self.invalid()),
        }
    }

    /// Reads a map whose first key is `key`. An open map may also have entries of other types.
    fn map<'de, A: MapAccess<'de>>(
        self,
        mut key: Option<String>,
        from: &mut A,
        is_open: bool,
    ) -> Result<Vec<u8>, A::Error> {
        if let Some((name, fields)) = self.record() {
            return self.named_fields(name, fields, key, from, is_open);
        }
        let (mut parts, mut entries) = (Vec::new(), Vec::new());
        while let Some(name) = key {
            match self.ty() {
                Some(&Type::Map(key, value)) => {
                    let key = self.inner(Wanted::Value(key)).word(&name, true)?;
                    parts.push(
                        [key, from.next_value_seed(self.inner(Wanted::Value(value)))?].concat(),
                    );
                }
                Some(Type::Enum(choice)) => match variant(choice, &name) {
                    Some((at, variant)) => {
                        let wanted = variant
                            .payload()
                            .map_or(Wanted::Fields(variant), |only| Wanted::Value(only.ty));
                        parts.push(after(at, &from.next_value_seed(self.inner(wanted))?));
                    }
                    None if is_open => from
                        .next_value::<IgnoredAny>()
                        .map(|_| entries.push((name, String::new())))?,
                    None => return Err(no_variant(choice, &name)),
                },
                Some(Type::Scalar(Scalar::FrameTimer | Scalar::GameTimer))
                    if is_open && !leaf::TIMER_KEYS.contains(&&*name) =>
                {
                    from.next_value::<IgnoredAny>()?;
                }
                _ => entries.push((name, text(from.next_value_seed(self.inner(Wanted::Word))?))),
            }
            key = self.key(from)?;
        }
        match (self.ty(), &*parts, &*entries) {
            (Some(Type::Map(..)), ..) => Ok(after(parts.len(), &parts.concat())),
            (Some(Type::Enum(_)), [_], _) => Ok(parts.concat()),
            (Some(Type::Enum(choice)), [], [(name, _), ..]) => Err(no_variant(choice, name)),
            (Some(Type::Scalar(scalar)), ..) => written(|out| {
                leaf::from_entries(*scalar, &entries, out).ok_or_else(|| self.invalid())
            }),
            _ => Err(self.invalid()),
        }
    }

    fn named_fields<'de, A: MapAccess<'de>>(
        self,
        owner: &str,
        fields: &[Field],
        mut key: Option<String>,
        from: &mut A,
        is_open: bool,
    ) -> Result<Vec<u8>, A::Error> {
        let unknown = |name: &str| Error::custom(format_args!("unknown field {name:?} in {owner}"));
        let (mut given, mut foreign) = (alloc::vec![None; fields.len()], None);
        while let Some(name) = key {
            match fields.iter().position(|field| *field.label.name == *name) {
                Some(at) if given[at].is_none() => {
                    let value = from.next_value_seed(self.inner(Wanted::Value(fields[at].ty)));
                    given[at] = Some(
                        value.map_err(|cause| Error::custom(format_args!("{name}: {cause}")))?,
                    );
                }
                Some(_) => return Err(Error::custom(format_args!("duplicate field `{name}`"))),
                None if is_open => from.next_value::<IgnoredAny>().map(|_| foreign = Some(name))?,
                None => return Err(unknown(&name)),
            }
            key = self.key(from)?;
        }
        // Beside a field that is left out, an unknown one is more likely misspelled than foreign.
        let is_needed = |field: &Field| !matches!(self.table()[field.ty], Type::Option(_));
        match foreign {
            Some(name)
                if fields
                    .iter()
                    .zip(&given)
                    .any(|(field, given)| given.is_none() && is_needed(field)) =>
            {
                Err(unknown(&name))
            }
            _ => self.fields(fields, &given),
        }
    }
}

fn variant<'a>(choice: &'a EnumType, name: &str) -> Option<(usize, &'a VariantType)> {
    choice.variants.iter().enumerate().find(|(_, variant)| {
        *variant.label.name == *name || variant.aliases.iter().any(|alias| **alias == *name)
    })
}

fn no_variant<E: Error>(choice: &EnumType, name: &str) -> E {
    E::custom(format_args!("expected a variant of {}, not {name:?}", choice.label.name))
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Vec<u8>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Vec<u8>, D::Error> {
        if self.level > MOST_LEVELS {
            return Err(Error::custom(DecodeError::TOO_DEEP));
        }
        // Asked for any value, RON gives a unit for a bare name, as JSON does for a null.
        if self.is_plain_option() {
            from.deserialize_option(self)
        } else {
            from.deserialize_any(self)
        }
    }
}

macro_rules! visit_numbers {
    ($($method:ident: $ty:ty),+) => {$(
        fn $method<E: Error>(self, number: $ty) -> Result<Vec<u8>, E> {
            self.word(&format!("{number:?}"), false)
        }
    )+};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.wanted, self.value()) {
            (_, Some((_, Type::Enum(choice)))) => {
                write!(f, "a variant of {}, with its name in quotes", choice.label.name)
            }
            (_, Some((id, _))) => write!(f, "a valid {}", self.table().type_name(id)),
            (Wanted::Fields(variant), _) => write!(f, "the fields of {}", variant.label.name),
            (Wanted::Pair(_), _) => f.write_str("a key and a value"),
            _ => f.write_str("text or a number"),
        }
    }

    // Serde widens an `f32`, which keeps the exact number that a format narrowed to it.
    visit_numbers!(visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Vec<u8>, E> {
        if self.ty() == Some(&Type::Bool) { Ok([flag.into()].into()) } else { Err(self.invalid()) }
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Vec<u8>, E> {
        self.word(word, true)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        self.root.compact.set((self.level <= 1).then(|| bytes.into()));
        if self.level == 0 {
            Ok(Vec::new())
        } else {
            Err(E::invalid_type(Unexpected::Bytes(bytes), &self))
        }
    }

    fn visit_none<E: Error>(self) -> Result<Vec<u8>, E> {
        if let Some(Type::Option(_)) = self.ty() { Ok([0].into()) } else { Err(self.invalid()) }
    }

    fn visit_unit<E: Error>(self) -> Result<Vec<u8>, E> {
        match self.record() {
            Some((_, fields)) => self.fields(fields, &[]),
            None if self.is_plain_option() => self.visit_none(),
            None => Err(self.invalid()),
        }
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Vec<u8>, D::Error> {
        match self.ty() {
            Some(Type::Option(item)) => self.held(*item).deserialize(from).map(optional),
            _ => Err(self.invalid()),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Vec<u8>, A::Error> {
        let read = self.list(&mut from);
        self.unless_compact(read, || compact::has_mark(self.root.name, from))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Vec<u8>, A::Error> {
        // `#[serde(flatten)]` offers a type the entries of its neighbours too, and gives no count.
        let is_open = self.level == 0 && from.size_hint().is_none();
        let key = self.key(&mut from)?;
        if key.as_deref() == Some(JSON_NUMBER) {
            return self.word(&from.next_value::<String>()?, false);
        }
        // Stored MessagePack may have the bytes under the type's name.
        let is_own_name = self.level == 0 && key.as_deref() == Some(self.root.name);
        let is_variant = |choice| variant(choice, self.root.name).is_some();
        let read = match is_own_name && !matches!(self.ty(), Some(Type::Enum(it)) if is_variant(it))
        {
            true => from.next_value_seed(self.inner(Wanted::Word)).and(Err(self.invalid())),
            false => self.map(key, &mut from, is_open),
        };
        self.unless_compact(read, || Ok(is_own_name))
    }
}
