//! Plays a second of the module's game with no host, on uneven ticks.

use std::time::Duration;

use arena::game;
use timer_dsl::{FPVector2, fp};

fn main() -> Result<(), String> {
    let (mut ticker, mut frame, mut globals) = game::new();
    game::start(&mut ticker, &frame, &mut globals, Duration::ZERO);
    let (mut body, mut dash) = game::spawn(&frame, FPVector2::new(fp!(1000), fp!(0)));
    game::dash(&mut dash, &frame)?;

    for millis in [51, 99, 150, 300, 352, 1000] {
        let now = Duration::from_millis(millis);
        let step = game::tick(&mut ticker, &mut frame, &globals, now).ok_or("the tick stopped")?;
        game::update(&mut body, &dash, &frame, step);
        let wait = dash.cooldown.remaining_seconds(&frame).to_f64();
        println!("{millis:>4} ms: x = {:>4}, next dash in {wait:.3} s", body.position.x);
    }
    Ok(())
}
