//! The room that a type takes in a SpacetimeDB row. The server refuses to change it for a union.

use timer_dsl::schema::{Field, Scalar, Schema, Type, TypeId};

#[derive(Clone, Copy)]
pub(super) struct RowSize {
    pub bytes: u64,
    pub align: u64,
    /// Whether it has no reference. The server refuses to change that for a whole row.
    pub is_fixed: bool,
}

const EMPTY: RowSize = RowSize { bytes: 0, align: 1, is_fixed: true };
/// A text or collection lies outside the row, which holds a reference to it.
const REFERENCE: RowSize = RowSize { bytes: 4, align: 2, is_fixed: false };

pub(super) fn row_size(schema: &Schema, id: TypeId) -> RowSize {
    let number = |bytes| RowSize { bytes, align: bytes, ..EMPTY };
    let fields = |fields: &[Field]| product(fields.iter().map(|field| row_size(schema, field.ty)));
    match &schema[id] {
        _ if schema.is_column_of_bytes(id) => REFERENCE,
        Type::Bool => number(1),
        Type::Int(int) => number((int.bits() / 8).into()),
        Type::F32 => number(4),
        Type::F64 | Type::Flags(_) => number(8),
        Type::Scalar(scalar) => match scalar {
            Scalar::FP | Scalar::Scale | Scalar::EntityRef | Scalar::AssetRef => number(8),
            Scalar::Span => sum([number(8)]),
            Scalar::FrameTimer | Scalar::GameTimer => product([number(1), number(8), number(8)]),
            Scalar::TimerPrototype | Scalar::PrototypeRef => REFERENCE,
        },
        Type::Text(_) | Type::BitSet(_) => REFERENCE,
        Type::Array(..) | Type::List(_) | Type::Set(_) | Type::Map(..) => REFERENCE,
        Type::Option(item) => sum([row_size(schema, *item)]),
        Type::Struct(record) => fields(&record.fields),
        Type::Enum(choice) => sum(choice.variants.iter().map(|variant| fields(&variant.fields))),
        // An imported type has a note that it is unchecked.
        Type::Opaque(_) => EMPTY,
    }
}

fn product(fields: impl IntoIterator<Item = RowSize>) -> RowSize {
    let all = fields.into_iter().fold(EMPTY, |all, field| RowSize {
        bytes: all.bytes.next_multiple_of(field.align) + field.bytes,
        align: all.align.max(field.align),
        is_fixed: all.is_fixed && field.is_fixed,
    });
    RowSize { bytes: all.bytes.next_multiple_of(all.align), ..all }
}

/// A tag, and room for the largest variant.
fn sum(variants: impl IntoIterator<Item = RowSize>) -> RowSize {
    let content = variants.into_iter().fold(EMPTY, |all, variant| RowSize {
        bytes: all.bytes.max(variant.bytes),
        align: all.align.max(variant.align),
        is_fixed: all.is_fixed && variant.is_fixed,
    });
    product([RowSize { bytes: 1, ..EMPTY }, content])
}
