//! Where our systems run among replicon's.

use bevy_app::{App, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_replicon::prelude::{ClientState, ClientSystems, ServerSystems};
use bevy_state::prelude::OnEnter;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum NetworkSystems {
    /// On a client, before replicon applies what has arrived.
    Unpack,
    /// After that, for the resources.
    Adopt,
    /// And then for the events of what is new.
    Early,
    /// Before replicon writes its messages.
    Collect,
    /// On a server, before they leave.
    Pack,
}

pub(super) fn configure(app: &mut App) {
    use NetworkSystems::{Adopt, Collect, Early, Pack, Unpack};
    let receive =
        || (ClientSystems::ReceivePackets, Unpack, ClientSystems::Receive, Adopt, Early).chain();
    let send = (ServerSystems::IncrementTick, Collect, ServerSystems::Send, Pack).chain();
    app.configure_sets(PreUpdate, receive())
        .configure_sets(OnEnter(ClientState::Connected), receive())
        .configure_sets(PostUpdate, send.before(ServerSystems::SendPackets))
        .configure_sets(PostUpdate, Collect.before(ClientSystems::Send));
}
