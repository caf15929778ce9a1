//! What a failed load returns.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use timer_source::{Location, printable};

/// Every problem that one load found, in the order of the files and their lines.
///
/// It prints as a report for people, also when `?` carries it out of `main`.
///
/// ```
/// # use timer_dsl::Prototypes;
/// # timer_dsl::qtn! { component Character { GameTimer SkillCooldown; } }
/// let text = "[goblin.Character]\nskill_cooldown = 90";
/// let error = Prototypes::<Components>::from_text("monsters.toml", text).unwrap_err();
///
/// let [problem] = error.problems() else { panic!("there is one error") };
/// assert_eq!((problem.file(), problem.line()), ("monsters.toml", Some(2)));
/// assert_eq!(problem.path(), "goblin.Character.skill_cooldown");
/// assert!(problem.message().contains("seconds or ticks?"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct DataError {
    pub(crate) problems: Vec<DataProblem>,
    pub(crate) unlisted: usize,
}

impl DataError {
    /// The problems: at least one, and at most 10,000.
    pub fn problems(&self) -> &[DataProblem] {
        &self.problems
    }

    /// How many more problems there are than [`problems`](Self::problems) holds.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; FrameTimer Stun; asset_ref<Sound> Cry; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let rows: String = (0..10_002).map(|row| format!("unit_{row},x\n")).collect();
    /// let error = Prototypes::from_text("a.csv", &format!("id,Unit.hp\n{rows}")).unwrap_err();
    /// assert_eq!((error.problems().len(), error.unlisted()), (10_000, 2));
    /// ```
    pub fn unlisted(&self) -> usize {
        self.unlisted
    }
}

impl From<DataProblem> for DataError {
    fn from(problem: DataProblem) -> Self {
        Self { problems: [problem].into(), unlisted: 0 }
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [problem] = &self.problems[..] {
            return write!(f, "{problem}");
        }
        write!(f, "{} problems in the data files", self.problems.len() + self.unlisted)?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n\n{problem}"))?;
        match self.unlisted {
            0 => Ok(()),
            more => write!(f, "\n\n{more} more are not listed"),
        }
    }
}

impl fmt::Debug for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for DataError {}

/// One error or warning in a data file. It prints as `file:line:column: path: message`, then the
/// line. In a workbook the place prints as `units.xlsx:Heroes!C7`.
///
/// ```
/// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
/// let error = timer_dsl::Prototypes::<Components>::from_text("a.csv", "id,Unit.hp\norc,ten").unwrap_err();
/// let problem = &error.problems()[0];
/// assert_eq!((problem.line(), problem.column()), (Some(2), Some(5)));
/// assert_eq!((problem.path(), problem.source_line()), ("orc.Unit.hp", Some("orc,ten")));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct DataProblem {
    pub(crate) file: String,
    pub(crate) location: Option<Location>,
    pub(crate) path: String,
    pub(crate) message: String,
}

impl DataProblem {
    pub(crate) fn of_file(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.into(), location: None, path: String::new(), message: message.into() }
    }

    /// The file's path, or the name that text in memory was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The sheet, if the problem is in a cell of a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.location.as_ref()?.sheet.as_deref()
    }

    /// The line or the sheet's row, from 1. `None` if the problem is with the whole file.
    pub fn line(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.line)
    }

    /// The column in characters, or in a workbook in cells, from 1.
    pub fn column(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.column)
    }

    /// The line's text or, of a very long line, the part around the problem.
    pub fn source_line(&self) -> Option<&str> {
        self.location.as_ref().map(|location| &*location.source_line)
    }

    /// The value's path, such as `goblin.Character.health`. Empty for an error of syntax.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What is wrong, and what was expected.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for DataProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.path.is_empty() { "" } else { ": " };
        let message = [&self.path, separator, &self.message].concat();
        match &self.location {
            Some(location) => f.write_str(&location.render(&message)),
            None => write!(f, "{}: {}", printable(&self.file), printable(&message)),
        }
    }
}

impl fmt::Debug for DataProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
