//! One value of a game's state, with its type erased.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::TypeKey;

#[derive(Clone)]
pub(crate) struct StateValue(Arc<Inner>);

struct Inner {
    state: TypeKey,
    name: String,
    value: Box<dyn Any + Send + Sync>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl StateValue {
    pub fn new<S: PartialEq + fmt::Debug + Send + Sync + 'static>(value: S) -> Self {
        Self(Arc::new(Inner {
            state: TypeKey::of::<S>(),
            name: format!("{value:?}"),
            value: Box::new(value),
            equals: |a, b| a.downcast_ref::<S>() == b.downcast_ref::<S>(),
        }))
    }

    pub fn state(&self) -> TypeKey {
        self.0.state
    }

    /// Panics if it is a value of another type.
    pub fn get<S: 'static>(&self) -> &S {
        self.0.value.downcast_ref().expect("a machine is given only its own states")
    }

    /// Whether the two can never be current together.
    pub fn excludes(&self, other: &Self) -> bool {
        self.0.state == other.0.state && self != other
    }
}

impl PartialEq for StateValue {
    fn eq(&self, other: &Self) -> bool {
        (self.0.equals)(&*self.0.value, &*other.0.value)
    }
}

impl Eq for StateValue {}

impl Hash for StateValue {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.state.hash(hasher);
    }
}

impl fmt::Debug for StateValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)
    }
}
