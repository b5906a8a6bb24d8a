//! Long steps: one step in two or four passes, for far bodies in flight.
//!
//! A body takes its step ahead of time, and then waits for the passes to catch up. While it waits it
//! is in no part of a pass, and is drawn on its way. Whatever comes within reach of that way takes
//! the body back to where it should be by now, from where it goes on at the full rate.
//!
//! The far crowd is cut into four slabs that take turns, so that each pass has a share of the work
//! and most neighbours step together. Two balls that do may collide in their step. Anything else in
//! a body's way leaves it with a step of one pass.

mod choice;
mod promotion;
mod review;
mod slabs;
mod waiting;

pub use self::choice::choose;
pub use self::promotion::Promoter;
pub use self::review::Reviewer;
pub use self::waiting::{begin_waiting, end_waiting};
