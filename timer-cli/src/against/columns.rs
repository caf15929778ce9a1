//! What SpacetimeDB does when a column's type changes.
//!
//! The server compares the shapes of the two types, position by position, and ignores their names.
//! This file finds what it refuses, and [`ColumnUpdate`] what it takes and then misreads. `tests/host`
//! checks both against the engine.

use convert_case::{Case, Casing};
use timer_dsl::schema::evolve::{ColumnUpdate, Misreading};
use timer_dsl::schema::{EnumType, Field, IntType, Label, Scalar, Schema, Type, TypeId};
use timer_source::Severity;

use super::graph::{Comparison, Effect, Graph, Member, Pair};
use super::report::Report;
use super::row_size::row_size;

const KEEP_THE_OLD: &str = "keep the stored type as it was, and put the new one in a new table";
/// Only the table's other columns can tell whether the server refuses this.
const FIRST_REFERENCE: &str = "adds its first text or collection: SpacetimeDB needs a manual migration \
    if a table holds it in a row that has no other";

pub(super) fn report(saves: &Graph<'_>, roots: &[Pair], report: &mut Report<'_>) {
    let rules = Rules { old: &report.old.schema, new: &report.new.schema, saves };
    let columns = Graph::new(|pair| rules.compare(pair));
    columns.visit(roots, &[], |site, pair, comparison| {
        for change in &comparison.changes {
            let (site, message) = (site.of_change(change), &change.message);
            if change.effect == Effect::Misread {
                if !columns.any(site.owner, |_, part| part.has(Effect::Refused)) {
                    let message =
                        format!("{message}: SpacetimeDB would accept that, and misread its rows");
                    report.add(Severity::Error, &site, &message, Some(KEEP_THE_OLD));
                }
            } else if change.effect == Effect::Unchecked {
                report.add(Severity::Info, &site, message, None);
            // A change that breaks saves has been reported already.
            } else if !saves.get(pair).has(Effect::Refused) || report.has_migration() {
                let message =
                    format!("{message}: SpacetimeDB needs a manual migration if a table holds it");
                report.add(Severity::Info, &site, &message, None);
            }
        }
    });
}

/// A column type that has no declared types inside it.
#[derive(PartialEq)]
enum Plain<'a> {
    Bytes,
    Text,
    Timer,
    Int(IntType),
    Other(&'a Type),
}

fn plain(schema: &Schema, id: TypeId) -> Option<Plain<'_>> {
    Some(match &schema[id] {
        _ if schema.is_column_of_bytes(id) => Plain::Bytes,
        Type::BitSet(_) => Plain::Bytes,
        Type::Array(item, _) | Type::List(item) | Type::Set(item) => {
            return (schema[*item] == Type::Int(IntType::U8)).then_some(Plain::Bytes);
        }
        Type::Option(_) | Type::Map(..) | Type::Struct(_) | Type::Enum(_) => return None,
        Type::Text(_) | Type::Scalar(Scalar::PrototypeRef) => Plain::Text,
        Type::Scalar(Scalar::FrameTimer | Scalar::GameTimer) => Plain::Timer,
        Type::Flags(_) | Type::Scalar(Scalar::EntityRef | Scalar::AssetRef) => {
            Plain::Int(IntType::U64)
        }
        Type::Int(int) => Plain::Int(*int),
        other => Plain::Other(other),
    })
}

/// The server changes the case of names before it compares them: `hp2` is `hp_2`, but `hpmax` is not
/// `hp_max`.
fn is_same_name(old: &Label, new: &Label, case: Case) -> bool {
    old.name == new.name || (&*old.name).to_case(case) == (&*new.name).to_case(case)
}

struct Rules<'a> {
    old: &'a Schema,
    new: &'a Schema,
    saves: &'a Graph<'a>,
}

impl Rules<'_> {
    fn compare(&self, pair: Pair) -> Comparison {
        let mut found = Comparison::default();
        let types = (&self.old[pair.old], &self.new[pair.new]);
        match (types, plain(self.old, pair.old), plain(self.new, pair.new)) {
            ((Type::Opaque(_), _) | (_, Type::Opaque(_)), ..) => {}
            (
                (
                    Type::Array(from, _) | Type::List(from) | Type::Set(from),
                    Type::Array(to, _) | Type::List(to) | Type::Set(to),
                ),
                ..,
            ) => {
                found.holds("[]", *from, *to);
            }
            (_, Some(from), Some(to)) if from == to => {
                found.is_named = self.saves.get(pair).is_named
            }
            ((Type::Option(from), Type::Option(to)), ..) => found.holds("", *from, *to),
            ((Type::Map(from_key, from), Type::Map(to_key, to)), ..) => {
                found.holds("[key]", *from_key, *to_key);
                found.holds("[]", *from, *to);
            }
            ((Type::Struct(from), Type::Struct(to)), None, None) => {
                found.is_named = true;
                compare_fields(&from.fields, &to.fields, &mut found);
            }
            ((Type::Enum(from), Type::Enum(to)), None, None) => {
                found.is_named = true;
                compare_variants(from, to, &mut found);
                if to.variants.len() > from.variants.len() && !found.has(Effect::Refused) {
                    let (old, new) = (row_size(self.old, pair.old), row_size(self.new, pair.new));
                    if (old.bytes, old.align) != (new.bytes, new.align) {
                        found.add(Effect::Refused, None, "adds a member that needs more room");
                    } else if old.is_fixed != new.is_fixed {
                        found.add(Effect::Unchecked, None, FIRST_REFERENCE);
                    }
                }
            }
            _ => {
                found.is_named = self.saves.get(pair).is_named;
                let [old, new] = [self.old.type_name(pair.old), self.new.type_name(pair.new)];
                let message = match found.is_named {
                    true => "is stored in another form".into(),
                    false => format!("changes from {old} to {new}"),
                };
                found.add(Effect::Refused, None, message);
            }
        }
        let update = ColumnUpdate { old: self.old, new: self.new };
        if !found.has(Effect::Refused)
            && let Some(Misreading { variant, message }) = update.own(pair.old, pair.new)
        {
            found.add(Effect::Misread, variant.map(Member::New), message);
        }
        found
    }
}

fn compare_fields(old: &[Field], new: &[Field], found: &mut Comparison) {
    let is_same = |(old, new): (&Field, &Field)| is_same_name(&old.label, &new.label, Case::Snake);
    if old.len() != new.len() || !old.iter().zip(new).all(is_same) {
        return found.add(Effect::Refused, None, "adds, removes, renames or moves a field");
    }
    old.iter().zip(new).for_each(|(old, new)| found.holds_member(&new.label.name, old, new));
}

fn compare_variants(old: &EnumType, new: &EnumType, found: &mut Comparison) {
    let pairs = old.variants.iter().zip(&new.variants);
    let is_kept = pairs.clone().all(|(old, new)| {
        is_same_name(&old.label, &new.label, Case::Camel) && old.fields.len() == new.fields.len()
    });
    if !is_kept || new.variants.len() < old.variants.len() {
        return found.add(Effect::Refused, None, "removes, renames or moves a variant");
    }
    for (from, to) in pairs {
        let fields = from.fields.iter().zip(&to.fields);
        fields.for_each(|(old, new)| found.holds_member(&to.label.name, old, new));
    }
}
