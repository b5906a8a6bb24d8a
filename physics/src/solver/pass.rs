//! The solver's part of a pass.

use std::iter::once;

use scree_scheduler::Pool;

use super::joints::EnergyBalance;
use super::outcome::Suspects;
use super::refinement::{Planner, Refiner, Simulation};
use super::soft_step::SoftStep;
use super::solver_bodies::Batch;
use super::stage::SubStep;
use crate::bodies::BitSet;
use crate::contacts::Contacts;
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

        let Simulation { geometry, motion, joints, params, .. } = simulation;
        balance.open(joints, (geometry, motion), params, pool);
        suspects.reset(&geometry.awake);
        for (level, skipped) in once((0, planner.refined())).chain(planner.crowds.levels()) {
            solve_in_place(soft_step, simulation, (level, skipped), suspects, pool);
        }
        let Simulation { geometry, contacts, .. } = simulation;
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

/// Solves all but the `skipped` bodies at one `level`, in the blocks of the grid.
fn solve_in_place<D: Dim>(
    soft_step: &mut SoftStep<D>,
    simulation: &mut Simulation<D>,
    (level, skipped): (u8, &BitSet),
    suspects: &mut Suspects,
    pool: Pool,
) {
    let Simulation { geometry, motion, contacts, joints, map, params: whole, .. } = simulation;
    let wanted = |body: u32| !skipped.contains(body as usize);
    let finer = (level > 0).then(|| whole.divided(1, 1 << level));
    let (params, order) = (finer.as_ref().unwrap_or(whole), &map.grid.entries.bodies[..]);
    let step = &SubStep::new(params, whole, !motion.easing.is_empty());
    let batch = Batch { geometry, params, step, order, skipped };
    let rescale = |contacts: &mut Contacts<D>, factor: f32| {
        if level > 0 {
            contacts.scale_impulses(factor, wanted, pool);
        }
    };
    soft_step.active.draw_up(joints, wanted, pool);
    rescale(contacts, 1.0 / step.refinement);
    soft_step.solve(&batch, contacts, joints, motion, pool);
    rescale(contacts, step.refinement);
    // A body that nothing holds flies as any other does.
    soft_step.bodies.scatter(&Batch { params: whole, ..batch }, motion, suspects, pool);
}
