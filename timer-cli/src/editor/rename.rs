//! Renaming a symbol in all files. The result is loaded before any of it is given out.

use timer_data::File;
use timer_source::Severity;
use timer_source::spelling::is_same_name;
use timer_syntax::model::Shape;
use timer_syntax::names::{rust_name, snake_case};
use timer_syntax::uses::Symbol;

use super::formerly::add_formerly;
use super::symbols::name_of;
use super::text::{Edit, Spot};
use super::workspace::{Session, Workspace};
use super::write::edited;

pub(crate) struct Renamed<'a> {
    /// The edits of each file, in their order.
    pub edits: Vec<(String, Vec<Edit>)>,
    /// The same files as they are, and their new bytes.
    pub files: Vec<(&'a File<'a>, Vec<u8>)>,
}

impl<'a> Session<'a> {
    pub(crate) fn rename(&self, symbol: &Symbol, new: &str) -> Result<Renamed<'a>, String> {
        if let Some(error) = self.first_error() {
            return Err(format!("an error may hide a use, so mend this first: {error}"));
        }
        let (old, mut words) = (name_of(symbol), self.references_with(symbol));
        let is_id = matches!(symbol, Symbol::Id(_));
        let mut entries =
            words.iter().filter(|(spot, word, _)| spot.declares && (!is_id || word == old));
        // TOML may have `[orc]` below `[orc.Unit]`, and cannot have it twice.
        let declaration = entries.clone().next().map(|first| {
            let text = self.text(&first.0.file);
            let is_header = |spot: &Spot| {
                text.all()[text.with_quotes(spot.span.clone()).end..].starts_with(']')
            };
            entries
                .find(|(spot, ..)| {
                    spot.file == first.0.file && spot.cell.is_none() && is_header(spot)
                })
                .unwrap_or(first)
        });
        let (declaration, written, _) = declaration.cloned().ok_or(format!(
            "`{old}` is not declared in the project's files, so it cannot be renamed here"
        ))?;
        let (new, renamed) = self.new_name(symbol, &written, new)?;
        // Former names and second names keep working as they are.
        let is_old = |word: &str| match is_id {
            true => word == old,
            false => is_same_name(word, &written),
        };
        let formers: Vec<_> = words.iter().filter(|it| it.2).map(|it| it.0.clone()).collect();
        let count = words.len();
        words.retain(|(_, word, _)| is_old(word));
        if let Some(cell) = words.iter().find_map(|(spot, ..)| spot.cell.as_ref()) {
            return Err(format!(
                "`{written}` is used in a workbook, which cannot be edited from here, so nothing was changed: {cell}"
            ));
        }
        let mut all: Vec<(String, Edit)> = Vec::new();
        for (spot, word, _) in words {
            let is_snake = !is_id && word != written && word == snake_case(&written);
            all.push((
                spot.file,
                (spot.span, if is_snake { snake_case(&new) } else { new.clone() }),
            ));
        }
        let (file, added) = match symbol {
            Symbol::Id(_) => {
                let former = formers
                    .iter()
                    .find(|it| self.text(&it.file).all().get(it.span.clone()) == Some(&new));
                let at = former.or(formers.first()).filter(|it| it.cell.is_none());
                let file = at.unwrap_or(&declaration).file.clone();
                let edits = add_formerly(
                    &self.text(&file),
                    declaration.span,
                    at.map(|it| it.span.clone()),
                    [old, &new],
                );
                (file, edits)
            }
            _ => (
                declaration.file.clone(),
                Vec::from_iter(self.attribute(symbol, &declaration, &written)),
            ),
        };
        all.extend(added.into_iter().map(|edit| (file.clone(), edit)));
        all.sort_by(|(left, (one, _)), (right, (other, _))| {
            (left, one.start, one.end).cmp(&(right, other.start, other.end))
        });

