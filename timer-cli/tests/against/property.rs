//! The command's verdict on random updates, against what loading does to extreme values.

use fastrand::Rng;
use timer_dsl::codec::Decoder;
use timer_dsl::schema::Schema;
use timer_dsl::schema::evolve::{Evolver, Origin, Rewrite, answers_to};
use timer_dsl::{Frame, Value};
use timer_syntax::{Model, check_text};

use crate::declarations::Declarations;
use crate::findings;
use crate::values::extreme;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Whole,
    Refused,
}

fn verdict(old: &str, new: &str) -> Outcome {
    let outcome = |finding: &String| match finding.split(':').next() {
        Some("error") => Outcome::Refused,
        _ => Outcome::Whole,
    };
    findings(old, new, "").iter().map(outcome).max().unwrap_or(Outcome::Whole)
}

/// Saves `value` and loads it, by the steps that `save::from_slice` takes.
fn load(value: &Value, old: &Schema, new: &Schema) -> Outcome {
    let frame = Frame::new(60);
    let origin = Origin { schema: old, saved: &frame, loaded: &frame };
    let saved = Evolver::value(old, value, Some(origin)).unwrap();
    let rewrite = Rewrite { schema: new, origin, prototypes: None, checks_keys: true };
    let Ok((bytes, changes)) = rewrite.run(&mut Decoder::new(&saved)) else {
        return Outcome::Refused;
    };
    let mut input = Decoder::of_evolved(&bytes);
    Value::read(new, new.root(), &mut input).unwrap();
    input.finish().unwrap();
    if changes.unknown.is_empty() { Outcome::Whole } else { Outcome::Refused }
}

/// The worst that happens to saves of each old type, and whether some type has no new form.
fn worst_load(old: &Model, new: &Model, random: &mut Rng) -> (Outcome, bool) {
    let schemas = |model: &Model| -> Vec<_> {
        model.types.iter().map(|ty| model.state_schema_of(&ty.name.text).unwrap()).collect()
    };
    let (mut worst, mut is_any_gone, new) = (Outcome::Whole, false, schemas(new));
    for old in schemas(old) {
        let name = old.type_name(old.root());
        let Some(new) = new.iter().find(|new| answers_to(new[new.root()].label().unwrap(), &name))
        else {
            is_any_gone = true;
            continue;
        };
        for _ in 0..25 {
            worst = worst.max(load(&extreme(&old, old.root(), random), &old, new));
        }
    }
    (worst, is_any_gone)
}

/// Tries `make` until its declarations have no error.
fn valid(mut make: impl FnMut() -> Declarations) -> (Declarations, Model) {
    loop {
        let declarations = make();
        let checked = check_text("game.qtn", declarations.text().as_bytes());
        if checked.errors().next().is_none() {
            return (declarations, checked.model);
        }
    }
}

#[test]
fn what_passes_loads_and_what_fails_has_a_save_that_shows_why() {
    const UPDATES: u64 = 400;
    let (mut counts, mut unexplained) = ([0; 2], Vec::new());
    for seed in 0..UPDATES {
        let random = &mut Rng::with_seed(seed);
        let (old, old_model) = valid(|| Declarations::random(random));
        let (new, new_model) = valid(|| old.updated(random));
        let (old, new) = (old.text(), new.text());

        let verdict = verdict(&old, &new);
        let (worst, is_any_gone) = worst_load(&old_model, &new_model, random);
        let case = format!("seed {seed}: judged {verdict:?}, and was {worst:?}\n{old}=>\n{new}");
        assert!(worst <= verdict, "{case}");
        if worst < verdict && !is_any_gone {
            unexplained.push(case);
        }
        counts[verdict as usize] += u64::from(old != new);
    }
    println!("{counts:?} whole and refused; {} unexplained", unexplained.len());
    assert!(counts.iter().all(|count| *count > UPDATES / 20), "{counts:?}");
    // Random values can miss the one that fails, and overlapping masks in keys are judged warily.
    assert!(unexplained.len() as u64 <= UPDATES / 100, "{}", unexplained.join("\n"));
}
