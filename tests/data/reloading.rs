//! Picking up edits while the game runs.

use std::fs;

use timer_dsl::Frame;

use crate::game::Character;
use crate::{Loaded, load, next_reload};

fn health(loaded: &Loaded, id: impl timer_dsl::PrototypeKey) -> i32 {
    loaded.component::<Character>(id).unwrap().health
}

#[test]
fn a_reload_says_which_ids_changed_children_included() {
    let mut loaded = load("a.toml", "p.Character.health = 1\nchild.extends = 'p'\n[same]\n[gone]");
    let edited = "[same]\n[new]\n[p.Character]\nhealth = 2\n[child]\nextends = 'p'";
    let changes = loaded.reload_from_files([("a.toml", edited)]).unwrap();
    assert_eq!(changes.to_string(), "added new; changed child, p; removed gone");
    assert_eq!(
        (changes.added().len(), changes.changed().len(), changes.removed().len()),
        (1, 2, 1)
    );
    assert!(loaded.reload_from_files([("b.toml", edited)]).unwrap().is_empty());
}

#[test]
fn a_handle_follows_its_id_through_reloads() {
    let mut loaded = load("a.toml", "m.Character.health = 1");
    let (handle, before) = (loaded.handle("m").unwrap(), loaded.clone());
    loaded.reload_from_files([("a.toml", "[a.Character]\n[m.Character]\nhealth = 2")]).unwrap();
    assert_eq!((health(&loaded, handle), health(&before, handle)), (2, 1));
    loaded.reload_from_files([("a.toml", "[a.Character]")]).unwrap();
    assert!(loaded.prototype(handle).is_err());
    loaded.reload_from_files([("a.toml", "m.Character.health = 3")]).unwrap();
    assert_eq!(health(&loaded, handle), 3);
}

#[test]
fn a_broken_edit_keeps_the_old_prototypes_and_running_timers_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let save = |text| fs::write(folder.path().join("a.toml"), text).unwrap();
    save("a.Character = { health = 1, stun = '1s' }");
    let (mut loaded, frame) = (Loaded::load(folder.path()).unwrap(), Frame::new(60));
    let stun = |loaded: &Loaded| loaded.materialize("a", &frame).unwrap().character.unwrap().stun;
    let running = stun(&loaded);

    save("a.Character = { health = 2, stun = 5 }");
    assert!(loaded.reload().is_err());
    assert_eq!(health(&loaded, "a"), 1);

    save("a.Character = { health = 2, stun = '5s' }");
    assert_eq!(loaded.reload().unwrap().changed(), ["a"]);
    assert_eq!((running.duration(), stun(&loaded).duration()), (60, 300));
}

#[test]
fn polling_hears_of_each_edit_once() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name, text| fs::write(folder.path().join(name), text).unwrap();
    save("a.toml", "[a]");
    let mut loaded = Loaded::load(folder.path()).unwrap();
    save("notes.txt", "not data");
    assert!(loaded.reload_if_modified().is_none());
    save("b.toml", "[");
    assert!(next_reload(&mut loaded).is_err());
    assert!(loaded.reload_if_modified().is_none());
    save("b.toml", "[b]");
    assert_eq!(next_reload(&mut loaded).unwrap().added(), ["b"]);
}

#[test]
fn a_file_is_not_read_while_it_is_being_written() {
    let folder = tempfile::tempdir().unwrap();
    let save = |text| fs::write(folder.path().join("a.toml"), text).unwrap();
    save("a.Character.health = 1");
    let mut loaded = Loaded::load(folder.path()).unwrap();
    for part in ["a.Character.health = 36", "a.Character.health = 360"] {
        save(part);
        assert!(loaded.reload_if_modified().is_none());
    }
    save("a.Character.health = 3600");
    next_reload(&mut loaded).unwrap();
    assert_eq!(health(&loaded, "a"), 3600);
}

#[test]
fn prototypes_from_memory_have_no_files_to_read_again() {
    assert!(load("a.toml", "[a]").reload().unwrap_err().to_string().contains("reload_from_files"));
}

/// A socket stands in for a locked file, since permissions do not stop every user.
#[cfg(unix)]
#[test]
fn a_file_that_could_not_be_read_is_tried_again_though_it_looks_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.toml");
    fs::write(&file, "[a]").unwrap();
    let mut loaded = Loaded::load(folder.path()).unwrap();
    fs::remove_file(&file).unwrap();
    std::os::unix::net::UnixListener::bind(&file).unwrap();
    let time = fs::metadata(&file).unwrap().modified().unwrap();
    assert!(next_reload(&mut loaded).unwrap_err().to_string().contains("cannot be read"));
    assert!(loaded.reload_if_modified().is_none());

    fs::remove_file(&file).unwrap();
    fs::File::create(&file).unwrap().set_modified(time).unwrap();
    assert_eq!(loaded.reload_if_modified().unwrap().unwrap().removed(), ["a"]);
}
