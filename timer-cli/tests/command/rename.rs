//! `qtn rename` and `qtn refs`

use std::fs;

use crate::{Project, SAMPLES};

const DECLARED: &str = "\
#define MAX 9
enum Mood { Calm, Angry }
/// A fighter.
singleton component Unit { [Range(1, MAX)] Int32 MaxHp = MAX; Mood Now = Mood.Calm; Gun Main; }
struct Gun { Int32 MaxHp; prototype_ref<Unit> Owner; }
event Hit { Gun By; }
event Crit : Hit {}
";

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::new(&[
        ("qtn.toml", "declarations = 'game.qtn'\ndata = 'data'"),
        ("game.qtn", DECLARED),
    ]);
    files.iter().for_each(|(name, text)| project.write(&format!("data/{name}"), text));
    project
}

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path().join(name)).unwrap()
}

#[track_caller]
fn rename(project: &Project, names: &str) {
    let ran = project.run(&format!("rename {names}"));
    assert_eq!(ran.status, 0, "{}", ran.errors);
}

#[test]
fn an_id_gains_formerly_in_the_layout_of_its_file() {
    for (extension, before, after) in [
        (
            "toml",
            "# orc\r\n[orc] # big\r\n[orc.Unit]\r\n",
            "# orc\r\n[ogre] # big\r\nformerly = \"orc\"\r\n[ogre.Unit]\r\n",
        ),
        (
            "toml",
            "[orc.Unit]\n[orc.Unit.main]\nowner = 'orc'",
            "[ogre]\nformerly = \"orc\"\n\n[ogre.Unit]\n[ogre.Unit.main]\nowner = 'ogre'",
        ),
        (
            "toml",
            "'orc'.Unit.now = 'Calm'\norc.Unit.max_hp = 2",
            "'ogre'.formerly = \"orc\"\n'ogre'.Unit.now = 'Calm'\nogre.Unit.max_hp = 2",
        ),
        ("toml", "[orc.Unit]\n[orc]", "[ogre.Unit]\n[ogre]\nformerly = \"orc\""),
        ("toml", "orc = { Unit = true }", "ogre = { formerly = \"orc\", Unit = true }"),
        ("toml", "orc.formerly = 'imp'", "ogre.formerly = ['imp', \"orc\"]"),
        ("toml", "orc.formerly = 'ogre'", "ogre.formerly = 'orc'"),
        (
            "json",
            "{\n \"orc\": {\n  \"Unit\": {}\n }\n}",
            "{\n \"ogre\": {\n  \"formerly\": \"orc\",\n  \"Unit\": {}\n }\n}",
        ),
        (
            "json",
            "\u{feff}{\"orc\": {\"formerly\": [\"imp\"]}}",
            "\u{feff}{\"ogre\": {\"formerly\": [\"orc\", \"imp\"]}}",
        ),
        ("ron", "{ \"orc\": () } // orc", "{ \"ogre\": (formerly: \"orc\") } // orc"),
        (
            "yaml",
            "orc:\n    # é\n    Unit:\nb: {extends: orc}",
            "ogre:\n    formerly: orc\n    # é\n    Unit:\nb: {extends: ogre}",
        ),
        ("yaml", "orc: {Unit: {}}", "ogre: {formerly: orc, Unit: {}}"),
        ("yaml", "orc:\n  formerly:\n  - imp", "ogre:\n  formerly:\n  - orc\n  - imp"),
        (
            "csv",
            "Units\nid;extends;now;notes\norc;;Calm;\"a\nb\"\nb;orc;;\n",
            "Units\nid;extends;now;notes;formerly\nogre;;Calm;\"a\nb\";orc\nb;ogre;;;\n",
        ),
        ("csv", "id,formerly,now\norc,,Calm", "id,formerly,now\nogre,orc,Calm"),
        ("csv", "id,formerly\norc,imp", "id,formerly\nogre,imp | orc"),
    ] {
        let name = format!("a.{extension}");
        let project = project(&[(&name, before)]);
        rename(&project, "orc ogre");
        assert_eq!(read(&project, &format!("data/{name}")), after);
    }
}

