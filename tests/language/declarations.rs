//! What each declaration, default and attribute generates.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};

use timer_dsl::prelude::*;
use timer_dsl::schema::{Schema, Type};
use timer_dsl::{
    AssetRef, ColorRGBA, Component, ComponentSource, ComponentVisitor, EntityRef, FPVector2,
    IntVector2, RNGSession, Stamp, TimerPrototype, TimerState, Value,
};

use crate::every::*;
use crate::saved_and_loaded;

fn fighter(frame: &Frame) -> Fighter {
    FighterPrototype::default().materialize(frame)
}

#[test]
fn the_prototype_has_the_declared_defaults() {
    let fighter = fighter(&Frame::new(60));
    assert_eq!((fighter.max_hp, fighter.is_alive, fighter.seed), (100, true, u64::MAX));
    assert_eq!(
        (fighter.speed.raw(), fighter.fall, fighter.haste),
        (72089, fp!(-9.81), Scale::ratio(1, 3))
    );
    assert_eq!((fighter.now, fighter.before), (State::Jump, State::Idle));
    assert_eq!((fighter.marks.bits(), fighter.lives, fighter.reach), (0b101, Some(2), [1, -2]));
    assert_eq!((&*fighter.name, &*fighter.tag, &*fighter.story), ("Arena", "é", "line\n\"two\""));
    assert_eq!(
        (fighter.spawn, fighter.tint),
        (FPVector2::new(fp!(1.5), fp!(-2)), ColorRGBA::new(255, 128, 0, 255))
    );
    assert_eq!(fighter.cry, AssetRef::named("sounds/cry"));
    assert_eq!((fighter.main.damage, fighter.spare, fighter.suffers), (7, None, Effect::None));
    assert_eq!((fighter.gap, fighter.last_seen), (Span::seconds(0.25), Stamp::default()));
}

#[test]
fn timers_start_at_the_frame_and_rate_that_materializes_them() {
    let mut frame = Frame::new(50);
    frame.advance_by(1000);
    let fighter = fighter(&frame);
    assert_eq!(fighter.cooldown, GameTimer::from_ticks(&frame, 90 * 50));
    assert_eq!(fighter.respawn, FrameTimer::from_frames(&frame, 90 * 50));
    assert_eq!(fighter.stun, FrameTimer::from_frames(&frame, 45));
    assert_eq!(fighter.skills, [GameTimer::from_ticks(&frame, 100); 3]);
    assert_eq!(fighter.waves, [50, 30].map(|frames| FrameTimer::from_frames(&frame, frames)));
    assert_eq!(
        (fighter.main.reload.state(&frame), fighter.main.reload.duration()),
        (TimerState::Ready, fp!(75))
    );
}

#[test]
fn timers_in_options_dictionaries_and_unions_are_materialized() {
    let frame = Frame::new(60);
    let weapon = WeaponPrototype { damage: 1, reload: TimerPrototype::running(Span::ticks(9)) };
    let caches = BTreeMap::from([(Cell::default(), weapon)]);
    let prototype = FighterPrototype {
        spare: Some(weapon),
        caches,
        suffers: EffectPrototype::Burn(weapon),
        ..Default::default()
    };
    let fighter = prototype.materialize(&frame);
    let weapon = Weapon { damage: 1, reload: GameTimer::from_ticks(&frame, 9) };
    assert_eq!(
        (fighter.spare, fighter.caches[&Cell::default()], fighter.suffers),
        (Some(weapon), weapon, Effect::Burn(weapon))
    );
    assert_eq!(saved_and_loaded(&fighter), fighter);
}

#[test]
fn default_is_zero_and_unset_whatever_is_declared() {
    let fighter = Fighter::default();
    assert_eq!(
        (fighter.max_hp, fighter.main.damage, fighter.lives, fighter.inventory),
        (0, 0, None, [0; 40])
    );
    assert!(!fighter.cooldown.is_set() && fighter.marks.is_empty());
    assert_eq!(fighter.now, State::Idle);
}

#[test]
fn an_excluded_field_starts_as_declared_and_is_not_in_the_prototype() {
    let frame = Frame::new(60);
    let fighter = fighter(&frame);
    assert_eq!(
        (fighter.combo, fighter.grace, fighter.fists.damage),
        (3, GameTimer::from_ticks(&frame, 60), 7)
    );
    let prototype = Value::of(&FighterPrototype::default());
    assert!(
        ["combo", "grace", "fists", "last_seen"].iter().all(|field| prototype.get(field).is_none())
    );
    assert!(Value::of(&ComponentsPrototype::default()).get("contact").is_none());
    assert_eq!(Components::default().contact, None::<Contact>);
}

