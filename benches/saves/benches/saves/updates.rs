//! Loading after a field was added under each kind of container, beside the direct load.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use divan::{Bencher, black_box};
use timer_dsl::prelude::*;

use crate::COUNTS;
use crate::world::{Migrated, game, updated, world};

/// One way to hold characters, before and after they gained a field.
trait Container {
    type Old: Save + PartialEq + Debug;
    type New: Save;

    fn hold(characters: impl Iterator<Item = game::Character>) -> Self::Old;
}

macro_rules! container {
    ($name:ident: $old:ty => $new:ty, |$characters:ident| $hold:expr) => {
        struct $name;

        impl Container for $name {
            type Old = $old;
            type New = $new;

            fn hold($characters: impl Iterator<Item = game::Character>) -> $old {
                $hold
            }
        }
    };
}
container!(List: Vec<game::Character> => Vec<updated::Character>, |all| all.collect());
container!(Array: Vec<[game::Character; 100]> => Vec<[updated::Character; 100]>, |all| {
    Vec::from_iter(all).as_chunks().0.to_vec()
});
container!(Dictionary: BTreeMap<u32, game::Character> => BTreeMap<u32, updated::Character>, |all| {
    (0..).zip(all).collect()
});
container!(Optional: Vec<Option<game::Character>> => Vec<Option<updated::Character>>, |all| {
    all.map(|character| (character.level % 8 != 0).then_some(character)).collect()
});
container!(Union: Vec<game::Actor> => Vec<updated::Actor>, |all| {
    all.map(|it| if it.level % 8 != 0 { game::Actor::Character(it) } else { game::Actor::None }).collect()
});
container!(Set: BTreeSet<game::Marker> => BTreeSet<updated::Marker>, |all| {
    all.map(|it| game::Marker { position: it.position, health: it.health }).collect()
});

/// The old save, after a check that the update keeps every value.
fn old_save<C: Container>(count: usize) -> Vec<u8> {
    let (frame, world) = world(count * 10 / 4);
    let old = C::hold(world.characters.into_iter());
    let bytes = save::to_vec(&frame, &old).unwrap();
    let (_, new, report) = save::Options::new().from_slice_with_report::<C::New>(&bytes).unwrap();
    assert!(report.defaulted().len() == 1 && report.dropped().is_empty());
    let back = save::Options::new().drop_unknown(true);
    assert!(back.from_slice::<C::Old>(&save::to_vec(&frame, &new).unwrap()).unwrap().1 == old);
    bytes
}

#[divan::bench(types = [List, Array, Dictionary, Optional, Union, Set], args = COUNTS, sample_count = 11)]
fn direct<C: Container>(bencher: Bencher, count: usize) {
    let bytes = old_save::<C>(count);
    bencher.bench_local(|| save::from_slice::<C::Old>(black_box(&bytes)).unwrap());
}

#[divan::bench(types = [List, Array, Dictionary, Optional, Union, Set], args = COUNTS, sample_count = 11)]
fn field_added<C: Container>(bencher: Bencher, count: usize) {
    let bytes = old_save::<C>(count);
    bencher.bench_local(|| save::from_slice::<C::New>(black_box(&bytes)).unwrap());
}

/// Compare these with `load`, which has the same mixed components.
#[divan::bench(args = COUNTS, sample_count = 11)]
fn migrated(bencher: Bencher, count: usize) {
    migrate(bencher, count, |character| character.set("level", 1));
}

/// The field comes back as the last, so each record has another type.
#[divan::bench(args = COUNTS, sample_count = 11)]
fn migrated_to_another_shape(bencher: Bencher, count: usize) {
    migrate(bencher, count, |character| {
        character.remove("level");
        character.set("level", 1);
    });
}

fn migrate(bencher: Bencher, count: usize, change: fn(&mut timer_dsl::Record)) {
    let (frame, world) = world(count);
    let bytes = save::to_vec(&frame, &world).unwrap();
    let options = save::Options::new().migrate_to(1, move |state, _| {
        state.for_each_struct("Character", change);
        Ok(())
    });
    let (_, migrated) = options.from_slice::<Migrated>(&bytes).unwrap();
    let expected = world.characters.iter().map(|old| game::Character { level: 1, ..*old });
    assert!(expected.eq(migrated.characters));
    bencher.bench_local(|| options.from_slice::<Migrated>(black_box(&bytes)).unwrap());
}
