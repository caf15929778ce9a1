//! `with_lightyear`.

use core::any::TypeId;
use core::fmt::Debug;
use core::marker::PhantomData;

use bevy_app::{App, FixedFirst, FixedPostUpdate, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::component::{Immutable, Mutable};
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use lightyear::prelude::{
    AppChannelExt, AppComponentExt, AppMessageExt, ChannelMode, ChannelSettings, Connected,
    LocalTimeline, MessageReceiver, MessageSender, MessageSystems, NetworkDirection,
    PredictionBuilderExt, PredictionRegistry, PredictionSystems, PredictionTarget,
    ReliableSettings, Replicate, RollbackSystems, TimelineSystems, is_in_rollback,
};

use super::super::app::declared::{
    BevyComponents, ByMutability, DeclaredComponent, DeclaredGlobals, Modify, SlotVisitor,
};
use super::super::app::frame::{self, Network, Steps};
use super::super::app::{FramePlugin, FrameSystems, LoadStatus, TimeScale, TimerPlugin, saves};
use super::client::{self, Client};
use super::packet::Request;
use super::server::Peer;
use super::sets::NetworkSystems;
use super::{prototypes, session};

impl FramePlugin {
    /// Makes the frame follow the tick of `lightyear`, through its rollbacks too, and replicates
    /// `TimeScale` and the tracked types with their events. The call is the same on the server and on
    /// a client.
    ///
    /// The plugin must come after `ServerPlugins` and `ClientPlugins`. See
    /// [online play](crate::manual::online).
    #[must_use]
    pub fn with_lightyear(mut self) -> Self {
        self.network = Some(Network { name: "lightyear", build });
        self
    }
}

impl<C: BevyComponents> TimerPlugin<C> {
    /// Like [`FramePlugin::with_lightyear`], and also replicates `Globals` and every component of `C`.
    /// Those of an entity that is `Predicted` are rolled back.
    #[must_use]
    pub fn with_lightyear(mut self) -> Self {
        self.frame = self.frame.with_lightyear();
        self.online = Some(|app| {
            prototypes::register::<C>(app);
            C::default().visit_slots(&mut Predict(app));
        });
        self
    }
}

struct RequestChannel;

fn build(app: &mut App, steps: Steps, first: Interned<dyn ScheduleLabel>) {
    assert!(
        app.world().contains_resource::<LocalTimeline>(),
        "add `ServerPlugins` or `ClientPlugins` before the plugin that has `with_lightyear`",
    );
    assert!(steps == Steps::Fixed, "`with_lightyear` advances the frame in the fixed step only");
    session::build(app, steps, first);
    Predict(app).component::<TimeScale>(&mut None);

    let mode = ChannelMode::OrderedReliable(ReliableSettings::default());
    app.add_channel::<RequestChannel>(ChannelSettings { mode, ..ChannelSettings::default() })
        .add_direction(NetworkDirection::ClientToServer);
    app.register_message::<Request>().add_direction(NetworkDirection::ClientToServer);

    let set_loading = |is_loading| move |world: &mut World| LoadStatus::set(world, is_loading);
    let restore = (
        set_loading(true).in_set(RollbackSystems::RemoveDisable),
        set_loading(false).after(RollbackSystems::Prepare).before(RollbackSystems::Rollback),
    );
    let send = send.run_if(resource_exists::<Client>).before(MessageSystems::Send);
    // What observers do must be in the history of their tick.
    let report =
        frame::report.in_set(FrameSystems::Report).before(PredictionSystems::EntityDespawn);
    app.configure_sets(FixedFirst, FrameSystems::Advance.after(TimelineSystems::IncrementLocal))
        .configure_sets(PreUpdate, NetworkSystems::Early.before(PredictionSystems::Rollback))
        .add_systems(
            PreUpdate,
            (restore.chain().run_if(is_in_rollback), receive.after(MessageSystems::Receive)),
        )
        .add_systems(FixedPostUpdate, report)
        .add_systems(PostUpdate, send);

    // A load spawns its entities anew, and they must reach the same clients again.
    app.register_type::<Replicate>().register_type::<PredictionTarget>();
    saves::register_reflected::<Replicate>(app.world_mut(), "Replicate".into());
    saves::register_reflected::<PredictionTarget>(app.world_mut(), "PredictionTarget".into());
}

fn send(world: &mut World, links: &mut QueryState<&mut MessageSender<Request>, With<Connected>>) {
    for request in client::requests(world) {
        links.iter_mut(world).for_each(|mut link| link.send::<RequestChannel>(request.clone()));
    }
}

fn receive(links: Query<(&mut MessageReceiver<Request>, &mut Peer)>) {
    for (mut link, mut peer) in links {
        link.receive().for_each(|request| peer.take(request));
    }
}

struct Predict<'a>(&'a mut App);

impl SlotVisitor for Predict<'_> {
    fn component<T: DeclaredComponent>(&mut self, _: &mut Option<T>) {
        T::Mutability::choose::<T>(Predict(self.0));
    }

    fn globals<G: DeclaredGlobals>(&mut self, _: &mut Option<G>) {}
}

impl<T: Clone + PartialEq + Debug> ByMutability<T> for Predict<'_> {
    fn mutable(self)
    where
        T: Component<Mutability = Mutable>,
    {
        if !self.0.is_plugin_added::<Prediction<T>>() {
            self.0.add_plugins(Prediction::<T>(PhantomData));
        }
    }

    /// Lightyear cannot roll one back, so it stays the server's.
    fn immutable(self)
    where
        T: Component<Mutability = Immutable>,
    {
    }
}

/// It waits until the app is built, so that a game can predict `T` in its own way.
struct Prediction<T>(PhantomData<fn() -> T>);

impl<T: Component<Mutability = Mutable> + Clone + PartialEq + Debug> Plugin for Prediction<T> {
    fn build(&self, app: &mut App) {
        app.component::<T>();
    }

    fn finish(&self, app: &mut App) {
        let (id, registry) = (TypeId::of::<T>(), app.world().get_resource::<PredictionRegistry>());
        if registry.is_some_and(|it| it.prediction_map.keys().all(|kind| kind.0 != id)) {
            app.component::<T>().predict();
        }
    }
}
