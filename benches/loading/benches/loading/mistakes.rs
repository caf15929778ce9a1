//! What a wrong name costs beside a right one, among 10,000 prototypes.

use std::hint::black_box;

use divan::Bencher;
use timer_dsl::{Frame, Prototypes};

use crate::files::{self, Format};
use crate::{Components, load};

const COUNT: usize = 10_000;

#[divan::bench(args = ["unit_1234", "unti_1234"])]
fn materialize(bencher: Bencher, id: &str) {
    let (prototypes, frame) =
        (load(Format::Json, &files::text(Format::Json, COUNT)), Frame::new(60));
    assert_eq!(prototypes.materialize(id, &frame).is_ok(), id == "unit_1234");
    bencher.bench(|| black_box(prototypes.materialize(black_box(id), &frame)).is_ok());
}

/// Each prototype misspells one name of this kind. The time includes printing the report.
#[divan::bench(args = ["nothing", "parent", "component", "field", "variant"], sample_count = 10, sample_size = 1)]
fn misspelt(bencher: Bencher, kind: &str) {
    let pick = |wanted, right, wrong| if kind == wanted { wrong } else { right };
    let (parent, component) =
        (pick("parent", "unit", "unti"), pick("component", "Character", "Charcter"));
    let (field, variant) = (pick("field", "health", "helth"), pick("variant", "Guard", "Gaurd"));
    let prototype = |at: usize| {
        let parent = format!("{parent}_{}", at / 2);
        format!(
            "[unit_{}]\nextends = '{parent}'\n{component} = {{ {field} = 5, stance = '{variant}' }}\n",
            at + 1
        )
    };
    let text = "[unit_0]\n".to_owned() + &(0..COUNT).map(prototype).collect::<String>();
    let load = || Prototypes::<Components>::from_text("units.toml", &text);
    let problems = load().err().map_or(0, |error| error.problems().len());
    assert_eq!(problems, if kind == "nothing" { 0 } else { COUNT });
    bencher.bench(|| load().map_err(|error| error.to_string()));
}
