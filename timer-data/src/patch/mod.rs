//! Patches: the fields that a prototype sets, and merging them over those that it inherits.

pub(crate) mod edit;
pub(crate) mod outline;
pub(crate) mod overlap;
pub(crate) mod target;
pub(crate) mod write;

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use timer_runtime::codec::Encoder;
use timer_runtime::{Span, TimerPrototype, TimerStart};

/// A run of one of [`Patches`]' pools. Its two ends share a word, to be written and read in one step.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(Rust, packed(4))]
pub(crate) struct Run(u64);

impl Run {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self((start as u64) << 32 | end as u64)
    }

    pub(crate) fn range(self) -> Range<usize> {
        (self.0 >> 32) as usize..self.0 as u32 as usize
    }
}

/// A value, or a part of one. In an optional field, a timer or fields mean that it holds something.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patch {
    /// The encoded bytes of a value that is replaced whole.
    Whole(Run),
    Timer(TimerPatch),
    /// Some fields of a struct, in the order declared.
    Fields(Run),
    /// The number of an [`Edit`](edit::Edit), which inheritance replaces with one of the above.
    Edit(u32),
}

/// A timer, whose start is inherited apart from its length. It is packed because it sets the size
/// of every [`Setting`], and inheriting is bound by reading those.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed(4))]
pub(crate) struct TimerPatch {
    span: Span,
    form: Form,
}

/// Whether a timer has a length, and which start is written. It fills a word, in which a [`Patch`]
/// keeps its tag too: copying a patch stalls on a narrower one, for a twentieth of a load's time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
enum Form {
    Unset,
    UnsetRunning,
    UnsetReady,
    Set,
    SetRunning,
    SetReady,
}

impl TimerPatch {
    /// No span means unset.
    #[inline]
    pub(crate) fn new(span: Option<Span>, start: Option<TimerStart>) -> Self {
        let [unset, set] = match start {
            None => [Form::Unset, Form::Set],
            Some(TimerStart::Ready) => [Form::UnsetReady, Form::SetReady],
            Some(_) => [Form::UnsetRunning, Form::SetRunning],
        };
        Self { span: span.unwrap_or_default(), form: span.map_or(unset, |_| set) }
    }

    #[inline]
    pub(crate) fn span(self) -> Option<Span> {
        matches!(self.form, Form::Set | Form::SetRunning | Form::SetReady).then_some(self.span)
    }

    #[inline]
    fn start(self) -> Option<TimerStart> {
        match self.form {
            Form::Unset | Form::Set => None,
            Form::UnsetRunning | Form::SetRunning => Some(TimerStart::Running),
            Form::UnsetReady | Form::SetReady => Some(TimerStart::Ready),
        }
    }

    /// Takes its start from `under`, unless it has one.
    #[inline]
    pub(crate) fn over(self, under: Patch) -> Self {
        let Patch::Timer(under) = under else { return self };
        Self::new(self.span(), self.start().or(under.start()))
    }

    #[inline]
    pub(crate) fn prototype(self) -> TimerPrototype {
        let start = self.start().unwrap_or_default();
        self.span().map_or(TimerPrototype::UNSET, |span| TimerPrototype::new(span, start))
    }
}

impl Default for Patch {
    fn default() -> Self {
        Self::NO_FIELDS
    }
}

impl Patch {
    pub(crate) const NO_FIELDS: Self = Self::Fields(Run(0));
    /// Stands for a value that had an error. Such a load gives no prototypes.
    pub(crate) const INVALID: Self = Self::Whole(Run(0));

    pub(crate) fn is_invalid(self) -> bool {
        matches!(self, Self::Whole(run) if run.range().is_empty())
    }

    /// Its part of [`Patches::settings`]: none unless it is a struct's.
    #[inline]
    pub(crate) fn settings(self) -> Range<usize> {
        if let Self::Fields(run) = self { run.range() } else { 0..0 }
    }
}

/// One field's patch, and where it was written.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub field: u32,
    pub patch: Patch,
    /// The entry that wrote it, and the offset of its key in that entry's file.
    pub owner: u32,
    pub at: u32,
}

