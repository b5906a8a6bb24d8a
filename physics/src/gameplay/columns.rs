//! The bodies as arrays.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::must_cast_slice;
use hecs::Entity;

use super::Body;
use crate::bodies::BodyView;
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;

/// Every body's state by index, for work that no job fits. `Bodies::columns` gives it.
///
/// An index holds from one `BeginTick` or import to the next; do not keep it longer. Some indices
/// are vacant: there [`body`](Self::body) is `None`, and the columns hold nothing of meaning.
#[derive(Clone, Copy)]
pub struct Columns<'a, D: Dim> {
    pub(crate) view: BodyView<'a, D>,
}

impl<'a, D: Dim> Columns<'a, D> {
    /// The length of every column, vacant indices included.
    pub fn len(self) -> usize {
        self.view.geometry.len()
    }

    /// Whether the columns have no length.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The index of an entity's body.
    #[inline]
    pub fn index_of(self, entity: Entity) -> Option<usize> {
        self.view.geometry.index_of(entity)
    }

    /// The body at an index.
    #[inline]
    pub fn body(self, index: usize) -> Option<Body<'a, D>> {
        let flags = self.view.geometry.flags.get(index)?;
        (!flags.is_vacant()).then_some(Body::new(self.view, index))
    }

    /// The index of each body that is awake, in rising order.
    pub fn awake(self) -> impl Iterator<Item = usize> + 'a {
        itertools::merge(self.view.geometry.awake.iter(), self.view.geometry.parked.iter())
    }

    /// Each body's entity.
    pub fn entities(self) -> &'a [Entity] {
        &self.view.geometry.entities
    }

    /// Each body's centre of mass.
    pub fn centres(self) -> Column<'a, D::Vector> {
        Column(must_cast_slice(&self.view.geometry.bounding_spheres), PhantomData)
    }

    /// Each body's rotation.
    pub fn rotations(self) -> &'a [D::Rotation] {
        &self.view.geometry.rotations
    }

    /// The velocity of each body's centre of mass.
    pub fn velocities(self) -> Column<'a, D::Vector> {
        Column(must_cast_slice(&self.view.motion.linear), PhantomData)
    }

    /// Each body's spin.
    pub fn angular_velocities(self) -> Column<'a, D::Angular> {
        Column(must_cast_slice(&self.view.motion.angular), PhantomData)
    }
}

/// A slice of vectors, in whatever packing suits the solver. Reading it copies nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a, V>(&'a [Quad], PhantomData<V>);

impl<'a, V: Coordinates> Column<'a, V> {
    /// How many values there are.
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// One value. Panics if `index` is out of range.
    #[inline]
    pub fn at(self, index: usize) -> V {
        self.0[index].get()
    }

    /// A part of the column. Panics if `range` is out of range.
    pub fn slice(self, range: Range<usize>) -> Self {
        Self(&self.0[range], PhantomData)
    }

    /// The values, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = V> + 'a {
        self.0.iter().map(|quad| quad.get())
    }

    /// Parts of `size` values, the last maybe shorter, to share out with `Pool::for_each`. Panics
    /// if `size` is 0.
    pub fn chunks(self, size: usize) -> impl ExactSizeIterator<Item = Self> {
        self.0.chunks(size).map(|chunk| Self(chunk, PhantomData))
    }
}
