//! Both tables of columns at once.

use super::{Geometry, Motion};
use crate::shapes::Dim;

/// Every column, to read.
#[derive(Clone, Copy)]
pub struct BodyView<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
}

/// Every column, to write.
pub struct BodyViewMut<'a, D: Dim> {
    pub geometry: &'a mut Geometry<D>,
    pub motion: &'a mut Motion<D>,
}

impl<D: Dim> BodyViewMut<'_, D> {
    #[inline(always)]
    pub fn read(&self) -> BodyView<'_, D> {
        BodyView { geometry: self.geometry, motion: self.motion }
    }

    /// Asks for all of a body that is about to join or leave.
    pub fn prefetch(&self, body: usize) {
        self.geometry.prefetch(body);
        self.motion.prefetch(body);
    }

    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.geometry.swap(a, b);
        self.motion.swap(a, b);
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.geometry.truncate(len);
        self.motion.truncate(len);
    }
}
