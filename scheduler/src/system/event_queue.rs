//! Keeps each event until every reader has passed it.
//!
//! Events are numbered from the first ever sent, and a reader is the number of the next it will
//! see. Nothing here depends on how ticks fall into frames.

use std::any::{Any, TypeId, type_name};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hecs::TypeIdMap;
use parking_lot::{MappedRwLockReadGuard, MappedRwLockWriteGuard};
use parking_lot::{Mutex, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{ParamError, Resource};

/// Unread events at which a reader is taken to have forgotten them, and a warning is logged.
const BACKLOG_WARNING: u64 = 1 << 20;

/// The number of a reader's next event. Only its own system moves it, so `Relaxed` is enough.
pub(super) type Cursor = Arc<AtomicU64>;

/// Keeps an event that cannot be cloned, for as long as it is out of its queue.
pub(super) type Holder<T> = Arc<Mutex<Option<T>>>;

/// One system's place in one queue.
pub(crate) struct Reader {
    pub(super) event: TypeId,
    pub(super) cursor: Cursor,
}

impl Reader {
    /// The type that it reads, and the number of its next event.
    pub(crate) fn position(&self) -> (TypeId, u64) {
        (self.event, self.cursor.load(Relaxed))
    }
}

pub(super) struct EventQueue<T> {
    pub events: Vec<T>,
    /// The number of `events[0]`.
    pub first: u64,
    pub last_frame: Range<u64>,
    pub cursors: Vec<Cursor>,
    /// Those of the cursors that move in `run_ticks`, each under a name of its own.
    pub tick_readers: Vec<(Arc<str>, Cursor)>,
    /// For the first few of `events`: where each goes when it is dropped, if a backlog holds it.
    pub holders: Vec<Option<Holder<T>>>,
    /// Its address tells this queue from any other.
    pub identity: Arc<()>,
    warned: bool,
}

impl<T> EventQueue<T> {
    pub fn end(&self) -> u64 {
        self.first + self.events.len() as u64
    }

    /// Those of the numbered events that are still kept.
    pub fn slice(&self, numbers: Range<u64>) -> &[T] {
        let index = |number: u64| number.saturating_sub(self.first) as usize;
        &self.events[index(numbers.start)..index(numbers.end)]
    }

    pub fn clear(&mut self) {
        self.first = self.end();
        self.remove(0..self.events.len());
    }

    /// Drops the events at these indices, or hands them to their holders.
    pub fn remove(&mut self, indices: Range<usize>) {
        let held = indices.start.min(self.holders.len())..indices.end.min(self.holders.len());
        for (holder, event) in self.holders.drain(held).zip(self.events.drain(indices)) {
            if let Some(holder) = holder {
                *holder.lock() = Some(event);
            }
        }
    }
}

trait AnyQueue: Any + Send + Sync {
    fn end(&self) -> u64;
    fn begin_frame(&mut self);
    fn end_frame(&mut self);
    fn tick_readers(&mut self) -> &mut Vec<(Arc<str>, Cursor)>;
}

impl<T: Resource> AnyQueue for EventQueue<T> {
    fn end(&self) -> u64 {
        self.end()
    }

    fn begin_frame(&mut self) {
        if self.events.is_empty() {
            return;
        }
        let cursors = self.cursors.iter().map(|cursor| cursor.load(Relaxed));
        let keep_from = cursors.fold(self.last_frame.end, u64::min).max(self.first);
        self.remove(0..(keep_from - self.first) as usize);
        self.first = keep_from;

        let backlog = self.last_frame.start.saturating_sub(self.first);
        if backlog > BACKLOG_WARNING && !std::mem::replace(&mut self.warned, true) {
            let event = type_name::<T>();
            crate::warn!("{backlog} events of {event} wait for a system that does not read them");
        }
    }

    fn end_frame(&mut self) {
        self.last_frame = self.last_frame.end..self.end();
    }

    fn tick_readers(&mut self) -> &mut Vec<(Arc<str>, Cursor)> {
        &mut self.tick_readers
    }
}

/// A queue for each type of event.
#[derive(Default)]
pub(crate) struct EventQueues {
    queues: TypeIdMap<RwLock<Box<dyn AnyQueue>>>,
    /// Queues of types that were first met through `&self`, which cannot add to `queues`. They
    /// have no readers, and move over at the end of the frame or when they get one.
    newcomers: Mutex<TypeIdMap<Box<dyn AnyQueue>>>,
}

pub(super) type QueueRef<'a, T> = MappedRwLockReadGuard<'a, EventQueue<T>>;
pub(super) type QueueMut<'a, T> = MappedRwLockWriteGuard<'a, EventQueue<T>>;

impl EventQueues {
    pub(crate) fn register<T: Resource>(&mut self) {
        self.admit_newcomers();
        self.queues.entry(TypeId::of::<T>()).or_insert_with(|| RwLock::new(new_queue::<T>()));
    }

    /// Changes the queue of `T`, making one if there is none.
    pub(super) fn edit<T: Resource>(
        &self,
        edit: impl FnOnce(&mut EventQueue<T>),
    ) -> Result<(), ParamError> {
        if let Some(mut queue) = self.write()? {
            edit(&mut queue);
        } else {
            let mut newcomers = self.newcomers.lock();
            let queue = newcomers.entry(TypeId::of::<T>()).or_insert_with(new_queue::<T>);
            edit((&mut **queue as &mut dyn Any).downcast_mut().expect("it is keyed by its type"));
        }
        Ok(())
    }

    fn admit_newcomers(&mut self) {
        let newcomers = self.newcomers.get_mut();
        if !newcomers.is_empty() {
            self.queues.extend(newcomers.drain().map(|(id, queue)| (id, RwLock::new(queue))));
        }
    }

    /// Drops the events that every reader has seen and whose frame is over.
    pub(crate) fn begin_frame(&mut self) {
        self.queues.values_mut().for_each(|queue| queue.get_mut().begin_frame());
    }

    pub(crate) fn end_frame(&mut self) {
        self.admit_newcomers();
        self.queues.values_mut().for_each(|queue| queue.get_mut().end_frame());
    }

    /// How many events of a type have ever been sent. `None` while a writer holds them.
    pub(crate) fn sent(&self, event: TypeId) -> Option<u64> {
        Some(self.queues.get(&event)?.try_read()?.end())
    }

    /// Counts a reader among those that a backlog records, under the name of its system.
    pub(crate) fn add_tick_reader(&mut self, reader: &Reader, system: &str) {
        let Some(queue) = self.queues.get_mut(&reader.event) else { return };
        let readers = queue.get_mut().tick_readers();
        let mut name = system.to_owned();
        while readers.iter().any(|(taken, _)| **taken == name) {
            name.push('\'');
        }
        readers.push((name.into(), reader.cursor.clone()));
    }

    /// Moves a reader past everything sent so far.
    pub(crate) fn skip(&mut self, reader: &Reader) {
        if let Some(queue) = self.queues.get_mut(&reader.event) {
            reader.cursor.store(queue.get_mut().end(), Relaxed);
        }
    }

    pub(super) fn read<T: Resource>(&self) -> Result<Option<QueueRef<'_, T>>, ParamError> {
        let Some(queue) = self.queues.get(&TypeId::of::<T>()) else { return Ok(None) };
        let guard = queue.try_read().ok_or_else(ParamError::borrowed::<T>)?;
        Ok(RwLockReadGuard::try_map(guard, |queue| (&**queue as &dyn Any).downcast_ref()).ok())
    }

    pub(super) fn write<T: Resource>(&self) -> Result<Option<QueueMut<'_, T>>, ParamError> {
        let Some(queue) = self.queues.get(&TypeId::of::<T>()) else { return Ok(None) };
        let guard = queue.try_write().ok_or_else(ParamError::borrowed::<T>)?;
        let typed =
            RwLockWriteGuard::try_map(guard, |queue| (&mut **queue as &mut dyn Any).downcast_mut());
        Ok(typed.ok())
    }
}

fn new_queue<T: Resource>() -> Box<dyn AnyQueue> {
    Box::new(EventQueue::<T> {
        events: Vec::new(),
        first: 0,
        last_frame: 0..0,
        cursors: Vec::new(),
        tick_readers: Vec::new(),
        holders: Vec::new(),
        identity: Arc::default(),
        warned: false,
    })
}
