//! Giving a client's entities what their prototypes hold besides declared components.
//!
//! Only the ids travel. Sprites, names and the children that have no state come from the client's
//! own data.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use bevy_app::{App, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::{AppRuleExt, Remote, Replicated};

use super::super::app::template::{Instance, Mirror, Template, child};
use super::super::app::{BevyComponents, PrototypeError, retune, saves, spawn};
use super::sets::NetworkSystems;
use super::types::rule;
use crate::data::foreign::CHILD;
use crate::{Prototypes, Save};

/// Those of an entity's origin. A child that each client spawns for itself has none.
#[derive(Component, Save, Clone, PartialEq)]
#[qtn(crate = crate)]
struct Ids(Vec<String>);

pub(super) fn build(app: &mut App) {
    app.replicate_with(rule::<Ids>());
    saves::leave_out::<Ids>(app.world_mut());
}

pub(super) fn register<C: BevyComponents>(app: &mut App) {
    let receive = receive::<C>.run_if(resource_exists::<Prototypes<C>>);
    app.add_systems(PostUpdate, send::<C>.before(NetworkSystems::Collect))
        .add_systems(PreUpdate, receive.in_set(NetworkSystems::Adopt));
}

type Unsent<C> = (With<Replicated>, Without<Remote>, Or<(Without<Ids>, Changed<Instance<C>>)>);

fn send<C: BevyComponents>(
    all: Query<(Entity, &Instance<C>), Unsent<C>>,
    sent: Query<&Ids>,
    mut commands: Commands,
) {
    for (entity, instance) in &all {
        let Ok(template) = &instance.given else { continue };
        let is_local = !template.has_state() && instance.origin.ids().any(|id| id.contains(CHILD));
        let ids = Ids(instance.origin.ids().filter(|_| !is_local).map(String::from).collect());
        if sent.get(entity).ok() != Some(&ids) {
            commands.entity(entity).try_insert(ids);
        }
    }
}

type Arrived = (With<Remote>, Changed<Ids>);

fn receive<C: BevyComponents>(all: Query<(Entity, &Ids), Arrived>, mut commands: Commands) {
    let named = all.iter().filter(|(_, ids)| !ids.0.is_empty());
    let named = Vec::from_iter(named.map(|(entity, ids)| (entity, ids.clone())));
    if named.is_empty() {
        return;
    }
    commands.queue(|world: &mut World| {
        let mut entities = Vec::new();
        for (entity, Ids(ids)) in named {
            match Template::<C>::get(world, &Vec::from_iter(ids.iter().map(String::as_str))) {
                Ok(template) => adopt(&template, world, entity, &mut entities),
                // Of several plugins, another may have it.
                Err(cause) if spawn::has_one_set(world) => {
                    PrototypeError::report(world, None, cause)
                }
                Err(_) => {}
            }
        }
        // Every entity has its origin by now, so references find their children.
        retune::refresh::<C>(world, &entities, false);
    });
}

/// Makes `template` the origin of an entity and of its own children, as a patch to the data would.
fn adopt<C: BevyComponents>(
    template: &Template<C>,
    world: &mut World,
    entity: Entity,
    adopted: &mut Vec<Entity>,
) {
    let Ok(mut found) = world.get_entity_mut(entity) else { return };
    let given = found.get::<Instance<C>>().map_or(Err(Arc::default()), |it| it.given.clone());
    found.insert((Instance { origin: template.origin.clone(), given }, Mirror));
    adopted.push(entity);
    for (name, template) in template.children.iter().filter(|(_, it)| !it.has_state()) {
        child::<C>(world, entity, name)
            .into_iter()
            .for_each(|it| adopt(template, world, it, adopted));
    }
}
