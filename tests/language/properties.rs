//! What holds for any input.

use fastrand::Rng;
use timer_syntax::{Checked, check_text, check_tokens};

const EVERY: &str = include_str!("qtn/every/construct.qtn");
const HABITS: &str = include_str!("qtn/habits/Kart.qtn");

fn use_all_of(checked: &Checked) -> String {
    checked.model.prototype_schema();
    checked.model.state_schema();
    checked.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

#[test]
fn mangled_input_never_panics_and_errors_lie_inside_it() {
    let mut random = Rng::with_seed(1);
    for round in 0..1500 {
        let source = [EVERY, HABITS][round % 2].as_bytes();
        let mut bytes = source.to_vec();
        for _ in 0..random.usize(1..8) {
            let at = random.usize(..=bytes.len());
            let end = (at + random.usize(..30)).min(bytes.len());
            let from = random.usize(..source.len() - 30);
            let with = match random.u8(..4) {
                0 => vec![random.u8(..)],
                1 => source[from..from + random.usize(..30)].to_vec(),
                2 => vec![random.choice(*b"{}[]()<>;,=#\"/*-.").unwrap(); random.usize(1..4)],
                _ => Vec::new(),
            };
            bytes.splice(at..end, with);
        }
        let checked = check_text("a.qtn", &bytes);
        use_all_of(&checked);
        let lines = bytes.split(|byte| b"\r\n".contains(byte)).count();
        assert!(checked.diagnostics.iter().all(|diagnostic| diagnostic.line().unwrap() <= lines));
        if let Ok(tokens) = String::from_utf8_lossy(&bytes).parse() {
            use_all_of(&check_tokens(tokens));
        }
    }
}

#[track_caller]
fn assert_same_both_ways(text: &str) {
    let (file, inline) =
        (check_text("a.qtn", text.as_bytes()), check_tokens(text.parse().unwrap()));
    assert_eq!(
        file.errors().chain(inline.errors()).count(),
        0,
        "{text}\n{}{}",
        use_all_of(&file),
        use_all_of(&inline)
    );
    assert_eq!(format!("{:?}", file.model), format!("{:?}", inline.model), "{text}");
}

fn random_field(random: &mut Rng, name: usize, declared: usize) -> String {
    const TYPED: &[(&str, &[&str])] = &[
        ("Int32", &["-7", "0x1F", "1_000", "N", "N * 2 + 1", "1 << 4"]),
        ("FP", &["1.1", "-0.25", "3", "1/3", "2.5f", "1.5e-2"]),
        (
            "GameTimer",
            &[
                "2s",
                "1.5s ready",
                "30 ticks",
                "N frames",
                "2m 30s",
                "1:05",
                "\"90 ticks\"",
                "unset",
            ],
        ),
        ("Span", &["250ms", "1.5 seconds"]),
        ("Scale", &["0.5", "2/3"]),
        ("bool", &["true"]),
        ("QString<32>", &[r#""a\"b\\c\n""#, r#""\u{e9} \x41""#, r##"r#"raw "q""#"##]),
        ("FPVector2?", &["(1, -2.5)", "null"]),
        ("array<Byte>[N]", &["[1, 2]", "9"]),
        ("Mode", &["On", "Mode.Off", "Mode::On"]),
        ("dictionary<Mode, list<FP?>>", &[]),
    ];
    const NOTES: &[&str] = &[
        "",
        "/// Docs with \"quotes\" and \\.\n///\n///  Indented.\n",
        "/** In a block. */",
        "//// No docs.\n",
        "[Header(\"A, B\"), DrawIf(\"X\", -1, Compare.Less)]",
        "[Tooltip(\"Tip\")] [ExcludeFromPrototype]",
        "[FormerlySerializedAs(\"Old\")] #[allow(unused, reason = \"]\")]",
    ];
    let notes = random.choice(NOTES).unwrap();
    if declared > 0 && random.u8(..5) == 0 {
        return format!("{notes} list<Type{}> Field{name};", random.usize(..declared));
    }
    let (ty, defaults) = random.choice(TYPED).unwrap();
    let default =
        random.choice(*defaults).filter(|_| random.bool()).map(|value| format!(" = {value}"));
    format!("{notes} {ty} Field{name}{};", default.unwrap_or_default())
}

#[test]
fn what_can_be_written_both_inline_and_in_a_file_gives_one_model() {
    assert_same_both_ways(EVERY);
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let mut text =
            "#pragma max_players N\n#define N 2\n#pragma bevy\nenum Mode : Byte { Off, On = N }\n"
                .to_owned();
        for declared in 0..random.usize(1..6) {
            let keyword = random.choice(["component", "singleton component", "Struct"]).unwrap();
            let gap = random.choice([" ", "\n", "\t/* gap */"]).unwrap();
            let fields: Vec<String> = (0..random.usize(..6))
                .map(|name| random_field(&mut random, name, declared))
                .collect();
            text += &format!("{keyword} Type{declared}{gap}{{{}}}{gap}", fields.join(gap));
        }
        assert_same_both_ways(&text);
    }
}

#[test]
fn losing_any_one_semicolon_or_closing_brace_is_one_error() {
    for (at, sign) in EVERY.match_indices([';', '}']) {
        let checked = check_text("a.qtn", [&EVERY[..at], &EVERY[at + 1..]].concat().as_bytes());
        assert_eq!(
            checked.errors().count(),
            1,
            "without the {sign} at {at}:\n{}",
            use_all_of(&checked)
        );
    }
}

#[test]
fn a_half_typed_declaration_leaves_the_others_whole() {
    let typed = "[Serializable] component Pet { [Range(0, 9)] array<Int32>[2] Age = 1; GameTimer Nap = 2s ready; }";
    for end in 0..typed.len() {
        let text =
            format!("struct Before {{ FP A; }}\n{}\nstruct After {{ Before B; }}", &typed[..end]);
        let model = check_text("a.qtn", text.as_bytes()).model;
        let fields = |name: &str| {
            model
                .types
                .iter()
                .find(|declared| declared.name.text == name)
                .map(|declared| declared.fields().count())
        };
        assert_eq!((fields("Before"), fields("After")), (Some(1), Some(1)), "{text}");
    }
}

#[test]
fn endless_nesting_is_refused_by_name() {
    const MANY: usize = 5000;
    let chain = |link: fn(usize) -> String| (0..MANY).map(link).collect::<String>();
    let inputs = [
        format!("struct A {{ {}FP B; }}", "list<".repeat(MANY)),
        format!("struct A {{ FP{} B; }}", "?".repeat(MANY)),
        format!("#define A {}1", "(".repeat(MANY)),
        format!("#define A {}1", "-".repeat(MANY)),
        format!("#[a{}{}] struct A {{}}", "(".repeat(MANY), ")".repeat(MANY)),
        chain(|n| format!("#define C{n} C{}\n", n + 1)) + &format!("#define C{MANY} 1"),
        chain(|n| format!("struct S{n} {{ S{} Next; }}\n", n + 1))
            + &format!("struct S{MANY} {{}}"),
        chain(|n| format!("struct S{} {{ S{n} Next; }}\n", n + 1)) + "struct S0 {}",
        chain(|n| format!("event E{} : E{n} {{}}\n", n + 1)) + "event E0 {}",
    ];
    for input in inputs {
        let messages = use_all_of(&check_text("a.qtn", input.as_bytes()));
        assert!(messages.contains("64 deep"), "{input:.60}: {messages:.300}");
    }
    let linked = chain(|n| format!("component S{n} {{ list<S{}> Next; }}\n", (n + 1) % MANY));
    assert_eq!(use_all_of(&check_text("a.qtn", linked.as_bytes())), "");
}
