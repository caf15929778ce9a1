//! Writes what a migration made of a value, and finds a type that describes those bytes.
//!
//! A part that is still of its stored type is written as before. Any other is tagged with its type.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Encoder, Level, Sink};
use timer_runtime::schema::{
    Field, Flag, FlagsType, IntType, Label, Name, Scalar, TextType, Type, TypeId, TypeTable,
    VariantType,
};

use crate::names::NameIndex;
use crate::value::{Flags, Record, Value, Variant};

/// A type for each kind of leaf but bitsets and flags.
const LEAVES: [Type; 16] = [
    Type::Int(IntType::I64),
    Type::Int(IntType::I128),
    Type::Int(IntType::U128),
    Type::Bool,
    Type::F32,
    Type::F64,
    Type::Text(TextType::Unbounded),
    Type::Scalar(Scalar::FP),
    Type::Scalar(Scalar::Scale),
    Type::Scalar(Scalar::Span),
    Type::Scalar(Scalar::FrameTimer),
    Type::Scalar(Scalar::GameTimer),
    Type::Scalar(Scalar::TimerPrototype),
    Type::Scalar(Scalar::EntityRef),
    Type::Scalar(Scalar::AssetRef),
    Type::Scalar(Scalar::PrototypeRef),
];

type Typed = Result<TypeId, DecodeError>;

pub(super) struct Retyper {
    pub(super) table: TypeTable,
    pub(super) out: Encoder,
    /// The type of tagged values. It is followed by [`LEAVES`], and then by the types made here.
    pub(super) tagged: TypeId,
    /// The stored enums that a value was written as because of its name, and not its place.
    pub(super) named: BTreeSet<TypeId>,
}

/// A table's types and its root, with each link replaced.
fn relinked(table: &TypeTable, link: impl Fn(TypeId) -> TypeId) -> (Vec<Type>, TypeId) {
    let mut types = Vec::from_iter(table.types().map(|(_, ty)| ty.clone()));
    types.iter_mut().for_each(|ty| ty.for_each_link(|id| *id = link(*id)));
    (types, link(table.root()))
}

impl Retyper {
    /// In the new table, a value of a type that `is_tagged` accepts starts with its type.
    pub(super) fn new(
        old: &TypeTable,
        declared: &TypeTable,
        is_tagged: &dyn Fn(TypeId) -> bool,
        capacity: usize,
    ) -> Self {
        let tagged = TypeId(old.types().len() as u32);
        let (mut types, root) = relinked(old, |id| if is_tagged(id) { tagged } else { id });
        // A program's own names are cloned with no atomic count, and each value clones them.
        let index = NameIndex::of_types(declared);
        for ty in &mut types {
            let Some((at, own)) = ty.label().and_then(|label| index.get(&label.name).pop()) else {
                continue;
            };
            let share = |name: &mut Name, own: &Name| {
                *name = if name == own { own } else { &*name }.clone()
            };
            if let (Type::Struct(stored), Type::Struct(known)) = (ty, &declared[TypeId(at as u32)])
            {
                share(&mut stored.label.name, &own.name);
                let pairs = stored.fields.iter_mut().zip(&known.fields);
                pairs.for_each(|(stored, known)| share(&mut stored.label.name, &known.label.name));
            }
        }
        types.push(Type::tagged());
        types.extend(LEAVES);
        let table = TypeTable::new(types, root, Vec::new(), Vec::new());
        let out = Encoder::new(Vec::with_capacity(capacity));
        Self { table, out, tagged, named: BTreeSet::new() }
    }

    /// Takes back the tags that [`new`](Self::new) announced: each old type has become just one.
    pub(super) fn untag(&mut self, old: &TypeTable, became: impl Fn(TypeId) -> TypeId) {
        let (mut types, root) = relinked(old, became);
        types.extend(self.table.types().skip(types.len()).map(|(_, ty)| ty.clone()));
        self.table = TypeTable::new(types, root, Vec::new(), Vec::new());
    }

    /// Puts a tag before the value that was written from `start` on.
    pub(super) fn tag(&mut self, start: usize, ty: TypeId) {
        let end = self.out.written().len();
        self.out.unsigned(ty.0.into());
        let (written, mut tag) = (self.out.written_mut(), [0; 5]);
        let length = written.len() - end;
        tag.iter_mut().zip(&written[end..]).for_each(|(byte, written)| *byte = *written);
        written.copy_within(start..end, start + length);
        written[start..][..length].iter_mut().zip(tag).for_each(|(written, byte)| *written = byte);
    }

