//! Reading events between frames.

use std::ops::{Deref, Range};

use super::event_queue::QueueRef;

/// The events of the last frame, as a slice.
///
/// A `for` loop over it gives clones, and one over a reference to it gives references.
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

impl<'a, T: Clone> IntoIterator for FrameEvents<'a, T> {
    type Item = T;
    type IntoIter = FrameEventsIter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        FrameEventsIter { left: 0..self.len(), events: self }
    }
}

/// A clone of each of the [`FrameEvents`], oldest first.
pub struct FrameEventsIter<'a, T> {
    events: FrameEvents<'a, T>,
    left: Range<usize>,
}

impl<T: Clone> Iterator for FrameEventsIter<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.left.next().map(|at| self.events[at].clone())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T: Clone> ExactSizeIterator for FrameEventsIter<'_, T> {}
