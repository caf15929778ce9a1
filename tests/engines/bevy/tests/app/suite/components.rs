use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::resource::IsResource;

use super::*;

#[test]
fn globals_start_with_their_declared_defaults() {
    assert_eq!(new_app().world().resource::<Globals>().lives, 3);
}

#[test]
fn globals_that_the_app_has_already_are_kept() {
    let mut app = App::new();
    app.insert_resource(Globals { lives: 9, ..default() });
    app.add_plugins(TimerPlugin::<Components>::new(60));
    assert_eq!(app.world().resource::<Globals>().lives, 9);
}

#[test]
fn globals_and_the_frame_are_resources_as_derived_ones_are() {
    let mut app = new_app();
    let world = app.world_mut();
    assert!(world.query_filtered::<&Globals, With<IsResource>>().single(world).is_ok());
    assert!(world.query_filtered::<&Frame, With<IsResource>>().single(world).is_ok());
}

#[test]
fn a_cloned_entity_has_its_components() {
    let mut world = World::new();
    let copy = world.spawn((Weather { rain: true }, stunned(&Frame::new(60), 5))).clone_and_spawn();
    assert_eq!(world.get(copy), Some(&Weather { rain: true }));
    assert_eq!(world.get(copy), Some(&stunned(&Frame::new(60), 5)));
}

#[test]
fn bevy_maps_the_entities_in_a_component() {
    let mut world = World::new();
    let [old, new] = [(); 2].map(|()| world.spawn_empty().id());
    let hunter = |prey: Entity| Hunter { prey: prey.into(), threat: [(prey.into(), 1)].into() };
    let mut mapped = hunter(old);
    Component::map_entities(&mut mapped, &mut EntityHashMap::from([(old, new)]));
    assert_eq!(mapped, hunter(new));
}

#[test]
fn references_convert_both_ways() {
    let first = World::new().spawn_empty().id();
    assert_eq!(timer_dsl::EntityRef::from(first).to_entity(), Some(first));
    assert_eq!(timer_dsl::EntityRef::NONE.to_entity(), None);
}

mod shadowed {
    #![allow(dead_code)]

    timer_dsl::qtn! {
        #pragma bevy
        component Option { entity_ref Target; }
        component Resource { FrameTimer Growth; }
        component Component { Option Inner; }
        global { Resource Ore; }
    }
}

#[test]
fn declared_names_may_be_those_of_bevy_or_rust() {
    let mut app = app_with(TimerPlugin::<shadowed::Components>::new(60));
    assert!(app.world_mut().spawn(shadowed::Resource::default()).contains::<shadowed::Resource>());
}
