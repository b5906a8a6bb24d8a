//! Where each body of a `repeat` starts.

use crate::components::{Transform, Velocity};
use crate::math::{Coordinates, Random};
use crate::shapes::Dim;

/// Where the entities of one table start. Most tables make one, and need no room for a lattice.
#[derive(Clone)]
pub(super) enum Places<D: Dim> {
    One(Transform<D>, Velocity<D>),
    Many(Box<Lattice<D>>),
}

impl<D: Dim> Places<D> {
    pub fn at(transform: Transform<D>) -> Self {
        Self::One(transform, Velocity::ZERO)
    }

    pub fn len(&self) -> usize {
        self.lattice().len()
    }

    pub fn lattice(&self) -> Lattice<D> {
        match *self {
            Self::One(corner, velocity) => Lattice { velocity, ..Lattice::single(corner) },
            Self::Many(ref lattice) => Lattice::clone(lattice),
        }
    }
}

/// A grid of starting places. A single entity is a lattice of one.
#[derive(Clone)]
pub(super) struct Lattice<D: Dim> {
    pub corner: Transform<D>,
    pub velocity: Velocity<D>,
    /// 1 along an axis that the dimension lacks.
    pub count: [usize; 3],
    pub spacing: D::Vector,
    pub jitter: D::Vector,
    pub velocity_jitter: D::Vector,
    pub seed: u64,
}

impl<D: Dim> Lattice<D> {
    pub fn single(corner: Transform<D>) -> Self {
        let zero = D::Vector::ZERO;
        Self {
            corner,
            velocity: Velocity::ZERO,
            count: [1; 3],
            spacing: zero,
            jitter: zero,
            velocity_jitter: zero,
            seed: 0,
        }
    }

    /// Saturates, so that a count from a file can be held against a limit.
    pub fn len(&self) -> usize {
        self.count.into_iter().fold(1, usize::saturating_mul)
    }

    /// How many pairs [`Self::neighbours`] gives.
    pub fn neighbour_count(&self) -> usize {
        self.count.into_iter().map(|along| self.len() / along * (along - 1)).sum()
    }

    /// Each place with the next along each axis, by their indices.
    pub fn neighbours(&self) -> impl Iterator<Item = [usize; 2]> {
        let axes = self.count.into_iter().zip(self.strides());
        (0..self.len()).flat_map(move |index| {
            let has_next =
                move |&(along, stride): &(usize, usize)| index / stride % along + 1 < along;
            axes.clone().filter(has_next).map(move |(_, stride)| [index, index + stride])
        })
    }

    /// The index of the place that is nearest to `point`, before any jitter.
    pub fn nearest(&self, point: D::Vector) -> usize {
        let offset = point - self.corner.position;
        // The cast saturates, and takes the NaN of a spacing of 0 to the first place.
        let steps = |axis| (offset.axis(axis) / self.spacing.axis(axis) + 0.5) as usize;
        (0..D::AXES).map(|axis| steps(axis).min(self.count[axis] - 1) * self.strides()[axis]).sum()
    }

    fn strides(&self) -> [usize; 3] {
        [1, self.count[0], self.count[0] * self.count[1]]
    }

    /// Along x first, then y.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Transform<D>, Velocity<D>)> {
        let [along_x, along_y, _] = self.count;
        let mut random = Random::new(self.seed);
        let mut scatter = move |most: D::Vector| {
            D::Vector::from_fn(|axis| most.axis(axis) * random.between(-1.0, 1.0))
        };
        (0..self.len()).map(move |index| {
            let cell = [index % along_x, index / along_x % along_y, index / (along_x * along_y)];
            let step = self.spacing.times(D::Vector::from_fn(|axis| cell[axis] as f32));
            let position = self.corner.position + step + scatter(self.jitter);
            let linear = self.velocity.linear + scatter(self.velocity_jitter);
            (Transform { position, ..self.corner }, Velocity { linear, ..self.velocity })
        })
    }
}
