//! Getting results out of a job, in order.

use scree_scheduler::{CommandQueue, Commands, EventWriter};

/// Where a parallel job's results go, in the order in which one thread would have made them.
///
/// Each piece of the job writes to a [`Buffer`](Self::Buffer) of its own, which the system keeps
/// between its runs.
///
/// | Outlet | The job is given |
/// |---|---|
/// | `&mut Commands` | a `&mut CommandQueue` |
/// | `&mut EventWriter<T>`, `&mut Vec<T>` | a `&mut Vec<T>`, to push to |
/// | a pair of outlets | a pair of their buffers |
pub trait Outlet {
    /// What one piece of the job writes to.
    type Buffer: Default + Send + Sync + 'static;

    /// Takes all that is in `buffer`, and leaves it its memory.
    fn receive(&mut self, buffer: &mut Self::Buffer);
}

impl Outlet for CommandQueue {
    type Buffer = Self;

    fn receive(&mut self, buffer: &mut Self) {
        self.append(buffer);
    }
}

impl Outlet for Commands<'_> {
    type Buffer = CommandQueue;

    fn receive(&mut self, buffer: &mut CommandQueue) {
        self.append(buffer);
    }
}

impl<T: Send + Sync + 'static> Outlet for EventWriter<'_, T> {
    type Buffer = Vec<T>;

    fn receive(&mut self, buffer: &mut Vec<T>) {
        self.extend(buffer.drain(..));
    }
}

impl<T: Send + Sync + 'static> Outlet for Vec<T> {
    type Buffer = Self;

    fn receive(&mut self, buffer: &mut Self) {
        self.append(buffer);
    }
}

impl<O: Outlet> Outlet for &mut O {
    type Buffer = O::Buffer;

    fn receive(&mut self, buffer: &mut O::Buffer) {
        O::receive(self, buffer);
    }
}

impl<A: Outlet, B: Outlet> Outlet for (A, B) {
    type Buffer = (A::Buffer, B::Buffer);

    fn receive(&mut self, (a, b): &mut Self::Buffer) {
        self.0.receive(a);
        self.1.receive(b);
    }
}
