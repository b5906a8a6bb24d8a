//! The same inputs give the same bits, and a snapshot restores all of them.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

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

#[path = "../../../physics/examples/rollback.rs"]
mod example;

#[test]
fn the_peers_of_the_rollback_example_end_with_one_hash() {
    example::main().unwrap();
}
