//! Everything in the window but the scene.

mod editor;
mod inspector;
mod notices;
pub mod order;
pub mod plot;
mod side;
mod style;

pub use editor::Editor;
pub use inspector::inspector;
pub use notices::notices;
pub use side::side;
pub use style::set_style;
