//! Booleans, numbers, text and references.

use alloc::format;

use timer_runtime::codec::Sink;
use timer_runtime::{AssetRef, Save};
use timer_schema::{Field, IntType, REFERS_TO, TextType, Value};

use super::number::integer;
use super::{Read, Reader, expected};
use crate::meaning::Meaning;
use crate::patch::Patch;
use crate::patch::outline::{Mention, Reference};
use crate::patch::target::Target;
use crate::report::quoted;
use crate::tree::Node;

/// With the words that people and spreadsheets write in German, French, Spanish, Italian,
/// Portuguese, Dutch, Polish and Russian.
#[rustfmt::skip]
const TRUE: &[&str] = &[
    "true", "yes", "on", "y", "t", "1", "ja", "oui", "sí", "si",
    "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "prawda", "истина",
];
const FALSE: &[&str] = &[
    "false", "no", "off", "n", "f", "0", "nein", "non", "falsch", "faux", "falso", "onwaar",
    "fałsz", "ложь",
];

pub(super) fn boolean(node: &Node<'_>) -> Read<bool> {
    let node = &node.inside_some().unwrap_or(*node);
    let is_among = |words: &[&str]| {
        let is_word =
            |word: &&str| word.chars().eq(node.text.trim().chars().flat_map(char::to_lowercase));
        node.is_scalar() && words.iter().any(is_word)
    };
    match node.text {
        "true" | "false" if node.is_scalar() => Ok(node.text == "true"),
        _ if is_among(TRUE) => Ok(true),
        _ if is_among(FALSE) => Ok(false),
        _ => Err(expected("`true` or `false`", node)),
    }
}

/// Checks a number or a length of time against its field's `[Range]`.
#[inline]
pub(super) fn within_range<T: Into<Value> + Clone>(
    value: T,
    node: &Node<'_>,
    target: &Target<'_>,
) -> Read<T> {
    if target.has_range() {
        target.check_range(&value.clone().into()).map_err(|why| node.error(why))?;
    }
    Ok(value)
}

impl Reader<'_> {
    #[inline]
    pub(super) fn whole(&mut self, value: &impl Save) -> Patch {
        self.writer.patches.whole(|out| value.encode(out))
    }

    pub(super) fn int(&mut self, node: &Node<'_>, int: IntType, target: &Target<'_>) -> Read {
        let bits = integer(node, int.min(), int.max(), int.name())?;
        if int.is_signed() {
            within_range(bits as i128, node, target)?;
        } else {
            within_range(bits, node, target)?;
        }
        Ok(self.writer.patches.whole(|out| int.write(bits as i128, out)))
    }

    /// A scalar's text, unless the file's encoding has spoiled it.
    #[inline]
    pub(super) fn text<'a>(&self, node: &Node<'a>) -> Read<&'a str> {
        if !node.is_scalar() {
            return Err(expected("text", node));
        }
        // Two bytes of GBK or Shift JIS can happen to be valid UTF-8 for another letter.
        let is_spoiled = |letter: char| {
            letter == char::REPLACEMENT_CHARACTER || (self.file.is_legacy && !letter.is_ascii())
        };
        if self.file.is_lossy && node.text.contains(is_spoiled) {
            let message = "this text is not in UTF-8, so its letters cannot be told: save the file as \
                UTF-8 (in Excel, as \"CSV UTF-8\")";
            return Err(node.error(message));
        }
        Ok(node.text)
    }

    pub(super) fn bounded_text(&mut self, node: &Node<'_>, kind: TextType) -> Read {
        let text = if node.is_nothing() && node.text.is_empty() { "" } else { self.text(node)? };
        if let Some(most) = kind.capacity().filter(|_| !kind.holds(text)) {
            let (length, unit) = match kind {
                TextType::Utf16(_) => (text.encode_utf16().count(), "characters"),
                _ => (text.len(), "bytes"),
            };
            let message = format!(
                "the text is too long: a `{kind}` holds {most} {unit}, and this has {length}"
            );
            return Err(node.error(message));
        }
        Ok(self.writer.patches.whole(|out| out.text(text)))
    }

    /// An asset's name or a prototype's id; empty for none.
    fn name<'a>(&self, node: &Node<'a>, what: &str) -> Read<&'a str> {
        match node {
            _ if node.is_nothing() => Ok(""),
            _ if node.is_scalar() => self.text(node),
            _ => Err(expected(what, node)),
        }
    }

    pub(super) fn asset(&mut self, node: &Node<'_>) -> Read {
        let name = self.name(node, "an asset's name")?;
        if ["none", "null", "false", "n/a", "-", "–", "—"]
            .iter()
            .any(|word| name.eq_ignore_ascii_case(word))
        {
            let message = format!(
                "{} would be an asset's name: for no asset, write `\"\"`, or in a sheet list the field under `reset`",
                quoted(name)
            );
            return Err(node.error(message));
        }
        if name.contains(char::is_control) {
            let message =
                "this name has a control character, as `\\b` or `\\n` gives: write paths with `/`";
            return Err(node.error(message));
        }
        // This is how serde writes an asset, whose name it does not know.
        let id = name.strip_prefix('#').filter(|digits| digits.len() == 16);
        if let Some(Ok(id)) = id.map(|digits| u64::from_str_radix(digits, 16)) {
            return Ok(self.whole(&AssetRef::from_id(id)));
        }
        let asset = AssetRef::named(name);
        let place = self.place(node.at);
        let known = self.assets.entry(asset.id()).or_insert_with(|| {
            self.outline.asset_places.push((asset.id(), place));
            name.into()
        });
        if known != name {
            let message =
                format!("this asset's name has the same hash as {}: rename one", quoted(known));
            return Err(node.error(message));
        }
        Ok(self.whole(&asset))
    }

    pub(super) fn reference(&mut self, node: &Node<'_>, target: &Target<'_>) -> Read {
        let name = self.name(node, "a prototype's id")?;
        if name.is_empty() {
            return Ok(self.absent());
        }
        let (to, path) = (self.mention(name, node.at, Meaning::Reference), self.path(target));
        let component = target.field.and_then(|field| self.label_of(field));
        if self.reserve(path.len()) {
            self.outline.references.push(Reference { to, path, component });
        }
        let name = self.outline.ids.name(to.id);
        Ok(self.writer.patches.whole(|out| out.text(name)))
    }

    pub(super) fn mention(&mut self, id: &str, at: u32, meaning: Meaning) -> Mention {
        self.note(id, || meaning);
        Mention { id: self.outline.mention(id), place: self.place(at) }
    }

    /// The component in a `prototype_ref<Buff>`, which the checker passes on as an attribute.
    fn label_of(&mut self, field: &Field) -> Option<u32> {
        let mut attributes = field.label.attributes.iter();
        let label = attributes.find_map(|it| it.strip_prefix(REFERS_TO)?.strip_suffix('>'))?;
        self.component_named(label)
    }
}
