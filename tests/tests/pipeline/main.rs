//! The frame: time, hook points, sync, forces, jobs, bad input and memory.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

mod heap;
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
