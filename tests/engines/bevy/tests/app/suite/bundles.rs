//! Bevy's attributes on declared components, and components that arrive together.

use bevy::ecs::component::StorageType;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;

use super::*;

qtn! {
    #pragma bevy
    #[require(Health, Name::new("monster"))]
    component Monster { entity_ref Target; }
    component Health { Int32 Points; }
    #[component(storage = "SparseSet", on_add = count)]
    component Burning { FrameTimer Left = 2 frames; }
    #[component(immutable)]
    component Curse { LocalTimer Left = 2 ticks; }
    global { Int32 Fires; }
}

fn count(mut world: DeferredWorld, _: HookContext) {
    world.resource_mut::<Globals>().fires += 1;
}

const DATA: &str = "
goblin = { Monster = {}, Health.points = 40 }
troll = { Health.points = 90, Burning = {}, Curse = {} }
";

fn app() -> App {
    let mut app = app_with(TimerPlugin::<Components>::new(60));
    app.insert_resource(Prototypes::<Components>::from_text("a.toml", DATA).unwrap());
    app.init_resource::<Log>();
    app
}

fn with_commands<R>(app: &mut App, give: impl FnOnce(&mut Commands) -> R) -> R {
    let result = give(&mut app.world_mut().commands());
    app.world_mut().flush();
    result
}

#[test]
fn a_required_component_has_the_value_of_the_prototype_or_save_when_observers_run() {
    let mut app = app();
    app.add_observer(
        |added: OnAdd<Monster>, all: Query<(&Health, &Name)>, mut log: ResMut<Log>| {
            let (health, name) = all.get(added.entity).unwrap();
            log.0.push((health.points as u64, name.to_string()));
        },
    );
    let goblin = with_commands(&mut app, |commands| commands.spawn_prototype("goblin").id());
    app.world_mut().get_mut::<Health>(goblin).unwrap().points = 77;
    let bytes = app.world().save_state::<Components>().unwrap();
    app.world_mut().load_state::<Components>(&bytes).unwrap();
    assert_eq!(logged(&app), [(40, "monster"), (77, "monster")]);
    assert_eq!(all::<Health>(&mut app), [Health { points: 77 }]);
}

#[test]
fn sparse_and_immutable_components_have_hooks_events_and_a_time_scale() {
    let mut app = app();
    log_ends::<Burning>(&mut app);
    log_ends::<Curse>(&mut app);
    with_commands(&mut app, |commands| {
        commands.spawn_prototype("troll").insert(TimeScale::new(0.5));
    });
    run(&mut app, 6);
    assert_eq!(logged(&app), [(2, "left"), (4, "left")]);
    assert_eq!(app.world().resource::<Globals>().fires, 1);
    assert_eq!(Burning::STORAGE_TYPE, StorageType::SparseSet);
}

#[test]
fn bevy_maps_the_entities_in_a_component_with_attributes() {
    let mut world = World::new();
    let [old, new] = [(); 2].map(|()| world.spawn_empty().id());
    let mut monster = Monster { target: old.into() };
    Component::map_entities(&mut monster, &mut EntityHashMap::from([(old, new)]));
    assert_eq!(monster.target, new.into());
}

#[test]
fn a_prototype_is_spawned_as_a_child_that_has_its_parent_at_once() {
    let mut app = app();
    app.add_observer(|added: OnAdd<Monster>, children: Query<&ChildOf>| {
        assert!(children.contains(added.entity));
    });
    let troll = with_commands(&mut app, |commands| {
        commands
            .spawn_prototype("troll")
            .with_children(|troll| _ = troll.spawn_prototype("goblin"))
            .id()
    });
    let goblin = only::<Monster>(&mut app);
    assert_eq!(app.world().get(goblin), Some(&ChildOf(troll)));
}

#[test]
fn a_prototype_applied_to_an_entity_replaces_its_own_components_only() {
    let mut app = app();
    let entity = with_commands(&mut app, |commands| {
        commands.spawn_prototype("troll").insert_prototype("goblin").id()
    });
    let entity = app.world().entity(entity);
    assert_eq!(entity.get(), Some(&Health { points: 40 }));
    assert!(entity.contains::<Monster>() && entity.contains::<Curse>());
}
