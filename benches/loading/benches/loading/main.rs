//! Run `cargo bench` here for time, and `cargo bench --features memory` for peak memory.
//!
//! Both sides start from the same text in memory. The peer only parses it: it leaves `extends`
//! unresolved and checks nothing. Its result is resolved and compared outside the timing.

mod files;
mod layers;
mod mistakes;
mod peer;

use divan::Bencher;
use timer_dsl::Prototypes;

use crate::files::Format;

#[cfg(feature = "memory")]
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

timer_dsl::qtn! {
    enum Stance { Idle, Guard, Charge }
    component Character {
        GameTimer SkillCooldown = 2s;
        FrameTimer Stun;
        [Range(1, 100000)] Int32 Health = 100;
        FP Speed = 1;
        Boolean IsBoss;
        Stance Stance;
        String Title;
    }
    component Weapon { Int32 Damage; FP Reach; GameTimer Reload; }
}

const COUNTS: [usize; 2] = [10_000, 100_000];

fn load(format: Format, text: &str) -> Prototypes<Components> {
    Prototypes::from_text(format.file_name(), text).unwrap()
}

macro_rules! compare {
    ($($module:ident: $format:ident),*) => {$(
        #[divan::bench_group(sample_count = 20, sample_size = 1)]
        mod $module {
            use super::*;

            #[divan::bench(args = COUNTS)]
            fn timer_dsl(bencher: Bencher, count: usize) {
                let text = files::text(Format::$format, count);
                peer::assert_equal(&peer::parse(Format::$format, &text), &load(Format::$format, &text));
                bencher.bench(|| load(Format::$format, &text));
            }

            #[divan::bench(args = COUNTS)]
            fn serde(bencher: Bencher, count: usize) {
                let text = files::text(Format::$format, count);
                bencher.bench(|| peer::parse(Format::$format, &text));
            }
        }
    )*};
}
compare!(toml: Toml, json: Json, ron: Ron, yaml: Yaml, csv: Csv);

fn main() {
    divan::main();
}
