//! Joins the tutorial's blocks of Rust into the program that its reader has at the end.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    let page = "../../../docs/tutorial.md";
    println!("cargo::rerun-if-changed={page}");
    let page = fs::read_to_string(page)?;
    let program: String = page.split("```").filter_map(|part| part.strip_prefix("rust")).collect();
    fs::write(env::var("OUT_DIR").expect("Cargo sets it") + "/tutorial.rs", program)
}
