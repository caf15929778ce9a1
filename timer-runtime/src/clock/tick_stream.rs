//! The blocking driver: the one place in the runtime that reads the machine's clock.

use std::thread;
use std::time::Instant;

use super::{ServerTick, Ticker};

/// The ticks of a [`Ticker`] on this machine's clock. See [`Ticker::run`].
///
/// ```
/// use timer_runtime::{TickStream, Ticker};
///
/// let mut ticker = Ticker::per_second(1000);
/// let mut ticks: TickStream = ticker.run();
/// assert_eq!(ticks.next().unwrap().number, 1);
/// drop(ticks);
/// assert!(!ticker.is_running());
/// ```
#[derive(Debug)]
pub struct TickStream<'a> {
    ticker: &'a mut Ticker,
    began: Instant,
}

impl Ticker {
    /// Starts it afresh and gives its ticks, sleeping until each is due. Dropping the stream stops
    /// it. With no period there are no ticks.
    ///
    /// ```
    /// use timer_runtime::Ticker;
    ///
    /// let mut x = 0.0;
    /// for tick in Ticker::per_second(100).run().take(3) {
    ///     x += 2.0 * tick.delta.as_secs_f64();
    /// }
    /// assert!(x > 0.059);
    /// ```
    pub fn run(&mut self) -> TickStream<'_> {
        self.stop();
        self.start(0);
        TickStream { ticker: self, began: Instant::now() }
    }
}

impl Iterator for TickStream<'_> {
    type Item = ServerTick;

    fn next(&mut self) -> Option<ServerTick> {
        self.ticker.finish(self.began.elapsed());
        loop {
            let now = self.began.elapsed();
            if let Some(tick) = self.ticker.poll(now) {
                return Some(tick);
            }
            thread::sleep(self.ticker.next_tick()?.saturating_sub(now));
        }
    }
}

impl Drop for TickStream<'_> {
    fn drop(&mut self) {
        self.ticker.stop();
    }
}