        let mut result = Renamed { edits: Vec::new(), files: Vec::new() };
        for group in all.chunk_by(|left, right| left.0 == right.0) {
            let (name, edits) = (&group[0].0, Vec::from_iter(group.iter().map(|it| it.1.clone())));
            let bytes =
                |file: &'a File<'a>| Some((file, edited(file.bytes.as_deref().ok()?, &edits)?));
            let message =
                || format!("`{name}` is not in UTF-8, so it cannot be edited: save it as UTF-8");
            result.files.push(self.file(name).and_then(bytes).ok_or_else(message)?);
            result.edits.push((name.clone(), edits));
        }
        let verified = self.verify(&result, [symbol, &renamed], count);
        verified.map(|()| result).map_err(|why| {
            format!("`{written}` cannot become `{new}`, so nothing was changed: {why}")
        })
    }

    fn first_error(&self) -> Option<String> {
        let mut errors =
            self.diagnostics().into_iter().filter(|it| it.severity() == Severity::Error);
        errors.next().map(|error| error.to_string().lines().next().unwrap_or_default().into())
    }

    /// The name as its declaration will have it, and its symbol.
    fn new_name(
        &self,
        symbol: &Symbol,
        written: &str,
        new: &str,
    ) -> Result<(String, Symbol), String> {
        let is_id = matches!(symbol, Symbol::Id(_));
        let mut new = match symbol {
            Symbol::Member(owner, _) => new.strip_prefix(&format!("{owner}.")).unwrap_or(new),
            _ => new,
        }
        .to_owned();
        if new.is_empty()
            || !new.chars().all(|it| it.is_alphanumeric() || it == '_' || (it == '-' && is_id))
        {
            return Err(format!("`{new}` is no name: write letters, digits and underscores"));
        }
        // A name that is typed over `max_hp` in a data file is meant for `MaxHp`.
        if matches!(symbol, Symbol::Member(..))
            && written.starts_with(char::is_uppercase)
            && new == new.to_lowercase()
        {
            let pascal = timer_dsl::schema::pascal_case(&new);
            new = if snake_case(&pascal) == new { pascal } else { new };
        }
        let renamed = match symbol {
            _ if new == written => return Err(format!("`{new}` is its name already")),
            Symbol::Id(old) if self.loaded().entries(&new).is_some_and(|(id, _)| id != old) => {
                return Err(format!("the id `{new}` is taken"));
            }
            Symbol::Id(_) => Symbol::Id(new.clone()),
            Symbol::Constant(_) => Symbol::Constant(rust_name(&new)),
            Symbol::Type(old)
                if self.workspace.checked.model.imports.iter().any(|it| it.name.text == *old) =>
            {
                return Err(format!("`{old}` is imported from Rust: rename it there"));
            }
            // An event's name in Rust has a prefix.
            Symbol::Type(old) => Symbol::Type(format!(
                "{}{}",
                old.strip_suffix(written).unwrap_or_default(),
                rust_name(&new)
            )),
            Symbol::Member(owner, _) => {
                let mut types = self.workspace.checked.model.types.iter();
                let is_field =
                    types.any(|it| it.name.text == *owner && matches!(it.shape, Shape::Record(_)));
                Symbol::Member(
                    owner.clone(),
                    if is_field { snake_case(&new) } else { rust_name(&new) },
                )
            }
        };
        Ok((new, renamed))
    }

    /// The attribute by which old saves and mods find a type or a member. It goes before any keywords.
    fn attribute(&self, symbol: &Symbol, declaration: &Spot, written: &str) -> Option<Edit> {
        let types = &self.workspace.checked.model.types;
        let (Symbol::Type(owner) | Symbol::Member(owner, _)) = symbol else { return None };
        types.iter().find(|it| it.name.text == *owner)?;
        let (it, _) = self
            .declared_uses()
            .find(|(it, _)| it.symbol == *symbol && it.declaration.is_some())?;
        let (text, at) = (self.text(&declaration.file), it.declaration?);
        let line = text.line(at).start;
        let mut before = &text.all()[line..at];
        loop {
            before =
                before.trim_end_matches(|it: char| it.is_alphabetic() || it == ' ' || it == '\t');
            match before
                .rsplit_once("pub(")
                .filter(|(_, rest)| rest.find(')') == Some(rest.len().wrapping_sub(1)))
            {
                Some((outer, _)) => before = outer,
                None => break,
            }
        }
        let start = text.all().len() - text.all()[line + before.len()..].trim_start().len();
        let is_own_line = matches!(symbol, Symbol::Type(_)) && before.is_empty();
        let gap = if is_own_line { format!("\n{}", &text.all()[line..start]) } else { " ".into() };
        Some((start..start, format!("[FormerlySerializedAs(\"{written}\")]{gap}")))
    }

    /// The new files must load, with the same values and as many uses.
    fn verify(
        &self,
        renamed: &Renamed<'_>,
        [old, new]: [&Symbol; 2],
        count: usize,
    ) -> Result<(), String> {
        let changed = |file: &File<'_>| {
            let new = renamed
                .files
                .iter()
                .find(|(it, _)| it.name == file.name)
                .map(|(_, bytes)| &bytes[..]);
            let bytes = new.map_or(file.bytes.as_deref().map_err(String::from), Ok);
            File {
                layer: file.layer,
                name: file.name.to_string().into(),
                bytes: bytes.map(|it| it.to_vec().into()),
            }
        };
        let Workspace { project, sources, .. } = self.workspace;
        Workspace::of(
            project.clone(),
            sources.iter().map(changed).collect(),
            self.data().map(changed).collect(),
        )
        .open(|after| {
            after.first_error().map_or(Ok(()), Err)?;
            let is_same = match old {
                Symbol::Id(old) => {
                    after.loaded().entries(old).is_some_and(|(id, _)| id == name_of(new))
                }
                _ => after.loaded().checksum() == self.loaded().checksum(),
            };
            match is_same && after.references(new).len() >= count {
                true => Ok(()),
                false => Err("the files would no longer mean the same".into()),
            }
        })
    }
}
