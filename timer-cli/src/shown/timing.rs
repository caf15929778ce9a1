//! What each timer and span in a value comes to at the game's rate.

use std::fmt;

use serde_json::json;
use timer_dsl::path::{Path, PathKey, PathStep};
use timer_dsl::schema::{Field, Scalar, Schema, Type, TypeId};
use timer_dsl::{FP, Frame, Span, Value};

use crate::data::exact_number;

pub(super) struct Timing {
    /// The way to it inside the value; empty for the value itself.
    pub path: String,
    pub span: Span,
    /// Only a `FrameTimer` is made longer to fill its last frame.
    counts_frames: bool,
    frame: Frame,
}

/// The lengths of time in the value at `path`. `state` tells the two kinds of timer apart.
pub(super) fn timings(state: &Schema, path: &[&str], value: &Value, frame: &Frame) -> Vec<Timing> {
    let mut finder = Finder { state, frame, found: Vec::new() };
    let ty = path.iter().try_fold(state.root(), |ty, name| finder.field(Some(ty), name));
    // From an empty name, each path starts with a dot or a bracket.
    finder.search(value, ty, &Path::ROOT.field(""));
    finder.found
}

struct Finder<'a> {
    state: &'a Schema,
    frame: &'a Frame,
    found: Vec<Timing>,
}

impl<'a> Finder<'a> {
    /// A field that is only in the prototype has no type in the state.
    fn unwrapped(&self, ty: Option<TypeId>) -> Option<&'a Type> {
        match &self.state[ty?] {
            Type::Option(item) => self.unwrapped(Some(*item)),
            other => Some(other),
        }
    }

    fn field(&self, ty: Option<TypeId>, name: &str) -> Option<TypeId> {
        type_named(self.unwrapped(ty)?.fields(), name)
    }

    fn search(&mut self, value: &Value, ty: Option<TypeId>, path: &Path<'_>) {
        let declared = self.unwrapped(ty);
        let item = match declared {
            Some(
                Type::Array(item, _) | Type::List(item) | Type::Set(item) | Type::Map(_, item),
            ) => Some(*item),
            _ => None,
        };
        match value {
            Value::Option(Some(inner)) => self.search(inner, ty, path),
            Value::Array(items) | Value::List(items) | Value::Set(items) => {
                for (index, inner) in items.iter().enumerate() {
                    self.search(inner, item, &path.join(PathStep::Index(index)));
                }
            }
            Value::Map(entries) => {
                entries.iter().for_each(|(key, inner)| {
                    self.search(inner, item, &path.join(PathStep::Key(PathKey::shown(key))))
                });
            }
            Value::Struct(record) => {
                for (name, inner) in record.fields() {
                    self.search(inner, self.field(ty, name), &path.join(PathStep::Name(name)));
                }
            }
            Value::Variant(variant) => {
                let record = variant.record();
                let variants =
                    if let Some(Type::Enum(it)) = declared { &it.variants[..] } else { &[] };
                let chosen = variants.iter().find(|variant| *variant.label.name == *record.name());
                let path = &path.join(PathStep::Name(record.name()));
                for (name, inner) in record.fields() {
                    let ty = chosen.and_then(|variant| type_named(&variant.fields, name));
                    // What a union holds has no name of its own.
                    let is_payload = variant.payload().is_some();
                    self.search(
                        inner,
                        ty,
                        &if is_payload { *path } else { path.join(PathStep::Name(name)) },
                    );
                }
            }
            _ => self.found.extend(value.as_span().map(|span| Timing {
                path: path.to_string(),
                span,
                counts_frames: declared == Some(&Type::Scalar(Scalar::FrameTimer)),
                frame: *self.frame,
            })),
        }
    }
}

fn type_named(fields: &[Field], name: &str) -> Option<TypeId> {
    fields.iter().find(|field| *field.label.name == *name).map(|field| field.ty)
}

impl Timing {
    fn ticks(&self) -> FP {
        self.span.to_ticks(&self.frame)
    }

    fn frames(&self) -> u64 {
        self.span.to_frames(&self.frame)
    }

    fn is_rounded(&self) -> bool {
        self.ticks() != self.ticks().floor()
    }

    /// To a tenth of a millisecond.
    fn seconds(&self) -> f64 {
        let ticks = if self.counts_frames { self.frames() as f64 } else { self.ticks().to_f64() };
        (ticks / f64::from(self.frame.update_rate()) * 1e4).round() / 1e4
    }

    pub(super) fn to_json(&self, outer: &str) -> serde_json::Value {
        json!({
            "path": format!("{outer}{}", self.path),
            "ticks": exact_number(self.ticks().to_string()),
            "frames": self.frames(),
            "seconds": self.seconds(),
            "rounded": self.is_rounded(),
        })
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ticks, frames, seconds) = (self.ticks(), self.frames(), self.seconds());
        let unit = if frames == 1 { "frame" } else { "frames" };
        match (self.is_rounded(), self.counts_frames) {
            (false, _) => write!(f, "{frames} {unit}, {seconds} s"),
            (true, true) => write!(f, "{frames} {unit}, {seconds} s, rounded up from {ticks}"),
            (true, false) => write!(f, "{ticks} ticks, {seconds} s, ends after {frames} {unit}"),
        }
    }
}
