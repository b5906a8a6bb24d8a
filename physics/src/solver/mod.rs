//! Contacts and joints, solved in sub-steps.
//!
//! The method is the "soft step" of Erin Catto ("Solver2D", 2024): each sub-step pushes bodies
//! apart with warm-started soft constraints, moves them, and then relaxes the velocities so that
//! the push leaves no energy behind. Friction is solved in the relaxing sweep alone.
//!
//! Each block of the narrow phase becomes a [`SolverBlock`] of eight-wide rows that one thread solves
//! while its bodies are in the cache. Blocks that share no body run at once; see [`Phases`].

mod block;
mod colour;
mod context;
mod general;
mod integration;
mod inverse_mass;
mod stage;

mod jacobian;
mod joints;
mod phases;
mod restitution;
mod round;
mod softness;
mod solver_bodies;

use itertools::izip;
use scree_scheduler::Pool;

use self::block::SolverBlock;
use self::context::PrepareContext;
use self::stage::SolverStage;

use self::joints::ActiveJoints;
pub use self::joints::{
    Anchors, JointAxis, JointDef, JointKind, JointReaction, JointSim, Joints, Motor, Spring,
    WarmStart,
};
use self::phases::{Claimed, Phases};
use self::softness::SubStep;
use self::solver_bodies::SolverBodies;
use crate::bodies::{Motion, StepParams};
use crate::contacts::{CollisionContext, Contacts};
use crate::math::with_lanes;
use crate::shapes::Dim;

/// Sweeps that share out a bounce. One is exact for a lone pair; a body struck from two sides at
/// once needs a few to keep its energy.
const BOUNCE_SWEEPS: u32 = 4;
/// With fewer contacts than this, a sweep is over before a worker could join in.
const PARALLEL_CONTACTS: usize = 512;

/// The solver's buffers. Nothing in them outlives a pass.
#[derive(Default)]
pub struct Solver<D: Dim> {
    active: ActiveJoints,
    solver_bodies: SolverBodies,
    blocks: Vec<Claimed<SolverBlock<D>>>,
    phases: Phases,
}

impl<D: Dim> Solver<D> {
    /// Leaves each awake body with its velocity at the end of the pass, and its change of pose.
    pub fn solve(
        &mut self,
        context: &CollisionContext<D>,
        contacts: &mut Contacts<D>,
        joints: &mut Joints<D>,
        motion: &mut Motion<D>,
        pool: Pool,
    ) {
        let CollisionContext { geometry, map, params, .. } = *context;
        let pool = geometry.select_pool(pool);
        let count =
            contacts.round.count() + contacts.sphere_static.count() + contacts.general.count();
        self.active.draw_up(joints, geometry);
        let count = count + self.active.len();
        if count > 0 {
            let blocks = contacts.blocks().len();
            self.blocks.resize_with(blocks.max(self.blocks.len()), Claimed::default);

            self.solver_bodies.gather(contacts, self.active.bodies(), context, motion, pool);
            self.active.share_out(&self.solver_bodies, blocks);

            let step = SubStep::new(params, map.lod.has_caps());
            let (solver_bodies, active) = (&self.solver_bodies, &self.active);
            let context =
                PrepareContext { solver_bodies, geometry, motion, joints, active, step: &step };
            pool.for_each(self.blocks[..blocks].iter_mut().enumerate(), |(nth, block)| {
                let (block, footprint) = block.refill(solver_bodies.len());
                with_lanes!(params.isa, |lanes| block
                    .prepare(lanes, nth, contacts, footprint, &context));
            });
            self.sub_step(
                blocks,
                &step,
                params,
                if count < PARALLEL_CONTACTS { Pool::serial() } else { pool },
            );

            for block in self.blocks[..blocks].iter().filter(|_| self.active.len() > 0) {
                with_lanes!(params.isa, |lanes| block.rows().joints.record(lanes, joints, &step));
            }
            let bodies = geometry.len();
            let lists = izip!(
                &self.blocks,
                contacts.round.closing(bodies),
                contacts.sphere_static.closing(bodies),
                contacts.general.closing(bodies),
            );
            pool.for_each(lists, |(block, round, grounded, general)| {
                with_lanes!(params.isa, |lanes| {
                    block.rows().store_impulses(lanes, round.list, grounded.list, general.list);
                });
                round.close();
                grounded.close();
                general.close();
            });
        }
        self.solver_bodies.scatter(motion, geometry, params, pool);
    }

    fn sub_step(&mut self, blocks: usize, step: &SubStep, params: &StepParams, pool: Pool) {
        let Self { solver_bodies, phases, .. } = self;
        let blocks = &mut self.blocks[..blocks];
        let bounces = blocks.iter().any(|block| block.rows().bounces());
        let mut plan = phases.plan(blocks, solver_bodies.len());
        let mut sweep = |solver_bodies: &mut SolverBodies, stage: SolverStage, step: &SubStep| {
            plan.run(&mut solver_bodies.states, pool, |block, states| {
                with_lanes!(params.isa, |lanes| block.sweep(lanes, states, stage, step));
            });
        };
        for nth in 1..=params.sub_steps {
            match nth {
                1 => sweep(solver_bodies, SolverStage::WarmStart, step),
                _ => solver_bodies.integrate_velocities(params, pool),
            }
            sweep(solver_bodies, SolverStage::Push, step);
            solver_bodies.integrate_positions(params, pool);
            let relax = SolverStage::Relax { elapsed: nth as f32 * step.seconds };
            sweep(solver_bodies, relax, &step.ending(nth == params.sub_steps));
        }
        for nth in (0..BOUNCE_SWEEPS).filter(|_| bounces) {
            sweep(solver_bodies, SolverStage::Restitution { first: nth == 0 }, step);
        }
    }
}
