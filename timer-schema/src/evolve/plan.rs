//! How to rewrite the bytes at one place of an old save. A plan is made when the place is first
//! reached, so that the report lists only what the save really holds.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem;

use super::error::EvolveError;
use super::evolver::{Evolver, MOST_PATHS, Written};
use super::flags::FlagsUpdate;
use super::names::{
    advice_to_remove, answers_to, field_step, is_meant_for, meet_fields, variant_places,
    was_removed,
};
use timer_runtime::codec::Sink;
use timer_runtime::schema::{Field, Label, Name, Run, Scalar, Type, TypeId, TypeTable};

const PROTOTYPE_REF: Type = Type::Scalar(Scalar::PrototypeRef);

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
    /// A stored variant: its name, its declared number and its fields.
    Variant(&'a Name, usize, Fields<'a>),
    /// A value of an imported type, which is passed over.
    Unchecked(TypeId),
    /// A value that a migration wrote after its type, with a place for each type that was met.
    Tagged(RefCell<Vec<(TypeId, PlaceId)>>),
    /// With the path of its place.
    Flags(FlagsUpdate<'a>, String),
    /// A reference to look up, with the path of its place.
    Prototype(String),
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
            compared: alloc::vec![None; evolver.schema.types().len()],
            evolver,
            stored,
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
                self.evolver.path = self.path(place);
                let plan = Rc::new(self.choose(place)?);
                self.known.entry(types).or_default().planned = (count + 1, Some(plan.clone()));
                plan
            }
        };
        Ok(self.places[place].plan.insert(plan).clone())
    }

    fn path(&self, place: PlaceId) -> String {
        let places = core::iter::successors(Some(place), |place| self.places[*place].parent);
        let steps: Vec<_> = places.map(|place| self.places[place].step).collect();
        steps.into_iter().rev().flatten().collect()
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
        self.evolver.spend(parts.saturating_mul(4 * size_of::<Place<'_>>()).saturating_add(bytes))
    }

    fn choose(&mut self, place: PlaceId) -> Result<Plan<'a>, EvolveError> {
        let (from, to, variant) = self.types(place);
        self.spend(2, 0)?;
        if self.is_unchanged(from, to) {
            return Ok(Plan::Copy(self.stretch(from)));
        }
        let (stored, declared) = (self.stored, self.evolver.schema);
        let mut inner = |from: &TypeId, to: &TypeId, step| {
            self.add_place(place, (*from, *to, None), [step, ""])
        };
        Ok(match (&stored[from], &declared[to]) {
            (_, Type::Opaque(_)) => {
                self.evolver.note("", |changes| &mut changes.unchecked);
                Plan::Unchecked(from)
            }
            (Type::Opaque(_), _) => Plan::Tagged(RefCell::default()),
            (Type::Option(from), Type::Option(to)) => Plan::Option(inner(from, to, "")),
            (_, Type::Option(to)) => Plan::Wrap(inner(&from, to, "")),
            (Type::List(from), Type::List(to)) => {
                Plan::Items(Items { item: inner(from, to, "[]"), stored: None, declared: None })
            }
            (Type::Array(from, old), Type::List(to)) => Plan::Items(Items {
                item: inner(from, to, "[]"),
                stored: Some(*old),
                declared: None,
            }),
            (Type::Array(from, old), Type::Array(to, new)) if old <= new => Plan::Items(Items {
                item: inner(from, to, "[]"),
                stored: Some(*old),
                declared: Some(*new),
            }),
            (Type::Set(from), Type::Set(to)) => {
                Plan::Keyed { key: inner(from, to, "[]"), value: None }
            }
            (Type::Map(from_key, from), Type::Map(to_key, to)) => Plan::Keyed {
                key: inner(from_key, to_key, "[key]"),
                value: Some(inner(from, to, "[]")),
            },
            (Type::Struct(old), Type::Struct(new)) if answers_to(&new.label, &old.label.name) => {
                Plan::Record(self.plan_fields(
                    place,
                    &old.fields,
                    (&new.label, &new.fields),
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
                        self.evolver.path = self.path(place);
                        let fields =
                            self.plan_fields(place, &old.fields, (&new.label, &new.fields), true)?;
                        Plan::Variant(&old.label.name, at, fields)
                    }
                    Some((old, None)) => {
                        let name = &old.label.name;
                        return Err(self.mismatch(place, format!("it has no variant `{name}` now")));
                    }
                }
            }
            (Type::Flags(old), Type::Flags(new)) if is_meant_for(&new.label, &old.label.name) => {
                self.spend(old.flags.len() / 8, self.evolver.path.len())?;
                Plan::Flags(FlagsUpdate::new(old, new), self.evolver.path.clone())
            }
            (old, new) if *old == PROTOTYPE_REF && old == new => {
                self.spend(0, self.evolver.path.len())?;
                Plan::Prototype(self.evolver.path.clone())
            }
            _ => Plan::ByValue,
        })
    }

    fn plan_fields(
        &mut self,
        place: PlaceId,
        stored: &'a [Field],
        (owner, declared): (&Label, &'a [Field]),
        is_variant: bool,
    ) -> Result<Fields<'a>, EvolveError> {
        self.spend(stored.len() + declared.len(), 0)?;
        self.check_tuple(place, stored, owner, declared)?;
        let sources = self.meet_fields(stored, owner, declared);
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
        stored: &[Field],
        owner: &Label,
        declared: &[Field],
    ) -> Vec<Option<usize>> {
        let places = meet_fields(declared, stored);
        let mut is_kept = alloc::vec![false; stored.len()];
        for (field, place) in declared.iter().zip(&places) {
            match place {
                Some(place) => is_kept[*place] = true,
                None => self.evolver.note(&field.label.name, |changes| &mut changes.defaulted),
            }
        }
        for (field, _) in stored.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            let name = &field.label.name;
            self.evolver.note(name, |changes| &mut changes.dropped);
            if !was_removed(owner, name) {
                let advice = advice_to_remove(owner, name);
                self.evolver.note_loss(name, advice, |changes| &mut changes.unknown);
            }
        }
        places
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
            let (mut pairs, mut done, mut is_same) = (alloc::vec![(from, to)], 0, true);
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
