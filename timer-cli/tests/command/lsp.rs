//! `qtn lsp`, over the protocol. In a text, `§` is the cursor.

use std::fs;

use serde_json::{Value, json};

use crate::client::Client;
use crate::{Project, SAMPLES};

const BASE: &str = "[orc.Character]\nhealth = 30\nstun = '0.125s'\n\n[base]\nabstract = true\n";

struct Editor {
    project: Project,
    client: Client,
}

impl Editor {
    fn new(files: &[(&str, &str)]) -> Self {
        let settings = "declarations = 'game.qtn'\ndata = ['my data', 'mod']\nrate = 30";
        let project = Project::new(&[
            ("qtn.toml", settings),
            ("my data/orcs.toml", BASE),
            ("mod/none.toml", ""),
        ]);
        files.iter().for_each(|(name, text)| project.write(name, text));
        Self::of(project, &[])
    }

    fn of(project: Project, arguments: &[&str]) -> Self {
        Self {
            client: Client::start(env!("CARGO_BIN_EXE_qtn"), project.path(), arguments),
            project,
        }
    }

    /// Types a text, and asks at its cursor.
    fn ask(&mut self, method: &str, name: &str, text: &str, params: Value) -> Result<Value, Value> {
        let before = text.split_once('§').unwrap().0.replace("\r\n", "\n").replace('\r', "\n");
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.client.edit(name, &text.replace('§', ""));
        self.client.at(method, name, [before.matches('\n').count(), column], params)
    }

    fn answer(&mut self, method: &str, name: &str, text: &str) -> Value {
        self.ask(method, name, text, json!({})).unwrap()
    }

    /// The text after the completion with this label is taken, with the cursor after it.
    #[track_caller]
    fn complete(&mut self, name: &str, text: &str, label: &str) -> String {
        let items = self.answer("completion", name, text)["items"].take();
        let item = items.as_array().unwrap().iter().find(|item| item["label"] == label);
        let mut edit =
            item.unwrap_or_else(|| panic!("{label} is not among {items} in {text}"))["textEdit"]
                .clone();
        edit["newText"] = format!("{}§", edit["newText"].as_str().unwrap()).into();
        applied(&text.replace('§', ""), &json!([edit]))
    }

    fn diagnostics(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.client.edit(name, text);
        self.client.next_diagnostics(name)
    }

    /// Each location as `file:line:column`, from 0.
    fn places(&self, locations: &Value) -> Vec<String> {
        let place = |it: &Value| {
            let (file, start) =
                (it["uri"].as_str().unwrap().rsplit('/').next().unwrap(), &it["range"]["start"]);
            format!("{file}:{}:{}", start["line"], start["character"])
        };
        locations.as_array().unwrap().iter().map(place).collect()
    }
}

/// A text after the protocol's edits, which come in their order.
fn applied(text: &str, edits: &Value) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.flat_map(str::encode_utf16).count() + at["character"].as_u64().unwrap() as usize
    };
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn a_newcomer_writes_a_first_prototype_from_completions_alone() {
    let project = Project(tempfile::tempdir().unwrap());
    assert_eq!(project.run("init").status, 0);
    let mut editor = Editor::of(project, &[]);
    let mut text = String::from("§");
    for (typed, label) in [
        ("[chief]\n", "extends"),
        (" = ", "goblin"),
        ("\n[chief.", "Character"),
        ("]\n", "skill_cooldown"),
        (" = 3", "3s"),
    ] {
        text = editor.complete("data/chief.toml", &text.replace('§', &format!("{typed}§")), label);
    }
    assert_eq!(text, "[chief]\nextends = \"goblin\"\n[chief.Character]\nskill_cooldown = \"3s\"§");
    assert!(editor.diagnostics("data/chief.toml", &text.replace('§', "")).is_empty());
    assert!(editor.client.stop());
}

