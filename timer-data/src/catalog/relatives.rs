//! The check that each reference to a child or a parent finds one.

use alloc::format;
use alloc::string::String;

use timer_runtime::codec::Decoder;
use timer_schema::{Schema, Value};

use super::Catalog;
use crate::components::component_type;
use crate::ids::{CHILD, Lists, PARENT};
use crate::patch::outline::Outline;
use crate::report::{Report, quoted, shortened};

pub(crate) fn check_relatives(
    schema: &Schema,
    catalog: &Catalog,
    outline: &Outline,
    report: &mut Report,
) {
    let mut places = Lists::default();
    for &(entry, bits, place) in &outline.relative_places {
        let owner = outline.entries.get(entry as usize);
        owner.inspect(|owner| places.of_mut(owner.id).push((bits, place)));
    }
    for (id, definition) in outline.defined().filter(|_| !places.is_unused()) {
        let read = |(place, bytes)| {
            Value::read(schema, component_type(schema, place), &mut Decoder::new(bytes))
        };
        Value::List(catalog.components(id).flat_map(read).collect()).for_each(|value| {
            if let Value::EntityRef(entity) = value
                && let Some(way) = outline.relatives.get(&entity.to_bits())
                && let Some(missing) = missing_on(way, outline.ids.name(id), outline)
            {
                let known = if report.is_full() { &[] } else { places.of(id) };
                let written = known.iter().rfind(|(bits, _)| *bits == entity.to_bits());
                let place = written.map_or(definition.place, |(_, place)| *place);
                let message = format!(
                    "the reference {} finds no child {}: write a child's name, `parent` or `none`",
                    quoted(way),
                    quoted(missing)
                );
                report.add(place.error(shortened(outline.ids.name(id)), message));
            }
        });
    }
}

/// The first step of `way` that leads nowhere. Above the top, only the game knows the entities.
fn missing_on<'w>(way: &'w str, from: &str, outline: &Outline) -> Option<&'w str> {
    let mut at = String::from(from);
    for step in way.split('.') {
        at = match step {
            PARENT => at.rsplit_once(CHILD)?.0.into(),
            _ => format!("{at}{CHILD}{step}"),
        };
        if outline.named(&at).is_none() {
            return Some(step);
        }
    }
    None
}
