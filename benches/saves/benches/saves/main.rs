//! Saving, loading and checksumming mixed components. Every side checks a CRC-32 of its bytes.

mod updates;
mod world;

use std::hash::{Hash, Hasher};
use std::path::Path;

use divan::{Bencher, black_box};
use timer_dsl::prelude::*;

use world::{game, plain, plain_world, updated, world};

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const COUNTS: [usize; 2] = [100_000, 1_000_000];

trait Side {
    type State: PartialEq + 'static;

    fn state(count: usize) -> Self::State;
    fn save(state: &Self::State) -> Vec<u8>;
    fn load(bytes: &[u8]) -> Self::State;
}

struct TimerDsl;

impl Side for TimerDsl {
    type State = (Frame, game::World);

    fn state(count: usize) -> Self::State {
        world(count)
    }

    fn save((frame, world): &Self::State) -> Vec<u8> {
        save::to_vec(frame, world).unwrap()
    }

    fn load(bytes: &[u8]) -> Self::State {
        save::from_slice(bytes).unwrap()
    }
}

fn plain_state(count: usize) -> plain::World {
    let (frame, world) = world(count);
    plain_world(&frame, &world)
}

macro_rules! peer {
    ($name:ident, $save:expr, $load:expr) => {
        struct $name;

        impl Side for $name {
            type State = plain::World;

            fn state(count: usize) -> plain::World {
                plain_state(count)
            }

            fn save(state: &plain::World) -> Vec<u8> {
                let mut bytes: Vec<u8> = $save(state);
                bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
                bytes
            }

            fn load(bytes: &[u8]) -> plain::World {
                let (bytes, checksum) = bytes.split_last_chunk().unwrap();
                assert_eq!(crc32fast::hash(bytes).to_le_bytes(), *checksum);
                $load(bytes).unwrap()
            }
        }
    };
}
peer!(Postcard, |state| postcard::to_stdvec(state).unwrap(), postcard::from_bytes);
peer!(Bitcode, bitcode::encode, bitcode::decode);
peer!(Savefile, |state| savefile::save_to_mem(0, state).unwrap(), |bytes| savefile::load_from_mem(
    bytes, 0
));

#[divan::bench(types = [TimerDsl, Postcard, Bitcode, Savefile], args = COUNTS, sample_count = 50)]
fn save<S: Side>(bencher: Bencher, count: usize) {
    let state = S::state(count);
    bencher.bench_local(|| S::save(black_box(&state)));
}

#[divan::bench(types = [TimerDsl, Postcard, Bitcode, Savefile], args = COUNTS, sample_count = 50)]
fn load<S: Side>(bencher: Bencher, count: usize) {
    let bytes = S::save(&S::state(count));
    bencher.bench_local(|| S::load(black_box(&bytes)));
}

#[divan::bench(args = COUNTS, sample_count = 50)]
fn load_after_a_field_was_added(bencher: Bencher, count: usize) {
    let bytes = TimerDsl::save(&world(count));
    bencher.bench_local(|| save::from_slice::<updated::World>(black_box(&bytes)).unwrap());
}

/// The world with one character in a hundred hurt, and one projectile in a hundred gone.
fn later(world: &game::World) -> game::World {
    let mut later = world.clone();
    later.characters.iter_mut().step_by(100).for_each(|character| character.health -= 1);
    let mut places = 0..;
    later.projectiles.retain(|_| places.next().is_some_and(|place| place % 100 != 0));
    later
}

/// Its peak memory is compared with that of `clone_two_states`.
#[divan::bench(args = COUNTS, sample_count = 5)]
fn diff(bencher: Bencher, count: usize) {
    let (_, left) = world(count);
    let right = later(&left);
    assert_eq!(save::diff(&left, &right).len(), count * 7 / 1000);
    bencher.bench_local(|| save::diff(black_box(&left), &right));
}

#[divan::bench(args = COUNTS, sample_count = 1)]
fn clone_two_states(bencher: Bencher, count: usize) {
    let (_, left) = world(count);
    let right = later(&left);
    bencher.bench_local(|| (left.clone(), right.clone()));
}

/// The saves that the script `command-memory` reads.
fn write_saves(folder: &Path) {
    for count in COUNTS {
        let (frame, world) = world(count);
        save::write(folder.join(format!("{count}.save")), &frame, &world).unwrap();
        save::write(folder.join(format!("{count}-later.save")), &frame, &later(&world)).unwrap();
    }
}

#[divan::bench(args = COUNTS)]
fn checksum_timer_dsl(bencher: Bencher, count: usize) {
    let (_, world) = world(count);
    bencher.bench_local(|| save::checksum(black_box(&world)));
}

#[divan::bench(args = COUNTS)]
fn checksum_seahash(bencher: Bencher, count: usize) {
    let world = plain_state(count);
    bencher.bench_local(|| {
        let mut hasher = seahash::SeaHasher::new();
        black_box(&world).hash(&mut hasher);
        hasher.finish()
    });
}

fn check<S: Side>(name: &str) {
    let state = S::state(COUNTS[0]);
    let bytes = S::save(&state);
    assert!(S::load(&bytes) == state);
    println!("{name}: {} bytes for {} components", bytes.len(), COUNTS[0]);
}

fn main() {
    if let Some(folder) = std::env::var_os("WRITE_SAVES_TO") {
        return write_saves(folder.as_ref());
    }
    check::<TimerDsl>("timer-dsl");
    check::<Postcard>("postcard");
    check::<Bitcode>("bitcode");
    check::<Savefile>("savefile");

    let old = world(1000);
    let (frame, new) = save::from_slice::<updated::World>(&TimerDsl::save(&old)).unwrap();
    assert!(new.characters.iter().all(|character| character.mana == 50));
    let without_mana = save::Options::new().drop_unknown(true);
    assert_eq!(without_mana.from_slice(&save::to_vec(&frame, &new).unwrap()).unwrap(), old);
    divan::main();
}