#[test]
fn names_units_and_ids_are_completed_in_half_typed_files_of_every_format() {
    let mut editor = Editor::new(&[]);
    for (extension, text, label, written) in [
        ("toml", "x = = 1\n[a.Character]\nhea§\n[b]", "health", "health"),
        ("toml", "a.Character = { now = §", "Idle", "\"Idle\""),
        ("toml", "a.Character.marks = ['Burning', 'Sl§']", "Slowed", "Slowed"),
        ("toml", "a.Character.main = { reload = { §", "seconds", "seconds"),
        ("toml", "a.Character.stun = '1.5§'", "1.5 ticks", "1.5 ticks"),
        ("toml", "a.Character.is_boss = §", "true", "true"),
        ("toml", "a.Everything.'rack[0].§", "damage", "damage"),
        ("toml", "a.Everything.holds = { §", "Run", "Run"),
        ("toml", "a.reset = ['Character.§']", "speed", "speed"),
        ("json", "{ \"a\": { §", "Character", "\"Character\""),
        ("json", "{ \"a\": { \"Character\": { \"hea§\" } } }", "health", "health"),
        ("json", "{ \"a\": { \"Character\": { \"drops\": §", "orc", "\"orc\""),
        ("ron", "{ \"a\": (Character: (§)) }", "health", "health"),
        ("ron", "{ \"a\": (Everything: (deals: §", "Burn", "Burn"),
        ("ron", "{ \"a\": (extends: §", "base", "\"base\""),
        ("yaml", "a:\n  Cha§\nb:", "Character", "Character"),
        ("yaml", "a:\n  Character:\n    name: Bo's\n    §", "health", "health"),
        ("yaml", "a:\n  Character: { now: §", "Run", "Run"),
        ("yaml", "a:\n  extends:\n    - o§", "orc", "orc"),
        ("csv", "id,§", "Character.health", "Character.health"),
        ("csv", "Character.§,id", "stun", "stun"),
        ("csv", "id;Character.stun (§", "ticks", "ticks"),
        ("csv", "id,now,extends\na,§,orc", "Idle", "Idle"),
        ("csv", "id,extends\na,base | §", "orc", "orc"),
    ] {
        let completed = editor.complete(&format!("my data/new.{extension}"), text, label);
        assert!(
            completed.contains(&format!("{written}§")) && !completed.contains("\"\""),
            "{completed}"
        );
    }
    assert_eq!(editor.complete("mod/hard.toml", "[o§", "orc"), "[orc§");
    let references = editor.answer("completion", "my data/b.toml", "b.Character.drops = '§'");
    assert!(!references.to_string().contains("base"), "an abstract id is offered: {references}");
    assert_eq!(
        editor.answer("completion", "my data/b.toml", "[b.Character]\n# hea§")["items"],
        json!([])
    );
}

#[test]
fn types_attributes_and_variants_are_completed_in_declarations() {
    let mut editor = Editor::new(&[]);
    let start = "#define MAX 3\nenum Mood { Calm }\n";
    for (text, label) in [
        ("comp§", "component"),
        ("component A { Game§", "GameTimer"),
        ("component A { list<§", "Mood"),
        ("component A { [Ra§", "Range"),
        ("component A { [Range(1, §", "MAX"),
        ("component A { Mood Now = §", "Calm"),
    ] {
        assert!(
            editor
                .complete("game.qtn", &format!("{start}{text}"), label)
                .ends_with(&format!("{label}§"))
        );
    }
}

#[test]
fn an_error_is_underlined_at_its_word_in_any_text_and_with_any_line_ends() {
    let mut editor = Editor::new(&[]);
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("# é{end}a.Character = {{ name = '🐉é', helth = 1 }}{end}");
        let [problem] = &editor.diagnostics("my data/a.toml", &text)[..] else { panic!("{text}") };
        let range = json!({ "start": { "line": 1, "character": 30 }, "end": { "line": 1, "character": 35 } });
        assert_eq!((&problem["range"], &problem["severity"]), (&range, &json!(1)));
        let hover = editor.answer("hover", "my data/a.toml", &text.replace("helth", "h§ealth"));
        assert_eq!(hover["range"]["start"], range["start"]);
    }
    let problems = editor.diagnostics("game.qtn", "\u{feff}/* 🐉 */ component A { Int33 B; }");
    assert_eq!(problems[0]["range"]["start"], json!({ "line": 0, "character": 24 }));
}

