//! `Save` for collections, options, boxes and tuples.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;

use super::traits::{Save, Visit, VisitMut, bytes_of, checksum};
use crate::codec::{DecodeError, Decoder, Level, Sink};
use crate::path::{Erased, Path, PathKey, PathStep};
use crate::schema::{SchemaBuilder, Type, TypeId, TypeTable};
use crate::view::View;

/// A length and then each item, a level down.
#[inline]
fn encode_list<S: Sink, T>(
    out: &mut S,
    items: impl ExactSizeIterator<Item = T>,
    encode: impl Fn(T, &mut S),
) {
    out.unsigned(items.len() as u64);
    if out.enter(Level::Collection) {
        for item in items {
            encode(item, out);
        }
        out.leave(Level::Collection);
    }
}

/// Sorts items into a set or map, refusing to lose one to an equal key.
fn without_repeats<T, C: FromIterator<T>>(
    input: &mut Decoder<'_>,
    items: Vec<T>,
    len: fn(&C) -> usize,
) -> Result<C, DecodeError> {
    let count = items.len();
    // The list and the tree are both in memory for a moment.
    input.spend::<T>(count)?;
    let collection = items.into_iter().collect();
    if len(&collection) == count {
        Ok(collection)
    } else {
        Err(DecodeError::invalid("key, given twice"))
    }
}

/// Visits the items of a list, array or set.
#[inline]
fn walk_items<'a, T: Save>(
    items: impl IntoIterator<Item = &'a T>,
    path: &Path<'_>,
    visit: &mut impl Visit,
) {
    if T::__MAY_HOLD_TIMERS {
        for (index, item) in items.into_iter().enumerate() {
            item.__walk(&path.join_item(PathStep::Index(index), item), visit);
        }
    }
}

/// Visits the items of a list or array mutably.
#[inline]
fn walk_items_mut<'a, T: Save>(
    items: impl IntoIterator<Item = &'a mut T>,
    path: &Path<'_>,
    visit: &mut impl VisitMut,
) {
    if T::__MAY_HOLD_TIMERS {
        for (index, item) in items.into_iter().enumerate() {
            item.__walk_mut(&path.join(PathStep::Index(index)), visit);
        }
    }
}

impl<T: Save> Erased for T {
    fn checksum(&self) -> u64 {
        checksum(self)
    }

    fn print(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}", View::new(&TypeTable::of::<T>(), &bytes_of(self)))
    }
}

macro_rules! list {
    ($($list:ident<T $(: $bound:ident)?> as $kind:ident, $copies:literal in memory, from $from_vec:expr $(, $walk_mut:ident)?;)*) => {$(
        impl<T: Save $(+ $bound)?> Save for $list<T> {
            fn describe(schema: &mut SchemaBuilder) -> TypeId {
                let item = T::describe(schema);
                schema.add(Type::$kind(item))
            }

            #[inline]
            fn encode<S: Sink>(&self, out: &mut S) {
                (0..$copies).for_each(|_| out.spend::<T>(self.len()));
                encode_list(out, self.iter(), T::encode);
            }

            #[inline]
            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                input.list(T::decode).and_then(|items| $from_vec(input, items))
            }

            const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS_SHALLOW;
            const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

            #[inline]
            fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
                walk_items(self, path, visit);
            }

            $(#[inline]
            fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
                $walk_mut(self, path, visit);
            })?
        }
    )*};
}
list! {
    Vec<T> as List, 1 in memory, from |_, items| Ok(items), walk_items_mut;
    VecDeque<T> as List, 1 in memory, from |_, items: Vec<T>| Ok(items.into()), walk_items_mut;
    BTreeSet<T: Ord> as Set, 2 in memory, from |input, items| without_repeats(input, items, Self::len);
}

impl<K: Save + Ord, V: Save> Save for BTreeMap<K, V> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        let map = Type::Map(K::describe(schema), V::describe(schema));
        schema.add_as::<Self>(map)
    }

    fn encode<S: Sink>(&self, out: &mut S) {
        (0..2).for_each(|_| out.spend::<(K, V)>(self.len()));
        encode_list(out, self.iter(), |(key, value), out| {
            key.encode(out);
            value.encode(out);
        });
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let entries = input.list(|input| Ok((K::decode(input)?, V::decode(input)?)))?;
        without_repeats(input, entries, Self::len)
    }

    const __MAY_HOLD_TIMERS: bool = Self::__MAY_HOLD_TIMERS_SHALLOW;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = <(K, V)>::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        if <(K, V)>::__MAY_HOLD_TIMERS {
            for (key, value) in self {
                let entry = path.join_item(PathStep::Key(PathKey::new(key)), value);
                key.__walk(&entry.field("key"), visit);
                value.__walk(&entry, visit);
            }
        }
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        if V::__MAY_HOLD_TIMERS {
            for (key, value) in self {
                value.__walk_mut(&path.join(PathStep::Key(PathKey::new(key))), visit);
            }
        }
    }
}

