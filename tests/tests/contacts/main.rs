//! Contacts are right at default settings, from coins to cranes.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

mod solid;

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
