//! The bodies that the solver works on, copied into the order of the grid.
//!
//! Only bodies with a contact or a joint are copied, so neighbours in space are neighbours in
//! memory however the game spawned them. The others fly free.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use itertools::izip;
use scree_scheduler::Pool;

use super::integration::{
    ExternalForces, Unconstrained, hastened, integrate_flat_velocities, integrate_positions,
    integrate_velocities,
};
use super::inverse_mass::InverseMass;
use super::phases::{GRANULE, SolverBody};
use super::stage::SubStep;
use crate::bodies::{BitSet, CHUNK, Flags, Geometry, Motion, StepParams};
use crate::contacts::Contacts;
use crate::math::{Lanes, Quad, Xyz, prefetch_at, with_lanes};
use crate::shapes::Dim;

/// How many bodies ahead their columns are asked for, where they are read out of order.
pub const AHEAD: usize = 8;

/// The bodies that are solved in one go.
#[derive(Clone, Copy)]
pub struct Batch<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub params: &'a StepParams,
    pub step: &'a SubStep,
    /// The bodies, by the ranks that the blocks of contacts have.
    pub order: &'a [u32],
    /// Those that are left to another batch, with all their contacts.
    pub skipped: &'a BitSet,
}

/// The solver bodies of one block.
#[derive(Debug, Default)]
struct Members {
    /// The solver index of the block's dummy body, which its bodies follow.
    first: u32,
    bodies: Vec<u32>,
}

impl Members {
    /// How many solver indices the block takes.
    fn room(&self) -> usize {
        (self.bodies.len() + 1).next_multiple_of(GRANULE)
    }
}

#[derive(Debug, Default)]
pub struct SolverBodies {
    /// By solver index.
    pub states: Vec<SolverBody>,
    /// By solver index; empty while all contacts are round and no joint is awake.
    pub inverse_masses: Vec<InverseMass>,
    /// By solver index.
    unconstrained: Vec<Unconstrained>,
    /// By body: whether it has a solver index. Tasks mark bodies of other blocks too.
    constrained: Vec<AtomicBool>,
    /// By constrained body: its solver index. Each task writes only those of its own block.
    indices: Vec<AtomicU32>,
    blocks: Vec<Members>,
    /// By [`GRANULE`] of solver indices: its block. Only joints ask.
    homes: Vec<u32>,
    /// The solver indices of the frozen bodies.
    frozen: Vec<Range<usize>>,
}

impl SolverBodies {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    #[inline(always)]
    pub fn index_of(&self, body: u32) -> u32 {
        self.indices[body as usize].load(Relaxed)
    }

    /// A solver body that is all zeroes and belongs to this block alone, for lanes not in use.
    pub fn dummy_index(&self, block: usize) -> u32 {
        self.blocks[block].first
    }

    /// The block that a solver index is in, while any joint is awake.
    #[inline]
    pub fn block_of(&self, index: u32) -> usize {
        self.homes[index as usize / GRANULE] as usize
    }

