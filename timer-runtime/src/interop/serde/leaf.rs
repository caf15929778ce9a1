//! Reading the values that a readable format gives as one word, or as a few.

use alloc::string::String;
use alloc::vec::Vec;

use super::write::time_key;
use crate::codec::{Encoder, Sink};
use crate::field::AssetRef;
use crate::number::{Decimal, Rounding};
use crate::save::Save;
use crate::schema::{IntType, Scalar, Type};
use crate::timer::{FrameTimer, GameTimer, NANOS_PER_SECOND, Span, TimerPrototype, span_in_unit};

/// Writes the value that text or a number stands for, in a form that data files do not have.
pub(super) fn from_word(ty: &Type, word: &str, is_text: bool, out: &mut Encoder) -> Option<()> {
    match ty {
        Type::Int(IntType::U128) => word.parse::<u128>().ok()?.encode(out),
        Type::Int(int) => int.write(word.parse().ok().filter(|whole| int.holds(*whole))?, out),
        Type::F32 => word.parse::<f32>().ok()?.encode(out),
        Type::F64 => word.parse::<f64>().ok()?.encode(out),
        Type::Text(kind) if is_text && kind.holds(word) => out.text(word),
        Type::BitSet(_) | Type::Flags(_) if is_text => {
            from_words(ty, word.split_terminator('|').map(str::trim), out)?;
        }
        Type::Scalar(Scalar::AssetRef) => {
            AssetRef::from_id(u64::from_str_radix(word.strip_prefix('#')?, 16).ok()?).encode(out);
        }
        // Code can make a span that is longer than a data file may ask for.
        Type::Scalar(Scalar::Span) => {
            let seconds = Decimal::parse(word.strip_suffix('s')?).filter(|it| !it.is_negative())?;
            let nanos = i64::try_from(seconds.times(NANOS_PER_SECOND, Rounding::Nearest)).ok()?;
            Span::from_nanos(nanos as u64).encode(out);
        }
        _ => return None,
    }
    Some(())
}

/// Writes flags or a bitset.
pub(super) fn from_words<'a>(
    ty: &Type,
    mut words: impl Iterator<Item = &'a str>,
    out: &mut Encoder,
) -> Option<()> {
    match ty {
        Type::Flags(declared) => {
            let bits = words.try_fold(0, |bits, word| {
                let flag = declared.flags.iter().find(|flag| *flag.label.name == *word);
                Some(bits | flag.map(|flag| flag.bits).or_else(|| word.parse().ok())?)
            });
            out.unsigned(bits.filter(|bits| *bits <= declared.mask())?);
        }
        Type::BitSet(count) => {
            let ones: Option<Vec<u32>> = words.map(|word| word.parse().ok()).collect();
            out.bits(&ones?, *count).then_some(())?;
        }
        _ => return None,
    }
    Some(())
}

/// The keys of a timer's map.
pub(super) const TIMER_KEYS: [&str; 4] = ["state", "duration", "deadline", "remaining"];

/// Writes a timer, or a length such as `{"seconds": 2}`.
pub(super) fn from_entries(
    scalar: Scalar,
    entries: &[(String, String)],
    out: &mut Encoder,
) -> Option<()> {
    let span = || match entries {
        [(unit, number)] => span_in_unit(number, unit).ok(),
        _ => None,
    };
    let parts = || {
        let get = |name| entries.iter().find(|(key, _)| key == name).map(|(_, word)| &**word);
        let state = get("state")?;
        let key = time_key(state, entries.len() > 2);
        let time = key.map_or(Some("0"), get)?;
        (entries.len() == 2 + usize::from(key.is_some())).then_some(())?;
        Some((state, get("duration")?.parse().ok()?, time.parse().ok()?))
    };
    match scalar {
        Scalar::Span => span()?.encode(out),
        Scalar::TimerPrototype => TimerPrototype::from(span()?).encode(out),
        Scalar::FrameTimer => {
            parts().and_then(|(a, b, c)| FrameTimer::from_parts(a, b, c))?.encode(out)
        }
        Scalar::GameTimer => {
            parts().and_then(|(a, b, c)| GameTimer::from_parts(a, b, c))?.encode(out)
        }
        _ => return None,
    }
    Some(())
}
