//! Files that earlier releases wrote, which must open for ever and mean what they meant.
//!
//! Saves must also be written as they were. Serde's output may change, as long as the old is read.

mod format;
mod release_1;
mod release_2;
mod versioned;

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/stored/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
