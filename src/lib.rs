//! Exact timers for lockstep, rollback and server-led games, in components that are declared in
//! Quantum's `.qtn` language, filled in from data files, and saved across the game's updates.
//!
//! ```
//! use timer_dsl::prelude::*;
//!
//! qtn! {
//!     component Turret { GameTimer Reload = 2s; Int32 Damage = 10; }
//! }
//!
//! let data = "[fast_turret.Turret]\nreload = '0.25s'";
//! let prototypes = Prototypes::<Components>::from_text("turrets.toml", data)?;
//! let mut frame = Frame::new(60);
//! let mut turret = prototypes.materialize("fast_turret", &frame)?.turret.unwrap();
//!
//! frame.advance_by(60);
//! assert_eq!(turret.reload.repeat(&frame), 4);
//!
//! let bytes = save::to_vec(&frame, &turret)?;
//! assert_eq!(save::from_slice(&bytes)?, (frame, turret));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | time things | [`Frame`], [`GameTimer`], [`FrameTimer`], [`Span`] |
//! | add haste, charges and timed effects | [`gameplay`] |
//! | do maths that is the same everywhere | [`FP`], [`FPVector2`], [`RNGSession`] |
//! | declare components | [`qtn!`], [`include_qtn!`] |
//! | load data files | [`Prototypes`] |
//! | save, load and compare state | [`save`] |
//! | delay many actions | [`Scheduler`] |
//! | turn render frames into fixed steps | [`Time`] |
//! | share clocks with a server, or tick one | [`Clocks`], [`Ticker`] |
//! | run in Bevy, GGRS or SpacetimeDB | [`engines`] |
//!
//! The [`manual`] explains each of these. Without the default `std` feature the crate needs only
//! `alloc`.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod engines;
mod macros;
#[cfg(doc)]
pub mod manual;
pub mod prelude;
pub mod save;
#[cfg(feature = "std")]
pub mod schema_file;

#[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
use timer_data as data;
pub use timer_data::origin::{Origin, Origins};
pub use timer_data::{
    DataError, Diagnostic, PrototypeChanges, PrototypeHandle, PrototypeKey, Prototypes,
    UnknownPrototype,
};
///
/// ```
/// use timer_dsl::prelude::*;
///
/// #[derive(Save, Prototype)]
/// struct Trap {
///     #[qtn(default = 1.5s ready)]
///     rearm: GameTimer,
///     #[qtn(exclude)]
///     victims: u32,
/// }
///
/// let trap = TrapPrototype::default().materialize(&Frame::new(60));
/// assert_eq!((trap.rearm.duration(), trap.victims), (fp!(90), 0));
/// ```
#[doc(inline)]
pub use timer_macros::Prototype;
///
/// ```
/// use timer_dsl::prelude::*;
///
/// mod old {
///     #[derive(timer_dsl::Save)]
///     pub struct Door { pub hp: u8 }
/// }
///
/// #[derive(Save)]
/// struct Door {
///     #[qtn(formerly = "hp")]
///     health: u32,
///     #[qtn(default = 2s)]
///     closing: GameTimer,
/// }
///
/// let bytes = save::to_vec(&Frame::new(60), &old::Door { hp: 7 })?;
/// let (frame, door) = save::from_slice::<Door>(&bytes)?;
/// assert_eq!((door.health, door.closing.remaining_seconds(&frame)), (7, fp!(2)));
/// # Ok::<(), save::Error>(())
/// ```
#[doc(inline)]
pub use timer_macros::Save;
#[cfg(feature = "spacetimedb")]
#[doc(hidden)]
pub use timer_runtime::__spacetimedb_by_save;
#[cfg(feature = "std")]
pub use timer_runtime::TickStream;
pub use timer_runtime::{
    AssetRef, BitSet, Button, Clock, ClockAuthority, ClockChange, ClockCommand, ClockCommandError,
    ClockEvent, ClockPing, ClockPong, ClockReplica, ClockUpdate, Clocks, ColorRGBA, Component,
    ComponentSet, ComponentSource, ComponentVisitor, CountsTicks, DeadlineTimer, EntityRef, FP,
    FPBounds2, FPBounds3, FPMatrix2x2, FPMatrix3x3, FPMatrix4x4, FPQuaternion, FPVector2,
    FPVector3, Factor, Frame, FrameAnchor, FrameDriver, FrameScheduler, FrameTimeline, FrameTimer,
    Frames, GameClock, GameScheduler, GameTimer, IntVector2, IntVector3, Labeled, LayerMask,
    OnFrames, OnGameTicks, OnStamps, Overrun, ParseError, PlayerRef, Prototype, PrototypeRef,
    QString, QStringUtf8, RNGSession, RateError, Save, Scale, ScheduleHandle, Scheduled, Scheduler,
    SchedulerDrain, Seconds, ServerTick, Span, Stamp, StampScheduler, StampTimers, TextTooLong,
    Ticker, Ticks, Time, Timeline, TimerKind, TimerPrototype, TimerStart, TimerState, Transform2D,
    Transform2DVertical, Transform3D, codec, fp, gameplay, path,
};
#[doc(inline)]
pub use timer_schema as schema;
pub use timer_schema::{Flags, Record, Value, Variant};

/// What generated code calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use timer_macros::{expand_include_qtn, expand_qtn};
    pub use timer_runtime::__private::*;
    pub use timer_schema::PrototypeRules;

    #[cfg(any(feature = "bevy", feature = "bevy_0_20"))]
    pub use crate::engines::pragmas::for_bevy;
    pub use crate::engines::pragmas::{pragma_bevy, pragma_spacetimedb};
}
