//! How each type that counts time takes new rules and keeps its progress.

use timer_runtime::codec::Encoder;
use timer_runtime::gameplay::{Charges, OnOwnTime, Pool, TimedEffect, WallClock};
use timer_runtime::save::decoded;
use timer_runtime::{DeadlineTimer, Frame, OnFrames, OnGameTicks, Save, TimerKind};
use timer_schema::{Builtin, Type};

/// Writes a value in play, given its bytes and those of its old and its new prototype's value.
pub(super) type Retune = fn([&[u8]; 3], &Frame, &mut Encoder);

pub(super) fn retune_of(ty: &Type) -> Option<Retune> {
    Some(match Builtin::of(ty)?.name() {
        "FrameTimer" => |all, frame, out| typed(all, frame, out, timer::<OnFrames>),
        "GameTimer" => |all, frame, out| typed(all, frame, out, timer::<OnGameTicks>),
        "LocalTimer" => |all, frame, out| typed(all, frame, out, timer::<OnOwnTime>),
        "Charges" => |all, frame, out| typed(all, frame, out, charges),
        "TimedEffect" => |all, frame, out| typed(all, frame, out, TimedEffect::retune),
        "Pool" => |all, frame, out| typed(all, frame, out, Pool::retune),
        "WallClock" => |all, frame, out| typed(all, frame, out, wall_clock),
        "Stopwatch" => |[live, ..], _, out| out.prefix(live, live.len()),
        _ => return None,
    })
}

fn typed<T: Save>(
    all: [&[u8]; 3],
    frame: &Frame,
    out: &mut Encoder,
    retune: fn(&mut T, &T, &T, &Frame),
) {
    let [mut live, old, new] = all.map(|bytes| decoded(bytes).expect("a timer wrote them"));
    retune(&mut live, &old, &new, frame);
    live.encode(out);
}

fn timer<K: TimerKind>(
    live: &mut DeadlineTimer<K>,
    old: &DeadlineTimer<K>,
    new: &DeadlineTimer<K>,
    frame: &Frame,
) {
    let length = |timer: &DeadlineTimer<K>| timer.is_set().then(|| timer.span());
    match length(new) {
        span if length(live) != length(old) || span == length(old) => {}
        None => *live = *new,
        Some(span) if !old.is_set() && new.is_running(frame) => live.restart_with(frame, span),
        Some(span) => live.set_duration(frame, span),
    }
}

fn wall_clock(live: &mut WallClock, old: &WallClock, new: &WallClock, _: &Frame) {
    if live.cap() == old.cap() {
        live.set_cap(new.cap().unwrap_or_default());
    }
}

fn charges(live: &mut Charges, old: &Charges, new: &Charges, frame: &Frame) {
    let (was_full, had) = (live.is_full(frame), live.available(frame));
    if live.recharge() == old.recharge() {
        live.set_recharge(frame, new.recharge());
    }
    if live.refill() == old.refill() && old.refill() != new.refill() {
        live.set_refill(frame, new.refill());
    }
    if live.max() == old.max() && old.max() != new.max() {
        live.set_max(frame, new.max());
        match old.max() {
            0 => live.add(frame, new.available(frame)),
            _ if was_full => live.add(frame, new.max().saturating_sub(had)),
            _ => {}
        }
    }
}
