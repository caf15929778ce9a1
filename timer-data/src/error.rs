//! What a failed load returns.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use timer_source::Diagnostic;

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
    pub(crate) problems: Vec<Diagnostic>,
    pub(crate) unlisted: usize,
}

impl DataError {
    /// The error for a whole file or folder.
    pub(crate) fn of_file(file: &str, message: impl Into<String>) -> Self {
        Self { problems: [Diagnostic::error(None, message).in_file(file)].into(), unlisted: 0 }
    }

    /// The problems: at least one, and at most 10,000.
    ///
    /// ```
    /// # timer_dsl::qtn! { component Unit { Int32 Hp; } }
    /// # type Prototypes = timer_dsl::Prototypes<Components>;
    /// let error = Prototypes::from_text("a.csv", "id,Unit.hp\norc,ten").unwrap_err();
    /// let problem = &error.problems()[0];
    /// assert_eq!((problem.line(), problem.column()), (Some(2), Some(5)));
    /// assert_eq!((problem.path(), problem.source_line()), ("orc.Unit.hp", Some("orc,ten")));
    /// ```
    pub fn problems(&self) -> &[Diagnostic] {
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
