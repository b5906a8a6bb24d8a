//! Each sample, run with no window.

mod d2;
mod d3;
mod harbour;
mod platformer;
mod running;
