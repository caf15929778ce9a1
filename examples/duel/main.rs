//! A duel with mana, a magazine, a dash, a stacking poison, haste and a time bubble, all from data files.
//!
//! ```text
//! cargo run --example duel [-- DATA_FOLDER]
//! ```
//!
//! It saves in the middle of the bubble, and then plays again from that save to the same end.

mod fight;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use timer_dsl::RNGSession;
use timer_dsl::prelude::*;

use fight::{Components, Duel, NAMES};

const RATE: u32 = 60;
const SAVE_ON: u64 = 8 * RATE as u64;
/// Edited data may make a duel that nobody wins.
const LAST_FRAME: u64 = 120 * RATE as u64;

fn main() -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match run(&mut io::stdout()) {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let own_data = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/duel/data");
    let folder = std::env::args_os().nth(1).unwrap_or(own_data.into());
    let prototypes = Prototypes::<Components>::load(folder)?;

    let mut frame = Frame::new(RATE);
    let fighter = |id| -> Result<_, Box<dyn Error>> {
        Ok(prototypes.materialize(id, &frame)?.fighter.ok_or(format!("`{id}` has no Fighter"))?)
    };
    let fighters = [fighter(NAMES[0])?, fighter(NAMES[1])?];
    let mut duel = Duel { fighters, random: RNGSession::new(7) };

    play(&mut duel, &mut frame, SAVE_ON, out)?;
    let saved = save::to_vec(&frame, &duel)?;
    writeln!(out, "        saved on frame {}", frame.number())?;
    play(&mut duel, &mut frame, LAST_FRAME, out)?;
    for (name, fighter) in NAMES.iter().zip(&duel.fighters) {
        let lived = fighter.lived.elapsed(&frame).seconds_text(&frame, 2);
        writeln!(out, "{name} ends with {:.1} health after {lived} s of own time", fighter.health)?;
    }

    let (mut second_frame, mut second) = save::from_slice(&saved)?;
    play(&mut second, &mut second_frame, LAST_FRAME, &mut io::sink())?;
    let (first, second) = ((frame, duel), (second_frame, second));
    let differences = save::diff(&first, &second);
    if !differences.is_empty() {
        return Err(format!("the second run went another way:\n{differences}").into());
    }
    let [first, second] = [first, second].map(|end| save::checksum(&end));
    writeln!(out, "A second run from the save reached the same end:")?;
    Ok(writeln!(out, "checksums {first:016x} and {second:016x}")?)
}

/// Plays until a fighter falls or the frame `until` has come.
fn play(duel: &mut Duel, frame: &mut Frame, until: u64, out: &mut impl Write) -> io::Result<()> {
    while !duel.is_over() && frame.number() < until {
        for news in duel.step(frame) {
            writeln!(out, "{:>5} s {news}", Span::ticks(frame.number()).seconds_text(frame, 2))?;
        }
    }
    Ok(())
}
