//! Saves on disk, through kills and failed writes.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use timer_dsl::prelude::*;
use timer_dsl::save::ErrorKind;

/// Set in a child process, which then plays the game that writes saves.
const CHILD_SAVES_TO: &str = "TIMER_DSL_TEST_SAVE";

/// Large enough that a kill often lands inside the write.
fn state(round: u8) -> String {
    char::from(b'a' + round % 26).to_string().repeat(200_000 + usize::from(round))
}

fn is_whole(path: &Path) -> bool {
    let (frame, loaded) = save::read::<String>(path).unwrap();
    loaded == state(frame.number() as u8)
}

fn write_round(path: &Path, round: u8) -> Result<(), save::Error> {
    let mut frame = Frame::new(60);
    frame.advance_by(round.into());
    save::write(path, &frame, &state(round))
}

fn file_count(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_file_opens_after_each_of_200_kills() {
    if let Some(path) = env::var_os(CHILD_SAVES_TO) {
        println!("\nwriting");
        // Bounded, in case the parent dies first.
        return (0..20_000).for_each(|round| write_round(path.as_ref(), round as u8).unwrap());
    }
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(7));
    let path = folder.path().join("slot.save");
    write_round(&path, 0).unwrap();
    for _ in 0..200 {
        let mut game = Command::new(env::current_exe().unwrap())
            .args(["--exact", "files::a_file_opens_after_each_of_200_kills", "--nocapture"])
            .env(CHILD_SAVES_TO, &path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(game.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "writing"));
        thread::sleep(Duration::from_micros(random.u64(0..12_000)));
        game.kill().unwrap();
        game.wait().unwrap();
        assert!(is_whole(&path));
    }
    write_round(&path, 1).unwrap();
    if cfg!(unix) {
        assert_eq!(file_count(folder.path()), 1);
    }
}

/// A limit on file size fails a write half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_save() {
    if let Some(path) = env::var_os(CHILD_SAVES_TO) {
        let error = write_round(path.as_ref(), 2).unwrap_err();
        return println!("{:?}", error.kind());
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.save");
    write_round(&path, 1).unwrap();
    let game = Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 64; exec "$0" "$@""#])
        .arg(env::current_exe().unwrap())
        .args(["--exact", "files::a_failed_write_leaves_the_old_save", "--nocapture"])
        .env(CHILD_SAVES_TO, &path)
        .output()
        .unwrap();
    assert!(
        game.status.success() && String::from_utf8_lossy(&game.stdout).contains("Io\n"),
        "{game:?}"
    );
    assert_eq!(save::read::<String>(&path).unwrap().1, state(1));
    assert_eq!(file_count(folder.path()), 1);
}

#[test]
fn writers_of_one_file_do_not_mix() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("slot.save");
    thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || {
                for round in 0..25 {
                    write_round(path, writer * 25 + round).unwrap();
                    assert!(is_whole(path));
                }
            });
        }
    });
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.save");
    let names = |error: save::Error, kind| {
        assert_eq!((error.kind(), error.file()), (kind, Some(&*path)));
        assert!(error.to_string().starts_with(path.to_str().unwrap()), "{error}");
    };
    names(save::read::<u8>(&path).unwrap_err(), ErrorKind::NotFound);
    let error = write_round(&path.join("inner.save"), 0).unwrap_err();
    assert!(error.to_string().ends_with("its folder does not exist"), "{error}");
    fs::write(&path, "notes").unwrap();
    names(save::read::<u8>(&path).unwrap_err(), ErrorKind::NotASave);
    write_round(&path, 0).unwrap();
    names(save::read::<u8>(&path).unwrap_err(), ErrorKind::Mismatch);
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    names(write_round(&path, 0).unwrap_err(), ErrorKind::Io);
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_outlive_a_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("slot.save"), folder.path().join("latest"));
    write_round(&path, 0).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&path, &link).unwrap();
    write_round(&link, 1).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(
        save::resume::<String>(&save::read_bytes(&path).unwrap(), &Frame::new(60)).unwrap(),
        state(1)
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_does_not_exist_yet_is_followed() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("cloud")).unwrap();
    symlink("cloud/latest", at("slot.save")).unwrap();
    symlink("real.save", at("cloud/latest")).unwrap();
    write_round(&at("slot.save"), 1).unwrap();
    assert!(at("slot.save").is_symlink() && at("cloud/latest").is_symlink());
    assert!(is_whole(&at("cloud/real.save")));

    symlink("loop", at("loop")).unwrap();
    symlink("nowhere/slot.save", at("astray")).unwrap();
    for link in [at("loop"), at("astray")] {
        assert_eq!(write_round(&link, 1).unwrap_err().kind(), ErrorKind::Io);
        assert!(link.is_symlink());
    }
}