impl Setting {
    /// The owner of a default.
    pub(crate) const NO_OWNER: u32 = u32::MAX;
}

/// The pools that patches point into. Nothing in them changes, so children share what they inherit.
#[derive(Clone, Default)]
pub(crate) struct Patches {
    pub bytes: Encoder,
    pub settings: Vec<Setting>,
    /// The settings of the structs that are being built, innermost last.
    pub open: Vec<Setting>,
    /// The memory that the load holds outside these pools.
    pub overhead: usize,
}

impl Patches {
    /// The memory in use, which is the same on every target.
    pub(crate) fn size(&self) -> usize {
        self.bytes.written().len() + size_of_val(&self.settings[..]) + self.overhead
    }

    #[inline]
    pub(crate) fn whole(&mut self, write: impl FnOnce(&mut Encoder)) -> Patch {
        let start = self.bytes.written().len();
        write(&mut self.bytes);
        Patch::Whole(Run::new(start, self.bytes.written().len()))
    }

    /// Makes a struct's patch of the open settings from `start` on.
    #[inline]
    pub(crate) fn close(&mut self, start: usize) -> Patch {
        let first = self.settings.len();
        self.settings.extend_from_slice(&self.open[start..]);
        self.open.truncate(start);
        Patch::Fields(Run::new(first, self.settings.len()))
    }

    /// Empty unless the patch is a whole value.
    #[inline]
    pub(crate) fn bytes(&self, patch: Patch) -> &[u8] {
        if let Patch::Whole(run) = patch { &self.bytes.written()[run.range()] } else { &[] }
    }

    pub(crate) fn single(&mut self, setting: Setting) -> Patch {
        self.open.push(setting);
        self.close(self.open.len() - 1)
    }

    pub(crate) fn has_error(&self, patch: Patch) -> bool {
        patch.is_invalid() || self.settings(patch).iter().any(|inner| self.has_error(inner.patch))
    }

    pub(crate) fn has_edit(&self, patch: Patch) -> bool {
        matches!(patch, Patch::Edit(_))
            || self.settings(patch).iter().any(|inner| self.has_edit(inner.patch))
    }

    #[inline]
    pub(crate) fn settings(&self, patch: Patch) -> &[Setting] {
        &self.settings[patch.settings()]
    }

    pub(crate) fn setting(&self, patch: Patch, field: u32) -> Option<Setting> {
        let settings = self.settings(patch);
        settings.binary_search_by_key(&field, |setting| setting.field).ok().map(|at| settings[at])
    }

    /// `over`, with what it leaves open taken from `under`.
    pub(crate) fn merge(&mut self, under: Patch, over: Patch) -> Patch {
        match (under, over) {
            (_, Patch::Timer(timer)) => Patch::Timer(timer.over(under)),
            (Patch::Fields(old), Patch::Fields(new)) => match (old.range(), new.range()) {
                (old, _) if old.is_empty() => over,
                (old, new) if new.is_empty() || old == new => under,
                (old, new) => self.merge_fields(old, new).unwrap_or(over),
            },
            _ => over,
        }
    }

    /// `None` if `old` adds nothing to `new`, as in a table whose rows fill all columns.
    fn merge_fields(&mut self, mut old: Range<usize>, new: Range<usize>) -> Option<Patch> {
        let (start, mut is_changed) = (self.open.len(), false);
        for at in new.clone() {
            let mut setting = self.settings[at];
            while !old.is_empty() && self.settings[old.start].field < setting.field {
                self.open.push(self.settings[old.start]);
                old.start += 1;
            }
            if !old.is_empty() && self.settings[old.start].field == setting.field {
                if !matches!(setting.patch, Patch::Whole(_)) {
                    let merged = self.merge(self.settings[old.start].patch, setting.patch);
                    is_changed |= mem::replace(&mut setting.patch, merged) != merged;
                }
                old.start += 1;
            }
            self.open.push(setting);
        }
        self.open.extend_from_slice(&self.settings[old]);
        if is_changed || self.open.len() - start > new.len() {
            return Some(self.close(start));
        }
        self.open.truncate(start);
        None
    }
}
