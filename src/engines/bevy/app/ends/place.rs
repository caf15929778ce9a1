//! Where in a component the timer of an event is.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;
use std::sync::OnceLock;

use timer_runtime::path::{Detached, Path, PathStep};

use crate::{Save, gameplay};

/// A copy of a `Path` that an event can own. Its text is made only if somebody asks for it.
#[derive(Default)]
pub(super) struct Place {
    /// Empty if the component is itself a collection or a timer.
    pub(super) field: &'static str,
    rest: Vec<Step>,
    text: OnceLock<String>,
}

enum Step {
    Name(&'static str),
    Index(usize),
    Key(Detached),
}

impl Place {
    /// Of the timer that the walk reaches after `ordinal` others.
    #[inline]
    pub(super) fn of<T: Save>(component: &T, ordinal: u32) -> Self {
        let (mut place, mut count) = (Self::default(), 0);
        gameplay::for_each_timer(component, |_, path| {
            if count == ordinal {
                place.follow(path);
            }
            count += 1;
        });
        place
    }

    #[inline]
    fn follow(&mut self, path: &Path<'_>) {
        let (Some(parent), Some(step)) = (path.parent(), path.last()) else { return };
        match step {
            PathStep::Field(name) | PathStep::Variant(name) if parent.last().is_none() => {
                self.field = name;
            }
            _ => self.follow_nested(parent, step),
        }
    }

    fn follow_nested(&mut self, parent: &Path<'_>, step: PathStep<'_>) {
        self.follow(parent);
        self.rest.push(match step {
            PathStep::Field(name) | PathStep::Variant(name) => Step::Name(name),
            PathStep::Index(index) => Step::Index(index),
            PathStep::Key(key) => Step::Key(key.detach()),
            _ => return,
        });
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = usize> {
        self.rest
            .iter()
            .filter_map(|step| if let Step::Index(at) = step { Some(*at) } else { None })
    }

    pub(super) fn text(&self) -> &str {
        if self.rest.is_empty() {
            return self.field;
        }
        self.text.get_or_init(|| {
            let mut text = String::from(self.field);
            for step in &self.rest {
                let written = match step {
                    Step::Name(name) => write!(text, ".{name}"),
                    Step::Index(index) => write!(text, "[{index}]"),
                    Step::Key((bytes, print)) => write!(text, "[{}]", print(bytes)),
                };
                written.expect("a string takes any text");
            }
            text
        })
    }
}