    /// Copies in each dynamic body that has a contact, and each piece of the `jointed`, and starts
    /// their first sub-step.
    pub fn gather<D: Dim>(
        &mut self,
        batch: &Batch<D>,
        contacts: &Contacts<D>,
        jointed: impl Iterator<Item = impl Iterator<Item = u32> + Send>,
        motion: &Motion<D>,
        pool: Pool,
    ) {
        let Batch { geometry, params, order, .. } = *batch;
        self.constrained.resize_with(geometry.len(), AtomicBool::default);
        self.indices.resize_with(geometry.len(), AtomicU32::default);
        let mut jointed = jointed.peekable();
        let has_joints = jointed.peek().is_some();
        pool.for_each(jointed, |piece| {
            piece.for_each(|body| self.constrained[body as usize].store(true, Relaxed));
        });
        let count = contacts.blocks().len();
        pool.for_each_index(count, |block| self.mark(contacts, block, geometry));
        batch.skipped.iter().for_each(|body| *self.constrained[body].get_mut() = false);

        self.blocks.resize_with(count.max(self.blocks.len()), Members::default);
        pool.for_each(self.blocks.iter_mut().zip(contacts.blocks()), |(members, block)| {
            let (bodies, constrained) = (&order[block.ranks.clone()], &self.constrained[..]);
            members.bodies.clear();
            members
                .bodies
                .extend(bodies.iter().filter(|&&it| constrained[it as usize].load(Relaxed)));
        });

        let mut len = 0;
        self.frozen.clear();
        self.homes.clear();
        for (nth, members, block) in izip!(0.., &mut self.blocks, contacts.blocks()) {
            // A frozen body is in no block of the grid, and joins the first that touches it.
            let awake = members.bodies.len();
            let frozen = block.pairs.frozen.iter().map(|&[_, body]| body);
            let is_new = |&body: &u32| std::mem::take(self.constrained[body as usize].get_mut());
            members.bodies.extend(frozen.filter(is_new));
            let indices = len + 1 + awake..len + 1 + members.bodies.len();
            self.frozen.extend((!indices.is_empty()).then_some(indices));
            members.first = len as u32;
            len += members.room();
            self.homes.resize(if has_joints { len / GRANULE } else { 0 }, nth);
        }
        self.states.resize(len, SolverBody::default());
        self.unconstrained.resize(len, Unconstrained::default());
        let general = contacts.general.count() > 0 || has_joints;
        self.inverse_masses.resize(if general { len } else { 0 }, InverseMass::default());

        let (mut states, mut unconstrained, mut masses) =
            (&mut self.states[..], &mut self.unconstrained[..], &mut self.inverse_masses[..]);
        let tasks = self.blocks[..count].iter().map(move |members| {
            let room = ..members.room();
            let states = states.split_off_mut(room).unwrap_or_default();
            let unconstrained = unconstrained.split_off_mut(room).unwrap_or_default();
            (members, states, unconstrained, masses.split_off_mut(room).unwrap_or_default())
        });
        pool.for_each(tasks, |(Members { first, bodies }, states, unconstrained, masses)| {
            for unused in [0].into_iter().chain(bodies.len() + 1..states.len()) {
                (states[unused], unconstrained[unused]) = Default::default();
            }
            for (index, &body) in (first + 1..).zip(bodies) {
                self.indices[body as usize].store(index, Relaxed);
            }
            with_lanes!(params.isa, |lanes| {
                copy_in(lanes, &mut states[1..], &mut unconstrained[1..], bodies, batch, motion);
            });
            if let Some((dummy, masses)) = masses.split_first_mut() {
                *dummy = InverseMass::default();
                for (mass, &body) in masses.iter_mut().zip(bodies) {
                    *mass = InverseMass::of(geometry, body as usize);
                }
            }
        });
    }

    fn mark<D: Dim>(&self, contacts: &Contacts<D>, block: usize, geometry: &Geometry<D>) {
        let mark = |&body: &u32| self.constrained[body as usize].store(true, Relaxed);
        let (round, fixed) =
            (&contacts.round.lists()[block], &contacts.sphere_static.lists()[block]);
        round.owners[..round.len()].iter().for_each(mark);
        round.others[..round.len()].iter().for_each(mark);
        fixed.owners[..fixed.len()].iter().for_each(mark);
        let general = &contacts.general.lists()[block];
        // Only a pair that passes through a platform does not push, and the manifolds are large.
        let all_push =
            contacts.blocks()[block].contacts == round.len() + fixed.len() + general.len();
        let pairs = general.iter().filter(|(.., manifold)| all_push || manifold.is_solid());
        let bodies = pairs.flat_map(|(owner, other, _)| [owner, other]);
        bodies
            .filter(|&body| geometry.flags[body as usize].has(Flags::DYNAMIC))
            .for_each(|body| mark(&body));
    }

    /// Takes back what a sweep has given the frozen bodies.
    ///
    /// They keep their masses, and so their contacts keep their stiffness: freezing or thawing one
    /// side of a contact does not move the other.
    pub fn hold_frozen(&mut self) {
        for indices in &self.frozen {
            for state in &mut self.states[indices.clone()] {
                (state.velocity, state.spin) = (Xyz::ZERO, Xyz::ZERO);
            }
        }
    }

    pub fn integrate_velocities<D: Dim>(&mut self, params: &StepParams, pool: Pool) {
        let (size, seconds) = (self.chunk_len(), params.sub_step());
        let chunks = self.states.chunks_mut(size).zip(self.unconstrained.chunks_mut(size));
        pool.for_each(chunks, |(states, unconstrained)| {
            if D::AXES == 2 {
                return integrate_flat_velocities(states, unconstrained, seconds);
            }
            with_lanes!(params.isa, |lanes| integrate_velocities(
                lanes,
                states,
                unconstrained,
                seconds
            ));
        });
    }