#[test]
fn a_field_is_renamed_in_each_spelling_and_no_other_of_its_name() {
    let files = [
        (
            "a.toml",
            "[a.Unit] # max_hp\nmax_hp = 2\nmain.max_hp = 3\n[b]\nreset = ['Unit.MaxHp']",
            "[a.Unit] # max_hp\nhit_points = 2\nmain.max_hp = 3\n[b]\nreset = ['Unit.HitPoints']",
        ),
        (
            "b.csv",
            "id,Max HP (hp),Unit.main.max_hp\nc,1,2",
            "id,HitPoints (hp),Unit.main.max_hp\nc,1,2",
        ),
        ("c.yaml", "d: { 'Unit.max_hp': 4 }", "d: { 'Unit.hit_points': 4 }"),
    ];
    let project = project(&files.map(|(name, before, _)| (name, before)));
    project.write("old.qtn", DECLARED);
    project.write("mod.toml", "a.Unit.max_hp = 5");
    rename(&project, "Unit.max_hp hit_points");
    files
        .iter()
        .for_each(|(name, _, after)| assert_eq!(read(&project, &format!("data/{name}")), *after));
    let declared =
        DECLARED.replace("Int32 MaxHp =", "[FormerlySerializedAs(\"MaxHp\")] Int32 HitPoints =");
    assert_eq!(read(&project, "game.qtn"), declared);
    assert_eq!(project.run("check --against old.qtn --data data --data mod.toml").status, 0);
}

#[test]
fn types_variants_and_constants_are_renamed_wherever_they_stand() {
    let project = project(&[("a.ron", "(a: (unit: Unit(now: Calm, main: Gun(owner: \"a\"))))")]);
    for names in
        ["Unit Hero", "Gun Rifle", "Mood.Calm Idle", "Mood Temper", "MAX MOST", "EventHit Blow"]
    {
        rename(&project, names);
    }
    let former = |name| format!("[FormerlySerializedAs(\"{name}\")]");
    let [mood, calm, unit, gun, hit] = ["Mood", "Calm", "Unit", "Gun", "Hit"].map(former);
    let declared = format!(
        "#define MOST 9\n{mood}\nenum Temper {{ {calm} Idle, Angry }}\n/// A fighter.\n{unit}\n\
        singleton component Hero {{ [Range(1, MOST)] Int32 MaxHp = MOST; Temper Now = Temper.Idle; Rifle Main; }}\n\
        {gun}\nstruct Rifle {{ Int32 MaxHp; prototype_ref<Hero> Owner; }}\n{hit}\nevent Blow {{ Rifle By; }}\nevent Crit : Blow {{}}\n"
    );
    assert_eq!(read(&project, "game.qtn"), declared);
    assert_eq!(
        read(&project, "data/a.ron"),
        "(a: (hero: Hero(now: Idle, main: Rifle(owner: \"a\"))))"
    );
}

#[test]
fn a_file_in_utf_16_stays_so() {
    let utf_16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let project = project(&[]);
    project.write("data/a.csv", utf_16("id\tnow\r\nb\tCalm\r\n"));
    rename(&project, "Unit.now Mind");
    assert_eq!(
        fs::read(project.path().join("data/a.csv")).unwrap(),
        utf_16("id\tmind\r\nb\tCalm\r\n")
    );
}

#[test]
fn a_rename_that_cannot_be_whole_changes_nothing() {
    let text = "a.Character.score = 1\nc.Character.drops = 'd'\n[d]\n";
    let project =
        project(&[("a.toml", text), ("b.yaml", "e: { Character: { drops: d, haste: 2 } }")]);
    project.write("game.qtn", fs::read(format!("{SAMPLES}/game.qtn")).unwrap());
    project
        .write("data/units.xlsx", fs::read(format!("{SAMPLES}/workbooks/openpyxl.xlsx")).unwrap());
    let locked = project.path().join("data/b.yaml");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(locked, permissions).unwrap();
    let declared = read(&project, "game.qtn");
    for (names, cause) in [
        ("a x", "units.xlsx:Sheet!A2"),
        ("Character.health Hp", "in a workbook"),
        ("Character.score Speed", "declared twice"),
        ("c d", "is taken"),
        ("c x.y", "is no name"),
        ("d null", "nothing was changed"),
        ("d x", "read-only"),
        ("Character.scor X", "did you mean `Character.score`?"),
    ] {
        let ran = project.run(&format!("rename {names}"));
        assert!(ran.status == 1 && ran.errors.contains(cause), "{names}: {}", ran.errors);
        assert_eq!([read(&project, "game.qtn"), read(&project, "data/a.toml")], [&declared, text]);
        assert_eq!(fs::read_dir(project.path().join("data")).unwrap().count(), 3);
    }
}

#[test]
fn refs_lists_each_use_with_its_line() {
    let project = project(&[("a.toml", "[orc.Unit]\nmax_hp = 2\n[chief]\nextends = 'orc'")]);
    let listed = project.run("refs orc").out.replace('\\', "/");
    assert_eq!(
        listed,
        "data/a.toml:1:2: [orc.Unit]\ndata/a.toml:4:12: extends = 'orc'\n2 references\n"
    );
    let references =
        project.run("refs game.qtn --data data Unit.MaxHp --format json").json()["references"]
            .take();
    assert_eq!(
        [&references[0]["declares"], &references[1]["line"]],
        [&serde_json::json!(true), &2.into()]
    );
}
