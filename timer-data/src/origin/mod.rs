//! Where an entity came from, so that a patch to the data can reach it.

mod layout;
mod merge;
mod timers;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

pub(crate) use layout::Layout;
pub(crate) use merge::Merge;
use timer_runtime::Save;
use timer_runtime::codec::{DecodeError, Decoder, Encoder, Sink};
use timer_runtime::save::{bytes_of, decoded};
use timer_schema::{SchemaBuilder, Type, TypeId, TypeTable, View};

/// An entity's prototype, and the values that it gave. [`retune`](crate::Prototypes::retune) tells
/// by them what has changed in play, and has an example.
///
/// Clones share their values. It is saved as a `C`, so renames and migrations reach it too.
pub struct Origin<C>(pub(crate) Arc<Source>, PhantomData<fn() -> C>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Source {
    /// Each lies over those before it.
    pub ids: Vec<String>,
    /// The sorted hashes of the names of the fields in `values`. A load adds the game's new fields
    /// to `values` and not here, which is how they are known to be new.
    pub fields: Vec<u32>,
    /// An encoded `C`, whose timers started on frame 0.
    pub values: Vec<u8>,
}

impl<C> Origin<C> {
    pub(crate) fn new(source: Source) -> Self {
        Self(Arc::new(source), PhantomData)
    }

    /// The prototype's id. An entity that was given several has them in that order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.ids.iter().map(|id| &**id)
    }
}

impl<C: Save> Save for Origin<C> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let ids = schema.field::<Vec<String>>("ids");
            let fields = schema.field::<Vec<u32>>("fields");
            Type::record("prototypes::Origin", [ids, fields, schema.field::<C>("values")])
        })
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        let values: C = decoded(&self.0.values).expect("a value of this type wrote them");
        (self.0.ids.clone(), self.0.fields.clone(), values).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (ids, fields, values): (_, _, C) = Save::decode(input)?;
        Ok(Self::new(Source { ids, fields, values: bytes_of(&values) }))
    }
}

impl<C> Clone for Origin<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<C> PartialEq for Origin<C> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<C> Eq for Origin<C> {}

impl<C> Hash for Origin<C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.ids.hash(state);
    }
}

impl<C> fmt::Debug for Origin<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Origin{:?}", self.0.ids)
    }
}

/// The origins of a list of entities, for a save that holds each prototype once.
///
/// ```
/// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
/// # let prototypes = timer_dsl::Prototypes::<Components>::from_text("a.toml", "[orc.Unit]")?;
/// let orc = prototypes.origin(["orc"], &timer_dsl::Frame::new(60))?;
/// let origins: timer_dsl::Origins<_> = [Some(&orc), None, Some(&orc)].into_iter().collect();
/// assert_eq!((origins.get(1), origins.get(2)), (None, Some(&orc)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origins<C> {
    prototypes: Vec<Origin<C>>,
    /// For each entity its place in `prototypes`, counted from 1, or 0.
    entities: Vec<u32>,
}

impl<C> Origins<C> {
    /// The origin of the entity at this place in the list.
    pub fn get(&self, place: usize) -> Option<&Origin<C>> {
        self.prototypes.get(self.entities.get(place)?.checked_sub(1)? as usize)
    }
}

impl<'a, C> FromIterator<Option<&'a Origin<C>>> for Origins<C> {
    fn from_iter<I: IntoIterator<Item = Option<&'a Origin<C>>>>(origins: I) -> Self {
        let (mut prototypes, mut places) = (Vec::new(), BTreeMap::new());
        let mut place = |origin: &'a Origin<C>| {
            *places.entry(&origin.0).or_insert_with(|| {
                prototypes.push(origin.clone());
                prototypes.len() as u32
            })
        };
        let mut entities: Vec<_> = origins.into_iter().map(|it| it.map_or(0, &mut place)).collect();
        entities.truncate(entities.iter().rposition(|place| *place > 0).map_or(0, |last| last + 1));
        Self { prototypes, entities }
    }
}

impl<C: Save> Save for Origins<C> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        schema.named::<Self>(|schema| {
            let prototypes = schema.field::<Vec<Origin<C>>>("prototypes");
            Type::record("prototypes::Origins", [prototypes, schema.field::<Vec<u32>>("entities")])
        })
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        (self.prototypes.clone(), self.entities.clone()).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (prototypes, entities): (Vec<_>, Vec<u32>) = Save::decode(input)?;
        match entities.iter().all(|place| *place as usize <= prototypes.len()) {
            true => Ok(Self { prototypes, entities }),
            false => Err(DecodeError::invalid("origin")),
        }
    }
}

/// Retunes one value that is no part of a set of components.
#[doc(hidden)]
pub fn retune_value<T: Save>(live: &mut T, old: &T, new: &T, frame: &timer_runtime::Frame) {
    let (layout, all) = (&Layout::new(TypeTable::of::<T>()), [&*live, old, new].map(bytes_of));
    let mut merge = Merge { layout, frame, known: &[], out: Encoder::default() };
    merge.value(all.each_ref().map(|bytes| View::new(&layout.table, bytes)), true);
    decoded(merge.out.written()).into_iter().for_each(|merged| *live = merged);
}
