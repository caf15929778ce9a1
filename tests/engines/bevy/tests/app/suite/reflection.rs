//! What an inspector sees.

use bevy::ecs::reflect::ReflectComponent;
use bevy::reflect::{GetPath, ReflectRef, ReflectSerialize};
use timer_dsl::FPVector2;

use super::*;

qtn! {
    #pragma bevy
    #[derive(Reflect)]
    enum Stance { Idle, Run }
    #[derive(Reflect)]
    flags Layers { Ground = 1, Air = 2 }
    #[derive(Reflect)]
    #[reflect(Component)]
    component Knight {
        Int32 Health = 100;
        GameTimer Attack = 2s;
        FPVector2 Position;
        Stance Stance;
    }
    #[derive(Reflect)]
    struct Everything {
        FP A; Scale B; Span C; FrameTimer D; LocalTimer E; Charges F; TimedEffect G; Stopwatch H;
        SpanRange I; Stamp J; entity_ref K; player_ref L; asset_ref M; prototype_ref N; button O;
        LayerMask P; RNGSession Q; bitset[9] R; QString<16> S; QStringUtf8<16> T; FPVector3 U;
        FPQuaternion V; IntVector2 W; IntVector3 X; ColorRGBA Y; FPBounds2 Z; FPBounds3 Aa;
        FPMatrix2x2 Ab; FPMatrix3x3 Ac; FPMatrix4x4 Ad; Transform2D Ae; Transform2DVertical Af;
        Transform3D Ag; list<GameTimer> Ah; hash_set<FP> Ai; dictionary<entity_ref, FP> Aj;
        array<FP>[2] Ak; NullableFP Al; Layers Am;
    }
}

#[test]
fn an_inspector_reads_and_edits_a_declared_component() {
    let mut app = app_with(TimerPlugin::<Components>::new(60));
    log_ends::<Knight>(app.register_type::<Knight>());
    let start = frame(&app);
    let entity =
        app.world_mut().spawn(Knight::materialize(&Knight::default_prototype(), &start)).id();

    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let access = registry.get_with_short_type_path("Knight").unwrap().data::<ReflectComponent>();
    let mut held = app.world_mut().entity_mut(entity);
    let mut knight = access.unwrap().reflect_mut(&mut held).unwrap();

    let ReflectRef::Struct(fields) = knight.reflect_ref() else { panic!("it has no fields") };
    let names: Vec<_> = (0..fields.field_len()).filter_map(|at| fields.name_at(at)).collect();
    assert_eq!(names, ["health", "attack", "position", "stance"]);
    let attack = fields.field("attack").unwrap();
    assert_eq!(format!("{attack:?}"), "GameTimer(counting, 120 ticks, ends at 120)");
    let timer_type = registry.get_with_type_path(attack.reflect_type_path()).unwrap();
    assert!(timer_type.contains::<ReflectSerialize>());

    knight.reflect_path_mut("health").unwrap().apply(&7_i32);
    knight.reflect_path_mut("position.y").unwrap().apply(&fp!(1.5));
    knight.reflect_path_mut("attack").unwrap().apply(&GameTimer::from_ticks(&start, 3));
    run(&mut app, 5);
    let knight = app.world().get::<Knight>(entity).unwrap();
    assert_eq!((knight.health, knight.position), (7, FPVector2::new(FP::ZERO, fp!(1.5))));
    assert_eq!(logged(&app), [(3, "attack")]);
}

#[test]
fn every_field_type_survives_a_dynamic_copy() {
    let original = Everything { a: fp!(2), ah: vec![GameTimer::UNSET], ..default() };
    let mut copy = Everything::default();
    PartialReflect::apply(&mut copy, &original);
    assert_eq!(copy, original);
    assert_eq!(Everything::from_reflect(&original), Some(original));
}
