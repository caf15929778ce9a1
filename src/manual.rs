//! Runs the Rust blocks of the README and the manual as tests. The engines' pages run in `tests/engines/`.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    clocks: "docs/clocks.md",
    from_quantum: "docs/from-quantum.md",
    gameplay: "docs/gameplay.md",
    language: "docs/language.md",
    maths: "docs/maths.md",
    prototypes: "docs/prototypes.md",
    recipes: "docs/recipes.md",
    save_format: "docs/save-format.md",
    saves: "docs/saves.md",
    timers: "docs/timers.md",
}
