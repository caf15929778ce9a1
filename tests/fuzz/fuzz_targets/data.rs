//! The data loader. Form feeds divide the input into layers, and each layer's first byte chooses
//! its format. All are laid over a sample that has every type.
//!
//! A workbook is given as the XML of one sheet, and packed here: random bytes would never get past
//! the archive's checksums. The last format is a workbook as it is.

#![no_main]

use std::io::{Cursor, Write};

use timer_dsl::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

// The files beside these declarations make good seeds.
mod game {
    timer_dsl::include_qtn!("../data/samples/game.qtn");
}

const BASE: &[u8] = include_bytes!("../../data/samples/every/sample.json");

fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The first line is the number format of style 3.
fn xlsx(text: &[u8]) -> Vec<u8> {
    let (format, sheet) = text.split_at(text.iter().position(|it| *it == b'\n').unwrap_or(0));
    let styles = [
        b"<styleSheet><numFmts><numFmt numFmtId='164' formatCode='",
        format,
        b"'/></numFmts><cellXfs><xf/><xf numFmtId='9'/><xf numFmtId='21'/><xf numFmtId='164'/></cellXfs></styleSheet>",
    ];
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="{KIND}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    archive(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml").as_bytes()),
        ("xl/workbook.xml", br#"<workbook><sheets><sheet name="A" r:id="a"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>"#),
        ("xl/styles.xml", &styles.concat()),
        ("xl/worksheets/sheet1.xml", sheet),
    ])
}

fn ods(content: &[u8]) -> Vec<u8> {
    let kind = b"application/vnd.oasis.opendocument.spreadsheet";
    archive(&[("mimetype", kind), ("META-INF/manifest.xml", b""), ("content.xml", content)])
}

fn file(layer: &[u8]) -> Option<[(&str, Vec<u8>); 1]> {
    let (format, text) = layer.split_first()?;
    Some([match usize::from(format % 8) {
        5 => ("a.xlsx", xlsx(text)),
        6 => ("a.ods", ods(text)),
        7 => ("a.xlsx", text.into()),
        format => (["a.toml", "a.json", "a.ron", "a.yaml", "a.csv"][format], text.into()),
    }])
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let is_packed = input.first().is_some_and(|format| format % 8 == 7);
    let layers =
        input.splitn(if is_packed { 1 } else { 4 }, |byte| *byte == b'\x0c').filter_map(file);
    match Prototypes::<game::Components>::from_layers(
        [[("base.json", BASE.into())]].into_iter().chain(layers),
    ) {
        Ok(prototypes) => {
            for id in prototypes.ids() {
                prototypes.materialize(id, &Frame::new(60)).unwrap();
            }
        }
        Err(error) => assert!(!error.problems().is_empty() && !error.to_string().is_empty()),
    }
});
