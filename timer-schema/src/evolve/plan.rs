//! How to rewrite the bytes at one place of an old save. A plan is made when the place is first
//! reached, so that the report lists only what the save really holds.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem;

use super::changes::{Changes, Loss};
use super::error::EvolveError;
use super::evolver::{Evolver, Written};
use super::flags::FlagsUpdate;
use super::names::{
    advice_to_remove, answers_to, field_step, is_meant_for, meet_fields, variant_places,
    was_removed,
};
use timer_runtime::codec::{DecodeError, Sink};
use timer_runtime::schema::{
    Field, Label, Name, Run, Scalar, Type, TypeId, TypeTable, VariantType,
};

const PROTOTYPE_REF: Type = Type::Scalar(Scalar::PrototypeRef);

/// The most paths that each list of [`Changes`] keeps.
const MOST_PATHS: usize = 10_000;
/// The most text that the paths take in all. Deep types with long names reach this first.
const MOST_PATH_BYTES: usize = 16 << 20;
/// The most losses that [`Changes`] keeps.
const MOST_LOSSES: usize = 1000;

/// The way from a scheduler to its entries, which a report shortens to `[]`.
const SCHEDULER_ENTRIES: &str = ".slots[].Waiting.value";

/// An index into [`Planner::places`].
pub(super) type PlaceId = usize;

/// The stored and the declared type at a place. At a variant's place, also the stored variant and
/// the declared one, if there is one.
type Types = (TypeId, TypeId, Option<(usize, Option<usize>)>);

/// A position in the type, such as `monsters[].health`.
struct Place<'a> {
    types: Types,
    parent: Option<PlaceId>,
    /// What it adds to its parent's path.
    step: [&'a str; 2],
    plan: Option<Rc<Plan<'a>>>,
}

pub(super) enum Plan<'a> {
    Copy(Stretch),
    /// A value that became optional.
    Wrap(PlaceId),
    Option(PlaceId),
    /// An array or a list.
    Items(Items),
    /// A dictionary or, with no value, a set.
    Keyed {
        key: PlaceId,
        value: Option<PlaceId>,
    },
    Record(Fields<'a>),
    /// A place for each stored variant.
    Choice(Vec<PlaceId>),
    /// A stored variant, its declared number and its fields.
    Variant(&'a VariantType, usize, Fields<'a>),
    /// A value of an imported type, which is passed over.
    Unchecked(TypeId),
    /// A value that a migration wrote after its type, with a place for each type that was met.
    Tagged(RefCell<Vec<(TypeId, PlaceId)>>),
    /// With the dropped flags that were noted, since noting one again is most of a value's time.
    Flags(FlagsUpdate<'a>, RefCell<Vec<Name>>),
    /// A reference to look up.
    Prototype,
    /// A leaf to convert, or a mismatch to report, by the rules for dynamic values.
    ByValue,
}

pub(super) struct Items {
    pub(super) item: PlaceId,
    /// The stored length, if it is an array's.
    pub(super) stored: Option<u32>,
    /// The declared length, if it is an array's.
    pub(super) declared: Option<u32>,
}

pub(super) struct Fields<'a> {
    pub(super) stored: &'a [Field],
    /// Each with the stored field that it starts at.
    pub(super) parts: Vec<(usize, Part)>,
    /// Whether the parts take the stored fields in their order, so that one pass does.
    pub(super) is_in_order: bool,
}

pub(super) enum Part {
    Copy(Stretch),
    Drop(Stretch),
    Convert(PlaceId),
    /// So many bytes of the buffer, which is padded for [`Encoder::prefix`](timer_runtime::codec::Encoder::prefix).
    Insert(Vec<u8>, usize),
    /// The byte that stands for a stored struct with no fields.
    DropEmpty,
}

/// Stored bytes that are passed over whole.
#[derive(Clone, Copy)]
pub(super) enum Stretch {
    Run(Run),
    Value(TypeId),
}

