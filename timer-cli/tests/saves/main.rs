//! `qtn inspect`, `qtn diff` and `qtn check --save`, on saves that a game wrote.

mod releases;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;
use timer_dsl::prelude::*;

mod game {
    timer_dsl::qtn! {
        struct Cell { Byte Row; Byte Column; }
        component Hero { String Name; Int32 Gold; GameTimer Skill; FrameTimer Stun; hash_set<Cell> Seen; }
    }
}

#[derive(Save)]
struct Level {
    heroes: Vec<game::Hero>,
    waves: timer_dsl::FrameScheduler<u8>,
}

struct Folder(TempDir);

impl Folder {
    /// Has `a.save`: a level with one hero, half a second in.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.save("a.save", |_, _| {});
        folder
    }

    fn save(&self, name: &str, change: impl FnOnce(&mut Frame, &mut game::Hero)) {
        let mut frame = Frame::new(60);
        let mut hero = game::Hero {
            name: "Bo\x1b[2J".into(),
            gold: 300,
            skill: GameTimer::from_seconds(&frame, 2),
            stun: FrameTimer::from_frames(&frame, 15),
            seen: [1, 2].map(|column| game::Cell { row: 1, column }).into(),
        };
        frame.advance_by(30);
        change(&mut frame, &mut hero);
        let level = Level { heroes: vec![hero], waves: Default::default() };
        save::write(self.0.path().join(name), &frame, &level).unwrap();
    }

    /// The exit status, and all that was printed.
    fn qtn(&self, arguments: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_qtn"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stderr, output.stdout].concat()).unwrap(),
        )
    }

    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.qtn(&format!("{arguments} --format json")).1).unwrap()
    }

    fn check(&self, declarations: &str, options: &str) -> (i32, String) {
        fs::write(self.0.path().join("game.qtn"), declarations).unwrap();
        self.qtn(format!("check game.qtn --save a.save {options}").trim_end())
    }
}

#[test]
fn inspect_shows_each_timer_with_its_state_and_time_left() {
    let (status, text) = Folder::new().qtn("inspect a.save");
    let expected = r#"version 0, frame 30 at 60 Hz, game tick 30, time scale 1
Level:
  heroes:
    [0]:
      name: "Bo\u{1b}[2J"
      gold: 300
      skill: GameTimer running, 1.5 s (90 ticks) left of 2 s (120 ticks)
      stun: FrameTimer ended 0.25 s (15 frames) ago, lasted 0.25 s (15 frames)
      seen: [{ row: 1, column: 1 }, { row: 1, column: 2 }]
"#;
    assert!(status == 0 && text.starts_with(expected), "{text}");
}

#[test]
fn inspect_gives_json_to_tools() {
    let save = Folder::new().json("inspect a.save");
    let skill = &save["state"]["heroes"][0]["skill"];
    assert_eq!((&save["frame"]["number"], &save["type"]), (&json!(30), &json!("Level")));
    assert_eq!((&skill["state"], &skill["remaining_seconds"]), (&json!("running"), &json!(1.5)));
}

#[test]
fn a_file_that_does_not_open_is_named_with_the_cause() {
    let folder = Folder::new();
    let bytes = fs::read(folder.0.path().join("a.save")).unwrap();
    fs::write(folder.0.path().join("cut.save"), &bytes[..50]).unwrap();
    for call in ["inspect cut.save", "diff a.save cut.save"] {
        let (status, text) = folder.qtn(call);
        assert!(status == 1 && text.contains("cut.save: the save is cut short"), "{text}");
    }
    assert_eq!(folder.qtn("inspect missing.save").0, 2);
    assert_eq!(folder.check("", "--save missing.save").0, 2);
}

#[test]
fn diff_lists_the_fields_that_differ() {
    let folder = Folder::new();
    assert_eq!(folder.qtn("diff a.save a.save"), (0, "0 differences\n".into()));
    folder.save("b.save", |frame, hero| {
        frame.set_game_time_scale(0);
        hero.gold += 1;
        hero.stun.make_ready();
    });
    let expected = "frame.game_time_scale: 1 != 0
state.heroes[0].gold: 300 != 301
state.heroes[0].stun: FrameTimer ended 0.25 s (15 frames) ago, lasted 0.25 s (15 frames) != \
FrameTimer ready, lasts 0.25 s (15 frames)
3 differences
";
    assert_eq!(folder.qtn("diff a.save b.save"), (1, expected.into()));
    let gold = json!({ "path": "state.heroes[0].gold", "left": 300, "right": 301 });
    assert_eq!(folder.json("diff a.save b.save")["differences"][1], gold);
}