#[test]
fn a_field_that_is_only_in_the_prototype_is_not_in_the_state() {
    let prototype = FighterPrototype::default();
    assert_eq!((prototype.cost, prototype.portrait), (12, AssetRef::NONE));
    let state = Value::of(&Fighter::default());
    assert!(state.get("cost").is_none() && state.get("portrait").is_none());
}

#[test]
fn the_schema_keeps_docs_ranges_former_names_and_inspector_attributes() {
    let schema = Schema::of::<FighterPrototype>();
    let Type::Struct(fighter) = &schema[schema.root()] else { panic!("{schema:?}") };
    let field =
        |name: &str| fighter.fields.iter().find(|field| &*field.label.name == name).unwrap();
    assert_eq!(fighter.label.formerly, ["Unit".into(), "Actor".into()]);
    assert_eq!(&*field("max_hp").label.docs, "Hit points.\n\nAt most 500");
    assert_eq!(schema.range_of(field("max_hp")), Some((&1.into(), &500.into())));
    assert_eq!(schema.range_of(field("speed")), Some((&fp!(0.5).into(), &fp!(2.5).into())));
    let expected =
        ["DrawIf(\"IsAlive\", true, CompareOperator.Equal)".into(), "HideInInspector".into()];
    assert_eq!(field("owner").label.attributes, expected);
}

#[test]
fn enums_count_on_from_the_last_value_and_second_names_are_constants() {
    assert_eq!([State::Run, State::Idle, State::Jump].map(|state| state as u8), [4, 0, 1]);
    assert_eq!((State::Resting, size_of::<State>()), (State::Idle, 1));
    assert!(State::Jump < State::Run);
}

#[test]
fn flags_are_sets_of_bits() {
    assert_eq!(
        [Status::Burning, Status::Slowed, Status::Hidden, Status::Harmed].map(Status::bits),
        [1, 2, 4, 3]
    );
    assert_eq!(
        [Sides::None, Sides::Left, Sides::Right, Sides::All].map(Sides::bits),
        [0, 1, 2, u32::MAX]
    );

    let mut status = Status::Burning | Status::Hidden;
    assert!(
        status.contains(Status::Hidden)
            && status.intersects(Status::Harmed)
            && !status.contains(Status::Harmed)
    );
    assert_eq!(
        (!status, status - Status::Harmed, status & Status::Harmed),
        (Status::Slowed, Status::Hidden, Status::Burning)
    );
    status.set(Status::Burning, false);
    status.insert(Status::Slowed);
    status ^= Status::from_bits(0x80);
    assert_eq!(format!("{status:?}"), "Status(Slowed | Hidden | 0x80)");
    assert_eq!(saved_and_loaded(&(status, Sides::All)), (status, Sides::All));
}

#[test]
fn constants_have_the_type_of_their_value() {
    let constants: (i32, FP, Span, &str) = (SLOTS, Gravity, Windup, Title);
    assert_eq!(constants, (3, fp!(-9.81), Span::seconds(0.25), "Arena"));
}

#[test]
fn events_have_their_bases_fields_and_a_variant_unless_abstract() {
    let target = EntityRef::from_bits(7);
    let crit = EventCrit {
        target,
        damage: fp!(2),
        r#where: FPVector2::ZERO,
        by: Default::default(),
        plays: AssetRef::NONE,
    };
    let events: [Event; 3] =
        [EventHit::default().into(), crit.into(), EventEnded::default().into()];
    assert_eq!(events.each_ref().map(Event::is_synced), [true, false, false]);
    assert_eq!(saved_and_loaded(&events), events);
    // This match compiles only while `Impact` is no variant.
    let (Event::Hit(_) | Event::Crit(_) | Event::Ended(_)) = &events[0];
}

#[test]
fn a_signals_pointers_and_references_are_values() {
    let signal = Signal::from(SignalOnHit {
        target: EntityRef::NONE,
        attacker: Fighter::default(),
        damage: fp!(1),
    });
    assert_eq!(saved_and_loaded(&signal), signal);
    assert_ne!(signal, Signal::Hit(SignalHit {}));
}

