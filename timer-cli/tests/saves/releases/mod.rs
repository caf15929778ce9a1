//! One player's save through four releases of a small game.
//!
//! | Release | Changes |
//! |---|---|
//! | 2 | renames `HP`, removes `Luck`, and patches the numbers |
//! | 3 | moves `Gold` to a `Wallet`, removes `Pet`, and renames both prototypes |
//! | 4 | counts in cents and in percent, adds `Mana`, and patches the numbers again |

use std::fs;

use timer_dsl::gameplay::{WallClock, advance_through};
use timer_dsl::prelude::*;
use timer_dsl::{ComponentSet, Origin, PrototypeRef};

use crate::Folder;

mod first {
    timer_dsl::include_qtn!("tests/saves/releases/1.qtn");
}
mod second {
    timer_dsl::include_qtn!("tests/saves/releases/2.qtn");
}
mod third {
    timer_dsl::include_qtn!("tests/saves/releases/3.qtn");
}
mod fourth {
    timer_dsl::include_qtn!("tests/saves/releases/4.qtn");
}

const NEW_YEAR: u32 = 1_800_000_000;

#[derive(Save)]
struct Game<C> {
    player: C,
    origin: Origin<C>,
    clock: WallClock,
}

fn source(release: u32, extension: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saves/releases");
    fs::read_to_string(format!("{folder}/{release}.{extension}")).unwrap()
}

fn data<C: ComponentSet>(release: u32) -> Prototypes<C> {
    Prototypes::from_text("data.toml", &source(release, "toml")).unwrap()
}

/// The player has played for 5 s, was hurt, and found boots.
fn first_save() -> Vec<u8> {
    let (data, mut frame) = (data::<first::Components>(1), Frame::new(60));
    let mut game = Game {
        player: data.materialize("knight", &frame).unwrap(),
        origin: data.origin(["knight"], &frame).unwrap(),
        clock: WallClock::default(),
    };
    frame.advance_by(5 * 60);
    let hero = game.player.hero.as_mut().unwrap();
    (hero.hp, hero.speed) = (4, fp!(1.25));
    let _ = game.clock.observe(NEW_YEAR);
    save::to_vec(&frame, &game).unwrap()
}

fn open<C: ComponentSet>(release: u32, options: save::Options, bytes: &[u8]) -> (Frame, Game<C>) {
    let data = data::<C>(release);
    let (frame, mut game) = options.prototypes(&data).from_slice::<Game<C>>(bytes).unwrap();
    data.retune([(&mut game.player, &mut game.origin)], &frame);
    (frame, game)
}

fn open_in_fourth(bytes: &[u8]) -> (Frame, Game<fourth::Components>) {
    let hundredfold = |field| {
        move |record: &mut timer_dsl::Record| {
            let old = record.get(field).and_then(|old| old.as_fp()).unwrap();
            record.set(field, (old * 100).raw() / FP::ONE.raw());
        }
    };
    let options = save::Options::new().migrate_to(1, move |state, _| {
        state.for_each_struct("Wallet", hundredfold("coins"));
        state.for_each_struct("Hero", hundredfold("speed"));
        Ok(())
    });
    open(4, options, bytes)
}

#[test]
fn a_save_goes_through_each_release_or_straight_to_the_last() {
    let (frame, game) = open::<second::Components>(2, save::Options::new(), &first_save());
    let hero = game.player.hero.as_ref().unwrap();
    assert_eq!((hero.health, hero.damage, hero.gold), (4, 5, 5));
    assert_eq!(hero.dash.remaining_seconds(&frame), fp!(3));

    let bytes = save::to_vec(&frame, &game).unwrap();
    let (frame, game) = open::<third::Components>(3, save::Options::new(), &bytes);
    assert_eq!(game.player.wallet, Some(third::Wallet { coins: 5 }));
    assert_eq!(game.player.hero.as_ref().unwrap().weapon.id(), "sabre");
    assert!(game.origin.ids().eq(["paladin"]));

    let (frame, game) = open_in_fourth(&save::to_vec(&frame, &game).unwrap());
    let last = save::to_vec(&frame, &game).unwrap();
    for bytes in [first_save(), last.clone()] {
        let (frame, again) = open_in_fourth(&bytes);
        assert_eq!(save::diff(&again, &game).to_string(), "");
        assert_eq!(save::to_vec(&frame, &again).unwrap(), last);
    }

    let (mut frame, Game { mut player, mut clock, .. }) = open_in_fourth(&last);
    let fourth::Hero { health, damage, mana, speed, dash, weapon } = player.hero.clone().unwrap();
    assert_eq!((health, damage, mana, speed, weapon), (4, 8, 30, 125, PrototypeRef::new("sabre")));
    assert_eq!((player.wallet.unwrap().coins, dash.remaining_seconds(&frame)), (500, fp!(2)));

    // 3,595 s of an hour became 1,797.5 s of half an hour, and a week is 336 half hours.
    let away = clock.observe(NEW_YEAR + 7 * 24 * 3600);
    advance_through(&mut player, &mut frame, away, 1, |player, frame| {
        let mill = player.mill.as_mut().unwrap();
        mill.flour += mill.grind.repeat(frame) as i32;
    });
    let mill = player.mill.unwrap();
    assert_eq!((mill.flour, mill.grind.remaining_seconds(&frame)), (336, fp!(1797.5)));
    assert!(player.hero.unwrap().dash.is_ready(&frame));
}

#[test]
fn each_release_passes_the_check_and_fails_it_with_an_attribute_less() {
    let folder = Folder::new();
    let check = |new: &str, old: u32| {
        fs::write(folder.0.path().join("new.qtn"), new).unwrap();
        fs::write(folder.0.path().join("old.qtn"), source(old, "qtn")).unwrap();
        folder.qtn("check new.qtn --against old.qtn")
    };
    for (new, old) in [(2, 1), (3, 2), (3, 1), (4, 3), (4, 2), (4, 1)] {
        let (status, text) = check(&source(new, "qtn"), old);
        assert_eq!((status, text.contains("a migration must handle")), (0, new == 4), "{text}");
    }
    for (attribute, release) in [
        (r#"[FormerlySerializedAs("HP")]"#, 2),
        (r#"[Removed("Luck")]"#, 2),
        (r#"[MovedFrom("Hero.Gold")]"#, 3),
        ("#pragma removed Pet", 3),
        ("#pragma save_version 1", 4),
    ] {
        for new in release..=4 {
            let (status, text) = check(&source(new, "qtn").replace(attribute, ""), release - 1);
            assert_eq!(status, 1, "{attribute} in release {new}: {text}");
        }
    }
}
