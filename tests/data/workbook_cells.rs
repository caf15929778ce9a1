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
    let link = |id: &str, kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationship Id='{id}' Type='{kind}' Target='{target}'/>")
    };
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (at, (name, xml)) in sheets.iter().enumerate() {
        parts.push((format!("xl/worksheets/{at}.xml"), format!("<worksheet>{xml}</worksheet>")));
        listed += &format!("<sheet name='{name}' r:id='s{at}'/>");
        links += &link(&format!("s{at}"), "worksheet", &format!("worksheets/{at}.xml"));
    }
    let (formats, styles): (String, String) = (164..)
        .zip(FORMATS)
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
