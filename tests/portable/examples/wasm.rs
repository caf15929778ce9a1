//! Hands the transcript to `run-wasm.mjs`.

use std::sync::LazyLock;

static TRANSCRIPT: LazyLock<String> = LazyLock::new(|| portable::transcript().unwrap());

const _: () = assert!(cfg!(not(target_family = "wasm")) || size_of::<usize>() == 4);

/// A byte of the transcript, or −1 past its end.
// The host finds it by name, and nothing else in the module has this one.
#[unsafe(no_mangle)]
pub extern "C" fn transcript_byte(at: usize) -> i32 {
    TRANSCRIPT.as_bytes().get(at).map_or(-1, |byte| (*byte).into())
}
