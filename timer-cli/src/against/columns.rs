//! What SpacetimeDB does when a column's type changes.
//!
//! The server compares the shapes of the two types, position by position, and ignores their names.
//! If the shapes agree it keeps every row's bytes. `tests/validator` checks these rules against the
//! server's own migration planner.

use timer_dsl::schema::evolve::variant_places;
use timer_dsl::schema::{EnumType, Field, IntType, Scalar, Schema, Type, TypeId};
use timer_source::Severity;

use super::graph::{Comparison, Effect, Graph, Member, Pair};
use super::report::Report;
use super::row_size::row_size;

const KEEP_THE_OLD: &str = "keep the stored type as it was, and put the new one in a new column";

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

/// The server changes the case of names before it compares them.
fn is_same_name(old: &str, new: &str) -> bool {
    old.replace('_', "").to_lowercase() == new.replace('_', "").to_lowercase()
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
                let is_safe = match types {
                    (Type::Array(_, old), Type::Array(_, new)) => old == new,
                    (_, Type::List(_)) | (Type::Set(_), Type::Set(_)) => true,
                    _ => false,
                };
                if !is_safe {
                    found.add(Effect::Misread, None, self.change_of_type(pair));
                }
            }
            (_, Some(from), Some(to)) if from == to => {
                found.is_named = self.saves.get(pair).is_named;
                if self.saves.any(pair, |_, part| part.changes_bytes) {
                    let message = match types {
                        _ if !found.is_named => self.change_of_type(pair),
                        (Type::Flags(_), _) => "moves or removes a flag".into(),
                        _ => "is stored as bytes, and their layout changes".into(),
                    };
                    found.add(Effect::Misread, None, message);
                }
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
                let is_longer = to.variants.len() > from.variants.len();
                if is_longer
                    && !found.has(Effect::Refused)
                    && row_size(self.old, pair.old) != row_size(self.new, pair.new)
                {
                    found.add(Effect::Refused, None, "adds a member that needs more room");
                }
            }
            _ => {
                found.is_named = self.saves.get(pair).is_named;
                let message = match found.is_named {
                    true => "is stored in another form".into(),
                    false => self.change_of_type(pair),
                };
                found.add(Effect::Refused, None, message);
            }
        }
        found
    }

    fn change_of_type(&self, pair: Pair) -> String {
        format!("changes from {} to {}", self.old.type_name(pair.old), self.new.type_name(pair.new))
    }
}

fn compare_fields(old: &[Field], new: &[Field], found: &mut Comparison) {
    let is_same = |(old, new): (&Field, &Field)| is_same_name(&old.label.name, &new.label.name);
    if old.len() != new.len() || !old.iter().zip(new).all(is_same) {
        return found.add(Effect::Refused, None, "adds, removes, renames or moves a field");
    }
    old.iter().zip(new).for_each(|(old, new)| found.holds_member(&new.label.name, old, new));
}

fn compare_variants(old: &EnumType, new: &EnumType, found: &mut Comparison) {
    let pairs = old.variants.iter().zip(&new.variants);
    let is_kept = pairs.clone().all(|(old, new)| {
        is_same_name(&old.label.name, &new.label.name) && old.fields.len() == new.fields.len()
    });
    if !is_kept || new.variants.len() < old.variants.len() {
        return found.add(Effect::Refused, None, "removes, renames or moves a variant");
    }
    for (at, ((from, to), place)) in pairs.zip(variant_places(new, old)).enumerate() {
        let name = &to.label.name;
        if let Some(place) = place.filter(|place| *place != at) {
            let message =
                format!("was renamed to `{}`, and its name reused", new.variants[place].label.name);
            found.add(Effect::Misread, Some(Member::New(name.clone())), message);
        } else {
            from.fields
                .iter()
                .zip(&to.fields)
                .for_each(|(old, new)| found.holds_member(name, old, new));
        }
    }
}
