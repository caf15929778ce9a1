//! What an editor needs: a load that reads only the edited file again, and the meaning of each word.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;
use core::ptr;

use timer_schema::{Schema, SchemaBuilder, TextType, Type};
use timer_source::{Location, Place};

use super::explain::Explained;
use crate::error::DataError;
use crate::folder::Layers;
use crate::load::{File, Load, Parsed};
use crate::meaning::Meaning;
use crate::read::Reader;
use crate::report::{Document, locate};

/// Loads data files for a schema that has no Rust types behind it.
pub struct Loader<'s> {
    schema: &'s Schema,
    /// The schema as values are encoded: an imported type, which has no known bytes, is a text.
    encoded: Cow<'s, Schema>,
}

impl<'s> Loader<'s> {
    /// For a schema of prototypes.
    pub fn new(schema: &'s Schema) -> Self {
        let is_import = |ty: &Type| matches!(ty, Type::Opaque(_));
        if !schema.types().any(|(_, ty)| is_import(ty)) {
            return Self { schema, encoded: Cow::Borrowed(schema) };
        }
        let mut builder = SchemaBuilder::default();
        for (_, ty) in schema.types() {
            let id = builder.reserve();
            builder.define(
                id,
                if is_import(ty) { Type::Text(TextType::Unbounded) } else { ty.clone() },
            );
            schema.spelling(id).map(|spelling| builder.spelled(id, spelling));
        }
        Self { schema, encoded: Cow::Owned(schema.with_table(builder.finish(schema.root()))) }
    }

    /// Reads `files`, but for `edited`, which is one of them and a text file.
    pub fn draft<'a>(&'a self, files: &'a [File<'a>], edited: Option<&'a File<'a>>) -> Draft<'a> {
        let mut read = Parsed::new(Reader::new([self.schema, &self.encoded]));
        read.held = edited.map(|file| (file, 0));
        Draft { read: read.with(&Vec::from_iter(files)), files }
    }

    /// Gives `visit` each word of a file that has a meaning, whatever errors the file has.
    pub fn uses(&self, file: &File<'_>, mut visit: impl FnMut(Use<'_>)) {
        let mut parsed = Parsed::new(Reader::new([self.schema, &self.encoded]).trial());
        parsed.reader.uses = Some(Vec::new());
        parsed.add(file);
        let (documents, mut uses) = (&parsed.documents[..], Vec::new());
        let mut known = BTreeMap::<usize, Vec<Meaning>>::new();
        for (address, length, meaning) in parsed.reader.uses.unwrap_or_default() {
            let meanings = match meaning {
                Meaning::Repeat(first) => known.get(&first).cloned().unwrap_or_default(),
                meaning => [meaning].into(),
            };
            // A sheet's header is read for each row, and keeps only its first path.
            let seen = known.entry(address).or_default();
            for meaning in meanings.into_iter().filter(|_| length > 0) {
                let is_key = |meaning: &Meaning| matches!(meaning, Meaning::Key(_));
                if !seen.iter().any(|it| *it == meaning || (is_key(it) && is_key(&meaning))) {
                    seen.extend((seen.len() < 8).then(|| meaning.clone()));
                    uses.push((address, length, meaning));
                }
            }
        }
        for (address, length, meaning) in uses {
            // A word with an escape in it is a copy, and has no place.
            let found =
                documents.iter().enumerate().find_map(|(number, Document { source, .. })| {
                    let start = address.checked_sub(source.text.as_ptr().addr())?;
                    Some((number, start, source.text.get(start..start + length)?))
                });
            if let Some((number, start, text)) = found {
                visit(Use { span: start..start + length, text, meaning, number, documents });
            }
        }
    }
}

/// Loads data as the game would, and lends the result to `look`.
///
/// # Errors
/// The game's own.
pub fn explain<T>(
    schema: &Schema,
    layers: impl Into<Layers>,
    look: impl FnOnce(&Explained<'_>) -> T,
) -> Result<T, DataError> {
    let (files, loader) = (layers.into().read()?, Loader::new(schema));
    let loaded = Explained { load: Load::run([schema, &loader.encoded], &files, None) };
    loaded.error().cloned().map_or_else(|| Ok(look(&loaded)), Err)
}

/// Files that have been read, but for the one that is being edited.
pub struct Draft<'a> {
    read: Parsed<'a>,
    files: &'a [File<'a>],
}

impl<'a> Draft<'a> {
    /// The whole load, with `edited` in place of the file that was left out.
    pub fn load<'b>(&self, edited: Option<&'b File<'b>>) -> Explained<'b>
    where
        'a: 'b,
    {
        let (mut read, mut files): (Parsed<'b>, Vec<&File<'b>>) =
            (self.read.clone(), self.files.iter().collect());
        if let (Some((held, number)), Some(edited)) = (read.held.take(), edited) {
            let later = read.documents.split_off(number);
            read.add(edited);
            read.documents.extend(later.into_iter().skip(1));
            files.iter_mut().filter(|file| ptr::eq(**file, held)).for_each(|file| *file = edited);
        }
        Explained { load: Load::of(read, &files, None) }
    }
}

/// A word of a data file.
pub struct Use<'a> {
    /// Its bytes in the decoded text.
    pub span: Range<usize>,
    /// The word.
    pub text: &'a str,
    /// What it stands for.
    pub meaning: Meaning,
    number: usize,
    documents: &'a [Document<'a>],
}

impl Use<'_> {
    /// Its line and column, or its cell.
    pub fn location(&self) -> Option<Location> {
        let Range { start, end } = self.span;
        locate(Place { file: Some(self.number), start, end }, self.documents)
    }
}
