//! A cell means what the designer sees, and a sheet is a table only if it looks like one.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::{Loaded, load, only_message};

/// A cell's `s` is its place here.
const FORMATS: [&str; 7] = ["General", "0_%", "d/m/yy", "h:mm", "mm:ss", "[Red]0.0%", "000"];

fn zipped(parts: Vec<(String, String)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Rows of cells with `|` between them. A cell is a number, a text, or its own XML.
fn rows(table: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        _ if text.starts_with('<') => text.into(),
        _ if text.is_empty() => "<c/>".into(),
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let row = |line: &str| format!("<row>{}</row>", String::from_iter(line.split('|').map(cell)));
    format!("<sheetData>{}</sheetData>", String::from_iter(table.lines().map(row)))
}

/// `settings` follow the list of sheets, each of which is a name and its XML.
fn xlsx(sheets: &[(&str, String)], settings: &str) -> Vec<u8> {
    with_formats(sheets, settings, &FORMATS)
}

fn with_formats(sheets: &[(&str, String)], settings: &str, formats: &[&str]) -> Vec<u8> {
    let link = |id: &str, kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationship Id='{id}' Type='{kind}' Target='{target}'/>")
    };
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (at, (name, xml)) in (1..).zip(sheets) {
        parts.push((
            format!("xl/worksheets/sheet{at}.xml"),
            format!("<worksheet>{xml}</worksheet>"),
        ));
        listed += &format!("<sheet name='{name}' r:id='s{at}'/>");
        links += &link(&format!("s{at}"), "worksheet", &format!("worksheets/sheet{at}.xml"));
    }
    let (formats, styles): (String, String) = (164..)
        .zip(formats)
        .map(|(id, code)| {
            (
                format!("<numFmt numFmtId='{id}' formatCode='{code}'/>"),
                format!("<xf numFmtId='{id}'/>"),
            )
        })
        .unzip();
    let fixed = [
        (
            "_rels/.rels",
            format!(
                "<Relationships>{}</Relationships>",
                link("w", "officeDocument", "xl/workbook.xml")
            ),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook><sheets>{listed}</sheets>{settings}</workbook>")),
        (
            "xl/styles.xml",
            format!(
                "<styleSheet><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>"
            ),
        ),
    ];
    parts.extend(fixed.map(|(name, xml)| (name.into(), xml)));
    zipped(parts)
}

fn one_sheet(table: &str) -> Vec<u8> {
    xlsx(&[("Units", rows(table))], "")
}

#[track_caller]
fn assert_means(workbook: Vec<u8>, toml: &str) {
    let loaded = Loaded::from_files([("a.xlsx", workbook)]).unwrap();
    assert_eq!(loaded.checksum(), load("a.toml", toml).checksum(), "{toml}");
}

#[track_caller]
fn assert_refused(workbook: Vec<u8>, cell: &str, cause: &str) {
    let error = Loaded::from_files([("a.xlsx", workbook)]).unwrap_err();
    assert!(only_message(&error).contains(cause) && error.to_string().contains(cell), "{error}");
}

#[test]
fn a_number_is_what_its_format_shows() {
    for (field, cell, meant) in [
        ("name", "<c s='6'><v>7</v></c>", "name = '007'"),
        ("health", "<c s='6'><v>7</v></c>", "health = 7"),
        ("health", "28.99999999999996", "health = 29"),
        ("speed", "<c><f>1.1-1-0.1</f><v>8.3E-17</v></c>", "speed = 0"),
        ("speed (%)", "<c s='1'><v>40</v></c>", "speed = 0.4"),
        ("speed (%)", "<c s='5'><v>0.4</v></c>", "speed = 0.4"),
        ("stun", "<c s='4'><v>0.00208333333333333</v></c>", "stun = '3m'"),
        ("stun (ms)", "<c t='d'><v>00:02:15.5</v></c>", "stun = '135.5s'"),
    ] {
        assert_means(one_sheet(&format!("id|{field}\na|{cell}")), &format!("a.Character.{meant}"));
    }
}

/// One cell as Excel stores it, by its format, and as OpenDocument does, by the text that it shows.
fn formatted(header: &str, value: f64, format: &str, shown: &str) -> [Vec<u8>; 2] {
    let table = rows(&format!("id|{header}\na|<c s='1'><v>{value}</v></c>"));
    let text = |text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    let kind = if format.contains("0%") { "percentage" } else { "float" };
    let content = format!(
        "<office:spreadsheet><table:table table:name='Units'><table:table-row>{}{}</table:table-row>\
        <table:table-row>{}<table:table-cell office:value-type='{kind}' office:value='{value}'>\
        <text:p>{shown}</text:p></table:table-cell></table:table-row></table:table></office:spreadsheet>",
        text("id"),
        text(header),
        text("a"),
    );
    [
        with_formats(&[("Units", table)], "", &["General", &format.replace('<', "&lt;")]),
        zipped([("content.xml".into(), content)].into()),
    ]
}

#[test]
fn a_format_gives_text_its_zeros_and_words_and_a_number_its_unit() {
    for (header, value, format, shown, meant) in [
        ("name", 1.0, r#""orc_"00"#, "orc_01", "name = 'orc_01'"),
        ("name", 7.0, r#""v1_"00"#, "v1_07", "name = 'v1_07'"),
        ("name", 7.0, "GENERAL", "7", "name = '7'"),
        ("name", 7.0, "[Blue]", "7", "name = '7'"),
        ("score", 7.0, r#""-> "0"#, "-> 7", "score = 7"),
        ("name", 1.1, "0.00", "1.10", "name = '1.10'"),
        ("stun (s)", 500.0, r#"0" ms""#, "500 ms", "stun = '0.5s'"),
        ("stun (s)", 2.0, r#"General\ \m\i\n"#, "2 min", "stun = '120s'"),
        ("stun", 1.25, r#"0.0"s""#, "1.3s", "stun = '1.25s'"),
        ("stun", 1500.0, r#"[<100]0"s";#,##0"ms""#, "1,500ms", "stun = '1.5s'"),
        ("stun", 15.0, r#"[<100]0"s";#,##0"ms""#, "15s", "stun = '15s'"),
        ("stun (ms)", 1500.0, r#"0.0," s""#, "1.5 s", "stun = '1.5s'"),
        ("stun (ms)", 500.0, r#"0.00," s""#, "0,50 s", "stun = '0.5s'"),
        ("stun (ms)", 1500.0, "#,##0", "1,500", "stun = '1.5s'"),
        ("score", 1500.0, "#,##0", "1,500", "score = 1500"),
        ("stun (ms)", 1500.0, "#,##0", "1.500", "stun = '1.5s'"),
        ("stun (s)", 2.0, r#"0" min ready""#, "2 min ready", "stun = '120s ready'"),
        ("stun (s)", 130.0, r#"0":"00"#, "1:30", "stun = '90s'"),
        ("stun (s)", 0.125, ".0", ".1", "stun = '0.125s'"),
        ("name", 1500.0, "000-000", "001-500", "name = '001-500'"),
        ("score", 1500.0, "000-000", "001-500", "score = 1500"),
        ("speed", 0.5, "# ?/?", "1/2", "speed = 0.5"),
        ("speed", 25.0, r#"0"%""#, "25%", "speed = 0.25"),
        ("speed (base)", 25.0, r#"0"%""#, "25%", "speed = 0.25"),
        ("speed (%)", 250.0, r#"0"‰""#, "250‰", "speed = 0.25"),
        ("speed", 0.125, "0.00%", "12.50%", "speed = 0.125"),
        ("speed", 1.5, r#"0.0"x""#, "1.5x", "speed = 1.5"),
        ("speed", 1.5, r#"0.00" m""#, "1,50 m", "speed = 1.5"),
        ("speed", 2.0, "0.00E+00", "2.00E+00", "speed = 2"),
        ("score", 1200.0, r#"[$$-409]#,##0.00"#, "$1,200.00", "score = 1200"),
        ("score", 12000.0, r#"0,"k""#, "12k", "score = 12000"),
        ("score", 5.0, r#""Lv "0"#, "Lv 5", "score = 5"),
        ("score", -5.0, "0_);[Red](0)", "(5)", "score = -5"),
        ("score", -5.0, "+0;-0", "-5", "score = -5"),
        ("score", -5.0, "0;[Red]0", "5", "score = -5"),
        ("score", 0.0, r#"0;-0;"-"??"#, "-", "score = 0"),
        ("score", 0.0, "#,###", "", "score = 0"),
        ("is_boss", 0.0, r#"0;-0;"-"??"#, "-", "is_boss = false"),
    ] {
        for workbook in formatted(header, value, format, shown) {
            assert_means(workbook, &format!("a.Character.{meant}"));
        }
    }
}

#[test]
fn a_format_that_shows_a_change_is_read_as_that_text() {
    let over_base = |workbook: Vec<u8>| {
        let folder = tempfile::tempdir().unwrap();
        let layers = ["a.toml", "b.xlsx"].map(|name| folder.path().join(name));
        std::fs::write(&layers[0], "a.Character = { score = 100, speed = 4 }").unwrap();
        std::fs::write(&layers[1], workbook).unwrap();
        Loaded::load_layers(layers)
    };
    for (value, format, shown, score) in [
        (10.0, r#""plus "0"#, "plus 10", 110),
        (-10.0, r#""plus "0"#, "-plus 10", 90),
        (-10.0, r#""plus "0;"minus "0"#, "minus 10", 90),
    ] {
        let meant = load("a.toml", &format!("a.Character = {{ score = {score}, speed = 4 }}"));
        for workbook in formatted("score", value, format, shown) {
            assert_eq!(over_base(workbook).unwrap().checksum(), meant.checksum());
        }
    }
    for (header, value, format, shown) in [
        ("score", 10.0, "+0;-0", "+10"),
        ("speed", 0.1, "+0.0%;-0.0%", "+10.0%"),
        ("speed", -0.1, "+0.0%;-0.0%", "-10.0%"),
        ("speed", 2.0, r#""x"0"#, "x2"),
        ("speed", 0.1, "▲0%", "▲10%"),
        ("score", 0.0, r#"+0;-0;"–""#, "–"),
        ("score", 0.0, r#"0;-0;"-"??"#, "-"),
        ("score", 0.0, "0;-0;;@", ""),
    ] {
        for workbook in formatted(header, value, format, shown) {
            let error = over_base(workbook).unwrap_err();
            assert!(only_message(&error).contains("may change the earlier value"), "{error}");
        }
    }
}

#[test]
fn a_format_that_hides_a_number_or_adds_an_unknown_unit_is_refused() {
    for (header, value, format, shown, cause) in [
        ("score", 7.0, ";;;", "", "its format hides a number"),
        ("score", 15.0, r#"0"k""#, "15k", "found `15k`"),
        ("digits", 1002003.0, "#,##0", "1,002,003", "may be meant as several items"),
        ("score", 12.0, r#"0" M""#, "12 M", "found `12 M`"),
        ("stun.seconds (base)", 500.0, r#"0" ms""#, "500 ms", "also says `ms`"),
        ("stun (s)", 2.0, r#"0" weeks""#, "2 weeks", "unknown unit"),
    ] {
        for workbook in formatted(header, value, format, shown) {
            assert_refused(workbook, "Units!B2", cause);
        }
    }
    let [excel, open] = formatted("stun", 1500.0, r#"0.000," s""#, "1.500 s");
    assert_means(excel, "a.Character.stun = '1.5s'");
    assert_refused(open, "Units!B2", "is ambiguous");
}

#[test]
fn a_format_for_text_adds_its_words() {
    let table = rows("id|name\na|<c s='1' t='inlineStr'><is><t>orc</t></is></c>");
    let workbook = with_formats(&[("Units", table)], "", &["General", r#"0;-0;0;"mob_"@"#]);
    assert_means(workbook, "a.Character.name = 'mob_orc'");
}

#[test]
fn a_heading_that_is_merged_over_the_id_is_no_prototype() {
    let sheet = |heading: &str| {
        let merged = "<mergeCells><mergeCell ref='A2:B2'/><mergeCell ref='D1:E1'/></mergeCells>";
        let table = rows(&format!("id|name|health|Notes\n{heading}\na|a|4|new|strong"));
        xlsx(&[("Units", table + merged)], "")
    };
    assert_refused(sheet("Bosses"), "Units!A2", "if it is a heading, put `#` before it");
    assert_means(sheet("# Bosses"), "a.Character = { name = 'a', health = 4 }");
}

#[test]
fn a_date_and_a_time_that_may_be_minutes_and_seconds_are_refused() {
    assert_refused(one_sheet("id|stun\na|<c s='2'><v>0.01</v></c>"), "Units!B2", "is a date");
    for style in [3, 4] {
        let table = format!("id|stun\na|<c s='{style}'><v>0.125</v></c>");
        assert_refused(one_sheet(&table), "Units!B2", "is ambiguous");
    }
}

#[test]
fn a_zero_that_stands_for_a_result_is_refused() {
    let sheets = [("Units", rows("id|health\na|<c><f>3*4</f><v>0</v></c>"))];
    assert_refused(xlsx(&sheets, "<calcPr fullCalcOnLoad='1'/>"), "Units!B2", "no stored result");
    let array = "id|health\na|<c><f t=\"array\" ref=\"B2:B3\">ROW(1:2)</f><v>1</v></c>\nb|0\nc|0";
    let array = xlsx(&[("Units", rows(array))], "<calcPr fullCalcOnLoad='1'/>");
    assert_refused(array, "Units!B3", "no stored result");
    let manual = "<calcPr calcMode='manual' calcOnSave='0'/>";
    assert_refused(xlsx(&sheets, manual), "Units!B2", "no stored result");
    assert_means(xlsx(&sheets, "<calcPr fullCalcOnLoad='0'/>"), "a.Character.health = 0");
}

#[test]
fn merged_cells_all_have_the_value_that_is_shown() {
    let merged = "<mergeCells><mergeCell ref='B2:C3'/><mergeCell ref='B4:C4'/></mergeCells>";
    let sheet = rows("id|health|score|speed\na|6\nb|99\nc||99|2") + merged;
    let meant = "a.Character = { health = 6, score = 6 }\nb.extends = 'a'\nc.Character.speed = 2";
    assert_means(xlsx(&[("Units", sheet)], ""), meant);
}

#[test]
fn formulas_with_no_id_are_no_rows_only_past_the_last_id() {
    let filled = "|<c t='e'><f>1/A3</f><v>#DIV/0!</v></c>";
    assert_means(
        one_sheet(&format!("id|health\na|4\n{filled}\n{filled}")),
        "a.Character.health = 4",
    );
    assert_refused(one_sheet(&format!("id|health\na|4\n{filled}\nb|5")), "Units!B3", "has no id");
    let zeros = "<c><f>B!A3</f><v>0</v></c>|<c><f>B!B3</f><v>0</v></c>";
    assert_means(one_sheet(&format!("id|health\na|4\n{zeros}\n{zeros}")), "a.Character.health = 4");
    assert_means(one_sheet("id|health\n<c><f>ROW()-2</f><v>0</v></c>|4"), "0.Character.health = 4");
}

#[test]
fn a_last_row_of_formulas_that_holds_the_totals_is_refused_under_any_name() {
    let with = |last| one_sheet(&format!("id|health\na|4\nb|5\nAll|{last}"));
    assert_refused(with("<c><f>SUM(B2:B3)</f><v>9</v></c>"), "Units!A4", "totals or statistics");
    let meant = |health| {
        format!("a.Character.health = 4\nb.Character.health = 5\nAll.Character.health = {health}")
    };
    assert_means(with("<c><f>B3*2</f><v>10</v></c>"), &meant(10));
    assert_means(with("9"), &meant(9));
}

#[test]
fn a_sheet_is_scratch_unless_a_header_is_near_a_declared_name() {
    let with = |name, table| xlsx(&[("Units", rows("id|health\na|4")), (name, rows(table))], "");
    for (name, table) in
        [("B", "id|upkeep\nb|1"), ("B", "Speed|3\nHealth|4"), ("# B", "id|health\nb|1")]
    {
        assert_means(with(name, table), "a.Character.health = 4");
    }
    assert_means(with("B", "store2|spend2\n1|2"), "a.Character.health = 4");
    assert_refused(with("B", "key|helth\nb|1"), "B!B1", "no `id` column");
    assert_means(with("B", "id|score\na|7"), "a.Character = { health = 4, score = 7 }");
    assert_refused(with("B", "id|helth\nb|1"), "B!B1", "`helth`: did you mean `health`?");
    assert_refused(with("B", "Bosses\nkey|Character.health\nb|1"), "B!B2", "no `id` column");
    assert_refused(with("B", "Version|3\nkey|health|score\nb|1|2"), "B!C2", "no `id` column");
    assert_refused(with("B", "id|b|c\nhealth|1|2\nscore|3|4"), "B!A1", "a row for each field");
    for table in ["id|Stats\n|health|score\nb|1|2", "id|Stats|Stats\nid|health|score\nb|1|2"] {
        assert_refused(with("B", table), "B!B2", "this header takes two rows");
    }
    assert_refused(with("B", "id|<c><f>Units!B1</f></c>\nb|1"), "B!B1", "no stored result");
    let copied = "<c><f>Units!A1</f></c>|<c><f>Units!B1</f></c>\nb|1";
    assert_refused(with("B", copied), "B!A1", "no stored result");
    assert_refused(one_sheet("id|upkeep\nb|1"), "a.xlsx", "no sheet of this workbook");
}

#[test]
fn a_workbook_and_its_exports_must_agree() {
    let sheets = [("A", rows("id|speed\na|1.5")), ("B", rows("id|digits[+]\nb|2"))];
    let beside = |exports: &[(&str, &str)]| {
        let exports = exports.iter().map(|(name, text)| (*name, text.as_bytes().to_vec()));
        Loaded::from_files(exports.chain([("units.xlsx", xlsx(&sheets, ""))]))
    };
    let (first, second) =
        (("units - A.csv", "id;speed\na;1,50"), ("units - B.csv", "id,digits[+]\nb,2"));
    assert!(beside(&[first, second]).unwrap().ids().eq(["a", "b"]));
    let files = [
        ("a.xlsx", one_sheet("id|speed\na|1")),
        ("a_2.xlsx", one_sheet("id|speed\nb|2")),
        ("a_2.csv", "id,speed\nb,2".into()),
    ];
    assert!(Loaded::from_files(files).unwrap().ids().eq(["a", "b"]));
    for key in ["formerly\nb,2,c", "if_present\nb,2,TRUE"] {
        let stale = beside(&[first, (second.0, &format!("id,digits[+],{key}"))]);
        assert!(only_message(&stale.unwrap_err()).contains("differ in `b`"));
    }
    for stale in [&[first][..], &[first, (second.0, "id,digits[+]\nb,3")]] {
        assert!(only_message(&beside(stale).unwrap_err()).contains("differ in `b`"));
    }
}

#[test]
fn an_open_document_cell_is_its_own_text_and_a_copy_of_a_linked_sheet_is_no_table() {
    let text = |text: &str| {
        format!(
            "<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let row = |cells: &[&str]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let header = row(&[&text("id"), &text("name"), &text("stun")]);
    let pictured = "<table:table-cell office:value-type='string' table:number-rows-spanned='2'>\
        <office:annotation><text:p>note</text:p></office:annotation>\
        <text:p>Bo<text:s text:c='2'/>&amp; <text:span>Jo</text:span></text:p>\
        <draw:frame><svg:title>portrait</svg:title></draw:frame></table:table-cell>";
    let hidden = "<table:covered-table-cell office:value-type='string'><text:p>old</text:p></table:covered-table-cell>";
    let time = "<table:table-cell office:value-type='time' office:time-value='PT00H03M00S'><text:p>03:00</text:p></table:table-cell>";
    let padded = "<table:table-cell office:value-type='float' office:value='7'><text:p>007</text:p></table:table-cell>";
    let content = format!(
        "<office:spreadsheet><table:table table:name='Units'>{header}{}{}{}</table:table>\
        <table:table table:name='&apos;file:///x.ods&apos;#Units'>{header}{}</table:table></office:spreadsheet>",
        row(&[&text("a"), pictured]),
        row(&[&text("b"), hidden, time]),
        row(&[padded, padded]),
        row(&[&text("c"), &text("Copy")]),
    );
    let meant = "a.Character.name = 'Bo  & Jo'\nb = { extends = 'a', Character.stun = '3m' }\n007.Character.name = '007'";
    assert_means(zipped([("content.xml".into(), content)].into()), meant);
}