#[test]
fn an_edit_brings_and_clears_errors_in_other_files_and_in_a_workbook() {
    let mut editor = Editor::new(&[("mod/chief.yaml", "chief: { extends: orc }")]);
    editor.project.write(
        "my data/units.xlsx",
        fs::read(format!("{SAMPLES}/workbooks/openpyxl.xlsx")).unwrap(),
    );
    assert!(editor.diagnostics("my data/orcs.toml", "[ork]").is_empty());
    assert!(
        editor.client.diagnostics("mod/chief.yaml")[0]["message"]
            .to_string()
            .contains("did you mean `ork`")
    );
    editor.diagnostics("my data/orcs.toml", BASE);
    assert!(editor.client.diagnostics("mod/chief.yaml").is_empty());

    let declared = fs::read_to_string(editor.project.path().join("game.qtn")).unwrap();
    editor
        .diagnostics("game.qtn", &declared.replace("Int32 Health", "[Range(9, 200)] Int32 Health"));
    assert!(
        editor.client.diagnostics("my data/units.xlsx")[0]["message"]
            .as_str()
            .unwrap()
            .starts_with("Sheet!B2: 4 is outside")
    );
    let closed = json!({ "textDocument": { "uri": editor.client.uri("game.qtn") } });
    editor.client.notify("textDocument/didClose", closed);
    assert!(editor.client.next_diagnostics("my data/units.xlsx").is_empty());
}

#[test]
fn a_file_that_another_program_changes_is_read_again() {
    let mut editor = Editor::new(&[]);
    assert!(editor.diagnostics("mod/a.toml", "orc.Character.health = 1").is_empty());
    editor.project.write("my data/orcs.toml", "[elf]");
    assert_eq!(editor.client.next_diagnostics("mod/a.toml").len(), 1);
    editor.project.write("qtn.toml", "declaration = 'game.qtn'");
    assert!(
        editor.client.next_diagnostics("qtn.toml")[0]["message"]
            .to_string()
            .contains("unknown field")
    );
}

/// The server reads the edited file after the others, and the command reads all in their order.
#[test]
fn the_diagnostics_of_an_unsaved_file_are_those_of_check_on_the_saved_one() {
    let later = "orc = { if_present = true, Character.health = 'minus 5', Everything.'digits[1]' = 2 }\nimp.Character.drops = 'old'";
    let mut editor =
        Editor::new(&[("mod/a.toml", later), ("my data/z.toml", "imp.Character.score = 1")]);
    for text in [
        "[elf]",
        "[orc]\nformerly = 'old'",
        "[orc]\n[old]\nabstract = true",
        "[old]\n[orc]\nEverything.digits = [1, 2]",
        "imp.Character.score = 2\n[old]",
    ] {
        editor.diagnostics("my data/orcs.toml", text);
        let served = ["my data/orcs.toml", "my data/z.toml", "mod/a.toml"]
            .map(|name| editor.client.diagnostics(name));
        editor.project.write("my data/orcs.toml", text);
        let checked = editor.project.run("check --format json").json()["problems"].take();
        let start =
            |it: &Value| it["message"].as_str().unwrap().split("; ").next().unwrap().to_owned();
        let checked: Vec<_> = checked.as_array().unwrap().iter().map(start).collect();
        assert_eq!(Vec::from_iter(served.iter().flatten().map(start)), checked, "{text}");
        editor.client.request("workspace/symbol", json!({ "query": "" })).unwrap();
    }
}

#[test]
fn a_hover_has_the_docs_the_range_and_the_final_value_with_its_origin_and_frames() {
    let mut editor = Editor::new(&[]);
    for (name, text, parts) in [
        (
            "mod/a.toml",
            "orc.Character.hea§lth = 'times 2'",
            &["Hit points.", "default 100", "60", "= 30", "orcs.toml:2"][..],
        ),
        ("mod/a.toml", "orc.Character.main.dam§age = 9", &["from 1 to 99"]),
        ("mod/a.toml", "b.extends = 'o§rc'", &["0.125s (4 frames", "Character.health"]),
        ("mod/a.toml", "b.ext§ends = 'orc'", &["to inherit from"]),
        ("mod/a.toml", "[orc.Char§acter]", &["Anyone who fights."]),
        ("mod/b.csv", "id,dash (s)\norc,§2", &["60 frames"]),
        (
            "game.qtn",
            "/// Sharp.\nstruct Blade {}\ncomponent A { Bl§ade B; }",
            &["struct Blade", "Sharp."],
        ),
    ] {
        let hover = editor.answer("hover", name, text)["contents"]["value"].to_string();
        assert!(parts.iter().all(|part| hover.contains(part)), "{text}: {hover}");
    }
}

