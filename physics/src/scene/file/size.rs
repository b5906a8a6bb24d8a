//! What the tables of shapes share.

use crate::config::{Mistake, bounded};
use crate::shapes::ShapeError;

bounded! {
    Size(real f32) = 1e-18, 1e7, "a length above 0 and at most 10000000";
}

pub(super) fn impossible(error: ShapeError) -> Mistake {
    Mistake::says(format_args!("is impossible: {error}"))
}
