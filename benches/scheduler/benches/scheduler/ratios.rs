//! Each side's mean processor time, which other programs disturb less than the wall clock.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::SIZES;

/// Ours and the peer.
const ROWS: [(&str, &str); 5] = [
    ("frame_scheduler", "bevy_time"),
    ("game_scheduler", "bevy_time"),
    ("scheduler", "binary_heap"),
    ("scheduler", "binary_heap_of_words"),
    ("scheduler", "delay_queue"),
];

/// The time and the rounds so far, by side and size.
type Totals = BTreeMap<(&'static str, u32), (Duration, u32)>;

static TOTALS: Mutex<Totals> = Mutex::new(BTreeMap::new());

pub fn timed<T>(side: &'static str, size: u32, rounds: u32, work: impl FnOnce() -> T) -> T {
    let began = ThreadTime::now();
    let result = work();
    let time = began.elapsed();
    let mut totals = TOTALS.lock().unwrap();
    let total = totals.entry((side, size)).or_default();
    *total = (total.0 + time, total.1 + rounds);
    result
}

pub fn print() {
    let totals = TOTALS.lock().unwrap();
    println!("| Entries | Ours | Time | Peer | Time | Times faster |");
    println!("|---|---|---|---|---|---|");
    for size in SIZES {
        let mean = |side| totals.get(&(side, size)).map(|(time, rounds)| *time / *rounds);
        for (ours, peer) in ROWS {
            if let Some((our_time, peer_time)) = mean(ours).zip(mean(peer)) {
                let ratio = peer_time.div_duration_f64(our_time);
                println!(
                    "| {size} | {ours} | {our_time:.1?} | {peer} | {peer_time:.1?} | {ratio:.1} |"
                );
            }
        }
    }
}
