//! The gameplay types in every format.

use timer_dsl::gameplay::{ChargesPrototype, Refresh, StopwatchPrototype, TimedEffectPrototype};
use timer_dsl::{DataError, Prototypes, Span, TimerPrototype};

timer_dsl::qtn! {
    component Hero {
        LocalTimer Fireball;
        Charges Dash;
        TimedEffect Poison;
        TimedEffect Aura;
        [Range(1s, 1m)] SpanRange Idle = 1s;
        Stopwatch Alive;
        list<Charges> Spare;
    }
}

fn hero(name: &str, text: &str) -> Result<HeroPrototype, DataError> {
    Ok(Prototypes::<Components>::from_text(name, text)?.component::<Hero>("a").unwrap())
}

#[test]
fn every_format_gives_the_same_prototype() {
    let expected = HeroPrototype {
        fireball: TimerPrototype::ready(Span::seconds(10)),
        dash: ChargesPrototype::new(3, Span::seconds(1.5)),
        poison: TimedEffectPrototype::new(Span::seconds(12))
            .with_period(Span::seconds(3))
            .with_refresh(Refresh::Keep)
            .with_carry_over(0.3),
        aura: TimedEffectPrototype::endless(),
        idle: "2.5s to 4s".parse().unwrap(),
        alive: StopwatchPrototype::Running,
        spare: vec![ChargesPrototype::new(1, Span::ticks(30))],
    };
    let toml = "[a.Hero]\nfireball = '10s ready'\ndash = '3 x 1.5s'\naura.duration = 'endless'\n\
        poison = { duration = { seconds = 12 }, period = '3s', refresh = 'keep', carry_over = '30%' }\n\
        idle = '2.5s to 4s'\nalive = 'running'\nspare = ['1x30 ticks']";
    let json = r#"{"a": {"Hero": {"fireball": "10s ready", "dash": {"max": 3, "recharge": "1.5s"},
        "poison": {"duration": "12s", "period": "3s", "refresh": "keep", "carry_over": 0.3},
        "aura": {"duration": "endless", "period": null}, "idle": {"min": "2.5s", "max": "4s"},
        "alive": "running", "spare": ["1 x 30 ticks"]}}}"#;
    let ron = r#"(a: (Hero: (fireball: "10s ready", dash: (max: 3, recharge: Seconds(1.5), start: None),
        poison: (duration: "12s", period: Some("3s"), refresh: Keep, carry_over: 0.3),
        aura: (duration: Endless), idle: "2.5s to 4s", alive: Running, spare: ["1 x 30 ticks"])))"#;
    let yaml = "a:\n  Hero:\n    fireball: 10s ready\n    dash: 3 × 1.5s\n    aura: { duration: endless }\n    \
        poison: { duration: 12s, period: 3s, refresh: keep, carry_over: 30% }\n    \
        idle: 2.5s to 4s\n    alive: running\n    spare: [1 x 30 ticks]";
    let csv = "id;Hero.fireball;Hero.dash;Hero.poison.duration (s);Hero.poison.period (s);Hero.poison.refresh;\
        Hero.poison.carry_over;Hero.aura.duration (s);Hero.idle;Hero.alive;Hero.spare\n\
        a;10s ready;3 x 1,5s;12;3;keep;30%;endless;2,5s to 4s;running;1 x 30 ticks";
    let written = format!(r#"{{"a": {{"Hero": {}}}}}"#, serde_json::to_string(&expected).unwrap());
    let files = [
        ("toml", toml),
        ("json", json),
        ("ron", ron),
        ("yaml", yaml),
        ("csv", csv),
        ("json", &written),
    ];
    for (extension, text) in files {
        assert_eq!(hero(&format!("a.{extension}"), text).unwrap(), expected, "{text}");
    }
}

#[test]
fn charges_and_effects_are_inherited_field_by_field() {
    let parent = "[b.Hero]\ndash = { max = 3, recharge = '8s', start = 1 }\npoison = { duration = '5s', max_stacks = 4 }";
    let child = |fields: &str| {
        hero("a.toml", &format!("a = {{ extends = 'b', Hero = {{ {fields} }} }}\n{parent}"))
            .unwrap()
    };
    let charges = |max, seconds| ChargesPrototype::new(max, Span::seconds(seconds)).with_start(1);
    assert_eq!(child("dash.max = 5").dash, charges(5, 8));
    assert_eq!(child("dash = '2 x 4s'").dash, charges(2, 4));
    assert_eq!(
        child("poison.duration = 'endless'").poison,
        TimedEffectPrototype::endless().with_max_stacks(4)
    );
}