pub(super) struct Planner<'a> {
    pub(super) evolver: Evolver<'a>,
    pub(super) stored: &'a TypeTable,
    pub(super) changes: Changes,
    /// The text that the paths in `changes` take.
    path_bytes: usize,
    looks_up_prototypes: bool,
    places: Vec<Place<'a>>,
    known: BTreeMap<Types, Known<'a>>,
    /// By declared type, the stored one that it is being compared with.
    compared: Vec<Option<TypeId>>,
}

/// What has been worked out for a pair of types.
#[derive(Default)]
struct Known<'a> {
    /// How many places were planned, and the latest plan.
    planned: (usize, Option<Rc<Plan<'a>>>),
    is_unchanged: Option<bool>,
}

impl<'a> Planner<'a> {
    pub(super) const ROOT: PlaceId = 0;

    pub(super) fn new(
        evolver: Evolver<'a>,
        stored: &'a TypeTable,
        looks_up_prototypes: bool,
    ) -> Self {
        let types = (stored.root(), evolver.schema.root(), None);
        Self {
            compared: vec![None; evolver.schema.types().len()],
            evolver,
            stored,
            changes: Changes::default(),
            path_bytes: 0,
            looks_up_prototypes,
            places: [Place { types, parent: None, step: ["", ""], plan: None }].into(),
            known: BTreeMap::new(),
        }
    }

    pub(super) fn types(&self, place: PlaceId) -> Types {
        self.places[place].types
    }

