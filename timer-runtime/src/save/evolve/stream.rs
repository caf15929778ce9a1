//! The fast way through an old save: a plan for each place in it, made when it is first reached.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::error::Step;
use super::fit::Written;
use super::names::answers_to;
use super::{EvolveError, Evolved, Evolver, Origin};
use crate::save::codec::{Decoder, Level, Sink};
use crate::save::schema::{Field, Schema, StructType, Type, TypeId};
use crate::save::value::{Value, skip};

/// How to turn the stored type at one place into the declared one.
struct Plan {
    from: TypeId,
    to: TypeId,
    path: String,
    action: Option<Action>,
}

enum Action {
    Copy,
    Option(Box<Plan>),
    List(Box<Plan>),
    /// The fields that are kept are in their stored order, so one pass does.
    InOrder(Vec<Part>),
    /// Each field's bytes are found first. A part's number is the stored field that it reads.
    Reordered(Vec<(usize, Part)>),
    ByValue,
}

enum Part {
    /// Stored fields that stay as they are.
    Copy(Vec<TypeId>),
    Drop(TypeId),
    Convert(usize, Plan),
    Insert(Vec<u8>),
}

impl<'a> Evolver<'a> {
    /// Rewrites the value that `input` holds, and moves past it.
    pub fn bytes(schema: &'a Schema, input: &mut Decoder<'_>, origin: Origin<'a>) -> Evolved {
        let room = input.rest().len();
        let evolver = Self::new(schema, Some(origin), room + room / 4);
        let mut stream = Stream { evolver, stored: origin.schema };
        stream.run(&mut stream.plan(origin.schema.root(), schema.root(), &[]), input)?;
        Ok((stream.evolver.out.into_bytes(), stream.evolver.changes))
    }
}

struct Stream<'a> {
    evolver: Evolver<'a>,
    stored: &'a Schema,
}

impl<'a> Stream<'a> {
    fn run(&mut self, plan: &mut Plan, input: &mut Decoder<'_>) -> Written {
        let action = match &mut plan.action {
            Some(action) => action,
            unplanned => {
                self.evolver.path.clone_from(&plan.path);
                unplanned.insert(self.choose(plan.from, plan.to)?)
            }
        };
        match action {
            Action::Copy => self.copy(&[plan.from], input),
            Action::Option(item) => {
                let is_some = input.flag()?;
                self.evolver.out.byte(is_some.into());
                if is_some {
                    input.nested(Level::Collection, |input| self.run(item, input))
                } else {
                    Ok(())
                }
            }
            Action::List(item) => {
                let count = input.length()?;
                self.evolver.out.unsigned(count as u64);
                input.nested(Level::Collection, |input| {
                    (0..count).try_for_each(|at| {
                        self.run(item, input).map_err(|error| error.within(Step::Index(at)))
                    })
                })
            }
            Action::InOrder(parts) => input.nested(Level::Record, |input| {
                parts.iter_mut().try_for_each(|part| self.run_part(plan.from, part, input))
            }),
            Action::Reordered(parts) => input.nested(Level::Record, |input| {
                let mut starts = Vec::with_capacity(self.fields(plan.from).len());
                for field in self.fields(plan.from) {
                    starts.push(input.clone());
                    skip(self.stored, field.ty, input)?;
                }
                parts
                    .iter_mut()
                    .try_for_each(|(at, part)| self.run_part(plan.from, part, &mut starts[*at]))
            }),
            Action::ByValue => self.by_value(plan, input),
        }
    }

    #[inline]
    fn run_part(&mut self, owner: TypeId, part: &mut Part, input: &mut Decoder<'_>) -> Written {
        match part {
            Part::Copy(types) => self.copy(types, input)?,
            Part::Drop(ty) => skip(self.stored, *ty, input)?,
            Part::Insert(bytes) => self.evolver.out.bytes(bytes),
            Part::Convert(at, plan) => self.run(plan, input).map_err(|error| {
                error.within(Step::Field(self.fields(owner)[*at].label.name.clone()))
            })?,
        }
        Ok(())
    }

    #[inline]
    fn copy(&mut self, types: &[TypeId], input: &mut Decoder<'_>) -> Written {
        let start = input.rest();
        types.iter().try_for_each(|ty| skip(self.stored, *ty, input))?;
        self.evolver.out.bytes(&start[..start.len() - input.rest().len()]);
        Ok(())
    }

