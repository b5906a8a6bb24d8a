//! What every column of bodies can do.

/// The bodies in one piece of parallel work. A whole number of [`BitSet`](super::BitSet) words.
pub const CHUNK: usize = 1024;

/// The index of no body.
pub const NO_BODY: u32 = u32::MAX;

/// One value for each body.
pub trait Column {
    fn swap(&mut self, a: usize, b: usize);
    fn truncate(&mut self, len: usize);
}

/// A column that few games use stays empty until it is first written.
impl<T> Column for Vec<T> {
    fn swap(&mut self, a: usize, b: usize) {
        if !self.is_empty() {
            self.as_mut_slice().swap(a, b);
        }
    }

    fn truncate(&mut self, len: usize) {
        self.truncate(len);
    }
}

/// Sets the value of a body whose index is at most one past the end.
pub fn put<T>(column: &mut Vec<T>, body: usize, value: T) {
    match column.get_mut(body) {
        Some(slot) => *slot = value,
        None => column.push(value),
    }
}
