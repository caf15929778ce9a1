//! Exact numbers: fixed point and its maths, time scales, and the decimals they are read from.

mod decimal;
mod fixed;
mod interpolation;
mod power;
mod root;
mod save;
mod scale;
mod series;
mod trigonometry;

pub use decimal::{Decimal, ParseError};
pub use fixed::{FP, Factor};
pub use scale::Scale;

pub(crate) use decimal::{Rounding, shortest_decimal};
pub(crate) use root::isqrt;
pub(crate) use series::nearest;
