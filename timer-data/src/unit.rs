//! The unit of a sheet's numbers, from the brackets in a header or the text of a number format.
//!
//! That text is read here, a header's once for its column. Later stages see only the [`Unit`].

use alloc::string::String;

use timer_runtime::{Span, span_in_unit};
use timer_source::spelling::folded;

/// One name for each unit of time.
const TIMES: [&str; 6] = ["s", "ticks", "ms", "min", "h", "d"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    None,
    /// Text that is no unit to the loader, such as `(hp)`.
    Remark,
    Json,
    /// `(%)` or `(‰)`, with how many places it moves the decimal point.
    Share(u8),
    /// A place in [`TIMES`].
    Time(u8),
    /// `(m:ss)`, `(h:mm)` and `(h:mm:ss)`.
    MinutesSeconds,
    HoursMinutes,
    HoursMinutesSeconds,
    /// `(per min)` or `(hp / 5s)`: an amount for any length of time but one second.
    Rate,
}

impl Unit {
    pub(crate) fn of(text: &str) -> Self {
        if text.is_empty() {
            return Self::None;
        }
        let name = folded(text);
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let length = |unit: &str| span_in_unit("1", unit).ok();
        // A capital `M` may be months or millions.
        if let time @ Some(_) = length(&name).filter(|_| text != "M")
            && let Some(place) = TIMES.iter().position(|unit| length(unit) == time)
        {
            return Self::Time(place as u8);
        }
        let per = text.rsplit_once('/').or(text.rsplit_once("per ")).map_or(text, |it| it.1).trim();
        let initials = String::from_iter(name.split(':').filter_map(|part| part.chars().next()));
        match &*initials {
            _ if name == "json" => Self::Json,
            _ if has(&["%", "％", "percent", "pct", "prozent", "pourcent", "porcent"]) => {
                Self::Share(2)
            }
            _ if has(&["‰", "permil"]) => Self::Share(3),
            "ms" => Self::MinutesSeconds,
            "hm" => Self::HoursMinutes,
            "hms" => Self::HoursMinutesSeconds,
            _ if per.parse().ok().or(length(per)).is_some_and(|it| it != Span::seconds(1)) => {
                Self::Rate
            }
            _ => Self::Remark,
        }
    }

    /// Whether it is for lengths of time.
    pub(crate) fn is_time(self) -> bool {
        use Unit::{HoursMinutes, HoursMinutesSeconds, MinutesSeconds, Time};
        matches!(self, Time(_) | MinutesSeconds | HoursMinutes | HoursMinutesSeconds)
    }

    /// The name of a unit of time.
    #[inline]
    pub(crate) fn time(self) -> Option<&'static str> {
        if let Self::Time(place) = self { Some(TIMES[usize::from(place)]) } else { None }
    }
}