    #[inline]
    pub(super) fn plan(&mut self, place: PlaceId) -> Result<Rc<Plan<'a>>, EvolveError> {
        match &self.places[place].plan {
            Some(plan) => Ok(plan.clone()),
            None => self.first_plan(place),
        }
    }

    #[cold]
    fn first_plan(&mut self, place: PlaceId) -> Result<Rc<Plan<'a>>, EvolveError> {
        let types = self.types(place);
        let plan = match self.known.entry(types).or_default().planned.clone() {
            // A recursive type has a place for each node. Once the report is full, they share.
            (MOST_PATHS.., Some(plan)) if matches!(*plan, Plan::Record(_) | Plan::Variant(..)) => {
                plan
            }
            (count, _) => {
                let plan = Rc::new(self.choose(place)?);
                self.known.entry(types).or_default().planned = (count + 1, Some(plan.clone()));
                plan
            }
        };
        Ok(self.places[place].plan.insert(plan).clone())
    }

    /// The path of a place, or of its `member`, as [`Changes`] spells it.
    fn path(&self, place: PlaceId, member: &str) -> String {
        let places = core::iter::successors(Some(place), |place| self.places[*place].parent);
        let steps: Vec<_> = places.map(|place| self.places[place].step).collect();
        let path = String::from_iter(steps.into_iter().rev().flatten());
        let dot = if member.is_empty() { "" } else { "." };
        let path =
            format!("{}{dot}{}", path.replace(SCHEDULER_ENTRIES, "[]"), member.escape_debug());
        path.strip_prefix('.').unwrap_or(&path).into()
    }

    fn note(
        &mut self,
        place: PlaceId,
        member: &str,
        list: fn(&mut Changes) -> &mut BTreeSet<String>,
    ) {
        if list(&mut self.changes).len() < MOST_PATHS && self.path_bytes < MOST_PATH_BYTES {
            let path = self.path(place, member);
            let length = path.len();
            self.path_bytes += if list(&mut self.changes).insert(path) { length } else { 0 };
        }
    }

    pub(super) fn note_loss(
        &mut self,
        place: PlaceId,
        member: &str,
        detail: String,
        list: fn(&mut Changes) -> &mut Vec<Loss>,
    ) {
        let known = list(&mut self.changes);
        if known.len() < MOST_LOSSES
            && known.iter().all(|loss| loss.detail != detail)
            // A list always takes its first loss, since a load goes by whether it is empty.
            && (known.is_empty() || self.path_bytes < MOST_PATH_BYTES)
        {
            let path = self.path(place, member);
            self.path_bytes += path.len() + detail.len();
            list(&mut self.changes).push(Loss { path, detail });
        }
    }

    /// A field or flag that `owner` no longer has is a loss, unless a declaration lets it go.
    pub(super) fn note_dropped(
        &mut self,
        place: PlaceId,
        owner: &Label,
        name: &str,
        is_meant: bool,
    ) {
        self.note(place, name, |changes| &mut changes.dropped);
        if !is_meant {
            self.note_loss(place, name, advice_to_remove(owner, name), |changes| {
                &mut changes.unknown
            });
        }
    }

    pub(super) fn add_place(
        &mut self,
        parent: PlaceId,
        types: Types,
        step: [&'a str; 2],
    ) -> PlaceId {
        self.places.push(Place { types, parent: Some(parent), step, plan: None });
        self.places.len() - 1
    }

    /// Counts plans against the memory limit, at a generous size for each part.
    fn spend(&mut self, parts: usize, bytes: usize) -> Written {
        let size = parts.saturating_mul(4 * size_of::<Place<'_>>()).saturating_add(bytes);
        let left = self.evolver.memory_left.checked_sub(size as u64);
        self.evolver.memory_left = left.ok_or(DecodeError::TOO_LARGE)?;
        Ok(())
    }

    fn choose(&mut self, place: PlaceId) -> Result<Plan<'a>, EvolveError> {
        let (from, to, variant) = self.types(place);
        self.spend(2, 0)?;
        if self.is_unchanged(from, to) {
            return Ok(Plan::Copy(self.stretch(from)));
        }
        let (stored, declared) = (self.stored, self.evolver.schema);
        let held = held_pairs(from, &stored[from], &declared[to]).into_iter();
        let held = Vec::from_iter(
            held.map(|(step, from, to)| self.add_place(place, (from, to, None), [step, ""])),
        );
        let length = |ty: &Type| if let Type::Array(_, length) = ty { Some(*length) } else { None };
        Ok(match (&stored[from], &declared[to]) {
            (_, Type::Opaque(_)) => {
                self.note(place, "", |changes| &mut changes.unchecked);
                Plan::Unchecked(from)
            }
            (Type::Opaque(_), _) => Plan::Tagged(RefCell::default()),
            (Type::Option(_), Type::Option(_)) => Plan::Option(held[0]),
            (_, Type::Option(_)) => Plan::Wrap(held[0]),
            (Type::Set(_) | Type::Map(..), _) if !held.is_empty() => {
                Plan::Keyed { key: held[0], value: held.get(1).copied() }
            }
            (old, new) if !held.is_empty() => {
                Plan::Items(Items { item: held[0], stored: length(old), declared: length(new) })
            }
            (Type::Struct(old), Type::Struct(new)) if answers_to(&new.label, &old.label.name) => {
                Plan::Record(self.plan_fields(
                    place,
                    &old.fields,
                    &new.label,
                    &new.fields,
                    false,
                )?)
            }
            (Type::Enum(old), Type::Enum(new)) if is_meant_for(&new.label, &old.label.name) => {
                match variant.map(|(at, declared)| (&old.variants[at], declared)) {
                    None => {
                        self.spend(old.variants.len(), 0)?;
                        let variants = variant_places(new, old).into_iter().enumerate();
                        let add =
                            |variant| self.add_place(place, (from, to, Some(variant)), ["", ""]);
                        Plan::Choice(variants.map(add).collect())
                    }
                    Some((old, Some(at))) => {
                        let new = &new.variants[at];
                        self.places[place].step = [".", &new.label.name];
                        let fields =
                            self.plan_fields(place, &old.fields, &new.label, &new.fields, true)?;
                        Plan::Variant(old, at, fields)
                    }
                    Some((old, None)) => {
                        let name = &old.label.name;
                        return Err(self.mismatch(place, format!("it has no variant `{name}` now")));
                    }
                }
            }
            (Type::Flags(old), Type::Flags(new)) if is_meant_for(&new.label, &old.label.name) => {
                self.spend(old.flags.len() / 8, 0)?;
                Plan::Flags(FlagsUpdate::new(old, new), RefCell::default())
            }
            (old, new) if *old == PROTOTYPE_REF && old == new => Plan::Prototype,
            _ => Plan::ByValue,
        })
    }

    fn plan_fields(
        &mut self,
        place: PlaceId,
        stored: &'a [Field],
        owner: &Label,
        declared: &'a [Field],
        is_variant: bool,
    ) -> Result<Fields<'a>, EvolveError> {
        self.spend(stored.len() + declared.len(), 0)?;
        self.check_tuple(place, stored, owner, declared)?;
        let sources = self.meet_fields(place, stored, owner, declared);
        let is_in_order = sources.iter().flatten().is_sorted();

        let (mut parts, mut next) = (Vec::new(), 0);
        if stored.is_empty() && !is_variant {
            parts.push((0, Part::DropEmpty));
        }
        if declared.is_empty() && !is_variant {
            parts.push((0, Part::Insert([0].into(), 1)));
        }
        let dropped = |planner: &Self, at: usize| (at, Part::Drop(planner.stretch(stored[at].ty)));
        for (field, source) in declared.iter().zip(sources) {
            let Some(at) = source else {
                parts.push((0, self.default_part(field)?));
                continue;
            };
            if is_in_order {
                parts.extend((next..at).map(|at| dropped(self, at)));
            }
            let is_next = mem::replace(&mut next, at + 1) == at;
            if !self.is_unchanged(stored[at].ty, field.ty) {
                let step = field_step(field, declared, is_variant);
                parts.push((
                    at,
                    Part::Convert(self.add_place(place, (stored[at].ty, field.ty, None), step)),
                ));
                continue;
            }
            let stretch = self.stretch(stored[at].ty);
            if let (true, Some((_, Part::Copy(Stretch::Run(run)))), Stretch::Run(more)) =
                (is_next, parts.last_mut(), stretch)
                && let Some(joined) = run.join(more)
            {
                *run = joined;
            } else {
                parts.push((at, Part::Copy(stretch)));
            }
        }
        if is_in_order {
            parts.extend((next..stored.len()).map(|at| dropped(self, at)));
        }
        Ok(Fields { stored, parts, is_in_order })
    }

    /// Positions cannot tell where a tuple gained or lost a field. A tuple struct or a variant can
    /// say that it was at the end, with a default or by naming it as removed.
    fn check_tuple(
        &self,
        place: PlaceId,
        stored: &[Field],
        owner: &Label,
        declared: &[Field],
    ) -> Written {
        let common = stored.len().min(declared.len());
        let is_declared = common == 0
            || (declared[common..].iter().all(|field| field.default.is_some())
                && stored[common..].iter().all(|field| was_removed(owner, &field.label.name)));
        if stored.len() == declared.len()
            || !(Field::are_positional(stored) && Field::are_positional(declared))
            || (is_declared && !owner.name.is_empty())
        {
            return Ok(());
        }
        let (old, new) = (stored.len(), declared.len());
        let advice = match owner.name.is_empty() {
            true => "",
            false if old < new => "; if the new ones are last, give each a `#[qtn(default)]`",
            false => {
                &format!("; if the last ones are gone, add `#[qtn(removed = \"{new}\")]` and so on")
            }
        };
        Err(self.mismatch(
            place,
            format!("its fields have no names, and went from {old} to {new}{advice}"),
        ))
    }

    fn mismatch(&self, place: PlaceId, detail: String) -> EvolveError {
        let (from, to, _) = self.types(place);
        EvolveError::between(
            self.stored.type_name(from),
            self.evolver.schema.type_name(to),
            Some(detail),
        )
    }

    /// For each field, the place of the stored one that fills it. Notes those left over on either side.
    fn meet_fields(
        &mut self,
        place: PlaceId,
        stored: &[Field],
        owner: &Label,
        declared: &[Field],
    ) -> Vec<Option<usize>> {
        let sources = meet_fields(declared, stored);
        let mut is_kept = vec![false; stored.len()];
        for (field, source) in declared.iter().zip(&sources) {
            match source {
                Some(at) => is_kept[*at] = true,
                None => self.note(place, &field.label.name, |changes| &mut changes.defaulted),
            }
        }
        for (Field { label, .. }, _) in stored.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            self.note_dropped(place, owner, &label.name, was_removed(owner, &label.name));
        }
        sources
    }

    fn stretch(&self, ty: TypeId) -> Stretch {
        self.stored.run(ty).map_or(Stretch::Value(ty), Stretch::Run)
    }

    fn default_part(&mut self, field: &Field) -> Result<Part, EvolveError> {
        let out = mem::take(&mut self.evolver.out);
        self.evolver.write_default(field)?;
        let length = self.evolver.out.written().len();
        self.evolver.out.bytes(&[0; 32]);
        let bytes = mem::replace(&mut self.evolver.out, out).into_bytes();
        self.spend(0, bytes.capacity())?;
        Ok(Part::Insert(bytes, length))
    }

    /// Whether two types have the same members and bytes all the way down.
    pub(super) fn is_unchanged(&mut self, from: TypeId, to: TypeId) -> bool {
        let known = self.known.entry((from, to, None)).or_default();
        *known.is_unchanged.get_or_insert_with(|| {
            // Each declared type is compared once, so no stored schema can make this slow.
            let (mut pairs, mut done, mut is_same) = (vec![(from, to)], 0, true);
            while let (true, Some(&(from, to))) = (is_same, pairs.get(done)) {
                is_same = match self.compared[to.index()].replace(from) {
                    Some(earlier) => earlier == from,
                    None if self.looks_up_prototypes && self.stored[from] == PROTOTYPE_REF => false,
                    None => is_same_kind(&self.stored[from], &self.evolver.schema[to], &mut pairs),
                };
                done += 1;
            }
            pairs[..done].iter().for_each(|(_, to)| self.compared[to.index()] = None);
            is_same
        })
    }
}

