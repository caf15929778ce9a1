//! Runs the tests of `../bevy` against Bevy 0.20. They are in `tests`.
