//! Prints the transcript.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    print!("{}", portable::transcript()?);
    Ok(())
}
