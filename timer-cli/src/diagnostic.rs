//! One form for the compiler's diagnostics and the loader's problems.

use serde_json::{Value, json};
use timer_dsl::__private::data::printable;
use timer_dsl::{DataError, DataProblem};
use timer_syntax::Location;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
    /// A value that the command cannot check.
    Note,
    /// Nothing is wrong.
    Info,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Info => "info",
        }
    }
}

pub(crate) struct Diagnostic {
    pub severity: Severity,
    /// Word for word what the compiler or the game prints.
    pub rendered: String,
    message: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    path: Option<String>,
}

impl Diagnostic {
    /// An error with no place in a file.
    pub(crate) fn error(message: impl ToString) -> Self {
        Self::about(Severity::Error, message.to_string())
    }

    /// A diagnostic with no place in a file.
    pub(crate) fn about(severity: Severity, message: String) -> Self {
        let rendered = printable(&message);
        Self { severity, rendered, message, file: None, line: None, column: None, path: None }
    }

    /// A diagnostic about the declared type or field at `path`.
    pub(crate) fn at(
        severity: Severity,
        location: Option<Location>,
        path: String,
        message: String,
        help: Option<&str>,
    ) -> Self {
        let mut diagnostic = Self { path: Some(path), ..Self::about(severity, message) };
        if let Some(location) = location {
            diagnostic.rendered = location.render(&diagnostic.rendered);
            (diagnostic.line, diagnostic.column) = (Some(location.line), Some(location.column));
            diagnostic.file = Some(location.file);
        }
        diagnostic.rendered.extend(help.map(|help| format!("\nhelp: {help}")));
        diagnostic
    }

    pub(crate) fn of_declarations(diagnostic: &timer_syntax::Diagnostic) -> Self {
        let location = diagnostic.location.as_ref();
        Self {
            severity: match diagnostic.severity {
                timer_syntax::Severity::Error => Severity::Error,
                timer_syntax::Severity::Warning => Severity::Warning,
            },
            rendered: diagnostic.to_string(),
            message: diagnostic.message.clone(),
            file: location.map(|location| location.file.clone()),
            line: location.map(|location| location.line),
            column: location.map(|location| location.column),
            path: None,
        }
    }

    pub(crate) fn of_problem(severity: Severity, problem: &DataProblem) -> Self {
        Self {
            severity,
            rendered: problem.to_string(),
            message: problem.message().into(),
            file: Some(problem.file().into()),
            line: problem.line(),
            column: problem.column(),
            path: Some(problem.path().to_owned()).filter(|path| !path.is_empty()),
        }
    }

    pub(crate) fn of_error(error: &DataError) -> impl Iterator<Item = Self> {
        let unlisted = error.unlisted();
        let listed =
            error.problems().iter().map(|problem| Self::of_problem(Severity::Error, problem));
        listed.chain((unlisted > 0).then(|| Self::error(format!("{unlisted} more are not listed"))))
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({
            "severity": self.severity.name(),
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "path": self.path,
            "message": self.message,
            "rendered": self.rendered,
        })
    }
}