/// A larger array is read on the heap, since it would take several times its size in stack.
const LARGE_ARRAY: usize = 512;

impl<T: Save, const N: usize> Save for [T; N] {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        let item = T::describe(schema);
        schema.add(Type::Array(item, N as u32))
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        if out.enter(Level::Collection) {
            if N == 0 {
                out.empty();
            }
            if size_of::<Self>() > LARGE_ARRAY {
                out.spend::<T>(N);
            }
            for item in self {
                item.encode(out);
            }
            out.leave(Level::Collection);
        }
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.nested(Level::Collection, |input| {
            if N == 0 {
                input.empty()?;
            }
            if size_of::<Self>() > LARGE_ARRAY {
                return input.items(N, T::decode)?.try_into().map_err(|_| DecodeError::ENDED);
            }
            let mut items = [const { None }; N];
            for item in &mut items {
                *item = Some(T::decode(input)?);
            }
            Ok(items.map(|item| item.expect("the loop filled every place")))
        })
    }

    const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        walk_items(self, path, visit);
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        walk_items_mut(self, path, visit);
    }
}

impl<T: Save> Save for Option<T> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        let item = T::describe(schema);
        schema.add(Type::Option(item))
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        out.byte(self.is_some().into());
        if let Some(item) = self
            && out.enter(Level::Collection)
        {
            item.encode(out);
            out.leave(Level::Collection);
        }
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        if input.flag()? { input.nested(Level::Collection, T::decode).map(Some) } else { Ok(None) }
    }

    const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        if let Some(item) = self {
            item.__walk(path, visit);
        }
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        if let Some(item) = self {
            item.__walk_mut(path, visit);
        }
    }
}

impl<T: Save> Save for Box<T> {
    fn describe(schema: &mut SchemaBuilder) -> TypeId {
        T::describe(schema)
    }

    #[inline]
    fn encode<S: Sink>(&self, out: &mut S) {
        out.spend::<T>(1);
        T::encode(self, out);
    }

    #[inline]
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.spend::<T>(1)?;
        T::decode(input).map(Box::new)
    }

    const __MAY_HOLD_TIMERS: bool = T::__MAY_HOLD_TIMERS_SHALLOW;
    const __MAY_HOLD_TIMERS_SHALLOW: bool = T::__MAY_HOLD_TIMERS_SHALLOW;

    #[inline]
    fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
        T::__walk(self, path, visit);
    }

    #[inline]
    fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
        T::__walk_mut(self, path, visit);
    }
}

save_leaf!(() as Type::record("", []), |_unit, out| {
    if out.enter(Level::Record) {
        out.empty();
        out.leave(Level::Record);
    }
}, |input| input.nested(Level::Record, Decoder::empty));

macro_rules! tuple {
    ($($item:ident $place:tt)*) => {
        impl<$($item: Save),*> Save for ($($item,)*) {
            fn describe(schema: &mut SchemaBuilder) -> TypeId {
                let fields = [$(schema.field::<$item>(stringify!($place))),*];
                schema.add_as::<Self>(Type::record("", fields))
            }

            #[inline]
            fn encode<S: Sink>(&self, out: &mut S) {
                if out.enter(Level::Record) {
                    $(self.$place.encode(out);)*
                    out.leave(Level::Record);
                }
            }

            #[inline]
            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                input.nested(Level::Record, |input| Ok(($($item::decode(input)?,)*)))
            }

            const __MAY_HOLD_TIMERS: bool = $($item::__MAY_HOLD_TIMERS)|*;
            const __MAY_HOLD_TIMERS_SHALLOW: bool = $($item::__MAY_HOLD_TIMERS_SHALLOW)|*;

            #[inline]
            fn __walk(&self, path: &Path<'_>, visit: &mut impl Visit) {
                $(self.$place.__walk(&path.field(stringify!($place)), visit);)*
            }

            #[inline]
            fn __walk_mut(&mut self, path: &Path<'_>, visit: &mut impl VisitMut) {
                $(self.$place.__walk_mut(&path.field(stringify!($place)), visit);)*
            }
        }
    };
}
for_each_tuple!(tuple);
