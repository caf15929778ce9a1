//! Each line of `steps.csv` does one step, and gives the state after it.
//!
//! The table was made by a model of the rules in exact fractions. Lengths are in 1/65536 ticks,
//! with −1 for `None`. `script.rs` says what each step does.

use timer_dsl::Frame;

use crate::script::Unit;

#[test]
fn every_line_of_the_table_holds() {
    let (mut frame, mut unit) = (Frame::new(60), Unit::default());
    let lines: Vec<_> = include_str!("steps.csv").lines().collect();
    assert!(lines.len() > 3000);

    for (number, line) in (1..).zip(lines).skip(1) {
        let cells: Vec<_> = line.split(',').collect();
        let answer = unit.step(&mut frame, cells[0], cells[1]);
        let found = [&[frame.game_tick().raw()][..], &answer, &unit.state(&frame)].concat();
        let expected: Vec<i64> = cells[2..].iter().map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(found, expected, "line {number}: {line}");
    }
}
