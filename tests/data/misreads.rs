//! Habits that once loaded as a wrong value give the right one, or an error that names the cause.

use crate::{Loaded, load, only_message};

#[test]
fn each_gives_the_value_that_was_meant() {
    for (name, text, meant) in [
        (
            "a.csv",
            "id;Character.health;Character.speed;Character.stun\na;1.250;2,5;0.5s ready",
            "Character = { health = 1250, speed = 2.5, stun = '0.5s ready' }",
        ),
        (
            "a.csv",
            "id;Character.stun (ms);Character.windup (ms);Character.speed\na;1.500;2\u{a0}500;0,5",
            "Character = { stun = '1.5s', windup = '2.5s', speed = 0.5 }",
        ),
        (
            "a.csv",
            "id,Character.speed (%),Character.haste [in %]\na,15,15%",
            "Character = { speed = 0.15, haste = 0.15 }",
        ),
        (
            "a.csv",
            "id;Character.haste (percent);Character.spawn (‰)\na;12,5;500|250",
            "Character = { haste = 0.125, spawn = [0.5, 0.25] }",
        ),
        (
            "a.csv",
            "id,Character.health (%),Character.haste (%)\na,15,plus 5",
            "Character = { health = 15, haste = 1.05 }",
        ),
        ("a.csv", "id,Character.haste (%)\na,times 200%", "Character.haste = 2"),
        (
            "a.tsv",
            "id\tCharacter.health\tCharacter.speed\na\t12.000\t0,5",
            "Character = { health = 12000, speed = 0.5 }",
        ),
        (
            "a.tsv",
            "id\tCharacter.stun (ms)\tCharacter.speed\na\t1.500\t0.5",
            "Character = { stun = '1.5ms', speed = 0.5 }",
        ),
        (
            "a.csv",
            "id,Everything.waves (ms)\na,\"1,500.0|2.5\"",
            "Everything.waves = ['1500ms', '2.5ms']",
        ),
        ("a.csv", "id;Everything.waves (s)\na;1,5", "Everything.waves = ['1.5s']"),
        (
            "a.csv",
            "id,Character.stun,Character.windup (h)\na,0:02:01,1:30:15",
            "Character = { stun = '121s', windup = '5415s' }",
        ),
        ("a.csv", "id,Everything.seen\na,\"1, 2\"", "Everything.seen = [1, 2]"),
        ("a.csv", "id,Character.stun (min)\na,1:30", "Character.stun = '90s'"),
        ("a.csv", "id,Character.score\na,1.23456789E+08", "Character.score = 123456789"),
        (
            "a.ron",
            r#"(a: Some((Character: (stun: Some("8s"), windup: Some(Seconds(1)), now: Some(Run), is_boss: Some(true)))))"#,
            "Character = { stun = '8s', windup = '1s', now = 'Run', is_boss = true }",
        ),
    ] {
        assert_eq!(
            load(name, text).checksum(),
            load("a.toml", &format!("[a]\n{meant}")).checksum(),
            "{text}"
        );
    }
}

