//! What release 1 wrote through serde, and its clock messages.

use timer_dsl::{Clock, ClockReplica, Frame, PlayerRef, save};

use super::kinds::{Clockwork, Nulls, Sample, clockwork, nulls, sample};
use crate::format::Format::{self, *};

const FILES: [(Format, &str); 6] = [
    (Json, "json"),
    (Ron, "ron"),
    (Postcard, "postcard"),
    (MessagePack, "msgpack"),
    (MessagePack, "named.msgpack"),
    (Toml, "toml"),
];

fn file(name: &str) -> Vec<u8> {
    crate::file(&format!("release-1/{name}"))
}

#[test]
fn every_kind_is_read_in_every_format() {
    for (format, extension) in FILES {
        let read = format.read::<Sample>(&file(&format!("sample.{extension}")));
        assert_eq!(read.unwrap(), sample(), "{format:?}");
        if format != Toml {
            let read = format.read::<(Nulls, PlayerRef)>(&file(&format!("nulls.{extension}")));
            assert_eq!(read.unwrap(), (nulls(), PlayerRef::NONE), "{format:?}");
        }
    }
}

#[test]
fn clocks_and_their_messages_are_read_from_a_save_and_a_snapshot() {
    let saved = save::from_slice::<Clockwork>(&file("clockwork.save")).unwrap();
    assert_eq!(saved, (Frame::new(60), clockwork()));
    let sent = save::from_snapshot::<Clockwork>(&file("clockwork.snapshot")).unwrap();
    assert_eq!(sent, clockwork());

    let mut replica = ClockReplica::new();
    replica.advance(2);
    replica.receive_pong(sent.pong);
    assert_eq!([Clock::Server, Clock::Game].map(|clock| replica.time(clock).as_secs()), [100, 40]);
    assert!(replica.is_paused());
}
