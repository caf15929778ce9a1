timer_dsl::qtn! {
    #pragma removed Horse
    #pragma save_version one

    [Removed("Luck")]
    component Hero {
        Int32 Luck;
        [MovedFrom("Gold")] Int32 Coins;
    }
    component Horse {}
}

#[derive(timer_dsl::Save)]
#[qtn(removed = "luck")]
struct Pet {
    #[qtn(formerly = "luck")]
    charm: u8,
}

fn main() {}
