use super::*;

mod detail;
mod pairs;
