//! Layers, relative values and `reset`.

use std::fs;

use timer_dsl::{DataError, FP, Scale, Span, TimerPrototype, fp};

use crate::game::{Character, CharacterPrototype, Everything};
use crate::{Loaded, character, next_reload, only_message, refusal};

/// Each text is a layer of one TOML file.
fn layered(texts: &[&str]) -> Result<Loaded, DataError> {
    let layers = texts.iter().enumerate().map(|(at, text)| [(format!("{at}/a.toml"), text)]);
    Loaded::from_layers(layers)
}

fn final_character(texts: &[&str]) -> CharacterPrototype {
    layered(texts).unwrap().component::<Character>("a").unwrap()
}

const BASE: &str = "grunt.Character = { health = 100, dash = '2s', score = 9 }
    ogre = { extends = 'grunt', Character.health = 'times 2' }";

#[test]
fn a_layer_in_any_format_changes_a_parent_before_its_children_inherit() {
    let patches = [
        (
            "toml",
            "grunt = { reset = ['Character.score'], Character = { health = 'times 1.5', dash = 'minus 0.5s' } }",
        ),
        (
            "json",
            r#"{"grunt": {"reset": ["Character.score"], "Character.health": "times 3/2", "Character.dash": "minus 500ms"}}"#,
        ),
        (
            "yaml",
            "grunt:\n  reset: Character.score\n  Character:\n    health: plus 50\n    dash: times 75%",
        ),
        (
            "ron",
            r#"{"grunt": (reset: ["Character.score"], Character: (health: Some("times 1.5"), dash: "minus 0.5s"))}"#,
        ),
        (
            "csv",
            "id;reset;Character.health;Character.dash (s)\ngrunt;Character.score;Times 1,5;minus 0,5",
        ),
    ];
    for (extension, patch) in patches {
        let name = format!("hard.{extension}");
        let loaded = Loaded::from_layers([[("units.toml", BASE)], [(&*name, patch)]]).unwrap();
        let values = ["grunt", "ogre"].map(|id| {
            let unit = loaded.component::<Character>(id).unwrap();
            (unit.health, unit.dash.to_string(), unit.score)
        });
        assert_eq!(
            values,
            [(150, "1.5s ready".into(), 0), (300, "1.5s ready".into(), 0)],
            "{name}"
        );
    }
}

#[test]
fn a_later_extends_or_abstract_replaces_the_earlier() {
    let base =
        "p.Character.health = 1\nq.Character.score = 2\na = { extends = 'p', abstract = true }";
    let changed = final_character(&[base, "a = { extends = 'q', abstract = false }"]);
    assert_eq!((changed.health, changed.score), (100, 2));
    assert!(!layered(&[base, "a.Character.score = 1"]).unwrap().contains("a"));
    let orphan = layered(&[base, "a = { extends = [], abstract = false }"]).unwrap();
    assert!(orphan.contains("a") && orphan.component::<Character>("a").is_none());
}

#[test]
fn a_prototype_that_a_layer_makes_abstract_cannot_still_be_referred_to() {
    let base = "[coin]\n[gem]\n[a]\nCharacter.drops = 'coin'";
    assert!(
        only_message(&layered(&[base, "coin.abstract = true"]).unwrap_err())
            .contains("`coin`, which is abstract")
    );
    assert!(layered(&[base, "coin.abstract = true\na.Character.drops = 'gem'"]).is_ok());
}

