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
//! The [`manual`] starts with a [tutorial](manual::tutorial), and [`prelude`] has the names that most
//! files need. Without the default `std` feature the crate needs only `alloc`.
//!
//! # Timers
//! - The clock: [`Frame`], [`Scale`], [`FrameAnchor`], [`RateError`]
//! - Countdowns: [`GameTimer`], [`FrameTimer`], [`TimerState`], [`TimerPrototype`], [`TimerStart`]
//! - Haste, charges, pools, timed effects and time away: [`gameplay`]
//! - Lengths: [`Span`], [`Seconds`], [`Ticks`], [`Frames`]
//! - Code for any timer: [`DeadlineTimer`], [`TimerKind`], [`CountsTicks`], [`OnFrames`], [`OnGameTicks`]
//!
//! # Schedulers
//! - One for each clock: [`GameScheduler`], [`FrameScheduler`], [`StampScheduler`], [`StampTimers`]
//! - Their methods and entries: [`Scheduler`], [`ScheduleHandle`], [`Scheduled`], [`SchedulerDrain`], [`Labeled`]
//! - Code for any of them: [`Timeline`], [`FrameTimeline`], [`OnStamps`]
//!
//! # Real time and servers
//! - Fixed steps in a render loop: [`Time`]
//! - A server's loop: [`Ticker`], [`ServerTick`], [`Overrun`], [`TickStream`]
//! - Shared clocks: [`Clocks`], [`Clock`], [`Stamp`], [`GameClock`], [`ClockAuthority`], [`ClockReplica`], [`FrameDriver`]
//! - Their messages and events: [`ClockPing`], [`ClockPong`], [`ClockUpdate`], [`ClockEvent`], [`ClockChange`],
//!   [`ClockCommand`], [`ClockCommandError`]
//!
//! # Declarations
//! - In the `.qtn` language: [`qtn!`], [`include_qtn!`]
//! - In Rust: [`Save`](derive@Save), [`Prototype`](derive@Prototype)
//! - For any ECS: [`Component`], [`ComponentSet`], [`ComponentSource`], [`ComponentVisitor`]
//!
//! # Field types
//! - Numbers: [`FP`], [`fp!`], [`Factor`], [`RNGSession`], [`ParseError`]
//! - Geometry: [`FPVector2`], [`FPVector3`], [`IntVector2`], [`IntVector3`], [`FPQuaternion`], [`FPBounds2`],
//!   [`FPBounds3`], [`FPMatrix2x2`], [`FPMatrix3x3`], [`FPMatrix4x4`], [`Transform2D`], [`Transform2DVertical`],
//!   [`Transform3D`]
//! - References: [`EntityRef`], [`PlayerRef`], [`AssetRef`], [`PrototypeRef`]
//! - Others: [`QString`], [`QStringUtf8`], [`TextTooLong`], [`BitSet`], [`LayerMask`], [`Button`], [`ColorRGBA`]
//!
//! # Data files
//! - Loading: [`Prototypes`], [`PrototypeKey`], [`PrototypeHandle`], [`schema_file`]
//! - Balance patches: [`PrototypeChanges`], [`Origin`], [`Origins`]
//! - Errors: [`DataError`], [`Diagnostic`], [`UnknownPrototype`]
//!
//! # Saves
//! - Saving, loading, checksums and diffs: [`save`]
//! - In a migration: [`Value`], [`Record`], [`Variant`], [`Flags`]
//! - For tools: [`schema`], [`path`], [`codec`]
//!
//! # Engines
//! Bevy, its networking crates and SpacetimeDB are in [`engines`].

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
///
/// # Types with their own text
/// With `#[qtn(text)]`, data files spell a type with its `FromStr`, and serde's readable formats write it
/// with its `Display`. The type's own error appears at the field's place.
///
/// ```
/// use std::{fmt, str::FromStr};
/// use timer_dsl::prelude::*;
///
/// #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
/// #[qtn(text)]
/// pub struct Dice { count: u8, sides: u8 }
///
/// impl FromStr for Dice {
///     type Err = &'static str;
///
///     fn from_str(text: &str) -> Result<Self, Self::Err> {
///         let (count, sides) = text.split_once('d').ok_or("dice are written like 2d6")?;
///         let number = |digits: &str| digits.parse().map_err(|_| "expected a number up to 255");
///         Ok(Dice { count: number(count)?, sides: number(sides)? })
///     }
/// }
///
/// impl fmt::Display for Dice {
///     fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
///         write!(f, "{}d{}", self.count, self.sides)
///     }
/// }
///
/// qtn! { import Dice; component Weapon { Dice Damage; } }
///
/// let load = |text| Prototypes::<Components>::from_text("weapons.toml", text);
/// let axe = load("axe.Weapon.damage = '2d6'")?.component::<Weapon>("axe").unwrap();
/// assert_eq!(axe.damage, Dice { count: 2, sides: 6 });
///
/// let error = load("axe.Weapon.damage = '2x6'").unwrap_err().to_string();
/// assert!(error.starts_with("weapons.toml:1:21: axe.Weapon.damage: dice are written like 2d6"));
/// # Ok::<(), timer_dsl::DataError>(())
/// ```
///
/// - Saves and checksums still hold its fields, so adding `text` changes neither.
/// - It is its own prototype, so it must be `Clone`, and should hold a `Span` rather than a timer.
/// - A child replaces it whole. A table of its fields loads too, if `FromStr` accepts what it prints as.
/// - Left out, it has its fields' defaults or, with `as = T`, the default of `T`.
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
