//! Which joints a pass solves, and in which block.

use itertools::izip;
use scree_scheduler::Pool;

use super::set::{JOINTS_PER_CHUNK, Joints};
use crate::shapes::Dim;
use crate::solver::solver_bodies::SolverBodies;

/// All joints are cut into no more pieces than this, since each piece has a list for each block.
const MOST_PIECES: usize = 16;

/// Joints that are alike share batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    /// One more than the root of its mechanism, if that is solved directly; otherwise zero.
    mechanism: u32,
    layout: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct ActiveJoint {
    pub likeness: Likeness,
    /// Its place among all joints.
    pub joint: u32,
    /// The solver bodies that it moves: one twice, if the other end cannot be moved.
    pub indices: [u32; 2],
}

/// The active joints among a run of all joints: one piece of parallel work.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Piece {
    joints: Vec<u32>,
    /// The same, by block.
    blocks: Vec<Vec<ActiveJoint>>,
    any_swept: bool,
}

#[derive(Debug, Default)]
pub struct ActiveJoints {
    pieces: Vec<Piece>,
    /// By joint: its block. Only those of active joints mean anything.
    pub(in crate::solver) homes: Vec<u32>,
}

impl ActiveJoints {
    /// Lists the joints of the islands whose bodies are `wanted`.
    pub fn draw_up<D: Dim>(
        &mut self,
        joints: &Joints<D>,
        wanted: impl Fn(u32) -> bool + Sync,
        pool: Pool,
    ) {
        self.homes.resize(joints.moved().len(), 0);
        let len = self.piece_len();
        self.pieces.resize_with(self.homes.len().div_ceil(len), Piece::default);
        let pieces = izip!(&mut self.pieces, joints.moved().chunks(len), (0..).step_by(len));
        pool.for_each(pieces, |(piece, moved, first)| {
            let active =
                moved.iter().zip(first..).filter(|(it, _)| it.is_some_and(|it| wanted(it[0])));
            piece.joints.clear();
            piece.joints.extend(active.map(|(_, joint): (_, u32)| joint));
        });
    }

    fn piece_len(&self) -> usize {
        self.homes.len().div_ceil(MOST_PIECES).max(JOINTS_PER_CHUNK)
    }

    /// The place of each among all joints.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.pieces().flatten()
    }

    /// The same, in pieces for parallel work.
    pub fn pieces(
        &self,
    ) -> impl ExactSizeIterator<Item = impl Iterator<Item = usize> + Send> + Send {
        self.pieces.iter().map(|piece| piece.joints.iter().map(|&joint| joint as usize))
    }

    pub fn len(&self) -> usize {
        self.pieces.iter().map(|piece| piece.joints.len()).sum()
    }

    /// The bodies that need a solver index, with repeats, in pieces that are not empty.
    pub fn bodies<D: Dim>(
        &self,
        joints: &Joints<D>,
    ) -> impl Iterator<Item = impl Iterator<Item = u32> + Send> {
        let in_use = self.pieces.iter().filter(|piece| !piece.joints.is_empty());
        in_use.map(|piece| {
            piece.joints.iter().filter_map(|&it| joints.moved()[it as usize]).flatten()
        })
    }

    /// Whether any is solved by sweeps.
    pub fn any_swept(&self) -> bool {
        self.pieces.iter().any(|piece| piece.any_swept)
    }

    /// Gives each joint to the first block that has one of its bodies, or to that of its root.
    pub fn share_out<D: Dim>(
        &mut self,
        joints: &Joints<D>,
        solver_bodies: &SolverBodies,
        blocks: usize,
        pool: Pool,
    ) {
        let len = self.piece_len();
        let pieces = izip!(&mut self.pieces, self.homes.chunks_mut(len), (0..).step_by(len));
        pool.for_each(pieces, |(piece, homes, first)| {
            piece.share_out(joints, solver_bodies, blocks, (homes, first));
        });
    }

    /// The joints of one block, which it puts in `list`: those that are swept, and then each direct
    /// mechanism's.
    pub(super) fn of_block<'a>(
        &self,
        block: usize,
        list: &'a mut Vec<ActiveJoint>,
    ) -> impl Iterator<Item = &'a [ActiveJoint]> {
        list.clear();
        self.pieces.iter().for_each(|piece| list.extend_from_slice(&piece.blocks[block]));
        list.sort_unstable_by_key(|it| (it.likeness, it.joint));
        list.chunk_by(|a, b| a.likeness.mechanism == b.likeness.mechanism)
    }
}

impl Piece {
    /// `homes` are those of the joints from the `first` on.
    fn share_out<D: Dim>(
        &mut self,
        joints: &Joints<D>,
        solver_bodies: &SolverBodies,
        blocks: usize,
        (homes, first): (&mut [u32], usize),
    ) {
        self.blocks.resize_with(blocks.max(self.blocks.len()), Vec::new);
        self.blocks.iter_mut().for_each(Vec::clear);
        self.any_swept = false;
        for &joint in &self.joints {
            let at = joint as usize;
            let Some(bodies) = joints.moved()[at] else { continue };
            let indices @ [a, b] = bodies.map(|body| solver_bodies.index_of(body));
            let root = joints.direct(at).map(|mechanism| mechanism.root);
            let block =
                solver_bodies.block_of(root.map_or(a.min(b), |it| solver_bodies.index_of(it)));
            let likeness = Likeness {
                mechanism: root.map_or(0, |it| it + 1),
                layout: joints.layout(at).order(),
            };
            self.blocks[block].push(ActiveJoint { likeness, joint, indices });
            homes[at - first] = block as u32;
            self.any_swept |= root.is_none();
        }
    }
}
