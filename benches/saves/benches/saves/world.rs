//! A world of mixed components, ten minutes into a match, and the same in plain structs.

use fastrand::Rng;
use timer_dsl::prelude::*;
use timer_dsl::{EntityRef, FPVector2};

macro_rules! declare {
    ($module:ident, $($added:tt)*) => {
        pub mod $module {
            timer_dsl::qtn! {
                enum Stance { Idle, Run, Attack }
                component Character {
                    FPVector2 Position; Int32 Health; $($added)* Byte Level; Stance Stance;
                    GameTimer Skill; FrameTimer Stun; entity_ref Target;
                }
                component Projectile { FPVector2 Position; FPVector2 Velocity; Int32 Damage; Boolean Pierces; FrameTimer Life; }
                component Plant { UInt16 Kind; GameTimer Growth; FP? Water; }
                component Chest { UInt32 Gold; list<UInt16> Items; }
                union Actor { Character Character; }
                struct Marker { FPVector2 Position; $($added)* Int32 Health; }
                struct World { list<Character> Characters; list<Projectile> Projectiles; list<Plant> Plants; list<Chest> Chests; }
            }
        }
    };
}
declare!(game,);
declare!(updated, Int32 Mana = 50;);

/// The same world, one version later.
#[derive(Save, Clone)]
#[qtn(formerly = "World", version = 1)]
pub struct Migrated {
    pub characters: Vec<game::Character>,
    projectiles: Vec<game::Projectile>,
    plants: Vec<game::Plant>,
    chests: Vec<game::Chest>,
}

/// What a game would write by hand, with each peer's derives.
pub mod plain {
    macro_rules! plain {
        ($($item:item)*) => {$(
            #[derive(serde::Serialize, serde::Deserialize, bitcode::Encode, bitcode::Decode)]
            #[derive(savefile::prelude::Savefile, Debug, PartialEq, Hash)]
            $item
        )*};
    }
    plain! {
        pub enum Stance { Idle, Run, Attack }
        pub struct Timer { pub deadline: i64, pub duration: u64, pub state: u8 }
        pub struct Character {
            pub position: [i64; 2], pub health: i32, pub level: u8, pub stance: Stance,
            pub skill: Timer, pub stun: Timer, pub target: (u32, u32),
        }
        pub struct Projectile { pub position: [i64; 2], pub velocity: [i64; 2], pub damage: i32, pub pierces: bool, pub life: Timer }
        pub struct Plant { pub kind: u16, pub growth: Timer, pub water: Option<i64> }
        pub struct Chest { pub gold: u32, pub items: Vec<u16> }
        pub struct World {
            pub characters: Vec<Character>, pub projectiles: Vec<Projectile>, pub plants: Vec<Plant>, pub chests: Vec<Chest>,
        }
    }
}

fn vector(random: &mut Rng, most: i64) -> FPVector2 {
    let mut part = || FP::from_raw(random.i64(-most << 16..most << 16));
    FPVector2::new(part(), part())
}

/// Four characters, three projectiles, two plants and one chest in every ten components.
pub fn world(components: usize) -> (Frame, game::World) {
    let (mut frame, mut world) = (Frame::new(60), game::World::default());
    frame.advance_by(36_000);
    let (f, random) = (&frame, &mut Rng::with_seed(1));
    for place in 0..components {
        match place % 10 {
            0..4 => world.characters.push(game::Character {
                position: vector(random, 500),
                health: random.i32(1..1000),
                level: random.u8(1..60),
                stance: [game::Stance::Idle, game::Stance::Run, game::Stance::Attack]
                    [random.usize(..3)],
                skill: GameTimer::from_ticks(f, random.u32(30..1800)),
                stun: if random.u8(..5) == 0 {
                    FrameTimer::from_frames(f, random.u32(1..120))
                } else {
                    FrameTimer::UNSET
                },
                target: EntityRef::from_bits(if random.bool() {
                    1 << 32 | random.u64(..components as u64)
                } else {
                    0
                }),
            }),
            4..7 => world.projectiles.push(game::Projectile {
                position: vector(random, 500),
                velocity: vector(random, 30),
                damage: random.i32(1..200),
                pierces: random.bool(),
                life: FrameTimer::from_frames(f, random.u32(10..300)),
            }),
            7..9 => world.plants.push(game::Plant {
                kind: random.u16(..400),
                growth: GameTimer::from_seconds(f, random.u32(60..3600)),
                water: random.bool().then(|| FP::from_raw(random.i64(0..65536))),
            }),
            _ => world.chests.push(game::Chest {
                gold: random.u32(..100_000),
                items: (0..random.u8(..8)).map(|_| random.u16(..2000)).collect(),
            }),
        }
    }
    (frame, world)
}

pub fn plain_world(frame: &Frame, world: &game::World) -> plain::World {
    let timer = |now: i64, duration: u64| {
        let state = u8::from(duration > 0);
        plain::Timer { deadline: (now + duration as i64) * i64::from(state), duration, state }
    };
    let game = |it: GameTimer| timer(frame.game_tick().raw(), it.duration().raw() as u64);
    let real = |it: FrameTimer| timer(frame.number() as i64, it.duration());
    let pair = |it: FPVector2| [it.x.raw(), it.y.raw()];
    let character = |it: &game::Character| plain::Character {
        position: pair(it.position),
        health: it.health,
        level: it.level,
        stance: match it.stance {
            game::Stance::Idle => plain::Stance::Idle,
            game::Stance::Run => plain::Stance::Run,
            game::Stance::Attack => plain::Stance::Attack,
        },
        skill: game(it.skill),
        stun: real(it.stun),
        target: ((it.target.to_bits() >> 32) as u32, it.target.to_bits() as u32),
    };
    let projectile = |it: &game::Projectile| plain::Projectile {
        position: pair(it.position),
        velocity: pair(it.velocity),
        damage: it.damage,
        pierces: it.pierces,
        life: real(it.life),
    };
    let plant = |it: &game::Plant| plain::Plant {
        kind: it.kind,
        growth: game(it.growth),
        water: it.water.map(FP::raw),
    };
    plain::World {
        characters: world.characters.iter().map(character).collect(),
        projectiles: world.projectiles.iter().map(projectile).collect(),
        plants: world.plants.iter().map(plant).collect(),
        chests: world
            .chests
            .iter()
            .map(|it| plain::Chest { gold: it.gold, items: it.items.clone() })
            .collect(),
    }
}
