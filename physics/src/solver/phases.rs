//! Running blocks at once, where they share no body.
//!
//! This is the one place where threads write the same array. A block reaches bodies only through
//! [`SolverIndices`], which it can get only from its own [`Footprint`]; and [`Phases::plan`] never puts two
//! blocks whose footprints meet in one phase.

#![allow(unsafe_code)]

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable, must_cast, must_cast_mut};
use scree_scheduler::Pool;

use crate::math::{LANES, Lanes, Quad, Xyz, prefetch_at};
use crate::shapes::Dim;

/// A footprint is up to this many marks, each of which stands for a run of indices. They are bytes,
/// since setting a bit would wait for the last that was set in its word.
const MARKS: usize = 4096;
/// A run is at least this many indices, and a block's indices start at a multiple of it.
pub const GRANULE: usize = 8;

/// How many indices ahead of a row the bodies are asked for.
const AHEAD: usize = 128;

type Marks = [bool; MARKS];

/// A body while it is solved: one cache line.
///
/// In the plane it is flat: the spin and the turn take the place of the third axis of the velocity
/// and of the move, so that one record holds a whole velocity.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct SolverBody {
    pub velocity: Xyz,
    pub inv_mass: f32,
    pub spin: Xyz,
    /// What a unit of impulse along a round body's skin adds to its spin.
    pub spin_per_impulse: f32,
    /// How far the body has moved in this pass.
    pub delta_position: Xyz,
    pub radius: f32,
    pub delta_rotation: Xyz,
    /// The last sweep of restitution in which a blow reached it, or zero.
    pub struck_in: f32,
}

impl SolverBody {
    /// Its velocity, spin, move and turn, flat or not. Their scalars mean nothing.
    #[inline(always)]
    pub fn results<D: Dim>(&self) -> [Quad; 4] {
        let records @ [Quad([x, y, spin, _]), _, Quad([along, up, turn, _]), _] = must_cast(*self);
        match D::AXES {
            2 => {
                [[x, y], [spin, 0.0], [along, up], [turn, 0.0]].map(|[x, y]| Quad([x, y, 0.0, 0.0]))
            }
            _ => records,
        }
    }

    /// Its records, in the order of [`Field`].
    #[inline(always)]
    pub fn quads(&mut self) -> &mut [Quad; 4] {
        must_cast_mut(self)
    }
}

/// A vector of a [`SolverBody`], with the scalar that follows it.
#[derive(Clone, Copy)]
pub enum Field {
    Linear,
    Angular,
    DeltaPosition,
    DeltaRotation,
}

/// The indices of eight bodies, each of which is in the footprint of the block that holds this.
///
/// Each is kept times [`WORDS`], which an address can be made from with no further step.
#[derive(Clone, Copy, Debug)]
pub struct SolverIndices([u32; LANES]);

/// The size of a [`SolverBody`], in `u64`s.
const WORDS: u32 = (size_of::<SolverBody>() / size_of::<u64>()) as u32;

impl SolverIndices {
    #[inline(always)]
    pub fn indices(&self) -> [u32; LANES] {
        self.0.map(|words| words / WORDS)
    }
}

/// The indices that one block reads or writes.
#[derive(Debug)]
pub struct Footprint {
    marks: Marks,
    /// How many solver bodies there are in all, and the logarithm of those in a run.
    indices: usize,
    shift: u32,
}

impl Default for Footprint {
    fn default() -> Self {
        Self { marks: [false; _], indices: 0, shift: 0 }
    }
}

impl Footprint {
    #[inline(always)]
    pub fn claim(&mut self, indices: [u32; LANES]) -> SolverIndices {
        assert!((indices.into_iter().fold(0, u32::max) as usize) < self.indices);
        for index in indices {
            self.marks[(index >> self.shift) as usize % MARKS] = true;
        }
        SolverIndices(indices.map(|index| index * WORDS))
    }

