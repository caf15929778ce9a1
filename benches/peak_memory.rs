//! Peak memory, for the benchmarks that run apps. Counting slows both sides, so it takes the feature
//! `memory`, and the times of that run are not to be used.

use peak_alloc::PeakAlloc;

#[cfg_attr(feature = "memory", global_allocator)]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// Prints the most that each side holds during its work. Dropping a side must free all that it holds.
pub fn print<T>(sides: impl FnOnce() -> [T; 2], work: impl Fn(&mut T)) {
    if cfg!(feature = "memory") {
        let [ours, peer] = sides().map(|mut side| {
            ALLOCATOR.reset_peak_usage();
            work(&mut side);
            drop(side);
            (ALLOCATOR.peak_usage() - ALLOCATOR.current_usage()) as f64 / 1e6
        });
        println!("  peak memory: {ours:.1} MB against {peer:.1} MB, {:.2}x", ours / peer);
    }
}
