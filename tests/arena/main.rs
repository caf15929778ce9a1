//! The arena example, run as a user runs it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

fn arena() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--example", "arena", "--"]);
    cargo
}

fn copy_of_data() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir("examples/arena/data").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

/// Replaces the file in one step, as editors do.
fn edit(file: &Path, old: &str, new: &str) {
    let (text, draft) = (fs::read_to_string(file).unwrap(), file.with_file_name(".draft"));
    assert!(text.contains(old));
    fs::write(&draft, text.replace(old, new)).unwrap();
    fs::rename(draft, file).unwrap();
}

#[test]
fn the_two_timers_part_and_a_second_run_reaches_the_same_end() {
    let output = arena().output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.is_ascii() && !text.contains('\x1b'), "{text}");

    // A frame before the ends of 4 s at full speed, 4 s at a quarter, a 2 s pause, and 6 s more.
    let left = |label| -> Vec<_> {
        text.lines()
            .filter(|line| line.starts_with(label))
            .map(|line| line.rsplit(' ').next().unwrap())
            .collect()
    };
    assert_eq!(left("match countdown"), ["12.02s", "8.02s", "6.02s", "0.02s"]);
    assert_eq!(left("hourglass"), ["12.02s", "11.00s", "11.00s", "5.02s"]);
    // 11 s of game time hold 8 intervals of 1.37 s.
    assert_eq!(text.matches(" enters ").count(), 8);
    assert!(text.contains("the save on frame 480 reached the same end"), "{text}");
}

#[test]
fn a_mistake_in_the_data_is_located_and_fails() {
    let data = copy_of_data();
    edit(&data.path().join("monsters.toml"), "seconds", "secnods");
    let output = arena().arg(data.path()).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());
    assert!(error.contains("monsters.toml:3:51") && error.contains("`seconds`"), "{error}");
}

#[test]
fn edits_are_picked_up_and_a_broken_one_does_not_stop_the_fight() {
    let data = copy_of_data();
    let monsters = data.path().join("monsters.toml");
    let mut game =
        arena().arg(data.path()).arg("--real-time").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(game.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for =
        |words: &str| assert!(lines.any(|line| line.contains(words)), "no line has {words:?}");

    wait_for("goblin enters with 45 health");
    edit(&monsters, "health = 45", "helth = 46");
    wait_for("monsters.toml:2:30");
    edit(&monsters, "helth", "health");
    wait_for("goblin enters with 46 health");
    wait_for("reached the same end");
    assert!(game.wait().unwrap().success());
}

#[test]
fn the_hard_layer_makes_the_monsters_stronger() {
    let output = arena().arg("hard").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains("reached the same end"), "{text}");
    assert!(
        text.contains("goblin enters with 68 health")
            && text.contains("chief enters with 220 health"),
        "{text}"
    );
}
