//! A patch to the data reaching entities that are in play.

use timer_dsl::gameplay::TimedEffectPrototype;
use timer_dsl::prelude::*;
use timer_dsl::{FPVector2, Origin, Origins};

qtn! {
    struct Skill { Int32 Power; GameTimer Cooldown; }
    union Aim { Skill Cast; Int32 Wait; }
    component Unit {
        Int32 Damage; Int32 Hp; [StartOnly] Int32 Gold; FPVector2 Home;
        GameTimer Dash; FrameTimer Stun; LocalTimer Cast;
    }
    component Kit { Charges Jumps; Pool Mana; TimedEffect Rage; WallClock Away; }
    component Book { list<Skill> Skills; list<Int32> Bag; dictionary<Int32, Skill> Slots; Aim Aim; }
}

struct Play {
    frame: Frame,
    entity: Components,
    origin: Origin<Components>,
}

fn data(text: &str) -> Prototypes<Components> {
    Prototypes::from_text("a.toml", &format!("[grunt]\n{text}")).unwrap()
}

impl Play {
    fn new(text: &str) -> Self {
        let (data, mut frame) = (data(text), Frame::new(60));
        frame.advance_by(77);
        let entity = data.materialize("grunt", &frame).unwrap();
        Self { entity, origin: data.origin(["grunt"], &frame).unwrap(), frame }
    }

    fn patch(&mut self, text: &str) -> usize {
        data(text).retune([(&mut self.entity, &mut self.origin)], &self.frame)
    }
}

#[test]
fn a_value_follows_unless_play_changed_it() {
    let mut play =
        Play::new("Unit = { damage = 3, hp = 10, gold = 1, home = [1, 1], dash = '10s' }");
    let unit = play.entity.unit.as_mut().unwrap();
    (unit.hp, unit.home.x) = (4, fp!(7));
    play.frame.advance_by(300);
    assert_eq!(
        play.patch("Unit = { damage = 5, hp = 20, gold = 2, home = [2, 2], dash = '6s' }"),
        1
    );
    let unit = play.entity.unit.as_ref().unwrap();
    assert_eq!((unit.damage, unit.hp, unit.gold), (5, 4, 1));
    assert_eq!(unit.home, FPVector2::new(fp!(7), fp!(1)));
    assert_eq!(unit.dash.remaining_seconds(&play.frame), fp!(3));

    play.patch("Unit = { damage = 9, hp = 20, dash = '12s' }");
    let unit = play.entity.unit.as_ref().unwrap();
    assert_eq!((unit.damage, unit.dash.remaining_seconds(&play.frame)), (9, fp!(6)));
}

#[test]
fn a_timer_keeps_its_state_and_a_length_from_play() {
    let mut play = Play::new("Unit = { dash = '10s ready', stun = '1s', cast = '8s' }");
    let (unit, frame) = (play.entity.unit.as_mut().unwrap(), &mut play.frame);
    unit.stun.restart_with(frame, Span::seconds(4));
    unit.cast.set_speed(frame, 2);
    frame.advance_by(60);
    unit.cast.pause(frame);
    play.patch("Unit = { dash = '6s', stun = '2s', cast = '4s' }");
    let (unit, frame) = (play.entity.unit.unwrap(), &play.frame);
    assert_eq!(unit.dash, GameTimer::ready(frame, Span::seconds(6)));
    assert_eq!(unit.stun.remaining_frames(frame), 180);
    assert_eq!((unit.cast.remaining_seconds(frame), unit.cast.speed()), (fp!(3), 2.into()));
    assert!(unit.cast.is_paused());
}