#[test]
fn check_says_what_an_old_save_would_lose() {
    let folder = Folder::new();
    let update = r#"[FormerlySerializedAs("Hero")] component Knight { Int64 Gold; FrameTimer Skill; Int32 Mana = 5; }"#;
    let (status, text) = folder.check(update, "");
    assert!(status == 1 && text.contains("add `[Removed(\"Name\")]` to `Knight`"), "{text}");
    let removed = r#"[Removed("Name"), Removed("Stun"), Removed("Seen")]"#;
    let (status, text) = folder.check(&format!("{removed} {update}"), "");
    assert!(status == 0 && text.contains("1 save will open, 1 unchecked value"), "{text}");
    for words in ["`heroes[].name` is removed", "`heroes[].mana` is new", "`Level` is not declared"]
    {
        assert!(text.contains(words), "{text}");
    }
    let (status, text) = folder.check("#pragma save_version 9\ncomponent Hero { Byte Gold; }", "");
    assert!(status == 0 && text.contains("so a migration must handle that"), "{text}");
}

#[test]
fn check_fails_on_a_save_that_would_not_open() {
    let folder = Folder::new();
    for (update, words) in [
        (
            "component Hero { Byte Gold; }",
            "`heroes[0].gold` is stored as Int32 and cannot be read as Byte",
        ),
        ("component Ship { Int32 Gold; }", "no type in it is declared"),
        (
            "struct Cell { Byte Row; } component Hero { hash_set<Cell> Seen; }",
            "two keys become { row: 1 }",
        ),
    ] {
        let (status, text) = folder.check(update, "");
        assert!(status == 1 && text.contains(words), "{text}");
    }
}

#[test]
fn check_does_not_vouch_for_an_imported_type() {
    let (_, text) = Folder::new().check("import Purse; component Hero { Purse Gold; }", "");
    assert!(text.contains("`heroes[].gold` has an imported type"), "{text}");
}

#[test]
fn check_looks_into_a_bevy_games_own_types_and_not_at_the_librarys() {
    let folder = Folder::new();
    let world = include_bytes!("../../../tests/engines/bevy/tests/app/suite/release-2.save");
    fs::write(folder.0.path().join("a.save"), world).unwrap();
    // The library stores its pending events as a `Kind` and an `Amount` too.
    let game = "enum Kind { Small } struct Amount { FP Gold; } struct Buff { GameTimer Timer; }";
    let (status, text) = folder.check(game, "");
    assert!(status == 0 && text.contains("`Candle` is not declared here"), "{text}");
    for library in ["WorldState", "SavedEntity", "TimeScale", "FrameScheduler", "Amount", "is new"]
    {
        assert!(!text.contains(library), "{text}");
    }
    let (status, text) = folder.check(&format!("{game} struct Candle {{ GameTimer Wick; }}"), "");
    assert!(status == 1 && text.contains("in `Candle`: `[].1.holder` is no longer"), "{text}");
}

