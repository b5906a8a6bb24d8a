//! Sleep: timers that tell when a body has come to rest, islands that sleep as one, and waking.

mod islands;
mod timers;
mod wake;

pub use self::islands::Islands;
pub use self::timers::SleepTimer;
pub use self::wake::Waker;
