//! An effect in play taking the rules of a patched prototype.

use super::rules::Rules;
use super::state::TimedEffect;
use crate::gameplay::own_time::{exact, mul_div};
use crate::number::Scale;
use crate::timer::Frame;

impl TimedEffect {
    /// Takes from `new` each rule that it still shares with `old`, and keeps its fraction done.
    #[doc(hidden)]
    pub fn retune(&mut self, old: &Self, new: &Self, frame: &Frame) {
        let before = self.rules.at_pulse_speed(Scale::ONE);
        let mut rules = before;
        macro_rules! follow {
            ($([$($rule:ident)+])+) => {$(
                if ($({ before.$rule },)+) == ($({ old.rules.$rule },)+) {
                    rules = Rules { $($rule: new.rules.$rule,)+ ..rules };
                }
            )+};
        }
        follow!([duration is_endless carry_over] [period] [max_stacks] [refresh] [expiry]);
        follow!([pulse_on_apply][partial_last_pulse]);
        self.change_rules(frame, rules.at_pulse_speed(self.pulse_speed()));
        if !before.can_apply() && new.is_active(frame) {
            self.apply(frame);
        } else if let (Some(from @ 1..), Some(to)) = (before.duration(), rules.duration())
            && from != to
        {
            let scaled = |left| mul_div(left, exact(to), exact(from)).0.max(1);
            self.change_with_factors(frame, self.factors, |it| it.end_in = it.end_in.map(scaled));
        }
    }
}
