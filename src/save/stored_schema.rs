//! The schema that a save carries: names and types only.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use timer_runtime::codec::{DecodeError, Decoder, Sink};
use timer_schema::{
    Field, Flag, IntType, Label, Name, Scalar, Schema, TextType, Type, TypeId, VariantType,
};

// The integers come first, and the scalars have the tags from 13 to 21.
const BOOL: u8 = 10;
const F32: u8 = 11;
const F64: u8 = 12;
const STRING: u8 = 22;
const UTF16: u8 = 32;
const UTF8: u8 = 33;
const BIT_SET: u8 = 34;
const OPTION: u8 = 35;
const ARRAY: u8 = 36;
const LIST: u8 = 37;
const SET: u8 = 38;
const MAP: u8 = 39;
const STRUCT: u8 = 40;
const ENUM: u8 = 41;
const FLAGS: u8 = 42;

/// Every value repeats its names in paths and reports, so they are kept short.
const LONGEST_NAME: usize = 1024;
/// Every value of a flags type is matched against all of them.
const MOST_FLAGS: usize = 1024;

/// Writes what the root reaches. Docs, defaults and the order of the table leave no trace.
pub(crate) fn write_schema(schema: &Schema, out: &mut impl Sink) {
    write_types(&schema.canonical(schema.root()), out);
}

pub(crate) fn write_types(schema: &Schema, out: &mut impl Sink) {
    out.unsigned(schema.types().len() as u64);
    schema.types().for_each(|(_, ty)| write_type(ty, out));
}

/// Reads a stored schema, all of whose links are then in range.
pub(crate) fn read_schema(input: &mut Decoder<'_>) -> Result<Schema, DecodeError> {
    let count = input.length()?;
    let last = u32::try_from(count).ok().and_then(|count| count.checked_sub(1));
    let last = last.ok_or(DecodeError::invalid("schema"))?;
    input.items(count, |input| read_type(input, last)).map(Schema::from_types)
}

fn write_type(ty: &Type, out: &mut impl Sink) {
    let mut tagged = |tag: u8, numbers: &[u32]| {
        out.byte(tag);
        numbers.iter().for_each(|number| out.unsigned((*number).into()));
    };
    match ty {
        Type::Int(int) => tagged(*int as u8, &[]),
        Type::Bool => tagged(BOOL, &[]),
        Type::F32 => tagged(F32, &[]),
        Type::F64 => tagged(F64, &[]),
        Type::Scalar(scalar) => tagged(*scalar as u8, &[]),
        Type::Text(TextType::Unbounded) => tagged(STRING, &[]),
        Type::Text(TextType::Utf16(size)) => tagged(UTF16, &[*size]),
        Type::Text(TextType::Utf8(size)) => tagged(UTF8, &[*size]),
        Type::BitSet(bits) => tagged(BIT_SET, &[*bits]),
        Type::Option(item) => tagged(OPTION, &[item.0]),
        Type::Array(item, length) => tagged(ARRAY, &[item.0, *length]),
        Type::List(item) => tagged(LIST, &[item.0]),
        Type::Set(item) => tagged(SET, &[item.0]),
        Type::Map(key, value) => tagged(MAP, &[key.0, value.0]),
        Type::Struct(record) => {
            out.byte(STRUCT);
            write_record(&record.label, &record.fields, out);
        }
        Type::Enum(choice) => {
            out.byte(ENUM);
            out.text(&choice.label.name);
            out.unsigned(choice.variants.len() as u64);
            for variant in &choice.variants {
                write_record(&variant.label, &variant.fields, out);
            }
        }
        Type::Flags(set) => {
            tagged(FLAGS, &[set.width.into()]);
            out.text(&set.label.name);
            out.unsigned(set.flags.len() as u64);
            for flag in &set.flags {
                out.text(&flag.label.name);
                out.unsigned(flag.bits);
            }
        }
        // No Rust type is opaque. Its tag is one that no reader accepts.
        Type::Opaque(_) => tagged(u8::MAX, &[]),
    }
}

fn write_record(label: &Label, fields: &[Field], out: &mut impl Sink) {
    out.text(&label.name);
    out.unsigned(fields.len() as u64);
    for field in fields {
        out.text(&field.label.name);
        out.unsigned(field.ty.0.into());
    }
}

/// `last` is the highest link that is in range.
fn read_type(input: &mut Decoder<'_>, last: u32) -> Result<Type, DecodeError> {
    let link = |input: &mut Decoder<'_>| {
        input.at_most(last.into(), "link between types").map(|link| TypeId(link as u32))
    };
    let fields = |input: &mut Decoder<'_>| {
        named_items(input, |label, input| Ok(Field::new(label, link(input)?)))
    };
    Ok(match input.byte()? {
        BOOL => Type::Bool,
        F32 => Type::F32,
        F64 => Type::F64,
        STRING => Type::Text(TextType::Unbounded),
        UTF16 => Type::Text(TextType::Utf16(size(input)?)),
        UTF8 => Type::Text(TextType::Utf8(size(input)?)),
        BIT_SET => Type::BitSet(size(input)?),
        OPTION => Type::Option(link(input)?),
        ARRAY => Type::Array(link(input)?, size(input)?),
        LIST => Type::List(link(input)?),
        SET => Type::Set(link(input)?),
        MAP => Type::Map(link(input)?, link(input)?),
        STRUCT => Type::record(label(input)?, fields(input)?),
        ENUM => {
            let name = label(input)?;
            let variants =
                named_items(input, |label, input| Ok(VariantType::new(label, fields(input)?)))?;
            Type::choice(name, 0, variants)
        }
        FLAGS => {
            let (width, name) = (input.at_most(64, "width of flags")?, label(input)?);
            let flags = named_items(input, |label, input| Ok(Flag::new(label, input.unsigned()?)))?;
            if flags.len() > MOST_FLAGS {
                return Err(DecodeError::invalid("flags type, with over 1,024 names"));
            }
            Type::flags(name, width as u8, flags)
        }
        tag @ ..BOOL => Type::Int(IntType::ALL[usize::from(tag)]),
        tag => Type::Scalar(Scalar::from_tag(tag).ok_or(DecodeError::invalid("kind of type"))?),
    })
}

fn size(input: &mut Decoder<'_>) -> Result<u32, DecodeError> {
    Ok(input.at_most(u32::MAX.into(), "size of a type")? as u32)
}

fn name<'a>(input: &mut Decoder<'a>) -> Result<&'a str, DecodeError> {
    let name = input.text()?;
    if name.len() <= LONGEST_NAME {
        Ok(name)
    } else {
        Err(DecodeError::invalid("name, over 1,024 bytes"))
    }
}

fn label(input: &mut Decoder<'_>) -> Result<Label, DecodeError> {
    Ok(Label::new(Name::copied(name(input)?)))
}

/// A list whose items each begin with a name that no other has.
fn named_items<T>(
    input: &mut Decoder<'_>,
    read: impl Fn(Label, &mut Decoder<'_>) -> Result<T, DecodeError>,
) -> Result<Vec<T>, DecodeError> {
    let mut seen = BTreeSet::new();
    input.list(|input| match name(input)? {
        "" => Err(DecodeError::invalid("schema, with an empty name")),
        name if seen.insert(name) => read(Label::new(Name::copied(name)), input),
        _ => Err(DecodeError::invalid("schema, with a name used twice")),
    })
}