#[test]
fn each_mistake_has_one_error_at_its_line() {
    for (line, path, message) in [
        ("fireball = 5", "fireball", "seconds or ticks?"),
        ("dash = 3", "dash", "3 x 8s"),
        ("dash = '3 x 8'", "dash", "no unit"),
        ("dash = '-3 x 8s'", "dash", "whole number"),
        ("dash.recharg = '1s'", "dash.recharg", "did you mean `recharge`?"),
        ("dash = { max = 2, start = 3 }", "dash", "above the `max` of 2"),
        ("spare = [{ max = 2, start = 3 }]", "spare[0]", "above the `max` of 2"),
        ("poison = '12s'", "poison", "expected a table"),
        ("poison.period = '1s'", "poison", "`duration` cannot be zero"),
        ("poison.duration = '0s'", "poison", "`duration` cannot be zero"),
        ("poison.duration = 12", "poison.duration", "seconds or ticks?"),
        ("poison.duration = 'forever'", "poison.duration", "or \"endless\""),
        ("poison.duration = 'none'", "poison.duration", "or \"endless\""),
        ("poison = { duration = '1s', period = '0s' }", "poison", "`period` cannot be zero"),
        ("poison = { duration = '1s', max_stacks = 0 }", "poison", "`max_stacks` cannot be zero"),
        (
            "poison = { duration = '1s', refresh = 'extnd' }",
            "poison.refresh",
            "did you mean `Extend`?",
        ),
        ("poison = { duration = '1s', carry_over = -1 }", "poison.carry_over", "a scale from 0"),
        ("idle = '4s to 2s'", "idle", "short"),
        ("idle = { min = '4s', max = '2s' }", "idle", "short"),
        ("idle = '2s to 90 ticks'", "idle", "in ticks"),
        ("idle = '2s-4s'", "idle", "2s to 4s"),
        ("idle = '2s to 2m'", "idle", "outside the field's range"),
        ("idle = '60 ticks to 90 ticks'", "idle", "must be in seconds"),
        ("alive = 'paused'", "alive", "running or stopped"),
    ] {
        let error = hero("a.toml", &format!("[a.Hero]\n# a comment\n{line}")).expect_err(line);
        let [problem] = error.problems() else { panic!("{error}") };
        let is_right = problem.path().starts_with(&format!("a.Hero.{path}"))
            && problem.message().contains(message);
        assert!(is_right && problem.line() == Some(3), "{error}");
    }
}

#[test]
fn relative_values_reach_their_numbers_and_the_result_is_checked_once() {
    let base = "[a.Hero]\nfireball = '10s ready'\ndash = { max = 3, recharge = '8s', start = 2 }
        poison = { duration = '12s', period = '3s' }\naura.duration = 'endless'\nspare = ['1 x 2s']\n[b]\nextends = 'a'";
    let patched = |patch: &str| {
        let layers = [[("a.toml", base)], [("b.toml", &*format!("[a.Hero]\n{patch}"))]]
            .map(|[(name, text)]| [(name, text.to_owned())]);
        Prototypes::<Components>::from_layers(layers).map(|it| it.component::<Hero>("b").unwrap())
    };
    let hero = patched(
        "fireball = 'times 0.5'\ndash = { max = 'plus 1', recharge = 'minus 2s' }
        poison = { duration = 'times 2', period = 'minus 1s' }\n'spare[0].max' = 'times 2'",
    )
    .unwrap();
    assert_eq!(hero.fireball, TimerPrototype::ready(Span::seconds(5)));
    assert_eq!(hero.dash, ChargesPrototype::new(4, Span::seconds(6)).with_start(2));
    assert_eq!(
        hero.poison,
        TimedEffectPrototype::new(Span::seconds(24)).with_period(Span::seconds(2))
    );
    assert_eq!(hero.spare, [ChargesPrototype::new(2, Span::seconds(2))]);
    for (patch, cause) in [
        ("dash.max = 'minus 2'", "above the `max` of 1"),
        ("poison.period = 'minus 3s'", "`period` cannot be zero"),
        ("'spare[0].start' = 2", "above the `max` of 1"),
        ("aura.duration = 'times 2'", "this is endless"),
    ] {
        let error = patched(patch).unwrap_err();
        assert!(crate::only_message(&error).contains(cause), "{error}");
    }
}
