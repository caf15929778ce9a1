//! Bringing the entities that came from prototypes up to date with the data.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::collections::HashMap;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_reflect::PartialReflect;

use super::declared::BevyComponents;
use super::entities::{SortKey, holders, is_required};
use super::give::Spawn;
use super::template::{GlobalsOrigin, Instance, Mirror, Notes, Part, Template, child};
use super::version::{bevy_ecs, bevy_reflect};
use super::{ends, reflect, slots};
use crate::data::foreign::CHILD;
use crate::{Frame, Origin, Prototypes};

/// Tells whether a rollback session is under way. Peers would not retune on the same frame.
#[derive(Resource)]
pub(crate) struct InSession(pub(crate) fn(&World) -> bool);

/// The components that saves hold. An entity from a save has its own values for those.
#[derive(Resource, Default)]
pub(super) struct SavedComponents(pub(super) Vec<ComponentId>);

/// The prototypes that the world was last brought up to date with.
#[derive(Resource)]
struct Seen<C: BevyComponents>(Prototypes<C>);

pub(super) fn retune_unless_in_session<C: BevyComponents>(world: &mut World) {
    let Some(prototypes) = world.get_resource::<Prototypes<C>>() else { return };
    if world.get_resource().is_some_and(|Seen::<C>(seen)| seen.is_same(prototypes))
        || world.get_resource().is_some_and(|InSession(ask)| ask(world))
    {
        return;
    }
    let (prototypes, frame) = (prototypes.clone(), *world.resource::<Frame>());
    world.insert_resource(Seen(prototypes.clone()));
    let is_stale = |entity: &Entity| {
        let given = world.get::<Instance<C>>(*entity).map(|it| &it.given);
        !matches!(given, Some(Ok(template)) if template.prototypes.is_same(&prototypes))
    };
    let mut entities: Vec<_> =
        holders(world, world.component_id::<Instance<C>>()).filter(is_stale).collect();
    entities.sort_by_cached_key(|entity| SortKey::of(*entity, world));
    let origin = |entity| world.get::<Instance<C>>(entity).map(|it| it.origin.clone());
    let own = entities.iter().filter(|entity| world.get::<Mirror>(**entity).is_none());
    let held = own.filter_map(|&entity| Some((Some(entity), origin(entity)?)));
    let globals = world.get_resource::<GlobalsOrigin<C>>().map(|it| (None, it.0.clone()));
    let mut all: Vec<_> = held
        .chain(globals)
        .map(|(at, origin)| (at, slots::gather::<C>(world, at), origin))
        .collect();
    let has_changed =
        prototypes.retune(all.iter_mut().map(|(_, it, origin)| (it, origin)), &frame) > 0;

    // An end that was reported must not count as new because its timer has another length.
    let owed = has_changed.then(|| ends::owed(world));
    for (entity, components, origin) in all {
        if has_changed {
            slots::apply(components, world, entity);
        }
        match entity {
            Some(entity) => {
                world.get_mut::<Instance<C>>(entity).map_or((), |mut it| it.origin = origin)
            }
            None => world.insert_resource(GlobalsOrigin(origin)),
        }
    }
    owed.into_iter().for_each(|owed| ends::restart(world, owed));
    refresh::<C>(world, &entities, has_changed);
}

/// Finds today's template for each origin, and says once of each that is gone.
#[derive(Default)]
pub(super) struct Finder<C: BevyComponents>(HashMap<Origin<C>, Option<Arc<Template<C>>>>);

impl<C: BevyComponents> Finder<C> {
    pub(super) fn find(
        &mut self,
        origin: &Origin<C>,
        world: &mut World,
    ) -> Option<Arc<Template<C>>> {
        let found = self.0.entry(origin.clone()).or_insert_with(|| {
            world.get_resource::<Prototypes<C>>()?;
            let found = Template::get(world, &Vec::from_iter(origin.ids()));
            if let (Err(error), false) = (&found, is_dropped_child(origin, world)) {
                log::warn!("an entity gets nothing more from its prototype: {error}");
            }
            found.ok()
        });
        found.clone()
    }
}

fn is_dropped_child<C: BevyComponents>(origin: &Origin<C>, world: &World) -> bool {
    let (Some(id), Some(data)) = (origin.ids().next(), world.get_resource::<Prototypes<C>>())
    else {
        return false;
    };
    id.split_once(CHILD).is_some_and(|(top, _)| data.contains(top)) && !data.contains(id)
}

/// Brings the reflected components and the children of entities up to date. If their declared
/// components `have_changed`, those may have new references and generators.
pub(crate) fn refresh<C: BevyComponents>(
    world: &mut World,
    entities: &[Entity],
    have_changed: bool,
) {
    let mut finder = Finder::default();
    for &entity in entities {
        let Some(Instance { origin, given }) = world.get::<Instance<C>>(entity).cloned() else {
            continue;
        };
        let is_mirror = world.get::<Mirror>(entity).is_some();
        let Some(new) = finder.find(&origin, world) else {
            let is_servers = is_mirror && given.is_ok_and(|old| old.has_state());
            if !is_servers
                && is_dropped_child(&origin, world)
                && world.get::<ChildOf>(entity).is_some()
            {
                world.despawn(entity);
            }
            continue;
        };
        world
            .get_mut::<Instance<C>>(entity)
            .into_iter()
            .for_each(|mut it| it.given = Ok(new.clone()));
        for (name, template) in new.children.iter().filter(|(_, it)| !(is_mirror && it.has_state()))
        {
            let had = match &given {
                Ok(old) => old.children.iter().any(|(old, _)| old == name),
                Err(notes) => notes.lacks.contains(name),
            };
            if !had && child::<C>(world, entity, name).is_none() && world.get_entity(entity).is_ok()
            {
                Spawn::child(template, world, entity).fill_child(world);
            }
        }
        match &given {
            Ok(old) => retune_parts(old, &new, world, entity),
            Err(notes) => restore_parts(notes, &new, world, entity),
        }
        if have_changed && new.is_personal && !is_mirror {
            let components = new.personalize(slots::gather(world, Some(entity)), world, entity);
            slots::apply(components, world, Some(entity));
        }
    }
}