    fn reset(&mut self, indices: usize) {
        let used = self.marks().len();
        self.marks[..used].fill(false);
        self.indices = indices;
        self.shift = (indices / MARKS + 1).next_power_of_two().max(GRANULE).ilog2();
    }

    /// Those that can be set.
    fn marks(&self) -> &[bool] {
        &self.marks[..self.indices.div_ceil(1 << self.shift)]
    }

    fn meets(&self, marks: &[bool]) -> bool {
        self.marks().iter().zip(marks).fold(false, |shared, (ours, theirs)| shared | ours & theirs)
    }
}

/// Rows that one thread solves.
///
/// # Safety
/// The rows may hold only [`SolverIndices`] from the footprint that [`Claimed::refill`] last gave
/// with them, and `clear` must drop them all. Indices from anywhere else could be out of bounds, or
/// in use on another thread.
pub unsafe trait Rows: Send {
    /// Drops every row, and with them every [`SolverIndices`].
    fn clear(&mut self);
}

/// Rows, with the footprint that all their [`SolverIndices`] came from.
#[derive(Debug, Default)]
pub struct Claimed<R> {
    rows: R,
    footprint: Footprint,
}

impl<R: Rows> Claimed<R> {
    /// Empties the rows, to be filled from the footprint with indices below `indices`.
    pub fn refill(&mut self, indices: usize) -> (&mut R, &mut Footprint) {
        assert!(indices <= (u32::MAX / WORDS) as usize);
        self.rows.clear();
        self.footprint.reset(indices);
        (&mut self.rows, &mut self.footprint)
    }

    pub fn rows(&self) -> &R {
        &self.rows
    }
}

/// The bodies, as one block of a running phase may use them.
pub struct BodyAccess<'a> {
    first: *mut SolverBody,
    borrow: PhantomData<&'a mut [SolverBody]>,
}

impl BodyAccess<'_> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> BodyAccess<'_> {
        BodyAccess { first: self.first, borrow: PhantomData }
    }

    /// Asks for a few of the bodies that lie some way beyond these. Rows move forward through the
    /// indices, and a body is in several, so that is enough to have nearly all of them in time.
    #[inline(always)]
    pub fn look_ahead(&self, indices: &SolverIndices) {
        for lane in [0, 3, 6] {
            prefetch_at(self.body(indices, lane).wrapping_add(AHEAD));
        }
    }

    #[inline(always)]
    fn body(&self, indices: &SolverIndices, lane: usize) -> *mut SolverBody {
        self.first.cast::<u64>().wrapping_add(indices.0[lane] as usize).cast()
    }

    /// One field of eight bodies.
    #[inline(always)]
    pub fn read<L: Lanes>(&self, indices: &SolverIndices, field: Field) -> [L; 4] {
        // SAFETY: the indices are in this block's footprint, which `Plan::run` has checked to be
        // within the array, and which no other block of this phase shares.
        L::gather(|lane| unsafe { *self.body(indices, lane).cast::<Quad>().add(field as usize) })
    }

    /// A bit for each of eight bodies that a blow has reached in a `sweep`, or since.
    #[inline(always)]
    pub fn struck_since<L: Lanes>(&self, indices: &SolverIndices, sweep: u16) -> u32 {
        L::bits(L::splat(sweep.into()).le(self.read::<L>(indices, Field::DeltaRotation)[3]))
    }

    /// Notes that a blow has reached the bodies of some `lanes` in this `sweep`.
    #[inline(always)]
    pub fn strike<L: Lanes>(&mut self, indices: &SolverIndices, lanes: u32, sweep: u16) {
        let [x, y, z, struck_in] = self.read::<L>(indices, Field::DeltaRotation);
        let struck_in = L::select(L::mask(lanes), L::splat(sweep.into()), struck_in);
        self.write(indices, Field::DeltaRotation, [x, y, z, struck_in]);
    }

    #[inline(always)]
    pub fn write<L: Lanes>(&mut self, indices: &SolverIndices, field: Field, values: [L; 4]) {
        for (lane, quad) in L::to_quads(values).into_iter().enumerate() {
            // SAFETY: as in `read`.
            unsafe { (*self.body(indices, lane)).quads()[field as usize] = quad };
        }
    }
}

