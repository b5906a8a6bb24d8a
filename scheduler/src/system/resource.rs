//! What can be a resource.

/// Any type that threads can share is a resource, or an event.
pub trait Resource: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Resource for T {}
