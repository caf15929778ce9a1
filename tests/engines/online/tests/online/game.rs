//! The declarations that the tests share, and a log of their events.

use bevy::prelude::*;
use lightyear::prelude::Rollback;
use timer_dsl::engines::bevy::*;
use timer_dsl::prelude::*;

qtn! {
    #pragma bevy
    component Hero {
        Int32 Id;
        GameTimer Attack;
        FrameTimer Blink;
        LocalTimer Spell;
        Charges Dash = 2 x 20 ticks;
        TimedEffect Poison = { duration = 3s, period = 0.1s };
        Pool Shield = { max = 10, regen = 1, per = 1 ticks };
        list<GameTimer> Buffs;
        entity_ref Target;
        Int32 Dashes;
        Int32 Regained;
    }
    component Brain { GameTimer Rethink; }
    #[component(immutable)]
    component Team { Int32 Number; }
    global { GameTimer Round; entity_ref Leader; Int32 Score; }

    #[derive(Reflect)]
    input { bool Dash; entity_ref Aim; }
    event Hit { entity_ref Victim; Int32 Damage; }
    #[derive(Message)]
    event Taunt { entity_ref At; }
}

#[derive(Component, Save, Clone, Debug, PartialEq)]
pub struct Torch {
    pub fuel: GameTimer,
    pub bearer: timer_dsl::EntityRef,
}

#[derive(Resource, Save, Clone, Debug, PartialEq)]
pub struct Storm(pub GameTimer);

pub fn hero(id: i32, frame: &Frame) -> Hero {
    Hero { id, ..HeroPrototype::default().materialize(frame) }
}

pub fn ticks(frame: &Frame, ticks: i32) -> GameTimer {
    GameTimer::new(frame, Span::ticks(ticks))
}

/// Each event as text, after its frame's number and whether it came in a replay.
#[derive(Resource, Default)]
pub struct Log(pub Vec<(u64, bool, String)>);

impl Log {
    pub fn of(app: &App) -> Vec<&str> {
        app.world().resource::<Self>().0.iter().map(|(.., text)| &text[..]).collect()
    }

    pub fn add(world: &mut bevy::ecs::world::DeferredWorld, text: String) {
        let (number, is_replay) =
            (world.resource::<Frame>().number(), world.contains_resource::<Rollback>());
        world.resource_mut::<Self>().0.push((number, is_replay, text));
    }
}

/// Each observer reads the hero, which must therefore be there.
pub fn log_heroes(app: &mut App) {
    macro_rules! log {
        ($($event:ident $count:expr),*) => {$(
            app.add_observer(|event: On<$event<Hero>>, mut world: bevy::ecs::world::DeferredWorld| {
                let count: fn(&$event<Hero>) -> u64 = $count;
                let id = world.get::<Hero>(event.entity).unwrap().id;
                let text = format!("{id} {} {} x{}", stringify!($event), event.path(), count(&event));
                Log::add(&mut world, text);
            });
        )*};
    }
    log!(
        TimerEnded | _ | 1,
        ChargeRegained | it | it.count().into(),
        EffectPulsed | it | it.count(),
        EffectExpired | _ | 1,
        PoolFilled | _ | 1,
        PoolEmptied | _ | 1
    );
}

pub fn frame(app: &App) -> Frame {
    *app.world().resource::<Frame>()
}

pub fn find(app: &mut App, id: i32) -> Option<(Entity, Hero)> {
    let mut heroes = app.world_mut().query::<(Entity, &Hero)>();
    heroes.iter(app.world()).find(|it| it.1.id == id).map(|(entity, hero)| (entity, hero.clone()))
}

/// What a hero's attack shows, in ticks.
pub fn attack_left(app: &mut App, id: i32) -> f32 {
    let (frame, (_, hero)) = (frame(app), find(app, id).unwrap());
    hero.attack.remaining_seconds(&frame).to_f32() * 60.0
}
