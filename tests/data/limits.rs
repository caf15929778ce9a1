//! Input past a limit is refused by name, and large input within them loads.

use crate::game::Character;
use crate::{Loaded, load, only_message, refusal, sample};

#[test]
fn a_file_past_64_mib_is_refused_on_disk_and_in_memory() {
    const SIZE: usize = (64 << 20) + 1;
    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("a.json")).unwrap().set_len(SIZE as u64).unwrap();
    assert!(only_message(&Loaded::load(folder.path()).unwrap_err()).contains("64 MiB"));
    assert!(
        only_message(&Loaded::from_files([("a.json", vec![0; SIZE])]).unwrap_err())
            .contains("64 MiB")
    );
}

mod many {
    macro_rules! components {
        ($($name:ident)*) => { timer_dsl::qtn! { $(component $name { Int32 X; })* } };
    }
    components!(
        A0 A1 A2 A3 A4 A5 A6 A7 B0 B1 B2 B3 B4 B5 B6 B7 C0 C1 C2 C3 C4 C5 C6 C7 D0 D1 D2 D3 D4 D5 D6 D7
        E0 E1 E2 E3 E4 E5 E6 E7 F0 F1 F2 F3 F4 F5 F6 F7 G0 G1 G2 G3 G4 G5 G6 G7 H0 H1 H2 H3 H4 H5 H6 H7
        Last
    );
}

#[test]
fn a_game_with_more_than_64_components_gets_just_those_that_are_set() {
    use many::{A1, Components, H7, Last};
    let text = "none = {}\nfew = { A1.x = 300, H7.x = 2, Last.x = -1 }";
    let loaded = timer_dsl::Prototypes::<Components>::from_text("a.toml", text).unwrap();
    let made = |id| loaded.materialize(id, &timer_dsl::Frame::new(60)).unwrap();
    let (a1, h7, last) = (Some(A1 { x: 300 }), Some(H7 { x: 2 }), Some(Last { x: -1 }));
    assert_eq!(made("few"), Components { a1, h7, last, ..Components::default() });
    assert_eq!(made("none"), Components::default());
}

#[test]
fn nesting_past_64_is_refused_in_every_format() {
    // The file's own table is the first level.
    let files = |depth: usize| {
        let (list, dots) = ("[".repeat(depth - 1) + &"]".repeat(depth - 1), ".k".repeat(depth - 2));
        [
            ("a.toml", format!("a = {list}")),
            ("a.toml", format!("a.k{dots} = 1")),
            ("a.json", format!("{{\"a\": {list}}}")),
            ("a.ron", format!("(a: {list})")),
            ("a.yaml", format!("a: {list}")),
            ("a.yaml", format!("a:\n{}x", "- ".repeat(depth - 1))),
            ("a.csv", format!("id,Character{dots}\na,1")),
        ]
    };
    for (depth, is_refused) in [(64, false), (65, true), (100_000, true)] {
        for (name, text) in files(depth) {
            let error = refusal(name, &text);
            assert_eq!(
                only_message(&error).contains("64 levels"),
                is_refused,
                "{depth} in {name}: {error}"
            );
        }
    }
}

#[test]
fn aliases_cannot_expand_without_bound_in_size_or_depth() {
    let levels = |count: usize, items: usize| {
        let level =
            |at: usize| format!("  - &l{} [{}]\n", at + 1, format!("*l{at}, ").repeat(items));
        format!("a:\n  - &l0 x\n{}", (0..count).map(level).collect::<String>())
    };
    assert!(
        only_message(&refusal("a.yaml", &levels(30, 9))).contains("aliases in this file expand")
    );
    assert!(only_message(&refusal("a.yaml", &levels(100, 1))).contains("64 levels"));
}

#[test]
fn a_chain_of_ten_thousand_parents_loads_and_as_a_cycle_has_a_short_message() {
    let chain: String = (0..10_000).map(|at| format!("p{at}.extends = 'p{}'\n", at + 1)).collect();
    let loaded = load("a.toml", &format!("{chain}p10000.Character.health = 7"));
    assert_eq!(loaded.component::<Character>("p0").unwrap().health, 7);
    let error = refusal("a.toml", &format!("{chain}p10000.extends = 'p0'"));
    assert!(only_message(&error).contains("p9 -> 9981 more -> p9991"), "{error}");
}

