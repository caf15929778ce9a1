//! Built alone, this must fail with one error for each pragma. Built with the other crates, which
//! turn the features on, it must compile with no dependency on an engine.

timer_dsl::qtn! {
    #pragma bevy
    #pragma spacetimedb
    component Lamp { GameTimer Fuel = 90s; }
    global { Int32 Score; }
}

/// Would be a follow-on error if the declarations did not expand.
pub fn is_lit(lamp: &Lamp, frame: &timer_dsl::Frame) -> bool {
    lamp.fuel.is_running(frame)
}
