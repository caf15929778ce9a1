//! `times`, `plus` and `minus`: an exact fraction, rounded once by the rule of the field's type.

use alloc::format;
use alloc::string::String;

use timer_runtime::{Decimal, FP, Scale, Span};
use timer_schema::Value;

const TOO_LARGE: &str = "the result is too large, or has too many digits";
const MAX_NANOS: i128 = 20_000 * 86_400 * 1_000_000_000;
const MAX_RAW_TICKS: i128 = 1 << 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Times,
    Plus,
    Minus,
}

#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Number(Fraction),
    Length(Span),
}

/// The denominator is above zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fraction(i128, i128);

impl Fraction {
    /// Reads a decimal, or a ratio of two. `None` also if it does not fit 128 bits.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let Some((above, below)) = text.split_once('/') else { return Self::of_decimal(text) };
        let below = Self::of_decimal(below.trim()).filter(|below| below.0 > 0)?;
        Self::of_decimal(above.trim())?.times(Self(below.1, below.0))
    }

    fn of_decimal<'t>(text: &'t str) -> Option<Self> {
        Decimal::parse(text)?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let values = |digits: &'t str| digits.chars().filter_map(|digit| digit.to_digit(10));
        let places = digits.split_once('.').map_or(0, |(_, fraction)| values(fraction).count());
        let exponent = exponent.parse::<i32>().ok()?.checked_sub(places as i32)?;
        let (sign, power) = (
            if text.starts_with('-') { -1 } else { 1 },
            10i128.checked_pow(exponent.unsigned_abs())?,
        );
        let digits = values(digits)
            .try_fold(0i128, |sum, it| sum.checked_mul(10)?.checked_add(sign * i128::from(it)))?;
        Self(digits, 1).times(if exponent < 0 { Self(1, power) } else { Self(power, 1) })
    }

    fn times(self, other: Self) -> Option<Self> {
        Some(Self(self.0.checked_mul(other.0)?, self.1.checked_mul(other.1)?))
    }

    fn plus(self, other: Self) -> Option<Self> {
        let sum = self.0.checked_mul(other.1)?.checked_add(other.0.checked_mul(self.1)?)?;
        Some(Self(sum, self.1.checked_mul(other.1)?))
    }

    fn toward_zero(self) -> i128 {
        self.0 / self.1
    }

    fn away_from_zero(self) -> i128 {
        self.toward_zero() + (self.0 % self.1).signum()
    }

    /// Halves go away from zero.
    fn nearest(self) -> i128 {
        let rest = (self.0 % self.1).abs();
        if rest >= self.1 - rest { self.away_from_zero() } else { self.toward_zero() }
    }
}

/// The operator that a text starts with, and the rest.
pub(crate) fn split_operator(text: &str) -> Option<(Operator, &str)> {
    let text = text.trim();
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let operators =
        [("times", Operator::Times), ("plus", Operator::Plus), ("minus", Operator::Minus)];
    let (_, operator) = operators.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
    Some((*operator, rest.trim_start()))
}

impl Operator {
    /// `value` counts in `1 / unit`, and so does the result.
    fn on(self, value: Fraction, operand: Fraction, unit: i128) -> Result<Fraction, String> {
        let result = match self {
            Self::Times => value.times(operand),
            Self::Plus => operand.times(Fraction(unit, 1)).and_then(|more| value.plus(more)),
            Self::Minus => operand.times(Fraction(-unit, 1)).and_then(|less| value.plus(less)),
        };
        result.ok_or_else(|| TOO_LARGE.into())
    }

