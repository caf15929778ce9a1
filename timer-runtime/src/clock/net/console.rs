//! Commands typed at a debug console.

use alloc::string::{String, ToString};
use core::fmt;
use core::str::FromStr;
use core::time::Duration;

use super::{ClockAuthority, ClockReplica};
use crate::clock::Clock;
use crate::number::Scale;
use crate::timer::span_in_unit;

/// The most characters of a wrong line that an error repeats.
const MOST_QUOTED: usize = 60;

/// A line of the clock console: `info`, `pause [0|1]`, `rate R` or `jump S`.
///
/// ```
/// use timer_runtime::ClockCommand;
///
/// assert_eq!("pause 1".parse(), Ok(ClockCommand::Pause(Some(true))));
/// assert!("rate -1".parse::<ClockCommand>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClockCommand {
    /// `info` changes nothing.
    Info,
    /// `pause 1` pauses, `pause 0` resumes, and `pause` alone switches between the two.
    Pause(Option<bool>),
    /// `rate 0.5` or `rate 1/3`.
    Rate(Scale),
    /// `jump 90` or `jump 2h` moves the game time on.
    JumpForward(Duration),
    /// `jump -90` moves it back, to no less than zero.
    JumpBack(Duration),
}

impl FromStr for ClockCommand {
    type Err = ClockCommandError;

    fn from_str(line: &str) -> Result<Self, ClockCommandError> {
        let line = line.trim();
        let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (name, argument.trim_start()) {
            ("info", "") => Ok(Self::Info),
            ("info", _) => Err("`info` takes nothing"),
            ("pause", "") => Ok(Self::Pause(None)),
            ("pause", flag @ ("0" | "1")) => Ok(Self::Pause(Some(flag == "1"))),
            ("pause", _) => Err("`pause` takes 0, 1 or nothing"),
            ("rate", rate) => (Scale::parse_unclamped(rate).ok().flatten().map(Self::Rate))
                .ok_or("`rate` takes a number from 0 to 65536, such as 0.5 or 1/3"),
            ("jump", time) => parse_jump(time)
                .ok_or("`jump` takes seconds or a time up to 20000 days, such as 90, -1.5 or 2h"),
            _ => Err("the commands are `info`, `pause [0|1]`, `rate R` and `jump S`"),
        }
        .map_err(|advice| ClockCommandError::new(line, advice))
    }
}

fn parse_jump(text: &str) -> Option<ClockCommand> {
    let (jump, length): (fn(_) -> _, _) = match text.strip_prefix('-') {
        Some(length) => (ClockCommand::JumpBack, length),
        None => (ClockCommand::JumpForward, text),
    };
    let span = span_in_unit(length, "s").or_else(|_| length.parse()).ok()?;
    span.as_duration().map(jump)
}

impl ClockAuthority {
    /// Carries out a command.
    ///
    /// ```
    /// use timer_runtime::{Clock, ClockAuthority, ClockCommand};
    ///
    /// let mut clocks = ClockAuthority::new();
    /// clocks.set_time(10);
    /// clocks.execute(ClockCommand::JumpBack(std::time::Duration::from_secs(90)));
    /// assert!(clocks.time(Clock::Game).is_zero());
    /// ```
    pub fn execute(&mut self, command: ClockCommand) {
        let now = self.time(Clock::Game);
        match command {
            ClockCommand::Info => {}
            ClockCommand::Pause(is_paused) => {
                self.set_paused(is_paused.unwrap_or(!self.is_paused()))
            }
            ClockCommand::Rate(rate) => self.set_rate(rate),
            ClockCommand::JumpForward(time) => self.set_time(now.saturating_add(time)),
            ClockCommand::JumpBack(time) => self.set_time(now.saturating_sub(time)),
        }
    }

    /// Carries out a line of [`ClockCommand`] text, and shows the clocks as they are afterwards.
    ///
    /// ```
    /// let mut clocks = timer_runtime::ClockAuthority::new();
    /// assert!(clocks.console("jump 90")?.starts_with("game   90.000s"));
    /// # Ok::<(), timer_runtime::ClockCommandError>(())
    /// ```
    pub fn console(&mut self, line: &str) -> Result<String, ClockCommandError> {
        self.execute(line.parse()?);
        Ok(self.to_string())
    }
}

impl ClockReplica {
    /// Answers `info`, and refuses the commands that would change the clock.
    ///
    /// ```
    /// use timer_runtime::ClockReplica;
    ///
    /// let client = ClockReplica::new();
    /// assert!(client.console("info").is_ok_and(|text| text.ends_with("not synced")));
    /// assert!(client.console("pause").is_err());
    /// ```
    pub fn console(&self, line: &str) -> Result<String, ClockCommandError> {
        match line.parse()? {
            ClockCommand::Info => Ok(self.to_string()),
            _ => Err(ClockCommandError::new(line.trim(), "only the server can change the clock")),
        }
    }
}

/// A console line that was not carried out.
///
/// ```
/// use timer_runtime::{ClockAuthority, ClockCommandError};
///
/// let error: ClockCommandError = ClockAuthority::new().console("pause 2").unwrap_err();
/// assert_eq!(error.to_string(), "cannot run \"pause 2\": `pause` takes 0, 1 or nothing");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ClockCommandError {
    line: String,
    advice: &'static str,
}

impl ClockCommandError {
    fn new(line: &str, advice: &'static str) -> Self {
        let cut = line.chars().nth(MOST_QUOTED).map(|_| '…');
        Self { line: line.chars().take(MOST_QUOTED).chain(cut).collect(), advice }
    }
}

impl fmt::Display for ClockCommandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot run {:?}: {}", self.line, self.advice)
    }
}

debug_as_display!(ClockCommandError);

impl core::error::Error for ClockCommandError {}
