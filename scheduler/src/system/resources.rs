//! The values that belong to no entity.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::Arc;

use hecs::TypeIdMap;
use parking_lot::{MappedRwLockReadGuard, MappedRwLockWriteGuard};
use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use send_wrapper::SendWrapper;

use super::event_queue::{EventQueue, EventQueues};
use super::{FrameEvents, NonSend, NonSendMut, ParamError, Res, ResMut, Resource};
use crate::graph::TypeKey;
use crate::{Pool, WorkerPool};

/// The lock is only ever tried, never waited for: it is a borrow check that threads can share.
type Cell = RwLock<Box<dyn Any + Send + Sync>>;

/// One value of each type, and the events.
///
/// Borrows go through `&self` and are checked at run time, so several can be held at once.
#[derive(Default)]
pub struct Resources {
    cells: TypeIdMap<Cell>,
    pub(crate) events: EventQueues,
    pub(crate) workers: Option<Arc<WorkerPool>>,
}

impl Resources {
    /// Stores `value`, and returns the one it replaces.
    pub fn insert<T: Resource>(&mut self, value: T) -> Option<T> {
        let old = self.cells.insert(TypeId::of::<T>(), RwLock::new(Box::new(value)))?;
        old.into_inner().downcast().ok().map(|old| *old)
    }

    /// Stores a value that cannot leave this thread, for [`NonSend`] and [`NonSendMut`].
    ///
    /// While it is there, dropping the resources on another thread panics.
    pub fn insert_non_send<T: 'static>(&mut self, value: T) {
        self.cells.insert(TypeId::of::<T>(), RwLock::new(Box::new(SendWrapper::new(value))));
    }

    /// Takes the resource out.
    pub fn remove<T: Resource>(&mut self) -> Option<T> {
        self.take(TypeId::of::<T>())
    }

    /// Takes a `!Send` resource out. Panics on another thread than the one that inserted it.
    pub fn remove_non_send<T: 'static>(&mut self) -> Option<T> {
        self.take(TypeId::of::<T>()).map(SendWrapper::take)
    }

    /// Whether the resource exists.
    pub fn contains<T: 'static>(&self) -> bool {
        self.contains_id(TypeId::of::<T>())
    }

    /// Borrows the resource, if it exists. Panics if it is borrowed mutably.
    #[track_caller]
    pub fn get<T: Resource>(&self) -> Option<Res<'_, T>> {
        or_panic(self.try_get())
    }

    /// Borrows the resource mutably, if it exists. Panics if it is borrowed.
    #[track_caller]
    pub fn get_mut<T: Resource>(&self) -> Option<ResMut<'_, T>> {
        or_panic(self.try_get_mut())
    }

    /// Like [`get_mut`](Self::get_mut) for a `!Send` resource. Also panics on the wrong thread.
    #[track_caller]
    pub fn get_non_send_mut<T: 'static>(&self) -> Option<NonSendMut<'_, T>> {
        or_panic(self.try_get_non_send_mut())
    }

    /// Sends an event to every reader of its type. Panics while those events are borrowed.
    #[track_caller]
    pub fn send_event<T: Resource>(&self, event: T) {
        or_panic(self.events.edit(|queue| queue.events.push(event)));
        tracing::debug!(target: "scree_scheduler", "the event {} is sent", TypeKey::of::<T>());
    }

    /// Drops every event of this type, read or not. Panics while they are borrowed.
    #[track_caller]
    pub fn clear_events<T: Resource>(&self) {
        or_panic(self.events.edit(EventQueue::<T>::clear));
    }

    /// The events of the last whole frame. Panics while a writer holds them.
    #[track_caller]
    pub fn events<T: Resource>(&self) -> FrameEvents<'_, T> {
        FrameEvents(or_panic(self.events.read::<T>()))
    }

    /// The schedule's workers.
    pub fn pool(&self) -> Pool<'_> {
        self.workers.as_deref().map_or(Pool::serial(), WorkerPool::handle)
    }

    #[inline]
    pub(crate) fn contains_id(&self, id: TypeId) -> bool {
        self.cells.contains_key(&id)
    }

    /// A borrow that needs no check.
    pub(crate) fn exclusive<T: Resource>(&mut self) -> Option<&mut T> {
        self.cells.get_mut(&TypeId::of::<T>())?.get_mut().downcast_mut()
    }

    pub(super) fn try_get<T: Resource>(&self) -> Result<Option<Res<'_, T>>, ParamError> {
        Ok(self.read::<T, T>()?.map(Res))
    }

    pub(super) fn try_get_mut<T: Resource>(&self) -> Result<Option<ResMut<'_, T>>, ParamError> {
        Ok(self.write::<T, T>()?.map(ResMut))
    }

    pub(super) fn try_get_non_send<T: 'static>(
        &self,
    ) -> Result<Option<NonSend<'_, T>>, ParamError> {
        let Some(wrapper) = self.read::<T, SendWrapper<T>>()? else { return Ok(None) };
        check_thread(&wrapper)?;
        Ok(Some(NonSend(MappedRwLockReadGuard::map(wrapper, |wrapper| &**wrapper))))
    }

    pub(super) fn try_get_non_send_mut<T: 'static>(
        &self,
    ) -> Result<Option<NonSendMut<'_, T>>, ParamError> {
        let Some(wrapper) = self.write::<T, SendWrapper<T>>()? else { return Ok(None) };
        check_thread(&wrapper)?;
        Ok(Some(NonSendMut(MappedRwLockWriteGuard::map(wrapper, |wrapper| &mut **wrapper))))
    }

    #[inline]
    fn read<Key: 'static, Stored: 'static>(
        &self,
    ) -> Result<Option<MappedRwLockReadGuard<'_, Stored>>, ParamError> {
        let Some(cell) = self.cells.get(&TypeId::of::<Key>()) else { return Ok(None) };
        let guard = cell.try_read().ok_or_else(ParamError::borrowed::<Key>)?;
        Ok(RwLockReadGuard::try_map(guard, |value| value.downcast_ref()).ok())
    }

    #[inline]
    fn write<Key: 'static, Stored: 'static>(
        &self,
    ) -> Result<Option<MappedRwLockWriteGuard<'_, Stored>>, ParamError> {
        let Some(cell) = self.cells.get(&TypeId::of::<Key>()) else { return Ok(None) };
        let guard = cell.try_write().ok_or_else(ParamError::borrowed::<Key>)?;
        Ok(RwLockWriteGuard::try_map(guard, |value| value.downcast_mut()).ok())
    }

    fn take<Stored: 'static>(&mut self, id: TypeId) -> Option<Stored> {
        if !self.cells.get_mut(&id)?.get_mut().is::<Stored>() {
            return None;
        }
        self.cells.remove(&id)?.into_inner().downcast().ok().map(|value| *value)
    }
}

fn check_thread<T>(wrapper: &SendWrapper<T>) -> Result<(), ParamError> {
    if wrapper.valid() { Ok(()) } else { Err(ParamError::WrongThread(type_name::<T>())) }
}

#[track_caller]
pub(super) fn or_panic<T>(borrow: Result<T, ParamError>) -> T {
    match borrow {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources").field("len", &self.cells.len()).finish_non_exhaustive()
    }
}
