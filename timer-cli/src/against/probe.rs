//! Runs the evolver on the extreme values of an old type.

use std::collections::BTreeSet;

use timer_dsl::codec::Decoder;
use timer_dsl::schema::evolve::{Changes, EvolveError, Evolver, Origin, answers_to};
use timer_dsl::schema::{Field, FlagsType, Scalar, Schema, SchemaBuilder, TextType, Type, TypeId};
use timer_dsl::{Flags, Frame, Record, Span, TimerPrototype, Value};

use super::graph::{Comparison, Effect, Pair};

type Saved = Result<Vec<u8>, EvolveError>;

/// Compares two types whose values are converted whole, or not at all.
pub(super) fn probe(old: &Schema, new: &Schema, pair: Pair) -> Comparison {
    // `canonical` takes time in line with the whole schema, and a game may have many flags types.
    let alone = |schema: &Schema, ty: TypeId| match &schema[ty] {
        leaf if leaf.is_leaf() => Schema::from_types(vec![leaf.clone()]),
        _ => schema.canonical(ty),
    };
    let mut probe = Probe {
        old: alone(old, pair.old),
        new: alone(new, pair.new),
        frame: Frame::new(60),
        found: Comparison::default(),
    };
    match (&old[pair.old], &new[pair.new]) {
        (Type::Flags(from), Type::Flags(to)) if answers_to(&to.label, &from.label.name) => {
            probe.found.is_named = true;
            probe.flags(from);
        }
        (from, to) => probe.values(&extremes(from, to)),
    }
    probe.found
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

struct Probe {
    /// Each has the type in question as its root.
    old: Schema,
    new: Schema,
    frame: Frame,
    found: Comparison,
}

impl Probe {
    fn origin(&self) -> Origin<'_> {
        Origin { schema: &self.old, saved: &self.frame, loaded: &self.frame }
    }

    /// Loads a value of the old type, given as the bytes that a save would hold. The error says
    /// why it does not load.
    fn load(&self, saved: Saved) -> Result<(Vec<u8>, Changes), String> {
        let loaded = saved.and_then(|saved| {
            Evolver::bytes(&self.new, &mut Decoder::of_evolved(&saved), self.origin())
        });
        loaded.map_err(|error| match error {
            EvolveError::Mismatch(mismatch) => mismatch.reason(),
            // The value holds an imported type, and has no bytes. Only the kinds can be compared.
            _ => {
                let [old, new] = [&self.old, &self.new].map(|ty| ty.type_name(ty.root()));
                format!("is stored as {old} and cannot be read as {new}")
            }
        })
    }

    fn save(&self, value: &Value) -> Saved {
        Evolver::value(&self.old, value, Some(self.origin()))
    }

    /// Saves the old type's zero, which the evolver gives to a field that has no value.
    fn save_zero(&self) -> Saved {
        let mut builder = SchemaBuilder::default();
        for (_, ty) in self.old.types() {
            let id = builder.reserve();
            builder.define(id, ty.clone());
        }
        let holder = builder.add(Type::record("", [Field::new("value", self.old.root())]));
        Evolver::value(
            &self.old.with_table(builder.finish(holder)),
            &Record::default().into(),
            Some(self.origin()),
        )
    }

    fn values(&mut self, extremes: &[Value]) {
        let saved = extremes.iter().map(|value| self.save(value)).chain([self.save_zero()]);
        let saved: Vec<_> = saved.collect();
        if let Some(message) = saved.into_iter().find_map(|saved| self.load(saved).err()) {
            self.found.add(Effect::Refused, None, message);
        }
    }

    /// Tries each declared bit alone, and each flag. Bits that no flag has are left out, or else no
    /// flag could ever be added.
    fn flags(&mut self, old: &FlagsType) {
        let all = old.flags.iter().fold(0, |all, flag| all | flag.bits);
        let masks: BTreeSet<_> = old.flags.iter().map(|flag| flag.bits).chain([all]).collect();
        let masks = masks.into_iter().filter(|mask| mask.count_ones() > 1);
        let singles = (0..64).map(|bit| 1 << bit).filter(|bit| all & bit != 0);

        // The new bits of each old bit, and the old bits that have been reported.
        let (mut images, mut reported) = (Vec::<(u64, u64)>::new(), 0);
        for bits in singles.chain(masks) {
            let value = Value::from(Flags::from_bits(old, bits));
            let (bytes, changes) = match self.load(self.save(&value)) {
                Ok(loaded) => loaded,
                Err(message) => return self.found.add(Effect::Refused, None, message),
            };
            if !changes.dropped.is_empty() {
                let message = format!("can hold `{value}`, which would be dropped");
                match changes.unknown.first() {
                    _ if bits & reported != 0 => {}
                    Some(loss) => self.found.add_unknown(None, message, &loss.detail),
                    None => self.found.add(Effect::Removed, None, message),
                }
                (reported, self.found.merges_values) = (reported | bits, true);
                continue;
            }
            let image = Decoder::new(&bytes).unsigned().unwrap_or_default();
            let image_of = |bits: u64| {
                let inside = images.iter().filter(|(bit, _)| bit & bits != 0);
                inside.fold(0, |union, (_, image)| union | image)
            };
            // Values stay distinct if each bit keeps new bits of its own, also as part of a mask.
            if bits.is_power_of_two() {
                self.found.merges_values |= image == 0 || image & image_of(all) != 0;
                images.push((bits, image));
            } else {
                self.found.merges_values |= image != image_of(bits);
            }
        }
    }
}
