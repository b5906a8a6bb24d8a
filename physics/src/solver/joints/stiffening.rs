//! Geometric stiffness (Tournier, Nesme, Gilles and Faure, 2015).
//!
//! A force F on an arm r turns a body back like a spring of stiffness F r. Where that would swing
//! it faster than the sub-steps, the body gets just enough more inertia for the pass to be stable
//! (after Andrews, Teichmann and Kry, 2017). Refinement and the direct solve come first, so this
//! acts only on a net that cannot afford the one, or under a pull that cannot be met.

use super::active::ActiveJoints;
use super::set::Joints;
use crate::bodies::Geometry;
use crate::math::{Coordinates, Quad};
use crate::shapes::Dim;
use crate::solver::solver_bodies::SolverBodies;

/// The most that the square of the angle of that swing in a sub-step may be. It is stable up to 4,
/// and the force may grow within the pass.
const MAX_SWING: f32 = 1.0;
/// A joint whose share of that is surely less is not counted.
const NEGLIGIBLE: f32 = 0.02;

#[derive(Debug, Default)]
pub struct Stiffening {
    /// A solver index, and one joint's share of the square of its swing.
    swings: Vec<(u32, f32)>,
}

impl Stiffening {
    pub fn apply<D: Dim>(
        &mut self,
        active: &ActiveJoints,
        joints: &Joints<D>,
        geometry: &Geometry<D>,
        bodies: &mut SolverBodies,
        seconds: f32,
    ) {
        self.swings.clear();
        for sim in active
            .joints()
            .filter(|&joint| joints.direct(joint).is_none())
            .map(|joint| &joints.sims[joint])
        {
            // A body that its joint keeps from turning does not swing.
            if sim.data.layout.is_aligned {
                continue;
            }
            let force = sim.warm_start.force.value.get::<D::Vector>() * (seconds * seconds);
            for (side, body) in sim
                .bodies
                .into_iter()
                .enumerate()
                .filter(|&(_, body)| geometry.is_awake_dynamic(body))
            {
                let (index, arm) =
                    (bodies.index_of(body), sim.arm(side, geometry).get::<D::Vector>());
                let columns = &bodies.inverse_masses[index as usize].inverse_inertia;
                let trace: f32 = (0..D::Angular::LEN).map(|axis| columns[axis].0[axis]).sum();
                let squared = force.length_squared() * arm.length_squared();
                if squared * trace * trace <= NEGLIGIBLE * NEGLIGIBLE {
                    continue;
                }
                // Turning about the arm itself meets no stiffness.
                let along =
                    D::about(D::rotate(geometry.rotations[body as usize], arm) / arm.length());
                let axial =
                    D::Angular::from_fn(|axis| columns[axis].get::<D::Angular>().dot(along))
                        .dot(along);
                self.swings.push((index, squared.sqrt() * (trace - axial) / (D::AXES - 1) as f32));
            }
        }
        self.swings.sort_unstable_by_key(|&(index, swing)| (index, swing.to_bits()));
        for shares in self.swings.chunk_by(|a, b| a.0 == b.0) {
            let swing: f32 = shares.iter().map(|share| share.1).sum();
            if swing > MAX_SWING {
                for column in &mut bodies.inverse_masses[shares[0].0 as usize].inverse_inertia {
                    *column = Quad(column.0.map(|number| number * (MAX_SWING / swing)));
                }
            }
        }
    }
}