    pub fn integrate_positions(&mut self, params: &StepParams, pool: Pool) {
        let (size, seconds) = (self.chunk_len(), params.sub_step());
        pool.for_each(self.states.chunks_mut(size), |states| {
            with_lanes!(params.isa, |lanes| integrate_positions(lanes, states, seconds));
        });
    }

    fn chunk_len(&self) -> usize {
        self.len().div_ceil(16).clamp(128, 4 * CHUNK)
    }

    /// The solver bodies as they were left, and a mark for each of `len` bodies that has one. The
    /// caller must take each mark down again.
    pub fn solved(&mut self, len: usize) -> (Solved<'_>, &mut [AtomicBool]) {
        self.constrained.resize_with(len, AtomicBool::default);
        (Solved { states: &self.states, indices: &self.indices }, &mut self.constrained)
    }
}

/// The solver bodies at the end of a pass.
#[derive(Clone, Copy)]
pub struct Solved<'a> {
    states: &'a [SolverBody],
    indices: &'a [AtomicU32],
}

impl<'a> Solved<'a> {
    /// Means nothing unless the body is marked.
    #[inline(always)]
    pub fn get(&self, body: usize) -> Option<&'a SolverBody> {
        self.states.get(self.indices.get(body)?.load(Relaxed) as usize)
    }
}

#[inline(always)]
fn copy_in<D: Dim, L: Lanes>(
    _: L,
    states: &mut [SolverBody],
    unconstrained: &mut [Unconstrained],
    bodies: &[u32],
    batch: &Batch<D>,
    motion: &Motion<D>,
) {
    let Motion { linear, angular, linear_acceleration, angular_acceleration, .. } = motion;
    let (spheres, seconds) = (&batch.geometry.bounding_spheres, batch.params.sub_step());
    // With one length for all, one check of an index serves.
    let (len, spheres) = (spheres.len(), &spheres[..]);
    let (linear, linear_acceleration) = (&linear[..len], &linear_acceleration[..len]);
    let (angular, angular_acceleration) = (&angular[..len], &angular_acceleration[..len]);
    let (long_steps, any_long) = (&batch.geometry.long_steps, batch.geometry.long_steps.in_use());
    for (nth, (state, unconstrained, &body)) in izip!(states, unconstrained, bodies).enumerate() {
        if let Some(soon) =
            bodies.get(nth + AHEAD).map(|&soon| soon as usize).filter(|&it| it < len)
        {
            prefetch_at(&linear[soon]);
            prefetch_at(&angular[soon]);
            prefetch_at(&linear_acceleration[soon]);
            prefetch_at(&angular_acceleration[soon]);
            prefetch_at(&spheres[soon]);
        }
        let (body, radius) = (body as usize, spheres[body as usize].radius);
        let mut own = [linear_acceleration[body], angular_acceleration[body]];
        if batch.step.refinement > 1.0 {
            own = own.map(|it| it.divided(batch.step.refinement));
        }
        let mut accelerations = L::join(Quad::of(own[0]), Quad::of(own[1]));
        // The inverse inertia becomes `spin_per_impulse`.
        let scale = L::join(Quad([1.0; 4]), Quad([1.0, 1.0, 1.0, radius]));
        let mut velocities = L::join(Quad::of(linear[body]), Quad::of(angular[body])) * scale;
        if any_long && long_steps.is_active(body) {
            (velocities, accelerations) =
                hastened(velocities, accelerations, long_steps.span(body));
        }
        let velocities = ExternalForces::new(accelerations, seconds).apply(velocities);
        *state = SolverBody { radius, ..SolverBody::default() };
        let [linear, angular, ..] = state.quads();
        [*linear, *angular] = velocities.split();
        *unconstrained =
            Unconstrained { accelerations: accelerations.store(), velocities: velocities.store() };
        if D::AXES == 2 {
            *unconstrained = Unconstrained::flat(accelerations.split(), velocities.split());
            *linear = unconstrained.velocities.split()[0];
        }
    }
}
