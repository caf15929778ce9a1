//! Writes a value, given as the bytes that a save holds, to a SpacetimeDB serializer.

use spacetimedb_lib::sats::ser::{
    Error, Serialize, SerializeArray, SerializeNamedProduct, Serializer,
};

use super::layout::{Item, Layout, Product, Shape};
use super::leaf::{Leaf, with_leaf};
use crate::codec::{DecodeError, Decoder};
use crate::save::Save;
use crate::schema::{IntType, Scalar, Type, TypeId};

/// The value at the front of `input`.
pub(super) struct Encoded<'a> {
    pub(super) layout: &'a Layout,
    pub(super) ty: TypeId,
    pub(super) input: Decoder<'a>,
}

impl<'a> Encoded<'a> {
    /// The next value of `input`, which is moved past it.
    fn take(layout: &'a Layout, ty: TypeId, input: &mut Decoder<'a>) -> Result<Self, DecodeError> {
        let value = Self { layout, ty, input: input.clone() };
        layout.schema.skip(ty, input).map(|()| value)
    }
}

#[allow(clippy::unit_arg, reason = "one kind of leaf is `()`")]
impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (layout, mut input) = (self.layout, self.input.clone());
        let count = |length: &Option<u32>, input: &mut Decoder<'_>| match length {
            Some(length) => Ok(*length as usize),
            None => input.length().map_err(S::Error::custom),
        };
        match layout.shape(self.ty) {
            Shape::Leaf => with_leaf!(&layout.schema[self.ty], L => {
                <L as Save>::decode(&mut input).map_err(Error::custom)?.store().serialize(to)
            }),
            Shape::Option(ty) => {
                let is_some = input.flag().map_err(Error::custom)?;
                is_some.then_some(Self { layout, ty: *ty, input }).serialize(to)
            }
            Shape::Items(item, length) => {
                let count = count(length, &mut input)?;
                items(layout, item, count, input, to)
            }
            Shape::Bytes(length) => {
                let count = count(length, &mut input)?;
                to.serialize_bytes(input.bytes(count).map_err(Error::custom)?)
            }
            Shape::Product(product) => Fields { layout, product, input }.serialize(to),
            Shape::Sum(_, variants) => {
                let tag = input.unsigned().map_err(Error::custom)? as u8;
                match &variants[usize::from(tag)] {
                    (name, None) => to.serialize_variant(tag, Some(name), &()),
                    (name, Some(ty)) => {
                        to.serialize_variant(tag, Some(name), &Self { layout, ty: *ty, input })
                    }
                }
            }
            Shape::Opaque => {
                let bytes = input.rest();
                layout.schema.skip(self.ty, &mut input).map_err(Error::custom)?;
                to.serialize_bytes(&bytes[..bytes.len() - input.rest().len()])
            }
        }
    }
}

fn items<'a, S: Serializer>(
    layout: &'a Layout,
    item: &Item,
    count: usize,
    mut input: Decoder<'a>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let mut array = to.serialize_array(count)?;
    for _ in 0..count {
        match item {
            Item::Plain(ty) => {
                let item = Encoded::take(layout, *ty, &mut input).map_err(Error::custom)?;
                array.serialize_element(&item)?;
            }
            Item::Entry(product) => {
                array.serialize_element(&Fields { layout, product, input: input.clone() })?;
                for (_, ty) in &product.fields {
                    layout.schema.skip(*ty, &mut input).map_err(Error::custom)?;
                }
            }
        }
    }
    array.end()
}

struct Fields<'a> {
    layout: &'a Layout,
    product: &'a Product,
    input: Decoder<'a>,
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut input = self.input.clone();
        let mut product = to.serialize_named_product(self.product.fields.len())?;
        for (name, ty) in &self.product.fields {
            let field = Encoded::take(self.layout, *ty, &mut input).map_err(Error::custom)?;
            product.serialize_element(Some(name), &field)?;
        }
        product.end()
    }
}
