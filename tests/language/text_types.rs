//! Users' types that data files spell with `FromStr` and `Display`.

use std::fmt;
use std::net::{AddrParseError, Ipv4Addr};
use std::str::FromStr;

use timer_dsl::DataError;
use timer_dsl::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Save, Prototype)]
#[qtn(text)]
pub(crate) struct Dice {
    #[qtn(default = 1)]
    count: u8,
    #[qtn(default = 6)]
    sides: u8,
}

impl FromStr for Dice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('d').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        match parts.ok_or("dice are written like 2d6")? {
            (_, sides @ ..2) => Err(format!("no die has {sides} sides")),
            (count, sides) => Ok(Self { count, sides }),
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)
    }
}

/// An enum, and generic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
#[qtn(text)]
pub(crate) enum Limit<T> {
    #[default]
    Any,
    UpTo(T),
}

impl<T: FromStr> FromStr for Limit<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        if text == "*" { Ok(Self::Any) } else { text.parse().map(Self::UpTo) }
    }
}

impl<T: fmt::Display> fmt::Display for Limit<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::UpTo(most) = self { most.fmt(f) } else { f.write_str("*") }
    }
}

type Players = Limit<u8>;

/// Its field is not `Save`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Save, Prototype)]
#[qtn(text, as = u32)]
pub(crate) struct Host(Ipv4Addr);

impl Default for Host {
    fn default() -> Self {
        0.into()
    }
}

impl From<u32> for Host {
    fn from(bits: u32) -> Self {
        Self(bits.into())
    }
}

impl From<Host> for u32 {
    fn from(host: Host) -> Self {
        host.0.into()
    }
}

impl FromStr for Host {
    type Err = AddrParseError;

    fn from_str(text: &str) -> Result<Self, AddrParseError> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

qtn! {
    import Dice;
    import Players;
    import Host;
    component Room {
        Dice Trap;
        list<Dice> Loot;
        dictionary<Dice, UInt32> Odds;
        Dice? Bonus;
        Players Players;
        Host Host;
        UInt32 Number;
    }
}

fn room(name: &str, text: &str) -> Result<Room, DataError> {
    let loaded = Prototypes::<Components>::from_text(name, text)?;
    Ok(loaded.materialize("a", &Frame::new(60)).unwrap().room.unwrap())
}

const fn dice(count: u8, sides: u8) -> Dice {
    Dice { count, sides }
}

#[test]
fn every_format_reads_the_types_own_text() {
    let expected = Room {
        trap: dice(2, 8),
        loot: vec![dice(1, 4), dice(3, 20)],
        players: Limit::UpTo(4),
        host: Host(Ipv4Addr::LOCALHOST),
        number: 7,
        ..Room::default()
    };
    for (name, text) in [
        (
            "a.toml",
            "a.Room = { trap = '2d8', loot = ['1d4', '3d20'], players = 4, host = '127.0.0.1', number = 7 }",
        ),
        (
            "a.json",
            r#"{"a": {"Room": {"trap": "2d8", "loot": ["1d4", "3d20"], "players": 4, "host": "127.0.0.1", "number": 7}}}"#,
        ),
        (
            "a.ron",
            r#"(a: (Room: (trap: "2d8", loot: ["1d4", "3d20"], players: 4, host: "127.0.0.1", number: 7)))"#,
        ),
        (
            "a.yaml",
            "a: { Room: { trap: 2d8, loot: [1d4, 3d20], players: 4, host: 127.0.0.1, number: 7 } }",
        ),
        (
            "a.csv",
            "id,Room.trap,Room.loot,Room.players,Room.host,Room.number\na,2d8,1d4|3d20,4,127.0.0.1,7",
        ),
    ] {
        assert_eq!(room(name, text).unwrap(), expected, "{name}");
    }
}

#[test]
fn the_types_own_error_is_at_the_fields_place() {
    for (line, column, path, message) in [
        ("trap = '2x8'", 8, "trap", "dice are written like 2d6"),
        ("trap = { sides = 1 }", 8, "trap", "no die has 1 sides"),
        ("loot = ['1d4', '1d0']", 16, "loot[1]", "no die has 0 sides"),
        ("bonus = 'd'", 9, "bonus", "dice are written like 2d6"),
        ("players = 300", 11, "players", "number too large to fit in target type"),
        ("host = '1.2.3'", 8, "host", "invalid IPv4 address syntax"),
    ] {
        let error = room("a.toml", &format!("[a.Room]\n{line}")).unwrap_err();
        let [problem] = error.problems() else { panic!("{error}") };
        assert_eq!((problem.line(), problem.column()), (Some(2), Some(column)), "{line}");
        assert_eq!((problem.path(), problem.message()), (&*format!("a.Room.{path}"), message));
    }
}

#[test]
fn a_child_replaces_it_whole_and_left_out_it_has_its_fields_defaults() {
    let text = "b.Room.trap = '3d8'\na = { extends = 'b', Room.trap = { sides = 4 } }";
    assert_eq!(room("a.toml", text).unwrap().trap, dice(1, 4));
    assert_eq!(room("a.toml", "[a.Room]").unwrap().trap, dice(1, 6));
    assert_eq!(RoomPrototype::default().trap, dice(1, 6));
}

#[test]
fn serde_writes_the_text_and_a_save_holds_the_fields() {
    let written = room("a.toml", "[a.Room]\nbonus = '2d4'\nodds = { 1d20 = 5 }").unwrap();
    let json = serde_json::to_string(&written).unwrap();
    assert!(
        json.contains(r#""odds":{"1d20":5},"bonus":"2d4","players":"*","host":"0.0.0.0""#),
        "{json}"
    );
    assert_eq!(serde_json::from_str::<Room>(&json).unwrap(), written);
    assert_eq!(room("a.json", &format!(r#"{{"a": {{"Room": {json}}}}}"#)).unwrap(), written);

    let frame = Frame::new(60);
    assert_eq!(
        save::from_slice(&save::to_vec(&frame, &written).unwrap()).unwrap(),
        (frame, written)
    );
    assert_eq!(save::checksum(&dice(2, 4)), save::checksum(&(2u8, 4u8)));
}
