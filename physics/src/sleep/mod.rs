//! Sleep: timers that tell when a body has come to rest, islands that sleep as one, bodies that
//! freeze alone, and waking.

mod freezing;
mod islands;
mod parking;
mod start;
mod timers;
mod wake;

pub use self::freezing::{thaw_near_cameras, thaw_stirred};
pub use self::islands::Islands;
pub use self::parking::{is_idle, park, unpark_written};
pub use self::start::{mark_starting_sleepers, start_asleep};
pub use self::timers::{RestSample, SleepTimer};
pub use self::wake::Waker;
