//! Layers cost time in proportion to their files: compare each count, and each with `base`.

use divan::Bencher;
use timer_dsl::Prototypes;

use crate::files::{self, Format};
use crate::{COUNTS, Character, Components};

fn measure(bencher: Bencher, count: usize, layer: &str, health_of_first: i32) {
    let base = files::text(Format::Csv, count);
    let load = || {
        Prototypes::<Components>::from_layers([[("base.csv", &*base)], [("mod.csv", layer)]])
            .unwrap()
    };
    assert_eq!(load().component::<Character>("unit_0").unwrap().health, health_of_first);
    bencher.bench(load);
}

fn rows(header: &str, count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |text, number| text + &row(number) + "\n")
}

/// A layer that changes nothing.
#[divan::bench(args = COUNTS, sample_count = 5, sample_size = 1)]
fn base(bencher: Bencher, count: usize) {
    measure(bencher, count, "id\nunit_0", 1);
}

/// Two relative values and a `reset` for every prototype.
#[divan::bench(args = COUNTS, sample_count = 5, sample_size = 1)]
fn every_prototype_patched(bencher: Bencher, count: usize) {
    let header = "id,reset,Character.health,Character.skill_cooldown";
    let layer = rows(header, count, |at| format!("unit_{at},Character.speed,times 1.5,plus 0.5s"));
    measure(bencher, count, &layer, 2);
}

/// As many new ids as old ones.
#[divan::bench(args = COUNTS, sample_count = 5, sample_size = 1)]
fn as_many_added(bencher: Bencher, count: usize) {
    measure(bencher, count, &rows("id,extends", count, |at| format!("elite_{at},unit_{at}")), 1);
}