#[test]
fn the_arithmetic_is_exact_and_rounds_once_for_each_step() {
    let after = |field: &str, base: &str, edit: &str| {
        final_character(&[
            &format!("a.Character.{field} = '{base}'"),
            &format!("a.Character.{field} = '{edit}'"),
        ])
    };
    for (base, edit, result) in [
        ("5", "times 0.5", 3),
        ("-5", "times 0.5", -3),
        ("100", "times 1.005", 101),
        ("10", "times 1/3", 3),
        ("1", "minus 1.5", -1),
        ("7", "times -1", -7),
        ("9007199254740993", "plus 2", 9_007_199_254_740_995),
    ] {
        assert_eq!(after("score", base, edit).score, result, "{base} {edit}");
    }
    assert_eq!(after("speed", "10", "times 1.1").speed, fp!(11));
    assert_eq!(after("speed", "1", "minus 0.1").speed, "0.9".parse::<FP>().unwrap());
    assert_eq!(after("haste", "1/3", "times 3").haste, Scale::ONE);
    assert_eq!(after("haste", "50%", "plus 0.1").haste, Scale::ratio(3, 5));
    assert_eq!(after("windup", "90 ticks", "times 1/4").windup, Span::ticks(fp!(22.5)));
    assert_eq!(after("windup", "0 ticks", "plus 1m").windup, Span::seconds(60));
    let halved_and_doubled = [
        "a.Character.score = 5",
        "a.Character.score = 'times 0.5'",
        "a.Character.score = 'times 2'",
    ];
    assert_eq!(final_character(&halved_and_doubled).score, 6);
}

#[test]
fn a_relative_value_starts_from_the_default_or_the_result_so_far() {
    let read = character(
        "a.toml",
        "a.Character = { health = 'plus 1', main.damage = 'times 2', name = 'times 2' }",
    );
    assert_eq!((read.health, read.main.damage, &*read.name), (101, 14, "times 2"));
    let text = "p.Character.health = 1\nq.Character.health = 'times 3'\nr.Character = {}
        a = { extends = ['p', 'q', 'r'], Character.health = 'plus 1' }";
    assert_eq!(character("a.toml", text).health, 4);
    let loaded = layered(&[
        "a.Everything = { lives = 'plus 1', deals.Burn = { damage = 4, reload = '9s' } }",
        "a.Everything.deals.Burn.damage = 'times 2'",
    ]);
    let whole =
        layered(&["a.Everything = { lives = 3, deals.Burn = { damage = 8, reload = '9s' } }"]);
    assert_eq!(loaded.unwrap().checksum(), whole.unwrap().checksum());
}

#[test]
fn a_relative_value_that_has_no_result_is_an_error_at_its_place() {
    for (line, cause) in [
        ("Character.dash = 'plus 30 ticks'", "seconds and ticks cannot be mixed"),
        ("Character.stun = 'times 2'", "this is unset"),
        ("Character.dash = 'minus 2s'", "cannot be negative"),
        ("Character.dash = 'plus 1'", "seconds or ticks?"),
        ("Character.dash = 'times 2s'", "a factor"),
        ("Character.main.damage = 'times 20'", "7 times 20: 140 is outside the field's range"),
        ("Character.respawn = 'minus 9.5s'", "outside the field's range"),
        ("Character.health = 'times 1e9'", "does not fit `Int32`"),
        ("Character.health = 'times 1e38'", "too large"),
        ("Character.health = 'plus 10%'", "`times 110%`"),
        ("Character.haste = 'minus 2'", "a scale is from 0"),
        ("Everything.small = 'minus 1'", "does not fit `Byte`"),
        ("Everything.fuse = 'times 2'", "this is unset"),
        ("Everything.digits = ['plus 1']", "replaced whole"),
        ("Everything.deals.Slow = 'times 2'", "there is no `Slow` here"),
        ("reset = ['Character.helth']", "did you mean `health`?"),
    ] {
        let error = refusal("a.toml", &format!("[a]\n{line}"));
        assert!(
            only_message(&error).contains(cause) && error.problems()[0].line() == Some(2),
            "{error}"
        );
    }
}

#[test]
fn reset_gives_the_declared_default_before_the_entrys_own_values() {
    let base = "a.Character = { health = 1, score = 2, stun = '1s ready', main = { damage = 3, reload = '4s running' } }";
    let read = final_character(&[
        base,
        "a = { reset = ['Character.health', 'Character.main', 'Character.stun'], Character = { health = 'times 2', stun = '5s' } }",
    ]);
    assert_eq!((read.health, read.score, read.main), (200, 2, CharacterPrototype::default().main));
    assert_eq!(read.stun, TimerPrototype::running(Span::seconds(5)));
    assert_eq!(final_character(&[base, "a.reset = 'Character'"]), CharacterPrototype::default());
    let lacking = layered(&[base, "a.reset = ['Everything.lives']"]).unwrap();
    assert!(lacking.component::<Everything>("a").is_none());
}

