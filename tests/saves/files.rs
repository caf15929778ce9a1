//! Saves on disk, through kills and failed writes.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use timer_dsl::prelude::*;
use timer_dsl::save::ErrorKind;

use crate::versioned::Versioned;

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
        // The first is too large itself, and the second needs a copy of the large old one.
        let options = save::Options::new().keep_previous(2);
        let write =
            |state: String| options.write(&path, &Frame::new(60), &state).unwrap_err().kind();
        return println!("{:?}", [state(2), "short".into()].map(write));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.save");
    let options = save::Options::new().keep_previous(2);
    (0..2).for_each(|round| options.write(&path, &Frame::new(60), &state(round)).unwrap());
    let game = Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 64; exec "$0" "$@""#])
        .arg(env::current_exe().unwrap())
        .args(["--exact", "files::a_failed_write_leaves_the_old_save", "--nocapture"])
        .env(CHILD_SAVES_TO, &path)
        .output()
        .unwrap();
    assert!(
        game.status.success() && String::from_utf8_lossy(&game.stdout).contains("[Io, Io]\n"),
        "{game:?}"
    );
    assert_eq!(save::read::<String>(&path).unwrap().1, state(1));
    assert_eq!(save::read::<String>(folder.path().join("slot.save.~1~")).unwrap().1, state(0));
    assert_eq!(file_count(folder.path()), 2);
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
    assert_eq!([owner(&path), owner(&folder.path().join("slot.save.~1~"))], [before; 2]);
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

/// A folder, and calls on slots that each hold a level.
struct Slots(tempfile::TempDir, save::Options);

impl Slots {
    fn keeping(count: u32) -> Self {
        Self(tempfile::tempdir().unwrap(), save::Options::new().keep_previous(count))
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, levels: impl IntoIterator<Item = u8>) {
        levels
            .into_iter()
            .for_each(|it| self.1.write(self.at(name), &Frame::new(60), &it).unwrap());
    }

    /// Puts a file there as an earlier release did.
    fn place(&self, name: &str, level: u8) {
        fs::write(self.at(name), save::to_vec(&Frame::new(60), &level).unwrap()).unwrap();
    }

    fn damage(&self, name: &str) {
        fs::write(self.at(name), "damaged").unwrap();
    }

    fn levels<const N: usize>(&self, names: [&str; N]) -> [Option<u8>; N] {
        names.map(|name| save::read(self.at(name)).ok().map(|(_, level)| level))
    }

    fn newest(&self, name: &str) -> Result<u8, ErrorKind> {
        self.1.read_newest(self.at(name)).map(|(_, level, _)| level).map_err(|error| error.kind())
    }
}

#[test]
fn a_read_falls_back_on_the_newest_whole_save() {
    let slots = Slots::keeping(3);
    assert_eq!(slots.newest("run"), Err(ErrorKind::NotFound));
    slots.write("run", 1..=5);
    assert_eq!((slots.newest("run"), file_count(slots.0.path())), (Ok(5), 4));

    let mut bytes = fs::read(slots.at("run")).unwrap();
    bytes[30] ^= 1;
    fs::write(slots.at("run"), &bytes).unwrap();
    fs::write(slots.at("run.~1~"), &bytes[..10]).unwrap();
    fs::remove_file(slots.at("run.~2~")).unwrap();
    let (_, level, chosen) = slots.1.read_newest::<u8>(slots.at("run")).unwrap();
    let skipped = Vec::from_iter(chosen.skipped().iter().map(save::Error::kind));
    assert_eq!((level, chosen.file()), (2, &*slots.at("run.~3~")));
    assert_eq!(skipped, [ErrorKind::Corrupt, ErrorKind::CutShort]);

    // No damaged save is kept, and the gap is filled before the oldest save goes.
    slots.write("run", 6..=8);
    assert_eq!(slots.levels(["run", "run.~1~", "run.~2~", "run.~3~"]), [8, 7, 6, 2].map(Some));
}

#[test]
fn a_damaged_earlier_save_goes_before_a_whole_one() {
    let slots = Slots::keeping(2);
    slots.write("run", 1..=3);
    slots.damage("run.~1~");
    slots.write("run", [4]);
    assert_eq!(slots.levels(["run", "run.~1~", "run.~2~"]), [4, 3, 1].map(Some));
}

#[test]
fn slots_with_numbered_names_keep_apart() {
    for order in [["run", "run.1"], ["run.1", "run"]] {
        let slots = Slots::keeping(2);
        order.iter().for_each(|name| slots.write(name, [name.len() as u8]));
        slots.damage("run");
        assert_eq!(slots.newest("run"), Err(ErrorKind::NotASave));
        slots.write("run", 10..=13);
        assert_eq!((slots.newest("run"), slots.newest("run.1")), (Ok(13), Ok(5)));
        let error = save::write(slots.at("run.~1~"), &Frame::new(60), &0_u8).unwrap_err();
        assert_eq!((error.kind(), slots.levels(["run.~1~"])), (ErrorKind::Io, [Some(12)]));
    }
}

#[test]
fn earlier_saves_under_their_old_names_are_the_last_resort() {
    let slots = Slots::keeping(2);
    [("run", 3), ("run.1", 2), ("run.2", 1)]
        .iter()
        .for_each(|(name, level)| slots.place(name, *level));
    slots.write("run", [4]);
    for (name, level) in [("run", 3), ("run.~1~", 2), ("run.1", 1)] {
        slots.damage(name);
        assert_eq!(slots.newest("run"), Ok(level));
    }
}

#[test]
fn a_deleted_slot_stays_deleted() {
    let slots = Slots::keeping(2);
    [("run", 2), ("run.1", 1)].iter().for_each(|(name, level)| slots.place(name, *level));
    slots.write("run", 3..=4);
    fs::remove_file(slots.at("run")).unwrap();
    assert_eq!(slots.newest("run"), Err(ErrorKind::NotFound));

    save::write(slots.at("run"), &Frame::new(60), &10_u8).unwrap();
    slots.damage("run");
    assert_eq!(slots.newest("run"), Err(ErrorKind::NotASave));
}

#[test]
fn bytes_that_are_no_whole_save_are_not_written() {
    let (slots, save) = (Slots::keeping(1), save::to_vec(&Frame::new(60), &2_u8).unwrap());
    slots.write("run", [1]);
    for (bytes, kind) in [
        (&b"notes"[..], ErrorKind::NotASave),
        (&[], ErrorKind::CutShort),
        (&save[..40], ErrorKind::CutShort),
    ] {
        assert_eq!(slots.1.write_bytes(slots.at("run"), bytes).unwrap_err().kind(), kind);
        assert_eq!(save::write_bytes(slots.at("run"), bytes).unwrap_err().kind(), kind);
    }
    assert_eq!((slots.newest("run"), file_count(slots.0.path())), (Ok(1), 1));
}

#[test]
fn a_whole_save_that_does_not_load_is_not_passed_over() {
    let slots = Slots::keeping(1);
    slots.write("run", [1]);
    slots.1.write(slots.at("run"), &Frame::new(60), &Versioned::<_, 2>(2_u8)).unwrap();
    let error = slots.1.read_newest::<u8>(slots.at("run")).unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::NewerVersion, Some(&*slots.at("run"))));
}
