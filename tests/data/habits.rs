//! What people write gives the values that they meant, or one error at the line to mend.

use timer_dsl::{DataError, PrototypeRef, Prototypes};

use crate::sample_habits::{MEANT, REFUSED, layers};

timer_dsl::include_qtn!("tests/data/samples/farm.qtn");

fn load(case: &str) -> Result<Prototypes<Components>, DataError> {
    Prototypes::from_layers(layers(case))
}

#[test]
fn each_habit_gives_the_values_that_were_meant() {
    for (case, meant) in MEANT {
        let (loaded, meant) = (load(case).expect(case), load(meant).expect(meant));
        assert!(loaded.ids().eq(meant.ids()), "{case}");
        for id in meant.ids() {
            assert_eq!(loaded.prototype(id), meant.prototype(id), "{id} in {case}");
        }
        assert_eq!(loaded.checksum(), meant.checksum(), "{case}");
    }
}

#[test]
fn each_doubtful_habit_is_one_error_at_its_line() {
    for (case, place, cause) in REFUSED {
        let error = load(case).expect_err(case);
        let (text, is_alone) = (error.to_string(), error.problems().len() == 1);
        assert!(
            is_alone && text.starts_with(&format!("{place}:")) && text.contains(cause),
            "{case}\n{error}"
        );
    }
}

#[test]
fn a_saved_reference_and_an_old_handle_follow_a_rename() {
    let mut loaded = load("hut.Barn.worth = 4").unwrap();
    let (saved, handle) = (PrototypeRef::new("hut"), loaded.handle("hut").unwrap());
    loaded.reload_from_layers(layers("shed = { formerly = 'hut', Barn.worth = 5 }")).unwrap();
    assert_eq!(loaded.component::<Barn>(&saved).unwrap().worth, 5);
    assert_eq!(loaded.id(handle), Some("shed"));
    assert!(loaded.ids().eq(["shed"]));
}

#[test]
fn a_relative_value_on_a_whole_list_is_an_error() {
    for case in ["a.Barn.bales = 'times 2'", "@a.csv\nid,Barn.shifts\na,times 0.9"] {
        let error = load(case).unwrap_err().to_string();
        assert!(error.contains("a relative value changes one item"), "{error}");
    }
}

#[test]
fn habits_that_are_damaged_or_laid_over_each_other_load_or_give_a_report() {
    const PIECES: [&str; 12] =
        ["[+]", "[-]", "[0]", ",", "/", "|", "+", "%", "0", "null", "times ", ".max"];
    let cases: Vec<_> =
        MEANT.iter().map(|case| case.0).chain(REFUSED.iter().map(|case| case.0)).collect();
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..500 {
        let mut all: Vec<_> = (0..random.usize(1..4))
            .flat_map(|_| layers(cases[random.usize(..cases.len())]))
            .collect();
        if random.u8(..4) == 0 {
            all = vec![all.concat()];
        }
        for (_, text) in all.iter_mut().flatten() {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            text.insert_str(at, PIECES.get(random.usize(..4 * PIECES.len())).unwrap_or(&""));
        }
        match Prototypes::<Components>::from_layers(all.clone()) {
            Ok(loaded) => assert!(loaded.ids().all(|id| loaded.prototype(id).is_ok()), "{all:?}"),
            Err(error) => {
                let is_located = error.problems().iter().all(|problem| problem.line().is_some());
                assert!(
                    is_located && !error.to_string().contains("written in Rust"),
                    "{all:?}\n{error}"
                );
            }
        }
    }
}
