//! Sending and reading events.

use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::event_queue::{Cursor, QueueMut, QueueRef, Reader};
use super::{ParamError, ParamSetup, ParamSource, Resource, SystemParam};
use crate::graph::{Data, TypeKey};

/// Reads events: each one once, in order, at whatever rate reader and writer run.
///
/// Events wait until this reader has taken them, unless its system is skipped. Between frames,
/// in [`Schedule::run`](crate::Schedule::run), it reads those of the last frame.
pub struct Events<'a, T> {
    queue: QueueRef<'a, T>,
    cursor: &'a AtomicU64,
    end: u64,
}

impl<T> Events<'_, T> {
    /// The unread events. Those that the iterator does not reach stay unread.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &T> {
        let (unread, cursor) = (self.peek(), self.cursor);
        let first = self.end - unread.len() as u64;
        unread.iter().enumerate().map(move |(index, event)| {
            cursor.store(first + index as u64 + 1, Relaxed);
            event
        })
    }

    /// The unread events, which stay unread.
    pub fn peek(&self) -> &[T] {
        self.queue.slice(self.cursor.load(Relaxed)..self.end)
    }

    /// How many are unread.
    pub fn len(&self) -> usize {
        self.peek().len()
    }

    /// Whether all have been read.
    pub fn is_empty(&self) -> bool {
        self.peek().is_empty()
    }

    /// Counts all as read, for this reader only.
    pub fn clear(&mut self) {
        self.cursor.store(self.end, Relaxed);
    }
}

pub struct ReaderState {
    cursor: Cursor,
    between_frames: bool,
}

impl<T: Resource> SystemParam for Events<'_, T> {
    type State = ReaderState;
    type Item<'a> = Events<'a, T>;

    fn init(setup: &mut ParamSetup<'_>) -> ReaderState {
        setup.access.read(Data::Events(TypeKey::of::<T>()));
        setup.resources.events.register::<T>();
        let cursor = Cursor::default();
        if let Some(readers) = &mut setup.readers
            && let Ok(Some(mut queue)) = setup.resources.events.write::<T>()
        {
            queue.cursors.push(cursor.clone());
            readers.push(Reader { event: TypeId::of::<T>(), cursor: cursor.clone() });
        }
        ReaderState { cursor, between_frames: setup.readers.is_none() }
    }

    fn fetch<'a>(
        state: &'a mut ReaderState,
        source: &mut ParamSource<'a>,
    ) -> Result<Events<'a, T>, ParamError> {
        let queue =
            source.resources.share()?.events.read()?.ok_or_else(ParamError::missing::<T>)?;
        let mut end = queue.end();
        if state.between_frames {
            state.cursor.store(queue.last_frame.start, Relaxed);
            end = queue.last_frame.end;
        }
        Ok(Events { queue, cursor: &state.cursor, end })
    }
}

/// Sends events to every reader of `T`.
pub struct EventWriter<'a, T>(QueueMut<'a, T>);

impl<T> EventWriter<'_, T> {
    /// Sends one event.
    pub fn send(&mut self, event: T) {
        self.0.events.push(event);
    }

    /// Sends several, in order.
    pub fn extend(&mut self, events: impl IntoIterator<Item = T>) {
        self.0.events.extend(events);
    }
}

impl<T: Resource> SystemParam for EventWriter<'_, T> {
    type State = ();
    type Item<'a> = EventWriter<'a, T>;

    fn init(setup: &mut ParamSetup<'_>) {
        setup.access.write(Data::Events(TypeKey::of::<T>()));
        setup.resources.events.register::<T>();
    }

    fn fetch<'a>(
        _: &'a mut (),
        source: &mut ParamSource<'a>,
    ) -> Result<EventWriter<'a, T>, ParamError> {
        let queue = source.resources.share()?.events.write()?;
        queue.map(EventWriter).ok_or_else(ParamError::missing::<T>)
    }
}
