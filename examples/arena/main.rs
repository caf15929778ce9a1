//! A small fight on `hecs`, with components from `qtn/` and monsters from `data/`.
//!
//! ```text
//! cargo run --example arena [-- [DATA_FOLDER] [hard] [LAYER…] [--real-time]]
//! ```
//!
//! `hard` lays the folder `hard/` over the data, and so does any further path.
//!
//! On a terminal it plays in real time: edit a data file, and the next monster follows the edit.
//! Piped, it prints plain text as fast as it can, unless given `--real-time`.

mod fight;
mod screen;

mod game {
    timer_dsl::include_qtn!("examples/arena/qtn");
}

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use std::{env, thread};

use timer_dsl::Time;
use timer_dsl::prelude::*;

use fight::Fight;
use game::Components;
use screen::Screen;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: arena [DATA_FOLDER] [hard] [LAYER...] [--real-time]";

fn main() -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match run() {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run() -> Result<()> {
    let mut screen = Screen::new();
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/arena");
    let (mut layers, mut is_real_time) = (Vec::new(), screen.is_terminal());
    for argument in env::args_os().skip(1) {
        match argument.to_str() {
            Some("--real-time") => is_real_time = true,
            Some("hard" | "--hard") => layers.push(own.join("hard")),
            Some(option) if option.starts_with('-') => return Err(USAGE.into()),
            _ => layers.push(PathBuf::from(argument)),
        }
    }
    if layers.first().is_none_or(|first| *first == own.join("hard")) {
        layers.insert(0, own.join("data"));
    }
    let mut prototypes = Prototypes::<Components>::load_layers(layers)?;
    let saves = tempfile::tempdir()?;
    let save_file = saves.path().join("arena.save");

    let first = play(&mut prototypes, &mut screen, is_real_time, &save_file)?;

    let mut second = Fight::load(&save_file)?;
    let saved_on = second.frame.number();
    while !second.is_over() {
        second.step(&prototypes);
    }
    let [first_end, second_end] = [&first, &second].map(|fight| (fight.frame, fight.state()));
    let differences = save::diff(&first_end, &second_end);
    if !differences.is_empty() {
        return Err(format!("the second run went another way:\n{differences}").into());
    }
    let (out, sum) = (&mut io::stdout(), save::checksum);
    writeln!(
        out,
        "The fight ended on frame {}, with {} monsters slain.",
        first.frame.number(),
        first.globals.slain
    )?;
    writeln!(out, "A second run from the save on frame {saved_on} reached the same end:")?;
    Ok(writeln!(out, "checksums {:016x} and {:016x}", sum(&first_end), sum(&second_end))?)
}

/// Plays the whole match, and leaves a save from which the same data leads to the same end.
fn play(
    prototypes: &mut Prototypes<Components>,
    screen: &mut Screen,
    is_real_time: bool,
    save_file: &Path,
) -> Result<Fight> {
    let mut fight = Fight::new(prototypes)?;
    let halfway = fight.globals.countdown.duration() / 2;
    let (mut time, mut last_drawn) = (Time::new(fight.frame.update_rate()), Instant::now());
    // In case the heroes fall before the middle.
    fight.save(save_file)?;

    while !fight.is_over() {
        while is_real_time && !time.step() {
            thread::sleep(time.fixed_delta());
            let now = Instant::now();
            time.begin_frame(now - std::mem::replace(&mut last_drawn, now));
        }
        for news in fight.step(prototypes) {
            screen.tell(&fight.frame, &news)?;
        }
        let has_new_data =
            fight.frame.number().is_multiple_of(15) && reload(prototypes, &fight, screen)?;
        if fight.frame.number() == halfway || has_new_data {
            fight.save(save_file)?;
            screen.tell(&fight.frame, "saved")?;
        }
        screen.draw(&fight)?;
    }
    Ok(fight)
}

/// Whether an edit changed the prototypes. A broken one changes nothing.
fn reload(
    prototypes: &mut Prototypes<Components>,
    fight: &Fight,
    screen: &mut Screen,
) -> io::Result<bool> {
    let Some(reloaded) = prototypes.reload_if_modified() else { return Ok(false) };
    screen.set_data_error(reloaded.as_ref().err().map(ToString::to_string))?;
    match reloaded {
        Ok(changes) if !changes.is_empty() => {
            screen.tell(&fight.frame, &format!("reloaded: {changes}")).map(|()| true)
        }
        _ => Ok(false),
    }
}
