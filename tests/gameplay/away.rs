//! Time away: playing it, measuring it, and the resets in it.

use fastrand::Rng;
use timer_dsl::prelude::*;
use timer_dsl::{GameScheduler, gameplay};

qtn! {
    component Farm {
        LocalTimer Harvest = 7.3s;
        GameTimer Boost = 100s;
        FrameTimer HitStop = 2s ready;
        Charges Seeds = 3 x 11s;
        Pool Water = { max = 10, regen = 0.3 };
        TimedEffect Blight = { duration = 9s, period = 1.7s };
        FP Gold;
        Int32 Crops;
        WallClock Clock = 8h;
        Reset Quests = daily at 04:00;
        Reset Raid = weekly on monday at 09:30 UTC-03:30;
    }
}

type Game = (Farm, GameScheduler<u8>);

/// The speeds are set first, so each answers to what happened on the frame before.
fn play((farm, orders): &mut Game, frame: &mut Frame) {
    farm.harvest.set_speed(frame, if farm.boost.is_running(frame) { 2 } else { 1 });
    farm.gold += frame.per_second(farm.crops);
    if farm.hit_stop.take_expired(frame) {
        frame.set_game_time_scale(0.7);
    }
    for _ in 0..farm.harvest.repeat(frame) {
        farm.crops += i32::from(farm.seeds.try_use(frame, 1));
    }
    if farm.water.is_full(frame) {
        farm.water.drain(frame, 10);
        orders.insert(frame, Span::seconds(20.5), 0);
        farm.blight.apply(frame);
    }
    farm.gold -= farm.blight.take_pulses(frame).weight;
    if orders.drain(frame).count() > 0 {
        farm.boost.restart_with(frame, Span::seconds(3));
        farm.hit_stop.restart(frame);
        frame.set_game_time_scale(0);
    }
}

#[test]
fn a_long_time_gives_the_state_of_single_steps_in_few_calls() {
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let mut frame = Frame::new([20, 60, 144][seed as usize % 3]);
        let mut game = (FarmPrototype::default().materialize(&frame), GameScheduler::new());
        for _ in 0..random.u32(..3000) {
            frame.advance();
            play(&mut game, &mut frame);
        }
        let (seconds, scale) = (random.u32(300..600), Scale::ratio(random.i64(1..7), 3));
        let (mut stepped, mut stepped_frame, mut calls) = (game.clone(), frame, 0);
        gameplay::advance_through(
            &mut game,
            &mut frame,
            Span::seconds(seconds),
            scale,
            |game, frame| {
                calls += 1;
                play(game, frame);
            },
        );
        stepped_frame.set_game_time_scale(scale);
        for _ in 0..seconds * frame.update_rate() {
            stepped_frame.advance();
            play(&mut stepped, &mut stepped_frame);
        }
        assert_eq!((frame, &game), (stepped_frame, &stepped), "seed {seed}");
        assert!(game.0.crops > 10 && calls < 2 * seconds, "seed {seed}: {calls} calls");
    }
}

#[test]
fn a_boost_pays_only_while_it_lasts_and_a_save_from_the_pause_menu_pays_too() {
    let mut frame = Frame::new(60);
    let mine = (LocalTimer::new(&frame, Span::minutes(10)), GameTimer::new(&frame, Span::hours(1)));
    frame.set_game_time_scale(0);
    let (mut frame, mut mine) = save::from_slice(&save::to_vec(&frame, &mine).unwrap()).unwrap();
    let (mut ore, mut calls) = (0, 0);
    let dig = |(dig, boost): &mut (LocalTimer, GameTimer), frame: &mut Frame| {
        dig.set_speed(frame, if boost.is_running(frame) { 2 } else { 1 });
        (ore, calls) = (ore + dig.repeat(frame), calls + 1);
    };
    // The first frame passes before the game sets the speed.
    gameplay::advance_through(&mut mine, &mut frame, Span::seconds(8 * 3600 + 1), 1, dig);
    assert_eq!((ore, frame.number()), (12 + 42, 60 * (8 * 3600 + 1)));
    assert!(calls < 4 * 56, "{calls}");
}

