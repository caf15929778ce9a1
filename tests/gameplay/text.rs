//! The prototypes as text, and picking from a range.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use timer_dsl::gameplay::{ChargesPrototype, EffectDuration, SpanRange, StopwatchPrototype};
use timer_dsl::{ParseError, RNGSession};

use crate::script::{raw, raw_span};

fn check<T: FromStr<Err = ParseError> + Display + Debug>(cases: &[(&str, &str)]) {
    for (text, start) in cases {
        let found = text.parse::<T>().map_or_else(|error| error.to_string(), |ok| ok.to_string());
        assert!(found.starts_with(start), "`{text}` gave `{found}`");
    }
}

#[test]
fn charges_read_as_a_count_and_a_span() {
    check::<ChargesPrototype>(&[
        ("3 x 8s", "3 x 8s"),
        (" 3×1m 30s ", "3 x 90s"),
        ("2X90 ticks", "2 x 90 ticks"),
        ("8s", "expected the most charges and their recharge"),
        ("8s x 3", "the number of charges comes before the x"),
        ("-1 x 8s", "the number of charges comes before the x"),
        ("1.5 x 8s", "the number of charges comes before the x"),
        ("3 x 8", "the length has no unit"),
    ]);
}

#[test]
fn a_range_reads_as_two_spans_or_one() {
    check::<SpanRange>(&[
        ("2s to 4s", "2s to 4s"),
        ("500ms TO 1:30", "0.5s to 90s"),
        ("3 ticks", "3 ticks"),
        ("1e-3s", "0.001s"),
        ("4s to 2s", "the range is reversed"),
        ("2s to 400 ticks", "both ends of a range are in ticks, or neither is"),
        ("2 to 4s", "the length has no unit"),
        ("2s to", "expected a range of time"),
        ("2s-4s", "expected a range of time"),
        ("2s..4s", "expected a range of time"),
        ("-2s", "a length of time cannot be negative"),
    ]);
}

#[test]
fn words_name_an_endless_effect_and_a_stopwatchs_start() {
    check::<EffectDuration>(&[
        ("Endless", "endless"),
        ("12s", "12s"),
        ("forever", "expected a length of time, such as 12s, or endless"),
    ]);
    check::<StopwatchPrototype>(&[("running", "running"), ("on", "expected running or stopped")]);
}

#[test]
fn a_pick_is_uniform_with_both_ends_included() {
    let (range, mut random) = (SpanRange::new(raw_span(5), raw_span(8)), RNGSession::new(1));
    let mut counts = [0; 4];
    (0..8000).for_each(|_| counts[raw(range.unwrap().pick(&mut random)) as usize - 5] += 1);
    assert!(counts.iter().all(|count| (1850..2150).contains(count)), "{counts:?}");
}
