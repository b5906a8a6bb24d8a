//! The frame: time, hook points, sync, forces, jobs, bad input and memory.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

mod heap;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[path = "../../../scheduler/tests/shared/odd_floats.rs"]
mod odd_floats;
mod side_by_side;
mod warnings;

#[path = "."]
mod d2 {
    use scree_tests::d2::*;
    mod both;
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;
    mod both;
}
