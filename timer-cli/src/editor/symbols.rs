//! What a word stands for, where that is declared, and where it is used.

use std::collections::HashSet;
use std::ops::Range;

use timer_data::{Meaning, component_name, components};
use timer_dsl::schema::{Schema, TypeId};
use timer_source::Location;
use timer_source::spelling::{is_same_name, letters, nearest};
use timer_syntax::uses::{Symbol, Use};

use super::text::Spot;
use super::workspace::Session;
use crate::data::members;

pub(super) fn name_of(symbol: &Symbol) -> &str {
    let (Symbol::Type(name) | Symbol::Member(_, name) | Symbol::Constant(name) | Symbol::Id(name)) =
        symbol;
    name
}

fn type_name(schema: &Schema, ty: TypeId) -> Option<String> {
    Some(schema[ty].label()?.name.to_string())
}

impl Session<'_> {
    /// The symbol for a word of a data file. A former name stands for the present one.
    pub(super) fn symbol_of(&self, meaning: &Meaning, word: &str) -> Option<Symbol> {
        let schema = self.workspace.schema();
        Some(match *meaning {
            Meaning::Member(ty, Some(place)) if ty == schema.root() => {
                components(schema).get(place as usize)?;
                Symbol::Type(component_name(schema, place as usize).into())
            }
            Meaning::Member(ty, Some(place)) => Symbol::Member(
                type_name(schema, ty)?,
                members(&schema[ty]).get(place as usize)?.name.to_string(),
            ),
            Meaning::Type(ty) => Symbol::Type(type_name(schema, ty)?),
            Meaning::Entry | Meaning::Parent | Meaning::Former | Meaning::Reference => {
                self.present(Symbol::Id(word.into()))
            }
            _ => return None,
        })
    }

    fn present(&self, symbol: Symbol) -> Symbol {
        let Symbol::Id(id) = &symbol else { return symbol };
        Symbol::Id(self.loaded().entries(id).map_or(&**id, |(id, _)| id).into())
    }

    /// The words of a data file that an offset is in or just after.
    pub(super) fn words_at(&self, file: &str, at: usize) -> Vec<(Range<usize>, String, Meaning)> {
        let mut words = Vec::new();
        if let Some(file) = self.data().find(|it| it.name == file) {
            self.loader.uses(file, |it| {
                if (it.span.start..=it.span.end).contains(&at) {
                    words.push((it.span, it.text.into(), it.meaning));
                }
            });
        }
        words
    }

    /// Each name in the declarations.
    pub(super) fn declared_uses(&self) -> impl Iterator<Item = (&Use, &str)> {
        let sources = &self.workspace.checked.sources;
        self.workspace.uses.iter().filter_map(|it| Some((it, &*sources.file(it.place)?.name)))
    }

    pub(crate) fn symbol_at(&self, file: &str, at: usize) -> Option<(Symbol, Range<usize>)> {
        let is_there = |(it, name): &(&Use, &str)| {
            *name == file && (it.place.start..=it.place.end).contains(&at)
        };
        if let Some((it, _)) = self.declared_uses().find(is_there) {
            return Some((self.present(it.symbol.clone()), it.place.start..it.place.end));
        }
        let mut words = self.words_at(file, at).into_iter();
        words.find_map(|(span, word, meaning)| Some((self.symbol_of(&meaning, &word)?, span)))
    }

    /// The symbol for a name on the command line.
    pub(crate) fn symbol_named(&self, written: &str) -> Result<Symbol, String> {
        let (id, declared) = match written.split_once(':') {
            Some(("id", id)) => (id, ""),
            Some(("type", name)) => ("", name),
            _ => (written, written),
        };
        let spelled = |symbol: &Symbol| match symbol {
            Symbol::Member(owner, name) => format!("{owner}.{name}"),
            other => name_of(other).into(),
        };
        let all = self.workspace.uses.iter().filter(|it| it.declaration.is_some());
        let all: Vec<_> = all.map(|it| (spelled(&it.symbol), &it.symbol)).collect();
        let exact = all.iter().find(|(name, _)| name == declared);
        let loose = || all.iter().find(|(name, _)| is_same_name(name, declared));
        match (self.loaded().entries(id), exact) {
            (Some(_), Some(_)) => Err(format!(
                "`{id}` is both an id and a declared name: write `id:{id}` or `type:{id}`"
            )),
            (Some((id, _)), None) => Ok(Symbol::Id(id.into())),
            (None, _) => {
                exact.or_else(loose).map(|(_, symbol)| (*symbol).clone()).ok_or_else(|| {
                    let ids = self.loaded().definitions().map(|(id, _)| id);
                    let near =
                        nearest(written, ids.chain(all.iter().map(|(name, _)| &**name)), |it| {
                            it.div_ceil(3)
                        });
                    let hint =
                        near.map(|near| format!(": did you mean `{near}`?")).unwrap_or_default();
                    format!("there is no id, type, field or constant `{written}`{hint}")
                })
            }
        }
    }

    /// A name's declaration, or each entry of an id.
    pub(crate) fn definitions(&self, symbol: &Symbol) -> Vec<Spot> {
        let Symbol::Id(id) = symbol else {
            return self.in_declarations(symbol).filter(|spot| spot.declares).collect();
        };
        let entries = self.loaded().entries(id).into_iter().flat_map(|(_, entries)| entries);
        let spot = |(at, offset): (Location, usize)| {
            // An entry's place is that of its key, which may be in quotes, or a former id.
            let text = self.text(&at.file);
            let start = text
                .all()
                .get(offset..)
                .and_then(|rest| rest.trim_start_matches(['"', '\'']).strip_prefix(&**id));
            let span = start.map_or(offset..offset, |rest| {
                text.all().len() - rest.len() - id.len()..text.all().len() - rest.len()
            });
            Spot {
                file: at.file.clone(),
                span,
                cell: Some(at).filter(|at| at.sheet.is_some()),
                declares: true,
            }
        };
        entries.map(spot).collect()
    }

    fn in_declarations(&self, symbol: &Symbol) -> impl Iterator<Item = Spot> {
        let uses =
            self.declared_uses().filter(move |(it, _)| self.present(it.symbol.clone()) == *symbol);
        uses.map(spot)
    }

    /// Every word that stands for a symbol, file by file.
    pub(crate) fn references(&self, symbol: &Symbol) -> Vec<Spot> {
        self.references_with(symbol).into_iter().map(|(spot, ..)| spot).collect()
    }

    /// With each spot, its text, and whether it is in `formerly`.
    pub(super) fn references_with(&self, symbol: &Symbol) -> Vec<(Spot, String, bool)> {
        let spots: Vec<_> = self.in_declarations(symbol).collect();
        let mut found = self
            .each_text(&spots, |text, it| (it.clone(), text.all()[it.span.clone()].into(), false));
        for file in self.data().filter(|_| !matches!(symbol, Symbol::Constant(_))) {
            self.loader.uses(file, |it| {
                if self.symbol_of(&it.meaning, it.text).as_ref() == Some(symbol) {
                    let (cell, declares) = (
                        it.location().filter(|at| at.sheet.is_some()),
                        it.meaning == Meaning::Entry,
                    );
                    let spot = Spot { file: file.name.to_string(), span: it.span, cell, declares };
                    found.push((spot, it.text.into(), it.meaning == Meaning::Former));
                }
            });
        }
        let key = |spot: &Spot| {
            (spot.file.clone(), spot.cell.as_ref().map(|it| it.sheet.clone()), spot.span.start)
        };
        found.sort_by_cached_key(|(spot, ..)| {
            (self.workspace.data_file(&spot.file).map(|it| it.layer), key(spot))
        });
        found.dedup_by_key(|(spot, ..)| key(spot));
        found
    }

    /// What one file declares or defines.
    pub(crate) fn symbols_in(&self, file: &str) -> Vec<(Symbol, Spot)> {
        let declared =
            self.declared_uses().filter(|(it, name)| it.declaration.is_some() && *name == file);
        let mut found: Vec<_> = declared.map(|it| (it.0.symbol.clone(), spot(it))).collect();
        let mut seen = HashSet::new();
        for data in self.data().filter(|it| it.name == file) {
            self.loader.uses(data, |it| {
                if it.meaning == Meaning::Entry && seen.insert(it.text.to_owned()) {
                    let spot =
                        Spot { file: file.into(), span: it.span, cell: None, declares: true };
                    found.push((Symbol::Id(it.text.into()), spot));
                }
            });
        }
        found.sort_by_key(|(_, spot)| spot.span.start);
        found
    }

    /// The first `limit` declared names and ids that have a query's letters in their order.
    pub(crate) fn search(&self, query: &str, limit: usize) -> Vec<(Symbol, Spot)> {
        let declared = self.workspace.uses.iter().filter(|it| it.declaration.is_some());
        let ids = self.loaded().definitions().map(|(id, _)| Symbol::Id(id.into()));
        let mut found: Vec<_> = ids.chain(declared.map(|it| it.symbol.clone())).collect();
        found.retain(|symbol| has_letters(name_of(symbol), query));
        found.sort_by_key(|symbol| name_of(symbol).len());
        let located =
            |symbol: Symbol| Some((symbol.clone(), self.definitions(&symbol).into_iter().next()?));
        found.into_iter().take(limit).filter_map(located).collect()
    }
}

/// Whether a name has the letters of what was typed, in their order.
pub(super) fn has_letters(name: &str, typed: &str) -> bool {
    let mut rest = letters(name);
    letters(typed).all(|wanted| rest.any(|letter| letter == wanted))
}

fn spot((it, file): (&Use, &str)) -> Spot {
    let span = it.place.start..it.place.end;
    Spot { file: file.into(), span, cell: None, declares: it.declaration.is_some() }
}
