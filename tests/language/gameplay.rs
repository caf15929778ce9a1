//! The gameplay types in declarations, derives and old saves, and defaults in braces.

use timer_dsl::gameplay::{
    Charges, ChargesPrototype, Expiry, LocalTimer, Refresh, SpanRange, Stopwatch,
    StopwatchPrototype, TimedEffect, TimedEffectPrototype,
};
use timer_dsl::prelude::*;
use timer_dsl::{FPVector2, TimerPrototype};

qtn! {
    #define DASHES 3
    #define RECHARGE 8s

    union Boon { Charges Shield; TimedEffect Regen; }

    table component Hero {
        LocalTimer Fireball = 10s ready;
        Charges Dash = 3 x 8s;
        Charges Named = DASHES x RECHARGE;
        Charges Empty = { max = 3, recharge = 8s, start = 0 };
        TimedEffect Poison = { duration = 12s, period = 3s, max_stacks = 5 };
        TimedEffect Aura = {
            duration = endless, refresh = extend, carry_over = 30%, expiry = one_stack,
            pulse_on_apply = true, partial_last_pulse = true, active = true,
        };
        [Range(10s, 1m)] SpanRange IdleLine = 20s to 40s;
        SpanRange Fixed = 90 ticks;
        Stopwatch Alive = running;
        list<Charges> Spare = [1 x 1s, 2 x 30 ticks];
        Charges? Gift;
        Boon Boon;
        Scale Crit = 30%;
    }
}

fn seconds(seconds: u32) -> Span {
    Span::seconds(seconds)
}

fn dash() -> ChargesPrototype {
    ChargesPrototype::new(3, seconds(8))
}

fn poison() -> TimedEffectPrototype {
    TimedEffectPrototype::new(seconds(12)).with_period(seconds(3)).with_max_stacks(5)
}

#[test]
fn each_literal_gives_the_prototype_that_code_would_build() {
    let aura = TimedEffectPrototype::endless()
        .with_refresh(Refresh::Extend)
        .with_carry_over(0.3)
        .with_expiry(Expiry::OneStack)
        .with_pulse_on_apply(true)
        .with_partial_last_pulse(true)
        .with_active(true);
    let expected = HeroPrototype {
        fireball: TimerPrototype::ready(seconds(10)),
        dash: dash(),
        named: dash(),
        empty: dash().with_start(0),
        poison: poison(),
        aura,
        idle_line: SpanRange::new(seconds(20), seconds(40)).unwrap(),
        fixed: Span::ticks(90).into(),
        alive: StopwatchPrototype::Running,
        spare: vec![
            ChargesPrototype::new(1, seconds(1)),
            ChargesPrototype::new(2, Span::ticks(30)),
        ],
        gift: None,
        boon: BoonPrototype::None,
        crit: Scale::ratio(3, 10),
    };
    assert_eq!(HeroPrototype::default(), expected);
    let loaded = Prototypes::<Components>::from_text("a.toml", "[a.Hero]").unwrap();
    assert_eq!(loaded.component::<Hero>("a"), Some(expected));
}

#[derive(Clone, Debug, PartialEq, Save, Prototype)]
struct Derived {
    #[qtn(default = 10s ready, range = 1s..=20s)]
    fireball: LocalTimer,
    #[qtn(default = 3 x 8s)]
    dash: Charges,
    #[qtn(default = { duration = 12s, period = 3s, max_stacks = 5 })]
    poison: TimedEffect,
    #[qtn(default = 2s to 4s)]
    idle: timer_dsl::gameplay::SpanRange,
    #[qtn(default = running)]
    alive: Stopwatch,
    #[qtn(default = ChargesPrototype::new(3, Span::seconds(8)))]
    in_rust: Charges,
    #[qtn(default = 3 x 8s, exclude)]
    excluded: Option<Charges>,
    plain: Vec<LocalTimer>,
}

#[test]
fn the_derives_take_the_same_literals() {
    let frame = Frame::new(60);
    let expected = Derived {
        fireball: LocalTimer::ready(&frame, seconds(10)),
        dash: dash().materialize(&frame),
        poison: poison().materialize(&frame),
        idle: "2s to 4s".parse().unwrap(),
        alive: Stopwatch::running(&frame),
        in_rust: dash().materialize(&frame),
        excluded: Some(dash().materialize(&frame)),
        plain: Vec::new(),
    };
    assert_eq!(DerivedPrototype::default().materialize(&frame), expected);
}

/// A program that has types of its own with the names of built-in ones.
mod own_names {
    use timer_dsl::prelude::*;

