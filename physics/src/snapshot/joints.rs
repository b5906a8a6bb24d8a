//! The joints that are in force. Their components are saved like any other.

use std::marker::PhantomData;
use std::sync::Arc;

use hecs::Entity;

use super::encoding::{Encode, put, record, take, variants};
use super::slot::is_sane;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::Geometry;
use crate::components::Joint;
use crate::math::Xyz;
use crate::shapes::Dim;
use crate::solver::{
    Anchors, AxisMode, Drive, JointAxis, JointDef, JointKind, JointReaction, JointSim, Joints,
    Load, Motor, Orientation, Spring, WarmStart,
};

/// Beyond any `world.limit`, which may have been lowered since a joint joined.
const WIDEST_WORLD: f32 = 1e20;

#[derive(Clone, Debug, Default)]
pub struct SavedJoints<D: Dim> {
    /// In the order of solving. One whose component or body has gone stays until the next tick.
    pub sims: Vec<SavedJoint<D>>,
    /// The entities whose joints have been reported as wrong.
    pub faulty: Vec<Entity>,
}

#[derive(Clone, Debug)]
pub struct SavedJoint<D: Dim> {
    /// `None` if the world has been cleared, and no longer has the id.
    pub entity: Option<Entity>,
    pub bodies: [u32; 2],
    pub serials: [u64; 2],
    pub def: Arc<JointDef<D>>,
    pub reaction: JointReaction<D>,
}

impl<D: Dim> Section for SavedJoints<D> {
    fn save(&mut self, from: &Saving) {
        let joints = from.get::<Joints<D>>();
        self.sims.clear();
        self.sims.extend(joints.sims.iter().map(|sim| {
            let JointSim { entity, bodies, serials, ref def, reaction, .. } = *sim;
            let entity = ((entity.id() as usize) < from.entities.id_count()).then_some(entity);
            SavedJoint { entity, bodies, serials, def: Arc::clone(def), reaction }
        }));
        self.faulty.clone_from(&joints.faulty);
    }

    fn restore(&self, to: &mut Restoring) {
        let mut joints = to.get::<Joints<D>>();
        joints.sims.clear();
        joints.sims.extend(self.sims.iter().map(SavedJoint::sim));
        joints.faulty.clone_from(&self.faulty);
        joints.reindex(&mut to.get::<Geometry<D>>());
    }
}

impl<D: Dim> Stored for SavedJoints<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        require(self.faulty.is_sorted(), "the joints that are wrong are out of order")?;
        self.sims.iter().try_for_each(|sim| sim.check(context))?;
        context.leaving_joints = self.sims.iter().map(|sim| sim.is_leaving(context)).collect();
        Ok(())
    }
}

impl<D: Dim> SavedJoint<D> {
    fn sim(&self) -> JointSim<D> {
        let entity = self.entity.unwrap_or(Entity::DANGLING);

        let mut sim = JointSim::placed(entity, Arc::clone(&self.def), self.bodies, self.serials);
        sim.reaction = self.reaction;
        sim
    }

    fn check(&self, context: &ValidationContext) -> Result<(), Corrupt> {
        let Self { entity, bodies, serials, def, reaction } = self;
        let known =
            entity.is_none_or(|entity| (entity.id() as usize) < context.entities.id_count());
        require(known, "a joint is on an entity that there never was")?;
        bodies.iter().try_for_each(|&body| context.check_settled(body))?;
        require(bodies[0] != bodies[1], "a joint has one body at both ends")?;
        require(!serials.contains(&0), "a joint has a body that has been through no tick")?;
        def.check(WIDEST_WORLD)
            .map_err(|fault| Corrupt::new(format!("{} {}", fault.field, fault.problem)))?;
        require(def.is_placed() && def.enabled, "a joint is in force that has not joined")?;

        let sane =
            is_sane(reaction.position) && is_sane(reaction.force) && is_sane(reaction.torque);
        require(sane || self.is_leaving(context), "a joint's load is not a number")
    }

    /// What threw a body out of the world may have overflowed its joints too.
    fn is_leaving(&self, context: &ValidationContext) -> bool {
        self.bodies.iter().any(|&body| context.body(body).map_or(true, |body| body.doomed))
    }
}

/// What the solver starts each joint from, in the order of [`SavedJoints`]; none, to start cold.
#[derive(Clone, Debug, Default)]
pub struct JointImpulses<D: Dim> {
    pub warm_starts: Vec<WarmStart>,
    pub dimension: PhantomData<D>,
}

impl<D: Dim> Section for JointImpulses<D> {
    fn save(&mut self, from: &Saving) {
        self.warm_starts.clear();
        self.warm_starts.extend(from.get::<Joints<D>>().sims.iter().map(|sim| sim.warm_start));
    }

    fn restore(&self, to: &mut Restoring) {
        for (sim, warm_start) in to.get::<Joints<D>>().sims.iter_mut().zip(&self.warm_starts) {
            sim.warm_start = *warm_start;
        }
    }
}

impl<D: Dim> Stored for JointImpulses<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        let leaving = &context.leaving_joints;
        require(
            [0, leaving.len()].contains(&self.warm_starts.len()),
            "there is not one for each joint",
        )?;
        self.warm_starts.iter().zip(leaving).try_for_each(|(warm_start, &leaving)| {
            let sane = warm_start.numbers().all(is_sane);
            require(sane || leaving, "a joint's load is not a number")
        })
    }
}

record!(SavedJoints<D: Dim> { sims, faulty });
record!(SavedJoint<D: Dim> { entity, bodies, serials, def, reaction });
record!(JointImpulses<D: Dim> { warm_starts } skip { dimension });
record!(WarmStart { force, torque, drives, errors, refinement, deficit });
record!(Joint<D: Dim> { def, reaction });
record!(JointDef<D: Dim> {
    kind, ends, anchors, axis, up, rest, limits, swing_limits, motor, spring, drive, axes, break_force,
    break_torque, collide, enabled,
});
record!(JointReaction<D: Dim> { force, torque, position });
record!(Load { value, sag });
record!(Xyz { 0 });
record!(AxisMode { limits, motor, spring, drive, rest });
record!(Motor { speed, max_force });
record!(Drive { target, max_force });
variants!(JointAxis { 0 => X, 1 => Y, 2 => Z, 3 => AngularX, 4 => AngularY, 5 => AngularZ });
variants!(JointKind {
    0 => Fixed, 1 => Distance, 2 => Hinge, 3 => Slider, 4 => Ball, 5 => Wheel, 6 => General,
});
variants!(Spring { 0 => Tuned { frequency, damping_ratio }, 1 => Linear { stiffness, damping } });
variants!(Anchors<D: Dim> { 0 => Default, 1 => World(points), 2 => Local(points) });

impl<D: Dim> Encode for Orientation<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        match self {
            Self::Default => put(&0_u8, out),
            Self::World(axis) => put(&(1_u8, axis), out),
            Self::Local(frames) => put(&(2_u8, frames), out),
        }
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        match u8::decode(input)? {
            0 => Ok(Self::Default),
            1 => take(input).map(Self::World),
            2 => take(input).map(Self::Local),
            tag => Err(Corrupt::new(format!("{tag} is no Orientation"))),
        }
    }
}
