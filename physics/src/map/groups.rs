//! How the building of the grid is cut into parallel work.

use crate::bodies::CHUNK;

/// Enough groups, and enough buckets, to share out among threads.
pub const TASKS: usize = 16;
/// The most bodies in a group. The larger it is, the longer are the runs that a bucket reads.
pub const LARGEST_GROUP: usize = 4 * CHUNK;

/// How many of `bodies` bodies are in one group.
pub fn group_len(bodies: usize) -> usize {
    (bodies / TASKS + 1).next_multiple_of(CHUNK).min(LARGEST_GROUP)
}