    #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
    pub(crate) struct Stopwatch {
        #[qtn(default = 3)]
        laps: u8,
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Save, Prototype)]
    pub(crate) enum TimedEffect {
        #[default]
        Calm,
        Running,
    }

    type LocalTimer = f32;
    type SpanRange = [u8; 2];
    type Seconds = LocalTimer;
    const REACH: SpanRange = [1, 2];

    #[derive(Debug, PartialEq, Save, Prototype)]
    struct Runner {
        #[qtn(default = StopwatchPrototype { laps: 7 })]
        watch: Stopwatch,
        #[qtn(default = TimedEffect::Running)]
        effect: TimedEffect,
        #[qtn(default = 1.5f32, range = 0..=2)]
        timer: Seconds,
        #[qtn(default = REACH)]
        range: SpanRange,
    }

    qtn! {
        import Stopwatch;
        import enum TimedEffect(byte);
        asset LocalTimer;
        asset Transform2D;
        struct Charges { Int32 Left = 2; }
        [OnlyInPrototype("SpanRange", "Int32")]
        component Gun { Charges Charges; Stopwatch Watch; TimedEffect Effect = Running; }
        event Fired { LocalTimer Sound; Transform2D Pose; }
    }

    #[test]
    fn a_declared_imported_or_asset_name_wins() {
        let frame = Frame::new(60);
        let gun = GunPrototype { span_range: 4, ..Default::default() }.materialize(&frame);
        assert_eq!((gun.charges.left, gun.watch.laps, gun.effect), (2, 3, TimedEffect::Running));
        let EventFired { sound, pose } = EventFired::default();
        assert_eq!([sound, pose], [timer_dsl::AssetRef::NONE; 2]);
    }

    #[test]
    fn a_derive_keeps_the_users_types() {
        let (watch, effect) = (Stopwatch { laps: 7 }, TimedEffect::Running);
        let expected = Runner { watch, effect, timer: 1.5, range: [1, 2] };
        assert_eq!(RunnerPrototype::default().materialize(&Frame::new(60)), expected);
    }
}

mod old {
    timer_dsl::qtn! {
        struct Hero { GameTimer Fireball; }
        struct Mage { FrameTimer Fireball; list<GameTimer> Spells; }
    }
}

mod new {
    timer_dsl::qtn! {
        struct Mage { LocalTimer Fireball; list<LocalTimer> Spells; LocalTimer Added = 2s; Charges Plain; }
    }
}

#[test]
fn a_field_that_an_old_save_lacks_starts_on_the_loads_frame() {
    let mut saved = Frame::new(60);
    saved.advance_by(1000);
    let bytes = save::to_vec(&saved, &old::Hero::default()).unwrap();
    let (mut later, mut other) = (saved, Frame::new(30));
    later.advance_by(500);
    other.advance_by(7);

    let loads: [(Frame, Hero); 3] = [
        save::from_slice(&bytes).unwrap(),
        (later, save::catch_up(&bytes, &later).unwrap()),
        (other, save::resume(&bytes, &other).unwrap()),
    ];
    for (frame, hero) in loads {
        let fresh = HeroPrototype::default().materialize(&frame);
        assert_eq!(hero, Hero { fireball: LocalTimer::UNSET, ..fresh });
    }
}

#[test]
fn a_timer_that_becomes_a_local_timer_keeps_its_time_left() {
    let mut frame = Frame::new(60);
    frame.set_game_time_scale(0.5);
    frame.advance_by(100);
    let mut paused = GameTimer::from_seconds(&frame, 3);
    paused.pause(&frame);
    let spells = vec![GameTimer::from_seconds(&frame, 1), paused];
    let old = old::Mage { fireball: FrameTimer::from_seconds(&frame, 2), spells };
    frame.advance_by(60);

    let other = Frame::new(30);
    let mage: new::Mage = save::resume(&save::to_vec(&frame, &old).unwrap(), &other).unwrap();
    let timers = [mage.fireball, mage.spells[0], mage.spells[1], mage.added];
    assert_eq!(
        timers.map(|timer| timer.remaining_seconds(&other)),
        [fp!(1), fp!(0.5), fp!(3), fp!(2)]
    );
    assert!(mage.spells[1].is_paused());
    assert_eq!((mage.plain, mage.fireball.speed()), (Charges::default(), Scale::ONE));
}

mod braces {
    timer_dsl::qtn! {
        component Knight {
            Weapon Main = { damage = 3, reload = 1s };
            Weapon? Off = { Reach = { x = 2 }, element = Fire };
            list<Weapon> Spare = [{}, { uses = 2 x 5s }];
            array<Weapon>[2] Pair = { damage = 9 };
        }
        enum Element { Plain, Fire }
        struct Weapon {
            [Range(1, 9)] Int32 Damage = 1;
            GameTimer Reload = 5s ready;
            Int32 Weight = 4;
            FPVector2 Reach;
            Element Element;
            Charges Uses;
        }
    }

    pub(super) mod old {
        timer_dsl::qtn! { struct Knight {} }
    }
}

