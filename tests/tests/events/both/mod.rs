use super::*;

mod program;
