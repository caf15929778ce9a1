//! Which files a path stands for.

use std::fs;

use tempfile::TempDir;

use crate::{Loaded, only_message};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn a_tree_is_read_whatever_the_case_of_its_extensions() {
    let folder = folder(&[
        ("A.TOML", "[a]"),
        ("deep/er/b.Yml", "b:"),
        ("c.tsv", "id\nc"),
        ("d.jsonc", "{d: {}}"),
    ]);
    assert!(Loaded::load(folder.path()).unwrap().ids().eq(["a", "b", "c", "d"]));
    assert!(Loaded::load(folder.path().join("A.TOML")).unwrap().ids().eq(["a"]));
}

#[test]
fn what_is_not_data_is_skipped() {
    let skipped = [
        ".hidden.toml",
        ".git/config.toml",
        "a.toml~",
        "a.toml.bak",
        "#a.toml#",
        ".a.toml.swp",
        "~$a.csv",
        ".~lock.a.csv#",
        "game.schema.json",
        "notes.txt",
        "~$a.xlsx",
        "a.toml.meta",
    ];
    let mut files = skipped.map(|name| (name, "[[[")).to_vec();
    files.push(("a.toml", "[a]"));
    assert!(Loaded::load(folder(&files).path()).unwrap().ids().eq(["a"]));
}

#[test]
fn a_path_with_no_data_file_is_an_error_that_names_it() {
    let folder = folder(&[("notes.txt", "")]);
    let cases =
        [("", "no data file"), ("gone", "cannot be read"), ("notes.txt", "tells no format")];
    for (name, cause) in cases {
        let path = folder.path().join(name);
        let error = Loaded::load(&path).unwrap_err();
        assert!(only_message(&error).contains(cause), "{error}");
        assert_eq!(error.problems()[0].file(), path.to_str().unwrap());
    }
}

#[test]
fn a_table_in_a_file_that_is_not_read_is_an_error() {
    for name in ["units.txt", "units.TAB", "units.xls", "units.fods", "units.xlsb"] {
        let text = "Units\r\n".repeat(9) + "ID\tCharacter.health\r\nb\t5";
        let prose = ("readme.txt", "Give a name, id, and so on.\nThen save.");
        let folder = folder(&[("a.toml", "[a]"), prose, (name, &text)]);
        let error = Loaded::load(folder.path()).unwrap_err();
        assert!(
            only_message(&error).contains(".csv") && error.problems()[0].file().ends_with(name)
        );
    }
}

#[test]
fn a_data_file_to_which_notepad_has_added_txt_is_an_error() {
    let error =
        Loaded::load(folder(&[("a.toml", "[a]"), ("b.toml.txt", "[b]")]).path()).unwrap_err();
    assert!(only_message(&error).contains("tells no format"), "{error}");
    assert!(error.problems()[0].file().ends_with("b.toml.txt"));
}

#[test]
fn a_game_can_name_files_and_folders_to_pass_over() {
    let files = [
        ("a.toml", "[a]"),
        ("in/mod.json", "[1]"),
        ("text/en.csv", "x"),
        ("my_mod.json", "{b: {}}"),
    ];
    let loaded = Loaded::load_layers_except([folder(&files).path()], ["mod.json", "text"]);
    assert!(loaded.unwrap().ids().eq(["a", "b"]));
}

#[cfg(not(feature = "xlsx"))]
#[test]
fn a_build_without_workbooks_reads_their_exports() {
    let (workbook, export) = (("units.xlsx", "PK"), ("units - Heroes.csv", "id,Marker\na,1"));
    assert!(Loaded::from_files([workbook, export]).unwrap().ids().eq(["a"]));
    assert!(only_message(&Loaded::from_files([workbook]).unwrap_err()).contains("a .csv export"));
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_bring_a_file_twice_and_a_broken_one_is_reported() {
    use std::os::unix::fs::symlink;

    let folder = folder(&[("inner/a.toml", "[a]")]);
    symlink(folder.path(), folder.path().join("inner/up")).unwrap();
    symlink(folder.path().join("inner/a.toml"), folder.path().join("again.toml")).unwrap();
    assert!(Loaded::load(folder.path()).unwrap().ids().eq(["a"]));
    symlink("gone.toml", folder.path().join("broken.toml")).unwrap();
    assert!(only_message(&Loaded::load(folder.path()).unwrap_err()).contains("cannot be read"));
}
