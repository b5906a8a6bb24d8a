//! The "soft step" of Erin Catto ("Solver2D", 2024).
//!
//! Each sub-step pushes bodies apart with warm-started soft constraints, moves them, and then
//! relaxes the velocities so that the push leaves no energy behind. Friction is solved in the
//! relaxing sweep alone.
//!
//! Each block of the narrow phase becomes a [`SolverBlock`] of eight-wide rows that one thread
//! solves while its bodies are in the cache. Blocks that share no body run at once; see [`Phases`].

use itertools::izip;
use parking_lot::Mutex;
use scree_scheduler::Pool;

use super::block::SolverBlock;
use super::context::PrepareContext;
use super::joints::{ActiveJoints, Joints, Stiffening};
use super::phases::{Claimed, Phases};
use super::portions::portions;
use super::solver_bodies::{Batch, SolverBodies};
use super::stage::{Bounce, Progress, Rebound, SolverStage, SubStep};
use crate::bodies::{Motion, StepParams};
use crate::contacts::Contacts;
use crate::math::with_lanes;
use crate::shapes::Dim;

/// Sweeps that share out a bounce. One is exact for a lone pair; a body struck from two sides at
/// once needs a few to keep its energy.
const RESTITUTION_SWEEPS: usize = 4;
/// How many bodies a blow passes through in one pass. It goes on from there in the next.
const MOST_REFLECTIONS: usize = 32;
/// Where blows run through a whole crowd there are fewer reflections: as many as so many visits to
/// rows pay for, and at least so many.
const REFLECTION_EFFORT: usize = 20_480;
const LEAST_REFLECTIONS: usize = 2;
/// Passing over this many rows costs as much as visiting one.
const ROWS_PASSED_PER_VISIT: usize = 8;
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
        self.bodies.gather(batch, contacts, self.active.bodies(joints), motion, pool);
        self.stiffening.apply(
            (&self.active, joints),
            geometry,
            &mut self.bodies,
            step.seconds,
            pool,
        );
        self.active.share_out(joints, &self.bodies, blocks, pool);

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
        let Self { active, bodies, phases, .. } = self;
        let blocks = &mut self.blocks[..blocks];
        let is_lively = blocks.iter().any(|block| block.rows().is_lively());
        let elastic_rows: usize = blocks.iter().map(|block| block.rows().elastic_rows()).sum();
        let any_swept = active.any_swept();
        let mut plan = phases.plan(blocks, bodies.len());
        let mut sweep = |bodies: &mut SolverBodies, stage: SolverStage, step: &SubStep| {
            let all = Mutex::new(Progress::default());
            plan.run(&mut bodies.states, pool, |block, states| {
                let own = with_lanes!(params.isa, |lanes| block.sweep(lanes, states, stage, step));
                if own.effort > 0 || own.goes_on {
                    let mut all = all.lock();
                    all.goes_on |= own.goes_on;
                    all.has_struck |= own.has_struck;
                    all.effort += own.effort;
                }
            });
            bodies.hold_frozen();
            all.into_inner()
        };

        for nth in 0..params.sub_steps {
            match nth {
                0 => _ = sweep(bodies, SolverStage::WarmStart, step),
                _ => bodies.integrate_velocities::<D>(params, pool),
            }
            sweep(bodies, SolverStage::Push { elapsed: nth as f32 * step.seconds }, step);
            bodies.integrate_positions(params, pool);
            let elapsed = (nth + 1) as f32 * step.seconds;
            let step = &step.ending(nth + 1 == params.sub_steps);
            if any_swept {
                sweep(bodies, SolverStage::RelaxJoints { elapsed }, step);
            }
            sweep(bodies, SolverStage::Relax { elapsed }, step);
        }
        if is_lively {
            restitute(elastic_rows, |bounce| sweep(bodies, SolverStage::Restitution(bounce), step));
        }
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
        let lists = izip!(
            blocks,
            portions(&mut joints.sims, &self.active.homes),
            contacts.round.closing(geometry.len()),
            contacts.sphere_static.closing(geometry.len()),
            contacts.general.closing(geometry.len()),
        );
        pool.for_each(lists, |(block, mut sims, round, sphere_static, general)| {
            with_lanes!(params.isa, |lanes| {
                block.rows().joints.record(lanes, &mut sims, step);
                block.rows().store_impulses(lanes, round.list, sphere_static.list, general.list);
            });
            round.close();
            sphere_static.close();
            general.close();
        });
    }
}

/// Runs the rounds of restitution over so many `rows`.
fn restitute(rows: usize, mut sweep: impl FnMut(Bounce) -> Progress) {
    let (mut bounce, mut spent) = (Bounce { rebound: Rebound::Aim, now: 1, since: 1 }, 0);
    for reflections in 0..=MOST_REFLECTIONS {
        let (start, first) = (bounce.now, sweep(bounce));
        let (mut last, mut effort) = (first, first.effort);
        for _ in usize::from(reflections == 0)..RESTITUTION_SWEEPS {
            if last.has_struck {
                bounce = Bounce { rebound: Rebound::Solve, now: bounce.now + 1, since: bounce.now };
                last = sweep(bounce);
                effort += last.effort + rows / ROWS_PASSED_PER_VISIT;
            }
        }
        spent += effort;
        let is_too_dear = reflections >= LEAST_REFLECTIONS && spent + effort > REFLECTION_EFFORT;
        if !first.goes_on || is_too_dear {
            return;
        }
        bounce = Bounce { rebound: Rebound::Propagate, now: bounce.now + 1, since: start };
    }
}
