//! The timer with a speed of its own.

mod pace;
mod stored;
mod timer;

pub use pace::OnOwnTime;
pub use timer::LocalTimer;
