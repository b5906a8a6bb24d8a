//! The one worker pool, shared by systems and by whatever they spread over it.

mod backoff;
mod event_count;
mod handle;
mod job_slots;
mod staging;
mod sync;
mod timer;
mod workers;

pub use handle::Pool;
pub use timer::TimedJob;
pub use workers::{MAX_THREADS, WorkerPool};
