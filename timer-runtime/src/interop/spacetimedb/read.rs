//! Reads untrusted input from a SpacetimeDB deserializer, and writes the bytes that a save holds.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::{OnceCell, RefCell};

use spacetimedb_lib::sats::de::{
    BasicVecVisitor, Deserialize, DeserializeSeed, Deserializer, Error, FieldNameVisitor,
    NamedProductAccess, ProductVisitor, SeqProductAccess, SumAccess, SumVisitor, VariantAccess,
    VariantVisitor,
};

use super::layout::{Layout, Product, Shape};
use super::leaf::{Leaf, with_leaf};
use crate::codec::{Decoder, Encoder, Sink};
use crate::schema::{IntType, Name, Scalar, Type, TypeId};

/// Reads one value of the type `ty` into `out`.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) layout: &'a Layout,
    pub(super) ty: TypeId,
    pub(super) out: &'a RefCell<Encoder>,
    /// The first reason why the value is not valid. Reading goes on, to reach what follows it.
    pub(super) invalid: &'a OnceCell<String>,
}

impl Reader<'_> {
    fn refuse(self, reason: impl FnOnce(String) -> String) {
        self.invalid.get_or_init(|| reason(self.layout.schema.type_name(self.ty)));
    }

    /// Writes `count` items, which an array of a fixed `length` must have.
    fn put_items(self, count: usize, length: Option<u32>, bytes: &[u8]) {
        let mut out = self.out.borrow_mut();
        match length {
            None => out.unsigned(count as u64),
            Some(length) if count != length as usize => {
                self.refuse(|name| format!("{name} has {length} items, not {count}"));
            }
            Some(0) => out.empty(),
            Some(_) => {}
        }
        out.bytes(bytes);
    }

    fn put_leaf<L: Leaf>(self, stored: L::Stored) {
        match L::load(stored) {
            Some(value) => value.encode(&mut *self.out.borrow_mut()),
            None => self.refuse(|name| format!("invalid {name}")),
        }
    }

    /// The bytes must be exactly one value, or they would spill into the next field.
    fn put_opaque(self, bytes: &[u8]) {
        match Decoder::new(bytes).whole(|input| self.layout.schema.skip(self.ty, input)) {
            Ok(()) => self.out.borrow_mut().bytes(bytes),
            Err(error) => self.refuse(|_| error.to_string()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Output = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match self.layout.shape(self.ty) {
            Shape::Leaf => with_leaf!(&self.layout.schema[self.ty], L => {
                Deserialize::deserialize(from).map(|stored| self.put_leaf::<L>(stored))
            }),
            Shape::Option(item) => {
                let variants = &[("some".into(), Some(*item)), ("none".into(), None)];
                from.deserialize_sum(Variants { reader: self, name: None, variants })
            }
            Shape::Items(item, length) => {
                let bytes = RefCell::<Encoder>::default();
                let item = Reader { ty: *item, out: &bytes, ..self };
                let items = from.deserialize_array_seed(BasicVecVisitor, item)?;
                self.put_items(items.len(), *length, bytes.into_inner().written());
                Ok(())
            }
            Shape::Bytes(length) => {
                Vec::deserialize(from).map(|bytes| self.put_items(bytes.len(), *length, &bytes))
            }
            Shape::Product(product) => {
                if product.fields.is_empty() {
                    self.out.borrow_mut().empty();
                }
                from.deserialize_product(Fields(self, product))
            }
            Shape::Sum(name, variants) => {
                from.deserialize_sum(Variants { reader: self, name: Some(&name.text), variants })
            }
            Shape::Opaque => Vec::deserialize(from).map(|bytes| self.put_opaque(&bytes)),
        }
    }
}

#[derive(Clone, Copy)]
struct Fields<'a>(Reader<'a>, &'a Product);

impl<'de> ProductVisitor<'de> for Fields<'_> {
    type Output = ();

    fn product_name(&self) -> Option<&str> {
        Some(&self.1.name.text)
    }

    fn product_len(&self) -> usize {
        self.1.fields.len()
    }

    fn visit_seq_product<A: SeqProductAccess<'de>>(self, mut from: A) -> Result<(), A::Error> {
        for (place, (_, ty)) in self.1.fields.iter().enumerate() {
            from.next_element_seed(Reader { ty: *ty, ..self.0 })?
                .ok_or_else(|| Error::invalid_product_length(place, &self))?;
        }
        Ok(())
    }

    /// Named fields come in any order, so each is buffered separately.
    fn visit_named_product<A: NamedProductAccess<'de>>(self, mut from: A) -> Result<(), A::Error> {
        let fields = &self.1.fields;
        let mut found = alloc::vec![None; fields.len()];
        while let Some(place) = from.get_field_ident(self)? {
            let ((name, ty), out) = (&fields[place], RefCell::<Encoder>::default());
            from.get_field_value_seed(Reader { ty: *ty, out: &out, ..self.0 })?;
            if found[place].replace(out.into_inner().into_bytes()).is_some() {
                return Err(Error::duplicate_field(place, Some(name), &self));
            }
        }
        for (place, (bytes, (name, _))) in found.into_iter().zip(fields).enumerate() {
            let bytes = bytes.ok_or_else(|| Error::missing_field(place, Some(name), &self))?;
            self.0.out.borrow_mut().bytes(&bytes);
        }
        Ok(())
    }
}

