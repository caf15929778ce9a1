//! Writes a value, given as the bytes that a save holds, to a SpacetimeDB serializer.

use spacetimedb_lib::sats::ser::{
    Error, Serialize, SerializeArray, SerializeNamedProduct, Serializer,
};

use super::layout::{Layout, Product, Shape};
use super::leaf::{Leaf, with_leaf};
use crate::save::Save;
use crate::schema::{IntType, Scalar, Type};
use crate::view::View;

pub(super) struct Writer<'a>(pub(super) &'a Layout, pub(super) View<'a>);

#[allow(clippy::unit_arg, reason = "one kind of leaf is `()`")]
impl Serialize for Writer<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(layout, view) = *self;
        let mut input = view.input();
        let values = || view.parts().map(|part| part.value);
        match layout.shape(view.id()) {
            Shape::Leaf => with_leaf!(view.ty(), L => {
                <L as Save>::decode(&mut input).map_err(Error::custom)?.store().serialize(to)
            }),
            Shape::Option(_) => view.some().map(|item| Self(layout, item)).serialize(to),
            Shape::Items(item, _) => {
                let mut parts = view.parts();
                let mut array = to.serialize_array(parts.len())?;
                // A dictionary's item has the bytes of both its key and its value.
                while let (start, Some(_)) = (parts.offset(), parts.next()) {
                    let bytes = &view.bytes()[start..parts.offset()];
                    array.serialize_element(&Self(
                        layout,
                        View::of_type(view.table(), *item, bytes),
                    ))?;
                }
                array.end()
            }
            Shape::Bytes(length) => {
                let count = length.map_or_else(|| input.length(), |length| Ok(length as usize));
                let bytes = count.and_then(|count| input.bytes(count));
                to.serialize_bytes(bytes.map_err(Error::custom)?)
            }
            Shape::Product(Product { fields, .. }) => {
                let mut product = to.serialize_named_product(fields.len())?;
                for ((name, _), value) in fields.iter().zip(values()) {
                    product.serialize_element(Some(name), &Self(layout, value))?;
                }
                product.end()
            }
            Shape::Sum(_, variants) => {
                let tag = input.unsigned().map_err(Error::custom)? as u8;
                let name = Some(&*variants[usize::from(tag)].0);
                match values().next() {
                    Some(content) => to.serialize_variant(tag, name, &Self(layout, content)),
                    None => to.serialize_variant(tag, name, &()),
                }
            }
            Shape::Opaque => to.serialize_bytes(view.bytes()),
        }
    }
}
