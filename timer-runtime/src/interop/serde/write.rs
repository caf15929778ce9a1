//! A value as the maps, lists, numbers and text that every readable format has.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_core::ser::SerializeMap;
use serde_core::{Serialize, Serializer};

use crate::field::{AssetRef, EntityRef};
use crate::number::FP;
use crate::schema::{Field, IntType, Scalar, Type};
use crate::timer::{FrameTimer, GameTimer, TimerPrototype, TimerStart};
use crate::view::{Part, VALID, View};

/// A `PlayerRef` that names no player. As a null, it would read back as the `None` of an `Option`
/// around it, and could not be a key.
pub(super) const NO_PLAYER: &str = "none";

/// Writes the outermost value. It alone meets the user's own serde code, which may make it a key
/// or flatten it.
pub(super) fn root<S: Serializer>(
    view: View<'_>,
    is_prototype: bool,
    to: S,
) -> Result<S::Ok, S::Error> {
    let readable = Readable { is_prototype, ..Readable::new(view, unreplaced) };
    let is_plain = view.table().spelling(view.id()).is_none();
    match (view.ty(), view.variant()) {
        (Type::Option(_), _) if is_plain => match view.some() {
            Some(index) => index.serialize(to),
            None => to.serialize_str(NO_PLAYER),
        },
        (Type::BitSet(_) | Type::Flags(_), _) => to.serialize_str(&words(view).join(" | ")),
        (Type::Enum(choice), Some(variant))
            if is_plain
                && variant.fields.is_empty()
                && choice.variants.iter().any(|other| !other.fields.is_empty()) =>
        {
            to.collect_map([(&*variant.label.name, Fields(readable))])
        }
        _ => readable.serialize(to),
    }
}

fn unreplaced(_: View<'_>) -> Option<()> {
    None
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.replacing(unreplaced).serialize(to)
    }
}

impl View<'_> {
    /// Its form in serde, in which `replace` may give another for any value.
    pub fn replacing<R: Serialize>(
        self,
        replace: impl Fn(View<'_>) -> Option<R> + Copy,
    ) -> impl Serialize {
        Readable::new(self, replace)
    }
}

#[derive(Clone, Copy)]
struct Readable<'a, F> {
    view: View<'a>,
    replace: F,
    is_prototype: bool,
    /// Whether a `None` reads back as `None` if the format leaves it out, as TOML does.
    may_be_omitted: bool,
    /// Whether a default around it has a ready timer, whose start a bare length would inherit in a
    /// data file.
    may_inherit_ready: bool,
}

/// How the value starts, if it is a timer's prototype that is set.
fn start_of(view: View<'_>) -> Option<TimerStart> {
    (*view.ty() == Type::Scalar(Scalar::TimerPrototype))
        .then(|| view.get::<TimerPrototype>())?
        .start()
}

fn has_ready_timer(view: View<'_>) -> bool {
    let mut parts = view.parts().map(|part| part.value).chain(view.some());
    start_of(view) == Some(TimerStart::Ready) || parts.any(has_ready_timer)
}

impl<'a, F: Copy> Readable<'a, F> {
    fn new(view: View<'a>, replace: F) -> Self {
        Self { view, replace, is_prototype: false, may_be_omitted: true, may_inherit_ready: false }
    }

    fn item(self, view: View<'a>) -> Self {
        Self { view, may_be_omitted: false, ..self }
    }

    fn field(self, part: Part<'a>) -> Self {
        let default = part.field.and_then(|field| field.default).filter(|_| self.is_prototype);
        let table = self.view.table();
        let default = default.map(|id| &table.constants()[id.0 as usize]);
        let may_be_omitted = default.is_none_or(|(_, bytes)| *bytes == [0]);
        let may_inherit_ready = self.may_inherit_ready
            || default.is_some_and(|(ty, bytes)| has_ready_timer(View::of_type(table, *ty, bytes)));
        Self { view: part.value, may_be_omitted, may_inherit_ready, ..self }
    }

    fn items(self) -> impl Iterator<Item = Self> {
        self.view.parts().map(move |part| self.item(part.value))
    }

    fn entries(self) -> impl Iterator<Item = [Self; 2]> {
        self.view
            .parts()
            .map(move |part| [part.key.expect(VALID), part.value].map(|view| self.item(view)))
    }

    /// Its own text form, if that says all of it.
    fn spelled(self) -> Option<String> {
        (self.view.table().spelling(self.view.id())?.print)(self.view.bytes())
    }

    /// The text of a key, if it can be a map's key in JSON.
    fn word(self) -> Option<String> {
        self.spelled().or_else(|| match (self.view.ty(), self.view.variant()) {
            (Type::Text(_), _) => Some(self.view.get()),
            (Type::Int(_), _) => Some(self.view.to_string()),
            (_, Some(variant)) if variant.fields.is_empty() => Some((*variant.label.name).into()),
            _ => None,
        })
    }
}

