//! Keys and columns that set one item of a collection.

use crate::{Loaded, load, only_message, refusal};

const PARENT: &str = "[p.Everything]
    skills = ['1s ready', '2s', 'unset']
    digits = [1, 2]
    rack = [{ damage = 3, reload = '4s' }]
    holds = { Run = '1s', Idle = '2s' }
    caches = [[[1, 2], { damage = 5 }]]
    known = ['Idle']
    [p.Character]
    marks = 'Burning | Slowed'\n";

/// The checksum of `PARENT` with a child `c`.
fn patched(name: &str, text: &str) -> u64 {
    let files = [("base.toml", PARENT), ("child.toml", "c.extends = 'p'"), (name, text)];
    Loaded::from_files(files).unwrap().checksum()
}

#[test]
fn an_item_is_set_and_the_rest_are_kept_in_every_format() {
    let whole = "[c.Everything]\nskills = ['3s ready', '2s', '5s']\ndigits = [1, 4, 6, 7]
        rack = [{ damage = 6, reload = '4s' }, { damage = 9 }]\nholds = { Run = '1.5s', Idle = '2s', DoubleJump = '3s' }";
    let entries = [
        ("skills[0]", "3s"),
        ("skills[2]", "5s"),
        ("digits[3]", "7"),
        ("digits[2]", "6"),
        ("digits[1]", "times 2"),
        ("rack[0].damage", "plus 3"),
        ("rack[1].damage", "9"),
        ("holds[Run]", "plus 0.5s"),
        ("holds[double jump]", "3s"),
    ];
    let joined = |write: fn(&str, &str) -> String, between: &str| {
        entries.map(|(key, value)| write(key, value)).join(between)
    };
    let quoted = joined(|key, value| format!("{key:?}: {value:?}"), ", ");
    let files = [
        (
            "a.toml",
            format!(
                "[c.Everything]\n{}",
                joined(|key, value| format!("{key:?} = {value:?}"), "\n")
            ),
        ),
        ("a.json", format!("{{\"c\": {{\"Everything\": {{{quoted}}}}}}}")),
        ("a.ron", format!("(c: (Everything: {{{quoted}}}))")),
        (
            "a.yaml",
            format!("c:\n{}", joined(|key, value| format!("  Everything.{key}: {value}"), "\n")),
        ),
        (
            "a.csv",
            format!(
                "id,{}\nc,{}",
                joined(|key, _| format!("Everything.{key}"), ","),
                joined(|_, value| value.into(), ",")
            ),
        ),
    ];
    for (name, text) in files {
        assert_eq!(patched(name, &text), patched("a.toml", whole), "{text}");
    }
}

#[test]
fn other_kinds_of_item_equal_the_whole_value() {
    for (by_item, whole) in [
        (
            "Everything.'caches[{ row: 1, column: 2 }].damage' = 'plus 1'",
            "Everything.caches = [[[1, 2], { damage = 6 }]]",
        ),
        (
            "Everything = { 'known[Run]' = true, 'known[Idle]' = false }",
            "Everything.known = ['Run']",
        ),
        (
            "Character = { 'marks[Burning]' = false, 'marks[Hidden]' = true }",
            "Character.marks = 'Slowed | Hidden'",
        ),
        ("Everything = { 'digits[1]' = 9, digits = [5] }", "Everything.digits = [5, 9]"),
        ("Everything.'hands[1]'.damage = 'times 2'", "Everything.hands = [{}, { damage = 14 }]"),
        ("Everything.'waves[1]' = '2s'", "Everything.waves = ['1s', '2s']"),
        (
            "reset = ['Everything.skills[0]', 'Everything.holds[Run]']",
            "Everything = { skills = ['unset', '2s', 'unset'], 'holds[-]' = 'Run' }",
        ),
        ("reset = ['Everything.rack[0].damage']", "Everything.rack = [{ reload = '4s' }]"),
        ("'Everything.deals.Burn.damage' = 2", "Everything.deals.Burn.damage = 2"),
    ] {
        assert_eq!(
            patched("a.toml", &format!("[c]\n{by_item}")),
            patched("a.toml", &format!("[c]\n{whole}")),
            "{by_item}"
        );
    }
}

#[test]
fn keys_of_text_and_numbers_match_exactly() {
    timer_dsl::qtn! { component Shop { dictionary<String, Int32> Prices; dictionary<FP, Int32> Odds; } }
    let text = "id,Shop.prices[a.b],\"Shop.prices[\"\"A]\"\"]\",Shop.prices[A.b],Shop.odds[-1.5],Shop.odds[1.5]\na,1,2,3,4,5";
    let shop = timer_dsl::Prototypes::<Components>::from_text("a.csv", text).unwrap();
    let shop = shop.component::<Shop>("a").unwrap();
    assert_eq!(["a.b", "A]", "A.b"].map(|key| shop.prices[key]), [1, 2, 3]);
    assert!(shop.odds.into_values().eq([4, 5]));
}

#[test]
fn a_removal_inside_an_empty_option_leaves_it_empty() {
    timer_dsl::qtn! {
        struct Bag { list<Int32> Items; }
        union Carried { Bag Bag; FP Weight; }
        component Mule { Carried? Load; Bag? Spare; }
    }
    let text = "a.Mule = { 'load.Bag.items[-]' = 1, 'spare.items[-]' = 1 }";
    let loaded = timer_dsl::Prototypes::<Components>::from_text("a.toml", text).unwrap();
    assert_eq!(loaded.component::<Mule>("a"), Some(MulePrototype { load: None, spare: None }));
}

#[test]
fn a_column_for_an_item_sets_that_item_and_brackets_may_still_hold_a_unit() {
    let expected =
        load("a.toml", "a.Everything = { skills = ['unset', 'unset', '3s'], waves = ['4s'] }")
            .checksum();
    for header in ["skills[2] (s)", "skills [2] [s]", "Skills[ 2 ].seconds"] {
        let text = format!("id,Everything.{header},Everything.waves[s]\na,3,4");
        assert_eq!(load("a.csv", &text).checksum(), expected, "{header}");
    }
}

#[test]
fn an_item_that_cannot_be_set_is_an_error() {
    for (entries, cause) in [
        ("'digits[1]' = 1", "leaves a gap: the list's length is 0"),
        ("'skills[3]' = '1s'", "there is no item 3"),
        ("'digits[-1]' = 1", "an item's number"),
        ("'digits[0]' = 10", "outside the field's range"),
        ("'digits[0]' = 'plus 1'", "there is no such item"),
        ("'holds[Rnu]' = '1s'", "did you mean `Run`?"),
        ("'small[0]' = 1", "has no items"),
        ("'digits[0' = 1", "do not match"),
        ("'rack[0].dmage' = 1", "did you mean `damage`?"),
        ("'digits[0]' = 1\n'digits[00]' = 2", "`digits[0]` is given twice"),
        ("'rack[0].damage' = 1\n'rack[0]'.damage = 2", "`damage` is given twice"),
        ("digits[0] = 1", "goes in quotes"),
    ] {
        let error = refusal("a.toml", &format!("[a.Everything]\n{entries}"));
        assert!(only_message(&error).contains(cause), "{error}");
    }
}
