//! The three-way merge of an entity in play, its old prototype and its new one.

use alloc::vec::Vec;

use timer_runtime::Frame;
use timer_runtime::codec::{Encoder, Sink};
use timer_schema::{Type, View};

use super::layout::{Kind, Layout};
use crate::sort::sort_by;

pub(crate) struct Merge<'a> {
    pub layout: &'a Layout,
    pub frame: &'a Frame,
    /// The fields that the old prototype had.
    pub known: &'a [u32],
    pub out: Encoder,
}

impl Merge<'_> {
    /// Writes a value as the patch leaves it. Without `plain`, only its timers change.
    pub(crate) fn value(&mut self, all @ [live, old, new]: [View<'_>; 3], plain: bool) {
        match (self.layout.kind(live), live.ty()) {
            _ if old.bytes() == new.bytes() => self.out.bytes(live.bytes()),
            (Kind::Timer(retune), _) => retune(all.map(View::bytes), self.frame, &mut self.out),
            (Kind::Parts, Type::Option(_)) => {
                self.out.byte(self.stays(all.map(View::some), plain).is_some().into());
                self.optional(all.map(View::some), plain);
            }
            (Kind::Parts, Type::Struct(_) | Type::Array(..)) => self.parts(all, plain),
            (Kind::Parts, Type::Enum(_))
                if choice(live) == choice(old) && choice(old) == choice(new) =>
            {
                self.out.unsigned(choice(live));
                self.parts(all, plain);
            }
            (Kind::Parts, Type::List(_)) if live.parts().len() == old.parts().len() => {
                // The items of a list that was changed in play may be other things by now.
                let plain = plain && self.is_untouched(live, old);
                let count = if plain { new } else { live }.parts().len();
                self.out.unsigned(count as u64);
                let mut lists = all.map(View::parts);
                for _ in 0..count {
                    self.optional(lists.each_mut().map(|list| Some(list.next()?.value)), plain);
                }
            }
            (Kind::Parts, Type::Map(..)) => {
                let (mut parts, mut entries) = (Vec::new(), Vec::new());
                for (side, map) in all.into_iter().enumerate() {
                    parts.extend(map.parts().map(|it| (it.key.map(View::bytes), side, it.value)));
                }
                sort_by(&mut parts, |left, right| left.0.cmp(&right.0));
                for sides in parts.chunk_by(|left, right| left.0 == right.0) {
                    let mut all = [None; 3];
                    sides.iter().for_each(|(_, side, value)| all[*side] = Some(*value));
                    entries.extend(self.stays(all, plain).map(|_| (sides[0].0, all)));
                }
                self.out.unsigned(entries.len() as u64);
                for (key, all) in entries {
                    self.out.bytes(key.unwrap_or_default());
                    self.optional(all, plain);
                }
            }
            _ if plain && self.is_untouched(live, old) => self.out.bytes(new.bytes()),
            _ => self.out.bytes(live.bytes()),
        }
    }

    fn parts(&mut self, all: [View<'_>; 3], plain: bool) {
        let [live, old, new] = all.map(View::parts);
        for ((live, old), new) in live.zip(old).zip(new) {
            let parts = [live.value, old.value, new.value];
            let is_new = |field| {
                let [live, old, new] = parts.map(View::bytes);
                plain && old != new && live == old && self.layout.is_new(all[0], field, self.known)
            };
            match live.field {
                Some(field) if is_new(field) => self.out.bytes(new.value.bytes()),
                Some(field) if field.start_only => self.out.bytes(live.value.bytes()),
                _ => self.value(parts, plain),
            }
        }
    }

    /// What is left of a component, an entry or an item that some of the three may lack.
    fn stays<'v>(&self, all: [Option<View<'v>>; 3], plain: bool) -> Option<View<'v>> {
        match all {
            [None, None, new] if plain => new,
            [Some(live), Some(old), None] if plain && self.is_untouched(live, old) => None,
            [live, ..] => live,
        }
    }

    fn optional(&mut self, all: [Option<View<'_>>; 3], plain: bool) {
        match all {
            [Some(live), Some(old), Some(new)] => self.value([live, old, new], plain),
            _ => self.out.bytes(self.stays(all, plain).map_or(&[], View::bytes)),
        }
    }

    /// Whether play has changed nothing in a value but its timers.
    fn is_untouched(&self, live: View<'_>, old: View<'_>) -> bool {
        match (self.layout.kind(live), live.some().zip(old.some())) {
            _ if live.bytes() == old.bytes() => true,
            (Kind::Timer(_), _) => true,
            (Kind::Whole, _) => false,
            (_, Some((live, old))) => self.is_untouched(live, old),
            _ => {
                !matches!(live.ty(), Type::Option(_))
                    && (choice(live), live.parts().len()) == (choice(old), old.parts().len())
                    && live.parts().zip(old.parts()).all(|(live, old)| {
                        live.key.map(View::bytes) == old.key.map(View::bytes)
                            && self.is_untouched(live.value, old.value)
                    })
            }
        }
    }
}

/// The index of an enum's variant, or 0.
fn choice(value: View<'_>) -> u64 {
    if let Type::Enum(_) = value.ty() { value.input().variant().unwrap_or(0) } else { 0 }
}
