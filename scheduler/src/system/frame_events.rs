//! Reading events between frames.

use std::ops::Deref;

use super::event_queue::QueueRef;

/// The events of the last frame, as a slice.
///
/// Those sent between frames count towards the next one.
pub struct FrameEvents<'a, T>(pub(super) Option<QueueRef<'a, T>>);

impl<T> Deref for FrameEvents<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |queue| queue.slice(queue.last_frame.clone()))
    }
}

impl<'a, T> IntoIterator for &'a FrameEvents<'_, T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
