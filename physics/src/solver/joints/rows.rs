//! The joints of one block.

use super::active::ActiveJoint;
use super::batch::{Batch, RowStore};
use super::direct::DirectSystem;
use super::ends::Ends;
use super::point::PointBatch;
use super::sim::JointSim;
use super::weld::{Inertias, WeldBatch};
use crate::math::{LANES, Lanes, outlined};
use crate::shapes::Dim;
use crate::solver::colour::{Colouring, EMPTY};
use crate::solver::context::PrepareContext;
use crate::solver::phases::{BodyAccess, Footprint};
use crate::solver::portions::Portion;
use crate::solver::stage::{SolverStage, SubStep};

pub struct JointRows<D: Dim> {
    points: Vec<PointBatch<D>>,
    welds: Vec<WeldBatch<D>>,
    batches: Vec<Batch<D>>,
    store: RowStore<D>,
    /// Those past `systems_used` are kept for their memory.
    systems: Vec<DirectSystem<D>>,
    systems_used: usize,
    /// While the batches are made: the block's joints, and those of each batch of one layout.
    active: Vec<ActiveJoint>,
    arranged: Vec<[u32; LANES]>,
}

impl<D: Dim> Default for JointRows<D> {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            welds: Vec::new(),
            batches: Vec::new(),
            store: RowStore::default(),
            systems: Vec::new(),
            systems_used: 0,
            active: Vec::new(),
            arranged: Vec::new(),
        }
    }
}

impl<D: Dim> JointRows<D> {
    pub fn clear(&mut self) {
        self.points.clear();
        self.welds.clear();
        self.batches.clear();
        self.store.clear();
        let used = std::mem::take(&mut self.systems_used);
        self.systems[..used].iter_mut().for_each(DirectSystem::clear);
    }

