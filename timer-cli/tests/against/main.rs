//! `qtn check --against`.

mod columns;
mod command;
mod declarations;
mod property;
mod saves;
mod values;

use std::fs;
use std::process::Command;

use serde_json::Value;

struct Ran {
    status: i32,
    out: String,
    errors: String,
}

/// Runs `qtn` in a folder that holds `files`.
fn run(files: &[(&str, &str)], arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_qtn"));
    let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, errors }
}

/// The findings of an update, each as its severity and its message.
fn findings(old: &str, new: &str, more_arguments: &str) -> Vec<String> {
    let arguments = format!("check new.qtn --against old.qtn --format json {more_arguments}");
    let ran = run(&[("old.qtn", old), ("new.qtn", new)], arguments.trim());
    let result: Value = ran.out.parse().unwrap_or_else(|_| panic!("{}", ran.errors));
    let findings = result["problems"].as_array().unwrap().iter().map(|problem| {
        let [severity, message] = ["severity", "message"].map(|key| problem[key].as_str().unwrap());
        format!("{severity}: {message}")
    });
    let findings: Vec<_> = findings.collect();
    let has_error = findings.iter().any(|finding| finding.starts_with("error"));
    assert_eq!((ran.status, &result["ok"]), (has_error.into(), &Value::Bool(!has_error)));
    findings
}

/// There is one finding for each of `expected`, and it starts so.
#[track_caller]
fn assert_finds(old: &str, new: &str, expected: &[&str]) {
    let found = findings(old, new, "");
    let is_as_expected = found.len() == expected.len()
        && found.iter().zip(expected).all(|(found, expected)| found.starts_with(expected));
    assert!(is_as_expected, "{old}\n{new}\nfound {found:#?}\nexpected {expected:#?}");
}
