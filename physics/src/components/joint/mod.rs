//! The component that holds two bodies together.

mod anchoring;
mod axes;
mod component;
mod driving;

pub use self::component::Joint;
