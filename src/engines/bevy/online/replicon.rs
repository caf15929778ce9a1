//! `with_replicon`.

use bevy_app::{App, PostUpdate, PreUpdate};
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_replicon::prelude::{
    Channel, ClientMessageAppExt, FromClient, Replicated, RepliconSharedPlugin, ServerSystems,
};

use super::super::app::frame::{Network, Steps};
use super::super::app::{BevyComponents, FramePlugin, TimerPlugin, saves};
use super::client::{self, Client};
use super::packet::Request;
use super::server::Peer;
use super::sets::NetworkSystems;
use super::{prototypes, session};

impl FramePlugin {
    /// Gives each client of `bevy_replicon` the server's frame, and replicates `TimeScale` and the
    /// tracked types with their events. The call is the same on the server and on a client.
    ///
    /// The plugin must come after `RepliconPlugins`. See [online play](crate::manual::online).
    ///
    /// # The clock
    /// | When | A client |
    /// |---|---|
    /// | a pause reaches it late | goes back to the time that the server shows |
    /// | its frame jumps, as on a join or a load | keeps the time left on the timers in its own components, but not in schedulers |
    /// | it sets the frame's time scale itself | has the server's again in the next step |
    /// | it disconnects | counts on by itself, at the time scale that it had before |
    /// | under replicon, the server stalls, changes its `Time<Virtual>` or takes turns with `in_schedule` | follows |
    ///
    /// # Events
    /// - An event comes in `PreUpdate`, after the spawn of its entity and before a despawn or a
    ///   removal in its tick. Its component is there, though after a lost packet its fields may be
    ///   newer than the event.
    /// - It comes one lag after a client's `Frame` shows the end, and under lightyear later by its
    ///   lead too.
    /// - After an outage, a client takes a few updates to catch up, so that short-lived entities
    ///   get their events. One that gains nothing in 30 updates takes all at once, and loses the
    ///   events of entities that come and go in between.
    /// - Only the kinds that a client observes are sent to it. An observer that is added during
    ///   play starts a round trip later.
    /// - An entity that is hidden from a client, or is gone before it was sent, gives it no events.
    ///   Those of a hidden component are sent, and dropped there.
    #[must_use]
    pub fn with_replicon(mut self) -> Self {
        self.network = Some(Network { name: "bevy_replicon", build });
        self
    }
}

impl<C: BevyComponents> TimerPlugin<C> {
    /// Like [`FramePlugin::with_replicon`], and also replicates `Globals` and every component of `C`,
    /// on the entities that have `Replicated`.
    #[must_use]
    pub fn with_replicon(mut self) -> Self {
        self.frame = self.frame.with_replicon();
        self.online = Some(prototypes::register::<C>);
        self
    }
}

fn build(app: &mut App, steps: Steps, first: Interned<dyn ScheduleLabel>) {
    assert!(
        app.is_plugin_added::<RepliconSharedPlugin>(),
        "add `RepliconPlugins` before the plugin that has `with_replicon`",
    );
    session::build(app, steps, first);
    let send = send.run_if(resource_exists::<Client>).in_set(NetworkSystems::Collect);
    app.add_client_message::<Request>(Channel::Ordered)
        .add_systems(PostUpdate, send)
        .add_systems(PreUpdate, receive.after(ServerSystems::Receive));
    // A load spawns its entities anew, and they must reach the clients again.
    let name = "Replicated".into();
    saves::register_converted(app.world_mut(), name, false, |_: &Replicated| (), |()| Replicated);
}

fn send(world: &mut World) {
    let requests = client::requests(world);
    world.write_message_batch(requests);
}

fn receive(mut requests: ResMut<Messages<FromClient<Request>>>, mut peers: Query<&mut Peer>) {
    for FromClient { client_id, message } in requests.drain() {
        if let Some(mut peer) = client_id.entity().and_then(|client| peers.get_mut(client).ok()) {
            peer.take(message);
        }
    }
}
