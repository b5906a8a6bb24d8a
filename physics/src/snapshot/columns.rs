//! Copying whole columns, on all threads.

use scree_scheduler::Pool;

/// The bytes in one piece of parallel work.
const PIECE: usize = 1 << 16;

/// Makes `to` a copy of `from`.
pub fn copy<T: Copy + Send + Sync>(to: &mut Vec<T>, from: &[T], pool: Pool) {
    to.truncate(from.len());
    let ((both, rest), len) = (from.split_at(to.len()), piece_len::<T>());
    pool.for_each(to.chunks_mut(len).zip(both.chunks(len)), |(to, from)| to.copy_from_slice(from));
    to.extend_from_slice(rest);
}

/// How many values are one piece of parallel work.
pub const fn piece_len<T>() -> usize {
    PIECE / (size_of::<T>() + 1) + 1
}
