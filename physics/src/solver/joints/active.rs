//! Which joints a pass solves, and in which block.

use itertools::Itertools;
use scree_scheduler::Pool;

use super::set::{JOINTS_PER_CHUNK, Joints};
use super::solver_data::Layout;
use crate::shapes::Dim;
use crate::solver::solver_bodies::SolverBodies;

#[derive(Clone, Copy, Debug)]
pub struct ActiveJoint {
    /// The root of its mechanism, if that is solved directly.
    pub root: Option<u32>,
    pub layout: Layout,
    /// Its place among all joints.
    pub joint: u32,
    /// The solver bodies that it moves: one twice, if the other end cannot be moved.
    pub indices: [u32; 2],
}

#[derive(Debug, Default)]
pub struct ActiveJoints {
    /// The joints that have a body to move.
    joints: Vec<(u32, Layout, Option<u32>)>,
    /// For each of them, those bodies.
    bodies: Vec<[u32; 2]>,
    /// Whether they differ in root or in layout.
    is_mixed: bool,
    /// Whether any is swept, and whether one of those has its bodies in two blocks.
    pub any_swept: bool,
    pub crosses_blocks: bool,
    /// By block, sorted by root and layout.
    blocks: Vec<Vec<ActiveJoint>>,
}

impl ActiveJoints {
    /// Lists the joints of the islands whose bodies are `wanted`.
    pub fn draw_up<D: Dim>(&mut self, joints: &Joints<D>, wanted: impl Fn(u32) -> bool) {
        self.joints.clear();
        self.bodies.clear();
        for (index, moved) in joints.moved().iter().enumerate() {
            if let Some(bodies) = moved.filter(|bodies| wanted(bodies[0])) {
                let root = joints.direct(index).map(|mechanism| mechanism.root);
                self.bodies.push(bodies);
                self.joints.push((index as u32, joints.layout(index), root));
            }
        }
        self.is_mixed =
            !self.joints.iter().map(|&(_, layout, root)| (layout.order(), root)).all_equal();
    }

    /// The place of each among all joints.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|&(joint, ..)| joint as usize)
    }

    /// The same, in pieces for parallel work.
    pub fn chunks(
        &self,
    ) -> impl ExactSizeIterator<Item = impl Iterator<Item = usize> + Send> + Send {
        let chunks = self.joints.chunks(JOINTS_PER_CHUNK);
        chunks.map(|joints| joints.iter().map(|&(joint, ..)| joint as usize))
    }

    pub fn len(&self) -> usize {
        self.joints.len()
    }

    /// The bodies that need a solver index, with repeats.
    pub fn bodies(&self) -> &[u32] {
        self.bodies.as_flattened()
    }

    /// Gives each joint to the first block that has one of its bodies, or to that of its root.
    pub fn share_out(&mut self, solver_bodies: &SolverBodies, blocks: usize, pool: Pool) {
        self.blocks.iter_mut().for_each(Vec::clear);
        if !self.joints.is_empty() {
            self.blocks.resize_with(blocks.max(self.blocks.len()), Vec::new);
        }
        (self.any_swept, self.crosses_blocks) = (false, false);
        for (&(joint, layout, root), bodies) in self.joints.iter().zip(&self.bodies) {
            let indices = bodies.map(|body| solver_bodies.index_of(body));
            let first = root.map_or(indices[0].min(indices[1]), |it| solver_bodies.index_of(it));
            let block = solver_bodies.block_of(first);
            self.blocks[block].push(ActiveJoint { root, layout, joint, indices });
            if root.is_none() && !self.crosses_blocks {
                self.any_swept = true;
                self.crosses_blocks = solver_bodies.block_of(indices[0].max(indices[1])) != block;
            }
        }
        if self.is_mixed {
            pool.for_each(self.blocks.iter_mut(), |block| {
                block.sort_unstable_by_key(|it| (it.root, it.layout.order(), it.joint));
            });
        }
    }

    /// The joints of one block: those that are swept, and then each direct mechanism's.
    pub(super) fn of_block(&self, block: usize) -> impl Iterator<Item = &[ActiveJoint]> {
        self.blocks.get(block).into_iter().flat_map(|block| block.chunk_by(|a, b| a.root == b.root))
    }
}
