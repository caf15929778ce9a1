//! Patches: what a prototype sets, and merging that over what it inherits.
//!
//! A patch sets a value whole, or some of its parts. That is one form for the fields of a struct, the
//! variant of a union and the items of a collection, whether a file has a table for them or paths.

pub(crate) mod doubt;
pub(crate) mod outline;
pub(crate) mod overlap;
pub(crate) mod split;
pub(crate) mod target;
pub(crate) mod write;

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use hashbrown::HashTable;
use timer_runtime::codec::{Checksum, Encoder, Sink};
use timer_runtime::{Span, TimerPrototype, TimerStart};

use self::doubt::Doubt;
use crate::arithmetic::{Operand, Operator};
use crate::limits::RECORD_BYTES;

/// The part of a collection that replaces it, beside others that then set its items.
pub(crate) const WHOLE: u32 = u32::MAX - 2;
/// The parts for `[-]` and `[+]` of a list. Each has its items as a [`WHOLE`] list.
pub(crate) const REMOVED: u32 = u32::MAX - 1;
pub(crate) const APPENDED: u32 = u32::MAX;

/// A run of one of [`Patches`]' pools. Its two ends share a word, to be written and read in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// What is said of a value. In an optional field, a timer or parts mean that it holds something.
///
/// After inheritance only whole values, timers and the parts of structs are left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Patch {
    /// The encoded bytes of a value that is replaced whole.
    Whole(Run),
    Timer(TimerPatch),
    /// Settings, in the order of their parts.
    Parts(Run),
    /// The number of an [`Edit`].
    Edit(u32),
    /// Back to the declared default.
    Reset,
    /// An item of a set, or a flag, that is there.
    Present,
    /// An item or an entry that is not.
    Absent,
}

/// A value that means something only beside the one before it. A file is read before its parents are
/// known, so this waits until inheritance resolves it.
#[derive(Clone, Copy)]
pub(crate) enum Edit {
    /// `times 1.5`.
    Relative(Operator, Operand),
    /// What looks like a change, as `+10` does. It is this value unless there is an earlier one.
    Doubtful(Patch, Doubt),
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
        Self::NO_PARTS
    }
}

impl Patch {
    pub(crate) const NO_PARTS: Self = Self::Parts(Run(0));
    /// Stands for a value that had an error. Such a load gives no prototypes.
    pub(crate) const INVALID: Self = Self::Whole(Run(0));

    pub(crate) fn presence(is_there: bool) -> Self {
        if is_there { Self::Present } else { Self::Absent }
    }

    pub(crate) fn is_invalid(self) -> bool {
        matches!(self, Self::Whole(run) if run.range().is_empty())
    }

    /// Its run of [`Patches::settings`]: none unless it has parts.
    #[inline]
    pub(crate) fn settings(self) -> Range<usize> {
        if let Self::Parts(run) = self { run.range() } else { 0..0 }
    }
}

/// One part's patch, and where it was written.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    /// The place of a field, a variant, an item or a flag's bit, or the number of a key.
    pub part: u32,
    pub patch: Patch,
    /// The entry that wrote it, and the offset of its key in that entry's file.
    pub owner: u32,
    pub at: u32,
}

impl Setting {
    /// The owner of a default.
    pub(crate) const NO_OWNER: u32 = u32::MAX;

    /// One that no file has written.
    pub(crate) fn unwritten(part: u32, patch: Patch) -> Self {
        Self { part, patch, owner: Self::NO_OWNER, at: 0 }
    }
}

/// The pools that patches point into. Nothing in them changes, so children share what they inherit.
#[derive(Clone, Default)]
pub(crate) struct Patches {
    pub bytes: Encoder,
    pub settings: Vec<Setting>,
    /// The settings of the patches that are being built, innermost last.
    pub open: Vec<Setting>,
    /// Each with its text as written, in `bytes`.
    edits: Vec<(Edit, Patch)>,
    /// The keys of all sets and dictionaries, each once.
    keys: Vec<Patch>,
    key_numbers: HashTable<u32>,
    /// The memory that the load holds outside these pools.
    pub overhead: usize,
}

impl Patches {
    /// The memory in use, which is the same on every target.
    pub(crate) fn size(&self) -> usize {
        let records = size_of_val(&self.settings[..]) + 2 * size_of_val(&self.keys[..]);
        self.bytes.written().len() + records + self.edits.len() * RECORD_BYTES + self.overhead
    }