#[test]
fn gameplay_types_take_new_rules_and_keep_their_progress() {
    let mut play = Play::new(
        "Kit.jumps = '3 x 8s'\nKit.mana = { max = 100, regen = 1, delay = '4s' }\n\
         Kit.rage = { duration = '8s', period = '1s', max_stacks = 3 }",
    );
    let (kit, frame) = (play.entity.kit.as_mut().unwrap(), &mut play.frame);
    kit.jumps.try_use(frame, 2);
    kit.mana.drain(frame, 60);
    kit.mana.set_regen(frame, 10);
    (0..2).for_each(|_| kit.rage.apply(frame));
    let upgraded = TimedEffectPrototype::new(Span::seconds(8)).with_period(Span::seconds(1));
    kit.rage.set_rules(frame, upgraded.with_max_stacks(9));
    frame.advance_by(120);
    play.patch(
        "Kit.jumps = '4 x 4s'\nKit.mana = { max = 200, regen = 2, delay = '2s' }\n\
         Kit.rage = { duration = '4s', period = '0.5s', max_stacks = 1 }",
    );
    let (mut kit, frame) = (play.entity.kit.unwrap(), &mut play.frame);
    assert_eq!((kit.jumps.available(frame), kit.jumps.max()), (1, 4));
    assert_eq!(kit.jumps.next_in(frame), Span::ticks(180));
    assert_eq!((kit.mana.value(frame), kit.mana.max()), (fp!(80), fp!(200)));
    assert_eq!((kit.rage.stacks(frame), kit.rage.max_stacks()), (2, 9));
    assert_eq!(kit.rage.remaining(frame), Some(Span::ticks(180)));
    frame.advance_by(120);
    assert_eq!((kit.mana.value(frame), kit.rage.take_pulses(frame).count), (fp!(90), 2 + 4));
}

#[test]
fn what_was_blank_starts_as_in_a_new_spawn_and_what_was_full_stays_full() {
    let mut play = Play::new("Unit = {}\nKit = {}");
    let text = "Unit = { dash = '2s', stun = '1s ready' }\nKit.jumps = '3 x 8s'\n\
                Kit.mana = { max = 50, start = 20 }\nKit.rage = { duration = '8s', active = true }";
    play.patch(text);
    let (kit, frame) = (play.entity.kit.as_ref().unwrap(), &play.frame);
    assert_eq!(play.entity.unit, data(text).materialize("grunt", frame).unwrap().unit);
    assert_eq!((kit.jumps.available(frame), kit.mana.value(frame)), (3, fp!(20)));
    assert_eq!(kit.rage.remaining(frame), Some(Span::ticks(480)));
    play.patch("Kit.jumps = '5 x 8s'");
    assert_eq!(play.entity.kit.unwrap().jumps.available(&play.frame), 5);
}

#[test]
fn components_come_and_go_with_the_prototype_unless_play_decided() {
    let mut play = Play::new("Unit.hp = 1\nBook.bag = [1]");
    play.entity.book = None;
    play.patch("Book.bag = [2]\nKit.jumps = '2 x 1s'");
    assert!(play.entity.book.is_none() && play.entity.unit.is_none());
    assert_eq!(play.entity.kit.as_ref().unwrap().jumps.available(&play.frame), 2);

    let mut play = Play::new("Unit.hp = 1");
    play.entity.unit.as_mut().unwrap().hp = 2;
    assert_eq!(play.patch(""), 0);
}

#[test]
fn collections_follow_where_they_hold_the_same_things() {
    let book = |power, cooldown, more| {
        let skill = format!("{{ power = {power}, cooldown = '{cooldown}s' }}");
        format!(
            "Book = {{ skills = [{skill}{more}], bag = [{power}, {power}], aim.Cast = {skill}, \
             slots = {{ 1 = {skill}, 2 = {skill}, {power} = {skill} }} }}"
        )
    };
    let mut play = Play::new(&book(3, 10, ""));
    let live = play.entity.book.as_mut().unwrap();
    live.bag[0] = 50;
    live.slots.remove(&2);
    play.frame.advance_by(300);
    play.patch(&book(300, 6, ", { power = 1 }"));
    let live = play.entity.book.unwrap();
    let seen = |skill: &Skill| (skill.power, skill.cooldown.remaining_seconds(&play.frame));
    assert!(live.skills.iter().map(seen).eq([(300, fp!(3)), (1, fp!(0))]));
    assert_eq!(live.bag, [50, 3]);
    assert!(live.slots.keys().eq(&[1, 300]));
    assert!(live.slots.values().map(seen).eq([(300, fp!(3)), (300, fp!(6))]));
    assert!(matches!(live.aim, Aim::Cast(skill) if seen(&skill) == (300, fp!(3))));
}

