use super::*;

mod bouncing;
mod falling;
mod friction;
mod stacking;
mod tunnelling;