    #[inline]
    pub(crate) fn whole(&mut self, write: impl FnOnce(&mut Encoder)) -> Patch {
        let start = self.bytes.written().len();
        write(&mut self.bytes);
        Patch::Whole(Run::new(start, self.bytes.written().len()))
    }

    /// Makes a patch of the open settings from `start` on.
    #[inline]
    pub(crate) fn close(&mut self, start: usize) -> Patch {
        let first = self.settings.len();
        self.settings.extend_from_slice(&self.open[start..]);
        self.open.truncate(start);
        Patch::Parts(Run::new(first, self.settings.len()))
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

    pub(crate) fn add_edit(&mut self, edit: Edit, text: &str) -> Patch {
        let text = self.whole(|out| out.bytes(text.as_bytes()));
        self.edits.push((edit, text));
        Patch::Edit(self.edits.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn edit(&self, patch: Patch) -> Option<Edit> {
        if let Patch::Edit(number) = patch { Some(self.edits[number as usize].0) } else { None }
    }

    /// An edit as it was written.
    pub(crate) fn text(&self, patch: Patch) -> String {
        let Patch::Edit(number) = patch else { return String::new() };
        String::from_utf8_lossy(self.bytes(self.edits[number as usize].1)).into()
    }

    /// Whether some of a patch makes sense only as a change to a value that is there.
    pub(crate) fn needs_earlier(&self, patch: Patch) -> bool {
        patch == Patch::Reset
            || matches!(self.edit(patch), Some(Edit::Relative(..)))
            || (self.part(patch, WHOLE).is_none()
                && self.settings(patch).iter().any(|inner| self.needs_earlier(inner.patch)))
    }

    /// The part that an encoded key stands for. One that had an error equals no other.
    pub(crate) fn key_number(&mut self, key: Patch) -> u32 {
        let (mut numbers, next) = (mem::take(&mut self.key_numbers), self.keys.len() as u32);
        let hash = |bytes: &[u8]| {
            let mut sum = Checksum::default();
            sum.bytes(bytes);
            sum.finish()
        };
        let number = match self.bytes(key) {
            [] => next,
            bytes => *numbers
                .entry(hash(bytes), |it| self.key(*it) == bytes, |it| hash(self.key(*it)))
                .or_insert(next)
                .get(),
        };
        self.key_numbers = numbers;
        self.keys.extend((number == next).then_some(key));
        number
    }

    pub(crate) fn key(&self, number: u32) -> &[u8] {
        self.bytes(self.keys[number as usize])
    }

    #[inline]
    pub(crate) fn settings(&self, patch: Patch) -> &[Setting] {
        &self.settings[patch.settings()]
    }

    pub(crate) fn setting(&self, patch: Patch, part: u32) -> Option<Setting> {
        let settings = self.settings(patch);
        settings.binary_search_by_key(&part, |setting| setting.part).ok().map(|at| settings[at])
    }

    /// What a patch says of one part.
    #[inline]
    pub(crate) fn part(&self, patch: Patch, part: u32) -> Option<Patch> {
        self.setting(patch, part).map(|setting| setting.patch)
    }

    /// The encoded items that a list's patch removes or appends.
    pub(crate) fn items(&self, patch: Patch, part: u32) -> Patch {
        self.part(patch, part).and_then(|it| self.part(it, WHOLE)).unwrap_or_default()
    }

    /// `over`, with what it leaves open taken from `under`.
    pub(crate) fn merge(&mut self, under: Patch, over: Patch) -> Patch {
        match (under, over) {
            (_, Patch::Timer(timer)) => Patch::Timer(timer.over(under)),
            (Patch::Parts(old), Patch::Parts(new)) => match (old.range(), new.range()) {
                (old, _) if old.is_empty() => over,
                (old, new) if new.is_empty() || old == new => under,
                (old, new) => self.merge_parts(old, new).unwrap_or(over),
            },
            _ => over,
        }
    }

    /// `None` if `old` adds nothing to `new`, as in a table whose rows fill all columns.
    fn merge_parts(&mut self, mut old: Range<usize>, new: Range<usize>) -> Option<Patch> {
        let (start, mut is_changed) = (self.open.len(), false);
        for at in new.clone() {
            let mut setting = self.settings[at];
            while !old.is_empty() && self.settings[old.start].part < setting.part {
                self.open.push(self.settings[old.start]);
                old.start += 1;
            }
            if !old.is_empty() && self.settings[old.start].part == setting.part {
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