    /// Makes the batches for the joints of the `nth` block.
    #[inline(always)]
    pub fn prepare<L: Lanes>(
        &mut self,
        nth: usize,
        colouring: &mut Colouring,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        let (dummy_index, step) = (context.solver_bodies.dummy_index(nth), context.step);
        for joints in context.active.of_block(nth, &mut self.active) {
            let mechanism = context.joints.direct(joints[0].joint as usize);
            let (mut batches, mut store) = (&mut self.batches, &mut self.store);
            if mechanism.is_some() {
                self.systems_used += 1;
                self.systems
                    .resize_with(self.systems.len().max(self.systems_used), Default::default);
                let system = &mut self.systems[self.systems_used - 1];
                (batches, store) = (&mut system.batches, &mut system.store);
            }
            for alike in joints.chunk_by(|a, b| a.likeness == b.likeness) {
                if mechanism.is_some() {
                    let lanes = |eight: &[ActiveJoint]| {
                        std::array::from_fn(|lane| eight.get(lane).map_or(EMPTY, |it| it.joint))
                    };
                    self.arranged.clear();
                    self.arranged.extend(alike.chunks(LANES).map(lanes));
                } else {
                    colouring.indices.clear();
                    colouring.indices.extend(alike.iter().map(|it| it.indices));
                    colouring.arrange(std::iter::once(0..alike.len() as u32), &mut self.arranged);
                    for lane in self.arranged.as_flattened_mut() {
                        *lane = alike.get(*lane as usize).map_or(EMPTY, |it| it.joint);
                    }
                }
                for &lanes in &self.arranged {
                    // A lane that is not in use copies the first joint, with nothing to move.
                    let sims = lanes.map(|at| {
                        &context.joints.sims[if at == EMPTY { lanes[0] } else { at } as usize]
                    });
                    let ends = outlined!(
                        L,
                        Ends::gather::<L>(lanes, &sims, dummy_index, footprint, context)
                    );
                    let is_direct = mechanism.is_some();
                    let in_blocks = !is_direct && PointBatch::is_well_conditioned::<L>(&ends);
                    if in_blocks && PointBatch::suits(sims[0]) {
                        self.points.push(PointBatch::new::<L>(ends, &sims, step));
                    } else if in_blocks && let Some(inertias) = Inertias::of::<L>(&ends, sims[0]) {
                        self.welds.push(WeldBatch::new::<L>(ends, inertias, &sims, step));
                    } else {
                        outlined!(
                            L,
                            batches.push(Batch::new::<L>(ends, &sims, is_direct, store, step))
                        );
                    }
                }
            }
            if let Some(mechanism) = mechanism {
                self.systems[self.systems_used - 1].prepare(
                    mechanism,
                    dummy_index,
                    footprint,
                    context,
                );
            }
        }
    }

    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, states: &mut BodyAccess, stage: SolverStage, step: &SubStep) {
        let Self { points, welds, batches, store, systems, systems_used, .. } = self;
        let systems = &mut systems[..*systems_used];
        match stage {
            SolverStage::WarmStart => {
                for point in points {
                    outlined!(L, point.warm_start::<L>(states));
                }
                for weld in welds {
                    outlined!(L, weld.warm_start::<L>(states));
                }
                warm_start::<D, L>(batches, store, states, step);
                for system in systems {
                    warm_start::<D, L>(&mut system.batches, &mut system.store, states, step);
                    system.start(states, step);
                }
            }
            SolverStage::Push { elapsed } => {
                for point in points {
                    outlined!(L, point.solve::<L, false>(states, step));
                }
                for weld in welds {
                    outlined!(L, weld.solve::<L, false>(states, step));
                }
                for batch in batches {
                    outlined!(L, batch.solve::<L, false>(store, states, step));
                }
                for system in systems {
                    system.push(states, elapsed == 0.0, step);
                }
            }
            SolverStage::RelaxJoints { elapsed } => {
                for point in points {
                    outlined!(L, point.follow::<L>(states, elapsed, step));
                    outlined!(L, point.solve::<L, true>(states, step));
                }
                for weld in welds {
                    outlined!(L, weld.follow::<L>(states, elapsed));
                    outlined!(L, weld.solve::<L, true>(states, step));
                }
                for batch in batches {
                    follow::<D, L>(batch, store, states, elapsed, step);
                    outlined!(L, batch.solve::<L, true>(store, states, step));
                }
            }
            SolverStage::Relax { elapsed } => {
                for point in points {
                    outlined!(L, point.solve::<L, true>(states, step));
                    point.accumulate::<L>();
                }
                for weld in welds {
                    outlined!(L, weld.solve::<L, true>(states, step));
                    weld.accumulate::<L>();
                }
                for batch in batches {
                    outlined!(L, batch.solve::<L, true>(store, states, step));
                    batch.accumulate::<L>(store);
                }
                for system in systems {
                    for batch in &mut system.batches {
                        follow::<D, L>(batch, &mut system.store, states, elapsed, step);
                    }
                    system.relax(states, step);
                    for batch in &mut system.batches {
                        batch.accumulate::<L>(&mut system.store);
                    }
                }
            }
            SolverStage::Restitution { .. } => {}
        }
    }

    /// Hands each joint its reaction, and the loads that the next pass starts from.
    #[inline(always)]
    pub fn record<L: Lanes>(&self, _: L, sims: &mut Portion<JointSim<D>>, step: &SubStep) {
        for point in &self.points {
            point.record::<L>(sims, step);
        }
        for weld in &self.welds {
            weld.record::<L>(sims, step);
        }
        let direct = self.systems[..self.systems_used].iter().map(|it| (&it.batches, &it.store));
        for (batches, store) in std::iter::once((&self.batches, &self.store)).chain(direct) {
            for batch in batches {
                batch.record::<L>(store, sims, step);
            }
        }
    }
}

/// Swept and direct batches share one copy of the kernel.
#[inline(always)]
fn warm_start<D: Dim, L: Lanes>(
    batches: &mut [Batch<D>],
    store: &mut RowStore<D>,
    states: &mut BodyAccess,
    step: &SubStep,
) {
    for batch in batches {
        outlined!(L, batch.warm_start::<L>(store, states, step));
    }
}

/// Likewise.
#[inline(always)]
fn follow<D: Dim, L: Lanes>(
    batch: &mut Batch<D>,
    store: &mut RowStore<D>,
    states: &BodyAccess,
    elapsed: f32,
    step: &SubStep,
) {
    outlined!(L, batch.follow::<L>(store, states, elapsed, step));
}
