//! Matching the names that people write with those that were declared.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_schema::{Field, Label, Name, Type};
use timer_source::spelling::{self, folded, is_same_name};

use crate::ids::Ids;
use crate::report::quoted;

/// The fields, variants or flags of one type, by any spelling.
#[derive(Clone, Default)]
pub(crate) struct Members {
    /// The declared and the folded names, and some other spellings that have been met.
    names: Ids,
    places: Vec<u32>,
    /// How many more spellings to remember.
    room: usize,
}

impl Members {
    #[cold]
    pub(crate) fn of_type(ty: &Type) -> Self {
        let labels: Vec<(&Label, &[Name])> = match ty {
            Type::Struct(record) => record.fields.iter().map(|it| (&it.label, &[][..])).collect(),
            Type::Enum(ty) => ty.variants.iter().map(|it| (&it.label, &it.aliases[..])).collect(),
            Type::Flags(set) => set.flags.iter().map(|it| (&it.label, &[][..])).collect(),
            _ => Vec::new(),
        };
        let (mut members, labels) = (Self::default(), labels.into_iter().zip(0..));
        // Of two with one spelling the earlier wins, so an exact name beats a loose or a former one.
        labels.clone().for_each(|((label, _), place)| members.add(&label.name, place));
        for ((label, aliases), place) in labels.clone() {
            aliases.iter().chain([&label.name]).for_each(|name| members.add(&folded(name), place));
        }
        for ((label, _), place) in labels {
            label.formerly.iter().for_each(|name| members.add(&folded(name), place));
        }
        Self { room: 4 * members.places.len() + 16, ..members }
    }

    pub(crate) fn add(&mut self, name: &str, place: u32) {
        self.names.intern(name);
        self.places.resize(self.names.len(), place);
    }

    #[inline]
    pub(crate) fn find(&mut self, name: &str) -> Option<u32> {
        if let Some(number) = self.names.find(name) {
            return Some(self.places[number as usize]);
        }
        // Hyphens are ignored in names, but one at an end is an attempt to remove something.
        let number = self.names.find(&folded(name)).filter(|_| without_minus(name).is_none())?;
        let place = self.places[number as usize];
        if self.room > 0 {
            self.room -= 1;
            self.add(name, place);
        }
        Some(place)
    }
}

/// Whether this is a label's present or former name, in any spelling.
pub(crate) fn answers_to(label: &Label, name: &str) -> bool {
    let mut known = label.formerly.iter().chain([&label.name]);
    known.any(|known| is_same_name(known, name)) && without_minus(name).is_none()
}

pub(crate) fn field_named(fields: &[Field], name: &str) -> Option<u32> {
    let exact = fields.iter().position(|field| *field.label.name == *name);
    let place = exact.or_else(|| fields.iter().position(|field| answers_to(&field.label, name)));
    place.map(|place| place as u32)
}

/// The name in `-Explode` or `drops-`.
pub(crate) fn without_minus(name: &str) -> Option<&str> {
    let (name, minus) = (name.trim(), ['-', '−', '–']);
    name.strip_prefix(minus).or(name.strip_suffix(minus)).map(str::trim)
}

/// "unknown field `secnods`: did you mean `seconds`?", or what was expected if nothing is near.
pub(crate) fn unknown(what: &str, written: &str, known: &[&str]) -> String {
    const MOST_LISTED: usize = 12;
    let hint = match (nearest(written, known.iter().copied()), known) {
        (Some(near), _) => format!("did you mean `{near}`?"),
        (None, []) => "there are none here".into(),
        (None, [only]) => format!("expected `{only}`"),
        (None, _) => {
            let more = if known.len() > MOST_LISTED { ", …" } else { "" };
            format!(
                "expected one of `{}`{more}",
                known[..known.len().min(MOST_LISTED)].join("`, `")
            )
        }
    };
    format!("unknown {what} {}: {hint}", quoted(written))
}

/// Designers' names are short and typed in haste, so a third of the letters may be wrong.
pub(crate) fn nearest<'k>(written: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    spelling::nearest(written, known, |length| length.div_ceil(3))
}
