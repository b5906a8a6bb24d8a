//! The velocities that the solver is about to change, from which a hit's speed is told.

use scree_scheduler::Pool;

use crate::bodies::{CHUNK, Geometry, Motion, ones};
use crate::math::{Coordinates, Xyz};
use crate::shapes::Dim;

/// By awake body: its velocity and its spin.
#[derive(Default)]
pub struct StartVelocities(Vec<[Xyz; 2]>);

impl StartVelocities {
    pub fn note<D: Dim>(&mut self, geometry: &Geometry<D>, motion: &Motion<D>, pool: Pool) {
        self.0.resize(geometry.len(), [Xyz::ZERO; 2]);
        let chunks = self.0.chunks_mut(CHUNK).zip(geometry.awake.chunks()).enumerate();
        geometry.select_pool(pool).for_each(chunks, |(chunk, (noted, awake))| {
            for at in ones(awake) {
                let body = chunk * CHUNK + at;
                noted[at] = [motion.linear[body].velocity, motion.angular[body].velocity];
            }
        });
    }

    /// That of the point of a body that is at `point`.
    pub fn at<D: Dim>(&self, geometry: &Geometry<D>, body: usize, point: D::Vector) -> D::Vector {
        let noted = self.0.get(body).filter(|_| geometry.awake.contains(body));
        noted.map_or(D::Vector::ZERO, |[linear, angular]| {
            linear.get::<D::Vector>() + D::spin_at(angular.get(), point - geometry.centre(body))
        })
    }
}