#[test]
fn definitions_and_references_reach_across_declarations_and_data() {
    let declared = "#define MAX 9\nstruct Gun { int Ammo = MAX; }\ncomponent Character { int Health; Span Stun; Gun Main = { ammo = 1 }; }";
    let sheet = "id,extends,main.ammo,reset\nb,orc,1,\nc,b,2,Character.main.ammo";
    let mut editor = Editor::new(&[("game.qtn", declared), ("my data/b.csv", sheet)]);
    for (method, name, text, places) in [
        (
            "definition",
            "mod/a.json",
            "{ \"x\": { \"extends\": \"o§rc\" } }",
            &["orcs.toml:0:1"][..],
        ),
        (
            "definition",
            "mod/a.json",
            "{ \"orc\": { \"Character.main.§ammo\": 2 } }",
            &["game.qtn:1:17"],
        ),
        (
            "references",
            "mod/a.json",
            "{ \"o§rc\": {} }",
            &["b.csv:1:2", "orcs.toml:0:1", "a.json:0:3"],
        ),
        ("definition", "game.qtn", &declared.replace("= MAX", "= M§AX"), &["game.qtn:0:8"]),
        (
            "references",
            "game.qtn",
            &declared.replace("Gun {", "G§un {"),
            &["game.qtn:1:7", "game.qtn:2:45"],
        ),
        (
            "references",
            "game.qtn",
            &declared.replace("Ammo", "A§mmo"),
            &["game.qtn:1:17", "game.qtn:2:58", "b.csv:0:16", "b.csv:2:21"],
        ),
    ] {
        let found = editor.answer(method, name, text);
        assert_eq!(editor.places(&found), places, "{text}");
    }
    let others = editor.ask(
        "references",
        "mod/a.json",
        "{ \"o§rc\": {} }",
        json!({ "context": { "includeDeclaration": false } }),
    );
    assert_eq!(editor.places(&others.unwrap()), ["b.csv:1:2"]);
}

#[test]
fn a_rename_edits_unsaved_texts_or_says_why_it_cannot() {
    let mut editor = Editor::new(&[]);
    let text = "b = { Character.name = '🐉', extends = 'o§rc' }";
    assert_eq!(editor.answer("prepareRename", "mod/a.toml", text)["start"]["character"], 40);
    let changes =
        editor.ask("rename", "mod/a.toml", text, json!({ "newName": "ogre" })).unwrap()["changes"]
            .take();
    let [own, base] =
        ["mod/a.toml", "my data/orcs.toml"].map(|name| &changes[editor.client.uri(name)]);
    assert_eq!(applied(&text.replace('§', ""), own), text.replace("o§rc", "ogre"));
    assert_eq!(
        applied(BASE, base),
        format!("[ogre]\nformerly = \"orc\"\n\n{}", BASE.replace("orc", "ogre"))
    );
    let refused =
        editor.ask("rename", "mod/a.toml", text, json!({ "newName": "base" })).unwrap_err();
    assert_eq!(refused["message"], "the id `base` is taken");
}

#[test]
fn quick_fixes_mend_a_misspelling_and_a_missing_unit() {
    let mut editor = Editor::new(&[]);
    for (name, text, fixed) in [
        ("mod/a.toml", "orc.Character.§helth = 1", &["orc.Character.health = 1"][..]),
        ("mod/a.toml", "b.extends = §['base', 'ork']", &["b.extends = ['base', 'orc']"]),
        ("mod/a.toml", "orc.§'Character.main.damge' = 1", &["orc.'Character.main.damage' = 1"]),
        (
            "mod/a.toml",
            "orc.Character.stun = §90",
            &["orc.Character.stun = \"90s\"", "orc.Character.stun = \"90 ticks\""],
        ),
        ("mod/b.csv", "id,dash\norc,§1.5", &["id,dash\norc,1.5s", "id,dash\norc,1.5 ticks"]),
        ("game.qtn", "component A { §GameTimr B; }", &["component A { GameTimer B; }"]),
        (
            "game.qtn",
            "component A { [§Rang(1, 2)] int B = 1; }",
            &["component A { [Range(1, 2)] int B = 1; }"],
        ),
        (
            "game.qtn",
            "component A { Span B = §2; }",
            &["component A { Span B = 2s; }", "component A { Span B = 2 ticks; }"],
        ),
    ] {
        let (actions, uri) = (editor.answer("codeAction", name, text), editor.client.uri(name));
        let apply =
            |action: &Value| applied(&text.replace('§', ""), &action["edit"]["changes"][&uri]);
        assert_eq!(Vec::from_iter(actions.as_array().unwrap().iter().map(apply)), fixed);
    }
}