#[test]
fn global_and_input_blocks_are_structs() {
    let frame = Frame::new(60);
    let Globals { countdown, dice } = GlobalsPrototype::default().materialize(&frame);
    assert_eq!((countdown.duration(), dice), (180, RNGSession::new(0)));

    let mut game = Match::default();
    game.last.jump.update(true);
    assert!(saved_and_loaded(&game).last.jump.was_pressed());
}

#[test]
fn components_are_visited_and_gathered_without_being_named() {
    #[derive(Default)]
    struct World(Vec<&'static str>);

    impl ComponentVisitor for World {
        fn component<C: Component>(&mut self, _: C) {
            self.0.push(type_name::<C>());
        }

        fn globals<G: Component>(&mut self, _: G) {
            self.0.push("globals");
        }
    }

    impl ComponentSource for World {
        fn component<C: Component>(&mut self) -> Option<C> {
            self.0.push(type_name::<C>());
            None
        }
    }

    let mut world = World::default();
    Components { marker: Some(Marker {}), globals: Some(Globals::default()), ..Default::default() }
        .visit(&mut world);
    assert_eq!(world.0, [type_name::<Marker>(), "globals"]);

    let mut world = World::default();
    assert_eq!(Components::gather(&mut world), Components::default());
    let all = [
        type_name::<Fighter>(),
        type_name::<Match>(),
        type_name::<Marker>(),
        type_name::<Contact>(),
        type_name::<Globals>(),
    ];
    assert_eq!(world.0, all);
}

#[test]
fn serde_round_trips_and_a_prototype_may_leave_fields_out() {
    let fighter = fighter(&Frame::new(60));
    assert_eq!(
        serde_json::from_str::<Fighter>(&serde_json::to_string(&fighter).unwrap()).unwrap(),
        fighter
    );
    assert_eq!(
        postcard::from_bytes::<Fighter>(&postcard::to_allocvec(&fighter).unwrap()).unwrap(),
        fighter
    );

    let weapon: WeaponPrototype = serde_json::from_str(r#"{ "damage": 9 }"#).unwrap();
    assert_eq!(weapon, WeaponPrototype { damage: 9, ..Default::default() });
    assert!(serde_json::from_str::<Weapon>(r#"{ "damage": 9 }"#).is_err());
}

mod ordered {
    timer_dsl::qtn! {
        union Goal { Byte Room; IntVector2 Cell; }
        struct Task { Byte Urgency; Goal Goal; list<Task> Steps; }
    }
}

#[test]
fn order_follows_the_fields_and_members_as_declared() {
    use ordered::{Goal, Task};

    let task = |urgency, goal| Task { urgency, goal, steps: Vec::new() };
    let sorted = [
        task(0, Goal::Cell(IntVector2::new(9, 9))),
        task(1, Goal::None),
        task(1, Goal::Room(2)),
        task(1, Goal::Room(3)),
        task(1, Goal::Cell(IntVector2::new(0, 0))),
    ];
    assert!(sorted.iter().rev().cloned().collect::<BTreeSet<_>>().into_iter().eq(sorted));
}

#[test]
fn random_numbers_are_splitmix64s() {
    let mut random = RNGSession::new(0);
    assert_eq!(
        [random.next_u64(), random.next_u64()],
        [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]
    );
    let rolls: BTreeSet<i32> = (0..200).map(|_| random.next_in(-2..3)).collect();
    assert!(rolls.into_iter().eq(-2..3));
    assert_eq!(random.next_in(5..5), 5);
    assert!((FP::ZERO..FP::ONE).contains(&random.next_fp()));
}

#[test]
fn start_only_marks_a_field_of_the_state_and_of_the_prototype() {
    use timer_dsl::schema::{Schema, Type};

    timer_dsl::qtn! { struct Grunt { Int32 Damage; [StartOnly] Int32 Hp; } }
    #[derive(Save, Prototype)]
    struct Purse(u32, #[qtn(start_only)] u32);

    let schemas =
        [Schema::of::<Grunt>, Schema::of::<GruntPrototype>, Schema::of::<Purse>].map(|of| of());
    for schema in schemas {
        let Type::Struct(record) = &schema[schema.root()] else { panic!("not a struct") };
        assert_eq!([0, 1].map(|at| record.fields[at].start_only), [false, true]);
    }
}
