//! Refuses types that could not be held in memory or saved: endless, too deep or too large.

use timer_schema::TextType;
use timer_source::{Diagnostic, Place};

use super::Checker;
use crate::model::{Shape, Type};
use crate::{MAX_NESTING, MAX_TYPE_BYTES};

#[derive(Clone, Copy)]
enum Layout {
    Unseen,
    Open,
    Known { bytes: u64, depth: usize },
}

/// `subject` is the start of the message, up to and including its verb.
pub(super) fn too_large(place: Place, subject: &str) -> Diagnostic {
    let limit = MAX_TYPE_BYTES >> 20;
    Diagnostic::error(place, format!("{subject} past the limit of {limit} MiB for one type"))
        .with_help("make it smaller, or use a `list`, whose items live on the heap")
}

impl Checker<'_> {
    pub(super) fn check_layouts(&mut self) {
        let mut layouts = vec![Layout::Unseen; self.model.types.len()];
        for id in 0..layouts.len() {
            self.lay_out(id, &mut layouts, &mut Vec::new());
        }
        // The items of collections may be of any type, so they wait until all are known.
        self.refuse_fields(&|_, field| {
            let is_too_large = field.ty.mentions(|ty| bytes(ty, &layouts) > MAX_TYPE_BYTES);
            is_too_large.then(|| too_large(field.ty_place, "the items of this collection are"))
        });
    }

    /// `path` holds the types that contain this one.
    fn lay_out(&mut self, id: usize, layouts: &mut [Layout], path: &mut Vec<usize>) {
        if !matches!(layouts[id], Layout::Unseen) {
            return;
        }
        layouts[id] = Layout::Open;
        path.push(id);
        let declared = &self.model.types[id];
        let is_choice = !matches!(declared.shape, Shape::Record(_));
        let fields: Vec<_> =
            declared.fields().map(|field| (field.ty.clone(), field.ty_place)).collect();
        let (mut total, mut deepest) = (0, 0);
        for (at, (ty, place)) in fields.into_iter().enumerate() {
            let depth = self.depth_of(&ty, place, layouts, path);
            let size = bytes(&ty, layouts);
            let with_field = if is_choice { size.max(total) } else { size.saturating_add(total) };
            match depth {
                Err(error) => self.refuse_field(id, at, *error),
                Ok(_) if with_field > MAX_TYPE_BYTES => {
                    let subject = format!("this field takes `{}`", self.model.types[id].name);
                    self.refuse_field(id, at, too_large(place, &subject));
                }
                Ok(depth) => (total, deepest) = (with_field, depth.max(deepest)),
            }
        }
        path.pop();
        layouts[id] = Layout::Known { bytes: total.max(1), depth: deepest + 1 };
    }

    /// The nesting depth of declared types in a field of this type.
    fn depth_of(
        &mut self,
        ty: &Type,
        place: Place,
        layouts: &mut [Layout],
        path: &mut Vec<usize>,
    ) -> Result<usize, Box<Diagnostic>> {
        let mut inner = ty;
        while let Type::Option(item) | Type::Array(item, _) = inner {
            inner = item;
        }
        let &Type::Declared(id) = inner else { return Ok(0) };
        if path.len() < MAX_NESTING {
            self.lay_out(id, layouts, path);
        }
        let name = &self.model.types[id].name;
        let (message, help) = match layouts[id] {
            Layout::Known { depth, .. } if depth < MAX_NESTING => return Ok(depth),
            Layout::Open => {
                let cycle = path.iter().skip_while(|&&outer| outer != id).chain([&id]);
                let cycle: Vec<&str> =
                    cycle.map(|&id| self.model.types[id].name.text.as_str()).collect();
                let route = if cycle.len() > 2 {
                    format!(" ({})", cycle.join(" → "))
                } else {
                    String::new()
                };
                (
                    format!("`{name}` contains itself{route}, so it would have no end"),
                    format!("hold it in a `list<{name}>`, or point to it with an `entity_ref`"),
                )
            }
            _ => (
                format!("with `{name}`, types nest more than {MAX_NESTING} deep"),
                "make them flatter".to_owned(),
            ),
        };
        Err(Diagnostic::error(place, message).with_help(help).into())
    }
}

/// The memory that a value takes, not counting padding or the heap.
fn bytes(ty: &Type, layouts: &[Layout]) -> u64 {
    match ty {
        Type::Int(int) => (int.bits() / 8).into(),
        Type::Text(TextType::Utf16(size)) => 2 * u64::from(*size),
        Type::Text(TextType::Utf8(size)) => (*size).into(),
        Type::BitSet(bits) => bits.div_ceil(8).into(),
        Type::Builtin(builtin, _) => builtin.size as u64,
        Type::Declared(id) => match layouts[*id] {
            Layout::Known { bytes, .. } => bytes,
            _ => 1,
        },
        Type::Option(item) => bytes(item, layouts).saturating_add(1),
        Type::Array(item, length) => bytes(item, layouts).saturating_mul((*length).into()),
        Type::Text(TextType::Unbounded) | Type::List(_) | Type::Set(_) | Type::Map(..) => 24,
        Type::Bool | Type::Imported(_) | Type::Unknown => 1,
    }
}
