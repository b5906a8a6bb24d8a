//! The solver's part of a pass.

use scree_scheduler::Pool;

use super::joints::EnergyBalance;
use super::outcome::Suspects;
use super::refinement::{Planner, Refiner, Simulation};
use super::soft_step::SoftStep;
use super::solver_bodies::Batch;
use super::stage::SubStep;
use crate::shapes::Dim;

/// The solver's buffers. Nothing in them outlives a pass.
#[derive(Default)]
pub struct Solver<D: Dim> {
    soft_step: SoftStep<D>,
    planner: Planner,
    refiner: Refiner<D>,
    balance: EnergyBalance<D>,
}

impl<D: Dim> Solver<D> {
    /// Leaves each awake body with its velocity at the end of the pass, and its change of pose.
    /// `pass` counts the passes so far.
    pub fn solve(
        &mut self,
        simulation: &mut Simulation<D>,
        suspects: &mut Suspects,
        pass: u64,
        pool: Pool,
    ) {
        let Self { soft_step, planner, refiner, balance } = self;
        let pool = simulation.geometry.select_pool(pool);
        simulation.joints.begin_pass(
            (simulation.geometry, simulation.motion),
            simulation.params,
            pool,
        );
        planner.plan(simulation, pass, pool);

        let Simulation { geometry, motion, contacts, joints, map, params, .. } = simulation;
        balance.open(joints, (geometry, motion), params, pool);
        let step = &SubStep::new(params, params, !motion.easing.is_empty());
        let (order, skipped) = (&map.grid.entries.bodies[..], planner.refined());
        let batch = Batch { geometry, params, step, order, skipped };
        soft_step.active.draw_up(joints, |body| !skipped.contains(body as usize));
        soft_step.solve(&batch, contacts, joints, motion, pool);
        soft_step.bodies.scatter(&batch, motion, suspects, pool);
        if geometry.long_steps.in_use() {
            contacts.rescale_long_steps(&geometry.long_steps, pool);
        }

        for group in planner.groups() {
            refiner.solve(&group, simulation, soft_step, suspects, pool);
        }
        let Simulation { geometry, motion, contacts, joints, params, .. } = simulation;
        balance.close((joints, contacts), (geometry, motion), params, pool);
    }

    /// How many bodies the last pass refined, and how many got less refinement than they needed.
    pub fn refinement_counts(&self) -> [usize; 2] {
        self.planner.counts()
    }
}
