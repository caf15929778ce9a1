//! What the save targets share: a game with every construct, and saves with valid checksums.

use std::sync::LazyLock;

use timer_dsl::prelude::*;
use timer_dsl::{FrameScheduler, GameClock, GameScheduler, Prototype, StampTimers, Ticker};

mod game {
    timer_dsl::include_qtn!("../language/qtn/every");
}

/// The state that the save targets load.
#[derive(Save, Default)]
#[qtn(version = 1)]
pub struct World {
    entities: Vec<game::Components>,
    tree: Tree,
    delayed: (FrameScheduler<game::Event>, GameScheduler<u8>, StampTimers<u8>),
    clocks: (GameClock, Option<Ticker>),
    wide: (u128, i128, f32, f64, Vec<()>),
}

#[derive(Save, Default)]
enum Tree {
    #[default]
    Leaf,
    Fork(Vec<Tree>),
}

const HEADER: usize = 28;

/// The schema, frame and payload of a good save, for the fuzzer to change.
static CONTENTS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let frame = Frame::new(60);
    let fighter = game::Fighter::materialize(&game::FighterPrototype::default(), &frame);
    let mut world = World { tree: Tree::Fork(vec![Tree::Leaf]), ..World::default() };
    world.entities.push(game::Components { fighter: Some(fighter), ..Default::default() });
    world.delayed.1.insert(&frame, Span::seconds(1), 7);
    world.clocks = (GameClock::default(), Some(Ticker::per_second(20)));
    let save = save::to_vec(&frame, &world).unwrap();
    save[HEADER..save.len() - 4].to_vec()
});

/// A save with valid checksums. The input's first byte chooses whether the rest is its whole
/// contents, or edits to a good save's, three bytes each.
pub fn sealed(input: &[u8]) -> Vec<u8> {
    let contents = match input {
        [0..64, whole @ ..] => whole.to_vec(),
        [_, edits @ ..] => edited(edits),
        [] => CONTENTS.clone(),
    };
    let length = (HEADER + contents.len() + 4) as u64;
    let mut save = [&b"\x89QTN\r\n\x1a\n\x01\0\0\0\0\0\0\0"[..], &length.to_le_bytes()].concat();
    save.extend(crc32fast::hash(&save).to_le_bytes());
    save.extend(contents);
    save.extend(crc32fast::hash(&save).to_le_bytes());
    save
}

/// Takes a sealed save, which has version 0, as it is.
pub fn unchanged() -> save::Options {
    save::Options::new().migrate_to(1, |_, _| Ok(()))
}

fn edited(edits: &[u8]) -> Vec<u8> {
    let mut contents = CONTENTS.clone();
    for &[low, high, byte] in edits.as_chunks().0.iter().take(256) {
        let at = usize::from(u16::from_le_bytes([low, high & 0x3f])) % contents.len();
        match high >> 6 {
            0 => contents.insert(at, byte),
            1 => drop(contents.remove(at)),
            _ => contents[at] = byte,
        }
    }
    contents
}

/// Whatever loads must be written and read again unchanged, and a diff must agree with the checksums.
pub fn check_round_trip(frame: &Frame, world: &World) {
    let mut bytes = Vec::new();
    save::to_snapshot(frame, &mut bytes).unwrap();
    assert_eq!(save::from_snapshot::<Frame>(&bytes).unwrap(), *frame);
    save::to_snapshot(world, &mut bytes).unwrap();
    let again = save::from_snapshot::<World>(&bytes).unwrap();
    assert_eq!(save::checksum(&again), save::checksum(world));
    let other = World::default();
    assert_eq!(
        save::diff(world, &other).is_empty(),
        save::checksum(world) == save::checksum(&other)
    );
}
