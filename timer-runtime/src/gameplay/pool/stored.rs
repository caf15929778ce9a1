//! The stored and printed forms of a `Pool`.

use core::fmt;

use super::rules::Rules;
use super::state::{Amount, Pool};
use crate::gameplay::own_time::*;
use crate::number::FP;
use crate::timer::{Axis, Frame, Rebase, Span};

own_time_methods!(Pool, "pool", {
    regenerates_from: StoredTime,
    rules: Rules,
    amount: FP,
    rest: FP,
    rest_fraction: u32,
    filled_at: Option<FP>,
    emptied_at: Option<FP>,
});
pause_methods!(Pool);

impl OwnTime for Pool {
    type Stored = (StoredTime, Rules, FP, FP, u32, Option<FP>, Option<FP>);

    #[inline]
    fn factors(&self) -> Factors {
        self.factors
    }

    fn change_rate(&mut self, frame: &Frame, factors: Factors) {
        self.change(frame, |pool, _| pool.factors = factors);
    }

    fn to_stored(self) -> Self::Stored {
        let (rest, fraction) = split_exact(self.amount.rest.get());
        let [filled_at, emptied_at] = [self.filled_at, self.emptied_at]
            .map(|tick| (tick != Self::LONG_AGO).then_some(FP::from_raw(tick)));
        let start = StoredTime::new(self.factors, self.start.get());
        (start, self.rules, self.amount.whole, rest, fraction, filled_at, emptied_at)
    }

    fn from_stored(stored: Self::Stored) -> Option<Self> {
        let (StoredTime { factors, mark, .. }, rules, whole, rest, fraction, filled, emptied) =
            stored;
        let amount = Amount { whole, rest: Packed::new(join_exact(rest, fraction)?) };
        let has_begun = (0..=Axis::Game.last()).contains(&{ mark.tick })
            && mark.is_by_its_tick(factors.rate())
            && mark.past.get() <= 0;
        let is_valid = (has_begun || mark.could_be_awaited(factors.rate()))
            && mark.past.get() >= -2 * LONGEST
            && whole >= FP::ZERO
            && (0..exact(rules.per)).contains(&amount.rest.get());
        is_valid.then(|| Self {
            filled_at: filled.map_or(Self::LONG_AGO, FP::raw),
            emptied_at: emptied.map_or(Self::LONG_AGO, FP::raw),
            ..Self::new(rules, amount, mark, factors)
        })
    }

    fn moved(self, rebase: &Rebase) -> Self {
        let ((saved, now), old) = (rebase.moments(), self.rules);
        let [per, delay] = [old.per, old.delay].map(|raw| rescaled_raw(raw, rebase));
        let mut amount = self.amount_at(saved);
        amount.rest = Packed::new(mul_div(amount.rest.get(), exact(per), exact(old.per)).0);
        let start = Mark::after(
            now,
            rebase.exact_length(self.wait_at(saved)).min(LONGEST),
            self.factors.rate(),
        );
        Self::new(Rules { per, delay, ..old }, amount, start, self.factors)
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rules { max, regen, per, .. } = self.rules;
        write!(f, "Pool({} of {max}", { self.amount.whole })?;
        if let Some(tick) = self.start.get().awaited_tick(self.factors) {
            write!(f, " at {}", FP::from_raw(tick))?;
        }
        write!(f, ", then {regen} per {}{})", Span::from_raw_ticks(per), self.factors)
    }
}
