//! Which joints a pass solves, and in which block.

use super::{JointKind, Joints};
use crate::bodies::Geometry;
use crate::shapes::Dim;
use crate::solver::solver_bodies::SolverBodies;

/// A joint, and the solver indices that it moves: one twice, if the other end cannot be moved.
pub type ActiveJoint = (u32, [u32; 2]);

#[derive(Debug, Default)]
pub struct ActiveJoints {
    /// The joints that have a body to move.
    joints: Vec<(u32, JointKind)>,
    /// For each of them, those bodies.
    bodies: Vec<[u32; 2]>,
    /// By block, then by kind.
    blocks: Vec<[Vec<ActiveJoint>; JointKind::ALL.len()]>,
}

impl ActiveJoints {
    /// Lists the joints that move a body which is `wanted`.
    pub fn draw_up<D: Dim>(
        &mut self,
        joints: &Joints<D>,
        geometry: &Geometry<D>,
        wanted: impl Fn(u32) -> bool,
    ) {
        self.joints.clear();
        self.bodies.clear();
        for (index, sim) in (0..).zip(&joints.sims).filter(|(_, sim)| !sim.broken) {
            let [a, b] = sim.bodies;
            self.bodies.push(
                match sim.bodies.map(|body| geometry.is_awake_dynamic(body) && wanted(body)) {
                    [true, true] => [a, b],
                    [true, false] => [a, a],
                    [false, true] => [b, b],
                    [false, false] => continue,
                },
            );
            self.joints.push((index, sim.def.kind));
        }
    }

    /// The place of each among all joints.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|&(joint, _)| joint as usize)
    }

    pub fn len(&self) -> usize {
        self.joints.len()
    }

    /// The bodies that need a solver index, with repeats.
    pub fn bodies(&self) -> &[u32] {
        self.bodies.as_flattened()
    }

    /// Gives each joint to the first block that has one of its bodies.
    pub fn share_out(&mut self, solver_bodies: &SolverBodies, blocks: usize) {
        self.blocks.iter_mut().flatten().for_each(Vec::clear);
        if !self.joints.is_empty() {
            self.blocks.resize_with(blocks.max(self.blocks.len()), Default::default);
        }
        for (&(joint, kind), bodies) in self.joints.iter().zip(&self.bodies) {
            let indices = bodies.map(|body| solver_bodies.index_of(body));
            let block = solver_bodies.block_of(indices[0].min(indices[1]), blocks);
            self.blocks[block][kind as usize].push((joint, indices));
        }
    }

    /// The joints of one block, kind by kind.
    pub(super) fn of_block(
        &self,
        block: usize,
    ) -> impl Iterator<Item = (JointKind, &[ActiveJoint])> {
        let lists = self.blocks.get(block).into_iter().flatten();
        JointKind::ALL.into_iter().zip(lists.map(Vec::as_slice))
    }
}
