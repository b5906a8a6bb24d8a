//! Contacts between two plain convex bodies, eight pairs at a time: most of what a game piles up.
//!
//! A [`Window`] of pairs goes through the stages together. Those that touched in the last pass are
//! [recycled](recycle) if they have hardly moved, and the others are culled as boxes. What is left
//! is [advanced](advance) to where it touches, and gets a [new contact](contact) there.

mod advance;
mod contact;
mod found;
mod grounded;
mod pair;
mod queue;
mod recycle;
mod rim_lead;
mod window;

pub use self::grounded::recycle_grounded;
pub use self::window::Window;
