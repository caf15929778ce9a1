//! The updates that SpacetimeDB takes, and after which a stored row is misread.
//!
//! The server compares only the shapes of two column types, and keeps every row's bytes.
//!
//! Few games call this, and `inline` leaves its compiling to those.

use alloc::collections::{BTreeSet, VecDeque};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_runtime::schema::{Field, FlagsType, Name, Scalar, TextType, Type, TypeId, TypeTable};

use super::flags::FlagsUpdate;
use super::names::{field_step, meet_fields, variant_places};
use crate::schema::Schema;

/// The types of stored rows, and those that are to read them.
#[derive(Clone, Copy, Debug)]
pub struct ColumnUpdate<'a> {
    /// The types that wrote the rows.
    pub old: &'a TypeTable,
    /// The types that read them.
    pub new: &'a Schema,
}

/// Why a stored value fails to decode, or means something else.
#[derive(Clone, Debug)]
pub struct Misreading {
    /// The variant at fault, unless it is the whole type.
    pub variant: Option<Name>,
    /// The rest of a sentence that starts with the value's path.
    pub message: String,
}

/// The values inside a pair of types: what each adds to a path, and its old and new type.
type Parts = Vec<(String, TypeId, TypeId)>;

impl ColumnUpdate<'_> {
    /// The misreading of two types themselves, whatever becomes of the columns inside them.
    #[inline]
    pub fn own(self, from: TypeId, to: TypeId) -> Option<Misreading> {
        self.compare(from, to, false).err()
    }

    /// The outermost misreading in the roots, with its path.
    #[inline]
    pub fn first(self) -> Option<(String, String)> {
        self.search(self.old.root(), self.new.root(), false)
    }

    #[inline]
    fn search(self, from: TypeId, to: TypeId, is_in_bytes: bool) -> Option<(String, String)> {
        let mut waiting = VecDeque::from([(String::new(), from, to)]);
        // Collecting would compile a sort of its own, which slows a clean build.
        let mut seen = BTreeSet::new();
        seen.insert((from, to));
        while let Some((path, from, to)) = waiting.pop_front() {
            match self.compare(from, to, is_in_bytes) {
                Ok(parts) => {
                    let new = parts.into_iter().filter(|(_, from, to)| seen.insert((*from, *to)));
                    waiting.extend(new.map(|(step, from, to)| (path.clone() + &step, from, to)));
                }
                Err(Misreading { variant, message }) => {
                    let path = variant.iter().fold(path, |path, name| format!("{path}.{name}"));
                    return Some((path.trim_start_matches('.').into(), message));
                }
            }
        }
        None
    }

    /// Within a column of bytes the server checks nothing, and values are encoded as in a save.
    #[inline]
    fn compare(self, from: TypeId, to: TypeId, is_in_bytes: bool) -> Result<Parts, Misreading> {
        let misread = |message: String| Err(Misreading { variant: None, message });
        let mut parts = Parts::new();
        let mut hold = |step: &str, from: &TypeId, to: &TypeId| {
            parts.push((step.into(), *from, *to));
            true
        };
        let mut hold_fields = |variant: &str, old: &[Field], new: &[Field]| {
            for (from, to) in old.iter().zip(new) {
                let [dot, name] = field_step(to, new, !variant.is_empty());
                hold(&format!("{variant}{dot}{name}"), &from.ty, &to.ty);
            }
            !is_in_bytes || meet_fields(new, old).into_iter().eq((0..old.len()).map(Some))
        };
        let is_bytes = |table: &TypeTable, ty| !is_in_bytes && table.is_column_of_bytes(ty);
        let are_bytes = [is_bytes(self.old, from), is_bytes(self.new, to)];
        let is_kept = match (&self.old[from], &self.new[to]) {
            (Type::Opaque(_), _) | (_, Type::Opaque(_)) => true,
            _ if are_bytes == [true; 2] && self.search(from, to, true).is_some() => {
                return misread("is stored as bytes, and their layout changes".into());
            }
            _ if are_bytes.contains(&true) => are_bytes == [true; 2],
            (Type::Struct(old), Type::Struct(new)) => hold_fields("", &old.fields, &new.fields),
            (Type::Enum(old), Type::Enum(new)) => {
                let mut is_kept = old.variants.len() <= new.variants.len();
                let variants = old.variants.iter().zip(&new.variants).zip(variant_places(new, old));
                for (at, ((from, to), place)) in variants.enumerate() {
                    if let Some(place) = place.filter(|place| *place != at) {
                        let name = &new.variants[place].label.name;
                        let message = format!("was renamed to `{name}`, and its name reused");
                        return Err(Misreading { variant: Some(to.label.name.clone()), message });
                    }
                    is_kept &= (place.is_some() || !is_in_bytes)
                        && hold_fields(&format!(".{}", to.label.name), &from.fields, &to.fields);
                }
                is_kept
            }
            (Type::Option(from), Type::Option(to)) => hold("", from, to),
            (Type::Array(from, old), Type::Array(to, new)) => old == new && hold("[]", from, to),
            (Type::Array(from, _), Type::List(to)) => !is_in_bytes && hold("[]", from, to),
            (Type::List(from) | Type::Set(from), Type::List(to))
            | (Type::Set(from), Type::Set(to)) => hold("[]", from, to),
            (Type::Map(from_key, from), Type::Map(to_key, to)) => {
                hold("[key]", from_key, to_key) && hold("[]", from, to)
            }
            (Type::Flags(old), Type::Flags(new)) => {
                keeps_flags(old, new) || return misread("moves or removes a flag".into())
            }
            (Type::BitSet(old), Type::BitSet(new)) => {
                old <= new && old.div_ceil(8) == new.div_ceil(8)
            }
            // The sizes from 16 to 64 bits share their encoding in a save.
            (Type::Int(old), Type::Int(new)) if old != new => {
                old.is_signed() == new.is_signed() && [16, old.bits(), new.bits(), 64].is_sorted()
            }
            (old, new) => old == new || text(old).zip(text(new)).is_some_and(holds_every_text),
        };
        if is_kept {
            return Ok(parts);
        }
        misread(format!("changes from {} to {}", self.old.type_name(from), self.new.type_name(to)))
    }
}

/// Whether a save would give each declared bit, and each mask, the bits that it had.
#[inline]
fn keeps_flags(old: &FlagsType, new: &FlagsType) -> bool {
    let (update, masks) = (FlagsUpdate::new(old, new), old.flags.iter().map(|flag| flag.bits));
    let all = masks.clone().fold(0, |all, mask| all | mask);
    let singles = (0..u64::BITS).map(|at| all & 1 << at);
    singles.chain(masks).all(|bits| update.convert(bits).0 == bits)
}

#[inline]
fn text(ty: &Type) -> Option<TextType> {
    match ty {
        Type::Text(text) => Some(*text),
        _ => (*ty == Type::Scalar(Scalar::PrototypeRef)).then_some(TextType::Unbounded),
    }
}

#[inline]
fn holds_every_text((old, new): (TextType, TextType)) -> bool {
    // One UTF-16 unit can take three bytes of UTF-8.
    let growth = if matches!((old, new), (TextType::Utf16(_), TextType::Utf8(_))) { 3 } else { 1 };
    let needed = old.capacity().map(|units| units.saturating_mul(growth));
    new.capacity().is_none_or(|room| needed.is_some_and(|needed| needed <= room))
}
