//! What a frame shows, as lists of instances. Nothing here knows of the graphics card.

mod d2;
mod d3;
mod instance;
mod lists;
mod models;
mod paint;
pub mod palette;

pub use instance::Instance;
pub use lists::Picture;
pub use models::{Model, Vertex};
pub use paint::{DrawDim, DrawOptions, DrawQueries};