#[cfg(unix)]
#[test]
fn the_owner_outlives_a_write() {
    use std::os::unix::fs::{MetadataExt, chown};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.save");
    write_round(&path, 0).unwrap();
    // Only root can give the file away. For anyone else, the owner to keep is their own.
    let _ = chown(&path, Some(1234), Some(5678));
    let owner = |path: &Path| fs::metadata(path).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner(&path);
    save::Options::new().keep_previous(1).write(&path, &Frame::new(60), &1_u8).unwrap();
    assert_eq!([owner(&path), owner(&folder.path().join("slot.save.1"))], [before; 2]);
}

#[cfg(unix)]
#[test]
fn what_killed_writers_left_is_cleared_and_a_live_writer_is_left_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    for name in [".save-0.tmp", ".save-1.tmp", ".save-5.tmp"] {
        fs::write(at(name), "half a save").unwrap();
        fs::set_permissions(at(name), fs::Permissions::from_mode(0o444)).unwrap();
    }
    let live = fs::File::open(at(".save-0.tmp")).unwrap();
    live.lock().unwrap();
    write_round(&at("slot.save"), 0).unwrap();
    assert_eq!(file_count(folder.path()), 2);
    assert_eq!(fs::read_to_string(at(".save-0.tmp")).unwrap(), "half a save");

    live.unlock().unwrap();
    write_round(&at("slot.save"), 1).unwrap();
    assert_eq!(file_count(folder.path()), 1);
}

#[test]
fn a_read_falls_back_on_the_newest_whole_save() {
    let folder = tempfile::tempdir().unwrap();
    let at = |suffix: &str| folder.path().join(format!("slot.save{suffix}"));
    let options = save::Options::new().keep_previous(3);
    let newest = || {
        let (_, level, chosen) = options.read_newest::<u8>(at("")).map_err(|error| error.kind())?;
        let skipped = Vec::from_iter(chosen.skipped().iter().map(save::Error::kind));
        Ok((level, chosen.file().to_owned(), skipped))
    };
    assert_eq!(newest(), Err(ErrorKind::NotFound));
    (1..=5_u8).for_each(|level| options.write(at(""), &Frame::new(60), &level).unwrap());
    assert_eq!((newest(), file_count(folder.path())), (Ok((5, at(""), vec![])), 4));

    let mut bytes = fs::read(at("")).unwrap();
    bytes[30] ^= 1;
    fs::write(at(""), &bytes).unwrap();
    fs::write(at(".1"), &bytes[..10]).unwrap();
    fs::remove_file(at(".2")).unwrap();
    assert_eq!(newest(), Ok((2, at(".3"), vec![ErrorKind::Corrupt, ErrorKind::CutShort])));

    // The damaged save is not kept, and the gap is filled before the oldest save goes.
    (6..=7_u8).for_each(|level| options.write(at(""), &Frame::new(60), &level).unwrap());
    let level = |suffix| save::read::<u8>(at(suffix)).ok().map(|(_, level)| level);
    assert_eq!(["", ".1", ".2", ".3"].map(level), [Some(7), Some(6), None, Some(2)]);

    ["", ".1", ".3"].into_iter().for_each(|suffix| fs::remove_file(at(suffix)).unwrap());
    assert_eq!(newest(), Err(ErrorKind::CutShort));
}

#[test]
fn a_whole_save_that_does_not_load_is_not_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (folder.path().join("slot.save"), save::Options::new().keep_previous(1));
    options.write(&path, &Frame::new(60), &1_u8).unwrap();
    options.clone().version(2).write(&path, &Frame::new(60), &2_u8).unwrap();
    let error = options.read_newest::<u8>(&path).unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::NewerVersion, Some(&*path)));
}