    /// The result is rounded as the same number would be if a file wrote it out.
    pub(crate) fn apply(self, value: &Value, operand: Operand) -> Result<Value, String> {
        let number = match (value, operand) {
            (Value::Span(span), _) => return self.on_span(*span, operand).map(Value::Span),
            (_, Operand::Number(number)) => number,
            (_, Operand::Length(_)) => return Err("only a length of time can take a unit".into()),
        };
        let exact = |value: i128, unit: i128| self.on(Fraction(value, 1), number, unit);
        // A float counts as the shortest decimal that prints it, so 0.1 plus 0.2 is 0.3.
        let float = |text: String| {
            let Fraction(above, below) =
                self.on(Fraction::of_decimal(&text).ok_or(TOO_LARGE)?, number, 1)?;
            Ok::<_, String>(above as f64 / below as f64)
        };
        Ok(match value {
            Value::Int(whole) => exact(*whole, 1)?.nearest().into(),
            Value::FP(fixed) => {
                let exact = exact(fixed.raw().into(), FP::ONE.raw().into())?;
                // A difference that is less than a step is meant as zero, as in 0.1 minus 0.1.
                let is_product = self == Self::Times || *fixed == FP::ZERO;
                if is_product && exact.0 != 0 && exact.toward_zero() == 0 {
                    return Err(
                        "the result is too small for an FP, and would be kept as zero".into()
                    );
                }
                let raw = exact.toward_zero().try_into();
                FP::from_raw(raw.map_err(|_| "the result is outside the range of FP")?).into()
            }
            Value::Scale(scale) => {
                let units = exact(scale.units().into(), Scale::ONE.units().into())?;
                let units = units.away_from_zero();
                if !(0..=Scale::MAX.units().into()).contains(&units) {
                    return Err(format!("a scale is from 0 to {}", Scale::MAX));
                }
                Scale::from_units(units as u128).into()
            }
            Value::F32(value) => (float(format!("{value:e}"))? as f32).into(),
            Value::F64(value) => float(format!("{value:e}"))?.into(),
            _ => return Err(TOO_LARGE.into()),
        })
    }

    fn on_span(self, span: Span, operand: Operand) -> Result<Span, String> {
        let amount = |span: Span| match (span.as_duration(), span.as_ticks().unwrap_or_default()) {
            (Some(time), _) => Fraction(time.as_nanos() as i128, 1),
            (None, ticks) => Fraction(ticks.raw().into(), 1),
        };
        let is_ticks = |span: Span| span.as_ticks().is_some();
        // Zero is the same in either unit.
        let (operand, in_ticks) = match operand {
            Operand::Number(factor) => (factor, is_ticks(span)),
            Operand::Length(other) if span.is_zero() => (amount(other), is_ticks(other)),
            Operand::Length(other) if other.is_zero() || is_ticks(other) == is_ticks(span) => {
                (amount(other), is_ticks(span))
            }
            Operand::Length(_) => {
                let unit = if is_ticks(span) { "ticks" } else { "seconds" };
                return Err(format!("seconds and ticks cannot be mixed: use {unit} here too"));
            }
        };
        let exact = self.on(amount(span), operand, 1)?;
        let rounded = if in_ticks { exact.toward_zero() } else { exact.nearest() };
        // Only an exact zero gives zero.
        match (rounded.max(exact.0.signum()), in_ticks) {
            _ if exact.0 < 0 => Err("a length of time cannot be negative".into()),
            (raw @ ..=MAX_RAW_TICKS, true) => Ok(Span::from_raw_ticks(raw as u64)),
            (nanos @ ..=MAX_NANOS, false) => Ok(Span::from_nanos(nanos as u64)),
            _ => Err("a length of time is at most 20,000 days, or 2^44 ticks".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Fraction;

    #[test]
    fn decimals_and_ratios_are_read_exactly() {
        let texts = ["-1.25", "1_0e2", "15e-2", "1 / 3", "1/0", "1e99"];
        let expected =
            [Some((-125, 100)), Some((1000, 1)), Some((15, 100)), Some((1, 3)), None, None];
        assert_eq!(texts.map(|text| Fraction::parse(text).map(|read| (read.0, read.1))), expected);
    }

    #[test]
    fn halves_round_away_from_zero() {
        let rounded = [-6, -5, -4, 4, 5, 15, 25].map(|tenths| Fraction(tenths, 10).nearest());
        assert_eq!(rounded, [-1, -1, 0, 0, 1, 2, 3]);
    }
}