#[test]
fn unchanged_data_changes_nothing_even_on_another_frame() {
    let text = "Unit = { hp = 3, dash = '0.7s', stun = '0.125s' }\nKit.jumps = '2 x 1s'";
    let mut play = Play::new(text);
    play.frame.advance_by(5);
    let bytes = save::to_vec(&play.frame, &(play.entity.clone(), play.origin.clone())).unwrap();
    (play.entity, play.origin) = save::from_slice(&bytes).unwrap().1;
    assert_eq!(play.patch(text), 0);
    assert_eq!(save::to_vec(&play.frame, &(play.entity, play.origin)).unwrap(), bytes);

    play.frame = Frame::new(60);
    (play.entity, play.origin) = save::resume(&bytes, &play.frame).unwrap();
    assert_eq!(play.patch(text), 0);
}

#[test]
fn a_renamed_prototype_is_followed_and_one_that_is_gone_changes_nothing() {
    let mut play = Play::new("Unit.hp = 1");
    let mut patch = |text| {
        let data = Prototypes::from_text("a.toml", text).unwrap();
        data.retune([(&mut play.entity, &mut play.origin)], &play.frame)
    };
    assert_eq!(patch("orc.Unit.hp = 2"), 0);
    assert_eq!(patch("orc = { formerly = 'grunt', Unit.hp = 2 }"), 1);
    assert!(play.origin.ids().eq(["orc"]));
}

#[test]
fn a_save_holds_each_prototype_once() {
    let (data, frame) = (data("Book.bag = [1, 2, 3, 4, 5, 6, 7, 8]"), Frame::new(60));
    let size = |count| {
        let each: Vec<_> = (0..count).map(|_| data.origin(["grunt"], &frame).unwrap()).collect();
        save::to_vec(&frame, &each.iter().map(Some).collect::<Origins<_>>()).unwrap().len()
    };
    assert_eq!(size(21) - size(1), 20);
}

mod next {
    timer_dsl::qtn! {
        struct Skill { Int32 Power; GameTimer Cooldown; }
        union Aim { Skill Cast; Int32 Wait; }
        [FormerlySerializedAs("Unit")]
        component Body {
            [FormerlySerializedAs("Damage")] Int64 Attack;
            Int32 Hp;
            [StartOnly, FormerlySerializedAs("Gold")] Int32 Coins;
            FPVector2 Home; GameTimer Dash; FrameTimer Stun; LocalTimer Cast;
            [StartOnly] Int32 Shield = 1;
            GameTimer Roll = 2s;
            Charges Blink = 1 x 1s;
        }
        component Kit { Charges Jumps; Pool Mana; TimedEffect Rage; WallClock Away; }
        component Book { list<Skill> Skills; list<Int32> Bag; dictionary<Int32, Skill> Slots; Aim Aim; }
    }
}

#[test]
fn an_origin_outlives_a_change_of_the_declarations() {
    let play = Play::new("Unit = { damage = 3, gold = 1 }");
    let bytes = save::to_vec(&play.frame, &(play.entity, play.origin)).unwrap();
    let (frame, (mut entity, mut origin)) = save::from_slice(&bytes).unwrap();
    let text = "[grunt.Body]\nattack = 5\ncoins = 2\nshield = 50\nroll = '5s ready'\n\
                blink = { max = 3, recharge = '8s', start = 2 }";
    let data = Prototypes::<next::Components>::from_text("a.toml", text).unwrap();
    data.retune([(&mut entity, &mut origin)], &frame);
    let spawned = data.materialize("grunt", &frame).unwrap().body.unwrap();
    assert_eq!(entity.body, Some(next::Body { coins: 1, ..spawned }));
}

#[test]
fn a_magazine_a_hasted_effect_and_a_cap_take_the_patch() {
    let mut play = Play::new(
        "Kit = { jumps = '3 x 1s', rage = { duration = '9s', period = '2s' }, away = '1h' }",
    );
    let kit = play.entity.kit.as_mut().unwrap();
    kit.jumps.try_use(&play.frame, 3);
    kit.rage.set_pulse_speed(&play.frame, 2);
    kit.rage.apply(&play.frame);
    kit.away.observe(0);
    play.patch(
        "Kit.jumps = { max = 3, recharge = '1s', refill = 'all' }
        Kit.rage = { duration = '9s', period = '1s' }
        Kit.away = '2h'",
    );
    play.frame.advance_by(60);
    let kit = play.entity.kit.as_mut().unwrap();
    assert_eq!((kit.jumps.available(&play.frame), kit.rage.take_pulses(&play.frame).count), (3, 2));
    assert_eq!(kit.away.observe(99_999).duration().as_secs(), 7200);
}