    /// Writes a value after its type. `was` is the type that it probably has.
    pub(super) fn write_tagged(&mut self, value: &Value, was: TypeId) -> Result<(), DecodeError> {
        let start = self.out.written().len();
        self.write(value, was).map(|ty| self.tag(start, ty))
    }

    /// Writes a field or an option's content, with a tag unless it is still of the type `was`.
    pub(super) fn write_part(&mut self, value: &Value, was: TypeId) -> Typed {
        let start = self.out.written().len();
        match self.write(value, was)? {
            ty if ty == was => Ok(was),
            ty => {
                self.tag(start, ty);
                Ok(self.tagged)
            }
        }
    }

    #[inline]
    fn write(&mut self, value: &Value, was: TypeId) -> Typed {
        match value {
            Value::Struct(record) => self.write_struct(record, was),
            Value::Variant(variant) => self.write_variant(variant, was),
            _ if value.write_leaf(&self.table[was], &mut self.out) => Ok(was),
            _ => self.write_other(value, was),
        }
    }

    /// A collection, or a leaf whose type has changed.
    #[inline(never)]
    fn write_other(&mut self, value: &Value, was: TypeId) -> Typed {
        let tagged = self.tagged;
        let (key_was, item_was) = match self.table[was] {
            Type::Option(item) | Type::Array(item, _) | Type::List(item) | Type::Set(item) => {
                (item, item)
            }
            Type::Map(key, item) => (key, item),
            _ => (tagged, tagged),
        };
        let ty = match value {
            Value::Flags(flags) => return self.write_flags(flags),
            Value::Option(item) => {
                self.out.byte(item.is_some().into());
                Type::Option(match item {
                    Some(item) => {
                        self.nested(Level::Collection, |it| it.write_part(item, item_was))?
                    }
                    None => item_was,
                })
            }
            Value::Array(items) | Value::List(items) | Value::Set(items) => {
                // An empty array is one zero byte too.
                if items.is_empty() || !matches!(value, Value::Array(_)) {
                    self.out.unsigned(items.len() as u64);
                }
                self.nested(Level::Collection, |it| {
                    items.iter().try_for_each(|item| it.write_tagged(item, item_was))
                })?;
                match value {
                    Value::Array(_) => Type::Array(tagged, items.len() as u32),
                    Value::List(_) => Type::List(tagged),
                    _ => Type::Set(tagged),
                }
            }
            Value::Map(entries) => {
                self.out.unsigned(entries.len() as u64);
                self.nested(Level::Collection, |it| {
                    entries.iter().try_for_each(|(key, item)| {
                        it.write_tagged(key, key_was).and_then(|()| it.write_tagged(item, item_was))
                    })
                })?;
                Type::Map(tagged, tagged)
            }
            Value::BitSet(bits) => {
                let count = bits.iter().max().map_or(0, |highest| (highest | 63).saturating_add(1));
                self.out
                    .bits(bits, count)
                    .then_some(Type::BitSet(count))
                    .ok_or(DecodeError::TOO_LARGE)?
            }
            _ => {
                let mut leaves = (1..=LEAVES.len() as u32).map(|at| TypeId(tagged.0 + at));
                let leaf = leaves.find(|leaf| value.write_leaf(&self.table[*leaf], &mut self.out));
                return leaf.ok_or(DecodeError::invalid("value"));
            }
        };
        Ok(if self.table[was] == ty { was } else { self.add(ty) })
    }

    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        level: Level,
        write: impl FnOnce(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        if !self.out.enter(level) {
            return Err(DecodeError::TOO_DEEP);
        }
        write(self).inspect(|_| self.out.leave(level))
    }

    /// The newest of the types made here that passes `test`.
    fn find(&self, test: impl Fn(&Type) -> bool) -> Option<TypeId> {
        let made = (self.tagged.0..self.table.types().len() as u32).rev();
        made.map(TypeId).find(|ty| test(&self.table[*ty]))
    }

    pub(super) fn add(&mut self, ty: Type) -> TypeId {
        self.find(|known| *known == ty).unwrap_or_else(|| self.table.push(ty))
    }

