//! The command reads only text, and must say what the compiled game says.

use std::path::Path;

use timer_data::explain;
use timer_dsl::Prototypes;

use crate::sample_habits::{MEANT, REFUSED, layers};
use crate::sample_mistakes::MISTAKES;
use crate::{Project, SAMPLES};

mod game {
    timer_dsl::include_qtn!("../tests/data/samples/game.qtn");
}

#[test]
fn every_bad_sample_gets_the_games_error_word_for_word() {
    let project = Project::new(&[]);
    for (extension, marked, path, _) in MISTAKES {
        let (name, text) = (format!("bad.{extension}"), marked.replace('‸', ""));
        project.write(&name, &text);
        let error = Prototypes::<game::Components>::from_text(&name, &text).unwrap_err();
        let ran = project.run(&format!("check game.qtn --data {name}"));
        assert_eq!((ran.status, ran.errors), (1, format!("error: {error}\n\n")), "{path}");
    }
}

#[test]
fn every_good_sample_passes_with_the_games_values() {
    let schema = timer_syntax::check_path(format!("{SAMPLES}/game.qtn")).model.prototype_schema();
    for extension in ["toml", "json", "ron", "yaml", "csv"] {
        let path = format!("{SAMPLES}/every/sample.{extension}");
        let game = Prototypes::<game::Components>::load(&path).unwrap();
        let ran =
            Project::new(&[]).run_with(&["check", "game.qtn", "--data", &path, "--format", "json"]);
        assert_eq!((ran.status, ran.json()["prototypes"].as_u64()), (0, Some(game.len() as u64)));
        assert_eq!(
            explain(&schema, Path::new(&path), |loaded| loaded.checksum()),
            Ok(game.checksum())
        );
    }
}

/// A project with `farm.qtn` and the layers of a case, and those as arguments after `option`.
pub(crate) fn farm(case: &str, option: &str) -> (Project, String) {
    let (project, layers) = (Project::new(&[]), layers(case));
    project.write("farm.qtn", std::fs::read(format!("{SAMPLES}/farm.qtn")).unwrap());
    layers.iter().flatten().for_each(|(name, text)| project.write(name, text));
    (project, (0..layers.len()).map(|number| format!(" {option} {number}")).collect())
}

#[test]
fn every_habit_gives_the_values_that_were_meant() {
    for (case, meant) in MEANT {
        let (project, layers) = farm(case, "--to");
        project.write("meant.toml", meant);
        let ran = project.run(&format!("changes farm.qtn --from meant.toml {layers}"));
        assert_eq!(ran.status, 0, "{case}\n{}{}", ran.out, ran.errors);
    }
}

#[test]
fn every_doubtful_habit_is_refused_at_its_line() {
    for (case, place, cause) in REFUSED {
        let (project, layers) = farm(case, "--data");
        let ran = project.run(&format!("check farm.qtn {layers}"));
        let errors = ran.errors.replace('\\', "/");
        let is_there = errors.contains(&format!("error: {place}:")) && errors.contains(cause);
        assert!(ran.status == 1 && is_there, "{case}\n{errors}");
    }
}
