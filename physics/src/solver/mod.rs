//! Contacts and joints, solved in sub-steps.
//!
//! The method is the "soft step" of Erin Catto ("Solver2D", 2024): each sub-step pushes bodies
//! apart with warm-started soft constraints, moves them, and then relaxes the velocities so that
//! the push leaves no energy behind. Friction is solved in the relaxing sweep alone.
//!
//! Each block of the narrow phase becomes a [`Block`] of eight-wide rows that one thread solves
//! while its bodies are in the cache. Blocks that share no body run at once; see [`Phases`].

mod block;
mod bounce;
mod colour;
mod general;
mod integrate;
mod islands;
mod jacobian;
mod joints;
mod movers;
mod phases;
mod round;
mod spring;

use itertools::izip;
use scree_scheduler::Pool;

use self::block::{Block, Packing, Sweep};
pub use self::integrate::Integrator;
pub use self::islands::Islands;
use self::joints::Agenda;
pub use self::joints::{
    Anchors, Bearing, Description, JointKind, Joints, Link, Motor, Reading, Spring,
};
use self::movers::Movers;
use self::phases::{Claimed, Phases};
use self::spring::Step;
use crate::bodies::{Motion, Tuning};
use crate::contacts::{Contacts, Scene};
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
    agenda: Agenda,
    movers: Movers,
    blocks: Vec<Claimed<Block<D>>>,
    phases: Phases,
}

impl<D: Dim> Solver<D> {
    /// Leaves each awake body with its velocity at the end of the pass, and its change of pose.
    pub fn solve(
        &mut self,
        scene: &Scene<D>,
        contacts: &mut Contacts<D>,
        joints: &mut Joints<D>,
        motion: &mut Motion<D>,
        pool: Pool,
    ) {
        let Scene { geometry, map, tuning, .. } = *scene;
        let pool = geometry.crew(pool);
        let count = contacts.round.count() + contacts.grounded.count() + contacts.general.count();
        self.agenda.draw_up(joints, geometry);
        let count = count + self.agenda.len();
        if count > 0 {
            let blocks = contacts.blocks().len();
            self.blocks.resize_with(blocks.max(self.blocks.len()), Claimed::default);
            let held = (&*contacts, self.agenda.bodies());
            self.movers.seat(held, &map.grid.entries.bodies, geometry, motion, tuning, pool);
            self.agenda.share_out(&self.movers, blocks);

            let step = Step::new(tuning, map.lod.has_caps());
            let (movers, agenda) = (&self.movers, &self.agenda);
            let packing = Packing { movers, geometry, motion, joints, agenda, step: &step };
            pool.for_each(self.blocks[..blocks].iter_mut().enumerate(), |(nth, block)| {
                let (block, footprint) = block.refill(movers.len());
                with_lanes!(tuning.isa, |lanes| block
                    .pack(lanes, nth, contacts, footprint, &packing));
            });
            self.sub_step(
                blocks,
                &step,
                tuning,
                if count < PARALLEL_CONTACTS { Pool::serial() } else { pool },
            );

            for block in self.blocks[..blocks].iter().filter(|_| self.agenda.len() > 0) {
                with_lanes!(tuning.isa, |lanes| block.rows().joints.record(lanes, joints, &step));
            }
            let bodies = geometry.len();
            let lists = izip!(
                &self.blocks,
                contacts.round.closing(bodies),
                contacts.grounded.closing(bodies),
                contacts.general.closing(bodies),
            );
            pool.for_each(lists, |(block, round, grounded, general)| {
                with_lanes!(tuning.isa, |lanes| {
                    block.rows().store_impulses(lanes, round.list, grounded.list, general.list);
                });
                round.close();
                grounded.close();
                general.close();
            });
        }
        self.movers.unseat(motion, geometry, tuning, pool);
    }

    fn sub_step(&mut self, blocks: usize, step: &Step, tuning: &Tuning, pool: Pool) {
        let Self { movers, phases, .. } = self;
        let blocks = &mut self.blocks[..blocks];
        let bounces = blocks.iter().any(|block| block.rows().bounces());
        let mut plan = phases.plan(blocks, movers.len());
        let mut sweep = |movers: &mut Movers, sweep: Sweep, step: &Step| {
            plan.run(&mut movers.states, pool, |block, states| {
                with_lanes!(tuning.isa, |lanes| block.sweep(lanes, states, sweep, step));
            });
        };
        for nth in 1..=tuning.sub_steps {
            match nth {
                1 => sweep(movers, Sweep::WarmStart, step),
                _ => movers.accelerate(tuning, pool),
            }
            sweep(movers, Sweep::Push, step);
            movers.advance(tuning, pool);
            let relax = Sweep::Relax { elapsed: nth as f32 * step.seconds };
            sweep(movers, relax, &step.ending(nth == tuning.sub_steps));
        }
        for nth in (0..BOUNCE_SWEEPS).filter(|_| bounces) {
            sweep(movers, Sweep::Bounce { first: nth == 0 }, step);
        }
    }
}