#[test]
fn a_lattice_of_diamonds_loads() {
    let level = |at: usize| {
        let parents = format!("extends = ['l{0}', 'r{0}']", at + 1);
        format!("l{at} = {{ {parents}, Character.score = {at} }}\nr{at}.{parents}\n")
    };
    let text = (0..2000).map(level).collect::<String>() + "l2000.Character.health = 7\n[r2000]";
    let top = load("a.toml", &text).component::<Character>("r0").unwrap();
    assert_eq!((top.health, top.score), (7, 1));
}

#[test]
fn a_small_file_cannot_ask_for_unbounded_memory() {
    let children: String = (0..600).map(|at| format!("c{at},p,\n")).collect();
    let text = format!("id,extends,Everything.story\np,,{}\n{children}", "x".repeat(1 << 20));
    assert!(only_message(&refusal("a.csv", &text)).contains("512 MiB"));
}

#[test]
fn a_load_stops_at_the_first_edited_list_that_passes_the_limit() {
    timer_dsl::qtn! { component Book { list<String> Pages; } }
    let children: String = (0..900).map(|at| format!("c{at},p,,y\n")).collect();
    let text = format!("id,extends,pages,pages[+]\np,,{},\n{children}", "x".repeat(1 << 20));
    let error = timer_dsl::Prototypes::<Components>::from_text("a.csv", &text).unwrap_err();
    let lines = Vec::from_iter(error.problems().iter().map(|problem| problem.line()));
    assert!(lines.iter().all(|line| *line == lines[0]), "{lines:?}");
    assert!(error.problems()[0].message().contains("512 MiB"));
}

#[test]
fn problems_past_ten_thousand_are_counted() {
    let rows: String = (0..10_500).map(|at| format!("p{at},x\n")).collect();
    let error = refusal("a.csv", &format!("id,Character.health\n{rows}"));
    assert_eq!((error.problems().len(), error.unlisted()), (10_000, 500));
}

#[test]
fn damaged_files_load_or_give_a_report() {
    const PIECES: &[u8] = b"[]{}()\"',:;=.#&*!|-\\\n\t e09\0\xc3\xff";
    let mut random = fastrand::Rng::with_seed(4);
    for extension in ["toml", "json", "ron", "yaml", "csv"] {
        let clean = sample(extension).into_bytes();
        for _ in 0..400 {
            let mut bytes = clean.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                match random.u8(..8) {
                    0 => bytes.truncate(at + 1),
                    1..4 => bytes.insert(at, PIECES[random.usize(..PIECES.len())]),
                    _ => bytes[at] = PIECES[random.usize(..PIECES.len())],
                }
            }
            match Loaded::from_files([(format!("a.{extension}"), bytes)]) {
                Ok(loaded) => assert!(loaded.ids().all(|id| loaded.prototype(id).is_ok())),
                Err(error) => {
                    assert!(error.to_string().contains(&format!("a.{extension}:")), "{error}")
                }
            }
        }
    }
}

#[test]
fn a_list_too_long_for_the_yaml_parser_is_refused_before_parsing() {
    for item in ["1,", "1 #\n", "%a\n", "---\n"] {
        let text = format!("{{a: {{Everything: {{digits: [\n{}]}}}}}}", item.repeat(5_000_000));
        assert!(only_message(&refusal("a.yaml", &text)).contains("limit of 5,000,000"));
    }
}

#[test]
fn the_first_of_ten_thousand_misspelt_ids_get_hints() {
    let rows: String = (0..10_000).map(|at| format!("unit_{at},unti_{at}\n")).collect();
    let error = refusal("a.csv", &format!("id,extends\n{rows}"));
    let messages: Vec<_> = error.problems().iter().map(|problem| problem.message()).collect();
    assert_eq!(messages[9], "there is no prototype `unti_9`: did you mean `unit_9`?");
    assert_eq!(messages[9_999], "there is no prototype `unti_9999`");
}

#[test]
fn a_row_of_too_many_cells_is_refused() {
    let wide = ",".repeat(1 << 20);
    for text in [format!("id{wide}"), format!("id,health\na{wide}")] {
        assert!(only_message(&refusal("a.csv", &text)).contains("limit of 1,048,576 cells"));
    }
}

#[test]
#[ignore = "slow"]
fn a_prototype_of_too_many_values_is_refused() {
    let text = format!("{{a: {{Everything: {{digits: [{}]}}}}}}", "1,".repeat(1 << 24));
    assert!(only_message(&refusal("a.json", &text)).contains("limit of 16,777,216 values"));
}
