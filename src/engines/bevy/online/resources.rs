//! Replicating a resource through a copy on an entity.
//!
//! The resource's own entity would not do: a client has one already, and loses what was replicated
//! when it disconnects.

use bevy_app::{App, PostUpdate, PreUpdate};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::{ClientState, Remote, Replicated, ServerState};
use bevy_state::prelude::{OnEnter, OnExit, in_state};

use super::sets::NetworkSystems;
use crate::Save;

/// `None` while the server has no such resource.
#[derive(Component, Save, Clone)]
#[qtn(crate = crate)]
pub(super) struct Proxy<R: Save + Send + Sync>(Option<R>);

pub(super) fn mirror<R: Resource<Mutability = Mutable> + Save + Clone>(app: &mut App) {
    let publish = publish::<R>.run_if(in_state(ServerState::Running));
    let adopt = || adopt::<R>.in_set(NetworkSystems::Adopt);
    app.add_systems(PostUpdate, publish.in_set(NetworkSystems::Collect))
        .add_systems(PreUpdate, adopt())
        .add_systems(OnEnter(ClientState::Connected), adopt())
        .add_systems(OnExit(ClientState::Connected), despawn::<R>)
        .add_systems(OnExit(ServerState::Running), despawn::<R>);
}

fn publish<R: Resource + Save + Clone>(
    resource: Option<Res<R>>,
    mut proxies: Query<&mut Proxy<R>>,
    mut commands: Commands,
) {
    let copy = || Proxy(resource.as_deref().cloned());
    let Ok(mut proxy) = proxies.single_mut() else {
        commands.spawn((copy(), Replicated));
        return;
    };
    if resource.as_ref().map_or(proxy.0.is_some(), Res::is_changed) {
        *proxy = copy();
    }
}

/// It also undoes the client's own changes, which no rollback would.
fn adopt<R: Resource<Mutability = Mutable> + Save + Clone>(
    proxy: Single<Ref<Proxy<R>>, With<Remote>>,
    resource: Option<ResMut<R>>,
    mut commands: Commands,
) {
    match (&proxy.0, resource) {
        (Some(sent), Some(mut own)) if proxy.is_changed() || own.is_changed() => {
            own.clone_from(sent);
        }
        (Some(sent), None) => commands.insert_resource(sent.clone()),
        (None, Some(_)) => commands.remove_resource::<R>(),
        _ => {}
    }
}

fn despawn<R: Resource + Save>(proxies: Query<Entity, With<Proxy<R>>>, mut commands: Commands) {
    proxies.iter().for_each(|proxy| commands.entity(proxy).try_despawn());
}
