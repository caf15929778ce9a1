//! Printing for people or for tools, and the exit status.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::process::ExitCode;

use clap::ValueEnum;
use serde_json::{Value, json};
use timer_dsl::__private::serde::Serialize;

use crate::diagnostic::{Diagnostic, Severity};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For tools: one JSON value on standard output
    Json,
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Fine = 0,
    Failed = 1,
    WrongCall = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// A terminal's code for a look.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    Bold = 1,
    Faint = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Cyan = 36,
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

fn styled<T: Display>(has_colour: bool, style: Style, text: T) -> impl Display + use<T> {
    fmt::from_fn(move |f| {
        if has_colour { write!(f, "\x1b[{}m{text}\x1b[0m", style as u8) } else { text.fmt(f) }
    })
}

/// Writes JSON text, with escapes for what JSON allows raw and a terminal would obey or hide.
///
/// Such characters only occur inside strings, where an escape means the same. Each write must be
/// whole characters, as those of `serde_json` and of `write!` are.
struct EscapingJson<W>(W);

impl<W: Write> Write for EscapingJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        for letter in String::from_utf8_lossy(bytes).chars() {
            if is_control_or_invisible(letter) {
                letter
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
            } else {
                self.0.write_all(letter.encode_utf8(&mut [0; 4]).as_bytes())?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// DEL and the C1 controls; marks of direction, of line ends and of no width; and tag characters.
fn is_control_or_invisible(letter: char) -> bool {
    matches!(letter, '\u{7f}'..='\u{9f}' | '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}')
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
        || matches!(letter, '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}')
}

/// Results go to standard output. As text, diagnostics go to standard error.
pub(crate) struct Output {
    format: Format,
    stdout: BufWriter<StdoutLock<'static>>,
    has_colour: bool,
    failure: Option<io::Error>,
}

impl Output {
    pub(crate) fn new(format: Format) -> Self {
        let stdout = io::stdout().lock();
        Self {
            format,
            has_colour: has_colour(&stdout),
            stdout: BufWriter::new(stdout),
            failure: None,
        }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    pub(crate) fn paint(&self, style: Style, text: impl Display) -> String {
        self.painted(style, text).to_string()
    }

    /// Like [`paint`](Self::paint), for text that may be too long to hold.
    pub(crate) fn painted<T: Display>(&self, style: Style, text: T) -> impl Display + use<T> {
        styled(self.has_colour, style, text)
    }

    /// One line of the result. Text from a file must have been made printable, unless it is JSON.
    pub(crate) fn line(&mut self, text: impl Display) {
        if self.is_json() {
            return self.json_text(format_args!("{text}\n"));
        }
        self.write(|stdout| writeln!(stdout, "{text}"));
    }

    /// Text that is JSON, or a piece of it.
    pub(crate) fn json_text(&mut self, text: impl Display) {
        self.write(|stdout| write!(EscapingJson(stdout), "{text}"));
    }

    /// A piece of a JSON result. It is written as it is made, so it may be of any size.
    pub(crate) fn json(&mut self, value: &impl Serialize) {
        self.write(|stdout| Ok(serde_json::to_writer(EscapingJson(stdout), value)?));
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<()>) {
        if self.is_open() {
            self.failure = write(&mut self.stdout).err();
        }
    }

    /// False once a write has failed, as it does when the reader stops.
    pub(crate) fn is_open(&self) -> bool {
        self.failure.is_none()
    }

    /// Prints diagnostics as text. In JSON they are part of the result instead.
    pub(crate) fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        self.flush();
        let mut stderr = io::stderr().lock();
        for diagnostic in diagnostics {
            let style = match diagnostic.severity {
                Severity::Error => Style::Red,
                Severity::Warning => Style::Yellow,
                Severity::Note | Severity::Info => Style::Cyan,
            };
            let label = styled(has_colour(&stderr), style, diagnostic.severity.name());
            // There is nowhere left to tell of a failure to write here.
            let _ = writeln!(stderr, "{label}: {}\n", diagnostic.rendered);
        }
    }

    /// Ends a command that could not give its result.
    pub(crate) fn fail(&mut self, status: Status, diagnostics: &[Diagnostic]) -> Status {
        if self.is_json() {
            let problems: Value = diagnostics.iter().map(Diagnostic::to_json).collect();
            self.line(json!({ "ok": false, "problems": problems }));
        } else {
            self.diagnostics(diagnostics);
        }
        status
    }

    /// Sends what has been printed. False once nobody is reading.
    pub(crate) fn flush(&mut self) -> bool {
        self.write(Write::flush);
        self.is_open()
    }

    /// A reader such as `head` may stop early, but a full disk must not pass for success.
    pub(crate) fn finish(mut self, status: Status) -> Status {
        self.flush();
        match self.failure.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            Some(error) => {
                self.diagnostics(&[Diagnostic::error(format!("cannot write the result: {error}"))]);
                Status::WrongCall
            }
            None => status,
        }
    }
}

/// "1 error", "2 errors".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
