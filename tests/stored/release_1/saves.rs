//! The first save in format 1.

use timer_dsl::*;

use super::every_type::{Everything, declared, everything};

const FORMAT_1: &[u8] = include_bytes!("../files/release-1/format-1.save");

#[test]
fn the_format_1_save_opens_whole() {
    let (frame, state, report) = save::Options::new().from_slice_with_report(FORMAT_1).unwrap();
    assert_eq!((frame, state), everything(Clock::Server));
    assert!(report.is_empty(), "{report}");
}

#[test]
fn the_format_1_save_opens_by_its_own_schema_too() {
    assert_eq!(crate::versioned::load_through_values(FORMAT_1).unwrap(), everything(Clock::Server));

    // Beside a new field it is rewritten as it streams, and every type in it is walked past.
    #[derive(timer_dsl::Save)]
    struct Old(Everything);
    #[derive(timer_dsl::Save, Debug, PartialEq)]
    #[qtn(formerly = "Old")]
    struct New(Everything, #[qtn(default)] u8);
    let (frame, state) = everything(Clock::Game);
    let bytes = save::to_vec(&frame, &Old(state)).unwrap();
    assert_eq!(save::from_slice::<New>(&bytes).unwrap().1, New(everything(Clock::Game).1, 0));
}

#[test]
fn the_same_state_still_gives_the_same_bytes() {
    let (frame, state) = everything(Clock::Game);
    let bytes = save::to_vec(&frame, &state).unwrap();
    // The stored alarm is on the server clock, which a save now refuses. That byte and the CRC differ.
    let changed = bytes.iter().zip(&FORMAT_1[..FORMAT_1.len() - 4]).filter(|(new, old)| new != old);
    assert_eq!((bytes.len(), Vec::from_iter(changed)), (FORMAT_1.len(), vec![(&0, &8)]));
}

#[test]
fn a_number_takes_the_bytes_that_the_format_says() {
    let edges = (0..64).flat_map(|bit| [(1_u64 << bit) - 1, 1 << bit]).chain([u64::MAX]);
    for number in edges {
        let expected = match (0..7).find(|extra| number < 1 << (5 + 8 * extra)) {
            Some(extra) => (number << 3 | extra).to_le_bytes()[..=extra as usize].to_vec(),
            None => [&[7][..], &number.to_le_bytes()].concat(),
        };
        let mut bytes = Vec::new();
        save::to_snapshot(&number, &mut bytes).unwrap();
        assert_eq!(bytes, expected);
        assert_eq!(save::from_snapshot::<u64>(&bytes).unwrap(), number);

        // Away from the end of the bytes, it is read as a whole word.
        bytes.extend([0xff; 16]);
        assert_eq!(save::from_snapshot::<(u64, u128)>(&bytes).unwrap(), (number, u128::MAX));
    }
}

#[test]
fn every_declared_type_survives_json_and_postcard() {
    let (frame, state) = everything(Clock::Game);
    let sent = (frame, state.components, [FP::MAX, FP::MIN, FP::EPSILON], Span::seconds(u64::MAX));
    type Sent = (Frame, declared::Components, [FP; 3], Span);
    assert_eq!(serde_json::from_str::<Sent>(&serde_json::to_string(&sent).unwrap()).unwrap(), sent);
    assert_eq!(postcard::from_bytes::<Sent>(&postcard::to_allocvec(&sent).unwrap()).unwrap(), sent);
}
