//! What every type that counts its own time has.

use super::factors::Factors;
use crate::number::Scale;
use crate::save::Save;
use crate::timer::{Frame, Rebase};

/// A value that counts its own time. [`own_time_methods`] builds its public side from this.
pub(crate) trait OwnTime: Copy {
    /// A tuple of the stored fields.
    type Stored: Save;
    /// Whether it stores anything in the flag of its time.
    const HAS_FLAG: bool = false;

    fn factors(&self) -> Factors;
    /// Takes other factors from the frame's game tick on.
    fn change_rate(&mut self, frame: &Frame, factors: Factors);
    fn to_stored(self) -> Self::Stored;
    /// The reverse of `to_stored`, if the fields agree with each other.
    fn from_stored(stored: Self::Stored) -> Option<Self>;
    /// This value on another frame.
    fn moved(self, rebase: &Rebase) -> Self;

    #[inline]
    fn set_factors(&mut self, frame: &Frame, speed: Scale, time_scale: Scale) {
        let factors = Factors::new(speed, time_scale).paused_if(self.factors().is_paused());
        if factors != self.factors() {
            self.change_rate(frame, factors);
        }
    }

    /// Says whether that was a change.
    fn set_paused(&mut self, frame: &Frame, is_paused: bool) -> bool {
        let is_change = self.factors().is_paused() != is_paused;
        if is_change {
            self.change_rate(frame, self.factors().paused_if(is_paused));
        }
        is_change
    }
}

/// The public methods and `Save` for an [`OwnTime`] type, given its stored fields.
/// The methods are inherent, so that callers import no trait.
macro_rules! own_time_methods {
    ($target:ident, $what:literal, { $($field:ident: $ty:ty),+ $(,)? }) => {
        const _: () = {
            use $crate::number::Scale;
            use $crate::save::Save;
            use $crate::codec::{DecodeError, Decoder, Sink};
            use $crate::schema::{SchemaBuilder, Type, TypeId};
            use $crate::timer::{Frame, Rebase};

            impl $target {
                /// This value's own speed, such as haste. It starts at 1.
                ///
                /// ```
                /// # use timer_runtime::{Frame, Scale, Span, gameplay::LocalTimer};
                /// # let frame = Frame::new(60);
                /// let mut cooldown = LocalTimer::from_ticks(&frame, 90);
                /// cooldown.set_speed(&frame, cooldown.speed() + Scale::from(0.5)); // 50% haste
                /// assert_eq!(cooldown.ends_in(&frame), Some(Span::ticks(60)));
                /// ```
                #[inline]
                pub fn speed(&self) -> Scale {
                    self.factors().speed()
                }

                /// The time scale of its owner, such as a time bubble or a hit-stop. It starts at 1.
                ///
                /// ```
                /// # use timer_runtime::{Frame, Span, gameplay::LocalTimer};
                /// # let frame = Frame::new(60);
                /// let (mut swing, mut stun) = (LocalTimer::UNSET, LocalTimer::from_ticks(&frame, 30));
                /// swing.set_time_scale(&frame, 0.25);
                /// stun.set_time_scale(&frame, swing.time_scale()); // on the same unit
                /// assert_eq!(stun.ends_in(&frame), Some(Span::ticks(120)));
                /// ```
                #[inline]
                pub fn time_scale(&self) -> Scale {
                    self.factors().time_scale()
                }

                /// Sets the speed from the present game tick on. At 0 time stands still.
                ///
                /// A change loses nothing, so it is safe to call this on every frame. Every other
                /// method keeps the speed.
                ///
                /// ```
                /// # use timer_runtime::{Frame, Span, gameplay::LocalTimer};
                /// let mut frame = Frame::new(60);
                /// let mut cooldown = LocalTimer::from_seconds(&frame, 10);
                /// cooldown.set_speed(&frame, 1.1);
                /// frame.advance_by(100);
                /// cooldown.set_speed(&frame, 1);
                /// assert_eq!(cooldown.ends_in(&frame), Some(Span::ticks(490)));
                /// ```
                #[inline]
                pub fn set_speed(&mut self, frame: &Frame, speed: impl Into<Scale>) {
                    self.set_factors(frame, speed.into(), self.time_scale());
                }

                /// Sets the time scale from the present game tick on. It multiplies the speed, and the product
                /// is rounded up to a unit of [`Scale`].
                ///
                /// [`gameplay::set_time_scale`](crate::gameplay::set_time_scale) does this for a whole unit.
                ///
                /// ```
                /// # use timer_runtime::{Frame, Span, gameplay::LocalTimer};
                /// let frame = Frame::new(60);
                /// let mut cooldown = LocalTimer::from_ticks(&frame, 60);
                /// cooldown.set_speed(&frame, 2);
                /// cooldown.set_time_scale(&frame, 0.25);
                /// assert_eq!(cooldown.ends_in(&frame), Some(Span::ticks(120)));
                /// ```
                #[inline]
                pub fn set_time_scale(&mut self, frame: &Frame, time_scale: impl Into<Scale>) {
                    self.set_factors(frame, self.speed(), time_scale.into());
                }
            }

            impl Save for $target {
                fn describe(schema: &mut SchemaBuilder) -> TypeId {
                    schema.named::<Self>(|schema| {
                        let fields = [$(schema.field::<$ty>(stringify!($field))),+];
                        Type::record(concat!("gameplay::", stringify!($target)), fields)
                    })
                }

                #[inline]
                fn encode<S: Sink>(&self, out: &mut S) {
                    self.to_stored().encode(out);
                }

                #[inline]
                fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                    let stored = <($($ty,)+)>::decode(input)?;
                    let rebase = input.rebase::<Rebase>().filter(|_| !stored.0.is_pinned);
                    let value = Self::from_stored(stored).filter(|_| Self::HAS_FLAG || !stored.0.is_flagged);
                    let value = value.ok_or_else(|| DecodeError::invalid($what))?;
                    Ok(rebase.map_or(value, |rebase| value.moved(rebase)))
                }

                visit_as_timer!();
            }
        };

    };
}