fn live<'w>(part: &Part, world: &'w World, entity: Entity) -> Option<&'w dyn PartialReflect> {
    Some(part.kind.component.reflect(world.get_entity(entity).ok()?)?.as_partial_reflect())
}

/// It marks the component as changed only if it is, and replaces one that is immutable.
fn change(
    part: &Part,
    world: &mut World,
    entity: Entity,
    change: impl Fn(&mut dyn PartialReflect),
) {
    let Some(live) = live(part, world, entity) else { return };
    let mut copy = live.reflect_clone().ok();
    copy.iter_mut().for_each(|copy| change(copy.as_partial_reflect_mut()));
    let is_same = copy.as_ref().and_then(|copy| live.reflect_partial_eq(copy.as_partial_reflect()));
    let is_mutable = world.components().get_info(part.id).is_some_and(|info| info.mutable());
    match copy {
        _ if is_same == Some(true) => {}
        _ if is_mutable => {
            let live = part.kind.component.reflect_mut(world.entity_mut(entity));
            live.into_iter().for_each(|mut live| change(live.as_partial_reflect_mut()));
        }
        copy => {
            copy.into_iter().for_each(|copy| part.insert(copy.as_partial_reflect(), world, entity))
        }
    }
}

fn retune_parts<C: BevyComponents>(
    old: &Template<C>,
    new: &Template<C>,
    world: &mut World,
    entity: Entity,
) {
    let frame = *world.resource::<Frame>();
    let lost = old.parts.iter().rev().filter(|old| new.parts.iter().all(|new| new.id != old.id));
    for part in new.parts.iter().chain(lost) {
        let [from, to] = [old, new].map(|template| {
            template.value(template.parts.iter().find(|it| it.id == part.id)?, world, entity)
        });
        match (live(part, world, entity), &from, &to) {
            (None, None, _) => new.give(part, world, entity),
            (Some(live), Some(from), None) if !is_required(world, entity, part.id) => {
                if reflect::is_equal(live, &**from) {
                    world.entity_mut(entity).remove_by_id(part.id);
                }
            }
            // A component that another requires is there with its default.
            _ => {
                if let [Some(from), Some(to)] =
                    [from, to].map(|it| it.or_else(|| part.kind.default().map(Arc::from)))
                {
                    change(part, world, entity, |live| reflect::retune(live, &*from, &*to, &frame));
                }
            }
        }
    }
}

/// Gives an entity from a save the reflected components that the save did not hold.
pub(super) fn restore_parts<C: BevyComponents>(
    notes: &Notes,
    new: &Template<C>,
    world: &mut World,
    entity: Entity,
) {
    for part in &new.parts {
        let is_default = |live| part.kind.default().is_some_and(|it| reflect::is_equal(live, &*it));
        match live(part, world, entity) {
            _ if !notes.lacks.is_empty() && notes.lacks.contains(&short_name(world, part.id)) => {}
            Some(_) if is_saved(world, part) => {
                let Some(value) = new.value(part, world, entity) else { continue };
                change(part, world, entity, |live| {
                    reflect::follow_fields(live, &*value, &notes.unchanged)
                });
            }
            // An observer's value stays. A default is there because another component requires it.
            Some(live) if part.shared.is_some() && !is_default(live) => {}
            _ => new.give_again(part, world, entity),
        }
    }
}

fn is_saved(world: &World, part: &Part) -> bool {
    world.get_resource().is_some_and(|SavedComponents(all)| all.contains(&part.id))
}

/// Adds to an entity's notes what it lacks of its prototype, and what it has unchanged.
pub(super) fn take_notes<C: BevyComponents>(world: &World, entity: Entity, notes: &mut Notes) {
    let template = match world.get::<Instance<C>>(entity).map(|it| &it.given) {
        Some(Ok(template)) => template,
        Some(Err(earlier)) => return *notes = Notes::clone(earlier),
        None => return,
    };
    let gone =
        template.children.iter().filter(|(name, _)| child::<C>(world, entity, name).is_none());
    notes.lacks.extend(gone.map(|(name, _)| name.clone()));
    for part in &template.parts {
        match live(part, world, entity) {
            None => notes.lacks.push(short_name(world, part.id)),
            Some(live) if is_saved(world, part) => {
                let given = template.value(part, world, entity);
                notes
                    .unchanged
                    .extend(given.into_iter().flat_map(|it| reflect::unchanged_fields(live, &*it)));
            }
            Some(_) => {}
        }
    }
}

/// Whether an entity has a component just as its prototype gave it. `None` if that did not give it.
pub(super) fn is_as_given<C: BevyComponents>(
    world: &World,
    entity: Entity,
    id: ComponentId,
) -> Option<bool> {
    let template = world.get::<Instance<C>>(entity)?.given.as_ref().ok()?;
    let part = template.parts.iter().find(|part| part.id == id)?;
    Some(reflect::is_equal(live(part, world, entity)?, &*template.value(part, world, entity)?))
}

/// What notes call a component.
pub(super) fn short_name(world: &World, id: ComponentId) -> String {
    world.components().get_name(id).map(|name| name.shortname().to_string()).unwrap_or_default()
}
