//! How the building of the grid is cut into parallel work.

use crate::bodies::CHUNK;

/// Enough groups, and enough buckets, to share out among threads.
pub const TASKS: usize = 16;
/// The most bodies in a group. The larger it is, the longer are the runs that a bucket reads.
pub const LARGEST_GROUP: usize = 4 * CHUNK;

/// Bodies are grouped by so many: whole words of a bit set, and enough to be worth a task.
const STEP: usize = 128;
const SMALLEST_GROUP: usize = CHUNK / 2;

/// How many of `bodies` bodies are in one group. A multiple of [`TASKS`] groups shares out evenly.
pub fn group_len(bodies: usize) -> usize {
    let groups = bodies.div_ceil(LARGEST_GROUP).max(1).next_multiple_of(TASKS);
    bodies.div_ceil(groups).next_multiple_of(STEP).max(SMALLEST_GROUP)
}