impl<R: Serialize, F: Fn(View<'_>) -> Option<R> + Copy> Serialize for Readable<'_, F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if let Some(other) = (self.replace)(self.view) {
            return other.serialize(to);
        }
        if let Some(text) = self.spelled() {
            return to.serialize_str(&text);
        }
        if let Some(variant) = self.view.variant() {
            let name = &*variant.label.name;
            return match self.items().next() {
                None => to.serialize_str(name),
                Some(item) if variant.payload().is_some() => to.collect_map([(name, item)]),
                Some(_) => to.collect_map([(name, Fields(*self))]),
            };
        }
        match (self.view.ty(), self.view.some()) {
            (_, Some(item)) if matches!(item.ty(), Type::Option(_)) => {
                to.serialize_some(&[self.item(item)][..])
            }
            (_, Some(item)) => to.serialize_some(&self.item(item)),
            (Type::Option(_), _) if self.may_be_omitted => to.serialize_none(),
            // TOML has no null and drops a `None`, but keeps this. JSON has no NaN, and writes a
            // null. No float is written so, since one that is not finite is text.
            (Type::Option(_), _) => to.serialize_some(&f64::NAN),
            (Type::Array(..) | Type::List(_) | Type::Set(_), _) => to.collect_seq(self.items()),
            (Type::Map(..), _) if self.entries().all(|[key, _]| key.word().is_some()) => to
                .collect_map(
                    self.entries().map(|[key, item]| (key.word().unwrap_or_default(), item)),
                ),
            (Type::Map(..), _) => to.collect_seq(self.entries().map(Vec::from)),
            (Type::Struct(_), _) => Fields(*self).serialize(to),
            _ if self.may_inherit_ready && start_of(self.view) == Some(TimerStart::Running) => {
                to.collect_str(&format_args!("{} running", self.view))
            }
            _ => leaf(self.view, to),
        }
    }
}

struct Fields<'a, F>(Readable<'a, F>);

impl<R: Serialize, F: Fn(View<'_>) -> Option<R> + Copy> Serialize for Fields<'_, F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (record, fields) = (self.0, self.0.view.fields());
        if Field::are_positional(fields) && !fields.is_empty() {
            return to.collect_seq(record.items());
        }
        let names = fields.iter().map(|field| &*field.label.name);
        to.collect_map(names.zip(record.view.parts().map(|part| record.field(part))))
    }
}

fn leaf<S: Serializer>(view: View<'_>, to: S) -> Result<S::Ok, S::Error> {
    match view.ty() {
        Type::Bool => to.serialize_bool(view.get()),
        Type::Int(int) => {
            let whole = int.read(&mut view.input()).expect(VALID);
            match (i64::try_from(whole), u64::try_from(whole)) {
                (Ok(whole), _) if whole >= 0 || *int != IntType::U128 => to.serialize_i64(whole),
                (_, Ok(whole)) => to.serialize_u64(whole),
                _ => to.collect_str(&view),
            }
        }
        Type::F32 if view.get::<f32>().is_finite() => to.serialize_f32(view.get()),
        Type::F64 if view.get::<f64>().is_finite() => to.serialize_f64(view.get()),
        Type::Scalar(Scalar::FP) => Number(view.get()).serialize(to),
        Type::Scalar(Scalar::FrameTimer) => timer(view.get::<FrameTimer>().parts(), to),
        Type::Scalar(Scalar::GameTimer) => timer(view.get::<GameTimer>().parts(), to),
        Type::Scalar(Scalar::EntityRef) => to.serialize_u64(view.get::<EntityRef>().to_bits()),
        // As text, because many readers keep only 53 bits of a number.
        Type::Scalar(Scalar::AssetRef) => {
            to.collect_str(&format_args!("#{:016x}", view.get::<AssetRef>().id()))
        }
        Type::Text(_) | Type::Scalar(Scalar::PrototypeRef) => {
            to.serialize_str(view.input().text().expect(VALID))
        }
        Type::BitSet(_) => to.collect_seq(Vec::from_iter(view.ones())),
        Type::Flags(_) => to.collect_seq(words(view)),
        _ => to.collect_str(&view),
    }
}

/// The bits of a bitset, or the names of flags and then any bits that have none.
fn words(view: View<'_>) -> Vec<String> {
    let Type::Flags(flags) = view.ty() else {
        return view.ones().map(|bit| bit.to_string()).collect();
    };
    let (names, unnamed) = flags.split(view.get());
    let unnamed = (unnamed != 0).then(|| unnamed.to_string());
    names.iter().map(|name| (**name).into()).chain(unnamed).collect()
}

/// An `FP` as a number where a float keeps all of its digits, and otherwise as text.
struct Number(FP);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0 == self.0.floor() {
            return to.serialize_i64(self.0.to_int());
        }
        let text = self.0.to_string();
        match text.parse() {
            Ok(float) if text.len() <= f64::DIGITS as usize => to.serialize_f64(float),
            _ => to.serialize_str(&text),
        }
    }
}

/// The key under which a timer in this state has its deadline or its time left.
pub(super) fn time_key(state: &str, has_time: bool) -> Option<&'static str> {
    match state {
        "paused" => Some("remaining"),
        // A stop that waits for the clock to move.
        "ready" if has_time => Some("deadline"),
        "unset" | "ready" => None,
        _ => Some("deadline"),
    }
}

fn timer<S: Serializer>((state, duration, time): (&str, FP, FP), to: S) -> Result<S::Ok, S::Error> {
    let mut map =
        to.serialize_map(Some(2 + usize::from(time_key(state, time != FP::ZERO).is_some())))?;
    map.serialize_entry("state", state)?;
    map.serialize_entry("duration", &Number(duration))?;
    if let Some(key) = time_key(state, time != FP::ZERO) {
        map.serialize_entry(key, &Number(time))?;
    }
    map.end()
}