/// `pause` and `resume` for an [`OwnTime`] type that is not a timer, which has its own.
macro_rules! pause_methods {
    ($target:ident) => {
        impl $target {
            /// Stops its time until [`resume`](Self::resume). False if it was paused already.
            ///
            /// It keeps its speed and time scale, and every other method works meanwhile.
            ///
            /// ```
            /// # use timer_runtime::{Frame, Span, gameplay::Charges};
            /// let mut frame = Frame::new(60);
            /// let mut dash = Charges::new(&frame, 1, Span::ticks(100));
            /// dash.pause(&frame); // no recharge in the air
            /// assert!(dash.try_use(&frame, 1));
            /// frame.advance_by(500);
            /// assert_eq!(dash.next_in(&frame), Span::ticks(100));
            /// ```
            pub fn pause(&mut self, frame: &$crate::timer::Frame) -> bool {
                self.set_paused(frame, true)
            }

            /// Lets its time pass again. False unless it was paused.
            ///
            /// ```
            /// # use timer_runtime::{Frame, Span, gameplay::Stopwatch};
            /// let mut frame = Frame::new(60);
            /// let mut race = Stopwatch::running(&frame);
            /// race.pause(&frame); // a cutscene
            /// frame.advance_by(500);
            /// assert!(race.resume(&frame));
            /// frame.advance_by(20);
            /// assert_eq!(race.elapsed(&frame), Span::ticks(20));
            /// ```
            pub fn resume(&mut self, frame: &$crate::timer::Frame) -> bool {
                self.set_paused(frame, false)
            }

            /// Whether [`pause`](Self::pause) is holding it.
            ///
            /// ```
            /// # use timer_runtime::{Frame, gameplay::Stopwatch};
            /// # let frame = Frame::new(60);
            /// let mut race = Stopwatch::running(&frame);
            /// race.set_time_scale(&frame, 0); // a hit-stop is not a pause
            /// assert!(!race.is_paused());
            /// race.pause(&frame);
            /// assert!(race.is_paused());
            /// ```
            #[inline]
            pub fn is_paused(&self) -> bool {
                self.factors().is_paused()
            }
        }
    };
}

pub(crate) use {own_time_methods, pause_methods};
