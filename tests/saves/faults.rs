//! Damaged and crafted saves.

use timer_dsl::prelude::*;
use timer_dsl::save::ErrorKind;

use crate::every_type::{Everything, everything};
use crate::versioned::{Versioned, load_through_values, through_values};

const HEADER: usize = 28;

fn sample() -> Vec<u8> {
    let (frame, state) = everything(timer_dsl::Clock::Game);
    save::to_vec(&frame, &state).unwrap()
}

fn fault<S: Save>(bytes: &[u8]) -> Option<ErrorKind> {
    save::from_slice::<S>(bytes).err().map(|error| error.kind())
}

/// A save around any contents, built as `docs/save-format.md` says.
fn sealed(format: u32, contents: &[u8]) -> Vec<u8> {
    let length = (HEADER + contents.len() + 4) as u64;
    let mut bytes =
        [&b"\x89QTN\r\n\x1a\n"[..], &format.to_le_bytes(), &[0; 4], &length.to_le_bytes()].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes.extend(contents);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn contents(save: &[u8]) -> Vec<u8> {
    save[HEADER..save.len() - 4].to_vec()
}

/// A save of the type of `empty`, whose one byte of payload is replaced.
fn with_payload(empty: &impl Save, payload: &[u8]) -> Vec<u8> {
    let mut contents = contents(&save::to_vec(&Frame::new(60), empty).unwrap());
    contents.pop();
    sealed(1, &[&contents, payload].concat())
}

#[test]
fn a_migration_does_not_hide_damage_after_the_last_value_that_it_changes() {
    #[derive(Save, Default, Debug)]
    #[qtn(version = 1)]
    struct Farm {
        gate: timer_dsl::Button,
        fields: Vec<u8>,
    }
    let options = crate::migrations::changing(save::Options::new(), 1, "Button", |_| {});
    let load = |end: &[u8]| options.from_slice::<Farm>(&with_payload(&Farm::default(), end));
    assert_eq!(load(&[1 << 3, 7]).unwrap().1.fields, [7]);
    for damaged in [&[2 << 3, 7][..], &[1 << 3, 7, 7]] {
        assert_eq!(load(damaged).unwrap_err().kind(), ErrorKind::Corrupt);
    }
}

#[test]
fn every_truncation_is_cut_short() {
    let save = sample();
    for length in 0..save.len() {
        assert_eq!(
            fault::<Everything>(&save[..length]),
            Some(ErrorKind::CutShort),
            "{length} bytes"
        );
    }
}

#[test]
fn every_flipped_bit_is_noticed() {
    let mut save = sample();
    for bit in 0..save.len() * 8 {
        save[bit / 8] ^= 1 << (bit % 8);
        let kind = if bit < 64 { ErrorKind::NotASave } else { ErrorKind::Corrupt };
        assert_eq!(fault::<Everything>(&save), Some(kind), "bit {bit}");
        save[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn each_fault_says_which_kind_it_is() {
    let save = sample();
    assert_eq!(sealed(1, &contents(&save)), save);
    for (bytes, words) in [
        (b"[goblin]".to_vec(), "not a save"),
        (save[..100].to_vec(), "cut short"),
        ([&save[..], &[0]].concat(), "corrupt"),
        (sealed(2, &contents(&save)), "newer format"),
    ] {
        let error = save::from_slice::<Everything>(&bytes).unwrap_err();
        assert!(format!("{error:?}").contains(words), "{error}");
    }
}

#[test]
fn a_length_of_two_to_the_sixty_is_refused_without_allocating() {
    #[derive(Save)]
    struct Nothing;

    let huge = [&[7][..], &(1_u64 << 60).to_le_bytes()].concat();
    assert_eq!(
        fault::<Vec<u64>>(&with_payload(&Vec::<u64>::new(), &huge)),
        Some(ErrorKind::Corrupt)
    );
    assert_eq!(fault::<String>(&with_payload(&String::new(), &huge)), Some(ErrorKind::Corrupt));

    let zero_sized = with_payload(&Vec::<Nothing>::new(), &huge);
    assert_eq!(fault::<Vec<Nothing>>(&zero_sized), Some(ErrorKind::Corrupt));
    assert_eq!(fault::<Vec<Option<Nothing>>>(&zero_sized), Some(ErrorKind::Corrupt));

    let honest = save::to_vec(&Frame::new(60), &vec![((), [0_u8; 0]); 1000]).unwrap();
    assert_eq!(save::from_slice::<Vec<((), [u8; 0])>>(&honest).unwrap().1.len(), 1000);
}

#[test]
fn a_field_variant_or_flag_with_no_name_is_corrupt() {
    timer_dsl::qtn! {
        struct Row { Byte Lost; }
        enum Choice { lost }
        flags Set { lost = 1 }
    }
    fn assert_refused<S: Save>(state: S) {
        let mut contents = contents(&save::to_vec(&Frame::new(60), &state).unwrap());
        let at = contents.windows(5).position(|text| text == b"\x20lost").unwrap();
        contents.splice(at..at + 5, [0]);
        assert_eq!(fault::<S>(&sealed(1, &contents)), Some(ErrorKind::Corrupt));
    }
    assert_refused(Row::default());
    assert_refused(Choice::default());
    assert_refused(Set::default());
}

#[derive(Save)]
struct Chain(Option<Box<Chain>>);

fn chain(links: usize) -> Chain {
    (1..links).fold(Chain(None), |inner, _| Chain(Some(Box::new(inner))))
}

#[test]
fn nesting_past_64_is_neither_written_nor_read() {
    #[derive(Save)]
    #[qtn(formerly = "Chain")]
    struct Longer(Option<Box<Longer>>, #[qtn(default)] u8);

    let frame = Frame::new(60);
    let deepest = save::to_vec(&frame, &chain(64)).unwrap();
    assert_eq!((fault::<Chain>(&deepest), fault::<Longer>(&deepest)), (None, None));
    assert!(load_through_values::<Longer>(&deepest).is_ok());
    let by_struct = save::Options::new().migrate_to(1, |state, _| {
        state.for_each_struct("Chain", |link| link.set("1", 7));
        Ok(())
    });
    assert_eq!(by_struct.from_slice::<Versioned<Longer>>(&deepest).unwrap().1.0.1, 7);

    assert_eq!(save::to_vec(&frame, &chain(65)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(
        save::to_snapshot(&chain(65), &mut Vec::new()).unwrap_err().kind(),
        ErrorKind::Limit
    );
    for links in [65, 1_000_000] {
        let bytes = with_payload(&chain(1), &[vec![1; links - 1], vec![0]].concat());
        assert_eq!(
            (fault::<Chain>(&bytes), fault::<Longer>(&bytes)),
            (Some(ErrorKind::Limit), Some(ErrorKind::Limit))
        );
        assert_eq!(load_through_values::<Chain>(&bytes).err().unwrap().kind(), ErrorKind::Limit);
        assert_eq!(
            by_struct.from_slice::<Versioned<Chain>>(&bytes).err().unwrap().kind(),
            ErrorKind::Limit
        );
    }
}

#[test]
fn changed_bytes_under_a_valid_checksum_give_an_error_or_a_state_that_reads_back() {
    let (original, mut random) = (contents(&sample()), fastrand::Rng::with_seed(6));
    let plain = save::Options::new().drop_unknown(true);
    let by_struct = plain.clone().migrate_to(1, |state, _| {
        state.for_each_struct("Everything", |_| {});
        Ok(())
    });
    let all = [through_values(plain.clone()), plain, by_struct];
    let (mut opened, mut refused) = (0, 0);
    for round in 0..3000 {
        let mut contents = original.clone();
        for _ in 0..random.u8(1..3) {
            contents[random.usize(..original.len())] = random.u8(..);
        }
        let (bytes, frame) = (sealed(1, &contents), Frame::new(random.u32(1..=10_000)));
        match all[round % 3].from_slice::<Versioned<Everything>>(&bytes) {
            Ok((saved, Versioned(mut state))) => {
                timer_dsl::gameplay::rebase(&mut state.components, &saved, &frame).unwrap();
                timer_dsl::gameplay::rebase(&mut state.delayed, &saved, &frame).unwrap();
                let mut again = Vec::new();
                save::to_snapshot(&state, &mut again).unwrap();
                let again = save::from_snapshot(&again).unwrap();
                assert_eq!(save::diff(&state, &again).len(), 0);
                opened += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(opened > 100 && refused > 100, "{opened} opened, {refused} refused");
}

#[test]
fn a_small_save_that_would_fill_the_memory_is_refused() {
    timer_dsl::qtn! {
        struct Bare {}
        [FormerlySerializedAs("Bare")] struct Stocked { array<Int64>[2000] Stock; }
    }
    type Large = Option<[u64; 2000]>;
    let frame = Frame::new(60);

    // A megabyte of `None`s, each of which takes 16 KB in memory.
    let count = (1_u64 << 20 << 3 | 2).to_le_bytes();
    let nones = with_payload(&Vec::<Large>::new(), &[&count[..3], &vec![0; 1 << 20]].concat());
    assert_eq!(fault::<Vec<Large>>(&nones), Some(ErrorKind::Limit));

    let limited = save::Options::new().memory_limit(1 << 20);
    let migrating = through_values(limited.clone());
    let bare = |count: usize| save::to_vec(&frame, &vec![Bare {}; count]).unwrap();
    let boxed = save::to_vec(&frame, &vec![None::<u8>; 1000]).unwrap();
    for error in [
        limited.from_slice::<Vec<Stocked>>(&bare(1000)).err(),
        limited.from_slice::<Vec<Stocked>>(&bare(100)).err(),
        limited.from_slice::<Vec<Box<Large>>>(&boxed).err(),
        migrating.from_slice::<Versioned<Vec<Stocked>>>(&bare(1000)).err(),
        migrating.from_slice::<Versioned<Vec<Bare>>>(&bare(100_000)).err(),
    ] {
        assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::Limit));
    }
    assert!(limited.from_slice::<Vec<Stocked>>(&bare(10)).is_ok());
    assert!(migrating.from_slice::<Versioned<Vec<Stocked>>>(&bare(10)).is_ok());
}

#[test]
fn a_state_is_written_only_if_a_load_has_the_memory_for_it() {
    fn agrees<S: Save>(state: &S) {
        let bytes = save::to_vec(&Frame::new(60), state).unwrap();
        let limited = |limit| save::Options::new().memory_limit(limit);
        let limits = Vec::from_iter(0..100_000);
        let least =
            limits.partition_point(|limit| limited(*limit).from_slice::<S>(&bytes).is_err());
        let written = |limit: usize| limited(limit as u64).to_vec(&Frame::new(60), state);
        assert_eq!(written(least - 1).unwrap_err().kind(), ErrorKind::Limit);
        assert_eq!(written(least).unwrap(), bytes);
    }
    agrees(&everything(timer_dsl::Clock::Game).1);
    agrees(&(Box::new([0_u64; 100]), std::collections::BTreeMap::from([(1, vec![2])])));
}