#[test]
fn a_struct_field_takes_a_default_in_braces() {
    use braces::{Components, Element, Knight, KnightPrototype, WeaponPrototype};

    let plain = WeaponPrototype::default();
    let expected = KnightPrototype {
        main: WeaponPrototype { damage: 3, reload: seconds(1).into(), ..plain },
        off: Some(WeaponPrototype {
            reach: FPVector2::new(fp!(2), fp!(0)),
            element: Element::Fire,
            ..plain
        }),
        spare: vec![plain, WeaponPrototype { uses: ChargesPrototype::new(2, seconds(5)), ..plain }],
        pair: [WeaponPrototype { damage: 9, ..plain }; 2],
    };
    assert_eq!((plain.weight, KnightPrototype::default()), (4, expected.clone()));

    let loaded = Prototypes::<Components>::from_text("a.toml", "a.Knight.main.weight = 7").unwrap();
    let main = WeaponPrototype { weight: 7, ..expected.main };
    assert_eq!(loaded.component::<Knight>("a"), Some(KnightPrototype { main, ..expected.clone() }));

    let bytes = save::to_vec(&Frame::new(60), &braces::old::Knight::default()).unwrap();
    let mut frame = Frame::new(30);
    frame.advance_by(9);
    assert_eq!(save::resume::<Knight>(&bytes, &frame).unwrap(), expected.materialize(&frame));
}

#[test]
fn each_mistake_in_a_literal_has_one_error_at_its_place() {
    for (field, message, help) in [
        ("LocalTimer A = ‸5", "has no unit", "write `5s`"),
        ("Charges A = ‸3", "`3` is not a value of `Charges`", "`3 x 8s`"),
        ("Charges A = ‸8s", "`8s` is not a value of `Charges`", "3 x 8s"),
        ("Charges A = ‸3 x 8", "is not a value of `Charges`", "no unit"),
        ("Charges A = ‸1.5 x 8s", "is not a value of `Charges`", "whole number"),
        ("Charges A = ‸-1 x 8s", "is not a value of `Charges`", "whole number"),
        (
            "Charges A = { max = 2, start = ‸3 }",
            "is not a value of `Charges`",
            "above the `max` of 2",
        ),
        ("Charges A = { ‸mxa = 2 }", "`Charges` has no field `mxa`", "did you mean `max`?"),
        ("Charges A = { max = 2, ‸Max = 3 }", "`Max` is given twice", "remove one"),
        ("Charges A = { max‸: 2 }", "expected `=`", "{ max = value, … }"),
        ("Charges A = { max = 2‸; recharge = 1s; }", "expected `,` or `}`", "put `,` between"),
        ("TimedEffect A = ‸12s", "is not a value of `TimedEffect`", "{ duration = 12s"),
        ("TimedEffect A = ‸{ period = 1s }", "is not a value", "`duration` cannot be zero"),
        ("TimedEffect A = { duration = ‸0s }", "is not a value", "`duration` cannot be zero"),
        ("TimedEffect A = { duration = ‸5 }", "has no unit", "write `5s`"),
        (
            "TimedEffect A = { duration = 1s, period = ‸0s }",
            "is not a value",
            "`period` cannot be zero",
        ),
        ("TimedEffect A = { duration = 1s, max_stacks = ‸0 }", "is not a value", "at least 1"),
        (
            "TimedEffect A = { duration = 1s, refresh = ‸reset }",
            "not a value of `Refresh`",
            "`Extend`",
        ),
        ("TimedEffect A = { duration = 1s, carry_over = ‸-1 }", "does not fit `Scale`", "from 0"),
        ("SpanRange A = ‸4s to 2s", "is not a value of `SpanRange`", "short"),
        ("SpanRange A = ‸2s to 90 ticks", "is not a value of `SpanRange`", "in ticks"),
        ("SpanRange A = ‸2 to 4s", "is not a value of `SpanRange`", "no unit"),
        ("[Range(1s, 3s)] SpanRange A = ‸2s to 4s", "outside the field's range", "change"),
        ("Stopwatch A = ‸paused", "not a value of `Stopwatch", "`Running`"),
        ("‸hash_set<Charges> A", "cannot be in a `hash_set`", "list"),
        ("Weapon A = { damage = ‸10 }", "outside the field's range", "change"),
        ("Weapon A = { ‸hits = 1 }", "not in the prototype", "give it a default"),
        ("Int32 A = ‸{ max = 1 }", "is not a value of `Int32`", "whole number"),
        ("list<Hero> A = ‸[{}]", "contains itself", "data file"),
    ] {
        let weapon =
            "struct Weapon { [Range(1, 9)] Int32 Damage; [ExcludeFromPrototype] Int32 Hits; }";
        let text = format!("component Hero {{\n{};\n}}\n{weapon}", field.replace('‸', ""));
        let checked = timer_syntax::check_text("hero.qtn", text.as_bytes());
        let shown: Vec<_> = checked.errors().map(ToString::to_string).collect();
        let [error] = &shown[..] else { panic!("{field}: {shown:#?}") };
        let place = format!("hero.qtn:2:{}: ", field.find('‸').unwrap() + 1);
        let (first, last) = (error.lines().next().unwrap(), error.lines().last().unwrap());
        assert!(
            first.starts_with(&place) && first.contains(message) && last.contains(help),
            "{field}: {error}"
        );
    }
}
