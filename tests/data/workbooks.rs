//! Workbooks that LibreOffice wrote from the `.fods` files beside them, and that Python wrote.

use std::fs;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{Loaded, only_message};

fn sample(name: &str) -> String {
    format!("{}/tests/data/samples/workbooks/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Loads a sample after `change` has rewritten the XML of each of its parts.
fn load_changed(
    name: &str,
    change: impl Fn(String) -> String,
) -> Result<Loaded, timer_dsl::DataError> {
    let mut archive = ZipArchive::new(fs::File::open(sample(name)).unwrap()).unwrap();
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut part, mut text) = (archive.by_index(index).unwrap(), String::new());
        if part.read_to_string(&mut text).is_ok() {
            let options =
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            copy.start_file(str::from_utf8(part.name_raw()).unwrap(), options).unwrap();
            copy.write_all(change(text).as_bytes()).unwrap();
        }
    }
    Loaded::from_files([(name, copy.finish().unwrap().into_inner())])
}

#[test]
fn formulas_percentages_and_times_give_what_toml_and_csv_give() {
    let expected = Loaded::load(sample("units.toml")).unwrap();
    for name in ["units.csv", "units.xlsx", "units.ods"] {
        let loaded = Loaded::load(sample(name)).unwrap();
        assert!(loaded.ids().eq(expected.ids()), "{name}");
        for id in expected.ids() {
            assert_eq!(loaded.prototype(id), expected.prototype(id), "{id} in {name}");
        }
    }
}

#[test]
fn each_error_names_its_cell() {
    for name in ["mistakes.xlsx", "mistakes.ods"] {
        let error = Loaded::from_files([(name, fs::read(sample(name)).unwrap())]).unwrap_err();
        let expected = [
            ("B2", "`#DIV/0!` is a spreadsheet's error"),
            ("C3", "this cell is a date"),
            ("D4", "has cut digits off"),
            ("B5", "no fraction"),
            ("A6", "`#N/A` is a spreadsheet's error"),
            ("B7", "is ambiguous"),
        ];
        assert_eq!(error.problems().len(), expected.len(), "{error}");
        for (problem, (cell, cause)) in error.problems().iter().zip(expected) {
            let is_there = problem.to_string().starts_with(&format!("{name}:Heroes!{cell}: "));
            assert!(is_there && problem.message().contains(cause), "{problem}");
        }
        let first = &error.problems()[1];
        assert_eq!(
            (first.file(), first.sheet(), first.line(), first.column()),
            (name, Some("Heroes"), Some(3), Some(3))
        );
    }
}

#[test]
fn a_formula_with_no_stored_result_is_an_error() {
    let xlsx = load_changed("units.xlsx", |xml| xml.replace("<v>110</v>", ""));
    let stored = r#" office:value-type="float" office:value="110" calcext:value-type="float"><text:p>110</text:p>"#;
    let ods = load_changed("units.ods", |xml| xml.replace(stored, ">"));
    for error in [xlsx.unwrap_err(), ods.unwrap_err()] {
        assert!(
            only_message(&error).contains("no stored result")
                && error.to_string().contains("Heroes!C4"),
            "{error}"
        );
    }
}

#[test]
fn a_workbook_in_a_folder_is_read_and_can_be_a_layer() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(sample("units.xlsx"), folder.path().join("units.xlsm")).unwrap();
    assert_eq!(Loaded::load(folder.path()).unwrap().len(), 3);

    fs::write(
        folder.path().join("base.toml"),
        "knight.Character.score = 5\ntower.Everything.digits = [0, 0]\n[squire]",
    )
    .unwrap();
    let loaded = Loaded::load_layers([folder.path(), &folder.path().join("units.xlsm")]).unwrap();
    let squire = loaded.component::<crate::game::Character>("squire").unwrap();
    assert_eq!((squire.score, squire.health), (5, 55));
}

#[test]
fn a_small_workbook_cannot_ask_for_unbounded_memory() {
    let row = r#"<table:table-row table:number-rows-repeated="6000"><table:table-cell
        table:number-columns-repeated="16000" office:value-type="float" office:value="1"/></table:table-row>"#;
    let repeated = load_changed("units.ods", |xml| {
        xml.replacen("</table:table>", &format!("{row}</table:table>"), 1)
    });
    assert!(only_message(&repeated.unwrap_err()).contains("limit of 8,388,608 cells"));

    let rows: String = (10..600)
        .map(|row| format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>"#))
        .collect();
    let sparse = load_changed("units.xlsx", |xml| {
        xml.replace("</sheetData>", &format!("{rows}</sheetData>"))
    });
    assert!(only_message(&sparse.unwrap_err()).contains("limit of 8,388,608 cells"));

    let styles = load_changed("units.xlsx", |xml| match xml.contains("<styleSheet") {
        true => xml + &" ".repeat(16 << 20),
        false => xml,
    });
    assert!(only_message(&styles.unwrap_err()).contains("unpacks to more than"));
}

#[test]
fn a_cut_or_renamed_file_is_refused() {
    let bytes = fs::read(sample("units.xlsx")).unwrap();
    for (bytes, cause) in
        [(&bytes[..bytes.len() / 2], "cannot be read"), (b"id,Marker\na,1", "no workbook")]
    {
        assert!(
            only_message(&Loaded::from_files([("a.xlsx", bytes)]).unwrap_err()).contains(cause)
        );
    }
}

#[test]
fn an_empty_file_is_refused_as_a_failed_export() {
    let error = Loaded::from_files([("a.xlsx", b"")]).unwrap_err();
    assert!(only_message(&error).contains("the file is empty"), "{error}");
}

#[test]
fn the_workbooks_of_python_libraries_are_read_until_a_formula_was_never_calculated() {
    let meant = "a.Character = { health = 4, stun = '90s', speed = 0.15 }\nb.Character.health = 4";
    for library in ["openpyxl", "xlsxwriter"] {
        let loaded = Loaded::load(sample(&format!("{library}.xlsx"))).unwrap();
        assert_eq!(loaded.checksum(), crate::load("a.toml", meant).checksum(), "{library}");
        let error = Loaded::load(sample(&format!("{library}-formula.xlsx"))).unwrap_err();
        assert!(only_message(&error).contains("no stored result"), "{error}");
    }
}
