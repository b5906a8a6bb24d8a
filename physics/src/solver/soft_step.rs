//! The "soft step" of Erin Catto ("Solver2D", 2024).
//!
//! Each sub-step pushes bodies apart with warm-started soft constraints, moves them, and then
//! relaxes the velocities so that the push leaves no energy behind. Friction is solved in the
//! relaxing sweep alone.
//!
//! Each block of the narrow phase becomes a [`SolverBlock`] of eight-wide rows that one thread
//! solves while its bodies are in the cache. Blocks that share no body run at once; see [`Phases`].

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::izip;
use scree_scheduler::Pool;

use super::block::SolverBlock;
use super::context::PrepareContext;
use super::joints::{ActiveJoints, Joints, Stiffening};
use super::phases::{Claimed, Phases};
use super::solver_bodies::{Batch, SolverBodies};
use super::stage::{Rebound, SolverStage, SubStep};
use crate::bodies::{Motion, StepParams};
use crate::contacts::Contacts;
use crate::math::with_lanes;
use crate::shapes::Dim;

/// Sweeps that share out a bounce. One is exact for a lone pair; a body struck from two sides at
/// once needs a few to keep its energy.
const RESTITUTION_SWEEPS: u32 = 4;
/// How many bodies a blow passes through in one pass. It goes on from there in the next.
const MOST_REFLECTIONS: usize = 32;
/// Each reflection sweeps every elastic row, so a crowd gets fewer: so many rows in all, and at
/// least so many reflections.
const REFLECTED_ROWS: usize = 4096;
const LEAST_REFLECTIONS: usize = 2;
/// With fewer constraints than this, a sweep is over before a worker could join in.
pub const PARALLEL_CONSTRAINTS: usize = 512;

/// The buffers of the method. Nothing in them outlives a pass.
#[derive(Default)]
pub struct SoftStep<D: Dim> {
    /// The joints to solve, which the caller draws up.
    pub active: ActiveJoints,
    /// Where the result is left.
    pub bodies: SolverBodies,
    stiffening: Stiffening,
    blocks: Vec<Claimed<SolverBlock<D>>>,
    phases: Phases,
}

impl<D: Dim> SoftStep<D> {
    /// Solves a batch's contacts and the active joints, and gives them their impulses.
    pub fn solve(
        &mut self,
        batch: &Batch<D>,
        contacts: &mut Contacts<D>,
        joints: &mut Joints<D>,
        motion: &Motion<D>,
        pool: Pool,
    ) {
        let Batch { geometry, params, step, skipped, .. } = *batch;
        let count = contacts.round.count()
            + contacts.sphere_static.count()
            + contacts.general.count()
            + self.active.len();
        if count == 0 {
            return;
        }
        let blocks = contacts.blocks().len();
        self.blocks.resize_with(blocks.max(self.blocks.len()), Claimed::default);
        self.bodies.gather(batch, contacts, self.active.bodies(), motion, pool);
        self.stiffening.apply(&self.active, joints, geometry, &mut self.bodies, step.seconds);
        self.active.share_out(&self.bodies, blocks);

        let (solver_bodies, active) = (&self.bodies, &self.active);
        let context =
            PrepareContext { solver_bodies, geometry, motion, joints, active, step, skipped };
        pool.for_each(self.blocks[..blocks].iter_mut().enumerate(), |(nth, block)| {
            let (block, footprint) = block.refill(solver_bodies.len());
            with_lanes!(params.isa, |lanes| block
                .prepare(lanes, nth, contacts, footprint, &context));
        });
        self.sub_step(
            blocks,
            step,
            params,
            if count < PARALLEL_CONSTRAINTS { Pool::serial() } else { pool },
        );
        self.store_impulses(batch, contacts, joints, pool);
    }

    fn sub_step(&mut self, blocks: usize, step: &SubStep, params: &StepParams, pool: Pool) {
        let Self { bodies, phases, .. } = self;
        let blocks = &mut self.blocks[..blocks];
        let is_lively = blocks.iter().any(|block| block.rows().is_lively());
        let elastic_rows: usize = blocks.iter().map(|block| block.rows().elastic_rows()).sum();
        let mut plan = phases.plan(blocks, bodies.len());
        let mut sweep = |bodies: &mut SolverBodies, stage: SolverStage, step: &SubStep| {
            let goes_on = AtomicBool::new(false);
            plan.run(&mut bodies.states, pool, |block, states| {
                if with_lanes!(params.isa, |lanes| block.sweep(lanes, states, stage, step)) {
                    goes_on.store(true, Relaxed);
                }
            });
            bodies.hold_frozen();
            goes_on.into_inner()
        };

        for nth in 0..params.sub_steps {
            match nth {
                0 => _ = sweep(bodies, SolverStage::WarmStart, step),
                _ => bodies.integrate_velocities::<D>(params, pool),
            }
            sweep(bodies, SolverStage::Push { elapsed: nth as f32 * step.seconds }, step);
            bodies.integrate_positions(params, pool);
            let relax = SolverStage::Relax { elapsed: (nth + 1) as f32 * step.seconds };
            sweep(bodies, relax, &step.ending(nth + 1 == params.sub_steps));
        }
        if is_lively {
            let reflections =
                (REFLECTED_ROWS / elastic_rows).clamp(LEAST_REFLECTIONS, MOST_REFLECTIONS);
            restitute(reflections, |rebound| {
                sweep(bodies, SolverStage::Restitution(rebound), step)
            });
        }
        bodies.finish::<D>(pool);
    }

    fn store_impulses(
        &self,
        batch: &Batch<D>,
        contacts: &mut Contacts<D>,
        joints: &mut Joints<D>,
        pool: Pool,
    ) {
        let Batch { geometry, params, step, .. } = *batch;
        let blocks = &self.blocks[..contacts.blocks().len()];
        for block in blocks.iter().filter(|_| self.active.len() > 0) {
            with_lanes!(params.isa, |lanes| block.rows().joints.record(lanes, joints, step));
        }
        let lists = izip!(
            blocks,
            contacts.round.closing(geometry.len()),
            contacts.sphere_static.closing(geometry.len()),
            contacts.general.closing(geometry.len()),
        );
        pool.for_each(lists, |(block, round, sphere_static, general)| {
            with_lanes!(params.isa, |lanes| {
                block.rows().store_impulses(lanes, round.list, sphere_static.list, general.list);
            });
            round.close();
            sphere_static.close();
            general.close();
        });
    }
}

/// Runs the rounds of restitution. `sweep` tells whether another is needed.
fn restitute(reflections: usize, mut sweep: impl FnMut(Rebound) -> bool) {
    let relayed = sweep(Rebound::Aim);
    (1..RESTITUTION_SWEEPS).for_each(|_| _ = sweep(Rebound::Solve));
    for _ in (0..reflections).filter(|_| relayed) {
        if !sweep(Rebound::Propagate) {
            return;
        }
        (0..RESTITUTION_SWEEPS).for_each(|_| _ = sweep(Rebound::Solve));
    }
}
