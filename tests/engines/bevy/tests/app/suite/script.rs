//! A seeded script of everything that can happen to timers, played on a world and on a plain model.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use timer_dsl::gameplay::LocalTimer;
use timer_dsl::prelude::*;

use crate::engine::TimeScale;
use crate::engine::*;

qtn! {
    #pragma bevy
    struct Buff { UInt32 Id; LocalTimer Timer; }
    component Unit { UInt32 Id; list<Buff> Buffs; }
}

#[derive(Clone, Debug)]
enum Action {
    /// The ticks of each buff.
    Spawn(Vec<u8>),
    Despawn,
    SetDisabled(bool),
    Restart,
    End,
    /// In halves, like the next.
    Speed(u8),
    Bubble(Option<u8>),
    Save,
    Load,
}

/// The action of a step, and numbers that pick its unit and its buff.
fn action(seed: u64, step: u32) -> (Action, usize, usize) {
    let random = &mut fastrand::Rng::with_seed(seed << 32 | u64::from(step));
    let action = match random.u8(..24) {
        0..3 => Action::Spawn((0..random.u8(1..6)).map(|_| random.u8(1..4) * 3).collect()),
        3 | 4 => Action::Despawn,
        5..11 => Action::SetDisabled(random.u8(..3) == 0),
        11..15 => Action::Restart,
        15 | 16 => Action::End,
        17..20 => Action::Speed(random.u8(..5)),
        20 | 21 => Action::Bubble(random.bool().then(|| random.u8(..5))),
        22 => Action::Save,
        _ => Action::Load,
    };
    (action, random.usize(..999), random.usize(..999))
}

/// The step and the buff of each event, and how many steps there have been.
#[derive(Resource, Clone, Default)]
pub struct Progress {
    pub heard: Vec<(u32, u32)>,
    pub steps: u32,
    save: Option<Vec<u8>>,
}

/// By its id, a buff is removed, restarted or left alone.
pub fn react(
    ended: On<TimerEnded<Unit>>,
    frame: Res<Frame>,
    mut units: Query<&mut Unit>,
    mut progress: ResMut<Progress>,
) {
    let (mut unit, index) = (units.get_mut(ended.entity).unwrap(), ended.index().unwrap());
    let event = (progress.steps, unit.buffs[index].id);
    progress.heard.push(event);
    match event.1 % 3 {
        0 => _ = unit.buffs.remove(index),
        1 => _ = unit.buffs[index].timer.restart(&frame),
        _ => {}
    }
}

pub fn play_step(world: &mut World, seed: u64) {
    world.resource_mut::<Progress>().steps += 1;
    let (step, frame) = (world.resource::<Progress>().steps, *world.resource::<Frame>());
    let (action, unit, buff) = action(seed, step);
    let mut units = world.query_filtered::<(&Unit, Entity), Allow<Disabled>>();
    let mut units: Vec<_> = units.iter(world).map(|(unit, entity)| (unit.id, entity)).collect();
    units.sort_by_key(|(id, _)| *id);
    let unit = units.get(unit % units.len().max(1)).map(|(_, entity)| *entity);
    let halves = |count: u8| Scale::ratio(count.into(), 2);
    match (action, unit) {
        (Action::Spawn(lengths), _) => {
            let timers = lengths.into_iter().map(|ticks| LocalTimer::from_ticks(&frame, ticks));
            let buffs = (step * 10..).zip(timers).map(|(id, timer)| Buff { id, timer });
            world.spawn(Unit { id: step, buffs: buffs.collect() });
        }
        (Action::Save, _) => {
            world.resource_mut::<Progress>().save = world.save_state::<Components>().ok();
        }
        (Action::Load, _) => {
            if let Some(bytes) = world.resource_mut::<Progress>().save.take() {
                world.load_state::<Components>(&bytes).unwrap();
            }
        }
        (_, None) => {}
        (Action::Despawn, Some(unit)) => _ = world.despawn(unit),
        (Action::SetDisabled(true), Some(unit)) => _ = world.entity_mut(unit).insert(Disabled),
        (Action::SetDisabled(false), Some(unit)) => _ = world.entity_mut(unit).remove::<Disabled>(),
        (Action::Bubble(None), Some(unit)) => _ = world.entity_mut(unit).remove::<TimeScale>(),
        (Action::Bubble(Some(scale)), Some(unit)) => {
            world.entity_mut(unit).insert(TimeScale(halves(scale)));
        }
        (action, Some(unit)) => {
            let buffs = &mut world.get_mut::<Unit>(unit).unwrap().into_inner().buffs;
            let buff = buff % buffs.len().max(1);
            match (action, buffs.get_mut(buff)) {
                (Action::Restart, Some(buff)) => _ = buff.timer.restart(&frame),
                (Action::End, Some(buff)) => _ = buff.timer.shorten(&frame, Span::seconds(9)),
                (Action::Speed(speed), Some(buff)) => buff.timer.set_speed(&frame, halves(speed)),
                _ => {}
            }
        }
    }
}