#[test]
fn symbols_list_a_file_or_search_the_project() {
    let mut editor = Editor::new(&[]);
    let names = |symbols: Value| {
        Vec::from_iter(symbols.as_array().unwrap().iter().map(|it| it["name"].clone()))
    };
    assert_eq!(
        names(editor.answer(
            "documentSymbol",
            "mod/a.toml",
            "§x.new = true\ny.new = true\nx.Character = true"
        )),
        ["x", "y"]
    );
    assert_eq!(
        names(editor.client.request("workspace/symbol", json!({ "query": "orc" })).unwrap())[0],
        "orc"
    );
    assert_eq!(
        names(editor.answer("documentSymbol", "game.qtn", "§component A { int MaxHp; }")),
        ["A", "max_hp"]
    );
}

#[test]
fn declarations_with_no_project_file_are_checked_with_those_beside_them() {
    let project = Project::new(&[]);
    let mut editor = Editor::of(project, &[]);
    assert!(editor.diagnostics("more.qtn", "struct Rack { Weapon Top; }").is_empty());
    assert_eq!(editor.diagnostics("lone/a.qtn", "struct Rack { Weapon Top; }").len(), 1);
    assert!(editor.diagnostics("Cargo.toml", "[package]\nname = 1").is_empty());
}

#[test]
fn arguments_stand_in_for_the_project_file() {
    let mut editor =
        Editor::of(Project::new(&[("data/a.toml", "")]), &["game.qtn", "--data", "data"]);
    assert_eq!(editor.diagnostics("data/a.toml", "a.Character.helth = 1").len(), 1);
}

#[test]
fn a_message_that_makes_no_sense_does_not_stop_the_server() {
    let mut editor = Editor::new(&[]);
    editor.client.send("{ not JSON");
    editor.client.notify("textDocument/didChange", json!({ "textDocument": 3 }));
    assert_eq!(editor.client.request("textDocument/hover", json!([])), Ok(Value::Null));
    assert_eq!(editor.client.request("no/such", json!({})).unwrap_err()["code"], -32601);
    editor.client.edit("mod/a.toml", "[orc]");
    assert!(editor.client.at("completion", "mod/a.toml", [99, 99], json!({})).is_ok());
    assert!(editor.client.stop());
}

/// Types each file from its start, and asks at the end of every `step`th prefix.
fn type_out(folder: &str, settings: &str, files: &[&str], step: usize) {
    let project = Project::new(&[("qtn.toml", settings)]);
    let read = |name: &str| fs::read_to_string(format!("{folder}/{name}")).unwrap();
    files.iter().for_each(|name| project.write(name, read(name)));
    let mut editor = Editor::of(project, &[]);
    for (name, text) in files.iter().map(|name| (name, read(name))) {
        let methods =
            ["completion", "hover", "codeAction", "definition", "documentSymbol"].iter().cycle();
        for ((at, _), method) in text.char_indices().step_by(step).zip(methods) {
            let prefix = format!("{}§", &text[..at]);
            assert!(
                editor.ask(method, name, &prefix, json!({})).is_ok(),
                "{method} after {prefix}"
            );
        }
        editor.client.edit(name, &text);
    }
    assert!(editor.client.stop());
}

fn type_out_all(step: usize) {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    let files = [
        "qtn/fighters.qtn",
        "qtn/match.qtn",
        "data/heroes.toml",
        "data/match.toml",
        "data/monsters.toml",
        "hard/monsters.toml",
    ];
    type_out(
        &format!("{examples}/arena"),
        "declarations = 'qtn'\ndata = ['data', 'hard']",
        &files,
        step,
    );
    type_out(
        &format!("{examples}/duel"),
        "declarations = 'fighter.qtn'\ndata = 'data'",
        &["fighter.qtn", "data/fighters.toml"],
        step,
    );
    for name in ["toml", "json", "ron", "yaml", "csv"].map(|end| format!("every/sample.{end}")) {
        type_out(SAMPLES, "declarations = 'game.qtn'\ndata = 'every'", &[&name], step);
    }
}

#[test]
fn it_serves_after_any_prefix_of_a_file() {
    type_out_all(23);
}

#[test]
#[ignore = "slow"]
fn it_serves_after_every_prefix_of_a_file() {
    type_out_all(1);
}
