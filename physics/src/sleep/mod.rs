//! Sleep: timers that tell when a body has come to rest, islands that sleep as one, and waking.

mod islands;
mod parking;
mod start;
mod timers;
mod wake;

pub use self::islands::Islands;
pub use self::parking::{is_idle, park, unpark_written};
pub use self::start::{mark_starting_sleepers, start_asleep};
pub use self::timers::{RestSample, SleepTimer};
pub use self::wake::Waker;
