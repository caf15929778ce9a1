//! `qtn export`

use crate::agreement::farm;
use crate::sample_habits::MEANT;
use crate::{Project, SAMPLES};

/// Exports in both formats, and compares what they load as. Gives the CSV.
#[track_caller]
fn assert_loads_back(project: &Project, declarations: &str, layers: &str) -> String {
    let [_, table] = [("out.json", "json"), ("out.csv", "text")].map(|(name, format)| {
        let ran = project.run(&format!("export {declarations} {layers} --format {format}"));
        project.write(name, &ran.out);
        let from = layers.replace("--data", "--from");
        let back = project.run(&format!("changes {declarations} {from} --to {name}"));
        assert_eq!(back.status, 0, "{}{}{}{}", ran.errors, ran.out, back.errors, back.out);
        ran.out
    });
    table
}

#[test]
fn every_type_and_every_habit_loads_back_equal() {
    let sample = std::fs::read_to_string(format!("{SAMPLES}/every/sample.toml")).unwrap();
    let project = Project::new(&[("a.toml", &format!("{sample}\n[bare]\n[plain.Everything]"))]);
    assert_loads_back(&project, "game.qtn", "--data a.toml");
    for (case, _) in MEANT {
        let (project, layers) = farm(case, "--data");
        assert_loads_back(&project, "farm.qtn", &layers);
    }
}

#[test]
fn the_table_has_a_column_for_each_value() {
    let project = Project::new(&[
        (
            "u.qtn",
            "component Unit { Int32 Hp = 5; GameTimer Dash = 1s ready; list<FP> Odds; } component Boss {}",
        ),
        (
            "a.toml",
            "b.Unit = { dash = '2s running', odds = [0.5, 1] }\na = { Boss = true, Unit.hp = -3 }",
        ),
    ]);
    let table = "\u{feff}id,Unit.hp,Unit.dash,Unit.odds,Boss\na,-3,1s ready,[],TRUE\nb,5,2s running,0.5 | 1,\n";
    assert_eq!(assert_loads_back(&project, "u.qtn", "--data a.toml"), table);
}

#[test]
fn text_stays_text() {
    let texts = [
        "=1+1",
        "+x",
        "-x",
        "@x",
        "",
        " x",
        "#N/A",
        "007",
        "1,5",
        "a\"b",
        "a,b",
        "a\nb",
        "\u{1b}[2J",
        "Größe",
        "[]",
    ];
    let entry = |(at, text)| {
        (format!("p{at}"), serde_json::json!({ "Sign": { "text": text, "lines": [text] } }))
    };
    let data = serde_json::Value::from_iter(texts.iter().enumerate().map(entry)).to_string();
    let project = Project::new(&[
        ("u.qtn", "component Sign { String Text = \"x\"; list<String> Lines; }"),
        ("a.json", &data),
    ]);
    let table = assert_loads_back(&project, "u.qtn", "--data a.json");
    let is_formula =
        |cell: &str| cell.strip_prefix('"').unwrap_or(cell).starts_with(['=', '+', '-', '@']);
    assert!(!table.split([',', '\n']).any(is_formula) && !table.contains('\u{1b}'), "{table}");

    project.write("a.json", r#"{ "=A1": { "Sign": {} } }"#);
    assert!(project.run("export u.qtn --data a.json").errors.contains("would not stay text"));
}

#[test]
fn children_keep_their_order_their_children_and_their_references() {
    let data = r#"
        gun = { abstract = true, Gun.damage = 2, children.sight = {} }
        [tank]
        Gun.next = "turret.sight"
        children.turret = { extends = "gun", Gun = { damage = "times 3", next = "parent" } }
        children.aerial = {}
        [wreck.children]
        aerial = {}
        turret.Gun.damage = -1
    "#;
    let declarations = "component Gun { Int32 Damage; entity_ref Next; }";
    let project = Project::new(&[("u.qtn", declarations), ("a.toml", data)]);
    let table = assert_loads_back(&project, "u.qtn", "--data a.toml").replace("\"\"", "'");
    let turret = "'turret':{'Gun':{'damage':6,'next':'parent'},'children':{'sight':{}}}";
    assert!(table.contains(&format!("0,turret.sight,\"{{{turret},'aerial':{{}}}}\"")), "{table}");
}
