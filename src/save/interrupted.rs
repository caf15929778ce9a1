//! Makes each step of a write fail in turn. No public call can do that.

use alloc::vec::Vec;
use core::cell::Cell;
use std::path::Path;
use std::{format, fs, io};

use crate::{Frame, save};

std::thread_local! {
    /// How many steps succeed before one fails, and the error number that it fails with.
    static FAULT: Cell<Option<(u32, i32)>> = const { Cell::new(None) };
}

pub(crate) fn next_step() -> io::Result<()> {
    match FAULT.take() {
        Some((0, code)) => return Err(io::Error::from_raw_os_error(code)),
        fault => FAULT.set(fault.map(|(left, code)| (left - 1, code))),
    }
    Ok(())
}

const IO_ERROR: i32 = 5;

/// Writes a level. Gives `None` if the write had too few steps to meet the fault.
fn write(slot: &Path, level: u8, fault: Option<(u32, i32)>) -> Option<Result<(), save::Error>> {
    FAULT.set(fault);
    let written = save::Options::new().keep_previous(3).write(slot, &Frame::new(60), &level);
    FAULT.take().is_none().then_some(written)
}

/// The levels in the slot and in its earlier saves, which must be all that the folder holds.
fn levels(slot: &Path) -> Vec<u8> {
    let files = ["", ".~1~", ".~2~", ".~3~"].map(|suffix| format!("{}{suffix}", slot.display()));
    let levels = Vec::from_iter(files.iter().filter_map(|file| Some(save::read(file).ok()?.1)));
    assert_eq!(fs::read_dir(slot.parent().unwrap()).unwrap().count(), levels.len());
    levels
}

/// Tries `fault` at each step, on a slot with the levels 4, 3, 2 and 1.
fn at_each_step(fault: impl Fn(&Path, u32) -> Option<()>) -> usize {
    let outcomes = (0..).map_while(|step| {
        let folder = tempfile::tempdir().unwrap();
        let slot = folder.path().join("slot");
        (1..=4).for_each(|level| write(&slot, level, None).unwrap().unwrap());
        fault(&slot, step)
    });
    outcomes.count()
}

#[test]
fn a_failed_write_moves_nothing_until_the_new_save_is_in_place() {
    let steps = at_each_step(|slot, step| {
        write(slot, 5, Some((step, IO_ERROR)))?.unwrap_err();
        let left = levels(slot);
        if left[0] == 4 {
            (0..2).for_each(|_| drop(write(slot, 5, Some((step, IO_ERROR)))));
            assert_eq!(levels(slot), [4, 3, 2, 1], "step {step}");
        } else {
            assert!(left[0] == 5 && left.len() >= 3 && left.is_sorted_by(|a, b| a > b), "{left:?}");
        }
        Some(())
    });
    assert!(steps >= 10, "{steps} steps");
}

#[test]
fn a_new_game_never_falls_back_on_a_deleted_one() {
    at_each_step(|slot, step| {
        fs::remove_file(slot).unwrap();
        write(slot, 9, Some((step, IO_ERROR)))?.unwrap_err();
        if slot.exists() {
            fs::write(slot, "damaged").unwrap();
        }
        save::Options::new()
            .read_newest::<u8>(slot)
            .err()
            .map(drop)
            .or_else(|| panic!("step {step}"))
    });
}

#[cfg(unix)]
#[test]
fn a_file_system_that_cannot_sync_still_takes_saves() {
    // `EINVAL`, `ENOTTY`, and the `ENOTSUP` of macOS.
    for code in [22, 25, 45] {
        let succeeded = Cell::new(0);
        at_each_step(|slot, step| {
            if write(slot, 5, Some((step, code)))?.is_ok() {
                assert_eq!(levels(slot), [5, 4, 3, 2]);
                succeeded.set(succeeded.get() + 1);
            }
            Some(())
        });
        // Two files are synced, and the folder twice.
        assert_eq!(succeeded.get(), 4);
    }
}