#[test]
fn extreme_times_end() {
    let mut frame = Frame::new(60);
    let mut timer = GameTimer::from_ticks(&frame, u64::MAX);
    for (time, scale) in [(Span::ZERO, 1.0), (Span::ticks(u64::MAX), 0.0), (Span::days(1e9), 1e-9)]
    {
        gameplay::advance_through(&mut timer, &mut frame, time, scale, |_, _| {});
    }
    assert!(timer.is_running(&frame));
    for _ in 0..3 {
        gameplay::advance_through(
            &mut timer,
            &mut frame,
            Span::ticks(u64::MAX),
            1e9,
            |timer, frame| {
                timer.try_use(frame);
            },
        );
    }
    assert_eq!(frame.number(), 1 << 45);
}

const HOUR: u64 = 3600;
/// 00:00 UTC on Monday, 1 January 2024.
const MONDAY: u64 = 1_704_067_200;

#[test]
fn a_clock_that_is_set_back_and_forth_pays_each_hour_once() {
    let frame = Frame::new(60);
    let mut farm = FarmPrototype::default().materialize(&frame);
    assert_eq!(farm.raid.to_string(), "weekly on monday at 09:30 UTC-03:30");
    let paid = [0, 3, 0, 3, 0, 3, 5, 77].map(|hour| {
        (_, farm) = save::from_slice(&save::to_vec(&frame, &farm).unwrap()).unwrap();
        let away = farm.clock.observe(MONDAY + hour * HOUR);
        [away.duration(), away.dropped()]
            .map(|time| time.as_secs() / HOUR)
            .map(|hours| (hours, farm.quests.count(away)))
    });
    assert_eq!(
        paid.map(|[counted, _]| counted),
        [(0, 0), (3, 0), (0, 0), (0, 0), (0, 0), (0, 0), (2, 1), (8, 3)]
    );
    assert_eq!(paid[7][1].0, 64);
}

#[test]
fn resets_fall_at_their_local_times() {
    for (text, hours_after_monday, period) in [
        ("daily at 04:00", 4.0, 24),
        ("daily at 04:00 UTC+09:00", 19.0, 24),
        ("daily at 23:30 UTC-03:30", 3.0, 24),
        ("weekly on monday at 00:30", 0.5, 168),
        ("weekly on monday at 05:00 UTC+09:00", 164.0, 168),
        ("weekly on sunday at 20:00 UTC-08:00", 4.0, 168),
        ("weekly on thursday at 00:00", 72.0, 168),
    ] {
        let (reset, wait) = (text.parse::<Reset>().unwrap(), (hours_after_monday * 3600.0) as u64);
        assert_eq!((reset.to_string(), reset.next_in(MONDAY).as_secs()), (text.to_owned(), wait));
        let mut clock = WallClock::default();
        let counts = [0, wait - 1, wait, wait + 10 * period * HOUR - 1]
            .map(|seconds| reset.count(clock.observe(MONDAY + seconds)));
        assert_eq!(counts, [0, 0, 1, 9], "{text}");
        assert_eq!(serde_json::to_value(reset).unwrap(), text);
    }
    assert_eq!("Daily at 4  utc + 9".parse::<Reset>(), "daily at 04:00 UTC+09:00".parse());
}

#[test]
fn data_files_set_the_cap_and_the_reset_and_a_wrong_one_says_what_to_write() {
    let load =
        |line: &str| Prototypes::<Components>::from_text("a.toml", &format!("[a.Farm]\n{line}"));
    let farm = load("clock = '2 days'\nquests = 'weekly on Friday at 18:00'").unwrap();
    let farm = farm.component::<Farm>("a").unwrap().materialize(&Frame::new(60));
    assert_eq!(farm.clock.cap().unwrap().as_secs(), 48 * HOUR);
    assert_eq!(farm.quests.next_in(MONDAY).as_secs(), (4 * 24 + 18) * HOUR);
    for (value, words) in [
        ("'daily at 24:00'", "00:00 to 23:59"),
        ("'daily at 4:5'", "00:00 to 23:59"),
        ("'daily at 4:00 pm'", "24 hours"),
        ("'daily at 04:00 CET'", "UTC+9"),
        ("'weekly at 04:00'", "weekly on monday"),
        ("'weekly on mon at 04:00'", "monday to sunday"),
        ("{ weekday = 7 }", "from 0 to 6"),
    ] {
        let error = load(&format!("quests = {value}")).unwrap_err().to_string();
        assert!(error.contains("a.toml:2") && error.contains(words), "{error}");
    }
}
