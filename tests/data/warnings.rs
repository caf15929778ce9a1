//! Files that load, and get a located warning.

use std::fs;

use timer_dsl::Prototypes;

use crate::{Loaded, load, sample};

timer_dsl::qtn! {
    flags Kind { None, Air }
    component Buff { Int32 Power; FP Reach = 600; FP Chance = 0.5; }
    component Skill {
        [Range(1s, 60s)] array<Span>[3] Cooldowns = [1s, 1s, 1s];
        [Range(1, 9)] array<Int32>[2] Ranks;
        prototype_ref<Buff> Gives;
        list<prototype_ref<Buff>> Auras;
        GameTimer Delay = 1s;
        String Label;
        Kind Kind;
    }
}

#[test]
fn each_gets_one_warning_at_its_line() {
    for (name, text, line, cause) in [
        ("a.csv", "id,Skill.cooldowns (s)\na,8|7", 2, "left out are zero"),
        ("a.toml", "a.Skill.ranks = [1]", 1, "left out are zero"),
        ("a.toml", "a.Skill.'ranks[1]' = 1", 1, "left out are zero"),
        ("a.toml", "[b]\n[a]\nSkill.gives = 'b'", 3, "`b` has no `Buff`"),
        ("a.toml", "a.Skill.auras = ['b', 'a']\n[b.Buff]", 1, "`a` has no `Buff`"),
        ("a.csv", "Skill.label,id\n#1 Fan,a", 2, "it has the id `a`"),
        ("a.csv", "id,Buff.power\nBOSSES,\na,1", 2, "an id and nothing else"),
        ("a.csv", "id,Buff.power\n// old,1", 2, "looks like a comment"),
        ("a.json", "{\"// old\": {}}", 1, "looks like a comment"),
        ("a.yaml", "a\u{a0}: {}", 1, "no-break space"),
        ("a.yaml", "a:\n  Skill:\n    delay:\n", 3, "nothing follows this key"),
        ("a.yaml", "a:\n  Skill:\n    label: #ff0000\n", 3, "nothing follows this key"),
        ("a.toml", "a.Skill.delay = '1M'", 1, "read as minutes"),
        ("a.toml", "a.Skill.delay = { M = 1 }", 1, "read as minutes"),
        ("a.csv", "id,Skill.delay (M)\na,1", 2, "read as minutes"),
        ("a.csv", "id,Skill.delay\na,00:30:00", 2, "a typed `m:ss`"),
        ("a.toml", "[a.Buff]\n[a]\nBuff.power = 1", 3, "opens a table again"),
        ("a.toml", "a.Buff.power = 1\n[a]", 2, "opens a table again"),
        ("a.toml", "a.Skill.kind = 'none'", 1, "the flag called `None`"),
        ("a.toml", "a.Buff = { reach = 'plus 10%', chance = 'plus 10%' }", 1, "takes 600 to 600.1"),
        ("a.csv", "id,Buff.reach\na,minus 50%", 2, "takes 600 to 599.5"),
        ("a.tsv", "id\tBuff.reach\na\t1.125", 2, "write 1125 or 1.1250"),
        ("a.tsv", "id\tSkill.delay (s)\na\t1.125", 2, "read as a fraction"),
        ("a.csv", "id|Buff.reach\na|1.500", 2, "is ambiguous"),
        ("a.ron", "(a: Buf())", 1, "adds no component"),
    ] {
        let loaded = Prototypes::<Components>::from_text(name, text).unwrap();
        let [warning] = loaded.warnings() else { panic!("{text}: {:?}", loaded.warnings()) };
        assert!(warning.message().contains(cause) && warning.line() == Some(line), "{warning}");
    }
}

#[test]
fn clean_files_have_none() {
    for extension in ["toml", "json", "ron", "yaml", "csv"] {
        assert_eq!(load(&format!("a.{extension}"), &sample(extension)).warnings(), []);
    }
    let toml = "[a.Character.main]\ndamage = 1\n[a]\nextends = 'b'\n[b]\nCharacter.health = 1\n\
        Character.score = 2\n[b.Character.main]\nreload = '1m 1MS'";
    assert_eq!(load("a.toml", toml).warnings(), []);
    assert_eq!(load("a.yaml", "a:\n  Marker:\n  Character:\n    main:\nb:").warnings(), []);
}

#[test]
fn a_new_id_one_letter_from_an_earlier_one_gets_a_warning_unless_it_extends_that() {
    let warnings = |patch| {
        let loaded = Loaded::from_layers([[("a.toml", "[grunt]\n[wave_1]")], [("b.toml", patch)]]);
        loaded.unwrap().warnings().iter().map(|it| it.message().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        warnings("[grnut]"),
        ["`grnut` is a new prototype: did you mean to change `grunt`, of an earlier layer?"]
    );
    assert!(warnings("[grunt]\n[wave_2]\n[ogre]\n[ogres]\n[grunts]\nextends = 'grunt'").is_empty());
}

#[test]
fn a_skipped_workbook_gets_one_unless_its_export_is_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("units.xlsx", ""),
        ("units - Heroes.csv", "id,Marker\na,1"),
        ("unit.ods", ""),
        ("~$unit.xlsx", ""),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let loaded = Loaded::load(folder.path()).unwrap();
    let [warning] = loaded.warnings() else { panic!("{:?}", loaded.warnings()) };
    assert!(
        warning.file().ends_with("unit.ods") && warning.message().contains("--workbooks"),
        "{warning}"
    );
}

#[test]
fn a_relative_value_on_a_whole_list_is_an_error_instead() {
    let files =
        [("a.toml", "a.Skill.ranks = 'times 2'"), ("a.csv", "id,Skill.cooldowns\na,times 0.9")];
    for (name, text) in files {
        let error = Prototypes::<Components>::from_text(name, text).unwrap_err().to_string();
        assert!(error.contains("a relative value changes one item"), "{error}");
    }
}