/// Lengths are in quarters of a tick, and are counted down.
#[derive(Clone)]
struct ModelBuff {
    id: u32,
    duration: u32,
    left: u32,
    speed: u32,
    is_owed: bool,
}

impl ModelBuff {
    fn pass(&mut self, time: u32) {
        self.is_owed |= (1..=time).contains(&self.left);
        self.left = self.left.saturating_sub(time);
    }

    fn restart(&mut self) {
        (self.left, self.is_owed) = (self.duration, false);
    }
}

#[derive(Clone)]
struct ModelUnit {
    buffs: Vec<ModelBuff>,
    scale: u32,
    is_disabled: bool,
}

/// The events that `steps` steps should give, sorted.
pub fn model(seed: u64, steps: u32) -> Vec<(u32, u32)> {
    let (mut units, mut saved, mut heard) = (Vec::<ModelUnit>::new(), None, Vec::new());
    let mut deliver = |units: &mut [ModelUnit], step| {
        for unit in units.iter_mut().filter(|unit| !unit.is_disabled) {
            unit.buffs.retain_mut(|buff| {
                if !std::mem::take(&mut buff.is_owed) {
                    return true;
                }
                heard.push((step, buff.id));
                if buff.id % 3 == 1 {
                    buff.restart();
                }
                buff.id % 3 != 0
            });
        }
    };
    for step in 1..=steps {
        for unit in &mut units {
            unit.buffs.iter_mut().for_each(|buff| buff.pass(buff.speed * unit.scale));
        }
        deliver(&mut units, step - 1);
        let (action, unit, buff) = action(seed, step);
        let at = unit % units.len().max(1);
        match (action, units.get_mut(at)) {
            (Action::Spawn(lengths), _) => {
                let buffs = (step * 10..).zip(lengths).map(|(id, ticks)| {
                    let duration = u32::from(ticks) * 4;
                    ModelBuff { id, duration, left: duration, speed: 2, is_owed: false }
                });
                units.push(ModelUnit { buffs: buffs.collect(), scale: 2, is_disabled: false });
            }
            (Action::Save, _) => saved = Some(units.clone()),
            (Action::Load, _) => units = saved.take().unwrap_or(units),
            (_, None) => {}
            (Action::Despawn, _) => _ = units.remove(at),
            (Action::SetDisabled(is_disabled), Some(unit)) => unit.is_disabled = is_disabled,
            (Action::Bubble(scale), Some(unit)) => unit.scale = scale.unwrap_or(2).into(),
            (action, Some(unit)) => {
                let buff = buff % unit.buffs.len().max(1);
                match (action, unit.buffs.get_mut(buff)) {
                    (Action::Restart, Some(buff)) => buff.restart(),
                    (Action::End, Some(buff)) => buff.pass(u32::MAX),
                    (Action::Speed(speed), Some(buff)) => buff.speed = speed.into(),
                    _ => {}
                }
            }
        }
        deliver(&mut units, step);
    }
    heard.sort_unstable();
    heard
}
