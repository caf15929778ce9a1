//! The time from a keystroke to its diagnostics and its completions, beside a full `qtn check`.
//!
//! Each file has 50 prototypes, of which every second extends one in another file.

#[path = "../../../timer-cli/tests/command/client.rs"]
mod client;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::client::Client;

const DECLARED: &str = "
    enum Stance { Idle, Guard, Charge }
    component Character {
        GameTimer SkillCooldown = 2s; FrameTimer Stun; [Range(1, 100000)] Int32 Health = 100;
        FP Speed = 1; Boolean IsBoss; Stance Stance; String Title;
    }
    component Weapon { Int32 Damage; FP Reach; GameTimer Reload; }";

fn file(number: usize, count: usize) -> String {
    let prototype = |id: usize| {
        let first = match id % 2 {
            0 => format!("[unit_{id}.Weapon]\ndamage = {}\nreach = 1.25\nreload = '1.5s'", id % 99),
            _ => format!("[unit_{id}]\nextends = 'unit_{}'", id * 7919 % count / 2 * 2),
        };
        format!(
            "{first}\n[unit_{id}.Character]\nskill_cooldown = '{}s'\nstun = '30 ticks'\nhealth = {}\n\
            speed = 1.5\nis_boss = false\nstance = 'Guard'\ntitle = 'Unit {id}'\n",
            1 + id % 40,
            1 + id
        )
    };
    (50 * number..50 * (number + 1)).map(prototype).collect()
}

/// The median of 21 runs.
fn time(mut work: impl FnMut(usize)) -> Duration {
    let mut times = Vec::from_iter((0..21).map(|turn| {
        let start = Instant::now();
        work(turn);
        start.elapsed()
    }));
    times.sort();
    times[10]
}

fn measure(qtn: &Path, count: usize) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("project-{count}"));
    let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    fs::create_dir_all(folder.join("data")).unwrap();
    write("qtn.toml", "declarations = 'game.qtn'\ndata = 'data'");
    write("game.qtn", DECLARED);
    (0..count / 50).for_each(|number| write(&format!("data/{number}.toml"), &file(number, count)));

    let check = time(|_| {
        assert!(
            Command::new(qtn).arg("check").current_dir(&folder).output().unwrap().status.success()
        )
    });
    println!("{count} prototypes in {} files\n  {:<28}{check:>10.1?}", count / 50, "qtn check");
    let (name, text, mut client) =
        ("data/7.toml", file(7, count), Client::start(qtn, &folder, &[]));
    client.edit(name, &text);
    client.next_diagnostics(name);
    for (what, field, errors) in
        [("diagnostics, an error", "helth", 1), ("diagnostics, none", "health", 0)]
    {
        let taken = time(|turn| {
            client.edit(name, &format!("{text}[new.Character]\n{field} = {}", 1 + turn));
            assert_eq!(client.next_diagnostics(name).len(), errors);
        });
        println!("  {what:<28}{taken:>10.1?}  {:.1}x faster", check.div_duration_f64(taken));
    }
    for (what, typed, label) in [
        ("completion of a field", "new.Character.he", "health"),
        ("completion of an id", "new.extends = 'unit_12", "unit_12"),
    ] {
        let taken = time(|_| {
            client.edit(name, &format!("{typed}\n{text}"));
            let answer = client.at("completion", name, [0, typed.len()], json!({})).unwrap();
            assert!(answer["items"].as_array().unwrap().iter().any(|item| item["label"] == label));
        });
        println!("  {what:<28}{taken:>10.1?}");
    }
    assert!(client.stop());
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "-p", "timer-cli", "--target-dir", "target"]);
    assert!(build.current_dir(&root).status().unwrap().success());
    [10_000, 100_000]
        .into_iter()
        .for_each(|count| measure(&root.join("target/release/qtn"), count));
}
