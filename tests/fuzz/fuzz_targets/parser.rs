//! Any bytes, as a `.qtn` file, as a Rust file and as inline tokens, give a model and messages.
//!
//! `mkdir -p tests/fuzz/corpus/parser && cargo fuzz run --fuzz-dir tests/fuzz -s none parser tests/fuzz/corpus/parser tests/language/qtn`

#![no_main]

use timer_syntax::Checked;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use_all_of(&timer_syntax::check_text("input.qtn", bytes));
    use_all_of(&timer_syntax::check_text("input.rs", &[b"qtn! {", bytes].concat()));
    if let Ok(tokens) = String::from_utf8_lossy(bytes).parse() {
        use_all_of(&timer_syntax::check_tokens(tokens));
    }
});

fn use_all_of(checked: &Checked) {
    for diagnostic in &checked.diagnostics {
        let text = diagnostic.to_string();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
    checked.model.prototype_schema();
    checked.model.state_schema();
}
