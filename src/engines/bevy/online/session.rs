//! The systems that both network crates get.

use bevy_app::{App, PostUpdate, PreUpdate};
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_replicon::prelude::{ClientState, ConnectedClient};
use bevy_state::prelude::{OnEnter, OnExit};

use super::super::app::frame::{self, Steps};
use super::super::app::{FrameSystems, TimeScale, ends};
use super::client::{self, Client};
use super::prototypes;
use super::server::{self, Peer, Server};
use super::sets::{self, NetworkSystems};
use super::types::{self, Types};

/// `first` is the schedule that the frame advances in.
pub(super) fn build(app: &mut App, steps: Steps, first: Interned<dyn ScheduleLabel>) {
    assert!(
        !matches!(steps, Steps::Rollback(_)),
        "an app cannot have a server and `with_rollback`"
    );
    let is_client = || resource_exists::<Client>;
    let steer = (client::steer.run_if(is_client()), server::count.run_if(not(is_client())));
    let unpack = || client::unpack.run_if(is_client()).in_set(NetworkSystems::Unpack);
    let trigger = || client::trigger_early.run_if(is_client()).in_set(NetworkSystems::Early);
    let collect = server::collect.run_if(not(is_client())).in_set(NetworkSystems::Collect);
    sets::configure(app);
    app.init_resource::<Types>()
        .insert_resource(Server::new(steps == Steps::Fixed))
        .register_required_components::<ConnectedClient, Peer>()
        .add_systems(first, steer.chain().in_set(FrameSystems::Advance).before(frame::advance))
        .add_systems(PreUpdate, (unpack(), trigger()))
        .add_systems(
            OnEnter(ClientState::Connected),
            ((client::connect, unpack()).chain(), trigger()),
        )
        .add_systems(OnExit(ClientState::Connected), client::disconnect)
        .add_systems(PostUpdate, (collect, server::pack.in_set(NetworkSystems::Pack)));
    if steps != Steps::Fixed {
        // Only the server takes turns, so a client may never run their schedule.
        let follow = (client::steer, frame::advance).chain().run_if(is_client());
        app.add_systems(PreUpdate, follow.after(NetworkSystems::Early));
    }
    ends::silence(app.world_mut(), Types::is_silent);
    ends::watch::<TimeScale>(app.world_mut());
    types::register_component::<TimeScale>(app);
    prototypes::build(app);
}