/// The buffers of a [`Plan`].
#[derive(Debug, Default)]
pub struct Phases {
    /// For each phase in turn, the marks of its blocks together.
    used: Vec<bool>,
    /// The phase and the index of each block that has rows, sorted.
    order: Vec<(usize, usize)>,
}

impl Phases {
    /// Gives each block the first phase in which none of its indices is in use.
    pub fn plan<'a, R: Rows>(
        &'a mut self,
        blocks: &'a mut [Claimed<R>],
        indices: usize,
    ) -> Plan<'a, R> {
        self.used.clear();
        self.order.clear();
        for (index, Claimed { footprint, .. }) in blocks.iter().enumerate() {
            assert_eq!(footprint.indices, indices, "footprints are compared mark for mark");
            let marks = footprint.marks();
            if !footprint.meets(marks) {
                continue;
            }
            let phases = self.used.chunks(marks.len());
            let phase = phases.take_while(|used| footprint.meets(used)).count();
            self.used.resize(self.used.len().max((phase + 1) * marks.len()), false);
            let used = &mut self.used[phase * marks.len()..];
            used.iter_mut().zip(marks).for_each(|(used, mark)| *used |= mark);
            self.order.push((phase, index));
        }
        self.order.sort_unstable();
        Plan { order: &self.order, blocks, indices }
    }
}

/// Blocks in an order that keeps those that share a body apart.
pub struct Plan<'a, R> {
    order: &'a [(usize, usize)],
    blocks: &'a mut [Claimed<R>],
    /// Every footprint lies below this.
    indices: usize,
}

struct Shared<T>(*mut T);

// SAFETY: the pointer is only used to reach elements that no other thread uses at that time.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<R: Rows> Plan<'_, R> {
    /// Runs `solve` on each block, phase by phase, and always in one order: a chain that crosses
    /// blocks is stable only so.
    pub fn run(
        &mut self,
        states: &mut [SolverBody],
        pool: Pool,
        solve: impl Fn(&mut R, &mut BodyAccess) + Sync,
    ) {
        assert!(self.indices <= states.len());
        let (blocks, states) = (&Shared(self.blocks.as_mut_ptr()), &Shared(states.as_mut_ptr()));
        for phase in self.order.chunk_by(|a, b| a.0 == b.0) {
            pool.for_each_index(phase.len(), |nth| {
                // SAFETY: `order` holds indices of `blocks`, each once, and the pool gives each
                // `nth` to one thread.
                let block = unsafe { &mut *blocks.0.add(phase[nth].1) };
                solve(&mut block.rows, &mut BodyAccess { first: states.0, borrow: PhantomData });
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    // SAFETY: it holds no indices.
    unsafe impl Rows for () {
        fn clear(&mut self) {}
    }

    #[test]
    fn blocks_of_one_phase_share_no_seat() {
        let mut random = Random::new(1);
        // From nearly disjoint footprints to ones that all meet.
        for indices in [8, 256, 32_768, 3_000_000] {
            let mut blocks: Vec<Claimed<()>> = (0..100).map(|_| Claimed::default()).collect();
            let mut claimed = Vec::new();
            for block in &mut blocks {
                let footprint = block.refill(indices as usize).1;
                let mut pick = || [(); LANES].map(|()| (random.next_u64() % indices) as u32);
                claimed.push([footprint.claim(pick()).0, footprint.claim(pick()).0].concat());
            }
            let mut phases = Phases::default();
            let order = phases.plan(&mut blocks, indices as usize).order;
            assert_eq!(order.len(), 100);
            for (at, &(phase, a)) in order.iter().enumerate() {
                for &(_, b) in order[..at].iter().filter(|other| other.0 == phase) {
                    assert!(claimed[a].iter().all(|index| !claimed[b].contains(index)));
                }
            }
        }
    }
}