    #[inline(never)]
    fn by_value(&mut self, plan: &Plan, input: &mut Decoder<'_>) -> Written {
        let value = Value::read(self.stored, plan.from, input)?;
        self.evolver.path.clone_from(&plan.path);
        self.evolver
            .fit(&value, plan.to)
            .map_err(|error| error.stored_under(self.stored, plan.from))
    }

    fn fields(&self, ty: TypeId) -> &'a [Field] {
        if let Type::Struct(record) = &self.stored[ty] { &record.fields } else { &[] }
    }

    /// A plan for a part of the value at the evolver's path.
    fn plan(&self, from: TypeId, to: TypeId, step: &[&str]) -> Plan {
        Plan { from, to, path: self.evolver.path.clone() + &step.concat(), action: None }
    }

    #[cold]
    fn choose(&mut self, from: TypeId, to: TypeId) -> Result<Action, EvolveError> {
        Ok(match (&self.stored[from], &self.evolver.schema[to]) {
            _ if self.is_unchanged(from, to) => Action::Copy,
            (Type::Option(from), Type::Option(to)) => {
                Action::Option(Box::new(self.plan(*from, *to, &[])))
            }
            (Type::List(from), Type::List(to)) => {
                Action::List(Box::new(self.plan(*from, *to, &["[]"])))
            }
            (Type::Struct(from), Type::Struct(to))
                if answers_to(&to.label, &from.label.name)
                    && !from.fields.is_empty()
                    && !to.fields.is_empty() =>
            {
                self.choose_parts(from, to)?
            }
            _ => Action::ByValue,
        })
    }

    fn choose_parts(&mut self, from: &StructType, to: &StructType) -> Result<Action, EvolveError> {
        let names: Vec<&str> = from.fields.iter().map(|field| &*field.label.name).collect();
        let places = self.evolver.meet_fields(&to.fields, &names);
        let mut parts = Vec::new();
        for (field, place) in to.fields.iter().zip(&places) {
            parts.push(match place.map(|at| (at, from.fields[at].ty)) {
                None => (0, Part::Insert(self.default_bytes(field)?)),
                Some((at, ty)) if self.is_unchanged(ty, field.ty) => (at, Part::Copy([ty].into())),
                Some((at, ty)) => {
                    (at, Part::Convert(at, self.plan(ty, field.ty, &[".", &field.label.name])))
                }
            });
        }
        Ok(if places.iter().flatten().is_sorted() {
            Action::InOrder(in_order(parts, &from.fields))
        } else {
            Action::Reordered(parts)
        })
    }

    fn default_bytes(&mut self, field: &Field) -> Result<Vec<u8>, EvolveError> {
        let out = mem::take(&mut self.evolver.out);
        self.evolver.write_default(field)?;
        Ok(mem::replace(&mut self.evolver.out, out).into_bytes())
    }

    /// Whether two types have the same names and bytes all the way down.
    fn is_unchanged(&self, from: TypeId, to: TypeId) -> bool {
        // Each declared type is compared once, so no stored schema can make this slow.
        let (mut met, mut waiting) = (BTreeMap::new(), alloc::vec![(from, to)]);
        while let Some((from, to)) = waiting.pop() {
            let is_same = match met.insert(to, from) {
                Some(earlier) => earlier == from,
                None => is_same_kind(&self.stored[from], &self.evolver.schema[to], &mut waiting),
            };
            if !is_same {
                return false;
            }
        }
        true
    }
}

/// Adds the fields that are dropped, and joins neighbours that are copied.
fn in_order(parts: Vec<(usize, Part)>, stored: &[Field]) -> Vec<Part> {
    let (mut joined, mut next) = (Vec::new(), 0);
    let dropped =
        |fields: &[Field]| fields.iter().map(|field| Part::Drop(field.ty)).collect::<Vec<_>>();
    for (at, part) in parts {
        if !matches!(part, Part::Insert(_)) {
            joined.extend(dropped(&stored[next..at]));
            next = at + 1;
        }
        match (joined.last_mut(), part) {
            (Some(Part::Copy(run)), Part::Copy(more)) => run.extend(more),
            (_, part) => joined.push(part),
        }
    }
    joined.extend(dropped(&stored[next..]));
    joined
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
    if from.label().map(|label| &label.name) != to.label().map(|label| &label.name) {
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
