//! Geometric stiffness (Tournier, Nesme, Gilles and Faure, 2015).
//!
//! A force F on an arm r turns a body back like a spring of stiffness F r. Where that would swing
//! it faster than the sub-steps, the body gets just enough more inertia for the pass to be stable
//! (after Andrews, Teichmann and Kry, 2017). Refinement and the direct solve come first, so this
//! acts only on a net that cannot afford the one, or under a pull that cannot be met.

use super::active::ActiveJoints;
use super::set::Joints;
use crate::bodies::{Flags, Geometry};
use crate::math::{Coordinates, Quad, max};
use crate::shapes::Dim;
use crate::solver::solver_bodies::SolverBodies;

/// The most that the square of the angle of that swing in a sub-step may be. It is stable up to 4,
/// and the force may grow within the pass.
const MAX_SWING: f32 = 1.0;
/// A joint whose share of that is surely less is not counted.
const NEGLIGIBLE: f32 = 0.02;

#[derive(Debug, Default)]
pub struct Stiffening {
    /// By solver index: the square of its swing.
    swings: Vec<f32>,
    /// The solver indices that swing too fast.
    unstable: Vec<u32>,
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
        if active.len() > 0 {
            self.swings.clear();
            self.swings.resize(bodies.len(), 0.0);
        }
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
                let mut axial = 0.0;
                if D::AXES == 3 && geometry.flags[body as usize].has(Flags::PRECESSES) {
                    let along = D::about(D::rotate(geometry.rotations[body as usize], arm));
                    let spin =
                        D::Angular::from_fn(|axis| columns[axis].get::<D::Angular>().dot(along));
                    axial = spin.dot(along) / arm.length_squared();
                } else if D::AXES == 3 {
                    axial = trace / 3.0;
                }
                let swing = &mut self.swings[index as usize];
                let was_stable = *swing <= MAX_SWING;
                *swing += squared.sqrt() * max(trace - axial, 0.0) / (D::AXES - 1) as f32;
                if was_stable && *swing > MAX_SWING {
                    self.unstable.push(index);
                }
            }
        }
        for index in self.unstable.drain(..).map(|index| index as usize) {
            for column in &mut bodies.inverse_masses[index].inverse_inertia {
                *column = Quad(column.0.map(|number| number * (MAX_SWING / self.swings[index])));
            }
        }
    }
}
