//! `#[derive(Save, Prototype)]` on types written in Rust.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use timer_dsl::prelude::*;
use timer_dsl::schema::{Schema, Type};
use timer_dsl::{TimerPrototype, TimerState, Value};

use crate::saved_and_loaded;

const BASE_ARMOR: u8 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
enum Mood {
    Angry,
    #[default]
    Calm,
    #[qtn(formerly = "Scared")]
    Afraid,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
#[qtn(formerly = "Sentry", formerly = "Watchman")]
struct Guard {
    /// Between shots.
    #[qtn(default = 2s, range = 1s..=5s)]
    reload: GameTimer,
    #[qtn(default = "1.5s ready")]
    dash: GameTimer,
    #[qtn(default = 30 ticks)]
    stun: FrameTimer,
    #[qtn(default = Span::ticks(7))]
    blink: FrameTimer,
    #[qtn(default = 1.1, range = (0, 2.5))]
    speed: FP,
    #[qtn(default = Angry)]
    mood: Mood,
    #[qtn(default = Mood::Afraid)]
    at_night: Mood,
    at_noon: Mood,
    #[qtn(default = BASE_ARMOR * 2, range = 0..10)]
    armor: u8,
    #[qtn(default = "Bob", formerly = "title")]
    name: String,
    #[qtn(default = Some(3))]
    r#type: Option<i64>,
    #[qtn(default = vec![1, 2])]
    route: Vec<u16>,
    #[qtn(exclude, default = 1s)]
    grace: GameTimer,
    #[qtn(exclude)]
    kills: u32,
}

#[test]
fn defaults_are_literals_of_the_language_or_rust_expressions() {
    let frame = Frame::new(60);
    let guard = GuardPrototype::default().materialize(&frame);
    let expected = Guard {
        reload: GameTimer::from_ticks(&frame, 120),
        dash: GameTimer::ready(&frame, Span::seconds(1.5)),
        stun: FrameTimer::from_frames(&frame, 30),
        blink: FrameTimer::from_frames(&frame, 7),
        speed: FP::from_raw(72089),
        mood: Mood::Angry,
        at_night: Mood::Afraid,
        at_noon: Mood::Calm,
        armor: 8,
        name: "Bob".to_owned(),
        r#type: Some(3),
        route: vec![1, 2],
        grace: GameTimer::from_ticks(&frame, 60),
        kills: 0,
    };
    assert_eq!(guard, expected);
    assert_eq!(saved_and_loaded(&guard), expected);
}

#[test]
fn the_prototype_describes_docs_ranges_and_former_names() {
    let schema = Schema::of::<GuardPrototype>();
    let Type::Struct(guard) = &schema[schema.root()] else { panic!("{schema:?}") };
    let field = |name: &str| guard.fields.iter().find(|field| &*field.label.name == name);
    let range = |name| schema.range_of(field(name)?);
    assert_eq!(&*guard.label.name, "Guard");
    assert_eq!(guard.label.formerly, ["Sentry".into(), "Watchman".into()]);
    assert_eq!(&*field("reload").unwrap().label.docs, "Between shots.");
    assert_eq!(range("reload"), Some((&Span::seconds(1).into(), &Span::seconds(5).into())));
    assert_eq!(range("speed"), Some((&Value::Int(0), &fp!(2.5).into())));
    assert_eq!(range("armor"), Some((&Value::Int(0), &Value::Int(9))));
    assert!(field("type").is_some() && field("kills").is_none() && field("grace").is_none());
}

#[test]
fn an_older_save_gets_the_defaults_of_added_fields() {
    #[derive(Save)]
    struct Sentry {
        title: String,
    }

    let frame = Frame::new(60);
    let bytes = save::to_vec(&frame, &Sentry { title: "Ann".to_owned() }).unwrap();
    let (_, guard) = save::from_slice::<Guard>(&bytes).unwrap();
    assert_eq!(
        guard,
        Guard { name: "Ann".to_owned(), ..GuardPrototype::default().materialize(&frame) }
    );
}

#[derive(Debug, PartialEq, Save, Prototype)]
enum Order<T> {
    Wait(#[qtn(exclude)] u8, GameTimer),
    #[qtn(default)]
    Carry {
        load: T,
        #[qtn(default = 0.25)]
        share: f32,
    },
    Then(Box<Self>, Vec<Order<T>>),
    Halt,
}

#[derive(Debug, PartialEq, Save, Prototype)]
struct Shelf<K: Ord, V, const N: usize = 2>(BTreeMap<K, V>, [V; N])
where
    V: std::fmt::Debug;

#[derive(Debug, PartialEq, Save, Prototype)]
struct Nothing;

#[test]
fn generic_and_recursive_types_materialize_and_save() {
    let frame = Frame::new(60);
    let second = TimerPrototype::running(Span::seconds(1));
    assert_eq!(
        OrderPrototype::<Nothing>::default().materialize(&frame),
        Order::Carry { load: Nothing, share: 0.25 }
    );

    let plan = OrderPrototype::<FrameTimer>::Then(
        Box::new(OrderPrototype::Wait(second)),
        vec![OrderPrototype::Halt],
    );
    let expected =
        Order::Then(Box::new(Order::Wait(0, GameTimer::from_ticks(&frame, 60))), vec![Order::Halt]);
    assert_eq!(plan.materialize(&frame), expected);
    assert_eq!(saved_and_loaded(&expected), expected);
    assert!(plan == plan.clone() && plan != OrderPrototype::Halt);

    let shelf = ShelfPrototype::<u8, FrameTimer>([(1, second)].into(), Default::default())
        .materialize(&frame);
    assert_eq!((shelf.0[&1].duration(), shelf.1[1].state(&frame)), (60, TimerState::Unset));
    assert_eq!(saved_and_loaded(&shelf), shelf);
}

#[derive(Clone, Debug, PartialEq, Save, Prototype)]
#[qtn(as = u8)]
struct Level(std::num::NonZeroU16);

impl From<Level> for u8 {
    fn from(level: Level) -> u8 {
        (level.0.get() - 1) as u8
    }
}

impl From<u8> for Level {
    fn from(above_first: u8) -> Level {
        Level(std::num::NonZeroU16::MIN.saturating_add(above_first.into()))
    }
}

#[derive(Debug, PartialEq, Save, Prototype)]
struct Peer {
    #[qtn(as = u32, default = 0x0A00_0001)]
    address: Ipv4Addr,
    level: Level,
}

#[test]
fn foreign_types_are_saved_as_what_they_convert_to() {
    let peer = PeerPrototype { level: 4, ..Default::default() }.materialize(&Frame::new(60));
    assert_eq!((peer.address, peer.level.0.get()), (Ipv4Addr::new(10, 0, 0, 1), 5));
    assert_eq!(saved_and_loaded(&peer), peer);
    assert_eq!(Value::of(&peer).get("level"), Some(&Value::Int(4)));
}

#[test]
fn a_saved_value_that_its_type_refuses_is_an_error() {
    #[derive(Save)]
    struct Count {
        many: u8,
    }
    #[derive(Debug, Save)]
    #[qtn(formerly = "Count")]
    struct Stack {
        #[qtn(as = u8)]
        many: std::num::NonZeroU8,
    }

    let load =
        |many| save::from_slice::<Stack>(&save::to_vec(&Frame::new(60), &Count { many }).unwrap());
    assert_eq!(load(3).unwrap().1.many.get(), 3);
    assert!(load(0).unwrap_err().to_string().contains("its type refuses"));
}

mod with_imports {
    use super::{Guard, Mood};