impl FieldNameVisitor<'_> for Fields<'_> {
    type Output = usize;

    fn field_names(&self) -> impl '_ + Iterator<Item = Option<&str>> {
        self.1.fields.iter().map(|(name, _)| Some(name.as_str()))
    }

    fn visit<E: Error>(self, name: &str) -> Result<usize, E> {
        let place = self.field_names().position(|known| known == Some(name));
        place.ok_or_else(|| E::unknown_field_name(name, &self))
    }

    fn visit_seq(self, place: usize) -> usize {
        place
    }
}

#[derive(Clone, Copy)]
struct Variants<'a> {
    reader: Reader<'a>,
    /// `None` for an option.
    name: Option<&'a str>,
    variants: &'a [(Name, Option<TypeId>)],
}

impl<'de> SumVisitor<'de> for Variants<'_> {
    type Output = ();

    fn sum_name(&self) -> Option<&str> {
        Some(self.name.unwrap_or("option"))
    }

    fn is_option(&self) -> bool {
        self.name.is_none()
    }

    fn visit_sum<A: SumAccess<'de>>(self, from: A) -> Result<(), A::Error> {
        let (tag, from) = from.variant(self)?;
        let (reader, (_, content)) = (self.reader, &self.variants[tag]);
        match self.name {
            None => reader.out.borrow_mut().byte(content.is_some().into()),
            Some(_) => reader.out.borrow_mut().unsigned(tag as u64),
        }
        match *content {
            Some(ty) => from.deserialize_seed(Reader { ty, ..reader }),
            None => from.deserialize(),
        }
    }

    fn validate_sum<A: SumAccess<'de>>(self, from: A) -> Result<(), A::Error> {
        self.visit_sum(from)
    }
}

impl VariantVisitor<'_> for Variants<'_> {
    type Output = usize;

    fn variant_names(&self) -> impl '_ + Iterator<Item = &str> {
        self.variants.iter().map(|(name, _)| &**name)
    }

    fn visit_tag<E: Error>(self, tag: u8) -> Result<usize, E> {
        let known = Some(tag.into()).filter(|tag| *tag < self.variants.len());
        known.ok_or_else(|| E::unknown_variant_tag(tag, &self))
    }

    fn visit_name<E: Error>(self, name: &str) -> Result<usize, E> {
        let tag = self.variant_names().position(|known| known == name);
        tag.ok_or_else(|| E::unknown_variant_name(name, &self))
    }
}
