//! The types that stand for one of ours as a whole.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use core::time::Duration;

use bevy_ecs::prelude::{Entity, Name};
use bevy_reflect::PartialReflect;
use bevy_time::{Timer, TimerMode};
use timer_runtime::codec::{DecodeError, Decoder, Encoder};
use timer_runtime::schema::{self, SchemaBuilder};

use super::super::version::{bevy_ecs, bevy_reflect, bevy_time};
use crate::gameplay::{Charges, LocalTimer, Pool, SpanRange, Stopwatch, TimedEffect};
use crate::*;

pub(super) type Boxed = Box<dyn PartialReflect>;
type Write = dyn Fn(&dyn PartialReflect, &mut Encoder) + Send + Sync;
type Read = dyn Fn(&mut Decoder<'_>, &Frame) -> Result<Boxed, DecodeError> + Send + Sync;

pub(super) struct Leaf {
    pub(super) id: TypeId,
    pub(super) describe: fn(&mut SchemaBuilder) -> schema::TypeId,
    pub(super) write: Box<Write>,
    pub(super) read: Box<Read>,
    /// Whether each spawn needs its own, as it depends on the frame or on the entity.
    pub(super) is_personal: bool,
}

fn leaf<T: PartialReflect, S: Save>(to: fn(&T) -> S, from: fn(S, &Frame) -> T) -> Leaf {
    Leaf {
        id: TypeId::of::<T>(),
        describe: S::describe,
        write: Box::new(move |value, out| {
            value.try_downcast_ref().map_or((), |it| to(it).encode(out))
        }),
        read: Box::new(move |input, frame| Ok(Box::new(from(S::decode(input)?, frame)))),
        is_personal: false,
    }
}

fn same<T: PartialReflect + Save + Clone>() -> Leaf {
    leaf(T::clone, |value, _| value)
}

fn timed<T: PartialReflect + Prototype + Save + Clone>(is_for_data: bool) -> Leaf {
    let start = |prototype, frame: &_| T::materialize(&prototype, frame);
    let leaf = if is_for_data { leaf(|_| T::default_prototype(), start) } else { same::<T>() };
    Leaf { is_personal: true, ..leaf }
}

pub(super) fn all(is_for_data: bool) -> Vec<Leaf> {
    macro_rules! each {
        ($make:ident $arguments:tt: $($ty:ty),*) => { [$($make::<$ty>$arguments),*] };
    }
    let mut all = Vec::from(each!(same(): bool, u8, i8, u16, i16, u32, i32, u64, i64, u128, i128));
    all.extend(each!(same(): usize, isize, f32, f64, String, FP, Scale, Span, SpanRange));
    all.extend(each!(same(): PlayerRef, AssetRef, PrototypeRef, Button, LayerMask));
    all.extend(each!(timed(is_for_data): FrameTimer, GameTimer, LocalTimer, Charges, Pool));
    all.extend(each!(timed(is_for_data): TimedEffect, Stopwatch));
    all.push(leaf(|name: &Name| String::from(name), |name, _| Name::new(name)));
    all.push(leaf(|text: &Cow<'static, str>| String::from(&**text), |text, _| text.into()));
    let entity = leaf(
        |&it: &Entity| if it == Entity::PLACEHOLDER { EntityRef::NONE } else { it.into() },
        |it, _| Option::from(it).unwrap_or(Entity::PLACEHOLDER),
    );
    let personal = [entity, same::<EntityRef>(), same::<RNGSession>()];
    all.extend(personal.map(|leaf| Leaf { is_personal: true, ..leaf }));
    if is_for_data {
        let timer = |span, frame: &_| Timer::new(duration(span, frame), TimerMode::Once);
        all.extend([leaf(span, duration), leaf(|timer: &Timer| span(&timer.duration()), timer)]);
    } else {
        all.push(same::<Duration>());
    }
    all
}

fn span(duration: &Duration) -> Span {
    Span::from_nanos(duration.as_nanos().try_into().unwrap_or(u64::MAX))
}

fn duration(span: Span, frame: &Frame) -> Duration {
    let seconds = span.to_ticks(frame).raw() as f64 / 65536.0 / f64::from(frame.update_rate());
    span.as_duration().unwrap_or(Duration::from_secs_f64(seconds))
}
