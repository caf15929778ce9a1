//! The duel example, run as a user runs it.

use std::process::Command;

#[test]
fn the_duel_shows_each_type_and_its_save_reaches_the_same_end() {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["run", "--quiet", "--example", "duel"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();

    // The mage's second swing of 1.75 s takes the rogue's last dash.
    let mut rest = &*text;
    for words in [
        "3.50 s rogue dashes away and is hasted: 0 in hand",
        "3.92 s mage loses 4.0 to poison",
        // Haste brings the next pulse of 1 s after two thirds of that.
        "4.59 s mage loses 4.0 to poison",
        "5.75 s rogue has reloaded",
        "6.00 s mage slows rogue",
        "0 mana left",
        "saved on frame 480",
        "rogue leaves the bubble",
        "rogue regains a dash",
        "reached the same end",
    ] {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("no {words:?} in\n{text}")).1;
    }
    assert!(text.contains("poison x4") && !text.contains("poison x5"), "{text}");
    let (first, second) = rest.split_once("checksums ").unwrap().1.split_once(" and ").unwrap();
    assert_eq!(first, second.trim());
}
