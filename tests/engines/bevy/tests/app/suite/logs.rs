//! The warnings and errors of every test. Each test looks for words that only it can cause.

use std::sync::Mutex;

use log::{LevelFilter, Log, Metadata, Record};

struct Lines(Mutex<Vec<String>>);

static LINES: Lines = Lines(Mutex::new(Vec::new()));

impl Log for Lines {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

pub fn start() {
    let _ = log::set_logger(&LINES);
    log::set_max_level(LevelFilter::Warn);
}

pub fn count(words: &str) -> usize {
    LINES.0.lock().unwrap().iter().filter(|line| line.contains(words)).count()
}
