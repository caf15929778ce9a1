//! Files as editors and spreadsheets save them give the clean file's result.

use timer_dsl::{Span, fp};

use crate::{Loaded, character, load, only_message, sample};

#[test]
fn encodings_and_line_ends_change_nothing() {
    for extension in ["toml", "json", "ron", "yaml", "csv"] {
        let (name, clean) = (format!("A.{}", extension.to_uppercase()), sample(extension));
        let notepad = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let saved: [Vec<u8>; 6] = [
            notepad.clone().into(),
            notepad.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            notepad.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            clean.replace('\n', "\r").into(),
            clean.trim_end().into(),
            format!("{clean}\n\n\x1a").into(),
        ];
        for (way, bytes) in saved.iter().enumerate() {
            let loaded = Loaded::from_files([(&name, bytes)]).unwrap();
            assert_eq!(loaded.checksum(), load(&name, &clean).checksum(), "{name}, way {way}");
        }
    }
}

#[test]
fn utf_32_and_utf_16_with_no_mark_are_refused_by_name() {
    for extension in ["toml", "json", "ron", "yaml", "csv"] {
        let (name, clean) = (format!("a.{extension}"), sample(extension));
        let marked = format!("\u{feff}{clean}");
        let saved: [Vec<u8>; 4] = [
            clean.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            clean.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
            marked.chars().flat_map(|letter| u32::from(letter).to_be_bytes()).collect(),
        ];
        for bytes in saved {
            let error = Loaded::from_files([(&name, bytes)]).unwrap_err();
            assert_eq!(error.problems()[0].file(), name);
            assert!(only_message(&error).contains("UTF-16 with no byte order mark"), "{error}");
        }
    }
}

#[test]
fn a_legacy_code_page_is_refused_only_where_it_would_spoil_a_value() {
    assert!(Loaded::from_files([("a.toml", b"# caf\xe9\n[a]")]).is_ok());
    let error = Loaded::from_files([("a.csv", b"id,Character.name\na,H\xe4uptling")]).unwrap_err();
    assert!(only_message(&error).contains("save the file as UTF-8"));
}

#[test]
fn numbers_and_booleans_may_be_quoted() {
    let read = character(
        "a.json",
        r#"{"a": {"Character": {"health": " 12 ", "speed": "1.5", "is_boss": "TRUE", "score": 3.0}}}"#,
    );
    assert_eq!((read.health, read.speed, read.is_boss, read.score), (12, fp!(1.5), true, 3));
}

#[test]
fn a_decimal_comma_under_a_header_in_seconds() {
    let read = character("a.csv", "id;Character.skill_cooldown (s)\na;1,5");
    assert_eq!(read.skill_cooldown.span(), Some(Span::seconds(1.5)));
}

#[test]
fn a_sheet_is_the_same_however_it_was_exported() {
    const HEADER: &str = "id,Character.dash,Character.speed,Character.health,Character.is_boss";
    let clean = load("a.csv", &format!("{HEADER}\na,1.5s,-0.25,25000,true\n")).checksum();
    let with = |delimiter: &str| HEADER.replace(',', delimiter);
    let exports = [
        format!("{}\na;1,5s;-0,25;25.000;WAHR", with(";")),
        format!("sep=;\n{}\na;1.5 s;-0.25;25,000;TRUE", with(";")),
        format!("{}\na\t1,5s\t−0,25\t25\u{a0}000\tyes", with("\t")),
        format!("{HEADER}\n\"a\",\"1,5s\",\"-0,25\",\"25 000\",\"1\""),
        format!("{HEADER}\na,1.5s,-25%,\"25,000\",True"),
        format!("{HEADER}\na,1.5s,-2.5E-01,2.50E+04,true"),
        format!(" {} \n  a , \"1.5s\" , -0.25 ,25000.00,true  ", with(" , ")),
        format!("Monsters; v2,,,,\nID\n\n{HEADER}\n,,,,\n  \na,1.5s,-0.25,25000,true\n,,,,\n\n"),
        format!("{HEADER},,\n# bosses\na,1.5s,-0.25,25000,true,,\n{HEADER},,"),
        format!("# owner,{HEADER},Notes\nKim,a,1.5s,-0.25,25000,true,\"too\n\"\"strong\"\"\""),
        format!("{HEADER},Character.name\na,1.5s,-0.25,25000,true"),
        "character.IS BOSS,ID,Character . Speed,Character.Dash （s）,character.health\nTRUE,a,-0.25,1.5,25000".into(),
    ];
    for text in exports {
        assert_eq!(load("a.csv", &text).checksum(), clean, "{text}");
    }
}

#[test]
fn three_decimals_are_a_fraction_under_the_files_own_mark() {
    for text in [
        "id,Character.speed\na,1.125",
        "id;Character.speed\na;1,125",
        "id;Character.speed\na;1.125\nb;0.5",
    ] {
        assert_eq!(character("a.csv", text).speed, fp!(1.125), "{text}");
    }
}
