//! Printing for people or for tools, and the exit status.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use timer_source::{Diagnostic, Severity, printable};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For tools: one JSON value on standard output
    Json,
    /// For GitHub Actions: text, with each finding as an annotation on standard output
    Github,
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

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default();

/// Text in a style, which the stream takes out again where there is no colour.
pub(crate) fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

pub(crate) fn diagnostics_json(diagnostics: &[Diagnostic]) -> Value {
    let to_json = |diagnostic: &Diagnostic| {
        let [file, path] =
            [diagnostic.file(), diagnostic.path()].map(|it| Some(it).filter(|it| !it.is_empty()));
        json!({
            "severity": diagnostic.severity().to_string(),
            "file": file,
            "line": diagnostic.line(),
            "column": diagnostic.column(),
            "path": path,
            "message": diagnostic.message(),
            "rendered": diagnostic.to_string(),
        })
    };
    diagnostics.iter().map(to_json).collect()
}

/// A workflow command, which GitHub shows beside the line in a pull request.
fn annotation(diagnostic: &Diagnostic) -> String {
    let escaped = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let kind = match diagnostic.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note | Severity::Info => "notice",
    };
    let file = diagnostic.file().replace(std::path::MAIN_SEPARATOR, "/");
    let file =
        escaped(&printable(file.trim_start_matches("./"))).replace(':', "%3A").replace(',', "%2C");
    // A workbook has no lines, and the message names the cell.
    let place = match diagnostic.line().zip(diagnostic.column()) {
        _ if file.is_empty() => String::new(),
        Some((line, column)) if diagnostic.sheet().is_none() => {
            format!(" file={file},line={line},col={column}")
        }
        _ => format!(" file={file}"),
    };
    format!("::{kind}{place}::{}", escaped(&diagnostic.to_string()))
}

/// One value as JSON text that is safe to print.
pub(crate) fn json_text(value: &impl Serialize) -> String {
    let mut text = Vec::new();
    serde_json::to_writer(EscapingJson(&mut text), value).expect("every key is text");
    String::from_utf8_lossy(&text).into()
}

/// A JSON array whose items are written as they are made, so that it may be of any size.
pub(crate) struct Streamed<I>(Cell<Option<I>>);

impl<I> Streamed<I> {
    pub(crate) fn new(items: I) -> Self {
        Self(Cell::new(Some(items)))
    }
}

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.take().into_iter().flatten())
    }
}

/// Writes JSON text, with escapes for what JSON allows raw and a terminal would obey or hide.
///
/// Such characters only occur inside strings, where an escape means the same. Each write must be
/// whole characters, as those of `serde_json` are.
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

type Stdout = BufWriter<AutoStream<StdoutLock<'static>>>;

/// Results go to standard output. As text, diagnostics go to standard error.
pub(crate) struct Output {
    format: Format,
    stdout: Stdout,
    failure: Option<io::Error>,
}

impl Output {
    pub(crate) fn new(format: Format) -> Self {
        Self { format, stdout: BufWriter::new(anstream::stdout().lock()), failure: None }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// One line of a result as text. Text from a file must have been made printable.
    pub(crate) fn line(&mut self, text: impl Display) {
        self.write(|stdout| writeln!(stdout, "{text}"));
    }

    /// A whole result as JSON, on one line.
    pub(crate) fn json(&mut self, value: &impl Serialize) {
        self.write(|stdout| Ok(serde_json::to_writer(EscapingJson(stdout), value)?));
        self.line("");
    }

    /// A whole result as JSON, laid out for people.
    pub(crate) fn pretty_json(&mut self, value: &impl Serialize) {
        self.write(|stdout| Ok(serde_json::to_writer_pretty(EscapingJson(stdout), value)?));
        self.line("");
    }

    fn write(&mut self, write: impl FnOnce(&mut Stdout) -> io::Result<()>) {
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
        if self.format == Format::Github {
            return diagnostics.iter().for_each(|diagnostic| self.line(annotation(diagnostic)));
        }
        self.flush();
        let mut stderr = anstream::stderr().lock();
        for diagnostic in diagnostics {
            let style = match diagnostic.severity() {
                Severity::Error => RED,
                Severity::Warning => YELLOW,
                Severity::Note | Severity::Info => CYAN,
            };
            // There is nowhere left to tell of a failure to write here.
            let _ = writeln!(stderr, "{}: {diagnostic}\n", paint(style, diagnostic.severity()));
        }
    }

    /// Ends a command that could not give its result.
    pub(crate) fn fail(&mut self, status: Status, diagnostics: &[Diagnostic]) -> Status {
        if self.is_json() {
            self.json(&json!({ "ok": false, "problems": diagnostics_json(diagnostics) }));
        } else {
            self.diagnostics(diagnostics);
        }
        status
    }

    /// The same for one error that has no place.
    pub(crate) fn refuse(&mut self, message: String) -> Status {
        self.fail(Status::Failed, &[Diagnostic::error(None, message)])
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
                self.format = Format::Text;
                self.refuse(format!("cannot write the result: {error}"));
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
