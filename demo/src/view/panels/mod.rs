//! Everything in the window but the scene.

mod notices;
pub mod order;
pub mod plot;
mod side;
mod style;

pub use notices::notices;
pub use side::side;
pub use style::set_style;
