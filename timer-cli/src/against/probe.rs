//! Runs the evolver on the extreme values of an old type.

use std::collections::BTreeSet;

use timer_dsl::codec::Decoder;
use timer_dsl::schema::evolve::{
    EvolveError, Evolver, FlagsUpdate, Origin, Rewrite, advice_to_remove,
};
use timer_dsl::schema::{Field, FlagsType, Scalar, Schema, TextType, Type, TypeId};
use timer_dsl::{Flags, Frame, Record, Span, TimerPrototype, Value};

use super::graph::{Comparison, Effect, Pair};

/// Why some value does not load, for two types whose values are converted whole or not at all.
pub(super) fn refusal(old: &Schema, new: &Schema, pair: Pair) -> Option<String> {
    let (stored, schema, frame) = (holder(old, pair.old), &holder(new, pair.new), &Frame::new(60));
    let origin = Origin { schema: &stored, saved: frame, loaded: frame };
    let reload = |record: Record| {
        let saved = Evolver::value(&stored, &record.into(), Some(origin))?;
        let rewrite = Rewrite { schema, origin, prototypes: None, checks_keys: true };
        rewrite.run(&mut Decoder::of_evolved(&saved))
    };
    let extremes = extremes(&old[pair.old], &new[pair.new]).into_iter();
    // A field that has no value gets its type's zero.
    let mut records =
        extremes.map(|it| Record::default().with("value", it)).chain([Record::default()]);
    Some(match records.find_map(|record| reload(record).err())? {
        EvolveError::Mismatch(mismatch) => mismatch.reason(),
        // The value holds an imported type, and has no bytes. Only the kinds can be compared.
        _ => {
            let [old, new] = [old.type_name(pair.old), new.type_name(pair.new)];
            format!("is stored as {old} and cannot be read as {new}")
        }
    })
}

/// The schema of a struct whose one field, `value`, is of the type `ty`.
fn holder(schema: &Schema, ty: TypeId) -> Schema {
    let inner = schema.canonical(ty);
    let holder = Type::record("", [Field::new("value", inner.root())]);
    Schema::joined(&[&inner], |types, _| types.push(holder))
        .canonical(TypeId(inner.types().len() as u32))
}

/// Values of `old` that convert to `new` only if all of its values do. There are none for a type
/// whose values all convert or all fail.
fn extremes(old: &Type, new: &Type) -> Vec<Value> {
    match old {
        Type::Int(int) => vec![int.max().into(), int.min().into()],
        Type::BitSet(bits) => vec![Value::BitSet(bits.checked_sub(1).into_iter().collect())],
        Type::Text(text) => {
            let room = if let Type::Text(text) = new { text.capacity() } else { None };
            let length = text.capacity().unwrap_or(room.map_or(0, |room| room + 1));
            // One UTF-16 unit can take three bytes of UTF-8.
            let letter = if matches!(text, TextType::Utf16(_)) { "€" } else { "a" };
            vec![letter.repeat(length).into()]
        }
        // An unset timer has the same bytes on either clock, and a running one does not.
        Type::Scalar(Scalar::FrameTimer | Scalar::GameTimer) => {
            vec![TimerPrototype::running(Span::ticks(1)).into()]
        }
        _ => Vec::new(),
    }
}

/// Tries each declared bit alone, and each flag. Bits that no flag has are left out, or else no
/// flag could ever be added.
pub(super) fn compare_flags(old: &FlagsType, new: &FlagsType, found: &mut Comparison) {
    let update = FlagsUpdate::new(old, new);
    let all = old.flags.iter().fold(0, |all, flag| all | flag.bits);
    let masks: BTreeSet<_> = old.flags.iter().map(|flag| flag.bits).chain([all]).collect();
    let masks = masks.into_iter().filter(|mask| mask.count_ones() > 1);
    let singles = (0..64).map(|bit| 1 << bit).filter(|bit| all & bit != 0);

    // The new bits of each old bit, and the old bits that have been reported.
    let (mut images, mut reported) = (Vec::<(u64, u64)>::new(), 0);
    for bits in singles.chain(masks) {
        let (image, dropped) = update.convert(bits);
        if !dropped.is_empty() {
            let value = Value::from(Flags::from_bits(old, bits));
            let message = format!("can hold `{value}`, which would be dropped");
            match dropped.iter().find(|(_, is_meant)| !is_meant) {
                _ if bits & reported != 0 => {}
                Some((name, _)) => {
                    found.add_unknown(None, message, &advice_to_remove(&new.label, name))
                }
                None => found.add(Effect::Removed, None, message),
            }
            (reported, found.merges_values) = (reported | bits, true);
            continue;
        }
        let image_of = |bits: u64| {
            let inside = images.iter().filter(|(bit, _)| bit & bits != 0);
            inside.fold(0, |union, (_, image)| union | image)
        };
        // Values stay distinct if each bit keeps new bits of its own, also as part of a mask.
        if bits.is_power_of_two() {
            found.merges_values |= image == 0 || image & image_of(all) != 0;
            images.push((bits, image));
        } else {
            found.merges_values |= image != image_of(bits);
        }
    }
}
