//! Geometric stiffness (Tournier, Nesme, Gilles and Faure, 2015).
//!
//! A force F on an arm r turns a body back like a spring of stiffness F r. Where that would swing
//! it faster than the sub-steps, the body gets just enough more inertia for the pass to be stable
//! (after Andrews, Teichmann and Kry, 2017). Refinement and the direct solve come first, so this
//! acts only on a net that cannot afford the one, or under a pull that cannot be met.

use scree_scheduler::Pool;

use super::active::ActiveJoints;
use super::set::Joints;
use super::sim::JointSim;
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
    /// By piece of parallel work: solver indices, each with what a joint adds to its swing.
    shares: Vec<Vec<(u32, f32)>>,
    /// By solver index: the square of its swing.
    swings: Vec<f32>,
    /// The solver indices that swing too fast.
    unstable: Vec<u32>,
}

impl Stiffening {
    pub fn apply<D: Dim>(
        &mut self,
        (active, joints): (&ActiveJoints, &Joints<D>),
        geometry: &Geometry<D>,
        bodies: &mut SolverBodies,
        seconds: f32,
        pool: Pool,
    ) {
        if active.len() == 0 {
            return;
        }
        self.shares.resize_with(self.shares.len().max(active.pieces().len()), Vec::new);
        let unchanged = &*bodies;
        pool.for_each(active.pieces().zip(&mut self.shares), |(piece, shares)| {
            let swept = piece.filter(|&joint| joints.direct(joint).is_none());
            // A body that its joint keeps from turning does not swing.
            for sim in swept.map(|it| &joints.sims[it]).filter(|it| !it.data.layout.is_aligned) {
                for side in 0..2 {
                    shares.extend(share(sim, side, geometry, unchanged, seconds));
                }
            }
        });

        self.swings.clear();
        self.swings.resize(bodies.len(), 0.0);
        for shares in &mut self.shares {
            for (index, share) in shares.drain(..) {
                let swing = &mut self.swings[index as usize];
                let was_stable = *swing <= MAX_SWING;
                *swing += share;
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

/// The solver index of one of a joint's bodies, and what the joint adds to the square of its swing.
#[inline(always)]
fn share<D: Dim>(
    sim: &JointSim<D>,
    side: usize,
    geometry: &Geometry<D>,
    bodies: &SolverBodies,
    seconds: f32,
) -> Option<(u32, f32)> {
    let body = Some(sim.bodies[side]).filter(|&body| geometry.is_awake_dynamic(body))?;
    let force = sim.warm_start.force.value.get::<D::Vector>() * (seconds * seconds);
    let (index, arm) = (bodies.index_of(body), sim.arm(side, geometry).get::<D::Vector>());
    let columns = &bodies.inverse_masses[index as usize].inverse_inertia;
    let trace: f32 = (0..D::Angular::LEN).map(|axis| columns[axis].0[axis]).sum();
    let squared = force.length_squared() * arm.length_squared();
    if squared * trace * trace <= NEGLIGIBLE * NEGLIGIBLE {
        return None;
    }
    // Turning about the arm itself meets no stiffness.
    let mut axial = 0.0;
    if D::AXES == 3 && geometry.flags[body as usize].has(Flags::PRECESSES) {
        let along = D::about(D::rotate(geometry.rotations[body as usize], arm));
        let spin = D::Angular::from_fn(|axis| columns[axis].get::<D::Angular>().dot(along));
        axial = spin.dot(along) / arm.length_squared();
    } else if D::AXES == 3 {
        axial = trace / 3.0;
    }
    Some((index, squared.sqrt() * max(trace - axial, 0.0) / (D::AXES - 1) as f32))
}
