//! Saving and restoring the events that tick readers have yet to read.
//!
//! A *tick reader* is a system that `run_ticks` runs. It is replayed after a rollback, so its unread
//! events are simulated state. Any other is a *frame reader*, and is never given an event again.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::event_queue::{EventQueue, Holder};
use super::resources::or_panic;
use super::{Resource, Resources};

/// The events of one type that tick readers had yet to read at some moment.
///
/// Its methods panic while those events are borrowed.
#[derive(Clone, Debug)]
pub struct Backlog<T> {
    events: Vec<T>,
    readers: Vec<(Arc<str>, usize)>,
    /// The queue that it was saved from, and the number of that queue's next event.
    origin: Option<(Arc<()>, u64)>,
}

/// Stands in a [`Backlog`] for an event that cannot be cloned.
pub struct HeldEvent<T>(Holder<T>);

impl<T> Clone for HeldEvent<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

impl<T> Backlog<T> {
    /// From the parts that [`events`](Self::events) and [`readers`](Self::readers) give.
    pub fn new(events: Vec<T>, readers: Vec<(Arc<str>, usize)>) -> Self {
        Self { events, readers, origin: None }
    }

    /// The events, oldest first.
    pub fn events(&self) -> &[T] {
        &self.events
    }

    /// The name of each reader with unread events, and how many of the last events those are.
    pub fn readers(&self) -> &[(Arc<str>, usize)] {
        &self.readers
    }

    fn clear(&mut self) {
        self.events.clear();
        self.readers.clear();
        self.origin = None;
    }

    /// Records the readers, and gives the index of the first event that one has yet to read.
    fn save_readers<E>(&mut self, queue: &EventQueue<E>) -> usize {
        self.origin = Some((queue.identity.clone(), queue.end()));
        for (name, cursor) in &queue.tick_readers {
            let unread = queue.slice(cursor.load(Relaxed)..queue.end()).len();
            self.readers.extend((unread > 0).then(|| (name.clone(), unread)));
        }
        queue.events.len() - self.readers.iter().map(|reader| reader.1).max().unwrap_or(0)
    }

    /// Where `queue` ended when this was saved, if it was saved from that queue.
    fn end_in<E>(&self, queue: &EventQueue<E>) -> Option<u64> {
        let (identity, end) = self.origin.as_ref()?;
        Arc::ptr_eq(identity, &queue.identity).then_some(*end)
    }

    /// Rewinds `queue`, to which `append` adds the saved events.
    fn rewind<E>(&self, queue: &mut EventQueue<E>, append: impl FnOnce(&mut EventQueue<E>)) {
        // What was sent before the save is not undone, and no replay will send it again. So a frame
        // reader keeps what it has yet to read of that.
        let (saved_end, first) = (self.end_in(queue).unwrap_or(0), queue.first);
        let kept = (saved_end.saturating_sub(first) as usize).saturating_sub(self.events.len());

        // The events get new numbers, so that no cursor goes back.
        queue.first = queue.end();
        queue.remove(kept..queue.events.len());
        append(queue);
        let (end, len) = (queue.end(), queue.events.len() as u64);
        queue.last_frame = end..end;
        for cursor in &queue.cursors {
            let unread = saved_end.saturating_sub(cursor.load(Relaxed).max(first));
            cursor.store(end - unread.min(len), Relaxed);
        }
        for (name, cursor) in &queue.tick_readers {
            let unread = self.readers.iter().find(|reader| reader.0 == *name).map_or(0, |it| it.1);
            cursor.store(end - (unread as u64).min(len), Relaxed);
        }
    }
}

impl<T: Resource + Clone> Backlog<T> {
    /// Overwrites this with copies of the unread events.
    pub fn save(&mut self, resources: &Resources) {
        self.clear();
        if let Some(queue) = or_panic(resources.events.read::<T>()) {
            let first = self.save_readers(&queue);
            self.events.extend_from_slice(&queue.events[first..]);
        }
    }

    /// Drops the events sent since the save, and gives each tick reader what it then had to read.
    /// In another schedule, readers are matched by name.
    pub fn restore(&self, resources: &Resources) {
        or_panic(resources.events.edit(|queue| {
            self.rewind(queue, |queue| queue.events.extend_from_slice(&self.events));
        }));
    }
}

impl<T: Resource> Backlog<HeldEvent<T>> {
    /// Like [`save`](Self::save) without copies: the events outlive their reading for as long as
    /// this holds them.
    pub fn hold(&mut self, resources: &Resources) {
        self.clear();
        or_panic(resources.events.edit::<T>(|queue| {
            let first = self.save_readers(queue);
            queue.holders.resize(queue.events.len(), None);
            let holders = queue.holders[first..].iter_mut().map(Option::get_or_insert_default);
            self.events.extend(holders.map(|holder| HeldEvent(holder.clone())));
        }));
    }

    /// Like [`restore`](Self::restore). In another schedule it only drops the unread events.
    pub fn restore_held(&self, resources: &Resources) {
        or_panic(resources.events.edit::<T>(|queue| {
            let is_own = self.end_in(queue).is_some();
            self.rewind(queue, |queue| {
                queue.holders.resize(queue.events.len(), None);
                for HeldEvent(holder) in self.events.iter().filter(|_| is_own) {
                    if let Some(event) = holder.lock().take() {
                        queue.events.push(event);
                        queue.holders.push(Some(holder.clone()));
                    }
                }
            });
        }));
    }
}
