//! The `repeat` key of a body.

use crate::bodies::Part;
use crate::config::{At, Mistake, NonNegative, Numbers, bounded, table};
use crate::math::{Aabb, Coordinates, Pose};
use crate::scene::lattice::Lattice;
use crate::shapes::Dim;

bounded! {
    Count(whole u32) = 1, u32::MAX, "a whole number from 1 to world.max_bodies";
}

table! {
    /// Makes the body a lattice, whose lowest corner is its position.
    pub(super) struct RepeatTable {
        /// How many there are along each axis.
        count: Option<Vec<Count>>,
        /// One number, or one for each axis. By default the bodies' bounds just touch.
        spacing: Option<Numbers<NonNegative>>,
        /// The most that each position strays, either way, along each axis.
        jitter: Option<Numbers<NonNegative>>,
        /// The most that each velocity strays, either way, along each axis.
        velocity_jitter: Option<Numbers<NonNegative>>,
    }
}

impl RepeatTable {
    /// Spreads a lattice of one.
    pub fn apply<D: Dim>(
        &self,
        lattice: &mut Lattice<D>,
        parts: &[Part<D>],
    ) -> Result<(), Mistake> {
        if let Some(counts) = &self.count {
            if counts.len() != D::AXES {
                let allowed = format!("a list of {0} whole numbers in {0}D", D::AXES);
                return Err(Mistake::must_be(allowed).at("count"));
            }
            lattice.count = [0, 1, 2].map(|axis| counts.get(axis).map_or(1, |n| n.0 as usize));
        }
        lattice.spacing = match &self.spacing {
            Some(spacing) => each_axis(spacing).at("spacing")?,
            None => extent(parts, lattice.corner.rotation),
        };
        let jitter = |most: &Option<_>| most.as_ref().map_or(Ok(D::Vector::ZERO), each_axis);
        lattice.jitter = jitter(&self.jitter).at("jitter")?;
        lattice.velocity_jitter = jitter(&self.velocity_jitter).at("velocity_jitter")?;
        Ok(())
    }
}

fn each_axis<C: Coordinates>(written: &Numbers<NonNegative>) -> Result<C, Mistake> {
    written.spread(C::LEN).map(|along| C::from_fn(|axis| along(axis).0))
}

fn extent<D: Dim>(parts: &[Part<D>], rotation: D::Rotation) -> D::Vector {
    let origin = Pose { position: D::Vector::ZERO, rotation };
    let bounds = parts.iter().map(|part| part.shape.aabb(&origin.pose(&part.offset)));
    bounds.fold(Aabb::empty(), |all, one| all.union(&one)).half_size() * 2.0
}