#[test]
fn json_escapes_what_a_terminal_would_obey() {
    let (folder, name) = (Folder::new(), "é\u{9b}2J\u{202e}\u{7f}\u{e0041}");
    folder.save("b.save", |_, hero| hero.name = name.into());
    for call in ["inspect b.save", "diff a.save b.save"] {
        let (_, text) = folder.qtn(&format!("{call} --format json"));
        assert!(text.contains(r#""é\u009b2J\u202e\u007f\udb40\udc41""#), "{text}");
    }
    assert_eq!(folder.json("inspect b.save")["state"]["heroes"][0]["name"], name);
    assert!(folder.qtn("inspect \u{202e}.save --format json").1.is_ascii());
}

#[derive(Save, Clone)]
enum Shape {
    Dot,
    Circle(u8),
    Line(u8, u8),
    Box { side: f32 },
}

/// Every kind of value that holds others.
#[derive(Save, Clone)]
struct Nested {
    shapes: [Shape; 4],
    options: Vec<Option<Option<()>>>,
    by_word: BTreeMap<i8, (bool,)>,
    by_pair: BTreeMap<(u8, u8), BTreeSet<String>>,
}

fn nested() -> Nested {
    Nested {
        shapes: [Shape::Dot, Shape::Circle(1), Shape::Line(2, 3), Shape::Box { side: 0.5 }],
        options: vec![None, Some(None), Some(Some(()))],
        by_word: [(-1, (true,))].into(),
        by_pair: [((1, 2), ["a".into()].into())].into(),
    }
}

#[test]
fn a_value_prints_from_its_bytes_as_it_does_in_the_library() {
    let folder = Folder::new();
    save::write(folder.0.path().join("a.save"), &Frame::new(60), &vec![nested()]).unwrap();
    save::write(folder.0.path().join("b.save"), &Frame::new(60), &Vec::<Nested>::new()).unwrap();
    let expected =
        format!("state[0]: {} != absent\n1 difference\n", timer_dsl::Value::of(&nested()));
    assert_eq!(folder.qtn("diff a.save b.save"), (1, expected));

    let expected = json!({
        "shapes": ["Dot", { "Circle": 1 }, { "Line": [2, 3] }, { "Box": { "side": 0.5 } }],
        "options": [null, [null], [{}]],
        "by_word": { "-1": [true] },
        "by_pair": [[[1, 2], ["a"]]],
    });
    assert_eq!(folder.json("inspect a.save")["state"][0], expected);
    let difference = json!({ "path": "state[0]", "left": expected, "right": null });
    assert_eq!(
        folder.json("diff a.save b.save"),
        json!({ "ok": false, "differences": [difference] })
    );
}

#[test]
fn diff_matches_fields_and_keys_between_versions() {
    mod old {
        timer_dsl::qtn! { struct Bank { Int32 Gone; dictionary<Byte, Int32> Gold; list<Int32> Log; } }
    }
    mod new {
        timer_dsl::qtn! { struct Bank { list<Int64> Log; Int32 New; dictionary<Int32, Int64> Gold; } }
    }
    let (folder, frame) = (Folder::new(), Frame::new(60));
    let old =
        old::Bank { gone: 1, gold: [(1, 10), (2, 20), (3, 30)].into(), log: vec![5, 6, 7, 8] };
    let new = new::Bank { new: 2, gold: [(2, 20), (3, 31)].into(), log: vec![5, 7, 8] };
    save::write(folder.0.path().join("a.save"), &frame, &old).unwrap();
    save::write(folder.0.path().join("b.save"), &frame, &new).unwrap();
    let expected = "state.gone: 1 != absent
state.gold[1]: 10 != absent
state.gold[3]: 30 != 31
state.log[1]: 6 != absent
state.new: absent != 2
5 differences
";
    assert_eq!(folder.qtn("diff a.save b.save"), (1, expected.into()));
}

/// As dynamic values, each of these saves would take 100 MB.
#[cfg(target_os = "linux")]
#[test]
fn deep_saves_are_read_in_little_memory() {
    #[derive(Save, Clone, Default)]
    struct Wrap<T>(T);
    type Five<T> = Wrap<Wrap<Wrap<Wrap<Wrap<T>>>>>;
    type Deep = Five<Five<Five<Five<Five<Five<Five<Five<Five<Five<Five<Five<u8>>>>>>>>>>>>;

    let folder = Folder::new();
    let mut deep = vec![Deep::default(); 20_000];
    save::write(folder.0.path().join("a.save"), &Frame::new(60), &deep).unwrap();
    deep.pop();
    save::write(folder.0.path().join("b.save"), &Frame::new(60), &deep).unwrap();
    fs::write(
        folder.0.path().join("game.qtn"),
        r#"[FormerlySerializedAs("Wrap"), Removed("0")] struct Bag { Byte New; }"#,
    )
    .unwrap();
    for (call, status) in [
        ("diff a.save b.save", 1),
        ("inspect a.save --format json", 0),
        ("check game.qtn --save a.save", 0),
    ] {
        let mut command = Command::new("sh");
        command.args(["-c", r#"ulimit -d 60000; exec "$0" "$@""#, env!("CARGO_BIN_EXE_qtn")]);
        let output = command.args(call.split(' ')).current_dir(&folder.0).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn a_gameplay_type_prints_on_one_line() {
    use timer_dsl::gameplay::Charges;

    let (folder, mut frame) = (Folder::new(), Frame::new(60));
    let mut dash = Charges::new(&frame, 3, Span::seconds(8));
    let full = dash;
    assert!(dash.try_use(&frame, 1));
    frame.advance_by(120);
    save::write(folder.0.path().join("a.save"), &frame, &(dash,)).unwrap();
    save::write(folder.0.path().join("b.save"), &frame, &(full,)).unwrap();

    let line = "Charges available 2, max 3, recharge 8 s (480 ticks), next_in 6 s (360 ticks)";
    let (_, text) = folder.qtn("inspect a.save");
    assert!(text.ends_with(&format!("\n  0: {line}\n")), "{text}");
    let (_, text) = folder.qtn("diff a.save b.save");
    assert!(text.starts_with(&format!("state.0: {line} != Charges available 3,")), "{text}");
    assert!(text.ends_with("\n1 difference\n"), "{text}");

    let facts = json!({
        "timer": "Charges", "available": 2, "max": 3,
        "recharge": 480, "recharge_seconds": 8, "next_in": 360, "next_in_seconds": 6,
    });
    assert_eq!(folder.json("inspect a.save")["state"][0], facts);
    assert_eq!(folder.json("diff a.save b.save")["differences"][0]["left"], facts);
}
