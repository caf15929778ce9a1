//! A time of the day or the week at which something starts afresh.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;
use core::time::Duration;

use super::wall_clock::TimeAway;
use crate::number::ParseError;
use crate::schema::Spelling;
use crate::timer::{NANOS_PER_SECOND, Seconds};

const DAY: u16 = 24 * 60;
const MINUTE: i128 = 60 * NANOS_PER_SECOND as i128;
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A daily or weekly reset, at a fixed offset from UTC. It knows no time zones or summer time.
///
/// As text it is `daily at 04:00` or `weekly on monday at 09:30`, in UTC unless an offset such as
/// `UTC+9` or `UTC-03:30` follows. The default is daily at 00:00.
///
/// ```
/// use timer_runtime::gameplay::{Reset, WallClock};
///
/// let (quests, mut clock) = ("daily at 04:00".parse::<Reset>()?, WallClock::default());
/// clock.observe(3 * 3600);
/// assert_eq!(quests.count(clock.observe(29 * 3600)), 2);
/// assert_eq!(quests.next_in(29 * 3600).as_secs(), 23 * 3600);
/// # Ok::<(), timer_runtime::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Reset {
    weekday: Option<u8>,
    minute: u16,
    utc_offset: i16,
}

impl Reset {
    /// How many resets fell in a time away, whatever the clock's cap. One at its very end counts.
    ///
    /// ```
    /// # use timer_runtime::gameplay::{Reset, WallClock};
    /// let (quests, mut clock) = ("daily at 04:00".parse::<Reset>().unwrap(), WallClock::default());
    /// clock.set_cap(3600);
    /// clock.observe(0);
    /// assert_eq!(quests.count(clock.observe(3 * 24 * 3600)), 3);
    /// ```
    pub fn count(self, away: TimeAway) -> u64 {
        (self.number_at(away.to).0 - self.number_at(away.from).0) as u64
    }

    /// The time from `now`, which is the time since 1970, until the next reset.
    ///
    /// ```
    /// # use timer_runtime::gameplay::Reset;
    /// let shop: Reset = "daily at 09:00 UTC+2".parse().unwrap();
    /// let midnight_utc = 20_000 * 24 * 3600;
    /// assert_eq!(shop.next_in(midnight_utc).as_secs(), 7 * 3600);
    /// ```
    pub fn next_in(self, now: impl Into<Seconds>) -> Duration {
        Duration::from_nanos(self.number_at(now.into().nanos()).1 as u64)
    }

    /// The number of the last reset at or before a time, and the nanoseconds to the next.
    fn number_at(self, nanos: u64) -> (i128, i128) {
        // 1970 began on a Thursday.
        let (days, day) = self.weekday.map_or((1, 0), |day| (7, i128::from(day) - 3));
        let first = day * i128::from(DAY) + i128::from(self.minute) - i128::from(self.utc_offset);
        let (since, period) = (i128::from(nanos) - first * MINUTE, days * i128::from(DAY) * MINUTE);
        (since.div_euclid(period), period - since.rem_euclid(period))
    }

    fn is_valid(&self) -> bool {
        self.weekday < Some(7) && self.minute < DAY && self.utc_offset.unsigned_abs() < DAY
    }
}

/// The minutes in `4`, `04` or `04:30`, if that is under a day.
fn minutes(text: &str) -> Option<u16> {
    let (hour, minute) = text.split_once(':').unwrap_or((text, "00"));
    let number = |digits: &str, end| {
        digits.parse::<u16>().ok().filter(|it| *it < end && !digits.starts_with('+'))
    };
    (minute.len() == 2).then_some(number(hour, 24)? * 60 + number(minute, 60)?)
}

impl FromStr for Reset {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.to_ascii_lowercase();
        let words: Vec<_> = text.split_whitespace().collect();
        let (weekday, time, zone) = match &*words {
            ["daily", "at", time, zone @ ..] => (None, time, zone.concat()),
            ["weekly", "on", day, "at", time, zone @ ..] => {
                let weekday = WEEKDAYS.iter().position(|name| name == day);
                let weekday = weekday.ok_or(ParseError("expected a day from monday to sunday"))?;
                (Some(weekday as u8), time, zone.concat())
            }
            _ => return Err(ParseError("expected daily at 04:00, or weekly on monday at 04:00")),
        };
        let minute = minutes(time).ok_or(ParseError("expected a time from 00:00 to 23:59"))?;
        let utc_offset = match zone.split_at_checked(4) {
            _ if zone.is_empty() || zone == "utc" => Some(0),
            Some(("utc+", offset)) => minutes(offset).map(|offset| offset as i16),
            Some(("utc-", offset)) => minutes(offset).map(|offset| -(offset as i16)),
            _ => None,
        };
        let advice = ParseError(
            "after the time of 24 hours comes only an offset, such as UTC+9 or UTC-03:30",
        );
        Ok(Self { weekday, minute, utc_offset: utc_offset.ok_or(advice)? })
    }
}

impl fmt::Display for Reset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |minutes: u16| {
            fmt::from_fn(move |f| write!(f, "{:02}:{:02}", minutes / 60, minutes % 60))
        };
        match self.weekday {
            None => write!(f, "daily at {}", time(self.minute))?,
            Some(day) => {
                write!(f, "weekly on {} at {}", WEEKDAYS[usize::from(day)], time(self.minute))?
            }
        }
        match self.utc_offset {
            0 => Ok(()),
            offset => write!(
                f,
                " UTC{}{}",
                if offset < 0 { '-' } else { '+' },
                time(offset.unsigned_abs())
            ),
        }
    }
}

debug_as_display!(Reset);

const SPELLING: Spelling = Spelling {
    expected: "a daily or weekly time",
    example: "`daily at 04:00` or `weekly on monday at 09:00 UTC+2`",
    pattern: "(daily|weekly +on +[a-z]+) +at +[0-9:]+( +utc( *[-+] *[0-9:]+)?)?",
    check: |bytes| match crate::save::decoded::<Reset>(bytes) {
        Some(_) => Ok(()),
        None => {
            Err(("", "a weekday is from 0 to 6, and a time or an offset is under a day".into()))
        }
    },
    ..Spelling::of::<Reset>()
};

save_fields!(Reset as "gameplay::Reset" spelled SPELLING {
    /// From 0 for Monday; none for every day.
    weekday: Option<u8>,
    /// The minutes after midnight.
    minute: u16,
    /// The minutes ahead of UTC.
    utc_offset: i16,
} valid "reset" if Reset::is_valid);
own_prototype!(Reset);