#[test]
fn a_component_called_reset_keeps_its_key() {
    timer_dsl::qtn! { component Reset { Int32 After; } }
    let loaded = timer_dsl::Prototypes::<Components>::from_text("a.toml", "a.reset.after = 3");
    assert_eq!(loaded.unwrap().component::<Reset>("a").unwrap().after, 3);
}

#[test]
fn layers_on_disk_reload_and_one_inside_another_is_no_part_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let (base, hard) = (folder.path(), folder.path().join("hard"));
    fs::create_dir(&hard).unwrap();
    fs::write(base.join("units.toml"), BASE).unwrap();
    fs::write(hard.join("units.toml"), "grunt.Character.health = 'times 1.5'").unwrap();
    let mut loaded = Loaded::load_layers([base, &hard]).unwrap();
    assert!(loaded.reload_if_modified().is_none());

    fs::write(hard.join("units.toml"), "grunt.Character.health = 'times 2'").unwrap();
    assert_eq!(next_reload(&mut loaded).unwrap().changed(), ["grunt", "ogre"]);
    assert_eq!(loaded.component::<Character>("ogre").unwrap().health, 400);
}

#[test]
fn random_layers_follow_the_rule() {
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..100 {
        let parents: Vec<_> = (0..6).map(|id| (id > 0).then(|| random.usize(..id))).collect();
        let (mut texts, mut scores) = (vec![String::new(); 3], Vec::<i64>::new());
        for (id, parent) in parents.into_iter().enumerate() {
            let mut score = parent.map_or(0, |parent| scores[parent]);
            texts[0] += &parent.map_or("p0.Character.is_boss = true\n".into(), |parent| {
                format!("p{id}.extends = 'p{parent}'\n")
            });
            for text in &mut texts {
                if random.u8(..5) == 0 {
                    *text += &format!("p{id}.reset = ['Character.score']\n");
                    score = 0;
                }
                let number = random.i64(-9..9);
                let (word, result) = match random.u8(..5) {
                    0 => ("", number),
                    1 => ("plus", score + number),
                    2 => ("minus", score - number),
                    3 => ("times", score * number),
                    _ => continue,
                };
                *text += &format!("p{id}.Character.score = '{word} {number}'\n");
                score = result;
            }
            scores.push(score);
        }
        let loaded = layered(&texts.iter().map(|text| &**text).collect::<Vec<_>>()).unwrap();
        let read: Vec<_> =
            loaded.ids().map(|id| loaded.component::<Character>(id).unwrap().score).collect();
        assert_eq!(read, scores, "{texts:#?}");
    }
}

#[test]
fn spaces_around_a_signed_value_do_not_settle_its_meaning() {
    let over = |value: &str| {
        let layer = format!("a.Character.speed = '{value}'");
        crate::Loaded::from_layers([[("a.toml", "a.Character.speed = 5")], [("b.toml", &*layer)]])
    };
    for value in [" +1", "-10% ", " -10%"] {
        assert!(over(value).unwrap_err().to_string().contains("or replace it"), "{value}");
    }
    assert_eq!(over(" -1 ").unwrap().checksum(), over("-1").unwrap().checksum());
}

#[cfg(unix)]
#[test]
fn a_mod_that_is_linked_into_the_base_s_folder_applies_once() {
    let folder = tempfile::tempdir().unwrap();
    let [base, outside] = ["data", "mod"].map(|name| folder.path().join(name));
    for (layer, value) in [(&base, "1"), (&outside, "'plus 1'")] {
        fs::create_dir(layer).unwrap();
        fs::write(layer.join("a.toml"), format!("a.Character.score = {value}")).unwrap();
    }
    let link = base.join("linked");
    std::os::unix::fs::symlink(&outside, &link).unwrap();
    for layer in [&link, &outside] {
        let loaded = Loaded::load_layers([&base, layer]).unwrap();
        assert_eq!(loaded.component::<Character>("a").unwrap().score, 2);
    }
}
