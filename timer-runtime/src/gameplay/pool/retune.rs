//! A pool in play taking the rules of a patched prototype.

use super::state::Pool;
use crate::gameplay::own_time::{exact, mul_div};
use crate::number::FP;
use crate::timer::Frame;

impl Pool {
    /// Takes from `new` each rule that it still shares with `old`, and stays as full as it was.
    #[doc(hidden)]
    pub fn retune(&mut self, old: &Self, new: &Self, frame: &Frame) {
        let (before, mut rules) = (self.rules, self.rules);
        macro_rules! follow {
            ($($rule:ident)+) => {$(
                if before.$rule == old.rules.$rule {
                    rules.$rule = new.rules.$rule;
                }
            )+};
        }
        follow!(max regen per delay);
        if rules == before {
            return;
        }
        self.change(frame, |pool, wait| {
            let [amount, from, to] = [pool.amount.whole, before.max, rules.max].map(FP::raw);
            if from != to || before.per != rules.per {
                let scaled = match from {
                    0 => new.value(frame).raw().max(amount).into(),
                    _ => mul_div(amount.into(), to.into(), from.into()).0,
                };
                // What was not empty must not become so by rounding.
                pool.amount = FP::saturating(scaled.max(amount.min(to).min(1).into())).into();
            }
            if before.delay > 0 {
                *wait = mul_div(*wait, exact(rules.delay), exact(before.delay)).0;
            }
            pool.rules = rules;
        });
    }
}
