//! Solving refined islands apart from the rest.

use scree_scheduler::Pool;

use super::Simulation;
use super::planner::Group;
use crate::bodies::{BitSet, Flags, Geometry, Motion, StepParams};
use crate::contacts::{CollisionContext, Contacts};
use crate::math::{Coordinates, F32x8, Lanes, Pose, Quad};
use crate::shapes::Dim;
use crate::solver::joints::{Gyroscopic, JointReaction, Joints};
use crate::solver::outcome::{Start, Suspects};
use crate::solver::soft_step::{PARALLEL_CONSTRAINTS, SoftStep};
use crate::solver::solver_bodies::{Batch, SolverBodies};
use crate::solver::stage::SubStep;

/// Whole islands go into a block until it has this many bodies.
const BLOCK_BODIES: usize = 128;

/// A refined body, as it started the pass.
struct Saved<D: Dim> {
    pose: Pose<D>,
    start: Start<F32x8>,
    /// How far the short passes have moved it since.
    delta_position: D::Vector,
    /// Its own angular acceleration, and what a short pass adds to that.
    angular_acceleration: D::Angular,
    gyroscopic: Option<Gyroscopic<D>>,
}

/// The buffers for one group after another.
#[derive(Default)]
pub struct Refiner<D: Dim> {
    /// The group's contacts, found again among the pairs that have one.
    contacts: Contacts<D>,
    bodies: Vec<u32>,
    saved: Vec<Saved<D>>,
    /// The kinematic bodies that they touch or hang from, and where those start.
    movers: Vec<(u32, Pose<D>)>,
    /// The sum over the short passes, for each joint.
    reactions: Vec<JointReaction<D>>,
}

impl<D: Dim> Refiner<D> {
    /// The other bodies must have been solved, kinematic ones among them.
    pub fn solve(
        &mut self,
        group: &Group,
        simulation: &mut Simulation<D>,
        soft_step: &mut SoftStep<D>,
        suspects: &mut Suspects,
        pool: Pool,
    ) {
        let (whole, factor) = (simulation.params, 1_u32 << group.plan.level);
        let passes = if group.plan.short_passes { factor } else { 1 };
        let params = &whole.divided(passes, factor / passes);
        let step = &SubStep::new(params, whole, !simulation.motion.easing.is_empty());
        soft_step.active.draw_up(simulation.joints, |body| group.contains(body), pool);
        let constraints = group.pairs.len() + soft_step.active.len();
        let pool = if constraints < PARALLEL_CONSTRAINTS { Pool::serial() } else { pool };

        self.begin(group, simulation, soft_step);
        let Simulation { geometry, motion, contacts, joints, map, filter, .. } = simulation;
        for pass in 0..passes {
            let context = CollisionContext { geometry, map, params, filter };
            self.contacts.collide_again(&context, motion, (pass == 0).then_some(contacts), pool);
            if pass == 0 {
                self.contacts.scale_impulses(1.0 / factor as f32, |_| true, pool);
            }
            if passes > 1 {
                self.add_gyroscopic(geometry, motion, joints, params.seconds);
            }
            let batch =
                Batch { geometry, params, step, order: &self.bodies, skipped: &BitSet::default() };
            soft_step.solve(&batch, &mut self.contacts, joints, motion, pool);
            contacts.take_back(&self.contacts, factor as f32, geometry);
            for (sum, joint) in self.reactions.iter_mut().zip(soft_step.active.joints()) {
                sum.force += joints.sims[joint].reaction.force / passes as f32;
                sum.torque += joints.sims[joint].reaction.torque / passes as f32;
            }
            self.advance(
                &mut soft_step.bodies,
                geometry,
                motion,
                (params, step),
                (pass + 1) as f32 / passes as f32,
            );
        }
        for (mean, joint) in self.reactions.iter().zip(soft_step.active.joints()) {
            joints.sims[joint].record_mean(mean.force, mean.torque);
        }
        self.end(geometry, motion, suspects, whole, passes);
    }

    fn begin(&mut self, group: &Group, simulation: &mut Simulation<D>, soft_step: &SoftStep<D>) {
        let Simulation { geometry, motion, joints, .. } = simulation;
        self.bodies.clear();
        self.bodies.extend(group.members.iter().map(|member| member.body));
        self.saved.clear();
        for body in self.bodies.iter().map(|&body| body as usize) {
            let (start, pose) = (start_of(motion, body, 1.0), geometry.pose(body));
            let angular_acceleration = motion.angular_acceleration[body].value.get();
            self.saved.push(Saved {
                pose,
                start,
                delta_position: D::Vector::ZERO,
                angular_acceleration,
                gyroscopic: None,
            });
        }

        let ends = soft_step.active.joints().flat_map(|joint| joints.sims[joint].bodies);
        let others = group.pairs.iter().map(|pair| pair.other).chain(ends);
        let movers = others.filter(|&body| geometry.flags[body as usize].has(Flags::KINEMATIC));
        self.movers.clear();
        self.movers.extend(movers.map(|body| (body, geometry.pose(body as usize))));
        self.reactions.clear();
        self.reactions.resize(soft_step.active.len(), JointReaction::default());

        self.contacts.forget_blocks();
        let (mut ranks, mut pairs) = (0..0, group.pairs);
        for island in group.members.chunk_by(|a, b| a.island == b.island) {
            ranks.end += island.len();
            if ranks.len() >= BLOCK_BODIES || ranks.end == group.members.len() {
                let own;
                (own, pairs) = pairs
                    .split_at(pairs.partition_point(|pair| pair.owner.island <= island[0].island));
                self.contacts
                    .add_block(ranks.clone(), own.iter().map(|pair| [pair.owner.body, pair.other]));
                ranks.start = ranks.end;
            }
        }
    }

