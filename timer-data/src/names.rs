//! Matching the names that people write with those that were declared.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use timer_schema::{Field, Label, Name, Type};
use timer_source::spelling::{self, folded};

use crate::report::quoted;

/// The fields, variants or flags of one type, by any spelling.
#[derive(Default)]
pub(crate) struct Members {
    /// Each spelling that has been met, shortest first, so that most look-ups fold nothing.
    met: Vec<(Name, u32)>,
    /// Sorted by folded name, with present names before former ones.
    folded: Vec<(String, u32)>,
}

impl Members {
    #[cold]
    pub(crate) fn of_type(ty: &Type) -> Self {
        match ty {
            Type::Struct(record) => Self::of_fields(&record.fields),
            Type::Enum(choice) => Self::new(
                choice.variants.iter().map(|variant| (&variant.label, &variant.aliases[..])),
            ),
            Type::Flags(set) => Self::new(set.flags.iter().map(|flag| (&flag.label, &[][..]))),
            _ => Self::default(),
        }
    }

    pub(crate) fn of_fields(fields: &[Field]) -> Self {
        Self::new(fields.iter().map(|field| (&field.label, &[][..])))
    }

    /// From each member's label and second names.
    fn new<'s>(members: impl Iterator<Item = (&'s Label, &'s [Name])> + Clone) -> Self {
        let members = members.zip(0..);
        let present = members.clone().flat_map(|((label, aliases), place)| {
            aliases.iter().chain([&label.name]).map(move |name| (name.clone(), place))
        });
        let former = members.flat_map(|((label, _), place)| {
            label.formerly.iter().map(move |name| (name.clone(), place))
        });
        let mut met: Vec<_> = present.clone().collect();
        met.sort_by(|(left, _), (right, _)| (left.len(), &**left).cmp(&(right.len(), right)));
        let mut folded: Vec<_> =
            present.chain(former).map(|(name, place)| (folded(&name), place)).collect();
        folded.sort_by(|left, right| left.0.cmp(&right.0));
        Self { met, folded }
    }

    #[inline]
    pub(crate) fn find(&mut self, name: &str) -> Option<u32> {
        const FEW: usize = 8;
        if self.met.len() <= FEW
            && let Some((_, place)) = self.met.iter().find(|(met, _)| **met == *name)
        {
            return Some(*place);
        }
        let order =
            |(met, _): &(Name, u32)| met.len().cmp(&name.len()).then_with(|| (**met).cmp(name));
        match self.met.binary_search_by(order) {
            Ok(at) => Some(self.met[at].1),
            Err(at) => self.find_folded(name, at),
        }
    }

    fn find_folded(&mut self, name: &str, met_at: usize) -> Option<u32> {
        // Hyphens are ignored in names, but one at the start is an attempt to remove something.
        let wanted = Some(folded(name)).filter(|_| without_minus(name).is_none())?;
        let first = self.folded.get(self.folded.partition_point(|(name, _)| *name < wanted));
        let (_, place) = first.filter(|(name, _)| *name == wanted)?;
        if self.met.len() < 4 * self.folded.len() {
            self.met.insert(met_at, (Name::copied(name), *place));
        }
        Some(*place)
    }
}

/// The name in `-Explode`.
pub(crate) fn without_minus(name: &str) -> Option<&str> {
    name.trim_start().strip_prefix(['-', '−', '–']).map(str::trim)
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
