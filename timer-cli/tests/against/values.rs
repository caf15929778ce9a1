//! Random values that are mostly at the limits of their types.

use fastrand::Rng;
use timer_dsl::schema::{Field, Label, Scalar, Schema, TextType, Type, TypeId};
use timer_dsl::*;

pub(crate) fn extreme(schema: &Schema, ty: TypeId, random: &mut Rng) -> Value {
    let is_high = random.bool();
    let mut many = |ty: &TypeId, count| -> Vec<_> {
        (0..count).map(|_| extreme(schema, *ty, random)).collect()
    };
    let count = if is_high { 6 } else { 0 };
    match &schema[ty] {
        Type::Bool => is_high.into(),
        Type::Int(int) if is_high => int.max().into(),
        Type::Int(int) => int.min().into(),
        Type::Scalar(scalar) => extreme_scalar(*scalar, is_high),
        Type::Text(text) => {
            let letter = if matches!(text, TextType::Utf16(_)) && is_high { "語" } else { "x" };
            letter.repeat(text.capacity().unwrap_or(count * 1000)).into()
        }
        Type::BitSet(bits) => Value::BitSet((0..*bits).filter(|_| is_high).collect()),
        Type::Option(item) => Value::Option(many(item, is_high.into()).pop().map(Box::new)),
        Type::Array(item, length) => Value::Array(many(item, *length as usize)),
        Type::List(item) => Value::List(many(item, count / 2)),
        Type::Set(item) => Value::Set(distinct(many(item, count))),
        Type::Map(key, item) => {
            let keys = distinct(many(key, count));
            let items = many(item, keys.len());
            Value::Map(keys.into_iter().zip(items).collect())
        }
        Type::Struct(declared) => record(schema, &declared.label, &declared.fields, random).into(),
        Type::Enum(declared) => {
            let variant = random.choice(&declared.variants).unwrap();
            let content = record(schema, &variant.label, &variant.fields, random);
            Variant::from_parts(declared.label.name.clone(), content).into()
        }
        Type::Flags(declared) => {
            let all = declared.flags.iter().fold(0, |all, flag| all | flag.bits);
            Flags::from_bits(declared, all & random.u64(..)).into()
        }
        Type::F32 | Type::F64 | Type::Opaque(_) => unreachable!("no declaration has these"),
    }
}

fn extreme_scalar(scalar: Scalar, is_high: bool) -> Value {
    let (frame, bits) = (Frame::new(60), if is_high { u64::MAX } else { 0 });
    let span = Span::ticks(bits);
    match scalar {
        Scalar::FP => if is_high { FP::MAX } else { FP::MIN }.into(),
        Scalar::Scale => Scale::from(bits).into(),
        Scalar::Span => span.into(),
        Scalar::FrameTimer => FrameTimer::new(&frame, span).into(),
        Scalar::GameTimer => GameTimer::new(&frame, span).into(),
        Scalar::TimerPrototype => TimerPrototype::running(span).into(),
        Scalar::EntityRef => EntityRef::from_bits(bits).into(),
        Scalar::AssetRef => AssetRef::from_id(bits).into(),
        Scalar::PrototypeRef => PrototypeRef::new(&bits.to_string()).into(),
    }
}

fn record(schema: &Schema, label: &Label, fields: &[Field], random: &mut Rng) -> Record {
    let fields =
        fields.iter().map(|field| (field.label.name.clone(), extreme(schema, field.ty, random)));
    Record::from_parts(label.name.clone(), fields.collect())
}

fn distinct(values: Vec<Value>) -> Vec<Value> {
    let mut kept = Vec::new();
    for value in values {
        if !kept.contains(&value) {
            kept.push(value);
        }
    }
    kept
}