    /// Writes a record's fields. `were` gives those that it probably has.
    fn write_fields<'a>(
        &mut self,
        record: &'a Record,
        were: &dyn Fn(&TypeTable) -> &[Field],
    ) -> Result<Vec<Member<'a>>, DecodeError> {
        self.nested(Level::Record, |it| {
            let write = |(at, (name, value)): (usize, &'a (Name, Value))| {
                let (were, is_it) = (were(&it.table), |field: &&Field| field.label.name == *name);
                let was = were.get(at).filter(is_it).or_else(|| were.iter().find(is_it));
                Ok((name, it.write_part(value, was.map_or(it.tagged, |field| field.ty))?))
            };
            record.fields.iter().enumerate().map(write).collect()
        })
    }

    fn write_struct(&mut self, record: &Record, was: TypeId) -> Typed {
        let written = self.write_fields(record, &|table| table[was].fields())?;
        if written.is_empty() {
            self.out.empty();
        }
        Ok(self.struct_type(&record.name, &written, was))
    }

    /// The type of a struct with this name and these fields, which is probably `was`.
    pub(super) fn struct_type(
        &mut self,
        name: &Name,
        written: &[Member<'_>],
        was: TypeId,
    ) -> TypeId {
        let is_it = |ty: &Type| matches!(ty, Type::Struct(ty) if ty.label.name == *name && are_same(&ty.fields, written));
        let known = if is_it(&self.table[was]) { Some(was) } else { self.find(is_it) };
        known.unwrap_or_else(|| {
            self.table.push(Type::record(Label::new(name.clone()), fields(written)))
        })
    }

    /// The stored enum or flags type of this name. Its other names tell what a reused one means.
    fn stored(&self, name: &Name, is_kind: fn(&Type) -> bool) -> Option<TypeId> {
        let is_it = |ty: &Type| is_kind(ty) && ty.label().is_some_and(|label| label.name == *name);
        self.table.types().find(|(_, ty)| is_it(ty)).map(|(id, _)| id)
    }

    fn write_variant(&mut self, Variant { type_name, record }: &Variant, was: TypeId) -> Typed {
        fn variants(table: &TypeTable, ty: TypeId) -> &[VariantType] {
            if let Type::Enum(choice) = &table[ty] { &choice.variants } else { &[] }
        }
        let was = match &self.table[was] {
            Type::Enum(choice) if choice.label.name == *type_name => was,
            _ if type_name.is_empty() => self.tagged,
            _ => {
                let stored = self.stored(type_name, |ty| matches!(ty, Type::Enum(_)));
                self.named.extend(stored);
                stored.unwrap_or(self.tagged)
            }
        };
        let known = variants(&self.table, was);
        let at = known.iter().position(|it| it.label.name == record.name).unwrap_or(known.len());
        self.out.unsigned(at as u64);
        let written = self.write_fields(record, &|table| {
            variants(table, was).get(at).map_or(&[], |it| &it.fields)
        })?;
        let known = variants(&self.table, was);
        if known.get(at).is_some_and(|variant| are_same(&variant.fields, &written)) {
            return Ok(was);
        }
        let mut variants = known.to_vec();
        let changed = VariantType::new(Label::new(record.name.clone()), fields(&written));
        variants.splice(at..known.len().min(at + 1), [changed]);
        Ok(self.add(Type::choice(Label::new(type_name.clone()), 0, variants)))
    }

    /// Each name that the stored type lacks gets a bit that nothing else has.
    fn write_flags(&mut self, flags: &Flags) -> Typed {
        let stored = self.stored(&flags.type_name, |ty| matches!(ty, Type::Flags(_)));
        let mut ty =
            FlagsType { label: Label::new(flags.type_name.clone()), width: 64, flags: Vec::new() };
        if let Some(Type::Flags(stored)) = stored.map(|stored| &self.table[stored]) {
            // A mask of every bit would leave none free.
            let is_used =
                |flag: &&Flag| flag.bits != u64::MAX || flags.names.contains(&flag.label.name);
            ty.flags.extend(stored.flags.iter().filter(is_used).cloned());
        }
        for name in &flags.names {
            if ty.flags.iter().all(|flag| flag.label.name != *name) {
                let taken = ty.flags.iter().fold(flags.unnamed, |taken, flag| taken | flag.bits);
                let bit = 1_u64.checked_shl(taken.trailing_ones());
                let bit = bit.ok_or(DecodeError::invalid("flags, of which over 64 are known"))?;
                ty.flags.push(Flag::new(Label::new(name.clone()), bit));
            }
        }
        self.out.unsigned(flags.bits_in(&ty).ok_or(DecodeError::invalid("flags"))?);
        Ok(self.add(Type::Flags(ty)))
    }
}

/// The name and the type of a field that was written.
type Member<'a> = (&'a Name, TypeId);

fn are_same(fields: &[Field], written: &[Member<'_>]) -> bool {
    fields.len() == written.len()
        && fields.iter().zip(written).all(|(it, &(name, ty))| it.ty == ty && it.label.name == *name)
}

fn fields(written: &[Member<'_>]) -> Vec<Field> {
    written.iter().map(|&(name, ty)| Field::new(Label::new(name.clone()), ty)).collect()
}