    fn add_gyroscopic(
        &mut self,
        geometry: &Geometry<D>,
        motion: &mut Motion<D>,
        joints: &Joints<D>,
        seconds: f32,
    ) {
        let bodies = self.bodies.iter().map(|&body| body as usize).zip(&mut self.saved);
        for (body, saved) in bodies.filter(|&(body, _)| joints.is_jointed(body)) {
            saved.gyroscopic = Gyroscopic::new(geometry, body, motion.spin(body), seconds);
            if let Some(Gyroscopic { acceleration, .. }) = saved.gyroscopic {
                motion.angular_acceleration[body]
                    .value
                    .set(saved.angular_acceleration + acceleration);
            }
        }
    }

    /// Moves the bodies to where they are once this `share` of the whole pass is over.
    fn advance(
        &mut self,
        solver_bodies: &mut SolverBodies,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        (params, step): (&StepParams, &SubStep),
        share: f32,
    ) {
        let (solved, constrained) = solver_bodies.solved(geometry.len());
        for (body, saved) in self.bodies.iter().map(|&body| body as usize).zip(&mut self.saved) {
            let state = solved.get(body).filter(|_| std::mem::take(constrained[body].get_mut()));
            let start = start_of(motion, body, step.refinement);
            let mut outcome = start.outcome::<D>(state, params.sub_steps, params.sub_step());
            if geometry.flags[body].has(Flags::PRECESSES) && saved.gyroscopic.is_none() {
                outcome = start.precess(outcome, geometry, body, params);
            }
            let ([linear, angular], [shift, turn]) =
                (outcome.velocities.split(), outcome.moves.split());
            (motion.linear[body], motion.angular[body]) = (linear.to(), angular.to());
            if let Some(gyroscopic) = saved.gyroscopic.take() {
                let spin = gyroscopic.correct(
                    geometry,
                    body,
                    motion.spin(body),
                    turn.get(),
                    params.seconds,
                );
                motion.angular[body].velocity.set(spin);
                motion.angular_acceleration[body].value.set(saved.angular_acceleration);
            }
            motion.delta_rotation[body] = turn;
            saved.delta_position += shift.get();
            let rotation = D::turned(geometry.rotations[body], turn.get());
            geometry.set_pose(
                body,
                Pose { position: saved.pose.position + saved.delta_position, rotation },
            );
        }
        for &(body, start) in &self.movers {
            let (shift, turn) =
                (motion.delta_position[body as usize], motion.delta_rotation[body as usize]);
            let rotation = D::turned(start.rotation, turn.get::<D::Angular>() * share);
            let position = start.position + shift.get::<D::Vector>() * share;
            geometry.set_pose(body as usize, Pose { position, rotation });
        }
    }

    /// Puts the bodies back where they started, with the whole of their move still to make.
    fn end(
        &self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        suspects: &mut Suspects,
        whole: &StepParams,
        passes: u32,
    ) {
        self.movers.iter().for_each(|&(body, start)| geometry.set_pose(body as usize, start));
        for (body, saved) in self.bodies.iter().map(|&body| body as usize).zip(&self.saved) {
            motion.delta_position[body] = Quad::new(saved.delta_position);
            if passes > 1 {
                motion.delta_rotation[body]
                    .set(D::turn_between(saved.pose.rotation, geometry.rotations[body]));
            }
            geometry.set_pose(body, saved.pose);

            let moves = F32x8::join(motion.delta_position[body], motion.delta_rotation[body]);
            let [far, deflected] =
                saved.start.suspicion(moves, whole.seconds, geometry, body, geometry.flags[body]);
            suspects.far.set(body, far);
            suspects.deflected.set(body, deflected);
        }
    }
}

/// For sub-steps that are `factor` times as short.
fn start_of<D: Dim>(motion: &Motion<D>, body: usize, factor: f32) -> Start<F32x8> {
    let accelerations = [motion.linear_acceleration[body], motion.angular_acceleration[body]];
    Start::new(
        motion.linear[body],
        motion.angular[body],
        accelerations.map(|it| it.divided(factor)),
    )
}