    timer_dsl::qtn! {
        import component Guard;
        import enum Mood(byte);
        component Dog { Mood Temper = Afraid; }
    }
}

#[test]
fn a_derived_type_can_be_an_imported_component() {
    use with_imports::{Components, ComponentsPrototype};

    let frame = Frame::new(60);
    let both =
        ComponentsPrototype { guard: Some(Default::default()), dog: Some(Default::default()) }
            .materialize(&frame);
    assert_eq!((both.guard.unwrap().armor, both.dog.unwrap().temper), (8, Mood::Afraid));

    let schema = Schema::of::<Components>();
    let Type::Struct(components) = &schema[schema.root()] else { panic!("{schema:?}") };
    assert_eq!(components.fields[1].label.formerly, ["Sentry".into(), "Watchman".into()]);
}

#[test]
fn a_default_is_a_prototype_wherever_the_type_has_one_however_it_is_spelled() {
    #[derive(Save, Prototype, Debug, PartialEq)]
    struct Sword(GameTimer);
    #[derive(Save, Debug, PartialEq)]
    struct NotAPrototype(u8);
    fn starter() -> SwordPrototype {
        SwordPrototype(Span::seconds(2).into())
    }
    #[derive(Save, Prototype, Debug, PartialEq)]
    #[qtn(formerly = "Old")]
    struct Squire {
        #[qtn(default = starter())]
        held: Sword,
        #[qtn(exclude, default = starter())]
        spare: Sword,
        #[qtn(exclude, default = NotAPrototype(7))]
        badge: NotAPrototype,
    }
    #[derive(Save)]
    struct Old {}

    let frame = Frame::new(60);
    let sword = || Sword(GameTimer::from_seconds(&frame, 2));
    let expected = Squire { held: sword(), spare: sword(), badge: NotAPrototype(7) };
    assert_eq!(SquirePrototype::default().materialize(&frame), expected);
    assert_eq!(
        save::from_slice(&save::to_vec(&frame, &Old {}).unwrap()).unwrap(),
        (frame, expected)
    );
}