#[test]
fn each_is_refused_with_its_cause() {
    #[rustfmt::skip]
    let cases: &[(&str, &[u8], &str)] = &[
        ("a.tsv", b"id\tCharacter.health\na\t12.000", "is ambiguous"),
        ("a.csv", b"id,Character.health\na,1.000", "is ambiguous"),
        ("a.tsv", b"id\tCharacter.stun (ms)\na\t1.500", "is ambiguous"),
        ("a.csv", b"id,Character.stun\na,1.500 ticks", "is ambiguous"),
        ("a.csv", b"id;Character.stun.ms\na;1,500", "is ambiguous"),
        ("a.tsv", b"id\tCharacter.health\na\tplus 1.000", "is ambiguous"),
        ("a.csv", b"id,Everything.digits\na,\"100,200\"", "put `|` between"),
        ("a.csv", b"id,Everything.digits\na,100 200 300", "put `|` between"),
        ("a.csv", b"id,Everything.waves (s)\na,\"1,5\"", "put `|` between"),
        ("a.csv", b"id,Everything.skills\na,1s||2s", "is empty"),
        ("a.csv", b"id,Character.score (thousands)\na,5", "would do nothing"),
        ("a.csv", b"id,Character.spawn (s)\na,1|2", "would do nothing"),
        ("a.csv", b"id,Character.stun.seconds (ms)\na,5", "keep one"),
        ("a.csv", b"id,Character.stun (h)\na,1:30", "its header has another unit"),
        ("a.csv", b"id,Character.stun (ticks)\na,1:30", "its header has another unit"),
        ("a.csv", b"id,Character.stun\na,1:30:00.000", "spreadsheets save 1:30"),
        ("a.csv", b"id;Character.stun\na;01:30:00,00 ready", "spreadsheets save 1:30"),
        ("a.csv", b"id,Character.stun\na,01:30:00 AM", "spreadsheets save 1:30"),
        ("a.csv", b"id,Character.stun\na,12:01:30 a.m.", "spreadsheets save 1:30"),
        ("a.csv", b"id,Character.score\na,1.23457E+08", "cut digits"),
        ("a.csv", b"id;Character.score\na;1,23E+08", "cut digits"),
        ("a.csv", b"id,Character.speed\na,1.23457E+08", "cut digits"),
        ("a.csv", b"id,Character.stun (ms)\na,1.23457E+08", "cut digits"),
        ("a.csv", b"id,Character.health\n#REF!,1", "a spreadsheet's error"),
        ("a.csv", b"Character.health,id\n1,#NV", "a spreadsheet's error"),
        ("a.csv", b"Character.name,id\n#N/A,a", "a spreadsheet's error"),
        ("a.csv", b"id,Character.name\na,Err:502", "a spreadsheet's error"),
        ("a.csv", b"id,#REF!\na,1", "a spreadsheet's error"),
        ("a.toml", b"a.-Marker = true", "`Marker = false`"),
        ("a.yaml", b"a:\n  -Marker:", "`Marker = false`"),
        ("a.csv", b"id,-Marker\na,TRUE", "`Marker = false`"),
        ("a.toml", b"a.Character.marks = '-Slowed'", "\"marks[Slowed]\" = false"),
        ("a.toml", b"a.Character.-health = 1", "`reset`"),
        ("a.ron", b"{ \"a\": Marker() }", "write `(Marker: ())`"),
        ("a.yaml", b"a: !Marker {}", "write `(Marker: ())`"),
        ("a.csv", b"id,Character.name,Notes\na,\xC3\xAC,\xB1\xB8\xD7\xA2", "not in UTF-8"),
        ("a.csv", "id,Character.health\na,１２".as_bytes(), "full-width letters or digits"),
        ("a.toml", "a.extends = 'ｂ'\n[b]".as_bytes(), "full-width letters or digits"),
        ("a.json", b"```json\n{}\n```", "Markdown fence"),
        ("a.toml", b"```toml\n[a]\n```", "Markdown fence"),
        ("a.yaml", b"```yaml\na:\n```", "Markdown fence"),
        ("a.ron", b"\x1b[32m{}\x1b[0m", "colour code"),
        ("a.csv", b"id,Character.health\na,1\xA0000", "no-break space"),
        ("a.toml", "a.Character.health\u{a0}= 1".as_bytes(), "no-break space"),
        ("a.yaml", "a:\n  Character:\n    health:\u{a0}1".as_bytes(), "no-break space"),
    ];
    for (name, bytes, cause) in cases {
        let text = String::from_utf8_lossy(bytes);
        let error = Loaded::from_files([(name, bytes)]).expect_err(&text);
        assert!(only_message(&error).contains(cause), "{error}");
    }
}

#[test]
fn the_caret_stands_under_the_value_after_wide_letters() {
    let error = Loaded::from_text("a.csv", "id,Character.health\n骑士,x").unwrap_err();
    assert!(error.to_string().ends_with("2 | 骑士,x\n  |      ^"), "{error}");
}