/// What a load converts one by one if it reads the type `from`, which is `old`, as an option or a
/// collection: each with its step in a path, and its stored and declared type.
pub fn held_pairs(from: TypeId, old: &Type, new: &Type) -> Vec<(&'static str, TypeId, TypeId)> {
    match (old, new) {
        (&Type::Option(from), &Type::Option(to)) => vec![("", from, to)],
        (_, &Type::Option(to)) => vec![("", from, to)],
        (&Type::Array(from, old), &Type::Array(to, new)) if old <= new => vec![("[]", from, to)],
        (&(Type::Array(from, _) | Type::List(from)), &Type::List(to))
        | (&Type::Set(from), &Type::Set(to)) => vec![("[]", from, to)],
        (&Type::Map(from_key, from), &Type::Map(to_key, to)) => {
            vec![("[key]", from_key, to_key), ("[]", from, to)]
        }
        _ => Vec::new(),
    }
}

/// Compares two types themselves, and adds the pairs of types that they hold to `inner`.
fn is_same_kind(from: &Type, to: &Type, inner: &mut Vec<(TypeId, TypeId)>) -> bool {
    fn all<T>(from: &[T], to: &[T], mut is_same: impl FnMut(&T, &T) -> bool) -> bool {
        from.len() == to.len() && from.iter().zip(to).all(|(from, to)| is_same(from, to))
    }
    let mut link = |from: &TypeId, to: &TypeId| {
        inner.push((*from, *to));
        true
    };
    let mut field =
        |from: &Field, to: &Field| from.label.name == to.label.name && link(&from.ty, &to.ty);
    if from.label().zip(to.label()).is_some_and(|(from, to)| !answers_to(to, &from.name)) {
        return false;
    }
    match (from, to) {
        (Type::Struct(from), Type::Struct(to)) => all(&from.fields, &to.fields, field),
        (Type::Enum(from), Type::Enum(to)) => all(&from.variants, &to.variants, |from, to| {
            from.label.name == to.label.name && all(&from.fields, &to.fields, &mut field)
        }),
        (Type::Flags(from), Type::Flags(to)) => {
            from.width == to.width
                && all(&from.flags, &to.flags, |from, to| {
                    from.label.name == to.label.name && from.bits == to.bits
                })
        }
        (Type::Option(from), Type::Option(to))
        | (Type::List(from), Type::List(to))
        | (Type::Set(from), Type::Set(to)) => link(from, to),
        (Type::Array(from, old), Type::Array(to, new)) => old == new && link(from, to),
        (Type::Map(from_key, from), Type::Map(to_key, to)) => {
            link(from_key, to_key) && link(from, to)
        }
        _ => from == to,
    }
}
