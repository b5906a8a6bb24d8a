//! Keeping once what many bodies share.

use std::collections::HashMap;
use std::sync::Arc;

/// A table of shared values, each once.
#[derive(Clone, Debug)]
pub struct Shared<T> {
    pub values: Vec<Arc<T>>,
    /// By address. It is only looked up in, so no order comes from it.
    pub places: HashMap<usize, u32>,
    pub last: u32,
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self { values: Vec::new(), places: HashMap::new(), last: 0 }
    }
}

impl<T> Shared<T> {
    /// Where `value` is in the table, once it has been added if it is new.
    #[inline]
    pub fn place(&mut self, value: &Arc<T>) -> u32 {
        // Like bodies come in runs.
        if !self.values.get(self.last as usize).is_some_and(|last| Arc::ptr_eq(last, value)) {
            self.last = *self.places.entry(Arc::as_ptr(value).addr()).or_insert_with(|| {
                self.values.push(value.clone());
                self.values.len() as u32 - 1
            });
        }
        self.last
    }
}
